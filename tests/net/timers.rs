//! Heartbeats and timeouts of connections, in simulated time.

use std::time::Duration;

use netmsg::net::{Config, ErrorKind};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, sleep, timeout};

use crate::support::*;

fn lively() -> Config {
    Config::new().with_heartbeat(Beat).with_idle_timeout(Config::DEFAULT_IDLE_TIMEOUT)
}

#[tokio::test(start_paused = true)]
async fn beats_every_2_s_and_drops_a_silent_peer_after_10() {
    let ((mut peer, far), start) = (piped(1024, &lively()), Instant::now());
    let waiting = tokio::spawn(async move { peer.recv().await.unwrap_err().kind() });
    let mut far = Peer::new(far);
    for seconds in [2, 4, 6, 8] {
        assert_eq!(far.recv().await.unwrap(), Some(Beat.into()));
        assert_eq!(start.elapsed().as_secs(), seconds);
    }
    assert_eq!((waiting.await.unwrap(), start.elapsed().as_secs()), (ErrorKind::Idle, 10));
}

#[tokio::test(start_paused = true)]
async fn a_sending_half_keeps_its_peer_alive() {
    let (mut peer, far) = piped(1024, &lively());
    let (mut incoming, mut outgoing) = Peer::with_config(far, &lively()).split();
    tokio::spawn(async move { outgoing.keep_alive().await });
    tokio::spawn(async move { while let Ok(Some(_)) = incoming.recv().await {} });
    for _ in 0..100 {
        assert_eq!(peer.recv().await.unwrap(), Some(Beat.into()));
    }
}

#[tokio::test(start_paused = true)]
async fn any_byte_resets_the_idle_timeout_and_cancelling_does_not() {
    let (mut peer, mut far) = piped(1024, &lively());
    let mut bytes = frame("a long message that never ends").into_iter().take(20);
    let start = Instant::now();
    let error = loop {
        far.write_all(bytes.next().as_slice()).await.unwrap();
        if let Ok(result) = timeout(Duration::from_secs(1), peer.recv()).await {
            break result.unwrap_err();
        }
    };
    assert_eq!((error.kind(), start.elapsed().as_secs()), (ErrorKind::Idle, 19 + 10));
}

#[tokio::test(start_paused = true)]
async fn a_caller_that_was_busy_does_not_blame_the_peer() {
    let (mut peer, mut far) = piped(1024, &lively());
    assert!(timeout(Duration::from_secs(1), peer.recv()).await.is_err());
    far.write_all(&frame("a")).await.unwrap();
    sleep(Duration::from_secs(60)).await;
    assert_eq!(peer.recv().await.unwrap(), Some(chat("a")));
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_never_reads_fails_the_send() {
    let ((mut peer, _far), start) = (piped(4, &Config::new()), Instant::now());
    let error = peer.send(&chat("a")).await.unwrap_err();
    assert_eq!((error.kind(), start.elapsed().as_secs()), (ErrorKind::Stalled, 60));
    assert!(peer.queue(&chat("b")).unwrap_err().is_fatal());
}
