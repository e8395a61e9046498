//! Removes the link-layer headers that come before a packet's IP header.

use etherparse::{EtherType, LaxSlicedPacket};
use pcap_parser::Linktype;
use pcap_parser::data::{PacketData, get_packetdata};

use super::skipped::Skipped;

/// Raw IP under the numbers that it has inside libpcap: 14 on OpenBSD, and 12 elsewhere. Some
/// tools write these to a file, where the standard number is 101.
const RAW_IP: Linktype = Linktype(12);
const RAW_IP_OPENBSD: Linktype = Linktype(14);
const PPP: Linktype = Linktype(9);
const PPP_HDLC: Linktype = Linktype(50);
const PPPOE: Linktype = Linktype(51);
/// Apple's header with the interface and process of each packet. Apple's own tcpdump writes 149.
const PKTAP: Linktype = Linktype(258);
const PKTAP_APPLE: Linktype = Linktype(149);

const PPPOE_SESSION: u16 = 0x8864;

/// The packet from its IP header on, or `None` for traffic that only maintains the link.
type Sliced<'a> = Result<Option<LaxSlicedPacket<'a>>, Skipped>;

pub(super) fn slice(link: Linktype, bytes: &[u8]) -> Sliced<'_> {
    match link {
        PKTAP | PKTAP_APPLE => pktap(link, bytes),
        _ => slice_plain(link, bytes),
    }
}

/// Slices a packet of any link type that does not wrap another.
fn slice_plain(link: Linktype, bytes: &[u8]) -> Sliced<'_> {
    match link {
        Linktype::RAW | RAW_IP | RAW_IP_OPENBSD => ip(bytes),
        // The four bytes are an address family, in the byte order of the capturing machine. The IP
        // header has the same information.
        Linktype::NULL | Linktype::LOOP => ip(after(4, bytes)?),
        PPP | PPP_HDLC => ppp(bytes.strip_prefix(&[0xff, 0x03]).unwrap_or(bytes)),
        PPPOE => pppoe(bytes),
        _ => match get_packetdata(bytes, link, bytes.len()).ok_or(Skipped::Headers)? {
            PacketData::L2(bytes) => {
                ethernet(LaxSlicedPacket::from_ethernet(bytes).map_err(|_| Skipped::Headers)?)
            }
            PacketData::L3(kind, bytes) => {
                ethernet(LaxSlicedPacket::from_ether_type(EtherType(kind), bytes))
            }
            PacketData::L4(..) | PacketData::Unsupported(_) => Err(Skipped::Link(link.0)),
        },
    }
}

fn after(header_len: usize, bytes: &[u8]) -> Result<&[u8], Skipped> {
    bytes.get(header_len..).ok_or(Skipped::Headers)
}

fn ip(bytes: &[u8]) -> Sliced<'_> {
    LaxSlicedPacket::from_ip(bytes).map(Some).map_err(|_| Skipped::Headers)
}

/// Looks into what follows the Ethernet and VLAN headers, where that is not IP already.
fn ethernet(packet: LaxSlicedPacket<'_>) -> Sliced<'_> {
    if packet.net.is_some() || packet.stop_err.is_some() {
        return Ok(Some(packet));
    }
    let Some(inner) = packet.ether_payload() else { return Ok(None) };
    match inner.ether_type.0 {
        PPPOE_SESSION => pppoe(inner.payload),
        // IEEE 802.3 frames such as spanning tree's, PPPoE discovery, 802.1X and LLDP.
        ..0x0600 | 0x8863 | 0x888e | 0x88cc => Ok(None),
        other => Err(Skipped::EtherType(other)),
    }
}

/// RFC 2516: a version, a code, a session id and a length. Code 0 marks session data.
fn pppoe(bytes: &[u8]) -> Sliced<'_> {
    let ([_, code, ..], payload) = bytes.split_first_chunk::<6>().ok_or(Skipped::Headers)?;
    if *code == 0 { ppp(payload) } else { Ok(None) }
}

/// RFC 1661: a protocol number of two bytes, or of one if that byte is odd.
fn ppp(bytes: &[u8]) -> Sliced<'_> {
    let (protocol, payload) = match bytes {
        [low, payload @ ..] if low % 2 == 1 => (u16::from(*low), payload),
        [high, low, payload @ ..] => (u16::from_be_bytes([*high, *low]), payload),
        _ => return Err(Skipped::Headers),
    };
    match protocol {
        // IPv4 and IPv6.
        0x21 | 0x57 => ip(payload),
        // Control protocols, such as LCP and CHAP.
        0x8000.. => Ok(None),
        other => Err(Skipped::PppProtocol(other)),
    }
}

/// The header starts with its own length, a record type and the packet's real link type.
fn pktap(link: Linktype, bytes: &[u8]) -> Sliced<'_> {
    const HOLDS_PACKET: u32 = 1;
    let (words, _) = bytes.as_chunks();
    let words = words.first_chunk::<3>().ok_or(Skipped::Headers)?;
    let [header_len, record_type, inner_link] = words.map(u32::from_le_bytes);
    match (bytes.get(header_len as usize..), record_type) {
        (Some(packet), HOLDS_PACKET) => slice_plain(Linktype(inner_link as i32), packet),
        (Some(_), _) => Err(Skipped::PktapRecord),
        // 149 is also free for private use.
        (None, _) if link == PKTAP_APPLE => Err(Skipped::Link(link.0)),
        (None, _) => Err(Skipped::Headers),
    }
}
