//! A transition as a Boolean circuit, so that one machine operation serves a word of cells.
//!
//! The circuit is fed a board one row at a time, from the top. It remembers what it needs of the
//! last two rows in [`Gate::Delay`]s, and puts out the next generation of the row *before* the
//! one that it was just fed. The first two outputs are meaningless.

mod builder;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use builder::Builder;

use super::{Neighbourhood, Transition};

/// A gate's operands are the indices of earlier gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Zero,
    /// Whether the cell this many columns to the right (−1, 0 or 1) is alive, in the new row.
    Alive(i8),
    /// One bit of the cell's state, in the new row.
    Plane(u32),
    /// What the operand was one row earlier.
    Delay(usize),
    And(usize, usize),
    /// The first and not the second.
    AndNot(usize, usize),
    Or(usize, usize),
    Xor(usize, usize),
}

impl Gate {
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let operands = match self {
            Self::Zero | Self::Alive(_) | Self::Plane(_) => [None, None],
            Self::Delay(a) => [Some(a), None],
            Self::And(a, b) | Self::AndNot(a, b) | Self::Or(a, b) | Self::Xor(a, b) => {
                [Some(a), Some(b)]
            }
        };
        operands.into_iter().flatten()
    }
}

/// A gate's output or its opposite. Inversions are pushed through the gates and cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    pub gate: usize,
    pub inverted: bool,
}

#[derive(Debug)]
pub struct Circuit {
    /// The gates that the outputs depend on, each with its index, operands first.
    pub gates: Vec<(usize, Gate)>,
    /// The next state, a signal for each plane.
    pub outputs: Vec<Signal>,
}

impl Circuit {
    /// A small circuit for the rule, and always the same one. The search takes some tens of
    /// milliseconds, so its results are kept.
    pub fn of(transition: &Transition, states: u16) -> Arc<Self> {
        type Found = HashMap<(Transition, u16), Arc<Circuit>>;
        const MOST_KEPT: usize = 1024;
        static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);
        let mut found = FOUND.lock().expect("no holder panics");
        if found.len() == MOST_KEPT {
            found.clear();
        }
        let entry = found.entry((*transition, states));
        entry.or_insert_with(|| Arc::new(Self::search(transition, states, usize::MAX))).clone()
    }

    /// The first circuit that the search finds, in about a millisecond.
    pub fn quick(transition: &Transition, states: u16) -> Self {
        Self::search(transition, states, 1)
    }

    fn search(transition: &Transition, states: u16, most_tries: usize) -> Self {
        let mut builder = Builder::new();
        let summary = summarise_block(&mut builder, transition);
        let alive_next = search::express(&mut builder, &summary, transition, most_tries);
        let outputs = match states {
            2 => vec![alive_next],
            _ => age(&mut builder, alive_next, states),
        };
        Self { gates: builder.gates_behind(&outputs), outputs }
    }

    /// Logic operations a word.
    pub fn operations(&self) -> usize {
        self.gates.iter().filter(|(_, gate)| gate.operands().count() == 2).count()
    }

    /// Words remembered from row to row, for each word of cells.
    pub fn delays(&self) -> usize {
        self.gates.iter().filter(|(_, gate)| matches!(gate, Gate::Delay(_))).count()
    }
}

/// A few signals that together decide the transition: partial neighbour counts where only the
/// count matters, else the cells themselves.
fn summarise_block(b: &mut Builder, transition: &Transition) -> Vec<Signal> {
    let [left, middle, right] = [-1, 0, 1].map(|dx| b.push(Gate::Alive(dx)));
    let centre = b.delay(middle);
    if !transition.is_totalistic() {
        let mut block = vec![right, middle, left];
        for bit in 0..6 {
            block.push(b.delay(block[bit]));
        }
        let used = transition.neighbourhood().mask() | super::CENTRE;
        return (0..9).filter(|bit| used >> bit & 1 == 1).map(|bit| block[bit]).collect();
    }
    match transition.neighbourhood() {
        // Each row's sum of three serves three blocks:   a a a
        // ones and twos are then added down the rows.    b b b
        //                                                c c c
        Neighbourhood::Moore => {
            let sums = b.add(left, middle, right).map(|newest| {
                let older = b.delay(newest);
                let oldest = b.delay(older);
                b.add(oldest, older, newest)
            });
            [sums.as_flattened(), &[centre]].concat()
        }
        // Two sums of three:   a b .
        //                      a * a
        //                      . b b
        Neighbourhood::Hex => {
            let (left_above, north) = (b.delay(left), b.delay(centre));
            let first = b.add(left, right, left_above).map(|bit| b.delay(bit));
            let second = b.add(middle, right, north);
            [&first[..], &second, &[centre]].concat()
        }
        // One sum of three, and the cell below:   . a .
        //                                         a * a
        //                                         . b .
        Neighbourhood::VonNeumann => {
            let sum = b.add(left, right, centre).map(|bit| b.delay(bit));
            [&sum[..], &[middle, centre]].concat()
        }
    }
}

/// The next state under a Generations rule. Every change is a step up by one, modulo `states`.
fn age(b: &mut Builder, alive_next: Signal, states: u16) -> Vec<Signal> {
    let last = states - 1;
    let state: Vec<Signal> = (0..=last.ilog2())
        .map(|plane| {
            let bit = b.push(Gate::Plane(plane));
            b.delay(bit)
        })
        .collect();
    let dying = state[1..].iter().fold(Signal::FALSE, |any, &bit| b.or(any, bit));
    let flips = b.xor(state[0], alive_next);
    let mut carry = b.or(dying, flips);
    // No state is above the last, so having all of its 1 bits means being it. With a power of
    // two the counter wraps by itself.
    let wraps = if states.is_power_of_two() {
        Signal::FALSE
    } else {
        (state.iter().enumerate())
            .filter(|(plane, _)| last >> plane & 1 == 1)
            .fold(!Signal::FALSE, |all, (_, &bit)| b.and(all, bit))
    };
    (state.iter())
        .map(|&bit| {
            let sum = b.xor(bit, carry);
            carry = b.and(bit, carry);
            b.and(sum, !wraps)
        })
        .collect()
}
