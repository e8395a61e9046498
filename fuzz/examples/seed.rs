//! Fills `corpus/` from the repository's test files, and from random values of the zoos.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use netmsg::Framing;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::import::{Source, import};
use netmsg_fuzz::delta_zoo::{bytes_of, series, session};
use netmsg_fuzz::encodings::Encodings;
use netmsg_fuzz::zoo::{Random, Zoo};
use netmsg_fuzz::{DELTAS_JSON, ENCODINGS_JSON, ZOO, ZOO_JSON, game, message};
use support::sync::{Series, bodies};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

fn main() {
    let messages: Vec<_> = (0..200).map(|seed| Zoo::random(&mut Rng::with_seed(seed))).collect();
    for target in ["derived", "codec"] {
        let encoded = (0..200).map(|seed| Encodings::random(&mut Rng::with_seed(seed)));
        let encoded = encoded.map(|message| message::to_input(&message));
        write(target, messages.iter().map(message::to_input).chain(encoded));
    }

    let deltas = |seed| session(seed).take(3).map(|(update, _)| bytes_of(&update.state));
    write("delta", (0..100).map(|seed| with_lengths(deltas(seed))));

    let synced = (0..100).map(|seed| Series::random::<Zoo>(&ZOO, seed, 3).frames);
    let states = (0..50).map(|seed| bodies(series(seed).take(3)));
    write("sync", synced.chain(states).map(with_lengths));

    let vectors: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/data/vectors/discovery.json")).unwrap();
    let vectors = vectors["vectors"].as_array().unwrap().iter();
    write("discovery", vectors.map(|it| hex::decode(it["hex"].as_str().unwrap()).unwrap()));

    let streams = messages.chunks(4).zip([Framing::ID_LEN, Framing::LEN_GROUP_ID].repeat(10));
    let streams = streams.map(|(messages, framing)| {
        let mut stream = Vec::new();
        messages.iter().for_each(|message| framing.write(message, &mut stream).unwrap());
        stream
    });
    write("capture", files("netmsg-cli/tests/inspect/captures").into_iter().chain(streams));

    let xml = [files("tests/data/xml"), files("tests/import/xml")].concat();
    let imported = xml.iter().filter_map(|xml| import(&[Source::new("f.xml", xml)]).ok());
    let whole = [ZOO_JSON, ENCODINGS_JSON, DELTAS_JSON, &game::schema()]
        .map(|json| SchemaFile::from_json(json).unwrap());
    let schemas = (imported.map(|protocol| protocol.schema))
        .chain(whole.clone())
        .chain(whole.iter().flat_map(one_for_each_message));
    write("schema", schemas.map(|schema| serde_json::to_vec(&schema).unwrap()));
    write("import", xml);
}

fn with_lengths(pieces: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let with_length = |piece: Vec<u8>| [&(piece.len() as u16).to_le_bytes(), &piece[..]].concat();
    pieces.into_iter().flat_map(with_length).collect()
}

/// Small schemas run faster.
fn one_for_each_message(whole: &SchemaFile) -> Vec<SchemaFile> {
    let messages = whole.sets.values().flat_map(|set| &set.messages);
    messages.map(|message| with_only(whole, message)).collect()
}

fn with_only(whole: &SchemaFile, message: &str) -> SchemaFile {
    let mut schema = whole.clone();
    schema.sets.values_mut().for_each(|set| set.messages.retain(|name| name == message));
    // The first pass frees the types that only other messages use.
    for name in whole.types.keys().chain(whole.types.keys()) {
        let mut smaller = schema.clone();
        smaller.types.remove(name);
        schema = if smaller.validate().is_ok() { smaller } else { schema };
    }
    schema
}

fn files(folder: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(Path::new(PACKAGE).join("..").join(folder)).unwrap();
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn write(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Path::new(PACKAGE).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
    }
}
