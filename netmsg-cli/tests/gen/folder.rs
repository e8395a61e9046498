//! What the command writes to its folder, and what it leaves alone.

use std::fs;

use serde_json::{Value, json};

use crate::{PLAYER, Project, data};

#[test]
fn the_package_has_its_manifests_and_guids_that_never_change() {
    let project = Project::generated();
    let json = |path| serde_json::from_str::<Value>(&project.read(path)).unwrap();
    assert_eq!(json("package.json")["name"], "com.netmsg.protocol");
    assert_eq!(json("Runtime/Netmsg.Protocol.asmdef")["name"], "Netmsg.Protocol");
    assert!(project.read("Runtime/Protocol.meta").contains("folderAsset: yes"));
    assert!(
        project
            .read(&format!("{PLAYER}.meta"))
            .contains("guid: e661a4ab5f9a563eb00da9e54b78aecc\n")
    );
    assert!(!project.out("Samples~.meta").exists());
}

#[test]
fn check_lists_what_is_stale_and_writes_nothing() {
    let project = Project::generated();
    assert_eq!(project.run(&["--check"], 0), "out is up to date\n");
    assert_eq!(project.run(&[], 0), "out: 0 files written, 0 removed\n");
    project.set_types(json!({"Player": data(&["mana"]), "Pet": data(&[])}));
    let said = project.run(&["--check"], 1);
    for line in [
        "stale: Runtime/Protocol/Player.cs",
        "missing: Runtime/Protocol/Pet.cs",
        "obsolete: Runtime/Protocol/Game.Item.cs",
    ] {
        assert!(said.lines().any(|found| found == line), "{said}");
    }
    assert!(project.read(PLAYER).contains("public byte hp;"));
    assert_eq!(project.run(&[], 0), "out: 3 files written, 2 removed\n");
    project.run(&["--check"], 0);

    let absent = Project::with(json!({}));
    absent.run(&["--check"], 1);
    assert!(!absent.out("").exists());
}

#[test]
fn a_windows_checkout_and_unitys_own_meta_files_are_not_stale() {
    let project = Project::generated();
    let saved = format!("\u{feff}{}", project.read(PLAYER).replace('\n', "\r\n"));
    fs::write(project.out(PLAYER), saved).unwrap();
    fs::write(project.out("Runtime.meta"), "fileFormatVersion: 2\nguid: 01\n").unwrap();
    project.run(&["--check"], 0);
}

#[test]
fn the_users_files_are_never_touched() {
    let project = Project::generated();
    let copy = "Runtime/Protocol/Copy.cs";
    fs::copy(project.out(PLAYER), project.out(copy)).unwrap();
    let own = ["Runtime/Protocol/Game.Item.cs", "Runtime/Player.Extra.cs", "Runtime/Gone.cs.meta"];
    own.iter().for_each(|path| fs::write(project.out(path), "mine").unwrap());

    project.set_types(json!({"Game.Item": data(&[]), "Added": data(&[])}));
    assert!(project.run(&[], 2).contains("Game.Item.cs was not written by netmsg"));
    assert!(project.out(PLAYER).exists() && !project.out("Runtime/Protocol/Added.cs").exists());

    project.set_types(json!({}));
    assert_eq!(project.run(&[], 0), "out: 0 files written, 2 removed\n");
    assert!(project.out(copy).exists() && own.iter().all(|path| project.read(path) == "mine"));
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    let project = Project::generated();
    for (path, reason) in [(PLAYER, "was not written by netmsg"), ("Runtime/Protocol", "is a link")]
    {
        let moved = project.0.path().join(path.replace('/', "-"));
        fs::rename(project.out(path), &moved).unwrap();
        std::os::unix::fs::symlink(moved, project.out(path)).unwrap();
        assert!(project.run(&[], 2).contains(reason));
    }
}

#[test]
fn a_webgl_plugin_has_its_meta_file_and_is_checked_and_removed_like_any_file() {
    let project = Project::generated();
    let plugin = "Runtime/Netmsg/NetWebSocket.jslib";
    let meta = project.read(&format!("{plugin}.meta"));
    assert!(
        meta.contains("PluginImporter:") && meta.contains("WebGL\n    second:\n      enabled: 1")
    );

    let older = project.read(plugin).replace("NetWebSocket.jslib", "Older.jslib");
    fs::write(project.out("Runtime/Netmsg/Older.jslib"), older).unwrap();
    fs::write(project.out(plugin), project.read(plugin) + "// edited\n").unwrap();
    let said = project.run(&["--check"], 1);
    assert!(
        said.contains(&format!("stale: {plugin}"))
            && said.contains("obsolete: Runtime/Netmsg/Older.jslib")
    );
    assert_eq!(project.run(&[], 0), "out: 1 file written, 1 removed\n");
}
