//! The list, with simulated time.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use netmsg::discovery::{HostList, Layout, Response};

use crate::{HANDSHAKE, URI, raw_response, response, room, told};

const WIRED: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1));
const WIRELESS: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 9, 0, 1));
const FLOODER: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 6, 6, 6));
const NOTHING: [&str; 0] = [];

struct Simulation {
    list: HostList,
    now: Instant,
}

impl Simulation {
    fn new() -> Self {
        Self { list: HostList::new(HANDSHAKE), now: Instant::now() }
    }

    fn hear(&mut self, datagram: &[u8], source: IpAddr) -> Vec<String> {
        told(self.list.receive(datagram, source, self.now))
    }

    fn pass_ms(&mut self, millis: u64) -> Vec<String> {
        self.now += Duration::from_millis(millis);
        told(self.list.expire(self.now))
    }

    fn ids(&self) -> Vec<i64> {
        self.list.hosts().map(|host| host.server_id()).collect()
    }

    fn addresses(&self) -> &[IpAddr] {
        self.list.hosts().next().unwrap().addresses()
    }
}

fn forged(number: i64) -> IpAddr {
    Ipv4Addr::from_bits(0xC000_0000 + number as u32).into()
}

#[test]
fn a_host_on_two_addresses_shows_once_and_does_not_flap() {
    let mut lan = Simulation::new();
    assert_eq!(lan.hear(&response(1), WIRED), ["found 1 kcp://10.0.0.1:7777/"]);
    for order in [[WIRELESS, WIRED], [WIRED, WIRELESS]].repeat(10) {
        for source in order {
            assert_eq!(lan.hear(&response(1), source), NOTHING);
        }
        assert_eq!(lan.pass_ms(3000), NOTHING);
    }
    assert_eq!(lan.ids(), [1]);
    assert_eq!(lan.addresses(), [WIRED, WIRELESS]);
}

#[test]
fn the_chosen_address_moves_once_it_is_silent_and_does_not_move_back() {
    let mut lan = Simulation::new();
    lan.hear(&response(1), WIRED);
    lan.pass_ms(9999);
    assert_eq!(lan.hear(&response(1), WIRELESS), NOTHING);
    assert_eq!(lan.pass_ms(1), NOTHING);
    assert_eq!(lan.hear(&response(1), WIRELESS), ["changed 1 kcp://10.9.0.1:7777/"]);
    assert_eq!(lan.addresses(), [WIRELESS]);
    assert_eq!(lan.hear(&response(1), WIRED), NOTHING);
    assert_eq!(lan.addresses(), [WIRELESS, WIRED]);
}

#[test]
fn a_host_that_goes_silent_on_both_addresses_is_lost_with_no_change_first() {
    let mut lan = Simulation::new();
    lan.hear(&response(1), WIRED);
    lan.pass_ms(5);
    lan.hear(&response(1), WIRELESS);
    assert_eq!(lan.pass_ms(9999), NOTHING);
    assert_eq!(lan.pass_ms(1), ["lost 1 kcp://10.0.0.1:7777/"]);
}

#[test]
fn a_host_is_lost_ten_seconds_after_its_last_answer_and_found_again() {
    let mut lan = Simulation::new();
    lan.hear(&response(1), WIRED);
    lan.pass_ms(3000);
    lan.hear(&response(1), WIRED);
    assert_eq!(lan.pass_ms(9999), NOTHING);
    assert_eq!(lan.pass_ms(1), ["lost 1 kcp://10.0.0.1:7777/"]);
    assert_eq!(lan.pass_ms(60_000), NOTHING);
    assert!(lan.ids().is_empty());
    assert_eq!(lan.hear(&response(1), WIRED), ["found 1 kcp://10.0.0.1:7777/"]);
}

#[test]
fn the_expiry_can_be_any_time() {
    for (expiry, lost) in [(Duration::from_secs(1), 1), (Duration::MAX, 0)] {
        let mut lan = Simulation::new();
        lan.list = lan.list.with_expiry(expiry);
        lan.hear(&response(1), WIRED);
        assert_eq!(lan.pass_ms(1000).len(), lost);
    }
}

#[test]
fn a_restarted_host_is_a_new_entry() {
    let mut lan = Simulation::new();
    lan.hear(&response(1), WIRED);
    lan.pass_ms(3000);
    assert_eq!(lan.hear(&response(2), WIRED), ["found 2 kcp://10.0.0.1:7777/"]);
    assert_eq!(lan.pass_ms(7000), ["lost 1 kcp://10.0.0.1:7777/"]);
    assert_eq!(lan.ids(), [2]);
}

#[test]
fn a_new_port_or_new_data_is_a_change_but_only_from_the_chosen_address() {
    let mut lan = Simulation::new();
    let data = netmsg::to_vec(&room(3)).unwrap();
    let moved = Response::new(HANDSHAKE, "kcp://myhost:8888/", 1);
    let filled = moved.with_data(&data).to_bytes(None).unwrap();
    lan.hear(&response(1), WIRED);
    for datagram in [moved.to_bytes(None).unwrap(), filled] {
        assert_eq!(lan.hear(&datagram, FLOODER), NOTHING);
        assert_eq!(lan.hear(&datagram, WIRED), ["changed 1 kcp://10.0.0.1:8888/"]);
        assert_eq!(lan.hear(&datagram, WIRED), NOTHING);
    }
    assert_eq!(lan.list.hosts().next().unwrap().decode_data(), Ok(Some(room(3))));
}

