//! The schema-driven decoder against the derived code.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use netmsg::prelude::*;
use netmsg_cli::inspect::codec::Codec;
use netmsg_fuzz::zoo::Zoo;
use netmsg_fuzz::{ZOO_SCHEMA, message};

static CODEC: LazyLock<Codec> = LazyLock::new(|| Codec::new(&ZOO_SCHEMA).unwrap());

fuzz_target!(|input: &[u8]| {
    let Some((id, body)) = message::from_input(input) else { return };
    let has_id = |name: &&String| ZOO_SCHEMA.types[*name].message.unwrap().id == id;
    let Some(name) = ZOO_SCHEMA.sets["Zoo"].messages.iter().find(has_id) else { return };
    let derived = |body: &[u8]| Zoo::from_frame(&message::frame(id, body));

    match (CODEC.decode(name, body), derived(body)) {
        (Ok(node), Ok(value)) => {
            let (ours, theirs) = (node.encode(), netmsg::to_vec(&value).unwrap());
            message::assert_same(&value, &derived(&ours).unwrap());
            // Only the order of a map or set may differ.
            assert_eq!(ours.len(), theirs.len());
            assert_eq!(CODEC.decode(name, &theirs).unwrap().encode(), theirs);
            assert!(node.span.as_ref().unwrap().end <= body.len());
            serde_json::to_writer(std::io::sink(), &node).unwrap();
        }
        (Err(fault), Err(_)) => assert!(fault.offset() <= body.len(), "{fault:?}"),
        (ours, theirs) => panic!("the schema gives {ours:?}, but derived code {theirs:?}"),
    }
});
