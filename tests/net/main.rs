//! Connections and servers, on loopback sockets and in-memory streams.

mod admission;
mod blocking;
mod calls;
mod cancellation;
mod closing;
mod codec;
mod connection;
mod fairness;
mod handles;
mod live_game;
mod memory;
mod namespaces;
mod pauses;
mod pressure;
mod real_peers;
mod server;
mod simulation;
mod slots;
mod support;
mod timers;
mod tls;
mod udp;
mod websocket;
