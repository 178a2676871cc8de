//! Carries an export out.

use std::path::PathBuf;
use std::time::Duration;

use super::bookmark::Bookmark;
use super::frames::Frames;
use super::snapshots::Snapshots;
use super::stats::Stats;
use super::stops::Stops;
use super::{Export, Goal, Interval, save};
use crate::analysis::stable::{self, Stable};
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::progress::Progress;
use crate::space::{Board, CellMap, Point};
use crate::universe::{Run, Universe};

pub enum Event {
    Wrote {
        path: PathBuf,
        generation: Big,
        population: Big,
        /// Where the file's first cell lies, if it is a grid.
        origin: Option<Point>,
    },
    /// The period of the board that is about to be written.
    Period(u64),
    Warning(String),
    /// From now on, a run that is killed can be resumed from this snapshot.
    FirstCheckpoint(PathBuf),
    /// The run stopped short, and can be resumed from this snapshot, `after` so many generations.
    Interrupted {
        path: PathBuf,
        after: Big,
    },
}

impl Export {
    /// Call [`check`](Self::check) first. Returns the backend that made the last generation.
    pub fn run(
        &self,
        backend: &Backend,
        board: Board,
        progress: &Progress,
        report: &mut dyn FnMut(Event),
    ) -> Result<Backend> {
        let mut job = ExportJob::start(self, backend, board, progress, report)?;
        let outcome = match &self.goal {
            Goal::At(stops) => job.export_stops(stops),
            Goal::Stable { within } => job.export_stable(*within),
        };
        job.pass_on_warning();
        if let Err(cause) = outcome {
            return Err(job.stop(cause));
        }
        let backend = job.run.backend().clone();
        if let Err(error) = job.snapshots.mark_as_finished() {
            let warning = format!("later runs will take the checkpoint as unfinished: {error}");
            (job.report)(Event::Warning(warning));
        }
        job.snapshots.tidy();
        job.remove_journals();
        Ok(backend)
    }
}

struct ExportJob<'a> {
    export: &'a Export,
    run: Run,
    /// The generation that the run started from, before any interruption.
    first: Big,
    /// The checksum of the goal.
    goal: u32,
    /// How many of the stops have their files or frames.
    exported: usize,
    stats: Option<Stats>,
    /// The board of the generation before a row, if its columns need that.
    before: Option<Board>,
    frames: Option<Frames>,
    snapshots: Snapshots<'a>,
    has_checkpoint: bool,
    /// Whether the user has been told what the exports lose, which is said once.
    has_given_caveat: bool,
    /// Whether the search for a stable board has found that there is none to write.
    is_futile: bool,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Event),
}

impl<'a> ExportJob<'a> {
    fn start(
        export: &'a Export,
        backend: &Backend,
        board: Board,
        progress: &'a Progress,
        report: &'a mut dyn FnMut(Event),
    ) -> Result<Self> {
        let earlier = export.resumed.as_ref().map(|resumed| &resumed.bookmark);
        let first = earlier.map_or(&board.header.generation, |earlier| &earlier.first).clone();
        let stepped = &board.header.generation - &first;
        let generations = export.goal.generations().saturating_sub(&stepped);
        progress.begin(if matches!(export.goal, Goal::At(_)) { &generations } else { &Big::ZERO });
        let claims = export.claim()?;
        let lacks_locks = claims.iter().find_map(|claim| claim.warning.clone());
        let snapshots = Snapshots::new(export, stepped, claims)?;
        for warning in lacks_locks.into_iter().chain(snapshots.change_of_name()) {
            report(Event::Warning(warning));
        }
        let run = Run::new(backend, &board, generations)?;

        let frames = export.animation().map(|path| {
            Frames::open(path, &board, &export.options, earlier.and_then(|it| it.frames))
        });
        let frames = frames.transpose()?;
        let columns = (export.columns, &board.header.world.rule);
        let stats = (export.stats.as_ref()).map(|(path, every)| {
            Stats::open(path, *every, columns, earlier.and_then(|it| it.stats))
        });
        Ok(Self {
            export,
            run,
            first,
            goal: export.goal.checksum(),
            exported: earlier.map_or(0, |earlier| earlier.exported),
            stats: stats.transpose()?,
            before: None,
            frames,
            snapshots,
            has_checkpoint: false,
            has_given_caveat: false,
            is_futile: false,
            progress,
            report,
        })
    }

