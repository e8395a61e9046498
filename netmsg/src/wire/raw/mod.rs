//! The few operations on memory that safe code cannot do, or not as fast.

#![allow(unsafe_code, reason = "this module holds the raw copies")]

mod items;
mod stack;
mod text;

pub(super) use items::{
    Number, array_from_bytes, bytes_of, copy_swapped, extend_from_bytes, extend_from_swapped_bytes,
    try_array, try_extend,
};
pub(crate) use stack::stack_position;
pub(super) use text::{as_utf8, assign_text, boxed_utf8, copy_bytes};
