//! Syncs the arena to one client at 30 Hz, and measures how old that client's world is.

use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use netmsg::net::{ClientStats, Config, Connection, Event, Server, Tls};
use support::arena::{self, World};
use support::sync::{Arena, ToClient, ToServer, schema};

use crate::Outcome;
use crate::link::{CLIENT, Link, SERVER, enter_new_host};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// The first state is whole, so the first ticks do not count.
const WARM_UP: usize = 60;

/// Bytes are counted up to here, as in the other benchmarks of this trace.
const TRACE_LEN: usize = 300;

const STALE: Duration = Duration::from_millis(140);

pub type Game = Server<ToServer, ToClient>;
pub type Client = Connection<ToClient, ToServer, netmsg::net::Stream>;

/// A certificate for both addresses, and its key.
pub fn new_pem() -> Outcome<String> {
    let made = rcgen::generate_simple_self_signed([SERVER.into(), "127.0.0.1".into()])?;
    Ok(made.cert.pem() + &made.signing_key.serialize_pem())
}

pub fn config(pem: &str) -> Outcome<Config> {
    Ok(Config::new().with_schema(&schema())?.with_root_certificate(pem.as_bytes())?)
}

pub fn listen(scheme: &str, host: &str, pem: &str) -> Outcome<Game> {
    let (builder, tls) =
        (Game::builder(&config(pem)?), Tls::from_pem(pem.as_bytes(), pem.as_bytes())?);
    let builder = if scheme == "tls" {
        builder.tls((host, 0), &tls)
    } else {
        builder.webtransport((host, 0), &tls)
    };
    Ok(builder.bind_on_thread()?)
}

/// Returns the median and 99th-percentile age in ms, the stale share in percent, the states a second, the bytes a
/// tick, and the percentage of ticks that fell back to the stream.
pub async fn measure(scheme: &str, link: Link, ticks: usize) -> Outcome<[f64; 6]> {
    let (pem, worlds) = (new_pem()?, Vec::from_iter(arena::trace(1).take(ticks)));
    let expected = worlds.iter().map(|world| Ok(netmsg::from_slice(&netmsg::to_vec(world)?)?));
    let expected = expected.collect::<Outcome<Vec<World>>>()?;
    let server_side = enter_new_host(SERVER, CLIENT)?;
    let server = listen(scheme, SERVER, &pem)?;
    let url = format!("{scheme}://{}", server.local_addr());
    let client_side = enter_new_host(CLIENT, SERVER)?;
    link.carry(server_side.clone(), client_side.clone(), 1);
    link.carry(client_side, server_side, 2);
    let (report, sent) = channel();
    thread::spawn(move || serve(server, worlds, |tick| _ = report.send(tick)));

    let (mut client, mut arrivals) =
        (Client::open(url, &config(&pem)?).await?, Vec::<(usize, Instant)>::new());
    while arrivals.last().is_none_or(|(tick, _)| tick + 1 < ticks) {
        let Some(ToClient::Arena(Arena(world))) = client.recv().await? else {
            return Err("the server left".into());
        };
        let tick = (world.tick - expected[0].tick) as usize;
        assert!(arrivals.last().is_none_or(|(last, _)| *last < tick), "tick {tick} is late");
        arrivals.push((tick, Instant::now()));
        assert!(world == expected[tick], "tick {tick} is wrong");
    }

    let (sent_at, stats): (Vec<Instant>, Vec<ClientStats>) = sent.iter().take(ticks).unzip();
    let mut ages = Vec::new();
    for millis in 0..(sent_at[ticks - 1] - sent_at[WARM_UP]).as_millis() as u64 {
        let now = sent_at[WARM_UP] + Duration::from_millis(millis);
        let newest = arrivals.partition_point(|(_, at)| *at <= now).saturating_sub(1);
        ages.push(now - sent_at[arrivals[newest].0]);
    }
    ages.sort_unstable();
    let percentile = |percent: usize| ages[ages.len() * percent / 100].as_secs_f64() * 1000.0;
    let (first, last) = (stats[WARM_UP], stats[TRACE_LEN.min(ticks - 1)]);
    let body_bytes =
        last.bytes_sent - first.bytes_sent - 8 * (last.frames_sent - first.frames_sent);
    let counted = (ticks - WARM_UP) as f64;
    Ok([
        percentile(50),
        percentile(99),
        100.0 * ages.iter().filter(|age| **age > STALE).count() as f64 / ages.len() as f64,
        30.0 * arrivals.iter().filter(|(tick, _)| *tick >= WARM_UP).count() as f64 / counted,
        body_bytes as f64 / (TRACE_LEN.min(ticks - 1) - WARM_UP) as f64,
        100.0 * (stats[ticks - 1].stream_fallbacks - first.stream_fallbacks) as f64 / counted,
    ])
}

/// Reports when each state was sent, and the counters before it.
fn serve(mut server: Game, worlds: Vec<World>, report: impl Fn((Instant, ClientStats))) {
    let client = loop {
        match server.try_recv() {
            Some(Event::Connected(client, _)) => break client,
            _ => thread::sleep(TICK),
        }
    };
    let start = Instant::now();
    for (tick, world) in (0..).zip(worlds) {
        thread::sleep((start + TICK * tick).saturating_duration_since(Instant::now()));
        while server.try_recv().is_some() {}
        report((Instant::now(), server.client_stats(client).expect("the client stays")));
        server.to_all().sync(&Arena(world)).expect("the arena fits a frame");
        server.flush();
    }
    loop {
        thread::park();
    }
}
