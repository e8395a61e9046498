//! Stopping a server.

use super::event::DisconnectReason;
use super::game_loop::Server;

impl<In, Out> Server<In, Out> {
    /// Closes the listeners, for a rolling deploy: another process can take the ports at once.
    ///
    /// A WebTransport listener's clients share its UDP port, which is free only once they have left.
    ///
    /// Connected clients play on, and connections that are still in a handshake are dropped.
    /// [`recv`](Self::recv) still returns `None` only after [`close`](Self::close).
    ///
    /// ```
    /// # use netmsg::{net::{Config, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// let mut old = Server::<Chat, Chat>::bind_on_thread("127.0.0.1:0", &Config::new())?;
    /// old.stop_accepting();
    /// let new = Server::<Chat, Chat>::bind_on_thread(old.local_addr(), &Config::new())?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn stop_accepting(&mut self) {
        self.acceptors.clear();
    }

    /// Stops accepting and reading. Each client's last messages and its `Disconnected` event still
    /// come, and then [`recv`](Self::recv) returns `None`. A loop that polls goes on until
    /// [`clients`](Self::clients) is empty. Send any goodbye now: by its `Disconnected`, a client is
    /// gone.
    ///
    /// After this, dropping a server that has its own thread waits for that thread to deliver the
    /// goodbyes, within the [close timeout](crate::net::Config::with_close_timeout).
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(_, _)) = server.recv().await else { panic!() };
    /// server.close();
    /// assert!(matches!(server.recv().await, Some(Event::Disconnected(..))));
    /// drop(client);
    /// assert!(server.recv().await.is_none());
    /// # Ok(()) }
    /// ```
    pub fn close(&mut self) {
        self.is_closed = true;
        self.thread.is_joined_on_drop = true;
        self.rounds.pacing.is_stopped = true;
        self.stop_accepting();
        self.shared.close();
        for client in self.clients.by_id().values() {
            client.session().end(DisconnectReason::Shutdown);
        }
    }

    /// Closes, drops the remaining events, and waits until every client has what was queued for it
    /// and has closed its side, or the [close timeout](crate::net::Config::with_close_timeout) has
    /// passed.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(_, _)) = server.recv().await else { panic!() };
    /// let player = tokio::spawn(async move { client.recv().await });
    /// server.broadcast(&Chat("bye".into()))?;
    /// server.shutdown().await;
    /// assert_eq!(player.await.unwrap()?.unwrap().0, "bye");
    /// # Ok(()) }
    /// ```
    pub async fn shutdown(mut self) {
        self.close();
        while self.recv_frame().await.is_some() {}
        if self.thread.recording.is_some() {
            // Dropping this waits for the disk.
            let thread = core::mem::take(&mut self.thread);
            let _has_panicked = tokio::task::spawn_blocking(move || drop(thread)).await;
        }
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
        self.shared.close();
    }
}
