//! Who gets a slot on a server that is filling up. These run in simulated time.

use std::time::Duration;

use netmsg::net::{Config, DisconnectReason as Reason, Event};
use tokio::io::AsyncWriteExt;
use tokio::time::sleep;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn the_last_tenth_goes_to_addresses_that_hold_few_and_a_64_is_one_address() {
    let server = serve_in_memory(Config::new().with_max_clients(400)).await;
    let fill = |prefix: &str| -> Vec<_> {
        (1..500).filter_map(|host| adopt_from(&server, &format!("{prefix}::{host}")).ok()).collect()
    };
    let held = ["2001:db8:0:1", "2001:db8:0:2", "2001:db8:0:3", "2001:db8:0:4"].map(fill);
    assert_eq!(held.each_ref().map(Vec::len), [360, 16, 16, 8]);
}

#[tokio::test(start_paused = true)]
async fn a_limit_for_each_address_replaces_that_rule() {
    let config = Config::new().with_max_clients(400).with_max_clients_per_address(400);
    let server = serve_in_memory(config).await;
    let held: Vec<_> = (0..500).filter_map(|_| adopt_from(&server, "192.0.2.1").ok()).collect();
    assert_eq!(held.len(), 400);
}

#[tokio::test(start_paused = true)]
async fn a_socket_that_is_still_closing_counts() {
    let mut server = serve_in_memory(Config::new().with_max_clients_per_address(1)).await;
    let (id, mut stream) = join_in_memory(&mut server, 64).await;
    stream.write_all(BAD_HEADER).await.unwrap();
    departure_of(&mut server, id).await;
    adopt_from(&server, "127.0.0.1").unwrap_err();
    sleep(Config::DEFAULT_CLOSE_TIMEOUT * 2).await;
    adopt_from(&server, "127.0.0.1").unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_full_server_drops_the_client_that_has_been_silent_longest() {
    let mut server = serve_in_memory(Config::new().with_max_clients(3)).await;
    let mut clients = Vec::new();
    for _ in 0..3 {
        clients.push(join_in_memory(&mut server, 64).await);
        sleep(Duration::from_secs(2)).await;
    }
    adopt_from(&server, "192.0.2.1").unwrap_err();
    sleep(Duration::from_secs(60)).await;
    clients[0].1.write_all(&frame("still here")).await.unwrap();
    message_of(&mut server, clients[0].0).await;

    let mut newcomers = Vec::new();
    for (silent, _) in &clients[1..] {
        newcomers.push(adopt_from(&server, "192.0.2.1").unwrap());
        arrival(&mut server).await;
        assert!(matches!(departure_of(&mut server, *silent).await, Reason::Idle));
    }
    adopt_from(&server, "192.0.2.1").unwrap_err();
}

#[tokio::test(start_paused = true)]
async fn an_address_that_holds_many_makes_room_only_among_its_own() {
    let mut server = serve_in_memory(Config::new().with_max_clients(40)).await;
    let _spectator = join_in_memory(&mut server, 64).await;
    sleep(Duration::from_secs(1)).await;
    let held: Vec<_> = (0..40).filter_map(|_| adopt_from(&server, "192.0.2.1").ok()).collect();
    let _in_the_last_tenth = adopt_from(&server, "192.0.2.2").unwrap();
    sleep(Duration::from_secs(60)).await;
    let _newcomer = adopt_from(&server, "192.0.2.1").unwrap();
    let left = std::iter::from_fn(|| server.try_recv()).find_map(|event| match event {
        Event::Disconnected(id, _) => Some(id),
        _ => None,
    });
    assert!(held.iter().any(|(id, _)| Some(*id) == left));
}
