//! No client harms another. These run on in-memory streams, in simulated time.

use std::collections::HashMap;
use std::time::Duration;

use netmsg::net::{ClientId, DisconnectReason as Reason, Event};
use netmsg::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::time::{Instant, interval, sleep, sleep_until};

use crate::support::*;

const TICK: Duration = Duration::from_millis(33);
const PIPE: usize = 64 << 10;

/// Reads about `rate` bytes a second.
async fn read_at(rate: usize, mut stream: DuplexStream) {
    while stream.read_exact(&mut vec![0; rate / 10]).await.is_ok() {
        sleep(Duration::from_millis(100)).await;
    }
}

async fn flood(mut stream: impl AsyncWrite + Unpin, len: usize) {
    let frames = numbered(0, len).to_frame().unwrap().repeat(1 + 20_000 / len);
    while stream.write_all(&frames).await.is_ok() {
        // Lets simulated time pass.
        sleep(Duration::from_millis(2)).await;
    }
}

/// Sends 270 KB/s, far above the assured rate. Each snapshot holds the millisecond when it was due.
async fn host_snapshots(stream: DuplexStream, start: Instant) {
    let (mut host, mut ticks) = (Peer::with_config(stream, &patient()), interval(TICK));
    loop {
        let due = (ticks.tick().await - start).as_millis() as usize;
        if host.send(&numbered(due, 9_000)).await.is_err() {
            return;
        }
    }
}

/// A server with a room where a host's snapshots are relayed to a fast guest.
struct Rooms {
    server: Game,
    /// Where each client's messages go.
    routes: HashMap<ClientId, ClientId>,
    /// Where the messages of all other clients go.
    reader: Option<ClientId>,
    host: ClientId,
    start: Instant,
}

impl Rooms {
    async fn new() -> Self {
        let (mut server, start) = (serve_in_memory(patient()).await, Instant::now());
        let (guest, mut stream) = join_in_memory(&mut server, PIPE).await;
        tokio::spawn(async move { tokio::io::copy(&mut stream, &mut tokio::io::sink()).await });
        let (host, stream) = join_in_memory(&mut server, PIPE).await;
        tokio::spawn(host_snapshots(stream, start));
        Self { server, routes: HashMap::from([(host, guest)]), reader: None, host, start }
    }

    /// Adds a client from another address, before the game runs.
    fn add(&mut self) -> (ClientId, DuplexStream) {
        adopt_from(&self.server, "192.0.2.1").unwrap()
    }

