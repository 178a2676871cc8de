//! Going on from the last checkpoint, after a device has failed or a bug has struck.

use std::time::{Duration, Instant};

use super::Explorer;
use crate::big::Big;
use crate::engine::{Backend, Deviceless};
use crate::error::Result;
use crate::gpu::{Retired, TIME_TO_LET_GO};

/// How a board that waits on the processor gets back to a GPU.
pub struct WayBack {
    backend: Deviceless,
    lost: Retired,
}

impl Explorer {
    /// After the device has failed: loads the last checkpoint on a new device, on the next adapter
    /// or on the processor, and sets out for where the board was.
    ///
    /// A new device may not open while the lost one is held. The board then waits on the processor,
    /// and the caller drops what it has of that device before it [goes back](Self::go_back).
    pub fn recover(&mut self) -> Result<Option<WayBack>> {
        const TOO_SOON: Duration = Duration::from_secs(60);
        let generation = self.target().unwrap_or(self.generation());
        let is_again =
            self.last_loss.replace(Instant::now()).is_some_and(|at| at.elapsed() < TOO_SOON);
        let fallback = self.backend().fallback.as_deref().cloned();
        let processor = fallback.unwrap_or_else(|| Backend::cpu(Default::default()));
        let Some((gpu, backend)) = self.backend().device().zip(self.backend().without_device())
        else {
            return self.restart(processor, &generation).map(|()| None);
        };
        // Retry on a new device only if this one was lost. A refusal or a wrong kernel would
        // happen again.
        let is_lost = gpu.probe().is_err() && !gpu.is_untrusted();
        let lost = is_lost.then(|| gpu.retire()).filter(|_| !is_again);
        let at_once = match &lost {
            Some(lost) => backend.renewed(lost, Duration::ZERO),
            None if gpu.has_failed() => backend.on_next_adapter(),
            None => None,
        };
        self.shelf.drop_lost();
        if at_once.is_some_and(|it: Backend| self.restart(it, &generation).is_ok()) {
            return Ok(None);
        }
        self.restart(processor, &generation)?;
        Ok(lost.map(|lost: Retired| WayBack { backend, lost }))
    }

    /// Moves to a new device or to the next adapter. If neither takes the board, it stays where it is.
    pub fn go_back(&mut self, WayBack { backend, lost }: WayBack) {
        let opened = backend.renewed(&lost, TIME_TO_LET_GO).or_else(|| backend.on_next_adapter());
        if let Some(Err(error)) = opened.map(|it: Backend| self.switch_to(it)) {
            tracing::warn!(%error, "the board stays on the processor");
        }
    }

    /// After a bug, which may have left the engine in any state: loads the last checkpoint in a new
    /// one, and stays there. Later edits are made again as the board is stepped past them.
    pub fn resume(&mut self) -> Result<()> {
        let generation = self.history.checkpoint_for(&self.generation()).generation().clone();
        self.restart(self.backend().clone(), &generation)
    }

    fn restart(&mut self, backend: Backend, generation: &Big) -> Result<()> {
        self.target = None;
        self.revision += 1;
        self.history.recover(&mut self.universe, backend, generation)?;
        self.set_out_for(generation)
    }
}
