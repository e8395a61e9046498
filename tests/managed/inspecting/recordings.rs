//! A recording decodes to what each client's handler got.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use netmsg::net::{Config, Connection, Event, Server};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg_cli::outcome::Outcome;
use serde_json::{Value, json};

use super::{decode, errors};
use crate::by_hand::{ByHand, resume};
use crate::proxy::Proxy;
use crate::serving::{PEM, config, in_memory, soon, tls};

const LAST_TICK: u32 = 60;

macro_rules! version {
    ($module:ident, $name:literal, $health:ty) => {
        mod $module {
            use super::*;

            #[derive(NetMessage)]
            #[msg(id = 1, no_registry)]
            pub struct Input(pub u32);

            #[derive(NetMessage)]
            #[msg(id = 2, no_registry)]
            pub struct World {
                pub tick: u32,
                #[msg(view)]
                pub health: BTreeMap<u8, $health>,
            }

            #[derive(NetMessage)]
            #[msg(id = 3, no_registry)]
            pub struct Chat(pub String);

            #[derive(MessageSet)]
            pub enum ClientMsg {
                Input(Input),
            }

            #[derive(MessageSet)]
            pub enum ServerMsg {
                World(World),
                Chat(Chat),
            }

            pub fn schema() -> Schema {
                let schema = Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>();
                schema.with_server_set::<ServerMsg>().with_version($name)
            }

            /// Returns what its handler got, as `decode` shows it.
            pub async fn play(url: String) -> Vec<Value> {
                let config = Config::new().with_schema(&schema()).unwrap().with_root_certificate(PEM.0.as_bytes());
                let mut client = Connection::<ServerMsg, ClientMsg, _>::open(url, &config.unwrap()).await.unwrap();
                let mut got = Vec::new();
                while let Some(message) = soon(client.recv()).await.unwrap() {
                    got.push(match message {
                        ServerMsg::World(World { tick, health }) => {
                            let _is_kicked = client.send(&Input(tick).into()).await;
                            json!({"tick": tick, "health": Vec::from_iter(health)})
                        }
                        ServerMsg::Chat(Chat(text)) => json!({"0": text}),
                    });
                }
                got
            }
        }
    };
}

version!(old, "1", u32);
version!(new, "2", u16);

#[tokio::test]
async fn a_match_with_two_versions_a_resume_views_and_datagrams() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.pcapng");
    let config = Config::new()
        .with_schema(&new::schema())
        .unwrap()
        .with_shipped(old::schema().to_json().unwrap());
    let builder = Server::<new::ClientMsg, new::ServerMsg>::builder(
        &config.unwrap().with_recording(&path).unwrap(),
    );
    let builder = builder
        .tls("127.0.0.1:0", &tls())
        .websocket("127.0.0.1:0")
        .webtransport("127.0.0.1:0", &tls());
    let mut server = builder.bind().await.unwrap();
    let proxy = Proxy::start(&server.local_addrs()[..2]).await;
    let urls = [
        format!("tls://{}", proxy.addrs[0]),
        format!("ws://{}", proxy.addrs[1]),
        format!("https://{}", server.local_addrs()[2]),
    ];
    let mut players = Vec::new();
    for (url, is_old) in urls.iter().flat_map(|url| [(url.clone(), false), (url.clone(), true)]) {
        let player =
            if is_old { tokio::spawn(old::play(url)) } else { tokio::spawn(new::play(url)) };
        let Some(Event::Connected(id, _)) = soon(server.recv()).await else { panic!() };
        players.push((id, player));
    }

    // Each tick waits for every answer, so that no client skips a state.
    let mut resumes = 0;
    for tick in 0..=LAST_TICK {
        let world = new::World {
            tick,
            health: (0..20).map(|key| (key, 1000 - tick as u16 * u16::from(key % 3))).collect(),
        };
        let first_key =
            |id| players.iter().position(|(it, _)| *it == id).unwrap() as u8 + tick as u8 / 8;
        server
            .to_all()
            .sync_views(&world, |id| new::WorldView { health: first_key(id)..first_key(id) + 5 })
            .unwrap();
        server.to_all().send(&new::Chat("x".repeat(tick as usize * 1500))).unwrap();
        server.flush();
        if tick % 20 == 10 {
            tokio::task::yield_now().await;
            proxy.cut();
        }
        let mut answers = 0;
        while answers < players.len() {
            match soon(server.recv()).await.unwrap() {
                Event::Message(..) => answers += 1,
                Event::Back(_) => resumes += 1,
                _ => {}
            }
        }
    }
    assert!(resumes >= 4 && server.stats().datagrams_sent > 60);
    server.shutdown().await;

    let (outcome, lines) = decode(&path, &[new::schema(), old::schema()], &[]);
    assert_eq!((outcome, errors(&lines)), (Outcome::Success, vec![]));
    for (id, player) in players {
        let got = player.await.unwrap();
        let shown = |name: &str| {
            let own = lines.iter().filter(|line| {
                id.to_string().ends_with(&line["client"].to_string()) && line["name"] == name
            });
            Vec::from_iter(own.map(|line| &line["fields"]))
        };
        // A datagram may overtake the stream, so each message has its own order.
        let (worlds, chats): (Vec<_>, Vec<_>) =
            got.iter().partition(|fields| fields.get("tick").is_some());
        assert!(shown("World") == worlds && shown("Chat") == chats, "{id}");
        assert!(
            shown("Input")
                .iter()
                .map(|fields| fields["0"].as_u64().unwrap())
                .eq(0..=LAST_TICK.into()),
            "{id}"
        );
    }

    let (outcome, lines) = decode(&path, &[new::schema()], &[]);
    let expected = ["the client's schema, of version 1, is not given: if the server serves it, add it with --shipped";
        3];
    assert_eq!((outcome, errors(&lines)), (Outcome::Finding, expected.into()));
}

