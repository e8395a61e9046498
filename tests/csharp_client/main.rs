//! The C# client and LAN browser, run by Mono and .NET. The C# half of each test is in programs/.

mod behaviour;
mod certificates;
mod guide;
mod lan;
mod protocol;
mod servers;
mod transports;
mod unity_tls;
mod webgl;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::csharp::{Options, generate};
use support::in_repository;
use support::mono::{Dotnet, Mono, Program, check_class};
use support::tools::folder_in_target;
use tempfile::TempDir;

fn program(name: &str) -> PathBuf {
    in_repository("tests/csharp_client/programs").join(name)
}

/// The generated package of `protocol`.
fn package() -> &'static Path {
    static PACKAGE: LazyLock<TempDir> = LazyLock::new(|| {
        let folder = folder_in_target();
        let schema = SchemaFile::from_json(&protocol::schema().to_json().unwrap()).unwrap();
        generate(&schema, &Options::default()).unwrap().write_to(folder.path()).unwrap();
        folder
    });
    PACKAGE.path()
}

/// programs/Suite, compiled once for Mono.
fn suite() -> Option<&'static Program> {
    static SUITE: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(SUITE.get_or_init(|| mono.compile(&[package(), &check_class(), &program("Suite")], &[])))
}

#[test]
fn dotnet_passes_the_same_checks() {
    let Some(dotnet) = Dotnet::find() else { return };
    let suite = &dotnet.compile(&[package(), &check_class(), &program("Suite")]);
    behaviour::run_all(suite);
    transports::run_all(suite);
    certificates::check_private_roots(suite, &["tls", "wss"]);
}
