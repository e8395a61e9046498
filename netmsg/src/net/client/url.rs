use alloc::format;
use alloc::string::String;
use std::io;

/// Where to connect to, and over what.
#[derive(Debug, PartialEq)]
pub(super) struct Url<'a> {
    pub(super) has_tls: bool,
    /// For WebSocket, the `Host` header, and the path and query to request.
    pub(super) websocket: Option<(&'a str, String)>,
    /// An IPv6 address has no brackets here.
    pub(super) host: &'a str,
    pub(super) port: u16,
}

impl<'a> Url<'a> {
    pub(super) fn parse(url: &'a str) -> io::Result<Self> {
        Self::parse_trimmed(url.trim()).map_err(|cause| {
            // The query is left out, since it may hold a token.
            let shown = url.split('?').next().unwrap_or(url);
            io::Error::new(io::ErrorKind::InvalidInput, format!("bad URL `{shown}`: {cause}"))
        })
    }

    fn parse_trimmed(url: &'a str) -> Result<Self, &'static str> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("tcp", url));
        let scheme = scheme.to_ascii_lowercase();
        let (has_tls, websocket_port) = match scheme.as_str() {
            "tcp" => (false, None),
            "tls" => (true, None),
            "ws" => (false, Some(80)),
            "wss" => (true, Some(443)),
            _ => return Err("the scheme must be tcp, tls, ws or wss"),
        };
        let rest = rest.split('#').next().unwrap_or(rest);
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let path = path.strip_prefix('/').unwrap_or(path);
        if websocket_port.is_none() && !path.is_empty() {
            return Err("only ws and wss take a path or a query");
        }
        let (host, port) = split_port(authority)?;
        let port = port.or(websocket_port).ok_or("it needs a port, as in `example.com:7777`")?;
        let websocket = websocket_port.map(|_| (authority, format!("/{}", escape(path))));
        Ok(Self { has_tls, websocket, host, port })
    }
}

/// Percent-encodes what may not stand in a request, as a browser does. What is encoded already stays so.
fn escape(path: &str) -> String {
    let escape_byte = |byte: u8| match byte {
        ..=b' ' | b'"' | b'<' | b'>' | 0x7F.. => format!("%{byte:02X}"),
        _ => char::from(byte).into(),
    };
    path.bytes().map(escape_byte).collect()
}

fn split_port(authority: &str) -> Result<(&str, Option<u16>), &'static str> {
    if authority.contains('@') {
        return Err("a user name or password is not supported");
    }
    let (host, port) = match authority.strip_prefix('[') {
        Some(rest) => rest.split_once(']').ok_or("the `[` has no `]`")?,
        None if authority.matches(':').count() > 1 => {
            return Err("an IPv6 address needs brackets, as in `[::1]:7777`");
        }
        None => authority.split_at(authority.find(':').unwrap_or(authority.len())),
    };
    if host.is_empty() {
        return Err("it has no host");
    }
    if port.is_empty() {
        return Ok((host, None));
    }
    let port = port.strip_prefix(':').and_then(|digits| digits.parse().ok());
    Ok((host, Some(port.ok_or("the port must be a number up to 65535")?)))
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn reads_each_scheme() {
        for (text, has_tls, websocket, host, port) in [
            ("example.com:7", false, None, "example.com", 7),
            (" TLS://[::1]:7/\n", true, None, "::1", 7),
            ("ws://a?x=1#y", false, Some(("a", "/?x=1")), "a", 80),
            ("Wss://a/b/c", true, Some(("a", "/b/c")), "a", 443),
            ("ws://a:1/é?n=A B%21", false, Some(("a:1", "/%C3%A9?n=A%20B%21")), "a", 1),
        ] {
            let websocket = websocket.map(|(host, target)| (host, String::from(target)));
            assert_eq!(Url::parse(text).unwrap(), Url { has_tls, websocket, host, port });
        }
    }

    #[test]
    fn names_what_is_wrong() {
        for (text, cause) in [
            ("https://a", "scheme"),
            ("tls://a", "needs a port"),
            ("a:70000", "65535"),
            ("::1:7", "brackets"),
            ("ws://[::1", "no `]`"),
            ("ws://:80", "no host"),
            ("ws://me@a", "user name"),
            ("tcp://a:7/room", "path"),
        ] {
            assert!(Url::parse(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
