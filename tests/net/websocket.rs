//! WebSocket as other clients speak it. The client here is written from RFC 6455.

use std::net::IpAddr;
use std::time::Duration;

use netmsg::net::{ClientId, DisconnectReason as Reason, Event, Transport};
use netmsg::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

// A WebSocket frame's first byte.
const FINAL: u8 = 0x80;
const CONTINUATION: u8 = 0;
const TEXT: u8 = 1;
const BINARY: u8 = 2;
const CLOSE: u8 = FINAL | 8;
const PING: u8 = FINAL | 9;
const PONG: u8 = FINAL | 10;

fn request(path: &str, more_headers: &str) -> Vec<u8> {
    format!(
        "GET {path} HTTP/1.1\r\nHost: game\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n{more_headers}\r\n"
    )
    .into_bytes()
}

fn masked(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    const MASK: [u8; 4] = [1, 2, 3, 4];
    let mut bytes = vec![first_byte];
    match payload.len() {
        len @ ..126 => bytes.push(0x80 | len as u8),
        len => {
            bytes.extend([0x80 | 126].into_iter().chain(u16::try_from(len).unwrap().to_be_bytes()))
        }
    }
    bytes.extend(MASK);
    bytes.extend(payload.iter().zip(MASK.iter().cycle()).map(|(byte, mask)| byte ^ mask));
    bytes
}

/// Reads a frame of under 126 bytes.
async fn read_frame(stream: &mut TcpStream) -> (u8, Vec<u8>) {
    let first_byte = soon(stream.read_u8()).await.unwrap();
    let mut payload = vec![0; stream.read_u8().await.unwrap().into()];
    stream.read_exact(&mut payload).await.unwrap();
    (first_byte, payload)
}

async fn read_close_code(stream: &mut TcpStream) -> u16 {
    let (first_byte, payload) = read_frame(stream).await;
    assert_eq!(first_byte, CLOSE);
    u16::from_be_bytes([payload[0], payload[1]])
}

/// Sends `bytes`, and returns the head of the HTTP response.
async fn response_to(server: &Game, bytes: &[u8]) -> (String, TcpStream) {
    let (mut stream, mut head) = (dial(addr_of(server, Transport::WebSocket)).await, String::new());
    stream.write_all(bytes).await.unwrap();
    while !head.ends_with("\r\n\r\n") {
        head.push(soon(stream.read_u8()).await.unwrap().into());
    }
    (head, stream)
}

async fn ask(server: &Game, bytes: &[u8]) -> (u16, TcpStream) {
    let (head, stream) = response_to(server, bytes).await;
    (head["HTTP/1.1 ".len()..][..3].parse().unwrap(), stream)
}

async fn upgrade(server: &mut Game, bytes: &[u8]) -> (ClientId, TcpStream) {
    let (status, stream) = ask(server, bytes).await;
    assert_eq!(status, 101);
    (arrival(server).await, stream)
}

#[tokio::test]
async fn binary_messages_are_one_stream_however_they_are_cut_and_fragmented() {
    let (mut server, mut rng) = (serve(patient()).await, fastrand::Rng::with_seed(15));
    let messages: Vec<_> = (0..500).map(|number| numbered(number, rng.usize(3..200))).collect();
    let frames: Vec<u8> = messages.iter().flat_map(|message| message.to_frame().unwrap()).collect();
    let (mut rest, mut wire, mut opcode) = (&frames[..], Vec::new(), BINARY);
    while !rest.is_empty() {
        let longest = if rng.bool() { 10 } else { 1_000 };
        let piece = rest.split_off(..rng.usize(..longest).min(rest.len())).unwrap();
        let is_final = rest.is_empty() || rng.bool();
        wire.extend(masked(if is_final { FINAL | opcode } else { opcode }, piece));
        opcode = if is_final { BINARY } else { CONTINUATION };
        if rng.u8(..10) == 0 {
            wire.extend(masked(PING, b""));
        }
    }
    // The first bytes come together with the request.
    let (id, mut stream) = upgrade(&mut server, &[&request("/", ""), &wire[..100]].concat()).await;
    let _writer = tokio::spawn(async move {
        let mut rest = &wire[100..];
        while !rest.is_empty() {
            let piece = rest.split_off(..rng.usize(1..20).min(rest.len())).unwrap();
            stream.write_all(piece).await.unwrap();
            tokio::task::yield_now().await;
        }
        stream
    });
    for message in messages {
        assert_eq!(message_of(&mut server, id).await, message);
    }
}

