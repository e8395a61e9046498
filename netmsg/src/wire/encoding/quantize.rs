//! `quantize`: floats in fixed point.

use core::marker::PhantomData;

use super::Compact;
#[cfg(feature = "schema")]
use crate::wire::describe::Type;
pub use crate::wire::style::Scale;
use crate::wire::style::{Contents, Encoding, Style};
use crate::wire::{DecodeError, EncodeError, Reader, Writer};

/// The style `S`, with the scale of field number `FIELD` of `Owner`.
#[derive(Debug)]
pub struct With<S, Owner: ?Sized, const FIELD: usize>(PhantomData<S>, PhantomData<Owner>);

impl<S: Style, Owner: Scaled<FIELD> + ?Sized, const FIELD: usize> Style for With<S, Owner, FIELD> {
    // `check` reports a bad scale, once. Until then any scale will do.
    const ENCODING: Encoding = Encoding {
        quantize: Some(if let Ok(scale) = Owner::SCALE { scale } else { Scale::new(0, 1, 1) }),
        ..S::ENCODING
    };
}

/// Implemented by a derived type for each quantized field, so that the arguments may name `Self`
/// and generic constants.
pub trait Scaled<const FIELD: usize> {
    const SCALE: Result<Scale, &'static str>;
}

/// Fails the build, at the caller, if the key cannot apply to a field or its arguments are bad.
#[track_caller]
pub const fn check(field: Contents, scale: Result<Scale, &'static str>) {
    assert!(
        field.floats > 0,
        "`quantize` needs an `f32`, or an array, vector or collection of them; a derived or hand-written type keeps its own bytes"
    );
    if let Err(reason) = scale {
        panic!("{}", reason);
    }
}

const fn scale_of<S: Style>() -> Scale {
    S::ENCODING.quantize.expect("the style has `quantize`")
}

pub(crate) struct Codec;

impl Compact<f32> for Codec {
    #[inline]
    fn len<S: Style>(_: f32) -> usize {
        scale_of::<S>().width()
    }

    #[inline]
    fn write<S: Style>(value: f32, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let scale = scale_of::<S>();
        let offset = scale.quantize(value) - scale.lo;
        writer.write_block(&offset.to_le_bytes()[..scale.width()])
    }

    #[inline]
    fn read<S: Style>(reader: &mut Reader<'_>) -> Result<f32, DecodeError> {
        let (scale, start) = (scale_of::<S>(), reader.position());
        let bytes = reader.read_bytes(scale.width())?;
        let offset = bytes.iter().rfold(0, |high, byte| high << 8 | u32::from(*byte));
        if offset > scale.span() {
            return Err(out_of_range(start, offset, scale.span()));
        }
        Ok(scale.restore(scale.lo + offset as i32))
    }

    #[cfg(feature = "schema")]
    fn describe<S: Style>(_: Type) -> Type {
        let Scale { lo, hi, steps } = scale_of::<S>();
        Type::Quantized { lo, hi, steps }
    }
}

#[cold]
#[inline(never)]
fn out_of_range(start: usize, offset: u32, span: u32) -> DecodeError {
    DecodeError::invalid(
        start,
        format_args!("quantized value {offset} is over the largest, {span}"),
    )
}
