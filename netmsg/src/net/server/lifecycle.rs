//! Starting and stopping a server.

use alloc::sync::Arc;
use core::marker::PhantomData;
use std::{io, thread};

use tokio::net::{TcpListener, ToSocketAddrs, lookup_host};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::acceptor::{Shared, accept_clients};
use super::clients::Clients;
use super::rounds::Rounds;
use super::{DisconnectReason, Server};
use crate::net::Config;
use crate::net::listener::listen;

impl<In, Out> Server<In, Out> {
    /// Listens with the default [`Config`].
    ///
    /// # Errors
    /// As [`bind_with`](Self::bind_with).
    pub async fn bind(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Self::bind_with(addr, &Config::new()).await
    }

    /// Listens on the first address of `addr` that works, and serves the sockets on the current
    /// runtime, which needs its I/O and timers on. `[::]` takes IPv4 clients too.
    ///
    /// # Errors
    /// The name does not resolve, no address can be bound, or the heartbeat cannot be encoded.
    pub async fn bind_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let listener = listen(lookup_host(addr).await?)?;
        Ok(Self::start(listener, Shared::new(config)?)?.0)
    }

    /// As [`bind_with`](Self::bind_with), for a program that is not async: the sockets are served by
    /// a thread of the server's own. Use [`try_recv`](Self::try_recv), and at the end
    /// [`shutdown_blocking`](Self::shutdown_blocking).
    ///
    /// # Errors
    /// As `bind_with`, or the thread cannot be started.
    pub fn bind_on_thread(addr: impl std::net::ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let (listener, shared) = (listen(addr.to_socket_addrs()?)?, Shared::new(config)?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (server, accepting) = {
            let _context = runtime.enter();
            Self::start(listener, shared.clone())?
        };
        thread::Builder::new().name("netmsg-server".into()).spawn(move || {
            // Accepting ends only by being aborted.
            let _ = runtime.block_on(accepting);
            runtime.block_on(shared.all_sockets_closed());
        })?;
        Ok(server)
    }

    fn start(
        listener: std::net::TcpListener,
        shared: Arc<Shared>,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let local_addr = listener.local_addr()?;
        let (rounds, clients) = (Rounds::new(&shared.config), Clients::new(&shared.config));
        let (sender, notices) = mpsc::unbounded_channel();
        let listener = TcpListener::from_std(listener)?;
        let accepting = tokio::spawn(accept_clients(listener, shared, sender));
        tracing::info!(%local_addr, "listening");
        let server = Self {
            local_addr,
            acceptor: accepting.abort_handle(),
            notices,
            rounds,
            clients,
            is_in_round: false,
            has_yielded: false,
            is_closed: false,
            messages: PhantomData,
        };
        Ok((server, accepting))
    }

    /// Stops accepting and reading. Each client's last messages and its `Disconnected` event still
    /// come, and then [`recv`](Self::recv) gives `None`; a loop that polls goes on until
    /// [`clients`](Self::clients) is empty. Send any goodbye now: by its `Disconnected`, a client
    /// is gone.
    pub fn close(&mut self) {
        self.is_closed = true;
        self.acceptor.abort();
        for client in self.clients.by_id.values() {
            client.link.end(DisconnectReason::Shutdown);
        }
    }

    /// Closes, drops the remaining events, and waits until every client has what was queued for it
    /// and has closed its side, or the [close timeout](Config::with_close_timeout) has passed.
    pub async fn shutdown(mut self) {
        self.close();
        while self.recv_frame().await.is_some() {}
    }

    /// As [`shutdown`](Self::shutdown), for a program that is not async.
    ///
    /// # Panics
    /// In async code.
    pub fn shutdown_blocking(mut self) {
        self.close();
        loop {
            while self.try_recv_frame().is_some() {}
            if !self.rounds.has_leftovers() {
                let Some(notice) = self.notices.blocking_recv() else { return };
                self.begin_round(Some(notice));
            }
        }
    }
}

impl<In, Out> Drop for Server<In, Out> {
    fn drop(&mut self) {
        self.acceptor.abort();
    }
}
