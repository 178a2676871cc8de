//! From `--engine` and `--adapter` to a backend.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::big::Big;
use crate::engine::cpu::Threads;
use crate::engine::{self, Backend, hash};
use crate::error::{Error, Result};
use crate::gpu::{self, Candidates, Fault};
use crate::rule::Rule;
use crate::space::{Arena, Board, CellMap, Edges, Size, Soup, World, memory};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// Whichever is fastest as the run goes: hash for regular patterns, else a hardware GPU or cpu
    #[default]
    Auto,
    /// The WGSL kernel, on a software adapter if there is no other
    Gpu,
    /// The processor's widest vectors, on all cores
    Cpu,
    /// HashLife, for vast patterns and long runs on the endless plane
    Hash,
    /// The plain CPU stepper that judges the others
    Reference,
}

/// A core makes about this many updates of Life's cells while a driver starts and compiles.
const WORTH_A_GPU: u128 = 20_000_000_000;

/// Under a memory limit that leaves less, `auto` does not risk a driver and its copies of the board.
const ROOM_FOR_A_GPU: u64 = 2 << 30;

/// How engines are to be set up.
#[derive(Clone, Debug)]
pub struct EngineOptions {
    /// A number or part of a name.
    pub adapter: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub sleep: bool,
    /// The most bytes for the `hash` engine.
    pub memory: Option<u64>,
    /// For the window, which draws with the same device and must never wait for a compiler.
    pub interactive: bool,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self { adapter: None, threads: None, sleep: true, memory: None, interactive: false }
    }
}

/// The size of a job, in updates of cells that are as cheap as Life's, if the pattern does not grow.
pub fn work(board: &Board, generations: u64) -> u128 {
    let World { rule, topology, .. } = &board.header.world;
    let area = match topology.is_endless() {
        true => board.pattern.occupied_area().unwrap_or_default(),
        false => topology.rect().area(),
    };
    area.saturating_mul(generations.max(1).into()).saturating_mul(rule.cost().into())
}

/// The cell updates a second that the `cpu` engine makes of the tuner's smaller soup.
fn cpu_speed(threads: Option<NonZeroUsize>) -> Result<f64> {
    const TRIAL: Duration = Duration::from_millis(10);
    let arena = Arena { size: Size::new(4096, 4096), rule: Rule::life(), edges: Edges::Wrap };
    let area = arena.size.area();
    let mut engine = Backend::cpu(engine::cpu::Options { threads, sleep: false }).engine(arena)?;
    engine.fill_with_soup(Soup::new(0.5, 1))?;
    // The first trial also starts the threads, and touches the memory.
    let mut speed: f64 = 0.0;
    for _ in 0..2 {
        let (start, mut done) = (Instant::now(), 0);
        while done == 0 {
            done = engine.advance(1024, TRIAL)?;
        }
        speed = speed.max((done * area) as f64 / start.elapsed().as_secs_f64());
    }
    tracing::debug!(speed, "timed the cpu engine");
    Ok(speed)
}

/// Whether `auto` looks for a GPU for a job of so many `cell_updates`.
fn repays_a_gpu(cell_updates: u128, threads: usize) -> bool {
    Fault::Hardware.is_planted() || cell_updates >= WORTH_A_GPU * threads as u128
}

/// What `auto` takes for `board`. Most small patterns stay small, so one that would repay a GPU only
/// by growing starts without, and gets a [promotion](Backend::promotion) if it does grow.
fn open_for_growth(options: &EngineOptions, board: &Board, generations: u64) -> Result<Backend> {
    let threads = Threads::new(options.threads).count();
    let as_it_is = work(board, generations);
    let backend = EngineKind::Auto.open(options, as_it_is)?;
    if repays_a_gpu(as_it_is, threads) || !board.header.world.topology.is_endless() {
        return Ok(backend);
    }
    let options = options.clone();
    let promote = move |left: u128| {
        repays_a_gpu(left, threads).then(|| EngineKind::Auto.open(&options, left))
    };
    Ok(Backend { promotion: Some(Arc::new(promote)), ..backend })
}

