//! What export tells apart, and what it records beside the types.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{EncodeBody, EncodeError, MessageSet, ToFrame, Writer};
use serde_json::{Value, json};
use support::encodings::{self, Encodings};

fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
}

fn parsed(schema: Schema) -> Value {
    serde_json::from_str(&schema.to_json().unwrap()).unwrap()
}

fn type_names<T: EncodeBody>() -> Vec<String> {
    parsed(schema().with_type::<T>())["types"].as_object().unwrap().keys().cloned().collect()
}

fn refusal(schema: Schema) -> String {
    schema.to_json().unwrap_err().to_string()
}

#[derive(NetData)]
struct Page<T>(Vec<T>);

#[derive(NetData)]
struct Book<T>(Page<T>);

mod shop {
    #[derive(netmsg::NetData)]
    #[msg(rename = "Shop.Entry")]
    pub struct Entry(u32);
}

mod ranking {
    #[derive(netmsg::NetData)]
    #[msg(rename = "RankEntry")]
    pub struct Entry(String);
}

#[test]
fn an_argument_keeps_its_rust_name_unless_two_instances_would_clash() {
    assert_eq!(type_names::<Book<shop::Entry>>(), ["Book<Entry>", "Page<Entry>", "Shop.Entry"]);
    let apart = [
        "Book<RankEntry>",
        "Book<Shop.Entry>",
        "Page<RankEntry>",
        "Page<Shop.Entry>",
        "RankEntry",
        "Shop.Entry",
    ];
    assert_eq!(type_names::<(Book<shop::Entry>, Book<ranking::Entry>)>(), apart);
    assert_eq!(type_names::<(Book<ranking::Entry>, Book<shop::Entry>)>(), apart);
    assert_eq!(
        type_names::<(Page<[shop::Entry; 2]>, Page<[ranking::Entry; 2]>)>()[..2],
        ["Page<[RankEntry; 2]>", "Page<[Shop.Entry; 2]>"]
    );
}

trait Call {
    type Args;
}

/// Gives each type its own `Args`, all with one path, as two versions of a crate would have.
macro_rules! calls {
    ($($call:ty: $field:ty),*) => {$(
        const _: () = {
            #[derive(NetData)]
            pub struct Args($field);
            impl Call for $call {
                type Args = Args;
            }
        };
    )*};
}

calls!(u8: u8, i8: u8, String: String);

#[test]
fn two_types_with_one_path_are_refused_unless_they_are_alike() {
    type Args<T> = <T as Call>::Args;
    assert_eq!(type_names::<(Args<u8>, Args<i8>)>(), ["Args"]);
    let reason = "two different types with the path `core::export::_::Args` are both named `Args`: give one `#[msg(rename)]`";
    assert_eq!(refusal(schema().with_type::<(Args<u8>, Args<String>)>()), reason);
    assert_eq!(refusal(schema().with_type::<(Page<Args<u8>>, Page<Args<String>>)>()), reason);
}

#[test]
fn a_hand_written_set_compiles_with_the_schema_feature_and_is_refused_by_name() {
    struct ByHand;
    impl EncodeBody for ByHand {
        fn body_len(&self) -> usize {
            0
        }
        fn encode_body(&self, _: &mut Writer<'_>) -> Result<(), EncodeError> {
            Ok(())
        }
    }
    impl ToFrame for ByHand {
        fn id(&self) -> i32 {
            1
        }
        fn group(&self) -> i32 {
            0
        }
    }
    impl MessageSet for ByHand {}
    let error = refusal(schema().with_set::<ByHand>());
    assert!(error.ends_with("ByHand` does not list its messages: derive `MessageSet`"), "{error}");
}

#[test]
fn senders_retired_ids_constants_and_replies_are_recorded() {
    let file = parsed(encodings::schema());
    assert_eq!(file["format"], 2);
    assert_eq!(file["sets"]["Encodings"]["sender"], "client");
    assert_eq!(file["sets"]["Encodings"]["retired"], json!([[0, 10], [0, 11]]));
    assert_eq!(file["constants"]["WORLD_SEED"], json!({ "integer": u64::MAX }));
    assert_eq!(file["types"]["Question"]["reply"], "Answer");
    assert_eq!(file["types"]["Answer"]["shape"]["struct"][1]["request_id"], true);
    assert_eq!(
        parsed(schema().with_server_set::<Encodings>())["sets"]["Encodings"]["sender"],
        "server"
    );
}

#[test]
fn a_reply_is_exported_with_its_request_and_may_be_the_request_itself() {
    #[derive(NetMessage)]
    #[msg(id = 1, no_registry, reply = Self)]
    struct Ping(#[msg(request_id)] u32);
    assert_eq!(parsed(schema().with_type::<Ping>())["types"]["Ping"]["reply"], "Ping");
    assert_eq!(type_names::<encodings::Question>(), ["Answer", "Badge", "Question"]);
}

#[test]
fn a_repeated_or_infinite_constant_is_refused() {
    let twice = schema().with_const("RATE", 1).with_const("RATE", "one");
    assert_eq!(refusal(twice), "two constants are named `RATE`");
    assert!(refusal(schema().with_const("FAR", f32::INFINITY)).contains("FAR"));
}

#[test]
fn keys_that_change_no_byte_leave_the_format_at_1() {
    #[derive(NetData)]
    #[msg(big_endian, varint, utf16, tag = u8)]
    enum Bytes {
        Flag(bool, u8),
    }
    assert_eq!(parsed(schema().with_type::<Bytes>())["format"], 1);
}
