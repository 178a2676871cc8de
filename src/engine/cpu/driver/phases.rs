//! A rule's turns, with a kernel for each.

use std::sync::{Arc, OnceLock};

use crate::engine::cpu::kernel::{ColumnKernel, MOST_SPREAD};
use crate::engine::cpu::ranged::RunCounter;
use crate::engine::cpu::vector::Path;
use crate::rule::chance::Draw;
use crate::rule::circuit::Effort;
use crate::rule::kernel::{Turn, Turns};
use crate::rule::{MAX_PHASES, Program, Rule, Transition};

/// A board that has taken as long as this many updates of Life's cells, or some tens of
/// milliseconds, is likely to repay a thorough search.
const WORTH_SEARCHING: u64 = 1 << 32;

enum TurnKernel {
    Columns(Arc<ColumnKernel>),
    Runs(RunCounter),
}

impl TurnKernel {
    fn new(turn: &Turn, columns: Option<Arc<ColumnKernel>>) -> Self {
        match (columns, turn) {
            (Some(kernel), _) => Self::Columns(kernel),
            (None, Turn::Ranged(rule, turn)) => Self::Runs(RunCounter::new(rule, *turn)),
            (None, _) => unreachable!("every other family has a kernel for columns"),
        }
    }
}

/// What makes the generations of one pass.
pub enum PassKernels<'a> {
    /// One for each generation.
    Columns(Vec<&'a ColumnKernel>),
    /// For a single generation, with that generation's draws.
    Chance(&'a ColumnKernel, Vec<Draw>),
    /// For a single generation.
    Runs(&'a RunCounter),
}

/// A kernel for each turn, once it has been made.
type Slots = [OnceLock<TurnKernel>];

pub struct Phases {
    turns: Turns,
    /// The rule, if it has chance.
    chance: Option<Program>,
    path: Path,
    /// Each is made when it is first needed, so a new rule steps at once.
    first: Box<Slots>,
    /// These take over, from a thorough search on a thread of its own.
    best: Arc<Slots>,
    /// The work to go until that search starts.
    patience: Option<u64>,
}

impl Phases {
    pub fn new(rule: &Rule, path: Path) -> Self {
        let turns = Turns::of(rule);
        let empty = || turns.distinct.iter().map(|_| OnceLock::new());
        let (first, best) = (empty().collect(), empty().collect());
        let chance = Program::of(rule).filter(|_| rule.has_chance()).cloned();
        Self { turns, chance, path, first, best, patience: Some(WORTH_SEARCHING) }
    }

    fn kernel(&self, place: usize) -> &TurnKernel {
        let turn = &self.turns.distinct[place];
        let at_hand = || TurnKernel::new(turn, ColumnKernel::at_hand(turn, self.path));
        self.best[place].get().unwrap_or_else(|| self.first[place].get_or_init(at_hand))
    }

    /// For the deepest pass from `generation` on that has at most `limit` generations. That is an
    /// odd number, for the sake of sleep.
    pub fn for_pass(&self, generation: u64, limit: u64) -> PassKernels<'_> {
        if let Some(program) = &self.chance
            && let TurnKernel::Columns(kernel) = self.kernel(self.turns.at(generation).0)
        {
            return PassKernels::Chance(kernel, program.draws(generation));
        }
        let (mut kernels, mut spread) = (Vec::new(), 0);
        // A better kernel may come at any moment, and need other columns than the first.
        let mut chosen: [Option<&TurnKernel>; MAX_PHASES] = [None; MAX_PHASES];
        for generation in (generation..).take(limit.min(MOST_SPREAD.into()) as usize) {
            let place = self.turns.at(generation).0;
            match *chosen[place].get_or_insert_with(|| self.kernel(place)) {
                TurnKernel::Runs(counter) if kernels.is_empty() => {
                    return PassKernels::Runs(counter);
                }
                TurnKernel::Columns(kernel) if spread + kernel.reach <= MOST_SPREAD as usize => {
                    spread += kernel.reach;
                    kernels.push(&**kernel);
                }
                TurnKernel::Runs(_) | TurnKernel::Columns(_) => break,
            }
        }
        kernels.truncate((kernels.len() - 1) | 1);
        PassKernels::Columns(kernels)
    }

    /// How the kernels came about.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        (0..self.first.len()).map(|place| match self.kernel(place) {
            TurnKernel::Columns(kernel) => kernel.name(),
            TurnKernel::Runs(_) => "sums of runs",
        })
    }

    /// The job of making the best kernels. It ends early if the rule changes.
    fn search(&self) -> impl FnOnce() + Send + 'static {
        let (turns, path, best) = (self.turns.clone(), self.path, Arc::downgrade(&self.best));
        move || {
            for (place, turn) in turns.distinct.iter().enumerate() {
                let Some(best) = best.upgrade() else { return };
                let thorough = || ColumnKernel::of(turn, path, Effort::Thorough);
                best[place].get_or_init(|| TurnKernel::new(turn, thorough()));
            }
        }
    }

    pub fn make_kernels(&mut self) {
        self.patience = None;
        if self.may_gain_by_search() {
            self.search()();
        }
        (0..self.first.len()).for_each(|place| _ = self.kernel(place));
    }

    fn may_gain_by_search(&self) -> bool {
        self.turns.distinct.iter().any(|turn| match turn {
            Turn::Life(transition, _) => *transition != Transition::life(),
            Turn::Marked(rule) => rule.transition != Transition::life(),
            Turn::Table(_) => true,
            Turn::Ranged(..) | Turn::Sandpile(_) | Turn::Circuit(_) => false,
        })
    }

    /// Tells of `work`, in updates of Life's cells. Enough of it starts the search.
    pub fn note_work(&mut self, work: u64) {
        let Some(patience) = self.patience else { return };
        self.patience = patience.checked_sub(work);
        if self.patience.is_none() && self.may_gain_by_search() {
            let thread = std::thread::Builder::new().name("circuit search".into());
            if let Err(error) = thread.spawn(self.search()) {
                tracing::warn!(%error, "the search for a smaller circuit could not start");
            }
        }
    }

    /// For how many generations after `generation`, up to `limit`, each is made as the one two
    /// before it was.
    pub fn steady_for(&self, generation: u64, limit: u64) -> u64 {
        let period = self.turns.period();
        if period <= 2 {
            return if self.chance.is_some() { 0 } else { limit };
        }
        let mut steady = 0;
        while steady < limit.min(period) {
            let now = generation % period + steady;
            let (before, left_then) = self.turns.at(now + period - 2);
            let (turn, left) = self.turns.at(now);
            if before != turn {
                return steady;
            }
            steady += u64::from(left.min(left_then));
        }
        limit
    }
}

impl PassKernels<'_> {
    pub fn generations(&self) -> u32 {
        match self {
            Self::Columns(kernels) => kernels.len() as u32,
            Self::Chance(..) | Self::Runs(_) => 1,
        }
    }

    /// Roughly the time that the pass takes under `rule`, in generations of Life.
    pub fn cost(&self, rule: &Rule) -> usize {
        match self {
            Self::Columns(kernels) => {
                kernels.iter().map(|it| it.cost + rule.planes() as usize - 1).sum()
            }
            Self::Chance(..) | Self::Runs(_) => rule.cost() as usize,
        }
    }
}