impl EngineKind {
    /// A backend for stepping `board` for `generations`.
    pub fn open_for(
        self,
        options: &EngineOptions,
        board: &Board,
        generations: &Big,
    ) -> Result<Backend> {
        /// A run of so many generations is likelier than not to be the `hash` engine's.
        const LONG: u64 = 1 << 16;
        let (board, steps) = (board.clone(), generations.saturating_u64());
        let suits_hash = hash::refusal(&board.header.world).is_none()
            && (steps >= LONG || board.pattern.unshifted_tree().is_some());
        if self != Self::Auto || options.adapter.is_some() {
            return self.open(options, work(&board, steps));
        }
        // The hash engine must leave room for the board to move to another.
        let memory = options.memory.or(memory::headroom().map(|bytes| bytes / 4));
        let options = EngineOptions { memory, ..options.clone() };
        if !suits_hash {
            return open_for_growth(&options, &board, steps);
        }
        // A GPU is not started until it is wanted.
        let first = Self::Hash.open(&options, 0)?;
        let open = move || open_for_growth(&options, &board, steps);
        Ok(Backend { alternative: Some(Arc::new(open)), ..first })
    }

    /// A backend for a job of about `cell_updates`, as [`work`] counts them.
    pub fn open(self, options: &EngineOptions, cell_updates: u128) -> Result<Backend> {
        let EngineOptions { ref adapter, threads, sleep, interactive, .. } = *options;
        // Counting the cores reads several files, so the engine is told the answer.
        let count = Threads::new(threads).count();
        let threads = NonZeroUsize::new(count);
        let may_choose = self == Self::Auto && adapter.is_none();
        let hash = || Backend::hash(hash::Options { threads: count, memory: options.memory });
        let with_hash =
            |dense: Backend| if may_choose { dense.alternating_with(hash()) } else { dense };
        let cpu = || with_hash(Backend::cpu(engine::cpu::Options { threads, sleep }));
        let chosen = |backend: Backend, why: &str| {
            tracing::info!(
                backend.name = backend.name(),
                backend.adapter = backend.adapter(),
                why,
                "chose an engine"
            );
            Ok(backend)
        };
        match self {
            Self::Reference => return chosen(Backend::reference(), "it was asked for"),
            Self::Cpu => return chosen(cpu(), "it was asked for"),
            Self::Hash => return chosen(hash(), "it was asked for"),
            Self::Auto | Self::Gpu => {}
        }
        let is_picky = may_choose && !Fault::Hardware.is_planted();
        if may_choose && !repays_a_gpu(cell_updates, count) {
            return chosen(cpu(), "the job would not repay starting a GPU");
        }
        if is_picky && !gpu::may_have_hardware() {
            return chosen(cpu(), "the machine has no GPU");
        }
        if may_choose && !memory::has_headroom(ROOM_FOR_A_GPU) {
            return chosen(cpu(), "the memory limit leaves little room for a GPU's driver");
        }
        let mut candidates = match Candidates::new(adapter.as_deref()) {
            Err(Error::NoAdapter) if may_choose => return chosen(cpu(), "there is no adapter"),
            found => found?,
        };
        if is_picky {
            candidates.keep_only_hardware();
        }
        if candidates.is_empty() {
            return chosen(cpu(), "the only adapters are software");
        }
        let options = engine::gpu::Options { sleep, interactive, ..Default::default() };
        let tuner = options.tuner.filter(|_| may_choose);
        let tuned = tuner.and_then(|tuner| tuner.speed(&candidates.first()?));
        if tuned.is_some_and(|tuned| cpu_speed(threads).is_ok_and(|speed| speed > tuned)) {
            return chosen(cpu(), "it is faster than the GPU");
        }
        let gpu = match candidates.open_next(interactive) {
            Err(error) if may_choose => {
                let cpu = cpu();
                cpu.notice
                    .post(format!("the cpu engine is used, as the gpu engine cannot be: {error}"));
                return chosen(cpu, "the GPU did not open");
            }
            opened => Backend::gpu(opened?, options),
        };
        let gpu = Backend { other_adapters: Some(candidates).filter(|it| !it.is_empty()), ..gpu };
        if may_choose {
            chosen(
                Backend { fallback: Some(Box::new(cpu())), ..with_hash(gpu) },
                "the job is large",
            )
        } else {
            chosen(gpu, "it was asked for")
        }
    }
}
