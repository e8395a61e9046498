//! C# and TypeScript clients with default settings, over real sockets.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::Command;

use netmsg::net::{ClientId, DisconnectReason, Event};

use crate::players::{Process, Scripts, mono};
use crate::protocol::*;
use crate::proxy::Proxy;
use crate::serving::*;

/// C# on each of the four transports, and TypeScript on its two.
struct Players(Vec<Process>, #[allow(dead_code, reason = "it holds their files")] Scripts);

impl Players {
    fn start(addrs: &[SocketAddr], count: u32, stall_seconds: u32) -> Option<Self> {
        let (urls, scripts, mut players) = (urls_of(addrs), Scripts::new()?, Vec::new());
        let numbers = [count, stall_seconds].map(|number| number.to_string());
        for url in &urls {
            players.push(Process::start(mono()?.args(["play", url]).args(&numbers)));
        }
        let commands = [scripts.command("player.ts"), scripts.command("player.ts")];
        for (mut command, url) in commands.into_iter().zip(&urls[2..]) {
            players.push(Process::start(command.arg(url).args(&numbers)));
        }
        Some(Self(players, scripts))
    }

    async fn lines(mut self) -> Vec<Vec<String>> {
        let mut all = Vec::new();
        for player in &mut self.0 {
            all.push(player.lines().await);
        }
        all
    }
}

/// Echoes items, and checks that each client logs in first and that its items are in order.
#[derive(Default)]
struct Echo {
    /// How many items each client has sent, once it has logged in.
    items: HashMap<ClientId, Option<u32>>,
    aways: usize,
    left: Vec<DisconnectReason>,
}

impl Echo {
    async fn run(&mut self, server: &mut Game, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            match soon(server.recv()).await.unwrap() {
                Event::Connected(id, _) => drop(self.items.insert(id, None)),
                Event::Message(id, ClientMsg::Login(_)) => {
                    assert_eq!(self.items.insert(id, Some(0)), Some(None))
                }
                Event::Message(id, ClientMsg::Item(item)) => {
                    assert_eq!(
                        self.items.insert(id, Some(item.number + 1)),
                        Some(Some(item.number))
                    );
                    server.to(id).send(&item).unwrap();
                }
                Event::Message(id, ClientMsg::Ask(Ask { request, number })) => {
                    server.to(id).send(&Answer { request, number }).unwrap();
                }
                Event::Away(_) => self.aways += 1,
                Event::Back(_) => {}
                Event::Disconnected(_, reason) => self.left.push(reason),
                other => panic!("{other:?}"),
            }
        }
    }

    fn all_are_playing(&self) -> bool {
        self.items.values().filter(|count| **count > Some(3)).count() == 6
    }

    fn assert_all_finished(&self, count: u32) {
        assert_eq!(Vec::from_iter(self.items.values().copied()), [Some(count); 6]);
        assert!(
            self.left.iter().all(|reason| matches!(reason, DisconnectReason::Closed)),
            "{:?}",
            self.left
        );
    }
}

#[tokio::test]
async fn they_play_through_a_proxy_that_is_cut_every_second() {
    let mut server = builder(&config()).bind().await.unwrap();
    let (proxy, mut echo) = (Proxy::start(server.local_addrs()).await, Echo::default());
    let Some(players) = Players::start(&proxy.addrs, 1_500, 0) else { return };
    let cutting = async {
        loop {
            tokio::time::sleep(seconds(1)).await;
            proxy.cut();
        }
    };
    tokio::select! {
        () = echo.run(&mut server, |echo| echo.left.len() == 6) => {}
        () = cutting => {}
    }
    echo.assert_all_finished(1_500);
    assert!(echo.aways >= 6 * 4, "{}", echo.aways);
    for lines in players.lines().await {
        // A cut in the first handshake fails that attempt, and the client makes another.
        assert_eq!(
            Vec::from_iter(lines.iter().skip_while(|line| *line == "ConnectFailed")),
            ["connected", "Requested"]
        );
    }
}

#[tokio::test]
async fn a_csharp_client_stays_while_poll_stops_for_20_s() {
    let (mut server, mut echo) = (builder(&config()).bind().await.unwrap(), Echo::default());
    let Some(players) = Players::start(server.local_addrs(), 100, 20) else { return };
    echo.run(&mut server, |echo| echo.left.len() == 6).await;
    echo.assert_all_finished(100);
    assert_eq!(echo.aways, 0);
    assert_eq!(players.lines().await, [["connected", "Requested"]; 6]);
}

#[tokio::test]
async fn the_csharp_tcp_path_makes_no_garbage() {
    let (mut server, mut echo) = (builder(&config()).bind().await.unwrap(), Echo::default());
    let Some(mut command) = mono() else { return };
    let mut player = Process::start(command.args(["garbage", &urls_of(server.local_addrs())[0]]));
    echo.run(&mut server, |echo| echo.left.len() == 1).await;
    let bytes: u32 = player.lines().await[0].parse().unwrap();
    assert!(bytes < 1_000, "{bytes}");
}

#[tokio::test]
async fn they_come_back_after_a_restart_and_a_crash_but_not_after_a_kick() {
    const TEST: &str =
        "real_links::they_come_back_after_a_restart_and_a_crash_but_not_after_a_kick";
    if let Ok(ports) = std::env::var("PORTS_TO_CRASH_ON") {
        let ports = Vec::from_iter(ports.split(' ').map(|port| port.parse().unwrap()));
        let mut server = builder_on(&config(), ports.try_into().unwrap()).bind().await.unwrap();
        Echo::default().run(&mut server, Echo::all_are_playing).await;
        println!("all are playing");
        return std::future::pending().await;
    }
    let mut server = builder(&config()).bind().await.unwrap();
    let ports = [0, 1, 2, 3].map(|index| server.local_addrs()[index].port());
    let Some(players) = Players::start(server.local_addrs(), u32::MAX, 0) else { return };
    Echo::default().run(&mut server, Echo::all_are_playing).await;
    server.shutdown().await;

    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", TEST, "--nocapture"]);
    let mut doomed =
        Process::start(command.env("PORTS_TO_CRASH_ON", ports.map(|it| it.to_string()).join(" ")));
    let mut lines = BufReader::new(doomed.0.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("all are playing")));
    drop(doomed);

    let (mut server, mut echo) =
        (builder_on(&config(), ports).bind().await.unwrap(), Echo::default());
    echo.run(&mut server, Echo::all_are_playing).await;
    echo.items.keys().for_each(|&id| server.disconnect(id));
    echo.run(&mut server, |echo| echo.left.len() == 6).await;
    for lines in players.lines().await {
        let lines = Vec::from_iter(lines.iter().filter(|line| *line != "ConnectFailed"));
        assert_eq!(lines, ["connected", "Shutdown", "connected", "Expired", "connected", "Kicked"]);
    }
}

#[tokio::test]
async fn a_refused_or_incompatible_client_knows_why_and_does_not_come_back() {
    let incompatible = "Incompatible: the client has version 1.0, and the server has version 2.0";
    for (builder, line) in [
        (builder(&config().with_schema(&next_schema()).unwrap()), incompatible),
        (builder(&config()).accept_if(|_| false), "Refused"),
    ] {
        let server = builder.bind().await.unwrap();
        let Some(players) = Players::start(server.local_addrs(), 1, 0) else { return };
        assert_eq!(players.lines().await, [[line]; 6]);
        assert_eq!(server.stats().refusals, 6);
    }
}
