//! Reading captures. The input is read as a file, and is then the stream of a capture made here.

#![no_main]

use std::io::{self, Read};
use std::sync::LazyLock;

use etherparse::PacketBuilder;
use fastrand::Rng;
use libfuzzer_sys::fuzz_target;
use netmsg::Framing;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::inspect::{Catalog, Event, Filter, read_input};
use netmsg_cli::model::Protocol;
use netmsg_fuzz::{ZOO_JSON, game};

/// The protocol of the recorded captures, and the zoo under two framings that must be told apart.
static MIXED_SCHEMA: LazyLock<Protocol> = LazyLock::new(|| {
    let mut schema = SchemaFile::from_json(&game::schema()).unwrap();
    let zoo = SchemaFile::from_json(ZOO_JSON).unwrap();
    schema.types.extend(zoo.types);
    for (name, framing) in [("Zoo", Framing::ID_LEN), ("Grouped", Framing::LEN_GROUP_ID)] {
        let mut set = zoo.sets["Zoo"].clone();
        set.framing = framing.into();
        schema.sets.insert(name.into(), set);
    }
    Protocol::new(&schema).unwrap()
});
static MIXED: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&MIXED_SCHEMA, None).unwrap());
static ZOO: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&netmsg_fuzz::ZOO, None).unwrap());

fuzz_target!(|input: &[u8]| {
    let mut rng = Rng::with_seed(input.iter().map(|&byte| u64::from(byte)).sum());

    // A pipe cuts a file where it likes. A raw stream's guesses may depend on that; packets' may not.
    let (start, rest) = input.split_at(rng.usize(..=input.len()));
    let in_packets = |source: &mut dyn Read| {
        read(&MIXED, source).into_iter().filter(|seen| seen.is_in_packet).collect::<Vec<_>>()
    };
    assert_eq!(in_packets(&mut start.chain(rest)), in_packets(&mut &input[..]));

    // Half of the streams go inside WebSocket. So do those that could be taken for HTTP or TLS.
    let is_plain = rng.bool() && !matches!(input.first(), Some(22 | b'A'..=b'Z'));
    let carried = if is_plain { input.into() } else { in_websocket(input, &mut rng) };
    let seen = read(&ZOO, &mut &scrambled(&carried, &mut rng)[..]);
    let mut seen = seen.into_iter().map(|seen| (seen.offset, seen.what));
    let mut offset = 0;
    for frame in Framing::ID_LEN.frames(input) {
        let expected = frame.clone().map(|frame| (frame.id(), frame.body().to_vec()));
        assert_eq!(seen.next(), Some((Some(offset), expected.map_err(|error| error.to_string()))));
        // What follows a bad header is a search, which takes hints from the packets' bounds.
        let Ok(frame) = frame else { return };
        offset += (Framing::ID_LEN.header_len() + frame.body().len()) as u64;
    }
    assert_eq!(seen.next(), None);
});

#[derive(Debug, PartialEq)]
struct Seen {
    is_in_packet: bool,
    offset: Option<u64>,
    /// A frame's id and body, or a loss.
    what: Result<(i32, Vec<u8>), String>,
}

fn read(catalog: &Catalog, source: &mut dyn Read) -> Vec<Seen> {
    let mut seen = Vec::new();
    let _refusal = read_input(catalog, &Filter::default(), source, &mut |origin, event| {
        let what = match event {
            Event::Message(reading) => Ok((reading.message.key.id, reading.body.to_vec())),
            Event::Unknown { key, body, .. } => Ok((key.id, body.to_vec())),
            Event::Loss(text) => Err(text),
            Event::Encrypted => Err("encrypted".into()),
            Event::Control(..)
            | Event::UnknownState { .. }
            | Event::Overhead(_)
            | Event::Note(_) => return io::Result::Ok(()),
        };
        seen.push(Seen { is_in_packet: origin.packet.is_some(), offset: origin.offset, what });
        Ok(())
    });
    seen
}

fn in_websocket(stream: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n".to_vec();
    for payload in stream.chunks(rng.usize(1..126)) {
        let mask = rng.u32(..).to_le_bytes();
        bytes.extend([0x82, 0x80 | payload.len() as u8].into_iter().chain(mask));
        bytes.extend(payload.iter().zip(mask.iter().cycle()).map(|(byte, mask)| byte ^ mask));
    }
    bytes
}

/// A pcap file of one connection, whose segments overlap, repeat and come in any order.
fn scrambled(stream: &[u8], rng: &mut Rng) -> Vec<u8> {
    let longest = rng.usize(1..=1400).min(stream.len() / rng.usize(1..=8) + 1);
    let (mut spans, mut start) = (Vec::new(), 0);
    while start < stream.len() {
        let end = stream.len().min(start + rng.usize(1..=longest));
        for _ in 0..rng.usize(1..=2) {
            let mut overlap = || rng.usize(..20) * usize::from(rng.bool());
            spans.push(start.saturating_sub(overlap())..stream.len().min(end + overlap()));
        }
        start = end;
    }
    spans.chunks_mut(1 << rng.u8(..8)).for_each(|window| rng.shuffle(window));

    // Sequence numbers often wrap inside the stream.
    let (syn, has_fin) = (u32::MAX - rng.u32(..=2 * stream.len() as u32), rng.bool());
    let tcp =
        |sequence| PacketBuilder::ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64).tcp(2, 1, sequence, 1);
    let segments = spans.into_iter().map(|span| {
        let tcp = tcp(syn.wrapping_add(1 + span.start as u32));
        (if has_fin && span.end == stream.len() { tcp.fin() } else { tcp }, &stream[span])
    });

    // The link is BSD loopback, which puts the address family before each packet.
    let mut file = [0xa1b2_c3d4, 0x4_0002, 0, 0, 0xffff, 0u32].map(u32::to_le_bytes).concat();
    for (headers, bytes) in [(tcp(syn).syn(), &[][..])].into_iter().chain(segments) {
        let len = 4 + headers.size(bytes.len()) as u32;
        file.extend([0, 0, len, len, 2].map(u32::to_le_bytes).concat());
        headers.write(&mut file, bytes).unwrap();
    }
    file
}
