//! A host advertises a TCP server. A client finds it, connects, and exchanges a message.
//!
//! It all stays on loopback. For a real LAN, bind the server to 0.0.0.0, and leave out `with_ip`,
//! `with_port` and `with_target`.

use std::error::Error;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use netmsg::discovery::{BrowserOptions, FoundHost, HostOptions};
use netmsg::prelude::*;

/// Any number that is this game's own.
const HANDSHAKE: i64 = 0x6e65_746d_7367;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(NetData)]
struct Room {
    name: String,
    players: u8,
}

#[derive(NetMessage)]
#[msg(id = 1)]
struct Chat {
    text: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let uri = format!("tcp4://my-pc:{}/", listener.local_addr()?.port());
    let options = HostOptions::new(HANDSHAKE, uri);
    let mut host = options.with_ip(Ipv4Addr::LOCALHOST).with_port(0).bind()?;
    host.set_data(&Room { name: "Alice's room".into(), players: 1 })?;

    let target = host.local_addr();
    let server = thread::spawn(move || greet_one_player(&listener));
    let client = thread::spawn(move || join(&find_host(target)?));

    // The host's game loop.
    while !client.is_finished() {
        host.poll();
        thread::sleep(Duration::from_millis(16));
    }
    client.join().expect("the client panicked")?;
    Ok(server.join().expect("the server panicked")?)
}

fn greet_one_player(listener: &TcpListener) -> io::Result<()> {
    let (mut socket, _) = listener.accept()?;
    println!("server got {:?}", receive(&mut socket)?.text);
    socket.write_all(&Chat { text: "Welcome, Bob".into() }.to_frame()?)
}

fn find_host(target: SocketAddr) -> io::Result<FoundHost> {
    let mut browser = BrowserOptions::new(HANDSHAKE).with_target(target).bind()?;
    let start = Instant::now();
    while let Some(left) = PATIENCE.checked_sub(start.elapsed()) {
        browser.wait(left);
        browser.poll();
        if let Some(found) = browser.hosts().next() {
            return Ok(found.clone());
        }
    }
    Err(io::Error::other("no host answered"))
}

fn join(found: &FoundHost) -> io::Result<()> {
    if let Some(Room { name, players }) = found.decode_data()? {
        println!("client found {name:?} at {:?}, players: {players}", found.uri());
    }
    let address = found.socket_addr().ok_or_else(|| io::Error::other("the uri has no port"))?;
    let mut socket = TcpStream::connect(address)?;
    socket.write_all(&Chat { text: "Hello from Bob".into() }.to_frame()?)?;
    println!("client got {:?}", receive(&mut socket)?.text);
    Ok(())
}

fn receive(socket: &mut TcpStream) -> io::Result<Chat> {
    let mut splitter = Splitter::new();
    loop {
        if let Some(frame) = splitter.next_frame()? {
            return Ok(frame.decode()?);
        }
        if splitter.read_from(socket)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
}
