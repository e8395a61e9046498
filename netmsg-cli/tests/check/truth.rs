//! The checker against what really happens to random values, between random pairs of schemas.
//! `NETMSG_SEEDS=0..500000` makes a long run.

use std::ops::Range;

use fastrand::Rng;
use netmsg_cli::check::{Breaks, Change, Kind, compare};
use netmsg_cli::codec::Codec;
use netmsg_cli::model::Protocol;

use crate::random::tokens::{Content, Token, tokens};
use crate::random::{Generator, MESSAGE, Writer};

fn seeds() -> Range<u64> {
    let range = std::env::var("NETMSG_SEEDS").unwrap_or("0..1000".into());
    let (start, end) = range.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

/// What becomes of a value, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Same,
    /// One side has fields at the end that the other lacks, and the rest is the same.
    Partly,
    Broken,
}

/// One direction between two versions.
struct Link<'a> {
    writer: &'a Protocol,
    reader: &'a Protocol,
    sends_unknown: bool,
}

impl Link<'_> {
    fn worst_of(&self, values: usize, rng: &mut Rng) -> Fate {
        let [written, read] = [self.writer, self.reader].map(|it| it.type_named(MESSAGE).unwrap());
        let mut worst = Fate::Same;
        for _ in 0..values {
            let body = Writer::new(self.writer, rng, self.sends_unknown).data(written);
            // The writer's own reader knows what is no value, such as a set with a repeated item.
            let is_value = Codec::new(self.writer).unwrap().decode(written.id, &body);
            if !is_value.is_ok_and(|node| node.encode() == body) {
                continue;
            }
            let Some(sent) = tokens(self.writer, written.id, &body) else { continue };
            let Some(got) = tokens(self.reader, read.id, &body) else { return Fate::Broken };
            worst = worst.max(fate(&sent, &got));
            if worst == Fate::Broken {
                break;
            }
        }
        worst
    }
}

fn fate(sent: &[Token], got: &[Token]) -> Fate {
    let of_pair = |(one, other): (&Token, &Token)| match (&one.content, &other.content) {
        (Content::Value(one), Content::Value(other)) if one != other => Fate::Broken,
        (Content::Value(_), Content::Value(_)) => {
            let is_single = |field| [sent, got].iter().all(|tokens| count_of(tokens, field) == 1);
            let is_swapped =
                one.field != other.field && is_single(&one.field) && is_single(&other.field);
            if is_swapped { Fate::Broken } else { Fate::Same }
        }
        (Content::Kept, Content::Kept) => Fate::Same,
        (_, Content::Kept) => Fate::Partly,
        (Content::Sized(one), Content::Sized(other))
        | (Content::State(one), Content::State(other)) => fate(one, other),
        _ => Fate::Broken,
    };
    let at_the_end = match got.get(sent.len()..) {
        Some([]) => Fate::Same,
        Some(extra) if extra.iter().any(|token| !token.is_absent) => Fate::Broken,
        _ => Fate::Partly,
    };
    sent.iter().zip(got).map(of_pair).fold(at_the_end, Fate::max)
}

fn count_of(tokens: &[Token], field: &str) -> usize {
    tokens.iter().filter(|token| token.field == field).count()
}

/// Whether a break of this kind may have no value that shows it. Either it is found by names, or it
/// is a rule, or it needs a longer list or more distinct keys than the values here have.
fn may_not_show(change: &Change) -> bool {
    use Kind::*;
    let is_by_name = change.kind == FieldMoved
        || change.what.contains("moves the fields after it")
        || (change.kind == TagChanged && !change.what.contains('`'));
    let is_rare = matches!(change.kind, MaxChanged | PrefixChanged | UniquenessChanged);
    // A tag of 0 reads the same in either byte order.
    let is_byte_order = change.kind == TagChanged && change.what.contains("big_endian");
    is_by_name
        || is_rare
        || is_byte_order
        || change.kind == EmptyReadsAsDefault
        || change.what.ends_with("inside a `Delta`")
}

#[test]
fn the_verdict_matches_what_happens_to_values() {
    let (mut safe, mut broken, mut seen_to_break) = (0, 0, 0);
    for seed in seeds() {
        let mut generator = Generator::new(seed, true);
        (0..seed % 3).for_each(|_| generator.change());
        let (old, old_file) = (generator.protocol(), generator.schema.clone());
        (0..generator.rng.u8(1..=4)).for_each(|_| generator.change());
        let new = generator.protocol();
        if Codec::new(&old).is_err() || Codec::new(&new).is_err() {
            continue;
        }
        let changes = compare(&old, &new).unwrap();
        let (breaks, Generator { rng, schema, .. }) = (Breaks::of_all(&changes), &mut generator);
        let story = || format!("seed {seed}:\n{old_file:?}\n{schema:?}\n{changes:#?}");
        // The report tells the user not to send a new `unknown` variant.
        let sends_unknown = changes.iter().all(|change| change.kind != Kind::UnknownAdded);
        let links = [
            (breaks.old_to_new, Link { writer: &old, reader: &new, sends_unknown: true }),
            (breaks.new_to_old, Link { writer: &new, reader: &old, sends_unknown }),
        ];
        let mut worst = Fate::Same;
        for (is_called_break, link) in &links {
            let fate = link.worst_of(24, rng);
            assert!(*is_called_break || fate != Fate::Broken, "called safe, {}", story());
            *(if *is_called_break { &mut broken } else { &mut safe }) += 1;
            seen_to_break += usize::from(fate == Fate::Broken);
            worst = worst.max(fate);
        }
        let must_show = breaks != Breaks::NEITHER
            && !changes.iter().any(|change| change.is_break() && may_not_show(change));
        if must_show && worst == Fate::Same {
            let differs = links.iter().any(|(_, link)| link.worst_of(3000, rng) != Fate::Same);
            assert!(differs, "equal bytes called a break, {}", story());
        }
    }
    println!("{safe} directions called safe; {seen_to_break} of {broken} breaks seen in values");
    assert!(safe * 3 > broken && seen_to_break * 10 > broken * 7);
}

#[test]
fn changes_that_keep_the_bytes_are_never_a_break() {
    for seed in seeds() {
        let mut generator = Generator::new(seed, false);
        let (old, old_file) = (generator.protocol(), generator.schema.clone());
        (0..generator.rng.u8(1..=6)).for_each(|_| generator.change_keeping_bytes());
        let new = generator.protocol();
        for (one, other) in [(&old, &new), (&new, &old)] {
            let mut changes = compare(one, other).unwrap();
            // Each schema draws its own default values.
            changes.retain(|change| change.is_break() && change.kind != Kind::EmptyReadsAsDefault);
            assert!(
                changes.is_empty(),
                "seed {seed}:\n{old_file:?}\n{:?}\n{changes:#?}",
                generator.schema
            );
        }
        assert!(compare(&new, &new).unwrap().is_empty(), "seed {seed} differs from itself");
    }
}
