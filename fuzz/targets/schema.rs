//! Schema files, through all that reads one.

#![no_main]

use fastrand::Rng;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use netmsg::schema::model::SchemaFile;
use netmsg::schema::translate;
use netmsg_cli::check::compare;
use netmsg_cli::codec::Codec;
use netmsg_cli::generate::{csharp, typescript};
use netmsg_cli::inspect::{Catalog, Filter, read_input};
use netmsg_cli::model::{Protocol, TypeDef};
use netmsg_fuzz::{ZOO, mutate};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::in_place(mutate::json, data, size, max_size, seed)
        .unwrap_or_else(|| fuzzer_mutate(data, size, max_size))
});

fuzz_target!(|input: &[u8]| -> Corpus {
    let Ok(text) = str::from_utf8(input) else { return Corpus::Reject };
    let Ok(file) = SchemaFile::from_json(text) else { return Corpus::Keep };
    assert_eq!(SchemaFile::from_json(&file.to_json()).unwrap(), file);
    let schema = Protocol::new(&file).unwrap();

    let changes = compare(&schema, &schema).unwrap();
    assert!(changes.is_empty(), "a schema differs from itself: {}", changes[0].what);
    drop(compare(&ZOO, &schema));
    if schema.version.is_some() {
        translate::compare(&schema, &schema, &[]).translator.unwrap();
        drop(translate::compare(&schema, &ZOO, &[]));
    }

    let packages = [
        csharp::generate(&file, &csharp::Options::default()),
        typescript::generate(&schema, &typescript::Options::default()),
    ];
    for package in packages.into_iter().flatten() {
        for path in package.files.keys() {
            let is_inside = path.split(['/', '\\']).all(|part| !["", ".", ".."].contains(&part));
            assert!(is_inside, "{path} leaves the package");
        }
    }

    let mut rng = Rng::with_seed(input.len() as u64);
    if let Ok(codec) = Codec::new(&schema) {
        schema.types.iter().for_each(|def| round_trip(&codec, def, &small_numbers(&mut rng)));
    }
    if let Ok(catalog) = Catalog::new(&schema, None) {
        let stream = small_numbers(&mut rng);
        read_input(&catalog, &Filter::default(), &mut &stream[..], &mut |_, _| Ok(())).unwrap();
    }
    Corpus::Keep
});

/// Bytes that most types accept, as counts, tags and flags.
fn small_numbers(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(..200)).map(|_| rng.u8(..16).saturating_sub(13)).collect()
}

fn round_trip(codec: &Codec, def: &TypeDef, body: &[u8]) {
    let Ok(node) = codec.decode(def.id, body) else { return };
    let bytes = node.encode();
    assert_eq!(codec.decode(def.id, &bytes).unwrap().encode(), bytes, "{} from {body:?}", def.name);
}
