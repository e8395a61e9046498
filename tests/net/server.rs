use std::collections::HashSet;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use netmsg::FrameErrorKind;
use netmsg::net::{BlockingClient, DisconnectReason as Reason, Event, Transport};
use netmsg::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

over_each_transport!(
    sends_to_one_a_group_and_all_and_shuts_down_after_flushing,
    a_client_that_half_closes_gets_its_replies,
    a_kicked_client_is_heard_no_more_and_gets_the_last_word,
    a_full_server_refuses_until_a_client_has_left,
    closing_reports_each_client_and_dropping_still_flushes,
);

async fn sends_to_one_a_group_and_all_and_shuts_down_after_flushing(transport: Transport) {
    let mut server = serve(patient()).await;
    let [(a, first), (b, second), (c, third)] = [
        join(&mut server, transport).await,
        join(&mut server, transport).await,
        join(&mut server, transport).await,
    ];
    assert!(server.clients().eq([a, b, c]));
    let large = numbered(0, 1_000_000);
    server.send(a, &chat("one")).unwrap();
    server.send_to_group(HashSet::from([a, b]).iter(), &chat("group")).unwrap();
    server.broadcast(&large).unwrap();
    server.broadcast_where(&chat("others"), |client| client != a).unwrap();
    assert!(server.broadcast(&numbered(0, 2_000_000)).is_err());
    let [first, second, third] =
        [first, second, third].map(|peer| tokio::spawn(until_closed(peer)));
    soon(server.shutdown()).await;
    assert!(first.await.unwrap() == [chat("one"), chat("group"), large.clone()]);
    assert!(second.await.unwrap() == [chat("group"), large.clone(), chat("others")]);
    assert!(third.await.unwrap() == [large, chat("others")]);
}

#[tokio::test]
async fn a_ticks_messages_wait_for_the_flush_and_arrive_together() {
    let mut server = serve(patient()).await;
    let (id, mut stream) = join_raw(&mut server).await;
    let mut received = [0; 4096];
    for _ in 0..50 {
        server.send(id, &chat("a")).unwrap();
        server.broadcast(&chat("b")).unwrap();
    }
    let early = tokio::time::timeout(Duration::from_millis(20), stream.read(&mut received));
    assert!(early.await.is_err());
    server.flush();
    let count = soon(stream.read(&mut received)).await.unwrap();
    assert_eq!(received[..count], [frame("a"), frame("b")].concat().repeat(50));
}

#[tokio::test]
async fn a_broadcast_reaches_exactly_the_clients_that_the_game_knew_of() {
    let mut server = serve_in_memory(patient()).await;
    let [first, second] = [(); 2].map(|()| {
        let (near, far) = tokio::io::duplex(1024);
        server.handle().adopt(far, server.local_addr()).unwrap();
        Peer::new(near)
    });
    let id = arrival(&mut server).await;
    server.broadcast(&chat("a")).unwrap();
    assert_eq!(server.queued(id), Some(frame("a").len()));
    arrival(&mut server).await;
    server.broadcast(&chat("b")).unwrap();
    server.broadcast(&chat("c")).unwrap();
    drop(server);
    assert_eq!(until_closed(first).await, [chat("a"), chat("b"), chat("c")]);
    assert_eq!(until_closed(second).await, [chat("b"), chat("c")]);
}

#[test]
fn the_game_hears_of_it_when_the_runtime_stops_first() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let mut server = runtime.block_on(serve(patient()));
    let (id, _stream) = runtime.block_on(join_raw(&mut server));
    drop(runtime);
    let event = server.try_recv();
    assert!(matches!(event, Some(Event::Disconnected(client, Reason::Shutdown)) if client == id));
    server.shutdown_blocking();
}

#[tokio::test]
async fn a_byte_a_write_with_bad_bodies_then_a_bad_header() {
    let mut server = serve(patient()).await;
    let (id, mut stream) = join_raw(&mut server).await;
    for byte in [&frame("你好"), BAD_BODY, UNKNOWN_ID, &frame("b"), BAD_HEADER].concat() {
        stream.write_all(&[byte]).await.unwrap();
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    assert_eq!(message_of(&mut server, id).await, chat("你好"));
    for bad_id in [1, 7] {
        let event = next(&mut server).await;
        assert!(matches!(event, Event::BadMessage(_, error) if error.id() == Some(bad_id)));
    }
    assert_eq!(message_of(&mut server, id).await, chat("b"));
    let reason = departure_of(&mut server, id).await;
    assert!(
        matches!(reason, Reason::Frame(error) if error.kind() == FrameErrorKind::InvalidLength)
    );
    assert_eq!(soon(stream.read(&mut [0])).await.unwrap(), 0);
}

#[tokio::test]
async fn a_reset_inside_a_frame_is_a_reset_whether_a_read_or_a_write_meets_it() {
    for writes_first in [false, true] {
        let mut server = serve(patient()).await;
        let (id, mut stream) = join_raw(&mut server).await;
        stream.write_all(&[&frame("a"), &frame("b")[..10]].concat()).await.unwrap();
        assert_eq!(message_of(&mut server, id).await, chat("a"));
        reset(stream);
        if writes_first {
            server.send(id, &chat("c")).unwrap();
        }
        let reason = departure_of(&mut server, id).await;
        assert!(matches!(reason, Reason::Io(error) if error.kind() == ErrorKind::ConnectionReset));
    }
}

#[tokio::test]
async fn a_close_after_a_header_is_not_clean() {
    let mut server = serve(patient()).await;
    let (id, mut stream) = join_raw(&mut server).await;
    stream.write_all(&frame("a")[..8]).await.unwrap();
    drop(stream);
    let reason = departure_of(&mut server, id).await;
    assert!(matches!(reason, Reason::Frame(error) if error.kind() == FrameErrorKind::Truncated));
}

async fn a_client_that_half_closes_gets_its_replies(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, mut peer) = join(&mut server, transport).await;
    let messages: Vec<_> = (0..1000).map(chat).collect();
    messages.iter().for_each(|message| peer.queue(message).unwrap());
    peer.close().await.unwrap();
    for _ in &messages {
        let message = message_of(&mut server, id).await;
        server.send(id, &message).unwrap();
    }
    assert!(matches!(departure_of(&mut server, id).await, Reason::Closed));
    server.send(id, &chat("too late")).unwrap();
    assert_eq!(until_closed(peer).await, messages);
}

