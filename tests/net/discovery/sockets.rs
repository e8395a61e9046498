//! Both ends on loopback.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use netmsg::discovery::{
    Browser, BrowserOptions, Event, Host, HostOptions, MAX_SENT_LEN, Request, Response,
};

use crate::{HANDSHAKE, LAYOUTS, Room, URI, raw_response, response, room, told, vectors};

const PATIENCE: Duration = Duration::from_secs(30);
const REQUEST: [u8; 8] = HANDSHAKE.to_le_bytes();

fn host_options() -> HostOptions {
    HostOptions::new(HANDSHAKE, URI).with_ip(Ipv4Addr::LOCALHOST).with_port(0)
}

fn browser_options(target: SocketAddr) -> BrowserOptions {
    BrowserOptions::new(HANDSHAKE)
        .with_target(target)
        .with_interval(Duration::from_millis(50))
        .with_expiry(PATIENCE)
}

fn peer() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

/// Keeps a port from other tests, while the system refuses all that is sent there.
fn make_unreachable(socket: &UdpSocket) -> SocketAddr {
    let address = socket.local_addr().unwrap();
    socket.connect(address).unwrap();
    address
}

fn receive(socket: &UdpSocket) -> (Vec<u8>, SocketAddr) {
    let mut buffer = [0; MAX_SENT_LEN];
    let (len, source) = socket.recv_from(&mut buffer).unwrap();
    (buffer[..len].into(), source)
}

fn until<T>(mut step: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        if let Some(done) = step() {
            return done;
        }
    }
}

fn next_events(browser: &mut Browser, hosts: &mut [Host]) -> Vec<Event> {
    until(|| {
        hosts.iter_mut().for_each(Host::poll);
        browser.wait(Duration::from_millis(5));
        Some(browser.poll()).filter(|events| !events.is_empty())
    })
}

/// Polls until the host has seen all that was sent before, and counts its answers to `peer`.
fn answers_to(peer: &UdpSocket, host: &mut Host) -> usize {
    let last = Request::new(HANDSHAKE).with_data(b"last").to_bytes().unwrap();
    let mut seen = false;
    peer.send_to(&last, host.local_addr()).unwrap();
    until(|| {
        host.wait(PATIENCE);
        host.poll_with(|request, _| {
            seen |= request.data == b"last";
            !seen
        });
        seen.then_some(())
    });
    count_received(peer)
}

fn count_received(peer: &UdpSocket) -> usize {
    peer.send_to(b"end", peer.local_addr().unwrap()).unwrap();
    std::iter::repeat_with(|| receive(peer).0).take_while(|datagram| datagram != b"end").count()
}

#[test]
fn a_host_is_found_and_its_data_changes_in_every_layout() {
    for layout in LAYOUTS {
        let mut hosts = [host_options().with_layout(layout).bind().unwrap()];
        let (id, address) = (hosts[0].server_id(), hosts[0].local_addr());
        let mut browser = browser_options(address).with_layout(layout).bind().unwrap();
        let found = next_events(&mut browser, &mut hosts);
        assert_eq!(found[0].host().decode_data::<Room>(), Ok(None));
        assert_eq!(found[0].host().socket_addr(), Some(([127, 0, 0, 1], 7777).into()));
        assert_eq!(told(found), [format!("found {id} kcp://127.0.0.1:7777/")]);

        for players in [1, 2] {
            hosts[0].set_data(&room(players)).unwrap();
            let changed = next_events(&mut browser, &mut hosts);
            assert!(matches!(changed[..], [Event::Changed(_)]), "{changed:?}");
            assert_eq!(browser.hosts().next().unwrap().decode_data(), Ok(Some(room(players))));
        }
    }
}

#[test]
fn a_host_that_stops_answering_is_lost() {
    let mut hosts = [host_options().with_server_id(-42).bind().unwrap()];
    let options = browser_options(hosts[0].local_addr());
    let mut browser = options.with_expiry(Duration::from_millis(200)).bind().unwrap();
    next_events(&mut browser, &mut hosts);
    assert_eq!(told(next_events(&mut browser, &mut [])), ["lost -42 kcp://127.0.0.1:7777/"]);
    assert_eq!(browser.hosts().len(), 0);
}

#[test]
fn each_run_draws_an_id_that_is_read_rightly_with_no_layout_named() {
    let mut ids = std::collections::HashSet::new();
    for _ in 0..1000 {
        let id = host_options().bind().unwrap().server_id();
        assert!(ids.insert(id));
        let sent = Response::new(HANDSHAKE, URI, id).with_data(b"data");
        for layout in LAYOUTS {
            assert_eq!(Response::from_bytes(&sent.to_bytes(layout).unwrap(), None), Ok(sent));
        }
    }
}

#[test]
fn a_stock_request_gets_the_bytes_that_mirror_expects_and_bad_data_changes_nothing() {
    let (mut host, mirror) = (host_options().with_server_id(7).bind().unwrap(), peer());
    assert!(host.set_data(&[0u8; MAX_SENT_LEN]).is_err());
    mirror.send_to(&REQUEST, host.local_addr()).unwrap();
    host.wait(PATIENCE);
    host.poll();
    assert_eq!(receive(&mirror), (response(7), host.local_addr()));
}