#[tokio::test]
async fn each_frame_is_one_message_and_replies_precede_the_answer_to_a_close() {
    let mut server = serve(patient()).await;
    let (id, mut stream) = upgrade(&mut server, &request("/", "")).await;
    stream.write_all(&masked(PING, b"hi")).await.unwrap();
    assert_eq!(read_frame(&mut stream).await, (PONG, b"hi".to_vec()));
    let last_words = [masked(FINAL | BINARY, &frame("a")), masked(CLOSE, &1001u16.to_be_bytes())];
    stream.write_all(&last_words.concat()).await.unwrap();
    assert_eq!(message_of(&mut server, id).await, chat("a"));
    server.send(id, &chat("b")).unwrap();
    server.broadcast(&chat("c")).unwrap();
    assert!(matches!(departure_of(&mut server, id).await, Reason::Closed));
    for text in ["b", "c"] {
        assert_eq!(read_frame(&mut stream).await, (FINAL | BINARY, frame(text)));
    }
    assert_eq!(read_close_code(&mut stream).await, 1001);
    assert_eq!(stream.read(&mut [0]).await.unwrap(), 0);
}

#[tokio::test]
async fn a_breach_of_the_protocol_costs_that_client_alone_and_is_explained() {
    let mut server = serve(patient()).await;
    let (healthy, mut peer) = join(&mut server, Transport::WebSocket).await;
    let with_length = |length: &[u8]| [&[FINAL | BINARY], length, &[0; 4]].concat();
    let reserved_opcodes =
        (3..8).chain(11..16).map(|opcode| (masked(FINAL | opcode, b""), 1002, "opcode"));
    let reserved_bits =
        [0x40, 0x20, 0x10].map(|bit| (masked(FINAL | BINARY | bit, b""), 1002, "reserved bit"));
    let reserved_codes = [0u16, 999, 1004, 1005, 1006, 1015, 2999, 5000]
        .map(|code| (masked(CLOSE, &code.to_be_bytes()), 1002, "close code is reserved"));
    let others = [
        (masked(FINAL | TEXT, b"hello"), 1003, "text message"),
        (vec![FINAL | BINARY, 1, 0], 1002, "not masked"),
        (masked(PING & !FINAL, b""), 1002, "fragmented"),
        (masked(PING, &[0; 126]), 1002, "over 125"),
        (masked(FINAL | CONTINUATION, b""), 1002, "out of order"),
        (masked(BINARY, b"").repeat(2), 1002, "out of order"),
        (with_length(&[0xFE, 0, 125]), 1002, "length"),
        (with_length(&[0xFF, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF]), 1002, "length"),
        (with_length(&[0xFF, 0x80, 0, 0, 0, 0, 0, 0, 0]), 1002, "length"),
        (masked(CLOSE, &[3]), 1002, "cut short"),
        (masked(CLOSE, &[3, 232, 0xFF]), 1007, "UTF-8"),
    ];
    for (bytes, code, cause) in
        reserved_opcodes.chain(reserved_bits).chain(reserved_codes).chain(others)
    {
        let (id, mut stream) = upgrade(&mut server, &request("/", "")).await;
        stream.write_all(&[masked(FINAL | BINARY, &frame("a")), bytes].concat()).await.unwrap();
        assert_eq!(message_of(&mut server, id).await, chat("a"));
        let reason = departure_of(&mut server, id).await;
        assert!(matches!(reason, Reason::Io(_)) && reason.to_string().contains(cause), "{reason}");
        assert_eq!(read_close_code(&mut stream).await, code);
    }
    peer.send(&chat("fine")).await.unwrap();
    assert_eq!(message_of(&mut server, healthy).await, chat("fine"));
}

