//! The command's work on XML and schema files.

use netmsg::schema::model::SchemaFile;
use netmsg_cli::check::compare;
use netmsg_cli::codec::Codec;
use netmsg_cli::generate::csharp::{Options, generate};
use netmsg_cli::import::{self, Source};
use netmsg_cli::inspect::{Catalog, Event, Filter, read_input};
use netmsg_cli::model::Protocol;
use serde_json::{Value, json};

use crate::tables::{Growth, Heap, KIB, MIB, Refusals};

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn imported(xml: &str) -> anyhow::Result<import::Imported> {
    import::import(&[Source::new("game.xml", xml.as_bytes())])
}

fn in_root(entries: &str) -> String {
    format!("<messages>\n{entries}</messages>")
}

fn message(id: usize, fields: &str) -> String {
    format!("<message id='{id}' name='M{id}' namespace='Game'>{fields}</message>\n")
}

/// A schema whose message is `T0`, and in which `Tn` has fields of the types `fields(n)`.
fn with_types(count: usize, fields: impl Fn(usize) -> Vec<Value>) -> String {
    let header = json!([{"id": "i32_le"}, {"len": "i32_le"}]);
    let framing = json!({"header": header, "len_covers": "body", "max_body": MIB});
    let sets = json!({"Set": {"framing": framing, "messages": ["T0"]}});
    let mut schema = json!({"format": 1, "sets": sets});
    for index in 0..=count {
        let types = if index < count { fields(index) } else { Vec::new() };
        let field = |(at, ty)| json!({"name": format!("f{at}"), "type": ty});
        let fields = Value::from_iter(types.into_iter().enumerate().map(field));
        schema["types"][format!("T{index}")] = json!({"shape": {"struct": fields}});
    }
    schema["types"]["T0"]["message"] = json!({"id": 1});
    schema.to_string()
}

fn named(index: usize) -> Value {
    json!({"named": format!("T{index}")})
}

fn parsed(json: &str) -> Protocol {
    Protocol::from_json(json).unwrap()
}

pub fn refusals(table: &mut Refusals) {
    schema_refusals(table);
    xml_refusals(table);
}

fn schema_refusals(table: &mut Refusals) {
    let boxes = "{\"box\":".repeat(100_000) + "\"u8\"" + &"}".repeat(100_000);
    let json = with_types(1, |_| vec![json!("deep")]).replace("\"deep\"", &boxes);
    let case = ["schema: JSON depth", "a type in 100,000 boxes", "recursion limit"];
    table.add(case, MIB, || Protocol::from_json(&json));

    let chain = parsed(&with_types(10_000, |n| vec![named(n + 1)]));
    let case = ["schema: nested values", "a chain of 10,000 types", "limit of 600"];
    table.add(case, 4 * MIB, || Codec::new(&chain).map(drop));

    let file = SchemaFile::from_json(&with_types(90, |n| vec![named(n + 1); 2])).unwrap();
    let doubling = Protocol::new(&file).unwrap();
    let case = ["schema: values", "90 types, each twice the next", "takes no bytes"];
    table.add(case, MIB, || Codec::new(&doubling).map(drop));
    let case = ["schema: size of a C# value", "the same", "bytes of memory"];
    table.add(case, MIB, || generate(&file, &Options::default()));

    // Each type of one ring meets each of the other, since their lengths share no factor.
    let ring = |len| parsed(&with_types(len, |n| vec![json!({"box": named((n + 1) % len)})]));
    let (old, new) = (ring(1000), ring(1001));
    let case = ["schema: steps of `check`", "rings of 1,000 and 1,001 types", "too many ways"];
    table.add(case, 256 * MIB, || compare(&old, &new));

    let units = json!({"list": {"item": "unit", "len": "u32"}});
    let schema = parsed(&with_types(1, |_| vec![units.clone()]));
    let (codec, message) = (Codec::new(&schema).unwrap(), schema.sets[0].messages[0]);
    let case = ["`decode`: memory", "4 billion items of no bytes", "memory limit"];
    table.add(case, 256 * MIB, || {
        codec.decode(message, &[0xff; 4]).map_err(|it| it.reason().to_owned())
    });

    let lists = json!({"list": {"item": {"array": {"item": "unit", "count": 1000}}, "len": "u32"}});
    let schema = parsed(&with_types(1, |_| vec![lists.clone()]));
    let (codec, message) = (Codec::new(&schema).unwrap(), schema.sets[0].messages[0]);
    let body = 1_000_000u32.to_le_bytes();
    let case = ["`decode`: values", "a million arrays of a thousand `()`", "holds more than"];
    table
        .add(case, 256 * MIB, || codec.decode(message, &body).map_err(|it| it.reason().to_owned()));
}

