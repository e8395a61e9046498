//! Requests and their replies.

use std::io::Write;
use std::time::Duration;

use netmsg::net::{BlockingClient, Config, Connection, ErrorKind, Event, Server};
use netmsg::prelude::*;
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::time::Instant;

use crate::support::*;

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 2, reply = Answer, no_registry)]
struct Question(#[msg(request_id)] u32);

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 3, no_registry)]
struct Answer(#[msg(request_id)] u32, u8);

/// Has the bytes of an `Answer`.
#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 4, no_registry)]
struct OtherAnswer(#[msg(request_id)] u32, u8);

#[derive(MessageSet, Debug, PartialEq)]
enum Any {
    Question(Question),
    Answer(Answer),
    OtherAnswer(OtherAnswer),
    Chat(Chat),
}

const TIMEOUT: Duration = Duration::from_secs(3);

fn bytes(messages: &[Any]) -> Vec<u8> {
    messages.iter().flat_map(|message| message.to_frame().unwrap()).collect()
}

/// A connection to which `incoming` has been sent already.
async fn expecting(
    incoming: &[u8],
    config: Config,
) -> (Connection<Any, Any, DuplexStream>, DuplexStream) {
    let (near, mut far) = tokio::io::duplex(1 << 20);
    far.write_all(incoming).await.unwrap();
    (Connection::with_config(near, &config), far)
}

#[tokio::test(start_paused = true)]
async fn only_the_right_type_and_id_completes_a_call_and_the_rest_stays_in_order() {
    let others = [Chat("a".into()).into(), Answer(2, 0).into(), OtherAnswer(1, 0).into()];
    let incoming =
        [&bytes(&others), BAD_BODY, &bytes(&[Answer(1, 7).into()]), &frame("b")].concat();
    let (mut client, far) = expecting(&incoming, patient()).await;
    assert_eq!(client.call(Question(99), TIMEOUT).await.unwrap(), Answer(1, 7));
    for other in others {
        assert_eq!(client.recv().await.unwrap(), Some(other));
    }
    assert_eq!(client.recv().await.unwrap_err().kind(), ErrorKind::Decode);
    assert_eq!(client.recv().await.unwrap(), Some(Chat("b".into()).into()));
    assert_eq!(Connection::<Question, Any, _>::new(far).recv().await.unwrap(), Some(Question(1)));
}

#[tokio::test(start_paused = true)]
async fn a_late_reply_is_an_ordinary_message_and_completes_no_later_call() {
    let ((mut client, mut far), start) = (expecting(&[], patient()).await, Instant::now());
    let error = client.call(Question(0), TIMEOUT).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.is_fatal(), start.elapsed()),
        (ErrorKind::NoReply, false, TIMEOUT)
    );
    far.write_all(&bytes(&[Answer(1, 1).into(), Answer(2, 2).into()])).await.unwrap();
    assert_eq!(client.call(Question(0), TIMEOUT).await.unwrap(), Answer(2, 2));
    assert_eq!(client.recv().await.unwrap(), Some(Answer(1, 1).into()));
}

#[tokio::test(start_paused = true)]
async fn too_many_other_messages_fail_the_call_and_none_is_lost() {
    let chats: Vec<Any> = (0..100).map(|number| Chat(number.to_string()).into()).collect();
    let (mut client, mut far) = expecting(&bytes(&chats), patient().with_max_recv_queue(200)).await;
    for _ in 0..2 {
        let error = client.call(Question(0), TIMEOUT).await.unwrap_err();
        assert_eq!((error.kind(), error.is_fatal()), (ErrorKind::BacklogFull, false));
    }
    for chat in chats {
        assert_eq!(client.recv().await.unwrap(), Some(chat));
    }
    far.write_all(&Answer(2, 0).to_frame().unwrap()).await.unwrap();
    assert_eq!(client.call(Question(0), TIMEOUT).await.unwrap(), Answer(2, 0));
}

#[tokio::test]
async fn a_call_ends_with_its_connection_and_a_restarted_server_answers_again() {
    let mut server = Server::<Question, Any>::bind_with("127.0.0.1:0", &patient()).await.unwrap();
    let addr = server.local_addr();
    tokio::spawn(async move {
        while !matches!(server.recv().await, Some(Event::Message(..))) {}
        server.stop_accepting();
        let mut restarted = Server::<Question, Any>::bind(addr).await.unwrap();
        server.to_all().disconnect_with(&Chat("restarting".into())).unwrap();
        drop(server);
        while let Some(event) = restarted.recv().await {
            if let Event::Message(client, Question(request)) = event {
                restarted.to(client).send(&Answer(request, 7)).unwrap();
            }
        }
    });
    let mut client = Connection::<Any, Question>::connect(addr).await.unwrap();
    assert!(soon(client.call(Question(0), Duration::MAX)).await.unwrap_err().is_fatal());
    assert_eq!(client.recv().await.unwrap(), Some(Chat("restarting".into()).into()));
    assert_eq!(client.recv().await.unwrap(), None);

    let mut client = Connection::<Any, Question>::connect(addr).await.unwrap();
    assert_eq!(client.call(Question(0), PATIENCE).await.unwrap(), Answer(1, 7));
}

#[test]
fn a_blocking_call_times_out_skips_late_replies_and_ends_with_its_connection() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut client = BlockingClient::<Any, Any>::connect(listener.local_addr().unwrap()).unwrap();
    let mut far = listener.accept().unwrap().0;
    let error = client.call(Question(0), Duration::from_millis(20)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoReply);
    far.write_all(&bytes(&[Answer(1, 1).into(), Answer(2, 2).into()])).unwrap();
    assert_eq!(client.call(Question(0), PATIENCE).unwrap(), Answer(2, 2));
    drop(far);
    assert_eq!(client.call(Question(0), Duration::MAX).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(client.recv().unwrap(), Some(Answer(1, 1).into()));
    assert_eq!(client.recv().unwrap(), None);
}
