//! What the server remembers for its clients stays small, and costs none of them its connection.

use std::collections::HashMap;

use netmsg::net::{ClientId, Config};
use support::arena;
use support::heap::{Counting, usage_of};
use support::sync::{encoder_of, frames, nearest, receiver};
use tokio::runtime::{Builder, Runtime};

use super::game::*;
use crate::by_hand::ByHand;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A server and its clients on this thread, whose memory can be counted.
struct Room {
    server: Game,
    ids: Vec<ClientId>,
    clients: Vec<ByHand>,
    runtime: Runtime,
}

impl Room {
    fn of(players: usize, config: &Config) -> Self {
        let runtime =
            Builder::new_current_thread().enable_all().start_paused(true).build().unwrap();
        let mut server = runtime.block_on(Game::builder(config).bind()).unwrap();
        let join = |_| runtime.block_on(join_by_hand(&mut server, &schema()));
        let (clients, ids) = (0..players).map(join).unzip();
        Self { server, ids, clients, runtime }
    }

    /// Flushes, and returns a client's frames up to its next state.
    fn next_frames(&mut self, seat: usize) -> Vec<Vec<u8>> {
        self.server.flush();
        let mut frames = vec![self.runtime.block_on(sync_frame(&mut self.clients[seat]))];
        if frames[0][0] == 7 {
            frames.extend(self.next_frames(seat));
        }
        frames
    }
}

#[test]
fn views_of_200_in_2000_for_64_clients_take_at_most_4_mib() {
    let mut room = Room::of(64, &config());
    let seats = HashMap::<_, _>::from_iter(room.ids.iter().copied().zip(0..));
    let views = Vec::from_iter(arena::scaled_trace(1, 10).take(12).map(|world| {
        let centres = world.entities.values().take(64);
        (Vec::from_iter(centres.map(|it| nearest(&world, it, 200))), viewed(world))
    }));
    let usage = usage_of(|| {
        for (keys, world) in &views {
            let view_of = |id| ViewedView { entities: &keys[seats[&id]] };
            room.server.to_all().sync_views(world, view_of).unwrap();
            (0..64).for_each(|seat| drop(room.next_frames(seat)));
        }
    });
    assert!((100_000..4 << 20).contains(&usage.peak), "{}", usage.peak);
}

#[test]
fn clients_who_leave_a_large_world_keep_only_what_they_saw_and_can_build_on_it() {
    const PLAYERS: usize = 40;
    let mut room = Room::of(PLAYERS, &config().with_max_buffered(8 << 20));
    let worlds = Vec::from_iter(arena::scaled_trace(1, 10).take(PLAYERS + 3).map(viewed));
    let keys = Vec::from_iter(worlds[0].entities.keys().copied().take(10));
    let (mut got, mut bodies) = (vec![Vec::new(); PLAYERS], vec![Vec::new(); PLAYERS]);
    let usage = usage_of(|| {
        for (tick, world) in worlds.iter().enumerate() {
            // One leaves at each tick, and in the end all come back.
            let first = if tick < PLAYERS { tick } else { 0 };
            let group = room.server.to_group(&room.ids[first..]);
            group.sync_views(world, |_| ViewedView { entities: &keys }).unwrap();
            let entities =
                keys.iter().filter_map(|key| Some((*key, world.entities.get(key)?.clone())));
            let body =
                netmsg::to_vec(&Viewed { tick: world.tick, entities: entities.collect() }).unwrap();
            for seat in first..PLAYERS {
                got[seat].extend(room.next_frames(seat));
                bodies[seat].push((body.clone(), 1));
            }
        }
    });
    // Each world takes about 250 kB.
    assert!(usage.peak < 3 << 20, "{}", usage.peak);
    let encoder = encoder_of(&schema(), "Viewed");
    assert!(got.into_iter().zip(bodies).all(|(got, bodies)| got == frames(&encoder, 22, bodies)));
}

#[test]
fn past_the_limit_states_are_forgotten_and_nobody_is_dropped() {
    let mut room = Room::of(40, &config().with_max_buffered(1 << 20));
    let (mut receivers, mut kinds) = (vec![receiver(); 40], Vec::new());
    for world in arena::tumbling_trace(1).take(5).map(Arena) {
        for (seat, receiver) in receivers.iter_mut().enumerate() {
            room.server.to(room.ids[seat]).sync(&world).unwrap();
            for frame in room.next_frames(seat) {
                let state = receiver.read(&frame).unwrap();
                assert!(state.is_none_or(|state| state.body == netmsg::to_vec(&world).unwrap()));
                kinds.push(frame[0]);
            }
        }
    }
    let last_tick = &kinds[kinds.len() - 40..];
    assert!(last_tick.contains(&8) && last_tick.contains(&9), "{last_tick:?}");
    assert!(room.server.try_recv().is_none());
}

#[test]
fn a_state_replaces_an_unsent_one_that_the_server_has_forgotten() {
    // Each state is over the limit by itself. Its zeros make its frame short, but the client reads nothing.
    let mut room = Room::of(1, &config().with_max_buffered(256 << 10));
    let mut world = Arena(arena::scaled_trace(1, 20).next().unwrap());
    for entity in world.0.entities.values_mut() {
        (entity.position, entity.velocity, entity.health, entity.name) = Default::default();
    }
    let mut sync = || {
        room.server.to_all().sync(&world).unwrap();
        room.server.flush();
        room.server.queued(room.ids[0]).unwrap()
    };
    let queued = Vec::from_iter(std::iter::repeat_with(&mut sync).take(20));
    assert!(queued[5] > 0 && queued[5..].iter().all(|len| *len == queued[5]), "{queued:?}");
}
