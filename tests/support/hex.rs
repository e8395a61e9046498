//! Hex, of which tests pass megabytes to programs in other languages.
//!
//! The `hex` crate is generic, so it would be compiled with each test, unoptimised. Cargo.toml optimises this one.

use data_encoding::{DecodeError, HEXLOWER, HEXLOWER_PERMISSIVE};

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    HEXLOWER.encode(bytes.as_ref())
}

pub fn decode(text: impl AsRef<[u8]>) -> Result<Vec<u8>, DecodeError> {
    HEXLOWER_PERMISSIVE.decode(text.as_ref())
}
