//! From a socket's chunks to a game's enum: split, dispatch, decode.

use std::hint::black_box;

use bytes::{Buf, BytesMut};
use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{Frame, Router, UnknownFrame};
use prost::Message as _;
use speedy::{Readable, Writable};
use tokio_util::codec::{Decoder, LengthDelimitedCodec};

use crate::proto::{self, ToProto};
use crate::race::{Race, Timing};
use crate::report::{figure, row, table};
use crate::workloads::{Chat, Move, Player, Workload};

const MESSAGES: usize = 16_384;
const CHUNK: usize = 1460;

#[derive(MessageSet, Clone, PartialEq)]
enum Game {
    Move(Move),
    Player(Player),
    Chat(Chat),
}

#[derive(Clone, PartialEq)]
enum ProtoGame {
    Move(proto::Move),
    Player(proto::Player),
    Chat(proto::Chat),
}

/// Splits `stream` in a socket's chunks, with netmsg.
#[inline(always)]
pub fn each_frame(splitter: &mut Splitter, stream: &[u8], mut handle: impl FnMut(&Frame)) {
    for chunk in black_box(stream).chunks(CHUNK) {
        splitter.push(chunk);
        while let Some(frame) = splitter.next_frame().unwrap() {
            handle(&frame);
        }
    }
}

/// The same with tokio-util, which keeps the header in each frame so that the id can be read.
#[inline(always)]
fn each_tokio_frame(buffer: &mut BytesMut, stream: &[u8], mut handle: impl FnMut(i32, &[u8])) {
    let mut builder = LengthDelimitedCodec::builder();
    let mut codec =
        builder.little_endian().length_field_offset(4).length_adjustment(8).num_skip(0).new_codec();
    for chunk in black_box(stream).chunks(CHUNK) {
        buffer.extend_from_slice(chunk);
        while let Some(frame) = codec.decode(buffer).unwrap() {
            handle((&frame[..]).get_i32_le(), &frame[8..]);
        }
    }
}

#[inline(always)]
fn decode_speedy(id: i32, body: &[u8]) -> Game {
    match id {
        Move::ID => Game::Move(Move::read_from_buffer(body).unwrap()),
        Player::ID => Game::Player(Player::read_from_buffer(body).unwrap()),
        Chat::ID => Game::Chat(Chat::read_from_buffer(body).unwrap()),
        _ => panic!("unknown id"),
    }
}

#[inline(always)]
fn decode_prost(id: i32, body: &[u8]) -> ProtoGame {
    match id {
        Move::ID => ProtoGame::Move(proto::Move::decode(body).unwrap()),
        Player::ID => ProtoGame::Player(proto::Player::decode(body).unwrap()),
        Chat::ID => ProtoGame::Chat(proto::Chat::decode(body).unwrap()),
        _ => panic!("unknown id"),
    }
}

/// A message's body by speedy and by prost, and prost's value.
fn as_peers(message: &Game) -> (Vec<u8>, Vec<u8>, ProtoGame) {
    macro_rules! convert {
        ($($variant:ident),*) => {
            match message {$(
                Game::$variant(value) => {
                    (value.write_to_vec().unwrap(), value.to_proto().encode_to_vec(), ProtoGame::$variant(value.to_proto()))
                }
            )*}
        };
    }
    convert!(Move, Player, Chat)
}

fn router<S: 'static>(handle: impl Fn(&mut S, Game) + Copy + Send + Sync + 'static) -> Router<S> {
    let mut router = Router::new();
    router.on(move |state, (), message: Move| handle(state, message.into())).unwrap();
    router.on(move |state, (), message: Player| handle(state, message.into())).unwrap();
    router.on(move |state, (), message: Chat| handle(state, message.into())).unwrap();
    router
}

pub fn run(timing: Timing) {
    let rng = &mut Rng::with_seed(1);
    let messages = Vec::from_iter((0..MESSAGES).map(|_| match rng.u8(..10) {
        0..7 => Game::Move(Move::random(rng)),
        7..9 => Game::Player(Player::random(rng)),
        _ => Game::Chat(Chat::random(rng)),
    }));
    let (mut ours, mut speedy, mut prost, mut protos) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for message in &messages {
        let (speedy_body, prost_body, proto) = as_peers(message);
        message.write_frame(&mut ours).unwrap();
        UnknownFrame::new(0, message.id(), speedy_body).write_frame(&mut speedy).unwrap();
        UnknownFrame::new(0, message.id(), prost_body).write_frame(&mut prost).unwrap();
        protos.push(proto);
    }
    let (ours, speedy, prost, registry) = (&ours, &speedy, &prost, Registry::global().unwrap());

    let (mut by_set, mut by_router, mut by_table, mut by_speedy, mut by_prost) =
        (vec![], vec![], vec![], vec![], vec![]);
    let keeping = router(Vec::push);
    each_frame(&mut Splitter::new(), ours, |frame| {
        by_set.push(frame.decode::<Game>().unwrap());
        keeping.dispatch(&mut by_router, (), frame).unwrap();
        registry.decode(frame).unwrap().write_frame(&mut by_table).unwrap();
    });
    each_tokio_frame(&mut BytesMut::new(), speedy, |id, body| {
        by_speedy.push(decode_speedy(id, body))
    });
    each_tokio_frame(&mut BytesMut::new(), prost, |id, body| by_prost.push(decode_prost(id, body)));
    assert!(by_set == messages && by_router == messages && by_table == *ours);
    assert!(by_speedy == messages && by_prost == protos);

    let mut race = Race::default();
    let [mut for_set, mut for_router, mut for_table] = [const { Splitter::new() }; 3];
    let [mut for_speedy, mut for_prost] = [BytesMut::new(), BytesMut::new()];
    let router = router(|(): &mut (), message| _ = black_box(&message));
    race.enter("netmsg, set", MESSAGES, move || {
        each_frame(&mut for_set, ours, |frame| _ = black_box(&frame.decode::<Game>().unwrap()));
    });
    race.enter("netmsg, `Router`", MESSAGES, move || {
        each_frame(&mut for_router, ours, |frame| router.dispatch(&mut (), (), frame).unwrap());
    });
    race.enter("netmsg, `Registry`", MESSAGES, move || {
        each_frame(&mut for_table, ours, |frame| _ = black_box(&registry.decode(frame).unwrap()));
    });
    race.enter("tokio-util + speedy", MESSAGES, move || {
        each_tokio_frame(&mut for_speedy, speedy, |id, body| {
            _ = black_box(&decode_speedy(id, body))
        });
    });
    race.enter("tokio-util + prost", MESSAGES, move || {
        each_tokio_frame(&mut for_prost, prost, |id, body| _ = black_box(&decode_prost(id, body)));
    });

    let Some(times) = race.run(timing) else { return };
    let bases =
        ["tokio-util + speedy", "tokio-util + prost", "netmsg, set"].map(|name| times.of(name));
    let rows = times.0.iter().map(|(name, time)| {
        row(
            name,
            [figure(*time)].into_iter().chain(bases.map(|base| format!("{:.2}", time / base))),
        )
    });
    table("Pipeline", &["ns", "over speedy", "over prost", "over the set"], rows);
}
