//! Each library, used the fastest safe way that its docs give. These are macros, so that every
//! timed loop is compiled for its own types with nothing between.

use super::Encoded;

pub struct AllEncoded {
    pub netmsg: Encoded,
    pub speedy: Encoded,
    pub wincode: Encoded,
    pub rkyv: Encoded,
    pub bitcode: Encoded,
    pub prost: Encoded,
}

/// Adds an encoder to the race, after checking all its output. It writes into the reused `$state`.
macro_rules! encoder {
    ($race:ident, $name:literal, $pool:expr, $expected:expr, $state:expr, |$value:ident, $buffer:ident| $encode:expr) => {{
        let (pool, mut $buffer) = ($pool, $state);
        for (index, $value) in pool.iter().enumerate() {
            let bytes: &[u8] = $encode;
            assert!(bytes == $expected.get(index), "{} wrote other bytes", $name);
        }
        $race.enter(concat!("encode ", $name), pool.len(), move || {
            for $value in black_box(pool) {
                let bytes: &[u8] = $encode;
                // Pointer and length are passed separately: as a pair they would be one wide load,
                // which stalls on the length just stored.
                black_box(bytes.as_ptr());
                black_box(bytes.len());
            }
        });
    }};
}

/// Adds a decoder to the race, after checking all its values. Dropping them is timed too.
macro_rules! decoder {
    ($race:ident, $name:expr, $encoded:expr, |$bytes:ident| $decode:expr, |$value:ident, $index:ident| $is_right:expr) => {{
        let inputs = $encoded.slices();
        for ($index, &$bytes) in inputs.iter().enumerate() {
            let $value = &$decode.unwrap();
            assert!($is_right, "{} read another value", $name);
        }
        $race.enter($name, inputs.len(), move || {
            for &$bytes in black_box(&inputs) {
                black_box(&$decode.unwrap());
            }
        });
    }};
}

/// Enters the libraries that can borrow. rkyv's checked access builds no value at all.
macro_rules! borrowing {
    ($race:ident, $all:ident, $type:ty, $view:ty) => {{
        use rkyv::rancor::Failure;
        use speedy::Readable;

        let is_right =
            |view: &$view, index| netmsg::to_vec(view).unwrap() == $all.netmsg.get(index);
        decoder!(
            $race,
            "borrowed netmsg",
            $all.netmsg,
            |bytes| netmsg::from_slice::<$view>(bytes),
            |view, index| is_right(view, index)
        );
        decoder!(
            $race,
            "borrowed speedy",
            $all.speedy,
            |bytes| <$view>::read_from_buffer(bytes),
            |view, index| is_right(view, index)
        );
        decoder!(
            $race,
            "borrowed wincode",
            $all.wincode,
            |bytes| wincode::deserialize::<$view>(bytes),
            |view, index| is_right(view, index)
        );
        decoder!(
            $race,
            "borrowed rkyv",
            $all.rkyv,
            |bytes| rkyv::access::<rkyv::Archived<$type>, Failure>(bytes),
            |view, index| {
                netmsg::to_vec(&rkyv::deserialize::<$type, Failure>(*view).unwrap()).unwrap()
                    == $all.netmsg.get(index)
            }
        );
        let mut buffer = bitcode::Buffer::new();
        decoder!(
            $race,
            "borrowed bitcode",
            $all.bitcode,
            |bytes| buffer.decode::<$view>(bytes),
            |view, index| is_right(view, index)
        );
    }};
}

