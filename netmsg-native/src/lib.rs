//! WebTransport for the C# client, behind a C interface that is only polled.
//!
//! No function blocks or calls back, and any thread may call any. QUIC runs on one thread of the library's own.
//! A function that fails or panics returns [`FAILED`], and so does one that is given an unknown handle, a null pointer
//! or a negative count.

#![allow(unsafe_code, reason = "a C interface takes pointers")]

mod link;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, slice};

use crate::link::Link;

/// The server has ended the stream in order.
pub const ENDED: i32 = -1;

/// [`netmsg_error`] says why.
pub const FAILED: i32 = -2;

/// Handles are keys and never reused, so a stale one cannot reach freed memory.
fn links() -> MutexGuard<'static, BTreeMap<i64, Link>> {
    static LINKS: Mutex<BTreeMap<i64, Link>> = Mutex::new(BTreeMap::new());
    LINKS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_link(handle: i64, operation: impl FnOnce(&mut Link) -> io::Result<i32>) -> i32 {
    let mut links = links();
    let Some(link) = links.get_mut(&handle) else { return FAILED };
    let outcome = catch_unwind(AssertUnwindSafe(|| operation(link)));
    outcome.unwrap_or_else(|_| Err(io::Error::other("the library panicked"))).unwrap_or_else(
        |error| {
            link.error = error.to_string();
            FAILED
        },
    )
}

/// `None` for no bytes, whose pointer may be null.
fn checked_len(pointer: *const u8, count: i32) -> io::Result<Option<usize>> {
    match usize::try_from(count) {
        Ok(0) => Ok(None),
        Ok(len) if !pointer.is_null() => Ok(Some(len)),
        _ => Err(io::Error::other("a pointer is null, or a count is negative")),
    }
}

/// # Safety
/// `pointer` is null, or `count` bytes can be read there.
unsafe fn input<'a>(pointer: *const u8, count: i32) -> io::Result<&'a [u8]> {
    // SAFETY: It is not null, and the caller vouches for the rest.
    Ok(checked_len(pointer, count)?
        .map_or(&[], |len| unsafe { slice::from_raw_parts(pointer, len) }))
}

/// # Safety
/// `pointer` is null, or `count` initialized bytes can be written there.
unsafe fn output<'a>(pointer: *mut u8, count: i32) -> io::Result<&'a mut [u8]> {
    // SAFETY: It is not null, and the caller vouches for the rest.
    Ok(checked_len(pointer, count)?
        .map_or(&mut [], |len| unsafe { slice::from_raw_parts_mut(pointer, len) }))
}

/// Changes whenever a function here does.
#[unsafe(no_mangle)]
pub extern "C" fn netmsg_interface_version() -> i32 {
    1
}

/// Starts to connect to a URL in UTF-8, and returns a handle. It trusts the system's root certificates, Mozilla's,
/// and those in `pem`. [`netmsg_poll_connect`] reports any error.
///
/// # Safety
/// Each pointer is null, or has as many readable bytes as its count says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_open(
    url: *const u8,
    url_len: i32,
    pem: *const u8,
    pem_len: i32,
) -> i64 {
    static NEXT_HANDLE: AtomicI64 = AtomicI64::new(1);
    let handle = NEXT_HANDLE.fetch_add(1, Relaxed);
    links().insert(handle, Link::default());
    // SAFETY: The caller vouches for both.
    with_link(handle, |link| unsafe { link.dial(input(url, url_len)?, input(pem, pem_len)?) });
    handle
}

/// Returns 1 once the session is open, and 0 until then.
#[unsafe(no_mangle)]
pub extern "C" fn netmsg_poll_connect(handle: i64) -> i32 {
    with_link(handle, Link::poll_connect)
}

/// Returns how many bytes the stream has taken.
///
/// # Safety
/// `bytes` is null, or has `count` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_send(handle: i64, bytes: *const u8, count: i32) -> i32 {
    // SAFETY: The caller vouches for it.
    with_link(handle, |link| link.send(unsafe { input(bytes, count) }?))
}

