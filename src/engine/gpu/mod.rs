//! The `gpu` engine: WGSL kernels that ping-pong two textures, for each family of rules.

pub mod check;
mod driver;
mod entropy;
mod pacer;
mod sandpile;
pub mod survey;

pub use driver::{Shape, TextureLimits, finish_compiling, largest_square, tune};

use super::Engine;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::space::Arena;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to skip what has settled.
    pub sleep: bool,
    /// Never wait for a deep kernel to compile: step a generation at a time meanwhile.
    pub interactive: bool,
    /// Finds Life's best shape for the adapter. By default the program's own, if it has one.
    pub tuner: Option<&'static tune::Tuner>,
    /// In place of the shape that suits the adapter and the board.
    pub shape: Option<Shape>,
    /// Smaller textures than the adapter allows.
    pub limits: Option<TextureLimits>,
}

impl Default for Options {
    fn default() -> Self {
        let tuner = tune::Tuner::installed();
        Self { sleep: true, interactive: false, tuner, shape: None, limits: None }
    }
}

pub fn engine(gpu: Gpu, options: Options, arena: Arena) -> Result<Box<dyn Engine>> {
    check::require(&gpu, options.tuner, &arena)?;
    unchecked_engine(gpu, options, arena)
}

fn unchecked_engine(gpu: Gpu, mut options: Options, arena: Arena) -> Result<Box<dyn Engine>> {
    gpu.count_passes()?;
    // There a compilation locks the whole adapter, and wgpu panics in a thread that waits for long.
    if gpu.is_opengl() {
        options.interactive = false;
        if let Some(tuner) = options.tuner {
            tuner.stay_idle();
        }
    }
    match arena.rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            Ok(Box::new(driver::GpuDriver::new(gpu, options, arena)?))
        }
        Rule::Sandpile(_) => Ok(Box::new(sandpile::SandpileEngine::new(gpu, options, arena)?)),
        Rule::Entropy(_) => Ok(Box::new(entropy::EntropyEngine::new(gpu, arena)?)),
    }
}
