//! Listeners, handshakes, and who may connect.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use netmsg::net::{Event, Transport};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

over_each_transport!(
    accept_if_runs_once_and_the_game_never_hears_of_a_refused_client,
    a_panic_in_accept_if_refuses_only_that_client,
    one_address_gets_no_more_than_its_limit,
    after_stop_accepting_clients_play_on_and_the_port_is_free,
);

const WITH_HANDSHAKE: [Transport; 3] =
    [Transport::Tls, Transport::WebSocket, Transport::SecureWebSocket];

/// Waits until the server has closed or reset the connection.
async fn assert_dropped(mut stream: TcpStream) {
    let _ = soon(stream.read_to_end(&mut Vec::new())).await;
}

async fn assert_refused(url: &str) {
    if let Ok(mut peer) = open(url).await {
        assert!(!matches!(soon(peer.recv()).await, Ok(Some(_))));
    }
}

#[tokio::test]
async fn all_listeners_feed_one_stream_of_events() {
    let (mut server, mut peers) = (serve(patient()).await, Vec::new());
    for (index, (transport, _)) in LISTENERS.into_iter().enumerate() {
        let (id, peer) = join(&mut server, transport).await;
        let seen = server.peer(id).unwrap();
        assert_eq!((id.get(), seen.transport()), (index as u64 + 1, transport));
        assert_eq!(seen.addr(), peer.get_ref().local_addr().unwrap());
        assert_eq!(seen.path(), (index >= 2).then_some("/"));
        peers.push(peer);
    }
    server.broadcast(&chat("all")).unwrap();
    drop(server);
    for peer in peers {
        assert_eq!(until_closed(peer).await, [chat("all")]);
    }
}

async fn accept_if_runs_once_and_the_game_never_hears_of_a_refused_client(transport: Transport) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let refuse_the_first = builder(patient()).accept_if(move |peer| {
        let mut log = log.lock().unwrap();
        log.push(peer.transport());
        log.len() > 1
    });
    let mut server = refuse_the_first.bind().await.unwrap();
    assert_refused(&url_of(&server, transport)).await;
    assert_eq!(join(&mut server, transport).await.0.get(), 1);
    assert_eq!((&seen.lock().unwrap()[..], server.stats().refusals), (&[transport; 2][..], 1));
}

async fn a_panic_in_accept_if_refuses_only_that_client(transport: Transport) {
    let has_panicked = AtomicBool::new(false);
    let panic_once = builder(patient()).accept_if(move |_| {
        assert!(has_panicked.swap(true, Ordering::Relaxed), "the game's own mistake");
        true
    });
    let mut server = panic_once.bind().await.unwrap();
    assert_refused(&url_of(&server, transport)).await;
    assert_eq!(join(&mut server, transport).await.0.get(), 1);
}

async fn one_address_gets_no_more_than_its_limit(transport: Transport) {
    let mut server = serve(patient().with_max_clients_per_address(1)).await;
    let (first, peer) = join(&mut server, transport).await;
    assert_refused(&url_of(&server, transport)).await;
    server.handle().adopt(tokio::io::duplex(1).0, ([127, 0, 0, 1], 1).into()).unwrap_err();
    drop(peer);
    departure_of(&mut server, first).await;
    let _second = join_once_free(&mut server, transport).await;
    server.handle().adopt(tokio::io::duplex(1).0, ([127, 0, 0, 2], 1).into()).unwrap();
}

async fn after_stop_accepting_clients_play_on_and_the_port_is_free(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, mut peer) = join(&mut server, transport).await;
    server.stop_accepting();
    let _successor = Game::bind(addr_of(&server, transport)).await.unwrap();
    peer.send(&chat("still here")).await.unwrap();
    assert_eq!(message_of(&mut server, id).await, chat("still here"));
    drop(peer);
    departure_of(&mut server, id).await;
    // The server has not closed: it still serves a stream that it is handed.
    let adopted =
        server.handle().adopt(tokio::io::duplex(1).0, ([127, 0, 0, 1], 1).into()).unwrap();
    assert!(matches!(next(&mut server).await, Event::Connected(id, _) if id == adopted));
    soon(server.shutdown()).await;
}

fn allows_many_descriptors() -> bool {
    let check =
        std::process::Command::new("sh").args(["-c", "test $(ulimit -n) -ge 8192"]).status();
    check.is_ok_and(|status| status.success())
}

#[tokio::test]
async fn stalled_handshakes_delay_no_player_and_no_shutdown() {
    let (mut server, mut stalled) = (serve(patient()).await, Vec::new());
    // Both ends are in this process, and some systems allow it only 256 descriptors.
    let count = if allows_many_descriptors() { 334 } else { 10 };
    for transport in WITH_HANDSHAKE.repeat(count) {
        stalled.push(dial(addr_of(&server, transport)).await);
    }
    for transport in WITH_HANDSHAKE {
        let (id, mut peer) = join(&mut server, transport).await;
        peer.send(&chat("hello")).await.unwrap();
        assert_eq!(message_of(&mut server, id).await, chat("hello"));
        drop(peer);
        departure_of(&mut server, id).await;
    }
    soon(server.shutdown()).await;
    for stream in stalled {
        assert_dropped(stream).await;
    }
}

#[tokio::test]
async fn a_handshake_counts_as_a_client_until_it_times_out() {
    let timeout = Duration::from_secs(3600);
    for transport in WITH_HANDSHAKE {
        let mut server = serve(patient().with_max_clients(1).with_handshake_timeout(timeout)).await;
        let stalled = dial(addr_of(&server, transport)).await;
        assert_refused(&url_of(&server, transport)).await;
        tokio::time::pause();
        tokio::time::sleep(2 * timeout).await;
        tokio::time::resume();
        assert_dropped(stalled).await;
        join(&mut server, transport).await;
        assert_eq!((server.stats().refusals, server.stats().failed_handshakes), (1, 1));
    }
}

#[tokio::test]
async fn plain_frames_on_another_kind_of_port_are_dropped_at_once() {
    let mut server = serve(patient()).await;
    for transport in WITH_HANDSHAKE {
        let mut stream = dial(addr_of(&server, transport)).await;
        stream.write_all(&frame("hello")).await.unwrap();
        assert_dropped(stream).await;
    }
    assert!(server.try_recv().is_none());
}

#[tokio::test]
async fn a_bad_listener_and_a_server_that_never_answers_are_named() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let addr = silent.local_addr().unwrap();
    let error =
        Game::builder(&patient()).tcp("127.0.0.1:0").websocket(addr).bind_on_thread().unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
    assert!(
        error.to_string().starts_with(&format!("listener 2 (WebSocket) on {addr}: ")),
        "{error}"
    );

    let config = patient().with_handshake_timeout(Duration::from_millis(20));
    let error = Peer::open(format!("ws://{addr}"), &config).await.unwrap_err();
    assert_eq!(error.to_string(), "the connection was not ready within 20ms");
}
