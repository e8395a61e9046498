//! Schemas at and over the generator's limits.

use serde_json::{Map, json};

use crate::{Project, assert_refused, data, holding};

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
        (json!("u16"), "01", "needs 2 bytes, 1 left"),
        (json!("u8"), "0102", "1 byte left over"),
        (json!("char"), "00d80000", "0xd800 is not a Unicode scalar value"),
        (units, "ffffffff", "holds more than the limit of 4224 values"),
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

#[test]
fn a_default_may_nest_as_deep_as_a_message() {
    let next = json!({"option": {"box": {"named": "Link"}}});
    let default = "01".repeat(100) + "00";
    let fields = json!([{"name": "chain", "type": next, "default": default}]);
    let project = Project::with(
        json!({"A": {"sized": true, "shape": {"struct": fields}}, "Link": holding(next)}),
    );
    project.run(&[], 0);
    assert!(project.read("Runtime/Protocol/A.cs").contains(&"new Link { held = ".repeat(100)));
}
