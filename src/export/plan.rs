//! What an export is to write, and whether it can.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::bookmark::{Bookmark, Resumed, checkpoint_name, checkpoints_in, is_checkpoint_name};
use super::claims::Claim;
use super::columns::Columns;
use super::journal::part_of;
use super::same_file;
use super::stops::{Stops, in_a_name};
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::format::{self, Format, file};
use crate::space::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interval {
    Generations(u64),
    Time(Duration),
}

impl FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim_end_matches(['s', 'm', 'h']);
        let seconds =
            |unit: u64, n: u64| Ok(Self::Time(Duration::from_secs(unit.saturating_mul(n))));
        match (digits.parse::<u64>(), &text[digits.len()..]) {
            (Ok(n @ 1..), "") => Ok(Self::Generations(n)),
            (Ok(n @ 1..), "s") => seconds(1, n),
            (Ok(n @ 1..), "m") => seconds(60, n),
            (Ok(n @ 1..), "h") => seconds(3600, n),
            _ => Err(Error::Usage(
                "expected a number of generations such as 10000, or a time such as 30s, 5m or 1h"
                    .into(),
            )),
        }
    }
}

#[derive(Clone)]
pub enum Goal {
    At(Stops),
    /// The first generation that equals the next, if there is one within so many.
    Stable {
        within: u64,
    },
}

impl Goal {
    /// The most generations that it takes.
    pub fn generations(&self) -> Big {
        match self {
            Self::At(stops) => stops.last().clone(),
            Self::Stable { within } => within.saturating_add(1).into(),
        }
    }

    /// A number that tells this goal from others. Snapshots hold it, so it must not change.
    pub(super) fn checksum(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        match self {
            Self::At(stops) => {
                for stop in stops.all() {
                    sum.update(format!("{stop},").as_bytes());
                }
            }
            Self::Stable { .. } => sum.update(b"stable"),
        }
        sum.finalize()
    }

    /// Whether a run to this goal could have come to `bookmark` at `generation`.
    fn has_room_for(&self, bookmark: &Bookmark, generation: &Big) -> bool {
        let Some(stepped) = generation.checked_sub(&bookmark.first) else { return false };
        match self {
            Self::At(stops) => stops
                .all()
                .get(bookmark.exported..)
                .is_some_and(|rest| stepped <= *rest.first().unwrap_or(stops.last())),
            Self::Stable { .. } => true,
        }
    }
}

#[derive(Clone)]
pub struct Export {
    pub goal: Goal,
    pub folder: PathBuf,
    pub format: Format,
    /// Whether a board that is too sparse for the format is written as a snapshot, or refused.
    pub falls_back_to_snapshot: bool,
    pub options: format::Options,
    /// The file that the board came from, which is not to be replaced.
    pub input: Option<PathBuf>,
    pub checkpoint_every: Option<Interval>,
    /// Whether a run that is cancelled, or cannot go on, leaves a checkpoint.
    pub checkpoint_on_stop: bool,
    /// A CSV file, or `-` for standard output, and the generations between its rows.
    pub stats: Option<(PathBuf, u64)>,
    pub columns: Columns,
    /// The earlier run that this one carries on, from whose snapshot the board comes.
    pub resumed: Option<Resumed>,
    /// For its snapshots: the fingerprint of the board that the run began from, and that board's seed.
    pub began_from: Option<String>,
    pub seed: Option<u64>,
}

impl Export {
    /// The files to be written, one for each stop; or one animation, named for the last.
    fn outputs(&self) -> impl Iterator<Item = PathBuf> {
        let (stops, stable) = match &self.goal {
            Goal::At(at) if self.format == Format::Gif => (&at.all()[at.all().len() - 1..], None),
            Goal::At(at) => (at.all(), None),
            Goal::Stable { .. } => (&[][..], Some(self.file("stable"))),
        };
        stops.iter().map(|stop| self.output(stop)).chain(stable)
    }

    /// The files that are there already, and would be replaced.
    #[cfg(feature = "window")]
    pub fn existing(&self) -> impl Iterator<Item = PathBuf> {
        self.possible_outputs().filter(|path: &PathBuf| path.exists())
    }

    /// The outputs, and the snapshots that may take their places.
    fn possible_outputs(&self) -> impl Iterator<Item = PathBuf> {
        let or_snapshot = |path: PathBuf| {
            let may_be = self.falls_back_to_snapshot && self.format != Format::Agar;
            let snapshot = may_be.then(|| path.with_extension(Format::Agar.extension()));
            [path].into_iter().chain(snapshot)
        };
        self.outputs().flat_map(or_snapshot)
    }

    /// The GIF of all the stops, if that is what is written.
    pub fn animation(&self) -> Option<PathBuf> {
        match &self.goal {
            Goal::At(at) if self.format == Format::Gif => Some(self.output(at.last())),
            Goal::At(_) | Goal::Stable { .. } => None,
        }
    }

    /// Where its frames are gathered.
    fn frames(&self) -> Option<PathBuf> {
        self.animation().map(|path| part_of(&path))
    }

    pub fn output(&self, stop: &Big) -> PathBuf {
        self.file(&format!("output{}", in_a_name(stop)))
    }

    pub(super) fn file(&self, stem: &str) -> PathBuf {
        self.folder.join(format!("{stem}.{}", self.format.extension()))
    }

