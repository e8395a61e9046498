//! The server's books: clients that are behind, raw or of an old version, and states that are refused.

use std::time::Duration;

use netmsg::net::{Config, Event};
use netmsg::prelude::*;
use support::arena;
use support::sync::receiver;

use super::game::*;
use crate::by_hand::{ByHand, greeting_of, resume};
use crate::serving::{PATIENCE, pipe_from, seconds, soon};
use crate::versions::game as versions;

async fn join(server: &mut Game, config: &Config) -> Client {
    let mut client = Client::with_config(pipe_from(server, "127.0.0.1"), config);
    client.send(&Join { seat: 0 }.into()).await.unwrap();
    tokio::select! {
        _ = arrival(server) => client,
        early = client.recv() => panic!("{early:?}"),
    }
}

async fn next_world(client: &mut Client) -> Arena {
    match soon(client.recv()).await.unwrap().unwrap() {
        ServerMsg::Arena(arena) => arena,
        other => panic!("{other:?}"),
    }
}

#[tokio::test(start_paused = true)]
async fn slow_readers_skip_states_and_get_the_last_after_the_game_has_stopped() {
    let worlds = Vec::from_iter(arena::tumbling_trace(1).take(300).map(Arena));
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let (mut readers, mut receivers) = (Vec::new(), Vec::new());
    for _ in 0..12 {
        readers.push(join_by_hand(&mut server, &schema()).await.0);
        receivers.push((receiver(), Vec::new()));
    }
    let mut read = async |index: usize| {
        let (receiver, ticks) = &mut receivers[index];
        let frame = sync_frame(&mut readers[index]).await;
        let body = receiver.read(&frame).unwrap()?.body;
        let tick = netmsg::from_slice::<Arena>(body).unwrap().0.tick;
        assert_eq!(body, netmsg::to_vec(&worlds[(tick - worlds[0].0.tick) as usize]).unwrap());
        ticks.push(tick);
        Some(tick)
    };
    // Client 0 reads nothing, and each other reads at a pace of its own.
    for (tick, world) in worlds.iter().enumerate() {
        server.to_all().sync(world).unwrap();
        server.flush();
        tokio::task::yield_now().await;
        for index in (1..12).filter(|index| tick % (index + 1) == 0) {
            read(index).await;
        }
    }
    for index in 0..12 {
        while read(index).await != Some(worlds[299].0.tick) {}
    }
    assert!(receivers.iter().all(|(_, ticks)| ticks.is_sorted_by(|a, b| a < b)));
    assert!(receivers[0].1.len() < 100, "{:?}", receivers[0].1);
}

#[tokio::test(start_paused = true)]
async fn on_a_raw_connection_it_is_send_latest() {
    let mut server = Game::builder(&Config::new()).bind().await.unwrap();
    let mut client = join(&mut server, &Config::new()).await;
    let worlds = Vec::from_iter(arena::trace(1).take(3).map(Arena));
    worlds.iter().for_each(|world| server.to_all().sync(world).unwrap());
    server.flush();
    assert_eq!(next_world(&mut client).await, round_trip(&worlds[2]));
}

#[tokio::test(start_paused = true)]
async fn a_state_over_the_frame_limit_is_an_error_and_harms_no_later_one() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let mut client = join(&mut server, &config()).await;
    for world in arena::trace(1).take(3).map(Arena) {
        let mut large = world.clone();
        large.0.entities.values_mut().for_each(|entity| entity.name = "x".repeat(9_000));
        let error = server.to_all().sync(&large).unwrap_err().to_string();
        assert!(error.contains("1048576"), "{error}");
        server.to_all().sync(&world).unwrap();
        server.flush();
        assert_eq!(next_world(&mut client).await, round_trip(&world));
    }
}

