//! What allocates, and how much, seen through a counting allocator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use netmsg::prelude::*;
use netmsg::{Limits, Router, UnknownFrame, VecMap};
use support::heap::{Counting, usage_of};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(NetMessage)]
#[msg(id = 1)]
struct Move([f32; 3], bool);

#[derive(NetMessage)]
#[msg(id = 2)]
struct Say<'a>(&'a str, &'a [u8]);

#[derive(NetMessage, Default)]
#[msg(id = 3)]
struct Roster(Vec<String>, Vec<u32>, Option<Box<Roster>>);

#[derive(MessageSet)]
enum Set<'a> {
    Move(Move),
    Say(Say<'a>),
}

fn decode_into(bytes: &[u8], roster: &mut Roster) -> Result<(), netmsg::DecodeError> {
    Framing::ID_LEN.frames(bytes).next().unwrap().unwrap().decode_into(roster)
}

#[test]
fn the_warm_path_allocates_nothing() {
    let mut router = Router::<usize>::new();
    router.on(|moves, (), _: Move| *moves += 1).unwrap();
    let (mut splitter, mut stream, mut moves, mut said) = (Splitter::new(), Vec::new(), 0, 0);
    let mut tick = || {
        stream.clear();
        for _ in 0..100 {
            Move([1.0; 3], true).write_frame(&mut stream).unwrap();
            Set::Say(Say("hello", b"raw")).write_frame(&mut stream).unwrap();
        }
        for (index, mut chunk) in stream.chunks(1460).enumerate() {
            if index == 0 {
                splitter.push(chunk);
            } else {
                splitter.read_from(&mut chunk).unwrap();
            }
            while let Some(frame) = splitter.next_frame().unwrap() {
                match frame.decode().unwrap() {
                    Set::Move(_) => router.dispatch(&mut moves, (), &frame).unwrap(),
                    Set::Say(say) => said += say.0.len(),
                }
            }
        }
    };
    tick();
    assert_eq!(usage_of(|| (0..10).for_each(|_| tick())).calls, 0);
    assert_eq!((moves, said), (1100, 5500));
}

#[test]
fn encoding_reserves_once_and_decode_into_reuses() {
    let inner = Roster(vec!["b".into()], vec![], None);
    let roster = Roster(vec!["a".repeat(100); 50], vec![1; 1000], Some(Box::new(inner)));
    assert_eq!(usage_of(|| drop(roster.to_frame())).calls, 1);

    let (bytes, mut reused) = (roster.to_frame().unwrap(), Roster::default());
    decode_into(&bytes, &mut reused).unwrap();
    assert_eq!(usage_of(|| decode_into(&bytes, &mut reused).unwrap()).calls, 0);
}

#[test]
fn a_claimed_length_reserves_next_to_nothing() {
    #[derive(NetData)]
    struct Deep(Vec<Deep>);
    #[derive(NetData)]
    struct Table(#[msg(len = i32)] HashMap<u32, String>);

    let mut splitter = Splitter::new();
    let header = usage_of(|| {
        splitter.read_from(&mut &[1, 0, 0, 0, 0, 0, 16, 0][..]).unwrap();
        assert!(splitter.next_frame().unwrap().is_none());
        splitter.read_from(&mut &[0][..]).unwrap();
    });
    assert!(header.peak < 8 << 10, "{}", header.peak);

    let claims = [0xFF, 0x7F].repeat(80);
    let nested = usage_of(|| assert!(netmsg::from_slice::<Deep>(&claims).is_err()));
    assert!(nested.peak < 128 << 10, "{}", nested.peak);
    let table = usage_of(|| assert!(netmsg::from_slice::<Table>(&[0, 0, 8, 0]).is_err()));
    assert!(table.peak < 4 << 10, "{}", table.peak);
}

#[test]
fn the_buffer_shrinks_after_a_large_frame() {
    let large = UnknownFrame::new(0, 1, vec![0; 1 << 20]).to_frame().unwrap();
    let stream = [&large[..], &[1, 0, 0]].concat();
    let mut splitter = Splitter::new();
    let usage = usage_of(|| {
        for chunk in stream.chunks(1460) {
            splitter.push(chunk);
            while splitter.next_frame().unwrap().is_some() {}
        }
    });
    assert!(usage.peak > 1 << 20 && usage.live < 1 << 10, "{} then {}", usage.peak, usage.live);
}

#[test]
fn a_lost_stream_stores_no_more() {
    let mut splitter = Splitter::new();
    splitter.push(&[0xFF; 8]);
    assert_eq!(usage_of(|| splitter.push(&[0; 4096])).calls, 0);
}

#[test]
fn a_reused_message_does_not_keep_every_large_string() {
    for cut in [0, 1] {
        let mut reused = Roster::default();
        let usage = usage_of(|| {
            for large in (0..100).rev() {
                let mut names = vec![String::new(); 100];
                names[large] = "a".repeat(500_000);
                let mut body = netmsg::to_vec(&Roster(names, vec![], None)).unwrap();
                if cut > 0 {
                    body.truncate(2 + 4 * large + 500_004);
                }
                let bytes = UnknownFrame::new(0, 3, body).to_frame().unwrap();
                assert_eq!(decode_into(&bytes, &mut reused).is_ok(), cut == 0);
            }
        });
        assert!(usage.live < 5 << 20, "{}", usage.live);
    }
}

/// A decoded value holds no more than the lowest memory limit that lets it through.
#[track_caller]
fn is_charged_in_full<T: NetData>(value: T) {
    let bytes = netmsg::to_vec(&value).unwrap();
    let decode = |limit| netmsg::from_slice_with::<T>(&bytes, Limits::new().with_max_memory(limit));
    let limit = Vec::from_iter(0..1 << 16).partition_point(|&limit| decode(limit).is_err());
    let mut kept = None;
    let held = usage_of(|| kept = Some(decode(limit).unwrap())).live;
    assert!(held <= limit as isize, "{held} bytes under a limit of {limit}");
}

#[test]
fn the_memory_limit_counts_all_that_each_container_holds() {
    is_charged_in_full(Box::new(1u8));
    is_charged_in_full(Rc::new(1u8));
    is_charged_in_full(Arc::new(()));
    is_charged_in_full(Arc::new(1u128));
    for len in [0, 1, 2, 3, 4, 7, 8, 12, 15, 29, 57, 113, 225] {
        let text = "a".repeat(len.into());
        is_charged_in_full(Box::<str>::from(&*text));
        is_charged_in_full(Arc::<str>::from(&*text));
        is_charged_in_full(bytes::Bytes::from(text.clone()));
        is_charged_in_full(vec![text; 3]);
        is_charged_in_full(Rc::<[u8]>::from_iter(0..len));
        is_charged_in_full(Arc::<[u128]>::from_iter((0..len).map(u128::from)));
        is_charged_in_full(VecDeque::from_iter((0..len).map(Some)));
        is_charged_in_full(HashSet::<u8>::from_iter(0..len));
        is_charged_in_full(BTreeSet::from_iter(0..len));
        let entries = || (0..len).map(|key| (key, None::<[u64; 4]>));
        is_charged_in_full(HashMap::<_, _>::from_iter(entries()));
        is_charged_in_full(BTreeMap::from_iter(entries()));
        is_charged_in_full(VecMap::from_iter(entries()));
    }
}