fn xml_refusals(table: &mut Refusals) {
    let mut add = |case, most_heap, xml: String| table.add(case, most_heap, || imported(&xml));

    add(["XML: file size", "33 MiB", "limit of 32 MiB"], 16 * KIB, " ".repeat(33 * MIB));
    let entities = repeated(30, |n| format!("<!ENTITY e{} '&e{n};&e{n};'>", n + 1));
    let xml = format!("<!DOCTYPE m [<!ENTITY e0 'x'>{entities}]><m>&e30;</m>");
    add(["XML: `DOCTYPE`", "entities that double 30 times", "DOCTYPE"], 16 * KIB, xml);
    let case = ["XML: elements", "8 million, in 31 MiB", "2000000 elements"];
    add(case, 256 * MIB, in_root(&"<a/>".repeat(8_000_000)));
    let xml = in_root(&format!("<data{}/>", repeated(100_000, |n| format!(" a{n}=''"))));
    add(["XML: attributes", "100,000 in one tag", "64 attributes"], 2 * MIB, xml);
    let xml = in_root(&repeated(100_000, |n| format!("<a xmlns:p{n}='u'>")));
    add(["XML: `xmlns:`", "100,000", "16 `xmlns:`"], 4 * MIB, xml);
    let xml = in_root(&format!("<data name='{}'/>", "a".repeat(MIB)));
    add(["XML: name", "1 MiB", "200 bytes"], 4 * MIB, xml);
    let xml = in_root(&format!("<data name='A' namespace='{}a'/>", "a.".repeat(90)));
    add(["XML: namespace", "91 levels", "16 deep"], 16 * KIB, xml);
    let xml = in_root(&repeated(100_000, |id| message(id, "")));
    add(["XML: messages", "100,000", "65535"], 256 * MIB, xml);
}

const FIELDS: &str = "<field name='id' type='int'/><field name='name' type='string'/>\
    <field name='scores' type='list' T='short'/>";

/// A protocol in each of its forms, with a frame of each message.
struct Game {
    size: usize,
    xml: String,
    json: String,
    file: SchemaFile,
    schema: Protocol,
    /// The same, with each `i32` widened.
    changed: Protocol,
    frames: Vec<u8>,
}

impl Game {
    /// Each message's body is `body_len` zeros.
    fn new(size: usize, entries: &str, body_len: usize) -> Self {
        let xml = in_root(entries);
        let file = imported(&xml).unwrap().schema;
        let json = file.to_json();
        let schema = parsed(&json);
        let changed = parsed(&json.replace("\"type\": \"i32\"", "\"type\": \"i64\""));
        let mut frames = Vec::new();
        for message in schema.types.iter().filter_map(|def| def.message) {
            frames.extend([message.key.id, body_len as i32].map(i32::to_le_bytes).concat());
            frames.resize(frames.len() + body_len, 0);
        }
        Self { size, xml, json, file, schema, changed, frames }
    }

    /// Each message holds a list of ten types of data, one inside the next.
    fn of_types(count: usize) -> Self {
        let entry = |n: usize| {
            let next = format!("<field name='next' type='list' T='D{}'/>", n + 1);
            match n % 10 {
                0 => message(n, &format!("{FIELDS}{next}")),
                9 => format!("<data name='D{n}' namespace='Game'>{FIELDS}</data>\n"),
                _ => format!("<data name='D{n}' namespace='Game'>{FIELDS}{next}</data>\n"),
            }
        };
        Self::new(count, &repeated(count, entry), 12)
    }

    fn of_messages(count: usize) -> Self {
        Self::new(count, &repeated(count, |id| message(id, FIELDS)), 10)
    }

    fn of_fields(count: usize) -> Self {
        let fields = repeated(count, |n| format!("<field name='f{n}' type='int'/>"));
        Self::new(count, &message(1, &fields), 4 * count)
    }

    fn import(&self) -> usize {
        let protocol = imported(&self.xml).unwrap();
        assert!(protocol.schema.to_json() == self.json);
        assert!(protocol.to_rust("game").contains("pub enum Messages"));
        self.size
    }

    fn read(&self) -> usize {
        assert_eq!(parsed(&self.json).types.len(), self.schema.types.len());
        self.size
    }

    fn generate(&self) -> usize {
        let package = generate(&self.file, &Options::default()).unwrap();
        let classes = package.files.keys().filter(|path| path.contains("/Game."));
        assert_eq!(classes.count(), self.schema.types.len());
        self.size
    }

    /// Each unit of size has one `i32`.
    fn check(&self) -> usize {
        compare(&self.schema, &self.changed).unwrap().len()
    }

    fn decode(&self) -> usize {
        let (catalog, mut decoded) = (Catalog::new(&self.schema, None).unwrap(), 0);
        read_input(&catalog, &Filter::default(), &mut &self.frames[..], &mut |_, event| {
            decoded += usize::from(matches!(event, Event::Message(it) if it.result.is_ok()));
            Ok(())
        })
        .unwrap();
        assert_eq!(decoded, self.schema.sets[0].messages.len());
        self.size
    }
}

type Job = fn(&Game) -> usize;

const JOBS: [(&str, Job); 5] = [
    ("`import`", Game::import),
    ("read and validate", Game::read),
    ("`gen csharp`", Game::generate),
    ("`check`", Game::check),
    ("`decode` each message", Game::decode),
];

type Maker = fn(usize) -> Game;

const SHAPES: [(&str, Maker); 3] =
    [("types", Game::of_types), ("messages", Game::of_messages), ("fields", Game::of_fields)];

pub fn growth(table: &mut Growth) {
    for (what, make) in SHAPES {
        for (job, run) in JOBS {
            table.add((&format!("{what} in a schema: {job}"), 1_000, Heap::Linear), make, run);
        }
    }
}
