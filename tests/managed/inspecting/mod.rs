//! `netmsg decode` on what real servers record, and on what tshark captures of real clients.

mod captures;
mod disks;
mod recordings;

use std::path::{Path, PathBuf};

use clap::Parser;
use netmsg::schema::Schema;
use netmsg_cli::outcome::Outcome;
use serde_json::Value;

#[derive(Parser)]
struct Decode {
    #[command(flatten)]
    args: netmsg_cli::inspect::DecodeArgs,
}

/// Runs `decode --json` with the current schema and any shipped ones.
fn decode(file: &Path, schemas: &[Schema], flags: &[&str]) -> (Outcome, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let mut args = Vec::from_iter(["decode", "--json"].iter().chain(flags).map(Into::into));
    for (index, schema) in schemas.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        schema.write(&path).unwrap();
        args.extend(if index == 0 { [path, file.into()] } else { ["--shipped".into(), path] });
    }
    let mut out = Vec::new();
    let outcome = Decode::parse_from::<_, PathBuf>(args).args.run(&mut out).unwrap();
    (outcome, serde_json::Deserializer::from_slice(&out).into_iter().map(Result::unwrap).collect())
}

fn errors(lines: &[Value]) -> Vec<&str> {
    lines.iter().filter_map(|line| line["error"].as_str()).collect()
}
