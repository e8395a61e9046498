//! Builds the programs in programs/, each beside the code that is generated from the protocol.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::{csharp, typescript};
use netmsg_cli::model::Protocol;
use support::in_repository;
use support::mono::{Dotnet, Mono, Program};
use support::node::Node;
use support::tools::folder_in_target;
use tempfile::TempDir;

use crate::protocol::schema;

pub fn program(name: &str) -> PathBuf {
    in_repository("tests/managed/programs").join(name)
}

pub fn csharp_package() -> TempDir {
    let (folder, file) =
        (folder_in_target(), SchemaFile::from_json(&schema().to_json().unwrap()).unwrap());
    csharp::generate(&file, &csharp::Options::default()).unwrap().write_to(folder.path()).unwrap();
    folder
}

/// The C# program on Mono. Its first argument names the part to run.
pub fn mono() -> Option<Command> {
    static PROGRAM: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(
        PROGRAM
            .get_or_init(|| mono.compile(&[csharp_package().path(), &program("")], &[]))
            .command(),
    )
}

pub fn dotnet() -> Option<Command> {
    static PROGRAM: OnceLock<Program> = OnceLock::new();
    let dotnet = Dotnet::find()?;
    Some(PROGRAM.get_or_init(|| dotnet.compile(&[csharp_package().path(), &program("")])).command())
}

/// A folder with the TypeScript programs and their generated code.
pub struct Scripts {
    pub node: Node,
    pub folder: TempDir,
}

impl Scripts {
    pub fn new() -> Option<Self> {
        let node = Node::find()?;
        let folder = node.folder();
        let protocol = Protocol::from_json(&schema().to_json().unwrap()).unwrap();
        let package = typescript::generate(&protocol, &typescript::Options::default()).unwrap();
        package.write_to(&folder.path().join("generated")).unwrap();
        for source in fs::read_dir(program("")).unwrap().map(|entry| entry.unwrap().path()) {
            if source.extension().is_some_and(|extension| extension == "ts") {
                fs::copy(&source, folder.path().join(source.file_name().unwrap())).unwrap();
            }
        }
        Some(Self { node, folder })
    }

    pub fn command(&self, name: &str) -> Command {
        self.node.script(&self.folder.path().join(name))
    }
}
