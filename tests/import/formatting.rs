//! The source against the real rustfmt, with its default settings.

use std::fs;
use std::process::Command;

use fastrand::Rng;
use netmsg_cli::import::{Source, import};

use crate::{SAMPLES, import_files, run};

fn assert_formatted(sources: impl Iterator<Item = String>) {
    let directory = tempfile::tempdir().unwrap();
    let write = |name: String, text: &str| {
        let path = directory.path().join(name);
        fs::write(&path, text).unwrap();
        path
    };
    let defaults = write("rustfmt.toml".into(), "");
    let files: Vec<_> =
        sources.enumerate().map(|(index, source)| write(format!("m{index}.rs"), &source)).collect();
    for edition in ["2021", "2024"] {
        let options = ["--check", "--edition", edition, "--config-path"];
        run(Command::new("rustfmt").args(options).arg(&defaults).args(&files));
    }
}

#[test]
fn the_samples_are_formatted() {
    assert_formatted(SAMPLES.iter().map(|(module, files)| import_files(files).to_rust(module)));
}

/// A name that ends in `serial`, so that it is distinct.
fn name(rng: &mut Rng, max_parts: usize, serial: usize) -> String {
    let parts = ["a", "b", "c", "d", "E", "F", "_", "港"];
    let name: String = (0..rng.usize(1..=max_parts)).map(|_| rng.choice(parts).unwrap()).collect();
    format!("{name}{serial}")
}

/// Its lines end on both sides of each column at which rustfmt starts to wrap.
fn random_protocol(rng: &mut Rng) -> String {
    let parts: Vec<_> = (0..rng.usize(1..=16)).map(|serial| name(rng, 3, serial)).collect();
    let (mut xml, mut types) = (String::new(), vec!["int".to_string(), "string".into()]);
    for serial in 0..12 {
        let (own, namespace) =
            (name(rng, 70, serial), parts[..rng.usize(..=parts.len())].join("."));
        let kind = ["enum", "data", "message"][serial % 3];
        xml += &format!(r#"<{kind} id="{serial}" name="{own}" namespace="{namespace}">"#);
        for serial in 0..rng.usize(..6) {
            let (field, number) = (name(rng, 70, serial), rng.i32(-1..4));
            let [one, other] = [(); 2].map(|()| &types[rng.usize(..types.len())]);
            let ty = rng.choice([one, "array", "list", "dic"]).unwrap();
            let attributes = format!(r#"type="{ty}" T="{one}" TKey="{one}" TValue="{other}""#);
            xml += &format!(r#"<field name="{field}" {attributes}>{number}</field>"#);
        }
        xml += &format!("</{kind}>");
        let full_name = format!("{namespace}.{own}").trim_start_matches('.').to_string();
        types.extend((kind != "message").then_some(full_name));
    }
    format!("<messages>{xml}</messages>")
}

#[test]
fn names_of_any_length_at_any_depth_are_formatted() {
    assert_formatted((0..100).map(|seed| {
        let xml = random_protocol(&mut Rng::with_seed(seed));
        import(&[Source::new("random.xml", xml.as_bytes())]).unwrap().to_rust("random")
    }));
}
