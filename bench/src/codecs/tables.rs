use super::Column;
use crate::report::{figure, geometric_mean, row, table};

const PEERS: [&str; 5] = ["speedy", "wincode", "rkyv", "bitcode", "prost"];

pub fn print(columns: &[Column]) {
    let inline_names = ["netmsg + compact_str", "netmsg + arrayvec"];
    operation("Encode, ns", "encode", columns, &["netmsg"], &[]);
    operation(
        "Owned decode, ns",
        "owned",
        columns,
        &["netmsg", "netmsg, decode_into"],
        &inline_names,
    );
    operation("Borrowed decode, ns", "borrowed", columns, &["netmsg"], &[]);

    let size_row = |index: usize| {
        row(
            columns[0].sizes[index].0,
            columns.iter().map(|column| format!("{:.0}", column.sizes[index].1)),
        )
    };
    let workloads = Vec::from_iter(columns.iter().map(|column| column.workload));
    table("Bytes", &workloads, (0..columns[0].sizes.len()).map(size_row));
}

/// A row for each library, with the geometric mean of its time over the best peer's. `ours` also
/// show that ratio in each cell; `asides` ran on some workloads only, and get no mean.
fn operation(title: &str, operation: &str, columns: &[Column], ours: &[&str], asides: &[&str]) {
    let time = |column: &Column, library: &str| column.times.get(&format!("{operation} {library}"));
    let columns = Vec::from_iter(columns.iter().filter(|column| time(column, "netmsg").is_some()));
    let ratio = |column: &Column, library: &str| {
        let best = PEERS.iter().filter_map(|peer| time(column, peer)).fold(f64::INFINITY, f64::min);
        time(column, library).map(|time| time / best)
    };
    let libraries = ours.iter().chain(asides).chain(&PEERS);
    let rows = libraries
        .filter(|library| columns.iter().any(|column| time(column, library).is_some()))
        .map(|library| {
            let cells = columns.iter().map(|column| {
                match (time(column, library), ratio(column, library)) {
                    (Some(time), Some(ratio)) if !PEERS.contains(library) => {
                        format!("{} ({ratio:.2})", figure(time))
                    }
                    (time, _) => time.map(figure).unwrap_or_default(),
                }
            });
            let ratios: Option<Vec<_>> =
                columns.iter().map(|column| ratio(column, library)).collect();
            row(
                library,
                cells.chain([ratios
                    .map(|ratios| format!("{:.2}", geometric_mean(&ratios)))
                    .unwrap_or_default()]),
            )
        });
    let headings =
        Vec::from_iter(columns.iter().map(|column| column.workload).chain(["over the best peer"]));
    table(title, &headings, rows);
}
