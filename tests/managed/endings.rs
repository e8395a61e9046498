//! How connections end, as the wire shows it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tokio::time::sleep;

use crate::by_hand::*;
use crate::protocol::*;
use crate::serving::*;

#[tokio::test(start_paused = true)]
async fn a_goodbye_disconnects_at_once_and_the_last_replies_still_arrive() {
    let mut server = in_memory(&config()).await;
    let (mut client, id, _) = ByHand::join(&mut server).await;
    client.write(&[item_frame(1, 0), goodbye()].concat()).await;
    assert_eq!(next(&mut server).await, "item 1");
    server.send(id, &item(2, 0)).unwrap();
    let start = tokio::time::Instant::now();
    assert_eq!(next(&mut server).await, "left: the client closed the connection");
    assert_eq!(client.until_goodbye().await, (vec![2], 0, String::new()));
    assert_eq!((client.frame().await, start.elapsed()), (None, seconds(0)));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_was_kicked_while_away_learns_so_when_it_dials() {
    let mut server = in_memory(&config().with_max_clients(1)).await;
    let (link, id, token) = ByHand::join(&mut server).await;
    drop(link);
    assert_eq!(next(&mut server).await, "away");
    server.send(id, &item(1, 0)).unwrap();
    server.disconnect(id);
    assert_eq!(next(&mut server).await, "left: the game disconnected the client");
    // Its slot is free meanwhile.
    let (mut other, ..) = ByHand::join(&mut server).await;
    other.write(&goodbye()).await;
    next(&mut server).await;
    sleep(seconds(20)).await;
    let mut link = ByHand::dial(&server, &resume(token, 0)).await;
    assert_eq!(link.until_goodbye().await, (vec![1], code::KICKED, String::new()));
    assert!(events_within(&mut server, seconds(60)).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_resume_passes_accept_if_and_a_refused_one_replays_nothing() {
    let is_banned = Arc::new(AtomicBool::new(false));
    let ban = is_banned.clone();
    let builder = Game::builder(&config());
    let builder =
        builder.accept_if(move |peer| peer.version() == Some("1.0") && !ban.load(Relaxed));
    let mut server = builder.bind().await.unwrap();
    let (_link, id, token) = ByHand::join(&mut server).await;
    let mut link = ByHand::dial_from(&server, "10.0.0.2", &resume(token, 0)).await;
    let token = link.confirm_welcome().await;
    assert_eq!([next(&mut server).await, next(&mut server).await], ["away", "back"]);
    let peer = server.peer(id).unwrap();
    assert_eq!((peer.addr().to_string().as_str(), peer.version()), ("10.0.0.2:0", Some("1.0")));

    server.send(id, &item(1, 0)).unwrap();
    server.flush();
    is_banned.store(true, Relaxed);
    for first in [resume(token, 0), greeting()] {
        let mut refused = ByHand::dial(&server, &first).await;
        assert_eq!(refused.until_goodbye().await, (vec![], code::REFUSED, String::new()));
    }
    assert_eq!(
        events_within(&mut server, seconds(60)).await,
        ["left: the game disconnected the client"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_lost_welcome_leaves_no_ghost() {
    let mut server = in_memory(&config().with_max_clients(1)).await;
    ByHand::dial(&server, &greeting()).await.welcome().await;
    assert!(events_within(&mut server, seconds(31)).await.is_empty());
    ByHand::join(&mut server).await;
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_tells_everyone_and_waits_for_nobody_who_is_away() {
    let mut server = in_memory(&config()).await;
    let (mut present, id, _) = ByHand::join(&mut server).await;
    drop(ByHand::join(&mut server).await);
    let mut greeting = ByHand::dial(&server, &[]).await;
    server.send(id, &item(1, 0)).unwrap();
    let start = tokio::time::Instant::now();
    tokio::join!(server.shutdown(), async move {
        assert_eq!(present.until_goodbye().await, (vec![1], code::SHUTDOWN, String::new()));
        present.write(&goodbye()).await;
        assert_eq!(greeting.goodbye_code().await, code::SHUTDOWN);
    });
    assert_eq!(start.elapsed(), seconds(0));
}
