//! Where and when a run leaves snapshots: its checkpoints, and the one for when it is stopped.
//!
//! They are `checkpoint.agar`, `checkpoint-2.agar` and so on. A run replaces only one of its own,
//! or that of a run which has finished, and never its input.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::bookmark::{Bookmark, Resumed, checkpoint_name, checkpoints_in};
use super::claims::Claim;
use super::plan::{Export, Interval};
use super::saving::{same_file, save};
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::format::{self, Format, Options, file};
use crate::universe::Universe;

pub struct Snapshots<'a> {
    export: &'a Export,
    /// The newest that the run could be resumed from, and how many generations into it that is.
    pub latest: Option<(PathBuf, Big)>,
    /// Where the checkpoints go, if any were asked for.
    checkpoint: Option<PathBuf>,
    /// Whether that file is already a checkpoint of this run.
    has_checkpoint: bool,
    /// One that is there only because the run was stopped, and so goes when the run ends.
    leftover: Option<PathBuf>,
    last_checkpoint: Instant,
    claims: Vec<Claim>,
}

impl<'a> Snapshots<'a> {
    /// For a run that has come `stepped` generations already, if it is a resumed one. `claims` are
    /// those on its other files.
    pub fn new(export: &'a Export, stepped: Big, claims: Vec<Claim>) -> Result<Self> {
        let mut snapshots = Self {
            export,
            latest: None,
            checkpoint: None,
            has_checkpoint: false,
            leftover: None,
            last_checkpoint: Instant::now(),
            claims,
        };
        if let Some(resumed) = &export.resumed {
            snapshots.latest = Some((resumed.path.clone(), stepped));
            snapshots.take_over(resumed)?;
        }
        if export.checkpoint_every.is_some() {
            let path = match snapshots.checkpoint.take().or(snapshots.leftover.clone()) {
                Some(own) => own,
                None => snapshots.claim_first(|path: &Path| is_replaceable(path, export))?,
            };
            file::check_writable(&path)?;
            snapshots.checkpoint = Some(path);
        }
        if export.resumed.is_some() {
            snapshots.remove_half_saved_files();
        }
        Ok(snapshots)
    }

    /// Claims the snapshots that the run left before it was `resumed`. A copy that the user has
    /// made of one is the user's.
    fn take_over(&mut self, resumed: &Resumed) -> Result<()> {
        let mut found = checkpoints_in(&self.export.folder);
        found.sort_by_key(|other: &Resumed| !same_file(&other.path, &resumed.path));
        for Resumed { path, bookmark, .. } in found {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_resumed = same_file(&path, &resumed.path);
            let is_leftover =
                is_resumed && bookmark.leftover.as_ref() == Some(&name) && !path.is_symlink();
            let is_checkpoint = !self.has_checkpoint
                && bookmark.leftover.is_none()
                && (is_resumed || bookmark.is_of_same_run(&resumed.bookmark));
            if (is_leftover || is_checkpoint)
                && let Some(claim) = Claim::attempt(&self.export.folder, &name)?
            {
                self.claims.push(claim);
                if is_leftover {
                    self.leftover = Some(path);
                } else {
                    (self.checkpoint, self.has_checkpoint) = (Some(path), true);
                }
            }
        }
        Ok(())
    }

    /// Claims the first name for a checkpoint that no other run has, and whose file `is_free`.
    fn claim_first(&mut self, is_free: impl Fn(&Path) -> bool) -> Result<PathBuf> {
        let mut number = 0;
        loop {
            number += 1;
            let name = checkpoint_name(number);
            let path = self.export.folder.join(&name);
            if let Some(claim) = Claim::attempt(&self.export.folder, &name)?
                && is_free(&path)
            {
                self.claims.push(claim);
                return Ok(path);
            }
        }
    }

    fn remove_half_saved_files(&self) {
        let is_the_runs = |name: &str| self.claims.iter().any(|claim: &Claim| claim.holds(name));
        for half_saved in file::temporary_files(&self.export.folder, is_the_runs) {
            let _ = fs::remove_file(half_saved);
        }
    }

