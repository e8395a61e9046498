//! Two hosts, which are network namespaces, and a link between them that delays and loses IP packets.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

pub const SERVER: &str = "10.77.0.1";
pub const CLIENT: &str = "10.77.0.2";

const ONE_WAY: Duration = Duration::from_millis(40);

/// A slow link drops a packet that would wait longer than this.
const LONGEST_QUEUE: Duration = Duration::from_millis(250);

/// With bursts, a whole period of this length is lost or spared.
const BURST: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct Link {
    pub name: &'static str,
    /// The share of packets that is lost each way.
    pub loss: f64,
    pub has_bursts: bool,
    pub bits_per_second: f64,
}

/// Moves this thread, and those that it starts, to a new namespace. Returns that host's only way out.
pub fn enter_new_host(address: &str, peer: &str) -> io::Result<Arc<File>> {
    let check = |result| if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
    // SAFETY: It takes no pointer.
    check(unsafe { libc::unshare(libc::CLONE_NEWNET) })?;
    let tun = File::options().read(true).write(true).open("/dev/net/tun")?;
    // SAFETY: The struct holds only integers and pointers, for which zero is valid.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_ifru.ifru_flags = (libc::IFF_TUN | libc::IFF_NO_PI) as i16;
    // SAFETY: This request reads and writes one `ifreq`.
    check(unsafe { libc::ioctl(tun.as_raw_fd(), libc::TUNSETIFF, &raw mut request) })?;
    for args in [&format!("address add {address} peer {peer} dev tun0"), "link set tun0 up"] {
        if !Command::new("ip").args(args.split(' ')).status()?.success() {
            return Err(io::Error::other(format!("`ip {args}` failed")));
        }
    }
    Ok(Arc::new(tun))
}

impl Link {
    /// Carries packets one way until the process ends.
    pub fn carry(self, from: Arc<File>, to: Arc<File>, seed: u64) {
        let (sender, in_flight) = channel::<(Instant, Vec<u8>)>();
        thread::spawn(move || {
            for (arrival, packet) in in_flight {
                thread::sleep(arrival.saturating_duration_since(Instant::now()));
                (&*to).write_all(&packet).expect("the device is up");
            }
        });
        thread::spawn(move || {
            let (start, mut rng, mut packet) = (Instant::now(), Rng::with_seed(seed), [0; 2048]);
            let (mut busy_until, mut period, mut luck) = (start, 0, 1.0);
            while let Ok(len) = (&*from).read(&mut packet) {
                let now = Instant::now();
                let last_period =
                    std::mem::replace(&mut period, (now - start).as_micros() / BURST.as_micros());
                if !self.has_bursts || period != last_period {
                    luck = rng.f64();
                }
                if luck >= self.loss && busy_until <= now + LONGEST_QUEUE {
                    busy_until = busy_until.max(now)
                        + Duration::from_secs_f64(8.0 * len as f64 / self.bits_per_second);
                    sender
                        .send((busy_until + ONE_WAY, packet[..len].into()))
                        .expect("the other thread lives");
                }
            }
        });
    }
}
