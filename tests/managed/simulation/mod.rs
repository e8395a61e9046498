//! Seeded scripts, in which a C# or TypeScript client plays against the real server over a network that
//! cuts, stalls and swallows links at any byte. Time is simulated in both processes.

mod network;
mod puppet;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use netmsg::net::{ClientId, DisconnectReason, Event};

use self::network::Network;
use self::puppet::Puppet;
use crate::players::{Scripts, dotnet, mono};
use crate::protocol::*;
use crate::serving::*;

const TICK_MS: u32 = 50;

/// `NETMSG_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("NETMSG_SEEDS").map_or(60, |count| count.parse().unwrap())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Close,
    Kick,
    Shutdown,
    /// The network stays down for longer than the resume window.
    Outage,
}

/// What has been sent in one direction, and how much of it has arrived, in order.
#[derive(Debug, Default)]
struct Flow {
    sent: u32,
    arrived: u32,
}

impl Flow {
    fn next(&mut self) -> u32 {
        self.sent += 1;
        self.sent - 1
    }

    fn arrive(&mut self, number: u32) {
        assert_eq!(number, self.arrived, "an item was lost, repeated or overtaken");
        self.arrived += 1;
    }
}

#[derive(Debug, Default)]
struct Record {
    up: Flow,
    down: Flow,
    latest_sent: u32,
    latest_arrived: u32,
    open_calls: BTreeSet<u32>,
    client: Option<ClientId>,
    is_away: bool,
    dials: u32,
    resumes: u32,
    is_connected: bool,
    server_reason: Option<DisconnectReason>,
    client_reason: Option<String>,
}

impl Record {
    fn on_server_event(&mut self, event: Event<ClientMsg>, server: &mut Game) {
        assert!(!(self.is_away && matches!(event, Event::Message(..))));
        match event {
            Event::Connected(id, _) => assert_eq!(self.client.replace(id), None),
            Event::Message(_, ClientMsg::Item(item)) => self.up.arrive(item.number),
            Event::Message(id, ClientMsg::Ask(Ask { request, number })) => {
                server.to(id).send(&Answer { request, number }).unwrap();
            }
            Event::Away(_) => assert!(!std::mem::replace(&mut self.is_away, true)),
            Event::Back(_) => {
                assert!(std::mem::take(&mut self.is_away));
                self.resumes += 1;
            }
            Event::Disconnected(_, reason) => self.server_reason = Some(reason),
            other => panic!("{other:?}"),
        }
    }

    fn on_client_event(&mut self, word: &str, argument: &str) {
        let number = || argument.parse::<u32>().unwrap();
        match word {
            "connected" => assert!(!std::mem::replace(&mut self.is_connected, true)),
            "disconnected" => assert_eq!(self.client_reason.replace(argument.into()), None),
            "item" => self.down.arrive(number()),
            "latest" => assert!(std::mem::replace(&mut self.latest_arrived, number()) < number()),
            "answer" => assert!(self.open_calls.remove(&number())),
            "failed" => assert!(self.open_calls.remove(&number())),
            _ => panic!("the client said `{word} {argument}`"),
        }
    }

    fn check(&self, ending: Ending) {
        let reason = self.client_reason.as_deref().expect("the client never ended");
        assert!(
            self.open_calls.is_empty() && self.client.is_some() == self.server_reason.is_some()
        );
        let got_all =
            self.down.arrived == self.down.sent && self.latest_arrived == self.latest_sent;
        match ending {
            _ if !self.is_connected && reason != "Requested" => assert_eq!(reason, "ConnectFailed"),
            // A client whose first greeting fails has no connection to resume.
            Ending::Close if self.client.is_none() => assert!(!self.is_connected),
            Ending::Close => {
                assert_eq!((reason, self.up.arrived), ("Requested", self.up.sent));
                assert!(matches!(self.server_reason, Some(DisconnectReason::Closed)));
            }
            Ending::Kick => assert!(reason == "Kicked" && got_all),
            // A link that is still greeting is told of the shutdown too.
            Ending::Shutdown if reason == "Shutdown" => {
                assert!(got_all || self.dials > self.resumes + 1)
            }
            Ending::Shutdown | Ending::Outage => {
                assert!(["SocketFailed", "TimedOut"].contains(&reason))
            }
        }
    }
}

/// Shows the script when one of its checks fails.
struct Script {
    seed: u64,
    ending: Ending,
    record: Record,
}

impl Drop for Script {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, {:?}: {:#?}", self.seed, self.ending, self.record);
        }
    }
}

fn item_len(rng: &mut Rng) -> usize {
    if rng.u8(..40) == 0 { rng.usize(..40_000) } else { rng.usize(..60) }
}

