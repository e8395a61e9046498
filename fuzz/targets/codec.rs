//! The schema-driven decoder against the derived code.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use netmsg_cli::codec::Codec;
use netmsg_cli::model::{Protocol, TypeId};
use netmsg_fuzz::encodings::Encodings;
use netmsg_fuzz::message::{self, ZooSet};
use netmsg_fuzz::zoo::Zoo;
use netmsg_fuzz::{ENCODINGS, ZOO};

static CODECS: LazyLock<[Codec; 2]> =
    LazyLock::new(|| [&*ZOO, &*ENCODINGS].map(|protocol| Codec::new(protocol).unwrap()));

fuzz_target!(|input: &[u8]| {
    compare::<Zoo>(&ZOO, CODECS[0], input);
    compare::<Encodings>(&ENCODINGS, CODECS[1], input);
});

fn compare<S: ZooSet>(protocol: &Protocol, codec: Codec, input: &[u8]) {
    let Some((id, body)) = message::from_input::<S>(input) else { return };
    let has_id = |ty: &&TypeId| protocol[**ty].message.unwrap().key.id == id;
    let Some(&ty) = protocol.sets[0].messages.iter().find(has_id) else { return };
    let derived = |body: &[u8]| S::from_frame(&message::frame(id, body));

    match (codec.decode(ty, body), derived(body)) {
        (Ok(node), Ok(value)) => {
            let (ours, theirs) = (node.encode(), netmsg::to_vec(&value).unwrap());
            message::assert_same(&value, &derived(&ours).unwrap());
            // Only the order of a map or set, and the bits of a packed quaternion, may differ.
            assert_eq!(ours.len(), theirs.len());
            assert_eq!(codec.decode(ty, &theirs).unwrap().encode(), theirs);
            assert!(node.span.as_ref().unwrap().end <= body.len());
            serde_json::to_writer(std::io::sink(), &node).unwrap();
        }
        (Err(fault), Err(_)) => assert!(fault.offset() <= body.len(), "{fault:?}"),
        (ours, theirs) => panic!("the schema gives {ours:?}, but derived code {theirs:?}"),
    }
}
