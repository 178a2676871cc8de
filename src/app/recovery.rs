//! Keeps unsaved drawing in a snapshot, which is offered back if the window never closed.
//!
//! Each window holds a lock on a file beside its snapshot. The system drops the lock when the
//! process dies, which is how a crash is told from another window that is still open.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::jobs::{Kind, outcome};
use super::{App, Folders};
use crate::error::{Error, Result, shown};
use crate::export::save;
use crate::format::Format;

const JOB: &str = "Keeping a copy of unsaved drawing";
const DELAY: Duration = Duration::from_secs(1);

/// A snapshot's path, and the lock that makes it ours.
struct Claim(PathBuf, File);

impl Claim {
    fn new(snapshot: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(snapshot.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self(snapshot, lock))
    }

    fn discard(self) {
        // What cannot be removed is only offered once more.
        let _ = fs::remove_file(&self.0);
        drop(self.1);
        let _ = fs::remove_file(self.0.with_extension("lock"));
    }
}

pub struct Recovery {
    folder: Option<PathBuf>,
    own: Option<Claim>,
    /// The newest snapshot that a crashed window left.
    orphan: Option<Claim>,
    /// The drawing in our snapshot, as the timeline names it.
    kept: Option<u64>,
    due: Option<Instant>,
    /// What keeping took last time; a huge board is kept less often.
    cost: Duration,
}

impl Recovery {
    pub fn new(folders: Option<&Folders>) -> Self {
        let folder = folders.map(|folders| folders.recovery.clone());
        let entries = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut snapshots: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|path| Format::of_path(path) == Some(Format::Agar))
            .collect();
        snapshots.sort();
        let orphan = snapshots.into_iter().rev().find_map(|path| Claim::new(path).ok());
        Self { folder, own: None, orphan, kept: None, due: None, cost: Duration::ZERO }
    }

    pub fn orphan(&self) -> Option<&Path> {
        self.orphan.as_ref().map(|claim| claim.0.as_path())
    }

    pub fn discard_orphan(&mut self) {
        self.orphan.take().into_iter().for_each(Claim::discard);
    }

    /// Makes the orphan our own snapshot, so that there is no moment without a copy.
    pub fn adopt_orphan(&mut self) {
        self.clear();
        self.own = self.orphan.take();
    }

    pub fn clear(&mut self) {
        self.own.take().into_iter().for_each(Claim::discard);
        (self.kept, self.due) = (None, None);
    }

    fn own_path(&mut self, folder: &Path) -> Result<PathBuf> {
        if let Some(claim) = &self.own {
            return Ok(claim.0.clone());
        }
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = folder.join(format!("{seconds:012}-{:08x}.agar", fastrand::u32(..)));
        let claim = fs::create_dir_all(folder).and_then(|()| Claim::new(path.clone()));
        self.own = Some(claim.map_err(|source| Error::Write { file: shown(&path), source })?);
        Ok(path)
    }
}

impl App {
    /// Brings the snapshot up to date when that is due, and says how long it is until then.
    pub(super) fn keep_recovery_file(&mut self) -> Option<Duration> {
        let (drawing, unsaved) = (self.status.timeline.drawing, self.has_unsaved_drawing());
        let recovery = &mut self.recovery;
        if self.jobs.is_running(JOB) || unsaved && recovery.kept == Some(drawing) {
            return None;
        }
        if !unsaved {
            recovery.clear();
            return None;
        }
        let folder = recovery.folder.clone()?;
        let due =
            *recovery.due.get_or_insert_with(|| Instant::now() + DELAY.max(10 * recovery.cost));
        if let Some(wait) = due.checked_duration_since(Instant::now()) {
            return Some(wait);
        }
        (recovery.kept, recovery.due) = (Some(drawing), None);
        let (path, view, started) = (recovery.own_path(&folder), self.saved_view(), Instant::now());
        let scene = self.live.remote.ask(|explorer| explorer.scene());
        self.jobs.start(JOB, Kind::Quiet, move |progress| {
            let mut scene = scene.wait_unless(progress)?;
            scene.header.view = Some(view);
            save(
                &path?,
                Format::Agar,
                &scene.header,
                &progress.watch(&scene),
                &Default::default(),
            )?;
            let cost = started.elapsed();
            outcome(move |app| app.recovery.cost = cost)
        });
        None
    }
}
