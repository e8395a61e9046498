//! Real compilers run the generated C#, against the Rust side. The C# half is in programs/.

mod behaviour;
mod example;
mod interop;
mod lan;
mod names;

use std::path::PathBuf;
use std::sync::OnceLock;

use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::csharp::{Options, generate};
use tempfile::TempDir;

use support::mono::{Mono, Program};
use support::{corners, in_repository, zoo};

fn program(name: &str) -> PathBuf {
    in_repository("tests/csharp/programs").join(name)
}

fn package_of(json: &str, options: &Options) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let schema = SchemaFile::from_json(json).unwrap();
    generate(&schema, options).unwrap().write_to(folder.path()).unwrap();
    folder
}

/// The package of the zoo and the corners.
fn test_package() -> TempDir {
    let schema = Schema::new(netmsg::Framing::ID_LEN).with_set::<zoo::Zoo>();
    package_of(&corners::add_sets(schema).to_json().unwrap(), &Options::default())
}

/// programs/Suite with that package, compiled once for Mono.
fn suite() -> Option<&'static Program> {
    static SUITE: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(SUITE.get_or_init(|| mono.compile(&[test_package().path(), &program("Suite")], &[])))
}
