use alloc::format;
use alloc::string::{String, ToString};
use std::io;

use http::Uri;

/// Where to connect to, and over what.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::net) struct Url {
    pub(super) scheme: Scheme,
    /// An IPv6 address has no brackets here.
    pub(in crate::net) host: String,
    pub(in crate::net) port: u16,
    /// The host and port as they were written, for the `Host` header.
    pub(in crate::net) authority: String,
    /// The path and query to request.
    pub(in crate::net) target: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scheme {
    Tcp,
    Tls,
    Ws,
    Wss,
    Https,
}

impl Url {
    pub(in crate::net) fn parse(url: &str) -> io::Result<Self> {
        Self::parse_trimmed(url.trim()).map_err(|cause| {
            // The query is left out, since it may hold a token.
            let shown = url.split('?').next().unwrap_or(url);
            io::Error::new(io::ErrorKind::InvalidInput, format!("bad URL `{shown}`: {cause}"))
        })
    }

    fn parse_trimmed(url: &str) -> Result<Self, String> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("tcp", url));
        let (scheme, default_port) = match scheme.to_ascii_lowercase().as_str() {
            "tcp" => (Scheme::Tcp, None),
            "tls" => (Scheme::Tls, None),
            "ws" => (Scheme::Ws, Some(80)),
            "wss" => (Scheme::Wss, Some(443)),
            "https" => (Scheme::Https, Some(443)),
            _ => return Err("the scheme must be tcp, tls, ws, wss or https".into()),
        };
        let uri = Uri::try_from(format!("any://{}", escape(rest))).map_err(|error| {
            format!("{error}. Write its address as `example.com:7777` or `[::1]:7777`")
        })?;
        let authority = uri.authority().map_or("", |authority| authority.as_str());
        let host = uri.host().filter(|host| !host.is_empty()).ok_or("it has no host")?;
        if authority.contains('@') {
            return Err("a user name or password is not supported".into());
        }
        let port = match uri.port_u16() {
            Some(port) => port,
            None if authority != host => return Err("the port must be a number up to 65535".into()),
            None => default_port.ok_or("it needs a port, as in `example.com:7777`")?,
        };
        let target = uri.query().iter().fold(uri.path().to_string(), |path, it| path + "?" + it);
        if default_port.is_none() && target != "/" {
            return Err("only ws, wss and https take a path or a query".into());
        }
        let host = host.trim_matches(['[', ']']).into();
        Ok(Self { scheme, host, port, authority: authority.into(), target })
    }
}

/// Percent-encodes what may not stand in a request, as a browser does. What is encoded already stays so.
fn escape(text: &str) -> String {
    let escape_byte = |byte: u8| match byte {
        ..=b' ' | b'"' | b'<' | b'>' | b'`' | 0x7F.. => format!("%{byte:02X}"),
        _ => char::from(byte).into(),
    };
    text.bytes().map(escape_byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_scheme() {
        for (text, parts) in [
            ("example.com:7", (Scheme::Tcp, "example.com", 7, "example.com:7", "/")),
            (" TLS://[::1]:7/\n", (Scheme::Tls, "::1", 7, "[::1]:7", "/")),
            ("ws://a?x=1#y", (Scheme::Ws, "a", 80, "a", "/?x=1")),
            ("Wss://a/b/c", (Scheme::Wss, "a", 443, "a", "/b/c")),
            ("ws://a:1/é?n=A B%21", (Scheme::Ws, "a", 1, "a:1", "/%C3%A9?n=A%20B%21")),
            (
                "https://a/{b}|^[]\\?{c}|^[]\\",
                (Scheme::Https, "a", 443, "a", "/{b}|^[]\\?{c}|^[]\\"),
            ),
        ] {
            let url = Url::parse(text).unwrap();
            assert_eq!((url.scheme, &*url.host, url.port, &*url.authority, &*url.target), parts);
        }
    }

    #[test]
    fn names_what_is_wrong() {
        for (text, cause) in [
            ("http://a", "scheme"),
            ("tls://a", "needs a port"),
            ("a:70000", "65535"),
            ("::1:7", "[::1]:7777"),
            ("ws://[::1", "[::1]:7777"),
            ("ws://:80", "no host"),
            ("ws://me@a", "user name"),
            ("tcp://a:7/room", "path"),
        ] {
            let error = Url::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
