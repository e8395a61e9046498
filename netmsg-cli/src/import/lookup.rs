//! Finds the type that a field names, as C# would, but in any letter case.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::iter;

use netmsg::schema::model::{Len, ListKind, Type};

use super::declare::{Body, Declaration, Spelling};
use super::literal;
use super::names::split_name;
use super::report::{Quoted, Report};

/// The declarations of all files, by name.
#[derive(Default)]
pub struct Index<'d> {
    by_name: HashMap<&'d str, &'d Declaration<'d>>,
    by_lowercase_name: HashMap<String, Vec<&'d Declaration<'d>>>,
    /// The full name for each name without its namespace, to suggest it in an error.
    by_short_name: HashMap<&'d str, &'d str>,
}

impl<'d> Index<'d> {
    /// Adds a declaration. If its name is taken, reports that and returns false.
    pub fn add<'a>(&mut self, declaration: &'d Declaration<'a>, report: &mut Report<'a>) -> bool {
        let name = &declaration.name;
        match self.by_name.entry(name) {
            Entry::Occupied(first) => {
                let cause = format!("`{name}` is declared at {} already", first.get().place);
                report.fault(declaration.place, cause);
                return false;
            }
            Entry::Vacant(entry) => entry.insert(declaration),
        };
        self.by_lowercase_name.entry(name.to_lowercase()).or_default().push(declaration);
        self.by_short_name.entry(split_name(name).1).or_insert(name);
        true
    }

    /// The type of a field that is declared in `namespace`.
    pub fn field_type(&self, field: &Spelling, namespace: &str) -> Result<Type, String> {
        let part = |name: &Option<String>, what: &str| match name {
            Some(name) => self.simple_type(name, namespace),
            None => Err(format!("`{}` needs {what}", field.ty)),
        };
        let list = |kind| {
            let item = part(&field.item, "its item type in `data` or `T`")?.into();
            Ok(Type::List { item, kind, len: Len::I16, max: None })
        };
        let has_parts = field.item.is_some() || field.key.is_some() || field.value.is_some();
        match field.ty.to_ascii_lowercase().as_str() {
            // A game may call its own data `List`.
            _ if !has_parts && self.exactly(&field.ty, namespace).is_some() => {
                self.simple_type(&field.ty, namespace)
            }
            "array" => list(ListKind::Array),
            "list" => list(ListKind::List),
            "dic" | "dictionary" => Ok(Type::Map {
                key: part(&field.key, "its key type in `TKey`")?.into(),
                value: part(&field.value, "its value type in `TValue`")?.into(),
                len: Len::I16,
                max: None,
            }),
            "enum" => match part(&field.item, "the enum's name in `data` or `T`")? {
                Type::Named(name) if matches!(self.by_name[&*name].body, Body::Enum(_)) => {
                    Ok(Type::Named(name))
                }
                _ => Err(format!("{} is not an enum", Quoted(field.item.as_deref().unwrap_or("")))),
            },
            _ => self.simple_type(&field.ty, namespace),
        }
    }

    /// A scalar or a declared type. A match in the same letter case comes before any other.
    fn simple_type(&self, written: &str, namespace: &str) -> Result<Type, String> {
        let exact = self.exactly(written, namespace);
        let lowercase = written.to_ascii_lowercase();
        if let Some(ty) = scalar(&lowercase).filter(|_| exact.is_none() || lowercase == written) {
            return Ok(ty);
        }
        let found = exact.map_or_else(|| self.in_any_case(written, namespace), Ok)?;
        if let Body::Message(..) = found.body {
            return Err(format!(
                "`{}` is a message, which the old C# nests with its header and cannot read back: \
                 move its fields to a `data`",
                found.name
            ));
        }
        Ok(Type::Named(found.name.clone()))
    }

    fn exactly(&self, written: &str, namespace: &str) -> Option<&'d Declaration<'d>> {
        candidates(written, namespace).find_map(|name| self.by_name.get(&*name).copied())
    }

    fn in_any_case(&self, written: &str, namespace: &str) -> Result<&'d Declaration<'d>, String> {
        let found = candidates(written, namespace)
            .find_map(|name| self.by_lowercase_name.get(&name.to_lowercase()));
        let quoted = Quoted(written);
        match found.map_or(&[][..], Vec::as_slice) {
            [only] => Ok(only),
            [one, other, ..] => Err(format!("{quoted} may be `{}` or `{}`", one.name, other.name)),
            [] => Err(match self.by_short_name.get(split_name(written).1) {
                Some(full) => format!("unknown type {quoted}: did you mean `{full}`?"),
                None => format!(
                    "unknown type {quoted}: no file given declares it, and it is not byte, short, \
                     int, long, float, bool or string"
                ),
            }),
        }
    }
}

/// The full names that `written` may stand for, from the innermost namespace outwards.
fn candidates(written: &str, namespace: &str) -> impl Iterator<Item = String> {
    let scopes =
        iter::successors(Some(namespace), |scope| (!scope.is_empty()).then(|| split_name(scope).0));
    let name = literal::path(written);
    scopes.map_while(move |scope| match scope {
        "" => name.clone(),
        _ => Some(format!("{scope}.{}", name.as_ref()?)),
    })
}

fn scalar(name: &str) -> Option<Type> {
    Some(match name {
        "byte" => Type::U8,
        "short" => Type::I16,
        "int" => Type::I32,
        "long" => Type::I64,
        "float" => Type::F32,
        "bool" => Type::Bool,
        "string" => Type::String { len: Len::I32, max: None, utf16: false },
        _ => return None,
    })
}
