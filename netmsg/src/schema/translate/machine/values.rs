//! Changes the encoding of strings, rotations and unknown tags.

use alloc::format;

use super::numbers::{Number, write_int};
use super::{Machine, Outcome};
use crate::DecodeErrorKind;
use crate::schema::resolved::{Count, Endian, TextEncoding, Type};
use crate::schema::translate::steps::{Step, UnknownTag};
use crate::wire::encoding::smallest_three;

impl Machine<'_> {
    pub(super) fn text(&mut self, from: Count, to: Count, into: TextEncoding) -> Outcome {
        let bytes = self.consume(|this| this.count(from, 1).and_then(|len| this.take(len)))?;
        let start = self.out.len();
        match into {
            TextEncoding::Utf16 => {
                let invalid = |_| self.fail(DecodeErrorKind::InvalidUtf8, "invalid UTF-8".into());
                let text = str::from_utf8(bytes).map_err(invalid)?;
                self.out.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
            }
            TextEncoding::Utf8 => {
                let (units, odd) = bytes.as_chunks();
                let chars = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
                for char in chars.map(Result::ok).chain(odd.iter().map(|_| None)) {
                    let char = char.ok_or_else(|| self.invalid("invalid UTF-16".into()))?;
                    self.out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
        }
        self.count_bytes_from(start, to)
    }

    pub(super) fn unpack(&mut self, steps: &[Step]) -> Outcome {
        let packed = self.consume(|this| this.fixed(4, Endian::Little))? as u32;
        let invalid = || self.invalid("a part of the quaternion is out of range".into());
        let rotation = smallest_three::unpack(packed).ok_or_else(invalid)?;
        self.run_on(rotation.map(f32::to_le_bytes).as_flattened(), steps)
    }

    pub(super) fn pack(&mut self, steps: &[Step]) -> Outcome {
        let start = self.output_of(steps)?;
        let (floats, _) = self.out[start..].as_chunks();
        let rotation: [f32; 4] = core::array::from_fn(|axis| f32::from_le_bytes(floats[axis]));
        if !smallest_three::is_unit(rotation) {
            return Err(self.invalid(format!("{rotation:?} is not a unit quaternion")));
        }
        self.out.truncate(start);
        self.out.extend_from_slice(&smallest_three::pack(rotation).to_le_bytes());
        Ok(())
    }

    pub(super) fn unknown_tag(&mut self, unknown: &UnknownTag) -> Outcome {
        let bits = self.consume(|this| this.int(unknown.from))?;
        let tag = Number::of_int(unknown.from, bits);
        let is_free = unknown.declared.binary_search(&(bits as i128)).is_err();
        if is_free && tag.write(&Type::Int(unknown.to), self.out).is_some() {
            return Ok(());
        }
        let reason = || format!("the unknown tag {tag} has another meaning, or does not fit");
        let spare =
            unknown.spare.ok_or_else(|| self.fail(DecodeErrorKind::UnknownTag, reason()))?;
        write_int(self.out, unknown.to, spare as u128);
        Ok(())
    }
}
