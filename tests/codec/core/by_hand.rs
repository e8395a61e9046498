//! Hand-written impls, honest and not.

use std::cell::Cell;

use netmsg::prelude::*;
use netmsg::{Decode, DecodeError, Encode, EncodeError, EncodeErrorKind, Message, Reader, Writer};
use support::hex;

use crate::{bytes, framed, refusal};

/// Writes `len` bytes, and says that it writes `claimed`.
struct Liar {
    claimed: usize,
    len: usize,
}

impl Encode for Liar {
    fn encoded_len(&self) -> usize {
        self.claimed
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        (0..self.len).try_for_each(|_| writer.write(&7u8))
    }
}

impl Decode<'_> for Liar {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Err(DecodeError::invalid(reader.position(), "never read"))
    }
}

impl Message for Liar {
    const ID: i32 = 1;
}

#[test]
fn a_wrong_encoded_len_spoils_neither_header_nor_stream() {
    #[derive(NetMessage)]
    #[msg(id = 2, no_registry)]
    struct Outer(u8, Sized, u8);
    #[derive(NetData)]
    #[msg(sized)]
    struct Sized(Liar);

    for len in [0, 5, 10_000] {
        for claimed in [0, 4, 6, 2 << 20, usize::MAX - 3, usize::MAX] {
            let (sevens, count) = ("07".repeat(len), hex::encode((len as i32).to_le_bytes()));
            let mut stream = Vec::new();
            Liar { claimed, len }.write_frame(&mut stream).unwrap();
            Outer(1, Sized(Liar { claimed, len }), 2).write_frame(&mut stream).unwrap();
            assert_eq!(
                stream,
                [framed(1, &sevens), framed(2, &format!("01{count}{sevens}02"))].concat()
            );
            assert_eq!(netmsg::to_vec(&Liar { claimed, len }).unwrap(), bytes(&sevens));
        }
    }
}

#[test]
fn a_wrong_encoded_len_does_not_pass_the_frame_limit() {
    let mut buffer = Vec::new();
    let error = Framing::ID_LEN.with_max_body(10).write(&Liar { claimed: 1, len: 11 }, &mut buffer);
    assert_eq!((error.unwrap_err().kind(), buffer.len()), (EncodeErrorKind::FrameTooLarge, 0));
}

#[test]
fn a_wrong_fixed_len_is_harmless() {
    struct Wide;
    impl Encode for Wide {
        const FIXED_LEN: Option<usize> = Some(1);
        fn encoded_len(&self) -> usize {
            1
        }
        fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.write_bytes(&[1, 2, 3])
        }
    }
    assert_eq!(
        netmsg::to_vec(&(vec![Wide, Wide], [Wide])).unwrap(),
        bytes("0200 010203 010203 010203")
    );
}

#[test]
fn an_honest_value_is_sized_once_and_written_once() {
    #[derive(Default)]
    struct Counted(Cell<(u8, u8)>);
    impl Encode for Counted {
        fn encoded_len(&self) -> usize {
            self.0.set((self.0.get().0 + 1, self.0.get().1));
            0
        }
        fn encode(&self, _: &mut Writer<'_>) -> Result<(), EncodeError> {
            self.0.set((self.0.get().0, self.0.get().1 + 1));
            Ok(())
        }
    }
    let nested = vec![vec![Counted::default()]];
    netmsg::to_vec(&nested).unwrap();
    assert_eq!(nested[0][0].0.get(), (1, 1));
}

#[test]
fn a_codecs_errors_get_the_fields_name() {
    use support::zoo::{Random, Scalars};
    assert_eq!(
        refusal::<(u8, Liar)>("00").to_string(),
        "(u8, core::by_hand::Liar).1 at byte 1: never read"
    );
    let mut message = Scalars::random(&mut fastrand::Rng::with_seed(0));
    message.cooldown = std::time::Duration::MAX;
    let error = message.to_frame().unwrap_err();
    assert_eq!((error.kind(), &*error.path()), (EncodeErrorKind::Invalid, "cooldown"));
}
