//! A host sends only uris that .NET's `Uri` accepts, because Mirror's browser throws on others.

use fastrand::Rng;
use netmsg::discovery::{HostOptions, Response};
use support::in_repository;
use support::mono::{Dotnet, Mono, Program};

use crate::{HANDSHAKE, raw_response};

fn can_be_sent(uri: &str) -> bool {
    Response::new(HANDSHAKE, uri, 1).to_bytes(None).is_ok()
}

#[test]
fn a_uri_that_dotnet_throws_on_is_refused_by_a_host_but_still_read() {
    for (uri, cause) in [
        ("kcp://Alice's PC:7777/", "host"),
        ("kcp://a..b:7777/", "host"),
        ("kcp://::1:7777/", "host"),
        ("kcp://[1.2.3.4]:7777/", "host"),
        ("kcp://a@b@c:7777/", "user name"),
        ("file://my-pc:7777/", "scheme"),
    ] {
        let host = HostOptions::new(HANDSHAKE, uri).with_ip([127, 0, 0, 1]).with_port(0).bind();
        let error = host.unwrap_err().to_string();
        assert!(error.contains(cause), "{uri}: {error}");
        let datagram = raw_response(uri.as_bytes(), &[1]);
        assert_eq!(Response::from_bytes(&datagram, None).unwrap().uri, Some(uri));
    }
}

#[test]
fn usual_uris_are_sent() {
    for uri in ["kcp://DESKTOP-A_1:7777/", "ws://a.b./x y?z", "tcp4://我的电脑", "kcp://[::1]:1"]
    {
        assert!(can_be_sent(uri), "{uri}");
    }
}

/// Random uris that a host would send, one on each line.
fn accepted_uris() -> String {
    const SCHEMES: [&str; 8] = ["kcp", "ws", "wss", "tcp4", "net.tcp", "http", "FILE", "c"];
    let pieces: Vec<_> =
        "a,pc,7,999,0x,.,.,-,_,é,小,Ⅷ,½, ,',@,:,:7777,/,/,?,#,%,\\,[,],[::1],xn--,|"
            .split(',')
            .collect();
    let mut rng = Rng::with_seed(1);
    let mut random_uri = || {
        let scheme = rng.choice(SCHEMES).unwrap();
        let rest: String =
            (0..rng.usize(1..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        format!("{scheme}://{rest}")
    };
    let uris = std::iter::repeat_with(&mut random_uri).filter(|uri| can_be_sent(uri));
    uris.take(5_000).map(|uri| uri + "\n").collect()
}

fn assert_all_parse(program: &Program) {
    assert_eq!(program.run(&[], &accepted_uris()), "5000 parsed\n");
}

#[test]
fn mono_parses_every_uri_that_a_host_sends() {
    let Some(mono) = Mono::find() else { return };
    assert_all_parse(&mono.compile(&[&in_repository("tests/net/discovery/ParseUris.cs")], &[]));
}

#[test]
fn dotnet_parses_every_uri_that_a_host_sends() {
    let Some(dotnet) = Dotnet::find() else { return };
    assert_all_parse(&dotnet.compile(&[&in_repository("tests/net/discovery/ParseUris.cs")]));
}
