use std::fs;
use std::path::Path;

use anyhow::Context;
use netmsg::schema::model::SchemaFile;

/// Reads and validates a schema file.
pub fn load(path: &Path) -> anyhow::Result<SchemaFile> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    SchemaFile::from_json(&text).with_context(|| path.display().to_string())
}
