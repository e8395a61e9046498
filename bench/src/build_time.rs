//! How long a crate of many six-field messages takes to build, with its dependencies built already.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use fastrand::Rng;

use crate::race::Timing;
use crate::report::{figure, row, table};

const FIELD_TYPES: [&str; 10] =
    ["u32", "i32", "f32", "bool", "i64", "u8", "[f32; 3]", "String", "String", "Vec<u32>"];

struct Library {
    name: &'static str,
    dependency: &'static str,
    prelude: &'static str,
    attributes: fn(usize) -> String,
    /// Decodes `bytes` as `M`, and encodes it again.
    echo: &'static str,
    has_set: bool,
}

const NETMSG: Library = Library {
    name: "netmsg",
    dependency: concat!("netmsg = { path = '", env!("CARGO_MANIFEST_DIR"), "/../netmsg' }"),
    prelude: "use netmsg::prelude::*;",
    attributes: |id| format!("#[derive(NetMessage)] #[msg(id = {id})]"),
    echo: "netmsg::to_vec(&netmsg::from_slice::<M>(bytes).ok()?).ok()",
    has_set: false,
};

const NETMSG_SET: Library = Library { name: "netmsg-set", has_set: true, ..NETMSG };

const SPEEDY: Library = Library {
    name: "speedy",
    dependency: "speedy = '0.8'",
    prelude: "use speedy::{Readable, Writable};",
    attributes: |_| "#[derive(Readable, Writable)]".into(),
    echo: "M::read_from_buffer(bytes).ok()?.write_to_vec().ok()",
    has_set: false,
};

/// Writes a crate in which every message is decoded and encoded, since generic code that nothing
/// calls is never compiled.
fn write_crate(library: &Library, messages: usize) -> PathBuf {
    let (mut rng, mut source) = (Rng::with_seed(3), library.prelude.to_owned());
    for id in 0..messages {
        let fields: String = (0..6)
            .map(|index| format!("pub f{index}: {}, ", rng.choice(FIELD_TYPES).unwrap()))
            .collect();
        let (attributes, echo) = ((library.attributes)(id), library.echo);
        writeln!(source, "{attributes} pub struct M{id} {{ {fields} }}").unwrap();
        writeln!(
            source,
            "pub fn echo{id}(bytes: &[u8]) -> Option<Vec<u8>> {{ type M = M{id}; {echo} }}"
        )
        .unwrap();
    }
    if library.has_set {
        let variants: String = (0..messages).map(|id| format!("M{id}(M{id}), ")).collect();
        writeln!(source, "#[derive(MessageSet)] pub enum Set {{ {variants} }}").unwrap();
        source += "pub fn echo(bytes: &[u8]) -> Option<Vec<u8>> { Set::from_frame(bytes).ok()?.to_frame().ok() }";
    }
    let name = format!("{}-{messages}", library.name);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/builds").join(&name);
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{}\n",
        library.dependency
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/lib.rs"), source).unwrap();
    folder
}

fn seconds_to_build(library: &Library, messages: usize, profile: &str) -> f64 {
    let folder = write_crate(library, messages);
    let start = Instant::now();
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--target-dir", "../target", "--profile", profile]);
    assert!(cargo.current_dir(folder).env("CARGO_INCREMENTAL", "0").status().unwrap().success());
    start.elapsed().as_secs_f64()
}

/// The best of three rounds, in which the crates take turns.
fn least_seconds<const N: usize>(crates: [(&Library, usize); N], profile: &str) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..3 {
        for (least, (library, messages)) in least.iter_mut().zip(crates) {
            *least = least.min(seconds_to_build(library, messages, profile));
        }
    }
    least
}

pub fn run(timing: Timing) {
    let build_dependencies =
        |profile| [&NETMSG, &SPEEDY].map(|library| seconds_to_build(library, 3, profile));
    build_dependencies("dev");
    if timing == Timing::Off {
        return;
    }
    build_dependencies("release");
    let with_ratio = |time: f64, base: f64| format!("{} ({:.2})", figure(time), time / base);
    let mut rows = Vec::from([("debug", "dev"), ("release", "release")].map(|(name, profile)| {
        let [theirs, ours, tenfold] =
            least_seconds([(&SPEEDY, 300), (&NETMSG, 300), (&NETMSG, 3000)], profile);
        row(name, [figure(theirs), with_ratio(ours, theirs), with_ratio(tenfold, ours)])
    }));
    let [ours, tenfold] = least_seconds([(&NETMSG_SET, 300), (&NETMSG_SET, 3000)], "dev");
    rows.push(row("debug, all in one set", ["".into(), figure(ours), with_ratio(tenfold, ours)]));
    table("Build, s", &["speedy, 300", "netmsg, 300", "netmsg, 3,000 (over 300)"], rows);
}
