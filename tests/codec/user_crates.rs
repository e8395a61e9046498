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
    // These change the one profile, so that the derive and its dependencies are built only once.
    let optimized = ["opt-level=3", "debug-assertions=false", "debug=false", "incremental=false"];
    let fat_lto = [&optimized[..], &["lto='fat'", "codegen-units=1", "strip=true"]].concat();
    for settings in [&[], &optimized[..], &fat_lto] {
        let flags = Vec::from_iter(settings.iter().map(|it| format!("--config=profile.dev.{it}")));
        let mut arguments = vec!["run", "--package", "server"];
        arguments.extend(flags.iter().map(String::as_str));
        assert_eq!(cargo(&arguments), "Login(1)\nHidden(2)\nLocal(3)\n", "{settings:?}");
    }
}

#[test]
fn a_no_std_crate_derives_and_splits() {
    assert_eq!(cargo(&["build", "--package", "embedded"]), "");
}
