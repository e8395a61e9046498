//! `netmsg gen csharp`, as a user runs it. The workspace's tests/csharp compiles what it writes.

mod folder;
mod limits;
mod names;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const PLAYER: &str = "Runtime/Protocol/Player.cs";

struct Project(TempDir);

impl Project {
    fn with(types: Value) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.set_types(types);
        project
    }

    fn generated() -> Self {
        let project = Self::with(json!({"Player": data(&["hp"]), "Game.Item": data(&[])}));
        project.run(&[], 0);
        project
    }

    fn set_types(&self, types: Value) {
        let schema = json!({"format": 1, "sets": {}, "types": types});
        fs::write(self.0.path().join("schema.json"), schema.to_string()).unwrap();
    }

    fn out(&self, path: &str) -> PathBuf {
        self.0.path().join("out").join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.out(path)).unwrap()
    }

    /// All that the command printed, having exited with `status`.
    #[track_caller]
    fn run(&self, flags: &[&str], status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_netmsg"));
        command.current_dir(&self.0).args(["gen", "csharp", "schema.json", "--out", "out"]);
        let output = command.args(flags).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text
    }
}

fn data(fields: &[&str]) -> Value {
    let fields: Vec<_> = fields.iter().map(|name| json!({"name": name, "type": "u8"})).collect();
    json!({"shape": {"struct": fields}})
}

fn holding(ty: Value) -> Value {
    json!({"shape": {"struct": [{"name": "held", "type": ty}]}})
}

#[track_caller]
fn assert_refused(types: Value, reason: &str) {
    let project = Project::with(types);
    let said = project.run(&[], 2);
    assert!(said.contains(reason), "{said}");
    assert!(!project.out("").exists());
}
