//! Steps a scene, and writes the generations asked for, checkpoints and statistics.

pub mod stops;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::analysis::stable;
use crate::engine::Backend;
use crate::error::{Error, Result, shown};
use crate::export::stops::Stops;
use crate::format::{self, Animation, Format, file};
use crate::progress::Progress;
use crate::scene::scene::Scene;
use crate::space::{Header, Size, Source, World};
use crate::universe::run::Run;

/// Writes one board to `path`, whole or not at all.
pub fn save(
    path: &Path,
    format: Format,
    header: &Header,
    cells: &dyn Source,
    options: &format::Options,
) -> Result<()> {
    file::replace(path, |out| format::write(out, &shown(path), format, header, cells, options))
}

/// The first line of a statistics file.
pub const STATS_HEADING: &str = "generation,population,density";

pub fn stats_row(generation: u64, population: u64, area: u64) -> String {
    format!("{generation},{population},{}", population as f64 / area as f64)
}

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

pub enum Event {
    Wrote {
        path: PathBuf,
        generation: u64,
        population: u64,
    },
    Warning(String),
    /// The run was cancelled `after` so many generations, and can go on from this snapshot.
    Interrupted {
        path: PathBuf,
        after: u64,
    },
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
    /// The most generations that it takes, from generation `first`.
    pub fn generations(&self, first: u64) -> u64 {
        match self {
            Self::At(stops) => stops.last(),
            Self::Stable { within } => within.saturating_add(1).min(u64::MAX - first),
        }
    }
}

#[derive(Clone)]
pub struct Export {
    pub goal: Goal,
    pub folder: PathBuf,
    pub format: Format,
    pub options: format::Options,
    /// The file that the board came from, which is not to be replaced.
    pub input: Option<PathBuf>,
    pub checkpoint_every: Option<Interval>,
    pub checkpoint_on_cancel: bool,
    /// A CSV file, and the generations between its rows.
    pub stats: Option<(PathBuf, u64)>,
}

/// Whether two paths lead to one file that exists.
pub fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl Export {
    /// The files to be written, one for each stop; or one animation, named for the last.
    fn outputs(&self) -> impl Iterator<Item = PathBuf> {
        let (stops, stable) = match &self.goal {
            Goal::At(at) if self.format == Format::Gif => (&at.all()[at.all().len() - 1..], None),
            Goal::At(at) => (at.all(), None),
            Goal::Stable { .. } => (&[][..], Some(self.file("stable"))),
        };
        stops.iter().map(|&stop| self.output(stop)).chain(stable)
    }

    fn output(&self, stop: u64) -> PathBuf {
        self.file(&format!("output{stop}"))
    }

    fn file(&self, stem: &str) -> PathBuf {
        self.folder.join(format!("{stem}.{}", self.format.extension()))
    }

    fn checkpoint(&self) -> PathBuf {
        self.folder.join("checkpoint.agar")
    }

    /// Finds whatever would stop the files from being written, before any stepping.
    /// Makes the folder, and returns warnings about what the format drops.
    pub fn check(&self, header: &Header) -> Result<Vec<String>> {
        let warnings = self.format.check(header)?;
        format::check_scale(self.format, &header.world, &self.options)?;
        std::fs::create_dir_all(&self.folder)
            .map_err(|source| Error::Write { file: shown(&self.folder), source })?;
        if let Some((stats, _)) = &self.stats {
            let folder = stats
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(".".as_ref());
            let mut others = self.outputs().chain([self.checkpoint()]);
            if same_file(folder, &self.folder)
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
        for path in outputs.map(|(_, path)| path).chain(self.stats.clone().map(|(path, _)| path)) {
            if self.input.as_ref().is_some_and(|input| same_file(input, &path)) {
                return Err(Error::Usage(format!(
                    "{} is the input, and would be replaced; choose another folder, or give --overwrite",
                    shown(&path)
                )));
            }
            file::check_writable(&path)?;
        }
        if self.checkpoint_every.is_some() {
            file::check_writable(&self.checkpoint())?;
        }
        Ok(warnings)
    }

    /// Call [`check`](Self::check) first.
    pub fn run(
        &self,
        backend: &Backend,
        scene: Scene,
        progress: &Progress,
        report: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let frame = match (&self.goal, self.format) {
            (Goal::At(at), Format::Gif) => Some(animation_frame(at, backend, &scene, progress)?),
            _ => None,
        };
        let first = scene.header.generation;
        let generations = self.goal.generations(first);
        progress.begin(if matches!(self.goal, Goal::At(_)) { generations } else { 0 });
        let run = Run::start(backend, &scene, generations)?;
        drop(scene);
        let mut job =
            Job { export: self, run, first, progress, report, last_checkpoint: Instant::now() };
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
        if matches!(outcome, Err(Error::Cancelled)) && self.checkpoint_on_cancel {
            job.leave_checkpoint()?;
        }
        outcome
    }
}

/// The part of the plane that an animation shows. For an endless pattern that takes a
/// rehearsal, to see where it goes.
fn animation_frame(
    at: &Stops,
    backend: &Backend,
    scene: &Scene,
    progress: &Progress,
) -> Result<([i64; 2], Size)> {
    let (mut low, size) = (scene.header.origin(), scene.header.world.size);
    let mut high = [0, 1].map(|axis| low[axis] + i64::from(size.sides()[axis]));
    if scene.header.is_endless() {
        progress.begin(at.last());
        let mut run = Run::start(backend, scene, at.last())?;
        for &stop in at.all() {
            run.step(scene.header.generation + stop - run.header().generation, progress)?;
            let Some(found) = run.engine().bounding_box_in(run.header().world.size.region())?
            else {
                break;
            };
            for axis in 0..2 {
                let start = run.header().origin()[axis] + i64::from(found.corner()[axis]);
                low[axis] = low[axis].min(start);
                high[axis] = high[axis].max(start + i64::from(found.size.sides()[axis]));
            }
        }
    }
    Ok((low, Size::checked(high[0].abs_diff(low[0]), high[1].abs_diff(low[1]))?))
}

struct Job<'a> {
    export: &'a Export,
    run: Run,
    /// The generation of the board as loaded.
    first: u64,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Event),
    last_checkpoint: Instant,
}

