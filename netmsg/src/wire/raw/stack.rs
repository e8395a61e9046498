/// Returns the address at which the thread's stack currently ends.
///
/// The address of a local will not do under a sanitizer, which moves locals to the heap, and
/// `cargo fuzz` turns one on.
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
#[inline(always)]
pub(crate) fn stack_position() -> usize {
    let position;
    // SAFETY: it copies one register to another, and touches nothing else.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!("mov {}, rsp", out(reg) position, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!("mov {}, sp", out(reg) position, options(nomem, nostack, preserves_flags));
    }
    position
}

#[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
#[inline(always)]
pub(crate) fn stack_position() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}
