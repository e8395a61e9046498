//! Sends a state to each client as its changes from the last state that the client is sure to get.

mod books;
mod formats;
mod memory;
mod numbering;

use alloc::sync::Arc;
use alloc::vec::Vec;

use self::books::Held;
pub(super) use self::books::{Books, Withdrawal};
use self::formats::Format;
pub(super) use self::formats::Formats;
pub(super) use self::memory::NewStates;
use super::batch::{Batch, Client};
use super::shared::Shared;
use super::translations::Translations;
use crate::net::core::{Datagram, Encoded, Latest, StateId};
use crate::sync::{Baseline, Numbered, Views};
use crate::view::View;
use crate::wire::error::Key;
use crate::wire::sorted::SortedHashes;
use crate::{EncodeBody, EncodeError, ToFrame};

/// One state, on its way to any number of clients.
pub(super) struct Update<'a> {
    /// Its ordinary frame, in each version.
    frames: Translations<'a>,
    key: Key,
    /// What has been made of those so far.
    versions: Vec<Version>,
    shared: &'a Shared,
}

struct Version {
    format: Arc<Format>,
    body: Arc<[u8]>,
    steps: Vec<Step>,
}

/// The changes from one baseline. They are encoded once for all clients that have it.
struct Step {
    from: Option<Held>,
    /// The frame, and what a client holds after it. `None` if the state must go as an ordinary message.
    to: Option<(Encoded<'static>, Arc<Baseline>)>,
}

impl<'a> Update<'a> {
    pub(super) fn new(message: &impl ToFrame, shared: &'a Shared) -> Result<Self, EncodeError> {
        let frame =
            Encoded::latest(&shared.config.framer(), &SortedHashes(message), &shared.memory)?;
        let key = Key::new(message.group(), message.id());
        Ok(Self { frames: Translations::new(frame, shared), key, versions: Vec::new(), shared })
    }

    pub(super) fn send_to(
        &mut self,
        client: &mut Client,
        batch: &mut Batch,
        formats: &mut Formats,
    ) {
        let (ordinary, failure) = self.frames.for_client(client.shipped.as_deref());
        // A message that holds a `Delta`, or that the client's version lacks, has no key.
        let format = match ordinary.latest_of() {
            Some(Latest::Message(key)) => {
                formats.get(key, client.shipped.as_deref(), &self.shared.config)
            }
            _ => None,
        };
        let is_sent = format.is_some_and(|format| {
            let version = Version::of(&mut self.versions, format, ordinary);
            let state = (&**format, version.body.len());
            send_changes(client, batch, state, self.shared, |from| {
                version.step(from, self.shared).cloned()
            })
        });
        if !is_sent {
            if let Some(last) = client.books.interrupt(self.key) {
                // A copy cannot be withdrawn.
                batch.add(client, |queue| {
                    queue.push(&Encoded::Copied { bytes: last.bytes().into(), frames: 1 })
                });
            }
            batch.add(client, |queue| queue.push(ordinary));
        }
        if let Some(failure) = failure {
            client.end_as_incompatible(failure);
        }
    }

    /// The memory of the states that it has made.
    pub(super) fn states_len(&self) -> usize {
        let of_version = |Version { body, steps, .. }: &Version| {
            body.len()
                + steps
                    .iter()
                    .filter_map(|step| Some(step.to.as_ref()?.1.own_memory()))
                    .sum::<usize>()
        };
        self.versions.iter().map(of_version).sum()
    }

