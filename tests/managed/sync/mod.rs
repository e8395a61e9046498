//! `sync` and `sync_views`.

mod agreement;
mod datagrams;
mod game;
mod hostile;
mod memory;
mod players;
mod serving;
mod sizes;
mod views;
