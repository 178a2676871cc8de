//! The `cpu` engine: the widest vectors that the processor has, on all of its cores.

mod driver;
mod entropy;
pub mod kernel;
mod ranged;
pub(super) mod sandpile;
mod threads;
pub mod vector;

use std::num::NonZeroUsize;

pub use threads::Threads;
use vector::Path;

use super::Engine;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::Arena;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `None` is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Whether to skip what has settled.
    pub sleep: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: None, sleep: true }
    }
}

/// What the engine runs on.
pub fn describe(threads: &Threads) -> String {
    let plural = if threads.count() == 1 { "" } else { "s" };
    format!("CPU ({}), {} thread{plural}", Path::fastest().name(), threads.count())
}

/// How the kernels for `rule` come about, such as by being compiled at run time.
pub fn kernel_name(rule: &Rule) -> String {
    match rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            driver::kernel_names(rule, Path::fastest())
        }
        Rule::Sandpile(_) | Rule::Entropy(_) => "built in".into(),
    }
}

/// Whether the engine for `rule` holds only the parts of its arena that something has reached.
pub fn spares_empty_space(rule: &Rule) -> bool {
    match rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            !rule.fills_empty_space()
        }
        Rule::Sandpile(_) | Rule::Entropy(_) => false,
    }
}

pub fn engine(threads: Threads, options: Options, arena: Arena) -> Result<Box<dyn Engine>> {
    match arena.rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            Ok(Box::new(driver::CpuDriver::new(threads, Path::fastest(), options.sleep, arena)?))
        }
        Rule::Sandpile(_) => Ok(Box::new(sandpile::SandpileEngine::new(
            threads,
            Path::fastest(),
            options.sleep,
            arena,
        )?)),
        Rule::Entropy(_) => {
            Ok(Box::new(entropy::EntropyEngine::new(threads, options.sleep, arena)?))
        }
    }
}
