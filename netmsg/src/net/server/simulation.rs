//! A real server and clients' cores in simulated time. Their datagrams are lost, repeated and reordered, and their
//! streams stall and are cut.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::pin::Pin;
use core::task::{Context, Waker};
use core::time::Duration;

use fastrand::Rng;
use tokio::io::DuplexStream;

use super::{ClientId, Event, Server};
use crate::net::alarm::now;
use crate::net::config::{Config, Side};
use crate::net::core::{Abilities, Core, DatagramRoom};
use crate::net::transport::{Link, Polled, READ_SIZE};
use crate::schema::Schema;
use crate::{Framing, MessageSet, NetMessage};

const TICK: Duration = Duration::from_millis(30);
const LAST_TICK: u32 = 400;
const MAX_DATAGRAM_LEN: usize = 120;

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(crate = crate, id = 1, no_registry)]
struct World {
    tick: u32,
    places: BTreeMap<u8, (i16, i16)>,
    noise: Vec<u8>,
    /// When it is too deep for `sync`, the state goes as an ordinary message.
    chain: Chain,
}

#[derive(crate::NetData, Clone, Debug, PartialEq)]
#[msg(crate = crate)]
struct Chain(Vec<(u8, Option<Chain>)>);

/// It is sent unreliably, both ways.
#[derive(NetMessage, Debug)]
#[msg(crate = crate, id = 2, no_registry)]
struct Input(u32, Vec<u8>);

/// It is sent reliably.
#[derive(NetMessage, Debug)]
#[msg(crate = crate, id = 3, no_registry)]
struct Chat(u32);

#[derive(MessageSet)]
#[msg(crate = crate)]
enum Up {
    Input(Input),
}

#[derive(MessageSet)]
#[msg(crate = crate)]
enum Down {
    World(World),
    Input(Input),
    Chat(Chat),
}

/// The datagrams of one direction, with the tick at which each arrives.
#[derive(Default)]
struct Flight(Vec<(u32, Vec<u8>)>);

impl Flight {
    fn send(&mut self, from: &mut Core, tick: u32, loss: f32, rng: &mut Rng) {
        for datagram in from.take_datagrams() {
            assert!(datagram.bytes().len() <= MAX_DATAGRAM_LEN);
            let copies = if rng.f32() < loss { 0 } else { 1 + usize::from(rng.u8(..10) == 0) };
            for _ in 0..copies {
                let longest = if rng.u8(..10) == 0 { 40 } else { 3 };
                self.0.push((tick + rng.u32(..longest), datagram.bytes().into()));
            }
        }
    }

    fn deliver(&mut self, to: &mut Core, tick: u32, rng: &mut Rng) {
        rng.shuffle(&mut self.0);
        self.0
            .extract_if(.., |(due, _)| *due <= tick)
            .for_each(|(_, bytes)| to.on_datagram(&bytes));
    }
}

struct Player {
    id: ClientId,
    core: Core,
    link: Link,
    stream: DuplexStream,
    has_datagrams: bool,
    loss: f32,
    stalled_until: u32,
    up: Flight,
    down: Flight,
    /// The ticks of what it has got, and of what the server has got from it.
    worlds: Vec<u32>,
    chats: Vec<u32>,
    inputs: [Vec<u32>; 2],
}

fn dial(server: &Server<Up, Down>, rng: &mut Rng) -> (ClientId, DuplexStream) {
    let (near, far) = tokio::io::duplex(rng.usize(200..4000));
    (server.handle().adopt(far, ([127, 0, 0, 1], 1).into()).unwrap(), near)
}

fn input(tick: u32, rng: &mut Rng) -> Input {
    Input(tick, alloc::vec![0; if rng.u8(..8) == 0 { 200 } else { 4 }])
}

impl Player {
    fn join(server: &Server<Up, Down>, config: &Config, rng: &mut Rng) -> Self {
        let (id, stream) = dial(server, rng);
        let abilities = Abilities { resumes: true, datagrams: true };
        let core = Core::client(Arc::new(config.for_side(Side::Client)), abilities, now());
        let (link, up, down, worlds, chats, inputs) = Default::default();
        let loss = [0.0, 0.05, 0.3, 0.9, 1.0][id.0 as usize - 1];
        Self {
            id,
            core,
            link,
            stream,
            has_datagrams: true,
            loss,
            stalled_until: 0,
            up,
            down,
            worlds,
            chats,
            inputs,
        }
    }

    fn disturb(&mut self, server: &Server<Up, Down>, tick: u32, rng: &mut Rng) {
        match rng.u8(..200) {
            0..4 => self.stalled_until = tick + rng.u32(..30),
            // The next link may be of the other kind.
            4 => {
                self.core.drop_link();
                (self.link, self.up, self.down) = Default::default();
                (self.stream, self.has_datagrams) = (dial(server, rng).1, rng.u8(..3) > 0);
                self.core.on_new_link();
            }
            _ => {}
        }
    }

