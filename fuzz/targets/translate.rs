//! Any bytes as a message of a random shipped version, against a conversion by name.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../netmsg-cli/tests/check/random/mod.rs"]
mod random;
#[path = "../../netmsg-cli/tests/check/translation/reference.rs"]
mod reference;
#[path = "../../netmsg-cli/tests/check/translation/trial.rs"]
mod trial;

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;

use crate::trial::Trial;

static TRIALS: LazyLock<Vec<Trial>> =
    LazyLock::new(|| (0..200).flat_map(Trial::of_chain).flatten().collect());

fuzz_target!(init: LazyLock::force(&TRIALS), |input: &[u8]| {
    if let Some((number, body)) = input.split_first_chunk() {
        TRIALS[usize::from(u16::from_le_bytes(*number)) % TRIALS.len()].check(body).unwrap();
    }
});
