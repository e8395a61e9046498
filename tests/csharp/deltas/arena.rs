//! The arena, as a C# game follows it: without garbage, and from a real server.

use std::time::Duration;

use netmsg::net::{Config, Event, Server};
use netmsg::{DeltaEncoder, from_slice, to_vec};
use support::arena::{ArenaMsg, Snapshot, World, scaled_trace, trace};
use support::hex;

use super::delta_stream;
use crate::suite;

/// The keys of `world` that `other` does not have, as C# prints them.
fn keys_only_in(world: &World, other: &World) -> String {
    let keys = world.entities.keys().filter(|key| !other.entities.contains_key(key));
    Vec::from_iter(keys.map(u32::to_string)).join(", ")
}

#[test]
fn a_game_on_mono_sees_keys_come_and_go_and_makes_no_garbage() {
    let Some(suite) = suite() else { return };
    // The second half replays the first, so that the game has then seen its largest state.
    let worlds: Vec<_> = trace(1).take(150).chain(trace(1).take(150)).collect();
    let (mut encoder, mut baseline, mut input) =
        (DeltaEncoder::<World>::new(), None, String::new());
    for (index, world) in worlds.iter().enumerate() {
        let mut latest = encoder.push(world).unwrap();
        let delta = latest.delta_since(baseline.filter(|_| index % 7 != 0));
        baseline = Some(latest.sequence());
        input += &(hex::encode(to_vec(&delta).unwrap()) + "\n");
    }
    let output = suite.run(&["Deltas.Interpolate"], &input);
    let reports: Vec<Vec<_>> = output.lines().map(|line| line.split('|').collect()).collect();
    assert_eq!(reports.len(), worlds.len());

    let (mut quiet_ticks, mut ticks_that_only_remove) = (0, 0);
    for index in 2..worlds.len() {
        let [applying, copying, added, removed, oldest_tick] = reports[index][..] else { panic!() };
        let (old, new) = (&worlds[index - 1], &worlds[index]);
        assert_eq!((added, removed), (&*keys_only_in(new, old), &*keys_only_in(old, new)));
        assert_eq!(oldest_tick, worlds[index - 2].tick.to_string());
        let keeps_names = new
            .entities
            .iter()
            .all(|(key, entity)| old.entities.get(key).is_some_and(|old| old.name == entity.name));
        if keeps_names {
            assert_eq!(applying, "0", "garbage of Apply at {index}");
            quiet_ticks += 1;
            ticks_that_only_remove += usize::from(!removed.is_empty());
        }
        if index >= 160 {
            assert_eq!(copying, "0", "garbage of CopyFrom at {index}");
        }
    }
    assert!(
        quiet_ticks > 30 && ticks_that_only_remove > 5,
        "{quiet_ticks}, {ticks_that_only_remove}"
    );
}

#[test]
fn twenty_thousand_entities_are_within_the_default_limits() {
    let Some(suite) = suite() else { return };
    let worlds: Vec<_> = scaled_trace(1, 100).take(2).collect();
    let deltas = worlds.iter().map(delta_stream());
    let input: String = deltas.map(|delta| hex::encode(to_vec(&delta).unwrap()) + "\n").collect();
    let output = suite.run(&["Deltas.Interpolate"], &input);
    let added = output.split('|').nth(2).unwrap().split(", ").count();
    assert!(added == worlds[0].entities.len() && added > 15_000, "{added}");
}

#[tokio::test]
async fn a_client_that_is_sometimes_skipped_ends_in_the_servers_state() {
    let Some(suite) = suite() else { return };
    let config = Config::default().with_idle_timeout(Duration::from_secs(600));
    let mut server = Server::<ArenaMsg, ArenaMsg>::bind_with("127.0.0.1:0", &config).await.unwrap();
    let port = server.local_addr().port().to_string();
    let client = tokio::task::spawn_blocking(move || suite.run(&["Deltas.Play", &port], ""));
    let Some(Event::Connected(player, _)) = server.recv().await else { panic!() };

    let (mut encoder, mut baseline, mut last_sent) =
        (DeltaEncoder::<World>::new(), None, Vec::new());
    for (tick, world) in trace(2).take(300).enumerate() {
        let mut latest = encoder.push(&world).unwrap();
        // The long gap outlasts the encoder's history, so a whole state follows it.
        if tick % 5 == 2 || (100..150).contains(&tick) {
            continue;
        }
        server.send(player, &Snapshot { world: latest.delta_since(baseline) }.into()).unwrap();
        server.flush();
        (baseline, last_sent) = (Some(latest.sequence()), to_vec(&world).unwrap());
    }
    server.close();
    while server.recv().await.is_some() {}

    let plain = from_slice::<World>(&last_sent).unwrap();
    assert_eq!(client.await.unwrap().trim(), hex::encode(to_vec(&plain).unwrap()));
}
