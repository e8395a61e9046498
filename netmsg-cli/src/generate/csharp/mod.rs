//! `netmsg gen csharp`: turns a protocol into a Unity package.
//!
//! `protocol` chooses the C# names and types, `emit` writes the code, `sources` holds the runtime,
//! and `unity` adds the files that make the folder a package.

#![deny(clippy::wildcard_enum_match_arm)]

mod base_names;
mod emit;
mod names;
mod options;
mod protocol;
mod unity;

use anyhow::Result;
use netmsg::schema::model::SchemaFile;

pub use options::{BaseOptions, Options};

use super::Package;
use super::runtimes;
use crate::model;
use protocol::CSharpProtocol;

pub(super) const EXAMPLES: &str = "Examples:
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol --check
  netmsg gen csharp protocol.json --out Game/Assets/Protocol --own-base-classes";

/// Generates the package of a schema that is in memory.
///
/// # Errors
/// The schema is not valid, two names become the same in C#, or a type or a default is over a limit.
pub fn generate(schema: &SchemaFile, options: &Options) -> Result<Package> {
    package(&model::Protocol::new(schema)?, options)
}

pub(super) fn package(model: &model::Protocol, options: &Options) -> Result<Package> {
    let protocol = CSharpProtocol::new(model, options)?;
    let mut package = Package::new(unity::PLACES);
    package.warnings.extend(unity::hidden_types_warning(&protocol));
    for (name, code) in emit::declared_files(&protocol) {
        package.add_source(format!("{}/{}.cs", unity::PROTOCOL, name.file_stem()), &code);
    }
    for (name, code) in emit::support_files(&protocol) {
        package.add_source(format!("{}/{name}.cs", unity::LIBRARY), &code);
    }

    let mut runtime = vec![(unity::LIBRARY, "csharp/library"), (unity::SAMPLE, "csharp/sample")];
    if !options.own_base_classes {
        runtime.push((unity::RUNTIME, "csharp/base"));
        unity::add_manifests(&mut package);
    }
    for (folder, sources) in runtime {
        for (path, code) in runtimes::files_in(sources) {
            // Unity knows a file by its path in the package, so the sources' folders are left out.
            let name = path.rsplit('/').next().unwrap_or(path);
            package.add_source(format!("{folder}/{name}"), &protocol.base.rename_in(code));
        }
    }
    Ok(package)
}
