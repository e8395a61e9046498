//! `netmsg decode` on what real servers record, and on what tshark captures of real clients.

mod captures;
mod disks;
mod recordings;

use std::path::{Path, PathBuf};

use netmsg::schema::Schema;
use netmsg_cli::outcome::Outcome;
use serde_json::Value;

/// Runs `decode --json` with the current schema and any shipped ones.
fn decode(file: &Path, schemas: &[Schema], flags: &[&str]) -> (Outcome, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let mut args =
        Vec::<PathBuf>::from_iter(["decode", "--json"].iter().chain(flags).map(Into::into));
    for (index, schema) in schemas.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        schema.write(&path).unwrap();
        args.extend(if index == 0 { [path, file.into()] } else { ["--shipped".into(), path] });
    }
    let (outcome, out) = netmsg_cli::output_of(args).unwrap();
    (outcome, serde_json::Deserializer::from_str(&out).into_iter().map(Result::unwrap).collect())
}

fn errors(lines: &[Value]) -> Vec<&str> {
    lines.iter().filter_map(|line| line["error"].as_str()).collect()
}
