//! Each future is polled once and dropped, so it is cancelled at every point where it can wait.

use futures_util::FutureExt;
use netmsg::net::{Event, Listener};
use tokio::io::AsyncWriteExt;
use tokio::task::yield_now;

use crate::support::*;

/// Makes a new future for each poll, and counts those that were dropped.
macro_rules! stubbornly {
    ($dropped:ident, $future:expr) => {
        loop {
            match $future.now_or_never() {
                Some(output) => break output,
                None => $dropped += 1,
            }
            yield_now().await;
        }
    };
}

/// Sends `messages` from one peer to the other, and gives how many futures each side dropped.
async fn exchange<S>(mut near: Peer<S>, far: Peer<S>, messages: &[Msg]) -> (usize, usize)
where
    S: tokio::io::AsyncRead + tokio::io::AsyncWrite + Unpin,
{
    let (mut sends, mut receives) = (0, 0);
    let sending = async {
        for message in messages {
            near.send(message).now_or_never().transpose().unwrap();
            stubbornly!(sends, near.flush()).unwrap();
        }
        stubbornly!(sends, near.close()).unwrap();
    };
    let receiving = async {
        let (mut far, _outgoing) = far.split();
        for message in messages.iter().map(Some).chain([None]) {
            assert!(stubbornly!(receives, far.recv()).unwrap().as_ref() == message);
        }
    };
    soon(async { tokio::join!(sending, receiving) }).await;
    (sends, receives)
}

#[tokio::test]
async fn a_stream_cancelled_after_every_byte_loses_and_repeats_nothing() {
    let (near, far) = piped(1, &patient());
    let messages: Vec<_> = (0..20).map(|number| numbered(number, 8)).collect();
    let (sends, receives) = exchange(near, Peer::new(far), &messages).await;
    assert!(sends >= 300 && receives >= 300, "{sends} and {receives} of 400 bytes");
}

#[tokio::test]
async fn nor_does_a_socket_with_full_buffers() {
    let listener = Listener::bind("127.0.0.1:0").await.unwrap();
    let near = dial(listener.local_addr()).await;
    socket2::SockRef::from(&near).set_send_buffer_size(128 << 10).unwrap();
    let messages: Vec<_> = (0..8).map(|number| numbered(number, 1_000_000)).collect();
    let (sends, receives) = exchange(Peer::new(near), listener.accept().await.0, &messages).await;
    assert!(sends > 0 && receives > 0);
}

#[tokio::test]
async fn a_send_that_was_never_polled_leaves_with_a_cancelled_recv() {
    let (mut near, far) = piped(1, &patient());
    drop(near.send(&chat("a")));
    let (mut far, mut dropped) = (Peer::new(far), 0);
    let received = stubbornly!(dropped, {
        assert!(near.recv().now_or_never().is_none());
        far.recv()
    });
    assert_eq!((received.unwrap(), dropped), (Some(chat("a")), 12));
}

#[tokio::test]
async fn a_server_cancelled_at_every_wait_gives_every_event_once() {
    let mut server = serve(patient().with_messages_per_round(3)).await;
    let (id, mut stream) = join_raw(&mut server).await;
    let bytes: Vec<u8> = (0..500).flat_map(|number| frame(&number.to_string())).collect();
    stream.write_all(&bytes).await.unwrap();
    drop(stream);
    let mut dropped = 0;
    for number in 0..500 {
        let event = stubbornly!(dropped, server.recv());
        assert!(matches!(event, Some(Event::Message(_, message)) if message == chat(number)));
    }
    departure_of(&mut server, id).await;
    assert!(dropped > 100);
}
