//! Sets, tables and routers.

use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, RegistryErrorKind, Router, UnknownFrame};

use crate::{PlayerMsg, alice, framed, only_frame};
use support::zoo::Zoo;

macro_rules! messages {
    ($($name:ident($($key:tt)*);)*) => {$(
        #[derive(NetMessage, Debug, PartialEq)]
        #[msg($($key)*)]
        struct $name(u8);
    )*};
}

messages! {
    Global(id = 1);
    Login(id = 1, registry = "to_server");
    Grouped(id = 1, group = 2, registry = "to_server");
    Welcome(id = 1, registry = "to_client");
    Both(id = -2, registry = ["to_server", "to_client"]);
    Apple(id = 3, registry = "clash");
    Pear(id = 3, registry = "clash");
}

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 4)]
struct Say<'a>(&'a str);

#[derive(MessageSet, Debug, PartialEq)]
enum ToServer<'a> {
    Login(Login),
    Grouped(Grouped),
    Player(Box<PlayerMsg>),
    Say(Say<'a>),
}

fn grouped(group: i32, id: i32) -> Vec<u8> {
    let mut frame = Vec::new();
    Framing::LEN_GROUP_ID.write(&UnknownFrame::new(group, id, [9]), &mut frame).unwrap();
    frame
}

#[test]
fn a_set_matches_on_group_and_id() {
    let decode = |group, id, expected: Result<ToServer, &str>| {
        let bytes = grouped(group, id);
        let found = only_frame(Framing::LEN_GROUP_ID, &bytes).decode::<ToServer>();
        assert_eq!(found.map_err(|error| error.to_string()), expected.map_err(String::from));
    };
    decode(0, 1, Ok(Login(9).into()));
    decode(2, 1, Ok(Grouped(9).into()));
    decode(3, 1, Err("ToServer: unknown message id 1 in group 3"));
    decode(0, 77, Err("ToServer: unknown message id 77"));
    decode(0, 4, Err("Say(4).0 at byte 0: needs 4 bytes, 1 left"));
}

#[test]
fn a_set_has_the_methods_of_its_message() {
    let (set, frame) = (ToServer::from(alice()), alice().to_frame().unwrap());
    assert_eq!((set.id(), set.group(), set.frame_len(), set.encoded_len()), (1001, 0, 29, 21));
    assert_eq!(set.to_frame().unwrap(), frame);
    assert_eq!(ToServer::from_frame(&frame), Ok(Box::new(alice()).into()));
    assert!(
        ToServer::from(Grouped(1))
            .to_frame()
            .unwrap_err()
            .to_string()
            .starts_with("Grouped(2:1): ")
    );
}

#[test]
fn a_message_of_numbers_alone_decodes_alike_by_every_route() {
    #[derive(NetData, Debug, PartialEq)]
    struct Corner(i16, bool);
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    struct Plain {
        corners: [Corner; 2],
        at: glam::Vec2,
        last: Corner,
    }
    #[derive(MessageSet)]
    enum Set {
        Plain(Plain),
    }
    let mut router = Router::<(), (), Plain>::new();
    router.on(|_, (), message| message).unwrap();
    let body = "0100 00 feff 02 0000803f 00000040 0300 01 ff".replace(' ', "");
    for len in 0..=18 {
        let bytes = framed(1, &body[..2 * len]);
        let frame = only_frame(Framing::ID_LEN, &bytes);
        let by_set = frame.decode().map(|Set::Plain(message)| message);
        assert_eq!(by_set.is_ok(), len >= 17);
        assert_eq!(by_set, frame.decode::<Plain>());
        assert_eq!(by_set, router.dispatch(&mut (), (), &frame));
    }
}

#[test]
fn a_set_may_be_generic() {
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2)]
    struct Reply<T>(T);
    #[derive(MessageSet, Debug, PartialEq)]
    enum Generic<M, T> {
        Any(M),
        Reply(Reply<T>),
    }
    assert_eq!(Generic::<Login, u8>::from_frame(&framed(1, "09")), Ok(Generic::Any(Login(9))));
    assert_eq!(Generic::<Login, u8>::from_frame(&framed(2, "09")), Ok(Reply(9).into()));
}

#[test]
fn an_unknown_variant_keeps_the_frame() {
    let (bytes, mut again) = (grouped(3, 1), Vec::new());
    let kept: Zoo = only_frame(Framing::LEN_GROUP_ID, &bytes).decode().unwrap();
    assert_eq!(kept, Zoo::Other(UnknownFrame::new(3, 1, [9])));
    Framing::LEN_GROUP_ID.write(&kept, &mut again).unwrap();
    assert_eq!(again, bytes);
    // A known id with a bad body is no unknown frame.
    assert_eq!(Zoo::from_frame(&framed(1, "")).unwrap_err().kind(), DecodeErrorKind::Truncated);
}

