//! What a client gets depends on its own view alone.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use netmsg::net::{Config, Connection, DisconnectReason, Event, Server};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use support::arena;
use support::hex;
use support::sync::{encoder_of, frames, nearest, receiver};

use super::game::{self, Game, Viewed, ViewedView, config, join_by_hand, sync_frame, viewed};
use crate::serving::{pipe_from, soon};

/// Declares a version of a card game.
macro_rules! version {
    ($module:ident, $name:literal, $($chips:tt)*) => {
        mod $module {
            use super::*;

            #[derive(NetData, Clone, Debug, Default, PartialEq)]
            pub struct Hand { $($chips)*, pub cards: Vec<u8>, pub note: String }

            #[derive(NetMessage, Clone, Debug, Default, PartialEq)]
            #[msg(id = 1, no_registry)]
            pub struct Table {
                #[msg(view)]
                pub hands: BTreeMap<u8, Hand>,
                pub turn: u32,
                #[msg(view)]
                pub secrets: HashMap<String, u16>,
            }

            #[derive(MessageSet, Debug)]
            pub enum ServerMsg { Table(Table) }

            pub fn schema() -> Schema {
                let schema = Schema::new(Framing::ID_LEN).with_client_set::<game::ClientMsg>();
                schema.with_server_set::<ServerMsg>().with_version($name)
            }
        }
    };
}

