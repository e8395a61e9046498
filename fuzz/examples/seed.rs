//! Fills `corpus/` from the repository's test files, and from random values of the zoo.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use netmsg::Framing;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::import::{Source, import};
use netmsg_fuzz::zoo::{Random, Zoo};
use netmsg_fuzz::{ZOO_SCHEMA, game, message};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

fn main() {
    let messages: Vec<_> = (0..200).map(|seed| Zoo::random(&mut Rng::with_seed(seed))).collect();
    for target in ["derived", "codec"] {
        write(target, messages.iter().map(message::to_input));
    }

    let vectors: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/vectors/discovery.json")).unwrap();
    let vectors = vectors["vectors"].as_array().unwrap().iter();
    write("discovery", vectors.map(|it| hex::decode(it["hex"].as_str().unwrap()).unwrap()));

    let streams = messages.chunks(4).zip([Framing::ID_LEN, Framing::LEN_GROUP_ID].repeat(10));
    let streams = streams.map(|(messages, framing)| {
        let mut stream = Vec::new();
        messages.iter().for_each(|message| framing.write(message, &mut stream).unwrap());
        stream
    });
    write("capture", files("netmsg-cli/tests/inspect/captures").into_iter().chain(streams));

    let xml = [files("tests/xml"), files("tests/import/xml")].concat();
    let imported = xml.iter().filter_map(|xml| import(&[Source::new("f.xml", xml)]).ok());
    let schemas = (imported.map(|protocol| protocol.schema))
        .chain([ZOO_SCHEMA.clone(), SchemaFile::from_json(&game::schema()).unwrap()])
        .chain(ZOO_SCHEMA.sets["Zoo"].messages.iter().map(|name| zoo_with_only(name)));
    write("schema", schemas.map(|schema| serde_json::to_vec(&schema).unwrap()));
    write("import", xml);
}

/// Small schemas run faster.
fn zoo_with_only(message: &str) -> SchemaFile {
    let mut schema = ZOO_SCHEMA.clone();
    schema.sets.get_mut("Zoo").unwrap().messages = vec![message.into()];
    // The first pass frees the types that only other messages use.
    for name in ZOO_SCHEMA.types.keys().chain(ZOO_SCHEMA.types.keys()) {
        let mut smaller = schema.clone();
        smaller.types.remove(name);
        schema = SchemaFile::from_json(&smaller.to_json()).unwrap_or(schema);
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
