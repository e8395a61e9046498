//! What is kept of the request that opened a WebSocket or a WebTransport session.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// These only set up the WebSocket, so they are not worth memory for each client.
const UPGRADE_HEADERS: [&str; 5] = [
    "connection",
    "upgrade",
    "sec-websocket-key",
    "sec-websocket-version",
    "sec-websocket-extensions",
];

/// A line for the path, and one for each header. One string takes least memory.
#[derive(Clone, Default)]
pub(in crate::net) struct HttpRequest(Box<str>);

impl HttpRequest {
    /// Lines with the same name become one list.
    #[cfg_attr(not(any(feature = "websocket", feature = "webtransport")), allow(dead_code))]
    pub(in crate::net) fn new<'a>(
        path: &str,
        lines: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let is_kept = |name: &str| {
            !name.contains([':', '\n'])
                && !UPGRADE_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let mut lines = Vec::from_iter(lines.filter(|(name, _)| is_kept(name)));
        lines.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
        let mut text = path.replace('\n', " ") + "\n";
        for same in lines.chunk_by(|(one, _), (other, _)| one.eq_ignore_ascii_case(other)) {
            let name = same[0].0;
            let separator = if name.eq_ignore_ascii_case("cookie") { "; " } else { ", " };
            let values = same.iter().map(|(_, value)| String::from_utf8_lossy(value));
            text +=
                &format!("{name}:{}\n", Vec::from_iter(values).join(separator).replace('\n', " "));
        }
        // A copy, since shrinking the string would leave a hole in the heap for each client.
        Self(text.as_str().into())
    }

    /// The path and the query.
    pub(in crate::net) fn path(&self) -> &str {
        self.0.split('\n').next().unwrap_or_default()
    }

    pub(in crate::net) fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.0.split('\n').skip(1).filter_map(|line| line.split_once(':'));
        lines.find_map(|(its_name, value)| its_name.eq_ignore_ascii_case(name).then_some(value))
    }
}

/// Headers are left out, since cookies must not reach a log.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpRequest").field("path", &self.path()).finish_non_exhaustive()
    }
}
