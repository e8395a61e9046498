//! From any name in a schema to a C# identifier.

use anyhow::{Result, bail, ensure};

use crate::generate::FieldNames;
use crate::generate::names::{self, Claims, sanitize, spell_arguments};
use crate::words::is_in;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while __arglist __makeref __reftype \
    __refvalue async await partial";

/// Names that no type or namespace may have, even with `@`: they would change what other code means.
const RESERVED_TYPES: &str = "Netmsg BaseData BaseMsg var dynamic nameof global record file \
    required scoped extension nint nuint _";

/// Namespaces whose types the runtime uses.
const RESERVED_ROOTS: &str = "System UnityEngine";

/// The members that every generated class has or inherits, and the namespace that its code uses.
pub const CLASS_MEMBERS: &str = "GetID GetGroup GetBytesNum Writing Reading WriteTo ReadFrom \
    Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals Finalize Netmsg";
pub const UNION_MEMBERS: &str = "Kind Variant fields";
pub const SET_MEMBERS: &str = "Framing GetMessage NewMessage Create Raise";
const OBJECT_MEMBERS: &str =
    "Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals Finalize";
const ENUM_MEMBERS: &str = "value__";

/// Makes `name` an identifier. A keyword gets an `@`, and a word in the `reserved` lists gets a `_`.
pub fn identifier(name: &str, reserved: &[&str]) -> String {
    let mut text = sanitize(name);
    while reserved.iter().any(|words| is_in(bare(words), &text)) {
        text.push('_');
    }
    if is_in(KEYWORDS, &text) { format!("@{text}") } else { text }
}

/// Returns an identifier without its `@`, for use in a longer one or in a message.
pub fn bare(identifier: &str) -> &str {
    identifier.trim_start_matches('@')
}

/// Returns a field's name, which differs from the `reserved` words. A tuple's field "0" is `Item1`,
/// as in a C# tuple.
pub fn field(name: &str, style: FieldNames, reserved: &[&str]) -> String {
    match name.parse::<u16>() {
        Ok(index) => identifier(&format!("Item{}", u32::from(index) + 1), reserved),
        Err(_) => identifier(&style.apply(name), reserved),
    }
}

/// Returns the name of a constant in a class that has no other members than those of `object`.
pub fn constant(name: &str, class: &str) -> String {
    identifier(name, &[OBJECT_MEMBERS, class])
}

pub fn enum_member(name: &str) -> String {
    identifier(name, &[ENUM_MEMBERS])
}

/// The name of a type or set in C#.
#[derive(Debug)]
pub struct TypeName {
    /// Empty for the global namespace.
    pub namespace: String,
    pub name: String,
}

impl TypeName {
    /// `members` are those of the type itself. C# does not let a member have its type's name.
    pub fn new(full: &str, default_namespace: Option<&str>, members: &[&str]) -> Result<Self> {
        let (path, arguments) = full.split_at(full.find('<').unwrap_or(full.len()));
        let (namespace, name) = match path.rsplit_once('.') {
            Some((namespace, name)) => (Some(namespace), name),
            None => (default_namespace, path),
        };
        let outer: Vec<_> = namespace.into_iter().flat_map(|path| path.split('.')).collect();
        ensure!(
            !name.is_empty() && !outer.contains(&""),
            "a part of its name or namespace is empty"
        );
        let roots = |depth: usize| if depth == 0 { RESERVED_ROOTS } else { "" };
        let parts = outer.iter().enumerate();
        let parts = parts.map(|(depth, part)| identifier(part, &[RESERVED_TYPES, roots(depth)]));
        let reserved = [members, &[RESERVED_TYPES, roots(outer.len())]].concat();
        Ok(Self {
            namespace: parts.collect::<Vec<_>>().join("."),
            name: identifier(&format!("{name}{}", spell_arguments(arguments)), &reserved),
        })
    }

    pub fn of_set(full: &str, default_namespace: Option<&str>) -> Result<Self> {
        Self::new(&names::set_name(full), default_namespace, &[SET_MEMBERS])
    }

    pub fn full(&self) -> String {
        if self.namespace.is_empty() {
            return self.name.clone();
        }
        format!("{}.{}", self.namespace, self.name)
    }

    pub fn file_stem(&self) -> String {
        names::file_stem(&self.full().replace('@', ""))
    }
}

/// An empty scope of C# names.
pub fn scope() -> Claims {
    Claims::new("C#")
}

/// Refuses names that are the same to C#, or to a file system that ignores case.
pub fn check_distinct(all: &[(&TypeName, String)]) -> Result<()> {
    let mut types = scope();
    all.iter().try_for_each(|(name, source)| types.claim(&name.full(), source))?;
    names::check_file_names(all.iter().map(|(name, source)| (name.file_stem(), source.as_str())))?;
    for (name, source) in all {
        let full = name.full();
        for namespace in full.match_indices('.').map(|(dot, _)| &full[..dot]) {
            if let Some(other) = types.source_of(namespace) {
                bail!("`{other}` is also the namespace of `{source}` in C#: rename one");
            }
        }
    }
    Ok(())
}
