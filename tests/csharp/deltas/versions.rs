//! Values that a delta sends whole may differ between the two ends, as they may in any message.

use netmsg::schema::Schema;
use netmsg::to_vec;
use netmsg_cli::generate::csharp::Options;
use support::agreement::echo_lines;
use support::delta_zoo::delta_of;
use support::delta_zoo::versions::{new, old};
use support::mono::Mono;

use crate::{package_of, program};

#[test]
fn each_version_reads_the_deltas_of_the_other() {
    let Some(mono) = Mono::find() else { return };
    let follows = |schema: Schema, read: fn(&[u8]) -> Vec<u8>, session: Vec<(Vec<u8>, Vec<u8>)>| {
        let package = package_of(&schema.to_json().unwrap(), &Options::default());
        let client = mono.compile(&[package.path(), &program("FollowFarm.cs")], &[]);
        let bodies = session.iter().map(|(delta, _)| to_vec(&delta_of::<()>(delta)).unwrap());
        let answers = echo_lines(&Vec::from_iter(bodies), |input| client.run(&[], input));
        for (answer, (_, state)) in answers.into_iter().zip(session) {
            assert_eq!(read(&answer.unwrap()), read(&state));
        }
    };
    follows(old::schema(), old::read, new::session());
    follows(new::schema(), new::read, old::session());
}
