//! Synced states over WebTransport, to Chromium, Mono and Rust, on links that lose packets.

use std::collections::BTreeMap;
use std::fs;

use netmsg::net::{Event, Transport};
use support::node::Chromium;

use super::game::*;
use super::players::{
    LAST_TICK, assert_got_what_was_sent, assert_no_garbage, play, take_seats, watch,
};
use crate::datagrams::relay::Relay;
use crate::players::{Process, with_native_library};
use crate::serving::{PEM, soon, tls};

#[tokio::test(flavor = "multi_thread")]
async fn every_client_gets_its_states_and_resumes_over_the_next_url_when_udp_stops() {
    let (Some(mono), Some(scripts), Some(chromium)) = (mono(), scripts(), Chromium::find()) else {
        return;
    };
    let builder =
        Game::builder(&config()).webtransport("127.0.0.1:0", &tls()).tls("127.0.0.1:0", &tls());
    let mut server = builder
        .secure_websocket("127.0.0.1:0", &tls())
        .websocket("127.0.0.1:0")
        .bind()
        .await
        .unwrap();
    let [udp, tls, wss, ws] = server.local_addrs().try_into().unwrap();
    let (lossy, failing) = (Relay::start(udp).await, Relay::start(udp).await);
    // The other URLs are down at first, so that a busy machine cannot let them win.
    let proxy = crate::proxy::Proxy::start(&[tls, wss, ws]).await;
    proxy.set_down(true);
    let [tls, wss, ws] = proxy.addrs[..].try_into().unwrap();

    let csharp = |seat: &str, urls: String| {
        let mut command = with_native_library(mono.command());
        let mut process =
            Process::start(command.args(["watch", &urls, seat, &LAST_TICK.to_string()]));
        tokio::spawn(async move { process.lines().await })
    };
    // A token from an encrypted link is refused over `ws`, so a client that tried that would not resume.
    let mut watchers = vec![
        csharp("0", format!("shuffled://{}", lossy.addr)),
        csharp("1", format!("{} ws://{ws} tls://{tls}", failing.url())),
    ];
    let certificate =
        PEM.0.lines().filter(|line| !line.starts_with('-')).collect::<String>().replace('+', "%2B");
    let urls = format!("2={}&3={}&3=ws://{ws}&3=wss://{wss}", lossy.url(), failing.url());
    let browser = tokio::task::spawn_blocking(move || {
        let folder = scripts.folder.path();
        scripts.node.bundle(&folder.join("watching-page.ts"), &folder.join("page.js"), &[]);
        fs::write(folder.join("index.html"), "<script type=module src=page.js></script>").unwrap();
        let page = format!("index.html?{urls}&last={LAST_TICK}&certificate={certificate}");
        chromium.result_of(folder, &page, &[&Chromium::flag_to_trust(&PEM.0)])
    });
    watchers.extend([4, 5].map(|seat| tokio::spawn(watch(lossy.url(), seat))));

    let seats = take_seats(&mut server).await;
    assert!(
        seats.keys().all(|id| server.peer(*id).unwrap().transport() == Transport::WebTransport)
    );
    proxy.set_down(false);
    lossy.set_loss(0.1);
    let sent =
        play(&mut server, &seats, |tick| failing.set_loss(if tick < 100 { 0.0 } else { 1.0 }))
            .await;
    for id in seats.keys() {
        assert!(server.client_stats(*id).unwrap().datagrams_sent > 20, "seat {}", seats[id]);
    }

    let (mut resumed, mut inputs) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    while server.clients().len() > 0 {
        match soon(server.recv()).await.unwrap() {
            Event::Back(id) => _ = resumed.insert(seats[&id], server.peer(id).unwrap().transport()),
            Event::Message(id, ClientMsg::Ask(ask)) => {
                inputs.entry(seats[&id]).or_default().push(ask.number)
            }
            Event::Connected(..) => panic!("a client did not resume"),
            _ => {}
        }
    }
    assert_eq!([resumed[&1], resumed[&3]], [Transport::Tls, Transport::SecureWebSocket]);
    assert!(
        (0..4).all(|seat| inputs[&seat].len() > 20 && inputs[&seat].is_sorted_by(|a, b| a < b))
    );
    for (seat, watcher) in [0, 1, 4, 5].into_iter().zip(watchers) {
        assert_got_what_was_sent(seat, &watcher.await.unwrap(), &sent);
    }
    for (seat, lines) in (2..).zip(browser.await.unwrap().split("\n\n")) {
        assert_got_what_was_sent(seat, &Vec::from_iter(lines.lines().map(String::from)), &sent);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn csharp_makes_no_garbage_for_a_datagram() {
    let server = Game::builder(&config()).webtransport("127.0.0.1:0", &tls()).bind().await.unwrap();
    let Some(stats) = assert_no_garbage(server, "https").await else { return };
    assert!(stats.datagrams_sent > 150 && stats.datagrams_received > 150, "{stats:?}");
}