async fn a_kicked_client_is_heard_no_more_and_gets_the_last_word(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, mut peer) = join(&mut server, transport).await;
    (0..8000).for_each(|number| peer.queue(&chat(number)).unwrap());
    let client = tokio::spawn(until_closed(peer));
    message_of(&mut server, id).await;
    server.send(id, &chat("banned")).unwrap();
    server.disconnect(id);
    server.disconnect(id);
    assert!(matches!(departure_of(&mut server, id).await, Reason::Kicked));
    assert_eq!(client.await.unwrap(), [chat("banned")]);
    server.close();
    assert!(soon(server.recv()).await.is_none());
}

async fn a_full_server_refuses_until_a_client_has_left(transport: Transport) {
    let mut server = serve(patient().with_max_clients(1)).await;
    let (first, peer) = join(&mut server, transport).await;
    assert_eq!(until_closed(Peer::new(dial(server.local_addr()).await)).await, []);
    drop(peer);
    departure_of(&mut server, first).await;
    assert_ne!(join_once_free(&mut server, transport).await.0, first);
}

async fn closing_reports_each_client_and_dropping_still_flushes(transport: Transport) {
    let mut server = serve(patient()).await;
    let (id, peer) = join(&mut server, transport).await;
    let client = tokio::spawn(until_closed(peer));
    server.close();
    server.send(id, &chat("bye")).unwrap();
    assert!(matches!(departure_of(&mut server, id).await, Reason::Shutdown));
    assert!(soon(server.recv()).await.is_none());
    assert_eq!(client.await.unwrap(), [chat("bye")]);

    let mut server = serve(patient()).await;
    let (id, peer) = join(&mut server, transport).await;
    server.send(id, &chat("bye")).unwrap();
    drop(server);
    assert_eq!(until_closed(peer).await, [chat("bye")]);
}

#[tokio::test(start_paused = true)]
async fn a_slow_upload_is_not_idle_and_gets_heartbeats() {
    let config = patient().with_idle_timeout(Duration::from_secs(3)).with_heartbeat(Beat);
    let mut server = serve_in_memory(config).await;
    let (id, mut stream) = join_in_memory(&mut server, 1024).await;
    let upload = tokio::spawn(async move {
        for byte in frame("a slow upload") {
            stream.write_all(&[byte]).await.unwrap();
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
        stream
    });
    assert_eq!(message_of(&mut server, id).await, chat("a slow upload"));
    assert!(matches!(departure_of(&mut server, id).await, Reason::Idle));
    assert_eq!(upload.await.unwrap().read_u64_le().await.unwrap(), 999);
}

#[tokio::test(start_paused = true)]
async fn a_quiet_client_stays() {
    let mut server = serve_in_memory(netmsg::net::Config::new()).await;
    let _client = join_in_memory(&mut server, 1024).await;
    assert!(tokio::time::timeout(Duration::from_secs(86_400), server.recv()).await.is_err());
}

#[tokio::test]
async fn tls_and_http_on_a_plain_port_are_named() {
    let mut server = serve(patient()).await;
    for (scheme, cause) in [("tls", "speaks TLS"), ("ws", "speaks HTTP")] {
        let url = format!("{scheme}://{}", server.local_addr());
        let client = tokio::spawn(async move { open(&url).await });
        let id = arrival(&mut server).await;
        let reason = departure_of(&mut server, id).await.to_string();
        assert!(reason.contains(cause), "{reason}");
        assert!(client.await.unwrap().unwrap_err().to_string().contains("closed the connection"));
    }
}

#[test]
fn a_fixed_tick_loop_needs_no_runtime_and_each_direction_has_its_framing() {
    let framed = |recv, send| patient().with_recv_framing(recv).with_send_framing(send);
    let config = framed(Framing::LEN_GROUP_ID, Framing::LEN_ID).with_messages_per_round(10);
    let mut server = Game::bind_on_thread("127.0.0.1:0", &config).unwrap();
    let addr = server.local_addr();
    let bot = std::thread::spawn(move || {
        let config = framed(Framing::LEN_ID, Framing::LEN_GROUP_ID);
        let mut bot = BlockingClient::<Msg, Msg>::connect_with(addr, &config).unwrap();
        (0..100).for_each(|number| bot.queue(&chat(number)).unwrap());
        std::iter::from_fn(|| bot.recv().unwrap()).collect::<Vec<_>>()
    });
    let (start, mut echoed) = (Instant::now(), 0);
    while echoed < 100 {
        let before = echoed;
        while let Some(event) = server.try_recv() {
            if let Event::Message(id, message) = event {
                server.send(id, &message).unwrap();
                echoed += 1;
            }
        }
        assert!(echoed - before <= 10 && start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(1));
    }
    server.shutdown_blocking();
    assert_eq!(bot.join().unwrap(), (0..100).map(chat).collect::<Vec<_>>());
}
