//! Decodes structs and enums.

use super::decode::{Decoded, Decoder};
use super::{Data, Fault, Tag, Value};
use crate::model::{Count, Endian, Enum, IntEncoding, TypeDef, TypeId};

impl<'p> Decoder<'p, '_> {
    pub(super) fn data(&mut self, id: TypeId) -> Decoded<'p> {
        let (def, outer) = (&self.protocol[id], self.bytes);
        let mut data = self.open(def)?;
        self.fields(&mut data)?;
        if def.sized.is_some() {
            data.left_over = self.take(self.remaining(), self.position)?.into();
            self.bytes = outer;
        }
        Ok(Value::Data(data))
    }

    /// Reads what comes before the fields. For `sized` data, it also ends `bytes` where that does.
    fn open(&mut self, def: &'p TypeDef) -> Decoded<'p, Box<Data<'p>>> {
        if let Some(len) = def.sized {
            let contents = self.counted_bytes(Count { len, max: None })?;
            self.bytes = &self.bytes[..self.position];
            self.position -= contents.len();
        }
        let tag = def.as_enum().map(|shape| self.tag(&def.name, shape)).transpose()?;
        Ok(Box::new(Data { def, tag, fields: Vec::new(), left_over: Vec::new() }))
    }

    fn tag(&mut self, enum_name: &str, def: &'p Enum) -> Decoded<'p, Tag<'p>> {
        let (start, width) = (self.position, def.tag.width);
        let is_big = def.tag.encoding == IntEncoding::Fixed(Endian::Big);
        let endian = if is_big { Endian::Big } else { Endian::Little };
        let value = match def.tag.is_signed {
            true => self.signed(width, endian)?,
            false => self.unsigned(width, endian)? as i128,
        };
        let index = def.index_of(value);
        let declared = index.map(|index| &def.variants[index].name);
        let Some(name) = declared.or(def.unknown.as_ref().map(|unknown| &unknown.name)) else {
            let reason = format!("`{enum_name}` has no variant with tag {value}");
            return Err(Fault::at(start, reason));
        };
        Ok(Tag { value, name, index })
    }

    fn fields(&mut self, data: &mut Data<'p>) -> Decoded<'p, ()> {
        let fields = data.field_defs();
        data.fields.reserve_exact(fields.len());
        for field in fields {
            let node = match &field.default {
                Some(bytes) if self.remaining() == 0 => self.default_value(&field.ty, bytes),
                _ => self.node(&field.ty),
            };
            let step = data.step_to(field);
            data.fields.push(node.map_err(|fault| fault.inside(step))?);
        }
        Ok(())
    }
}