#[tokio::test(start_paused = true)]
async fn it_is_private_holds_no_token_and_opens_up_to_any_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.pcapng");
    fs::write(&path, "an earlier recording").unwrap();
    let mut server = in_memory(
        &config().with_recording(&path).unwrap().with_close_timeout(Duration::from_secs(60)),
    )
    .await;
    let (first, _, token) = ByHand::join(&mut server).await;
    drop(first);
    let mut cut = ByHand::dial(&server, &[]).await;
    cut.write(&resume(token, 0)[..30]).await;
    drop(cut);
    let mut second = ByHand::dial(&server, &[]).await;
    for byte in resume(token, 0) {
        second.write(&[byte]).await;
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    let tokens = [token, second.confirm_welcome().await];
    for number in 0..3 {
        second.write(&crate::by_hand::item_frame(number, 1)).await;
        while !matches!(soon(server.recv()).await, Some(Event::Message(..))) {}
    }
    let mut faulty = ByHand::dial(&server, &[]).await;
    faulty.write(&[crate::by_hand::item_frame(9, 1), resume(tokens[1], 0)].concat()).await;
    server.shutdown().await;
    assert_eq!(super::errors(&decode(&path, &[crate::protocol::schema()], &[]).1), [""; 0]);

    let bytes = fs::read(&path).unwrap();
    assert!(
        !bytes.windows(6).any(|part| tokens.as_flattened().windows(6).any(|secret| part == secret))
    );
    assert_eq!(fs::read(folder.path().join("match.pcapng.1")).unwrap(), b"an earlier recording");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777,
        0o600
    );

    let items_before = |len| {
        fs::write(&path, &bytes[..len]).unwrap();
        let lines = decode(&path, &[crate::protocol::schema()], &[]).1;
        lines
            .iter()
            .filter(|line| {
                line["name"] == "Item" && line["client"] == 1 && line["sender"] == "client"
            })
            .count()
    };
    let mut counts = Vec::from_iter((48..=bytes.len()).step_by(23).map(items_before));
    counts.dedup();
    assert_eq!(counts, [0, 1, 2, 3]);
}

#[tokio::test]
async fn no_later_start_loses_a_recording_and_a_dropped_server_completes_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.pcapng");
    for items in 1..=2 {
        let mut server = in_memory(&config().with_recording(&path).unwrap()).await;
        let error = config().with_recording(&path).unwrap_err().to_string();
        assert!(error.ends_with("another server is recording to it"), "{error}");
        let (mut client, ..) = ByHand::join(&mut server).await;
        for number in 0..items {
            client.write(&crate::by_hand::item_frame(number, 1)).await;
            while !matches!(soon(server.recv()).await, Some(Event::Message(..))) {}
        }
        drop(server);
        let lines = decode(&path, &[crate::protocol::schema()], &[]).1;
        assert_eq!(lines.iter().filter(|line| line["name"] == "Item").count(), items as usize);

        drop(client);
        // The file is in use until the client's task has ended.
        soon(async {
            while config().with_recording(&path).is_err() {
                tokio::task::yield_now().await;
            }
        })
        .await;
        // This stands for a server that fails at its start, as the one before did.
        drop(config().with_recording(&path).unwrap());
    }
    let mut names =
        Vec::from_iter(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["match.pcapng", "match.pcapng.1", "match.pcapng.2"]);
}
