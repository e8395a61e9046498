//! `netmsg import`, as a user runs it.

mod faults;
mod hostile;
mod outputs;
mod pdl;
mod spellings;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const COURSE: &str = include_str!("../../../tests/data/xml/course.xml");
const BOTH_OUTPUTS: [&str; 4] = ["--schema", "out.json", "--rust", "out.rs"];

/// A directory in which the command runs.
struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| fs::write(project.path(name), bytes).unwrap());
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_netmsg"));
        command.current_dir(&self.0).arg("import").args(args);
        command
    }

    fn succeed(&self, args: &[&str]) -> Output {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        output
    }

    /// What the command said, having exited with 2 and left no file behind.
    fn fail(&self, args: &[&str]) -> String {
        let before = self.listing();
        let output = self.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{}", text(&output.stderr));
        assert_eq!((self.listing(), text(&output.stdout)), (before, ""));
        text(&output.stderr).trim_end().into()
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// The declarations start on line 2.
fn in_root(declarations: &str) -> String {
    format!("<messages>\n{declarations}\n</messages>")
}

/// The schema and the source.
fn imported(xml: impl AsRef<[u8]>) -> (String, String) {
    let project = Project::with(&[("p.xml", xml.as_ref())]);
    project.succeed(&[&["p.xml"], &BOTH_OUTPUTS[..]].concat());
    (project.read("out.json"), project.read("out.rs"))
}

fn refusal(xml: impl AsRef<[u8]>) -> String {
    Project::with(&[("p.xml", xml.as_ref())]).fail(&[&["p.xml"], &BOTH_OUTPUTS[..]].concat())
}
