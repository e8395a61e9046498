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
mod pauses;
mod pressure;
mod server;
mod simulation;
mod support;
mod timers;
mod tls;
mod udp;
mod websocket;
