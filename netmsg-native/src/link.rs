//! One WebTransport session, which is only polled.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use netmsg::net::__native::{Dialling, QuicSession, dial_in_background};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::ENDED;

#[derive(Default)]
pub(crate) struct Link {
    dialling: Option<Dialling>,
    session: Option<QuicSession>,
    /// Why a call has last failed.
    pub(crate) error: String,
}

/// Returns `None` if the operation would have to wait.
fn poll_once<T>(
    poll: impl FnOnce(&mut Context<'_>) -> Poll<io::Result<T>>,
) -> io::Result<Option<T>> {
    match poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome.map(Some),
        Poll::Pending => Ok(None),
    }
}

impl Link {
    pub(crate) fn dial(&mut self, url: &[u8], pem: &[u8]) -> io::Result<i32> {
        let url = String::from_utf8_lossy(url);
        self.dialling = Some(dial_in_background(&url, webpki_roots::TLS_SERVER_ROOTS, pem)?);
        Ok(0)
    }

    pub(crate) fn poll_connect(&mut self) -> io::Result<i32> {
        if let Some(mut dialling) = self.dialling.take() {
            self.session = poll_once(|cx| Pin::new(&mut dialling).poll(cx))?;
            self.dialling = self.session.is_none().then_some(dialling);
        }
        if self.dialling.is_some() { Ok(0) } else { self.session().map(|_| 1) }
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) -> io::Result<i32> {
        let session = Pin::new(self.session()?);
        Ok(poll_once(|cx| session.poll_write(cx, bytes))?.unwrap_or(0) as i32)
    }

    pub(crate) fn receive(&mut self, buffer: &mut [u8]) -> io::Result<i32> {
        let (session, mut buffer) = (Pin::new(self.session()?), ReadBuf::new(buffer));
        let is_ready = poll_once(|cx| session.poll_read(cx, &mut buffer))?.is_some();
        let count = buffer.filled().len();
        Ok(if is_ready && count == 0 && buffer.capacity() > 0 { ENDED } else { count as i32 })
    }

    pub(crate) fn shutdown(&mut self) -> io::Result<i32> {
        let session = Pin::new(self.session()?);
        Ok(poll_once(|cx| session.poll_shutdown(cx))?.is_some().into())
    }

    pub(crate) fn session(&mut self) -> io::Result<&mut QuicSession> {
        let cause = if self.error.is_empty() { "it is not connected" } else { &self.error };
        self.session.as_mut().ok_or_else(|| io::Error::other(cause))
    }
}
