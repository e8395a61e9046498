use std::net::SocketAddr;
use std::time::Duration;

use netmsg::net::{ClientId, Config, Connection, DisconnectReason, Event, Server};
use netmsg::prelude::*;
use tokio::io::DuplexStream;
use tokio::net::TcpStream;

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 1, no_registry)]
pub struct Chat(pub String);

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 999, no_registry)]
pub struct Beat;

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum Msg {
    Chat(Chat),
    Beat(Beat),
}

pub type Peer<S = TcpStream> = Connection<Msg, Msg, S>;
pub type Game = Server<Msg, Msg>;

/// A `Chat` whose text claims more bytes than its frame has.
pub const BAD_BODY: &[u8] = &[1, 0, 0, 0, 4, 0, 0, 0, 9, 0, 0, 0];
pub const UNKNOWN_ID: &[u8] = &[7, 0, 0, 0, 0, 0, 0, 0];
pub const BAD_HEADER: &[u8] = &[1, 0, 0, 0, 255, 255, 255, 255];

/// Far longer than anything takes, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn chat(text: impl ToString) -> Msg {
    Chat(text.to_string()).into()
}

/// A message of `len` bytes of text that carries a number.
pub fn numbered(number: usize, len: usize) -> Msg {
    let digits = number.to_string();
    chat("0".repeat(len - digits.len()) + &digits)
}

pub fn frame(text: &str) -> Vec<u8> {
    chat(text).to_frame().unwrap()
}

/// No timer ends a connection, however slow the machine is.
pub fn patient() -> Config {
    Config::new().with_idle_timeout(Duration::MAX).with_stall_timeout(Duration::MAX)
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.expect("nothing happened")
}

/// A connection, and the raw other end of its in-memory stream.
pub fn piped(capacity: usize, config: &Config) -> (Peer<DuplexStream>, DuplexStream) {
    let (near, far) = tokio::io::duplex(capacity);
    (Peer::with_config(near, config), far)
}

pub async fn serve(config: Config) -> Game {
    Game::bind_with("127.0.0.1:0", &config).await.unwrap()
}

pub async fn next(server: &mut Game) -> Event<Msg> {
    soon(server.recv()).await.unwrap()
}

pub async fn dial(addr: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(addr).await.unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

pub async fn join_raw(server: &mut Game) -> (ClientId, TcpStream) {
    let stream = dial(server.local_addr()).await;
    match next(server).await {
        Event::Connected(id, addr) if addr == stream.local_addr().unwrap() => (id, stream),
        other => panic!("expected a client, got {other:?}"),
    }
}

pub async fn join(server: &mut Game) -> (ClientId, Peer) {
    let (id, stream) = join_raw(server).await;
    (id, Peer::with_config(stream, &patient()))
}

pub async fn message_of(server: &mut Game, client: ClientId) -> Msg {
    match next(server).await {
        Event::Message(id, message) if id == client => message,
        other => panic!("expected a message of {client}, got {other:?}"),
    }
}

pub async fn departure_of(server: &mut Game, client: ClientId) -> DisconnectReason {
    match next(server).await {
        Event::Disconnected(id, reason) if id == client => reason,
        other => panic!("expected {client} to leave, got {other:?}"),
    }
}

pub async fn until_closed(mut peer: Peer) -> Vec<Msg> {
    let mut messages = Vec::new();
    while let Some(message) = soon(peer.recv()).await.unwrap() {
        messages.push(message);
    }
    messages
}

pub fn reset(stream: TcpStream) {
    socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO)).unwrap();
}
