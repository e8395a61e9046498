//! Pings, silence and the resume window, in simulated time.

use std::time::Duration;

use netmsg::net::{ErrorKind, Goodbye};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep, timeout};

use crate::by_hand::*;
use crate::protocol::*;
use crate::serving::*;

/// The server's events up to the client's departure, each with the second in which it came.
async fn timeline(server: &mut Game) -> Vec<String> {
    let (start, mut events) = (Instant::now(), Vec::<String>::new());
    while events.last().is_none_or(|event| !event.contains("left")) {
        let event = next(server).await;
        events.push(format!("{} {event}", start.elapsed().as_secs()));
    }
    events
}

#[tokio::test(start_paused = true)]
async fn a_silent_or_failed_link_is_away_and_then_gone() {
    for (window, end) in [(30, 35), (2, 7), (0, 15)] {
        let mut server = in_memory(&config().with_resume_window(seconds(window))).await;
        let _silent = ByHand::join(&mut server).await;
        let left = format!("{end} left: the client was silent for too long");
        assert_eq!(timeline(&mut server).await, ["5 away", &left]);

        drop(ByHand::join(&mut server).await);
        let events = timeline(&mut server).await;
        let left = format!("{window} left: the connection failed");
        assert!(events.last().unwrap().starts_with(&left), "{events:?}");
        assert_eq!(events.len(), if window == 0 { 1 } else { 2 });
    }
}

#[tokio::test(start_paused = true)]
async fn any_byte_shows_life() {
    let mut server = in_memory(&config()).await;
    let (mut client, ..) = ByHand::join(&mut server).await;
    assert_eq!(events_within(&mut server, seconds(6)).await, ["away"]);
    let mut events = Vec::new();
    for byte in item_frame(1, 0) {
        client.write(&[byte]).await;
        events.extend(events_within(&mut server, seconds(4)).await);
    }
    assert_eq!(events, ["back", "item 1"]);
}

#[tokio::test(start_paused = true)]
async fn a_game_that_takes_no_messages_blames_no_client() {
    let mut server = in_memory(&config()).await;
    let mut client = Client::with_config(pipe_from(&server, "10.0.0.1"), &config());
    let playing = tokio::spawn(async move {
        (0..100).try_for_each(|number| client.queue(&item(number, 1_000))).unwrap();
        client.recv().await
    });
    sleep(seconds(50)).await;
    let events = events_within(&mut server, seconds(10)).await;
    assert_eq!((events.len(), events[100].as_str()), (101, "item 99"));
    assert!(!playing.is_finished());
}

#[tokio::test(start_paused = true)]
async fn an_idle_connection_costs_few_bytes_and_knows_its_round_trip() {
    let mut server = in_memory(&config()).await;
    let ((near, far), upstream) = (tokio::io::duplex(4096), pipe_from(&server, "10.0.0.1"));
    let mut client = Client::with_config(near, &config());
    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (tokio::io::split(far), tokio::io::split(upstream));
    let (mut up, mut down) = (0, 0);
    macro_rules! relay {
        ($from:ident, $to:ident, $total:ident) => {
            async {
                let mut buffer = [0; 256];
                while let Ok(count @ 1..) = $from.read(&mut buffer).await {
                    $total += count;
                    sleep(Duration::from_millis(40)).await;
                    $to.write_all(&buffer[..count]).await.unwrap();
                }
            }
        };
    }
    let (upward, downward) =
        (relay!(from_client, to_server, up), relay!(from_server, to_client, down));
    let idle = async { tokio::join!(client.recv(), upward, downward) };
    assert!(timeout(seconds(100), idle).await.is_err());
    let id = arrival(&mut server).await;
    assert!(events_within(&mut server, Duration::ZERO).await.is_empty());
    // One ping of 25 bytes and one pong of 21 every 2 s, and the greeting.
    assert_eq!((down / 100, up / 100), (13, 10));
    for round_trip in [client.round_trip(), server.client_stats(id).unwrap().round_trip] {
        assert!((80..90).contains(&round_trip.unwrap().as_millis()), "{round_trip:?}");
    }
    assert_eq!(server.stats().bytes_sent + server.stats().frames_received, 0);
}

