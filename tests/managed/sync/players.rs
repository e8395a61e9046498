//! Clients in each language, with default settings, over real sockets.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use netmsg::net::{ClientId, Event, ServerStats};
use netmsg::prelude::*;
use support::arena;
use support::delta_zoo::series;
use support::hex;

use super::game::*;
use crate::players::{Process, with_native_library};
use crate::proxy::Proxy;
use crate::serving::soon;

pub const LAST_TICK: u32 = 150;
const SEATS: usize = 6;

/// What each seat was sent at each tick.
type Sent = BTreeMap<(usize, u32), (Shapes, Viewed)>;

/// Returns what the programs print: a frame in hex for each state.
pub async fn watch(url: String, seat: u8) -> Vec<String> {
    let (mut client, mut lines) = (Client::open(url, &config()).await.unwrap(), Vec::new());
    client.send(&Join { seat }.into()).await.unwrap();
    loop {
        let message = soon(client.recv()).await.unwrap().unwrap();
        lines.push(hex::encode(message.to_frame().unwrap()));
        if matches!(message, ServerMsg::Viewed(Viewed { tick: LAST_TICK, .. })) {
            return lines;
        }
    }
}

/// Players move between two rooms, keys enter and leave their views, and `disturb` harms the links.
pub async fn play(
    server: &mut Game,
    seats: &BTreeMap<ClientId, usize>,
    disturb: impl Fn(u32),
) -> Sent {
    let (mut rng, mut sent) = (Rng::with_seed(1), Sent::new());
    let mut rooms = [1, 2].map(|seed| series(seed).zip(arena::trace(seed).map(viewed)));
    let mut room_of = [0, 1, 0, 1, 0, 1];
    for tick in 0..=LAST_TICK {
        room_of[rng.usize(..SEATS)] ^= usize::from(rng.u8(..4) == 0);
        for (room, states) in rooms.iter_mut().enumerate() {
            let (state, world) = states.next().unwrap();
            let (shapes, world) = (Shapes { tick, state }, Viewed { tick, ..world });
            let group = seats.iter().filter(|(_, seat)| room_of[**seat] == room);
            let group = Vec::from_iter(group.map(|(id, _)| *id));
            let keys = |id| {
                let first = 9 * seats[&id] as u32 + tick / 4;
                (first..first + 20).rev().chain([first, u32::MAX])
            };
            server.to_group(&group).sync(&shapes).unwrap();
            server
                .to_group(&group)
                .sync_views(&world, |id| ViewedView { entities: keys(id) })
                .unwrap();
            for id in group {
                let entries =
                    keys(id).filter_map(|key| Some((key, world.entities.get(&key)?.clone())));
                let view = Viewed { tick, entities: entries.collect() };
                sent.insert((seats[&id], tick), (round_trip(&shapes), round_trip(&view)));
            }
        }
        server.flush();
        disturb(tick);
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    sent
}

pub async fn take_seats(server: &mut Game) -> BTreeMap<ClientId, usize> {
    let mut seats = BTreeMap::new();
    while seats.len() < SEATS {
        if let Event::Message(id, ClientMsg::Join(Join { seat })) =
            soon(server.recv()).await.unwrap()
        {
            seats.insert(id, seat.into());
        }
    }
    seats
}

pub fn assert_got_what_was_sent(seat: usize, lines: &[String], sent: &Sent) {
    let mut ticks = [Vec::new(), Vec::new()];
    for line in lines {
        let bytes = hex::decode(line).unwrap();
        // The client has encoded each state once more, which may move a rotation.
        match Framing::ID_LEN.frames(&bytes).next().unwrap().unwrap().decode().unwrap() {
            ServerMsg::Shapes(shapes) => {
                let expected = round_trip(&sent[&(seat, shapes.tick)].0);
                assert_eq!(shapes.state.hashed, expected.state.hashed);
                assert_eq!(
                    format!("{:?}", shapes.state.ordered),
                    format!("{:?}", expected.state.ordered)
                );
                ticks[0].push(shapes.tick);
            }
            ServerMsg::Viewed(view) => {
                assert_eq!(view, round_trip(&sent[&(seat, view.tick)].1));
                ticks[1].push(view.tick);
            }
            other => panic!("{other:?}"),
        }
    }
    for ticks in ticks {
        assert!(ticks.len() > 10 && ticks.is_sorted_by(|a, b| a < b), "seat {seat}: {ticks:?}");
        assert_eq!(ticks.last(), Some(&LAST_TICK));
    }
}

#[tokio::test]
async fn every_client_gets_its_own_states_through_room_changes_and_cut_links() {
    let (Some(mono), Some(scripts)) = (mono(), scripts()) else { return };
    let builder = Game::builder(&config()).tcp("127.0.0.1:0").websocket("127.0.0.1:0");
    let mut server = builder.bind().await.unwrap();
    let proxy = Proxy::start(server.local_addrs()).await;
    let (tcp, ws) = (format!("tcp://{}", proxy.addrs[0]), format!("ws://{}", proxy.addrs[1]));

    let mut commands = [
        mono.command(),
        mono.command(),
        scripts.command("watcher.ts"),
        scripts.command("watcher.ts"),
    ];
    commands[..2].iter_mut().for_each(|command| _ = command.arg("watch"));
    let start = |(seat, (mut command, url)): (usize, (std::process::Command, &String))| {
        let mut process =
            Process::start(command.args([url, &seat.to_string(), &LAST_TICK.to_string()]));
        tokio::spawn(async move { process.lines().await })
    };
    let mut watchers =
        Vec::from_iter(commands.into_iter().zip([&tcp, &ws, &ws, &ws]).enumerate().map(start));
    watchers.extend([tokio::spawn(watch(tcp, 4)), tokio::spawn(watch(ws, 5))]);

    let seats = take_seats(&mut server).await;
    let cut = |tick| {
        if tick % 40 == 30 {
            proxy.cut();
        }
    };
    let sent = play(&mut server, &seats, cut).await;
    // A client that closes waits until the game has taken its last messages.
    tokio::spawn(async move { while server.recv().await.is_some() {} });
    for (seat, watcher) in watchers.into_iter().enumerate() {
        assert_got_what_was_sent(seat, &watcher.await.unwrap(), &sent);
    }
    assert!(proxy.links() >= 2 * SEATS, "{}", proxy.links());
}

#[tokio::test]
async fn csharp_makes_no_garbage_in_a_tick_where_nothing_spawns() {
    let server = Game::bind_with("127.0.0.1:0", &config()).await.unwrap();
    assert_no_garbage(server, "tcp").await;
}

/// Returns the server's figures, unless Mono is missing.
pub async fn assert_no_garbage(mut server: Game, scheme: &str) -> Option<ServerStats> {
    let worlds = Vec::from_iter(arena::trace(1).map(viewed).take(200));
    let url = format!("{scheme}://{}", server.local_addr());
    let mut player =
        Process::start(with_native_library(mono()?.command()).args(["garbage", &url, "200"]));
    for (tick, world) in (0..).zip(&worlds) {
        // A state that is sent before the last one is acknowledged makes the client keep one more copy. Its input
        // follows that acknowledgement in a datagram, which the stream may overtake.
        let (mut has_asked, mut has_input) = (false, scheme != "https" || tick == 0);
        while !(has_asked && has_input) {
            match soon(server.recv()).await.unwrap() {
                Event::Message(_, ClientMsg::Join(_)) => has_asked = true,
                Event::Message(_, ClientMsg::Ask(input)) => has_input |= input.number == tick,
                _ => {}
            }
        }
        server
            .to_all()
            .sync_views(world, |_| ViewedView { entities: world.entities.keys() })
            .unwrap();
        server.flush();
    }
    let (garbage, mut quiet) = (player.lines().await, BTreeMap::new());
    // Mono allocates when it first compiles a method.
    for (tick, bytes) in garbage.iter().enumerate().skip(60) {
        let keys = |tick: usize| BTreeSet::from_iter(worlds[tick].entities.keys());
        if keys(tick).is_subset(&keys(tick - 1)) {
            quiet.insert(tick, bytes);
        }
    }
    assert!(quiet.len() > 20 && quiet.values().all(|bytes| *bytes == "0"), "{quiet:?}");
    Some(server.stats())
}

#[tokio::test]
async fn csharp_and_typescript_skip_the_states_that_they_are_too_slow_for() {
    let (Some(mono), Some(scripts)) = (mono(), scripts()) else { return };
    let builder = Game::builder(&config()).tcp("127.0.0.1:0").websocket("127.0.0.1:0");
    let mut server = builder.bind().await.unwrap();
    let [tcp, ws] = [0, 1].map(|index| server.local_addrs()[index]);
    let mut commands = [mono.command(), scripts.command("slow.ts")];
    commands[0].args(["slow", &format!("tcp://{tcp}")]);
    commands[1].arg(format!("ws://{ws}"));
    for mut command in commands {
        let (mut player, id) = (Process::start(&mut command), arrival(&mut server).await);
        for tick in (0..=100).rev() {
            let world = Viewed { tick, entities: BTreeMap::new() };
            server.to(id).sync_views(&world, |_| ViewedView { entities: [0] }).unwrap();
            server.flush();
            // The rest come while the client is busy.
            if tick == 100 {
                while !matches!(soon(server.recv()).await.unwrap(), Event::Message(..)) {}
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
        }
        assert_eq!(player.lines().await, ["100", "7", "6", "5", "4", "3", "2", "1", "0"]);
    }
}
