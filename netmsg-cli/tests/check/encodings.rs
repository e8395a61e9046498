//! Changes of encoding, and to the state of a `Delta`.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::time::Duration;

use glam::{Quat, Vec3};
use netmsg::schema::model::{SchemaFile, ShapeDef, Type};
use netmsg_cli::check::Kind::*;
use support::delta_zoo::versions;

use crate::declare::*;

#[test]
fn numbers() {
    let (plain, varint) = (schema!({ a: u32 }), schema!({ #[msg(varint)] a: u32 }));
    let big = schema!({ #[msg(big_endian)] a: u32 });
    says(&plain, &big, &["Msg(1).a: was `u32`, and is `big_endian u32`"]);
    for other in [big, varint.clone(), schema!({ #[msg(varint)] a: i32 })] {
        finds(&plain, &other, &[(FieldRetyped, BOTH)]);
    }
    finds(&varint, &schema!({ #[msg(varint)] a: u64 }), &[(FieldRetyped, TO_OLD)]);
    finds(&varint, &schema!({ #[msg(varint)] a: i64 }), &[(FieldRetyped, BOTH)]);
    finds(&plain, &schema!({ a: NonZeroU32 }), &[(FieldRetyped, TO_NEW)]);
    same_bytes(&schema!({ a: u8 }), &set!([1 (big_endian, varint) Msg { a: u8 }]));
    let tagged = schema!({ e: E } enum E { A, B });
    finds(&tagged, &schema!({ e: E } #[msg(big_endian)] enum E { A, B }), &[(TagChanged, BOTH)]);
}

#[test]
fn quantized_values() {
    let old = schema!({ #[msg(quantize(min = -5, max = 5, steps = 10))] a: Vec3 });
    same_bytes(&old, &schema!({ #[msg(quantize(min = -5, max = 5, steps = 10))] a: [f32; 3] }));
    let finer = edited(&old, &[("\"steps\": 10", "\"steps\": 20")]);
    let what = "was `quantize(min = -5, max = 5, steps = 10) f32`, \
        and is `quantize(min = -2.5, max = 2.5, steps = 20) f32`";
    says(&old, &finer, &[&format!("Msg(1).a: {what}")]);
    for (from, to, breaks) in [("-50", "-51", BOTH), (" 50", " 60", TO_OLD), (" 50", " 600", BOTH)]
    {
        finds(&old, &edited(&old, &[(from, to)]), &[(FieldRetyped, breaks)]);
    }
    let rotation = schema!({ #[msg(smallest_three)] a: Quat });
    same_bytes(&rotation, &schema!({ #[msg(smallest_three)] a: [f32; 4] }));
    finds(&rotation, &schema!({ a: Quat }), &[(FieldRetyped, BOTH)]);
}

#[test]
fn text_and_counts() {
    let old = schema!({ #[msg(len = u16, max = 100)] a: String });
    let big = schema!({ #[msg(len = u16, max = 100, big_endian)] a: String });
    says(&old, &big, &["Msg(1).a: its prefix was u16, and is big_endian u16"]);
    for len in ["u16_plus_one", "varint", "u8", "i32"] {
        finds(&old, &edited(&old, &[("u16", len)]), &[(PrefixChanged, BOTH)]);
    }
    finds(
        &old,
        &schema!({ #[msg(len = u16, max = 100, utf16)] a: String }),
        &[(FieldRetyped, BOTH)],
    );
    same_bytes(&old, &edited(&old, &[("u16", "i16")]));
    let [byte, varint] = ["u8", "varint"].map(|len| edited(&old, &[("u16", len)]));
    same_bytes(&byte, &varint);
    let [byte, varint] = [byte, varint].map(|it| edited(&it, &[("100\n", "128\n")]));
    finds(&byte, &varint, &[(PrefixChanged, BOTH)]);
    let sized = schema!({ d: D } #[msg(sized)] struct D;);
    finds(&sized, &schema!({ d: D } #[msg(sized = u16)] struct D;), &[(PrefixChanged, BOTH)]);
}

#[test]
fn standard_types() {
    same_bytes(&schema!({ a: Option<u8> }), &schema!({ a: Result<u8, ()> }));
    finds(
        &schema!({ a: Result<u8, i8> }),
        &schema!({ a: Result<i8, u8> }),
        &[(FieldRetyped, BOTH); 2],
    );
    same_bytes(&schema!({ a: SocketAddr }), &schema!({ host: IpAddr, port: u16 }));
    finds(&schema!({ a: Duration }), &schema!({ a: (u64, u32) }), &[(FieldRetyped, TO_OLD)]);
    let bytes = schema!({ a: [u8; 16] });
    same_bytes(&bytes, &with_first_field(bytes.clone(), |_| Type::Uuid));
}

fn with_first_field(mut schema: SchemaFile, retype: impl Fn(Type) -> Type) -> SchemaFile {
    let ShapeDef::Struct(fields) = &mut schema.types.get_mut("Msg").unwrap().shape else {
        panic!()
    };
    fields[0].ty = retype(fields[0].ty.clone());
    SchemaFile { format: 2, ..schema }
}

/// Makes the message's field a `Delta`, and all its structs `NetDelta`.
fn in_delta(schema: SchemaFile) -> SchemaFile {
    let mut schema = with_first_field(schema, |state| Type::Delta(state.into()));
    let structs = schema.types.values_mut().filter(|def| matches!(def.shape, ShapeDef::Struct(_)));
    structs.for_each(|def| def.delta = def.message.is_none());
    schema
}

#[test]
fn nothing_but_names_can_change_where_a_delta_compares_parts() {
    let sized = || schema!({ a: D } #[msg(sized)] struct D { b: u8 });
    let safe_elsewhere = [
        (sized(), schema!({ a: D } #[msg(sized)] struct D { b: u8, #[msg(default)] c: u8 })),
        (sized(), schema!({ a: D } #[msg(sized)] struct D { b: u8, #[msg(default)] c: () })),
        (sized(), schema!({ a: N } struct N(D); #[msg(sized)] struct D { b: u8 })),
        (schema!({ a: (u8, u8, u8) }), schema!({ a: ((u8, u8), u8) })),
        (schema!({ a: Option<u8> }), schema!({ a: Result<u8, ()> })),
    ];
    for (old, new) in safe_elsewhere {
        assert!(try_changes(&old, &new).unwrap().iter().all(|change| !change.is_break()));
        let (old, new) = (in_delta(old), in_delta(new));
        finds(&old, &new, &[(DeltaChanged, BOTH)]);
        finds(&new, &old, &[(DeltaChanged, BOTH)]);
    }
    let old = in_delta(sized());
    same_bytes(&old, &in_delta(schema!({ a: E } #[msg(sized)] struct E { z: Box<u8> })));
    let by_hand = edited(&old, &[("\"u8\"", "{\"opaque\": \"u8\"}")]);
    finds(&old, &by_hand, &[(DeltaChanged, BOTH)]);
    let whole = edited(&old, &[("\"delta\": true,", "")]);
    says(&old, &whole, &["Msg(1).a: its type no longer derives `NetDelta`, inside a `Delta`"]);
    finds(&old, &sized(), &[(FieldRetyped, BOTH)]);
}

#[test]
fn what_a_delta_sends_whole_follows_the_ordinary_rules() {
    let (old, new) = (file(versions::old::schema()), file(versions::new::schema()));
    for (old, new) in [(&old, &new), (&new, &old)] {
        let changes = try_changes(old, new).unwrap();
        assert!(changes.len() >= 4 && !changes.iter().any(|it| it.is_break()), "{changes:#?}");
    }

    let old = in_delta(schema!({ a: Vec<E> } enum E { A }));
    let new = in_delta(schema!({ a: Vec<E> } enum E { A, B }));
    finds(&old, &new, &[(VariantAdded, TO_OLD)]);
}

#[test]
fn a_sized_struct_in_a_delta_cannot_skip_the_end_of_its_last_field() {
    let old = schema!({ a: D } #[msg(sized)] struct D(E); enum E { A(u8) });
    let new = schema!({ a: D } #[msg(sized)] struct D(E); enum E { A(u8, u8) });
    finds(&old, &new, &[(GrownWithoutSized, TO_NEW)]);
    finds(&in_delta(old), &in_delta(new), &[(GrownWithoutSized, BOTH)]);
}

#[test]
fn a_key_in_a_delta_cannot_grow() {
    use std::collections::BTreeMap;

    let old = schema!({ a: BTreeMap<E, u8> }
        #[derive(PartialEq, Eq, PartialOrd, Ord)] #[msg(sized)] enum E { A(u8) });
    let new = schema!({ a: BTreeMap<E, u8> }
        #[derive(PartialEq, Eq, PartialOrd, Ord)] #[msg(sized)] enum E { A(u8, #[msg(default)] u8) });
    finds(&in_delta(old), &in_delta(new), &[(KeyGrown, TO_OLD)]);
}
