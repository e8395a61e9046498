//! aioquic shares no code with netmsg.

use std::process::Command;
use std::time::Duration;

use netmsg::net::Event;
use support::hex;
use support::in_repository;
use support::tools::or_skip;

use super::*;
use crate::players::Process;

#[tokio::test]
async fn a_client_that_is_written_from_the_docs_with_aioquic_plays() {
    let has_aioquic = Command::new("python3")
        .args(["-c", "import aioquic"])
        .output()
        .is_ok_and(|it| it.status.success());
    let Some(()) = or_skip(has_aioquic.then_some(()), "aioquic (pip install aioquic)") else {
        return;
    };
    let mut server = quic_builder(&config()).bind().await.unwrap();
    let mut command = Command::new("python3");
    command.arg(in_repository("tests/managed/programs/aioquic_client.py"));
    let mut client =
        Process::start(command.args([
            server.local_addr().port().to_string(),
            hex::encode(crate::by_hand::greeting()),
        ]));
    let id = arrival(&mut server).await;
    assert_eq!(server.peer(id).unwrap().origin(), Some("https://game.example"));

    // The client asks for each state.
    let mut items = Vec::new();
    loop {
        match soon(server.recv()).await.unwrap() {
            Event::Message(_, ClientMsg::Ask(Ask { number, .. })) => {
                tokio::time::sleep(Duration::from_millis(20)).await;
                server.to(id).sync(&Latest { number }).unwrap();
            }
            Event::Message(_, ClientMsg::Item(item)) => {
                items.push(item.number);
                server.to(id).send_unreliable(&item).unwrap();
            }
            other => break assert_eq!(describe(&other), "left: the client closed the connection"),
        }
    }
    let expected = [
        "stream: table",
        "stream: whole 1, back 0",
        "datagram: changes 2, back 1",
        "datagram: changes 3, back 1",
        // The client acknowledges no more.
        "datagram: changes 4, back 1",
        "stream: changes 4, back 1",
        "datagram: changes 5, back 2",
        "stream: changes 5, back 2",
        "datagram: item 2, as number 1",
        "datagram: item 3, as number 2",
    ];
    assert_eq!(client.lines().await, expected);
    assert_eq!(items, [2, 3]);
}
