//! The board's thread. It sleeps until a command or a step is due, has the [`Driver`] take a turn,
//! and gets over whatever goes wrong in that.

mod counts;
mod driver;
mod editing;
mod filler;
mod inbox;
mod inspector;
mod labeller;
mod observer;
mod outbox;
mod pacer;
mod pictures;
mod seek;
mod version;
mod watchers;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use driver::Driver;
pub use outbox::{Latest, Outbox};

use super::command::{Command, Event};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::universe::explorer::Explorer;
use crate::{units, unwind};

pub struct Worker {
    driver: Driver,
    /// Whether the last turn failed, other than by its device.
    has_failed: bool,
}

impl Worker {
    pub fn new(explorer: Explorer, outbox: Outbox) -> Self {
        Self { driver: Driver::new(explorer, outbox), has_failed: false }
    }

    /// Runs until `None` is sent.
    pub fn run(mut self, commands: &Receiver<Option<Command>>) {
        crate::priority::give_way();
        let mut rest = Duration::ZERO;
        while let Some(received) = self.sleep(commands, rest) {
            rest = match unwind::as_bug(|| self.turn(received)) {
                Ok(rest) => {
                    self.has_failed = false;
                    rest
                }
                Err(error) => self.get_over(&error),
            };
        }
    }

    /// Waits for up to `rest`, and returns the commands that have come, unless it is time to end.
    fn sleep(
        &mut self,
        commands: &Receiver<Option<Command>>,
        rest: Duration,
    ) -> Option<Vec<Command>> {
        let asleep = Instant::now();
        let first = match commands.recv_timeout(rest) {
            Err(RecvTimeoutError::Disconnected) => return None,
            received => received.ok(),
        };
        self.driver.idle += asleep.elapsed();
        first.into_iter().chain(commands.try_iter()).collect()
    }

    fn turn(&mut self, received: Vec<Command>) -> Result<Duration> {
        for command in received {
            self.driver.receive(command)?;
        }
        let rest = self.driver.turn()?;
        self.driver.publish();
        Ok(rest)
    }

    /// Tells of `error`, puts the board in order, and says how long there is nothing more to do.
    fn get_over(&mut self, error: &Error) -> Duration {
        let goes_on = unwind::as_bug(|| self.mend(error)).unwrap_or_else(|second: Error| {
            self.driver.give_up();
            self.driver.inbox.clear();
            self.driver.outbox.tell(Event::Failed(format!(
                "{error}. The board could not be loaded again: {second}"
            )));
            false
        });
        let published = unwind::as_bug(|| {
            self.driver.publish();
            Ok(())
        });
        if published.is_err() {
            // The bug is in the log, and the events must be seen without a status.
            let _ = unwind::caught(|| self.driver.outbox.wake());
        }
        if goes_on || !self.driver.inbox.is_empty() { Duration::ZERO } else { Duration::MAX }
    }

    /// Returns whether to take another turn without being asked.
    fn mend(&mut self, error: &Error) -> Result<bool> {
        // wgpu panics over a lost device, so the device is asked before a panic is called a bug.
        let backend = self.driver.explorer.backend();
        let has_next_adapter =
            backend.other_adapters.is_some() && backend.device().is_some_and(Gpu::has_failed);
        let is_refused =
            matches!(error, Error::Device(_)) && (backend.fallback.is_some() || has_next_adapter);
        let fault = backend.check().err();
        if let Some(cause) = fault.as_ref().or(is_refused.then_some(error)) {
            let (cause, old) = (cause.without_advice(), backend.device().map(Gpu::full_name));
            self.driver.recover()?;
            let mut text = format!("{cause}. The board carries on from {}.", self.checkpoint());
            let new = self.driver.explorer.backend().device().map(Gpu::full_name);
            if let Some(adapter) = new.as_ref().filter(|_| new != old) {
                text += &format!(" That now uses {adapter}.");
            }
            self.driver.outbox.tell(Event::Failed(text));
            return Ok(true);
        }
        if let Error::Bug { .. } = error {
            self.driver.resume()?;
            let checkpoint = self.checkpoint();
            self.driver
                .outbox
                .tell(Event::Failed(format!("{error}. The board is paused at {checkpoint}.")));
        } else {
            self.driver.give_up();
            self.driver.outbox.fail(error);
        }
        // One more turn pictures the board as it now stands. If that fails too, it would never end.
        Ok(!std::mem::replace(&mut self.has_failed, true))
    }

    fn checkpoint(&self) -> String {
        let explorer = &self.driver.explorer;
        let generation = units::count(explorer.generation());
        let engine = explorer.backend().name();
        format!("its checkpoint at generation {generation}, on the {engine} engine")
    }
}
