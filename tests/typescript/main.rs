//! Node and Chromium run the generated TypeScript, against the Rust side. The TypeScript half is in
//! programs/.

mod agreement;
mod behaviour;
mod deltas;
mod game;
mod guide;
mod names;
mod project;
mod server;
mod shapes;
mod sockets;
mod vectors;
