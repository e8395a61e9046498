//! Old and new clients on one server.

use netmsg::DecodeErrorKind;
use netmsg::net::{ClientId, Config, DisconnectReason, Event, Goodbye};

use super::game::*;
use crate::proxy::Proxy;
use crate::serving::{PATIENCE, soon};

async fn start(config: &Config) -> (Game, String) {
    let server = Game::bind_with("127.0.0.1:0", config).await.unwrap();
    let url = server.local_addr().to_string();
    (server, url)
}

async fn join_old(server: &mut Game, url: &str) -> (OldClient, ClientId) {
    (OldClient::open(url, &old_config()).await.unwrap(), arrival(server).await)
}

#[tokio::test]
async fn every_way_to_send_reaches_each_client_in_its_own_version() {
    let (mut server, url) = start(&new_config()).await;
    let (mut olds, mut news, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..10 {
        let (client, id) = join_old(&mut server, &url).await;
        news.push(NewClient::open(&url, &new_config()).await.unwrap());
        olds.push(client);
        ids.extend([id, arrival(&mut server).await]);
    }
    assert_eq!(server.peer(ids[0]).unwrap().version(), Some("1.0"));
    ids.iter().try_for_each(|&id| server.send(id, &world(1).into())).unwrap();
    server.broadcast(&world(2).into()).unwrap();
    server.broadcast(&v2::Weather(3).into()).unwrap();
    server.broadcast(&chat("same")).unwrap();
    server.to_group(&ids).send(&world(3)).unwrap();
    server.to_all().send_latest(&world(99)).unwrap();
    server.to_all().send_latest(&v2::Weather(4)).unwrap();
    server.to_all().send_latest(&world(4)).unwrap();
    server.flush();
    server.handle().send_to_group(&ids, &world(5).into()).unwrap();

    for client in &mut olds {
        for expected in
            [old_world(1), old_world(2), chat("same"), old_world(3), old_world(4), old_world(5)]
        {
            assert_eq!(heard(client).await, expected);
        }
    }
    for client in &mut news {
        let [weather, later] = [3, 4].map(|it| v2::Weather(it).into());
        let [a, b, c, d, e] = [1, 2, 3, 4, 5].map(|health| world(health).into());
        for expected in [a, b, weather, chat("same"), c, later, d, e] {
            assert_eq!(heard(client).await, expected);
        }
    }
    assert_eq!(server.stats().frames_left_out, 20);

    server.to_all().disconnect_with(&world(6)).unwrap();
    assert_eq!(heard(&mut olds[0]).await, old_world(6));
    assert_eq!(heard(&mut news[0]).await, world(6).into());
}

#[tokio::test]
async fn the_game_gets_current_messages_and_answers_calls() {
    let (mut server, url) = start(&new_config()).await;
    let (mut client, id) = join_old(&mut server, &url).await;
    client.queue(&v1::Wave.into()).unwrap();
    client.queue(&v1::Move { x: 40_000, request: 9, y: 0 }.into()).unwrap();
    client.queue(&chat("hello")).unwrap();
    let calling =
        tokio::spawn(
            async move { client.call(v1::Move { x: -3, request: 0, y: 4 }, PATIENCE).await },
        );

    let Event::BadMessage(_, error) = event(&mut server).await else { panic!() };
    assert_eq!((error.kind(), error.id()), (DecodeErrorKind::Invalid, Some(2)));
    assert_eq!(
        error.to_string(),
        "at byte 0: Move.x in Move(2), from version 1.0: 40000 does not fit `i16`"
    );
    assert!(matches!(event(&mut server).await, Event::Message(_, hello) if hello == chat("hello")));
    let Some(Event::Message(_, frame)) = soon(server.recv_frame()).await else { panic!() };
    let request: v2::Move = frame.decode().unwrap();
    assert_eq!((request.x, request.y, request.speed), (-3, 4, 1.0));
    server.to(id).send(&v2::Moved { steps: 5, request: request.request }).unwrap();
    server.flush();
    assert_eq!(calling.await.unwrap().unwrap().steps, 5);
    assert_eq!(server.stats().frames_retired, 1);
}

#[tokio::test]
async fn an_old_client_cannot_send_a_message_that_its_version_lacks() {
    let (mut server, url) = start(&new_config()).await;
    let mut client =
        netmsg::net::Connection::<v1::ServerMsg, v2::Weather, _>::open(url, &old_config())
            .await
            .unwrap();
    client.send(&v2::Weather(1)).await.unwrap();
    arrival(&mut server).await;
    let Event::BadMessage(_, error) = event(&mut server).await else { panic!() };
    assert_eq!(error.to_string(), "version 1.0 has no message 6");
}

#[tokio::test]
async fn a_value_that_an_old_client_cannot_hold_ends_that_client_alone() {
    for way in ["broadcast", "send", "latest", "handle"] {
        let (mut server, url) = start(&new_config()).await;
        let (mut old, id) = join_old(&mut server, &url).await;
        let mut new = NewClient::open(&url, &new_config()).await.unwrap();
        let ids = [id, arrival(&mut server).await];
        for health in [255, 300, 1] {
            let message = world(health).into();
            match way {
                "broadcast" => server.broadcast(&message),
                "send" => ids.iter().try_for_each(|&id| server.send(id, &message)),
                "latest" => server.to_all().send_latest::<v2::ServerMsg>(&message),
                _ => server.handle().send_to_group(ids, &message),
            }
            .unwrap();
            if way == "latest" {
                server.flush();
                assert_eq!(heard(&mut new).await, message);
            }
        }
        let Event::Disconnected(left, reason @ DisconnectReason::Incompatible(_)) =
            event(&mut server).await
        else {
            panic!()
        };
        let text = "the client is too old: version 1.0 cannot hold Entity.health in World(1): 300 does not fit `u8`";
        assert_eq!((left, reason.to_string().as_str()), (id, text));
        assert_eq!(heard(&mut old).await, old_world(255));
        let error = soon(old.recv()).await.unwrap_err();
        assert_eq!(error.goodbye(), Some(Goodbye::Incompatible));
        assert!(error.to_string().contains("the server has version 2.0"), "{error}");
        for health in [255, 300, 1].into_iter().filter(|_| way != "latest") {
            assert_eq!(heard(&mut new).await, world(health).into());
        }
        assert_eq!(server.stats().departures.incompatible, 1);
    }
}

#[tokio::test]
async fn an_old_client_resumes_in_its_own_bytes() {
    let (mut server, _) = start(&new_config()).await;
    let proxy = Proxy::start(server.local_addrs()).await;
    let (mut client, _) = join_old(&mut server, &proxy.addrs[0].to_string()).await;
    for health in 0..20 {
        if health % 5 == 0 {
            proxy.cut();
        }
        server.broadcast(&world(health.into()).into()).unwrap();
        server.flush();
        client.send(&v1::Move { x: health.into(), request: 0, y: 0 }.into()).await.unwrap();
        assert_eq!(heard(&mut client).await, old_world(health));
    }
    client.send(&chat("last")).await.unwrap();
    let closing = tokio::spawn(async move { client.close().await });
    let mut moves = Vec::new();
    loop {
        match event(&mut server).await {
            Event::Message(_, v2::ClientMsg::Move(it)) => moves.push(it.x),
            Event::Disconnected(..) => break,
            _ => {}
        }
    }
    assert_eq!(moves, Vec::from_iter(0..20));
    closing.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn heartbeats_and_what_was_sent_before_the_greeting_are_translated_too() {
    let mut server = Game::builder(&new_config().with_heartbeat(world(2))).bind().await.unwrap();
    let (near, far) = tokio::io::duplex(4096);
    let id = server.handle().adopt(far, ([10, 0, 0, 1], 0).into()).unwrap();
    server.handle().send(id, &world(1).into()).unwrap();
    let mut client = OldClient::with_config(near, &old_config());
    assert_eq!([heard(&mut client).await, heard(&mut client).await], [old_world(1), old_world(2)]);
    arrival(&mut server).await;

    let error = Game::builder(&new_config().with_heartbeat(world(300))).bind().await.unwrap_err();
    assert!(error.to_string().contains("Entity.health"), "{error}");
}
