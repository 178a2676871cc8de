//! A rule's schedule, with a kernel for each of its phases.

use std::sync::{Arc, LazyLock, OnceLock};

use super::kernel::Kernel;
use crate::engine::cpu::vector::Path;
use crate::rule::circuit::{Effort, Memo};
use crate::rule::{Family, Phase, Schedule, Transition};
use crate::space::Arena;

/// A board that has taken as long as this many updates of Life's cells, or some tens of
/// milliseconds, is likely to repay a thorough search.
const WORTH_SEARCHING: u64 = 1 << 32;

static KERNELS: LazyLock<Memo<(Transition, Path, Effort), Kernel>> = LazyLock::new(Memo::default);

/// Every engine of the process shares it.
pub fn shared_kernel(transition: &Transition, path: Path, effort: Effort) -> Arc<Kernel> {
    KERNELS.get((*transition, path, effort), || Kernel::new(transition, path, effort))
}

/// A kernel for each phase, once it has been made.
type Slots = [OnceLock<Arc<Kernel>>];

pub struct Phases {
    schedule: Schedule,
    path: Path,
    /// Each is made when it is first needed, so a new rule steps at once.
    first: Box<Slots>,
    /// These take over, from a thorough search on a thread of its own.
    best: Arc<Slots>,
    /// The work to go until that search starts.
    patience: Option<u64>,
}

impl Phases {
    pub fn new(arena: &Arena, path: Path) -> Self {
        let schedule = Schedule::of(&arena.rule).clone();
        let empty = || schedule.phases().iter().map(|_| OnceLock::new());
        let (first, best) = (empty().collect(), empty().collect());
        Self { schedule, path, first, best, patience: Some(WORTH_SEARCHING) }
    }

    fn kernel(&self, phase: usize) -> &Kernel {
        let transition = &self.schedule.phases()[phase].transition;
        let at_hand = || {
            let known = KERNELS.peek(&(*transition, self.path, Effort::Thorough));
            known.unwrap_or_else(|| shared_kernel(transition, self.path, Effort::Quick))
        };
        self.best[phase].get().unwrap_or_else(|| self.first[phase].get_or_init(at_hand))
    }

    /// The kernel that makes generation `generation + 1`.
    pub fn kernel_at(&self, generation: u64) -> &Kernel {
        self.kernel(self.schedule.phase_at(generation).0)
    }

    /// The job of making the best kernels. It ends early if the rule changes.
    fn search(&self) -> impl FnOnce() + Send + 'static {
        let (schedule, path, best) = (self.schedule.clone(), self.path, Arc::downgrade(&self.best));
        move || {
            for (index, phase) in schedule.phases().iter().enumerate() {
                let Some(best) = best.upgrade() else { return };
                best[index]
                    .get_or_init(|| shared_kernel(&phase.transition, path, Effort::Thorough));
            }
        }
    }

    pub fn make_kernels(&mut self) {
        self.patience = None;
        self.search()();
    }

    /// Tells of `work`, in updates of Life's cells. Enough of it starts the search.
    pub fn note_work(&mut self, work: u64) {
        let Some(patience) = self.patience else { return };
        self.patience = patience.checked_sub(work);
        let is_life = |phase: &Phase| phase.transition == Transition::life();
        if self.patience.is_none() && !self.schedule.phases().iter().all(is_life) {
            let thread = std::thread::Builder::new().name("circuit search".into());
            if let Err(error) = thread.spawn(self.search()) {
                tracing::warn!(%error, "the search for a smaller circuit could not start");
            }
        }
    }

    /// For how many generations after `generation`, up to `limit`, each is made as the one two
    /// before it was.
    pub fn steady_for(&self, generation: u64, limit: u64) -> u64 {
        let (period, phases) = (self.schedule.period(), self.schedule.phases());
        if period <= 2 {
            return limit;
        }
        let mut steady = 0;
        while steady < limit.min(period) {
            let now = generation % period + steady;
            let (before, left_then) = self.schedule.phase_at(now + period - 2);
            let (phase, left) = self.schedule.phase_at(now);
            if phases[before].transition != phases[phase].transition {
                return steady;
            }
            steady += u64::from(left.min(left_then));
        }
        limit
    }
}
