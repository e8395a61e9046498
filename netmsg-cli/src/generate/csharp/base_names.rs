//! The names of the base classes and their methods, which a project with its own may change.

use anyhow::{Result, ensure};

use super::BaseOptions;
use super::names::{self, CLASS_MEMBERS, UNION_MEMBERS};
use crate::words::is_in;

/// The names of the methods in the package's own base classes.
const USUAL_METHODS: &str = "GetID GetBytesNum Writing Reading";

pub struct BaseNames {
    /// `BaseData`, or a full name that starts with `global::`.
    pub data: String,
    /// `BaseMsg`, or a full name that starts with `global::`.
    pub message: String,
    pub id: String,
    pub size: String,
    pub write: String,
    pub read: String,
    /// The method that also takes the body's length, unless it is left out.
    pub sized_read: Option<String>,
}

impl BaseNames {
    pub fn new(options: &BaseOptions) -> Result<Self> {
        let read = method(&options.read_method, "Reading")?;
        let sized_read = method(&options.sized_read_method, &read)?;
        let names = Self {
            data: class(&options.data_class, "BaseData")?,
            message: class(&options.message_class, "BaseMsg")?,
            id: method(&options.id_method, "GetID")?,
            size: method(&options.size_method, "GetBytesNum")?,
            write: method(&options.write_method, "Writing")?,
            read,
            sized_read: (!options.no_sized_read_method).then_some(sized_read),
        };
        // These three have no parameters, so they cannot be overloads of one name.
        let Self { id, size, write, .. } = &names;
        ensure!(
            id != size && id != write && size != write,
            "--id-method, --size-method and --write-method need three different names"
        );
        Ok(names)
    }

    /// Every name that a generated class has or inherits, with spaces between them.
    pub fn class_members(&self) -> String {
        let Self { id, size, write, read, sized_read, .. } = self;
        let sized_read = sized_read.as_ref().unwrap_or(read);
        format!("{CLASS_MEMBERS} {id} {size} {write} {read} {sized_read}")
    }

    /// Whether a type with this full name would be one of the base classes.
    pub fn is_base_class(&self, full_name: &str) -> bool {
        [&self.data, &self.message]
            .iter()
            .any(|name| name.strip_prefix("global::") == Some(full_name))
    }

    /// Returns a file of the runtime with these names in place of the usual ones.
    pub fn rename_in(&self, code: &str) -> String {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let mut renamed = String::with_capacity(code.len());
        for piece in code.split_inclusive(is_separator) {
            let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
            renamed.push_str(match (word, separator) {
                ("BaseData", _) => &self.data,
                ("BaseMsg", _) => &self.message,
                ("GetID", "(") => &self.id,
                ("GetBytesNum", "(") => &self.size,
                ("Writing", "(") => &self.write,
                ("Reading", "(") => &self.read,
                _ => word,
            });
            renamed.push_str(separator);
        }
        renamed
    }
}

fn is_identifier(name: &str) -> bool {
    names::identifier(name, &[]) == name
}

fn class(given: &Option<String>, usual: &str) -> Result<String> {
    let Some(name) = given.as_ref().filter(|name| *name != usual) else { return Ok(usual.into()) };
    ensure!(name.split('.').all(is_identifier), "`{name}` is not the name of a C# class");
    Ok(format!("global::{name}"))
}

fn method(given: &Option<String>, usual: &str) -> Result<String> {
    let name = given.as_deref().unwrap_or(usual);
    ensure!(is_identifier(name), "`{name}` is not the name of a C# method");
    let is_taken = is_in(CLASS_MEMBERS, name) || is_in(UNION_MEMBERS, name);
    ensure!(
        !is_taken || is_in(USUAL_METHODS, name),
        "generated classes already use the name `{name}` for something else"
    );
    Ok(name.into())
}
