//! `PDL.xml`, as people write it.

use netmsg::schema::model::{SchemaFile, Type};

use crate::{COURSE, Project, imported, refusal, text};

const PDL: &str = include_str!("../../../tests/data/xml/pdl.xml");

/// The packets start on line 2.
fn in_pdl(packets: &str) -> String {
    format!("<PDL>\n{packets}\n</PDL>")
}

fn schema(packets: &str) -> SchemaFile {
    SchemaFile::from_json(&imported(in_pdl(packets)).0).unwrap()
}

#[test]
fn ids_count_in_order_and_the_prefix_chooses_the_set() {
    let names = ["S_B", "Login", "s_a", "C_A", "SP_Result", "Stop"];
    let schema = schema(&names.map(|name| format!("<packet name='{name}'></packet>")).concat());
    assert_eq!(names.map(|name| schema.types[name].message.unwrap().id), [1, 2, 3, 4, 5, 6]);
    assert_eq!(schema.sets["ServerMsg"].messages, ["S_B", "s_a"]);
    assert_eq!(schema.sets["ClientMsg"].messages, ["Login", "C_A", "SP_Result", "Stop"]);
}

#[test]
fn the_way_it_is_saved_changes_nothing() {
    let windows = format!("\u{feff}\r\n{}", PDL.replace('\n', "\r\n\r\n"));
    let capitals =
        ["packet", "list", "string", "sbyte"].iter().fold(PDL.to_string(), |xml, tag| {
            let upper = tag.to_uppercase();
            xml.replace(&format!("<{tag}"), &format!("<{upper}"))
                .replace(&format!("/{tag}>"), &format!("/{upper}>"))
        });
    let variants = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        capitals.replace("name", "Name").replace("PDL>", "pdl>").into_bytes(),
        PDL.replace("PDL>", "Packets>").replace("\"/>", " \" note='x' />").into_bytes(),
    ];
    let expected = imported(PDL);
    variants.iter().for_each(|xml| assert_eq!(imported(xml), expected));
}

#[test]
fn lists_of_one_name_share_a_type_only_if_their_fields_are_the_same() {
    let schema = schema(
        "<packet name='S_A'><list name='ship'><int name='id'/></list></packet>
        <packet name='S_B'><list name='Ship'><int name='id'/></list></packet>
        <packet name='S_C'><list name='ship'><long name='id'/></list></packet>
        <packet name='S_D'><list name='login'><int name='id'/></list></packet>
        <packet name='Login'></packet>",
    );
    let item =
        |packet: &str| schema.types[packet].fields().next().unwrap().ty.children()[0].clone();
    let expected = ["Ship", "Ship", "S_C_Ship", "S_D_Login"].map(|name| Type::Named(name.into()));
    assert_eq!(["S_A", "S_B", "S_C", "S_D"].map(item), expected);
}

#[test]
fn what_the_usual_generator_would_skip_is_named() {
    let nested = "<list name='a'>".repeat(100_000) + &"</list>".repeat(100_000);
    let in_packet = |fields: &str| format!("<packet name='A'>{fields}</packet>");
    for (packets, cause) in [
        (
            "<pacekt name='A'></pacekt>".into(),
            "`pacekt` is not `packet`. The usual generator skips",
        ),
        ("<packet></packet>".into(), "this packet has no `name`"),
        (in_packet("").repeat(2), "`A` is declared at p.xml:2 already"),
        (in_packet("<stirng name='a'/>"), "unknown type `stirng`"),
        (in_packet("<list name='a'><uint name='b'/></list>"), "unknown type `uint`"),
        (in_packet("<list name='a'><int/></list>"), "this int has no `name`"),
        (in_packet("<int name='a b'/>"), "`a b` is not a C# name"),
        (in_packet("<int name='a'/><bool name='a'/>"), "the field `a` is on line 2 already"),
        (in_packet("<int name='a'><int name='b'/></int>"), "a field holds no element"),
        (in_packet(&nested), "lists nest more than 16 deep"),
        (
            (0..65_536).map(|n| format!("<packet name='P{n}'/>")).collect(),
            "more than 65535 messages",
        ),
    ] {
        let said = refusal(in_pdl(&packets));
        assert!(said.starts_with("error: p.xml:2: ") && said.contains(cause), "{said}");
    }

    let xml = in_pdl("<packet name='A'/>\n<packet name='B'/>");
    let output = Project::with(&[("p.xml", xml.as_bytes())]).succeed(&["p.xml"]);
    let warnings: Vec<_> = text(&output.stderr).lines().collect();
    assert!(
        matches!(warnings[..], [only] if only.starts_with("warning: p.xml:2: the usual generator skips"))
    );
    assert_eq!(text(&output.stdout), "messages: 2, data: 0, enums: 0\n");
}

#[test]
fn it_is_imported_alone() {
    let project = Project::with(&[("a.xml", COURSE.as_bytes()), ("p.xml", PDL.as_bytes())]);
    let said = project.fail(&["a.xml", "p.xml", "--rust", "out.rs"]);
    assert_eq!(
        said,
        "error: p.xml:2: a PDL file numbers its packets from 1, so import it by itself"
    );
}
