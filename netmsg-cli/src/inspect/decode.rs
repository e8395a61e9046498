//! `netmsg decode`: prints each frame of an input.

use std::io::{self, IsTerminal, Write};
use std::mem;

use super::event::{ENCRYPTED, Event, Origin};
use super::input::Input;
use super::json::Line;
use super::reading::Reading;
use super::sizes::Sizes;
use super::tree::Tree;
use crate::outcome::Outcome;
use crate::terminal::{Plain, is_closed_pipe, print_to_stderr, unless_pipe_closed, write_line};

const EXAMPLES: &str = "Examples:
  netmsg decode schema.json --hex 'E9-03-00-00 04-00-00-00 07-00-00-00' --bytes
  netmsg decode schema.json session.pcapng --port 8080
  netmsg decode schema.json match.pcapng --sizes --shipped shipped/*.json
  tcpdump -i lo -U -w - port 8080 | netmsg decode schema.json - --json";

/// Shows the messages in hex, a raw stream, a capture or a recording
#[derive(clap::Args)]
#[command(override_usage = "netmsg decode [OPTIONS] <SCHEMA> <FILE | - | --hex HEX>")]
#[command(after_help = EXAMPLES)]
pub struct DecodeArgs {
    #[command(flatten)]
    input: Input,
    /// Print one JSON object for each frame, or with --sizes for each row
    #[arg(long)]
    json: bool,
    /// Show each field beside its offset and bytes
    #[arg(long, conflicts_with = "json")]
    bytes: bool,
    /// Add up the bytes by message and by field, and show the largest first
    #[arg(long, conflicts_with = "bytes")]
    sizes: bool,
}

impl DecodeArgs {
    /// If the pipe to `out` closes, a file is still read as far as its first finding, so that the exit
    /// status does not depend on when that happened. Live input may never end, so it stops there.
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        if self.sizes {
            return self.add_up_sizes(out);
        }
        let (mut has_finding, mut is_closed) = (false, false);
        let is_live = self.input.may_be_live();
        // Frames printed to a terminal show the progress already, and would break up a progress bar.
        let read = self.input.read(!io::stdout().is_terminal(), &mut |origin, event| {
            has_finding |= is_finding(&event);
            if !is_closed {
                let shown = self.show(origin, &event, out);
                let shown = shown.and_then(|()| if is_live { out.flush() } else { Ok(()) });
                is_closed = shown.as_ref().is_err_and(is_closed_pipe);
                unless_pipe_closed(shown)?;
            }
            let stops = is_closed && (has_finding || is_live);
            if stops { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
        });
        match read {
            Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => Err(error),
            _ => Ok(if has_finding { Outcome::Finding } else { Outcome::Success }),
        }
    }

    fn add_up_sizes(&self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let (mut sizes, mut findings, mut has_gap) = (Sizes::default(), 0_u64, false);
        let read = self.input.read(true, &mut |origin, event| {
            sizes.add(origin, &event);
            findings += u64::from(is_finding(&event));
            let is_first_gap = matches!(event, Event::UnknownState { note: Some(_) })
                && !mem::replace(&mut has_gap, true);
            if is_first_gap || (findings == 1 && is_finding(&event)) {
                print_to_stderr(origin.prefix(Plain(&heading(&event))));
            }
            Ok(())
        });
        if findings > 1 {
            print_to_stderr(format_args!(
                "error: and {} more, which `decode` shows without --sizes",
                findings - 1
            ));
        }
        // If a capture is damaged, the frames before the damage are still reported.
        if read.is_ok() || !sizes.is_empty() {
            unless_pipe_closed(if self.json {
                sizes.write_json(out)
            } else {
                sizes.write_table(out)
            })?;
        }
        read.map(|()| if findings > 0 { Outcome::Finding } else { Outcome::Success })
    }

    fn show(&self, origin: Origin, event: &Event<'_>, out: &mut dyn Write) -> io::Result<()> {
        match (self.json, event) {
            (_, Event::Overhead(_) | Event::UnknownState { note: None }) => Ok(()),
            (true, Event::Note(text) | Event::UnknownState { note: Some(text) }) => {
                print_to_stderr(origin.prefix(format_args!("note: {text}")));
                Ok(())
            }
            (true, _) => write_line(out, &Line(origin, event)),
            (false, _) => self.print(origin, event, out),
        }
    }

    fn print(&self, origin: Origin, event: &Event<'_>, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", origin.prefix(Plain(&heading(event))))?;
        if let Event::Message(Reading { spares, .. }) | Event::Unknown { spares, .. } = event
            && !spares.0.is_empty()
        {
            write!(out, ", spare {:?}", spares.0)?;
        }
        writeln!(out)?;
        match event {
            Event::Message(reading @ Reading { result: Ok(node), body, deltas, .. }) => {
                let mut tree = Tree { out, body, deltas, shows_bytes: self.bytes };
                tree.message(node)?;
                tree.raw("left over", body.len() - reading.left_over().len()..body.len(), 1)
            }
            Event::Message(Reading { body, .. }) | Event::Unknown { body, .. } => {
                Tree { out, body, deltas: &[], shows_bytes: self.bytes }.raw(
                    "body",
                    0..body.len(),
                    1,
                )
            }
            Event::Control(..)
            | Event::UnknownState { .. }
            | Event::Overhead(_)
            | Event::Loss(_)
            | Event::Encrypted
            | Event::Note(_) => Ok(()),
        }
    }
}

fn is_finding(event: &Event<'_>) -> bool {
    match event {
        Event::Message(reading) => reading.result.is_err(),
        Event::Unknown { kept, .. } => !kept,
        Event::Loss(_) | Event::Encrypted => true,
        Event::Control(..) | Event::Overhead(_) | Event::UnknownState { .. } | Event::Note(_) => {
            false
        }
    }
}

fn heading(event: &Event<'_>) -> String {
    match event {
        Event::Message(reading) => message_heading(reading),
        Event::Unknown { key, kept: true, .. } => format!("unknown message id {key}"),
        Event::Unknown { key, .. } => format!("error: unknown message id {key}"),
        Event::Control(kind, None) => format!("control frame: {kind}"),
        Event::Control(kind, Some(detail)) => format!("control frame: {kind} ({detail})"),
        Event::UnknownState { note } => format!("note: {}", note.as_deref().unwrap_or_default()),
        Event::Overhead(kind) => (*kind).into(),
        Event::Loss(text) => format!("error: {text}"),
        Event::Encrypted => format!("error: {ENCRYPTED}"),
        Event::Note(text) => format!("note: {text}"),
    }
}

fn message_heading(Reading { message, result, rival, .. }: &Reading<'_, '_>) -> String {
    match (result, rival) {
        (Err(fault), _) => format!("error: {message}{fault}"),
        (Ok(_), None) => message.to_string(),
        (Ok(_), Some(rival)) => format!(
            "{message} of {} (also fits {} of {}: choose with --set)",
            message.set, rival.name, rival.set
        ),
    }
}
