//! Runs the workspace's programs as a user does.

use std::process::Command;

pub fn cargo_run(args: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    // Set for this test by cargo. Build scripts watch them, and would run again each time.
    let is_of_test =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_of_test)) {
        cargo.env_remove(name);
    }
    cargo.current_dir(crate::in_repository("")).args(["run", "--quiet"]).args(args);
    cargo
}
