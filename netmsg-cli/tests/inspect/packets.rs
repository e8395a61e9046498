//! Builds packets and capture files byte by byte, from their specifications.

use etherparse::PacketBuilder;

pub const SERVER_PORT: u16 = 8080;
const CLIENT_PORT: u16 = 5000;

/// An IPv4 packet with a TCP segment. `flags` has any of the letters S, F and R.
pub fn tcp(from_client: bool, flags: &str, sequence: u32, ack: u32, bytes: &[u8]) -> Vec<u8> {
    let (from, to) =
        if from_client { (CLIENT_PORT, SERVER_PORT) } else { (SERVER_PORT, CLIENT_PORT) };
    let ip = PacketBuilder::ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64);
    let tcp = flags.chars().fold(ip.tcp(from, to, sequence, 1).ack(ack), |tcp, flag| match flag {
        'S' => tcp.syn(),
        'F' => tcp.fin(),
        'R' => tcp.rst(),
        _ => panic!("no such flag: {flag}"),
    });
    let mut packet = Vec::new();
    tcp.write(&mut packet, bytes).unwrap();
    packet
}

/// An IP packet with a UDP datagram.
pub fn udp(is_ipv6: bool, bytes: &[u8]) -> Vec<u8> {
    let ip = if is_ipv6 {
        PacketBuilder::ipv6([1; 16], [2; 16], 64)
    } else {
        PacketBuilder::ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64)
    };
    let mut packet = Vec::new();
    ip.udp(CLIENT_PORT, SERVER_PORT).write(&mut packet, bytes).unwrap();
    packet
}

pub fn pcap(link: u32, packets: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [0xa1b2_c3d4, 0x4_0002, 0, 0, 0xffff, link].map(u32::to_le_bytes).concat();
    for packet in packets {
        let len = packet.len() as u32;
        file.extend([0, 0, len, len].map(u32::to_le_bytes).concat());
        file.extend(packet);
    }
    file
}

/// A pcapng file whose interfaces carry raw IP.
pub struct Pcapng {
    pub bytes: Vec<u8>,
    is_big_endian: bool,
}

impl Pcapng {
    pub fn new(is_big_endian: bool) -> Self {
        let mut file = Self { bytes: Vec::new(), is_big_endian };
        let header = file.numbers(&[(0x1a2b_3c4d, 4), (1, 2), (0, 2), (u64::MAX, 8)]);
        file.block(0x0a0d_0d0a, &header);
        file
    }

    /// Each number with its width in bytes.
    fn numbers(&self, numbers: &[(u64, usize)]) -> Vec<u8> {
        let encode = |&(number, width): &(u64, usize)| match self.is_big_endian {
            true => number.to_be_bytes()[8 - width..].to_vec(),
            false => number.to_le_bytes()[..width].to_vec(),
        };
        numbers.iter().flat_map(encode).collect()
    }

    pub fn block(&mut self, kind: u64, body: &[u8]) {
        let padding = vec![0; body.len().next_multiple_of(4) - body.len()];
        let len = self.numbers(&[((12 + body.len() + padding.len()) as u64, 4)]);
        let kind = self.numbers(&[(kind, 4)]);
        self.bytes.extend([&kind, &len, body, &padding, &len].concat());
    }

    pub fn interface(&mut self, resolution: u8, offset_seconds: i64) {
        let body = [
            self.numbers(&[(101, 2), (0, 2), (0, 4)]),
            self.numbers(&[(9, 2), (1, 2), (resolution.into(), 1), (0, 3)]),
            self.numbers(&[(14, 2), (8, 2), (offset_seconds as u64, 8), (0, 4)]),
        ];
        self.block(1, &body.concat());
    }

    pub fn enhanced_packet(&mut self, interface: u64, ticks: u64, packet: &[u8]) {
        self.packet(6, &[(interface, 4)], ticks, packet);
    }

    pub fn obsolete_packet(&mut self, interface: u64, ticks: u64, packet: &[u8]) {
        self.packet(2, &[(interface, 2), (0xffff, 2)], ticks, packet);
    }

    fn packet(&mut self, kind: u64, start: &[(u64, usize)], ticks: u64, packet: &[u8]) {
        let len = packet.len() as u64;
        let rest = [(ticks >> 32, 4), (ticks & 0xffff_ffff, 4), (len, 4), (len, 4)];
        self.block(kind, &[&self.numbers(start), &self.numbers(&rest), packet].concat());
    }
}
