//! `netmsg check`.

#[macro_use]
mod declare;

mod command;
mod encodings;
mod fields;
mod random;
mod sets;
mod translation;
mod truth;
