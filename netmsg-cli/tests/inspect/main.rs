//! `netmsg decode` and `netmsg verify`.

mod agreement;
mod command;
mod hostile;
mod reassembly;
mod recorded;
mod run;
mod session;
