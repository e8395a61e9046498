//! Managed connections whose links are cut, stalled and swallowed at any byte, in every stage.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;
use std::io;
use std::time::Instant;

use fastrand::Rng;

use super::{Pipe, Socket, TICK, body_of};
use crate::net::config::Side;
use crate::net::core::{Abilities, Core, Encoded, FrameQueue, Gauge, Greeting, Token};
use crate::net::transport::Link;
use crate::net::{Config, Goodbye};
use crate::schema::Schema;
use crate::{Framing, MessageSet, NetMessage, UnknownFrame};

/// The id of the messages that a later one may replace.
const LATEST_ID: i32 = -1;

#[derive(NetMessage)]
#[msg(crate = crate, id = 1, no_registry)]
struct Any;

#[derive(MessageSet)]
#[msg(crate = crate)]
enum Up {
    Any(Any),
}

#[derive(MessageSet)]
#[msg(crate = crate)]
enum Down {
    Any(Any),
}

/// Sends frames whose ids count up, and checks those of the peer.
struct End {
    core: Core,
    link: Link,
    sent: i32,
    received: i32,
    latest_sent: u32,
    latest_received: u32,
}

/// One link: its two directions, and how many bytes it carries before it fails.
struct Cable {
    /// To the server, and to the client.
    pipes: [Pipe; 2],
    bytes_left: usize,
    is_silent_failure: bool,
    /// The server's session for this link, until it has read the greeting.
    applicant: Option<Core>,
}

impl End {
    fn new(core: Core) -> Self {
        Self {
            core,
            link: Link::default(),
            sent: 0,
            received: 0,
            latest_sent: 0,
            latest_received: 0,
        }
    }

    fn send_some(&mut self, rng: &mut Rng) {
        let mut batch = FrameQueue::default();
        for _ in 0..rng.u8(..3) {
            batch
                .encode(&self.core.framer, &UnknownFrame::new(0, self.sent, body_of(self.sent)))
                .unwrap();
            self.sent += 1;
        }
        self.latest_sent += 1;
        let latest = UnknownFrame::new(
            0,
            LATEST_ID,
            self.latest_sent.to_le_bytes().repeat(rng.usize(1..100)),
        );
        batch.push(&Encoded::latest(&self.core.framer, &latest, &Gauge::default()).unwrap());
        assert!(self.core.push(batch));
    }

    fn step(&mut self, socket: Option<Socket<'_>>, rng: &mut Rng, now: Instant) {
        let Self { core, link, .. } = self;
        if let Some(mut socket) = socket {
            while !core.has_stream_ended()
                && link.read(&mut socket, core, rng.usize(1..3_000)).is_some()
            {}
            link.write(&mut socket, core, now);
        }
        core.watch_link(now);
        let (mut frames, config) = (core.inbox.take(), core.config.clone());
        while let Some(frame) = frames.next(&config) {
            if frame.id() == LATEST_ID {
                let number = u32::from_le_bytes(*frame.body().first_chunk().unwrap());
                assert!(core::mem::replace(&mut self.latest_received, number) < number);
            } else {
                assert_eq!(
                    (frame.id(), frame.body()),
                    (self.received, &body_of(self.received)[..])
                );
                self.received += 1;
            }
        }
    }

    fn has_all_of(&self, peer: &Self) -> bool {
        (self.received, self.latest_received) == (peer.sent, peer.latest_sent)
    }
}

impl Cable {
    fn socket(&mut self, side: Side) -> Socket<'_> {
        let [to_server, to_client] = &mut self.pipes;
        match side {
            Side::Server => Socket { input: to_server, output: to_client },
            Side::Client => Socket { input: to_client, output: to_server },
        }
    }

    fn deliver(&mut self, rng: &mut Rng, now: Instant) {
        for pipe in &mut self.pipes {
            if pipe.stalled_until.is_none_or(|until| until <= now) {
                let count = pipe.in_flight.min(rng.usize(1..8_000)).min(self.bytes_left);
                (pipe.in_flight, self.bytes_left) =
                    (pipe.in_flight - count, self.bytes_left - count);
                pipe.stalled_until =
                    (rng.u16(..600) == 0).then(|| now + Duration::from_millis(rng.u64(..7_000)));
            }
        }
    }
}

