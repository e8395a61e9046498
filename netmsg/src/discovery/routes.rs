//! Where requests go, and from which of the machine's addresses.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::io;
use std::net::UdpSocket;
use std::vec::Vec;

use if_addrs::{IfAddr, Interface};

use super::socket;

/// An IPv4 address of this machine, on an interface that is up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subnet {
    pub(super) ip: Ipv4Addr,
    mask: Ipv4Addr,
    interface: Option<u32>,
}

impl Subnet {
    /// Every subnet of this machine. Loopback comes last, so that a host on this machine is listed as its other players see it.
    pub(super) fn all() -> io::Result<Vec<Self>> {
        let interfaces = if_addrs::get_if_addrs()
            .map_err(|error| socket::explain(error, format_args!("cannot list the interfaces")))?;
        let mut subnets: Vec<_> = interfaces.iter().filter_map(Self::of).collect();
        subnets.sort_by_key(|subnet| subnet.ip.is_loopback());
        Ok(subnets)
    }

    fn of(interface: &Interface) -> Option<Self> {
        let IfAddr::V4(address) = &interface.addr else { return None };
        let subnet = Self { ip: address.ip, mask: address.netmask, interface: interface.index };
        interface.is_oper_up().then_some(subnet)
    }

    /// The broadcast address, computed from the mask because an interface often reports none. A /31 or /32 has none.
    pub(super) fn broadcast(&self) -> Option<Ipv4Addr> {
        (self.mask.to_bits().count_zeros() > 1).then(|| self.ip | !self.mask)
    }

    pub(super) fn contains(&self, ip: IpAddr) -> bool {
        matches!(ip, IpAddr::V4(ip) if ip & self.mask == self.ip & self.mask)
    }
}

/// The requests that one socket sends.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Route {
    local: IpAddr,
    interface: Option<u32>,
    pub(super) destinations: Vec<SocketAddr>,
}

impl Route {
    /// Returns a route for each subnet, because a broadcast to 255.255.255.255 leaves only through
    /// the interface of its source address.
    pub(super) fn to_every_subnet(port: u16) -> io::Result<Vec<Self>> {
        let route = |subnet: Subnet| {
            // Not every system lets loopback broadcast.
            let itself = Some(subnet.ip).filter(Ipv4Addr::is_loopback);
            let ips = [subnet.broadcast(), Some(Ipv4Addr::BROADCAST), itself].into_iter().flatten();
            let destinations = ips.map(|ip| (ip, port).into()).collect();
            Self { local: subnet.ip.into(), interface: subnet.interface, destinations }
        };
        Ok(Subnet::all()?.into_iter().map(route).collect())
    }

    pub(super) fn to_targets(targets: &[SocketAddr]) -> Vec<Self> {
        let mut routes = Vec::<Self>::new();
        for &target in targets {
            let local = match (target, target.ip().is_loopback()) {
                (SocketAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
                (SocketAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
                (SocketAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
                (SocketAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
            };
            match routes.iter_mut().find(|route| route.local == local) {
                Some(route) => route.destinations.push(target),
                None => routes.push(Self { local, interface: None, destinations: [target].into() }),
            }
        }
        routes
    }

    pub(super) fn bind(&self) -> io::Result<UdpSocket> {
        socket::bind((self.local, 0).into(), |socket| {
            // On these systems, the source address alone does not choose the interface.
            #[cfg(target_vendor = "apple")]
            socket.bind_device_by_index_v4(self.interface.and_then(core::num::NonZero::new)).ok();
            socket.set_broadcast(self.local.is_ipv4())
        })
    }
}
