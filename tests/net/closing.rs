//! Whatever was sent before a clean close arrives.

use std::io::Read;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use netmsg::net::{BlockingClient, DisconnectReason as Reason, ErrorKind, Event, Transport};
use tokio::io::AsyncWriteExt;

use crate::support::*;

const UPLOAD_MESSAGES: usize = 60;

fn upload() -> impl Iterator<Item = Msg> {
    (0..UPLOAD_MESSAGES).map(|number| numbered(number, 8_000))
}

fn unhurried() -> netmsg::net::Config {
    patient().with_close_timeout(PATIENCE)
}

/// Runs `client` on a thread, against a server that takes a little input in each tick and keeps
/// sending snapshots. A snapshot that meets a dropped socket resets the connection.
fn assert_upload_arrives(transport: Transport, client: impl FnOnce(String, SocketAddr) + Send) {
    let mut server = builder(patient()).bind_on_thread().unwrap();
    let (url, addr) = (url_of(&server, transport), addr_of(&server, transport));
    let (start, mut received) = (Instant::now(), Vec::new());
    let reason = thread::scope(|scope| {
        scope.spawn(|| client(url, addr));
        loop {
            match server.try_recv() {
                Some(Event::Message(_, message)) => received.push(message),
                Some(Event::Disconnected(_, reason)) => {
                    server.close();
                    break reason;
                }
                Some(_) => {}
                None => {
                    assert!(start.elapsed() < PATIENCE);
                    server.broadcast(&chat("snapshot")).unwrap();
                    server.flush();
                    thread::sleep(Duration::from_millis(20));
                }
            }
        }
    });
    assert!(matches!(reason, Reason::Closed), "{reason}");
    assert!(received.into_iter().eq(upload()));
}

/// The runtime ends with the future, as it does when a program exits.
fn run_and_exit(future: impl Future<Output = ()>) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future);
}

#[test]
fn a_connection_can_be_dropped_after_its_close() {
    for (transport, _) in LISTENERS {
        assert_upload_arrives(transport, |url, _| {
            run_and_exit(async {
                let mut peer = Peer::open(url, &CERTIFICATE.trusted_by(unhurried())).await.unwrap();
                upload().for_each(|message| peer.queue(&message).unwrap());
                peer.close().await.unwrap();
            });
        });
    }
}

#[test]
fn so_can_a_blocking_client_and_a_wrapped_stream() {
    assert_upload_arrives(Transport::Tcp, |_, addr| {
        let mut client = BlockingClient::<Msg, Msg>::connect_with(addr, &unhurried()).unwrap();
        upload().for_each(|message| client.send(&message).unwrap());
        client.close().unwrap();
    });
    assert_upload_arrives(Transport::Tcp, |_, addr| {
        run_and_exit(async {
            let mut peer = Peer::with_config(dial(addr).await, &unhurried());
            upload().for_each(|message| peer.queue(&message).unwrap());
            peer.close().await.unwrap();
        });
    });
}

#[test]
fn so_can_both_halves() {
    assert_upload_arrives(Transport::Tcp, |_, addr| {
        run_and_exit(async {
            let peer = Peer::connect_with(addr, &unhurried()).await.unwrap();
            let (_incoming, mut outgoing) = peer.split();
            upload().for_each(|message| outgoing.queue(&message).unwrap());
            outgoing.close().await.unwrap();
        });
    });
}

#[test]
fn dropping_a_client_closes_it_even_after_its_runtime_has_ended() {
    for (transport, _) in LISTENERS {
        assert_upload_arrives(transport, |url, _| {
            run_and_exit(async {
                let mut peer = Peer::open(url, &CERTIFICATE.trusted_by(unhurried())).await.unwrap();
                upload().for_each(|message| peer.queue(&message).unwrap());
                drop(peer.split());
            });
        });
    }
    assert_upload_arrives(Transport::Tcp, |_, addr| {
        let mut client = BlockingClient::<Msg, Msg>::connect(addr).unwrap();
        upload().for_each(|message| client.send(&message).unwrap());
    });
}

#[tokio::test(start_paused = true)]
async fn a_close_that_cannot_deliver_says_so() {
    let (mut peer, _deaf) = piped(64, &netmsg::net::Config::new());
    peer.queue(&numbered(0, 1_000)).unwrap();
    assert_eq!(peer.close().await.unwrap_err().kind(), ErrorKind::Stalled);
}

#[tokio::test(start_paused = true)]
async fn a_close_keeps_what_arrives_meanwhile_and_ends_at_its_timeout() {
    let ((mut peer, mut far), start) = (piped(64, &patient()), tokio::time::Instant::now());
    tokio::spawn(async move {
        for number in 0..100 {
            far.write_all(&frame(&number.to_string())).await.unwrap();
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    });
    peer.close().await.unwrap();
    assert_eq!(start.elapsed().as_secs(), 5);
    assert_eq!(until_closed(peer).await, (0..100).map(chat).collect::<Vec<_>>());
}

fn run_until_clients(server: &mut Game, count: usize) {
    let start = Instant::now();
    while server.clients().len() != count {
        assert!(start.elapsed() < PATIENCE, "the server never had {count} clients");
        if server.try_recv().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

#[test]
fn dropping_a_closed_server_waits_for_its_thread_to_deliver_the_goodbyes() {
    let mut server = Game::bind_on_thread("127.0.0.1:0", &unhurried()).unwrap();
    let streams = [(); 8].map(|()| std::net::TcpStream::connect(server.local_addr()).unwrap());
    run_until_clients(&mut server, streams.len());
    let goodbye = "x".repeat(900_000);
    server.close();
    server.broadcast(&chat(&goodbye)).unwrap();
    run_until_clients(&mut server, 0);
    let dropping = thread::spawn(move || drop(server));
    for mut stream in streams {
        // The goodbye is more than a socket holds, so the server cannot be done with this one.
        assert!(!dropping.is_finished());
        let mut received = Vec::new();
        stream.read_to_end(&mut received).unwrap();
        assert!(received == frame(&goodbye));
    }
    dropping.join().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_send_that_was_refused_and_never_polled_fails_the_next_flush_or_close() {
    let too_long = numbered(0, 2 << 20);
    let (mut peer, far) = piped(1024, &patient());
    drop(peer.send(&too_long));
    peer.send(&chat("a")).await.unwrap();
    let own_error = peer.send(&too_long).await.unwrap_err();
    assert_eq!(peer.flush().await.unwrap_err().to_string(), own_error.to_string());
    peer.flush().await.unwrap();

    drop(peer.send(&too_long));
    let (_incoming, mut outgoing) = peer.split();
    assert_eq!(outgoing.close().await.unwrap_err().to_string(), own_error.to_string());
    assert_eq!(until_closed(Peer::with_config(far, &patient())).await, [chat("a")]);
}
