//! The translator, on random chains of schemas, against a conversion by name.

mod reference;

use std::collections::BTreeMap;

use fastrand::Rng;
use netmsg::Limits;
use netmsg::schema::model::{SchemaFile, Sender};
use netmsg::schema::translate::{Incoming, Level, Translate, Translator, compare};
use netmsg_cli::codec::{Codec, decode_value};
use netmsg_cli::model::{Protocol, Type};

use self::reference::Reference;
use crate::random::{Generator, MESSAGE, Writer};

/// Up to four versions, with up to four changes between two.
fn chain(seed: u64) -> (Sender, Vec<SchemaFile>) {
    let (mut generator, mut versions) = (Generator::new(seed, seed.is_multiple_of(7)), Vec::new());
    let sender = if seed.is_multiple_of(2) { Sender::Client } else { Sender::Server };
    for _ in 0..generator.rng.usize(2..=4) {
        let version = generator.version(sender, &versions);
        versions.push(version);
        (0..generator.rng.usize(1..=4)).for_each(|_| generator.change_freely());
    }
    (sender, versions)
}

/// Whether each value in the attributes is one that a Rust expression could have given.
fn has_valid_values(protocol: &Protocol) -> bool {
    let is_valid = |ty: &Type, bytes: &Vec<u8>| decode_value(protocol, ty, bytes).is_ok();
    Codec::new(protocol).is_ok()
        && protocol.types.iter().all(|def| {
            let variants = def.as_enum().into_iter().flat_map(|shape| &shape.variants);
            let unknown = def.as_enum().and_then(|shape| shape.unknown.as_ref()?.fallback.as_ref());
            let mut fallbacks = variants.clone().flat_map(|it| &it.fallback).chain(unknown);
            let removed = variants.flat_map(|it| &it.removed).chain(&def.removed);
            def.fields().all(|field| field.added.iter().all(|bytes| is_valid(&field.ty, bytes)))
                && removed.flat_map(|it| &it.value).all(|(ty, bytes)| is_valid(ty, bytes))
                && fallbacks.all(|bytes| is_valid(&Type::Named(def.id), bytes))
        })
}

fn frame_of(body: &[u8]) -> Vec<u8> {
    [&1i32.to_le_bytes(), &(body.len() as i32).to_le_bytes(), body].concat()
}

/// The body that the reader gets, or why it gets none.
fn translate(translator: &Translator, sender: Sender, body: &[u8]) -> Result<Vec<u8>, String> {
    let (frame, mut out) = (frame_of(body), Vec::new());
    match sender {
        Sender::Server => translator.outgoing(&frame, &mut out).failure.map_or(Ok(()), Err)?,
        Sender::Client => match translator.incoming(&frame, &Limits::new(), &mut out) {
            Incoming::Unchanged => return Ok(body.into()),
            Incoming::Translated => {}
            Incoming::Bad(error) => return Err(error.to_string()),
            Incoming::Retired => panic!("nothing is retired"),
        },
    }
    assert_eq!(out, frame_of(&out[8..]));
    Ok(out.split_off(8))
}

type Tally = BTreeMap<&'static str, usize>;

fn try_values(seed: u64, sender: Sender, [current, old]: [&Protocol; 2], tally: &mut Tally) {
    let comparison = compare(current, old, &[]);
    let Ok(translator) = comparison.translator else {
        return *tally.entry("refused").or_default() += 1;
    };
    *tally.entry("served").or_default() += 1;
    let is_outgoing = sender == Sender::Server;
    let may_fail =
        !is_outgoing || comparison.findings.iter().any(|it| it.level == Level::Incompatible);
    let [from, to] = if is_outgoing { [current, old] } else { [old, current] };
    let [written, read] = [from, to].map(|protocol| protocol.type_named(MESSAGE).unwrap());
    let [writer, reader] = [from, to].map(|protocol| Codec::new(protocol).unwrap());
    let value_of = |body: &[u8]| reader.decode(read.id, body).ok().map(|node| node.encode());
    let (mut rng, target) = (Rng::with_seed(seed), Type::Named(read.id));
    for _ in 0..12 {
        let mut body = Writer::new(from, &mut rng, true).data(written);
        // An old client may leave out `default` fields, add bytes, or send anything at all.
        match rng.u8(..if is_outgoing { 1 } else { 6 }) {
            3 => body.truncate(rng.usize(..=body.len())),
            4 => body.push(rng.u8(..)),
            5 => rng.choice(&mut body).into_iter().for_each(|byte| *byte = rng.u8(..)),
            _ => {}
        }
        let outcome = translate(&translator, sender, &body);
        let Ok(node) = writer.decode(written.id, &body) else { continue };
        let expected =
            Reference { from, to, is_outgoing }.value(&node, &target).and_then(|it| value_of(&it));
        let context = || format!("seed {seed}, {}: {outcome:?}", hex::encode(&body));
        assert_eq!(outcome.as_ref().ok().and_then(|it| value_of(it)), expected, "{}", context());
        // A client gets a value or a goodbye, and never bytes that it cannot read.
        assert!(!is_outgoing || outcome.is_ok() == expected.is_some(), "{}", context());
        assert!(may_fail || outcome.is_ok(), "{}", context());
        let kind = match outcome {
            _ if expected.is_none() => "did not fit",
            Ok(translated) if translated != body => "changed",
            _ => "unchanged",
        };
        *tally.entry(kind).or_default() += 1;
    }
}

#[test]
fn what_is_served_arrives_as_a_conversion_by_name_gives_it() {
    let seeds = std::env::var("NETMSG_SEEDS").map_or(1_500, |seeds| seeds.parse().unwrap());
    let mut tally = Tally::new();
    for seed in 0..seeds {
        let (sender, files) = chain(seed);
        let versions = Vec::from_iter(files.iter().map(|file| Protocol::new(file).unwrap()));
        for (newest, current) in versions.iter().enumerate().filter(|it| has_valid_values(it.1)) {
            for old in versions[..newest].iter().filter(|old| Codec::new(old).is_ok()) {
                try_values(seed, sender, [current, old], &mut tally);
            }
        }
    }
    println!("{tally:?}");
    let counts =
        ["served", "refused", "changed", "unchanged", "did not fit"].map(|kind| tally[kind]);
    assert!(counts.iter().all(|&count| count as u64 > seeds / 2), "{tally:?}");
}

#[test]
fn check_fails_exactly_where_the_server_would() {
    let (folder, mut verdicts) = (tempfile::tempdir().unwrap(), [0, 0]);
    for seed in 0..60 {
        let (_, files) = chain(seed);
        let paths =
            Vec::from_iter((0..files.len()).map(|it| folder.path().join(format!("{it}.json"))));
        files
            .iter()
            .zip(&paths)
            .for_each(|(file, path)| std::fs::write(path, file.to_json()).unwrap());
        let versions = Vec::from_iter(files.iter().map(|file| Protocol::new(file).unwrap()));
        let (current, shipped) = versions.split_last().unwrap();
        let is_served = shipped.iter().all(|old| compare(current, old, &[]).translator.is_ok());

        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_netmsg"));
        command
            .arg("check")
            .arg(&paths[shipped.len()])
            .arg("--against")
            .args(&paths[..shipped.len()]);
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some((!is_served).into()), "seed {seed}: {output:?}");
        verdicts[usize::from(is_served)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}
