//! The headers of one packet.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use etherparse::{
    EtherType, IpFragOffset, IpNumber, Ipv6ExtensionSlice, LaxNetSlice, LaxSlicedPacket, TcpSlice,
    UdpSlice,
};
use pcap_parser::Linktype;
use pcap_parser::data::{PacketData, get_packetdata};

use super::file::Record;
use crate::inspect::event::Flow;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unreadable {
    Link(i32),
    Headers,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(link) => {
                write!(f, "link type {link} is not Ethernet, Linux cooked, loopback or raw IP")
            }
            Self::Headers => f.write_str("the headers are damaged, or cut by the snap length"),
        }
    }
}

/// What an IP packet carries: TCP or UDP, or a fragment of either.
#[derive(Clone, Copy)]
pub(super) struct Datagram<'a> {
    pub(super) from: IpAddr,
    pub(super) to: IpAddr,
    pub(super) protocol: IpNumber,
    pub(super) fragment: Option<Fragment>,
    pub(super) bytes: &'a [u8],
    /// The bytes after those that the snap length cut off.
    pub(super) cut: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub(super) id: u32,
    pub(super) offset: IpFragOffset,
    pub(super) has_more: bool,
}

/// A TCP segment or UDP datagram.
pub(super) struct Segment<'a> {
    pub(super) flow: Flow,
    pub(super) tcp: Option<Control>,
    pub(super) bytes: &'a [u8],
    pub(super) cut: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Control {
    pub(super) sequence: u32,
    pub(super) syn: bool,
    pub(super) fin: bool,
    pub(super) reset: bool,
}

fn slice<'a>(record: &Record<'a>) -> Result<Option<LaxSlicedPacket<'a>>, Unreadable> {
    let Record { link, bytes, .. } = *record;
    let from_ip = |bytes| LaxSlicedPacket::from_ip(bytes).ok();
    // The family before a loopback packet is in its host's byte order; IP says the same itself.
    if matches!(link, Linktype::NULL | Linktype::LOOP) {
        return Ok(bytes.get(4..).and_then(from_ip));
    }
    Ok(match get_packetdata(bytes, link, bytes.len()) {
        Some(PacketData::L2(bytes)) => LaxSlicedPacket::from_ethernet(bytes).ok(),
        Some(PacketData::L3(kind, bytes)) => {
            Some(LaxSlicedPacket::from_ether_type(EtherType(kind), bytes))
        }
        Some(PacketData::Unsupported(_)) => return Err(Unreadable::Link(link.0)),
        Some(PacketData::L4(..)) | None => None,
    })
}

/// `None` for traffic of other kinds.
pub(super) fn datagram<'a>(record: &Record<'a>) -> Result<Option<Datagram<'a>>, Unreadable> {
    let Some(packet) = slice(record)? else { return Ok(None) };
    let (from, to, header, total_len, fragment, payload) = match &packet.net {
        Some(LaxNetSlice::Ipv4(ip)) => {
            let header = ip.header();
            let (id, offset) = (header.identification().into(), header.fragments_offset());
            let fragment = Some(Fragment { id, offset, has_more: header.more_fragments() });
            let (from, to) = (header.source_addr().into(), header.destination_addr().into());
            (from, to, header.slice(), header.total_len().into(), fragment, ip.payload())
        }
        Some(LaxNetSlice::Ipv6(ip)) => {
            let header = ip.header();
            let total_len = header.slice().len() + usize::from(header.payload_length());
            let fragment = ip.extensions().clone().into_iter().find_map(ipv6_fragment);
            let (from, to) = (header.source_addr().into(), header.destination_addr().into());
            (from, to, header.slice(), total_len, fragment, ip.payload())
        }
        None if packet.stop_err.is_some() => return Err(Unreadable::Headers),
        _ => return Ok(None),
    };
    let (protocol, bytes) = (payload.ip_number, payload.payload);
    let captured = bytes.as_ptr_range().end.addr().saturating_sub(header.as_ptr().addr());
    let (cut, fragment) =
        (total_len.saturating_sub(captured), fragment.filter(|_| payload.fragmented));
    let datagram = Datagram { from, to, protocol, fragment, bytes, cut };
    Ok(matches!(protocol, IpNumber::TCP | IpNumber::UDP).then_some(datagram))
}

fn ipv6_fragment(extension: Ipv6ExtensionSlice<'_>) -> Option<Fragment> {
    let Ipv6ExtensionSlice::Fragment(header) = extension else { return None };
    let (id, offset) = (header.identification(), header.fragment_offset());
    Some(Fragment { id, offset, has_more: header.more_fragments() })
}

/// TCP and UDP start alike, so even a header that is cut tells whose it is.
pub(super) fn ports(bytes: &[u8]) -> Option<(u16, u16)> {
    let [a, b, c, d] = *bytes.first_chunk()?;
    Some((u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])))
}

pub(super) fn segment<'a>(ip: &Datagram<'a>) -> Result<Segment<'a>, Unreadable> {
    let (transport, tcp, bytes) = if ip.protocol == IpNumber::TCP {
        let tcp = TcpSlice::from_slice(ip.bytes).map_err(|_| Unreadable::Headers)?;
        let (sequence, syn, fin, reset) = (tcp.sequence_number(), tcp.syn(), tcp.fin(), tcp.rst());
        ("tcp", Some(Control { sequence, syn, fin, reset }), tcp.payload())
    } else {
        let udp = UdpSlice::from_slice_lax(ip.bytes).map_err(|_| Unreadable::Headers)?;
        ("udp", None, udp.payload())
    };
    let (from, to) = ports(ip.bytes).ok_or(Unreadable::Headers)?;
    let (from, to) = (SocketAddr::new(ip.from, from), SocketAddr::new(ip.to, to));
    Ok(Segment { flow: Flow { transport, from, to }, tcp, bytes, cut: ip.cut })
}
