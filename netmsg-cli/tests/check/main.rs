//! `netmsg check`.

mod changes;
mod mutation;
mod truth;
#[allow(dead_code)]
#[path = "../../../tests/support/zoo.rs"]
mod zoo;
