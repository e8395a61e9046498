//! `adopt_websocket` and `peer.header`.

use netmsg::net::{Config, Transport};
use tokio::io::AsyncWriteExt;

use crate::by_hand::*;
use crate::serving::*;

fn request(headers: &[(&str, &str)]) -> http::request::Parts {
    let builder = headers
        .iter()
        .fold(http::Request::get("/play?room=7"), |it, (name, value)| it.header(*name, *value));
    builder.body(()).unwrap().into_parts().0
}

/// A client's binary message, whose mask changes nothing.
fn message(payload: &[u8]) -> Vec<u8> {
    [&[0x82, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

#[tokio::test(start_paused = true)]
async fn an_adopted_websocket_has_its_path_its_headers_and_its_real_address() {
    let builder = Game::builder(&config()).trust_proxy_if(|address| address.is_loopback());
    let mut server = builder
        .accept_if(|peer| peer.origin() == Some("https://game.example"))
        .bind()
        .await
        .unwrap();
    let headers = [
        ("Origin", "https://game.example"),
        ("Cookie", "a=secret"),
        ("cookie", "b=2"),
        ("X-Forwarded-For", "10.0.0.9"),
    ];
    let (mut near, far) = tokio::io::duplex(1024);
    server.handle().adopt_websocket(far, ([127, 0, 0, 1], 5).into(), &request(&headers)).unwrap();
    near.write_all(&message(&[greeting(), item_frame(1, 1)].concat())).await.unwrap();
    let id = arrival(&mut server).await;
    assert_eq!(next(&mut server).await, "item 1");

    let peer = server.peer(id).unwrap();
    assert_eq!(
        (peer.transport(), peer.path(), peer.addr().ip()),
        (Transport::WebSocket, Some("/play?room=7"), [10, 0, 0, 9].into())
    );
    assert_eq!([peer.header("COOKIE"), peer.header("absent")], [Some("a=secret; b=2"), None]);
    assert!(!format!("{peer:?}").contains("secret"));
}

#[tokio::test(start_paused = true)]
async fn a_raw_server_refuses_at_once_and_names_the_cause() {
    let builder = Game::builder(&Config::new().with_max_clients(1));
    let server = builder.accept_if(|peer| peer.header("cookie").is_some()).bind().await.unwrap();
    let adopt = |headers| {
        let (near, far) = tokio::io::duplex(1024);
        server
            .handle()
            .adopt_websocket(far, ([10, 0, 0, 1], 5).into(), &request(headers))
            .map(|_| near)
    };
    assert!(adopt(&[]).unwrap_err().to_string().contains("`accept_if` refused it"));
    let _first = adopt(&[("cookie", "a=1")]).unwrap();
    assert!(adopt(&[("cookie", "a=1")]).unwrap_err().to_string().contains("full"));
    assert_eq!(server.stats().refusals, 2);
}

#[tokio::test]
async fn a_listeners_client_has_its_headers_too() {
    let mut server = builder(&config()).webtransport("127.0.0.1:0", &tls()).bind().await.unwrap();
    let addr = server.local_addrs()[2];
    let _client = Client::open(format!("ws://{addr}"), &config()).await.unwrap();
    let id = arrival(&mut server).await;
    assert_eq!(server.peer(id).unwrap().header("Host"), Some(&*addr.to_string()));
}
