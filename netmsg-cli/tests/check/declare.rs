//! Short ways to declare a schema, and to say what comparing two of them finds.

use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::check::{Breaks, Change, Kind, compare};
use netmsg_cli::model::Protocol;

pub const NEITHER: Breaks = Breaks::NEITHER;
pub const TO_NEW: Breaks = Breaks::OLD_TO_NEW;
pub const TO_OLD: Breaks = Breaks::NEW_TO_OLD;
pub const BOTH: Breaks = Breaks::BOTH;

/// The schema of one message with these fields, and the types that it holds.
macro_rules! schema {
    ({ $($fields:tt)* } $($types:item)*) => {{
        $(#[derive(netmsg::NetData)] $types)*
        set!([1 Msg { $($fields)* }])
    }};
}

/// The schema of a set with these messages, each after its id and any further keys.
macro_rules! set {
    ($([$id:literal $(($($keys:tt)*))? $name:ident { $($fields:tt)* }])*) => {{
        $(
            #[derive(netmsg::NetMessage)]
            #[msg(id = $id, no_registry $(, $($keys)*)?)]
            struct $name { $($fields)* }
        )*
        #[derive(netmsg::MessageSet)]
        enum Set { $($name($name)),* }
        $crate::declare::file(netmsg::schema::Schema::new(netmsg::Framing::ID_LEN).with_set::<Set>())
    }};
}

pub fn file(schema: Schema) -> SchemaFile {
    SchemaFile::from_json(&schema.to_json().unwrap()).unwrap()
}

/// The schema after some replacements in its JSON.
pub fn edited(schema: &SchemaFile, edits: &[(&str, &str)]) -> SchemaFile {
    let json = edits.iter().fold(schema.to_json(), |json, (from, to)| {
        assert!(json.contains(from), "{from} is not in {json}");
        json.replace(from, to)
    });
    SchemaFile::from_json(&json.replace("\"format\": 1", "\"format\": 2")).unwrap()
}

pub fn try_changes(old: &SchemaFile, new: &SchemaFile) -> anyhow::Result<Vec<Change>> {
    compare(&Protocol::new(old)?, &Protocol::new(new)?)
}

/// Asserts all the changes that are not notes.
#[track_caller]
pub fn finds(old: &SchemaFile, new: &SchemaFile, expected: &[(Kind, Breaks)]) {
    let mut changes = try_changes(old, new).unwrap();
    changes.retain(|change| !change.kind.is_note());
    let found: Vec<_> = changes.iter().map(|change| (change.kind, change.breaks)).collect();
    assert_eq!(found, expected, "{changes:#?}");
}

/// Asserts that nothing is found but notes, whichever version has shipped.
#[track_caller]
pub fn same_bytes(one: &SchemaFile, other: &SchemaFile) {
    finds(one, other, &[]);
    finds(other, one, &[]);
}

/// Asserts the place and text of every change.
#[track_caller]
pub fn says(old: &SchemaFile, new: &SchemaFile, expected: &[&str]) {
    let changes = try_changes(old, new).unwrap();
    let said: Vec<_> = changes.iter().map(|it| format!("{}: {}", it.place, it.what)).collect();
    assert_eq!(said, expected);
}
