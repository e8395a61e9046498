//! A view for each of 64 players: `sync_views` beside a `DeltaEncoder` for each.

use std::collections::HashMap;

use netmsg::DeltaEncoder;
use support::arena::{Snapshot, World, scaled_trace};
use support::sync::{Viewed, ViewedView, nearest};

use super::room::Room;
use super::ticks::{Run, mean_of_best_ticks, timed};
use crate::race::Timing;
use crate::report::{figure, row, table};

const PLAYERS: usize = 64;
const VISIBLE: usize = 200;
const TICKS: usize = 60;
const ROUNDS: usize = 10;

const SEARCH: &str = "finding the nearest entities, which neither of the others includes";
const ENCODERS: &str = "a copy of its entities and a `DeltaEncoder` for each player";
const VIEWS: &str = "`sync_views`";

/// The keys that each player sees.
fn search(world: &World, players: &[u32]) -> Vec<Vec<u32>> {
    let first = world.entities.values().next().unwrap();
    players
        .iter()
        .map(|id| nearest(world, world.entities.get(id).unwrap_or(first), VISIBLE))
        .collect()
}

pub fn report(timing: Timing) {
    let worlds = &Vec::from_iter(scaled_trace(1, 10).take(TICKS));
    let players = worlds[0].entities.iter().filter(|(_, entity)| !entity.name.is_empty());
    let players = &Vec::from_iter(players.map(|(id, _)| *id).take(PLAYERS));
    let seen = &Vec::from_iter(worlds.iter().map(|world| search(world, players)));
    let viewed = &Vec::from_iter(
        worlds.iter().cloned().map(|World { tick, entities }| Viewed { tick, entities }),
    );

    let encoders = || -> Run {
        let (mut room, mut books) = (Room::of(PLAYERS), Vec::new());
        books.resize_with(PLAYERS, || (DeltaEncoder::<World>::new(), None));
        Box::new(move |tick| {
            room.tick(|server, clients| {
                for ((client, keys), (encoder, baseline)) in
                    clients.iter().zip(&seen[tick]).zip(&mut books)
                {
                    let entities =
                        keys.iter().map(|id| (*id, worlds[tick].entities[id].clone())).collect();
                    let mut latest = encoder.push(&World { tick: tick as u32, entities }).unwrap();
                    server
                        .to(*client)
                        .send(&Snapshot { world: latest.delta_since(*baseline) })
                        .unwrap();
                    *baseline = Some(latest.sequence());
                }
            })
        })
    };
    let views = || -> Run {
        let (mut room, mut seats) = (Room::of(PLAYERS), HashMap::new());
        room.tick(|_, clients| seats.extend(clients.iter().copied().zip(0..)));
        Box::new(move |tick| {
            let view_of = |client| ViewedView { entities: &seen[tick][seats[&client]] };
            room.tick(|server, clients| {
                server.to_group(clients).sync_views(&viewed[tick], view_of).unwrap()
            })
        })
    };
    let searching = || timed(|tick| search(&worlds[tick], players));
    let times = mean_of_best_ticks(
        &[(SEARCH, &searching), (ENCODERS, &encoders), (VIEWS, &views)],
        TICKS,
        ROUNDS,
        timing,
    );
    if timing == Timing::On {
        let cells = |name| {
            [figure(times.of(name) / 1000.0), format!("{:.2}", times.of(name) / times.of(ENCODERS))]
        };
        table(
            "64 views of 200 in 2,000",
            &["µs a tick", "ratio"],
            [ENCODERS, VIEWS, SEARCH].map(|name| row(name, cells(name))),
        );
    }
}
