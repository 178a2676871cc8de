//! Carries an export out.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::stops::Stops;
use super::{Export, Goal, Interval, save};
use crate::analysis::stable;
use crate::engine::Backend;
use crate::error::{Error, Result, shown};
use crate::format::{Animation, Format, file};
use crate::progress::Progress;
use crate::space::{Board, CellMap, Rect};
use crate::universe::Universe;

/// The first line of a statistics file.
pub const STATS_HEADING: &str = "generation,population,density";

/// Without an `area` the density is left blank.
pub fn stats_row(generation: u64, population: u64, area: Option<u128>) -> String {
    let density = area.map(|area| (population as f64 / area as f64).to_string());
    format!("{generation},{population},{}", density.unwrap_or_default())
}

pub enum Event {
    Wrote {
        path: PathBuf,
        generation: u64,
        population: u64,
    },
    Warning(String),
    /// The run stopped short `after` so many generations, and can go on from this snapshot.
    Interrupted {
        path: PathBuf,
        after: u64,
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
        let frame = match (&self.goal, self.format) {
            (Goal::At(at), Format::Gif) => {
                Some(animation_frame(at, backend, &board, progress, report)?)
            }
            _ => None,
        };
        let first = board.header.generation;
        let generations = self.goal.generations(first);
        progress.begin(if matches!(self.goal, Goal::At(_)) { generations } else { 0 });
        let universe = Universe::for_run(backend, &board, generations)?;
        drop(board);
        let mut job = Job {
            export: self,
            universe,
            first,
            progress,
            report,
            last_checkpoint: Instant::now(),
            has_unwritten_work: false,
        };
        let outcome = match &self.stats {
            None => job.write_all(frame, &mut std::io::sink()),
            Some((path, _)) => {
                // The rows so far are kept when the run is cut short, unless writing is what failed.
                let mut cut_short = Ok(());
                file::replace(path, |out| match job.write_all(frame, out) {
                    failed @ Err(Error::Write { .. }) => failed,
                    outcome => {
                        cut_short = outcome;
                        Ok(())
                    }
                })?;
                cut_short
            }
        };
        let has_stopped = matches!(outcome, Err(Error::Cancelled | Error::Stuck { .. }));
        let is_to_leave = (has_stopped || job.has_unwritten_work) && self.checkpoint_on_stop;
        let left = if is_to_leave { job.leave_checkpoint() } else { Ok(()) };
        job.pass_on_warning();
        left?;
        outcome.map(|()| job.universe.backend().clone())
    }
}

/// The part of the board that an animation shows. For an endless pattern that takes a
/// rehearsal, to see where it goes.
fn animation_frame(
    at: &Stops,
    backend: &Backend,
    board: &Board,
    progress: &Progress,
    report: &mut dyn FnMut(Event),
) -> Result<Rect> {
    let mut frame = board.frame();
    if board.header.world.topology.is_endless() {
        progress.begin(at.last());
        let mut universe = Universe::for_run(backend, board, at.last())?;
        for &stop in at.all() {
            universe.step(board.header.generation + stop - universe.generation(), progress)?;
            let Some(found) = universe.bounding_box()? else { break };
            frame = frame.union(found);
        }
        if let Some(warning) = universe.take_warning() {
            report(Event::Warning(warning));
        }
    }
    Ok(frame)
}

struct Job<'a> {
    export: &'a Export,
    universe: Universe,
    /// The generation of the board as loaded.
    first: u64,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Event),
    last_checkpoint: Instant,
    /// The board has been stepped to a generation that the format has then refused.
    has_unwritten_work: bool,
}

