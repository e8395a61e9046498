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
}
