//! Splits a uri just far enough to replace its host.
//!
//! Reading is lenient: a full parser would refuse or rewrite the machine names that Mirror sends,
//! and the name is replaced anyway. Sending is strict, because a Mirror browser passes the uri to
//! .NET's `Uri`, which throws on what it cannot parse.

use core::net::{IpAddr, Ipv6Addr};
use std::format;
use std::string::String;

/// The longest host name and the longest part between two dots, in bytes, as in DNS.
const MAX_NAME_LEN: usize = 255;
const MAX_LABEL_LEN: usize = 63;

/// Schemes for which .NET has other rules, such as no port. No game transport uses one.
const RESERVED_SCHEMES: [&str; 3] = ["file", "net.pipe", "vsmacros"];

pub(super) struct Uri<'a> {
    scheme: &'a str,
    has_user: bool,
    host: &'a str,
    pub(super) port: Option<u16>,
    /// With the query and the fragment.
    path: &'a str,
}

impl<'a> Uri<'a> {
    /// The error completes "the uri ...".
    pub(super) fn parse(text: &'a str) -> Result<Self, &'static str> {
        let (scheme, rest) = text
            .split_once("://")
            .filter(|(scheme, _)| is_scheme(scheme))
            .ok_or("does not start with a scheme, as kcp://my-pc:7777/ does")?;
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        // A user name is dropped: parsers disagree on where one ends, and so on the host.
        let address = authority.rsplit_once('@').map_or(authority, |(_, address)| address);
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !address.ends_with(']') => (host, parse_port(port)?),
            _ => (address, None),
        };
        if host.is_empty() {
            return Err("has no host");
        }
        Ok(Self { scheme, has_user: address != authority, host, port, path })
    }

    /// Checks that .NET's `Uri` accepts this uri. The error completes "the uri ...".
    pub(super) fn check_for_dotnet(&self) -> Result<(), &'static str> {
        let is_reserved = |name: &&str| self.scheme.eq_ignore_ascii_case(name);
        if !(2..=MAX_NAME_LEN).contains(&self.scheme.len())
            || RESERVED_SCHEMES.iter().any(is_reserved)
        {
            return Err(
                "has a scheme that .NET takes for a file's: use that of the transport, such as kcp",
            );
        }
        if self.has_user {
            return Err("has a user name, which browsers drop: leave it out");
        }
        if !is_host_name(self.host) && !is_ipv6_in_brackets(self.host) {
            return Err(
                "has a host that .NET's `Uri` may throw on: use letters, digits, `-` and `_`, up to 63 bytes \
                 between dots, or an IPv6 address in brackets. Any name will do, such as my-pc",
            );
        }
        Ok(())
    }

    pub(super) fn with_host(&self, host: IpAddr) -> String {
        let Self { scheme, port, path, .. } = self;
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        match host {
            IpAddr::V4(host) => format!("{scheme}://{host}{port}{path}"),
            IpAddr::V6(host) => format!("{scheme}://[{host}]{port}{path}"),
        }
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_host_name(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=MAX_LABEL_LEN).contains(&label.len())
            && !label.starts_with(['-', '_'])
            && label.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    text.len() <= MAX_NAME_LEN && text.strip_suffix('.').unwrap_or(text).split('.').all(is_label)
}

fn is_ipv6_in_brackets(text: &str) -> bool {
    let inside = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    inside.is_some_and(|address| address.parse::<Ipv6Addr>().is_ok())
}

fn parse_port(text: &str) -> Result<Option<u16>, &'static str> {
    match text.parse() {
        _ if text.is_empty() => Ok(None),
        Ok(port) if !text.starts_with('+') => Ok(Some(port)),
        _ => Err("has a port that is no number from 0 to 65535"),
    }
}
