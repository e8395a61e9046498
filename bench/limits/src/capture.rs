//! `netmsg decode` and `netmsg verify`, on captures and hex. The packets only ever go to files.

use std::fs::File;

use etherparse::{IpFragOffset, IpNumber, Ipv4Header, PacketBuilder};
use netmsg::net::{BlockingClient, Config, Server};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use support::sync::{Arena, ToClient, ToServer};
use tempfile::NamedTempFile;

use crate::command::{decode, file, path, sizes, verify};
use crate::runtime::{Player, SEGMENT, players};
use crate::tables::{Growth, Heap, MIB, Refusals};

const SERVER: [u8; 4] = [127, 0, 0, 1];
const LINK_RAW_IP: u32 = 101;
const UPGRADE: &[u8] = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\n";

#[derive(MessageSet)]
enum ClientMsg {
    Player(Player),
}

fn schema() -> NamedTempFile {
    let schema = file("");
    Schema::new(Framing::ID_LEN).with_set::<ClientMsg>().write(schema.path()).unwrap();
    schema
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn pcap(packets: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let mut bytes = words(&[0xa1b2_c3d4, 0x0004_0002, 0, 0, 65_535, LINK_RAW_IP]);
    for packet in packets {
        bytes.extend(words(&[0, 0, packet.len() as u32, packet.len() as u32]));
        bytes.extend(packet);
    }
    bytes
}

/// The bytes at `offset` in a client's stream. Its first segment is also its SYN.
fn segment(client: usize, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let ip = PacketBuilder::ipv4((0x7f01_0000 + client as u32).to_be_bytes(), SERVER, 64);
    let tcp = match offset {
        0 => ip.tcp(50_000, 8080, 0, 1024).syn(),
        _ => ip.tcp(50_000, 8080, offset as u32 + 1, 1024),
    };
    let mut packet = Vec::new();
    tcp.write(&mut packet, bytes).unwrap();
    packet
}

fn connection(stream: &[u8]) -> Vec<Vec<u8>> {
    let chunks = stream.chunks(SEGMENT).enumerate();
    chunks.map(|(index, chunk)| segment(0, index * SEGMENT, chunk)).collect()
}

fn in_websocket(stream: &[u8]) -> Vec<u8> {
    let messages = stream
        .chunks(125)
        .flat_map(|payload| [&[0x82, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat());
    UPGRADE.iter().chain(b"\r\n").copied().chain(messages).collect()
}

/// A late part of a datagram whose other parts never come.
fn fragment(id: u16) -> Vec<u8> {
    let mut header = Ipv4Header::new(8, 64, IpNumber::UDP, SERVER, SERVER).unwrap();
    header.identification = id;
    header.fragment_offset = IpFragOffset::try_new(8000).unwrap();
    [&header.to_bytes()[..], &[0; 8]].concat()
}

/// What a server records of one client that is sent the arena.
fn recording(ticks: usize) -> NamedTempFile {
    let (recording, config) =
        (file(""), Config::new().with_schema(&support::sync::schema()).unwrap());
    let recorded = config.clone().with_recording(recording.path()).unwrap();
    let mut server =
        Server::<ToServer, ToClient>::bind_on_thread("127.0.0.1:0", &recorded).unwrap();
    let mut client =
        BlockingClient::<ToClient, ToServer>::connect_with(server.local_addr(), &config).unwrap();
    while server.try_recv().is_none() {}
    for world in support::arena::trace(1).take(ticks) {
        server.to_all().sync(&Arena(world)).unwrap();
        server.flush();
        client.recv().unwrap();
    }
    drop(client);
    server.shutdown_blocking();
    recording
}

pub fn refusals(table: &mut Refusals) {
    let schema = schema();
    let mut add = |case, most_heap, capture: Vec<u8>| {
        let capture = file(capture);
        table.add(case, most_heap, || verify(&[path(&schema), path(&capture)]));
    };

    let record = [pcap([]), words(&[0, 0, 1 << 31, 1 << 31]), vec![0; MIB]].concat();
    add(["capture record", "a record that claims 2 GiB", "over the limit"], MIB, record);

    let mut packets = connection(&players(500_000));
    packets.remove(1);
    let case = ["TCP hole", "16 MiB behind a lost packet", "packets are missing"];
    add(case, 10 * MIB, pcap(packets));

    let start = &players(1)[..20];
    let case = ["senders", "100,000, each with part of a frame", "too many connections"];
    add(case, 56 * MIB, pcap((0..100_000).map(|client| segment(client, 0, start))));

    let start = [words(&[1, MIB as u32]), vec![0; 60_000]].concat();
    let case = ["senders' bytes", "2,000, each with 60 kB of a frame", "too many connections"];
    add(case, 68 * MIB, pcap((0..2_000).map(|client| segment(client, 0, &start))));

    let case = ["HTTP head", "16 MiB with no empty line", "opens no WebSocket"];
    add(case, MIB, pcap(connection(&[UPGRADE, &vec![b'a'; 16 * MIB]].concat())));

    let case = ["unfinished datagrams", "10,000 lone IP fragments", "lacks IP fragments"];
    add(case, 17 * MIB, pcap((0..10_000).map(fragment)));

    rustix::stdio::dup2_stdin(File::open("/dev/zero").unwrap()).unwrap();
    let case = ["hex", "standard input with no end", "the hex is over"];
    table.add(case, 129 * MIB, || verify(&[path(&schema), "--hex", "-"]));
}

pub fn growth(table: &mut Growth) {
    let schema = schema();
    let verified = |capture: &NamedTempFile| verify(&[path(&schema), path(capture)]).unwrap();
    let capture = |frames| file(pcap(connection(&players(frames))));
    table.add(("frames in a capture: `verify`", 30_000, Heap::Flat), capture, verified);
    table.add(("frames in a capture: `decode --json`", 30_000, Heap::Flat), capture, |capture| {
        decode(&[path(&schema), path(capture), "--json"])
    });

    let wrapped = |frames| file(pcap(connection(&in_websocket(&players(frames)))));
    table.add(("frames in WebSocket: `decode --sizes`", 30_000, Heap::Flat), wrapped, |capture| {
        sizes(&[path(&schema), path(capture)])
    });

    let managed = file("");
    support::sync::schema().write(managed.path()).unwrap();
    table.add(
        ("states in a recording: `decode --sizes`", 30, Heap::Flat),
        recording,
        |recording| sizes(&[path(&managed), path(recording)]),
    );

    let reversed = |frames| {
        let mut packets = connection(&players(frames));
        packets[1..].reverse();
        file(pcap(packets))
    };
    table.add(("frames in a capture, last packet first", 20_000, Heap::Linear), reversed, verified);

    let frame = players(1);
    let crowd = |count| file(pcap((0..count).map(|client| segment(client, 0, &frame))));
    table.add(("connections in a capture", 3_000, Heap::Linear), crowd, verified);

    let hex = |frames| String::from_iter(players(frames).iter().map(|byte| format!("{byte:02X}-")));
    table.add(("frames in hex", 1_000, Heap::Linear), hex, |hex| {
        verify(&[path(&schema), "--hex", hex]).unwrap()
    });
}
