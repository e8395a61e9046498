//! `netmsg verify`: would netmsg write the same bytes?

use std::io::Write;

use super::input::Input;
use super::tally::Tally;
use crate::outcome::Outcome;

const EXAMPLES: &str = "Examples:
  netmsg verify schema.json old-client.pcapng --port 8080
  netmsg verify schema.json old-client.pcapng --port 8080 --direction to --set ClientMsg --strict";

/// Decodes each frame, encodes it again, and compares the bytes
#[derive(clap::Args)]
#[command(override_usage = "netmsg verify [OPTIONS] <SCHEMA> <FILE | - | --hex HEX>")]
#[command(after_help = EXAMPLES)]
pub struct VerifyArgs {
    #[command(flatten)]
    input: Input,
    /// Print one JSON object for each id, and one for the whole
    #[arg(long)]
    json: bool,
    /// Make it a finding when an enum's `unknown` variant keeps a tag other than 0
    #[arg(long)]
    strict: bool,
}

impl VerifyArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let mut tally = Tally::new(self.strict);
        let read = self.input.read(true, &mut |origin, event| {
            tally.add(origin, event);
            Ok(())
        });
        // If a capture is damaged, the frames before the damage are still reported.
        let printed = match (read.is_ok() || tally.has_frames(), self.json) {
            (false, _) => Ok(()),
            (true, true) => tally.write_json(out),
            (true, false) => tally.write_table(out),
        };
        read?;
        printed?;
        Ok(if tally.is_clean() { Outcome::Success } else { Outcome::Finding })
    }
}
