//! The order in which handshakes get the processor.

use alloc::sync::Arc;
use core::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

/// A client that resumes gives up after 5 s and dials again, and its handshake may queue twice in that time.
const OVERDUE_AFTER: Duration = Duration::from_secs(2);

/// An address queues one step at a time, so its burst delays no other address.
///
/// Handshakes that are overdue share one place too. Their clients may have given up, and in a crowd that returns after
/// a restart they would keep all later ones waiting until those had given up as well.
pub(super) struct HandshakeQueue {
    cores: Arc<Semaphore>,
    overdue: Mutex<()>,
}

/// The right to compute. Dropping it lets the next handshake in.
pub(super) struct Turn {
    _address: OwnedMutexGuard<()>,
    _core: OwnedSemaphorePermit,
}

impl HandshakeQueue {
    /// So many handshakes may compute at once.
    pub(super) fn new(cores: usize) -> Self {
        Self { cores: Arc::new(Semaphore::new(cores)), overdue: Mutex::new(()) }
    }

    pub(super) async fn wait_to_begin(&self, address: &Arc<Mutex<()>>) -> Turn {
        if let Ok(turn) = timeout(OVERDUE_AFTER, self.wait_to_go_on(address)).await {
            return turn;
        }
        let _place = self.overdue.lock().await;
        self.wait_to_go_on(address).await
    }

    /// For a later step, which is never overdue: the client has just answered, and the costly step is paid for.
    pub(super) async fn wait_to_go_on(&self, address: &Arc<Mutex<()>>) -> Turn {
        let _address = address.clone().lock_owned().await;
        let _core = self.cores.clone().acquire_owned().await.expect("it is never closed");
        Turn { _address, _core }
    }
}

#[cfg(test)]
mod tests {
    use tokio::task::JoinSet;
    use tokio::time::{Instant, sleep};

    use super::*;

    /// How long a crowd takes to get in, where a handshake computes for 10 ms. A client that has waited for `patience`
    /// dials again, and the server, which does not know, keeps its handshake for 10 s.
    async fn time_for(clients: usize, addresses: usize, patience: Duration) -> Duration {
        let (queue, start, mut crowd) =
            (Arc::new(HandshakeQueue::new(1)), Instant::now(), JoinSet::new());
        let addresses =
            alloc::vec::Vec::from_iter((0..addresses).map(|_| Arc::new(Mutex::new(()))));
        for address in addresses.iter().cycle().take(clients) {
            let (queue, address) = (queue.clone(), Arc::clone(address));
            let dial = move || {
                let (queue, address) = (queue.clone(), address.clone());
                tokio::spawn(timeout(Duration::from_secs(10), async move {
                    let _turn = queue.wait_to_begin(&address).await;
                    sleep(Duration::from_millis(10)).await;
                }))
            };
            crowd.spawn(async move {
                while !matches!(timeout(patience, dial()).await, Ok(Ok(Ok(())))) {}
            });
        }
        timeout(Duration::from_secs(300), crowd.join_all()).await.expect("some never got in");
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_that_keeps_dialling_again_gets_in() {
        for addresses in [1, 2000] {
            let time = time_for(2000, addresses, Duration::from_secs(5)).await;
            assert!(time < Duration::from_secs(50), "{time:?}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn overdue_handshakes_lose_no_time_when_no_others_wait() {
        assert_eq!(time_for(900, 900, Duration::from_secs(10)).await, Duration::from_secs(9));
    }
}
