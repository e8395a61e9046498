//! The few operations on memory that safe code cannot do as fast.

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

/// Copies `source` to `target`. Names are short and of random length, where `memcpy` would
/// mispredict: four overlapping words cover them with no branch on the length.
///
/// # Safety
/// `target` is writable for `source.len()` bytes, and does not overlap `source`.
#[inline]
pub(super) unsafe fn copy_bytes(source: &[u8], target: *mut u8) {
    let (from, len) = (source.as_ptr(), source.len());
    // SAFETY: the caller's promise. Each word starts at or before `len - 4`, so it lies inside
    // both ranges, and together they cover `0..len`.
    unsafe {
        if (4..=32).contains(&len) {
            let last = len - 4;
            for word in 0..8 {
                let at = last.min(word * 4);
                ptr::copy_nonoverlapping(from.add(at), target.add(at), 4);
            }
        } else {
            ptr::copy_nonoverlapping(from, target, len);
        }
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
