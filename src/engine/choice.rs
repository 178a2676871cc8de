//! From `--engine` and `--adapter` to a backend.

use std::num::NonZeroUsize;

use wgpu::DeviceType;

use crate::engine::cpu::Threads;
use crate::engine::{self, Backend};
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};
use crate::space::{Axis, Board, CellMap, Rect, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// A hardware GPU if there is one and the job repays starting it, else cpu
    #[default]
    Auto,
    /// The WGSL kernel, on a software adapter if there is no other
    Gpu,
    /// The processor's widest vectors, on all cores
    Cpu,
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
    /// For the window, which must never wait for a compiler.
    pub interactive: bool,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self { adapter: None, threads: None, sleep: true, interactive: false }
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

impl EngineKind {
    /// A backend for a job of about `cell_updates`, as [`work`] counts them.
    pub fn open(self, options: &EngineOptions, cell_updates: u128) -> Result<Backend> {
        let EngineOptions { ref adapter, threads, sleep, interactive } = *options;
        // Counting the cores reads several files, so the engine is told the answer.
        let count = Threads::new(threads).count();
        let threads = NonZeroUsize::new(count);
        let cpu = || Backend::cpu(engine::cpu::Options { threads, sleep });
        let chosen = |backend: Backend, why: &str| {
            tracing::info!(backend.name, backend.adapter, why, "chose an engine");
            Ok(backend)
        };
        let may_choose = self == Self::Auto && adapter.is_none();
        match self {
            Self::Reference => return chosen(Backend::reference(), "it was asked for"),
            Self::Cpu => return chosen(cpu(), "it was asked for"),
            Self::Auto | Self::Gpu => {}
        }
        if may_choose && cell_updates < WORTH_A_GPU * count as u128 {
            return chosen(cpu(), "the job would not repay starting a GPU");
        }
        let found = match gpu::choose(&gpu::instance(None), adapter.as_deref()) {
            Err(Error::NoAdapter) if may_choose => return chosen(cpu(), "there is no adapter"),
            found => found?,
        };
        if may_choose && found.get_info().device_type == DeviceType::Cpu {
            return chosen(cpu(), "the only adapters are software");
        }
        let options = engine::gpu::Options { sleep, interactive, ..Default::default() };
        let gpu = Backend::gpu(Gpu::open(&found)?, options);
        if may_choose {
            chosen(Backend { fallback: Some(Box::new(cpu())), ..gpu }, "the job is large")
        } else {
            chosen(gpu, "it was asked for")
        }
    }
}
