//! The flags of `netmsg gen csharp`.

use crate::generate::FieldNames;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// The namespace of the types and sets that have none of their own.
    #[arg(long, value_name = "NAME")]
    pub namespace: Option<String>,
    /// How to spell the names of fields.
    #[arg(long, value_enum, value_name = "STYLE", default_value_t)]
    pub field_names: FieldNames,
    /// Derive from the project's own BaseData and BaseMsg. The files then belong under Assets/,
    /// beside those classes, and get no package.json or asmdef.
    #[arg(long)]
    pub own_base_classes: bool,
    #[command(flatten)]
    pub base: BaseOptions,
}

/// What a project calls its own base classes and their methods.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(requires = "own_base_classes", multiple = true)]
#[command(next_help_heading = "With --own-base-classes")]
pub struct BaseOptions {
    /// The base class of data, with any namespace [default: BaseData]
    #[arg(long, value_name = "NAME")]
    pub data_class: Option<String>,
    /// The base class of messages, with any namespace [default: BaseMsg]
    #[arg(long, value_name = "NAME")]
    pub message_class: Option<String>,
    /// The method that returns a message's id [default: GetID]
    #[arg(long, value_name = "NAME")]
    pub id_method: Option<String>,
    /// The method that returns the number of bytes [default: GetBytesNum]
    #[arg(long, value_name = "NAME")]
    pub size_method: Option<String>,
    /// The method that returns the bytes [default: Writing]
    #[arg(long, value_name = "NAME")]
    pub write_method: Option<String>,
    /// The method that takes (bytes, beginIndex) [default: Reading]
    #[arg(long, value_name = "NAME")]
    pub read_method: Option<String>,
    /// The added method that takes (bytes, beginIndex, length) [default: as --read-method]
    #[arg(long, value_name = "NAME")]
    pub sized_read_method: Option<String>,
    /// Do not add the method that takes (bytes, beginIndex, length)
    #[arg(long, conflicts_with = "sized_read_method")]
    pub no_sized_read_method: bool,
}
