//! Hostile names and docs still give C# that compiles.

use std::fs;

use netmsg_cli::generate::csharp::Options;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::package_of;
use support::mono::{Dotnet, Mono};

const NAMES: &str = "class int await var nameof dynamic value Writing Reading GetID Equals WriteTo \
    System Netmsg UnityEngine BaseMsg NetWriter Wire Frame Action List Dictionary Exception Socket \
    Array Math Vector3 Kind Variant fields Framing Received reader writer at error held count \
    other hash obj key message Enums Aux value__ 9lives a-b ../up 玩家 ValueTuple Serializable \
    source data copier bytes delta state New Copy CopyFrom Result DeltaReader Apply \
    NetMax TimeSpan Vector2Int RequestId";

const DOC: &str =
    "*/ </summary> & \u{2028}class Evil {\r#error no\u{85}\0\u{202e} \\u000a ]]>\n\n/ x";

/// Each name as a struct, an enum of either sort, a namespace, a field, a variant, a set, the state
/// of a delta and a constant.
fn hostile_package() -> TempDir {
    let names: Vec<_> = NAMES.split(' ').collect();
    let field = |name: &str, ty: Value| json!({"name": name, "doc": DOC, "type": ty});
    let (mut types, mut sets) = (Map::new(), Map::new());
    let header =
        json!({"header": [{"id": "u8"}, {"len": "u8"}], "len_covers": "body", "max_body": 99});
    let all = |ty: Value| Vec::from_iter(names.iter().map(|name| field(name, ty.clone())));
    for (id, name) in names.iter().enumerate().filter(|(_, name)| !name.contains('.')) {
        let (plain, union, inner) =
            (format!("E.{name}"), format!("U.{name}"), format!("N.{name}.{name}"));
        let plain_ty = json!({"named": plain});
        let variants = json!([{"name": name, "doc": DOC, "tag": 1}]);
        types.insert(
            plain,
            json!({"doc": DOC, "shape": {"enum": {"tag": "u8", "variants": variants}}}),
        );
        let variants = json!([{"name": name, "doc": DOC, "tag": 0, "fields": [field(name, plain_ty.clone())]}]);
        types
            .insert(union.clone(), json!({"shape": {"enum": {"tag": "u8", "variants": variants}}}));
        let keys = json!({"list": {"item": {"named": union}, "kind": "set", "len": "u8"}});
        let fields = json!([
            field(name, keys),
            field("at3", json!("vec3")),
            field("at4", json!("duration"))
        ]);
        let def = json!({"message": {"id": id}, "delta": true, "shape": {"struct": fields}});
        types.insert(inner.clone(), def);
        let fields = json!([field(name, plain_ty), field("inner", json!({"named": inner}))]);
        types.insert(
            (*name).into(),
            json!({"doc": DOC, "message": {"id": 200}, "shape": {"struct": fields}}),
        );
        sets.insert(
            format!("S.{name}"),
            json!({"doc": DOC, "framing": header, "messages": [name, inner]}),
        );
    }
    types.insert("E.Every".into(), json!({"shape": {"struct": all(json!({"named": "E.Action"}))}}));
    let variants = json!([{"name": "All", "tag": 0, "fields": all(json!("u8"))}]);
    types.insert(
        "Page<(u8, [Vec<i8>; 2]), -1>".into(),
        json!({"shape": {"enum": {"tag": "i64", "variants": variants}}}),
    );
    let states = names.iter().filter(|name| !name.contains('.'));
    let deltas =
        states.map(|name| field(name, json!({"delta": {"named": format!("N.{name}.{name}")}})));
    types.insert("E.Deltas".into(), json!({"shape": {"struct": Vec::from_iter(deltas)}}));
    let bounded = all(json!({"string": {"len": "u8", "max": 9}}));
    types.insert("E.Bounded".into(), json!({"shape": {"struct": bounded}}));
    let constants: Map<_, _> =
        names.iter().map(|name| ((*name).into(), json!({"string": DOC}))).collect();
    let schema = json!({"format": 2, "sets": sets, "types": types, "constants": constants});
    package_of(&schema.to_string(), &Options::default())
}

#[test]
fn hostile_names_compile_and_run_on_mono() {
    let Some(mono) = Mono::find() else { return };
    let package = hostile_package();
    let user = "class User { static void Main() {
        System.Console.Write(new @class { class_ = E.@class.@class }.Writing().Length);
        System.Console.Write(new Writing_ { Writing__ = E.Writing.Writing }.Writing().Length);
        System.Console.Write(new PageOfTupleOfU8AndArrayOfVecOfI8And2AndMinus1().AsAll.a_b);
    } }";
    fs::write(package.path().join("User.cs"), user).unwrap();
    assert_eq!(mono.compile(&[package.path()], &[]).run(&[], ""), "28280");
}

#[test]
fn hostile_names_and_docs_build_on_dotnet() {
    let Some(dotnet) = Dotnet::find() else { return };
    dotnet.check_library(&[hostile_package().path()]);
}
