use alloc::boxed::Box;
use alloc::sync::Arc;
use core::pin::Pin;
use std::io;
use std::net::UdpSocket;
use std::time::Instant;

use quinn::{AsyncTimer, AsyncUdpSocket, Runtime, TokioRuntime};
use tokio_util::sync::CancellationToken;

/// Runs quinn's tasks on tokio, until they are cancelled. By itself quinn keeps a closed connection, and so the
/// socket, for three of its timeouts. After one late acknowledgement that can be a minute.
#[derive(Debug, Default)]
pub(in crate::net) struct Tasks(CancellationToken);

impl Tasks {
    pub(in crate::net) fn cancel(&self) {
        self.0.cancel();
    }
}

impl Runtime for Tasks {
    fn spawn(&self, task: Pin<Box<dyn Future<Output = ()> + Send>>) {
        let token = self.0.child_token();
        tokio::spawn(async move { token.run_until_cancelled(task).await });
    }

    fn new_timer(&self, at: Instant) -> Pin<Box<dyn AsyncTimer>> {
        TokioRuntime.new_timer(at)
    }

    fn wrap_udp_socket(&self, socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        TokioRuntime.wrap_udp_socket(socket)
    }

    fn now(&self) -> Instant {
        TokioRuntime.now()
    }
}
