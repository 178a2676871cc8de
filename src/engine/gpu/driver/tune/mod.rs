//! Finds the fastest shape for the user's adapter, and remembers it.

mod cache;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use cache::Cache;
use etcetera::BaseStrategy;
use trial::{Lineup, Winners};
pub use trial::{Outcome, Row, TrialTable};

use super::shape::Shape;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, class};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::Size;

/// Boards of at least this many cells take the winner on the larger of the two timed boards.
const LARGE: u64 = 1 << 26;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Background {
    /// It starts when boards have been stepped for this much longer.
    Waiting(Duration),
    Running,
    Over,
}

#[derive(Debug)]
pub struct Tuner {
    cache: Cache,
    /// By adapter, as they were first looked up or last found.
    winners: Mutex<HashMap<String, Option<Winners>>>,
    background: Mutex<Background>,
    /// Held during a trial in the background. Boards wait for it, or it would time them too.
    trial: Mutex<()>,
    lineup: fn(&wgpu::Adapter) -> Lineup,
}

/// No holder leaves its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn verdict_key(adapter: &wgpu::Adapter, subject: &str) -> String {
    format!("{}; {subject}", cache::key(&adapter.get_info()))
}

static INSTALLED: OnceLock<Tuner> = OnceLock::new();

impl Tuner {
    /// One that keeps its results in `folder`, and starts after `patience` of stepping.
    fn new(folder: Option<PathBuf>, patience: Duration) -> Self {
        Self {
            cache: Cache { folder },
            winners: Mutex::default(),
            background: Mutex::new(Background::Waiting(patience)),
            trial: Mutex::default(),
            lineup: Lineup::usual,
        }
    }