    fn stepped(&self) -> Big {
        self.run.generation() - &self.first
    }

    fn export_stops(&mut self, stops: &Stops) -> Result<()> {
        self.pass_on_warning();
        self.count()?;
        for stop in &stops.all()[self.exported..] {
            self.step_to(stop)?;
            match &mut self.frames {
                Some(frames) => self.run.ask(|board| frames.add(&self.progress.watch(board)))?,
                None => self.write(self.export.output(stop))?,
            }
            self.exported += 1;
        }
        if let Some(frames) = &mut self.frames {
            let path = frames.finish(self.progress)?;
            if let Some(caveat) = frames.caveat() {
                (self.report)(Event::Warning(caveat));
            }
            let origin = frames.origin();
            self.report_written(path, Some(origin))?;
        }
        self.stats.as_mut().map_or(Ok(()), Stats::finish)
    }

    fn export_stable(&mut self, within: u64) -> Result<()> {
        self.pass_on_warning();
        let within = within.saturating_sub(self.stepped().saturating_u64());
        let (resumed, start) = (self.export.resumed.as_ref(), self.run.generation());
        let beginning = resumed.and_then(|resumed| resumed.beginning.as_ref());
        let found = stable::find(&mut self.run, within, beginning, self.progress);
        self.is_futile = matches!(found, Err(Error::Usage(_)));
        self.pass_on_warning();
        let Stable { period, doubt } = found?;
        let may_be_late = period > 1
            && beginning.is_none()
            && start > self.first
            && start == self.run.generation();
        let late = may_be_late.then(|| "the cycle may have begun before the snapshot".to_owned());
        doubt.into_iter().chain(late).for_each(|warning| (self.report)(Event::Warning(warning)));
        (self.report)(Event::Period(period));
        self.write(self.export.file("stable"))
    }

    fn write(&mut self, mut path: PathBuf) -> Result<()> {
        let (export, mut format) = (self.export, self.export.format);
        if let Err(refusal) =
            self.run.ask(|board| format.fits_in(export.options.frame, board.header(), board))
        {
            if !export.falls_back_to_snapshot {
                return Err(refusal);
            }
            format = Format::Agar;
            path.set_extension(format.extension());
            export.check_not_input(&path)?;
            (self.report)(Event::Warning(format!("{refusal}. It is written as a snapshot")));
        }
        if !self.has_given_caveat
            && let Some(caveat) =
                self.run.ask(|board| format.caveat(board.header(), board, &export.options))?
        {
            self.has_given_caveat = true;
            (self.report)(Event::Warning(caveat));
        }
        self.run.ask(|board: &Universe| {
            save(&path, format, board.header(), &self.progress.watch(board), &export.options)
        })?;
        let origin = self.run.ask(|board| format.origin(board.header(), board, &export.options))?;
        self.report_written(path, origin)
    }

    fn report_written(&mut self, path: PathBuf, origin: Option<Point>) -> Result<()> {
        let (generation, population) =
            (self.run.generation(), self.run.ask(Universe::exact_population)?);
        (self.report)(Event::Wrote { path, generation, population, origin });
        Ok(())
    }