async fn run_script(puppet: &mut Puppet, seed: u64) -> Script {
    let mut rng = Rng::with_seed(seed);
    let ending = [Ending::Close, Ending::Kick, Ending::Shutdown, Ending::Outage][seed as usize % 4];
    let mut script = Script { seed, ending, record: Record::default() };
    let (record, mut server) = (&mut script.record, in_memory(&config()).await);
    let mut network = Network::new(rng.fork(), true);
    let (ends_at, mut has_ended, mut quiet_ticks) = (rng.u32(..400), false, 0);
    // For a while the game may not poll, as in a scene load.
    let pause_at = rng.u32(..800);
    let pause = pause_at..pause_at + rng.u32(..300);
    puppet.tell("connect threads");
    for tick in 0.. {
        let is_over = record.client_reason.is_some()
            && record.client.is_some() == record.server_reason.is_some();
        // A client that has closed may still be about to dial.
        quiet_ticks = if is_over && network.is_quiet() { quiet_ticks + 1 } else { 0 };
        if quiet_ticks > 30 || tick > 4_000 {
            break;
        }
        while let Some(event) = server.try_recv() {
            record.on_server_event(event, &mut server);
        }
        if !has_ended && record.client_reason.is_none() {
            for _ in 0..rng.u8(..3) {
                puppet.tell(format!("send {} {}", record.up.next(), item_len(&mut rng)));
            }
            if rng.u8(..10) == 0 {
                record.open_calls.insert(tick);
                puppet.tell(format!("call {tick}"));
            }
            if let Some(id) = record.client {
                server.send(id, &item(record.down.next(), item_len(&mut rng))).unwrap();
                record.latest_sent += 1;
                server.to(id).send_latest(&Latest { number: record.latest_sent }).unwrap();
            }
            has_ended = tick >= ends_at && (record.client.is_some() || ending == Ending::Close);
            match (ending, record.client) {
                _ if !has_ended => {}
                (Ending::Close, _) => puppet.tell("close"),
                (Ending::Kick, client) => server.disconnect(client.unwrap()),
                (Ending::Shutdown, _) => server.close(),
                (Ending::Outage, _) => network.go_down(),
            }
            if has_ended {
                network.fail_soon();
            }
        }
        server.flush();
        tokio::time::sleep(Duration::from_millis(TICK_MS.into())).await;
        network.advance(&server, puppet);
        for line in puppet.advance(TICK_MS, !pause.contains(&tick)) {
            let (word, argument) = line.split_once(' ').unwrap_or((&line, ""));
            record.dials += u32::from(word == "dial");
            if !network.on_client_line(word, argument) {
                record.on_client_event(word, argument);
            }
        }
    }
    script.record.check(ending);
    script
}

fn run_scripts(command: Command) {
    let (mut puppet, mut resumes, mut reasons) = (Puppet::start(command), 0, BTreeSet::new());
    for seed in seeds() {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        let script = runtime.block_on(run_script(&mut puppet, seed));
        resumes += script.record.resumes;
        reasons.extend(script.record.client_reason.clone());
    }
    assert!(u64::from(resumes) > seeds().end, "only {resumes} resumes");
    assert!(["Requested", "Kicked", "Shutdown", "TimedOut"].iter().all(|it| reasons.contains(*it)));
}

#[test]
fn csharp_loses_nothing() {
    let Some(mut command) = mono() else { return };
    command.arg("puppet");
    run_scripts(command);
}

#[test]
fn csharp_loses_nothing_on_dotnet() {
    let Some(mut command) = dotnet() else { return };
    command.arg("puppet");
    run_scripts(command);
}

#[test]
fn typescript_loses_nothing() {
    let Some(scripts) = Scripts::new() else { return };
    run_scripts(scripts.command("puppet.ts"));
}

/// WebGL has no thread that could finish a close, so the browser is given everything at once.
#[tokio::test(start_paused = true)]
async fn csharp_without_threads_delivers_what_it_sent_before_closing() {
    let Some(mut command) = mono() else { return };
    command.arg("puppet");
    let mut puppet = Puppet::start(command);
    for closes_at in 0..8 {
        let (mut server, mut network) =
            (in_memory(&config()).await, Network::new(Rng::with_seed(0), false));
        let mut events = Vec::new();
        puppet.tell("connect alone");
        for tick in 0..40 {
            if tick == closes_at {
                ["send 0 5", "send 1 5", "close"].into_iter().for_each(|line| puppet.tell(line));
            }
            for line in puppet.advance(TICK_MS, tick <= closes_at) {
                let (word, argument) = line.split_once(' ').unwrap_or((&line, ""));
                network.on_client_line(word, argument);
            }
            network.advance(&server, &mut puppet);
            events.extend(events_within(&mut server, Duration::from_millis(TICK_MS.into())).await);
        }
        assert_eq!(
            events,
            ["connected", "item 0", "item 1", "left: the client closed the connection"]
        );
    }
}
