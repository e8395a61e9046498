//! Admits a WebSocket client, whose path, origin and real address are in its HTTP request.

use core::net::{IpAddr, SocketAddr};

use super::admission::Refusal;
use super::peer::Peer;
use super::shared::Shared;
use super::slots::{Address, Slot};
use crate::net::transport::http::HttpRequest;

impl Shared {
    /// A proxy's address is not limited: its clients' are.
    pub(super) fn address_unless_proxy(&self, peer: &Peer) -> Option<Address> {
        (!self.is_proxy(peer.addr.ip())).then(|| Address::of(peer))
    }

    /// Completes `peer` from its request, and gives it a slot, or refuses it with an HTTP status.
    /// `held` is its slot so far. Some refusals leave that in place, so that it counts while it is being answered.
    pub(super) fn admit_request(
        &self,
        request: HttpRequest,
        peer: &mut Peer,
        held: &mut Option<Slot>,
    ) -> Result<Slot, (&'static str, Refusal)> {
        peer.is_proxied |= self.is_proxy(peer.addr.ip());
        let forbid = |why| ("403 Forbidden", why);
        // Each proxy appends the address that it saw. The client can forge the earlier entries.
        let hops = request.header("x-forwarded-for").unwrap_or_default().rsplit(',').map(str::trim);
        for hop in hops.filter(|hop| !hop.is_empty()) {
            if !self.is_proxy(peer.addr.ip()) {
                break;
            }
            peer.addr = parse_hop(hop).ok_or(forbid("its `X-Forwarded-For` is not an address"))?;
        }
        peer.http = Some(request);
        let is_full = |why| ("503 Service Unavailable", why);
        if !self.is_managed() {
            self.ask_game(peer).map_err(forbid)?;
            return self.settle_slot(held.take(), peer).map_err(is_full);
        }
        // The greeting decides, and can tell a browser why. Until then it counts under its own address.
        *held = None;
        self.admit_for_now(Some(Address::of(peer))).map_err(is_full)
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
