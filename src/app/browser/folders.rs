//! The pattern files in folders, in the order in which they are shown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::format::file;

const EXTENSIONS: [&str; 12] =
    ["agar", "cells", "csv", "l", "lif", "life", "mc", "mcl", "npy", "png", "rle", "txt"];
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

fn is_pattern(path: &Path) -> bool {
    let inner =
        if file::is_gzip(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    inner.extension().is_some_and(|extension| {
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Folders first, and each sort by name. One that cannot be read is empty.
fn read(folder: &Path) -> Vec<Entry> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let mut entries: Vec<Entry> = paths
        .filter(|path| !is_hidden(path))
        .filter_map(|path: PathBuf| {
            let is_folder = path.is_dir();
            (is_folder || is_pattern(&path) && path.is_file()).then_some(Entry {
                path,
                is_folder,
                depth: 0,
            })
        })
        .collect();
    entries.sort_by_cached_key(|entry| {
        (!entry.is_folder, entry.path.to_string_lossy().to_lowercase())
    });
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
