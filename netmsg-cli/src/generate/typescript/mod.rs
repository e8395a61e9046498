//! `netmsg gen typescript`: writes ES modules that need no package.
//!
//! `protocol.ts` holds the protocol's types, `runtime/` is copied, and `index.ts` exports
//! both. Every top-level call in `protocol.ts` is marked as pure, so that a bundler drops the types
//! that a program does not use.

#![deny(clippy::wildcard_enum_match_arm)]

mod codecs;
mod constants;
mod definitions;
mod delta;
mod fields;
mod inline;
mod names;
mod sets;
mod types;
mod values;

use anyhow::{Result, anyhow};

use self::delta::DeltaTypes;
use self::names::Names;
use super::package::Places;
use super::runtimes;
use super::text::{Code, doc_lines, put};
use super::{FieldNames, Package};
use crate::codec::default_value;
use crate::model::Protocol;

pub(super) const EXAMPLES: &str = "Examples:
  netmsg gen typescript schema.json --out web/src/protocol
  netmsg gen typescript schema.json --out web/src/protocol --check";

const PLACES: Places = Places {
    folders: &[
        "",
        "runtime",
        "runtime/client",
        "runtime/codecs",
        "runtime/delta",
        "runtime/managed",
        "runtime/sync",
    ],
    extensions: &[".ts"],
    meta_file: None,
};

const INDEX: &str = "export * from \"./protocol.js\";\nexport * from \"./runtime/public.js\";\n";

/// Tells bundlers that the call after it may be dropped if its result is not used.
const PURE: &str = "/* @__PURE__ */ ";

/// The choices of `gen typescript`.
#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// How to spell the names of fields.
    #[arg(long, value_enum, default_value_t = FieldNames::Camel)]
    pub field_names: FieldNames,
    /// How the generated files name each other in imports.
    #[arg(long, value_enum, default_value_t = ImportExtension::Js)]
    pub import_extension: ImportExtension,
}

impl Default for Options {
    fn default() -> Self {
        Self { field_names: FieldNames::Camel, import_extension: ImportExtension::Js }
    }
}

/// The ending of the paths in generated imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ImportExtension {
    /// ./protocol.js, for tsc, esbuild and Vite.
    Js,
    /// ./protocol.ts, for Deno and for Node's type stripping.
    Ts,
    /// ./protocol, for webpack.
    None,
}

impl ImportExtension {
    /// Gives this ending to each import in netmsg's own `code`, which is written with `.js`.
    pub fn apply(self, code: &str) -> String {
        let ending = match self {
            Self::Js => ".js",
            Self::Ts => ".ts",
            Self::None => "",
        };
        code.replace(".js\";", &format!("{ending}\";"))
    }
}

/// Returns the files of the generated folder.
///
/// # Errors
/// Two names collide in TypeScript, a `default` is invalid, or one value is over the memory limit.
pub fn generate(protocol: &Protocol, options: &Options) -> Result<Package> {
    check_defaults(protocol)?;
    check_memory(protocol)?;
    let deltas = DeltaTypes::of(protocol);
    let states = Vec::from_iter(deltas.unnamed_roots.iter().map(|root| &*root.name));
    let context =
        Context { protocol, names: Names::of(protocol, &states, options.field_names)?, deltas };
    let mut package = Package::new(PLACES);
    let extension = options.import_extension;
    package.add_source("index.ts".into(), &extension.apply(INDEX));
    package.add_source("protocol.ts".into(), &File::new(&context).finish(extension));
    for (path, code) in runtimes::files_in("typescript") {
        package.add_source(format!("runtime/{path}"), &extension.apply(code));
    }
    Ok(package)
}

/// Generated code decodes a field's `default` from its bytes, so those must be a value of the field.
fn check_defaults(protocol: &Protocol) -> Result<()> {
    for def in &protocol.types {
        for field in def.fields() {
            let place = || format!("type `{}`: the default of field `{}`", def.name, field.name);
            default_value(protocol, field).map_err(|fault| anyhow!("{}: {fault}", place()))?;
        }
    }
    Ok(())
}

fn check_memory(protocol: &Protocol) -> Result<()> {
    protocol.types.iter().try_for_each(|def| {
        let parts = def.fields().flat_map(|field| field.ty.parts());
        let largest = parts.map(|ty| protocol.memory(ty)).fold(def.memory, usize::max);
        crate::model::check_value_memory(largest)
            .map_err(|why| anyhow!("type `{}`: {why}", def.name))
    })
}

/// The protocol, and what is worked out about it before any code is written.
struct Context<'a> {
    protocol: &'a Protocol,
    names: Names,
    deltas: DeltaTypes<'a>,
}

/// `protocol.ts`, while it is being written.
struct File<'a> {
    cx: &'a Context<'a>,
    code: Code,
    /// Constants that refer to the codecs of types, and so are declared after all of them.
    helpers: Vec<String>,
}

impl<'a> File<'a> {
    fn new(cx: &'a Context<'a>) -> Self {
        Self { cx, code: Code::new(2), helpers: Vec::new() }
    }

    fn finish(mut self, extension: ImportExtension) -> String {
        let protocol = self.cx.protocol;
        if protocol.types.is_empty() && protocol.sets.is_empty() {
            put!(self, "export {{}};");
        } else {
            self.code.line(extension.apply("import * as $ from \"./runtime/internal.js\";"));
        }
        self.constants();
        protocol.types.iter().for_each(|def| self.definition(def));
        protocol.sets.iter().for_each(|set| self.set(set));
        self.unnamed_delta_types();
        if !self.helpers.is_empty() {
            self.code.gap();
            put!(
                self,
                "// What the codecs above use for single fields, and for runs of fixed-size fields."
            );
            self.helpers.iter().for_each(|helper| self.code.line(helper));
        }
        self.code.into_text()
    }

    /// Writes a doc comment, if there is any text.
    fn doc(&mut self, text: &str) {
        // Bundlers and compilers obey tags such as `@__PURE__` and `@ts-ignore` in any comment.
        let escape = |line: &String| {
            line.replace("*/", "*\\/").replace('@', "&#64;").replace("#__", "&#35;__")
        };
        match &doc_lines(text).iter().map(escape).collect::<Vec<_>>()[..] {
            [] => {}
            [line] => put!(self, "/** {line} */"),
            lines => {
                put!(self, "/**");
                lines.iter().for_each(|line| self.code.line(format!(" * {line}").trim_end()));
                put!(self, " */");
            }
        }
    }
}
