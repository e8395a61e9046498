//! Nesting and memory, against hostile bytes.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use netmsg::prelude::*;
use netmsg::{
    Decode, DecodeError, DecodeErrorKind as Kind, Encode, EncodeError, Limits, Reader, Writer,
};
use support::hex;

use crate::{bytes, refusal};

#[derive(NetData, Debug)]
struct Wide<T>(#[msg(len = u32)] Vec<T>);

#[test]
fn recursion_through_any_container_stops() {
    #[derive(NetData)]
    #[msg(tag = u8)]
    enum Node {
        Boxed(Box<Node>),
        Shared(Arc<Node>),
        List(Vec<Node>),
        Slice(Box<[Node]>),
        Queue(VecDeque<Node>),
        Sorted(BTreeMap<u8, Node>),
        Hashed(HashMap<u8, Node>),
        End,
    }
    let error = refusal::<Node>(&"00".repeat(200)).to_string();
    assert!(error.len() < 200 && error.contains("Boxed.0...Boxed.0"), "{error}");
    for level in ["00", "01", "02 0100", "03 0100", "04 0100", "05 0100 00", "06 0100 00"] {
        let nested = |depth| format!("{}07", level.repeat(depth));
        assert!(netmsg::from_slice::<Node>(&bytes(&nested(100))).is_ok(), "{level}");
        assert_eq!(refusal::<Node>(&nested(101)).kind(), Kind::DepthLimit, "{level}");
        assert_eq!(refusal::<Node>(&nested(100_000)).kind(), Kind::DepthLimit, "{level}");
    }
}

#[test]
fn a_large_recursive_type_stops_before_the_stack_ends() {
    #[derive(NetData)]
    struct Heavy(Option<Box<Heavy>>, [u8; 16 << 10]);
    // The main thread of Windows and WebAssembly, and a thread elsewhere, each with its default.
    let defaults = [(1 << 20, 512 << 10), (2 << 20, 1 << 20)];
    let is_small = cfg!(any(windows, target_family = "wasm"));
    assert_eq!(Limits::DEFAULT_MAX_STACK, defaults[usize::from(!is_small)].1);
    for (stack, limit) in defaults {
        let thread = std::thread::Builder::new().stack_size(stack).spawn(move || {
            let limits = Limits::new().with_max_depth(usize::MAX).with_max_memory(usize::MAX);
            let limits = limits.with_max_stack(limit);
            netmsg::from_slice_with::<Heavy>(&vec![1; 1 << 20], limits).err().unwrap()
        });
        let error = thread.unwrap().join().unwrap();
        assert!(
            error.to_string().ends_with(&format!("limit of {limit} bytes of stack")),
            "{error}"
        );
    }
}

#[test]
fn items_that_take_no_bytes_count_as_64() {
    let count = |count: u32| hex::encode(count.to_le_bytes());
    assert_eq!(netmsg::from_slice::<Wide<()>>(&bytes(&count(1 << 20))).unwrap().0.len(), 1 << 20);
    assert_eq!(refusal::<Wide<()>>(&count((1 << 20) + 1)).kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<Wide<()>>("ffffffff").kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<Wide<Box<()>>>(&count(2 << 20)).kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<Vec<Vec<()>>>(&"ff7f".repeat(32_768)).kind(), Kind::MemoryLimit);
}

#[test]
fn items_far_larger_in_memory_than_on_the_wire_are_counted() {
    let nones = format!("ff7f{}", "00".repeat(32_767));
    assert_eq!(refusal::<Vec<Option<[u8; 4096]>>>(&nones).kind(), Kind::MemoryLimit);
    let tiny_trees = format!("ff7f{}", "0100 00 00".repeat(32_767));
    assert_eq!(
        refusal::<Vec<BTreeMap<u8, Option<[u8; 512]>>>>(&tiny_trees).kind(),
        Kind::MemoryLimit
    );
}

#[test]
fn a_full_frame_of_ordinary_types_is_not_refused() {
    let lists = Wide(vec![Vec::<u8>::new(); (1 << 19) - 2]);
    let options = Wide(vec![None::<String>; (1 << 20) - 4]);
    assert_eq!(
        netmsg::from_slice::<Wide<Vec<u8>>>(&netmsg::to_vec(&lists).unwrap()).unwrap().0,
        lists.0
    );
    assert_eq!(
        netmsg::from_slice::<Wide<Option<String>>>(&netmsg::to_vec(&options).unwrap()).unwrap().0,
        options.0
    );
}

#[test]
fn huge_counts_overflow_nothing() {
    assert_eq!(refusal::<Wide<[u128; 4096]>>("ffffffff").kind(), Kind::Truncated);
    assert_eq!(refusal::<Wide<String>>("ffffffff").kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<String>("ffffff7f").kind(), Kind::Truncated);
}

#[test]
fn a_splitter_and_a_datagram_pass_their_limits_on() {
    let (frame, limits) = (crate::alice().to_frame().unwrap(), Limits::new().with_max_memory(4));
    let mut splitter = Splitter::new().with_limits(limits);
    splitter.push(&frame);
    let walked = Framing::ID_LEN.frames(&frame).with_limits(&limits).next().unwrap().unwrap();
    for frame in [splitter.next_frame().unwrap().unwrap(), walked] {
        assert_eq!(frame.decode::<crate::PlayerMsg>().unwrap_err().kind(), Kind::MemoryLimit);
    }
}

#[test]
fn a_collection_that_fails_half_way_drops_each_item_once() {
    thread_local!(static LIVE: Cell<i32> = const { Cell::new(0) });
    struct Tracked(#[allow(dead_code)] Box<u8>);
    impl Drop for Tracked {
        fn drop(&mut self) {
            LIVE.set(LIVE.get() - 1);
        }
    }
    impl Encode for Tracked {
        const FIXED_LEN: Option<usize> = Some(1);
        fn encoded_len(&self) -> usize {
            1
        }
        fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.write(&0u8)
        }
    }
    impl Decode<'_> for Tracked {
        fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
            match reader.read::<u8>()? {
                0xEE => return Err(DecodeError::invalid(0, "refused")),
                0xFF => std::panic::resume_unwind(Box::new(())),
                _ => LIVE.set(LIVE.get() + 1),
            }
            Ok(Self(Box::new(0)))
        }
    }
    for items in ["00 00 00", "00 00", "00 00 ee", "00 00 ff"] {
        let array =
            std::panic::catch_unwind(|| netmsg::from_slice::<[Tracked; 3]>(&bytes(items)).is_ok());
        let list = std::panic::catch_unwind(|| {
            netmsg::from_slice::<Vec<Tracked>>(&bytes(&format!("0300{items}"))).is_ok()
        });
        assert_eq!([array.unwrap_or(false), list.unwrap_or(false)], [items == "00 00 00"; 2]);
        assert_eq!(LIVE.get(), 0, "{items}");
    }
}
