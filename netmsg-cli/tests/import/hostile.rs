//! Files at and past the limits. Work that grew faster than the file would not finish here.

use netmsg::schema::model::SchemaFile;
use netmsg_cli::import::{Source, import};

use crate::{COURSE, imported, in_root, refusal};

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn a_file_past_a_limit_is_refused_in_a_few_words() {
    let entities = repeated(30, |n| format!("<!ENTITY e{} '&e{n};&e{n};'>", n + 1));
    let attributes = repeated(60_000, |n| format!(" a{n}=''"));
    let prefixes = repeated(60_000, |n| format!("<a xmlns:p{n}='u'>"));
    for (xml, cause) in [
        (format!("\n<!DOCTYPE m [<!ENTITY e0 'x'>{entities}]><m>&e30;</m>"), ":2: a DOCTYPE"),
        (in_root(&("<a>".repeat(100_000) + &"</a>".repeat(100_000))), ":2: `a` is not `enum`"),
        (in_root(&"<a>".repeat(2_000_000)), "more than 2000000 elements"),
        (in_root(&format!("<data{attributes}/>")), ":2: a tag has more than 64 attributes"),
        (in_root(&prefixes), ":2: more than 16 `xmlns:` attributes"),
        (" ".repeat((32 << 20) + 1), "larger than the limit of 32 MiB"),
        (in_root(&format!("<data name='{}'/>", "a".repeat(100_000))), "longer than 200 bytes"),
        (in_root(&format!("<data name='A' namespace='{}a'/>", "a.".repeat(16))), "16 deep"),
        (in_root(&format!("<{}>", "a".repeat(100_000))), "broken XML"),
        (in_root(&repeated(65_536, |n| format!("<message id='{n}' name='M{n}'/>"))), "65535"),
    ] {
        let said = refusal(xml);
        assert!(said.contains(cause) && said.len() < 400, "{cause}: {said}");
    }
}

#[test]
fn only_the_first_hundred_faults_are_listed() {
    let said = refusal(in_root(&"<data/>\n".repeat(100_000)));
    assert!(said.starts_with("error: 100000 faults\np.xml:2: "));
    assert!(said.ends_with("p.xml:101: this data has no `name`\nand 99900 more"));
}

#[test]
fn a_long_chain_of_types_that_double_in_size_is_imported() {
    let link = |n| {
        let fields = format!("<field name='a' type='T{0}'/><field name='b' type='T{0}'/>", n + 1);
        format!("<data name='T{n}'>{fields}</data>\n")
    };
    let ends = "<data name='T20000'><field name='a' type='byte'/></data>
        <message id='1' name='ChainMsg'><field name='a' type='T0'/></message>";
    let (schema, source) = imported(in_root(&(repeated(20_000, link) + ends)));
    assert_eq!(SchemaFile::from_json(&schema).unwrap().types.len(), 20_002);
    assert!(source.contains("Chain(Box<ChainMsg>),"));
}

#[test]
fn many_names_that_convert_alike_are_numbered() {
    let spelled = |n: usize| -> String {
        let gap = |bit: usize| if (n >> bit) & 1 == 1 { "__" } else { "_" };
        (0..15).flat_map(|bit| ["a", gap(bit)]).collect()
    };
    let fields = repeated(20_000, |n| format!("<field name='{}' type='int'/>", spelled(n)));
    let (_, source) = imported(in_root(&format!("<data name='A'>{fields}</data>")));
    assert!(source.contains("_a_20000: i32,"));
}

#[test]
fn a_damaged_file_is_imported_or_refused_with_its_place() {
    let (mut rng, mut imports) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..2_000 {
        let mut xml = COURSE.as_bytes().to_vec();
        let (from, to, len) = (rng.usize(..xml.len()), rng.usize(..xml.len()), rng.usize(..12));
        let copied: Vec<_> = xml[from..].iter().copied().take(rng.usize(..12)).collect();
        xml.splice(to..xml.len().min(to + len), copied);
        match import(&[Source::new("p.xml", &xml)]) {
            Ok(protocol) => {
                SchemaFile::from_json(&protocol.schema.to_json()).unwrap();
                assert!(protocol.to_rust("p").contains("pub enum Messages"));
                imports += 1;
            }
            Err(error) => assert!(error.to_string().contains("p.xml:"), "{error}"),
        }
    }
    assert!(imports > 50, "{imports}");
}
