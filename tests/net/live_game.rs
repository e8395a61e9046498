//! Recipients, fresh snapshots, kicks with a reason, and statistics.

use std::time::Duration;

use netmsg::net::{DisconnectReason as Reason, Event, Server, Transport};
use netmsg::prelude::*;
use tokio::io::AsyncReadExt;
use tokio::time::{Instant, sleep};

use crate::support::*;

over_each_transport!(
    send_latest_replaces_only_its_own_stale_frames,
    a_lagging_client_gets_the_reason_for_its_kick,
    statistics_count_frames_and_their_bytes,
);

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Said<'a>(&'a str);

#[derive(MessageSet)]
enum Borrowing<'a> {
    Said(Said<'a>),
    Beat(Beat),
}

#[tokio::test]
async fn recipients_take_the_set_or_any_member_with_any_lifetime() {
    let mut server =
        Server::<Msg, Borrowing<'static>>::bind_with("127.0.0.1:0", &patient()).await.unwrap();
    let (mut ids, mut peers) = (Vec::new(), Vec::new());
    for _ in 0..2 {
        peers.push(Peer::connect(server.local_addr()).await.unwrap());
        let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
        ids.push(id);
    }
    {
        let text = String::from("abcde");
        server.to(ids[0]).send(&Said(&text[..1])).unwrap();
        server.to_group(&ids[1..]).send(&Borrowing::Said(Said(&text[1..2]))).unwrap();
        server.to_all().send(&Beat).unwrap();
        server.to_group(&ids).send_latest(&Said(&text[2..3])).unwrap();
        server.to(ids[0]).send_latest(&Said(&text[3..4])).unwrap();
        server.flush();
        server.handle().send(ids[1], &Said(&text[4..]).into()).unwrap();
    }
    drop(server);
    assert_eq!(until_closed(peers.remove(0)).await, [chat("a"), Beat.into(), chat("d")]);
    assert_eq!(until_closed(peers.remove(0)).await, [chat("b"), Beat.into(), chat("c"), chat("e")]);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_reads_100_kb_of_230_sees_a_fresh_world() {
    let mut server = serve_in_memory(patient()).await;
    let ((id, mut stream), start) = (join_in_memory(&mut server, 64 << 10).await, Instant::now());
    let player = tokio::spawn(async move {
        let (mut splitter, mut beats, mut buffer) = (Splitter::new(), 0, [0; 1_000]);
        while let count @ 1.. = stream.read(&mut buffer).await.unwrap() {
            splitter.push(&buffer[..count]);
            while let Some(frame) = splitter.next_frame().unwrap() {
                match frame.decode().unwrap() {
                    Msg::Beat(_) => beats += 1,
                    world => {
                        assert!(start.elapsed().as_millis() < number_of(&world) as u128 + 1_000)
                    }
                }
            }
            sleep(Duration::from_millis(10)).await;
        }
        beats
    });
    for _ in 0..900 {
        server.to(id).send(&Beat).unwrap();
        server.to(id).send_latest(&numbered(start.elapsed().as_millis() as usize, 7_700)).unwrap();
        server.flush();
        sleep(Duration::from_millis(33)).await;
    }
    server.shutdown().await;
    assert_eq!(player.await.unwrap(), 900);
}

async fn send_latest_replaces_only_its_own_stale_frames(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, peer) = join(&mut server, transport).await;
    assert!(!server.is_behind(id));
    for number in 0..1_000 {
        server.to(id).send(&numbered(number, 8)).unwrap();
        server.to(id).send_latest(&numbered(number, 20_000)).unwrap();
        server.flush();
        tokio::task::yield_now().await;
    }
    assert!(server.is_behind(id) && server.queued(id).unwrap() < 100_000);
    drop(server);
    let is_small = |message: &Msg| message.frame_len() < 100;
    let (small, snapshots): (Vec<_>, Vec<_>) =
        until_closed(peer).await.into_iter().partition(is_small);
    assert!(small.iter().map(number_of).eq(0..1_000));
    let numbers: Vec<_> = snapshots.iter().map(number_of).collect();
    assert!(numbers.is_sorted() && numbers.ends_with(&[999]) && numbers.len() < 500, "{numbers:?}");
}

async fn a_lagging_client_gets_the_reason_for_its_kick(transport: Transport) {
    let mut server = serve(patient().with_max_send_queue(usize::MAX)).await;
    let (id, peer) = join(&mut server, transport).await;
    (0..20_000).for_each(|number| server.send(id, &numbered(number, 999)).unwrap());
    server.to(id).disconnect_with(&chat("cheating")).unwrap();
    server.send(id, &chat("too late")).unwrap();
    assert!(matches!(departure_of(&mut server, id).await, Reason::Kicked));
    let mut messages = until_closed(peer).await;
    assert_eq!(messages.pop(), Some(chat("cheating")));
    assert!(messages.len() < 10_000 && messages.iter().map(number_of).eq(0..messages.len()));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn the_system_hides_little_of_a_backlog() {
    let mut server = serve(patient()).await;
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let _stream = socket.connect(server.local_addr()).await.unwrap();
    let id = arrival(&mut server).await;
    for _ in 0..30 {
        server.send(id, &numbered(0, 1_000)).unwrap();
        server.flush();
        sleep(Duration::from_millis(1)).await;
    }
    assert!(server.queued(id).unwrap() > 0 && server.is_behind(id));
}

async fn statistics_count_frames_and_their_bytes(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, mut peer) = join(&mut server, transport).await;
    let size = frame("abc").len() as u64;
    for _ in 0..3 {
        peer.send(&chat("abc")).await.unwrap();
        message_of(&mut server, id).await;
    }
    (0..2).for_each(|_| server.send(id, &chat("abc")).unwrap());
    assert_eq!((server.stats().clients, server.stats().bytes_queued as u64), (1, 2 * size));
    server.flush();
    peer.recv().await.unwrap();
    let client = server.client_stats(id).unwrap();
    assert_eq!((client.frames_received, client.bytes_received), (3, 3 * size));
    assert_eq!((client.frames_sent, client.bytes_sent, client.bytes_queued), (2, 2 * size, 0));

    let (closed, reason) = tokio::join!(peer.close(), departure_of(&mut server, id));
    assert!(closed.is_ok() && matches!(reason, Reason::Closed));
    server.close();
    assert!(soon(server.recv()).await.is_none() && server.client_stats(id).is_none());
    let total = server.stats();
    assert_eq!((total.clients, total.departures.closed, total.departures.kicked), (0, 1, 0));
    assert_eq!((total.frames_received, total.bytes_sent), (3, 2 * size));
}