#[test]
fn a_host_chooses_whom_to_answer_by_the_data_of_the_request() {
    let mut host = host_options().bind().unwrap();
    let mut browsers = [0i32, 1].map(|mode| {
        let mut browser = browser_options(host.local_addr()).bind().unwrap();
        browser.set_data(&mode).unwrap();
        browser
    });
    until(|| {
        host.wait(Duration::from_millis(5));
        host.poll_with(|request, _| request.decode_data() == Ok(Some(0i32)));
        browsers.iter_mut().flat_map(Browser::poll).last()
    });
    assert_eq!(browsers.map(|browser| browser.hosts().len()), [1, 0]);
}

#[test]
fn a_host_answers_no_response_foreign_handshake_or_junk_and_goes_on() {
    let (mut host, peer) = (host_options().bind().unwrap(), peer());
    let responses = vectors::of_kind("response").into_iter().map(|vector| vector.bytes);
    let with_data = [response(1), b"data".into()].concat();
    let foreign = (-HANDSHAKE).to_le_bytes().into();
    for datagram in
        responses.chain([with_data, foreign, vec![], REQUEST[..7].into(), vec![9; 9000]])
    {
        peer.send_to(&datagram, host.local_addr()).unwrap();
    }
    assert_eq!(answers_to(&peer, &mut host), 0);
    peer.send_to(&REQUEST, host.local_addr()).unwrap();
    assert_eq!(answers_to(&peer, &mut host), 1);
}

#[test]
fn a_host_does_not_answer_at_any_rate_even_to_many_ports_of_one_address() {
    let (mut host, start) = (host_options().bind().unwrap(), Instant::now());
    let mut answers = 0;
    for peer in std::iter::repeat_with(peer).take(10) {
        (0..100).for_each(|_| assert!(peer.send_to(&REQUEST, host.local_addr()).is_ok()));
        answers += answers_to(&peer, &mut host);
    }
    let rate = Host::ANSWERS_PER_SOURCE_PER_SECOND as usize;
    let allowed = rate * (3 + start.elapsed().as_secs() as usize);
    assert!((2 * rate..=allowed).contains(&answers), "{answers}");
}

#[test]
fn a_host_outlives_a_browser_whose_port_is_unreachable() {
    let (mut host, gone, peer) = (host_options().bind().unwrap(), peer(), peer());
    gone.send_to(&REQUEST, host.local_addr()).unwrap();
    make_unreachable(&gone);
    peer.send_to(&REQUEST, host.local_addr()).unwrap();
    assert_eq!(answers_to(&peer, &mut host), 1);
}

#[test]
fn a_browser_outlives_an_unreachable_port_and_junk() {
    let (mirror, closed) = (peer(), peer());
    let options = BrowserOptions::new(HANDSHAKE - 1).with_target(make_unreachable(&closed));
    let mut browser = options.with_target(mirror.local_addr().unwrap()).bind().unwrap();
    browser.poll();
    let (request, address) = receive(&mirror);
    assert_eq!(request, (HANDSHAKE - 1).to_le_bytes());

    let mut large = raw_response(URI.as_bytes(), &[&5i64.to_le_bytes()[..], &[1; 9000]].concat());
    large[..8].copy_from_slice(&request);
    for datagram in [&[][..], &request, &response(1), &large[..20], &large] {
        mirror.send_to(datagram, address).unwrap();
    }
    let events = next_events(&mut browser, &mut []);
    assert_eq!(events[0].host().data().len(), 9000);
    assert_eq!(told(events), ["found 5 kcp://127.0.0.1:7777/"]);
    assert!(browser.send_error().is_none());
}

#[test]
fn a_browser_asks_no_more_often_than_its_interval() {
    let peer = peer();
    let options = browser_options(peer.local_addr().unwrap());
    let mut browser = options.with_interval(Duration::MAX).bind().unwrap();
    (0..100).for_each(|_| assert!(browser.poll().is_empty()));
    assert_eq!(count_received(&peer), 1);
}

#[test]
fn hosts_on_one_machine_share_the_port_and_one_takes_over_from_another() {
    // Holds a free port until the hosts have it.
    let holder = socket2::Socket::from(peer());
    holder.set_reuse_address(true).unwrap();
    #[cfg(unix)]
    holder.set_reuse_port(true).unwrap();
    let address = holder.local_addr().unwrap().as_socket().unwrap();
    let options = host_options().with_port(address.port());
    let mut hosts = vec![options.clone().bind().unwrap(), options.bind().unwrap()];
    drop(holder);

    let mut browser = browser_options(address).bind().unwrap();
    while !hosts.is_empty() {
        let id = next_events(&mut browser, &mut hosts)[0].host().server_id();
        hosts.retain(|host| host.server_id() != id);
    }
    assert_eq!(browser.hosts().len(), 2);
}

#[test]
fn a_port_that_is_not_shared_is_an_error_that_names_it() {
    let owner = peer();
    let address = owner.local_addr().unwrap();
    let error = host_options().with_port(address.port()).bind().unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot bind UDP {address}")), "{error}");
}

#[test]
fn options_that_cannot_work_are_refused() {
    let options = browser_options(([127, 0, 0, 1], 1).into());
    for options in [
        options.clone().with_interval(Duration::ZERO),
        options.clone().with_expiry(Duration::ZERO),
        options.clone().with_max_hosts(0),
        options.with_target(([127, 0, 0, 1], 0)),
    ] {
        assert_eq!(options.bind().unwrap_err().kind(), ErrorKind::InvalidInput);
    }
    let no_scheme = HostOptions::new(HANDSHAKE, "myhost:7777").with_ip(Ipv4Addr::LOCALHOST);
    assert_eq!(no_scheme.bind().unwrap_err().kind(), ErrorKind::InvalidInput);
}