impl Job<'_> {
    fn stepped(&self) -> u64 {
        self.run.header().generation - self.first
    }

    fn write_all(&mut self, frame: Option<([i64; 2], Size)>, stats: &mut dyn Write) -> Result<()> {
        let export = self.export;
        self.record(stats, STATS_HEADING)?;
        self.housekeep(stats)?;
        let at = match &export.goal {
            Goal::At(at) => at,
            Goal::Stable { within } => {
                let warning = stable::find(&mut self.run, *within, self.progress)?;
                let warnings = self.run.take_warning().into_iter().chain(warning);
                warnings.for_each(|warning| (self.report)(Event::Warning(warning)));
                return self.write(export.file("stable"));
            }
        };
        let Some((corner, size)) = frame else {
            for &stop in at.all() {
                self.step_to(stop, stats)?;
                self.write(export.output(stop))?;
            }
            return Ok(());
        };
        let (path, world) =
            (export.output(at.last()), World { size, ..self.run.header().world.clone() });
        file::replace(&path, |out| {
            let mut animation = Animation::new(out, &shown(&path), &world, &export.options)?;
            for &stop in at.all() {
                self.step_to(stop, stats)?;
                animation.frame(&self.run.placed().seen_from(corner))?;
            }
            animation.finish()
        })?;
        self.report_written(path)
    }

    fn write(&mut self, path: PathBuf) -> Result<()> {
        let (export, cells) = (self.export, self.progress.watch(self.run.engine()));
        save(&path, export.format, self.run.header(), &cells, &export.options)?;
        drop(cells);
        self.report_written(path)
    }

    fn report_written(&mut self, path: PathBuf) -> Result<()> {
        let (generation, population) =
            (self.run.header().generation, self.run.engine().population()?);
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
            let done = self.run.advance(limit, Duration::from_millis(200))?;
            self.progress.add(done);
            if done > 0 {
                self.housekeep(stats)?;
            }
        }
        Ok(())
    }

    /// Writes what is due at this generation, other than exports.
    fn housekeep(&mut self, stats: &mut dyn Write) -> Result<()> {
        if let Some(warning) = self.run.take_warning() {
            (self.report)(Event::Warning(warning));
        }
        let (header, engine) = (self.run.header(), self.run.engine());
        if self
            .export
            .stats
            .as_ref()
            .is_some_and(|(_, every)| self.stepped().is_multiple_of(*every))
        {
            let area = match header.is_endless() {
                true => engine
                    .bounding_box_in(header.world.size.region())?
                    .map_or(1, |found| found.size.area()),
                false => header.world.size.area(),
            };
            self.record(stats, &stats_row(header.generation, engine.population()?, area))?;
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
        save(path, Format::Agar, self.run.header(), self.run.engine(), &self.export.options)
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
