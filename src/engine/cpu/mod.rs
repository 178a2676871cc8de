//! The `cpu` engine: the widest vectors that the processor has, on all of its cores.

mod entropy;
mod life;
pub(super) mod sandpile;
mod threads;
pub(super) mod vector;

use std::num::NonZeroUsize;

pub use threads::Threads;
use vector::Path;

use super::Engine;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::World;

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

pub fn engine(threads: Threads, options: Options, world: World) -> Result<Box<dyn Engine>> {
    match world.rule {
        Rule::Life(_) => {
            Ok(Box::new(life::Life::new(threads, Path::fastest(), options.sleep, world)?))
        }
        Rule::Sandpile(_) => {
            Ok(Box::new(sandpile::Sandpile::new(threads, Path::fastest(), options.sleep, world)?))
        }
        Rule::Entropy(_) => {
            Ok(Box::new(entropy::EntropyEngine::new(threads, options.sleep, world)?))
        }
    }
}
