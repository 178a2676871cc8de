//! Where and when a run leaves snapshots: its checkpoints, and the one for when it is stopped.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::bookmark::{Bookmark, Resumed};
use super::plan::{Export, Interval};
use super::saving::{same_file, save};
use crate::big::Big;
use crate::error::Result;
use crate::format::{Format, Options, file};
use crate::universe::Universe;

pub struct Snapshots<'a> {
    export: &'a Export,
    /// The newest that the run could be resumed from, and how many generations into it that is.
    pub latest: Option<(PathBuf, Big)>,
    /// One that is there only because the run was stopped, and so goes when the run ends.
    leftover: Option<PathBuf>,
    last_checkpoint: Instant,
}

impl<'a> Snapshots<'a> {
    /// For a run that has come `stepped` generations already, if it is a resumed one.
    pub fn new(export: &'a Export, stepped: Big) -> Self {
        let mut snapshots =
            Self { export, latest: None, leftover: None, last_checkpoint: Instant::now() };
        if let Some(Resumed { path, bookmark }) = &export.resumed {
            snapshots.latest = Some((path.clone(), stepped));
            // A copy that the user has made of it is the user's.
            let name = bookmark.leftover.as_ref().and_then(|name| Path::new(name).file_name());
            let own = name.map(|name| export.folder.join(name));
            snapshots.leftover = own.filter(|own| same_file(own, path) && !own.is_symlink());

            let is_the_runs = |name: &str| {
                Format::of_path(name.as_ref()).is_some()
                    && ["output", "stable", "checkpoint"].iter().any(|stem| name.starts_with(stem))
            };
            for half_saved in file::temporary_files(&export.folder, is_the_runs) {
                let _ = fs::remove_file(half_saved);
            }
        }
        snapshots
    }

    pub fn is_checkpoint_due(&self, stepped: Big) -> bool {
        match self.export.checkpoint_every {
            None => false,
            Some(Interval::Generations(every)) => stepped % every == 0,
            Some(Interval::Time(every)) => self.last_checkpoint.elapsed() >= every,
        }
    }

    pub fn save_checkpoint(&mut self, universe: &Universe, bookmark: &Bookmark) -> Result<()> {
        let path = self.export.checkpoint();
        self.save(&path, universe, bookmark)?;
        self.leftover.take_if(|leftover| *leftover == path);
        self.last_checkpoint = Instant::now();
        Ok(())
    }

    /// It replaces the checkpoint only if the rest of the run is to, and no other snapshot.
    pub fn save_on_stop(&mut self, universe: &Universe, mut bookmark: Bookmark) -> Result<()> {
        let stepped = universe.generation() - &bookmark.first;
        let end = self.export.goal.generations();
        let has_more_checkpoints = match self.export.checkpoint_every {
            None => false,
            Some(Interval::Generations(every)) => stepped / every < end / every,
            Some(Interval::Time(_)) => self.leftover.is_none() && self.export.checkpoint().exists(),
        };
        if has_more_checkpoints {
            return self.save_checkpoint(universe, &bookmark);
        }
        let path = self.leftover.clone().unwrap_or_else(|| self.free_name());
        bookmark.leftover = path.file_name().map(|name| name.to_string_lossy().into());
        self.save(&path, universe, &bookmark)
    }

    fn free_name(&self) -> PathBuf {
        let mut path = self.export.checkpoint();
        for number in 2_u64.. {
            if !path.exists() {
                break;
            }
            path.set_file_name(format!("checkpoint-{number}.agar"));
        }
        path
    }

    fn save(&mut self, path: &Path, universe: &Universe, bookmark: &Bookmark) -> Result<()> {
        let json = serde_json::to_string(bookmark).expect("a bookmark is plain data");
        let options = Options { bookmark: Some(json), ..Options::default() };
        save(path, Format::Agar, universe.header(), universe, &options)?;
        self.latest = Some((path.into(), universe.generation() - &bookmark.first));
        Ok(())
    }

    /// For when the run has written all its files. A snapshot that stays loses nothing.
    pub fn tidy(&mut self) {
        let _ = self.leftover.take().map(fs::remove_file);
    }
}
