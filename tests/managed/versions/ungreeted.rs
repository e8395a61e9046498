//! Clients that do not greet, and managed ones that are taken for them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use netmsg::ToFrame;
use netmsg::net::{BlockingClient, Config, Event};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::game::*;
use crate::serving::soon;

#[tokio::test]
async fn they_share_each_port_with_managed_clients() {
    let builder = Game::builder(&new_config()).tcp("127.0.0.1:0").websocket("127.0.0.1:0");
    let mut server = builder.bind().await.unwrap();
    for (scheme, addr) in ["tcp", "ws"].into_iter().zip(server.local_addrs().to_vec()) {
        let url = format!("{scheme}://{addr}");
        let mut raw = OldClient::open(&url, &Config::new()).await.unwrap();
        raw.send(&v1::Move { x: 1, request: 2, y: 3 }.into()).await.unwrap();
        let id = arrival(&mut server).await;
        assert_eq!(server.peer(id).unwrap().version(), None);
        let moved = v2::Move { request: 2, y: 3, x: 1, speed: 1.0 }.into();
        assert!(matches!(event(&mut server).await, Event::Message(_, message) if message == moved));
        let mut managed = OldClient::open(&url, &old_config()).await.unwrap();
        arrival(&mut server).await;

        server.broadcast(&world(1).into()).unwrap();
        server.broadcast(&world(256).into()).unwrap();
        for _ in 0..2 {
            assert!(matches!(event(&mut server).await, Event::Disconnected(..)));
        }
        assert_eq!(
            [heard(&mut raw).await, heard(&mut managed).await],
            [old_world(1), old_world(1)]
        );
        assert!(soon(raw.recv()).await.unwrap().is_none(), "a raw client gets no control frame");
    }
}

#[tokio::test(start_paused = true)]
async fn the_first_header_or_a_second_of_silence_tells_them_apart() {
    let mut server = Game::builder(&new_config()).bind().await.unwrap();
    let frame = chat::<v1::ClientMsg>("hi").to_frame().unwrap();
    for first_bytes in [0, 3] {
        let (mut near, far) = tokio::io::duplex(4096);
        server.handle().adopt(far, ([10, 0, 0, 1], 0).into()).unwrap();
        let (start, frame) = (Instant::now(), frame.clone());
        let writing = tokio::spawn(async move {
            near.write_all(&frame[..first_bytes]).await.unwrap();
            sleep(Duration::from_secs(4)).await;
            near.write_all(&frame[first_bytes..]).await.unwrap();
            near
        });
        arrival(&mut server).await;
        assert_eq!(start.elapsed().as_secs(), if first_bytes == 0 { 1 } else { 4 });
        assert!(matches!(event(&mut server).await, Event::Message(_, hi) if hi == chat("hi")));
        // It is raw, so it need not answer pings.
        let quiet = writing.await.unwrap();
        assert!(tokio::time::timeout(Duration::from_secs(100), server.recv()).await.is_err());
        drop(quiet);
        assert!(matches!(event(&mut server).await, Event::Disconnected(..)));
    }
}

#[tokio::test]
async fn accept_if_and_the_limits_apply_to_them() {
    let config = new_config().with_max_clients(1);
    let refusing =
        Game::builder(&config).tcp("127.0.0.1:0").accept_if(|peer| peer.version().is_some());
    let mut full = Game::bind_with("127.0.0.1:0", &config).await.unwrap();
    let _first = OldClient::open(full.local_addr().to_string(), &old_config()).await.unwrap();
    arrival(&mut full).await;
    for mut server in [refusing.bind().await.unwrap(), full] {
        let mut raw = OldClient::connect(server.local_addr()).await.unwrap();
        raw.send(&chat("let me in")).await.unwrap();
        assert!(soon(raw.recv()).await.unwrap().is_none());
        assert_eq!(server.stats().refusals, 1);
        assert!(server.try_recv().is_none());
    }
}

/// A proxy that holds back the client's bytes on each link for which `is_late` is true, and ends its
/// links when it is notified.
async fn late_proxy(server: SocketAddr, is_late: fn(usize) -> bool) -> (SocketAddr, Arc<Notify>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (addr, cut) = (listener.local_addr().unwrap(), Arc::new(Notify::new()));
    let cuts = cut.clone();
    tokio::spawn(async move {
        for link in 0.. {
            let ((mut client, _), cut) = (listener.accept().await.unwrap(), cuts.clone());
            tokio::spawn(async move {
                let mut server = TcpStream::connect(server).await.unwrap();
                sleep(Duration::from_millis(if is_late(link) { 1_500 } else { 0 })).await;
                tokio::select! {
                    _ = tokio::io::copy_bidirectional(&mut client, &mut server) => {}
                    () = cut.notified() => {}
                }
            });
        }
    });
    (addr, cut)
}

/// Greets each client with a message, as many hand-written servers do, and echoes chat.
fn serve(mut server: Game) -> SocketAddr {
    let addr = server.local_addr();
    tokio::spawn(async move {
        while let Some(event) = server.recv().await {
            match event {
                Event::Connected(id, _) => server.send(id, &world(1).into()).unwrap(),
                Event::Message(id, v2::ClientMsg::Chat(chat)) => server.to(id).send(&chat).unwrap(),
                Event::Message(..) | Event::BadMessage(..) => panic!("{event:?}"),
                _ => {}
            }
        }
    });
    addr
}

#[tokio::test(flavor = "multi_thread")]
async fn a_managed_client_that_was_taken_for_one_dials_again() {
    let start = async || serve(Game::bind_with("127.0.0.1:0", &new_config()).await.unwrap());
    let resuming = async {
        let (addr, cut) = late_proxy(start().await, |link| link == 1).await;
        let mut client = OldClient::open(addr.to_string(), &old_config()).await.unwrap();
        assert_eq!(heard(&mut client).await, old_world(1));
        cut.notify_waiters();
        client.send(&chat("still here")).await.unwrap();
        assert_eq!(heard(&mut client).await, chat("still here"));
    };
    let opening = async {
        let (addr, _) = late_proxy(start().await, |link| link == 0).await;
        let mut client = OldClient::open(addr.to_string(), &old_config()).await.unwrap();
        assert_eq!(heard(&mut client).await, old_world(1));
    };
    // Every greeting of this one is late, as over WebSocket with a long round trip.
    let connecting = async {
        let (addr, _) = late_proxy(start().await, |_| true).await;
        let mut client = OldClient::connect_with(addr, &old_config()).await.unwrap();
        assert_eq!(heard(&mut client).await, old_world(1));
    };
    let blocking = async {
        let (addr, _) = late_proxy(start().await, |link| link == 0).await;
        let connect = move || {
            BlockingClient::<v1::ServerMsg, v1::ClientMsg>::connect_with(addr, &old_config())
        };
        let first = tokio::task::spawn_blocking(move || connect().unwrap().recv().unwrap());
        assert_eq!(first.await.unwrap(), Some(old_world(1)));
    };
    tokio::join!(resuming, opening, connecting, blocking);
}

#[tokio::test]
async fn a_heartbeat_that_they_would_not_get_is_refused() {
    let error =
        Game::builder(&new_config().with_heartbeat(v2::Weather(0))).bind().await.unwrap_err();
    assert!(error.to_string().contains("lacks the heartbeat's message"), "{error}");
}
