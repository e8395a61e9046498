//! `netmsg decode` and `netmsg verify`.

mod agreement;
mod command;
mod deltas;
mod encodings;
mod hostile;
mod links;
mod missing;
mod packets;
mod reassembly;
mod recorded;
mod run;
mod senders;
mod session;
mod sizes;
mod synced;
mod tags;
mod websocket;
