//! Writes all of the output files, or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

/// An output that is prepared, and needs only its last step.
enum Staged<'a> {
    /// A temporary file with the whole text, next to the file that it will replace.
    File(NamedTempFile, PathBuf),
    /// A pipe or a terminal, which must not be replaced.
    Stream(File, &'a str),
}

/// Only `force` replaces a file that holds something else, since the imported Rust is meant to be edited.
pub fn write_all(
    outputs: &[(&Path, String)],
    inputs: &[PathBuf],
    force: bool,
) -> anyhow::Result<()> {
    let mut new_folders = Vec::new();
    write_files(outputs, inputs, force, &mut new_folders).inspect_err(|_| {
        new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    })
}

fn write_files<'a>(
    outputs: &[(&'a Path, String)],
    inputs: &[PathBuf],
    force: bool,
    new_folders: &mut Vec<&'a Path>,
) -> anyhow::Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let mut taken: Vec<_> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut ready = Vec::new();
    for (path, text) in outputs {
        create_parents(path, new_folders).with_context(|| cannot_write(path))?;
        ready.push((path, stage(path, text, &mut taken).with_context(|| cannot_write(path))?));
    }
    let lost = outputs.iter().filter(|(path, text)| !force && holds_other_than(path, text));
    let lost = Vec::from_iter(lost.map(|(path, _)| path.display().to_string()));
    ensure!(
        lost.is_empty(),
        "what is in {} now would be lost: move it away, or pass --force",
        lost.join(" and ")
    );
    // Writing a stream is the only step still likely to fail, so do it before replacing any file.
    ready.sort_by_key(|(_, staged)| matches!(staged, Staged::File(..)));
    for (path, staged) in ready {
        let finished = match staged {
            Staged::File(file, target) => file.persist(target).map(drop).map_err(io::Error::from),
            Staged::Stream(mut stream, text) => stream.write_all(text.as_bytes()),
        };
        // A closed pipe must not stop the other file from being written.
        crate::terminal::unless_pipe_closed(finished).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

fn holds_other_than(path: &Path, text: &str) -> bool {
    let is_same = |old: Vec<u8>| {
        let old = encoding_rs::UTF_8.decode(&old).0;
        old.is_empty() || old.lines().eq(text.lines())
    };
    path.is_file() && !fs::read(path).is_ok_and(is_same)
}

/// Creates the missing folders above `path`, outermost first, and adds them to `new_folders`.
fn create_parents<'a>(path: &'a Path, new_folders: &mut Vec<&'a Path>) -> io::Result<()> {
    let parents: Vec<_> = path.ancestors().skip(1).collect();
    for folder in parents.into_iter().rev() {
        if !folder.as_os_str().is_empty() && !folder.exists() {
            // Unlike `create_dir`, this succeeds if another command has just made the folder.
            fs::create_dir_all(folder)?;
            new_folders.push(folder);
        }
    }
    Ok(())
}

/// Prepares one output. `taken` holds the real paths of the command's other files, and gains this one.
fn stage<'a>(path: &Path, text: &'a str, taken: &mut Vec<PathBuf>) -> anyhow::Result<Staged<'a>> {
    let existing = fs::metadata(path).ok();
    ensure!(existing.is_some() || !path.is_symlink(), "it is a link to a file that does not exist");
    if let Some(existing) = &existing {
        ensure!(!existing.is_dir(), "it is a directory");
        ensure!(!existing.permissions().readonly(), "it is read-only");
        if !existing.is_file() {
            return Ok(Staged::Stream(File::options().write(true).open(path)?, text));
        }
    }
    let (directory, target) = locate(path)?;
    ensure!(!taken.contains(&target), "it is also an input, or the other output");
    taken.push(target.clone());

    // `create_new` sets the usual permissions of a new file. A temporary file would be private.
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(Staged::File(file, target))
}

/// The real directory and path of a file that need not exist yet.
fn locate(path: &Path) -> anyhow::Result<(PathBuf, PathBuf)> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let parts = path.parent().zip(path.file_name()).filter(|_| !ends_in_separator);
    let (directory, name) = parts.context("it is not the name of a file")?;
    let directory = directory.canonicalize()?;
    let target = directory.join(name);
    // Detect a name that the file system refuses now, rather than at the rename.
    target.try_exists()?;
    Ok((directory, target))
}
