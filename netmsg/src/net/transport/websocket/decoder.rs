use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;

use futures_core::Stream;
use tokio_websockets::{Error, Limits, Message, WebSocketStream};

use super::encoder::flush_to_memory;
use super::role::Role;
use super::source::Source;

/// Reads messages with the library's WebSocket, which exists only while it has bytes to parse.
///
/// Its buffer is 8 KiB, or as large as the largest message so far. An idle connection frees it.
pub(in crate::net::transport) struct Decoder {
    state: State,
    role: Role,
    limits: Limits,
}

enum State {
    Idle(Source),
    Parsing(Box<WebSocketStream<Source>>),
    /// A placeholder, used only while the source moves between the other two variants.
    Switching,
}

impl Decoder {
    /// Takes over after the handshake.
    pub(in crate::net::transport) fn new(
        mut websocket: WebSocketStream<Source>,
        role: Role,
    ) -> Self {
        websocket.get_mut().answers = Some(Vec::new());
        Self { limits: *websocket.limits(), role, state: State::Parsing(Box::new(websocket)) }
    }

    pub(super) fn role(&self) -> Role {
        self.role
    }

    pub(super) fn source(&self) -> &Source {
        match &self.state {
            State::Idle(source) => source,
            State::Parsing(websocket) => websocket.get_ref(),
            State::Switching => unreachable!("no call returns while it switches"),
        }
    }

    pub(super) fn source_mut(&mut self) -> &mut Source {
        match &mut self.state {
            State::Idle(source) => source,
            State::Parsing(websocket) => websocket.get_mut(),
            State::Switching => unreachable!("no call returns while it switches"),
        }
    }

    pub(super) fn poll_next(
        &mut self,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Message, Error>>> {
        if matches!(self.state, State::Idle(_)) {
            self.switch();
        }
        let State::Parsing(websocket) = &mut self.state else { return Poll::Ready(None) };
        let next = Pin::new(&mut **websocket).poll_next(cx);
        match &next {
            Poll::Ready(Some(Ok(message))) if message.is_binary() => {
                websocket.get_mut().note_parsed(message.as_payload());
            }
            Poll::Pending if websocket.get_ref().is_all_parsed() => self.switch(),
            _ => {}
        }
        next
    }

    /// The bytes with which the library has answered the last message or error.
    pub(super) fn take_answer(&mut self) -> io::Result<Vec<u8>> {
        if let State::Parsing(websocket) = &mut self.state {
            flush_to_memory(websocket)?;
        }
        Ok(self.source_mut().answers.as_mut().map(mem::take).unwrap_or_default())
    }

    fn switch(&mut self) {
        self.state = match mem::replace(&mut self.state, State::Switching) {
            State::Idle(source) => {
                State::Parsing(Box::new(self.role.websocket(source, self.limits)))
            }
            State::Parsing(websocket) => State::Idle(websocket.into_inner()),
            State::Switching => State::Switching,
        };
    }
}
