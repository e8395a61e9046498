//! `netmsg discover` and `netmsg advertise`.

mod advertise;
mod discover;
mod report;

use std::time::{Duration, Instant};

use netmsg::discovery::{DEFAULT_PORT, Layout};

pub use advertise::AdvertiseArgs;
pub use discover::DiscoverArgs;

#[derive(clap::Args)]
struct CommonArgs {
    /// The game's number: `secretHandshake` in a Mirror project
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    handshake: i64,

    /// The UDP port on which hosts listen
    #[arg(long, value_name = "P", default_value_t = DEFAULT_PORT)]
    port: u16,

    /// The layout of the server id; without it, every version of Mirror is understood
    #[arg(long)]
    layout: Option<LayoutArg>,

    /// Stop after this many seconds [default: run until interrupted]
    #[arg(long = "for", value_name = "SECS", value_parser = seconds, allow_negative_numbers = true)]
    run_for: Option<Duration>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LayoutArg {
    /// Mirror v27.0.0 to v90.0.2
    Fixed,
    /// Mirror before and after those
    Varint,
}

impl CommonArgs {
    fn layout(&self) -> Option<Layout> {
        self.layout.map(|layout| match layout {
            LayoutArg::Fixed => Layout::Fixed,
            LayoutArg::Varint => Layout::Varint,
        })
    }

    /// Yields how long each turn of the command's loop may wait. It ends when `--for` has passed.
    fn waits(&self) -> impl Iterator<Item = Duration> {
        const LONGEST: Duration = Duration::from_secs(60);
        let (start, run_for) = (Instant::now(), self.run_for.unwrap_or(Duration::MAX));
        std::iter::from_fn(move || Some(run_for.checked_sub(start.elapsed())?.min(LONGEST)))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|secs| Duration::try_from_secs_f64(secs).ok());
    duration.ok_or("expected a number of seconds that is not negative, such as 3 or 0.5")
}
