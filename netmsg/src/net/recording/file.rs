//! Queues a recording's packets, and writes them on a thread of its own, so that no disk can hold up the game.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hash::BuildHasher;
use core::time::Duration;
use core::{fmt, mem};
use std::fs::File;
use std::hash::RandomState;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::packets::{Packet, write_drop_count, write_start};
use crate::net::lock;

/// The most bytes that wait for the disk. Further packets are dropped.
const MAX_QUEUED: usize = 16 << 20;

/// The thread writes once this much is waiting, and at least this often. A crash loses the rest.
const BATCH: usize = 128 << 10;
const INTERVAL: Duration = Duration::from_millis(100);

/// How long dropping a recording waits for the disk. It is short, since a client's task may be what drops it.
const LAST_WAIT: Duration = Duration::from_millis(500);

pub(in crate::net) struct Recording {
    shared: Arc<Shared>,
    /// Another handle of the file, to unlock it even if the thread is stuck.
    file: File,
    /// A random key, which is never written.
    secret: RandomState,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    has_batch: Condvar,
    has_written: Condvar,
}

#[derive(Default)]
struct Queue {
    bytes: Vec<u8>,
    packets: u64,
    /// The packets that did not fit since the thread last took the queue.
    dropped: u64,
    is_writing: bool,
    is_closed: bool,
}

impl Recording {
    pub(in crate::net) fn create(path: &Path) -> io::Result<Self> {
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot record to {}: {error}", path.display()))
        };
        let (file, shared) = (super::path::create(path).map_err(named)?, Arc::<Shared>::default());
        lock(&shared.queue).is_writing = true;
        let writer = Writer {
            file: file.try_clone()?,
            len: 0,
            dropped: 0,
            noted: 0,
            shared: shared.clone(),
        };
        thread::Builder::new().name("netmsg-recording".into()).spawn(move || writer.run())?;
        Ok(Self { shared, file, secret: RandomState::new() })
    }

    pub(super) fn add(&self, packet: &Packet<'_>) {
        let mut queue = lock(&self.shared.queue);
        let before = queue.bytes.len();
        if before >= MAX_QUEUED {
            queue.dropped += 1;
            return;
        }
        packet.write(&mut queue.bytes);
        queue.packets += 1;
        if before < BATCH && queue.bytes.len() >= BATCH {
            drop(queue);
            self.shared.has_batch.notify_one();
        }
    }

    /// Replaces a token by a keyed hash of it. That resumes nothing, but still shows which links belong together.
    pub(super) fn disguise(&self, token: &mut [u8]) {
        let hash = [0_u8, 1].map(|half| self.secret.hash_one((half, &*token)).to_le_bytes());
        token.iter_mut().zip(hash.as_flattened()).for_each(|(byte, hashed)| *byte = *hashed);
    }

    /// Blocks until all that is queued has been written, or the timeout has passed.
    pub(in crate::net) fn flush(&self, timeout: Duration) {
        self.shared.has_batch.notify_one();
        let is_busy = |queue: &mut Queue| queue.is_writing || queue.packets > 0;
        drop(self.shared.has_written.wait_timeout_while(
            lock(&self.shared.queue),
            timeout,
            is_busy,
        ));
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        lock(&self.shared.queue).is_closed = true;
        self.flush(LAST_WAIT);
        let _was_not_locked = self.file.unlock();
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").finish_non_exhaustive()
    }
}

struct Writer {
    file: File,
    /// The length of the whole blocks in the file.
    len: u64,
    /// How many packets have been dropped, and how many of those the file tells of.
    dropped: u64,
    noted: u64,
    shared: Arc<Shared>,
}

impl Writer {
    fn run(mut self) {
        let (shared, mut batch, mut is_closed) = (self.shared.clone(), Vec::new(), false);
        while !is_closed {
            self.write_notes();
            let mut queue = lock(&shared.queue);
            queue.is_writing = false;
            shared.has_written.notify_all();
            if queue.bytes.len() < BATCH && !queue.is_closed {
                queue = shared
                    .has_batch
                    .wait_timeout(queue, INTERVAL)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
            mem::swap(&mut batch, &mut queue.bytes);
            let (packets, dropped) = (mem::take(&mut queue.packets), mem::take(&mut queue.dropped));
            (queue.is_writing, is_closed) = (true, queue.is_closed);
            drop(queue);
            let is_written = self.write_notes() && self.write(&batch);
            self.count_dropped(if is_written { dropped } else { dropped + packets });
            batch.clear();
            batch.shrink_to(8 * BATCH);
        }
        self.write_notes();
        lock(&shared.queue).is_writing = false;
        shared.has_written.notify_all();
    }

    fn count_dropped(&mut self, packets: u64) {
        if self.dropped == 0 && packets > 0 {
            tracing::warn!("the disk is full or too slow, so the recording has a gap");
        }
        self.dropped += packets;
    }

    /// Writes the start of the file and the count of dropped packets, if it lacks them.
    fn write_notes(&mut self) -> bool {
        let mut notes = Vec::new();
        if self.len == 0 {
            write_start(&mut notes);
        }
        if self.noted < self.dropped {
            write_drop_count(&mut notes, self.dropped);
        }
        let is_written = self.write(&notes);
        self.noted = if is_written { self.dropped } else { self.noted };
        is_written
    }

    /// After a failure the file ends with a whole block, so that later ones can follow.
    fn write(&mut self, blocks: &[u8]) -> bool {
        let is_written = self.file.write_all(blocks).is_ok();
        if is_written {
            self.len += blocks.len() as u64;
        } else {
            let _fails_on_a_pipe = self
                .file
                .set_len(self.len)
                .and_then(|()| self.file.seek(SeekFrom::Start(self.len)));
        }
        is_written
    }
}