    fn exchange(&mut self, server: &Server<Up, Down>, tick: u32, rng: &mut Rng) {
        let room = self
            .has_datagrams
            .then_some(DatagramRoom { max_len: MAX_DATAGRAM_LEN, is_congested: false });
        self.core.set_datagram_room(room);
        if tick >= self.stalled_until {
            let cx = &mut Context::from_waker(Waker::noop());
            let stream = &mut Polled::new(Pin::new(&mut self.stream), |_| None, cx);
            while !self.core.has_stream_ended()
                && self.link.read(stream, &mut self.core, READ_SIZE).is_some()
            {}
            self.core.watch_link(now());
            self.link.write(stream, &mut self.core, now());
        }
        self.up.send(&mut self.core, tick, self.loss, rng);
        server.shared.session(self.id).unwrap().update(|state| {
            let is_congested = tick < LAST_TICK && rng.u8(..50) == 0;
            state.core.set_datagram_room(room.map(|room| DatagramRoom { is_congested, ..room }));
            self.down.send(&mut state.core, tick, self.loss, rng);
            self.up.deliver(&mut state.core, tick, rng);
        });
        self.down.deliver(&mut self.core, tick, rng);
    }

    fn play(&mut self, sent: &[World]) {
        while self.core.inbox.len() > 0 {
            let mut frames = self.core.take_frames();
            while let Some(frame) = frames.next(&self.core.config) {
                match frame.decode().unwrap() {
                    Down::World(world) => {
                        assert_eq!(world, sent[world.tick as usize]);
                        self.worlds.push(world.tick);
                    }
                    Down::Input(Input(tick, _)) => self.inputs[0].push(tick),
                    Down::Chat(Chat(tick)) => self.chats.push(tick),
                }
            }
        }
        assert!(self.core.is_receiving(), "{:?}", self.core.stop_receiving());
    }
}

fn next_world(mut world: World, tick: u32, rng: &mut Rng) -> World {
    for (key, (x, y)) in &mut world.places {
        (*x, *y) =
            (x.wrapping_add(i16::from(*key) + rng.i16(0..2)), y.wrapping_sub(tick as i16 / 50));
    }
    match rng.u8(..40) {
        0..4 => _ = world.places.insert(rng.u8(..12), (rng.i16(..), 0)),
        4 => _ = world.places.remove(&rng.u8(..12)),
        5 => world.noise = (0..rng.usize(..200)).map(|_| rng.u8(..)).collect(),
        _ => {}
    }
    let depth = if rng.u8(..60) == 0 { 50 } else { 0 };
    let chain = (0..depth).fold(Chain(Vec::new()), |chain, _| Chain(alloc::vec![(0, Some(chain))]));
    World { tick, chain, ..world }
}

async fn simulate(seed: u64, config: &Config) {
    let (rng, mut server) =
        (&mut Rng::with_seed(seed), Server::<Up, Down>::builder(config).bind().await.unwrap());
    let mut players = [(); 5].map(|()| Player::join(&server, config, rng));
    while server.clients().len() < players.len() {
        players.iter_mut().for_each(|player| player.exchange(&server, 0, rng));
        tokio::time::sleep(TICK).await;
        server.try_recv();
    }
    let mut world =
        World { tick: 0, places: BTreeMap::new(), noise: Vec::new(), chain: Chain(Vec::new()) };
    let mut sent = Vec::new();
    for tick in 0..LAST_TICK + 100 {
        if tick <= LAST_TICK {
            world = next_world(world, tick, rng);
            sent.push(world.clone());
            server.to_all().send(&Chat(tick)).unwrap();
            server.to_all().sync(&world).unwrap();
            server.to_all().send_unreliable(&input(tick, rng)).unwrap();
            if tick == LAST_TICK || rng.u8(..10) > 0 {
                server.flush();
            }
            for player in &mut players {
                player.core.queue_unreliable(&input(tick, rng)).unwrap();
                player.disturb(&server, tick, rng);
            }
        }
        tokio::time::sleep(TICK).await;
        for player in &mut players {
            player.exchange(&server, tick, rng);
            player.play(&sent);
        }
        while let Some(event) = server.try_recv() {
            match event {
                Event::Message(id, Up::Input(Input(tick, _))) => {
                    players[id.0 as usize - 1].inputs[1].push(tick)
                }
                Event::Disconnected(_, reason) => panic!("seed {seed}: {reason}"),
                _ => {}
            }
        }
    }
    for Player { id, worlds, chats, inputs, .. } in &players {
        for ticks in inputs.iter().chain([worlds]) {
            assert!(
                ticks.len() > 5 && ticks.is_sorted_by(|a, b| a < b),
                "seed {seed}, {id}: {ticks:?}"
            );
        }
        assert_eq!(worlds.last(), Some(&LAST_TICK), "seed {seed}, {id}");
        assert!(chats.iter().copied().eq(0..=LAST_TICK), "seed {seed}, {id}");
    }
    let stats = server.stats();
    assert!(
        stats.datagrams_sent > 300
            && stats.datagrams_received > 100
            && stats.stream_fallbacks > 300,
        "{stats:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_state_is_always_right_never_goes_backwards_and_the_last_arrives() {
    let schema = Schema::new(Framing::ID_LEN).with_client_set::<Up>().with_server_set::<Down>();
    let config = Config::new().with_schema(&schema.with_version("1")).unwrap();
    for seed in 0..std::env::var("NETMSG_SEEDS").map_or(12, |count| count.parse().unwrap()) {
        simulate(seed, &config).await;
    }
}
