//! What the targets share: the protocols of the tests, and mutators that keep a file's syntax.

#[allow(unused, reason = "only the protocol is wanted")]
#[path = "../../netmsg-cli/tests/inspect/game.rs"]
pub mod game;
pub mod message;
pub mod mutate;
#[path = "../../tests/support/zoo.rs"]
pub mod zoo;

use std::sync::LazyLock;

use netmsg::schema::model::SchemaFile;

pub static ZOO_SCHEMA: LazyLock<SchemaFile> = LazyLock::new(|| {
    SchemaFile::from_json(include_str!("../../tests/vectors/zoo.schema.json")).unwrap()
});
