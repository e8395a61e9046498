//! One direction of one link, which decides what each of its frames means.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use netmsg::Frame;
use netmsg::net::__inspect::Control;
use netmsg::net::Goodbye;
use netmsg::sync::{is_control_frame, is_sync_frame};

use super::{Conversation, Conversations, Link, Party};
use crate::inspect::event::{Event, Flow};
use crate::inspect::reading::Reading;
use crate::inspect::sets::{Dialect, Sets};
use crate::inspect::synced::WholeState;
use crate::model::Sender;

const REPEATED: Event<'static> = Event::Overhead("a frame that came twice, or too late");

const LATE_GREETING: &str =
    "a greeting came after the client was taken for one that does not greet";

pub(in crate::inspect) struct Speaker<'p> {
    pub(in crate::inspect) all: Rc<Conversations<'p>>,
    link: Rc<RefCell<Link<'p>>>,
    pub(in crate::inspect) flow: Option<Flow>,
    /// `None` if it is not known.
    pub(in crate::inspect) side: Option<Sender>,
    direction: usize,
    /// The number that the current datagram has announced for its next message.
    announced: Option<u32>,
    /// Whether its next frame is known to be the link's first.
    is_at_start: bool,
}

pub(in crate::inspect) enum Heard {
    Message,
    State(WholeState),
    Other(Box<Event<'static>>),
}

impl<'p> Speaker<'p> {
    pub(super) fn new(
        all: Rc<Conversations<'p>>,
        link: Rc<RefCell<Link<'p>>>,
        flow: Option<Flow>,
        side: Option<Sender>,
    ) -> Self {
        let direction = flow.is_some_and(|flow| flow.from > flow.to).into();
        Self { all, link, flow, side, direction, announced: None, is_at_start: true }
    }

    fn conversation(&self) -> Rc<RefCell<Conversation<'p>>> {
        self.link.borrow().conversation.clone()
    }

    fn with_party<T>(&self, act: impl FnOnce(&mut Party<'p>) -> T) -> T {
        let link = self.link.borrow();
        act(&mut link.conversation.borrow_mut().parties
            [self.direction ^ usize::from(link.is_swapped)])
    }

    /// Those of the client's version.
    pub(in crate::inspect) fn sets(&self) -> &'p Sets<'p> {
        self.link
            .borrow()
            .conversation
            .borrow()
            .version
            .unwrap_or(self.all.catalog.current())
            .sent_by(self.side)
    }

    pub(in crate::inspect) fn client(&self) -> Option<u64> {
        self.link.borrow().conversation.borrow().client
    }

    pub(in crate::inspect) fn memory(&self) -> usize {
        self.with_party(|party| party.baselines.memory() + party.synced.memory())
    }

    /// Whether another link may bring a frame again that this one has cut short.
    pub(in crate::inspect) fn may_resume(&self) -> bool {
        let conversation = self.conversation();
        let conversation = conversation.borrow();
        // With no version, the link ended inside its first frame, or began before the capture.
        let may_be_managed =
            conversation.version.is_none() && self.flow.is_some() && self.all.is_managed();
        conversation.server.is_some() || may_be_managed
    }

    /// Records that frames may be missing before the next one.
    pub(in crate::inspect) fn mark_gap(&mut self, cause: &'static str) {
        self.is_at_start = false;
        self.link.borrow_mut().positions[self.direction] = None;
        self.with_party(|party| party.mark_gap(cause));
    }

    /// A link that begins with a message belongs to a client that does not greet.
    pub(in crate::inspect) fn choose_version(&mut self, frame: &Frame<'_>, dialect: &Dialect<'_>) {
        if mem::take(&mut self.is_at_start) && !self.is_datagram() && !dialect.is_control(frame) {
            let conversation = self.conversation();
            let version = &mut conversation.borrow_mut().version;
            *version = version.or(self.all.catalog.with_fingerprint(None));
        }
    }

    /// Whether the schemas leave it open which version a connection that began earlier has.
    pub(in crate::inspect) fn must_guess_version(&self) -> bool {
        self.all.catalog.has_shipped() && self.conversation().borrow().version.is_none()
    }

    fn is_datagram(&self) -> bool {
        self.flow.is_some_and(|flow| flow.transport == "udp")
    }

    pub(in crate::inspect) fn follow_deltas(
        &self,
        sets: &Sets<'p>,
        reading: &mut Reading<'p, '_>,
    ) -> Vec<String> {
        self.with_party(|party| party.baselines.follow(sets.codec, reading))
    }

    /// `len` is the frame's size with its header.
    pub(in crate::inspect) fn hear(
        &mut self,
        frame: &Frame<'_>,
        len: usize,
        dialect: &Dialect<'_>,
    ) -> Heard {
        let (is_control, is_datagram) = (dialect.is_control(frame), self.is_datagram());
        if !is_control && self.all.is_managed() && is_control_frame(frame, &dialect.framing) {
            return Heard::Other(Event::Note(LATE_GREETING.into()).into());
        }
        let mut number = None;
        if is_control && !is_sync_frame(frame, &dialect.framing) {
            match Control::read(frame.body()) {
                Ok(Control::Unreliable { number: next }) => number = Some(next),
                Ok(control) => {
                    let detail = detail_of(&control);
                    return Heard::Other(Event::Control(self.follow(control), detail).into());
                }
                Err(error) => return Heard::Other(Event::Loss(error.to_string()).into()),
            }
        }
        if !is_datagram && !self.is_new(len) {
            return Heard::Other(REPEATED.into());
        }
        let announced = match is_datagram {
            true => mem::replace(&mut self.announced, number),
            false => self.with_party(|party| mem::replace(&mut party.announced, number)),
        };
        if number.is_some() {
            return Heard::Other(Event::Control("unreliable", None).into());
        }
        if let Some(event) = self.report_unknown_version() {
            return Heard::Other(event.into());
        }
        self.with_party(|party| match (is_control, announced) {
            (true, _) if party.order.admit_sync(frame.body(), is_datagram) => party
                .synced
                .expand(frame, &dialect.framing, is_datagram)
                .map_or_else(Heard::Other, Heard::State),
            (false, None) => Heard::Message,
            (false, Some(number))
                if party.order.admit_message((frame.group(), frame.id()), number) =>
            {
                Heard::Message
            }
            _ => Heard::Other(REPEATED.into()),
        })
    }

    /// What a message counts as if no schema of its client's version is given. The first names that version.
    fn report_unknown_version(&self) -> Option<Event<'static>> {
        let name = self.conversation().borrow_mut().unknown_version.as_mut()?.take();
        Some(name.map_or(Event::Overhead("a frame of an unknown version"), |name| {
            Event::Loss(format!(
                "the client's schema, of version {name}, is not given: if the server serves it, add it with --shipped"
            ))
        }))
    }

