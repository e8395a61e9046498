use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::Duration;

use netmsg::net::{ClientId, Config, Connection, DisconnectReason, Event, Server};
use netmsg::net::{ServerBuilder, Stream, Tls, Transport};
use netmsg::prelude::*;
use tokio::io::{AsyncRead, AsyncWrite, DuplexStream};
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

/// The number of a `numbered` message.
pub fn number_of(message: &Msg) -> usize {
    match message {
        Msg::Chat(Chat(text)) => {
            // Unoptimised, parsing all the zeros would take seconds.
            let (zeros, digits) = text.split_at(text.len().saturating_sub(20));
            assert!(zeros == "0".repeat(zeros.len()));
            digits.parse().unwrap()
        }
        Msg::Beat(_) => panic!("expected a numbered message"),
    }
}

pub fn frame(text: &str) -> Vec<u8> {
    chat(text).to_frame().unwrap()
}

/// No timer ends a connection, however slow the machine is.
pub fn patient() -> Config {
    let config = Config::new().with_idle_timeout(Duration::MAX).with_stall_timeout(Duration::MAX);
    config.with_handshake_timeout(Duration::MAX)
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.expect("nothing happened")
}

/// A connection, and the raw other end of its in-memory stream.
pub fn piped(capacity: usize, config: &Config) -> (Peer<DuplexStream>, DuplexStream) {
    let (near, far) = tokio::io::duplex(capacity);
    (Peer::with_config(near, config), far)
}

/// Makes a module of four tests from each `async fn name(transport: Transport)`.
macro_rules! over_each_transport {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            $crate::support::over_each_transport!(
                $name: tcp Tcp, tls Tls, ws WebSocket, wss SecureWebSocket
            );
        }
    )*};
    ($name:ident: $($test:ident $transport:ident),*) => {$(
        #[tokio::test]
        async fn $test() {
            super::$name(netmsg::net::Transport::$transport).await;
        }
    )*};
}
pub(crate) use over_each_transport;

/// A self-signed certificate and its key, as PEM.
pub struct Certificate {
    pub chain: String,
    pub key: String,
}

/// The certificate that `serve` uses and `open` trusts.
pub static CERTIFICATE: LazyLock<Certificate> = LazyLock::new(|| Certificate::new("127.0.0.1"));

impl Certificate {
    pub fn new(host: &str) -> Self {
        let made = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        Self { chain: made.cert.pem(), key: made.signing_key.serialize_pem() }
    }

    pub fn tls(&self) -> Tls {
        Tls::from_pem(self.chain.as_bytes(), self.key.as_bytes()).unwrap()
    }

    pub fn trusted_by(&self, config: Config) -> Config {
        config.with_root_certificate(self.chain.as_bytes()).unwrap()
    }
}

/// The transports of `builder`'s listeners, in order, with their URL schemes.
pub const LISTENERS: [(Transport, &str); 4] = [
    (Transport::Tcp, "tcp"),
    (Transport::Tls, "tls"),
    (Transport::WebSocket, "ws"),
    (Transport::SecureWebSocket, "wss"),
];

pub fn builder(config: Config) -> ServerBuilder<Msg, Msg> {
    let (addr, tls) = ("127.0.0.1:0", CERTIFICATE.tls());
    Game::builder(&config).tcp(addr).tls(addr, &tls).websocket(addr).secure_websocket(addr, &tls)
}

pub async fn serve(config: Config) -> Game {
    builder(config).bind().await.unwrap()
}

fn listener_index(transport: Transport) -> usize {
    LISTENERS.iter().position(|listener| listener.0 == transport).unwrap()
}

pub fn addr_of(server: &Game, transport: Transport) -> SocketAddr {
    server.local_addrs()[listener_index(transport)]
}

pub fn url_of(server: &Game, transport: Transport) -> String {
    format!("{}://{}", LISTENERS[listener_index(transport)].1, addr_of(server, transport))
}

pub async fn open(url: &str) -> std::io::Result<Peer<Stream>> {
    soon(Peer::open(url, &CERTIFICATE.trusted_by(patient()))).await
}

pub async fn arrival(server: &mut Game) -> ClientId {
    match next(server).await {
        Event::Connected(id, _) => id,
        other => panic!("expected a client, got {other:?}"),
    }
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

pub async fn join(server: &mut Game, transport: Transport) -> (ClientId, Peer<Stream>) {
    let peer = open(&url_of(server, transport)).await.unwrap();
    (arrival(server).await, peer)
}

/// Joins a server whose last slot belongs to a client that has left, and may still be closing.
pub async fn join_once_free(server: &mut Game, transport: Transport) -> (ClientId, Peer<Stream>) {
    let url = url_of(server, transport);
    soon(async {
        loop {
            if let Ok(peer) = open(&url).await {
                return (arrival(server).await, peer);
            }
        }
    })
    .await
}

/// Offers the server an in-memory stream from an IP address, and returns its other end.
pub fn adopt_from(server: &Game, ip: &str) -> std::io::Result<(ClientId, DuplexStream)> {
    let (near, far) = tokio::io::duplex(64 << 10);
    Ok((server.handle().adopt(far, SocketAddr::new(ip.parse().unwrap(), 0))?, near))
}

/// Adds a client on an in-memory stream that holds `capacity` bytes each way.
pub async fn join_in_memory(server: &mut Game, capacity: usize) -> (ClientId, DuplexStream) {
    let (near, far) = tokio::io::duplex(capacity);
    server.handle().adopt(far, ([127, 0, 0, 1], 0).into()).unwrap();
    (arrival(server).await, near)
}

/// A server without sockets, which can run in simulated time.
pub async fn serve_in_memory(config: Config) -> Game {
    Game::builder(&config).bind().await.unwrap()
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

pub async fn until_closed(mut peer: Peer<impl AsyncRead + AsyncWrite + Unpin>) -> Vec<Msg> {
    let mut messages = Vec::new();
    while let Some(message) = soon(peer.recv()).await.unwrap() {
        messages.push(message);
    }
    messages
}

pub fn reset(stream: TcpStream) {
    socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO)).unwrap();
}
