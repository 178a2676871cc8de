//! From `--engine` and `--adapter` to a backend.

use crate::engine::{Backend, gpu::Options};
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// A hardware GPU if there is one, else the fastest engine that runs here
    #[default]
    Auto,
    /// The WGSL kernel, on a software adapter if there is no other
    Gpu,
    /// The plain CPU stepper that judges the others
    Reference,
}

/// The reference engine finishes this many cell updates before a driver has started.
const TOO_SMALL_FOR_A_GPU: u128 = 10_000_000;

impl EngineKind {
    /// A backend for a job of about `cell_updates`.
    pub fn open(
        self,
        adapter: Option<&str>,
        cell_updates: u128,
        options: Options,
    ) -> Result<Backend> {
        let may_choose = self == Self::Auto && adapter.is_none();
        if self == Self::Reference || may_choose && cell_updates < TOO_SMALL_FOR_A_GPU {
            return Ok(Backend::reference());
        }
        match gpu::choose(&gpu::instance(None), adapter) {
            Err(Error::NoAdapter) if may_choose => Ok(Backend::reference()),
            found => Ok(Backend::gpu(Gpu::open(&found?)?, options)),
        }
    }
}
