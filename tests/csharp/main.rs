//! Real compilers run the generated C#, against the Rust side. The C# half is in programs/.

mod behaviour;
mod deltas;
mod example;
mod interop;
mod names;
mod options;
mod vectors;

use std::path::PathBuf;
use std::sync::OnceLock;

use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::csharp::{Options, generate};
use serde_json::Value;
use tempfile::TempDir;

use support::mono::{Mono, Program, check_class};
use support::{
    arena, corners, delta_zoo, encoding_corners, encodings, foreign, in_repository, zoo,
};

fn program(name: &str) -> PathBuf {
    in_repository("tests/csharp/programs").join(name)
}

fn package_of(json: &str, options: &Options) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let schema = SchemaFile::from_json(json).unwrap();
    generate(&schema, options).unwrap().write_to(folder.path()).unwrap();
    folder
}

/// One package with all the protocols that the tests use.
fn test_package() -> TempDir {
    let to_value =
        |schema: Schema| serde_json::from_str::<Value>(&schema.to_json().unwrap()).unwrap();
    let mut merged = to_value(encodings::schema());
    let others = [
        corners::add_sets(Schema::new(netmsg::Framing::ID_LEN).with_set::<zoo::Zoo>()),
        encoding_corners::schema(),
        foreign::schema(),
        vectors::compact_schema(),
        deltas::odd_states::schema(),
        arena::schema(),
        delta_zoo::schema(),
    ];
    for mut other in others.map(to_value) {
        for part in ["sets", "types"] {
            merged[part].as_object_mut().unwrap().append(other[part].as_object_mut().unwrap());
        }
    }
    package_of(&merged.to_string(), &Options::default())
}

/// programs/Suite with that package, compiled once for Mono.
fn suite() -> Option<&'static Program> {
    static SUITE: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(SUITE.get_or_init(|| {
        mono.compile(&[test_package().path(), &check_class(), &program("Suite")], &[])
    }))
}
