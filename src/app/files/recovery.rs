//! Keeps unsaved drawing in a snapshot, which is offered back if the window never closed.
//!
//! Each window holds a lock on a file beside its snapshot. The system drops the lock when the
//! process dies, which is how a crash is told from another window that is still open.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::saved_view::SavedView;
use crate::app::jobs::Work;
use crate::app::live_board::LiveBoard;
use crate::app::options::settings::Folders;
use crate::error::{Error, Result, shown};
use crate::export::{past_records, save};
use crate::format::{Format, Options};
use crate::progress::Progress;
use crate::universe::explorer::Explorer;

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

    /// For another board in the same window.
    pub fn another(&self) -> Self {
        Self {
            folder: self.folder.clone(),
            own: None,
            orphan: None,
            kept: None,
            due: None,
            cost: Duration::ZERO,
        }
    }

    pub fn orphan(&self) -> Option<&Path> {
        self.orphan.as_ref().map(|claim| claim.0.as_path())
    }

    pub fn discard_orphan(&mut self) {
        if let Some(orphan) = self.orphan.take() {
            orphan.discard();
        }
    }

    /// Makes the orphan our own snapshot, so that there is no moment without a copy.
    pub fn adopt_orphan(&mut self) {
        self.clear();
        self.own = self.orphan.take();
    }

    pub fn clear(&mut self) {
        if let Some(own) = self.own.take() {
            own.discard();
        }
        self.kept = None;
        self.due = None;
    }

    /// How long it is until the snapshot should be brought up to date, if it is behind. `unsaved`
    /// is the drawing on the board, unless that is safe on disk.
    pub fn due_in(&mut self, unsaved: Option<u64>) -> Option<Duration> {
        if unsaved.is_none() {
            self.clear();
        }
        if self.kept == unsaved || self.folder.is_none() {
            return None;
        }
        let due = self.due.get_or_insert_with(|| Instant::now() + DELAY.max(10 * self.cost));
        Some(due.saturating_duration_since(Instant::now()))
    }

    /// Writes the snapshot, and gives the time that took.
    pub fn keep(&mut self, live: &LiveBoard, view: SavedView) -> impl Work<Duration> + use<> {
        self.kept = Some(live.status.timeline.drawing);
        self.due = None;
        let path = self.own_path();
        let started = Instant::now();
        let copy =
            live.remote().ask(|explorer: &Explorer| Ok((explorer.board()?, explorer.past()?)));
        move |progress: &Progress| {
            let (mut board, past) = copy.wait_unless(progress)?;
            let past = past.as_ref().map(past_records).unwrap_or_default();
            board.header.view = Some(view.to_json());
            save(
                &path?,
                Format::Agar,
                &board.header,
                &progress.watch(&board.pattern),
                &Options { past, ..Options::default() },
            )?;
            Ok(started.elapsed())
        }
    }

    pub fn note_cost(&mut self, cost: Duration) {
        self.cost = cost;
    }

    fn own_path(&mut self) -> Result<PathBuf> {
        if let Some(claim) = &self.own {
            return Ok(claim.0.clone());
        }
        let folder = self.folder.as_ref().expect("no copy is due without a folder");
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = folder.join(format!("{seconds:012}-{:08x}.agar", fastrand::u32(..)));
        let claim = fs::create_dir_all(folder).and_then(|()| Claim::new(path.clone()));
        self.own = Some(claim.map_err(|source| Error::Write { file: shown(&path), source })?);
        Ok(path)
    }
}
