//! A WebSocket server for the game's protocol, which misbehaves on request.

use std::net::SocketAddr;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use netmsg::DeltaEncoder;
use netmsg::net::{ClientId, Config, Event, Server};
use tokio::sync::oneshot;

use crate::game::*;

/// How long a crashed server stays away, so that attempts to reconnect fail meanwhile.
const DOWNTIME: Duration = Duration::from_millis(300);

/// Serves until it is dropped.
pub struct TestServer {
    pub addr: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl TestServer {
    pub fn start() -> Self {
        let (stop, mut stopped) = oneshot::channel();
        let (tell_addr, first_addr) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut addr = SocketAddr::from(([127, 0, 0, 1], 0));
            let mut said = 0;
            loop {
                // Dropping the runtime closes the sockets with no close frame, as a crash does.
                let runtime =
                    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
                let server = runtime
                    .block_on(Server::builder(&Config::new()).websocket(addr).bind())
                    .unwrap();
                addr = server.local_addrs()[0];
                let _ = tell_addr.send(addr);
                let mut game = Game { server, held: Vec::new(), said: &mut said };
                let has_crashed = runtime.block_on(async {
                    tokio::select! {
                        () = game.run_until_crash() => true,
                        _ = &mut stopped => false,
                    }
                });
                drop((runtime, game));
                if !has_crashed {
                    return;
                }
                thread::sleep(DOWNTIME);
            }
        });
        Self { addr: first_addr.recv().unwrap(), running: Some((stop, thread)) }
    }

    pub fn url(&self) -> String {
        format!("ws://{}", self.addr)
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        assert!(thread.join().is_ok() || thread::panicking());
    }
}

struct Game<'a> {
    server: Server<ClientMsg, ServerMsg>,
    /// The replies that wait for a login with the token "release".
    held: Vec<LoginReply>,
    /// How many `Say` messages have arrived, from all clients.
    said: &'a mut u64,
}

impl Game<'_> {
    async fn run_until_crash(&mut self) {
        while let Some(event) = self.server.recv().await {
            match event {
                Event::Connected(client, _) => self.greet(client),
                Event::Message(_, ClientMsg::Login(login)) if login.token == "crash" => return,
                Event::Message(client, message) => self.answer(client, message),
                Event::BadMessage(_, error) => panic!("{error}"),
                _ => {}
            }
        }
    }

    /// The path /old plays a server that is being replaced, and /world one that sends snapshots.
    fn greet(&mut self, client: ClientId) {
        let path = self.server.peer(client).and_then(|peer| peer.path().map(String::from));
        if path.as_deref() == Some("/old") {
            let url = format!("ws://{}", self.server.local_addrs()[0]);
            self.server.to(client).send(&Moving { url }).unwrap();
        } else if matches!(path.as_deref(), Some("/world" | "/world?name=Al%20%C3%A9")) {
            let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
            for tick in 1..=3 {
                let entity =
                    |id| (id, Entity { position: [tick as f32, 0.5, 0.0], name: "野猪".into() });
                let mut latest = encoder
                    .push(&World { tick, entities: (0..tick).map(entity).collect() })
                    .unwrap();
                self.server
                    .to(client)
                    .send(&Snapshot { world: latest.delta_since(baseline) })
                    .unwrap();
                baseline = Some(latest.sequence());
            }
        }
    }

    fn answer(&mut self, client: ClientId, message: ClientMsg) {
        match message {
            ClientMsg::Say(Say { text }) if text == "Buy gold!" => {
                self.server
                    .to(client)
                    .disconnect_with(&Kicked { reason: "no advertising".into() })
                    .unwrap();
            }
            ClientMsg::Say(Say { text }) => {
                *self.said += 1;
                self.server.to(client).send(&Chat { from: "echo".into(), text }).unwrap();
            }
            ClientMsg::Player(player) => self.server.to(client).send(&player).unwrap(),
            ClientMsg::Ping(ping) => self.server.to(client).send(&ping).unwrap(),
            ClientMsg::Login(login) => self.log_in(client, login),
            ClientMsg::Sample(_) => {}
        }
    }

    fn log_in(&mut self, client: ClientId, Login { request, token }: Login) {
        let reply =
            LoginReply { request, result: Ok(Profile { name: token.clone(), gold: *self.said }) };
        let replies = match token.as_str() {
            "never" => Vec::new(),
            "hold" => return self.held.push(reply),
            "release" => [reply].into_iter().chain(self.held.drain(..)).collect(),
            "banned" => vec![LoginReply { request, result: Err(Refusal::Banned) }],
            _ => vec![reply],
        };
        replies.iter().for_each(|reply| self.server.to(client).send(reply).unwrap());
    }
}