    /// Whether the run may replace the file at `path`, which exists.
    pub fn may_write(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let is_checkpoint = is_checkpoint_name(&name.to_string_lossy());
        let is_output = self.possible_outputs().any(|own: PathBuf| own.file_name() == Some(name));
        (is_checkpoint || is_output) && same_file(file::folder_of(path), &self.folder)
    }

    /// The file of the statistics, unless they go to standard output.
    fn stats_file(&self) -> Option<&PathBuf> {
        self.stats.as_ref().map(|(path, _)| path).filter(|&path| path != Path::new("-"))
    }

    /// The files that grow as the run goes.
    fn journals(&self) -> impl Iterator<Item = PathBuf> {
        let rows = |path: &PathBuf| if file::is_gzip(path) { part_of(path) } else { path.clone() };
        self.frames().into_iter().chain(self.stats_file().map(rows))
    }

    /// Makes the run's files its own for as long as the claims are kept, but for its checkpoints.
    /// Refuses if another run is writing one, or would need it in order to be resumed.
    pub fn claim(&self) -> Result<Vec<Claim>> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let name_of = |path: PathBuf| path.file_name().unwrap_or_default().to_owned();
        let mut names: BTreeMap<PathBuf, Vec<OsString>> = BTreeMap::new();
        names.insert(real(&self.folder), self.possible_outputs().map(name_of).collect());
        for path in self.journals().chain(self.stats_file().cloned()) {
            if !file::is_stream(&path) {
                let path = real(&path);
                names.entry(real(file::folder_of(&path))).or_default().push(name_of(path));
            }
        }
        let claims =
            names.into_iter().map(|(folder, names)| Claim::insist(&folder, names.into_iter()));
        let claims = claims.collect::<Result<Vec<Claim>>>()?;
        if self.resumed.is_none() {
            self.check_journals_unneeded()?;
        }
        Ok(claims)
    }

    fn check_journals_unneeded(&self) -> Result<()> {
        for Resumed { path, bookmark, .. } in checkpoints_in(&self.folder) {
            if let Some(journal) = self.journals().find(|journal| bookmark.needs(journal)) {
                return Err(Error::Usage(format!(
                    "{} would be replaced, but the unfinished run in {} needs it; finish that run \
                     with --resume, remove its checkpoint, or write to another place",
                    shown(&journal),
                    shown(&path)
                )));
            }
        }
        Ok(())
    }

    /// Finds whatever would stop the files from being written, before any stepping.
    /// Makes the folder, and returns warnings about what the format drops.
    pub fn check(&self, board: &Board) -> Result<Vec<String>> {
        let warnings = self.format.check_for_run(&board.header.world)?;
        let name = shown(&self.outputs().next().expect("there is at least one stop"));
        format::check_scale(&name, self.format, &board.header.world, board.frame(), &self.options)?;
        self.check_resumable(board)?;
        self.columns.check(&board.header.world.rule)?;
        std::fs::create_dir_all(&self.folder)
            .map_err(|source| Error::Write { file: shown(&self.folder), source })?;
        let stats = self.stats_file();
        if let Some(stats) = stats {
            let checkpoint = self.folder.join(checkpoint_name(1));
            let mut others = self.outputs().chain([checkpoint]).chain(self.frames());
            if same_file(file::folder_of(stats), &self.folder)
                && others.any(|other| other.file_name() == stats.file_name())
            {
                return Err(Error::Usage(format!(
                    "{} is one of the run's own files; give --stats another name",
                    shown(stats)
                )));
            }
        }
        // Paths that do not exist yet all fare as the first one does.
        let outputs =
            self.outputs().enumerate().filter(|(index, path)| *index == 0 || path.exists());
        for path in outputs.map(|(_, path)| path).chain(stats.cloned()).chain(self.frames()) {
            self.check_not_input(&path)?;
            file::check_writable(&path)?;
        }
        Ok(warnings)
    }

    /// Refuses to carry on a run with options that would make its files disagree with each other.
    fn check_resumable(&self, board: &Board) -> Result<()> {
        let Some(Resumed { path, bookmark, .. }) = &self.resumed else { return Ok(()) };
        let every = self.stats.as_ref().map(|&(_, every)| every);
        let options = if bookmark.goal != self.goal.checksum() {
            "--at or --until-stable"
        } else if bookmark.stats.is_some_and(|stats| stats.columns != self.columns) {
            "columns of --stats"
        } else if bookmark.stats.map(|stats| stats.every) != every {
            "--stats or --stats-every"
        } else if bookmark.frames.is_some() != self.animation().is_some() {
            "--format"
        } else if !self.goal.has_room_for(bookmark, &board.header.generation) {
            "board"
        } else {
            return Ok(());
        };
        Err(Error::Usage(format!(
            "{} comes from a run with another {options}; repeat that run's command, with --resume",
            shown(path)
        )))
    }

    pub(super) fn check_not_input(&self, path: &Path) -> Result<()> {
        if self.input.as_ref().is_some_and(|input| same_file(input, path)) {
            return Err(Error::Usage(format!(
                "{} is the input, and would be replaced; choose another folder, or give --overwrite",
                shown(path)
            )));
        }
        Ok(())
    }
}
