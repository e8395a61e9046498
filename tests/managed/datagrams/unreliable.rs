//! `send_unreliable` is the same on every transport.

use netmsg::net::BlockingClient;

use super::*;

#[tokio::test]
async fn it_takes_a_datagram_if_it_fits_one_and_otherwise_the_stream() {
    let mut server = builder(&config()).webtransport("127.0.0.1:0", &tls()).bind().await.unwrap();
    let https = format!("https://{}", server.local_addrs()[4]);
    for url in urls_of(server.local_addrs()).iter().chain([&https]) {
        let (client, id) = join(&mut server, url).await;
        let (mut incoming, mut outgoing) = client.split();
        for (number, len) in [(0, 10), (1, 5000), (2, 1000)] {
            outgoing.send_unreliable(&item(number, len)).unwrap();
            assert_eq!(next(&mut server).await, format!("item {number}"));
            server.to(id).send_unreliable(&item::<ServerMsg>(number, len)).unwrap();
            server.flush();
            assert_eq!(soon(incoming.recv()).await.unwrap(), Some(item(number, len)));
        }
        let stats = server.client_stats(id).unwrap();
        let expected = if *url == https { (2, 2, 1) } else { (0, 0, 0) };
        assert_eq!(
            (stats.datagrams_received, stats.datagrams_sent, stats.stream_fallbacks),
            expected
        );
        tokio::join!(outgoing.close(), next(&mut server)).0.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn it_is_dropped_for_a_client_that_does_not_read_and_that_client_stays() {
    let mut server = in_memory(&config()).await;
    let (_client, id, _) = crate::by_hand::ByHand::join(&mut server).await;
    for number in 0..1000 {
        server.to(id).send_unreliable(&item::<ServerMsg>(number, 10_000)).unwrap();
        server.flush();
    }
    assert_eq!(events_within(&mut server, seconds(1)).await, [""; 0]);
    assert!(server.queued(id).unwrap() < 80_000);
}

#[test]
fn the_blocking_client_never_waits_for_a_server_that_does_not_read() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut client =
        BlockingClient::<ServerMsg, ClientMsg>::connect(listener.local_addr().unwrap()).unwrap();
    (0..500).for_each(|number| client.send_unreliable(&item(number, 100_000)).unwrap());
    let mut first = [0; 12];
    std::io::Read::read_exact(&mut listener.accept().unwrap().0, &mut first).unwrap();
    assert_eq!(first[..], crate::by_hand::item_frame(0, 100_000)[..12]);
}
