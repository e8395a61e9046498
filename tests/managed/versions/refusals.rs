//! What `with_shipped` refuses, and how it says so.

use netmsg::net::Config;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;

use super::game::{v0, v1, v2};

fn serve(current: &Schema, shipped: &[&Schema]) -> Result<Config, String> {
    let config = Config::new().with_schema(current).unwrap();
    let mut shipped = shipped.iter().map(|schema| schema.to_json().unwrap());
    shipped.try_fold(config, Config::with_shipped).map_err(|error| error.to_string())
}

/// Version 2.0 of the game, with every attribute forgotten.
mod forgetful {
    use netmsg::prelude::*;

    #[derive(NetData, Debug, PartialEq)]
    pub enum Kind {
        Barrel,
        Player,
    }

    #[derive(NetData, Debug, PartialEq)]
    pub struct Entity {
        id: u64,
        kind: Kind,
        health: u8,
        name: u32,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    pub struct World {
        entities: Vec<Entity>,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2, no_registry)]
    pub struct Move {
        x: i32,
        request: u32,
        z: i32,
    }

    sets!(Some("2.0"), [Move], [World]);
}

#[test]
fn every_fault_is_reported_at_once_with_its_place_and_remedy() {
    let error = serve(&forgetful::schema(), &[&v1::schema()]).unwrap_err();
    let expected = include_str!("refusal.txt");
    if std::env::var_os("NETMSG_UPDATE").is_some() {
        std::fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/versions/refusal.txt"),
            format!("{error}\n"),
        )
        .unwrap();
    }
    assert_eq!(Vec::from_iter(error.lines()), Vec::from_iter(expected.lines()));
}

