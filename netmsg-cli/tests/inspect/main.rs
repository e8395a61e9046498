//! `netmsg decode` and `netmsg verify`.

mod agreement;
mod command;
mod hostile;
mod links;
mod missing;
mod packets;
mod reassembly;
mod recorded;
mod run;
mod session;
