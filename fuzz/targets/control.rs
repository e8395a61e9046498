//! Control frames, valid and not, against a managed server and a managed client, in simulated time.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/managed/protocol.rs"]
mod protocol;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use netmsg::ToFrame;
use netmsg::net::{Config, Connection, Event, Server};
use netmsg::schema::model::SchemaFile;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::time::{sleep, timeout};

use crate::protocol::*;

const MOMENT: Duration = Duration::from_millis(1);

static CONFIG: LazyLock<Config> =
    LazyLock::new(|| Config::new().with_schema(&schema()).unwrap().with_max_send_queue(4_000));

static FINGERPRINT: LazyLock<[u8; 8]> = LazyLock::new(|| {
    SchemaFile::from_json(&schema().to_json().unwrap()).unwrap().version.unwrap().fingerprint
});

#[derive(Arbitrary, Debug)]
enum Step<'a> {
    Write(Bytes<'a>),
    /// Opens a link, and keeps the last one open or not.
    Dial {
        keeps_last: bool,
    },
    Read,
    Wait {
        seconds: u8,
    },
    /// The game acts.
    Send {
        len: u8,
        is_latest: bool,
    },
    End,
}

/// Positions are small multiples of the shortest item's 16 bytes, or one more, so that many are valid.
#[derive(Arbitrary, Debug)]
enum Bytes<'a> {
    Raw(&'a [u8]),
    Control(&'a [u8]),
    Item,
    Greeting {
        flags: u8,
    },
    Resume(u8),
    Welcome(u8),
    Ping(u8),
    Pong(u8),
    Goodbye(u8),
    Unreliable(u8),
    /// A whole state of slot 0, after its number.
    State {
        number: u8,
        back: u8,
    },
}

impl Bytes<'_> {
    fn encode(&self, token: &[u8]) -> Vec<u8> {
        let position = |at: u8| (u64::from(at / 2 % 8) * 16 + u64::from(at % 2)).to_le_bytes();
        let body = match *self {
            Self::Raw(bytes) => return bytes.into(),
            Self::Item => return item::<ClientMsg>(0, 0).to_frame().unwrap(),
            Self::Control(body) => body.into(),
            Self::Greeting { flags } => [&[1, 1, flags][..], &*FINGERPRINT, b"\x011"].concat(),
            Self::Resume(at) => [&[2, 1], token, &position(at)].concat(),
            Self::Welcome(at) => [&[3, 1], token, &[at & 0x80, 0, 0, 0], &position(at)].concat(),
            Self::Ping(at) => [&[4][..], &position(at), &[at; 8]].concat(),
            Self::Pong(at) => [&[5][..], &position(at), &[at; 4]].concat(),
            Self::Goodbye(code) => vec![6, code % 12, 0],
            Self::Unreliable(number) => vec![12, number, 0, 0, number & 0x80],
            Self::State { number, back } => vec![10, number, 0, 0, 0, back, 8, 1],
        };
        [&i32::MAX.to_le_bytes()[..], &(body.len() as i32).to_le_bytes(), &body].concat()
    }
}

fuzz_target!(|steps: Vec<Step>| {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.unwrap().block_on(async {
        against_server(&steps).await;
        against_client(&steps).await;
    });
});

/// Each client's events keep their order, and in the end the only slot is free again.
async fn against_server(steps: &[Step<'_>]) {
    let config = CONFIG.clone().with_max_clients(1);
    let mut server = Server::<ClientMsg, ServerMsg>::builder(&config).bind().await.unwrap();
    let (mut links, mut token, mut is_away) =
        (Vec::<DuplexStream>::new(), [0; 16], BTreeMap::new());
    let last_steps = [const { Step::Dial { keeps_last: false } }, Step::Wait { seconds: 199 }];
    for step in [&Step::Dial { keeps_last: true }].into_iter().chain(steps).chain(&last_steps) {
        match step {
            Step::Write(bytes) => drop(
                timeout(MOMENT, links.last_mut().unwrap().write_all(&bytes.encode(&token))).await,
            ),
            Step::Dial { keeps_last } => {
                links.retain(|_| *keeps_last);
                let (near, far) = duplex(300);
                drop(server.handle().adopt(far, ([10, 0, 0, 1], 0).into()));
                links.push(near);
            }
            Step::Read => {
                let mut buffer = [0; 300];
                drop(timeout(MOMENT, links.last_mut().unwrap().read(&mut buffer)).await);
                if buffer[..10] == [255, 255, 255, 127, 30, 0, 0, 0, 3, 1] {
                    token.copy_from_slice(&buffer[10..26]);
                }
            }
            Step::Wait { seconds } => {
                sleep(Duration::from_secs(u64::from(*seconds % 200) / 4)).await
            }
            Step::Send { len, is_latest: true } => server
                .to_all()
                .send_latest(&item::<ServerMsg>(0, usize::from(len / 16 * 16)))
                .unwrap(),
            Step::Send { len, .. } => {
                server.broadcast(&item(0, usize::from(len / 16 * 16))).unwrap()
            }
            Step::End => {
                Vec::from_iter(server.clients()).into_iter().for_each(|id| server.disconnect(id))
            }
        }
        while let Ok(event) = timeout(MOMENT, server.recv()).await {
            match event.unwrap() {
                Event::Connected(id, _) => assert_eq!(is_away.insert(id, false), None),
                Event::Away(id) => assert_eq!(is_away.insert(id, true), Some(false)),
                Event::Back(id) => assert_eq!(is_away.insert(id, false), Some(true)),
                Event::Disconnected(id, _) => assert!(is_away.remove(&id).is_some()),
                Event::Message(id, _) | Event::BadMessage(id, _) => assert!(!is_away[&id]),
                other => panic!("{other:?}"),
            }
        }
    }
    sleep(Duration::from_secs(60)).await;
    assert!(is_away.is_empty());
    let (near, far) = duplex(300);
    server.handle().adopt(far, ([10, 0, 0, 2], 0).into()).unwrap();
    Connection::<ServerMsg, ClientMsg, _>::with_config(near, &config)
        .send(&Login.into())
        .await
        .unwrap();
    timeout(Duration::from_secs(10), server.shutdown()).await.unwrap();
}

/// Whatever a server sends, the client ends once that stops.
async fn against_client(steps: &[Step<'_>]) {
    let (near, mut far) = duplex(300);
    let mut client = Connection::<ServerMsg, ClientMsg, _>::with_config(near, &CONFIG);
    for step in steps {
        match step {
            Step::Write(bytes) => {
                drop(timeout(MOMENT, far.write_all(&bytes.encode(&[0; 16]))).await)
            }
            Step::Read => drop(timeout(MOMENT, far.read(&mut [0; 300])).await),
            Step::Wait { seconds } => sleep(Duration::from_secs(u64::from(*seconds) / 16)).await,
            Step::Send { len, .. } => drop(client.queue(&item(0, usize::from(len / 16 * 16)))),
            Step::End => drop(timeout(MOMENT, client.close()).await),
            Step::Dial { .. } => drop(timeout(MOMENT, client.flush()).await),
        }
        drop(timeout(MOMENT, client.recv()).await);
    }
    let ending = async { while !matches!(client.recv().await, Ok(None)) {} };
    timeout(Duration::from_secs(120), ending).await.unwrap();
    drop(timeout(Duration::from_secs(120), client.close()).await.unwrap());
}
