//! Discovery's datagrams, and the list of hosts that they feed.
//!
//! The input is a datagram. Its bytes also say who sends which variation of it, and when.

#![no_main]

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

use libfuzzer_sys::fuzz_target;
use netmsg::EncodeErrorKind;
use netmsg::discovery::{Event, FoundHost, HostList, Layout, MAX_SENT_LEN, Request, Response};

const LAYOUTS: [Option<Layout>; 3] = [None, Some(Layout::Fixed), Some(Layout::Varint)];

fuzz_target!(|datagram: &[u8]| {
    request(datagram);
    for layout in LAYOUTS {
        if let Ok(response) = Response::from_bytes(datagram, layout) {
            round_trip(response, layout);
        }
    }
    host_list(datagram);
});

fn request(datagram: &[u8]) {
    if let Ok(request) = Request::from_bytes(datagram) {
        let fits = datagram.len() <= MAX_SENT_LEN;
        assert_eq!(request.to_bytes().ok().as_deref(), fits.then_some(datagram));
    }
    // Whatever the data, no request is sent that a host would pass over.
    if let Ok(bytes) = Request::new(7).with_data(datagram).to_bytes() {
        let padding = Request::from_bytes(&bytes).unwrap().data.strip_prefix(datagram).unwrap();
        assert!(matches!(padding, [] | [0] | [0, 0]) && bytes.len() <= MAX_SENT_LEN);
    }
}

fn round_trip(response: Response, layout: Option<Layout>) {
    let Some(uri) = response.uri else { return assert!(response.to_bytes(layout).is_err()) };
    match response.to_bytes(layout) {
        Ok(bytes) => {
            assert!(bytes.len() <= MAX_SENT_LEN);
            assert_eq!(Response::from_bytes(&bytes, layout).unwrap(), response);
            assert!(Request::from_bytes(&bytes).is_err(), "hosts would answer each other");
        }
        // Reading accepts uris that a host may not send, because .NET would throw on them.
        Err(error) if error.kind() == EncodeErrorKind::Invalid => {
            assert!(error.to_string().contains("the uri has"), "{error}");
        }
        // The handshake, the uri's length and the longest id.
        Err(_) => assert!(8 + 2 + 9 + uri.len() + response.data.len() > MAX_SENT_LEN),
    }
}

fn host_list(datagram: &[u8]) {
    let Some((handshake, rest)) = datagram.split_first_chunk() else { return };
    let (max_hosts, layout) = (usize::from(handshake[0] % 8), usize::from(handshake[1] % 3));
    let mut list = HostList::new(i64::from_le_bytes(*handshake))
        .with_max_hosts(max_hosts)
        .with_layout(LAYOUTS[layout]);
    let uri_len = rest.first_chunk().map_or(0, |len| u16::from_le_bytes(*len).saturating_sub(1));
    let id_start = 10 + usize::from(uri_len);

    let (mut now, mut told) = (Instant::now(), 0);
    for &[sender, change, wait] in rest.as_rchunks().1.iter().rev().take(48) {
        let mut sent = datagram.to_vec();
        if let Some(byte) = sent.get_mut(id_start + usize::from(change >> 4)) {
            *byte ^= change & 15;
        }
        now += Duration::from_millis(u64::from(wait / 2).pow(2));
        let mut events = list.receive(&sent, address(sender), now);
        if wait % 2 == 1 {
            events.extend(list.expire(now));
        }
        for event in &events {
            told += usize::from(matches!(event, Event::Found(_)));
            told -= usize::from(matches!(event, Event::Lost(_)));
            check_host(event.host());
        }
        assert!(list.hosts().len() == told && told <= max_hosts, "the events tell the list");
    }
    list.hosts().for_each(check_host);
    assert_eq!(list.expire(now + HostList::DEFAULT_EXPIRY).len(), told);
    assert_eq!(list.hosts().len(), 0);
}

fn address(sender: u8) -> IpAddr {
    let v4 = Ipv4Addr::new(192, 0, 2, sender % 32);
    match sender >> 6 {
        0 => Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, sender.into()).into(),
        1 => v4.to_ipv6_mapped().into(),
        _ => v4.into(),
    }
}

fn check_host(host: &FoundHost) {
    let addresses = host.addresses();
    assert!((1..=HostList::MAX_ADDRESSES).contains(&addresses.len()));
    assert!((1..addresses.len()).all(|at| !addresses[..at].contains(&addresses[at])));

    // No datagram can point a player at a machine other than its sender.
    let after_scheme = host.uri().split_once("://").unwrap().1;
    let expected = match (host.socket_addr(), host.ip()) {
        (Some(address), _) => address.to_string(),
        (None, IpAddr::V4(ip)) => ip.to_string(),
        (None, IpAddr::V6(ip)) => format!("[{ip}]"),
    };
    assert_eq!(after_scheme.split(['/', '?', '#']).next(), Some(&*expected));
}
