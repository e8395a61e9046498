//! `Connection` and `BlockingClient`, over real sockets.

use std::time::Duration;

use fastrand::Rng;
use netmsg::net::{BlockingClient, Config, DisconnectReason, Error, ErrorKind, Event, Goodbye};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::protocol::*;
use crate::proxy::Proxy;
use crate::serving::*;

type Blocking = BlockingClient<ServerMsg, ClientMsg>;

async fn behind_proxy(config: &Config) -> (Game, Proxy, Vec<String>) {
    let server = builder(config).bind().await.unwrap();
    let proxy = Proxy::start(server.local_addrs()).await;
    let urls = urls_of(&proxy.addrs);
    (server, proxy, urls)
}

/// Sends items and makes calls, takes their echoes with a `recv` that is often cancelled, and closes.
async fn play(url: String, seed: u64, count: u32) {
    let mut client = loop {
        if let Ok(client) = Client::open(&url, &config()).await {
            break client;
        }
    };
    let (mut rng, mut echoed) = (Rng::with_seed(seed), 0);
    for number in 0.. {
        if number < count {
            let len = if rng.u8(..50) == 0 { 100_000 } else { rng.usize(..200) };
            client.send(&item(number, len)).await.unwrap();
        }
        while let Ok(message) =
            timeout(Duration::from_micros(rng.u64(..2_000)), client.recv()).await
        {
            let Some(ServerMsg::Item(item)) = message.unwrap() else { panic!() };
            assert_eq!(item.number, echoed);
            echoed += 1;
        }
        if echoed == count {
            break;
        }
        if echoed == number + 1 {
            assert_eq!(
                client.call(Ask { request: 0, number }, PATIENCE).await.unwrap().number,
                number
            );
        }
    }
    client.queue(&item(count, 0)).unwrap();
    client.close().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn many_clients_lose_nothing_through_a_proxy_that_keeps_cutting() {
    const COUNT: u32 = 400;
    let (mut server, proxy, urls) = behind_proxy(&config()).await;
    let urls = urls.into_iter().cycle().take(12);
    let players: JoinSet<_> = urls.zip(0..).map(|(url, seed)| play(url, seed, COUNT)).collect();
    let (mut next_of, mut left) = (std::collections::HashMap::new(), 0);
    let mut cuts = tokio::time::interval(Duration::from_millis(250));
    let serving = async {
        while left < 12 {
            let event = tokio::select! {
                event = server.recv() => event.unwrap(),
                _ = cuts.tick() => { proxy.cut(); continue }
            };
            match event {
                Event::Connected(id, _) => assert_eq!(next_of.insert(id, 0), None),
                Event::Message(id, ClientMsg::Item(item)) => {
                    assert_eq!(next_of.insert(id, item.number + 1), Some(item.number));
                    server.to(id).send(&item).unwrap();
                }
                Event::Message(id, ClientMsg::Ask(Ask { request, number })) => {
                    server.to(id).send(&Answer { request, number }).unwrap();
                }
                Event::Disconnected(id, reason) => {
                    assert!(matches!(reason, DisconnectReason::Closed), "{reason}");
                    assert_eq!(next_of[&id], COUNT + 1);
                    left += 1;
                }
                _ => {}
            }
        }
    };
    soon(async { tokio::join!(serving, players.join_all()) }).await;
    assert!(next_of.len() == 12 && proxy.links() > 24);
}

#[tokio::test]
async fn what_is_sent_without_a_link_arrives_with_no_further_call() {
    let (mut server, proxy, urls) = behind_proxy(&config()).await;
    for (url, drops) in urls.iter().zip([false, true, true, false]) {
        let mut client = Client::open(url, &config()).await.unwrap();
        arrival(&mut server).await;
        proxy.set_down(true);
        proxy.cut();
        assert_eq!(next(&mut server).await, "away");
        for number in 0..3 {
            soon(client.send(&item(number, 0))).await.unwrap();
        }
        let kept = (!drops).then_some(client);
        proxy.set_down(false);
        for expected in ["back", "item 0", "item 1", "item 2"] {
            assert_eq!(next(&mut server).await, expected);
        }
        drop(kept);
        assert_eq!(next(&mut server).await, "left: the client closed the connection");
    }
}

#[tokio::test]
async fn split_halves_resume_from_a_silent_link() {
    let (mut server, proxy, urls) = behind_proxy(&config()).await;
    let (mut incoming, mut outgoing) = Client::open(&urls[3], &config()).await.unwrap().split();
    let id = arrival(&mut server).await;
    let receiving = tokio::spawn(async move { (incoming.recv().await.unwrap(), incoming) });
    proxy.blackhole();
    server.send(id, &item(1, 0)).unwrap();
    outgoing.send(&item(2, 0)).await.unwrap();
    for expected in ["away", "back", "item 2"] {
        assert_eq!(next(&mut server).await, expected);
    }
    let (message, mut incoming) = soon(receiving).await.unwrap();
    assert_eq!(message, Some(item(1, 0)));
    let (closed, event) = tokio::join!(outgoing.close(), next(&mut server));
    assert_eq!((closed.ok(), event.as_str()), (Some(()), "left: the client closed the connection"));
    assert_eq!((incoming.recv().await.unwrap(), incoming.goodbye()), (None, None));
}

#[tokio::test]
async fn a_client_that_only_sends_or_only_receives_moves_more_than_its_queue_holds() {
    let small = config().with_max_send_queue(200_000);
    let mut server = builder(&small).bind().await.unwrap();
    for url in urls_of(server.local_addrs()) {
        let mut client = Client::open(url, &small).await.unwrap();
        let id = arrival(&mut server).await;
        let playing = tokio::spawn(async move {
            for number in 0..200 {
                client.send(&item(number, 20_000)).await.unwrap();
            }
            for number in 0..200 {
                assert_eq!(client.recv().await.unwrap(), Some(item(number, 20_000)));
            }
        });
        for number in 0..200 {
            assert_eq!(next(&mut server).await, format!("item {number}"));
        }
        for number in 0..200 {
            while server.queued(id).unwrap() > 0 {
                server.flush();
                sleep(Duration::from_millis(1)).await;
            }
            server.send(id, &item(number, 20_000)).unwrap();
        }
        assert_eq!(next(&mut server).await, "left: the client closed the connection");
        playing.await.unwrap();
    }
}

#[tokio::test]
async fn clients_that_make_no_call_for_a_while_stay() {
    let mut server = builder(&config()).bind_on_thread().unwrap();
    let mut blocking = Blocking::connect_with(server.local_addr(), &config()).unwrap();
    let mut plain = Client::connect_with(server.local_addr(), &config()).await.unwrap();
    let mut opened = Client::open(&urls_of(server.local_addrs())[3], &config()).await.unwrap();
    // This blocks their runtime too.
    std::thread::sleep(seconds(8));
    assert_eq!(events_within(&mut server, Duration::from_millis(100)).await, ["connected"; 3]);
    assert!(
        server.clients().all(|id| server.client_stats(id).unwrap().round_trip < Some(seconds(1)))
    );
    server.to_all().disconnect_with(&item::<ServerMsg>(1, 0)).unwrap();
    events_within(&mut server, Duration::from_millis(100)).await;
    assert_eq!([blocking.recv().unwrap(), blocking.recv().unwrap()], [Some(item(1, 0)), None]);
    assert_eq!(
        [plain.recv().await.unwrap(), plain.recv().await.unwrap()],
        [Some(item(1, 0)), None]
    );
    assert_eq!(
        [opened.recv().await.unwrap(), opened.recv().await.unwrap()],
        [Some(item(1, 0)), None]
    );
    assert_eq!([blocking.goodbye(), plain.goodbye(), opened.goodbye()], [Some(Goodbye::Kicked); 3]);
    assert_eq!(opened.close_code(), Some(1000));
    assert_eq!(blocking.send(&item(2, 0)).unwrap_err().goodbye(), Some(Goodbye::Kicked));
}

#[tokio::test]
async fn a_refused_client_is_told_why() {
    let next_config = config().with_schema(&next_schema()).unwrap();
    let same_name = config().with_schema(&next_schema().with_version("1.0")).unwrap();
    for (builder, goodbye, cause) in [
        (
            builder(&next_config),
            Goodbye::Incompatible,
            "version 1.0, and the server has version 2.0",
        ),
        (
            builder(&same_name),
            Goodbye::Incompatible,
            "both have version 1.0, but their schemas differ",
        ),
        (builder(&config()).accept_if(|_| false), Goodbye::Refused, "refused"),
        (builder(&config().with_max_clients(0)), Goodbye::Full, "full"),
    ] {
        let server = builder.bind_on_thread().unwrap();
        let mut errors = vec![Blocking::connect_with(server.local_addr(), &config()).unwrap_err()];
        errors.push(Client::connect_with(server.local_addr(), &config()).await.unwrap_err());
        for url in urls_of(server.local_addrs()) {
            errors.push(Client::open(url, &config()).await.unwrap_err());
        }
        for error in errors {
            assert!(error.to_string().contains(cause), "{error}");
            assert_eq!(Error::from(error).goodbye(), Some(goodbye));
        }
        assert_eq!(server.stats().refusals, 6);
    }
}

#[tokio::test]
async fn a_client_learns_of_a_shutdown_a_restart_and_a_window_that_has_passed() {
    let (server, proxy, urls) = behind_proxy(&config()).await;
    let ports = [0, 1, 2, 3].map(|index| server.local_addrs()[index].port());
    let mut direct = Client::open(&urls_of(server.local_addrs())[0], &config()).await.unwrap();
    let mut cut_off = Client::open(&urls[1], &config()).await.unwrap();
    proxy.set_down(true);
    proxy.cut();
    let ((), end) = tokio::join!(server.shutdown(), direct.recv());
    assert_eq!((end.unwrap(), direct.goodbye()), (None, Some(Goodbye::Shutdown)));

    let _server = builder_on(&config().with_resume_window(seconds(1)), ports).bind().await.unwrap();
    proxy.set_down(false);
    assert_eq!(soon(cut_off.recv()).await.unwrap_err().kind(), ErrorKind::Goodbye);
    assert_eq!((cut_off.recv().await.unwrap(), cut_off.goodbye()), (None, Some(Goodbye::Expired)));

    let mut client = Client::open(&urls[2], &config()).await.unwrap();
    proxy.set_down(true);
    proxy.cut();
    let error = soon(client.recv()).await.unwrap_err();
    assert!(error.is_fatal() && error.to_string().contains("not resumed within 1s"), "{error}");
    assert!(client.goodbye().is_none() && client.send(&item(0, 0)).await.is_err());
}

#[tokio::test]
async fn a_client_that_does_not_resume_is_gone_with_its_link() {
    let (mut server, proxy, urls) = behind_proxy(&config()).await;
    let mut plain = Client::connect_with(proxy.addrs[0], &config()).await.unwrap();
    let mut opened =
        Client::open(&urls[0], &config().with_resume_window(Duration::ZERO)).await.unwrap();
    assert_eq!([next(&mut server).await, next(&mut server).await], ["connected"; 2]);
    proxy.cut();
    assert!(
        plain.recv().await.unwrap_err().is_fatal() && opened.recv().await.unwrap_err().is_fatal()
    );
    for _ in 0..2 {
        assert!(next(&mut server).await.starts_with("left: the connection failed"));
    }
}

#[tokio::test]
async fn a_slow_reader_is_told_so() {
    let mut server = builder(&config().with_max_send_queue(1 << 20)).bind().await.unwrap();
    let mut client = Client::connect_with(server.local_addr(), &config()).await.unwrap();
    let id = arrival(&mut server).await;
    (0..500).for_each(|number| server.send(id, &item(number, 100_000)).unwrap());
    assert!(next(&mut server).await.contains("reads too slowly"));
    while soon(client.recv()).await.is_ok_and(|message| message.is_some()) {}
    assert_eq!(client.goodbye(), Some(Goodbye::SlowReader));
}

/// A client that takes none of the 6 MB that the server has sent it.
async fn with_unread_messages() -> (Client, tokio::task::JoinHandle<usize>) {
    let mut server = builder(&config()).bind().await.unwrap();
    let config = config().with_stall_timeout(seconds(3));
    let mut client = Client::open(server.local_addr().to_string(), &config).await.unwrap();
    let serving = tokio::spawn(async move {
        let id = arrival(&mut server).await;
        (0..6).for_each(|number| server.send(id, &item(number, 1_000_000)).unwrap());
        let mut received = 0;
        while let Some(event) =
            server.recv().await.filter(|it| !matches!(it, Event::Disconnected(..)))
        {
            received += usize::from(matches!(event, Event::Message(..)));
        }
        server.shutdown().await;
        received
    });
    client.send(&Login.into()).await.unwrap();
    (client, serving)
}

#[tokio::test]
async fn unread_messages_neither_hang_a_send_nor_fail_a_close() {
    let (mut client, _serving) = with_unread_messages().await;
    let sending = async {
        loop {
            if let Err(error) = client.send(&item(0, 1_000_000)).await {
                break error;
            }
        }
    };
    let error = soon(sending).await;
    assert!(
        error.kind() == ErrorKind::Stalled && error.to_string().contains("not received"),
        "{error}"
    );

    let (mut client, serving) = with_unread_messages().await;
    client.send(&item(0, 1_000_000)).await.unwrap();
    soon(client.close()).await.unwrap();
    assert_eq!(serving.await.unwrap(), 2);

    let (client, serving) = with_unread_messages().await;
    let (_, mut sender) = client.split();
    for number in 0..20 {
        soon(sender.send(&item(number, 1_000_000))).await.unwrap();
    }
    soon(sender.close()).await.unwrap();
    assert_eq!(serving.await.unwrap(), 21);
}

#[tokio::test]
async fn sets_in_the_wrong_order_are_refused_at_once() {
    use netmsg::net::{BlockingClient, Config, Connection, Listener, Server};

    let swapped =
        Server::<ServerMsg, ClientMsg>::builder(&config()).tcp("127.0.0.1:0").bind().await;
    let server = builder(&config()).bind().await.unwrap();
    let url = format!("tcp://{}", server.local_addr());
    let opened = Connection::<ClientMsg, ServerMsg, _>::open(url, &config()).await;
    let connected =
        Connection::<ClientMsg, ServerMsg>::connect_with(server.local_addr(), &config()).await;
    let blocking =
        BlockingClient::<ClientMsg, ServerMsg>::connect_with(server.local_addr(), &config());
    let raw = netmsg::schema::Schema::new(netmsg::Framing::ID_LEN)
        .with_client_set::<ClientMsg>()
        .with_server_set::<ServerMsg>();
    let raw = Config::new().with_schema(&raw).unwrap();
    let listener = Listener::<ServerMsg, ClientMsg>::bind_with("127.0.0.1:0", &raw).await;
    for (error, set) in [
        (swapped.unwrap_err(), "ServerMsg`"),
        (listener.unwrap_err(), "ServerMsg`"),
        (opened.unwrap_err(), "ClientMsg`"),
        (connected.unwrap_err(), "ClientMsg`"),
        (blocking.unwrap_err(), "ClientMsg`"),
    ] {
        let text = error.to_string();
        assert!(text.contains("this side sends") && text.contains(set), "{text}");
    }
}
