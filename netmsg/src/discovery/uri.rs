//! As much of a uri as it takes to replace its host.
//!
//! A full parser would refuse or rewrite the machine names that Mirror sends, and they are dropped.

use core::net::IpAddr;
use std::format;
use std::string::String;

pub(super) struct Uri<'a> {
    scheme: &'a str,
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
        Ok(Self { scheme, port, path })
    }

    pub(super) fn with_host(&self, host: IpAddr) -> String {
        let Self { scheme, port, path } = self;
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

fn parse_port(text: &str) -> Result<Option<u16>, &'static str> {
    match text.parse() {
        _ if text.is_empty() => Ok(None),
        Ok(port) if !text.starts_with('+') => Ok(Some(port)),
        _ => Err("has a port that is no number from 0 to 65535"),
    }
}
