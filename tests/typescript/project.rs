//! A temporary folder with generated code beside a copy of programs/, as in a user's project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use netmsg::schema::Schema;
use netmsg_cli::generate::typescript::{Options, generate};
use netmsg_cli::model::Protocol;
use support::in_repository;
use support::node::Node;
use support::tools::succeed;
use tempfile::TempDir;

pub struct Project {
    pub node: Node,
    folder: TempDir,
}

impl Project {
    /// Returns `None`, and skips the test, without Node.
    pub fn of(schema: &Schema) -> Option<Self> {
        Self::of_json(&schema.to_json().unwrap(), &Options::default())
    }

    pub fn of_json(schema: &str, options: &Options) -> Option<Self> {
        let node = Node::find()?;
        let project = Self { folder: node.folder(), node };
        let package = generate(&Protocol::from_json(schema).unwrap(), options).unwrap();
        package.write_to(&project.path("generated")).unwrap();
        for entry in fs::read_dir(in_repository("tests/typescript/programs")).unwrap() {
            let source = entry.unwrap().path();
            if source.is_file() {
                let code = options.import_extension.apply(&fs::read_to_string(&source).unwrap());
                fs::write(project.path(source.file_name().unwrap()), code).unwrap();
            }
        }
        Some(project)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// The command that runs one of the programs in Node.
    pub fn command(&self, program: &str) -> Command {
        self.node.script(&self.path(program))
    }

    /// Runs a program to a successful end, and returns its standard output.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str], input: &str) -> String {
        self.write("input.txt", input);
        let input = fs::File::open(self.path("input.txt")).unwrap();
        succeed(self.command(program).args(arguments).stdin(input))
    }

    /// Type-checks the generated folder and these programs, with the repository's strict options
    /// and then `overrides`.
    #[track_caller]
    pub fn check_types(&self, programs: &[&str], overrides: serde_json::Value) {
        let files = [&["generated/index.ts"], programs].concat();
        let base = in_repository("tsconfig.json");
        let config = serde_json::json!({ "extends": base, "compilerOptions": overrides, "files": files, "include": [] });
        self.write("tsconfig.json", &config.to_string());
        succeed(self.node.tool("tsc").arg("--project").arg(self.path("tsconfig.json")));
    }

    /// Runs the linter on the generated folder.
    #[track_caller]
    pub fn lint(&self) {
        // The linter passes over whatever git ignores, which includes all of target/.
        let outside = tempfile::tempdir().unwrap();
        let mut pending = vec![PathBuf::new()];
        let mut count = 0;
        while let Some(relative) = pending.pop() {
            let source = self.path("generated").join(&relative);
            if source.is_dir() {
                fs::create_dir_all(outside.path().join(&relative)).unwrap();
                pending.extend(
                    fs::read_dir(source).unwrap().map(|it| relative.join(it.unwrap().file_name())),
                );
            } else {
                fs::copy(source, outside.path().join(relative)).unwrap();
                count += 1;
            }
        }
        let mut oxlint = self.node.tool("oxlint");
        oxlint.current_dir(&outside).args(["--deny-warnings", "--format=default", "--config"]);
        let report = succeed(oxlint.arg(in_repository(".oxlintrc.json")));
        assert!(report.contains(&format!("on {count} files")), "{report}");
    }
}
