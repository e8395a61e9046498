use netmsg::prelude::*;

#[derive(NetData)]
#[msg(removed(hp))]
struct StillThere { hp: u8 }

#[derive(NetData)]
struct WasLive { #[msg(was = "mp")] hp: u8, mp: u8 }

#[derive(NetData)]
#[msg(removed(life))]
struct Twice { #[msg(was = "life")] hp: u8 }

#[derive(NetData)]
struct Unquoted { #[msg(was = life)] hp: u8 }

#[derive(NetData)]
struct NoNames { #[msg(was = [])] hp: u8 }

#[derive(NetData)]
#[msg(removed(armor: u16))]
struct NoValue;

#[derive(NetData)]
#[msg(removed(armor = 0))]
struct NoType;

#[derive(NetData)]
#[msg(removed = "armor")]
struct NoList;

#[derive(NetData)]
#[msg(removed(armor: u16 = "none"))]
struct WrongValue;

#[derive(NetData)]
#[msg(removed(when: std::time::Instant = std::time::Instant::now()))]
struct CannotBeSent;

#[derive(NetData)]
struct WrongAdded { #[msg(added = "none")] hp: u8 }

#[derive(NetData)]
struct NoDefault { #[msg(added)] hp: std::num::NonZeroU8 }

#[derive(NetData)]
struct NotSent { #[msg(skip, added)] hp: u8 }

#[derive(NetData)]
struct WidenedValue { #[msg(widened = true)] hp: u8 }

#[derive(NetData)]
#[msg(was = "Old")]
struct OnType;

#[derive(NetData)]
struct OnField { #[msg(removed(armor))] hp: u8, #[msg(fallback = 0)] mp: u8 }

#[derive(NetData)]
#[msg(removed(Gone: u8 = 0))]
enum VariantWithValue { A }

#[derive(NetData)]
enum Fallbacks { #[msg(fallback = Self::A)] A }

#[derive(NetData)]
enum WrongFallback { A, #[msg(fallback = 0)] B }

#[derive(NetData)]
enum RenamedUnknown { #[msg(unknown, was = "Rest")] Other(i32) }

#[derive(NetMessage)]
#[msg(id = 1)]
struct Ping;

#[derive(MessageSet)]
enum InSet { #[msg(was = "Pong")] Ping(Ping) }

fn main() {}
