//! From `--engine` and `--adapter` to a backend.

use std::num::NonZeroUsize;

use wgpu::DeviceType;

use crate::engine::cpu::Threads;
use crate::engine::{self, Backend};
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};
use crate::rule::Rule;
use crate::space::Header;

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
pub fn work(header: &Header, generations: u64) -> u128 {
    // Most patterns spread far slower than light, and the space between their gliders sleeps.
    let growth = |endless: Option<i64>| endless.map_or(0, |_| generations.min(1 << 23) / 8);
    let [width, height] = [0, 1]
        .map(|axis| u64::from(header.world.size.sides()[axis]) + growth(header.endless[axis]));
    // Roughly, as the cpu engine goes.
    let cost: u32 = match &header.world.rule {
        life @ Rule::Life(_) => life.planes(),
        Rule::Sandpile(_) => 4,
        Rule::Entropy(_) => 400,
    };
    u128::from(width * height) * u128::from(generations.max(1)) * u128::from(cost)
}

impl EngineKind {
    /// A backend for a job of about `cell_updates`, as [`work`] counts them.
    pub fn open(self, setup: &EngineOptions, cell_updates: u128) -> Result<Backend> {
        let EngineOptions { ref adapter, threads, sleep, interactive } = *setup;
        // Counting the cores reads several files, so the engine is told the answer.
        let count = Threads::new(threads).count();
        let threads = NonZeroUsize::new(count);
        let cpu = || Ok(Backend::cpu(engine::cpu::Options { threads, sleep }));
        let may_choose = self == Self::Auto && adapter.is_none();
        let is_small = cell_updates < WORTH_A_GPU * count as u128;
        if self == Self::Reference {
            return Ok(Backend::reference());
        }
        if self == Self::Cpu || may_choose && is_small {
            return cpu();
        }
        let options = engine::gpu::Options { sleep, interactive, ..Default::default() };
        match gpu::choose(&gpu::instance(None), adapter.as_deref()) {
            Err(Error::NoAdapter) if may_choose => cpu(),
            Ok(found) if may_choose && found.get_info().device_type == DeviceType::Cpu => cpu(),
            found => Ok(Backend::gpu(Gpu::open(&found?)?, options)),
        }
    }
}
