//! Each fault gets its file, line and cause, and no output is written.

use crate::{COURSE, Project, in_root, refusal};

/// The one fault is on the last line of the declarations.
#[track_caller]
fn assert_fault(declarations: &str, cause: &str) {
    let (said, line) = (refusal(in_root(declarations)), 1 + declarations.lines().count());
    let is_named = said.starts_with(&format!("error: p.xml:{line}: ")) && said.contains(cause);
    assert!(is_named && said.lines().count() == 1, "{declarations}\n{said}");
}

#[test]
fn a_bad_field() {
    let others = "<data name='Crate' namespace='Harbor'/><message id='1' name='Ping'/>
        <data name='Ab'/><data name='AB'/>";
    for (field, cause) in [
        ("name='x' type='Vector3'", "field `x`: unknown type `Vector3`: no file given declares it"),
        ("name='x' type='list' T='double'", "unknown type `double`"),
        ("name='x' type='list' T='list'", "unknown type `list`"),
        ("name='x' type='int[]'", "unknown type `int[]`"),
        ("name='x' type='Crate'", "unknown type `Crate`: did you mean `Harbor.Crate`?"),
        ("name='x' type='ab'", "`ab` may be `Ab` or `AB`"),
        ("name='x' type='Ping'", "`Ping` is a message"),
        ("name='x' type='array'", "`array` needs its item type in `data` or `T`"),
        ("name='x' type='array' data='int' T='long'", "`data` and `T` disagree"),
        ("name='x' type='dic' Tkey='int'", "`dic` needs its value type in `TValue`"),
        ("name='x' type='dic' Tvalue='int'", "`dic` needs its key type in `TKey`"),
        ("name='x' type='enum'", "`enum` needs the enum's name"),
        ("name='x' type='enum' data='Ab'", "`Ab` is not an enum"),
        ("name='x' type='Owner'", "field `x` makes `Owner` contain itself"),
        ("name='x'", "this field has no `type`"),
        ("name='' type='int'", "this field has no `name`"),
        ("name='a b' type='int'", "`a b` is not a C# name"),
        ("name='x&quot;)]' type='int'", "is not a C# name"),
        ("name='a&#10;b&#x202e;' type='int'", "`a b\\u{202e}` is not a C# name"),
    ] {
        assert_fault(&format!("{others}<data name='Owner'>\n<field {field}/></data>"), cause);
    }
}

#[test]
fn a_bad_declaration() {
    for (declarations, cause) in [
        (
            "<message id='16' name='A'/>\n<message id='0x10' name='B' namespace='N'/>",
            "`N.B` repeats id 16, which `A` has at p.xml:2",
        ),
        ("<data name='A'/>\n<enum name='A'/>", "`A` is declared at p.xml:2 already"),
        ("<message name='A'/>", "this message has no `id`"),
        ("<message id='one' name='A'/>", "the id `one` is not a whole number"),
        ("<message id='--1' name='A'/>", "the id `--1` is not a whole number"),
        ("<message id='2147483648' name='A'/>", "the id `2147483648` does not fit in an int"),
        ("<message id='1' name='A' datatype='Login'/>", "`datatype` makes `Login` a protobuf body"),
        ("<mesage id='1' name='A'/>", "`mesage` is not `enum`, `data` or `message`"),
        ("<data/>", "this data has no `name`"),
        ("<data name='A.B'/>", "`A.B` is not a C# name"),
        ("<data name='A' namespace='N..M'/>", "`N..M` is not a C# namespace"),
        ("<data name='A'>\n<feild/></data>", "`feild` stands where only `field` may"),
        ("<enum name='E'><field name='A'><field/></field></enum>", "a field holds no element"),
        ("<enum name='E'><field name='A'/>\n<field name='A'/></enum>", "`A` is on line 2 already"),
        ("<enum name='E'><field name='A'>1.5</field></enum>", "`1.5` is not a whole number"),
        (
            "<enum name='E'><field name='A'>0x7fffffff</field>\n<field name='B'/></enum>",
            "the number of `B` does not fit in an int",
        ),
        (
            "<data name='A'><field name='b' type='B'/></data>
            <data name='B'><field name='a' type='A'/></data>",
            "field `a` makes `B` contain itself",
        ),
    ] {
        assert_fault(declarations, cause);
    }
}

#[test]
fn broken_xml() {
    assert_fault("<data name='A'>\n</enum>", "broken XML at column 1: expected 'data' tag");
    assert_fault("\n<data name=A/>", "broken XML at column 12");
    assert_fault("<data name='A' name='B'/>", "attribute 'name' is already defined");
    for (xml, start) in [
        ("", "error: p.xml:1: broken XML: the document does not have a root node"),
        ("\r\n\r\n<messages>\r\n<a></b>", "error: p.xml:4: broken XML at column 4"),
        ("\n\n<messages>\n<data/></messages>", "error: p.xml:4: this data has no `name`"),
        ("<messages>\n<data name='A'/>\n", "error: p.xml:2: broken XML: the root node was opened"),
        ("<Project/>", "error: p.xml:1: the root is `Project`, not `messages` or `message`"),
    ] {
        let said = refusal(xml);
        assert!(said.starts_with(start), "{said}");
    }
}

#[test]
fn one_run_names_the_faults_of_every_file() {
    let first = COURSE.replace("type=\"short\"", "type=\"shrot\"").replace(">300<", ">3OO<");
    let second = in_root("<message id='3001' name='DockMsg'/>");
    let project = Project::with(&[("a.xml", first.as_bytes()), ("b.xml", second.as_bytes())]);
    let said = project.fail(&["a.xml", "b.xml", "--rust", "out.rs"]);
    let starts = said.lines().map(|line| line.split(": ").next().unwrap());
    assert_eq!(starts.collect::<Vec<_>>(), ["error", "a.xml:13", "a.xml:24", "b.xml:2"]);
    assert!(said.starts_with("error: 3 faults\n"), "{said}");
    assert!(said.ends_with("which `Harbor.ShipMsg` has at a.xml:37"), "{said}");
}

#[test]
fn the_types_of_a_broken_file_are_not_reported_as_unknown_elsewhere() {
    let user = in_root("<data name='A'><field name='b' type='B'/></data>");
    let project = Project::with(&[("a.xml", user.as_bytes()), ("b.xml", b"<messages><data")]);
    let said = project.fail(&["a.xml", "b.xml"]);
    assert_eq!(said, "error: b.xml:1: broken XML: the root node was opened but never closed");
}

#[test]
fn a_file_that_cannot_be_read() {
    let said = Project::with(&[]).fail(&["missing.xml", "--rust", "out.rs"]);
    assert!(said.starts_with("error: cannot read missing.xml: "), "{said}");
}
