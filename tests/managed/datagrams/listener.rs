//! WebTransport has the events, limits and certificates of the other transports.

use netmsg::net::{Config, Goodbye, Tls, Transport};

use super::relay::Relay;
use super::*;

#[tokio::test]
async fn a_client_plays_and_is_told_why_it_was_kicked() {
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let url = url_of(&server) + "/play?room=7";
    let (mut client, id) = join(&mut server, &url).await;
    let peer = server.peer(id).unwrap();
    assert_eq!((peer.transport(), peer.path()), (Transport::WebTransport, Some("/play?room=7")));
    assert_eq!(client.get_ref().peer_addr().unwrap(), server.local_addr());

    for number in 0..8 {
        client.send(&item(number, 900_000)).await.unwrap();
        assert_eq!(next(&mut server).await, format!("item {number}"));
        server.send(id, &item(number, 900_000)).unwrap();
    }
    server.disconnect(id);
    next(&mut server).await;
    for number in 0..8 {
        assert_eq!(soon(client.recv()).await.unwrap(), Some(item(number, 900_000)));
    }
    assert_eq!(
        (soon(client.recv()).await.unwrap(), client.goodbye()),
        (None, Some(Goodbye::Kicked))
    );
}

#[tokio::test]
async fn a_dropped_client_delivers_what_it_has_accepted() {
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let url = url_of(&server);
    let (mut client, _) = join(&mut server, &url).await;
    client.queue(&item(1, 900_000)).unwrap();
    drop(client);
    assert_eq!(
        [next(&mut server).await, next(&mut server).await],
        ["item 1", "left: the client closed the connection"]
    );
}

#[tokio::test]
async fn refusals_name_their_cause() {
    let builder = quic_builder(&config().with_max_clients(1));
    let mut server = builder.accept_if(|peer| peer.path() != Some("/banned")).bind().await.unwrap();
    let url = url_of(&server);
    let error_of =
        async |url: &str, config| Client::open(url, &config).await.unwrap_err().to_string();
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let silent_url = format!("https://{}", silent.local_addr().unwrap());
    let errors = [
        (error_of(&silent_url, config().with_handshake_timeout(seconds(1))).await, "UDP port"),
        (error_of(&format!("{url}/banned"), config()).await, "refused"),
        (error_of(&url, Config::new().with_schema(&schema()).unwrap()).await, "UnknownIssuer"),
        (error_of(&url, Config::new()).await, "managed protocol"),
        (quic_builder(&Config::new()).bind().await.unwrap_err().to_string(), "managed protocol"),
    ];
    let _first = join(&mut server, &url).await;
    for (error, cause) in errors.into_iter().chain([(error_of(&url, config()).await, "full")]) {
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_renewed_certificate_is_used_and_disturbs_nobody() {
    let (tls, (chain, key)) =
        (Tls::from_pem(PEM.0.as_bytes(), PEM.1.as_bytes()).unwrap(), new_certificate());
    let mut server =
        Game::builder(&config()).webtransport("127.0.0.1:0", &tls).bind().await.unwrap();
    let url = url_of(&server);
    let (mut early, _) = join(&mut server, &url).await;
    tls.replace_pem(chain.as_bytes(), key.as_bytes()).unwrap();
    assert!(Client::open(&url, &config()).await.is_err());
    let _late = Client::open(&url, &config().with_root_certificate(chain.as_bytes()).unwrap())
        .await
        .unwrap();
    arrival(&mut server).await;
    early.send(&item(1, 1)).await.unwrap();
    assert_eq!(next(&mut server).await, "item 1");
}

#[tokio::test]
async fn clients_play_on_after_stop_accepting_and_a_shutdown_frees_the_port() {
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let (url, addr) = (url_of(&server), server.local_addr());
    let (mut client, _) = join(&mut server, &url).await;
    server.stop_accepting();
    tokio::task::yield_now().await;
    let error = Client::open(&url, &config()).await.unwrap_err().to_string();
    assert!(error.contains("refused"), "{error}");
    client.send(&item(1, 1)).await.unwrap();
    assert_eq!(next(&mut server).await, "item 1");

    let player = tokio::spawn(async move { (client.recv().await.unwrap(), client.goodbye()) });
    soon(server.shutdown()).await;
    assert_eq!(player.await.unwrap(), (None, Some(Goodbye::Shutdown)));
    Game::builder(&config()).webtransport(addr, &tls()).bind().await.unwrap();
}

#[tokio::test]
async fn a_silent_link_is_replaced_and_loses_nothing() {
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let relay = Relay::start(server.local_addr()).await;
    let (mut client, id) = join(&mut server, &relay.url()).await;
    let first_link = client.get_ref().local_addr().unwrap();
    relay.set_loss(1.0);
    client.send(&item(1, 1)).await.unwrap();
    server.send(id, &item(2, 1)).unwrap();
    server.to(id).sync(&Latest { number: 3 }).unwrap();
    let player = tokio::spawn(async move {
        ([client.recv().await.unwrap(), client.recv().await.unwrap()], client)
    });
    assert_eq!(next(&mut server).await, "away");
    tokio::time::sleep(seconds(2)).await;
    relay.set_loss(0.0);
    assert_eq!([next(&mut server).await, next(&mut server).await], ["back", "item 1"]);
    let (got, client) = soon(player).await.unwrap();
    assert_eq!(got, [Some(item(2, 1)), Some(Latest { number: 3 }.into())]);
    assert_ne!(client.get_ref().local_addr().unwrap(), first_link);
}

#[tokio::test]
async fn a_shutdown_frees_the_port_though_a_link_is_silent() {
    let mut server = quic_builder(&config().with_close_timeout(seconds(1))).bind().await.unwrap();
    let (addr, relay) = (server.local_addr(), Relay::start(server.local_addr()).await);
    let (_client, id) = join(&mut server, &relay.url()).await;
    relay.set_loss(1.0);
    server.send(id, &item(1, 100_000)).unwrap();
    // QUIC itself would give up only after 30 s.
    tokio::time::timeout(seconds(20), server.shutdown()).await.unwrap();
    Game::builder(&config()).webtransport(addr, &tls()).bind().await.unwrap();
}