/// Races all libraries, and any that `$more` adds, on one workload. Returns its `Column`.
macro_rules! owning {
    ($timing:ident, $type:ty, |$race:ident, $all:ident| $more:block) => {{
        use contenders::{AllEncoded, encoder};
        use netmsg::prelude::*;
        use prost::Message as _;
        use rkyv::rancor::Failure;
        use speedy::{LittleEndian, Readable, Writable};

        use crate::proto::ToProto;

        const ROOM: usize = 64 << 10;
        let pool = &<$type>::pool();
        let protos = &Vec::from_iter(pool.iter().map(ToProto::to_proto));
        let encoded = |encode: fn(&$type) -> Vec<u8>| Encoded::new(pool.iter().map(encode));
        let frames = &encoded(|value| value.to_frame().unwrap());
        let $all = &AllEncoded {
            netmsg: encoded(|value| netmsg::to_vec(value).unwrap()),
            speedy: encoded(|value| value.write_to_vec().unwrap()),
            wincode: encoded(|value| wincode::serialize(value).unwrap()),
            rkyv: encoded(|value| rkyv::to_bytes::<Failure>(value).unwrap().to_vec()),
            bitcode: encoded(bitcode::encode),
            prost: encoded(|value| value.to_proto().encode_to_vec()),
        };
        let mut $race = Race::default();

        encoder!($race, "netmsg", pool, $all.netmsg, Vec::with_capacity(ROOM), |value, buffer| {
            buffer.clear();
            netmsg::to_buf(value, &mut buffer).unwrap();
            &buffer
        });
        encoder!($race, "speedy", pool, $all.speedy, vec![0; ROOM], |value, buffer| {
            let len = Writable::<LittleEndian>::bytes_needed(value).unwrap();
            value.write_to_buffer(&mut buffer).unwrap();
            &buffer[..len]
        });
        encoder!($race, "speedy", pool, $all.speedy, Vec::with_capacity(ROOM), |value, buffer| {
            buffer.clear();
            value.write_to_stream(&mut buffer).unwrap();
            &buffer
        });
        encoder!($race, "wincode", pool, $all.wincode, Vec::with_capacity(ROOM), |value, buffer| {
            buffer.clear();
            wincode::serialize_into(&mut buffer, value).unwrap();
            &buffer
        });
        encoder!($race, "wincode", pool, $all.wincode, vec![0; ROOM], |value, buffer| {
            let mut rest = &mut buffer[..];
            wincode::serialize_into(&mut rest, value).unwrap();
            let len = ROOM - rest.len();
            &buffer[..len]
        });
        let state = (rkyv::util::AlignedVec::<16>::with_capacity(ROOM), rkyv::ser::allocator::Arena::new());
        encoder!($race, "rkyv", pool, $all.rkyv, state, |value, state| {
            state.0.clear();
            rkyv::api::low::to_bytes_in_with_alloc::<_, _, Failure>(value, &mut state.0, state.1.acquire()).unwrap();
            &state.0
        });
        encoder!($race, "bitcode", pool, $all.bitcode, bitcode::Buffer::new(), |value, buffer| buffer.encode(value));
        encoder!($race, "prost", protos, $all.prost, Vec::with_capacity(ROOM), |value, buffer| {
            buffer.clear();
            value.encode(&mut buffer).unwrap();
            &buffer
        });

        decoder!($race, "owned netmsg", $all.netmsg, |bytes| netmsg::from_slice::<$type>(bytes), |value, index| *value == pool[index]);
        decoder!($race, "owned speedy", $all.speedy, |bytes| <$type>::read_from_buffer(bytes), |value, index| *value == pool[index]);
        decoder!($race, "owned wincode", $all.wincode, |bytes| wincode::deserialize::<$type>(bytes), |value, index| *value == pool[index]);
        decoder!($race, "owned rkyv", $all.rkyv, |bytes| rkyv::api::low::from_bytes::<$type, Failure>(bytes), |value, index| *value == pool[index]);
        let mut buffer = bitcode::Buffer::new();
        decoder!($race, "owned bitcode", $all.bitcode, |bytes| buffer.decode::<$type>(bytes), |value, index| *value == pool[index]);
        decoder!($race, "owned prost", $all.prost, |bytes| <$type as ToProto>::Proto::decode(bytes), |value, index| *value == protos[index]);

        let frames = Vec::from_iter(frames.slices().into_iter().flat_map(|bytes| Framing::ID_LEN.frames(bytes).flatten()));
        let mut reused = <$type>::default();
        assert!(frames.iter().map(|frame| frame.decode_into(&mut reused).map(|()| reused.clone())).eq(pool.iter().cloned().map(Ok)));
        $race.enter("owned netmsg, decode_into", frames.len(), move || {
            for frame in black_box(&frames) {
                frame.decode_into(&mut reused).unwrap();
                black_box(&reused);
            }
        });

        $more
        let sizes = vec![
            ("netmsg", $all.netmsg.mean_len()), ("speedy", $all.speedy.mean_len()), ("wincode", $all.wincode.mean_len()),
            ("rkyv", $all.rkyv.mean_len()), ("bitcode", $all.bitcode.mean_len()), ("prost", $all.prost.mean_len()),
        ];
        $race.run($timing).map(|times| Column { workload: <$type>::NAME, times, sizes })
    }};
}

pub(super) use {borrowing, decoder, encoder, owning};
