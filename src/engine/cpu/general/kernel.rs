//! The choice of a kernel for a rule.

use std::sync::Arc;

use super::counting::Counting;
use super::history::History;
use super::lookup::{self, Lookup};
use super::tally::Tally;
use super::window::Window;
use crate::engine::cpu::vector::{Path, Vector, Vectorised, apart};
use crate::rule::diagram::Diagram;
use crate::rule::{Marks, Rule};
use crate::space::Size;

pub enum Kernel {
    Tally(Tally),
    Lookup(Lookup),
    History(History),
    Counting(Counting),
}

impl Kernel {
    pub fn of(rule: &Rule) -> Self {
        match rule {
            Rule::Table(table) => Self::of_diagram(table.diagram().clone(), rule.states()),
            Rule::Marked(rule) if rule.marks == Marks::History => Self::History(History::new(rule)),
            Rule::Marked(marked) => {
                Self::Lookup(Lookup::new(marked.diagram().into(), rule.states()))
            }
            Rule::Ranged(rule) => Self::Counting(Counting::new(rule)),
            Rule::Life(_) | Rule::Sandpile(_) | Rule::Entropy(_) => {
                unreachable!("{rule} has an engine of its own")
            }
        }
    }

    pub fn of_diagram(diagram: Arc<Diagram>, states: u16) -> Self {
        Tally::of(&diagram, states)
            .map_or_else(|| Self::Lookup(Lookup::new(diagram, states)), Self::Tally)
    }

    /// Large enough to repay its halo, and small enough for a core's cache.
    pub fn tile(&self, reach: u32) -> Size {
        match self {
            Self::Lookup(_) => Size::new(256, 128),
            Self::History(_) | Self::Tally(_) => Size::new(1024, 512),
            Self::Counting(_) => Size::new(2048, (8 * reach).next_power_of_two().clamp(256, 2048)),
        }
    }

    /// The most generations of a pass.
    pub fn depth(&self) -> u32 {
        match self {
            Self::Lookup(_) => 16,
            Self::History(_) | Self::Tally(_) => 62,
            Self::Counting(_) => 1,
        }
    }

    /// Steps the core of `window` on from `generation`. Its halo must be a cell more than is needed.
    pub fn step(&self, path: Path, window: &mut Window, generation: u64, generations: usize) {
        path.run(Step { kernel: self, window, generation, generations });
    }
}

struct Step<'a> {
    kernel: &'a Kernel,
    window: &'a mut Window,
    generation: u64,
    generations: usize,
}

impl Vectorised for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { kernel, window, generation, generations } = self;
        match kernel {
            Kernel::Lookup(lookup) => lookup::step(lookup, window, generations),
            Kernel::Tally(tally) => apart!(V, tally.step::<V>(window, generations)),
            Kernel::History(history) => apart!(V, history.step::<V>(window, generations)),
            Kernel::Counting(counting) => apart!(V, counting.step::<V>(window, generation)),
        }
    }
}
