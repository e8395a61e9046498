//! The traffic that the recorded captures hold.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream, UdpSocket};
use std::{thread, time::Duration};

use netmsg::prelude::*;
use support::game::{Welcome, player, players};

/// Six frames in segments of 30 bytes, one reply, and a datagram that is too large for one packet.
#[test]
#[ignore = "captures/remake.sh runs it while it captures"]
fn play_session() {
    let address = std::env::var("SESSION_ADDRESS").unwrap();
    let listener = TcpListener::bind(&address).unwrap();
    let mut client = TcpStream::connect(&address).unwrap();
    let mut server = listener.accept().unwrap().0;
    client.set_nodelay(true).unwrap();
    for chunk in players(0..6).chunks(30) {
        client.write_all(chunk).unwrap();
        server.read_exact(&mut vec![0; chunk.len()]).unwrap();
        thread::sleep(Duration::from_millis(20));
    }
    server.write_all(&Welcome { seat: 7 }.to_frame().unwrap()).unwrap();
    server.shutdown(Shutdown::Write).unwrap();
    client.read_to_end(&mut Vec::new()).unwrap();
    drop(client);

    let receiver = UdpSocket::bind(&address).unwrap();
    let sender = UdpSocket::bind((receiver.local_addr().unwrap().ip(), 0)).unwrap();
    sender.send_to(&player(6, &"n".repeat(1400)), &address).unwrap();
    receiver.recv(&mut [0; 2048]).unwrap();
}
