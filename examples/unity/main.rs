//! Writes the schema from which the C# of the Unity project in Game/ is generated.
//!
//! ```sh
//! cargo run -p unity
//! cargo run -p netmsg-cli -- gen csharp examples/unity/protocol.json \
//!     --out examples/unity/Game/Packages/com.netmsg.protocol
//! ```

fn main() -> Result<(), netmsg::schema::SchemaError> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/protocol.json");
    unity::schema().write(path)?;
    println!("wrote {path}");
    Ok(())
}
