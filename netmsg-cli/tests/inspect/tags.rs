//! `verify` and the tags that an `unknown` variant keeps.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::json;

use crate::run::{Run, netmsg};

#[derive(NetData, Clone, Copy)]
#[repr(u8)]
#[msg(tag = u8)]
enum Job {
    Mage = 1,
    #[msg(unknown)]
    Undeclared(u8),
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Party {
    jobs: Vec<Job>,
}

#[derive(MessageSet)]
enum PartySet {
    Party(Party),
}

fn verify(tags: impl IntoIterator<Item = u8>, args: &[&str]) -> Run {
    let schema = Schema::new(Framing::ID_LEN).with_set::<PartySet>().to_json().unwrap();
    let party = |tag| Party { jobs: vec![Job::Mage, Job::Undeclared(tag)] }.to_frame().unwrap();
    let stream: Vec<_> = tags.into_iter().flat_map(party).collect();
    netmsg("verify", &schema, &[&["-"], args].concat(), &stream)
}

#[test]
fn kept_tags_are_counted_and_named() {
    let named = "`Job` has no variant with tag 77, and `Undeclared` kept it 2 times, \
        first at [offset 12] Party(1).jobs[1]";
    let run = verify([0, 77, 77], &[]);
    run.assert(0, &format!("note: {named}")).assert(0, "kept 3 undeclared tags");
    verify([0, 77, 77], &["--strict"]).assert(1, &format!("error: {named}"));

    let whole = verify([0, 77, 77], &["--json", "--strict"]).lines().pop().unwrap();
    let kept = &whole["kept_tags"][1];
    let facts =
        json!([whole["ok"], whole["kept_tag_count"], kept["enum"], kept["tag"], kept["count"]]);
    assert_eq!(facts, json!([false, 3, "Job", "77", 2]));
}

#[test]
fn strict_accepts_the_tag_of_a_field_that_was_never_set() {
    verify([0, 0], &["--strict"]).assert(0, "note: `Job` has no variant with tag 0");
}

#[test]
fn a_flood_of_tags_is_counted_without_being_listed() {
    let run = verify(2..=255, &["--strict"]);
    run.assert(1, "error: and 154 more undeclared tags").assert(1, "kept 254 undeclared tags");
}