    /// The warning for a new run whose checkpoints do not get the usual name.
    pub fn change_of_name(&self) -> Option<String> {
        let usual = self.export.folder.join(checkpoint_name(1));
        let own = self.checkpoint.as_ref().filter(|_| self.export.resumed.is_none())?;
        (*own != usual).then(|| {
            format!(
                "{} may still be needed, so this run's checkpoint is {}",
                shown(&usual),
                shown(own)
            )
        })
    }

    pub fn is_checkpoint_due(&self, stepped: Big) -> bool {
        match self.export.checkpoint_every {
            None => false,
            Some(Interval::Generations(every)) => stepped % every == 0,
            Some(Interval::Time(every)) => self.last_checkpoint.elapsed() >= every,
        }
    }

    /// Gives the checkpoint's path.
    pub fn save_checkpoint(&mut self, universe: &Universe, bookmark: &Bookmark) -> Result<PathBuf> {
        let path = self.checkpoint.clone().expect("checkpoints were asked for");
        self.save(&path, universe, bookmark)?;
        self.has_checkpoint = true;
        self.leftover.take_if(|leftover| *leftover == path);
        self.last_checkpoint = Instant::now();
        Ok(path)
    }

    /// It replaces the checkpoint only if the rest of the run is to, and no other snapshot.
    pub fn save_on_stop(&mut self, universe: &Universe, mut bookmark: Bookmark) -> Result<()> {
        let stepped = universe.generation() - &bookmark.first;
        let end = self.export.goal.generations();
        let has_more_checkpoints = match self.export.checkpoint_every {
            None => false,
            Some(Interval::Generations(every)) => stepped / every < end / every,
            Some(Interval::Time(_)) => self.leftover.is_none() && self.has_checkpoint,
        };
        if has_more_checkpoints {
            return self.save_checkpoint(universe, &bookmark).map(drop);
        }
        let unused = self.checkpoint.clone().filter(|path: &PathBuf| !path.exists());
        let path = match self.leftover.clone().or(unused) {
            Some(own) => own,
            None => self.claim_first(|path: &Path| !path.exists())?,
        };
        bookmark.leftover = path.file_name().map(|name| name.to_string_lossy().into());
        self.save(&path, universe, &bookmark)
    }

    fn save(&mut self, path: &Path, universe: &Universe, bookmark: &Bookmark) -> Result<()> {
        let options = Options { bookmark: Some(bookmark.to_json()), ..Options::default() };
        save(path, Format::Agar, universe.header(), universe, &options)?;
        self.latest = Some((path.into(), universe.generation() - &bookmark.first));
        Ok(())
    }

    /// Notes in the checkpoint that the run has written all its files, so that a later run may
    /// replace it.
    pub fn mark_as_finished(&self) -> Result<()> {
        let Some(path) = self.checkpoint.as_ref().filter(|_| self.has_checkpoint) else {
            return Ok(());
        };
        let (name, bookmark) = (shown(path), Resumed::read(path)?.bookmark);
        let json = Bookmark { is_finished: true, ..bookmark }.to_json();
        file::replace(path, |out| {
            let old =
                File::open(path).map_err(|source| Error::Read { file: name.clone(), source })?;
            format::copy_with_bookmark(&mut BufReader::new(old), out, &name, &json)
        })
    }

    /// For when the run has written all its files. A snapshot that stays loses nothing.
    pub fn tidy(&mut self) {
        let _ = self.leftover.take().map(fs::remove_file);
    }
}

/// Whether the checkpoints of a new run lose nothing by going to `path`.
fn is_replaceable(path: &Path, export: &Export) -> bool {
    let is_finished = || Resumed::read(path).is_ok_and(|old: Resumed| old.bookmark.is_finished);
    !path.exists() || path.is_file() && is_finished() && export.check_not_input(path).is_ok()
}
