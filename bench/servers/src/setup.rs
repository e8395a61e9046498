//! What one server process is to do. It travels to that process as command-line arguments.

use std::fmt::Debug;

/// The name in every player message.
pub const NAME: &str = "Alice 爱丽丝";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Netmsg,
    /// netmsg, with a schema that has a version.
    Managed,
    /// netmsg, writing a recording to the temporary folder.
    Recording,
    /// tokio-util and prost on TCP, and tokio-websockets on WebSocket.
    Peer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Echo,
    Broadcast,
    /// Sends each room a snapshot, 30 times a second.
    Tick,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threads {
    One,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Tcp,
    Ws,
    Wss,
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub contender: Contender,
    pub job: Job,
    pub threads: Threads,
    pub transport: Transport,
}

impl Setup {
    /// netmsg's setup, then the peer's.
    pub fn both(job: Job, threads: Threads, transport: Transport) -> [Self; 2] {
        [Contender::Netmsg, Contender::Peer].map(|contender| Self {
            contender,
            job,
            threads,
            transport,
        })
    }

    /// A managed server's setup on TCP, then a raw one's.
    pub fn managed_and_raw(job: Job, threads: Threads) -> [Self; 2] {
        let [raw, _] = Self::both(job, threads, Transport::Tcp);
        [Self { contender: Contender::Managed, ..raw }, raw]
    }

    pub fn to_args(self) -> [String; 4] {
        let Self { contender, job, threads, transport } = self;
        [&contender as &dyn Debug, &job, &threads, &transport].map(|part| format!("{part:?}"))
    }

    pub fn from_args([contender, job, threads, transport]: [&str; 4]) -> Option<Self> {
        Some(Self {
            contender: named(
                contender,
                [Contender::Netmsg, Contender::Managed, Contender::Recording, Contender::Peer],
            )?,
            job: named(job, [Job::Echo, Job::Broadcast, Job::Tick])?,
            threads: named(threads, [Threads::One, Threads::All])?,
            transport: named(transport, [Transport::Tcp, Transport::Ws, Transport::Wss])?,
        })
    }
}

fn named<T: Debug>(name: &str, choices: impl IntoIterator<Item = T>) -> Option<T> {
    choices.into_iter().find(|choice| format!("{choice:?}") == name)
}
