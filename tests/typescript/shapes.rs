//! Rust's values look in TypeScript as docs/typescript.md says.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use netmsg::VecMap;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::{Value, json};
use support::hex;

use crate::vectors::check;

#[derive(NetData)]
#[msg(sized, tag = u8)]
enum Reward {
    Nothing,
    Gold(u128),
    Item {
        name: String,
    },
    #[msg(unknown)]
    Other(u8, Vec<u8>),
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Values {
    /// A `Uuid` in the test's schema, which has these bytes in the order of its text.
    id: [u8; 16],
    addresses: Vec<IpAddr>,
    server: SocketAddr,
    wait: Duration,
    cell: glam::I64Vec2,
    rewards: Vec<Reward>,
    outcomes: [Result<(), char>; 2],
    nested: [Option<Option<u8>>; 3],
    by_pair: BTreeMap<(u8, bool), u8>,
    by_float: VecMap<f32, u8>,
}

#[derive(MessageSet)]
enum All {
    Values(Values),
}

#[test]
fn each_kind_of_value_has_its_documented_form() {
    let id = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let addresses = ["192.0.2.1", "::", "::1", "2001:db8::", "2001:db8:0:1::ab", "1:2:3:4:5:6:7:8"];
    let item = Reward::Item { name: "Sword".into() };
    let ours = Values {
        id: hex::decode(id.replace('-', "")).unwrap().try_into().unwrap(),
        addresses: addresses.map(|text| text.parse().unwrap()).into(),
        server: "192.0.2.7:443".parse().unwrap(),
        wait: Duration::new(3, 999_999_999),
        cell: glam::I64Vec2::new(-1, 2),
        rewards: vec![Reward::Nothing, Reward::Gold(1 << 100), item, Reward::Other(9, vec![1, 2])],
        outcomes: [Ok(()), Err('🎮')],
        nested: [None, Some(None), Some(Some(5))],
        by_pair: [((1, true), 2)].into(),
        by_float: [(0.0, 1), (-0.0, 2)].into_iter().collect(),
    };
    let big = |value: i128| json!({ "$bigint": value.to_string() });
    let theirs = json!({
        "id": id,
        "addresses": addresses,
        "server": { "ip": "192.0.2.7", "port": 443 },
        "wait": { "seconds": big(3), "nanoseconds": 999_999_999 },
        "cell": { "x": big(-1), "y": big(2) },
        "rewards": [
            { "$kind": "Nothing" },
            { "$kind": "Gold", "0": big(1 << 100) },
            { "$kind": "Item", "name": "Sword" },
            { "$kind": "Other", "tag": 9, "bytes": { "$bytes": [1, 2] } },
        ],
        "outcomes": [{ "$kind": "Ok", "value": [] }, { "$kind": "Err", "error": "🎮" }],
        "nested": [null, { "value": null }, { "value": 5 }],
        "by_pair": [[[1, true], 2]],
        "by_float": [[0, 1], [{ "bits": "80000000" }, 2]],
    });
    let hex = hex::encode(netmsg::to_vec(&ours).unwrap());
    let schema = Schema::new(Framing::ID_LEN).with_set::<All>().to_json().unwrap();
    let mut schema: Value = serde_json::from_str(&schema).unwrap();
    schema["types"]["Values"]["shape"]["struct"][0]["type"] = "uuid".into();
    check(
        &schema.to_string(),
        &[json!({ "name": "values", "type": "Values", "value": theirs, "hex": hex })],
    );
}
