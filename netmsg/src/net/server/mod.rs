//! Many clients, one game loop.
//!
//! The `acceptor` takes connections through their handshakes, and enters them in `shared`. Each
//! client then has a `task` that moves bytes between its stream and its `link`. The game loop
//! (`game_loop`) takes frames from the links in `rounds`, decodes them itself, and queues replies in
//! `clients`.

mod acceptor;
mod batch;
mod builder;
mod clients;
mod event;
mod frame_queue;
mod game_loop;
mod handle;
mod lifecycle;
mod link;
mod outbox;
mod peer;
mod queries;
mod reader;
mod recipients;
mod relay;
mod rounds;
mod sending;
mod shared;
mod slots;
mod spawner;
mod stats;
mod task;
mod throttle;
#[cfg(feature = "websocket")]
mod websocket;

pub use self::builder::ServerBuilder;
pub use self::event::{ClientId, DisconnectReason, Event};
pub use self::game_loop::Server;
pub use self::handle::ServerHandle;
pub use self::peer::{Peer, Transport};
pub use self::recipients::Recipients;
pub use self::stats::{ClientStats, Departures, ServerStats};
