//! Values, frames and dispatch, through the public API.

mod properties;
#[path = "../support/zoo.rs"]
mod zoo;
