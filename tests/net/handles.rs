//! Sending from other threads, and adopted streams.

use netmsg::net::{BlockingClient, DisconnectReason as Reason, ServerHandle, Stream, Transport};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream, split};

use crate::support::*;

over_each_transport!(threads_lose_and_reorder_nothing_and_need_no_flush);

async fn threads_lose_and_reorder_nothing_and_need_no_flush(transport: Transport) {
    const THREADS: usize = 4;
    const EACH: usize = 2_000;
    let mut server = serve(patient()).await;
    let ((first, mut peer), (second, _other)) =
        (join(&mut server, transport).await, join(&mut server, transport).await);
    for thread in 0..THREADS {
        let handle = server.handle();
        std::thread::spawn(move || {
            for message in (0..EACH).map(|number| numbered(number * THREADS + thread, 8)) {
                match thread {
                    0 => handle.send_to_group([second, first], &message).unwrap(),
                    _ => handle.send(first, &message).unwrap(),
                }
            }
        });
    }
    let mut counts = [0; THREADS];
    for _ in 0..THREADS * EACH {
        let number = number_of(&soon(peer.recv()).await.unwrap().unwrap());
        assert_eq!(number / THREADS, counts[number % THREADS]);
        counts[number % THREADS] += 1;
    }
    server.handle().send(first, &chat("bye")).unwrap();
    server.handle().disconnect(first);
    assert!(matches!(departure_of(&mut server, first).await, Reason::Kicked));
    assert_eq!(until_closed(peer).await, [chat("bye")]);
}

#[test]
fn a_live_handle_delays_no_shutdown_and_does_nothing_after_it() {
    let server = Game::bind_on_thread("127.0.0.1:0", &patient()).unwrap();
    let (handle, addr) = (server.handle(), server.local_addr());
    let client = handle.adopt(tokio::io::empty(), addr).unwrap();
    server.shutdown_blocking();
    handle.send(client, &chat("nobody hears this")).unwrap();
    assert!(handle.adopt(tokio::io::empty(), addr).unwrap_err().to_string().contains("closed"));
}

/// A game's own cipher around a stream.
fn with_xor(stream: impl AsyncRead + AsyncWrite + Send + 'static) -> DuplexStream {
    async fn pump(
        mut from: impl AsyncRead + Unpin,
        mut to: impl AsyncWrite + Unpin,
    ) -> std::io::Result<()> {
        let mut buffer = [0; 1024];
        while let count @ 1.. = from.read(&mut buffer).await? {
            buffer.iter_mut().for_each(|byte| *byte ^= 0x5a);
            to.write_all(&buffer[..count]).await?;
        }
        to.shutdown().await
    }
    let (plain, inner) = tokio::io::duplex(4096);
    let ((from_peer, to_peer), (from_game, to_game)) = (split(stream), split(inner));
    tokio::spawn(async { tokio::join!(pump(from_peer, to_game), pump(from_game, to_peer)) });
    plain
}

#[tokio::test]
async fn an_adopted_socket_can_be_wrapped_in_a_games_own_cipher() {
    let mut server = serve_in_memory(patient()).await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = dial(listener.local_addr().unwrap()).await;
    let (socket, addr) = listener.accept().await.unwrap();
    let id = server.handle().adopt(with_xor(socket), addr).unwrap();
    assert_eq!(arrival(&mut server).await, id);
    let peer = server.peer(id).unwrap();
    assert_eq!((peer.addr(), peer.transport()), (addr, Transport::Adopted));

    let scrambled = |text| frame(text).iter().map(|byte| byte ^ 0x5a).collect::<Vec<_>>();
    client.write_all(&scrambled("hello")).await.unwrap();
    client.shutdown().await.unwrap();
    assert_eq!(message_of(&mut server, id).await, chat("hello"));
    server.send(id, &chat("welcome")).unwrap();
    assert!(matches!(departure_of(&mut server, id).await, Reason::Closed));
    let mut received = Vec::new();
    soon(client.read_to_end(&mut received)).await.unwrap();
    assert_eq!(received, scrambled("welcome"));
}

#[tokio::test(start_paused = true)]
async fn an_adopted_stream_that_fails_only_to_write_ends_its_client() {
    let mut server = serve_in_memory(patient()).await;
    let ((_open, input), (output, _)) = (tokio::io::duplex(64), tokio::io::duplex(64));
    let id =
        server.handle().adopt(tokio::io::join(input, output), ([127, 0, 0, 1], 0).into()).unwrap();
    arrival(&mut server).await;
    server.send(id, &chat("nobody reads this")).unwrap();
    assert!(matches!(departure_of(&mut server, id).await, Reason::Io(_)));
}

#[test]
fn the_types_and_futures_can_cross_threads() {
    fn shared<T: Send + Sync + Unpin>() {}
    fn sendable(_: impl Send) {}
    shared::<(Game, ServerHandle<std::rc::Rc<()>>, Peer, Peer<Stream>, BlockingClient<Msg, Msg>)>();
    let _ = |mut server: Game, mut peer: Peer| {
        sendable(server.recv());
        sendable(server.recv_frame());
        sendable(server.shutdown());
        sendable(peer.recv());
        sendable(peer.close());
        sendable(builder(patient()).bind());
        sendable(open("ws://localhost"));
    };
}
