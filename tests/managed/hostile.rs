//! Clients that lie, flood or stay away. Each costs only itself.

use std::time::Duration;

use netmsg::net::{Event, Transport};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep};

use crate::by_hand::*;
use crate::protocol::*;
use crate::serving::*;

const MOMENT: Duration = Duration::from_millis(100);

/// Checks that a client is still connected, and that the game has heard of nothing else.
async fn assert_unharmed(server: &mut Game, client: &mut ByHand) {
    client.write(&item_frame(7, 0)).await;
    assert_eq!(events_within(server, MOMENT).await, ["item 7"]);
}

#[tokio::test(start_paused = true)]
async fn a_guessed_token_resumes_nothing() {
    let mut server = in_memory(&config()).await;
    let (mut victim, _, mut token) = ByHand::join(&mut server).await;
    token[15] ^= 1;
    for guess in [token, [0; 16]] {
        assert_eq!(
            ByHand::dial(&server, &resume(guess, 0)).await.goodbye_code().await,
            code::EXPIRED
        );
    }
    assert_unharmed(&mut server, &mut victim).await;
    assert_eq!(server.stats().refusals, 2);
}

#[tokio::test(start_paused = true)]
async fn a_token_is_void_once_its_successor_has_arrived() {
    let mut server = in_memory(&config()).await;
    let (_first_link, _, first) = ByHand::join(&mut server).await;
    // The welcome is lost, so the old token must still work, and leads to the same new one.
    let (second, _) = ByHand::dial(&server, &resume(first, 0)).await.welcome().await;
    let mut owner = ByHand::dial(&server, &resume(first, 0)).await;
    assert_eq!(owner.confirm_welcome().await, second);
    assert_ne!(first, second);
    assert_eq!(events_within(&mut server, MOMENT).await, ["away", "back"]);

    assert_eq!(ByHand::dial(&server, &resume(first, 0)).await.goodbye_code().await, code::EXPIRED);
    assert_unharmed(&mut server, &mut owner).await;
}

