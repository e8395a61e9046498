//! C# and TypeScript keep the first of several URLs that opens.

use netmsg::net::{Event, Transport};

use super::*;
use crate::players::{Process, Scripts, mono};

/// Neither has WebTransport here: Node has none, and Mono is not shown the library.
#[tokio::test]
async fn urls_that_are_unsupported_refused_or_silent_are_passed_over() {
    let (Some(mut mono), Some(scripts)) = (mono(), Scripts::new()) else { return };
    mono.arg("play").env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    let mut server = quic_builder(&config()).websocket("127.0.0.1:0").bind().await.unwrap();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let refusing = tokio::net::TcpSocket::new_v4().unwrap();
    refusing.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let addrs =
        [refusing.local_addr().unwrap(), silent.local_addr().unwrap(), server.local_addrs()[1]];
    let urls = addrs.iter().fold(url_of(&server), |urls, addr| format!("{urls} ws://{addr}"));
    for mut command in [mono, scripts.command("player.ts")] {
        let mut player = Process::start(command.args([&urls, "3", "0"]));
        let id = arrival(&mut server).await;
        assert_eq!(server.peer(id).unwrap().transport(), Transport::WebSocket);
        loop {
            match soon(server.recv()).await.unwrap() {
                Event::Message(_, ClientMsg::Item(item)) => server.to(id).send(&item).unwrap(),
                Event::Disconnected(..) => break,
                _ => {}
            }
        }
        assert_eq!(player.lines().await, ["connected", "Requested"]);
    }
}
