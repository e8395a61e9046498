//! Servers and Rust clients for the tests.

use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use netmsg::net::{ClientId, Config, Connection, Event, Server, ServerBuilder, Stream, Tls};
use tokio::io::DuplexStream;

use crate::protocol::*;

pub type Game = Server<ClientMsg, ServerMsg>;
pub type Client<S = Stream> = Connection<ServerMsg, ClientMsg, S>;

/// In the order of `builder`'s listeners.
pub const SCHEMES: [&str; 4] = ["tcp", "tls", "ws", "wss"];

/// Far longer than anything takes, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A self-signed certificate for 127.0.0.1 and its key, as PEM. A child process takes its parent's.
pub static PEM: LazyLock<(String, String)> = LazyLock::new(|| {
    std::env::var("CHAIN").ok().zip(std::env::var("KEY").ok()).unwrap_or_else(new_certificate)
});

/// It is valid for a week, since a browser trusts no hash of a certificate that lasts two.
pub fn new_certificate() -> (String, String) {
    let (key, day) = (rcgen::KeyPair::generate().unwrap(), seconds(24 * 3600));
    let mut params = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    (params.not_before, params.not_after) =
        ((SystemTime::now() - day).into(), (SystemTime::now() + 6 * day).into());
    (params.self_signed(&key).unwrap().pem(), key.serialize_pem())
}

pub fn tls() -> Tls {
    Tls::from_pem(PEM.0.as_bytes(), PEM.1.as_bytes()).unwrap()
}

pub fn config() -> Config {
    Config::new().with_schema(&schema()).unwrap().with_root_certificate(PEM.0.as_bytes()).unwrap()
}

pub fn builder_on(config: &Config, ports: [u16; 4]) -> ServerBuilder<ClientMsg, ServerMsg> {
    let tls = tls();
    let [tcp, secure, ws, wss] = ports.map(|port| ("127.0.0.1", port));
    Game::builder(config).tcp(tcp).tls(secure, &tls).websocket(ws).secure_websocket(wss, &tls)
}

pub fn builder(config: &Config) -> ServerBuilder<ClientMsg, ServerMsg> {
    builder_on(config, [0; 4])
}

pub fn urls_of(addrs: &[SocketAddr]) -> Vec<String> {
    SCHEMES.iter().zip(addrs).map(|(scheme, addr)| format!("{scheme}://{addr}")).collect()
}

/// A server without sockets, which can run in simulated time.
pub async fn in_memory(config: &Config) -> Game {
    Game::builder(config).bind().await.unwrap()
}

pub fn pipe_from<In, Out>(server: &Server<In, Out>, ip: &str) -> DuplexStream {
    let (near, far) = tokio::io::duplex(64 << 10);
    server.handle().adopt(far, SocketAddr::new(ip.parse().unwrap(), 0)).unwrap();
    near
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.expect("nothing happened")
}

/// The next event, in a short form.
pub async fn next(server: &mut Game) -> String {
    describe(&soon(server.recv()).await.unwrap())
}

pub fn describe(event: &Event<ClientMsg>) -> String {
    match event {
        Event::Connected(..) => "connected".into(),
        Event::Away(_) => "away".into(),
        Event::Back(_) => "back".into(),
        Event::Message(_, ClientMsg::Item(item)) => format!("item {}", item.number),
        Event::Disconnected(_, reason) => format!("left: {reason}"),
        other => format!("{other:?}"),
    }
}

pub async fn arrival(server: &mut Game) -> ClientId {
    match soon(server.recv()).await {
        Some(Event::Connected(id, _)) => id,
        other => panic!("expected a client, got {other:?}"),
    }
}

/// The events that come until `time` has passed.
pub async fn events_within(server: &mut Game, time: Duration) -> Vec<String> {
    let (mut events, deadline) = (Vec::new(), tokio::time::Instant::now() + time);
    while let Ok(Some(event)) = tokio::time::timeout_at(deadline, server.recv()).await {
        events.push(describe(&event));
    }
    events
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}
