//! Structs and enums, with the C# names of their members.

use anyhow::{Context, Result, anyhow};

use super::lower::Lowering;
use super::{Initial, Ty};
use crate::codec::{Node, default_value};
use crate::generate::csharp::Options;
use crate::generate::csharp::names::{self, TypeName, UNION_MEMBERS, bare};
use crate::generate::names::Claims;
use crate::model::{self, Int, TypeDef, TypeShape};

/// A struct or enum.
pub struct Decl<'a> {
    pub name: TypeName,
    pub def: &'a TypeDef,
    /// An enum's tag.
    pub tag: Option<Int>,
    /// An enum's variants. A struct has one, with no name.
    pub variants: Vec<Variant<'a>>,
    /// The variant that keeps undeclared tags.
    pub unknown: Option<VariantNames>,
    /// Whether it is part of a key, and so must compare by value.
    pub is_key: bool,
    /// The positions of the sets that hold it. `Writing` uses the framing of the first.
    pub sets: Vec<usize>,
    /// What `new` creates. `None` for a type that has no finite value.
    pub initial: Option<Initial>,
}

#[derive(Default)]
pub struct Variant<'a> {
    pub names: VariantNames,
    pub doc: &'a str,
    pub tag: i128,
    pub fields: Vec<Field<'a>>,
}

/// For `Circle`: `Circle`, `CircleFields`, `NewCircle`, `SetCircle` and `AsCircle`.
#[derive(Default)]
pub struct VariantNames {
    pub member: String,
    pub class: String,
    pub create: String,
    pub set: String,
    pub get: String,
}

pub struct Field<'a> {
    pub name: String,
    pub def: &'a model::Field,
    pub ty: Ty,
    pub default: Option<Node<'a>>,
}

/// Whether it can be a C# enum. A message needs methods and `sized` data a count, so those are classes.
pub fn is_csharp_enum(def: &TypeDef) -> bool {
    def.as_enum().is_some_and(|def| !def.has_fields())
        && def.message.is_none()
        && def.sized.is_none()
}

impl<'a> Decl<'a> {
    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// Whether its `unknown` variant keeps the bytes after the tag.
    pub fn keeps_unknown_bytes(&self) -> bool {
        let unknown = self.def.as_enum().and_then(|def| def.unknown.as_ref());
        unknown.is_some_and(|unknown| unknown.keeps_bytes)
    }

    /// Whether it is an enum in which anything follows the tag.
    pub fn has_payload(&self) -> bool {
        self.def.as_enum().is_some_and(model::Enum::has_fields)
    }
}

/// Makes the `Decl` of each type.
pub struct Declarer<'a, 'o> {
    pub model: &'a model::Protocol,
    pub options: &'o Options,
    /// The names that every class has, with spaces between them.
    pub class_members: &'o str,
    pub lowering: Lowering<'a>,
}

impl<'a> Declarer<'a, '_> {
    pub fn declare(&mut self, def: &'a TypeDef) -> Result<Decl<'a>> {
        let members: &[&str] = match def.shape {
            TypeShape::Struct(_) => &[self.class_members],
            TypeShape::Enum(_) if is_csharp_enum(def) => &[],
            TypeShape::Enum(_) => &[self.class_members, UNION_MEMBERS],
        };
        let name = TypeName::new(&def.name, self.options.namespace.as_deref(), members)?;
        let (tag, variants, unknown) = match &def.shape {
            TypeShape::Struct(fields) => {
                let fields = self.fields(fields, &name.name)?;
                (None, vec![Variant { fields, ..Variant::default() }], None)
            }
            TypeShape::Enum(def) => {
                let mut scopes = [names::scope(), names::scope()];
                let mut names = |variant: &str| VariantNames::new(variant, &name.name, &mut scopes);
                let unknown =
                    def.unknown.as_ref().map(|unknown| names(&unknown.name)).transpose()?;
                let variants = def.variants.iter().map(|variant| {
                    let names = names(&variant.name)?;
                    let fields = self.fields(&variant.fields, &names.class)?;
                    Ok(Variant { names, doc: &variant.doc, tag: variant.tag, fields })
                });
                (Some(def.tag), variants.collect::<Result<_>>()?, unknown)
            }
        };
        Ok(Decl {
            name,
            def,
            tag,
            variants,
            unknown,
            is_key: false,
            sets: Vec::new(),
            initial: None,
        })
    }

    fn fields(&mut self, fields: &'a [model::Field], class: &str) -> Result<Vec<Field<'a>>> {
        let mut scope = names::scope();
        let field = |def: &'a model::Field| {
            let source = &def.name;
            let name = names::field(source, self.options.field_names, &[self.class_members, class]);
            scope.claim(&name, source)?;
            let ty = self.lowering.lower(&def.ty).with_context(|| format!("field `{source}`"))?;
            let default = default_value(self.model, def)
                .map_err(|fault| anyhow!("the default of `{source}`: {}", fault.reason()))?;
            Ok(Field { name, def, ty, default })
        };
        fields.iter().map(field).collect()
    }
}

impl VariantNames {
    fn new(source: &str, owner: &str, [members, methods]: &mut [Claims; 2]) -> Result<Self> {
        let member = names::enum_member(source);
        members.claim(&member, source)?;
        let mut derived = |prefix: &str, suffix: &str| {
            let name = names::identifier(&format!("{prefix}{}{suffix}", bare(&member)), &[owner]);
            methods.claim(&name, source).map(|()| name)
        };
        Ok(Self {
            class: derived("", "Fields")?,
            create: derived("New", "")?,
            set: derived("Set", "")?,
            get: derived("As", "")?,
            member,
        })
    }
}
