//! A connection to one peer, over any stream.

mod driver;
mod halves;
mod open;
mod whole;

pub use self::halves::{RecvHalf, SendHalf};
pub use self::whole::Connection;
