//! From `--engine` and `--adapter` to a backend.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::DeviceType;

use crate::big::Big;
use crate::engine::cpu::Threads;
use crate::engine::{self, Backend, hash};
use crate::error::{Error, Result};
use crate::gpu::{self, Fault, Gpu};
use crate::rule::Rule;
use crate::space::{Arena, Axis, Board, CellMap, Edges, Rect, Size, Soup, World};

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

/// The size of a job, in updates of cells that are as cheap as Life's.
pub fn work(board: &Board, generations: u64) -> u128 {
    let World { rule, topology } = &board.header.world;
    let occupied = board.pattern.occupied(Rect::EVERYWHERE).unwrap_or_default();
    let extent = topology.frame(board.pattern.extent());
    // Most patterns spread far slower than light, and the space between their gliders sleeps.
    let growth = u128::from(generations.min(1 << 23) / 8);
    let grown = |rect: Rect| -> u128 {
        let room = |axis: Axis| if topology.side(axis).is_none() { growth } else { 0 };
        Axis::BOTH.into_iter().map(|axis| u128::from(rect.side(axis)) + room(axis)).product()
    };
    let area = if topology.is_endless() {
        grown(extent).min(occupied.into_iter().map(grown).sum())
    } else {
        extent.area()
    };
    area.saturating_mul(generations.max(1).into()).saturating_mul(rule.cost().into())
}

/// The cell updates a second that the `cpu` engine makes of the tuner's smaller soup.
fn cpu_speed(threads: Option<NonZeroUsize>) -> Result<f64> {
    const TRIAL: Duration = Duration::from_millis(10);
    let arena = Arena { size: Size::new(4096, 4096), rule: Rule::life(), edges: Edges::Wrap };
    let area = arena.size.area();
    let mut engine = Backend::cpu(engine::cpu::Options { threads, sleep: false }).engine(arena)?;
    engine.fill_with_soup(Soup { density: 0.5, seed: 1 })?;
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
        if self != Self::Auto || options.adapter.is_some() || !suits_hash {
            return self.open(options, work(&board, steps));
        }
        // A GPU is not started until it is wanted.
        let (first, options) = (Self::Hash.open(options, 0)?, options.clone());
        let open = move || self.open(&options, work(&board, steps));
        Ok(Backend { alternative: Some(Arc::new(open)), ..first })
    }

    /// A backend for a job of about `cell_updates`, as [`work`] counts them.
    pub fn open(self, options: &EngineOptions, cell_updates: u128) -> Result<Backend> {
        let EngineOptions { ref adapter, threads, sleep, memory, interactive } = *options;
        // Counting the cores reads several files, so the engine is told the answer.
        let count = Threads::new(threads).count();
        let threads = NonZeroUsize::new(count);
        let may_choose = self == Self::Auto && adapter.is_none();
        let hash = || Backend::hash(hash::Options { threads: count, memory });
        let with_hash =
            |dense: Backend| if may_choose { dense.alternating_with(hash()) } else { dense };
        let cpu = || with_hash(Backend::cpu(engine::cpu::Options { threads, sleep }));
        let chosen = |backend: Backend, why: &str| {
            tracing::info!(backend.name, backend.adapter, why, "chose an engine");
            Ok(backend)
        };
        match self {
            Self::Reference => return chosen(Backend::reference(), "it was asked for"),
            Self::Cpu => return chosen(cpu(), "it was asked for"),
            Self::Hash => return chosen(hash(), "it was asked for"),
            Self::Auto | Self::Gpu => {}
        }
        let is_picky = may_choose && !Fault::Hardware.is_planted();
        if is_picky && cell_updates < WORTH_A_GPU * count as u128 {
            return chosen(cpu(), "the job would not repay starting a GPU");
        }
        let found = match gpu::choose(adapter.as_deref()) {
            Err(Error::NoAdapter) if may_choose => return chosen(cpu(), "there is no adapter"),
            found => found?,
        };
        if is_picky && found.get_info().device_type == DeviceType::Cpu {
            return chosen(cpu(), "the only adapters are software");
        }
        let options = engine::gpu::Options { sleep, interactive, ..Default::default() };
        let tuned = options.tuner.filter(|_| may_choose).and_then(|tuner| tuner.speed(&found));
        if tuned.is_some_and(|tuned| cpu_speed(threads).is_ok_and(|speed| speed > tuned)) {
            return chosen(cpu(), "it is faster than the GPU");
        }
        let opened = if interactive { Gpu::for_window(&found) } else { Gpu::open(&found) };
        let gpu = match opened {
            Err(error) if may_choose => {
                let cpu = cpu();
                cpu.notice
                    .post(format!("the cpu engine is used, as the gpu engine cannot be: {error}"));
                return chosen(cpu, "the GPU did not open");
            }
            opened => Backend::gpu(opened?, options),
        };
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