#[tokio::test(start_paused = true)]
async fn a_state_may_be_mixed_with_ordinary_sends_of_its_message() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let mut client = join(&mut server, &config()).await;
    let (mut rng, mut worlds) = (fastrand::Rng::with_seed(1), arena::trace(1).map(Arena));
    for _ in 0..60 {
        let round = Vec::from_iter(worlds.by_ref().take(3));
        for world in &round {
            match rng.u8(..4) {
                0 => server.to_all().send(world),
                1 => server.to_all().send_latest(world),
                _ => server.to_all().sync(world),
            }
            .unwrap();
        }
        server.flush();
        let mut expected = round.iter().map(round_trip);
        while expected.len() > 0 {
            let got = next_world(&mut client).await;
            assert!(expected.any(|world| world == got), "tick {} is wrong or late", got.0.tick);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn each_version_gets_only_the_changes_of_its_own_state() {
    let mut server = versions::Game::builder(&versions::new_config()).bind().await.unwrap();
    let mut clients = Vec::new();
    for schema in [versions::v1::schema(), versions::v2::schema()] {
        clients.push((join_by_hand(&mut server, &schema).await.0, receiver()));
    }
    for health in 0..20 {
        server.to_all().sync(&versions::world(health.into())).unwrap();
        server.flush();
        let old = versions::old_world(health).to_frame().unwrap();
        let expected = [old, versions::world(health.into()).to_frame().unwrap()];
        for ((client, receiver), whole) in clients.iter_mut().zip(expected) {
            if health == 0 {
                assert!(receiver.read(&sync_frame(client).await).unwrap().is_none());
            }
            let frame = sync_frame(client).await;
            assert_eq!(receiver.read(&frame).unwrap().unwrap().body, &whole[8..]);
            assert!(health == 0 || frame.len() <= 5, "{frame:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_game_gets_only_the_last_eight_states_and_every_message() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let mut client = join(&mut server, &config()).await;
    let worlds = Vec::from_iter(arena::trace(1).take(100).map(Arena));
    for (number, world) in (0..).zip(&worlds) {
        server.to_all().send(&Answer { request: 0, number }).unwrap();
        server.to_all().sync(world).unwrap();
        server.flush();
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    for (tick, world) in (0..).zip(&worlds) {
        let message = soon(client.recv()).await.unwrap().unwrap();
        assert!(matches!(message, ServerMsg::Answer(Answer { number, .. }) if number == tick));
        if tick >= 92 {
            assert_eq!(next_world(&mut client).await, round_trip(world));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_gets_its_reply_from_behind_large_states() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let mut client = join(&mut server, &config()).await;
    let worlds = Vec::from_iter(arena::scaled_trace(1, 20).take(9).map(Arena));
    for (number, round) in (0..).zip(worlds.chunks(3)) {
        let answer = async {
            let request = loop {
                if let Some(Event::Message(_, ClientMsg::Ask(ask))) = server.recv().await {
                    break ask.request;
                }
            };
            for world in round {
                server.to_all().sync(world).unwrap();
                server.flush();
                tokio::time::sleep(seconds(1)).await;
            }
            server.to_all().send(&Answer { request, number }).unwrap();
            server.flush();
        };
        let (reply, ()) = tokio::join!(client.call(Ask { request: 0, number }, PATIENCE), answer);
        assert_eq!(reply.unwrap().number, number);
        // One is left waiting for the next call.
        for world in worlds.iter().skip(2 * number as usize).take(2) {
            assert_eq!(next_world(&mut client).await, round_trip(world));
        }
    }
}

#[tokio::test]
async fn a_client_that_was_away_gets_a_whole_state() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let mut link = ByHand(pipe_from(&server, "127.0.0.1"));
    link.write(&greeting_of(&schema(), true)).await;
    let token = link.confirm_welcome().await;
    arrival(&mut server).await;
    let (worlds, mut receiver) = (Vec::from_iter(arena::trace(1).take(5).map(Arena)), receiver());
    server.to_all().sync(&worlds[0]).unwrap();
    server.flush();
    let frames = [sync_frame(&mut link).await, sync_frame(&mut link).await];
    assert!(frames.iter().all(|frame| receiver.read(frame).is_ok()));
    drop(link);
    assert!(matches!(soon(server.recv()).await, Some(Event::Away(_))));
    for world in &worlds[1..] {
        server.to_all().sync(world).unwrap();
        server.flush();
    }
    let mut link = ByHand(pipe_from(&server, "127.0.0.1"));
    link.write(&resume(token, 16 + frames.concat().len() as u64)).await;
    link.confirm_welcome().await;
    let frame = sync_frame(&mut link).await;
    assert_eq!(frame[0], 8);
    assert_eq!(receiver.read(&frame).unwrap().unwrap().body, netmsg::to_vec(&worlds[4]).unwrap());
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux limits what a socket holds")]
async fn the_system_holds_only_a_few_small_states_for_a_slow_reader() {
    let mut server = Game::bind_with("127.0.0.1:0", &Config::new()).await.unwrap();
    let reader = std::net::TcpStream::connect(server.local_addr()).unwrap();
    let id = arrival(&mut server).await;
    for number in 0.. {
        server.to(id).sync(&Answer { request: 0, number }).unwrap();
        server.flush();
        if server.is_behind(id) {
            break;
        }
    }
    reader.set_nonblocking(true).unwrap();
    let arrived = reader.peek(&mut vec![0; 8 << 20]).unwrap() as u64;
    let unsent = server.client_stats(id).unwrap().bytes_sent - arrived;
    assert!(unsent < 4096, "{unsent}");
}