impl Job<'_> {
    fn stepped(&self) -> u64 {
        self.universe.generation() - self.first
    }

    fn write_all(&mut self, frame: Option<Rect>, stats: &mut dyn Write) -> Result<()> {
        let export = self.export;
        self.record(stats, STATS_HEADING)?;
        self.housekeep(stats)?;
        let at = match &export.goal {
            Goal::At(at) => at,
            Goal::Stable { within } => {
                let warning = stable::find(&mut self.universe, *within, self.progress)?;
                for warning in self.universe.take_warning().into_iter().chain(warning) {
                    (self.report)(Event::Warning(warning));
                }
                return self.write(export.file("stable"));
            }
        };
        let Some(frame) = frame else {
            for &stop in at.all() {
                self.step_to(stop, stats)?;
                self.write(export.output(stop))?;
            }
            return Ok(());
        };
        let (path, world) = (export.output(at.last()), self.universe.world().clone());
        file::replace(&path, |out| {
            let mut animation = Animation::new(out, &shown(&path), &world, frame, &export.options)?;
            for &stop in at.all() {
                self.step_to(stop, stats)?;
                animation.frame(&self.universe)?;
            }
            animation.finish()
        })?;
        self.report_written(path)
    }

    fn write(&mut self, mut path: PathBuf) -> Result<()> {
        let (export, mut format) = (self.export, self.export.format);
        if let Err(refusal) = format.fits(self.universe.header(), &self.universe) {
            if !export.falls_back_to_snapshot {
                self.has_unwritten_work = self.stepped() > 0;
                return Err(refusal);
            }
            format = Format::Agar;
            path.set_extension(format.extension());
            export.check_not_input(&path)?;
            (self.report)(Event::Warning(format!("{refusal}. It is written as a snapshot")));
        }
        let cells = self.progress.watch(&self.universe);
        save(&path, format, self.universe.header(), &cells, &export.options)?;
        drop(cells);
        self.report_written(path)
    }

    fn report_written(&mut self, path: PathBuf) -> Result<()> {
        let (generation, population) = (self.universe.generation(), self.universe.population()?);
        (self.report)(Event::Wrote { path, generation, population });
        Ok(())
    }

    fn step_to(&mut self, stop: u64, stats: &mut dyn Write) -> Result<()> {
        let checkpoints = match self.export.checkpoint_every {
            Some(Interval::Generations(every)) => Some(every),
            _ => None,
        };
        let pauses = [checkpoints, self.export.stats.as_ref().map(|&(_, every)| every)];
        while self.stepped() < stop {
            self.progress.check()?;
            let to_pauses = pauses.iter().flatten().map(|every| every - self.stepped() % every);
            let limit = to_pauses.fold(stop - self.stepped(), u64::min);
            let done = self.universe.advance(limit, Duration::from_millis(200))?;
            self.progress.add(done);
            if done > 0 {
                self.housekeep(stats)?;
            }
        }
        Ok(())
    }

    fn pass_on_warning(&mut self) {
        if let Some(warning) = self.universe.take_warning() {
            (self.report)(Event::Warning(warning));
        }
    }

    /// Writes what is due at this generation, other than exports.
    fn housekeep(&mut self, stats: &mut dyn Write) -> Result<()> {
        self.pass_on_warning();
        if self
            .export
            .stats
            .as_ref()
            .is_some_and(|(_, every)| self.stepped().is_multiple_of(*every))
        {
            let area = self.universe.header().frame(&self.universe)?.area();
            let row =
                stats_row(self.universe.generation(), self.universe.population()?, Some(area));
            self.record(stats, &row)?;
        }
        let due = match self.export.checkpoint_every {
            None => false,
            Some(Interval::Generations(every)) => self.stepped().is_multiple_of(every),
            Some(Interval::Time(every)) => self.last_checkpoint.elapsed() >= every,
        };
        if due && self.stepped() > 0 {
            self.save_snapshot(&self.export.checkpoint())?;
            self.last_checkpoint = Instant::now();
        }
        Ok(())
    }

    fn record(&self, stats: &mut dyn Write, row: &str) -> Result<()> {
        let Some((path, _)) = &self.export.stats else { return Ok(()) };
        writeln!(stats, "{row}").map_err(|source| Error::Write { file: shown(path), source })
    }

    fn save_snapshot(&self, path: &Path) -> Result<()> {
        save(path, Format::Agar, self.universe.header(), &self.universe, &self.export.options)
    }

    /// Only a run that was asked to keep a checkpoint replaces one.
    fn leave_checkpoint(&mut self) -> Result<()> {
        let mut path = self.export.checkpoint();
        for number in 2_u64.. {
            if self.export.checkpoint_every.is_some() || !path.exists() {
                break;
            }
            path.set_file_name(format!("checkpoint-{number}.agar"));
        }
        self.save_snapshot(&path)?;
        let after = self.stepped();
        (self.report)(Event::Interrupted { path, after });
        Ok(())
    }
}
