//! The servers that the C# programs and the browser connect to.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use netmsg::net::{ClientId, Config, Event, Server, Tls};
use netmsg::prelude::*;
use tokio::net::{TcpListener, TcpStream};
use tokio_websockets::{Message, ServerBuilder};

use crate::protocol::{BeatReply, ClientMsg, Kicked, LoginReply, Ping, ServerMsg, Text};

pub type GameServer = Server<ClientMsg, ServerMsg>;

pub const ANY_PORT: &str = "127.0.0.1:0";

/// Runs `serve` on a thread of its own, until it ends or the tests do.
pub fn spawn(serve: impl Future<Output = ()> + Send + 'static) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    thread::spawn(move || runtime.block_on(serve));
}

/// Starts a [`Game`] on all four transports, and returns the URL for each scheme.
pub fn start_game(tls: &Tls) -> HashMap<&'static str, String> {
    let builder = GameServer::builder(&Config::new().with_idle_timeout(Duration::MAX));
    let builder = builder.tcp(ANY_PORT).tls(ANY_PORT, tls).websocket(ANY_PORT);
    let mut server = builder.secure_websocket(ANY_PORT, tls).bind_on_thread().unwrap();
    let schemes = ["tcp", "tls", "ws", "wss"].into_iter().zip(server.local_addrs().to_vec());
    let urls = schemes.map(|(scheme, at)| (scheme, format!("{scheme}://localhost:{}", at.port())));
    spawn(async move {
        let mut game = Game::default();
        while let Some(event) = server.recv().await {
            game.handle(&mut server, event);
        }
    });
    urls.collect()
}

/// Does what its clients tell it to.
///
/// - A `Text` is echoed. "kick" also kicks its sender, and "watch" subscribes to the reports below.
/// - A `Login` is answered with its token as the name. The reply to "hold" waits for the next login.
/// - An `Exact` is counted if its value is the count so far, and answered with a `Ping`. When its
///   sender leaves, watchers get a `Text` with the count and the reason.
#[derive(Default)]
struct Game {
    held_replies: HashMap<ClientId, LoginReply>,
    counts: HashMap<ClientId, u16>,
    watchers: Vec<ClientId>,
}

impl Game {
    fn handle(&mut self, server: &mut GameServer, event: Event<ClientMsg>) {
        match event {
            Event::Message(client, message) => self.answer(server, client, message),
            Event::Disconnected(client, reason) => {
                let Some(count) = self.counts.remove(&client) else { return };
                let report = Text { text: format!("{count} {reason:?}") }.into();
                for &watcher in &self.watchers {
                    server.send(watcher, &report).unwrap();
                }
            }
            _ => {}
        }
    }

    fn answer(&mut self, server: &mut GameServer, client: ClientId, message: ClientMsg) {
        let mut send = |reply: ServerMsg| server.send(client, &reply).unwrap();
        match message {
            ClientMsg::Text(Text { text }) if text == "kick" => {
                send(Kicked { reason: "asked for it".into() }.into());
                server.disconnect(client);
            }
            ClientMsg::Text(text) => {
                self.watchers.extend((text.text == "watch").then_some(client));
                send(text.into());
            }
            ClientMsg::Login(login) => {
                let reply = LoginReply { request: login.request, name: login.token };
                if reply.name == "hold" {
                    self.held_replies.insert(client, reply);
                    return;
                }
                for reply in [Some(reply), self.held_replies.remove(&client)].into_iter().flatten()
                {
                    send(reply.into());
                }
            }
            ClientMsg::Exact(exact) => {
                let count = self.counts.entry(client).or_default();
                *count += u16::from(exact.value == *count);
                send(Ping.into());
            }
            ClientMsg::Beat(beat) => send(BeatReply { request: beat.request }.into()),
            ClientMsg::Ping(_) => {}
        }
    }
}

/// Starts a WebSocket server that is not netmsg's. It sends the texts "a", "b" and "c", cut into
/// messages anywhere; then the lengths of the client's first two messages; then a text message.
pub fn start_foreign_websocket() -> SocketAddr {
    let listener = std::net::TcpListener::bind(ANY_PORT).unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    spawn(async move {
        let listener = TcpListener::from_std(listener).unwrap();
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve_foreign(stream));
        }
    });
    address
}

async fn serve_foreign(stream: TcpStream) {
    let frame = |text: &str| Text { text: text.into() }.to_frame().unwrap();
    let (_, mut socket) = ServerBuilder::new().accept(stream).await.unwrap();
    let bytes = ["a", "b", "c"].map(frame).concat();
    for piece in [&bytes[..3], &[], &bytes[3..20], &bytes[20..]] {
        socket.send(Message::binary(piece.to_vec())).await.unwrap();
    }
    for _ in 0..2 {
        let length = socket.next().await.unwrap().unwrap().as_payload().len();
        socket.send(Message::binary(frame(&length.to_string()))).await.unwrap();
    }
    socket.send(Message::text("hello")).await.unwrap();
    while let Some(Ok(_)) = socket.next().await {}
}
