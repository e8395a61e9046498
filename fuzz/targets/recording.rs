//! `decode` on a managed server's recording: several links, with any control frames, states and datagrams.

#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use etherparse::PacketBuilder;
use libfuzzer_sys::fuzz_target;
use netmsg::{ToFrame, UnknownFrame};
use netmsg_cli::inspect::{Catalog, Filter, Sizes, read_input};
use netmsg_cli::model::Protocol;
use support::sync::{Arena, bodies, encoder_of, frames, schema};

static PROTOCOL: LazyLock<Protocol> =
    LazyLock::new(|| Protocol::from_json(&schema().to_json().unwrap()).unwrap());
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&PROTOCOL, None).unwrap());

/// A table and some states of a small world.
static STATES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let worlds = support::arena::trace(1).take(7).map(|mut world| {
        world.entities = world.entities.into_iter().take(3).collect();
        Arena(world)
    });
    frames(&encoder_of(&schema(), "Arena"), 21, bodies(worlds).into_iter().map(|body| (body, 1)))
});

#[derive(Arbitrary, Debug)]
struct Packet<'a> {
    link: u8,
    is_from_client: bool,
    is_datagram: bool,
    /// The bytes before it that the file lacks.
    gap: Option<u8>,
    payload: Payload<'a>,
}

#[derive(Arbitrary, Debug)]
enum Payload<'a> {
    Raw(&'a [u8]),
    Control(&'a [u8]),
    Greeting,
    Resume { token: u8, received: u8 },
    Welcome { token: u8, received: u8 },
    State { index: u8, number_and_back: Option<(u8, u8)>, flipped_bit: Option<u16> },
}

impl Payload<'_> {
    fn encode(&self) -> Vec<u8> {
        let position = |at: u8| u64::from(at).to_le_bytes();
        let body = match *self {
            Self::Raw(bytes) => return bytes.into(),
            Self::Control(body) => body.into(),
            Self::Greeting => {
                [&[1, 1, 3][..], &PROTOCOL.version.as_ref().unwrap().fingerprint, b"\x011"].concat()
            }
            Self::Resume { token, received } => {
                [&[2, 1][..], &[token % 4; 16], &position(received)].concat()
            }
            Self::Welcome { token, received } => {
                [&[3, 1][..], &[token % 4; 16], &[1; 4], &position(received)].concat()
            }
            Self::State { index, number_and_back, flipped_bit } => {
                let mut body = STATES[usize::from(index) % STATES.len()].clone();
                if let Some(bit) = flipped_bit.map(|bit| usize::from(bit) % (8 * body.len())) {
                    body[bit / 8] ^= 1 << (bit % 8);
                }
                [
                    number_and_back
                        .map_or(vec![], |(number, back)| vec![10, number, 0, 0, 0, back]),
                    body,
                ]
                .concat()
            }
        };
        UnknownFrame::new(0, i32::MAX, body).to_frame().unwrap()
    }
}

fuzz_target!(|packets: Vec<Packet>| {
    let mut file = [0xa1b2_c3d4, 0x0004_0002, 0, 0, 0xffff, 101].map(u32::to_le_bytes).concat();
    let mut sequences = [[None; 2]; 4];
    for Packet { link, is_from_client, is_datagram, gap, payload } in packets {
        let mut ends = [[1; 16], *b"\xfdnetmsg\0\0\0\0\0\0\0\0\0"];
        ends[1][15] = link % 4;
        ends.rotate_left(usize::from(!is_from_client));
        let (ip, payload, mut packet) =
            (PacketBuilder::ipv6(ends[0], ends[1], 64), payload.encode(), Vec::new());
        let next = &mut sequences[usize::from(link % 4)][usize::from(is_from_client)];
        let sequence = next.unwrap_or(0) + u32::from(gap.unwrap_or(0));
        match (is_datagram, is_from_client, *next) {
            (true, ..) => ip.udp(1, 1).write(&mut packet, &payload),
            (_, true, None) => ip.tcp(1, 1, sequence, 1).syn().write(&mut packet, &payload),
            (_, false, None) => ip.tcp(1, 1, sequence, 1).syn().ack(1).write(&mut packet, &payload),
            _ => ip.tcp(1, 1, sequence, 1).write(&mut packet, &payload),
        }
        .unwrap();
        if !is_datagram {
            *next = Some(sequence + payload.len() as u32 + u32::from(next.is_none()));
        }
        file.extend(
            [0, 0, packet.len() as u32, packet.len() as u32].map(u32::to_le_bytes).concat(),
        );
        file.extend(packet);
    }

    let (mut sizes, mut total, mut rows) = (Sizes::default(), 0, Vec::new());
    read_input(&CATALOG, &Filter::default(), &mut &file[..], &mut |origin, event| {
        sizes.add(origin, &event);
        total += origin.len as u64;
        Ok(())
    })
    .unwrap();
    sizes.write_json(&mut rows).unwrap();
    let rows = serde_json::Deserializer::from_slice(&rows).into_iter::<serde_json::Value>();
    assert_eq!(rows.map(|row| row.unwrap()["bytes"].as_u64().unwrap()).sum::<u64>(), total);
});
