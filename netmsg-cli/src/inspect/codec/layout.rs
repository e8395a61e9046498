//! What is known of a type before any bytes are seen.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use netmsg::schema::model::{SchemaFile, Shape, Type, TypeDef};

use super::{MAX_NESTING, MAX_VALUES};

#[derive(Clone, Copy)]
struct Layout {
    /// As `Encode::FIXED_LEN`.
    fixed_len: Option<usize>,
    /// How deep it nests with no box or collection between.
    height: usize,
    /// How many values it is made of, where its size is fixed.
    values: usize,
}

impl Layout {
    const fn leaf(fixed_len: Option<usize>) -> Self {
        Self { fixed_len, height: 1, values: 1 }
    }

    fn holding(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::leaf(Some(0)), |whole, part| Self {
            fixed_len: whole.fixed_len.zip(part.fixed_len).map(|(a, b)| a.saturating_add(b)),
            height: whole.height.max(part.height + 1),
            values: whole.values.saturating_add(part.values),
        })
    }
}

/// The size of a number, and whether it has a sign.
pub(super) fn integer(ty: &Type) -> Option<(usize, bool)> {
    let width = match ty {
        Type::U8 | Type::I8 => 1,
        Type::U16 | Type::I16 => 2,
        Type::U32 | Type::I32 => 4,
        Type::U64 | Type::I64 => 8,
        Type::U128 | Type::I128 => 16,
        _ => return None,
    };
    Some((width, matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::I128)))
}

pub(super) struct Layouts<'s>(HashMap<&'s str, Layout>);

impl<'s> Layouts<'s> {
    /// Measures each type after those that it holds by value, which validation has shown to end.
    pub(super) fn of(schema: &'s SchemaFile) -> anyhow::Result<Self> {
        let mut layouts = Self(HashMap::new());
        let mut pending: Vec<&str> = schema.types.keys().map(String::as_str).collect();
        while let Some(name) = pending.pop() {
            if layouts.0.contains_key(name) {
                continue;
            }
            let mut unmeasured = Vec::new();
            let layout = layouts.measure_def(&schema.types[name], &mut unmeasured);
            if unmeasured.is_empty() {
                within_limits(layout).with_context(|| format!("type `{name}`"))?;
                layouts.0.insert(name, layout);
            } else {
                pending.push(name);
                pending.append(&mut unmeasured);
            }
        }
        Ok(layouts)
    }

    pub(super) fn fixed_len(&self, ty: &Type) -> Option<usize> {
        self.measure(ty, &mut Vec::new()).fixed_len
    }

    fn measure_def<'t>(&self, def: &'t TypeDef, unmeasured: &mut Vec<&'t str>) -> Layout {
        let fields: Vec<_> =
            def.field_lists().into_iter().flatten().map(|field| &field.ty).collect();
        let mut layout = Layout::holding(fields.iter().map(|ty| self.measure(ty, unmeasured)));
        match &def.shape {
            _ if def.sized => layout.fixed_len = None,
            Shape::Enum(def) if fields.is_empty() => {
                layout.fixed_len = self.fixed_len(&def.tag.as_type());
            }
            Shape::Enum(_) => layout.fixed_len = None,
            Shape::Struct(_) => {}
        }
        layout
    }

    fn measure<'t>(&self, ty: &'t Type, unmeasured: &mut Vec<&'t str>) -> Layout {
        match ty {
            Type::Unit => Layout::leaf(Some(0)),
            Type::Bool => Layout::leaf(Some(1)),
            Type::Char | Type::F32 => Layout::leaf(Some(4)),
            Type::F64 | Type::Vec2 => Layout::leaf(Some(8)),
            Type::Vec3 => Layout::leaf(Some(12)),
            Type::Vec4 | Type::Quat => Layout::leaf(Some(16)),
            Type::Tuple(items) => {
                Layout::holding(items.iter().map(|item| self.measure(item, unmeasured)))
            }
            Type::Array { item, count } => {
                let item = self.measure(item, unmeasured);
                let fixed_len = item.fixed_len.map(|len| len.saturating_mul(*count));
                let values = item.values.saturating_mul(*count);
                Layout::holding([Layout { fixed_len, values, ..item }])
            }
            Type::Option(inner) => {
                Layout { fixed_len: None, ..Layout::holding([self.measure(inner, unmeasured)]) }
            }
            Type::Named(name) => self.0.get(name.as_str()).copied().unwrap_or_else(|| {
                unmeasured.push(name);
                Layout::leaf(None)
            }),
            _ => Layout::leaf(integer(ty).map(|(width, _)| width)),
        }
    }
}

fn within_limits(layout: Layout) -> anyhow::Result<()> {
    ensure!(layout.height <= MAX_NESTING, "nests deeper than the limit of {MAX_NESTING} types");
    ensure!(
        layout.fixed_len != Some(0) || layout.values <= MAX_VALUES,
        "takes no bytes, yet holds more than the limit of {MAX_VALUES} values"
    );
    Ok(())
}