#[tokio::test]
async fn a_bad_request_gets_status_400_and_a_plain_one_200() {
    let mut server = serve(patient()).await;
    for method in ["GET", "HEAD", "OPTIONS"] {
        assert_eq!(
            ask(&server, format!("\r\n{method} /up HTTP/1.0\r\n\r\n").as_bytes()).await.0,
            200
        );
    }
    assert_eq!((server.stats().failed_handshakes, server.stats().refusals), (0, 0));
    let endless = [&b"GET / HTTP/1.1\r\nCookie: "[..], &[b'x'; 40 << 10]].concat();
    let requests: [&[u8]; 3] = [b"POST / HTTP/1.1\r\n\r\n", &request("nowhere", ""), &endless];
    for request in requests {
        assert_eq!(ask(&server, request).await.0, 400);
    }
    assert!(server.try_recv().is_none());
}

#[tokio::test]
async fn only_a_welcome_player_makes_a_full_server_drop_a_silent_one() {
    let builder =
        builder(patient().with_max_clients(1)).accept_if(|peer| peer.path() != Some("/banned"));
    let mut server = builder.bind().await.unwrap();
    let (silent, mut stream) = join_raw(&mut server).await;
    assert_eq!(ask(&server, &request("/", "")).await.0, 503);
    tokio::time::pause();
    tokio::time::sleep(Duration::from_secs(15)).await;
    tokio::time::resume();
    for (bytes, status) in
        [(b"GET / HTTP/1.0\r\n\r\n".to_vec(), 200), (request("/banned", ""), 403)]
    {
        assert_eq!(ask(&server, &bytes).await.0, status);
        // A client that was dropped would be sent nothing more.
        server.to(silent).send(&chat("still here")).unwrap();
        server.flush();
        let mut received = frame("still here");
        soon(stream.read_exact(&mut received)).await.unwrap();
        assert_eq!(received, frame("still here"));
    }
    let _player = ask(&server, &request("/", "")).await;
    let events = [next(&mut server).await, next(&mut server).await];
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Disconnected(id, Reason::Idle) if *id == silent))
    );
}

#[tokio::test]
async fn ordinary_headers_are_accepted_and_a_wrong_version_is_told_the_right_one() {
    let server = serve(patient()).await;
    let headers = "X-Trace: 1\r\n".repeat(500) + "Sec-WebSocket-Protocol: game, chat\r\n";
    let (head, _) = response_to(&server, &request("/", &headers)).await;
    assert!(head.contains(" 101 ") && head.contains("Sec-WebSocket-Protocol: game\r\n"), "{head}");
    // The example of RFC 6455, 1.3.
    assert!(head.contains("Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"), "{head}");

    let old = String::from_utf8(request("/", "")).unwrap().replace("Version: 13", "Version: 8");
    let (head, _) = response_to(&server, old.as_bytes()).await;
    assert!(head.contains(" 426 ") && head.contains("Sec-WebSocket-Version: 13\r\n"), "{head}");
}

#[tokio::test]
async fn a_kick_and_a_shutdown_have_their_close_codes() {
    let mut server = serve(patient()).await;
    let (id, mut kicked) = join(&mut server, Transport::WebSocket).await;
    let (mut other, _outgoing) = join(&mut server, Transport::SecureWebSocket).await.1.split();
    server.disconnect(id);
    drop(server);
    assert!(
        soon(kicked.recv()).await.unwrap().is_none() && soon(other.recv()).await.unwrap().is_none()
    );
    assert_eq!((kicked.close_code(), other.close_code()), (Some(1000), Some(1001)));
}