    /// The memory of the frames that it has made.
    pub(super) fn len(&self) -> usize {
        let steps = self.versions.iter().flat_map(|version| &version.steps);
        steps.map(|step| step.to.as_ref().map_or(self.frames.len(), |to| to.0.bytes().len())).sum()
    }
}

/// Sends a view to a client of the current version, without putting its ordinary encoding together.
/// Returns false if it must go as any other state does.
pub(super) fn send_view(
    (view, views): (&View<'_>, &mut Views),
    client: &mut Client,
    batch: &mut Batch,
    (formats, new_states): (&mut Formats, &mut NewStates),
    shared: &Shared,
) -> bool {
    let key = Key::new(view.group(), view.id());
    let format = client.shipped.is_none().then(|| formats.get(key, None, &shared.config)).flatten();
    format.filter(|format| view.is_plain(format.framing.max_body())).is_some_and(|format| {
        let mut len = 0;
        let is_sent = send_changes(client, batch, (format, view.body_len()), shared, |from| {
            let (bits, baseline) =
                format.encoder.encode_view(view, views, from.as_ref().map(Held::as_pair))?;
            len = bits.len();
            new_states.0 += baseline.own_memory();
            Some((format.state_frame(&bits, shared)?, Arc::new(baseline)))
        });
        batch.len += len;
        is_sent
    })
}

/// Queues the frame that `encode` makes from the client's baseline, for a state of `len` bytes. Returns false if it
/// makes none.
fn send_changes(
    client: &mut Client,
    batch: &mut Batch,
    (format, len): (&Format, usize),
    shared: &Shared,
    encode: impl FnOnce(Option<Held>) -> Option<(Encoded<'static>, Arc<Baseline>)>,
) -> bool {
    let slot = format.encoder.slot();
    if !client.books.has(format.key) {
        batch.add(client, |queue| queue.push(&format.table_frame));
    }
    let news = client.begin_state(format.key, slot);
    let book = client.books.open(format.key);
    let Some((mut frame, baseline)) = encode(book.settle(news)) else { return false };
    let numbered = book.next_number();
    if let Some(numbered) = numbered {
        let body = numbered.join(&frame.bytes()[format.framing.header_len()..]);
        let Some(own_frame) = format.state_frame(&body, shared) else { return false };
        (frame, batch.len) = (own_frame, batch.len + body.len());
    }
    if book.record(&frame, baseline, len) {
        let state = numbered.map(|Numbered { number, .. }| StateId { slot, number });
        batch.add_datagram(client, Datagram { frames: frame, state });
        return true;
    }
    if numbered.is_some() {
        client.session().lock().core.traffic.stream_fallbacks += 1;
    }
    batch.add(client, |queue| queue.push(&frame));
    true
}

impl Version {
    fn of<'v>(
        versions: &'v mut Vec<Self>,
        format: &Arc<Format>,
        ordinary: &Encoded<'_>,
    ) -> &'v mut Self {
        let index =
            versions.iter().position(|it| Arc::ptr_eq(&it.format, format)).unwrap_or_else(|| {
                let body = ordinary.bytes()[format.framing.header_len()..].into();
                versions.push(Self { format: format.clone(), body, steps: Vec::new() });
                versions.len() - 1
            });
        &mut versions[index]
    }

    fn step(
        &mut self,
        from: Option<Held>,
        shared: &Shared,
    ) -> Option<&(Encoded<'static>, Arc<Baseline>)> {
        let index = self.steps.iter().position(|step| step.from == from).unwrap_or_else(|| {
            let to = self.encode(from.as_ref(), shared);
            self.steps.push(Step { from, to });
            self.steps.len() - 1
        });
        self.steps[index].to.as_ref()
    }

    fn encode(
        &self,
        from: Option<&Held>,
        shared: &Shared,
    ) -> Option<(Encoded<'static>, Arc<Baseline>)> {
        let (bits, baseline) = self.format.encoder.encode(&self.body, from.map(Held::as_pair))?;
        let frame = self.format.state_frame(&bits, shared)?;
        // Clients that have had the same last few states share their frames again from here on.
        let mut reached = self.steps.iter().filter_map(|step| Some(&step.to.as_ref()?.1));
        let same = reached.find(|other| other.is_same(&baseline));
        Some((frame, same.cloned().unwrap_or_else(|| Arc::new(baseline))))
    }
}

impl<M: ToFrame> ToFrame for SortedHashes<'_, M> {
    fn group(&self) -> i32 {
        self.0.group()
    }

    fn id(&self) -> i32 {
        self.0.id()
    }

    fn message_type_name(&self) -> &'static str {
        self.0.message_type_name()
    }

    fn has_views(&self) -> bool {
        self.0.has_views()
    }
}
