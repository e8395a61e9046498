//! Every link in the Markdown files leads to a file, and to a heading if it names one.

use std::fs;
use std::path::{Path, PathBuf};

use support::in_repository;

fn pages() -> Vec<PathBuf> {
    let listing =
        |folder| fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let example_readmes = listing("examples").map(|example| example.join("README.md"));
    let candidates = listing("").chain(listing("docs")).chain(example_readmes);
    candidates
        .filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "md"))
        .collect()
}

/// The page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub and rustdoc give to a heading.
fn anchor_of(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_match =
        |line: &str| line.starts_with('#') && anchor_of(line.trim_start_matches('#')) == anchor;
    prose(page).lines().any(is_match)
}

#[test]
fn no_link_is_broken() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = prose(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let linked = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !linked.exists() || !(anchor.is_empty() || has_heading(&linked, anchor)) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn no_page_but_the_wire_format_is_long() {
    for page in pages().iter().filter(|page| !page.ends_with("wire-format.md")) {
        assert!(fs::read_to_string(page).unwrap().lines().count() <= 250, "{}", page.display());
    }
}

#[test]
fn the_first_page_lists_every_other() {
    let first_page = fs::read_to_string(in_repository("docs/README.md")).unwrap();
    for entry in fs::read_dir(in_repository("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name == "README.md" || first_page.contains(&format!("]({name})")), "{name}");
    }
}
