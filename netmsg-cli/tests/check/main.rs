//! `netmsg check`.

mod changes;
mod mutation;
mod truth;
