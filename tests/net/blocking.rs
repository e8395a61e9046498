use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use netmsg::net::{BlockingClient, Config, ErrorKind};
use netmsg::prelude::*;

use crate::support::*;

const MOMENT: Duration = Duration::from_millis(20);

fn connected(config: Config) -> (BlockingClient<Msg, Msg>, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = BlockingClient::connect_with(listener.local_addr().unwrap(), &config).unwrap();
    (client, listener.accept().unwrap().0)
}

#[test]
fn a_timeout_or_bad_body_loses_nothing_else_and_a_cut_frame_is_an_error() {
    let (mut client, mut far) = connected(Config::new());
    let bytes = [&frame("a"), BAD_BODY, &frame("b"), &frame("c")[..8]].concat();
    far.write_all(&bytes[..5]).unwrap();
    for wait in [Duration::ZERO, MOMENT] {
        assert_eq!(client.recv_timeout(wait).unwrap_err().kind(), ErrorKind::NoMessageYet);
    }
    far.write_all(&bytes[5..]).unwrap();
    drop(far);
    let results = [(); 5].map(|()| client.recv().map_err(|error| error.kind()));
    let (a, b) = (Ok(Some(chat("a"))), Ok(Some(chat("b"))));
    assert_eq!(results, [a, Err(ErrorKind::Decode), b, Err(ErrorKind::Frame), Ok(None)]);
}

#[test]
fn heartbeats_leave_while_it_waits() {
    let (mut client, mut far) =
        connected(Config::new().with_heartbeat(Beat).with_heartbeat_interval(MOMENT));
    let server = std::thread::spawn(move || {
        let mut beats = [0; 24];
        far.read_exact(&mut beats).unwrap();
        far.write_all(&frame("alive")).unwrap();
        (beats, far)
    });
    assert_eq!(client.recv_timeout(PATIENCE).unwrap(), Some(chat("alive")));
    assert_eq!(server.join().unwrap().0[..], Beat.to_frame().unwrap().repeat(3));
}

#[test]
fn a_stuck_upload_neither_delays_nor_hides_what_has_arrived() {
    let (mut client, mut far) = connected(patient().with_max_send_queue(64 << 20));
    far.write_all(&frame("a")).unwrap();
    while client.queue(&numbered(0, 1_000_000)).is_ok() {}
    assert_eq!(client.recv_timeout(PATIENCE).unwrap(), Some(chat("a")));
    assert_eq!(client.recv_timeout(MOMENT).unwrap_err().kind(), ErrorKind::NoMessageYet);

    // The upload goes on while the client waits for a message.
    let server = std::thread::spawn(move || {
        std::io::copy(&mut (&far).take(60_000_000), &mut std::io::sink()).unwrap();
        far.write_all(&frame("thanks")).unwrap();
        far
    });
    assert_eq!(client.recv().unwrap(), Some(chat("thanks")));
    server.join().unwrap();
}

#[test]
fn a_stall_is_reported_after_the_messages_that_came_before_it() {
    let config = Config::new().with_stall_timeout(MOMENT).with_max_send_queue(64 << 20);
    let (mut client, mut far) = connected(config);
    far.write_all(&frame("a").repeat(30)).unwrap();
    while client.queue(&numbered(0, 1_000_000)).is_ok() {}
    for _ in 0..30 {
        assert_eq!(client.recv().unwrap(), Some(chat("a")));
        std::thread::sleep(MOMENT);
    }
    assert_eq!(client.recv().unwrap_err().kind(), ErrorKind::Stalled);
}

#[test]
fn gives_up_on_a_server_that_is_silent_or_deaf() {
    let (mut client, _far) =
        connected(Config::new().with_idle_timeout(MOMENT).with_stall_timeout(10 * MOMENT));
    assert_eq!(client.recv().unwrap_err().kind(), ErrorKind::Idle);
    let error = (0..1000).find_map(|number| client.send(&numbered(number, 500_000)).err());
    assert_eq!(error.unwrap().kind(), ErrorKind::Stalled);
}
