//! The hand-written C# and TypeScript in runtime/, of which every generated folder gets a copy.

use include_dir::{Dir, include_dir};

static RUNTIMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runtime");

/// The path inside `folder` and the text of each file under it, at any depth.
pub(super) fn files_in(folder: &str) -> Vec<(&'static str, &'static str)> {
    let (mut files, mut folders) = (Vec::new(), Vec::from_iter(RUNTIMES.get_dir(folder)));
    while let Some(next) = folders.pop() {
        folders.extend(next.dirs());
        files.extend(next.files().filter_map(|file| {
            Some((&file.path().to_str()?[folder.len() + 1..], file.contents_utf8()?))
        }));
    }
    files
}
