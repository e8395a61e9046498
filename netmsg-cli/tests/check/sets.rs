//! Changes to sets, ids, requests, constants, and the types that no set holds.

use netmsg::schema::Schema;
use netmsg::schema::model::{Constant, SchemaFile, Sender};
use netmsg::{Framing, HeaderField, HeaderInt};
use netmsg_cli::check::Kind::*;

use crate::declare::*;

#[test]
fn sets_and_ids() {
    let old = schema!({ a: i32 });
    let renamed = edited(&old, &[("\"Set\"", "\"Other\""), ("\"Msg\"", "\"Hello\"")]);
    finds(&old, &renamed, &[]);
    says(&old, &renamed, &[": the set is now named `Other`", "Hello(1): was named `Msg`"]);
    let reused = edited(&renamed, &[("\"i32\"", "\"u8\"")]);
    finds(&old, &reused, &[(FieldRetyped, BOTH), (IdReused, BOTH)]);
    finds(
        &old,
        &edited(&old, &[("\"id\": 1", "\"id\": 2")]),
        &[(IdRemoved, BOTH), (IdAdded, NEITHER)],
    );
    finds(&old, &edited(&old, &[("i32_le", "i32_be")]), &[(FramingChanged, BOTH)]);
    finds(&old, &edited(&old, &[("1048576", "4096")]), &[(MaxBodyChanged, TO_NEW)]);
    let mut empty = old.clone();
    empty.sets.get_mut("Set").unwrap().messages.clear();
    finds(&empty, &old, &[(IdAdded, NEITHER)]);
    finds(&old, &empty, &[(IdRemoved, TO_NEW)]);
}

#[test]
fn a_message_can_be_versioned_but_ids_cannot_be_swapped() {
    let old = set!([1 Login { name: String }]);
    let added = [(IdAdded, NEITHER)];
    finds(&old, &set!([1 LoginV1 { name: String }] [2 Login { token: u64 }]), &added);
    finds(&old, &set!([1 OldLogin { name: String }] [2 Login { name: String }]), &added);
    finds(&old, &set!([1 Legacy { name: String }] [2 Login { token: u64 }]), &added);
    let shifted = set!([1 Logout { name: String }] [2 Login { name: String }]);
    finds(&old, &shifted, &[(IdReused, BOTH), (IdAdded, NEITHER)]);
    finds(&set!([1 Buy {}] [2 Sell {}]), &set!([2 Buy {}] [1 Sell {}]), &[(IdReused, BOTH); 2]);
}

#[test]
fn a_retired_id_may_go_but_never_come_back() {
    let (both, mut one) = (set!([1 A {}] [2 B {}]), set!([1 A {}]));
    let forgotten = one.clone();
    one.format = 2;
    one.sets.get_mut("Set").unwrap().retired = vec![(0, 2)];
    finds(&both, &one, &[(IdRetired, NEITHER)]);
    finds(&one, &both, &[(IdReused, BOTH)]);
    says(&one, &forgotten, &[": id 2 is no longer `retired`, so nothing stops its reuse"]);
    one.sets.get_mut("Set").unwrap().retired = vec![(1, 2)];
    finds(&both, &one, &[(IdRemoved, TO_NEW)]);
}

#[test]
fn senders_and_spare_header_fields() {
    let with = |sender, spare: &[HeaderInt]| {
        let mut schema = SchemaFile { format: 2, ..schema!({}) };
        let set = schema.sets.get_mut("Set").unwrap();
        set.sender = sender;
        set.framing.header.extend(spare.iter().copied().map(HeaderField::Spare));
        schema
    };
    let client = with(Some(Sender::Client), &[]);
    same_bytes(&client, &with(None, &[]));
    finds(&client, &with(Some(Sender::Server), &[]), &[(SenderChanged, BOTH)]);
    let spare = with(None, &[HeaderInt::U8]);
    same_bytes(&spare, &spare);
    finds(&client, &spare, &[(FramingChanged, BOTH)]);
    finds(&spare, &with(None, &[HeaderInt::U16Le]), &[(FramingChanged, BOTH)]);
}

#[test]
fn requests_and_replies() {
    let old = set!(
        [1 (reply = Yes) Ask { #[msg(request_id)] id: u32, seat: u32 }]
        [2 Yes { #[msg(request_id)] id: u32 }]
        [3 No { #[msg(request_id)] id: u32 }]
    );
    finds(&old, &edited(&old, &[("\"Yes\"", "\"Sure\"")]), &[]);
    let other = edited(&old, &[("\"reply\": \"Yes\"", "\"reply\": \"No\"")]);
    finds(&old, &other, &[(ReplyChanged, BOTH)]);
    let unpaired = edited(&old, &[("\"reply\": \"Yes\",", "")]);
    finds(&old, &unpaired, &[(ReplyChanged, TO_NEW)]);
    let note = "Ask(1): now has the `reply` `Yes(2)`, which the shipped version does not promise";
    says(&unpaired, &old, &[note]);
    let moved = set!(
        [1 (reply = Yes) Ask { id: u32, #[msg(request_id)] seat: u32 }]
        [2 Yes { #[msg(request_id)] id: u32 }]
        [3 No { #[msg(request_id)] id: u32 }]
    );
    finds(&old, &moved, &[(ReplyChanged, BOTH)]);
}

#[test]
fn a_changed_constant_is_a_note() {
    let with = |constants: &[(&str, i128)]| {
        let constants = constants.iter().map(|&(name, it)| (name.into(), Constant::Integer(it)));
        SchemaFile { format: 2, constants: constants.collect(), ..schema!({}) }
    };
    let (old, new) = (with(&[("A", 1), ("B", 2), ("C", 3)]), with(&[("A", 1), ("B", 5), ("D", 3)]));
    same_bytes(&old, &new);
    says(&old, &new, &["B: the constant was 2, and is 5", "C: the constant was 3, and is not set"]);
}

/// The schema of a type that no set holds, and of the types inside it.
macro_rules! loose {
    ($root:ident: $($types:item)*) => {{
        $(#[derive(netmsg::NetData)] $types)*
        let mut schema = schema!({});
        schema.types.extend(file(Schema::new(Framing::ID_LEN).with_type::<$root>()).types);
        schema
    }};
}

#[test]
fn types_that_no_set_holds() {
    let old = loose!(Room: struct Room { name: String, map: Map } struct Map(u8););
    let swapped = loose!(Room: struct Room { map: Map, name: String } struct Map(u8););
    finds(&old, &swapped, &[(FieldMoved, BOTH); 2]);
    finds(&old, &edited(&old, &[("\"u8\"", "\"u16\"")]), &[(FieldRetyped, BOTH)]);
    // `from_slice` refuses bytes that are left over.
    let grown = loose!(Room: struct Room { name: String, map: Map, more: u8 } struct Map(u8););
    finds(&old, &grown, &[(GrownWithoutSized, BOTH)]);

    let rename = [("\"Room\"", "\"Lobby\""), ("\"Map\"", "\"Level\"")];
    same_bytes(&old, &edited(&old, &rename));
    finds(&old, &edited(&swapped, &rename), &[(TypeRemoved, BOTH)]);
    finds(&old, &schema!({}), &[(TypeRemoved, NEITHER)]);
    finds(&schema!({}), &old, &[]);

    let tree = loose!(A: struct A(u8, Vec<B>); struct B(Vec<A>););
    finds(&tree, &edited(&tree, &[("\"u8\"", "\"u16\"")]), &[(FieldRetyped, BOTH)]);
}
