//! Brings a folder up to date with a package, and touches only the files that netmsg wrote.

use std::path::Path;
use std::{fmt, fs, io};

use anyhow::{Context, Result, bail};
use uuid::{Uuid, uuid};

use super::package::{FOLDERS, Package, signature};

/// Scenes and prefabs refer to assets by GUID, so this can never change.
const GUID_NAMESPACE: Uuid = uuid!("6f1d3c0e-52b7-4a89-9d41-c07e8b2a5f63");

/// A signature stands within this many lines of its file's start.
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
    /// What `write_to` would change.
    ///
    /// # Errors
    /// Someone else's file stands where one of ours belongs, or the folder cannot be read.
    pub fn compare(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = self.obsolete(root)?;
        changes.extend(self.outdated(root)?);
        Ok(changes)
    }

    /// Writes the files that differ, and removes those of ours that the package no longer has.
    ///
    /// # Errors
    /// As `compare`, before anything is changed; or a file cannot be written.
    pub fn write_to(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = self.compare(root)?;
        changes.retain(Change::is_removal);
        changes.iter().try_for_each(|change| change.apply(root))?;
        // Looked at again: where case does not count, a removed file may have had a new one's name.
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
                Some(found) if is_ours(path, &found) => Kind::Stale(text.clone()),
                Some(_) => bail!(
                    "{} was not written by netmsg: move it away, or choose another --out",
                    root.join(path).display()
                ),
            };
            changes.push(Change { path: path.clone(), kind });
        }
        // A .meta file that exists is Unity's to rewrite, and its GUID may be in use.
        let assets = FOLDERS.into_iter().chain(self.files.keys().map(String::as_str));
        for asset in assets.filter(|asset| !asset.is_empty() && !asset.contains('~')) {
            let path = format!("{asset}.meta");
            if read(root, &path)?.is_none() {
                changes.push(Change { path, kind: Kind::Missing(meta(asset)) });
            }
        }
        Ok(changes)
    }

    fn obsolete(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for folder in FOLDERS {
            for name in file_names(root, folder)? {
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                let asset = path.strip_suffix(".meta").unwrap_or(&path);
                let may_be_ours =
                    [".cs", ".json", ".asmdef"].iter().any(|end| asset.ends_with(end));
                if !may_be_ours || self.files.contains_key(asset) {
                    continue;
                }
                let is_gone = read(root, asset)?.is_none_or(|text| is_ours(asset, &text));
                if is_gone && read(root, &path)?.is_some_and(|text| is_ours(&path, &text)) {
                    changes.push(Change { path, kind: Kind::Obsolete });
                }
            }
        }
        Ok(changes)
    }
}

/// The names in a folder, in order. A link is refused, since it leads out of the package.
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

/// A file's text, if there is one. What is no plain file reads as empty, and so is never ours.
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

fn is_ours(path: &str, text: &str) -> bool {
    let mark = path.strip_suffix(".meta").map_or_else(|| signature(path), guid).to_lowercase();
    text.lines().take(SIGNATURE_LINES).any(|line| line.to_lowercase().contains(&mark))
}

fn guid(asset: &str) -> String {
    Uuid::new_v5(&GUID_NAMESPACE, asset.to_lowercase().as_bytes()).simple().to_string()
}

fn meta(asset: &str) -> String {
    let importer = match asset.rsplit_once('.') {
        Some((_, "cs")) => "MonoImporter",
        Some((_, "asmdef")) => "AssemblyDefinitionImporter",
        Some(_) => "PackageManifestImporter",
        None => "folderAsset: yes\nDefaultImporter",
    };
    format!("fileFormatVersion: 2\nguid: {}\n{importer}:\n  externalObjects: {{}}\n", guid(asset))
}
