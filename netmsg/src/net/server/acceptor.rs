use alloc::sync::Arc;
use alloc::vec::Vec;
use core::net::SocketAddr;
use std::io;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::UnboundedSender;

use super::ClientId;
use super::clients::Client;
use super::link::{Link, Notice};
use super::outbox::{Laggards, Outbox};
use super::task::Task;
use crate::net::{Config, listener};

/// What all the tasks of one server read.
pub(super) struct Shared {
    pub(super) config: Config,
    /// The heartbeat's frame.
    pub(super) heartbeat: Vec<u8>,
    pub(super) laggards: Arc<Laggards>,
    /// A client has a seat until the game has heard that it is gone, so events cannot pile up.
    seats: Arc<Semaphore>,
    /// As many again may be closing.
    sockets: Arc<Semaphore>,
}

impl Shared {
    pub(super) fn new(config: &Config) -> io::Result<Arc<Self>> {
        let mut heartbeat = Vec::new();
        if let Some(message) = &config.heartbeat {
            message.write(&config.send_framing, &mut heartbeat)?;
        }
        Ok(Arc::new(Self {
            config: config.clone(),
            heartbeat,
            laggards: Arc::default(),
            seats: Arc::new(Semaphore::new(config.server.max_clients as usize)),
            sockets: Arc::new(Semaphore::new(max_sockets(config) as usize)),
        }))
    }

    pub(super) async fn all_sockets_closed(&self) {
        drop(self.sockets.acquire_many(max_sockets(&self.config)).await);
    }
}

fn max_sockets(config: &Config) -> u32 {
    2 * config.server.max_clients
}

pub(super) async fn accept_clients(
    listener: TcpListener,
    shared: Arc<Shared>,
    notices: UnboundedSender<Notice>,
) {
    let mut last_id = 0;
    loop {
        let (stream, addr) = listener::accept(&listener).await;
        let seat = shared.seats.clone().try_acquire_owned();
        let (Ok(seat), Ok(socket_permit)) = (seat, shared.sockets.clone().try_acquire_owned())
        else {
            tracing::warn!(%addr, "refused a client: the server is full");
            continue;
        };
        limit_unsent_bytes(&stream, addr);
        last_id += 1;
        let (read, write) = stream.into_split();
        let outbox = Outbox::new(write, &shared.config, shared.laggards.clone());
        let link = Link::new(ClientId(last_id), addr, outbox, notices.clone());
        if notices.send(Notice::Joined(Client::new(link.clone(), seat))).is_err() {
            return;
        }
        tokio::spawn(Task::new(read, link, shared.clone(), socket_permit).run());
    }
}

/// Linux would hold megabytes for a slow reader, out of sight of the send queue and its timers.
#[cfg(any(target_os = "linux", target_os = "android"))]
fn limit_unsent_bytes(stream: &TcpStream, addr: SocketAddr) {
    const MAX_UNSENT: u32 = 256 << 10;
    if let Err(error) = socket2::SockRef::from(stream).set_tcp_notsent_lowat(MAX_UNSENT) {
        tracing::debug!(%addr, %error, "cannot limit the system's send buffer");
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn limit_unsent_bytes(_: &TcpStream, _: SocketAddr) {}
