//! Applies the change of a value of fixed size, which moves no other bytes.

use crate::delta::bit_reader::BitReader;
use crate::delta::codes::{COMPONENT_MASK, COMPONENT_SHIFTS, COMPONENT_WIDTH};
use crate::wire::DecodeError;
use crate::wire::shape::{Group, Kind, Length, Shape, Shapes, narrow_at};

/// `bytes` start at the value, and hold all of it.
#[inline(always)]
pub(super) fn change(
    shapes: &Shapes,
    shape: &Shape,
    bits: &mut BitReader<'_>,
    bytes: &mut [u8],
) -> Result<(), DecodeError> {
    match shape.kind {
        Kind::Narrow { len, width } => narrow_change(width, bits, &mut bytes[..len]),
        Kind::Group(id) => group_change(shapes, shapes.group(id), bits, bytes),
        Kind::Rotation => rotation_change(bits, bytes),
        _ => other_change(shapes, shape, bits, &mut bytes[..shape.fixed_len.unwrap_or(0)]),
    }
}

/// Goes byte by byte, since loading a word that overlaps the number just stored stalls the CPU.
/// The indices cover each length, 1 to 3, without a branch.
#[inline(always)]
fn narrow_change(
    width: u32,
    bits: &mut BitReader<'_>,
    bytes: &mut [u8],
) -> Result<(), DecodeError> {
    let (middle, last) = (bytes.len() / 2, bytes.len() - 1);
    let byte = |index: usize| u32::from(bytes[index]) << (8 * index);
    let new = bits.add_narrow_difference(byte(0) | byte(middle) | byte(last), width)?;
    for index in [0, middle, last] {
        bytes[index] = (new >> (8 * index)) as u8;
    }
    Ok(())
}

fn group_change(
    shapes: &Shapes,
    group: &Group,
    bits: &mut BitReader<'_>,
    bytes: &mut [u8],
) -> Result<(), DecodeError> {
    let (mut mask, mut start) = (bits.split_off(group.parts.len()), 0);
    for run in &group.runs {
        for index in mask.changed_parts(&run.parts) {
            let part = &group.parts[index];
            let changed = change(shapes, &part.shape, bits, &mut bytes[start + part.offset..]);
            changed.map_err(|error| group.in_part(error, index))?;
        }
        start += run.fixed_len.unwrap_or(0);
    }
    Ok(())
}

fn rotation_change(bits: &mut BitReader<'_>, bytes: &mut [u8]) -> Result<(), DecodeError> {
    let mut rotation = narrow_at(bytes, 4);
    if bits.bit() {
        rotation = bits.bits(32) as u32;
    } else {
        for shift in bits.changed_parts(&(0..3)).map(|index| COMPONENT_SHIFTS[index]) {
            let old = rotation >> shift & COMPONENT_MASK;
            rotation ^= (old ^ bits.add_narrow_difference(old, COMPONENT_WIDTH)?) << shift;
        }
    }
    bytes[..4].copy_from_slice(&rotation.to_le_bytes());
    Ok(())
}

/// `bytes` are exactly the value.
fn other_change(
    shapes: &Shapes,
    shape: &Shape,
    bits: &mut BitReader<'_>,
    bytes: &mut [u8],
) -> Result<(), DecodeError> {
    match &shape.kind {
        Kind::Flag => bytes[0] ^= 1,
        Kind::Number(number) => {
            let old = number.parse(bytes).map_or(0, |(old, _)| old);
            bytes.copy_from_slice(&number.to_bytes(bits.add_difference(old, number.width)?));
        }
        Kind::List(list) => {
            let (Length::Fixed(len), Some(size)) = (list.length, list.item.fixed_len) else {
                unreachable!("only an array of items of fixed size has a fixed size")
            };
            let mut next = 0;
            for _ in 0..bits.edit_count()? {
                let index = bits.changed_position(next, len)?;
                let changed = change(shapes, &list.item, bits, &mut bytes[index * size..]);
                changed.map_err(|error| error.in_item(index))?;
                next = index + 1;
            }
        }
        // An opaque value is the only other kind that can have a fixed size.
        _ => {
            let (len, expected) = (bits.byte_count()?, bytes.len());
            if len != expected {
                return Err(bits.invalid(format_args!("{len} bytes for a value of {expected}")));
            }
            bytes.fill_with(|| bits.bits(8) as u8);
        }
    }
    Ok(())
}
