//! The links between a puppet and a server, each with a fault that awaits it at some byte.

use std::collections::{BTreeMap, VecDeque};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use fastrand::Rng;
use support::hex;
use tokio::io::{AsyncRead, AsyncWrite, DuplexStream, ReadBuf};

use super::puppet::Puppet;
use crate::serving::Game;

/// So few links in a row are swallowed or stalled that they fit in the resume window.
const MAX_SLOW_FAULTS: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// Both ends see the link fail.
    Cut,
    /// Only the client does.
    CutAtClient,
    Blackhole,
    Stall {
        ticks: u32,
    },
}

struct Link {
    /// `None` until the link has opened.
    server: Option<DuplexStream>,
    up: VecDeque<u8>,
    down: VecDeque<u8>,
    /// The fault, and how many more bytes pass before it, in both directions together.
    fault: Option<(Fault, usize)>,
    /// For how many ticks nothing moves.
    stalled: u32,
    has_client_ended: bool,
    has_client_left: bool,
    has_server_ended: bool,
}

pub struct Network {
    rng: Rng,
    links: BTreeMap<u32, Link>,
    faults_left: u32,
    slow_faults_left: u32,
    is_down: bool,
}

impl Network {
    pub fn new(rng: Rng, has_faults: bool) -> Self {
        let faults_left = if has_faults { 12 } else { 0 };
        Self {
            rng,
            links: BTreeMap::new(),
            faults_left,
            slow_faults_left: MAX_SLOW_FAULTS,
            is_down: false,
        }
    }

    pub fn go_down(&mut self) {
        self.is_down = true;
        self.links.values_mut().for_each(|link| link.stalled = u32::MAX);
    }

    /// Brings the next fault close, so that it often meets the last messages or a goodbye.
    pub fn fail_soon(&mut self) {
        self.faults_left = self.faults_left.clamp(1, 3);
        if let Some(number) = self.links.keys().last().copied().filter(|_| self.rng.u8(..3) > 0) {
            let fault = self.next_fault(300);
            self.links.get_mut(&number).unwrap().fault = fault;
        }
    }

    /// Whether the client has left every link, and all that it wrote has arrived or is lost.
    pub fn is_quiet(&self) -> bool {
        self.links
            .values()
            .all(|link| link.has_client_left && (link.up.is_empty() || link.stalled > 1_000))
    }

    /// Returns whether the line was about a link.
    pub fn on_client_line(&mut self, word: &str, argument: &str) -> bool {
        if !["dial", "write", "end", "drop"].contains(&word) {
            return false;
        }
        let (number, bytes) = argument.split_once(' ').unwrap_or((argument, ""));
        let number = number.parse().unwrap();
        if word == "dial" {
            let within = [80, 2_000, 50_000][self.rng.usize(..3)];
            let link = Link {
                server: None,
                up: VecDeque::new(),
                down: VecDeque::new(),
                fault: self.next_fault(within),
                stalled: self.rng.u32(..3),
                has_client_ended: false,
                has_client_left: false,
                has_server_ended: false,
            };
            self.links.insert(number, link);
        } else if let Some(link) = self.links.get_mut(&number) {
            link.up.extend(hex::decode(bytes).unwrap());
            link.has_client_ended |= word != "write";
            link.has_client_left |= word == "drop";
        }
        true
    }

    pub fn advance(&mut self, server: &Game, puppet: &mut Puppet) {
        self.links.retain(|&number, link| {
            link.stalled = link.stalled.saturating_sub(1);
            if link.stalled > 0 {
                return true;
            }
            if link.server.is_none() {
                let (near, far) = tokio::io::duplex(self.rng.usize(100..30_000));
                let is_open =
                    !self.is_down && server.handle().adopt(far, ([10, 0, 0, 1], 0).into()).is_ok();
                puppet.tell(format!("{} {number}", if is_open { "open" } else { "fail" }));
                link.server = Some(near);
                return is_open;
            }
            link.carry(number, &mut self.rng, puppet)
        });
    }

    fn next_fault(&mut self, within: usize) -> Option<(Fault, usize)> {
        self.faults_left = self.faults_left.checked_sub(1)?;
        let mut fault = [Fault::Cut, Fault::CutAtClient][self.rng.usize(..2)];
        if self.slow_faults_left > 0 && self.rng.u8(..3) == 0 {
            self.slow_faults_left -= 1;
            fault = if self.rng.bool() {
                Fault::Blackhole
            } else {
                Fault::Stall { ticks: self.rng.u32(..160) }
            };
        }
        Some((fault, self.rng.usize(..within)))
    }
}

impl Link {
    /// Moves some bytes each way. Returns whether the link is still there.
    fn carry(&mut self, number: u32, rng: &mut Rng, puppet: &mut Puppet) -> bool {
        let cx = &mut Context::from_waker(Waker::noop());
        let mut server = Pin::new(self.server.as_mut().unwrap());
        let mut budget = self.fault.map_or(usize::MAX, |(_, left)| left);

        let count = self.up.len().min(budget).min(rng.usize(1..20_000));
        match server.as_mut().poll_write(cx, &self.up.make_contiguous()[..count]) {
            Poll::Ready(Ok(count)) => budget -= self.up.drain(..count).count(),
            Poll::Ready(Err(_)) => self.up.clear(),
            Poll::Pending => {}
        }
        if self.up.is_empty() && self.has_client_ended {
            let _ = server.as_mut().poll_shutdown(cx);
        }

        let mut buffer = vec![0; 20_000_usize.saturating_sub(self.down.len()).max(1)];
        let mut buffer = ReadBuf::new(&mut buffer);
        let is_server_done =
            server.poll_read(cx, &mut buffer).is_ready() && buffer.filled().is_empty();
        self.down.extend(buffer.filled());
        let count = self.down.len().min(budget).min(rng.usize(1..20_000));
        if count > 0 {
            puppet.tell(format!(
                "data {number} {}",
                hex::encode(Vec::from_iter(self.down.drain(..count)))
            ));
        }
        if is_server_done
            && self.down.is_empty()
            && !std::mem::replace(&mut self.has_server_ended, true)
        {
            puppet.tell(format!("end {number}"));
        }

        let Some((fault, left)) = &mut self.fault else { return true };
        *left = budget - count;
        let Some(fault) = (*left == 0).then_some(*fault) else { return true };
        self.fault = None;
        self.stalled = if let Fault::Stall { ticks } = fault { ticks } else { u32::MAX };
        if matches!(fault, Fault::Cut | Fault::CutAtClient) {
            puppet.tell(format!("fail {number}"));
        }
        fault != Fault::Cut
    }
}
