//! Builds the crates in tests/codec/users, as their owners would.

use std::process::Command;

fn cargo(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .args(["--quiet", "--manifest-path", "users/Cargo.toml", "--target-dir"])
        .arg(concat!(env!("CARGO_TARGET_TMPDIR"), "/users"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_library_crates_messages_register_in_debug_release_and_fat_lto() {
    for profile in ["dev", "release", "lto"] {
        let printed = cargo(&["run", "--package", "server", "--profile", profile]);
        assert_eq!(printed, "Login(1)\nHidden(2)\nLocal(3)\n", "{profile}");
    }
}

#[test]
fn a_no_std_crate_derives_and_splits() {
    assert_eq!(cargo(&["build", "--package", "embedded"]), "");
}
