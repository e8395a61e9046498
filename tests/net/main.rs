//! Connections and servers, on loopback sockets and in-memory streams.

mod blocking;
mod cancellation;
#[path = "../support/cargo.rs"]
mod cargo;
mod codec;
mod connection;
mod examples;
mod pressure;
mod server;
mod support;
mod timers;
mod tls;
mod udp;