/// Returns how many bytes it has read from the stream, or [`ENDED`].
///
/// # Safety
/// `buffer` is null, or has `count` initialized, writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_receive(handle: i64, buffer: *mut u8, count: i32) -> i32 {
    // SAFETY: The caller vouches for it.
    with_link(handle, |link| link.receive(unsafe { output(buffer, count) }?))
}

/// Ends the stream after what it has taken. Returns 1 once that is done.
#[unsafe(no_mangle)]
pub extern "C" fn netmsg_shutdown(handle: i64) -> i32 {
    with_link(handle, Link::shutdown)
}

/// Returns the length of the longest datagram that can be sent now.
#[unsafe(no_mangle)]
pub extern "C" fn netmsg_max_datagram_len(handle: i64) -> i32 {
    with_link(handle, |link| Ok(link.session()?.max_datagram_len().unwrap_or(0) as i32))
}

/// Sends a datagram or drops it, and returns 0.
///
/// # Safety
/// As [`netmsg_send`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_send_datagram(handle: i64, bytes: *const u8, count: i32) -> i32 {
    with_link(handle, |link| {
        // SAFETY: The caller vouches for it.
        link.session()?.send_datagram(unsafe { input(bytes, count) }?);
        Ok(0)
    })
}

/// Copies the next datagram, and returns its length, or 0 if none is waiting. Those that do not fit are dropped.
///
/// # Safety
/// As [`netmsg_receive`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_receive_datagram(handle: i64, buffer: *mut u8, count: i32) -> i32 {
    with_link(handle, |link| {
        // SAFETY: The caller vouches for it.
        let (session, buffer) = (link.session()?, unsafe { output(buffer, count) }?);
        let mut waiting = std::iter::from_fn(|| session.receive_datagram());
        let datagram = waiting.find(|datagram| (1..=buffer.len()).contains(&datagram.len()));
        Ok(copy(&datagram.unwrap_or_default(), buffer))
    })
}

/// Copies as much as fits of the last failure's cause, in UTF-8, and returns that length.
///
/// # Safety
/// As [`netmsg_receive`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netmsg_error(handle: i64, buffer: *mut u8, count: i32) -> i32 {
    // SAFETY: The caller vouches for it.
    with_link(handle, |link| Ok(copy(link.error.as_bytes(), unsafe { output(buffer, count) }?)))
}

/// Closes the session, and frees its handle. A stream that was ended gets a second to be delivered.
#[unsafe(no_mangle)]
pub extern "C" fn netmsg_close(handle: i64) {
    let _has_panicked = catch_unwind(|| drop(links().remove(&handle)));
}

fn copy(bytes: &[u8], buffer: &mut [u8]) -> i32 {
    let len = bytes.len().min(buffer.len());
    buffer[..len].copy_from_slice(&bytes[..len]);
    len as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(url: &str, pem: &str) -> i64 {
        // SAFETY: Both are strings of these lengths.
        unsafe { netmsg_open(url.as_ptr(), url.len() as i32, pem.as_ptr(), pem.len() as i32) }
    }

    fn error_of(handle: i64) -> String {
        let mut text = [0; 200];
        // SAFETY: The array has that length.
        let len = unsafe { netmsg_error(handle, text.as_mut_ptr(), 200) };
        String::from_utf8_lossy(&text[..len as usize]).into()
    }

    #[test]
    fn bad_input_fails_with_its_cause() {
        // SAFETY: Null is allowed.
        let null = unsafe { netmsg_open(std::ptr::null(), 7, std::ptr::null(), -1) };
        let handles = [open("https://", ""), open("https://127.0.0.1:1", "no PEM"), null];
        for (handle, cause) in handles.into_iter().zip(["bad URL", "no certificate", "null"]) {
            assert_eq!((netmsg_poll_connect(handle), netmsg_shutdown(handle)), (FAILED, FAILED));
            assert!(error_of(handle).contains(cause), "{}", error_of(handle));
            netmsg_close(handle);
            netmsg_close(handle);
            assert_eq!(netmsg_max_datagram_len(handle), FAILED);
        }
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let handle = open("", "");
        assert_eq!(with_link(handle, |_| panic!("planned")), FAILED);
        assert_eq!(error_of(handle), "the library panicked");
    }
}
