//! The pattern files in folders, in the order in which they are shown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::archive::{self, Member};
use crate::format::zipped::{ZipContents, may_be_a_pattern};

/// A link may lead back to a folder above it.
const DEEPEST: usize = 12;
/// How long a walk may spend on folders that it has not read before.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
    /// The folders between it and the root.
    pub depth: usize,
}

/// What is in a folder on the disk. A zip counts as a folder.
fn on_the_disk(folder: &Path) -> Vec<Entry> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let entry = |path: PathBuf| {
        let is_folder = path.is_dir() || archive::has_extension(&path, &["zip"]);
        let is_wanted = is_folder || may_be_a_pattern(&path) && path.is_file();
        is_wanted.then_some(Entry { path, is_folder, depth: 0 })
    };
    paths.filter(|path| !is_hidden(path)).filter_map(entry).collect()
}

/// The patterns in the folder `inner` of a `zip`, and the folders there that lead to some.
fn in_a_zip(zip: &Path, inner: &Path) -> Vec<Entry> {
    let members = archive::list(zip).unwrap_or_default();
    let entry = |pattern: &Member| {
        let mut parts = pattern.path.strip_prefix(inner).ok()?.iter();
        let path = zip.join(inner).join(parts.next()?);
        Some(Entry { path, is_folder: parts.next().is_some(), depth: 0 })
    };
    ZipContents::of(&members).patterns.into_iter().filter_map(entry).collect()
}

/// Folders first, and each sort by name. One that cannot be read is empty.
fn read(folder: &Path) -> Vec<Entry> {
    let mut entries = match archive::split(folder) {
        Some((zip, inner)) => in_a_zip(zip, inner),
        None => on_the_disk(folder),
    };
    entries.sort_by_cached_key(|entry| {
        (!entry.is_folder, entry.path.to_string_lossy().to_lowercase())
    });
    entries.dedup();
    entries
}

/// Each folder's entries, as they were when it was first looked at.
#[derive(Default)]
pub struct Folders(HashMap<PathBuf, Vec<Entry>>);

impl Folders {
    /// All that lies under `root`, but in folders that one does not `enter`; and whether there was
    /// time for all of it. Another walk gets further.
    pub fn walk(&mut self, root: &Path, enter: impl Fn(&Path) -> bool) -> (Vec<Entry>, bool) {
        let (started, mut found, mut is_whole) = (Instant::now(), Vec::new(), true);
        let mut waiting: Vec<Entry> = self.within(root, 0);
        while let Some(entry) = waiting.pop() {
            if entry.is_folder && entry.depth < DEEPEST && enter(&entry.path) {
                if self.0.contains_key(&entry.path) || started.elapsed() < PATIENCE {
                    waiting.extend(self.within(&entry.path, entry.depth + 1));
                } else {
                    is_whole = false;
                }
            }
            found.push(entry);
        }
        (found, is_whole)
    }

    /// Last first.
    fn within(&mut self, folder: &Path, depth: usize) -> Vec<Entry> {
        let entries = self.0.entry(folder.into()).or_insert_with(|| read(folder));
        entries.iter().rev().map(|entry: &Entry| Entry { depth, ..entry.clone() }).collect()
    }
}