version!(old, "1", pub chips: u8);
version!(new, "2", #[msg(widened)] pub chips: u32);

type Casino = Server<game::ClientMsg, new::ServerMsg>;

async fn casino() -> Casino {
    let config = Config::new().with_schema(&new::schema()).unwrap();
    let config = config.with_shipped(old::schema().to_json().unwrap()).unwrap();
    Casino::builder(&config).bind().await.unwrap()
}

/// The frames that a player of each version gets. The entries
/// that neither may see come from `hidden_seed`. Some of those fit no frame, or not the old version.
async fn frames_of_a_game(hidden_seed: u64) -> Vec<Vec<u8>> {
    let (mut server, mut all) = (casino().await, Vec::new());
    let (mut shown, mut hidden) = (Rng::with_seed(0), Rng::with_seed(hidden_seed));
    let mut players = Vec::new();
    for schema in [old::schema(), new::schema()] {
        players.push((join_by_hand(&mut server, &schema).await.0, receiver()));
    }
    let (_dealer, dealer_id) = join_by_hand(&mut server, &new::schema()).await;
    for turn in 0..60 {
        let (mut table, mut view) =
            (new::Table { turn, ..Default::default() }, new::Table::default());
        for seat in 0..12 {
            let name = format!("seat {seat}");
            if (u32::from(seat) + turn / 5) % 3 == 0 {
                let hand = new::Hand {
                    chips: turn * 2,
                    cards: vec![shown.u8(..2); seat.into()],
                    note: name.clone(),
                };
                view.hands.insert(seat, hand);
                view.secrets.insert(name, shown.u16(..3));
            } else if hidden.bool() {
                let note = "x".repeat([0, 9, 30_000, 99_000][hidden.usize(..4)]);
                table
                    .hands
                    .insert(seat, new::Hand { chips: hidden.u32(..), cards: Vec::new(), note });
                table.secrets.insert(name, hidden.u16(..));
            }
        }
        table.hands.extend(view.hands.clone());
        table.secrets.extend(view.secrets.clone());
        let view_of = |id| {
            let (source, count) = if id == dealer_id { (&table, 2) } else { (&view, 12) };
            new::TableView {
                hands: source.hands.keys().take(count),
                secrets: source.secrets.keys(),
            }
        };
        // The dealer's view may hold a note that is too long.
        let _ = server.to_all().sync_views(&table, view_of);
        server.flush();
        for (version, (player, receiver)) in players.iter_mut().enumerate() {
            let body = loop {
                all.push(sync_frame(player).await);
                if let Some(state) = receiver.read(&all[all.len() - 1]).unwrap() {
                    break state.body;
                }
            };
            if version == 0 {
                let got: old::Table = netmsg::from_slice(body).unwrap();
                assert!(got.hands.keys().eq(view.hands.keys()) && got.secrets == view.secrets);
                assert!(got.hands.values().all(|hand| u32::from(hand.chips) == turn * 2));
            } else {
                assert_eq!(netmsg::from_slice(body), Ok(new::Table { turn, ..view.clone() }));
            }
        }
    }
    all
}

#[tokio::test(start_paused = true)]
async fn bytes_do_not_depend_on_entries_that_a_client_may_not_see() {
    let first = frames_of_a_game(1).await;
    for seed in 2..5 {
        assert!(first == frames_of_a_game(seed).await, "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_view_that_fails_costs_only_its_own_client() {
    let mut server = casino().await;
    let too_rich = join_by_hand(&mut server, &old::schema()).await;
    let too_large = join_by_hand(&mut server, &new::schema()).await;
    let (mut other, _) = join_by_hand(&mut server, &new::schema()).await;
    let hand = new::Hand { chips: 300, cards: Vec::new(), note: "x".repeat(30_000) };
    let table = new::Table {
        hands: (0..40).map(|seat| (seat, hand.clone())).collect(),
        ..Default::default()
    };
    let view_of = |id| new::TableView {
        hands: 0..if id == too_large.1 { 40 } else { 1 },
        secrets: None::<String>,
    };
    let error = server.to_all().sync_views(&table, view_of).unwrap_err().to_string();
    assert!(error.contains("1048576"), "{error}");
    server.flush();

    let mut receiver = receiver();
    receiver.read(&sync_frame(&mut other).await).unwrap();
    let state = receiver.read(&sync_frame(&mut other).await).unwrap().unwrap();
    assert_eq!(netmsg::from_slice::<new::Table>(state.body).unwrap().hands, [(0, hand)].into());
    let left = soon(server.recv()).await;
    assert!(
        matches!(left, Some(Event::Disconnected(id, DisconnectReason::Incompatible { .. })) if id == too_rich.1)
    );
}

#[tokio::test(start_paused = true)]
async fn no_other_way_to_send_takes_a_message_with_views() {
    let mut server = casino().await;
    let (_client, id) = join_by_hand(&mut server, &new::schema()).await;
    let (whole, handle) = (new::ServerMsg::Table(new::Table::default()), server.handle());
    let results = [
        server.send(id, &whole),
        server.broadcast(&whole),
        server.to(id).send(&whole),
        server.to(id).send_latest(&whole),
        server.to(id).sync(&whole),
        server.to(id).disconnect_with(&whole),
        handle.send(id, &whole),
        handle.send_to_group([id], &whole),
    ];
    for result in results {
        assert!(result.unwrap_err().to_string().contains("sync_views"));
    }
}

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 1, no_registry, varint)]
struct Heights {
    #[msg(view, len = u8, quantize(min = 0, max = 32, steps = 2))]
    by_id: BTreeMap<u32, f32>,
}

#[tokio::test(start_paused = true)]
async fn a_view_field_takes_the_keys_of_any_map() {
    let mut server = Server::<game::Join, Heights>::builder(&Config::new()).bind().await.unwrap();
    let mut client = Connection::<Heights, game::Join, _>::new(pipe_from(&server, "127.0.0.1"));
    game::arrival(&mut server).await;
    let heights = Heights { by_id: [(1, 1.0), (300, 2.6)].into() };
    server.to_all().sync_views(&heights, |_| HeightsView { by_id: [300] }).unwrap();
    server.flush();
    assert_eq!(client.recv().await.unwrap(), Some(Heights { by_id: [(300, 2.5)].into() }));
}

/// Clients share the work for an entry, which must not show in their bits.
#[tokio::test(start_paused = true)]
async fn a_view_has_the_bits_of_its_ordinary_encoding() {
    let mut server = Game::builder(&config()).bind().await.unwrap();
    let (mut clients, mut seats, mut rng) = (Vec::new(), HashMap::new(), Rng::with_seed(1));
    for seat in 0..8 {
        let (client, id) = join_by_hand(&mut server, &game::schema()).await;
        clients.push((client, Vec::new(), Vec::new()));
        seats.insert(id, seat);
    }
    for world in arena::trace(2).take(40).chain(arena::tumbling_trace(1).take(15)) {
        let centres = Vec::from_iter(world.entities.values().step_by(3).take(8));
        let keys = Vec::from_iter(centres.iter().map(|it| nearest(&world, it, rng.usize(30..36))));
        let playing =
            Vec::from_iter(seats.keys().copied().filter(|id| seats[id] < 4 || rng.bool()));
        let (world, view_of) = (viewed(world), |id| ViewedView { entities: &keys[seats[&id]] });
        server.to_group(&playing).sync_views(&world, view_of).unwrap();
        server.flush();
        for seat in playing.iter().map(|id| seats[id]) {
            let (client, got, bodies) = &mut clients[seat];
            let entities =
                keys[seat].iter().map(|key| (*key, world.entities[key].clone())).collect();
            bodies.push((netmsg::to_vec(&Viewed { tick: world.tick, entities }).unwrap(), 1));
            while got.len() <= bodies.len() {
                got.push(sync_frame(client).await);
            }
        }
    }
    let encoder = encoder_of(&game::schema(), "Viewed");
    for (_, got, bodies) in clients {
        for (index, (got, expected)) in got.iter().zip(frames(&encoder, 22, bodies)).enumerate() {
            assert_eq!(hex::encode(got), hex::encode(expected), "frame {index}");
        }
    }
}
