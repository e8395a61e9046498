//! `decode --sizes`, and maps in `decode`.

use std::collections::BTreeMap;

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{Delta, DeltaEncoder, UnknownFrame};
use support::sync::{ToServer, bodies, encoder_of, frames};

use crate::run::netmsg;

#[derive(NetData, NetDelta, Clone)]
struct Unit {
    noise: u32,
    steady: u32,
    name: String,
}

#[derive(NetData, NetDelta, Clone)]
struct World {
    #[msg(len = varint)]
    units: BTreeMap<u8, Unit>,
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Whole(World);

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
struct Changes(Delta<World>);

#[derive(MessageSet)]
enum ServerMsg {
    Whole(Whole),
    Changes(Changes),
}

fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ToServer>()
        .with_server_set::<ServerMsg>()
        .with_version("1")
}

/// The count of units passes 127, where it grows by a byte.
fn worlds() -> impl Iterator<Item = World> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..20).map(move |tick| {
        let unit = |key| (key, Unit { noise: rng.u32(..), steady: tick, name: "Ann".into() });
        World { units: (0..127 + tick as u8 % 2).map(unit).collect() }
    })
}

/// The count and the bytes of each place. They must add up to the input, with the largest first.
fn sizes(input: &[u8]) -> BTreeMap<String, (u64, u64)> {
    let lines = netmsg("decode", &schema().to_json().unwrap(), &["-", "--sizes", "--json"], input)
        .assert(0, "")
        .lines();
    let bytes = Vec::from_iter(lines.iter().map(|line| line["bytes"].as_u64().unwrap()));
    assert!(
        bytes.iter().sum::<u64>() == input.len() as u64 && bytes.is_sorted_by(|a, b| a >= b),
        "{lines:?}"
    );
    let rows = lines.iter().zip(bytes);
    rows.map(|(line, bytes)| {
        (line["place"].as_str().unwrap().into(), (line["count"].as_u64().unwrap(), bytes))
    })
    .collect()
}

#[test]
fn an_ordinary_field_costs_its_own_bytes() {
    let input = Vec::from_iter(worlds().take(2).flat_map(|world| Whole(world).to_frame().unwrap()));
    let expected = [
        ("Whole", (2, 16)),
        ("Whole.0.units", (2, 3 + 255)),
        ("Whole.0.units.name", (255, 255 * 7)),
        ("Whole.0.units.noise", (255, 255 * 4)),
        ("Whole.0.units.steady", (255, 255 * 4)),
    ];
    assert_eq!(sizes(&input), expected.map(|(place, size)| (place.into(), size)).into());
    let table = netmsg("decode", &schema().to_json().unwrap(), &["-", "--sizes"], &input);
    table
        .assert(0, "1785  43.5%         -       255  #########             Whole.0.units.name")
        .assert(0, "4099 100.0%");
}

#[test]
fn in_deltas_and_synced_states_a_field_costs_its_changes() {
    let states = bodies(worlds().map(Whole)).into_iter().map(|body| (body, 1));
    let synced = frames(&encoder_of(&schema(), "Whole"), 1, states).into_iter();
    let synced = Vec::from_iter(
        synced.flat_map(|body| UnknownFrame::new(0, i32::MAX, body).to_frame().unwrap()),
    );
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    let deltas = Vec::from_iter(worlds().flat_map(|world| {
        let mut latest = encoder.push(&world).unwrap();
        let delta = latest.delta_since(baseline.replace(latest.sequence()));
        Changes(delta).to_frame().unwrap()
    }));
    for (input, message) in [(synced, "Whole"), (deltas, "Changes")] {
        let sizes = sizes(&input);
        let [noise, steady, name] =
            ["noise", "steady", "name"].map(|field| sizes[&format!("{message}.0.units.{field}")]);
        // A name is sent for each of the first 127 units, and for the one that comes ten times.
        assert!(noise.0 == 2550 && (4 * 2550..6 * 2550).contains(&noise.1), "{sizes:?}");
        assert!(
            steady.1 < 2550 && name.0 == 137 && (3 * 137..5 * 137).contains(&name.1),
            "{sizes:?}"
        );
    }
}

#[test]
fn a_map_shows_its_keys_and_values() {
    let units = [(7, Unit { noise: 1, steady: 2, name: "Ann".into() })].into();
    let (schema, input) = (schema().to_json().unwrap(), Whole(World { units }).to_frame().unwrap());
    netmsg("decode", &schema, &["-"], &input)
        .assert(0, "    units: 1 item\n      7: Unit\n        noise: 1\n");
    let run = netmsg("decode", &schema, &["-", "--bytes"], &input);
    assert_eq!(
        run.assert(0, "key: 7").assert(0, "value: Unit").shown_bytes(),
        hex::encode(&input[8..])
    );
}
