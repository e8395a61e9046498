//! Connections and servers, on loopback sockets and in-memory streams.

mod blocking;
mod cancellation;
mod codec;
mod connection;
mod pressure;
mod server;
mod support;
mod timers;
mod tls;
mod udp;
