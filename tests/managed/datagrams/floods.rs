//! A flood of datagrams, streams or handshakes costs only its sender.

use std::net::SocketAddr;
use std::time::Duration;

use netmsg::net::Event;
use tokio::task::JoinSet;
use wtransport::endpoint::endpoint_side;
use wtransport::{ClientConfig, Connection, Endpoint};

use super::*;
use crate::by_hand::*;

type Stream = tokio::io::Join<wtransport::RecvStream, wtransport::SendStream>;

/// It has an address of its own, apart from the honest client's.
fn endpoint() -> Endpoint<endpoint_side::Client> {
    let builder = ClientConfig::builder().with_bind_address(SocketAddr::from(([127, 0, 0, 2], 0)));
    Endpoint::client(builder.with_no_cert_validation().build()).unwrap()
}

async fn join_by_hand(server: &mut Game) -> (Connection, ByHand<Stream>, ClientId) {
    let connection = endpoint().connect(url_of(server)).await.unwrap();
    let (sending, receiving) = connection.open_bi().await.unwrap().await.unwrap();
    let (mut stream, mut greeting) = (ByHand(tokio::io::join(receiving, sending)), greeting());
    greeting[10] |= 2;
    stream.write(&greeting).await;
    stream.confirm_welcome().await;
    (connection, stream, arrival(server).await)
}

/// A new client joins, and gets 50 echoes. Returns how many messages came from others.
async fn assert_others_can_play(server: &mut Game) -> usize {
    let (url, mut from_others) = (url_of(server), 0);
    let mut player = tokio::spawn(async move {
        let mut client = Client::open(url, &config()).await.unwrap();
        for number in 0..50 {
            assert_eq!(
                client.call(Ask { request: 0, number }, PATIENCE).await.unwrap().number,
                number
            );
        }
    });
    loop {
        tokio::select! {
            outcome = &mut player => return outcome.map(|()| from_others).unwrap(),
            event = server.recv() => match event.unwrap() {
                Event::Message(id, ClientMsg::Ask(Ask { request, number })) => {
                    server.send(id, &Answer { request, number }.into()).unwrap();
                }
                Event::Message(..) => from_others += 1,
                _ => {}
            },
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[cfg_attr(not(target_os = "linux"), ignore = "needs 127.0.0.2")]
async fn datagrams_count_towards_the_rate_limit_and_bad_ones_are_ignored() {
    const RATE: u32 = 20_000;
    let mut server = quic_builder(&config().with_max_recv_rate(RATE)).bind().await.unwrap();
    let ((connection, _stream, id), start) =
        (join_by_hand(&mut server).await, std::time::Instant::now());
    let mut flood = JoinSet::new();
    flood.spawn(async move {
        let mut rng = fastrand::Rng::with_seed(1);
        for number in 1_u32.. {
            let good = [control(&[&[12], &number.to_le_bytes()]), item_frame(number, 500)].concat();
            let bad = control(&[&[rng.u8(..14)], &rng.u64(..).to_le_bytes()[..rng.usize(..9)]]);
            for datagram in [&good[..], &good[..rng.usize(..40)], &bad[..bad.len().min(12)], &[]] {
                connection.send_datagram(datagram).unwrap();
            }
            tokio::task::yield_now().await;
        }
    });
    while server.client_stats(id).unwrap().datagrams_received < 50 {
        assert_others_can_play(&mut server).await;
    }
    let bytes = server.client_stats(id).unwrap().bytes_received;
    assert!(bytes <= u64::from(RATE) * (start.elapsed().as_secs() + 3), "{bytes}");
    assert!(flood.try_join_next().is_none(), "the flood ended");
}

#[tokio::test(flavor = "multi_thread")]
#[cfg_attr(not(target_os = "linux"), ignore = "needs 127.0.0.2")]
async fn further_streams_are_not_granted_or_read() {
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let (connection, _stream, _) = join_by_hand(&mut server).await;
    let (quic, mut streams, mut written) = (connection.quic_connection(), Vec::new(), 0);
    let briefly = Duration::from_millis(300);
    assert!(tokio::time::timeout(briefly, quic.open_bi()).await.is_err());
    while let Ok(Ok(opening)) = tokio::time::timeout(briefly, connection.open_uni()).await {
        let mut stream = opening.await.unwrap();
        while let Ok(Ok(count)) =
            tokio::time::timeout(briefly, stream.write(&item_frame(1, 60_000))).await
        {
            written += count;
            assert!(written <= 1 << 20);
        }
        streams.push(stream);
        if written >= 500 << 10 {
            break;
        }
    }
    assert!((1..=8).contains(&streams.len()));
    assert_eq!(assert_others_can_play(&mut server).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
#[cfg_attr(not(target_os = "linux"), ignore = "needs 127.0.0.2")]
async fn handshakes_take_only_the_slots_of_their_own_address() {
    let mut server = quic_builder(&config().with_max_clients(40)).bind().await.unwrap();
    let mut flood = JoinSet::new();
    for _ in 0..10 {
        let (url, endpoint, mut stalled) = (url_of(&server), endpoint(), Vec::new());
        flood.spawn(async move {
            loop {
                stalled.extend(endpoint.connect(&url).await);
            }
        });
    }
    soon(async {
        while server.stats().refusals < 50 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
    assert_others_can_play(&mut server).await;
}
