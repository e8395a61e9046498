//! Clients that flood, and clients that do not read.

use std::time::Duration;

use netmsg::net::{DisconnectReason as Reason, Event};
use netmsg::prelude::*;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::support::*;

/// Writes empty frames until TCP pushes back.
async fn flood_until_blocked(stream: &mut TcpStream) {
    let (beats, mut sent) = (Beat.to_frame().unwrap().repeat(8192), 0);
    let blocked = Duration::from_millis(300);
    while let Ok(count) = timeout(blocked, stream.write(&beats[sent % 8..])).await {
        sent += count.unwrap();
        assert!(sent < 128 << 20, "the server takes bytes without end");
    }
}

/// Relays 16 MB from one client to a reader that rests between messages, and to any that have
/// joined already. Gives the reasons of those that left.
async fn relay_a_flood(server: &mut Game, rest: Duration) -> Vec<Reason> {
    let ((reader, mut incoming), (flooder, mut outgoing)) =
        (join(server).await, join(server).await);
    let messages = || (0..320).map(|number| numbered(number, 50_000));
    let _flooding = tokio::spawn(async move {
        for message in messages() {
            outgoing.send(&message).await.unwrap();
        }
        outgoing
    });
    let mut reading = tokio::spawn(async move {
        for message in messages() {
            assert!(incoming.recv().await.unwrap() == Some(message));
            sleep(rest).await;
        }
        incoming
    });
    let mut reasons = Vec::new();
    loop {
        tokio::select! {
            done = &mut reading => return done.map(|_| reasons).unwrap(),
            event = next(server) => match event {
                Event::Message(_, message) => {
                    server.broadcast_where(&message, |client| client != flooder).unwrap();
                }
                Event::Disconnected(client, reason) if client != reader => reasons.push(reason),
                other => panic!("{other:?}"),
            },
        }
    }
}

#[tokio::test]
async fn a_stalled_reader_is_dropped_and_the_healthy_one_gets_everything() {
    let mut server = serve(patient()).await;
    let _stalled = join_raw(&mut server).await;
    let reasons = relay_a_flood(&mut server, Duration::ZERO).await;
    assert!(matches!(reasons[..], [Reason::SlowReader]), "{reasons:?}");
}

#[tokio::test]
async fn a_relayed_flood_slows_to_the_pace_of_a_slower_reader() {
    let mut server = serve(patient()).await;
    assert!(relay_a_flood(&mut server, Duration::from_millis(5)).await.is_empty());
}

#[tokio::test]
async fn a_flood_is_pushed_back_and_keeps_nobody_waiting() {
    let mut server = serve(patient().with_messages_per_round(10)).await;
    let ((_, mut flooder), (quiet, mut peer)) =
        (join_raw(&mut server).await, join(&mut server).await);
    peer.send(&chat("me too")).await.unwrap();
    flood_until_blocked(&mut flooder).await;
    let round: Vec<_> = std::iter::from_fn(|| server.try_recv()).collect();
    assert_eq!(round.len(), 11);
    assert!(round.iter().any(|event| matches!(event, Event::Message(id, _) if *id == quiet)));
}

#[tokio::test]
async fn the_servers_own_back_pressure_is_not_silence() {
    let mut server = serve(patient().with_idle_timeout(Duration::from_secs(600))).await;
    let (id, mut flooder) = join_raw(&mut server).await;
    flood_until_blocked(&mut flooder).await;
    tokio::time::pause();
    sleep(Duration::from_secs(3600)).await;
    tokio::time::resume();
    // More than the server's own queue held.
    for _ in 0..10_000 {
        assert_eq!(message_of(&mut server, id).await, Beat.into());
    }
}

/// Queues more for a client than the system's buffers take.
async fn with_a_deaf_client(config: netmsg::net::Config) -> (Game, TcpStream) {
    let mut server = serve(config.with_max_send_queue(usize::MAX)).await;
    let (id, stream) = join_raw(&mut server).await;
    let large = numbered(0, 1_000_000);
    (0..32).for_each(|_| server.broadcast(&large).unwrap());
    assert!(server.queued(id).unwrap() > 0);
    (server, stream)
}

#[tokio::test]
async fn a_client_that_reads_nothing_is_dropped_below_the_queues_limit_too() {
    let config = patient().with_stall_timeout(Duration::from_millis(100));
    let (mut server, _stream) = with_a_deaf_client(config).await;
    assert!(matches!(next(&mut server).await, Event::Disconnected(_, Reason::SlowReader)));
}

#[tokio::test]
async fn shutdown_does_not_wait_for_ever_and_the_client_can_tell() {
    let config = patient().with_close_timeout(Duration::from_millis(100));
    let (server, mut stream) = with_a_deaf_client(config).await;
    soon(server.shutdown()).await;
    let error = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
}
