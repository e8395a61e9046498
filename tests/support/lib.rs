//! What the test packages and fuzz targets share: protocols to test with, and ways to run tools.

pub mod agreement;
pub mod arena;
pub mod corners;
pub mod csharp_checks;
pub mod delta_zoo;
pub mod encoding_corners;
pub mod encodings;
pub mod foreign;
pub mod game;
pub mod heap;
pub mod hex;
pub mod machines;
pub mod mono;
pub mod node;
pub mod sync;
pub mod tools;
pub mod zoo;

use std::path::{Path, PathBuf};

/// The absolute form of a path that starts at the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}
