//! Decides which of the frames in datagrams, and of the numbered ones on the stream, the game gets.

use super::super::control::Control;
use super::{Datagrams, StateId};
use crate::Frame;
use crate::net::config::{Config, Side};
use crate::net::core::{Core, Encoded};
use crate::net::frames::first_frame;
use crate::sync::{Numbered, is_control_frame, is_sync_frame, slot_of_state};

impl Datagrams {
    /// Whether the game should get a message or a state that has come on the stream.
    pub(in crate::net::core::managed) fn admit_from_stream(
        &mut self,
        frame: &Frame<'_>,
        config: &Config,
    ) -> bool {
        match self.announced.take() {
            _ if is_control_frame(frame, &config.recv_framing) => {
                self.admit_state(frame, false, config)
            }
            Some(number) => self.order.admit_message((frame.group(), frame.id()), number),
            None => true,
        }
    }

    fn admit_state(&mut self, frame: &Frame<'_>, is_datagram: bool, config: &Config) -> bool {
        let is_admitted = self.order.admit_sync(frame.body(), is_datagram);
        if is_admitted
            && self.room.is_some()
            && let Some(state) = Numbered::split(frame.body()).0
            && let Some(slot) = slot_of_state(frame.body())
        {
            let answer = Control::Acknowledgement { slot: slot as u32, number: state.number };
            self.outgoing
                .push(Encoded::Copied { bytes: answer.to_frame(config).into(), frames: 0 });
        }
        is_admitted
    }
}

impl Core {
    /// A datagram has arrived. What it holds besides the known frames is ignored.
    pub(in crate::net) fn on_datagram(&mut self, mut bytes: &[u8]) {
        self.tap.iter_mut().for_each(|tap| tap.on_datagram(Side::Client, bytes));
        let is_receiving = self.is_receiving();
        let Self { managed: Some(managed), inbox, config, traffic, idle, .. } = self else {
            return;
        };
        if !managed.is_linked() || managed.farewell.is_peer_done() {
            return;
        }
        managed.on_sign_of_life();
        let (is_client, framing) = (managed.is_client(), &config.recv_framing);
        let Some(datagrams) = &mut managed.datagrams else { return };
        let mut announced = None;
        while let Ok(Some((frame, len))) = first_frame(framing, &config.limits, bytes) {
            let is_admitted = if !is_control_frame(&frame, framing) {
                let key = (frame.group(), frame.id());
                announced.take().is_some_and(|number| datagrams.order.admit_message(key, number))
            } else if is_sync_frame(&frame, framing) {
                is_client && datagrams.admit_state(&frame, true, config)
            } else {
                match Control::read(frame.body()) {
                    Ok(Control::Unreliable { number }) => announced = Some(number),
                    Ok(Control::Acknowledgement { slot, number }) => {
                        datagrams.on_acknowledgement(StateId { slot: slot as usize, number });
                    }
                    _ => {}
                }
                false
            };
            if is_admitted && is_receiving {
                inbox.push_whole(&bytes[..len]);
                idle.reset();
                traffic.datagrams_received += 1;
                traffic.frames_received += 1;
                traffic.bytes_received += len as u64;
            }
            bytes = &bytes[len..];
        }
    }
}
