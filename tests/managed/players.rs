//! Builds the programs in programs/, each beside the code that is generated from the protocol.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::{csharp, typescript};
use netmsg_cli::model::Protocol;
use support::in_repository;
use support::mono::{Dotnet, Mono, Program, check_class};
use support::node::Node;
use support::tools::folder_in_target;
use tempfile::TempDir;

use crate::protocol::schema;
use crate::serving::{PEM, soon};

pub fn program(name: &str) -> PathBuf {
    in_repository("tests/managed/programs").join(name)
}

pub fn csharp_package(schema: &Schema) -> TempDir {
    let (folder, file) =
        (folder_in_target(), SchemaFile::from_json(&schema.to_json().unwrap()).unwrap());
    csharp::generate(&file, &csharp::Options::default()).unwrap().write_to(folder.path()).unwrap();
    folder
}

/// The C# program on Mono. Its first argument names the part to run.
pub fn mono() -> Option<Command> {
    static PROGRAM: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(
        PROGRAM
            .get_or_init(|| {
                mono.compile(&[csharp_package(&schema()).path(), &check_class(), &program("")], &[])
            })
            .command(),
    )
}

pub fn dotnet() -> Option<Command> {
    static PROGRAM: OnceLock<Program> = OnceLock::new();
    let dotnet = Dotnet::find()?;
    Some(
        PROGRAM
            .get_or_init(|| {
                dotnet.compile(&[csharp_package(&schema()).path(), &check_class(), &program("")])
            })
            .command(),
    )
}

/// Lets a C# program find netmsg-native, which cargo builds beside this test.
pub fn with_native_library(mut command: Command) -> Command {
    let folder = std::env::current_exe().unwrap().with_file_name("");
    command.env("LD_LIBRARY_PATH", &folder).env("DYLD_LIBRARY_PATH", &folder);
    command
}

/// A folder with the TypeScript programs and their generated code.
pub struct Scripts {
    pub node: Node,
    pub folder: TempDir,
}

impl Scripts {
    pub fn new() -> Option<Self> {
        Self::of(&schema(), &program(""))
    }

    pub fn of(schema: &Schema, sources: &Path) -> Option<Self> {
        let node = Node::find()?;
        let folder = node.folder();
        let protocol = Protocol::from_json(&schema.to_json().unwrap()).unwrap();
        let package = typescript::generate(&protocol, &typescript::Options::default()).unwrap();
        package.write_to(&folder.path().join("generated")).unwrap();
        for source in fs::read_dir(sources).unwrap().map(|entry| entry.unwrap().path()) {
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

/// A process that is killed if the test ends first.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command.env("CHAIN", &PEM.0).env("KEY", &PEM.1).stdout(Stdio::piped()).spawn().unwrap(),
        )
    }

    /// Waits for its successful end, and returns its lines.
    pub async fn lines(&mut self) -> Vec<String> {
        let output = BufReader::new(self.0.stdout.take().unwrap());
        let reading = tokio::task::spawn_blocking(|| output.lines().map(Result::unwrap).collect());
        let lines = soon(reading).await.unwrap();
        assert!(self.0.wait().unwrap().success());
        lines
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
