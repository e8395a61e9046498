//! Parses the IP, TCP and UDP headers of one packet.

use std::net::{IpAddr, SocketAddr};

use etherparse::{IpFragOffset, IpNumber, Ipv6ExtensionSlice, LaxNetSlice, TcpSlice, UdpSlice};

use super::file::Record;
use super::link;
use super::skipped::Skipped;
use crate::inspect::event::Flow;

/// What an IP packet carries: TCP or UDP, or a fragment of either.
#[derive(Clone, Copy)]
pub(super) struct Datagram<'a> {
    pub(super) from: IpAddr,
    pub(super) to: IpAddr,
    pub(super) protocol: IpNumber,
    pub(super) fragment: Option<Fragment>,
    pub(super) bytes: &'a [u8],
    /// How many further bytes the packet had, which the snap length cut off.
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
    pub(super) tcp: Option<TcpHeader>,
    pub(super) bytes: &'a [u8],
    pub(super) cut: usize,
}

/// The fields of a TCP header that reassembly needs.
#[derive(Clone, Copy)]
pub(super) struct TcpHeader {
    pub(super) sequence: u32,
    /// The next sequence number that the sender expects from its peer.
    pub(super) ack: Option<u32>,
    pub(super) syn: bool,
    pub(super) fin: bool,
    pub(super) reset: bool,
}

/// Returns `None` for traffic that only maintains the network, such as ARP and ICMP.
pub(super) fn datagram<'a>(record: &Record<'a>) -> Result<Option<Datagram<'a>>, Skipped> {
    let Some(packet) = link::slice(record.link, record.bytes)? else { return Ok(None) };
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
        None if packet.stop_err.is_some() => return Err(Skipped::Headers),
        _ => return Ok(None),
    };
    let (protocol, bytes) = (payload.ip_number, payload.payload);
    let captured = bytes.as_ptr_range().end.addr().saturating_sub(header.as_ptr().addr());
    let (cut, fragment) =
        (total_len.saturating_sub(captured), fragment.filter(|_| payload.fragmented));
    match protocol {
        IpNumber::TCP | IpNumber::UDP => {
            Ok(Some(Datagram { from, to, protocol, fragment, bytes, cut }))
        }
        IpNumber::ICMP | IpNumber::IPV6_ICMP | IpNumber::IGMP => Ok(None),
        _ if packet.stop_err.is_some() => Err(Skipped::Headers),
        other => Err(Skipped::IpProtocol(other.0)),
    }
}

fn ipv6_fragment(extension: Ipv6ExtensionSlice<'_>) -> Option<Fragment> {
    let Ipv6ExtensionSlice::Fragment(header) = extension else { return None };
    let (id, offset) = (header.identification(), header.fragment_offset());
    Some(Fragment { id, offset, has_more: header.more_fragments() })
}

/// The source and destination ports. They come first in both TCP and UDP, so a header that is cut
/// short still has them.
pub(super) fn ports(bytes: &[u8]) -> Option<(u16, u16)> {
    let [a, b, c, d] = *bytes.first_chunk()?;
    Some((u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])))
}

pub(super) fn segment<'a>(ip: &Datagram<'a>) -> Result<Segment<'a>, Skipped> {
    let (transport, tcp, bytes) = if ip.protocol == IpNumber::TCP {
        let tcp = TcpSlice::from_slice(ip.bytes).map_err(|_| Skipped::Headers)?;
        let (sequence, syn, fin, reset) = (tcp.sequence_number(), tcp.syn(), tcp.fin(), tcp.rst());
        let ack = tcp.ack().then(|| tcp.acknowledgment_number());
        ("tcp", Some(TcpHeader { sequence, ack, syn, fin, reset }), tcp.payload())
    } else {
        let udp = UdpSlice::from_slice_lax(ip.bytes).map_err(|_| Skipped::Headers)?;
        ("udp", None, udp.payload())
    };
    let (from, to) = ports(ip.bytes).ok_or(Skipped::Headers)?;
    let (from, to) = (SocketAddr::new(ip.from, from), SocketAddr::new(ip.to, to));
    Ok(Segment { flow: Flow { transport, from, to }, tcp, bytes, cut: ip.cut })
}
