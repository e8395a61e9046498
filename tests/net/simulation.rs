//! Seeded games on in-memory streams, in simulated time, with random delays, stalls, pauses, floods
//! and closes. Each client's messages are echoed to it, so each is alone in its room.

use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;
use netmsg::net::{ClientId, Config, DisconnectReason as Reason, Event, ServerHandle};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream, duplex, split};
use tokio::task::JoinSet;
use tokio::time::{Instant, advance, sleep};

use crate::support::*;

const SEEDS: u64 = 25;

/// How long the whole process stops in some games: longer than the stall timeout.
const PAUSE: Duration = Duration::from_secs(90);

/// Each client gets this many messages from the game when it connects.
const GREETINGS: usize = 3;

fn millis(rng: &mut Rng, most: u64) -> Duration {
    Duration::from_millis(rng.u64(..=most))
}

/// Carries one direction of a poor link: it cuts, delays and sometimes stalls.
async fn carry(
    mut rng: Rng,
    longest_stall: u64,
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
) {
    let mut buffer = vec![0; 16 << 10];
    loop {
        let room = rng.usize(1..=buffer.len());
        let count = from.read(&mut buffer[..room]).await.unwrap_or(0);
        let longest = if rng.u8(..40) == 0 { longest_stall } else { 10 };
        sleep(millis(&mut rng, longest)).await;
        if count == 0 || to.write_all(&buffer[..count]).await.is_err() {
            let _ = to.shutdown().await;
            return;
        }
    }
}

fn connect(handle: &ServerHandle<Msg>, host: u8, capacity: usize) -> (ClientId, DuplexStream) {
    let (near, far) = duplex(capacity);
    (handle.adopt(far, ([127, 0, 0, host], 0).into()).unwrap(), near)
}

fn connect_poorly(
    handle: &ServerHandle<Msg>,
    rng: &mut Rng,
    longest_stall: u64,
) -> (ClientId, DuplexStream) {
    let (id, server_side) = connect(handle, 1, rng.usize(1_000..30_000));
    let (near, client_side) = duplex(rng.usize(1_000..30_000));
    let ((from_client, to_client), (from_server, to_server)) =
        (split(client_side), split(server_side));
    tokio::spawn(carry(rng.fork(), longest_stall, from_client, to_server));
    tokio::spawn(carry(rng.fork(), longest_stall, from_server, to_client));
    (id, near)
}

/// Sends numbered messages in bursts, closes, and checks that each came back in order.
async fn play(mut rng: Rng, stream: DuplexStream, count: usize) {
    let (mut incoming, mut outgoing) = Peer::with_config(stream, &patient()).split();
    let (mut reading_rng, largest) = (rng.fork(), if rng.bool() { 30 } else { 20_000 });
    let sending = async {
        for number in 0..count {
            outgoing.queue(&numbered(number, rng.usize(8..largest))).unwrap();
            if rng.u8(..8) == 0 {
                outgoing.flush().await.unwrap();
                sleep(millis(&mut rng, 200)).await;
            }
        }
        outgoing.close().await.unwrap();
    };
    let receiving = async {
        for number in (0..GREETINGS).chain(0..count) {
            assert_eq!(number_of(&incoming.recv().await.unwrap().unwrap()), number);
            sleep(millis(&mut reading_rng, 40)).await;
        }
        assert_eq!(incoming.recv().await.unwrap(), None);
    };
    tokio::join!(sending, receiving);
}

/// Floods, and never reads.
async fn misbehave(stream: DuplexStream) {
    let mut peer = Peer::with_config(stream, &patient());
    for number in 0.. {
        if peer.send(&numbered(number, 5_000)).await.is_err() {
            return;
        }
    }
}

/// Sends more than the assured rate on a perfect link. No time may pass during a round trip, except
/// for a pause of the whole process.
async fn stay_healthy(stream: DuplexStream) {
    let mut peer = Peer::with_config(stream, &patient());
    for _ in 0..GREETINGS {
        peer.recv().await.unwrap();
    }
    for number in 0..200 {
        let sent = Instant::now();
        peer.send(&numbered(number, 9_000)).await.unwrap();
        assert_eq!(number_of(&peer.recv().await.unwrap().unwrap()), number);
        assert_eq!(
            sent.elapsed().as_millis() % PAUSE.as_millis(),
            0,
            "a healthy client was delayed"
        );
        sleep(Duration::from_millis(50)).await;
    }
    peer.close().await.unwrap();
}

async fn simulate(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let config = Config::new().with_max_send_queue(512 << 10).with_close_timeout(10 * PATIENCE);
    let mut server = serve_in_memory(config.with_messages_per_round(rng.usize(1..200))).await;
    let (handle, mut clients) = (server.handle(), JoinSet::new());
    let (has_pause, pause_at) = (rng.bool(), rng.usize(..200));
    // After a pause, a client has one second to show that it is alive.
    let longest_stall = if has_pause { 200 } else { 2_500 };
    // How many messages each well-behaved client sends.
    let mut expected = HashMap::new();
    for _ in 0..4 {
        let ((id, stream), count) =
            (connect_poorly(&handle, &mut rng, longest_stall), rng.usize(..40));
        expected.insert(id, count);
        clients.spawn(play(rng.fork(), stream, count));
    }
    let (healthy, stream) = connect(&handle, 2, 64 << 10);
    expected.insert(healthy, 200);
    clients.spawn(stay_healthy(stream));
    clients.spawn(misbehave(connect(&handle, 3, 64 << 10).1));

    let (mut received, mut left) = (HashMap::new(), 0);
    while left < clients.len() {
        match next(&mut server).await {
            Event::Connected(id, _) => {
                received.insert(id, 0);
                (0..GREETINGS).for_each(|number| server.send(id, &numbered(number, 8)).unwrap());
            }
            Event::Message(id, message) => {
                let count = received.get_mut(&id).unwrap();
                assert_eq!(number_of(&message), *count, "seed {seed}");
                *count += 1;
                server.send(id, &message).unwrap();
                if id == healthy && number_of(&message) == pause_at && has_pause {
                    advance(PAUSE).await;
                }
            }
            Event::Disconnected(id, reason) => {
                left += 1;
                match (expected.get(&id), reason) {
                    (Some(&count), Reason::Closed) => {
                        assert_eq!(received[&id], count, "seed {seed}")
                    }
                    (None, Reason::SlowReader) => {}
                    (_, reason) => panic!("seed {seed}: client {id} left: {reason}"),
                }
            }
            event => panic!("seed {seed}: {event:?}"),
        }
    }
    clients.join_all().await;
    server.shutdown().await;
}

#[tokio::test(start_paused = true)]
async fn everything_arrives_in_order_and_a_healthy_client_is_never_delayed() {
    for seed in 0..SEEDS {
        simulate(seed).await;
    }
}
