//! Many clients, one game loop.
//!
//! The `acceptor` takes a connection through `admission` and its `handshakes`, and enters it in `shared`.
//! It is then a `session`, whose task moves bytes between its stream and its core. On a managed server,
//! `greetings` then decides whether the session is a new client or the next link of an old one. The game loop
//! (`game_loop`) takes frames from the sessions in `rounds`, decodes them itself, and queues replies in
//! `clients`.

mod acceptor;
mod admission;
mod batch;
mod bucket;
mod builder;
mod clients;
mod event;
mod game_loop;
mod greetings;
mod handle;
#[cfg(feature = "tls")]
mod handshake_queue;
#[cfg(any(feature = "tls", feature = "websocket"))]
mod handshakes;
mod latecomers;
mod lifecycle;
mod memory;
mod pacing;
mod peer;
mod queries;
mod recipients;
mod rounds;
mod sending;
mod session;
mod shared;
#[cfg(all(test, feature = "derive", feature = "webtransport"))]
mod simulation;
mod slots;
mod stats;
mod sync;
mod tickets;
mod translations;
#[cfg(feature = "websocket")]
mod websocket;
#[cfg(feature = "webtransport")]
mod webtransport;

pub use self::builder::ServerBuilder;
pub use self::event::{ClientId, DisconnectReason, Event};
pub use self::game_loop::Server;
pub use self::handle::ServerHandle;
pub use self::peer::{Peer, Transport};
pub use self::recipients::Recipients;
pub use self::stats::{ClientStats, Departures, ServerStats};
