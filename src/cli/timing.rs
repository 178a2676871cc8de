//! Times an engine on one board, for `agar bench`.

use std::time::Instant;

use serde::Serialize;

use super::terminal;
use crate::big::Big;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::engine::gpu::Shape;
use crate::engine::gpu::tune::Tuner;
use crate::engine::{Backend, BackendKind, cpu};
use crate::error::Result;
use crate::gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Arena, Board, CellMap};
use crate::universe::Universe;

#[derive(Serialize)]
pub struct Timing {
    pub engine: &'static str,
    pub adapter: String,
    pub rule: String,
    pub edges: &'static str,
    /// Of an endless board, the bounding box at the start.
    pub width: u64,
    pub height: u64,
    pub generations: Big,
    /// From the first submission until the device has finished.
    pub seconds: f64,
    pub cell_updates_per_second: f64,
    /// Whether cells that the engine skipped as settled count among those updates.
    sleep: bool,
    /// What `sleep` says, as a word.
    pub figure: &'static str,
    pub shape: Option<String>,
    /// On `cpu`, whether the rule's code is built in, compiled at run time or interpreted.
    pub kernel: Option<String>,
    /// Of the last generation, so that the work can be checked.
    pub population: Big,
    pub load_seconds: f64,
    pub compile_seconds: f64,
    pub tune_seconds: f64,
}

impl Timing {
    pub fn explain_figure(&self) -> String {
        let meaning = if self.sleep {
            "settled regions count but are skipped; --sleep off gives the dense figure"
        } else {
            "every cell was stepped"
        };
        format!("{}: {meaning}", self.figure)
    }
}

/// An engine to be timed.
pub struct Bench {
    pub backend: Backend,
    pub sleeps: bool,
    /// Whether an adapter that has not been tuned is tuned first.
    pub may_tune: bool,
    /// Cancelling this stops the timing.
    pub progress: Progress,
}

impl Bench {
    pub fn new(backend: Backend, setup: &EngineOptions) -> Self {
        let sleeps = setup.sleep && !matches!(backend.kind, BackendKind::Reference);
        // A timing must not change engines on the way, nor keep copies for that.
        let backend = backend.alone();
        Self { backend, sleeps, may_tune: true, progress: Progress::default() }
    }

    pub fn open(kind: EngineKind, setup: &EngineOptions) -> Result<Self> {
        let backend = kind.open(setup, u128::MAX)?;
        terminal::warnings(backend.notice.take());
        Ok(Self::new(backend, setup))
    }

    /// Of the `gpu` engine.
    pub fn adapter(&self) -> Option<&wgpu::Adapter> {
        self.backend.device().map(|gpu| &gpu.adapter)
    }

    /// The shape that the kernel for `arena` is fitted from, where there is a choice. An adapter that has
    /// not been tuned is tuned now, unless the board is so small that this would be most of the wait.
    pub fn shape(&self, arena: &Arena) -> Result<Option<String>> {
        const WORTH_TUNING: u64 = 1 << 24;
        let has_shapes = match arena.rule {
            Rule::Life(_)
            | Rule::Table(_)
            | Rule::Ranged(_)
            | Rule::Marked(_)
            | Rule::Program(_)
            | Rule::Sandpile(_) => true,
            Rule::Entropy(_) => false,
        };
        let Some(adapter) = self.adapter().filter(|_| has_shapes) else { return Ok(None) };
        let tuner = Tuner::install();
        let is_worth_it = self.may_tune && arena.size.area() >= WORTH_TUNING;
        if is_worth_it && tuner.tuned(adapter, arena.size).is_none() {
            terminal::message("tuning the kernel for this adapter; that takes some seconds");
            tuner.ensure(adapter)?;
        }
        let untuned = Shape::untuned(gpu::class(&adapter.get_info()), arena.size);
        Ok(Some(match tuner.tuned(adapter, arena.size) {
            Some(shape) => shape.to_string(),
            None => format!("{untuned}, not tuned"),
        }))
    }

    /// Times `generations` of `board`.
    pub fn time(&self, board: &Board, generations: impl Into<Big>) -> Result<Timing> {
        let generations: &Big = &generations.into();
        let (world, frame, started) = (&board.header.world, board.frame(), Instant::now());
        let shape = world.stepping_arena().map_or(Ok(None), |arena| self.shape(&arena))?;
        let tuned = Instant::now();
        let mut universe = Universe::for_run(&self.backend, board, generations)?;
        let loaded = Instant::now();
        universe.prepare()?;
        let progress = &self.progress;
        progress.begin(generations);
        let compile_seconds = loaded.elapsed().as_secs_f64();
        let seconds = terminal::with_bar(progress, || {
            let submitted = Instant::now();
            universe.step(generations, progress).map(|()| submitted.elapsed().as_secs_f64())
        })?;
        Ok(Timing {
            engine: universe.backend().name(),
            adapter: universe.backend().adapter(),
            rule: world.rule.to_string(),
            edges: world.topology.edges().name(),
            width: frame.width(),
            height: frame.height(),
            generations: generations.clone(),
            seconds,
            cell_updates_per_second: frame.area() as f64 * generations.to_f64() / seconds,
            sleep: self.sleeps,
            figure: if self.sleeps { "sleeping" } else { "dense" },
            shape,
            kernel: matches!(universe.backend().kind, BackendKind::Cpu(..))
                .then(|| cpu::kernel_name(&world.rule)),
            population: universe.exact_population()?,
            load_seconds: (loaded - tuned).as_secs_f64(),
            compile_seconds,
            tune_seconds: (tuned - started).as_secs_f64(),
        })
    }
}
