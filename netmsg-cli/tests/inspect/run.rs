//! Runs the command as a user does.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
    file
}

pub fn netmsg(command: &str, schema: &str, args: &[&str], input: &[u8]) -> Run {
    let schema = file(schema.as_bytes());
    let mut netmsg = Command::new(env!("CARGO_BIN_EXE_netmsg"));
    netmsg.arg(command).arg(schema.path()).args(args).stdin(file(input).into_file());
    let output = netmsg.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

/// `decode --json` of the game's protocol.
pub fn decode(input: &[u8]) -> Run {
    netmsg("decode", &support::game::schema(), &["-", "--json"], input)
}

impl Run {
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn player_ids(&self) -> Vec<i64> {
        self.lines().iter().filter_map(|line| line["fields"]["id"].as_i64()).collect()
    }

    /// All the hex beside the fields of `decode --bytes`.
    pub fn shown_bytes(&self) -> String {
        let rows = self.out.lines().filter(|line| !line.starts_with('['));
        rows.flat_map(|row| row.chars().take(31).skip(8)).filter(|c| *c != ' ').collect()
    }

    #[track_caller]
    pub fn assert(&self, status: i32, text: &str) -> &Self {
        let says_it = self.out.contains(text) || self.err.contains(text);
        assert!(self.status == status && says_it, "expected {status}, {text:?}: {self:#?}");
        self
    }
}
