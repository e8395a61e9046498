//! The peer: tokio-util and prost, in the shape that tokio's documentation teaches. Each client has
//! a task with a `Framed`; to broadcast, each also has an unbounded channel in a shared map.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use prost::Message;
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::process::{Job, NAME};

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

type Peer = Framed<TcpStream, LengthDelimitedCodec>;
type Room = Arc<Mutex<HashMap<SocketAddr, UnboundedSender<Bytes>>>>;

pub fn frame(player_id: i32) -> Vec<u8> {
    let data = Some(PlayerData { name: NAME.into(), atk: 10, lev: 3 });
    let body = PlayerMsg { player_id, data }.encode_to_vec();
    [header_claiming(body.len() as u32), body].concat()
}

pub fn header_claiming(len: u32) -> Vec<u8> {
    len.to_be_bytes().into()
}

pub async fn serve(job: Job) -> io::Result<()> {
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let (listener, room) = (socket.listen(4096)?, Room::default());
    println!("{}", listener.local_addr()?);
    loop {
        let (stream, addr) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let peer = Framed::new(stream, LengthDelimitedCodec::new());
        match job {
            Job::Echo => tokio::spawn(echo(peer)),
            Job::Broadcast => tokio::spawn(join(peer, addr, room.clone())),
        };
    }
}

async fn echo(mut peer: Peer) -> io::Result<()> {
    while let Some(frame) = peer.next().await {
        peer.send(decode_and_encode(&frame?)?).await?;
    }
    Ok(())
}

/// Joins the room at once, so that clients join in the order they connected.
fn join(mut peer: Peer, addr: SocketAddr, room: Room) -> impl Future<Output = io::Result<()>> {
    let (sender, mut outgoing) = unbounded_channel();
    room.lock().unwrap().insert(addr, sender);
    async move {
        loop {
            tokio::select! {
                Some(bytes) = outgoing.recv() => peer.send(bytes).await?,
                frame = peer.next() => {
                    let Some(frame) = frame else { return Ok(()) };
                    let bytes = decode_and_encode(&frame?)?;
                    room.lock().unwrap().retain(|_, member| member.send(bytes.clone()).is_ok());
                }
            }
        }
    }
}

fn decode_and_encode(frame: &[u8]) -> io::Result<Bytes> {
    Ok(PlayerMsg::decode(frame)?.encode_to_vec().into())
}