#[tokio::test(start_paused = true)]
async fn pings_do_not_wait_behind_a_backlog() {
    let mut server = in_memory(&config()).await;
    let (mut client, id, _) = ByHand::join(&mut server).await;
    (0..1_000).for_each(|number| server.send(id, &item(number, 10_000)).unwrap());
    events_within(&mut server, seconds(1)).await;
    client.write(&ping(0)).await;
    let (mut pongs, mut items) = (0, 0);
    while pongs < 2 {
        match client.frame().await.unwrap() {
            (CONTROL_ID, body) => pongs += usize::from(body[0] == 5),
            _ => items += 1,
        }
    }
    assert!(items < 30, "{items}");
}

#[tokio::test(start_paused = true)]
async fn pongs_do_not_keep_off_the_idle_timeout() {
    let mut server = in_memory(&config().with_idle_timeout(seconds(20))).await;
    let mut client = Client::with_config(pipe_from(&server, "10.0.0.1"), &config());
    let (events, end) = tokio::join!(timeline(&mut server), client.recv());
    assert_eq!(events, ["0 connected", "20 left: the client was silent for too long"]);
    assert_eq!((end.unwrap(), client.goodbye()), (None, Some(Goodbye::Idle)));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_cannot_resume_leaves_a_frozen_server_after_15_s() {
    let (near, far) = tokio::io::duplex(4096);
    let (mut client, mut server) = (Client::with_config(near, &config()), ByHand(far));
    server.write(&control(&[&[3, 1], &[0; 28]])).await;
    let start = Instant::now();
    assert_eq!(client.recv().await.unwrap_err().kind(), ErrorKind::Idle);
    assert_eq!((start.elapsed().as_secs(), client.goodbye()), (15, None));
    assert!(client.recv().await.unwrap().is_none() && client.send(&item(0, 0)).await.is_err());
    // Its greeting said so.
    assert_eq!(server.frame().await.unwrap().1[..3], [1, 1, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_raw_server_is_named_as_the_cause() {
    for answer in [vec![], item_frame(0, 0), greeting()] {
        let (near, mut far) = tokio::io::duplex(4096);
        far.write_all(&answer).await.unwrap();
        let mut client = Client::with_config(near, &config());
        client.queue(&item(1, 0)).unwrap();
        let error = client.recv().await.unwrap_err();
        assert!(error.is_fatal() && error.to_string().contains("may have no version"), "{error}");
        drop(client);
        let mut sent = Vec::new();
        far.read_to_end(&mut sent).await.unwrap();
        assert_eq!(sent.len(), greeting().len());
    }
}

/// A wait until a time that has passed would spin, and simulated time would then stand still.
#[tokio::test(start_paused = true)]
async fn a_busy_client_that_is_away_costs_no_time() {
    let mut server = in_memory(&config().with_resume_window(seconds(100))).await;
    let (mut client, id, _) = ByHand::join(&mut server).await;
    server.send(id, &item(0, 40_000)).unwrap();
    server.flush();
    while client.frame().await.unwrap().0 != 2 {}
    drop(client);
    assert_eq!(timeline(&mut server).await.len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_kicked_client_uses_up_its_window_only_while_it_is_away() {
    let mut server = in_memory(&config()).await;
    let (mut client, id, mut token) = ByHand::join(&mut server).await;
    (0..4).for_each(|number| server.send(id, &item(number, 100_000)).unwrap());
    server.disconnect(id);
    next(&mut server).await;
    for _ in 0..2 {
        drop(client);
        sleep(seconds(2)).await;
        client = ByHand::dial(&server, &resume(token, 0)).await;
        token = client.confirm_welcome().await;
        for _ in 0..10 {
            client.write(&ping(0)).await;
            sleep(seconds(4)).await;
        }
    }
    assert_eq!(client.until_goodbye().await, (vec![0, 1, 2, 3], 1, String::new()));
}

#[tokio::test(start_paused = true)]
async fn all_clients_of_one_address_can_resume_at_once_on_a_full_server() {
    let mut server =
        in_memory(&config().with_max_clients(40).with_max_clients_per_address(40)).await;
    let mut clients = Vec::new();
    for _ in 0..40 {
        clients.push(ByHand::join(&mut server).await);
    }
    let mut links = Vec::new();
    for _ in &clients {
        links.push(ByHand::dial(&server, &[]).await);
    }
    for (link, (_, _, token)) in links.iter_mut().zip(&clients) {
        link.write(&resume(*token, 0)).await;
        link.confirm_welcome().await;
    }
    assert_eq!(server.stats().refusals, 0);
}
