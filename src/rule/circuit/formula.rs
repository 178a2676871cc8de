//! A transition as few gates over one 3 × 3 block, and the search for them.

use std::sync::{Arc, LazyLock};

use super::builder::Builder;
use super::decompose::decompose;
use super::gate::{Gate, Gates, Signal, Target};
use super::memo::Memo;
use super::network::Network;
use super::order::pruned;
use super::rewire::shrink;
use super::summary::{self, Summary};
use super::truth::{TruthTable, place_in_block};
use crate::rule::{CENTRE, Transition};

/// How long the search for a small formula goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// Milliseconds.
    Quick,
    /// Up to a few tenths of a second.
    Thorough,
}

/// Whether the centre of the block in rows 0 to 2 is alive next.
#[derive(Debug)]
pub struct Formula {
    /// Operands come first. There are no delays, and only plane 0 is read.
    pub gates: Vec<Gate>,
    pub output: Signal,
    /// Whether the block may be given upside down.
    flips: bool,
    /// Whether the block may be given with left and right exchanged.
    pub mirrors: bool,
}

impl Formula {
    /// Always the same formula for the same arguments. Those that have been found are kept.
    pub fn of(transition: &Transition, target: Target, effort: Effort) -> Arc<Self> {
        static FOUND: LazyLock<Memo<(Transition, Target, Effort), Formula>> =
            LazyLock::new(|| Memo::keeping(1024));
        FOUND.get((*transition, target, effort), || match target {
            Target::TwoInputs => Self::search::<false>(transition, target, effort),
            Target::ThreeInputs => Self::search::<true>(transition, target, effort),
        })
    }

    fn new(transition: &Transition, builder: &Builder, output: Signal) -> Self {
        let mut outputs = [output.gate];
        let gates = pruned(&builder.gates, &mut [&mut outputs]);
        let output = Signal { gate: outputs[0], ..output };
        let computed = TruthTable::of_gates(&gates)[output.gate].inverted_if(output.inverted);
        assert!(computed == table_of(transition), "the formula computes the transition");
        let keeps = |moved: fn(u16) -> u16| {
            (0..512).all(|block| transition.next(block) == transition.next(moved(block)))
        };
        Self {
            gates,
            output,
            flips: keeps(|block| block >> 6 | block & 0o070 | (block & 0o007) << 6),
            mirrors: keeps(|block| (block & 0o444) >> 2 | block & 0o222 | (block & 0o111) << 2),
        }
    }

    fn search<const TERNARY: bool>(
        transition: &Transition,
        target: Target,
        effort: Effort,
    ) -> Self {
        if *transition == Transition::life() {
            let (builder, output) = summary::of_life::<TERNARY>();
            return Self::new(transition, &builder, output);
        }
        let express = |Summary { mut builder, counts, cells }: Summary| {
            let signals = [&[Signal::FALSE], &counts[..], &cells].concat();
            let tables = TruthTable::of_gates(&builder.gates);
            let leaves: Vec<TruthTable> =
                signals.iter().map(|signal| tables[signal.gate]).collect();
            let network = tournament(transition, &leaves, counts.len(), target, effort);
            let output = network.copy_to(&mut builder, &signals);
            Self::new(transition, &builder, output)
        };
        let formulas = Summary::all::<TERNARY>(transition).into_iter().map(express);
        formulas.min_by_key(Self::gates_in_a_tall_column).expect("every rule has a summary")
    }

    /// What four rows take beyond two, so that what rows share is counted once.
    pub fn gates_in_a_tall_column(&self) -> usize {
        let mut builder = Builder::new();
        let sizes = [0, 1, 2, 3].map(|top: i8| {
            let block = builder.block(top);
            self.add(&mut builder, block, top % 2 == 1);
            builder.gates.len()
        });
        sizes[3] - sizes[1]
    }

    /// Adds the gates for a `block` of live cells, and returns whether its centre is alive next.
    ///
    /// The lower of a round's two blocks is turned upside down if the rule allows it. Then the last
    /// two rows of both are the same two, and whatever treats those alike, as their sum does, is
    /// made only once.
    pub(super) fn add(
        &self,
        builder: &mut Builder,
        mut block: [[Signal; 3]; 3],
        is_lower: bool,
    ) -> Signal {
        if is_lower && self.flips {
            block.reverse();
        }
        let mut copies: Vec<Signal> = Vec::new();
        for (index, &gate) in self.gates.iter().enumerate() {
            copies.push(match (gate, place_in_block(&self.gates, index)) {
                (_, Some([row, column])) => block[row][column],
                (Gate::Logic(logic), _) => {
                    builder.logic(logic.table, logic.inputs.map(|input| copies[input]))
                }
                _ => Signal::FALSE,
            });
        }
        copies[self.output.gate].inverted_if(self.output.inverted)
    }
}

fn table_of(transition: &Transition) -> TruthTable {
    TruthTable::from_fn(|block| transition.next(block))
}

/// The rule of counts that differs from `transition` in the fewest blocks.
fn nearest_totalistic(transition: &Transition) -> TruthTable {
    let neighbours = transition.neighbourhood().mask();
    let class = |block: u16| {
        2 * (block & neighbours).count_ones() as usize + usize::from(block & CENTRE != 0)
    };
    let mut votes = [0; 18];
    for block in 0..512 {
        votes[class(block)] += if transition.next(block) { 1 } else { -1 };
    }
    TruthTable::from_fn(|block| votes[class(block)] > 0)
}

/// The smallest network that some random starts lead to. They shrink in rounds, after each of which
/// the worse half drops out and the rest get twice the steps. The first `counts` leaves after leaf 0
/// are counts.
fn tournament(
    transition: &Transition,
    leaves: &[TruthTable],
    counts: usize,
    target: Target,
    effort: Effort,
) -> Network {
    let (starts, mut entrants, mut steps): (usize, usize, usize) = match effort {
        Effort::Quick => (2, 1, 100),
        Effort::Thorough => (24, 8, 250),
    };
    let (wanted, likeness) = (table_of(transition), nearest_totalistic(transition));
    let mut rng = fastrand::Rng::with_seed(0);
    let mut networks: Vec<Network> = (0..starts)
        .map(|start| {
            let likeness = (counts > 0 && start % 2 == 0).then_some(likeness);
            let favoured = if start % 4 == 3 { 0 } else { counts };
            decompose(leaves, favoured, likeness, wanted, &mut rng)
        })
        .collect();
    while entrants > 0 {
        networks.sort_by_key(Network::nodes);
        networks.truncate(entrants);
        networks =
            networks.into_iter().map(|start| shrink(start, target, steps, &mut rng)).collect();
        entrants /= 2;
        steps *= 2;
    }
    networks.swap_remove(0)
}
