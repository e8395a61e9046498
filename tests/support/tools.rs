//! Runs programs that a machine may lack. Where one is missing, the test says that it was skipped.
//! With the variable `CI` set, it fails instead.

use std::io::{self, Write};
use std::process::Command;
use std::{env, fs, thread};

use tempfile::TempDir;

/// Returns `found`. If that is `None`, reports that the test is skipped because it needs `what`.
pub fn or_skip<T>(found: Option<T>, what: &str) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("CI").is_none(), "CI needs {what}");
        let test = thread::current().name().unwrap_or("a test").to_owned();
        // Not `eprintln!`, which the test harness hides when a test passes.
        let _ = writeln!(io::stderr(), "SKIPPED {test}: it needs {what}");
    }
    found
}

/// Whether `program` is installed.
pub fn starts(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(
        output.status.success(),
        "{:?}: {}\n{out}{errors}",
        command.get_program(),
        output.status
    );
    out.replace("\r\n", "\n")
}

/// A temporary folder under target/. For what a static holds, since a static is never dropped.
pub fn folder_in_target() -> TempDir {
    let parent = env::current_exe().unwrap().with_file_name("tmp");
    fs::create_dir_all(&parent).unwrap();
    tempfile::tempdir_in(parent).unwrap()
}
