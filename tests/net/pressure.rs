//! Clients that flood, and clients that do not read.

use std::time::Duration;

use netmsg::net::{DisconnectReason as Reason, Event, Stream, Transport};
use tokio::time::{sleep, timeout};

use crate::support::*;

over_each_transport!(
    a_stalled_reader_is_dropped_and_the_healthy_one_gets_everything,
    a_relayed_flood_slows_to_the_pace_of_a_slower_reader,
    a_flood_is_pushed_back_and_keeps_nobody_waiting,
    only_a_socket_that_refuses_bytes_is_behind,
    a_burst_of_10_mb_reaches_a_reader_that_starts_late,
    the_servers_own_back_pressure_is_not_silence,
    a_client_that_reads_nothing_is_dropped_below_the_queues_limit_too,
    shutdown_does_not_wait_for_ever_and_the_client_can_tell,
);

/// Sends until TCP pushes back.
async fn flood_until_blocked(peer: &mut Peer<Stream>) {
    for _ in 0..2_000 {
        (0..64).for_each(|_| peer.queue(&numbered(0, 1_000)).unwrap());
        let Ok(flushed) = timeout(Duration::from_millis(300), peer.flush()).await else { return };
        flushed.unwrap();
    }
    panic!("the server takes bytes without end");
}

/// Relays 16 MB from one client to a reader that rests between messages, and to any that have
/// joined already. Gives the reasons of those that left.
async fn relay_a_flood(server: &mut Game, transport: Transport, rest: Duration) -> Vec<Reason> {
    let ((reader, mut incoming), (flooder, mut outgoing)) =
        (join(server, transport).await, join(server, transport).await);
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

async fn a_stalled_reader_is_dropped_and_the_healthy_one_gets_everything(transport: Transport) {
    let mut server = serve(patient().with_max_send_queue(4 << 20)).await;
    let _stalled = join(&mut server, transport).await;
    let reasons = relay_a_flood(&mut server, transport, Duration::ZERO).await;
    assert!(matches!(reasons[..], [Reason::SlowReader]), "{reasons:?}");
}

async fn a_relayed_flood_slows_to_the_pace_of_a_slower_reader(transport: Transport) {
    let mut server = serve(patient().with_max_send_queue(4 << 20)).await;
    assert!(relay_a_flood(&mut server, transport, Duration::from_millis(5)).await.is_empty());
}

async fn a_flood_is_pushed_back_and_keeps_nobody_waiting(transport: Transport) {
    let mut server = serve(patient().with_messages_per_round(10)).await;
    let ((_, mut flooder), (quiet, mut peer)) =
        (join(&mut server, transport).await, join(&mut server, transport).await);
    peer.send(&chat("me too")).await.unwrap();
    flood_until_blocked(&mut flooder).await;
    let round: Vec<_> = std::iter::from_fn(|| server.try_recv()).collect();
    assert_eq!(round.len(), 11);
    assert!(round.iter().any(|event| matches!(event, Event::Message(id, _) if *id == quiet)));
}

async fn only_a_socket_that_refuses_bytes_is_behind(transport: Transport) {
    let mut server = builder(patient()).bind_on_thread().unwrap();
    let mut clients = Vec::new();
    for _ in 0..10 {
        clients.push(join(&mut server, transport).await);
    }
    for _ in 0..50 {
        server.broadcast(&chat("snapshot")).unwrap();
        server.flush();
        assert!(clients.iter().all(|(id, _)| !server.is_behind(*id)));
    }
    (0..12).for_each(|_| server.send(clients[0].0, &numbered(0, 1_000_000)).unwrap());
    assert!(server.is_behind(clients[0].0) && !server.is_behind(clients[1].0));
}

async fn a_burst_of_10_mb_reaches_a_reader_that_starts_late(transport: Transport) {
    let mut server = serve(patient()).await;
    let ((id, mut peer), handle) = (join(&mut server, transport).await, server.handle());
    (0..100).for_each(|number| handle.send(id, &numbered(number, 100_000)).unwrap());
    assert!(handle.queued(id).unwrap() > 10_000_000);
    for number in 0..100 {
        assert_eq!(number_of(&soon(peer.recv()).await.unwrap().unwrap()), number);
    }
    assert_eq!(handle.queued(id), Some(0));
    handle.disconnect(id);
    assert_eq!(handle.queued(id), None);
}

async fn the_servers_own_back_pressure_is_not_silence(transport: Transport) {
    let mut server = serve(patient().with_idle_timeout(Duration::from_secs(600))).await;
    let (id, mut flooder) = join(&mut server, transport).await;
    flood_until_blocked(&mut flooder).await;
    tokio::time::pause();
    sleep(Duration::from_secs(3600)).await;
    tokio::time::resume();
    // More than the server's own queue held.
    for _ in 0..128 {
        assert_eq!(message_of(&mut server, id).await, numbered(0, 1_000));
    }
}

/// Queues more for a client than the system's buffers take.
async fn with_a_deaf_client(
    config: netmsg::net::Config,
    transport: Transport,
) -> (Game, Peer<Stream>) {
    let mut server = serve(config.with_max_send_queue(usize::MAX)).await;
    let (id, stream) = join(&mut server, transport).await;
    let large = numbered(0, 1_000_000);
    (0..32).for_each(|_| server.broadcast(&large).unwrap());
    assert!(server.queued(id).unwrap() > 0);
    (server, stream)
}

async fn a_client_that_reads_nothing_is_dropped_below_the_queues_limit_too(transport: Transport) {
    let config = patient().with_stall_timeout(Duration::from_millis(100));
    let (mut server, _stream) = with_a_deaf_client(config, transport).await;
    assert!(matches!(next(&mut server).await, Event::Disconnected(_, Reason::SlowReader)));
}

async fn shutdown_does_not_wait_for_ever_and_the_client_can_tell(transport: Transport) {
    let config = patient().with_close_timeout(Duration::from_millis(100));
    let (server, mut stream) = with_a_deaf_client(config, transport).await;
    soon(server.shutdown()).await;
    let error = std::io::Error::from(stream.recv().await.unwrap_err());
    assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
}
