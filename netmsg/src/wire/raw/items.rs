use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

/// Appends `count` items, with no check of the capacity for each.
#[inline]
pub(in crate::wire) fn try_extend<T, E>(
    list: &mut Vec<T>,
    count: usize,
    mut next: impl FnMut(usize) -> Result<T, E>,
) -> Result<(), E> {
    /// Keeps the length in a register, and stores it however the loop ends.
    struct Growing<'a, T> {
        list: &'a mut Vec<T>,
        len: usize,
    }

    impl<T> Drop for Growing<'_, T> {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: `len` only passes slots that have been written.
            unsafe { self.list.set_len(self.len) };
        }
    }

    list.reserve_exact(count);
    let (first, len) = (list.as_mut_ptr(), list.len());
    let mut growing = Growing { list, len };
    for index in len..len + count {
        let item = next(index)?;
        // SAFETY: room up to `len + count` was reserved, and `next` cannot reach the list.
        unsafe { first.add(index).write(item) };
        growing.len = index + 1;
    }
    Ok(())
}

/// A number whose bytes in memory, on a little-endian machine, are its bytes on the wire.
///
/// # Safety
/// The type has no padding, and every bit pattern is a value.
pub(in crate::wire) unsafe trait Number: Copy {
    /// Between the machine's byte order and little-endian, in either direction.
    fn swap_if_big_endian(self) -> Self;
}

#[inline]
pub(in crate::wire) fn bytes_of<T: Number>(numbers: &[T]) -> &[u8] {
    // SAFETY: a `Number` has no padding, so all these bytes are initialised.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
}

/// Appends the whole numbers in `bytes`, in one copy.
#[inline]
pub(in crate::wire) fn extend_from_bytes<T: Number>(list: &mut Vec<T>, bytes: &[u8]) {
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
pub(in crate::wire) fn array_from_bytes<T: Number, const N: usize>(bytes: &[u8]) -> [T; N] {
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
pub(in crate::wire) fn try_array<T, E, const N: usize>(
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
