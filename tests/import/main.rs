//! The Rust that `netmsg import` writes. imported/ holds its output, so that building and linting
//! this test builds and lints that. `NETMSG_UPDATE=1 cargo test -p import-tests` writes it again.

#[rustfmt::skip]
#[path = "imported/odd.rs"]
mod odd;
#[rustfmt::skip]
#[path = "imported/empty.rs"]
mod empty;
#[rustfmt::skip]
#[path = "imported/protocol.rs"]
mod protocol;
#[rustfmt::skip]
#[path = "imported/fleet.rs"]
mod fleet;
#[rustfmt::skip]
#[path = "imported/odd_pdl.rs"]
mod odd_pdl;

mod csharp;
mod formatting;
mod golden;
mod names;
mod pdl;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use netmsg::Framing;
use netmsg::schema::Schema;
use netmsg_cli::import::{Imported, Source, import};

const AWKWARD: &[&str] = &["import/xml/awkward.xml", "import/xml/awkward-shared.xml"];
const EMPTY: &[&str] = &["import/xml/empty.xml"];
const COURSE: &[&str] = &["data/xml/course.xml"];
const PDL: &[&str] = &["data/xml/pdl.xml"];
const AWKWARD_PDL: &[&str] = &["import/xml/awkward-pdl.xml"];
/// Each module of imported/, and its files.
const SAMPLES: [(&str, &[&str]); 5] = [
    ("odd", AWKWARD),
    ("empty", EMPTY),
    ("protocol", COURSE),
    ("fleet", PDL),
    ("odd_pdl", AWKWARD_PDL),
];

fn in_tests(path: &str) -> PathBuf {
    support::in_repository("tests").join(path)
}

fn import_files(paths: &[&str]) -> Imported {
    let read = |path: &&str| Source::new(path, &fs::read(in_tests(path)).unwrap());
    import(&paths.iter().map(read).collect::<Vec<_>>()).unwrap()
}

/// What a command that must succeed has printed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

#[test]
fn the_committed_source_is_current() {
    for (module, files) in SAMPLES {
        let path = in_tests(&format!("import/imported/{module}.rs"));
        let fresh = import_files(files).to_rust(module);
        if env::var_os("NETMSG_UPDATE").is_some() {
            fs::write(&path, &fresh).unwrap();
        }
        assert_eq!(fs::read_to_string(path).unwrap(), fresh, "run with NETMSG_UPDATE=1");
    }
}

#[test]
fn every_spelling_gives_the_same_source_and_the_schema_that_it_exports() {
    let exported = Schema::new(Framing::ID_LEN).with_set::<protocol::Messages>().to_json().unwrap();
    for name in ["course", "capital-keys", "spelled-out", "windows", "extra-attributes"] {
        let imported = import_files(&[&format!("data/xml/{name}.xml")]);
        assert_eq!(imported.schema.to_json(), exported, "{name}");
        assert_eq!(imported.to_rust("protocol"), include_str!("imported/protocol.rs"), "{name}");
    }
}

#[test]
fn the_header_of_the_source_says_how_to_export_the_same_schema() {
    macro_rules! export_and_spell {
        ($($call:tt)*) => { ($($call)*, stringify!($($call)*)) };
    }
    use odd::*;
    let (schema, spelled) = export_and_spell!(
        Schema::new(Framing::ID_LEN)
            .with_set::<Messages2>()
            .with_type::<awkward::Default_>()
            .with_type::<lobby::lobby::Inner>()
            .with_type::<lobby::Outer>()
            .with_type::<netmsg_::Unsent>()
            .with_type::<rustfmt_::Unsent>()
    );
    let imported = import_files(AWKWARD);
    assert_eq!(schema.to_json().unwrap(), imported.schema.to_json());

    let source = imported.to_rust("odd");
    let header: String = source.lines().filter_map(|line| line.strip_prefix("//  ")).collect();
    let squeezed = |text: &str| text.replace(char::is_whitespace, "");
    assert_eq!(squeezed(&header), squeezed(spelled));
}

#[test]
fn a_root_with_no_declarations_gives_an_empty_set() {
    let exported = Schema::new(Framing::ID_LEN).with_set::<empty::Messages>().to_json().unwrap();
    assert_eq!(import_files(EMPTY).schema.to_json(), exported);
}

#[test]
fn the_order_of_the_files_changes_nothing() {
    let (forward, backward) = (import_files(AWKWARD), import_files(&[AWKWARD[1], AWKWARD[0]]));
    assert_eq!(forward.schema, backward.schema);
    assert_eq!(forward.to_rust("odd"), backward.to_rust("odd"));
}

#[test]
fn the_guide_shows_what_its_xml_gives() {
    let guide =
        [include_str!("../../docs/migrating.md"), include_str!("../../docs/import.md")].concat();
    for section in ["## 1. Import the XML", "## PDL.xml"] {
        let text = guide.split_once(section).unwrap().1;
        let block = |tag| text.split_once(tag).unwrap().1.split_once("```").unwrap().0;
        let imported = import(&[Source::new("game.xml", block("```xml\n").as_bytes())]).unwrap();
        let source = imported.to_rust("protocol");
        assert_eq!(block("```rust\n"), source.split_once("\n\n").unwrap().1);
    }
}