    /// Gives every later engine of this process a tuner with the user's cache: `AGAR_CACHE_DIR`,
    /// or the system's place. A process that calls this must end with [`exit_if_tuning`].
    pub fn install() -> &'static Self {
        /// A command that steps for less than this would be over before the tuner had an answer.
        const PATIENCE: Duration = Duration::from_secs(3);
        INSTALLED.get_or_init(|| {
            let named = std::env::var_os("AGAR_CACHE_DIR").filter(|path| !path.is_empty());
            let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("agar"));
            Self::new(named.map(PathBuf::from).or_else(usual), PATIENCE)
        })
    }

    pub fn installed() -> Option<&'static Self> {
        INSTALLED.get()
    }

    fn winners(&self, adapter: &wgpu::Adapter) -> Option<Winners> {
        let load = |key: &String| {
            let winners = self.cache.load(key, &Lineup::full(adapter).variants());
            tracing::debug!(key, found = winners.is_some(), "looked for tuned shapes in the cache");
            winners
        };
        *lock(&self.winners).entry(cache::key(&adapter.get_info())).or_insert_with_key(load)
    }

    /// The fastest shape for a board of `size`, if that is known.
    pub fn tuned(&self, adapter: &wgpu::Adapter, size: Size) -> Option<Shape> {
        if Shape::is_too_small_to_tune(size) {
            return None;
        }
        Some(self.winners(adapter)?[usize::from(size.area() >= LARGE)])
    }

    /// Times the shapes made for `adapter`, unless that has been done before.
    pub fn ensure(&self, adapter: &wgpu::Adapter) -> Result<()> {
        if self.winners(adapter).is_none() {
            let table = (self.lineup)(adapter).run(adapter, &|trial| trial())?;
            if let Some(cause) = self.judge(adapter, &table) {
                return Err(Error::Device(format!("{} failed: {cause}", adapter.get_info().name)));
            }
            // A cache that cannot be written only costs tuning again.
            if let Err(error) = self.adopt(adapter, table.winners()?) {
                tracing::warn!(%error, "the tuned shapes were not saved");
            }
        }
        Ok(())
    }

    /// Times every shape that `adapter` can run. Also returns how saving the winners went.
    pub fn retune(
        &self,
        adapter: &wgpu::Adapter,
        progress: &Progress,
    ) -> Result<(TrialTable, Result<()>)> {
        let table =
            Lineup::full(adapter).run(adapter, &|trial| progress.check().and_then(|()| trial()))?;
        self.judge(adapter, &table);
        let saved = table.winners().and_then(|winners| self.adopt(adapter, winners));
        Ok((table, saved))
    }

    /// Keeps what `table` says of the adapter itself, and returns why it is not to be trusted, if
    /// so. It is not if the kernel that boards start with is wrong, or no kernel is right.
    fn judge(&self, adapter: &wgpu::Adapter, table: &TrialTable) -> Option<String> {
        let (info, wrong) = (adapter.get_info(), table.wrong());
        let untuned = Shape::untuned(class(&info), Size::new(4096, 4096)).name();
        let culprit = wrong.get(&untuned).or(wrong.first().filter(|_| table.speed().is_none()));
        if let Some(speed) = table.speed() {
            self.cache.keep_fact("speed", &cache::key(&info), speed);
        }
        self.keep_verdict(adapter, Rule::life().family(), culprit.is_none());
        Some(format!("its kernel {} gives wrong cells, so earlier results may be wrong", culprit?))
    }

    /// The cell updates a second that Life's best shape made, if the adapter has been tuned.
    pub fn speed(&self, adapter: &wgpu::Adapter) -> Option<f64> {
        self.cache.fact("speed", &cache::key(&adapter.get_info()))
    }

    /// Whether the kernels for `subject` were right, if they have been checked.
    pub fn verdict(&self, adapter: &wgpu::Adapter, subject: &str) -> Option<bool> {
        self.cache.fact("check", &verdict_key(adapter, subject))
    }

    pub fn keep_verdict(&self, adapter: &wgpu::Adapter, subject: &str, is_right: bool) {
        self.cache.keep_fact("check", &verdict_key(adapter, subject), is_right);
    }

    /// Where the verdict on `subject` is kept, if it is.
    pub fn verdict_file(&self, adapter: &wgpu::Adapter, subject: &str) -> Option<PathBuf> {
        self.cache.file("check", &verdict_key(adapter, subject)).filter(|file| file.is_file())
    }

    fn adopt(&self, adapter: &wgpu::Adapter, winners: Winners) -> Result<()> {
        let key = cache::key(&adapter.get_info());
        tracing::info!(key, medium = %winners[0], large = %winners[1], "tuned the kernels");
        lock(&self.winners).insert(key.clone(), Some(winners));
        self.cache.save(&key, winners)
    }

    /// Keeps the tuner from ever starting in the background.
    pub fn stay_idle(&self) {
        let mut background = lock(&self.background);
        if *background != Background::Running {
            *background = Background::Over;
        }
    }

    pub(super) fn wait_for_trial(&self) {
        drop(lock(&self.trial));
    }

    /// Tells of `time` spent stepping on `gpu`. Enough of it starts tuning in the background.
    pub(super) fn note_stepping(&'static self, gpu: &Gpu, time: Duration) {
        let mut background = lock(&self.background);
        let Background::Waiting(patience) = *background else { return };
        *background = match patience.checked_sub(time) {
            Some(left) => Background::Waiting(left),
            None if self.winners(&gpu.adapter).is_some() => Background::Over,
            None => {
                let gpu = gpu.clone();
                let tune = move || {
                    // Without a result the untuned shape stays, and a later run tries again.
                    if let Err(error) = self.tune_beside(gpu) {
                        tracing::warn!(%error, "tuning in the background failed");
                    }
                    *lock(&self.background) = Background::Over;
                };
                std::thread::Builder::new()
                    .name("tuner".into())
                    .spawn(tune)
                    .inspect_err(|error| tracing::warn!(%error, "the tuner could not start"))
                    .map_or(Background::Over, |_| Background::Running)
            }
        };
    }

    /// Tunes while a board is being stepped on `busy`, taking turns with it.
    fn tune_beside(&self, busy: Gpu) -> Result<()> {
        tracing::info!("tuning the kernels in the background");
        let take_turn = |trial: &dyn Fn() -> Result<Duration>| {
            let turn = lock(&self.trial);
            busy.wait_until_idle()?;
            let took = trial()?;
            drop(turn);
            std::thread::sleep(2 * took);
            Ok(took)
        };
        let table = (self.lineup)(&busy.adapter).run(&busy.adapter, &take_turn)?;
        let wrong: Vec<String> = table.wrong().into_iter().collect();
        if let Some(cause) = self.judge(&busy.adapter, &table) {
            busy.distrust(&cause);
            return Ok(());
        }
        if !wrong.is_empty() {
            let (name, wrong) = (busy.name(), wrong.join(", "));
            busy.notice.post(format!(
                "{name} gives wrong cells with kernels that agar will not use: {wrong}"
            ));
        }
        self.adopt(&busy.adapter, table.winners()?)
    }

    fn is_running(&self) -> bool {
        *lock(&self.background) == Background::Running
    }
}

/// A shape for each kernel that tuning could choose on `adapter`.
pub fn kernels(adapter: &wgpu::Adapter) -> Vec<Shape> {
    Lineup::full(adapter).kernels.iter().map(|spreads| spreads[0]).collect()
}

/// Ends the process at once if the tuner is at work, and otherwise returns. The usual exit would
/// run the driver's destructors under the tuner's thread, and waiting for it could take seconds.
pub fn exit_if_tuning(status: u8) {
    let Some(tuner) = Tuner::installed() else { return };
    tuner.stay_idle();
    if tuner.is_running() {
        exit_at_once(status);
    }
}

/// Ends the process without the driver's destructors, for when another thread is inside it.
pub fn exit_at_once(status: u8) -> ! {
    // SAFETY: this is the function's signature in every C library, and it has no preconditions.
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    // With standard output gone there is nothing left to lose.
    let _ = std::io::stdout().flush();
    _exit(status.into())
}
