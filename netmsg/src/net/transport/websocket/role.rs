use tokio::io::{AsyncRead, AsyncWrite};
use tokio_websockets::{ClientBuilder, Limits, ServerBuilder, WebSocketStream};

/// Which end of the connection this is. Only clients mask what they send.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::net::transport) enum Role {
    Client,
    Server,
}

impl Role {
    /// The library's WebSocket over a stream whose handshake is done.
    pub(in crate::net::transport) fn websocket<S: AsyncRead + AsyncWrite + Unpin>(
        self,
        stream: S,
        limits: Limits,
    ) -> WebSocketStream<S> {
        match self {
            Self::Client => ClientBuilder::new().limits(limits).take_over(stream),
            Self::Server => ServerBuilder::new().limits(limits).serve(stream),
        }
    }
}