#[tokio::test]
async fn a_token_does_not_move_from_an_encrypted_link_to_a_clear_one() {
    use netmsg::net::Connection;

    let mut server = builder(&config()).bind().await.unwrap();
    // A raw connection shows the control frames.
    #[derive(netmsg::MessageSet)]
    enum Any {
        Item(Item),
        #[msg(unknown)]
        Other(netmsg::UnknownFrame),
    }
    let other = |frame: Vec<u8>| Any::Other(netmsg::UnknownFrame::new(0, CONTROL_ID, &frame[8..]));
    let raw = netmsg::net::Config::new().with_root_certificate(PEM.0.as_bytes()).unwrap();
    let url = &urls_of(server.local_addrs())[1];
    let mut secure = Connection::<Any, Any, _>::open(url, &raw).await.unwrap();
    secure.send(&other(greeting())).await.unwrap();
    let token = secure.recv_frame().await.unwrap().unwrap().body()[2..18].try_into().unwrap();
    secure.send(&other(ping(0))).await.unwrap();
    let id = arrival(&mut server).await;

    let mut clear = ByHand(TcpStream::connect(server.local_addr()).await.unwrap());
    clear.write(&resume(token, 0)).await;
    assert_eq!(clear.goodbye_code().await, code::EXPIRED);
    secure.send(&item(7, 0)).await.unwrap();
    assert_eq!(next(&mut server).await, "item 7");
    assert_eq!(server.peer(id).unwrap().transport(), Transport::Tls);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_breaks_a_rule_is_told_which() {
    let flood = ping(0).repeat(1_000);
    let unknown_flood = control(&[&[200]]).repeat(1_000);
    for (bytes, cause) in [
        (pong(1), "acknowledged 1 bytes, but only 0 were sent"),
        (pong(u64::MAX), "but only 0 were sent"),
        (ping(5), "has sent 5 bytes by its own count, but 0 have arrived"),
        (flood, "a flood of control frames"),
        (unknown_flood, "a flood of control frames"),
        (control(&[]), "bad control frame"),
        (control(&[&[5, 0]]), "bad control frame"),
        (greeting(), "a second greeting"),
        (vec![0xFF; 8], "negative frame length"),
    ] {
        let mut server = in_memory(&config()).await;
        let (mut bystander, ..) = ByHand::join(&mut server).await;
        let (mut liar, _, token) = ByHand::join(&mut server).await;
        liar.write(&bytes).await;
        let (_, code, text) = liar.until_goodbye().await;
        assert!(code == code::PROTOCOL_ERROR && text.contains(cause), "{code} {text}");
        let event = next(&mut server).await;
        assert!(event.starts_with("left") && event.contains(cause), "{event}");
        let again = ByHand::dial(&server, &resume(token, 0)).await.goodbye_code().await;
        assert!([code::PROTOCOL_ERROR, code::EXPIRED].contains(&again));
        assert_unharmed(&mut server, &mut bystander).await;
    }
}

#[tokio::test(start_paused = true)]
async fn unknown_kinds_and_further_fields_are_ignored() {
    let mut server = in_memory(&config()).await;
    let longer = control(&[&greeting()[8..], b"more"]);
    let mut client = ByHand::dial(&server, &longer).await;
    client.confirm_welcome().await;
    arrival(&mut server).await;
    client.write(&[control(&[&[99, 1]]), control(&[&ping(0)[8..], &[1]])].concat()).await;
    assert_unharmed(&mut server, &mut client).await;
}

#[tokio::test(start_paused = true)]
async fn a_resume_from_an_impossible_place_ends_the_connection() {
    for (position, cause) in [(1_000, "only 52 were sent"), (3, "inside a frame")] {
        let mut server = in_memory(&config()).await;
        let (_link, id, token) = ByHand::join(&mut server).await;
        (0..2).for_each(|number| server.send(id, &item(number, 10)).unwrap());
        assert!(events_within(&mut server, MOMENT).await.is_empty());
        let mut next_link = ByHand::dial(&server, &resume(token, position)).await;
        let (items, code, text) = next_link.until_goodbye().await;
        assert!(items.is_empty() && code == code::PROTOCOL_ERROR && text.contains(cause), "{text}");
        assert!(events_within(&mut server, MOMENT).await.last().unwrap().contains(cause));
    }
}

#[tokio::test(start_paused = true)]
async fn a_greeting_that_never_ends_is_cut_off() {
    let mut server = in_memory(&config().with_max_clients(1)).await;
    let (start, mut slow) = (Instant::now(), ByHand::dial(&server, &[]).await);
    for byte in &greeting()[..9] {
        slow.write(&[*byte]).await;
        sleep(seconds(1)).await;
    }
    let (_, code, text) = slow.until_goodbye().await;
    assert!(code == code::PROTOCOL_ERROR && text.contains("did not greet"), "{text}");
    assert_eq!(start.elapsed().as_secs(), 10);
    drop(slow);

    let endless =
        [&CONTROL_ID.to_le_bytes()[..], &1_000_000_i32.to_le_bytes(), &[1; 2_000]].concat();
    let control_character = control(&[&greeting()[8..19], b"\x02a\n"]);
    for first in [endless, item_frame(0, 0), control_character] {
        let start = Instant::now();
        assert_eq!(ByHand::dial(&server, &first).await.goodbye_code().await, code::PROTOCOL_ERROR);
        assert_eq!(start.elapsed(), Duration::ZERO);
    }
    assert!(events_within(&mut server, MOMENT).await.is_empty());
    assert_eq!(server.stats().failed_handshakes, 4);
    ByHand::join(&mut server).await;
}

#[tokio::test(start_paused = true)]
async fn no_message_of_an_incompatible_client_reaches_the_game() {
    let mut server = in_memory(&config()).await;
    let mut other = greeting();
    other[11] ^= 1;
    let mut client = ByHand::dial(&server, &[other, item_frame(0, 0)].concat()).await;
    assert_eq!(client.until_goodbye().await, (vec![], code::INCOMPATIBLE, "1.0".into()));
    assert!(events_within(&mut server, seconds(60)).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_absent_client_keeps_its_slot_until_a_full_server_needs_it() {
    let mut server = in_memory(&config().with_max_clients(1).with_max_clients_per_address(1)).await;
    let (link, _, token) = ByHand::join(&mut server).await;
    drop(link);
    assert_eq!(
        ByHand::dial_from(&server, "10.0.0.2", &greeting()).await.goodbye_code().await,
        code::FULL
    );
    let token = ByHand::dial(&server, &resume(token, 0)).await.confirm_welcome().await;
    assert_eq!(events_within(&mut server, seconds(11)).await.last().unwrap(), "away");

    let mut newcomer = ByHand::dial_from(&server, "10.0.0.2", &greeting()).await;
    newcomer.confirm_welcome().await;
    let mut events = events_within(&mut server, MOMENT).await;
    events.sort();
    assert_eq!(events, ["connected", "left: the client was silent for too long"]);
    assert_eq!(ByHand::dial(&server, &resume(token, 0)).await.goodbye_code().await, code::IDLE);
}

#[tokio::test(start_paused = true)]
async fn what_waits_for_absent_clients_counts_towards_the_limits() {
    let small_queue = config().with_max_send_queue(100_000);
    let small_memory = config().with_max_buffered(100_000);
    for (config, expected) in [(small_queue, code::SLOW_READER), (small_memory, code::FULL)] {
        let mut server = in_memory(&config).await;
        let (link, id, token) = ByHand::join(&mut server).await;
        drop(link);
        assert_eq!(next(&mut server).await, "away");
        (0..20).for_each(|number| server.send(id, &item(number, 10_000)).unwrap());
        assert!(next(&mut server).await.starts_with("left"));
        assert_eq!(server.stats().bytes_queued, 0);
        let mut late = ByHand::dial(&server, &resume(token, 0)).await;
        assert_eq!(late.until_goodbye().await, (vec![], expected, String::new()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_reads_and_never_acknowledges_is_bounded() {
    let mut server = in_memory(&config().with_max_send_queue(100_000)).await;
    let (mut client, id, _) = ByHand::join(&mut server).await;
    let reader = tokio::spawn(async move { client.until_goodbye().await });
    for number in 0.. {
        server.send(id, &item(number, 984)).unwrap();
        server.flush();
        sleep(Duration::from_millis(1)).await;
        if let Some(Event::Disconnected(..)) = server.try_recv() {
            assert_eq!(number, 100);
            break;
        }
        // Unacknowledged bytes are not a backlog, but no more than half the queue may be such.
        assert_eq!(
            (server.queued(id) > Some(0), server.is_behind(id)),
            (number >= 50, number >= 50)
        );
    }
    let (items, code, _) = reader.await.unwrap();
    assert_eq!((items.len(), code), (50, code::SLOW_READER));
}

#[tokio::test(start_paused = true)]
async fn a_kicked_client_cannot_linger_by_resuming() {
    let mut server = in_memory(&config()).await;
    let (link, id, mut token) = ByHand::join(&mut server).await;
    server.disconnect(id);
    next(&mut server).await;
    drop(link);
    let start = Instant::now();
    loop {
        sleep(seconds(2)).await;
        let mut link = ByHand::dial(&server, &resume(token, 0)).await;
        let (_, body) = link.frame().await.unwrap();
        if body[0] == 6 {
            assert_eq!(body[1], code::EXPIRED);
            break;
        }
        token = body[2..18].try_into().unwrap();
        link.write(&ping(0)).await;
        assert_eq!(link.goodbye_code().await, code::KICKED);
        link.0.shutdown().await.unwrap();
        assert!(start.elapsed() < seconds(40));
    }
}
