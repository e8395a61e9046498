//! The translator, on random chains of schemas, against a conversion by name.

mod reference;
mod trial;

use std::collections::BTreeMap;

use fastrand::Rng;
use netmsg::schema::translate::compare;
use netmsg_cli::model::Protocol;

use self::trial::{Trial, chain};
use crate::random::{MESSAGE, Writer};

/// A value of the message. An old client may also leave out `default` fields, add bytes, or be wrong.
fn random_body(protocol: &Protocol, rng: &mut Rng) -> Vec<u8> {
    let mut body = Writer::new(protocol, rng, true).data(protocol.type_named(MESSAGE).unwrap());
    match rng.u8(..6) {
        0 => body.truncate(rng.usize(..=body.len())),
        1 => body.push(rng.u8(..)),
        2 => rng.choice(&mut body).into_iter().for_each(|byte| *byte = rng.u8(..)),
        _ => {}
    }
    body
}

#[test]
fn what_is_served_arrives_as_a_conversion_by_name_gives_it() {
    let seeds = std::env::var("NETMSG_SEEDS").map_or(800, |seeds| seeds.parse().unwrap());
    let mut tally = BTreeMap::<_, u64>::new();
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        for trial in Trial::of_chain(seed) {
            *tally.entry(if trial.is_some() { "served" } else { "refused" }).or_default() += 1;
            for trial in trial.iter().cycle().take(12) {
                let kind = trial.check(&random_body(&trial.from, &mut rng));
                *tally
                    .entry(kind.unwrap_or_else(|why| panic!("seed {seed}: {why}")))
                    .or_default() += 1;
            }
        }
    }
    println!("{tally:?}");
    let kinds = ["served", "refused", "changed", "unchanged", "did not fit", "invalid"];
    assert!(kinds.iter().all(|kind| tally[kind] > seeds / 2), "{tally:?}");
}

#[test]
fn check_fails_exactly_where_the_server_would() {
    let (folder, mut verdicts) = (tempfile::tempdir().unwrap(), [0, 0]);
    for seed in 0..60 {
        let (_, files) = chain(seed);
        let paths =
            Vec::from_iter((0..files.len()).map(|it| folder.path().join(format!("{it}.json"))));
        files
            .iter()
            .zip(&paths)
            .for_each(|(file, path)| std::fs::write(path, file.to_json()).unwrap());
        let versions = Vec::from_iter(files.iter().map(|file| Protocol::new(file).unwrap()));
        let (current, shipped) = versions.split_last().unwrap();
        let is_served = shipped.iter().all(|old| compare(current, old, &[]).translator.is_ok());

        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_netmsg"));
        command
            .arg("check")
            .arg(&paths[shipped.len()])
            .arg("--against")
            .args(&paths[..shipped.len()]);
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some((!is_served).into()), "seed {seed}: {output:?}");
        verdicts[usize::from(is_served)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}
