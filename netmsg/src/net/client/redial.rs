//! Dials again for a connection that resumes. A task does it, so a cancelled `recv` does not stop it.

use alloc::sync::{Arc, Weak};
use core::time::Duration;
use std::sync::Mutex;

use tokio::runtime;
use tokio::task::AbortHandle;

use super::background;
use super::dial::dial;
use super::endpoint::Endpoint;
use super::own_socket::OwnSocket;
use super::url::Url;
use crate::net::config::Config;
use crate::net::core::AWAY_AFTER;
use crate::net::lock;
use crate::net::transport::within;

/// The pause before the second attempt. The first has none, and each further one doubles it.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Redial {
    url: Url,
    runtime: runtime::Handle,
    endpoint: Weak<Mutex<Endpoint>>,
    task: Option<AbortHandle>,
    /// The pause before the next attempt.
    pause: Duration,
}

impl Redial {
    pub(super) fn new(url: Url, endpoint: Weak<Mutex<Endpoint>>) -> Self {
        let runtime = runtime::Handle::current();
        Self { url, runtime, endpoint, task: None, pause: Duration::ZERO }
    }

    /// The link works, so the next attempt need not wait.
    #[inline]
    pub(super) fn on_open_link(&mut self) {
        self.pause = Duration::ZERO;
    }

    /// Starts to dial, unless it is doing so already.
    pub(super) fn start(&mut self, config: &Arc<Config>) {
        if self.task.is_none() {
            let attempts = keep_dialling(self.url.clone(), config.clone(), self.endpoint.clone());
            self.task = Some(self.runtime.spawn(attempts).abort_handle());
        }
    }

    fn next_pause(&mut self) -> Duration {
        let next = (self.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        core::mem::replace(&mut self.pause, next)
    }
}

impl Drop for Redial {
    fn drop(&mut self) {
        self.task.iter().for_each(AbortHandle::abort);
    }
}

async fn keep_dialling(
    url: Url,
    config: Arc<Config>,
    endpoint: Weak<Mutex<Endpoint>>,
) -> Option<()> {
    let (socket, link) = loop {
        let pause = lock(&*endpoint.upgrade()?).redial.as_mut()?.next_pause();
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
        match within(config.handshake_timeout.min(AWAY_AFTER), dial(&url, &config)).await {
            Ok(opened) => break opened,
            Err(error) => {
                tracing::debug!(%error, "cannot resume yet");
                lock(&*endpoint.upgrade()?).core.on_failed_dial(error);
            }
        }
    };
    let shared = endpoint.upgrade()?;
    let mut endpoint = lock(&shared);
    endpoint.redial.as_mut()?.task = None;
    (endpoint.socket, endpoint.link) = (Some(OwnSocket::Shared(socket)), link);
    endpoint.core.on_new_link();
    endpoint.wake();
    background::finish_resuming(&shared);
    Some(())
}
