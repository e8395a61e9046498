//! Opens a link to a URL.

use alloc::format;
use alloc::sync::Arc;
use std::io;

use super::stream::Socket;
use super::url::{Scheme, Url};
use crate::net::config::Config;
#[cfg(feature = "webtransport")]
use crate::net::transport::webtransport;
use crate::net::transport::{Link, Opening, tcp};

#[cfg_attr(not(feature = "tls"), allow(unused_variables, unused_mut))]
pub(super) async fn dial(url: &Url, config: &Config) -> io::Result<(Socket, Link)> {
    let failed = |step, advice| {
        move |error: io::Error| {
            let text = format!("{step} {}, port {}, failed: {error}{advice}", url.host, url.port);
            io::Error::new(error.kind(), text)
        }
    };
    #[cfg(feature = "webtransport")]
    if url.scheme == Scheme::Https {
        let session = webtransport::dial(url, &config.roots)?.await.map_err(failed(
            "the WebTransport handshake with",
            ". Check that the server is not full, and that its certificate is trusted and for this name",
        ))?;
        return Ok((Socket::Quic(session.clone()), Link::with_datagrams(session)));
    }
    let socket = tcp::connect((&*url.host, url.port)).await.map_err(failed("connecting to", ""))?;
    let mut opening = Opening::new(socket);
    #[cfg(feature = "tls")]
    if matches!(url.scheme, Scheme::Tls | Scheme::Wss) {
        let tls = config.roots.client_for(&url.host)?;
        opening.start_tls(tls, |step| async { Ok(step.compute()) }).await.map_err(failed(
            "the TLS handshake with",
            ". Check that the port expects TLS, that the server is not full, and that its certificate is trusted and for this name",
        ))?;
    }
    #[cfg(feature = "websocket")]
    if matches!(url.scheme, Scheme::Ws | Scheme::Wss) {
        opening.request(&url.authority, &url.target).await.map_err(failed(
            "the WebSocket handshake with",
            ". Check that the port expects this URL's scheme and path, and that the server is not full",
        ))?;
    }
    Ok((Socket::Tcp(Arc::new(opening.socket)), opening.link))
}

/// Nothing refuses a connection to a closed UDP port, so silence is all that shows it.
pub(super) fn explain_timeout(error: io::Error, url: &Url) -> io::Error {
    if url.scheme != Scheme::Https || error.kind() != io::ErrorKind::TimedOut {
        return error;
    }
    let advice = format!(
        "Check that {} listens for WebTransport on UDP port {}, and that no firewall blocks it",
        url.host, url.port
    );
    io::Error::new(error.kind(), format!("{error}. {advice}"))
}

pub(super) fn check_support(url: &Url, config: &Config) -> io::Result<()> {
    let cause = match url.scheme {
        Scheme::Tls | Scheme::Wss if cfg!(not(feature = "tls")) => {
            "a tls or wss URL needs netmsg's feature `tls`"
        }
        Scheme::Ws | Scheme::Wss if cfg!(not(feature = "websocket")) => {
            "a ws or wss URL needs netmsg's feature `websocket`"
        }
        Scheme::Https if cfg!(not(feature = "webtransport")) => {
            "an https URL needs netmsg's feature `webtransport`"
        }
        Scheme::Https if config.identity().is_none() => crate::net::transport::NEEDS_MANAGED,
        _ => return Ok(()),
    };
    Err(io::Error::new(io::ErrorKind::Unsupported, cause))
}
