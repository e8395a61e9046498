use netmsg::net::{Config, ErrorKind, UdpEndpoint};
use tokio::net::UdpSocket;

use crate::support::*;

async fn small_endpoint() -> UdpEndpoint<Msg, Msg> {
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    UdpEndpoint::with_config(socket, &Config::new().with_max_datagram(39))
}

#[tokio::test]
async fn a_bad_datagram_loses_nothing_else() {
    let mut endpoint = small_endpoint().await;
    let raw = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    raw.connect(endpoint.get_ref().local_addr().unwrap()).await.unwrap();
    let (good, refused) = (|| Ok(chat("a")), || vec![Err(ErrorKind::Datagram)]);
    for (datagram, expected) in [
        (frame("a")[..10].to_vec(), refused()),
        (frame("a").repeat(2)[..20].to_vec(), refused()),
        (frame("a").repeat(4), refused()),
        (BAD_HEADER.to_vec(), refused()),
        (Vec::new(), vec![]),
        ([BAD_BODY, &frame("a")].concat(), vec![Err(ErrorKind::Decode), good()]),
        (frame("a").repeat(3), vec![good(), good(), good()]),
    ] {
        raw.send(&datagram).await.unwrap();
        for expected in expected {
            let (result, from) = soon(endpoint.recv_from()).await.unwrap();
            assert_eq!(result.map_err(|error| error.kind()), expected);
            assert_eq!(from, raw.local_addr().unwrap());
        }
    }
}

#[tokio::test]
async fn an_oversized_message_is_not_sent() {
    let mut far = UdpEndpoint::<Msg, Msg>::bind("127.0.0.1:0").await.unwrap();
    let (near, target) = (small_endpoint().await, far.get_ref().local_addr().unwrap());
    let error = near.send_to(&numbered(1, 28), target).await.unwrap_err();
    assert_eq!(error.to_string(), "the datagram is over the limit of 39 bytes");
    near.send_to(&numbered(2, 27), target).await.unwrap();
    assert_eq!(soon(far.recv_from()).await.unwrap().0.unwrap(), numbered(2, 27));
}
