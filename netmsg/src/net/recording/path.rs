//! Creates a recording's file, and loses no earlier recording.

use alloc::format;
use alloc::vec::Vec;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use super::packets::write_start;

/// The file is locked, and only its owner may read it. A pipe or device is used as it is.
pub(super) fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    match fs::metadata(path) {
        Ok(earlier) if !earlier.is_file() => return options.write(true).open(path),
        Ok(earlier) => put_aside(path, earlier.len())?,
        Err(_) => {}
    }
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path)?;
    lock(&file).map(|()| file)
}

/// Gives an earlier file the first number that is free. One that is too short for a packet is
/// removed, so that a server that fails at each start does not fill the folder with empty files.
fn put_aside(path: &Path, len: u64) -> io::Result<()> {
    lock(&File::open(path)?)?;
    let mut start = Vec::new();
    write_start(&mut start);
    if len == 0 || (len == start.len() as u64 && fs::read(path)? == start) {
        return fs::remove_file(path);
    }
    let mut number = 1_u64;
    loop {
        let aside = [path.as_os_str(), format!(".{number}").as_ref()].join("".as_ref());
        if !fs::exists(&aside)? {
            return fs::rename(path, aside);
        }
        number += 1;
    }
}

/// On a file system without locks, this does nothing.
fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::new(io::ErrorKind::ResourceBusy, "another server is recording to it"))
        }
        _ => Ok(()),
    }
}
