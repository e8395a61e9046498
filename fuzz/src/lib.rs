//! What the targets share: the protocols of the tests, and mutators that keep a file's syntax.

pub mod message;
pub mod mutate;

use std::sync::LazyLock;

use netmsg_cli::model::Protocol;
pub use support::{delta_zoo, encodings, game, zoo};

pub const ZOO_JSON: &str = include_str!("../../tests/data/vectors/zoo.schema.json");
pub const ENCODINGS_JSON: &str = include_str!("../../tests/data/vectors/encodings.schema.json");
pub const DELTAS_JSON: &str = include_str!("../../tests/data/vectors/deltas.schema.json");

pub static ZOO: LazyLock<Protocol> = LazyLock::new(|| Protocol::from_json(ZOO_JSON).unwrap());
pub static ENCODINGS: LazyLock<Protocol> =
    LazyLock::new(|| Protocol::from_json(ENCODINGS_JSON).unwrap());
pub static DELTAS: LazyLock<Protocol> = LazyLock::new(|| Protocol::from_json(DELTAS_JSON).unwrap());
