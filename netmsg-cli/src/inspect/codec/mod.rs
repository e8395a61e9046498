//! Reads and writes bodies by a schema alone, accepting and refusing what derived code does.

mod collections;
mod decode;
mod encode;
mod fault;
mod layout;
mod value;

use std::collections::HashMap;

use anyhow::bail;
use netmsg::schema::model::{SchemaFile, Shape, TypeDef, Variant};

use self::decode::Decoder;
pub use self::fault::{Fault, Path, Step};
use self::layout::Layouts;
pub use self::value::{Data, Node, Tag, Value};

/// Values of any kind inside one another: room for six at each level that the runtime allows.
pub const MAX_NESTING: usize = 600;

/// The values that one message may hold, and how many more for each byte of it. Types that take no
/// bytes could otherwise make any number from none.
pub const MAX_VALUES: usize = 1 << 21;
const VALUES_PER_BYTE: usize = 4;

/// A validated schema, ready to decode with.
pub struct Codec<'s> {
    types: HashMap<&'s str, Named<'s>>,
    layouts: Layouts<'s>,
}

struct Named<'s> {
    def: &'s TypeDef,
    variants: HashMap<i128, &'s Variant>,
}

impl<'s> Codec<'s> {
    /// # Errors
    /// A type is past the limits above whatever the bytes, or a `default` is no value of its field.
    pub fn new(schema: &'s SchemaFile) -> anyhow::Result<Self> {
        let named = |def: &'s TypeDef| {
            let variants = match &def.shape {
                Shape::Enum(def) => &def.variants[..],
                Shape::Struct(_) => &[],
            };
            Named { def, variants: variants.iter().map(|variant| (variant.tag, variant)).collect() }
        };
        let types = schema.types.iter().map(|(name, def)| (name.as_str(), named(def))).collect();
        let codec = Self { types, layouts: Layouts::of(schema)? };
        codec.check_defaults(schema)?;
        Ok(codec)
    }

    fn check_defaults(&self, schema: &'s SchemaFile) -> anyhow::Result<()> {
        // One budget for all, so that many defaults cannot multiply it.
        let mut decoder = Decoder::new(self, &[], MAX_VALUES);
        for (name, def) in &schema.types {
            for field in def.field_lists().into_iter().flatten() {
                let Some(bytes) = &field.default else { continue };
                if let Err(fault) = decoder.default_value(&field.ty, bytes) {
                    let reason = fault.reason();
                    bail!("type `{name}`: field `{}` has a bad default: {reason}", field.name);
                }
            }
        }
        Ok(())
    }

    /// Decodes a body as the schema's type `name`. Bytes after the node's span were left over.
    ///
    /// # Errors
    /// The bytes are no value of the type, or pass a limit.
    ///
    /// # Panics
    /// The schema has no such type.
    pub fn decode<'a>(&'a self, name: &'a str, body: &'a [u8]) -> Result<Node<'a>, Fault<'a>> {
        let budget = body.len().saturating_mul(VALUES_PER_BYTE).saturating_add(MAX_VALUES);
        let mut decoder = Decoder::new(self, body, budget);
        let node = decoder.spanned(|decoder| decoder.named(name))?;
        if self.types[name].def.message.is_some_and(|message| message.exact) {
            decoder.expect_end()?;
        }
        Ok(node)
    }
}
