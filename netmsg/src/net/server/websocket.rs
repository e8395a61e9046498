//! Admits a WebSocket client, whose path, origin and real address are in its HTTP request.

use alloc::boxed::Box;
use core::net::{IpAddr, SocketAddr};
use std::io;

use http::Request;

use super::peer::{HttpRequest, Peer};
use super::slots::{ClientSlot, Refusal, SocketSlot};
use super::spawner::Spawner;
use crate::net::transport::BoxedStream;
use crate::net::transport::upgrade::Upgrade;

/// Applies the limits that need no request. A proxy's address is not limited: its clients' are.
pub(super) fn admit(spawner: &Spawner, peer: &Peer) -> Result<(ClientSlot, SocketSlot), Refusal> {
    let (mut client_slot, socket_slot) = spawner.take_slots()?;
    if !is_trusted(spawner, peer.addr.ip()) {
        client_slot.claim_address(peer.addr.ip())?;
    }
    Ok((client_slot, socket_slot))
}

/// Reads the request, completes `peer` from it, and accepts or refuses the client.
pub(super) async fn handshake(
    spawner: &Spawner,
    stream: BoxedStream,
    peer: &mut Peer,
    slot: &mut ClientSlot,
) -> io::Result<Result<BoxedStream, Refusal>> {
    let upgrade = Upgrade::read(stream).await?;
    match decide(spawner, &upgrade.request, peer, slot) {
        Ok(()) => upgrade.accept(&spawner.shared.config).await.map(Ok),
        Err(refusal) => {
            upgrade.forbid().await;
            Ok(Err(refusal))
        }
    }
}

fn decide(
    spawner: &Spawner,
    request: &Request<()>,
    peer: &mut Peer,
    slot: &mut ClientSlot,
) -> Result<(), Refusal> {
    let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
    let origin = header(request, "origin").map(Box::from);
    peer.http = Some(Box::new(HttpRequest { path: path.into(), origin }));
    if is_trusted(spawner, peer.addr.ip()) {
        // Each proxy appends the address that it saw. The client can forge the earlier entries.
        let hops = header(request, "x-forwarded-for").unwrap_or_default().rsplit(',');
        for addr in hops.map_while(parse_hop) {
            peer.addr = addr;
            if !is_trusted(spawner, addr.ip()) {
                break;
            }
        }
        slot.claim_address(peer.addr.ip())?;
    }
    spawner.ask_game(peer)
}

fn is_trusted(spawner: &Spawner, address: IpAddr) -> bool {
    spawner.filters.is_trusted_proxy.as_ref().is_some_and(|is_trusted| is_trusted(&address))
}

fn header<'a>(request: &'a Request<()>, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// Reads an IP address, with or without a port.
fn parse_hop(hop: &str) -> Option<SocketAddr> {
    let hop = hop.trim();
    let addr = hop.parse().or_else(|_| hop.parse().map(|ip| SocketAddr::new(ip, 0))).ok()?;
    Some(SocketAddr::new(addr.ip().to_canonical(), addr.port()))
}
