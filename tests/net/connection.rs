use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use netmsg::net::{Config, ErrorKind, Listener};
use netmsg::prelude::*;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

async fn accepted() -> (Peer, TcpStream) {
    let listener = Listener::bind("127.0.0.1:0").await.unwrap();
    let far = dial(listener.local_addr()).await;
    (listener.accept().await.0, far)
}

#[tokio::test]
async fn connects_by_ipv4_ipv6_and_name_without_nagle() {
    let mut routes = vec![("127.0.0.1", "127.0.0.1"), ("localhost", "localhost")];
    if std::net::TcpListener::bind("[::1]:0").is_ok() {
        routes.push(("::1", "::1"));
    }
    for (bind, host) in routes {
        let listener = Listener::<Msg, Msg>::bind((bind, 0)).await.unwrap();
        let mut client = Peer::connect((host, listener.local_addr().port())).await.unwrap();
        let (mut server, addr) = listener.accept().await;
        assert_eq!(addr, client.get_ref().local_addr().unwrap());
        assert!(client.get_ref().nodelay().unwrap() && server.get_ref().nodelay().unwrap());
        client.send(&chat(host)).await.unwrap();
        assert_eq!(server.recv().await.unwrap(), Some(chat(host)));
    }
}

#[tokio::test]
async fn a_bad_body_loses_one_message_and_a_bad_header_the_stream() {
    let (mut peer, mut far) = accepted().await;
    far.write_all(&[BAD_BODY, &frame("a"), BAD_HEADER, &frame("b")].concat()).await.unwrap();
    let error = peer.recv().await.unwrap_err();
    assert!(!error.is_fatal());
    assert_eq!(error.downcast_ref::<netmsg::DecodeError>().unwrap().id(), Some(1));
    assert_eq!(peer.recv().await.unwrap(), Some(chat("a")));
    let error = peer.recv().await.unwrap_err();
    assert!(error.is_fatal() && error.kind() == ErrorKind::Frame);
    assert_eq!(peer.recv().await.unwrap(), None);
}

#[tokio::test]
async fn a_close_or_reset_inside_a_frame_is_an_error() {
    for (is_reset, kind) in [(false, ErrorKind::Frame), (true, ErrorKind::Io)] {
        let (mut peer, mut far) = accepted().await;
        far.write_all(&[&frame("a"), &frame("b")[..8]].concat()).await.unwrap();
        assert_eq!(peer.recv().await.unwrap(), Some(chat("a")));
        if is_reset {
            reset(far)
        } else {
            drop(far)
        }
        assert_eq!(soon(peer.recv()).await.unwrap_err().kind(), kind);
    }
}

#[tokio::test]
async fn halves_keep_what_was_read_and_queued_and_outlive_a_half_close() {
    let (mut peer, far) = accepted().await;
    let mut far = Peer::new(far);
    far.queue(&chat("a")).unwrap();
    far.queue(&chat("b")).unwrap();
    far.close().await.unwrap();
    assert_eq!(far.queue(&chat("late")).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(peer.recv().await.unwrap(), Some(chat("a")));
    peer.queue(&chat("c")).unwrap();
    let (mut incoming, mut outgoing) = peer.split();
    assert_eq!(incoming.recv().await.unwrap(), Some(chat("b")));
    assert_eq!(incoming.recv().await.unwrap(), None);
    tokio::spawn(async move {
        outgoing.send(&chat("d")).await.unwrap();
        outgoing.close().await.unwrap();
    });
    assert_eq!(until_closed(far).await, [chat("c"), chat("d")]);
}

#[tokio::test]
async fn a_full_queue_refuses_whole_messages() {
    let config =
        Config::new().with_max_send_queue(30).with_framing(Framing::ID_LEN.with_max_body(99));
    let (mut peer, far) = piped(1024, &config);
    assert_eq!(peer.queue(&numbered(0, 100)).unwrap_err().kind(), ErrorKind::Encode);
    peer.queue(&numbered(1, 50)).unwrap();
    assert_eq!(peer.queue(&chat(2)).unwrap_err().kind(), ErrorKind::QueueFull);
    assert_eq!(peer.queued(), 62);
    peer.flush().await.unwrap();
    peer.send(&chat(3)).await.unwrap();
    let mut far = Peer::new(far);
    assert_eq!(far.recv().await.unwrap(), Some(numbered(1, 50)));
    assert_eq!(far.recv().await.unwrap(), Some(chat(3)));
}

/// Records the size of each write.
#[derive(Default)]
struct Writes(Vec<usize>);

impl AsyncWrite for Writes {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.0.push(buf.len());
        Poll::Ready(Ok(buf.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(cx)
    }
}

#[tokio::test]
async fn replies_to_frames_that_came_together_leave_in_one_write() {
    let input = frame("a").repeat(100);
    let mut peer = Peer::new(tokio::io::join(&input[..], Writes::default()));
    while let Some(message) = peer.recv().await.unwrap() {
        peer.queue(&message).unwrap();
    }
    assert_eq!(peer.get_ref().writer().0, [input.len()]);
}

/// A listener whose backlog is full drops packets silently, as a dead host does.
#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_dead_first_address_does_not_use_up_the_timeout() {
    let (dead, live) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), serve(patient()).await);
    socket2::SockRef::from(&dead).listen(0).unwrap();
    let addrs = [dead.local_addr().unwrap(), live.local_addr()];
    let _fills_the_backlog = dial(addrs[0]).await;
    let peer = soon(Peer::connect_with(&addrs[..], &patient())).await.unwrap();
    assert_eq!(peer.get_ref().peer_addr().unwrap(), addrs[1]);
    let client =
        netmsg::net::BlockingClient::<Msg, Msg>::connect_with(&addrs[..], &patient()).unwrap();
    assert_eq!(client.get_ref().peer_addr().unwrap(), addrs[1]);
}
