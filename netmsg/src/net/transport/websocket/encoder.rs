use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::io::{self, IoSlice};

use bytes::Bytes;
use futures_sink::Sink;
use tokio::io::{AsyncRead, AsyncWrite, Empty, Join, empty, join};
use tokio_websockets::{CloseCode, Error, Limits, Message, WebSocketStream};

use super::role::Role;
use crate::Framing;
use crate::net::frames::frame_sizes;

/// The size at which a batch takes no further frame. Frames in a batch can no longer be replaced by
/// `send_latest`.
const BATCH_SIZE: usize = 16 << 10;

/// A WebSocket that only writes, and only to memory.
type Encoder = WebSocketStream<Join<Empty, Vec<u8>>>;

// Connections share their thread's encoders, so an idle one keeps no queue. An encoder also knows
// nothing of the peer's close, after which the library would refuse to send the last replies.
std::thread_local! {
    static CLIENT_ENCODER: RefCell<Encoder> = RefCell::new(new_encoder(Role::Client));
    static SERVER_ENCODER: RefCell<Encoder> = RefCell::new(new_encoder(Role::Server));
}

/// Appends a binary message to `output` for each of the first frames of `slices`. Returns how many
/// bytes of `slices` that used.
pub(super) fn encode_frames(
    role: Role,
    framing: &Framing,
    slices: &[IoSlice<'_>],
    output: &mut Vec<u8>,
) -> io::Result<usize> {
    let mut batch = Vec::new();
    for slice in slices {
        let (room, mut len) = (BATCH_SIZE.saturating_sub(batch.len()), 0);
        for size in frame_sizes(framing, slice) {
            if len >= room {
                break;
            }
            len += size;
        }
        batch.extend_from_slice(&slice[..len]);
        if len < slice.len() {
            break;
        }
    }
    let batch = Bytes::from(batch);
    // The extra quarter is room for the headers of small messages.
    output.reserve(batch.len() + batch.len().min(BATCH_SIZE) / 4);
    let mut rest = batch.clone();
    let messages = frame_sizes(framing, &batch).map(|size| Message::binary(rest.split_to(size)));
    let shared = match role {
        Role::Client => &CLIENT_ENCODER,
        Role::Server => &SERVER_ENCODER,
    };
    shared.with_borrow_mut(|encoder| encode(encoder, messages, output))?;
    Ok(batch.len())
}

/// Appends a Close message to `output`. It ends the encoder that it goes through, so it gets its own.
pub(super) fn encode_close(
    role: Role,
    code: CloseCode,
    reason: &str,
    output: &mut Vec<u8>,
) -> io::Result<()> {
    encode(&mut new_encoder(role), [Message::close(Some(code), reason)], output)
}

fn new_encoder(role: Role) -> Encoder {
    role.websocket(join(empty(), Vec::new()), Limits::default())
}

fn encode(
    encoder: &mut Encoder,
    messages: impl IntoIterator<Item = Message>,
    output: &mut Vec<u8>,
) -> io::Result<()> {
    for message in messages {
        Pin::new(&mut *encoder).start_send(message).map_err(to_io_error)?;
    }
    mem::swap(encoder.get_mut().writer_mut(), output);
    let result = flush_to_memory(encoder);
    mem::swap(encoder.get_mut().writer_mut(), output);
    result
}

/// Flushes a WebSocket whose writes go to memory, and so never wait.
pub(super) fn flush_to_memory(
    websocket: &mut WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
) -> io::Result<()> {
    match Pin::new(websocket).poll_flush(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result.map_err(to_io_error),
        Poll::Pending => Err(io::Error::other("a write to memory did not complete")),
    }
}

/// Any breach of the protocol becomes `InvalidData`.
pub(in crate::net::transport) fn to_io_error(error: Error) -> io::Error {
    match error {
        Error::Io(error) => error,
        error => io::Error::new(io::ErrorKind::InvalidData, alloc::format!("WebSocket: {error}")),
    }
}
