//! The hand-written files that are copied into each generated folder.

macro_rules! sources {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../../runtime/typescript/", $path))),)*]
    };
}

/// Each file's path under `runtime/`, and its text.
pub const SOURCES: &[(&str, &str)] = sources![
    "client/backoff.ts",
    "client/calls.ts",
    "client/client.ts",
    "client/connection.ts",
    "client/listeners.ts",
    "client/options.ts",
    "client/router.ts",
    "client/sender.ts",
    "client/tasks.ts",
    "client/timer.ts",
    "codecs/checks.ts",
    "codecs/codec.ts",
    "codecs/compact.ts",
    "codecs/enums.ts",
    "codecs/lengths.ts",
    "codecs/lists.ts",
    "codecs/maps.ts",
    "codecs/numbers.ts",
    "codecs/standard.ts",
    "codecs/text.ts",
    "codecs/varint.ts",
    "codecs/vectors.ts",
    "codecs/wrappers.ts",
    "delta/copy.ts",
    "delta/decoder.ts",
    "delta/layout.ts",
    "delta/update.ts",
    "errors.ts",
    "framing.ts",
    "internal.ts",
    "managed/control.ts",
    "managed/ledger.ts",
    "managed/socket.ts",
    "public.ts",
    "reader.ts",
    "sets.ts",
    "splitter.ts",
    "sync/bits.ts",
    "sync/motion.ts",
    "sync/patcher.ts",
    "sync/records.ts",
    "sync/shapes.ts",
    "sync/states.ts",
    "types.ts",
    "writer.ts",
];

/// Whether `index.ts` exports something of the runtime under this name.
pub fn exports(name: &str) -> bool {
    let public = include_str!("../../../runtime/typescript/public.ts");
    let lists = public.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    lists.flat_map(|list| list.split([',', ' ', '\n'])).any(|word| word == name)
}
