//! The hand-written C# in runtime/csharp, which every package gets a copy of.

/// The name and text of each file.
pub type Sources = &'static [(&'static str, &'static str)];

/// Embeds files from one folder of runtime/csharp.
macro_rules! sources {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/runtime/csharp/", $folder, "/", $name)),
        )),*]
    };
}

mod client;

pub use client::{CLIENT, SAMPLE};

pub const BASE_CLASSES: Sources = sources!("Base": "BaseData.cs", "BaseMsg.cs");

/// The code that reads and writes messages.
pub const CODEC: Sources = sources!("Netmsg":
    "Frame.cs",
    "Framing.cs",
    "HeaderField.cs",
    "KeyComparer.cs",
    "NetException.cs",
    "NetLimits.cs",
    "NetReader.cs",
    "NetReader.Collections.cs",
    "NetReader.Values.cs",
    "NetWriter.cs",
    "NetWriter.Values.cs",
    "Requests.cs",
    "Values.cs",
    "Vectors.cs",
    "Wire.cs",
);
