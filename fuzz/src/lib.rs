//! What the targets share: the protocols of the tests, and mutators that keep a file's syntax.

pub mod message;
pub mod mutate;

use std::sync::LazyLock;

use netmsg::schema::model::SchemaFile;
pub use support::{game, zoo};

pub static ZOO_SCHEMA: LazyLock<SchemaFile> = LazyLock::new(|| {
    SchemaFile::from_json(include_str!("../../tests/vectors/zoo.schema.json")).unwrap()
});
