//! Plays against the real server with each kind of client.

mod programs;
mod visitor;

use std::fs;
use std::path::Path;

use glam::Vec2;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::{csharp, typescript};
use netmsg_cli::model::Protocol;

use arena::{FLOOR, Refusal, ServerMsg, Steer, VISIBLE_GEMS, World};
use support::in_repository;
use support::mono::Mono;
use support::node::Chromium;
use support::tools::folder_in_target;

use crate::programs::{PATIENCE, Process, Server, start_bots};
use crate::visitor::Visitor;

fn schema_file() -> SchemaFile {
    SchemaFile::from_json(&arena::schema().to_json().unwrap()).unwrap()
}

fn names(world: &World) -> Vec<&str> {
    world.players.values().map(|player| player.name.as_str()).collect()
}

#[test]
fn the_schema_is_current() {
    arena::schema().assert_current("schema.json");
}

#[tokio::test]
async fn a_room_shows_only_its_own_players_until_they_leave() {
    let server = Server::start().await;
    let mut ann = Visitor::log_in(&server, "Ann", "red").await.unwrap();
    let mut bob = Visitor::log_in(&server, "Bob", "blue").await.unwrap();
    let mut cat = Visitor::log_in(&server, "Cat", "red").await.unwrap();
    bob.sees(|world| names(world) == ["Bob"]).await;
    ann.sees(|world| names(world) == ["Ann", "Cat"]).await;
    cat.connection.close().await.unwrap();
    ann.sees(|world| names(world) == ["Ann"]).await;
}

#[tokio::test]
async fn a_bad_name_and_a_full_room_are_refused() {
    let server = Server::start().await;
    for name in [" ", "\x1b[2J"] {
        assert_eq!(Visitor::log_in(&server, name, "main").await.err(), Some(Refusal::BadName));
    }
    let mut players = Vec::new();
    for _ in 0..16 {
        players.push(Visitor::log_in(&server, "Ann", "main").await.unwrap());
    }
    assert_eq!(Visitor::log_in(&server, "Bob", "main").await.err(), Some(Refusal::RoomFull));
}

#[tokio::test]
async fn players_in_opposite_corners_see_different_gems() {
    let server = Server::start().await;
    let mut ann = Visitor::log_in(&server, "Ann", "main").await.unwrap();
    let mut bob = Visitor::log_in(&server, "Bob", "main").await.unwrap();
    ann.connection.send(&Steer { heading: Vec2::NEG_ONE }.into()).await.unwrap();
    bob.connection.send(&Steer { heading: Vec2::ONE }.into()).await.unwrap();
    ann.sees_player("Ann", |ann| ann.position.length() < 2.0).await;
    ann.sees_player("Bob", |bob| bob.position.distance(FLOOR) < 2.0).await;

    // Either may skip a tick, so look for one that both got.
    let mut anns = ann.sees(|_| true).await;
    let mut bobs = bob.sees(|world| world.tick >= anns.tick).await;
    while anns.tick != bobs.tick {
        anns = ann.sees(|world| world.tick >= bobs.tick).await;
        bobs = bob.sees(|world| world.tick >= anns.tick).await;
    }
    assert_eq!([names(&anns), names(&bobs)], [["Ann", "Bob"]; 2]);
    assert_eq!([anns.gems.len(), bobs.gems.len()], [VISIBLE_GEMS; 2]);
    assert!(anns.gems.keys().ne(bobs.gems.keys()));
}

#[tokio::test]
async fn bots_fill_rooms_score_and_are_counted() {
    let server = Server::start().await;
    let _bots = start_bots("8", &server.websocket);
    let mut visitor = Visitor::log_in(&server, "Ann", "main-2").await.unwrap();
    visitor.sees_player("Bolt", |bot| bot.score >= 2).await;
    visitor.sees(|world| world.players.len() == 3).await;

    let everyone_is_counted = async {
        loop {
            let message = visitor.connection.recv().await.unwrap().unwrap();
            let ServerMsg::Statistics(figures) = message else { continue };
            if (figures.clients, figures.rooms) == (9, 2) && figures.bytes_sent_per_second > 0 {
                return;
            }
        }
    };
    tokio::time::timeout(PATIENCE, everyone_is_counted).await.unwrap();
}

#[tokio::test]
async fn the_csharp_client_scores_and_returns_after_a_restart() {
    let Some(mono) = Mono::find() else { return };
    let package = folder_in_target();
    csharp::generate(&schema_file(), &Default::default())
        .unwrap()
        .write_to(package.path())
        .unwrap();
    let program = mono.compile(&[package.path(), Path::new("Client.cs")], &[]);

    let mut server = Server::start().await;
    let mut client = Process::start(program.command(), &["Sharp", "main", &server.tcp]);
    assert_eq!(client.prints("playing in ").await, "main");
    server.restart().await;
    assert_eq!(client.prints("playing in ").await, "main");
    client.prints("score ").await;

    let mut visitor = Visitor::log_in(&server, "Ann", "main").await.unwrap();
    visitor.sees_player("Sharp", |player| player.score >= 2).await;
    client.prints("Ann is here").await;
}

#[tokio::test]
async fn browsers_on_both_transports_see_each_other_move_before_and_after_a_restart() {
    let Some(chromium) = Chromium::find() else { return };
    let site = chromium.node.folder();
    let site = site.path();
    for file in fs::read_dir("web").unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_file() {
            fs::copy(&file, site.join(file.file_name().unwrap())).unwrap();
        }
    }
    let schema = schema_file();
    let code = typescript::generate(&Protocol::new(&schema).unwrap(), &Default::default()).unwrap();
    code.write_to(&site.join("generated")).unwrap();
    chromium.node.bundle(&site.join("main.ts"), &site.join("dist/main.js"), &[]);

    let mut server = Server::start().await;
    let script = chromium.script(&in_repository("examples/arena/tests/browser.ts"));
    let args =
        [site.to_str().unwrap(), &server.webtransport, &server.websocket, &server.certificate];
    let mut browser = Process::start(script, &args);
    browser.prints("ready for the restart").await;
    server.restart().await;
    browser.types("restarted").await;
    browser.prints("played on").await;
}
