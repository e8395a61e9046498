//! The few operations on memory that safe code cannot do as fast.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

/// Copies `source` to `target`. Names are short and of random length, where `memcpy` would
/// mispredict: overlapping words cover 4 to 32 bytes with no branch on the length.
///
/// # Safety
/// `target` is writable for `source.len()` bytes, and does not overlap `source`.
#[inline(never)]
pub(super) unsafe fn copy_bytes(source: &[u8], target: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { copy_bytes_inline(source, target) }
}

/// # Safety
/// As `copy_bytes`.
#[inline(always)]
unsafe fn copy_bytes_inline(source: &[u8], target: *mut u8) {
    let (from, len) = (source.as_ptr(), source.len());
    // SAFETY: the caller's promise. The 4-byte words lie inside both ranges, and cover them up to
    // a length of 8. From 8, so do the 8-byte words; below, those go between two dummies, at 0.
    unsafe {
        if !(4..=32).contains(&len) {
            return ptr::copy_nonoverlapping(from, target, len);
        }
        for at in [0, len - 4] {
            ptr::copy_nonoverlapping(from.add(at), target.add(at), 4);
        }
        let mut dummy = MaybeUninit::<u64>::uninit();
        let from = select_unpredictable(len >= 8, from, [0; 8].as_ptr());
        let target = select_unpredictable(len >= 8, target, dummy.as_mut_ptr().cast());
        let last = len.saturating_sub(8);
        for at in [0, last.min(8), last.min(16), last] {
            ptr::copy_nonoverlapping(from.add(at), target.add(at), 8);
        }
    }
}

/// The fewest bytes that simdutf8 checks without a branch for each character.
const UTF8_BLOCK_LEN: usize = 64;

/// Checks UTF-8. Short text is checked padded with zeros, which spares it simdutf8's scalar path
/// and the branches mispredicted there.
#[inline(never)]
pub(super) fn as_utf8(bytes: &[u8]) -> Option<&str> {
    let mut block;
    let checked = if bytes.len() < UTF8_BLOCK_LEN {
        block = [0; UTF8_BLOCK_LEN];
        // SAFETY: the block is a local, and longer than `bytes`.
        unsafe { copy_bytes_inline(bytes, block.as_mut_ptr()) };
        &block[..]
    } else {
        bytes
    };
    simdutf8::basic::from_utf8(checked).ok()?;
    // SAFETY: `checked` is UTF-8, and is `bytes` followed by nothing or by zeros, so
    // `bytes` is a part of it that ends at a character's boundary.
    Some(unsafe { core::str::from_utf8_unchecked(bytes) })
}

/// Out of line, and with a result that fits in registers, to keep each message's decoder small.
#[inline(never)]
pub(super) fn boxed_utf8(bytes: &[u8]) -> Option<Box<str>> {
    let text = as_utf8(bytes)?;
    let mut copy = Box::<[u8]>::new_uninit_slice(text.len());
    // SAFETY: the new box has the length of `text`, and is filled with it, so with UTF-8.
    unsafe {
        copy_bytes_inline(text.as_bytes(), copy.as_mut_ptr().cast());
        Some(alloc::str::from_boxed_utf8_unchecked(copy.assume_init()))
    }
}

/// Replaces the contents of `string`, which grows to exactly the size needed.
#[inline]
pub(super) fn assign_text(string: &mut String, text: &str) {
    if string.capacity() < text.len() {
        *string = String::with_capacity(text.len());
    }
    // SAFETY: there is room for `text`, which is UTF-8, and cannot overlap a `&mut String`.
    unsafe {
        let bytes = string.as_mut_vec();
        copy_bytes(text.as_bytes(), bytes.as_mut_ptr());
        bytes.set_len(text.len());
    }
}

/// A number whose bytes in memory, on a little-endian machine, are its bytes on the wire.
///
/// # Safety
/// The type has no padding, and every bit pattern is a value.
pub(super) unsafe trait Number: Copy {
    /// Between the machine's byte order and little-endian, in either direction.
    fn swap_if_big_endian(self) -> Self;
}

#[inline]
pub(super) fn bytes_of<T: Number>(numbers: &[T]) -> &[u8] {
    // SAFETY: a `Number` has no padding, so all these bytes are initialised.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
}

/// Appends the whole numbers in `bytes`, in one copy.
#[inline]
pub(super) fn extend_from_bytes<T: Number>(list: &mut Vec<T>, bytes: &[u8]) {
    let (old_len, count) = (list.len(), bytes.len() / size_of::<T>());
    list.reserve_exact(count);
    // SAFETY: room for `count` more items was just reserved, `bytes` holds that many, and any
    // bits are a `Number`.
    unsafe {
        let target = list.as_mut_ptr().add(old_len).cast::<u8>();
        ptr::copy_nonoverlapping(bytes.as_ptr(), target, count * size_of::<T>());
        list.set_len(old_len + count);
    }
    from_little_endian(&mut list[old_len..]);
}

/// Reads an array as one block. Panics unless `bytes` has its size.
#[inline]
pub(super) fn array_from_bytes<T: Number, const N: usize>(bytes: &[u8]) -> [T; N] {
    assert!(bytes.len() == size_of::<[T; N]>());
    // SAFETY: the size was just checked, and any bits are a `Number`.
    let mut array = unsafe { bytes.as_ptr().cast::<[T; N]>().read_unaligned() };
    from_little_endian(&mut array);
    array
}

#[inline]
fn from_little_endian<T: Number>(numbers: &mut [T]) {
    if cfg!(target_endian = "big") {
        for number in numbers {
            *number = number.swap_if_big_endian();
        }
    }
}

/// Builds an array item by item. If `next` fails or panics, the items so far are dropped once.
#[inline]
pub(super) fn try_array<T, E, const N: usize>(
    mut next: impl FnMut(usize) -> Result<T, E>,
) -> Result<[T; N], E> {
    struct Filled<'a, T> {
        slots: &'a mut [MaybeUninit<T>],
        len: usize,
    }

    impl<T> Drop for Filled<'_, T> {
        fn drop(&mut self) {
            for slot in &mut self.slots[..self.len] {
                // SAFETY: the first `len` slots were written, and nothing else owns them.
                unsafe { slot.assume_init_drop() };
            }
        }
    }

    let mut slots = [const { MaybeUninit::uninit() }; N];
    let mut filled = Filled { slots: &mut slots, len: 0 };
    while filled.len < N {
        filled.slots[filled.len].write(next(filled.len)?);
        filled.len += 1;
    }
    mem::forget(filled);
    // SAFETY: all `N` slots were written, `MaybeUninit<T>` has the layout of `T`, and the guard
    // that would drop them is gone.
    Ok(unsafe { slots.as_ptr().cast::<[T; N]>().read() })
}
