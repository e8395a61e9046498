//! `Delta`, the field that carries a state or its changes in a message.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;
use core::fmt;
use core::marker::PhantomData;

use super::bit_reader::BitReader;
use super::header::{Header, WHOLE};
use crate::wire::count::Len;
#[cfg(feature = "schema")]
use crate::wire::describe::{Describer, WireType};
use crate::wire::prefix::Prefix;
use crate::wire::style::Usual;
use crate::wire::traits::{DecodePrefixed, EncodePrefixed};
use crate::wire::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};

const COUNT: Prefix = Prefix { len: Some(Len::Varint), max: usize::MAX };

#[cfg(feature = "std")]
std::thread_local! {
    static HAS_ENCODED: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Runs `encode`, and tells whether it encoded a `Delta`. That finds one at any depth, even inside a
/// hand-written `Encode`.
#[inline]
pub(crate) fn notice_deltas<T>(encode: impl FnOnce() -> T) -> (T, bool) {
    replace_has_encoded(false);
    (encode(), replace_has_encoded(false))
}

/// Sets whether a `Delta` was encoded, and returns what was set before. Only a server asks, and it has `std`.
#[inline]
pub(crate) fn replace_has_encoded(has_encoded: bool) -> bool {
    #[cfg(feature = "std")]
    return HAS_ENCODED.replace(has_encoded);
    #[cfg(not(feature = "std"))]
    has_encoded
}

/// A field that holds a state of type `T`, either whole or as its changes from an earlier state.
///
/// A [`DeltaEncoder`](crate::DeltaEncoder) makes it, and a [`DeltaDecoder`](crate::DeltaDecoder)
/// reads it. To the message it is only bytes, so decoding the message needs no state. Clones share
/// those bytes.
///
/// ```
/// use netmsg::prelude::*;
/// use netmsg::{Delta, DeltaDecoder, DeltaEncoder};
///
/// #[derive(NetMessage)]
/// #[msg(id = 20)]
/// struct Scoreboard {
///     scores: Delta<Vec<u32>>,
/// }
///
/// let scores = DeltaEncoder::new().push(&vec![3, 1])?.delta_since(None);
/// let frame = Scoreboard { scores }.to_frame()?;
///
/// let received = Scoreboard::from_frame(&frame)?;
/// assert!(received.scores.is_whole());
/// assert_eq!(DeltaDecoder::new().apply(&received.scores)?, &[3, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Delta<T> {
    bytes: Shared<[u8]>,
    state: PhantomData<fn() -> T>,
}

impl<T> Delta<T> {
    /// Whether it holds the whole state, which every decoder can apply.
    pub fn is_whole(&self) -> bool {
        self.bytes.first() == Some(&WHOLE)
    }

    pub(super) fn new(bytes: impl Into<Shared<[u8]>>) -> Self {
        Self { bytes: bytes.into(), state: PhantomData }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl<T: Encode> Encode for Delta<T> {
    fn encoded_len(&self) -> usize {
        self.bytes().len_with::<Usual>(COUNT)
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        replace_has_encoded(true);
        self.bytes().encode_with::<Usual>(COUNT, writer)
    }

    #[cfg(feature = "schema")]
    fn describe(describer: &mut Describer) -> WireType {
        describer.delta(T::describe_styled::<Usual>)
    }
}

impl<'de, T: Encode> Decode<'de> for Delta<T> {
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let bytes = <&[u8]>::decode_with::<Usual>(COUNT, reader)?;
        let reference_counts = 3 * size_of::<usize>();
        reader.claim_memory(bytes.len() + reference_counts)?;
        Ok(Self::new(bytes))
    }
}

// Written by hand, because the derives would require the same traits of `T`.

impl<T> Clone for Delta<T> {
    fn clone(&self) -> Self {
        Self::new(Shared::clone(&self.bytes))
    }
}

impl<T> PartialEq for Delta<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<T> Eq for Delta<T> {}

impl<T> fmt::Debug for Delta<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Delta");
        if let Ok(Header { sequence, baseline }) = Header::read(&mut BitReader::new(&self.bytes)) {
            fields.field("sequence", &sequence).field("baseline", &baseline);
        }
        fields.field("len", &self.bytes.len()).finish()
    }
}
