//! Gives each client frames in the bytes of its own version, and translates them once for each version.

use alloc::string::String;
use alloc::vec::Vec;

use super::shared::Shared;
use crate::net::config::Shipped;
use crate::net::core::Encoded;

pub(super) struct Translations<'a> {
    current: Encoded<'a>,
    /// By the index of the shipped version.
    shipped: Vec<Option<Translation>>,
    left_out: u64,
    shared: &'a Shared,
}

struct Translation {
    frames: Encoded<'static>,
    left_out: u64,
    failure: Option<String>,
}

impl<'a> Translations<'a> {
    pub(super) fn new(current: Encoded<'a>, shared: &'a Shared) -> Self {
        Self { current, shipped: Vec::new(), left_out: 0, shared }
    }

    /// The frames for one client. If it cannot hold a message, they stop there, and the text says why.
    #[inline]
    pub(super) fn for_client(&mut self, version: Option<&Shipped>) -> (&Encoded<'a>, Option<&str>) {
        match version {
            None => (&self.current, None),
            Some(version) => self.translated(version),
        }
    }

    fn translated(&mut self, version: &Shipped) -> (&Encoded<'a>, Option<&str>) {
        self.shipped.resize_with(self.shared.config.shipped().len(), || None);
        let translation = self.shipped[version.index].get_or_insert_with(|| {
            let current = self.current.bytes();
            // Some room to grow saves a short message its second allocation.
            let mut bytes = Vec::with_capacity(current.len() + 64);
            let outcome = version.translator.outgoing(current, &mut bytes);
            let frames = self.current.with_bytes(bytes, outcome.frames, &self.shared.memory);
            Translation { frames, left_out: outcome.left_out, failure: outcome.failure }
        });
        self.left_out += translation.left_out;
        (&translation.frames, translation.failure.as_deref())
    }

    /// The size of the frames in all versions so far.
    pub(super) fn len(&self) -> usize {
        let translated = self.shipped.iter().flatten().map(|it| it.frames.bytes().len());
        self.current.bytes().len() + translated.sum::<usize>()
    }
}

impl Drop for Translations<'_> {
    fn drop(&mut self) {
        if self.left_out > 0 {
            self.shared.count(|stats| stats.frames_left_out += self.left_out);
        }
    }
}