#[test]
fn with_no_layout_hosts_are_told_apart_by_the_bytes_of_their_ids() {
    let five = |layout| Response::new(HANDSHAKE, URI, 5).to_bytes(layout).unwrap();
    for (layout, ids) in [(None, &[5, 5][..]), (Some(Layout::Varint), &[5])] {
        let mut lan = Simulation::new();
        lan.list = lan.list.with_layout(layout);
        lan.hear(&five(None), WIRED);
        lan.hear(&five(Some(Layout::Varint)), WIRED);
        assert_eq!(lan.ids(), ids);
    }
}

#[test]
fn the_source_takes_the_place_of_any_host_name() {
    for (sent, source, listed) in [
        ("kcp://我的电脑:7777/", "10.0.0.1", "kcp://10.0.0.1:7777/"),
        ("kcp://xn--wnuz93by2az6x:7777/", "10.0.0.1", "kcp://10.0.0.1:7777/"),
        ("wss://myhost/", "10.0.0.1", "wss://10.0.0.1/"),
        ("ws://myhost:80/房间/a:b@c?d#e", "10.0.0.1", "ws://10.0.0.1:80/房间/a:b@c?d#e"),
        ("ws://myhost?to=a/b", "10.0.0.1", "ws://10.0.0.1?to=a/b"),
        ("tcp4://[fe80::1]:7777", "10.0.0.1", "tcp4://10.0.0.1:7777"),
        ("tcp4://[fe80::1]/", "10.0.0.1", "tcp4://10.0.0.1/"),
        ("ws://elsewhere:1\\@myhost/", "10.0.0.1", "ws://10.0.0.1/"),
        (URI, "fd00::1", "kcp://[fd00::1]:7777/"),
        (URI, "::ffff:10.0.0.1", "kcp://10.0.0.1:7777/"),
    ] {
        let datagram = raw_response(sent.as_bytes(), &[2]);
        let events = Simulation::new().hear(&datagram, source.parse().unwrap());
        assert_eq!(events, [format!("found 1 {listed}")]);
    }
}

#[test]
fn requests_foreign_handshakes_and_null_uris_are_not_listed() {
    let request = HANDSHAKE.to_le_bytes().to_vec();
    let foreign = Response::new(-HANDSHAKE, URI, 1).to_bytes(None).unwrap();
    let null_uri = [&request[..], &[0, 0, 2]].concat();
    for datagram in [vec![], request, foreign, null_uri] {
        assert_eq!(Simulation::new().hear(&datagram, WIRED), NOTHING);
    }
}

#[test]
fn a_flood_of_invented_ids_leaves_the_list_bounded_and_live_hosts_in_it() {
    let sources: [fn(i64) -> IpAddr; 3] = [|_| FLOODER, |_| WIRED, forged];
    for source_of in sources {
        let mut lan = Simulation::new();
        for id in 100..6_100 {
            // Three hosts on one machine answer every 3 s, amid 200 inventions a second.
            if id % 600 == 100 {
                (1..=3).for_each(|live| drop(lan.hear(&response(live), WIRED)));
            }
            lan.hear(&response(id), source_of(id));
            if id % 20 == 0 {
                lan.pass_ms(100);
            }
            assert!(lan.list.hosts().len() <= HostList::DEFAULT_MAX_HOSTS);
        }
        assert_eq!(lan.ids()[..3], [1, 2, 3]);
        lan.pass_ms(10_000);
        assert!(lan.ids().is_empty());
    }
}

#[test]
fn a_machine_that_fills_the_list_does_not_shut_others_out() {
    let mut lan = Simulation::new();
    lan.list = lan.list.with_max_hosts(4);
    (100..200).for_each(|id| drop(lan.hear(&response(id), FLOODER)));
    assert_eq!(
        lan.hear(&response(1), WIRED),
        ["lost 103 kcp://10.6.6.6:7777/", "found 1 kcp://10.0.0.1:7777/"]
    );
    lan.hear(&response(2), WIRELESS);
    assert_eq!(lan.hear(&response(3), forged(3)), NOTHING);
    assert_eq!(lan.hear(&response(200), FLOODER), NOTHING);
    assert_eq!(lan.ids(), [100, 101, 1, 2]);
}

#[test]
fn a_live_id_from_forged_sources_keeps_its_address_in_bounded_memory() {
    let mut lan = Simulation::new();
    lan.hear(&response(1), WIRED);
    for number in 0..1000 {
        assert_eq!(lan.hear(&response(1), forged(number)), NOTHING);
    }
    assert_eq!((lan.addresses()[0], lan.addresses().len()), (WIRED, HostList::MAX_ADDRESSES));
    lan.pass_ms(9000);
    lan.hear(&response(1), WIRED);
    lan.pass_ms(1000);
    assert_eq!(lan.addresses(), [WIRED]);
}
