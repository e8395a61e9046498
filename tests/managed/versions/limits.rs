//! What an old client sends is hostile input.

use netmsg::net::{Config, Event, Server};
use netmsg::{DecodeErrorKind, Limits};
use tokio::io::AsyncWriteExt;

use crate::serving::soon;

mod old {
    use netmsg::prelude::*;

    #[derive(NetData, Debug, PartialEq)]
    pub struct Blank {}

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    pub struct Grow(#[msg(len = u32)] Vec<Blank>);

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2, no_registry)]
    pub struct Tree {
        dropped: Option<Box<Tree>>,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 3, no_registry)]
    pub struct Spin(#[msg(len = u32)] Vec<Blank>);

    sets!(None, [Grow, Tree, Spin], []);
}

mod new {
    use netmsg::prelude::*;

    #[derive(NetData, Debug, PartialEq)]
    pub struct Filled {
        #[msg(added = [7; 1000])]
        padding: [u8; 1000],
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    pub struct Grow(#[msg(len = u32)] Vec<Filled>);

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2, no_registry)]
    pub struct Tree;

    #[derive(NetData, Debug, PartialEq)]
    pub struct Empty {
        #[msg(added)]
        nothing: (),
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 3, no_registry)]
    pub struct Spin(#[msg(len = varint)] Vec<Empty>);

    sets!(Some("2"), [Grow, Tree, Spin], []);
}

type Game = Server<new::ClientMsg, new::ServerMsg>;

async fn after_sending(limits: Limits, frames: &[(i32, &[u8])]) -> (Game, tokio::io::DuplexStream) {
    let config = Config::new().with_limits(limits).with_schema(&new::schema()).unwrap();
    let config = config.with_shipped(old::schema().to_json().unwrap()).unwrap();
    let mut server = Game::builder(&config).bind().await.unwrap();
    let (mut near, far) = tokio::io::duplex(2 << 20);
    server.handle().adopt(far, ([10, 0, 0, 1], 0).into()).unwrap();
    for (id, body) in frames {
        near.write_all(&[&id.to_le_bytes(), &(body.len() as i32).to_le_bytes(), *body].concat())
            .await
            .unwrap();
    }
    assert!(matches!(soon(server.recv()).await, Some(Event::Connected(..))));
    (server, near)
}

async fn outcome(limits: Limits, id: i32, body: &[u8]) -> Result<(), DecodeErrorKind> {
    match soon(after_sending(limits, &[(id, body)]).await.0.recv()).await.unwrap() {
        Event::Message(..) => Ok(()),
        Event::BadMessage(_, error) => Err(error.kind()),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn translation_obeys_the_limits_on_size_memory_and_depth() {
    let limits = Limits::new();
    assert_eq!(outcome(limits, 1, &1_000u32.to_le_bytes()).await, Ok(()));
    assert_eq!(outcome(limits, 1, &u32::MAX.to_le_bytes()).await, Err(DecodeErrorKind::TooLong));
    assert_eq!(
        outcome(limits, 3, &i32::MAX.to_le_bytes()).await,
        Err(DecodeErrorKind::MemoryLimit)
    );

    let tree = |depth| [vec![1; depth], vec![0]].concat();
    assert_eq!(outcome(limits, 2, &tree(100)).await, Ok(()));
    assert_eq!(outcome(limits, 2, &tree(101)).await, Err(DecodeErrorKind::DepthLimit));
    let any_depth = limits.with_max_depth(usize::MAX);
    assert_eq!(outcome(any_depth, 2, &tree(500_000)).await, Err(DecodeErrorKind::DepthLimit));
    assert_eq!(outcome(limits, 2, &[1, 1]).await, Err(DecodeErrorKind::Truncated));
}

#[tokio::test]
async fn small_frames_that_grow_use_up_their_turn() {
    let body = 1_000u32.to_le_bytes();
    let (mut server, _link) = after_sending(Limits::new(), &[(1, &body[..]); 50]).await;
    let rounds = Vec::from_iter((0..60).map(|_| std::iter::from_fn(|| server.try_recv()).count()));
    assert_eq!((rounds.iter().sum::<usize>(), rounds.iter().max()), (50, Some(&1)));
}
