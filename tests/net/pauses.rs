//! No timeout fires because this side was paused or busy.

use std::io::Write;
use std::time::Duration;

use netmsg::net::{DisconnectReason as Reason, Event, Transport};
use netmsg::prelude::*;
use tokio::time::{advance, timeout};

use crate::support::*;

over_each_transport!(
    heartbeats_that_wait_in_sockets_keep_their_clients,
    a_silent_client_is_dropped
);

const HOUR: Duration = Duration::from_secs(3600);

/// Jumps past every timeout, as the clock does while a process is stopped.
async fn pause_the_process() {
    tokio::time::pause();
    advance(2 * HOUR).await;
    tokio::time::resume();
}

async fn heartbeats_that_wait_in_sockets_keep_their_clients(transport: Transport) {
    let mut server = serve(patient().with_idle_timeout(HOUR)).await;
    let mut peers = Vec::new();
    for _ in 0..20 {
        peers.push(join(&mut server, transport).await.1);
    }
    for peer in &mut peers {
        peer.send(&Beat.into()).await.unwrap();
    }
    pause_the_process().await;
    for _ in &peers {
        assert!(matches!(next(&mut server).await, Event::Message(..)));
    }
}

async fn a_silent_client_is_dropped(transport: Transport) {
    let mut server = serve(patient().with_idle_timeout(HOUR)).await;
    let (id, peer) = join(&mut server, transport).await;
    tokio::task::yield_now().await;
    pause_the_process().await;
    assert!(matches!(departure_of(&mut server, id).await, Reason::Idle));
    assert_eq!(until_closed(peer).await, []);
}

/// The timer has fired, and the runtime has not looked at the socket since the frame came.
#[tokio::test]
async fn a_connection_does_not_trust_the_runtimes_stale_view_of_its_socket() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (addr, config) = (listener.local_addr().unwrap(), patient().with_idle_timeout(HOUR));
    let opened = Peer::connect_with(addr, &config).await.unwrap();
    let wrapped = Peer::with_config(dial(addr).await, &config);
    for mut peer in [opened, wrapped] {
        let mut far = listener.accept().unwrap().0;
        assert!(timeout(Duration::from_millis(1), peer.recv()).await.is_err());
        pause_the_process().await;
        far.write_all(&Beat.to_frame().unwrap()).unwrap();
        assert_eq!(peer.recv().await.unwrap(), Some(Beat.into()));
    }
}
