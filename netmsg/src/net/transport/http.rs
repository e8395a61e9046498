//! What is kept of the request that opened a WebSocket or a WebTransport session.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use core::fmt;

#[derive(Clone, Default)]
pub(in crate::net) struct HttpRequest {
    /// The path and the query.
    pub(in crate::net) path: Box<str>,
    /// A line for each header. One string takes least memory.
    headers: Box<str>,
}

impl HttpRequest {
    /// Lines with the same name become one list.
    #[cfg_attr(not(any(feature = "websocket", feature = "webtransport")), allow(dead_code))]
    pub(in crate::net) fn new<'a>(
        path: &str,
        lines: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let mut merged = BTreeMap::<String, String>::new();
        for (name, value) in lines.filter(|(name, _)| !name.contains([':', '\n'])) {
            let separator = if name.eq_ignore_ascii_case("cookie") { "; " } else { ", " };
            let list =
                merged.entry(name.to_ascii_lowercase()).and_modify(|list| *list += separator);
            *list.or_default() += &String::from_utf8_lossy(value).replace('\n', " ");
        }
        Self {
            path: path.into(),
            headers: merged.iter().map(|(name, value)| format!("{name}:{value}\n")).collect(),
        }
    }

    pub(in crate::net) fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.headers.split('\n').filter_map(|line| line.split_once(':'));
        lines.find_map(|(its_name, value)| its_name.eq_ignore_ascii_case(name).then_some(value))
    }
}

/// Headers are left out, since cookies must not reach a log.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpRequest").field("path", &self.path).finish_non_exhaustive()
    }
}
