//! Datagrams that Mirror's own writer wrote.

use netmsg::discovery::{Layout, Request, Response};
use serde_json::Value;
use support::hex;

pub struct Vector {
    name: String,
    pub bytes: Vec<u8>,
    handshake: i64,
    layout: Option<Layout>,
    server_id: Option<i64>,
    uri: Option<String>,
}

pub fn of_kind(kind: &str) -> Vec<Vector> {
    let file: Value =
        serde_json::from_str(include_str!("../../data/vectors/discovery.json")).unwrap();
    let all = file["vectors"].as_array().unwrap().iter();
    let vectors: Vec<_> = all.filter(|vector| vector["kind"] == kind).map(parse).collect();
    assert!(!vectors.is_empty());
    vectors
}

fn parse(vector: &Value) -> Vector {
    let text = |key: &str| vector[key].as_str();
    let number = |key: &str| text(key).map(|digits| digits.parse().unwrap());
    Vector {
        name: text("name").unwrap().into(),
        bytes: hex::decode(text("hex").unwrap()).unwrap(),
        handshake: number("handshake").unwrap(),
        layout: text("layout")
            .map(|layout| if layout == "fixed" { Layout::Fixed } else { Layout::Varint }),
        server_id: number("server_id"),
        uri: text("uri").map(String::from),
    }
}

#[test]
fn requests_are_read_and_written() {
    for Vector { name, bytes, handshake, .. } in of_kind("request") {
        assert_eq!(Request::from_bytes(&bytes), Ok(Request::new(handshake)), "{name}");
        assert_eq!(Request::new(handshake).to_bytes(), Ok(bytes), "{name}");
    }
}

#[test]
fn responses_are_read_in_their_layout_and_with_none_named() {
    for Vector { name, bytes, handshake, layout, server_id, uri } in of_kind("response") {
        for layout in [layout, None] {
            let read = Response::from_bytes(&bytes, layout).unwrap();
            assert_eq!(
                (read.handshake, read.uri, Some(read.server_id), read.data),
                (handshake, uri.as_deref(), server_id, &[][..]),
                "{name} as {layout:?}"
            );
        }
    }
}

#[test]
fn responses_are_written_unless_their_uri_is_null() {
    for Vector { name, bytes, handshake, layout, server_id, uri } in of_kind("response") {
        let mut response = Response::new(handshake, "", server_id.unwrap());
        response.uri = uri.as_deref();
        assert_eq!(response.to_bytes(layout).ok(), uri.is_some().then_some(bytes), "{name}");
    }
}

#[test]
fn no_response_is_a_request() {
    for Vector { name, bytes, .. } in of_kind("response") {
        assert!(Request::from_bytes(&bytes).is_err(), "{name}");
    }
}

#[test]
fn a_response_cut_short_is_refused() {
    for Vector { name, bytes, layout, .. } in of_kind("response") {
        for len in 0..bytes.len() {
            assert!(Response::from_bytes(&bytes[..len], layout).is_err(), "{name} cut at {len}");
        }
    }
}
