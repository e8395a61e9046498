//! Writes the schema from which the C# of the Unity project in Game/ is generated, and serves that game.
//!
//! ```sh
//! cargo run -p unity
//! cargo run -p netmsg-cli -- gen csharp examples/unity/protocol.json \
//!     --out examples/unity/Game/Packages/com.netmsg.protocol
//! ```

use netmsg::net::{Config, Server};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let schema = unity::schema();
    schema.write(concat!(env!("CARGO_MANIFEST_DIR"), "/protocol.json"))?;

    let server =
        Server::builder(&Config::new().with_schema(&schema)?).tcp("127.0.0.1:7777").bind().await?;
    println!("listening on {}", server.local_addr());
    Ok(unity::relay(server).await?)
}
