use alloc::boxed::Box;
use alloc::string::String;
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use core::ptr;

/// Copies `source` to `target`. Names are short and of random length, where `memcpy` would
/// mispredict: overlapping words cover 4 to 32 bytes with no branch on the length.
///
/// # Safety
/// `target` is writable for `source.len()` bytes, and does not overlap `source`.
#[inline(never)]
pub(in crate::wire) unsafe fn copy_bytes(source: &[u8], target: *mut u8) {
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

/// Returns the result of `meanwhile`, if `bytes` are UTF-8.
///
/// Short text is checked padded with zeros, which spares it simdutf8's scalar path and the branches
/// mispredicted there. The padded text is UTF-8 exactly if the text is, since a zero is a whole
/// character. `meanwhile` runs between writing the block and reading it, when the CPU would stall anyway.
#[inline(always)]
fn if_utf8<T>(bytes: &[u8], meanwhile: impl FnOnce() -> T) -> Option<T> {
    let mut block;
    let checked = if bytes.len() < UTF8_BLOCK_LEN {
        block = [0; UTF8_BLOCK_LEN];
        // SAFETY: the block is a local, and longer than `bytes`.
        unsafe { copy_bytes_inline(bytes, block.as_mut_ptr()) };
        &block[..]
    } else {
        bytes
    };
    let result = meanwhile();
    simdutf8::basic::from_utf8(checked).ok().map(|_| result)
}

/// Out of line, and with a result that fits in registers, to keep each message's decoder small.
#[inline(never)]
pub(in crate::wire) fn as_utf8(bytes: &[u8]) -> Option<&str> {
    // SAFETY: the bytes were just checked.
    if_utf8(bytes, || bytes).map(|bytes| unsafe { core::str::from_utf8_unchecked(bytes) })
}

/// As `as_utf8`, for a copy on the heap.
#[inline(never)]
pub(in crate::wire) fn boxed_utf8(bytes: &[u8]) -> Option<Box<str>> {
    let copy = if_utf8(bytes, || {
        let mut copy = Box::<[u8]>::new_uninit_slice(bytes.len());
        // SAFETY: the new box has the length of `bytes`, and is filled with them.
        unsafe {
            copy_bytes_inline(bytes, copy.as_mut_ptr().cast());
            copy.assume_init()
        }
    })?;
    // SAFETY: the bytes were just checked.
    Some(unsafe { alloc::str::from_boxed_utf8_unchecked(copy) })
}

/// Replaces the contents of `string`, which grows to exactly the size needed.
#[inline]
pub(in crate::wire) fn assign_text(string: &mut String, text: &str) {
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
