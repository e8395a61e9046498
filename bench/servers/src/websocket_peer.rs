//! The peer on WebSocket: a tokio-websockets echo server that batches by hand and decodes nothing.

use std::io;

use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;
use tokio_websockets::{Error, ServerBuilder};

use crate::setup::Transport;
use crate::{certificate, prost_peer};

pub async fn serve(transport: Transport) -> io::Result<()> {
    let tls = TlsAcceptor::from(certificate::server_config());
    let listener = prost_peer::listen()?;
    loop {
        let (socket, _) = listener.accept().await?;
        socket.set_nodelay(true)?;
        if transport == Transport::Wss {
            let handshake = tls.accept(socket);
            tokio::spawn(async { echo(handshake.await?).await });
        } else {
            tokio::spawn(echo(socket));
        }
    }
}

async fn echo(stream: impl AsyncRead + AsyncWrite + Unpin) -> Result<(), Error> {
    let (_request, mut client) = ServerBuilder::new().accept(stream).await?;
    let mut ready = Vec::new();
    while let Some(first) = client.next().await {
        // Reading flushes, so all that is ready is read before any of it is fed.
        ready.push(first?);
        while let Some(Some(message)) = client.next().now_or_never() {
            ready.push(message?);
        }
        for message in ready.drain(..) {
            client.feed(message).await?;
        }
        client.flush().await?;
    }
    Ok(())
}
