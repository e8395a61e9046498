//! Random versions, and the test of one message between two of them. The fuzz target uses it too.

use netmsg::Limits;
use netmsg::schema::model::{SchemaFile, Sender};
use netmsg::schema::translate::{Incoming, Level, Translate, Translator, compare};
use netmsg_cli::codec::{Codec, decode_value};
use netmsg_cli::model::{Protocol, Type};

use super::reference::Reference;
use crate::random::{Generator, MESSAGE};

/// Up to four versions, with up to four changes between two.
pub fn chain(seed: u64) -> (Sender, Vec<SchemaFile>) {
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

/// A version that is served, in the direction in which its message is sent.
pub struct Trial {
    pub from: Protocol,
    to: Protocol,
    sender: Sender,
    translator: Translator,
    may_fail: bool,
}

impl Trial {
    /// Each version of a random chain with each earlier one, or `None` where that is refused.
    pub fn of_chain(seed: u64) -> Vec<Option<Self>> {
        let (sender, files) = chain(seed);
        let pairs = (0..files.len()).flat_map(|newest| (0..newest).map(move |old| [newest, old]));
        let pairs = pairs.map(|pair| pair.map(|index| Protocol::new(&files[index]).unwrap()));
        let pairs =
            pairs.filter(|[current, old]| has_valid_values(current) && Codec::new(old).is_ok());
        let trial = |[current, old]: [Protocol; 2]| {
            let (comparison, is_outgoing) =
                (compare(&current, &old, &[]), sender == Sender::Server);
            let may_fail = !is_outgoing
                || comparison.findings.iter().any(|it| it.level == Level::Incompatible);
            let [from, to] = if is_outgoing { [current, old] } else { [old, current] };
            Some(Self { from, to, sender, translator: comparison.translator.ok()?, may_fail })
        };
        pairs.map(trial).collect()
    }

    /// Checks what becomes of `body`, and returns which kind of case that was.
    pub fn check(&self, body: &[u8]) -> Result<&'static str, String> {
        let (Self { from, to, .. }, is_outgoing) = (self, self.sender == Sender::Server);
        let [written, read] = [from, to].map(|protocol| protocol.type_named(MESSAGE).unwrap().id);
        let [writer, reader] = [from, to].map(|protocol| Codec::new(protocol).unwrap());
        let node = writer.decode(written, body);
        // A server writes each value in one way only. An old client may send anything.
        let body =
            node.as_ref().ok().filter(|_| is_outgoing).map_or(body.into(), |node| node.encode());
        let outcome = translate(&self.translator, self.sender, &body);
        let Ok(node) = node else { return Ok("invalid") };

        let value_of = |body: &Vec<u8>| reader.decode(read, body).ok().map(|node| node.encode());
        let target = Type::Named(read);
        let expected =
            Reference { from, to, is_outgoing }.value(&node, &target).as_ref().and_then(value_of);
        // A client gets a value or a goodbye, and never bytes that it cannot read.
        let is_right = outcome.as_ref().ok().and_then(value_of) == expected
            && (!is_outgoing || outcome.is_ok() == expected.is_some())
            && (self.may_fail || outcome.is_ok());
        match outcome {
            _ if !is_right => {
                Err(format!("{body:02x?} gave {outcome:02x?}, and not {expected:02x?}"))
            }
            _ if expected.is_none() => Ok("did not fit"),
            Ok(translated) if translated != body => Ok("changed"),
            _ => Ok("unchanged"),
        }
    }
}
