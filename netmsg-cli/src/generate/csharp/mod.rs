//! `netmsg gen csharp`: turns a schema into a Unity package.
//!
//! `protocol` chooses the C# names and types, `emit` writes the code, `sources` holds the runtime,
//! and `unity` adds the files that make the folder a package.

mod emit;
mod options;
mod protocol;
mod sources;
mod unity;

use netmsg::schema::model::SchemaFile;

pub use options::Options;

use super::Package;
use protocol::Protocol;

pub(super) const EXAMPLES: &str = "Examples:
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol --check
  netmsg gen csharp protocol.json --out Game/Assets/Protocol --own-base-classes";

/// Generates the package of a schema that has been validated.
///
/// # Errors
/// Two names become the same in C#, or a type or a default is over a limit.
pub fn generate(schema: &SchemaFile, options: &Options) -> anyhow::Result<Package> {
    let protocol = Protocol::new(schema, options)?;
    let mut package = Package::new(unity::LAYOUT);
    for (name, code) in emit::files(&protocol) {
        package.add_source(format!("{}/{}.cs", unity::PROTOCOL, name.file_stem()), &code);
    }
    let mut runtime = vec![
        (unity::LIBRARY, sources::CODEC),
        (unity::LIBRARY, sources::CLIENT),
        (unity::SAMPLE, sources::SAMPLE),
    ];
    if !options.own_base_classes {
        runtime.push((unity::RUNTIME, sources::BASE_CLASSES));
        unity::add_manifests(&mut package);
    }
    for (folder, sources) in runtime {
        for (name, code) in sources {
            package.add_source(format!("{folder}/{name}"), code);
        }
    }
    Ok(package)
}
