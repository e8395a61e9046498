//! Admits a WebSocket client, whose path, origin and real address are in its HTTP request.

use alloc::boxed::Box;
use core::mem;
use core::net::{IpAddr, SocketAddr};

use super::admission::Refusal;
use super::peer::{HttpRequest, Peer};
use super::shared::Shared;
use super::slots::{Address, Slot};
use crate::net::transport::websocket::Request;

impl Shared {
    /// Applies the limits that need no request. A proxy's address is not limited: its clients' are.
    pub(super) fn admit_before_request(&self, peer: &Peer) -> Result<Slot, Refusal> {
        self.take_slot((!self.is_proxy(peer.addr.ip())).then(|| Address::of(peer)))
    }

    /// Completes `peer` from its request, and accepts or refuses it.
    pub(super) fn admit_request(
        &self,
        request: &mut Request,
        peer: &mut Peer,
        slot: &mut Option<Slot>,
    ) -> Result<(), Refusal> {
        let (path, origin) = (mem::take(&mut request.path), request.origin.take());
        peer.http =
            Some(Box::new(HttpRequest { path: path.into(), origin: origin.map(Box::from) }));
        if !self.is_proxy(peer.addr.ip()) {
            return self.ask_game(peer);
        }
        // Each proxy appends the address that it saw. The client can forge the earlier entries.
        for hop in request.forwarded_for.iter().rev() {
            peer.addr = parse_hop(hop).ok_or("the proxy's `X-Forwarded-For` is not an address")?;
            if !self.is_proxy(peer.addr.ip()) {
                break;
            }
        }
        self.ask_game(peer)?;
        *slot = None;
        *slot = Some(self.take_slot(Some(Address::of(peer)))?);
        Ok(())
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        self.filters.is_trusted_proxy.as_ref().is_some_and(|is_trusted| is_trusted(&address))
    }
}

/// Reads an IP address, with or without a port and brackets.
fn parse_hop(hop: &str) -> Option<SocketAddr> {
    let without_port = |_| hop.trim_matches(['[', ']']).parse().map(|ip| SocketAddr::new(ip, 0));
    let addr = hop.parse().or_else(without_port).ok()?;
    Some(SocketAddr::new(addr.ip().to_canonical(), addr.port()))
}
