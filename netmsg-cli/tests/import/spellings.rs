//! Files that differ and mean the same.

use crate::{COURSE, Project, imported, in_root, refusal, text};

#[test]
fn how_a_file_was_saved_or_typed_changes_nothing() {
    let respelled = |pairs: &[(&str, &str)]| {
        let replace = |xml: String, (old, new): &(&str, &str)| {
            assert!(xml.contains(old), "{old}");
            xml.replace(old, new)
        };
        pairs.iter().fold(COURSE.into(), replace).into_bytes()
    };
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{COURSE}").encode_utf16().flat_map(to_bytes).collect()
    };
    let variants = [
        format!("\u{feff}\r\n\r\n{COURSE}\n\n").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        respelled(&[("\n", "\r\n\r\n")]),
        respelled(&[("\n", "\r")]),
        respelled(&[("UTF-8", "GB2312")]),
        respelled(&[("\"", "'")]),
        respelled(&[("\"int\"", "\"INT\""), ("\"string\"", "\"String\""), ("\"dic\"", "\"Dic\"")]),
        respelled(&[("\"array\"", "\"Array\""), ("\"enum\"", "\"ENUM\"")]),
        respelled(&[("T=\"CrateData", "T=\"cratedata"), ("Harbor.CrateData", "HARBOR.crateData")]),
        respelled(&[("<field", "<Field"), ("</field", "</Field"), (" name=", " Name=")]),
        respelled(&[("\"int\"", "\" int \""), ("\"3001\"", "\" 0xBB9 \"")]),
        respelled(&[(">300<", "><!-- 5 min -->\n 0x12C <"), (">10<", ">1<!-- 2 -->0<")]),
        respelled(&[(">300<", "><![CDATA[+3_00]]><"), (">10<", ">0b1010<"), (">-1<", ">- 01<")]),
        respelled(&[("<messages>", "<messages xmlns='urn:game' xmlns:xsi='urn:xsi'>")]),
    ];
    let clean = imported(COURSE);
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(imported(variant), clean, "variant {index}");
    }
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let xml = in_root("<data name='Ship'/>\n<!-- 港口 -->");
    let cause = "the file is not UTF-8 (it may be GBK, or UTF-16 without a byte order mark): \
        save it as UTF-8";
    assert_eq!(refusal(encoding_rs::GBK.encode(&xml).0), format!("error: p.xml:3: {cause}"));
    let unmarked: Vec<_> = COURSE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(refusal(unmarked), format!("error: p.xml:1: {cause}"));
}

#[test]
fn a_name_is_found_in_the_nearest_namespace_and_then_in_any_letter_case() {
    let (_, source) = imported(in_root(
        "<data name='Item'/><data name='Item' namespace='A'/><data name='item' namespace='A.B'/>
        <data name='List'/><data name='Float'/>
        <data name='User' namespace='A.B'>
            <field name='exact' type='Item'/><field name='any' type='ITEM'/>
            <field name='partial' type='B.item'/>
            <field name='own' type='Float'/><field name='scalar' type='float'/>
            <field name='data' type='List'/><field name='list' type='List' T='List'/>
        </data>",
    ));
    let lines = source.lines().map(str::trim).filter(|line| line.ends_with(','));
    let expected = [
        "pub exact: super::Item,",
        "pub any: Item,",
        "pub partial: Item,",
        "pub own: super::super::Float,",
        "pub scalar: f32,",
        "pub data: super::super::List,",
        "pub list: Vec<super::super::List>,",
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn what_is_left_out_gets_a_warning() {
    let aliased = in_root("<enum name='E'><field name='A'/>\n<field name='B'>A</field></enum>");
    let project = Project::with(&[("a.xml", aliased.as_bytes()), ("b.xml", b"<messages/>")]);
    let output = project.succeed(&["a.xml", "b.xml"]);
    assert_eq!(text(&output.stdout), "messages: 0, data: 0, enums: 1\n");
    assert_eq!(
        text(&output.stderr),
        "warning: a.xml:3: `B` repeats the number of `A`, so it is a constant in the Rust, and the \
         schema and the C# have only `A`\nwarning: b.xml:1: the file declares nothing\n"
    );
}

#[test]
fn a_misspelt_namespace_gets_a_warning() {
    let xml = in_root("<data name='A' NamePsace='Game' type='Inside'/>");
    let output = Project::with(&[("a.xml", xml.as_bytes())]).succeed(&["a.xml"]);
    let warning = "warning: a.xml:2: `NamePsace` is ignored: did you mean `namespace`?\n";
    assert_eq!(text(&output.stderr), warning);
}
