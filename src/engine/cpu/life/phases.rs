//! A rule's schedule, with a kernel for each of its phases.

use std::sync::OnceLock;

use super::kernel::Kernel;
use crate::rule::{Family, Schedule};
use crate::space::Arena;

/// On a board below this area a smaller circuit would seldom repay the search for it.
const WORTH_SEARCHING: u64 = 1 << 16;

pub struct Phases {
    schedule: Schedule,
    /// Each is made when it is first needed.
    kernels: Vec<OnceLock<Kernel>>,
    hurry: bool,
}

impl Phases {
    pub fn new(arena: &Arena) -> Self {
        let schedule = Schedule::of(&arena.rule).clone();
        let kernels = schedule.phases().iter().map(|_| OnceLock::new()).collect();
        Self { schedule, kernels, hurry: arena.size.area() < WORTH_SEARCHING }
    }

    fn kernel(&self, phase: usize) -> &Kernel {
        let transition = &self.schedule.phases()[phase].transition;
        self.kernels[phase].get_or_init(|| Kernel::new(transition, self.hurry))
    }

    /// The kernel that makes generation `generation + 1`.
    pub fn kernel_at(&self, generation: u64) -> &Kernel {
        self.kernel(self.schedule.phase_at(generation).0)
    }

    pub fn make_kernels(&self) {
        for phase in 0..self.kernels.len() {
            self.kernel(phase);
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
