//! netmsg beside its peers, as Markdown tables. docs/performance.md has the method.
//!
//! Arguments name the sections to run, or all by default. `--check` verifies every contender's
//! results, and times nothing. `traces FILE...` prints the bytes that `sync` takes for recorded games.

mod build_time;
mod codecs;
mod dispatch;
mod pipeline;
mod proto;
mod race;
mod report;
mod scaling;
mod snapshots;
mod traces;
mod versions;
mod workloads;

use race::Timing;

type Section = (&'static str, fn(Timing));

const SECTIONS: &[Section] = &[
    ("codecs", codecs::run),
    ("encodings", codecs::encodings::run),
    ("pipeline", pipeline::run),
    ("dispatch", dispatch::run),
    ("scaling", scaling::run),
    ("snapshots", snapshots::run),
    ("versions", versions::run),
    ("builds", build_time::run),
];

fn main() {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--check");
    if let Some(("traces", files)) = names.split_first().map(|(first, rest)| (first.as_str(), rest))
    {
        return traces::report(files).unwrap_or_else(|error| {
            eprintln!("{error}");
            std::process::exit(2);
        });
    }
    let timing = if flags.is_empty() { Timing::On } else { Timing::Off };
    if let Some(name) = names.iter().find(|name| SECTIONS.iter().all(|(known, _)| known != name)) {
        let known: Vec<_> = SECTIONS.iter().map(|(name, _)| name).collect();
        eprintln!("unknown argument {name:?}: the sections are {known:?}, and the flag is --check");
        std::process::exit(2);
    }
    for (name, run) in SECTIONS {
        if names.is_empty() || names.iter().any(|chosen| chosen == name) {
            run(timing);
            if timing == Timing::Off {
                println!("{name}: every result is correct");
            }
        }
    }
}
