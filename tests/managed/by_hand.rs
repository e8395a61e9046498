//! A client that is written from docs/wire-format.md alone, and can break any rule.

use netmsg::net::ClientId;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};

use crate::protocol::*;
use crate::serving::*;

pub const CONTROL_ID: i32 = i32::MAX;

pub type Token = [u8; 16];

pub struct ByHand<S = DuplexStream>(pub S);

pub fn control(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&CONTROL_ID.to_le_bytes()[..], &(body.len() as i32).to_le_bytes(), &body].concat()
}

pub fn greeting() -> Vec<u8> {
    greeting_of(&schema(), true)
}

pub fn greeting_of(schema: &Schema, resumes: bool) -> Vec<u8> {
    let version = SchemaFile::from_json(&schema.to_json().unwrap()).unwrap().version.unwrap();
    let name = version.name.as_bytes();
    control(&[&[1, 1, resumes.into()], &version.fingerprint, &[name.len() as u8], name])
}

pub fn resume(token: Token, received: u64) -> Vec<u8> {
    control(&[&[2, 1], &token, &received.to_le_bytes()])
}

pub fn ping(sent: u64) -> Vec<u8> {
    control(&[&[4], &sent.to_le_bytes(), &[0; 8]])
}

pub fn pong(received: u64) -> Vec<u8> {
    control(&[&[5], &received.to_le_bytes(), &[0; 4]])
}

pub fn goodbye() -> Vec<u8> {
    control(&[&[6, 0, 0]])
}

pub fn item_frame(number: u32, len: usize) -> Vec<u8> {
    item::<ClientMsg>(number, len).to_frame().unwrap()
}

impl ByHand {
    pub async fn dial(server: &Game, first: &[u8]) -> Self {
        Self::dial_from(server, "10.0.0.1", first).await
    }

    pub async fn dial_from(server: &Game, ip: &str, first: &[u8]) -> Self {
        let mut client = Self(pipe_from(server, ip));
        client.write(first).await;
        client
    }

    /// Greets, and confirms the welcome.
    pub async fn join(server: &mut Game) -> (Self, ClientId, Token) {
        let mut client = Self::dial(server, &greeting()).await;
        let token = client.confirm_welcome().await;
        (client, arrival(server).await, token)
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> ByHand<S> {
    pub async fn write(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).await.unwrap();
    }

    /// The next frame's id and body, or `None` at the end of the stream.
    pub async fn frame(&mut self) -> Option<(i32, Vec<u8>)> {
        let id = soon(self.0.read_i32_le()).await.ok()?;
        let mut body = vec![0; self.0.read_i32_le().await.ok()? as usize];
        self.0.read_exact(&mut body).await.ok()?;
        Some((id, body))
    }

    /// Returns the token, and how many bytes the server has received.
    pub async fn welcome(&mut self) -> (Token, u64) {
        let (id, body) = self.frame().await.unwrap();
        assert_eq!((id, &body[..2], body.len()), (CONTROL_ID, &[3, 1][..], 30), "{body:?}");
        (body[2..18].try_into().unwrap(), u64::from_le_bytes(body[22..].try_into().unwrap()))
    }

    pub async fn confirm_welcome(&mut self) -> Token {
        let (token, received) = self.welcome().await;
        self.write(&ping(received)).await;
        token
    }

    /// Reads up to the goodbye. Returns the numbers of the items before it, and its code and text.
    pub async fn until_goodbye(&mut self) -> (Vec<u32>, u8, String) {
        let mut items = Vec::new();
        loop {
            match self.frame().await.expect("the stream ended without a goodbye") {
                (CONTROL_ID, body) if body[0] == 6 => {
                    return (items, body[1], String::from_utf8(body[3..].into()).unwrap());
                }
                (2, body) => items.push(u32::from_le_bytes(body[..4].try_into().unwrap())),
                _ => {}
            }
        }
    }

    pub async fn goodbye_code(&mut self) -> u8 {
        self.until_goodbye().await.1
    }
}

/// The codes of goodbyes.
pub mod code {
    pub const KICKED: u8 = 1;
    pub const SHUTDOWN: u8 = 2;
    pub const INCOMPATIBLE: u8 = 3;
    pub const FULL: u8 = 4;
    pub const REFUSED: u8 = 5;
    pub const SLOW_READER: u8 = 6;
    pub const IDLE: u8 = 7;
    pub const EXPIRED: u8 = 8;
    pub const PROTOCOL_ERROR: u8 = 9;
}
