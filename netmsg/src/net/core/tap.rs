//! Shows a recording what crosses a server's link.

use std::io::IoSlice;

use super::Core;
use crate::net::config::Side;
use crate::net::transport::MAX_SLICES;

pub(in crate::net) trait Tap: Send {
    fn on_stream(&mut self, sender: Side, bytes: &[u8]);

    fn on_datagram(&mut self, sender: Side, bytes: &[u8]);
}

impl Core {
    /// This many bytes of `front` are leaving.
    #[inline(never)]
    pub(super) fn tap_output(&mut self, mut count: usize) {
        let (Some(mut tap), mut slices) = (self.tap.take(), [IoSlice::new(&[]); MAX_SLICES]) else {
            return;
        };
        let used = self.front(&mut slices);
        for slice in &slices[..used] {
            let bytes = &slice[..count.min(slice.len())];
            tap.on_stream(Side::Server, bytes);
            count -= bytes.len();
        }
        self.tap = Some(tap);
    }
}
