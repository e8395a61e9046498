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

/// A number that can be copied to and from bytes.
///
/// # Safety
/// The type has no padding, and every bit pattern is a value.
pub(in crate::wire) unsafe trait Number: Copy {
    /// The number with its bytes reversed.
    fn swapped(self) -> Self;
}

macro_rules! numbers {
    ($($number:ident)*) => {$(
        // SAFETY: a primitive integer or float has no padding, and any bits are a value.
        unsafe impl Number for $number {
            #[inline]
            fn swapped(self) -> Self {
                Self::from_be_bytes(self.to_le_bytes())
            }
        }
    )*};
}

numbers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 f32 f64);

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
}

/// As `extend_from_bytes`, with the bytes of each number reversed.
#[inline]
pub(in crate::wire) fn extend_from_swapped_bytes<T: Number>(list: &mut Vec<T>, bytes: &[u8]) {
    let (old_len, count) = (list.len(), bytes.len() / size_of::<T>());
    list.reserve_exact(count);
    // SAFETY: room for `count` more items was just reserved, `copy_swapped` writes that many, and
    // any bits are a `Number`.
    unsafe {
        copy_swapped::<T>(bytes, list.as_mut_ptr().add(old_len).cast());
        list.set_len(old_len + count);
    }
}

/// Copies the whole numbers in `source` to `target`, with the bytes of each reversed.
///
/// # Safety
/// `target` is writable for those numbers, and does not overlap `source`. It needs no alignment.
#[inline]
pub(in crate::wire) unsafe fn copy_swapped<T: Number>(source: &[u8], target: *mut u8) {
    // The baseline x86-64 has no byte shuffle, and takes three times as long without one.
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if source.len() >= 64 && std::is_x86_feature_detected!("avx2") {
        /// # Safety
        /// As for `copy_swapped`.
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2<T: Number>(source: &[u8], target: *mut u8) {
            // SAFETY: the caller's promise.
            unsafe { swap_each::<T>(source, target) }
        }
        // SAFETY: the caller's promise, and the CPU was just seen to have AVX2.
        return unsafe { with_avx2::<T>(source, target) };
    }
    // SAFETY: the caller's promise.
    unsafe { swap_each::<T>(source, target) }
}

/// # Safety
/// As for `copy_swapped`.
#[inline(always)]
unsafe fn swap_each<T: Number>(source: &[u8], target: *mut u8) {
    let (from, target) = (source.as_ptr().cast::<T>(), target.cast::<T>());
    for index in 0..source.len() / size_of::<T>() {
        // SAFETY: `source` holds this number, any bits are a `Number`, and the caller promises room.
        unsafe { target.add(index).write_unaligned(from.add(index).read_unaligned().swapped()) };
    }
}

/// Reads an array as one block. Panics unless `bytes` has its size.
#[inline]
pub(in crate::wire) fn array_from_bytes<T: Number, const N: usize>(bytes: &[u8]) -> [T; N] {
    assert!(bytes.len() == size_of::<[T; N]>());
    // SAFETY: the size was just checked, and any bits are a `Number`.
    unsafe { bytes.as_ptr().cast::<[T; N]>().read_unaligned() }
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
