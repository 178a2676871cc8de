//! Reads a rule again when its file changes, so that it can be written beside the window.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::app::jobs::Work;
use crate::error::{Error, shown};
use crate::format::file;
use crate::progress::Progress;
use crate::rule::Rule;

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct RuleWatch {
    /// The file, and whether it has changed. A thread looks at it for as long as this is kept.
    watched: Option<(PathBuf, Arc<AtomicBool>)>,
}

/// A file's time and length. An editor may take the file away for a moment as it saves.
fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl RuleWatch {
    /// The file of `rule`, if it has changed since the last call. A change also brings a frame.
    pub fn changed(&mut self, rule: &Rule, context: &egui::Context) -> Option<PathBuf> {
        let origin = rule.source().map(|(_, origin)| origin).filter(|it| !it.is_well_known());
        let path = origin.and_then(|origin| origin.path());
        self.watched.take_if(|(watched, _)| path != Some(watched));
        let path = path?;
        let (_, has_changed) =
            self.watched.get_or_insert_with(|| (path.into(), watch(path.into(), context.clone())));
        has_changed.swap(false, Ordering::Relaxed).then(|| path.into())
    }
}

fn watch(path: PathBuf, context: egui::Context) -> Arc<AtomicBool> {
    let has_changed = Arc::new(AtomicBool::new(false));
    let (wanted, mut told) = (Arc::downgrade(&has_changed), stamp(&path));
    std::thread::spawn(move || {
        let mut before = told;
        while let Some(has_changed) = wanted.upgrade() {
            // A file that is still being written is left until it has been the same at two looks.
            let now = stamp(&path);
            if std::mem::replace(&mut before, now) == now && now.is_some() && now != told {
                told = now;
                has_changed.store(true, Ordering::Relaxed);
                context.request_repaint();
            }
            drop(has_changed);
            std::thread::sleep(BETWEEN_LOOKS);
        }
    });
    has_changed
}

pub fn read(path: PathBuf) -> impl Work<Rule> {
    move |_: &Progress| Ok(crate::scene::read_file(&path, None)?.board.header.world.rule)
}

/// Writes the source of a rule, and gives back the path and the text.
pub fn save(path: PathBuf, text: String) -> impl Work<(PathBuf, String)> {
    move |_: &Progress| {
        let failed = |source: std::io::Error| Error::Write { file: shown(&path), source };
        file::replace(&path, |out| out.write_all(text.as_bytes()).map_err(failed))?;
        Ok((path, text))
    }
}
