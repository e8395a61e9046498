//! Brings a folder up to date with a package, and touches only the files that netmsg wrote.

use std::path::Path;
use std::{fmt, fs, io};

use anyhow::{Context, Result, bail};

use super::package::{MetaFile, Package, signature};

/// How many lines at the start of a file are searched for the mark of a generated file.
const SIGNATURE_LINES: usize = 8;

/// One way in which a folder differs from its package.
#[derive(Debug)]
pub struct Change {
    path: String,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Missing(String),
    Stale(String),
    Obsolete,
}

impl Change {
    pub fn is_removal(&self) -> bool {
        matches!(self.kind, Kind::Obsolete)
    }

    fn apply(&self, root: &Path) -> Result<()> {
        let path = root.join(&self.path);
        let applied = match &self.kind {
            Kind::Obsolete => fs::remove_file(&path),
            Kind::Missing(text) | Kind::Stale(text) => {
                fs::create_dir_all(path.parent().unwrap_or(root))
                    .and_then(|()| fs::write(&path, text))
            }
        };
        applied.with_context(|| format!("cannot change {}", path.display()))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            Kind::Missing(_) => "missing",
            Kind::Stale(_) => "stale",
            Kind::Obsolete => "obsolete",
        };
        write!(f, "{kind}: {}", self.path)
    }
}

impl Package {
    /// Returns what `write_to` would change.
    ///
    /// # Errors
    /// A user's file has the path of a generated one, or the folder cannot be read.
    pub fn compare(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = self.obsolete(root)?;
        changes.extend(self.outdated(root)?);
        Ok(changes)
    }

    /// Writes the files that differ, and removes the generated files that are no longer needed.
    ///
    /// # Errors
    /// As `compare`, before anything is changed; or a file cannot be written.
    pub fn write_to(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = self.compare(root)?;
        changes.retain(Change::is_removal);
        changes.iter().try_for_each(|change| change.apply(root))?;
        // Compare again: if the file system ignores case, a removed file may have had a new one's name.
        for change in self.outdated(root)? {
            change.apply(root)?;
            changes.push(change);
        }
        Ok(changes)
    }

    fn outdated(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (path, text) in &self.files {
            let kind = match read(root, path)? {
                None => Kind::Missing(text.clone()),
                Some(found) if found.lines().eq(text.lines()) => continue,
                Some(found) if self.is_generated(path, &found) => Kind::Stale(text.clone()),
                Some(_) => bail!(
                    "{} was not written by netmsg: move it away, or choose another --out",
                    root.join(path).display()
                ),
            };
            changes.push(Change { path: path.clone(), kind });
        }
        // An existing .meta file is never replaced: Unity rewrites them, and its GUID may be in use.
        let folders = self.places.folders.iter().copied();
        for asset in folders.chain(self.files.keys().map(String::as_str)) {
            let Some(meta) = self.meta_file(asset) else { continue };
            let path = format!("{asset}.meta");
            if read(root, &path)?.is_none() {
                changes.push(Change { path, kind: Kind::Missing(meta.text) });
            }
        }
        Ok(changes)
    }

    fn obsolete(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for folder in self.places.folders {
            for name in file_names(root, folder)? {
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                let asset = path.strip_suffix(".meta").unwrap_or(&path);
                let may_be_generated =
                    self.places.extensions.iter().any(|end| asset.ends_with(end));
                if !may_be_generated || self.files.contains_key(asset) {
                    continue;
                }
                let is_gone = read(root, asset)?.is_none_or(|text| self.is_generated(asset, &text));
                if is_gone && read(root, &path)?.is_some_and(|text| self.is_generated(&path, &text))
                {
                    changes.push(Change { path, kind: Kind::Obsolete });
                }
            }
        }
        Ok(changes)
    }

    fn meta_file(&self, asset: &str) -> Option<MetaFile> {
        self.places.meta_file.and_then(|meta_file| meta_file(asset))
    }

    /// Whether netmsg wrote this text, for this path.
    fn is_generated(&self, path: &str, text: &str) -> bool {
        let mark = match path.strip_suffix(".meta") {
            Some(asset) => self.meta_file(asset).map(|meta| meta.guid),
            None => Some(signature(path).to_lowercase()),
        };
        let mut first_lines = text.lines().take(SIGNATURE_LINES);
        mark.is_some_and(|mark| first_lines.any(|line| line.to_lowercase().contains(&mark)))
    }
}

/// Returns the sorted names in a folder. A link is refused, since it leads out of the package.
fn file_names(root: &Path, folder: &str) -> Result<Vec<String>> {
    let path = root.join(folder);
    if !folder.is_empty() && path.is_symlink() {
        bail!("{} is a link, and netmsg writes only inside --out", path.display());
    }
    let names = fs::read_dir(&path).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()
    });
    let names = if_found(names, &path)?.unwrap_or_default();
    let mut names: Vec<_> = names.into_iter().filter_map(|name| name.into_string().ok()).collect();
    names.sort();
    Ok(names)
}

/// Returns a file's text, if it exists. A link or folder reads as empty, so it counts as the user's.
fn read(root: &Path, path: &str) -> Result<Option<String>> {
    let path = root.join(path);
    let bytes = fs::symlink_metadata(&path)
        .and_then(|metadata| if metadata.is_file() { fs::read(&path) } else { Ok(Vec::new()) });
    Ok(if_found(bytes, &path)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

fn if_found<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}
