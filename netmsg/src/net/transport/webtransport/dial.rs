//! Opens a client's session.
//!
//! TCP goes on in the system while the game is busy, but QUIC needs a task. So one thread runs it for all clients of
//! the process.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use std::sync::LazyLock;

use rustls::pki_types::TrustAnchor;
use tokio::runtime;
use tokio::task::JoinHandle;
use wtransport::config::{DnsLookupFuture, DnsResolver};

use super::{QuicSession, transport_config};
use crate::net::addresses::first_that_answers;
use crate::net::certificates::Roots;
use crate::net::client::Url;

/// A session that is being opened. Dropping it gives up.
#[derive(Debug)]
pub struct Dialling(JoinHandle<io::Result<QuicSession>>);

/// For a caller that has no `Config`. It trusts the system's roots, `public_roots`, and any in `pem`.
///
/// # Errors
/// The URL or a certificate is not valid.
pub fn dial_in_background(
    url: &str,
    public_roots: &[TrustAnchor<'static>],
    pem: &[u8],
) -> io::Result<Dialling> {
    let mut roots = Roots::of(public_roots);
    if !pem.is_empty() {
        roots.add_pem(pem)?;
    }
    dial(&Url::parse(url)?, &roots)
}

pub(in crate::net) fn dial(url: &Url, roots: &Roots) -> io::Result<Dialling> {
    static RUNTIME: LazyLock<io::Result<runtime::Handle>> = LazyLock::new(|| {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let run = move || runtime.block_on(core::future::pending::<()>());
        std::thread::Builder::new().name("netmsg-quic".into()).spawn(run).map(|_| handle)
    });
    let runtime = RUNTIME.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
    let (host, roots) = ((url.host.clone(), url.port), roots.clone());
    let text = alloc::format!("https://{}{}", url.authority, url.target);
    Ok(Dialling(runtime.spawn(async move {
        let mut tls = roots.client_config()?;
        tls.alpn_protocols = alloc::vec![wtransport::tls::WEBTRANSPORT_ALPN.to_vec()];
        first_that_answers(host, |addr| open(addr, text.clone(), tls.clone())).await
    })))
}

async fn open(addr: SocketAddr, url: String, tls: rustls::ClientConfig) -> io::Result<QuicSession> {
    let any: IpAddr =
        if addr.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let config = wtransport::ClientConfig::builder()
        .with_bind_address(SocketAddr::new(any, 0))
        .with_custom_tls_and_transport(tls, transport_config())
        .dns_resolver(Resolved(addr));
    let endpoint = wtransport::Endpoint::client(config.build())?;
    let connection = endpoint.connect(url).await.map_err(io::Error::other)?;
    let opening = connection.open_bi().await.map_err(io::Error::other)?;
    let stream = opening.await.map_err(io::Error::other)?;
    Ok(QuicSession::new(connection, stream, endpoint.local_addr()?, None))
}

/// wtransport would try only the first address of a name.
#[derive(Debug)]
struct Resolved(SocketAddr);

impl DnsResolver for Resolved {
    fn resolve(&self, _: &str) -> Pin<Box<dyn DnsLookupFuture>> {
        Box::pin(core::future::ready(Ok(Some(self.0))))
    }
}

impl Future for Dialling {
    type Output = io::Result<QuicSession>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Poll::Ready(ready!(Pin::new(&mut self.0).poll(cx))?)
    }
}

impl Drop for Dialling {
    fn drop(&mut self) {
        self.0.abort();
    }
}
