//! `netmsg decode` and `netmsg verify`.

mod agreement;
mod command;
mod game;
mod hostile;
mod reassembly;
mod recorded;
mod run;
#[allow(dead_code)]
#[path = "../../../tests/support/zoo.rs"]
mod zoo;
