//! The peer on TCP: tokio-util and prost, as an experienced team would use them. Each client has a
//! task with a `Framed`, which feeds all that is ready and flushes once. To be sent to by others,
//! each also has an unbounded channel.

use std::io;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures_util::{FutureExt, SinkExt, StreamExt};
use prost::Message;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::schedule::{CLIENTS, ROOM_SIZE, STATE, Schedule};
use crate::setup::{Job, NAME};

#[derive(Message)]
struct PlayerData {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(int32, tag = "2")]
    atk: i32,
    #[prost(int32, tag = "3")]
    lev: i32,
}

#[derive(Message)]
struct PlayerMsg {
    #[prost(int32, tag = "1")]
    player_id: i32,
    #[prost(message, optional, tag = "2")]
    data: Option<PlayerData>,
}

#[derive(Message)]
struct Snapshot {
    #[prost(fixed64, tag = "1")]
    due: u64,
    #[prost(bytes = "vec", tag = "2")]
    state: Vec<u8>,
}

const HEADER_LEN: usize = 4;

type Peer = Framed<TcpStream, LengthDelimitedCodec>;
type Room = Arc<Mutex<Vec<UnboundedSender<Bytes>>>>;

pub fn frame(player_id: i32) -> Vec<u8> {
    let data = Some(PlayerData { name: NAME.into(), atk: 10, lev: 3 });
    let body = PlayerMsg { player_id, data }.encode_to_vec();
    [header_claiming(body.len() as u32), body].concat()
}

pub fn header_claiming(len: u32) -> Vec<u8> {
    len.to_be_bytes().into()
}

fn snapshot(due: u64) -> Bytes {
    Snapshot { due, state: STATE.into() }.encode_to_vec().into()
}

pub fn snapshot_len() -> usize {
    HEADER_LEN + snapshot(1).len()
}

pub fn snapshot_due(frame: &[u8]) -> Option<u64> {
    let snapshot = Snapshot::decode(&frame[HEADER_LEN..]).ok()?;
    (snapshot.state == STATE).then_some(snapshot.due)
}

/// Opens a port with a backlog that holds a crowd, and prints its address.
pub fn listen() -> io::Result<TcpListener> {
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let listener = socket.listen(4096)?;
    println!("{}", listener.local_addr()?);
    Ok(listener)
}

async fn accept(listener: &TcpListener) -> io::Result<Peer> {
    let (stream, _) = listener.accept().await?;
    stream.set_nodelay(true)?;
    Ok(Framed::new(stream, LengthDelimitedCodec::new()))
}

pub async fn serve(job: Job) -> io::Result<()> {
    let (listener, room) = (listen()?, Room::default());
    match job {
        Job::Echo => loop {
            tokio::spawn(echo(accept(&listener).await?));
        },
        Job::Broadcast => loop {
            let peer = accept(&listener).await?;
            let (sender, outgoing) = unbounded_channel();
            room.lock().unwrap().push(sender);
            tokio::spawn(relay(peer, outgoing, room.clone()));
        },
        Job::Tick => tick(listener).await,
    }
}

async fn echo(mut peer: Peer) -> io::Result<()> {
    while let Some(first) = peer.next().await {
        let mut ready = Some(first);
        while let Some(frame) = ready {
            peer.feed(decode_and_encode(&frame?)?).await?;
            ready = peer.next().now_or_never().flatten();
        }
        SinkExt::<Bytes>::flush(&mut peer).await?;
    }
    Ok(())
}

/// Sends the client what others queue for it, and queues its own messages for the whole room.
async fn relay(
    mut peer: Peer,
    mut outgoing: UnboundedReceiver<Bytes>,
    room: Room,
) -> io::Result<()> {
    loop {
        tokio::select! {
            Some(first) = outgoing.recv() => {
                peer.feed(first).await?;
                while let Ok(bytes) = outgoing.try_recv() {
                    peer.feed(bytes).await?;
                }
                SinkExt::<Bytes>::flush(&mut peer).await?;
            }
            frame = peer.next() => {
                let Some(frame) = frame else { return Ok(()) };
                let bytes = decode_and_encode(&frame?)?;
                room.lock().unwrap().retain(|member| member.send(bytes.clone()).is_ok());
            }
        }
    }
}

async fn tick(listener: TcpListener) -> io::Result<()> {
    let mut peers = Vec::new();
    for _ in 0..CLIENTS {
        peers.push(accept(&listener).await?);
    }
    let mut players = Vec::new();
    for mut peer in peers {
        peer.next().await.transpose()?;
        let (sender, outgoing) = unbounded_channel();
        players.push(sender);
        tokio::spawn(relay(peer, outgoing, Room::default()));
    }
    let mut schedule = Schedule::start();
    loop {
        let due = schedule.tick().await;
        for room in players.chunks(ROOM_SIZE) {
            let bytes = snapshot(due);
            room.iter().for_each(|player| drop(player.send(bytes.clone())));
        }
    }
}

fn decode_and_encode(frame: &[u8]) -> io::Result<Bytes> {
    Ok(PlayerMsg::decode(frame)?.encode_to_vec().into())
}
