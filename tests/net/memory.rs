//! What the server's buffers may hold, and what `send_latest` may drop from them.

use std::time::Duration;

use netmsg::net::{Config, Connection, DisconnectReason, Server, Transport};
use netmsg::prelude::*;
use netmsg::{Delta, DeltaDecoder, DeltaEncoder};
use tokio::io::AsyncWriteExt;
use tokio::time::sleep;

use crate::support::*;

async fn settle(server: &mut Game) {
    for _ in 0..3 {
        sleep(Duration::from_millis(10)).await;
        while server.try_recv().is_some() {}
    }
}

#[tokio::test(start_paused = true)]
async fn the_address_that_holds_most_loses_its_clients_and_a_larger_client_elsewhere_stays() {
    let mut server = serve_in_memory(Config::new().with_max_buffered(8 << 20)).await;
    let (downloader, _stream) = join_in_memory(&mut server, 64).await;
    (0..2).for_each(|_| server.send(downloader, &numbered(0, 1_000_000)).unwrap());
    let (upload, mut held) = (numbered(0, 500_000).to_frame().unwrap(), Vec::new());
    for _ in 0..50 {
        let mut stream = adopt_from(&server, "192.0.2.1").unwrap().1;
        let _dropped = stream.write_all(&upload[..400_000]).await;
        held.push(stream);
    }
    settle(&mut server).await;
    let stats = server.stats();
    assert!((8..16).contains(&stats.clients), "{stats:?}");
    assert_eq!(stats.departures.out_of_memory, 51 - stats.clients as u64);
    assert!(server.queued(downloader).unwrap() > 1_900_000);
}

#[tokio::test(start_paused = true)]
async fn a_shared_frame_counts_once_and_queues_that_are_not_shared_count_each() {
    let mut server = serve_in_memory(Config::new().with_max_buffered(8 << 20)).await;
    let clients: Vec<_> = (0..50).map(|_| adopt_from(&server, "192.0.2.1").unwrap()).collect();
    settle(&mut server).await;
    (0..4).for_each(|_| server.broadcast(&numbered(0, 1_000_000)).unwrap());
    settle(&mut server).await;
    assert_eq!(server.clients().len(), 50);

    clients.iter().for_each(|(id, _)| server.send(*id, &numbered(0, 200_000)).unwrap());
    settle(&mut server).await;
    assert!((15..=22).contains(&server.clients().len()), "{:?}", server.stats());
}

#[tokio::test(start_paused = true)]
async fn a_client_whose_last_messages_are_dropped_does_not_look_closed() {
    let mut server = serve_in_memory(Config::new().with_max_buffered(30_000)).await;
    let (id, mut stream) = join_in_memory(&mut server, 64 << 10).await;
    stream.write_all(&numbered(0, 20_000).to_frame().unwrap()).await.unwrap();
    drop(stream);
    sleep(Duration::from_millis(10)).await;
    let mut other = adopt_from(&server, "192.0.2.1").unwrap().1;
    other.write_all(&numbered(0, 15_000).to_frame().unwrap()).await.unwrap();
    sleep(Duration::from_millis(10)).await;
    arrival(&mut server).await;
    assert!(matches!(departure_of(&mut server, id).await, DisconnectReason::OutOfMemory));
}

#[tokio::test(start_paused = true)]
async fn a_run_of_short_frames_for_one_group_is_shared_too() {
    let mut server = serve_in_memory(Config::new().with_max_buffered(2 << 20)).await;
    let clients: Vec<_> = (0..50).map(|_| adopt_from(&server, "192.0.2.1").unwrap()).collect();
    settle(&mut server).await;
    let room: Vec<_> = server.clients().skip(1).collect();
    (0..10_000).for_each(|number| server.send_to_group(&room, &numbered(number, 88)).unwrap());
    assert_eq!([clients[0].0, room[0]].map(|id| server.queued(id)), [Some(0), Some(1_000_000)]);
    settle(&mut server).await;
    assert_eq!(server.clients().len(), 50);
}

#[tokio::test]
async fn large_handshakes_fail_once_they_hold_an_eighth_of_the_limit_and_small_ones_go_on() {
    let mut server = serve(patient().with_max_buffered(800_000)).await;
    let hello = [&[22, 3, 1, 0x3F, 0, 1, 0, 0xFF, 0][..], &[0; 15_000]].concat();
    let request = [&b"GET / HTTP/1.1\r\nCookie: "[..], &[b'x'; 15_000]].concat();
    let mut held = Vec::new();
    for (transport, bytes) in
        [(Transport::Tls, &hello), (Transport::WebSocket, &request)].repeat(10)
    {
        held.push(dial(addr_of(&server, transport)).await);
        held.last_mut().unwrap().write_all(bytes).await.unwrap();
    }
    soon(async {
        while server.stats().failed_handshakes < 13 {
            sleep(Duration::from_millis(5)).await;
        }
    })
    .await;
    join(&mut server, Transport::SecureWebSocket).await;
}

#[tokio::test(start_paused = true)]
async fn a_header_reserves_nothing() {
    let mut server = serve_in_memory(Config::new().with_max_buffered(10_000)).await;
    let (_, mut stream) = join_in_memory(&mut server, 64).await;
    stream.write_all(&numbered(0, 1_000_000).to_frame().unwrap()[..20]).await.unwrap();
    settle(&mut server).await;
    assert_eq!(server.clients().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn send_latest_never_drops_a_delta() {
    #[derive(NetMessage)]
    #[msg(id = 5, no_registry)]
    struct Update(Option<Delta<u32>>);

    let mut server = Server::<Update, Update>::builder(&Config::new()).bind().await.unwrap();
    let (near, far) = tokio::io::duplex(16);
    server.handle().adopt(far, ([127, 0, 0, 1], 0).into()).unwrap();
    server.recv().await;
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    for state in 0..20 {
        let mut latest = encoder.push(&state).unwrap();
        server.to_all().send_latest(&Update(Some(latest.delta_since(baseline)))).unwrap();
        baseline = Some(latest.sequence());
        server.to_all().send_latest(&Update(None)).unwrap();
    }
    server.flush();
    let (mut client, mut decoder) =
        (Connection::<Update, Update, _>::new(near), DeltaDecoder::new());
    for state in 0..20 {
        let delta = soon(client.recv()).await.unwrap().unwrap().0.unwrap();
        assert_eq!(decoder.apply(&delta).unwrap(), &state);
    }
}
