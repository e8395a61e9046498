//! What input past each limit costs, and how cost grows below the limits. Linux only.
//!
//! `cargo run --release` prints Markdown tables. With `-- --check`, each case runs once: its result
//! and its heap are checked, and nothing is timed.

mod capture;
mod command;
mod meter;
mod runtime;
mod schemas;
mod tables;

use anyhow::bail;
use tables::{Growth, Refusals};

fn main() -> anyhow::Result<()> {
    let is_timed = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => true,
        [only] if only == "--check" => false,
        _ => bail!("the only option is --check"),
    };
    meter::cap_process()?;

    let mut refusals = Refusals::begin(is_timed);
    runtime::refusals(&mut refusals);
    schemas::refusals(&mut refusals);
    capture::refusals(&mut refusals);

    let mut growth = Growth::begin(is_timed);
    runtime::growth(&mut growth);
    schemas::growth(&mut growth);
    capture::growth(&mut growth);

    if !is_timed {
        println!("every case passed");
    }
    Ok(())
}