#[tokio::test]
async fn a_silent_client_is_pinged_and_dropped_only_if_it_does_not_answer() {
    let mut server = serve(patient()).await;
    let (id, mut stream) = upgrade(&mut server, &request("/", "")).await;
    let wait = async |seconds| {
        tokio::time::pause();
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        tokio::time::resume();
    };
    for _ in 0..5 {
        wait(11).await;
        assert_eq!(read_frame(&mut stream).await, (PING, Vec::new()));
        // The answer to our own ping shows that the server has read the pong.
        stream.write_all(&[masked(PONG, b""), masked(PING, b"")].concat()).await.unwrap();
        assert_eq!(read_frame(&mut stream).await.0, PONG);
    }
    assert!(server.try_recv().is_none());
    wait(21).await;
    assert!(departure_of(&mut server, id).await.to_string().contains("no WebSocket ping"));
}

#[tokio::test]
async fn a_flood_of_empty_fragments_is_read_in_short_turns() {
    let mut server = serve(patient()).await;
    let (id, stream) =
        upgrade(&mut server, &[request("/", ""), masked(BINARY, b"")].concat()).await;
    let (other, mut peer) = join(&mut server, Transport::WebSocket).await;
    let (mut stream, flood) =
        (stream.into_std().unwrap(), masked(CONTINUATION, b"").repeat(50_000));
    stream.set_nonblocking(false).unwrap();
    std::thread::spawn(move || while std::io::Write::write_all(&mut stream, &flood).is_ok() {});
    for _ in 0..20 {
        peer.send(&chat("me too")).await.unwrap();
        assert_eq!(message_of(&mut server, other).await, chat("me too"));
    }
    assert_eq!(server.client_stats(id).unwrap().bytes_received, 0);
}

#[tokio::test]
async fn accept_if_sees_the_path_and_origin_before_the_upgrade() {
    let from_our_site =
        builder(patient()).accept_if(|peer| peer.origin() == Some("https://game.example"));
    let mut server = from_our_site.bind().await.unwrap();
    assert_eq!(ask(&server, &request("/", "Origin: https://other.example\r\n")).await.0, 403);
    let error = open(&url_of(&server, Transport::WebSocket)).await.unwrap_err();
    assert!(error.to_string().starts_with("the WebSocket handshake with 127.0.0.1"), "{error}");
    assert!(error.to_string().contains("403"), "{error}");
    let (id, _stream) =
        upgrade(&mut server, &request("/play?room=7", "ORIGIN: https://game.example\r\n")).await;
    assert_eq!(server.peer(id).unwrap().path(), Some("/play?room=7"));
}

#[tokio::test]
async fn only_a_trusted_proxy_can_name_the_clients_address() {
    let forwarded = |hops: &str| request("/", &format!("X-Forwarded-For: {hops}\r\n"));
    let mut direct = serve(patient()).await;
    let (id, stream) = upgrade(&mut direct, &forwarded("192.0.2.1")).await;
    assert_eq!(direct.peer_addr(id), stream.local_addr().ok());

    let proxied = builder(patient().with_max_clients_per_address(1))
        .trust_proxy_if(|ip: IpAddr| ip.is_loopback());
    let (mut server, mut streams) = (proxied.bind().await.unwrap(), Vec::new());
    for (hops, client) in [
        ("192.0.2.1", "192.0.2.1:0"),
        ("192.0.2.66, 192.0.2.2, 127.0.0.9", "192.0.2.2:0"),
        ("\u{ff}, 192.0.2.3", "192.0.2.3:0"),
        ("192.0.2.66\r\nx-forwarded-for: 192.0.2.4\r\nX-Forwarded-For: 127.0.0.9", "192.0.2.4:0"),
        ("junk,[2001:db8::1]:77", "[2001:db8::1]:77"),
    ] {
        let (id, stream) = upgrade(&mut server, &forwarded(hops)).await;
        assert_eq!(server.peer_addr(id), client.parse().ok());
        streams.push(stream);
    }
    assert_eq!(ask(&server, &forwarded("192.0.2.1")).await.0, 503);
    assert_eq!(ask(&server, &forwarded("192.0.2.5, junk")).await.0, 403);
}
