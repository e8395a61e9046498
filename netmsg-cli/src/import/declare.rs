//! What a file declares, in either dialect, before the names of types are looked up.

use netmsg::schema::model::Type;

use super::report::Place;

pub struct Declaration<'a> {
    pub place: Place<'a>,
    /// The full name, with its namespace: `Harbor.CrateData`.
    pub name: String,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Enum(Vec<Member<'a>>),
    Data(Vec<Field<'a>>),
    /// The id is `None` if it could not be read.
    Message(Option<i32>, Vec<Field<'a>>),
}

/// A member of an enum.
pub struct Member<'a> {
    pub place: Place<'a>,
    pub name: String,
    pub number: i32,
}

pub struct Field<'a> {
    pub place: Place<'a>,
    pub name: String,
    pub ty: FieldType,
}

#[derive(Debug)]
pub enum FieldType {
    /// It needs no look-up.
    Known(Type),
    /// It may name a type of any file.
    Spelled(Spelling),
}

/// The attributes that give a field's type in a `BaseMsg` file.
#[derive(Debug)]
pub struct Spelling {
    pub ty: String,
    /// The item of an array or list, or the name of an enum.
    pub item: Option<String>,
    pub key: Option<String>,
    pub value: Option<String>,
}