    /// Relays for 40 s, and calls `on_tick` in between. Panics if anybody is dropped but `may_leave`.
    /// Returns the greatest delay of a snapshot.
    async fn play(
        &mut self,
        may_leave: Option<ClientId>,
        mut on_tick: impl FnMut(&mut Game),
    ) -> Duration {
        let (end, mut ticks) = (Instant::now() + Duration::from_secs(40), interval(TICK));
        let (mut worst, mut last_due) = (Duration::ZERO, Duration::ZERO);
        loop {
            tokio::select! {
                () = sleep_until(end) => return worst.max(self.start.elapsed().saturating_sub(last_due + TICK)),
                _ = ticks.tick() => on_tick(&mut self.server),
                event = self.server.recv() => match event.unwrap() {
                    Event::Message(sender, message) => {
                        if sender == self.host {
                            last_due = Duration::from_millis(number_of(&message) as u64);
                            worst = worst.max(self.start.elapsed() - last_due);
                        }
                        let to = self.routes.get(&sender).or(self.reader.as_ref());
                        self.server.send(*to.unwrap(), &message).unwrap();
                    }
                    Event::Disconnected(_, Reason::Closed) => {}
                    Event::Disconnected(client, reason) => assert_eq!(Some(client), may_leave, "{reason}"),
                    _ => {}
                },
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn flooders_are_slowed_and_neither_their_reader_nor_another_room_suffers() {
    for (flooders, len) in [(1, 1_000), (30, 1_000), (2, 900_000)] {
        let mut rooms = Rooms::new().await;
        let (reader, stream) = rooms.add();
        tokio::spawn(read_at(100 << 10, stream));
        for _ in 0..flooders {
            let (flooder, stream) = rooms.add();
            rooms.routes.insert(flooder, reader);
            tokio::spawn(flood(stream, len));
        }
        assert_eq!(rooms.play(None, |_| {}).await, Duration::ZERO, "{flooders} of {len} bytes");
        assert!(rooms.server.client_stats(reader).unwrap().bytes_sent > 3_900_000);
    }
}

#[tokio::test(start_paused = true)]
async fn a_download_that_the_game_sends_by_itself_slows_nobody() {
    let mut rooms = Rooms::new().await;
    let (downloader, stream) = rooms.add();
    tokio::spawn(read_at(100 << 10, stream));
    let delay = rooms.play(None, |server| {
        while server.queued(downloader).is_some_and(|queued| queued < 3 << 20) {
            server.send(downloader, &numbered(0, 50_000)).unwrap();
        }
    });
    assert_eq!(delay.await, Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn a_kicked_client_that_is_still_closing_slows_nobody() {
    let mut rooms = Rooms::new().await;
    let (kicked, stream) = rooms.add();
    tokio::spawn(read_at(100 << 10, stream));
    let delay = rooms.play(Some(kicked), |server| {
        if server.queued(kicked) == Some(0) {
            (0..3).for_each(|_| server.send(kicked, &numbered(0, 1_000_000)).unwrap());
            server.disconnect(kicked);
        }
    });
    assert_eq!(delay.await, Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn a_modest_sender_is_not_slowed_even_for_its_own_reader() {
    let mut rooms = Rooms::new().await;
    let (reader, stream) = rooms.add();
    tokio::spawn(read_at(20 << 10, stream));
    rooms.routes.insert(rooms.host, reader);
    assert_eq!(rooms.play(None, |_| {}).await, Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn a_dead_reader_slows_a_flood_only_briefly() {
    let mut rooms = Rooms::new().await;
    let ((dead, _stream), (_, flooder)) = (rooms.add(), rooms.add());
    rooms.reader = Some(dead);
    tokio::spawn(flood(flooder, 1_000));
    assert_eq!(rooms.play(Some(dead), |_| {}).await, Duration::ZERO);
    assert_eq!(rooms.server.stats().departures.slow_reader, 1);
}

#[tokio::test(start_paused = true)]
async fn reconnecting_earns_a_flooder_nothing() {
    for (len, total, connections) in
        [(1_000, 300_000, 1), (300_000, 300_000, 1), (1_000, 20_000, 10)]
    {
        let mut rooms = Rooms::new().await;
        let (reader, stream) = rooms.add();
        tokio::spawn(read_at(700 << 10, stream));
        rooms.reader = Some(reader);
        let frames = std::sync::Arc::new(numbered(0, len).to_frame().unwrap().repeat(total / len));
        let mut ticks = 0;
        let delay = rooms.play(None, |server| {
            ticks += 1;
            for _ in (0..connections).filter(|_| ticks % 3 == 0) {
                let (mut stream, frames) =
                    (adopt_from(server, "192.0.2.2").unwrap().1, frames.clone());
                tokio::spawn(async move { stream.write_all(&frames).await });
            }
        });
        assert_eq!(delay.await, Duration::ZERO);
    }
}

#[tokio::test(start_paused = true)]
async fn one_large_upload_is_soon_forgiven() {
    let mut server = serve_in_memory(patient()).await;
    let (reader, stream) = join_in_memory(&mut server, PIPE).await;
    tokio::spawn(read_at(50 << 10, stream));
    let (id, stream) = join_in_memory(&mut server, 2 << 20).await;
    let mut sender = Peer::new(stream);
    for (number, len) in [1_000_000].into_iter().chain([40_000; 100]).enumerate() {
        if number == 30 {
            (0..4).for_each(|_| server.send(reader, &numbered(0, 1_000_000)).unwrap());
        }
        let sent = Instant::now();
        sender.send(&numbered(number, len)).await.unwrap();
        message_of(&mut server, id).await;
        assert_eq!(sent.elapsed(), Duration::ZERO);
        sleep(Duration::from_millis(200)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn steady_flooders_share_the_assured_rate_under_a_fixed_tick() {
    let mut server = serve_in_memory(patient()).await;
    let (reader, stream) = join_in_memory(&mut server, PIPE).await;
    tokio::spawn(read_at(100 << 10, stream));
    (0..14).for_each(|_| server.send(reader, &numbered(0, 1_000_000)).unwrap());
    let flooders = [(); 3].map(|()| adopt_from(&server, "192.0.2.1").unwrap());
    let mut counts = HashMap::from(flooders.each_ref().map(|(id, _)| (*id, 0)));
    flooders.into_iter().for_each(|(_, stream)| drop(tokio::spawn(flood(stream, 1_000))));
    for tick in 0..2_700 {
        sleep(TICK).await;
        while let Some(event) = server.try_recv() {
            if let (Event::Message(id, _), 1_800..) = (event, tick) {
                *counts.get_mut(&id).unwrap() += 1;
            }
        }
    }
    // 30 s at 64 KiB/s are about 1,920 of these messages.
    assert!((1_800..2_100).contains(&counts.values().sum::<i32>()), "{counts:?}");
    assert!(counts.values().all(|count| *count > 300), "{counts:?}");
}

#[tokio::test(start_paused = true)]
async fn a_new_client_at_a_flooders_address_waits_only_while_it_is_new() {
    let mut rooms = Rooms::new().await;
    let (reader, stream) = rooms.add();
    tokio::spawn(read_at(100 << 10, stream));
    rooms.reader = Some(reader);
    tokio::spawn(flood(adopt_from(&rooms.server, "127.0.0.1").unwrap().1, 1_000));
    assert!(rooms.play(None, |_| {}).await < Duration::from_millis(2_100));
}

#[tokio::test(start_paused = true)]
async fn the_receive_rate_slows_a_client_and_is_not_silence() {
    let config = patient().with_max_recv_rate(10_000).with_idle_timeout(Duration::from_secs(1));
    let mut server = serve_in_memory(config).await;
    let ((id, stream), start) = (join_in_memory(&mut server, PIPE).await, Instant::now());
    tokio::spawn(flood(stream, 50_000));
    for seconds in [4, 9, 14] {
        message_of(&mut server, id).await;
        assert_eq!(start.elapsed().as_secs(), seconds);
    }
}

#[tokio::test(start_paused = true)]
async fn a_round_takes_one_large_frame_from_a_client_however_fast_more_come() {
    let mut server = serve_in_memory(patient()).await;
    let (_, stream) = join_in_memory(&mut server, 4 << 20).await;
    tokio::spawn(flood(stream, 1_000_000));
    for _ in 0..3 {
        sleep(TICK).await;
        assert!(matches!(server.try_recv(), Some(Event::Message(..))));
        // The next frame arrives while the game decodes.
        sleep(TICK).await;
        assert!(server.try_recv().is_none());
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_but_steady_reader_stays() {
    let mut server =
        serve_in_memory(netmsg::net::Config::new().with_idle_timeout(Duration::MAX)).await;
    let (id, stream) = join_in_memory(&mut server, PIPE).await;
    tokio::spawn(read_at(10 << 10, stream));
    server.send(id, &numbered(0, 1_000_000)).unwrap();
    assert!(tokio::time::timeout(Duration::from_secs(120), server.recv()).await.is_err());
    assert_eq!(server.queued(id), Some(0));
}

#[tokio::test(start_paused = true)]
async fn a_kicked_slow_reader_gets_all_that_was_queued_unless_the_server_shuts_down() {
    let mut server = serve_in_memory(netmsg::net::Config::new()).await;
    let (id, stream) = join_in_memory(&mut server, PIPE).await;
    tokio::spawn(read_at(10 << 10, stream));
    server.send(id, &numbered(0, 1_000_000)).unwrap();
    server.disconnect(id);
    departure_of(&mut server, id).await;
    sleep(Duration::from_secs(60)).await;
    assert!(server.stats().bytes_sent > 600_000);
    let start = Instant::now();
    server.shutdown().await;
    assert_eq!(start.elapsed().as_secs(), 5);
}

#[tokio::test(start_paused = true)]
async fn a_flood_that_is_broadcast_slows_to_the_slowest_reader() {
    let mut server = serve_in_memory(patient()).await;
    let (_, stream) = join_in_memory(&mut server, PIPE).await;
    tokio::spawn(read_at(100 << 10, stream));
    let (_, stream) = join_in_memory(&mut server, PIPE).await;
    let (mut echoes, flooder) = tokio::io::split(stream);
    tokio::spawn(async move { tokio::io::copy(&mut echoes, &mut tokio::io::sink()).await });
    tokio::spawn(flood(flooder, 1_000));
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        let Event::Message(_, message) = next(&mut server).await else { panic!("a client left") };
        server.broadcast(&message).unwrap();
    }
}
