use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Duration;

use netmsg::discovery::{Browser, BrowserOptions, HostList};

use super::{CommonArgs, report, seconds};
use crate::outcome::Outcome;
use crate::terminal::print_to_stderr;

const EXAMPLES: &str = "Examples:
  netmsg discover --handshake 1234 --for 5
  netmsg discover --handshake 1234 --target 127.0.0.1:47777 --json";

/// List a game's hosts on the LAN, including Mirror hosts, as they appear, change and disappear
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DiscoverArgs {
    #[command(flatten)]
    common: CommonArgs,

    /// Ask this IP address and port instead of broadcasting (may be repeated)
    #[arg(long, value_name = "ADDR:PORT")]
    target: Vec<SocketAddr>,

    /// Seconds between requests [default: 3]
    #[arg(long, value_name = "SECS", value_parser = seconds, allow_negative_numbers = true)]
    interval: Option<Duration>,

    /// Seconds of silence after which a host is lost [default: 10]
    #[arg(long, value_name = "SECS", value_parser = seconds, allow_negative_numbers = true)]
    expire: Option<Duration>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl DiscoverArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let mut browser = self.bind()?;
        let print = if self.json { report::json } else { report::line };
        let (mut found_any, mut was_failing) = (false, false);
        for wait in self.common.waits() {
            browser.wait(wait);
            for event in browser.poll() {
                print(&event, out)?;
                out.flush()?;
                found_any = true;
            }
            if let Some(error) = browser.send_error().filter(|_| !was_failing) {
                print_to_stderr(format_args!("warning: {error}; still trying"));
            }
            was_failing = browser.send_error().is_some();
        }
        if !found_any && !self.json {
            print_to_stderr(format_args!("no host answered handshake {}", self.common.handshake));
        }
        Ok(Outcome::Success)
    }

    fn bind(&self) -> io::Result<Browser> {
        let interval = self.interval.unwrap_or(BrowserOptions::DEFAULT_INTERVAL);
        let expiry = self.expire.unwrap_or(HostList::DEFAULT_EXPIRY);
        let options = BrowserOptions::new(self.common.handshake)
            .with_port(self.common.port)
            .with_layout(self.common.layout())
            .with_interval(interval)
            .with_expiry(expiry);
        let browser =
            self.target.iter().copied().fold(options, BrowserOptions::with_target).bind()?;
        if expiry <= interval {
            print_to_stderr("warning: live hosts get lost unless --expire is above --interval");
        }
        Ok(browser)
    }
}
