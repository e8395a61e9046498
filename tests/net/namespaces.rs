//! The stall and dead-peer rules on real sockets and in real time, between two machines that are network
//! namespaces. Each test runs itself again on both: as the server, and as its clients.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

use netmsg::net::{Config, DisconnectReason as Reason, Event, Stream};
use support::machines::{Machine, machines};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::support::*;

const SERVER: &str = "10.1.0.1";
const DOWNLOAD_PIECES: usize = 120;

/// The client machine is cut off once this is printed.
const ALL_JOINED: &str = "all clients have joined";

/// Why each client left, with its first message, and how long after the last one joined.
type Departures = Vec<(String, Reason, Duration)>;

struct Scenario<Client> {
    config: Config,
    /// The first message of each client. There is one of each kind on each transport.
    kinds: &'static [&'static str],
    client: fn(&'static str, Peer<Stream>) -> Client,
    is_cut_off: bool,
    check: fn(Departures),
}

impl<Client: Future<Output = ()> + Send + 'static> Scenario<Client> {
    fn run(self) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let pem = |name| env::var(name).unwrap();
        match env::var("NETMSG_TEST_ROLE").as_deref() {
            Ok("server") => {
                runtime.block_on(self.serve(Certificate { chain: pem("CHAIN"), key: pem("KEY") }))
            }
            Ok(_) => runtime.block_on(self.play(pem("CHAIN"))),
            Err(_) => self.direct(),
        }
    }

    fn direct(self) {
        let Some([server_machine, client_machine]) = machines() else { return };
        server_machine.cable(&client_machine, 1);
        let (certificate, test) = (Certificate::new(SERVER), thread::current());
        let start = |machine: &Machine, role| {
            let mut command = machine.command(env::current_exe().unwrap());
            command
                .args(["--exact", test.name().unwrap(), "--nocapture"])
                .env("NETMSG_TEST_ROLE", role);
            command.env("CHAIN", &certificate.chain).env("KEY", &certificate.key);
            command.stdout(Stdio::piped()).spawn().unwrap()
        };
        let mut server = start(&server_machine, "server");
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.ends_with("listening")));
        let clients = start(&client_machine, "clients");
        if lines.any(|line| line == ALL_JOINED) && self.is_cut_off {
            // Packets now vanish, and neither end is told.
            client_machine.ip("link set lan1 down");
        }
        let (served, played) = (server.wait().unwrap(), clients.wait_with_output().unwrap());
        assert!(served.success() && played.status.success(), "{served}, {played:?}");
    }

    async fn serve(self, certificate: Certificate) {
        let (at, tls) = (|port| (SERVER, port), certificate.tls());
        let builder = Game::builder(&self.config).tcp(at(1)).tls(at(2), &tls).websocket(at(3));
        let mut server = builder.secure_websocket(at(4), &tls).bind().await.unwrap();
        println!("listening");
        let (mut kinds, mut departures) = (BTreeMap::new(), Departures::new());
        let (count, mut joined_at) = (self.kinds.len() * LISTENERS.len(), Instant::now());
        let (mut ticks, deadline) =
            (tokio::time::interval(Duration::from_millis(100)), joined_at + 2 * PATIENCE);
        while departures.len() < count {
            assert!(Instant::now() < deadline, "{departures:?}");
            tokio::select! {
                _ = ticks.tick() => {
                    let players = kinds.iter().filter(|(_, kind)| *kind == "player");
                    server.send_to_group(players.map(|(id, _)| id), &chat("snapshot")).unwrap();
                }
                event = server.recv() => match event.unwrap() {
                    Event::Message(id, Msg::Chat(Chat(kind))) => {
                        if kind.ends_with("reader") {
                            (0..DOWNLOAD_PIECES).for_each(|number| server.send(id, &numbered(number, 100_000)).unwrap());
                        }
                        kinds.insert(id, kind);
                        if kinds.len() == count {
                            joined_at = Instant::now();
                            println!("{ALL_JOINED}");
                        }
                    }
                    Event::Disconnected(id, reason) => departures.push((kinds[&id].clone(), reason, joined_at.elapsed())),
                    _ => {}
                },
            }
        }
        (self.check)(departures);
    }

    async fn play(self, chain: String) {
        let config = Config::new().with_root_certificate(chain.as_bytes()).unwrap();
        let mut clients = JoinSet::new();
        for (port, (_, scheme)) in (1..).zip(LISTENERS) {
            for kind in self.kinds {
                let mut peer =
                    Peer::open(format!("{scheme}://{SERVER}:{port}"), &config).await.unwrap();
                peer.send(&chat(kind)).await.unwrap();
                clients.spawn((self.client)(kind, peer));
            }
        }
        clients.join_all().await;
    }
}

/// Reads the download, and rests after each piece.
async fn download(mut peer: Peer<Stream>, rest: Duration) {
    for number in 0..DOWNLOAD_PIECES {
        assert_eq!(number_of(&soon(peer.recv()).await.unwrap().unwrap()), number);
        sleep(rest).await;
    }
    peer.close().await.unwrap();
}

#[test]
fn both_ends_find_a_dead_peer_in_about_20_s_or_at_the_stall_timeout_if_data_waits() {
    let scenario = Scenario {
        config: Config::new().with_stall_timeout(Duration::from_secs(35)),
        kinds: &["spectator", "player"],
        client: |_, peer| async move {
            let (mut incoming, _outgoing) = peer.split();
            while soon(incoming.recv()).await.is_ok_and(|it| it.is_some()) {}
        },
        is_cut_off: true,
        check: |departures| {
            for (kind, reason, after) in departures {
                match (&*kind, &reason, after.as_secs()) {
                    (_, Reason::Io(_), 10..33) | ("player", Reason::SlowReader, 30..55) => {}
                    _ => panic!("{kind}: {reason}, {after:?}"),
                }
            }
        },
    };
    scenario.run();
}

#[test]
fn a_live_client_that_neither_sends_nor_reads_for_30_s_stays() {
    let scenario = Scenario {
        config: Config::new(),
        kinds: &["spectator", "player", "paused reader"],
        client: |kind, mut peer| async move {
            sleep(Duration::from_secs(30)).await;
            match kind {
                "paused reader" => download(peer, Duration::ZERO).await,
                _ => peer.close().await.unwrap(),
            }
        },
        is_cut_off: false,
        check: |left| assert!(left.iter().all(|it| matches!(it.1, Reason::Closed)), "{left:?}"),
    };
    scenario.run();
}

#[test]
fn a_reader_that_has_stopped_is_dropped_at_the_stall_timeout_and_a_slow_one_is_not() {
    let scenario = Scenario {
        config: Config::new().with_stall_timeout(Duration::from_secs(8)),
        kinds: &["deaf reader", "slow reader"],
        client: |kind, peer| async move {
            match kind {
                "slow reader" => download(peer, Duration::from_millis(150)).await,
                _ => sleep(Duration::from_secs(20)).await,
            }
        },
        is_cut_off: false,
        check: |departures| {
            for (kind, reason, after) in departures {
                match (&*kind, &reason) {
                    ("slow reader", Reason::Closed) => {}
                    ("deaf reader", Reason::SlowReader) if after.as_secs() >= 4 => {}
                    _ => panic!("{kind}: {reason}, {after:?}"),
                }
            }
        },
    };
    scenario.run();
}