    /// Advances the link's position past a message or state. Returns false if an earlier link has brought it.
    fn is_new(&self, len: usize) -> bool {
        let Some(start) = self.link.borrow().positions[self.direction] else { return true };
        let end = start.saturating_add(len as u64);
        self.link.borrow_mut().positions[self.direction] = Some(end);
        self.with_party(|party| {
            if start > party.shown {
                party.mark_gap("the capture lacks");
            }
            let is_new = end > party.shown;
            party.shown = party.shown.max(end);
            is_new
        })
    }

    /// Returns the frame's kind.
    fn follow(&mut self, control: Control<'_>) -> &'static str {
        let (own, other) = (self.direction, 1 - self.direction);
        match control {
            Control::Greeting { fingerprint, version, .. } => {
                let (conversation, found) =
                    (self.conversation(), self.all.catalog.with_fingerprint(Some(fingerprint)));
                let mut conversation = conversation.borrow_mut();
                conversation.version = Some(found.unwrap_or(self.all.catalog.current()));
                conversation.unknown_version = found.is_none().then(|| Some(version.into()));
                conversation.parties.iter_mut().for_each(|party| party.shown = 0);
                self.link.borrow_mut().positions = [Some(0); 2];
                "greeting"
            }
            Control::Resume { token, received } => {
                let mut link = self.link.borrow_mut();
                if let Some(conversation) = self.all.by_token.borrow().get(&token.0) {
                    link.is_swapped = conversation.borrow().server == Some(own);
                    link.conversation = conversation;
                } else {
                    let parties = &mut link.conversation.borrow_mut().parties;
                    parties.iter_mut().for_each(|party| party.mark_gap("the capture begins after"));
                }
                (link.positions[other], link.is_resumed) = (Some(received), true);
                "resume"
            }
            Control::Welcome { token, window_ms, received } => {
                let mut link = self.link.borrow_mut();
                if !mem::replace(&mut link.is_welcomed, true) && window_ms > 0 {
                    link.conversation.borrow_mut().server =
                        Some(own ^ usize::from(link.is_swapped));
                    self.all.by_token.borrow_mut().insert(token.0, &link.conversation);
                }
                if link.is_resumed {
                    link.positions[other] = Some(received);
                }
                "welcome"
            }
            Control::Ping { sent, .. } => {
                self.link.borrow_mut().positions[own].get_or_insert(sent);
                "ping"
            }
            Control::Goodbye { .. } => {
                // Frees the party's states, so that a long capture's memory stays flat. Only resent frames can follow.
                self.with_party(|party| *party = Party { shown: party.shown, ..Party::default() });
                "goodbye"
            }
            Control::Pong { .. } => "pong",
            Control::Acknowledgement { .. } => "acknowledgement",
            Control::Unreliable { .. } | Control::Unknown => "unknown",
        }
    }
}

/// What is shown of a control frame. The others hold only counts, or a token.
fn detail_of(control: &Control<'_>) -> Option<String> {
    match *control {
        Control::Greeting { version, .. } => Some(format!("version {version}")),
        Control::Goodbye { code, text } => {
            let reason =
                Goodbye::from_code(code).map_or(format!("code {code}"), |it| format!("{it:?}"));
            Some(if text.is_empty() { reason } else { format!("{reason}: {text}") })
        }
        _ => None,
    }
}
