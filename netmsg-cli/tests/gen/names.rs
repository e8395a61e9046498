//! The names in generated code, and the flags that change them.

use serde_json::json;

use crate::{PLAYER, Project, assert_refused, data};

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
fn global_types_that_hide_unitys_get_a_warning_that_names_the_flag() {
    let project =
        Project::with(json!({"Input": data(&[]), "Pose": data(&[]), "Game.Color": data(&[])}));
    let said = project.run(&[], 0);
    assert!(
        said.contains("`Input` hides UnityEngine.Input, `Pose` hides UnityEngine.Pose"),
        "{said}"
    );
    assert!(said.contains("--namespace") && !said.contains("Color"), "{said}");
    assert!(!project.run(&["--namespace", "Game"], 0).contains("warning"));
}

#[test]
fn fields_that_collide_in_a_style_are_refused() {
    let project = Project::with(json!({"Player": data(&["max_hp", "maxHp", "writing"])}));
    project.run(&[], 0);
    assert!(
        project
            .run(&["--field-names", "pascal"], 2)
            .contains("`max_hp` and `maxHp` are both `MaxHp`")
    );
    project.set_types(json!({"Player": data(&["writing", "player", "_"])}));
    project.run(&["--field-names", "pascal"], 0);
    assert!(
        ["byte Writing_;", "byte Player_;", "byte _;"]
            .iter()
            .all(|field| project.read(PLAYER).contains(field))
    );
}

#[test]
fn the_names_of_base_classes_and_methods_are_checked() {
    let project = Project::with(json!({"Player": data(&["GetId"])}));
    assert!(project.run(&["--id-method", "GetId"], 2).contains("--own-base-classes"));
    for (flag, name, reason) in [
        ("--id-method", "Get Id", "is not the name of a C# method"),
        ("--data-class", "A..B", "is not the name of a C# class"),
        ("--data-class", "Player", "`Player` has the name of a base class"),
        ("--write-method", "WriteTo", "already use the name `WriteTo`"),
        ("--write-method", "GetID", "three different names"),
    ] {
        assert!(project.run(&["--own-base-classes", flag, name], 2).contains(reason), "{name}");
    }
    project.run(&["--own-base-classes", "--id-method", "GetId"], 0);
    assert!(project.read(PLAYER).contains("public byte GetId_;"));
}

#[test]
fn the_constants_of_maxes_never_collide() {
    let bounded = |name| json!({"shape": {"struct": [{"name": name, "type": {"string": {"len": "u8", "max": 9}}}]}});
    let project = Project::with(json!({"A": bounded("b_c"), "A_b": bounded("c")}));
    project.run(&["--namespace", "Game"], 0);
    let maxes = project.read("Runtime/Netmsg/NetMax.cs");
    assert!(maxes.contains("const int A_b_c = 9;") && maxes.contains("const int A_b_c_ = 9;"));
}
