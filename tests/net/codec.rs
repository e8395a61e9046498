use std::io::ErrorKind;

use bytes::BytesMut;
use futures_util::{SinkExt, StreamExt};
use netmsg::net::{Codec, Config};
use netmsg::prelude::*;
use tokio_util::codec::{Decoder, FramedRead, FramedWrite};

use crate::support::*;

fn read(bytes: &[u8]) -> FramedRead<&[u8], Codec<Msg, Msg>> {
    FramedRead::new(bytes, Codec::new())
}

#[tokio::test]
async fn a_bad_body_is_an_item_and_a_bad_header_is_the_end() {
    let bytes = [BAD_BODY, UNKNOWN_ID, &frame("a"), BAD_HEADER, &frame("b")].concat();
    let items: Vec<_> = read(&bytes).collect().await;
    let [Ok(Err(_)), Ok(Err(_)), Ok(Ok(message)), Err(error)] = &items[..] else {
        panic!("{items:?}")
    };
    assert_eq!((message, error.kind()), (&chat("a"), ErrorKind::InvalidData));
}

#[tokio::test]
async fn an_end_anywhere_inside_a_frame_is_an_error() {
    let bytes = frame("hello");
    for cut in 1..bytes.len() {
        let error = read(&bytes[..cut]).next().await.unwrap().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnexpectedEof, "cut at {cut}");
    }
    assert_eq!(read(&bytes).count().await, 1);
}

#[tokio::test]
async fn each_direction_has_its_own_framing() {
    let config = Config::new().with_send_framing(Framing::LEN_ID);
    let mut sink = FramedWrite::new(Vec::new(), Codec::<Msg, Msg>::with_config(&config));
    sink.send(Beat.into()).await.unwrap();
    assert_eq!(sink.get_ref(), &[4, 0, 0, 0, 0xe7, 3, 0, 0]);
    let decoded = sink.encoder_mut().decode(&mut frame("a")[..].into()).unwrap();
    assert_eq!(decoded, Some(Ok(chat("a"))));
}

#[tokio::test]
async fn a_bad_datagram_costs_only_itself() {
    let socket = tokio::net::UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let sender = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    sender.connect(socket.local_addr().unwrap()).unwrap();
    let mut framed = tokio_util::udp::UdpFramed::new(socket, Codec::<Msg, Msg>::new());
    for bad in [&frame("a")[..3], &frame("a")[..9], BAD_HEADER] {
        sender.send(bad).unwrap();
        sender.send(&frame("good")).unwrap();
        assert!(soon(framed.next()).await.unwrap().is_err());
        assert_eq!(soon(framed.next()).await.unwrap().unwrap().0, Ok(chat("good")));
    }
}

#[test]
fn memory_follows_the_bytes_that_came() {
    let (mut codec, bytes) = (Codec::<Msg, Msg>::new(), frame(&"x".repeat(1_000_000)));
    let mut buffer = BytesMut::from(&bytes[..8]);
    assert!(codec.decode(&mut buffer).unwrap().is_none() && buffer.capacity() < 64);
    buffer.extend_from_slice(&bytes[8..]);
    assert!(codec.decode(&mut buffer).unwrap().is_some());
    assert!(!buffer.try_reclaim(1_000));
}
