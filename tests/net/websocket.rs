//! WebSocket as other clients speak it. The client here is written from RFC 6455.

use std::net::IpAddr;

use netmsg::net::{ClientId, DisconnectReason as Reason, Transport};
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

/// Sends `bytes`, and returns the status of the HTTP response.
async fn ask(server: &Game, bytes: &[u8]) -> (u16, TcpStream) {
    let (mut stream, mut head) = (dial(addr_of(server, Transport::WebSocket)).await, String::new());
    stream.write_all(bytes).await.unwrap();
    while !head.ends_with("\r\n\r\n") {
        head.push(soon(stream.read_u8()).await.unwrap().into());
    }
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
    let claims_2_mib =
        [&[FINAL | BINARY, 0x80 | 127][..], &(2u64 << 20).to_be_bytes(), &[0; 4]].concat();
    let endless_fragments =
        [masked(BINARY, b""), masked(CONTINUATION, &[0; 60_000]).repeat(18)].concat();
    for (bytes, code, cause) in [
        (masked(FINAL | TEXT, b"hello"), 1003, "text message"),
        (claims_2_mib, 1009, "exceeds the limit"),
        (endless_fragments, 1009, "exceeds the limit"),
        (vec![FINAL | BINARY, 1, 0], 1002, "mask"),
    ] {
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
async fn a_request_that_is_no_upgrade_gets_status_400() {
    let server = serve(patient()).await;
    let endless = [&b"GET / HTTP/1.1\r\nCookie: "[..], &[b'x'; 16 << 10]].concat();
    let requests: [&[u8]; 4] = [
        b"GET / HTTP/1.1\r\nHost: game\r\n\r\n",
        b"POST",
        &request("http://[", ""),
        &endless[..16 << 10],
    ];
    for request in requests {
        assert_eq!(ask(&server, request).await.0, 400);
    }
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
        ("junk,[2001:db8::1]:77", "[2001:db8::1]:77"),
    ] {
        let (id, stream) = upgrade(&mut server, &forwarded(hops)).await;
        assert_eq!(server.peer_addr(id), client.parse().ok());
        streams.push(stream);
    }
    assert_eq!(ask(&server, &forwarded("192.0.2.1")).await.0, 403);
}
