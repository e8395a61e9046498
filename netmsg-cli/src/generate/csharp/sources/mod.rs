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

/// The code that reads, writes and copies messages, and applies deltas.
pub const CODEC: Sources = sources!("Netmsg":
    "BigEndian.cs",
    "BitReader.cs",
    "Copier.cs",
    "Counts.cs",
    "Delta.cs",
    "DeltaDecoder.cs",
    "DeltaPatcher.cs",
    "Frame.cs",
    "Framing.cs",
    "HeaderField.cs",
    "IntegerVectors.cs",
    "KeyChanges.cs",
    "KeyComparer.cs",
    "Motion.cs",
    "NetCopy.cs",
    "NetException.cs",
    "NetLimits.cs",
    "NetReader.cs",
    "NetReader.Collections.cs",
    "NetReader.Values.cs",
    "NetWriter.cs",
    "NetWriter.Values.cs",
    "OldEntries.cs",
    "Patcher.cs",
    "Patcher.Values.cs",
    "Quantize.cs",
    "Requests.cs",
    "Result.cs",
    "Shape.cs",
    "SmallestThree.cs",
    "StateBytes.cs",
    "Strings.cs",
    "SystemTypes.cs",
    "Values.cs",
    "Varint.cs",
    "Vectors.cs",
    "Wire.cs",
);

/// Hashes of `Vector2Int` and `Vector3Int`, for the protocols that use those types.
pub const INT_VECTOR_KEYS: Sources = sources!("Netmsg": "KeyComparer.IntVectors.cs");
