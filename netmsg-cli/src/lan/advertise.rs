use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};

use netmsg::discovery::HostOptions;

use super::CommonArgs;
use crate::outcome::Outcome;
use crate::terminal::Plain;

/// Answer LAN discovery requests, including Mirror's, on behalf of a game server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netmsg advertise --handshake 1234 --uri kcp://my-pc:7777/")]
pub struct AdvertiseArgs {
    #[command(flatten)]
    common: CommonArgs,

    /// Where players connect; browsers put this machine's address in place of the host name
    #[arg(long)]
    uri: String,

    /// Listen only on this IP address of the machine
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::UNSPECIFIED.into())]
    bind: IpAddr,

    /// The id by which browsers tell hosts apart [default: random]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    server_id: Option<i64>,
}

impl AdvertiseArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let mut host = HostOptions::new(self.common.handshake, &self.uri)
            .with_ip(self.bind)
            .with_port(self.common.port)
            .with_layout(self.common.layout())
            .with_server_id(self.server_id)
            .bind()?;
        let (uri, id, address) = (Plain(&self.uri), host.server_id(), host.local_addr());
        writeln!(out, "advertising {uri} as server {id} on UDP {address}")?;
        out.flush()?;
        for wait in self.common.waits() {
            host.wait(wait);
            host.poll();
        }
        Ok(Outcome::Success)
    }
}