    fn step_to(&mut self, stop: &Big) -> Result<()> {
        let checkpoints = match self.export.checkpoint_every {
            Some(Interval::Generations(every)) => Some(every),
            _ => None,
        };
        let pauses = [checkpoints, self.export.stats.as_ref().map(|&(_, every)| every)];
        while self.stepped() < *stop {
            self.progress.check()?;
            let before = self.stepped();
            let next_pauses = pauses.iter().flatten().map(|&every| (&before / every + 1) * every);
            let mut end = next_pauses.fold(stop.clone(), Big::min);
            let is_a_row = pauses[1].is_some_and(|every| &end % every == 0);
            if is_a_row && self.export.columns.look_back() {
                if end == &before + 1 {
                    self.before = Some(self.run.ask(Universe::board)?);
                } else {
                    end = end.saturating_sub(1);
                }
            }
            self.run.advance_to(&(end + &self.first), Duration::from_millis(200))?;
            self.progress.add(self.stepped() - &before);
            if self.stepped() > before {
                self.pass_on_warning();
                self.count()?;
                self.keep_checkpoint()?;
            }
        }
        Ok(())
    }

    fn pass_on_warning(&mut self) {
        if let Some(warning) = self.run.take_warning() {
            (self.report)(Event::Warning(warning));
        }
    }

    /// Adds this generation's row to the statistics, if it is to have one.
    fn count(&mut self) -> Result<()> {
        let stepped = self.stepped();
        let Some(stats) = &mut self.stats else { return Ok(()) };
        let before = self.before.take();
        if stats.is_due(stepped) {
            stats.add(&self.run.ask(|board| self.export.columns.row(board, before.as_ref()))?);
        }
        stats.write_if_due()
    }

    fn keep_checkpoint(&mut self) -> Result<()> {
        if !self.snapshots.is_checkpoint_due(self.stepped()) {
            return Ok(());
        }
        let bookmark = self.bookmark()?;
        let path = self.run.ask(|board| self.snapshots.save_checkpoint(board, &bookmark))?;
        if !self.has_checkpoint {
            self.has_checkpoint = true;
            (self.report)(Event::FirstCheckpoint(path));
        }
        Ok(())
    }

    /// Where the run stands. All that it counts is put on the disk first.
    fn bookmark(&mut self) -> Result<Bookmark> {
        Ok(Bookmark {
            first: self.first.clone(),
            goal: self.goal,
            exported: self.exported,
            stats: self.stats.as_mut().map(Stats::sync).transpose()?,
            frames: self.frames.as_ref().map(Frames::sync).transpose()?,
            leftover: None,
            began_from: self.export.began_from.clone(),
            seed: self.export.seed,
            frame: self.export.options.frame.map(|it| [it.left, it.top, it.right, it.bottom]),
            is_finished: false,
        })
    }

    /// Saves what can be saved of a run that `cause` has cut short, and gives the error to report.
    fn stop(mut self, cause: Error) -> Error {
        let is_worth_a_snapshot = match cause {
            Error::Cancelled | Error::Stuck { .. } => true,
            // The cells cannot be had, or cannot be trusted.
            Error::Device(_) | Error::Bug { .. } => false,
            _ => self.stepped() > 0 && !self.is_futile,
        };
        let mut saved = Ok(());
        if self.export.checkpoint_on_stop && is_worth_a_snapshot {
            saved = self.bookmark().and_then(|bookmark: Bookmark| {
                self.run.ask(|board| self.snapshots.save_on_stop(board, bookmark.clone()))
            });
        }
        let counted = self.stats.as_mut().map_or(Ok(()), Stats::finish);
        match self.snapshots.latest.take() {
            _ if self.is_futile => self.snapshots.tidy(),
            Some((path, after)) => (self.report)(Event::Interrupted { path, after }),
            None if counted.is_ok() => self.remove_journals(),
            // The journal of the statistics is all that there is of them.
            None => self.frames.map_or((), Frames::tidy),
        }
        match (cause, saved.and(counted)) {
            (Error::Cancelled | Error::Stuck { .. }, Err(failure)) => failure,
            (cause, _) => cause,
        }
    }

    fn remove_journals(self) {
        if let Some(frames) = self.frames {
            frames.tidy();
        }
        if let Some(stats) = self.stats {
            stats.tidy();
        }
    }
}
