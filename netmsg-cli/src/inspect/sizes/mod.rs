//! `decode --sizes`: adds up where the bytes go. Each bit of each frame counts in exactly one row.

mod costs;
mod report;

use std::collections::BTreeMap;
use std::time::Duration;

use self::costs::Costs;
use super::event::{Event, Origin};
use super::reading::FollowedDelta;
use crate::codec::{Node, Step, Value};

/// A type that holds itself has no end of places. Past this many, a field counts in its parent's row.
const MAX_ROWS: usize = 10_000;

#[derive(Default)]
pub struct Sizes {
    rows: Vec<Row>,
    /// The rows of messages, and of other kinds of frame, by name.
    roots: BTreeMap<String, usize>,
    times: Option<(Duration, Duration)>,
}

/// A message or a field, without the fields in it.
struct Row {
    /// The names from the message down, such as `World.players.position`.
    place: String,
    root: usize,
    count: u64,
    bits: u64,
    /// For the name of each field in it, the variants that have one, and their rows.
    fields: BTreeMap<String, Vec<(Option<String>, usize)>>,
}

impl Sizes {
    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn add(&mut self, origin: Origin, event: &Event<'_>) {
        if origin.len == 0 {
            return;
        }
        if let Some(time) = origin.packet.map(|packet| packet.time) {
            self.times = Some(
                self.times.map_or((time, time), |(first, last)| (first.min(time), last.max(time))),
            );
        }
        let row = self.root(&match event {
            Event::Message(reading) => reading.message.name.into(),
            Event::Unknown { .. } => "(a message with an unknown id)".into(),
            Event::UnknownState { .. } => "(a synced state whose values are unknown)".into(),
            Event::Control(kind, _) => format!("(control frame: {kind})"),
            Event::Overhead(kind) => format!("({kind})"),
            Event::Loss(_) | Event::Encrypted | Event::Note(_) => {
                "(a frame that cannot be read)".to_owned()
            }
        });
        let mut in_fields = 0;
        if let Event::Message(reading) = event
            && let Ok(node) = &reading.result
        {
            let costs = reading.spent.as_deref().map_or(Costs::Ordinary, Costs::of);
            // A synced state did not send the bytes of a delta in it.
            let deltas = if reading.spent.is_some() { &[] } else { &reading.deltas[..] };
            in_fields = self.add_value(node, row, &costs, deltas);
        }
        self.rows[row].count += 1;
        self.rows[row].bits += (8 * origin.len as u64).saturating_sub(in_fields);
    }

    /// Adds a value's bits to `row` and to those of its fields, and returns their sum.
    fn add_value(
        &mut self,
        node: &Node<'_>,
        row: usize,
        costs: &Costs,
        deltas: &[FollowedDelta<'_>],
    ) -> u64 {
        let Some(span) = &node.span else { return 0 };
        let (total, mut inside) = (costs.bits_in(span), 0);
        if total == 0 {
            return 0;
        }
        if let Value::Delta(_) = node.value
            && let Ok(index) = deltas.binary_search_by_key(&span.start, |delta| delta.offset)
            && let Some(state) = &deltas[index].state
        {
            inside += self.add_value(state, row, &Costs::of(&deltas[index].spent), &[]);
        }
        for (step, child) in node.children() {
            let child_row = match step {
                Some(Step::Field { variant, name }) => self.field(row, variant, name),
                _ => row,
            };
            let bits = self.add_value(child, child_row, costs, deltas);
            self.rows[child_row].count += u64::from(bits > 0 && child_row != row);
            inside += bits;
        }
        self.rows[row].bits += total.saturating_sub(inside);
        total
    }

    fn root(&mut self, name: &str) -> usize {
        self.roots.get(name).copied().unwrap_or_else(|| {
            self.roots.insert(name.into(), self.rows.len());
            self.add_row(name.into(), self.rows.len())
        })
    }

    fn field(&mut self, parent: usize, variant: Option<&str>, name: &str) -> usize {
        let Row { place, root, fields, .. } = &self.rows[parent];
        if let Some((_, row)) =
            fields.get(name).into_iter().flatten().find(|field| field.0.as_deref() == variant)
        {
            return *row;
        }
        if self.rows.len() >= MAX_ROWS {
            return parent;
        }
        let place = [Some(place.as_str()), variant, Some(name)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(".");
        let row = self.add_row(place, *root);
        self.rows[parent]
            .fields
            .entry(name.into())
            .or_default()
            .push((variant.map(String::from), row));
        row
    }

    fn add_row(&mut self, place: String, root: usize) -> usize {
        self.rows.push(Row { place, root, count: 0, bits: 0, fields: BTreeMap::new() });
        self.rows.len() - 1
    }
}
