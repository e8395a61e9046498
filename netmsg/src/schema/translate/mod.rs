//! Translates messages between the current version of a protocol and a shipped one.
//!
//! `plan` pairs the two versions' messages, fields and variants, and writes `steps` that turn the
//! bytes of one into those of the other. `simplify` shortens them, and `machine` runs them. No value is
//! decoded unless its bytes change.

mod bounds;
mod findings;
mod machine;
mod messages;
mod plan;
mod simplify;
mod steps;
mod translator;
mod versions;

pub use self::findings::{Finding, Level};
pub use self::translator::Translator;
pub use self::versions::{Comparison, compare};
pub use crate::frame::translation::{Incoming, Outgoing, Translate};
