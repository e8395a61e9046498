use std::collections::BTreeMap;

use netmsg::prelude::*;

#[derive(NetData)]
struct NotAMessage { #[msg(view)] hands: BTreeMap<u8, u8> }

#[derive(NetMessage)]
#[msg(id = 1)]
struct NoName(#[msg(view)] BTreeMap<u8, u8>);

#[derive(NetMessage)]
#[msg(id = 2)]
struct NotAMap { #[msg(view)] hands: Vec<u8> }

#[derive(NetMessage)]
#[msg(id = 3)]
struct Skipped { #[msg(view, skip)] hands: BTreeMap<u8, u8> }

#[derive(NetMessage)]
#[msg(id = 4)]
struct Table { #[msg(view)] hands: BTreeMap<u8, u8> }

#[derive(NetMessage)]
#[msg(id = 5)]
struct Nested { table: Table }

fn main() {}