/// The error of a version whose one message is `$new`, for one in which it was `$old`.
macro_rules! fault_of {
    ({ $($old:item)* } => { $($new:item)* }) => {{
        mod old { use super::*; $(#[derive(Debug, PartialEq)] $old)* sets!(Some("1"), [], [M]); }
        mod new { use super::*; $(#[derive(Debug, PartialEq)] $new)* sets!(Some("2"), [], [M]); }
        serve(&new::schema(), &[&old::schema()]).err().unwrap_or_default()
    }};
}

/// As `fault_of`, for a message with one field.
macro_rules! retyped {
    ($(#[$old_keys:meta])* $old:ty => $(#[$new_keys:meta])* $new:ty) => {
        fault_of!(
            { #[derive(NetMessage)] #[msg(id = 1, no_registry)] pub struct M { $(#[$old_keys])* it: $old } } =>
            { #[derive(NetMessage)] #[msg(id = 1, no_registry)] pub struct M { $(#[$new_keys])* it: $new } }
        )
    };
}

type Map<K> = std::collections::BTreeMap<K, u8>;

#[derive(NetData, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    x: u8,
}

#[derive(NetData, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayeredCell {
    x: u8,
    layer: u8,
}

#[test]
fn widened_is_needed_exactly_where_a_value_may_not_fit() {
    let fitting = [
        retyped!(u32 => u16),
        retyped!(f32 => i16),
        retyped!(f32 => #[msg(quantize(min = 0, max = 9, steps = 10))] f32),
        retyped!(String => #[msg(len = u32, utf16)] String),
        retyped!(Option<u8> => u8),
        retyped!(Vec<u8> => [u8; 3]),
        retyped!(Map<u32> => Map<u16>),
        retyped!(Map<Cell> => #[msg(widened)] Map<LayeredCell>),
    ];
    assert_eq!(fitting, [""; 8]);
    let overflowing = [
        retyped!(u16 => i16),
        retyped!(f32 => u32),
        retyped!(f32 => f64),
        retyped!(#[msg(quantize(min = 0, max = 9, steps = 10))] f32 => f32),
        retyped!(#[msg(smallest_three)] [f32; 4] => [f32; 4]),
        retyped!(#[msg(max = 8)] String => #[msg(max = 9)] String),
        retyped!(u8 => Option<u8>),
        retyped!(Map<u8> => Vec<(u8, u8)>),
        retyped!(Map<Cell> => Map<LayeredCell>),
    ];
    for error in overflowing {
        assert!(
            error.contains("M.it: ") && error.contains("write `#[msg(widened)]` on the field"),
            "{error}"
        );
    }
}

#[test]
fn values_in_attributes_must_fit_the_old_version() {
    let error = fault_of!(
        { #[derive(NetMessage)] #[msg(id = 1, no_registry)] pub struct M { hp: u8 } } =>
        { #[derive(NetMessage)] #[msg(id = 1, no_registry, removed(hp: u16 = 300))] pub struct M; }
    );
    assert!(
        error.contains(
            "M.hp: the shipped version cannot hold its `removed` value (300 does not fit `u8`)"
        ),
        "{error}"
    );
    let error = fault_of!(
        { #[derive(NetMessage)] #[msg(id = 1, no_registry)] pub enum M { A } } =>
        { #[derive(NetMessage)] #[msg(id = 1, no_registry)]
          pub enum M { A, #[msg(fallback = M::C)] B, #[msg(fallback = M::B)] C } }
    );
    assert!(
        error.contains(
            "M.B: the shipped version cannot hold its `fallback` (it leads back to itself)"
        ),
        "{error}"
    );
}

#[test]
fn a_delta_is_not_translated() {
    assert_eq!(retyped!(netmsg::Delta<Cell> => netmsg::Delta<Cell>), "");
    let error = retyped!(netmsg::Delta<Cell> => netmsg::Delta<LayeredCell>);
    assert!(error.contains("M.it: the state of its `Delta` has changed"), "{error}");
}

#[test]
fn the_server_must_be_able_to_tell_versions_apart() {
    let (current, old, raw) = (v2::schema(), v1::schema(), v0::schema());
    let alike = v1::schema().with_version("1.1");
    assert_eq!(serve(&current, &[&old, &alike, &old, &current, &raw]).err(), None);
    let same_name = serve(&current, &[&v1::schema().with_version("2.0")]).unwrap_err();
    assert!(same_name.contains("the current schema has the same version"), "{same_name}");
    let twice = serve(&current, &[&old, &v2::schema().with_version("1.0")]).unwrap_err();
    assert!(twice.contains("another shipped schema has the same version"), "{twice}");
    assert!(serve(&current, &[&raw, &raw]).unwrap_err().contains("no version either"));

    assert!(serve(&raw, &[&old]).unwrap_err().contains("`with_version`"));
    assert!(Config::new().with_shipped("{}").unwrap_err().to_string().contains("`with_schema`"));
    assert!(serve(&current, &[&old]).unwrap().with_schema(&current).is_err());
}

#[test]
fn a_change_of_framing_is_a_break() {
    let old = |framing| {
        Schema::new(framing).with_client_set::<v1::ClientMsg>().with_server_set::<v1::ServerMsg>()
    };
    let error = serve(&v2::schema(), &[&old(Framing::LEN_ID)]).unwrap_err();
    assert!(error.contains("ClientMsg: the header was"), "{error}");
    let error = serve(&v2::schema(), &[&old(Framing::ID_LEN.with_max_body(2 << 20))]).unwrap_err();
    assert!(error.contains("`max_body` was 2097152, and is 1048576"), "{error}");
    assert_eq!(serve(&v2::schema(), &[&old(Framing::ID_LEN.with_max_body(4096))]).err(), None);
}

#[test]
fn a_file_from_before_sets_had_senders_is_served() {
    #[derive(MessageSet)]
    enum Everything {
        World(v1::World),
        Move(v1::Move),
        Moved(v1::Moved),
        Wave(v1::Wave),
    }

    let by_name =
        Schema::new(Framing::ID_LEN).with_set::<v1::ClientMsg>().with_set::<v1::ServerMsg>();
    assert_eq!(serve(&v2::schema(), &[&by_name]).err(), None);
    let json = Schema::new(Framing::ID_LEN).with_set::<Everything>().to_json().unwrap();
    let as_saved = format!("\u{feff}{}\r\n", json.replace('\n', "\r\n"));
    assert_eq!(serve(&v2::schema(), &[]).unwrap().with_shipped(as_saved).err(), None);

    let unclear =
        by_name.to_json().unwrap().replace("ClientMsg", "Up").replace("ServerMsg", "Down");
    let error = serve(&v2::schema(), &[]).unwrap().with_shipped(unclear).unwrap_err().to_string();
    assert!(error.contains(r#"add `"sender": "client"` to that set"#), "{error}");
}

#[test]
fn the_attributes_change_no_byte_and_no_fingerprint() {
    mod plain {
        use super::*;
        #[derive(NetMessage, Debug, PartialEq)]
        #[msg(id = 1, no_registry)]
        pub enum M {
            A { x: u8 },
            B,
        }
        sets!(Some("1"), [M], [M]);
    }
    mod marked {
        use super::*;
        #[derive(NetMessage, Debug, PartialEq)]
        #[msg(id = 1, no_registry, removed(C))]
        pub enum M {
            #[msg(removed(y: Cell = Cell { x: 1 }, z), was = "Z")]
            #[msg(removed(type, "max-hp": u8 = 1), was = "Y")]
            A {
                #[msg(added, was = "w", widened)]
                x: u8,
            },
            #[msg(fallback = M::A { x: 2 })]
            B,
        }
        sets!(Some("1"), [M], [M]);
    }
    assert_eq!(plain::M::A { x: 3 }.to_frame(), marked::M::A { x: 3 }.to_frame());
    let [plain, marked] = [plain::schema(), marked::schema()]
        .map(|it| SchemaFile::from_json(&it.to_json().unwrap()).unwrap());
    assert_eq!(plain.version, marked.version);
    assert_ne!(plain.types, marked.types);
}

#[derive(NetData, Debug, PartialEq)]
pub struct Spawn(#[msg(skip)] (), Place);

#[derive(NetData, Debug, PartialEq)]
pub struct Place(LayeredCell);

#[derive(NetData, Debug, PartialEq)]
pub struct Target(Option<u32>);

#[test]
fn a_newtype_stands_for_its_value_unless_both_versions_have_it() {
    assert_eq!(
        [
            retyped!(Cell => Spawn),
            retyped!(Option<u32> => Target),
            retyped!(Option<Target> => Target)
        ],
        [""; 3]
    );
    let error = retyped!(Target => Option<Target>);
    assert!(
        error.contains("M.it: was `Target`, and is `Option<Target>`") && error.lines().count() == 2,
        "{error}"
    );
}

#[test]
fn a_message_that_has_moved_to_another_id_is_a_fault() {
    macro_rules! version {
        ($module:ident, $(#[$keys:meta])* $($name:ident = $id:literal),*) => {
            mod $module {
                use netmsg::prelude::*;
                $(#[derive(NetMessage, Debug, PartialEq)] #[msg(id = $id, no_registry)] pub struct $name(u8);)*
                sets!(Some(stringify!($module)), $(#[$keys])* [$($name),*], []);
            }
        };
    }
    version!(old, Buy = 1, Sell = 2);
    version!(swapped, Buy = 2, Sell = 1);
    version!(shifted, Buy = 1, Look = 2, Sell = 3);
    version!(renamed, Purchase = 1, SellV1 = 2, Sell = 3);
    version!(
        retired,
        #[msg(retired = [2])]
        #[msg(retired = [9])]
        Buy = 1,
        Sell = 3
    );
    let error = |schema| serve(&schema, &[&old::schema()]).err().unwrap_or_default();
    assert!(error(swapped::schema()).contains("Buy(1): has moved to id 2"));
    assert!(error(shifted::schema()).contains("Sell(2): has moved to id 3"));
    assert_eq!([error(renamed::schema()), error(retired::schema())], [""; 2]);
}
