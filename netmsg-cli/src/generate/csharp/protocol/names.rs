//! From any name in a schema to a C# identifier.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use heck::ToUpperCamelCase;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::words::is_in;

/// A type's full name is also a file's, which may have 255 bytes.
const MAX_NAME_BYTES: usize = 200;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while __arglist __makeref __reftype \
    __refvalue async await partial";

/// A type or namespace of such a name changes what other code means, with or without `@`.
const RESERVED_TYPES: &str = "Netmsg BaseData BaseMsg var dynamic nameof global record file \
    required scoped extension nint nuint _";

/// Namespaces whose types the runtime uses.
const RESERVED_ROOTS: &str = "System UnityEngine";

/// What every generated class has or inherits, and the namespace that its code names.
pub const CLASS_MEMBERS: &str = "GetID GetGroup GetBytesNum Writing Reading WriteTo ReadFrom \
    Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals Finalize Netmsg";
pub const UNION_MEMBERS: &str = "Kind Variant fields";
pub const SET_MEMBERS: &str = "Framing GetMessage NewMessage Create Raise";
const ENUM_MEMBERS: &str = "value__";

const WINDOWS_DEVICES: &str = "con prn aux nul com0 com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt0 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

/// Unicode's identifiers, less what C# compilers refuse or ignore.
fn is_identifier_char(c: char) -> bool {
    let is_refused = matches!(c, '\u{b7}' | '\u{387}' | '\u{1369}'..='\u{1371}' | '\u{19da}'
        | '\u{200c}' | '\u{200d}' | '\u{2118}' | '\u{212e}' | '\u{30fb}' | '\u{ff65}' | '\u{10000}'..);
    is_xid_continue(c) && !is_refused
}

/// Replaces what an identifier cannot hold, and escapes keywords and the `reserved` words.
pub fn identifier(name: &str, reserved: &[&str]) -> String {
    let mut text: String =
        name.chars().map(|c| if is_identifier_char(c) { c } else { '_' }).collect();
    if !text.starts_with(|c| c == '_' || is_xid_start(c)) {
        text.insert(0, '_');
    }
    while reserved.iter().any(|words| is_in(bare(words), &text)) {
        text.push('_');
    }
    if is_in(KEYWORDS, &text) { format!("@{text}") } else { text }
}

/// An identifier without its `@`, for use in a longer one or in a message.
pub fn bare(identifier: &str) -> &str {
    identifier.trim_start_matches('@')
}

/// A tuple's field "0" is `Item1`, as in a C# tuple.
pub fn field(name: &str, class: &str) -> String {
    match name.parse::<u16>() {
        Ok(index) => identifier(&format!("Item{}", u32::from(index) + 1), &[class]),
        Err(_) => identifier(name, &[CLASS_MEMBERS, class]),
    }
}

pub fn enum_member(name: &str) -> String {
    identifier(name, &[ENUM_MEMBERS])
}

/// `Pair<u8, Vec<Item>>` as `PairOfU8AndVecOfItem`.
fn spell_arguments(arguments: &str) -> String {
    let arguments = arguments.replace("()", "Unit").replace(",)", ")");
    let mut text = String::new();
    let mut starts_word = true;
    for c in arguments.chars() {
        match c {
            '<' => text.push_str("Of"),
            ',' | ';' => text.push_str("And"),
            '(' => text.push_str("TupleOf"),
            '[' => text.push_str("ArrayOf"),
            '-' => text.push_str("Minus"),
            _ if !is_identifier_char(c) => {}
            _ if starts_word => text.extend(c.to_uppercase()),
            _ => text.push(c),
        }
        starts_word = !is_identifier_char(c);
    }
    text
}

/// The name of a type or set in C#.
#[derive(Debug)]
pub struct TypeName {
    /// Empty for the global namespace.
    pub namespace: String,
    pub name: String,
}

impl TypeName {
    /// `members` are those of the type itself, since C# lets none have its type's name.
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

    /// A table has a name like `to_server`, which becomes `ToServer`.
    pub fn of_set(full: &str, default_namespace: Option<&str>) -> Result<Self> {
        let is_table = full.starts_with(char::is_lowercase) && !full.contains(['.', '<']);
        let full = if is_table { full.to_upper_camel_case() } else { full.into() };
        Self::new(&full, default_namespace, &[SET_MEMBERS])
    }

    pub fn full(&self) -> String {
        if self.namespace.is_empty() {
            return self.name.clone();
        }
        format!("{}.{}", self.namespace, self.name)
    }

    /// The full name. Windows takes `Aux.cs` and `Aux.Item.cs` for a device, so those get a `-`.
    pub fn file_stem(&self) -> String {
        let mut stem = self.full().replace('@', "");
        let first = stem.find('.').unwrap_or(stem.len());
        if is_in(WINDOWS_DEVICES, &stem[..first].to_lowercase()) {
            stem.insert(first, '-');
        }
        stem
    }
}

/// The names of one scope, each with the name in the schema that it came from.
#[derive(Default)]
pub struct Claims(HashMap<String, String>);

impl Claims {
    pub fn claim(&mut self, name: &str, source: &str) -> Result<()> {
        ensure!(
            name.len() <= MAX_NAME_BYTES,
            "`{source}` makes a name of more than {MAX_NAME_BYTES} bytes"
        );
        match self.0.insert(name.into(), source.into()) {
            Some(first) => bail!("`{first}` and `{source}` are both `{name}` in C#: rename one"),
            None => Ok(()),
        }
    }
}

/// Refuses names that C#, or a file system that ignores case, would take for one.
pub fn check_distinct(names: &[(&TypeName, String)]) -> Result<()> {
    let (mut types, mut files) = (Claims::default(), HashMap::new());
    for (name, source) in names {
        types.claim(&name.full(), source)?;
        if let Some(first) = files.insert(name.file_stem().to_uppercase().to_lowercase(), source) {
            bail!(
                "`{first}` and `{source}` differ only by case, so Windows and macOS would give them one file: rename one"
            );
        }
    }
    for (name, source) in names {
        let full = name.full();
        for namespace in full.match_indices('.').map(|(dot, _)| &full[..dot]) {
            if let Some(other) = types.0.get(namespace) {
                bail!("`{other}` is also the namespace of `{source}` in C#: rename one");
            }
        }
    }
    Ok(())
}