#[test]
fn tables_are_separate() {
    let names = |table: &Registry| {
        table.iter().map(|message| (message.group, message.id, message.name)).collect::<Vec<_>>()
    };
    assert_eq!(names(Registry::global().unwrap()), [(0, 1, "Global")]);
    assert_eq!(names(Registry::named("to_client").unwrap()), [(0, -2, "Both"), (0, 1, "Welcome")]);
    assert_eq!(
        names(Registry::named("to_server").unwrap()),
        [(0, -2, "Both"), (0, 1, "Login"), (2, 1, "Grouped")]
    );
    assert_eq!(Registry::named("to_sever").unwrap_err().kind(), RegistryErrorKind::UnknownName);
    assert_eq!(
        Registry::named("clash").unwrap_err().to_string(),
        "`core::dispatch::Apple` and `core::dispatch::Pear` both have id 3"
    );
}

#[test]
fn a_boxed_message_is_shown_written_and_downcast() {
    let (table, bytes) = (Registry::named("to_server").unwrap(), framed(1, "09"));
    let mut message = table.decode(&only_frame(Framing::ID_LEN, &bytes)).unwrap();
    assert_eq!((format!("{message:?}"), message.to_frame().unwrap()), ("Login(1)".into(), bytes));
    assert_eq!(message.downcast_ref::<Welcome>(), None);
    message.downcast_mut::<Login>().unwrap().0 = 5;
    let mut stream = Vec::new();
    Framing::LEN.write(&message, &mut stream).unwrap();
    Framing::LEN.write(&*message, &mut stream).unwrap();
    assert_eq!(stream, crate::bytes("01000000 05 01000000 05"));
    assert_eq!(*message.downcast::<Welcome>().unwrap_err().downcast::<Login>().unwrap(), Login(5));

    let error = table.decode(&only_frame(Framing::ID_LEN, &framed(77, ""))).unwrap_err();
    assert_eq!((error.kind(), error.id()), (DecodeErrorKind::UnknownId, Some(77)));
}

#[test]
fn a_table_is_built_by_hand() {
    let mut table = Registry::new();
    table.register::<PlayerMsg>().unwrap().register::<Apple>().unwrap();
    assert_eq!(table.register::<Pear>().unwrap_err().kind(), RegistryErrorKind::DuplicateId);
    assert!(table.decode(&only_frame(Framing::ID_LEN, &framed(3, "00"))).unwrap().is::<Apple>());
}

#[test]
fn a_router_calls_the_handler_of_group_and_id() {
    let mut router = Router::<Vec<u8>, char, String>::new();
    router
        .on(|seen, from, message: Login| {
            seen.push(message.0);
            format!("login {from}")
        })
        .unwrap();
    router.on(|_, from, _: Grouped| format!("grouped {from}")).unwrap();
    let second = router.on(|_, _, _: Welcome| String::new());
    assert_eq!(second.unwrap_err().kind(), RegistryErrorKind::DuplicateId);

    let mut seen = Vec::new();
    let replies = [(0, 1), (0, 5), (2, 1)].map(|(group, id)| {
        let reply = router.dispatch(
            &mut seen,
            'a',
            &only_frame(Framing::LEN_GROUP_ID, &grouped(group, id)),
        );
        reply.unwrap_or_else(|error| error.to_string())
    });
    assert_eq!(replies, ["login a", "Router: unknown message id 5", "grouped a"]);
    assert_eq!(seen, [9]);
}

#[test]
fn many_ids_far_apart_all_find_their_own() {
    #[derive(NetMessage)]
    #[msg(id = ID)]
    struct Numbered<const ID: i32>;
    macro_rules! many {
        ($($name:ident $step:literal)*) => {
            #[derive(MessageSet)]
            enum Many { $($name(Numbered<{ $step << 26 }>),)* }
            let mut router = Router::<(), (), i32>::new();
            $(router.on(|_, _, message: Numbered<{ $step << 26 }>| message.id()).unwrap();)*
            for id in (-32..32).map(|step| step << 26) {
                let (bytes, expected) = (framed(id, ""), [$($step << 26),*].contains(&id).then_some(id));
                assert_eq!(Many::from_frame(&bytes).ok().map(|message| message.id()), expected);
                assert_eq!(router.dispatch(&mut (), (), &only_frame(Framing::ID_LEN, &bytes)).ok(), expected);
            }
        };
    }
    many!(A -32 B -9 C -1 D 0 E 1 F 2 G 3 H 5 I 8 J 13 K 21 L 22 M 23 N 24 O 25 P 26 Q 30 R 31);
}
