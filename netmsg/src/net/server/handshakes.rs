//! Takes an accepted connection through its TLS and WebSocket handshakes.

use alloc::sync::Arc;
use std::io;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::acceptor::Layers;
use super::admission::Refusal;
use super::peer::Peer;
use super::shared::Shared;
use super::slots::Slot;
use crate::net::transport::{Opening, within};

/// A connection that is not a client yet.
struct Applicant {
    opening: Opening,
    peer: Peer,
    slot: Option<Slot>,
}

#[cfg_attr(not(feature = "websocket"), allow(dead_code))]
enum Outcome {
    Admitted,
    Refused(Refusal),
    /// It sent a plain HTTP request, such as a health check, and has its answer.
    Answered,
}

pub(super) async fn finish_handshakes(
    socket: TcpStream,
    peer: Peer,
    slot: Slot,
    layers: Layers,
    shared: Arc<Shared>,
) {
    let budget = (shared.handshake_input.charge(0), shared.config.server.max_buffered / 8);
    let opening = Opening { input_budget: Some(budget), ..Opening::new(socket) };
    let mut applicant = Applicant { opening, peer, slot: Some(slot) };
    let outcome = within(shared.config.handshake_timeout, applicant.shake_hands(&layers, &shared));
    let (outcome, addr) = (outcome.await, applicant.peer.addr);
    let Applicant { opening: Opening { mut socket, link, input_budget }, peer, slot } = applicant;
    drop(input_budget);
    let slot = match (outcome, slot) {
        (Ok(Outcome::Admitted), Some(slot)) => {
            if let Err(refusal) = shared.register(peer, socket, link, slot) {
                shared.note_refusal(addr, refusal);
            }
            return;
        }
        (Ok(Outcome::Refused(refusal)), slot) => {
            shared.note_refusal(addr, refusal);
            slot
        }
        (Ok(_), slot) => slot,
        (Err(error), slot) => {
            shared.note_failed_handshake(addr, &error);
            slot.filter(|_| error.kind() == io::ErrorKind::InvalidData)
        }
    };
    // Dropping a socket with unread input would reset it, and the peer would miss the answer.
    if slot.is_some() {
        drop(link);
        let _ended = socket.shutdown().await;
        let mut sink = tokio::io::sink();
        let _read =
            within(shared.config.close_timeout, tokio::io::copy(&mut socket, &mut sink)).await;
    }
}

impl Applicant {
    async fn shake_hands(&mut self, layers: &Layers, shared: &Shared) -> io::Result<Outcome> {
        #[cfg(feature = "tls")]
        if let Some(tls) = &layers.tls {
            let address = &self.slot.as_ref().map(Slot::handshake_turn).unwrap_or_default();
            // The computing runs beside the players' threads. A handshake that waits for its peer holds nothing.
            let compute = |step: crate::net::transport::tls::Handshake| async {
                let turn = if step.has_answered() {
                    shared.handshakes.wait_to_go_on(address).await
                } else {
                    shared.handshakes.wait_to_begin(address).await
                };
                Ok(tokio::task::spawn_blocking(move || (step.compute(), turn).0).await?)
            };
            self.opening.start_tls(tls.server()?, compute).await?;
        }
        #[cfg(feature = "websocket")]
        if layers.has_websocket() {
            let Some(mut request) = self.opening.read_request().await? else {
                return Ok(Outcome::Answered);
            };
            let http = core::mem::take(&mut request.http);
            match shared.admit_request(http, &mut self.peer, &mut self.slot) {
                Ok(slot) => self.slot = Some(slot),
                Err((status, refusal)) => {
                    self.opening.answer_and_end(status).await;
                    return Ok(Outcome::Refused(refusal));
                }
            }
            self.opening.accept_request(request).await?;
        }
        Ok(Outcome::Admitted)
    }
}