/// Both send until `closer` ends the connection. Returns the client, the server, and the count of links.
fn simulate(seed: u64, config: &Arc<Config>, closer: Side) -> (End, End, usize) {
    let (mut rng, start) = (Rng::with_seed(seed), Instant::now());
    let mut client = End::new(Core::client(
        config.clone(),
        Abilities { resumes: true, datagrams: false },
        start,
    ));
    let mut server = End::new(Core::server(config.clone(), start));
    // The last is the client's. The server has the one at `served`.
    let (mut cables, mut served) = (Vec::<Cable>::new(), 0);
    let (closes_at, mut silent_failures) = (rng.u32(..400), 0);
    for tick in 0..10_000 {
        let now = start + TICK * tick;
        if cables.is_empty() || client.core.has_no_link() && client.core.resumes() {
            let within = [100, 3_000, 100_000][rng.usize(..3)];
            let is_silent_failure = silent_failures < 2 && rng.bool();
            silent_failures += u32::from(is_silent_failure);
            let applicant = (!cables.is_empty()).then(|| Core::server(config.clone(), now));
            if applicant.is_some() {
                client.core.on_new_link();
            }
            let pipes =
                [(); 2].map(|()| Pipe { capacity: rng.usize(10..20_000), ..Pipe::default() });
            let bytes_left = if cables.len() < 12 { rng.usize(..within) } else { usize::MAX };
            cables.push(Cable { pipes, bytes_left, is_silent_failure, applicant });
        }
        if tick < closes_at {
            [&mut client, &mut server].into_iter().for_each(|end| end.send_some(&mut rng));
        } else if tick == closes_at {
            let last = cables.last_mut().unwrap();
            last.bytes_left = last.bytes_left.min(rng.usize(..400));
            if closer == Side::Server {
                server.core.end_with(Goodbye::Kicked, "");
            }
            if closer == Side::Server { &mut server } else { &mut client }.core.seal();
        }
        if !server.core.is_receiving() {
            server.core.seal();
        }
        let newest = cables.len() - 1;
        for (index, cable) in cables.iter_mut().enumerate().skip(served) {
            cable.deliver(&mut rng, now);
            if let Some(mut applicant) = cable.applicant.take() {
                Link::default().read(&mut cable.socket(Side::Server), &mut applicant, 100);
                match applicant.take_greeting().as_deref() {
                    Some(&Greeting::Resume { token, received })
                        if server.core.refusal().is_none() =>
                    {
                        server.core.welcome_back(token, received).unwrap();
                        (server.link, served) = (Link::default(), index);
                    }
                    _ => cable.applicant = Some(applicant),
                }
            }
        }
        if server.core.take_greeting().is_some() {
            server.core.welcome(Some(Token([7; 16])));
        }
        for (end, side, index) in
            [(&mut server, Side::Server, served), (&mut client, Side::Client, newest)]
        {
            let cable = &mut cables[index];
            end.step((!end.core.has_no_link()).then(|| cable.socket(side)), &mut rng, now);
            if cable.bytes_left == 0 && !cable.is_silent_failure && !end.core.has_stream_ended() {
                end.core.on_stream_end(Err(io::ErrorKind::ConnectionReset.into()));
            }
        }
        if !client.core.is_receiving() && !server.core.is_receiving() {
            return (client, server, cables.len());
        }
    }
    panic!("seed {seed}: the connection never ended");
}

#[test]
fn every_message_arrives_once_and_in_order_however_links_fail() {
    let schema = Schema::new(Framing::ID_LEN).with_client_set::<Up>().with_server_set::<Down>();
    let config = Arc::new(Config::new().with_schema(&schema.with_version("1")).unwrap());
    let (seeds, mut links) =
        (std::env::var("NETMSG_SEEDS").map_or(200, |it| it.parse().unwrap()), 0);
    for seed in 0..seeds {
        let closer = if seed % 2 == 0 { Side::Client } else { Side::Server };
        let (mut client, mut server, count) = simulate(seed, &config, closer);
        links += count as u64;
        if !client.core.has_opened() {
            assert!(client.core.stop_receiving().is_err() && server.received == 0, "seed {seed}");
        } else if closer == Side::Client {
            assert!(
                server.core.stop_receiving().is_ok() && server.has_all_of(&client),
                "seed {seed}"
            );
            assert!(
                client.core.stop_receiving().is_err() || client.has_all_of(&server),
                "seed {seed}"
            );
        } else {
            assert_eq!(client.core.goodbye(), Some(Goodbye::Kicked), "seed {seed}");
            assert!(
                client.core.stop_receiving().is_ok() && client.has_all_of(&server),
                "seed {seed}"
            );
        }
    }
    assert!(links > 3 * seeds, "{links}");
}
