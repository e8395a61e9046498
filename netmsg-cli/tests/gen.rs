//! `netmsg gen csharp`, as a user runs it. The workspace's tests/csharp compiles what it writes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Map, Value, json};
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
fn own_base_classes_leave_no_assembly_and_a_namespace_is_for_types_without_one() {
    let project = Project::generated();
    project.run(&["--own-base-classes", "--namespace", "My.Net"], 0);
    for gone in
        ["package.json", "Runtime/Netmsg.Protocol.asmdef", "Runtime/BaseMsg.cs.meta", PLAYER]
    {
        assert!(!project.out(gone).exists(), "{gone}");
    }
    assert!(project.read("Runtime/Protocol/My.Net.Player.cs").contains("namespace My.Net\n"));
    assert!(project.read("Runtime/Protocol/Game.Item.cs").contains("namespace Game\n"));
}

#[test]
fn names_that_collide_are_refused_with_both() {
    let empty = data(&[]);
    assert_refused(json!({"P": data(&["a-b", "a_b"])}), "type `P`: `a-b` and `a_b` are both `a_b`");
    assert_refused(json!({"P": data(&["Writing", "Writing_"])}), "`Writing` and `Writing_`");
    assert_refused(json!({"Page<u8>": empty, "PageOfU8": empty}), "`Page<u8>` and `PageOfU8`");
    assert_refused(json!({"Item": empty, "ITEM": empty}), "`ITEM` and `Item` differ only by case");
    assert_refused(
        json!({"Gear": empty, "Gear.Stats": empty}),
        "`Gear` is also the namespace of `Gear.Stats`",
    );
    assert_refused(
        json!({"../../x": empty}),
        "type `../../x`: a part of its name or namespace is empty",
    );
    assert_refused(json!({"x".repeat(300): empty}), "more than 200 bytes");
}

#[test]
fn a_name_is_never_a_path_or_a_device() {
    let project = Project::with(json!({"/etc\\x:y": data(&[]), "Aux.Item": data(&[])}));
    project.run(&[], 0);
    assert!(project.out("Runtime/Protocol/_etc_x_y.cs").exists());
    assert!(project.out("Runtime/Protocol/Aux-.Item.cs").exists());
}

#[test]
fn sizes_and_defaults_beyond_reason_are_refused() {
    let array = json!({"array": {"item": "unit", "count": u64::MAX}});
    assert_refused(json!({"A": holding(array)}), "type `A`: one value takes more than");
    let doubling = (0..80).map(|level| {
        let next =
            if level == 79 { json!("unit") } else { json!({"named": format!("T{}", level + 1)}) };
        (format!("T{level}"), holding(json!({"tuple": [next, next]})))
    });
    assert_refused(doubling.collect::<Map<_, _>>().into(), "one value takes more than");

    let units = json!({"list": {"item": "unit", "len": "u32"}});
    for (ty, default, reason) in [
        (json!("u16"), "01", "its bytes end too soon"),
        (json!("u8"), "0102", "bytes are left over"),
        (json!("char"), "00d80000", "0xd800 is not a Unicode scalar value"),
        (units, "ffffffff", "it has too many empty parts"),
    ] {
        let fields = json!([{"name": "f", "type": ty, "default": default}]);
        let types = json!({"A": {"sized": true, "shape": {"struct": fields}}});
        assert_refused(types, &format!("the default of `f`: {reason}"));
    }
}

#[test]
fn a_long_chain_of_types_needs_no_deep_stack() {
    let link = |at: u32| (format!("T{at}"), holding(json!({"named": format!("T{}", at + 1)})));
    let types: Map<_, _> = (0..5_000).map(link).chain([("T5000".into(), data(&[]))]).collect();
    let said = Project::with(types.into()).run(&["--check"], 1);
    assert!(said.contains("missing: Runtime/Protocol/T5000.cs"));
}
