//! Managed connections: in Rust, C# and TypeScript, in simulated time and over real sockets.

mod adopted;
mod browser;
mod by_hand;
mod datagrams;
mod endings;
mod hostile;
mod inspecting;
mod players;
mod protocol;
mod proxy;
mod real_links;
mod rust_clients;
mod schemas;
mod serving;
mod simulation;
mod sync;
mod timers;
mod versions;
