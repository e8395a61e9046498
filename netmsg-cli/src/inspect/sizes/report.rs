//! Prints the sizes, in whole bytes that add up to the total.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::json;

use super::{Row, Sizes};
use crate::terminal::{Plain, write_line};
use crate::words::counted;

/// So that both tables fit on one screen.
const MESSAGE_ROWS: usize = 6;
const FIELD_ROWS: usize = 14;

const BAR_WIDTH: f64 = 20.0;

struct Line {
    name: String,
    count: Option<u64>,
    bytes: u64,
}

impl Sizes {
    /// Each row that has bits, with its bytes. The largest comes first.
    fn in_bytes(&self) -> Vec<(&Row, u64)> {
        let mut rows = Vec::from_iter(self.rows.iter().filter(|row| row.bits > 0));
        rows.sort_by_key(|row| row.root);
        // A row's odd bits are carried over to the next. Those of one message come to whole bytes.
        let mut bits = 0;
        let round = |row: &Row| {
            bits += row.bits;
            bits / 8 - (bits - row.bits) / 8
        };
        let mut rows = Vec::from_iter(rows.iter().copied().zip(rows.iter().copied().map(round)));
        rows.sort_by_key(|(row, bytes)| (Reverse(*bytes), &row.place));
        rows
    }

    fn total(&self) -> u64 {
        self.rows.iter().map(|row| row.bits).sum::<u64>() / 8
    }

    /// `None` if the input has no times.
    fn seconds(&self) -> Option<f64> {
        self.times
            .map(|(first, last)| (last - first).as_secs_f64())
            .filter(|seconds| *seconds > 0.0)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (total, seconds) = (self.total() as f64, self.seconds());
        self.in_bytes().into_iter().try_for_each(|(Row { place, root, count, .. }, bytes)| {
            let line = json!({
                "place": place, "message": self.rows[*root].place, "count": count, "bytes": bytes,
                "share": bytes as f64 / total, "bytes_per_second": seconds.map(|seconds| bytes as f64 / seconds),
            });
            write_line(out, &line)
        })
    }

    pub(in crate::inspect) fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return writeln!(out, "no frames found");
        }
        let (rows, mut by_root) = (self.in_bytes(), vec![0; self.rows.len()]);
        rows.iter().for_each(|(row, bytes)| by_root[row.root] += bytes);
        let line = |row: &Row, remark: &str, bytes| Line {
            name: row.place.clone() + remark,
            count: Some(row.count),
            bytes,
        };
        let mut messages = Vec::from_iter(
            self.roots.values().map(|root| line(&self.rows[*root], "", by_root[*root])),
        );
        messages.sort_by_key(|line| Reverse(line.bytes));
        self.write_lines("message", messages, MESSAGE_ROWS, out)?;
        writeln!(out)?;
        let is_message = |row: &Row| !row.place.contains(['.', '(']);
        let fields = rows
            .iter()
            .map(|(row, bytes)| line(row, if is_message(row) { " (headers)" } else { "" }, *bytes));
        self.write_lines("field", fields.collect(), FIELD_ROWS, out)?;
        let name =
            self.seconds().map_or("total".into(), |seconds| format!("total, in {seconds:.1} s"));
        self.write_row(&Line { name, count: None, bytes: self.total() }, false, out)
    }

    fn write_lines(
        &self,
        title: &str,
        mut lines: Vec<Line>,
        most: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if lines.len() > most {
            let rest = lines.split_off(most - 1);
            let bytes = rest.iter().map(|line| line.bytes).sum();
            lines.push(Line {
                name: format!("and {}", counted(rest.len(), "smaller row")),
                count: None,
                bytes,
            });
        }
        writeln!(
            out,
            "{:>11} {:>6} {:>9} {:>9}  {:20}  {title}",
            "bytes", "share", "bytes/s", "count", ""
        )?;
        lines.iter().try_for_each(|line| self.write_row(line, true, out))
    }

    fn write_row(
        &self,
        Line { name, count, bytes }: &Line,
        has_bar: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let share = *bytes as f64 / self.total() as f64;
        let rate =
            self.seconds().map_or("-".into(), |seconds| format!("{:.0}", *bytes as f64 / seconds));
        let count = count.map_or(String::new(), |count| count.to_string());
        let bar = "#".repeat(if has_bar { (share * BAR_WIDTH).round() as usize } else { 0 });
        writeln!(
            out,
            "{bytes:>11} {:>5.1}% {rate:>9} {count:>9}  {bar:20}  {}",
            100.0 * share,
            Plain(name)
        )
    }
}
