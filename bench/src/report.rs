//! Markdown tables.

pub fn table(title: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("| {title} | {} |", columns.join(" | "));
    println!("| --- |{}", " ---: |".repeat(columns.len()));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}

pub fn row(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}

/// Formats a number with about three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().filter(|limit| value < **limit).count();
    format!("{value:.decimals$}")
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}
