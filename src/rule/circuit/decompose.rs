//! Finds some gates of two inputs that compute a function, by splitting it at random.
//!
//! Every step keeps the function exact on the blocks that still matter, so chance can only make
//! the network larger or smaller, never wrong.

use super::gate::{Gates, Signal};
use super::network::Network;
use super::truth::TruthTable;

/// A network over `leaves`, which between them must decide `wanted`. It splits first on the first
/// `favoured` of them. With a `likeness`, it computes that and then corrects it.
pub fn decompose(
    leaves: &[TruthTable],
    favoured: usize,
    likeness: Option<TruthTable>,
    wanted: TruthTable,
    rng: &mut fastrand::Rng,
) -> Network {
    let known: Vec<Signal> = (0..leaves.len()).map(Signal::of).collect();
    let mut variables = known[1..].to_vec();
    let (first, rest) = variables.split_at_mut(favoured);
    rng.shuffle(first);
    rng.shuffle(rest);
    let mut attempt = Attempt { network: Network::new(leaves), variables, known, rng };
    let base =
        likeness.map_or(Signal::FALSE, |likeness| attempt.solve(likeness, !TruthTable::NONE));
    let correction = attempt.solve(wanted ^ attempt.network.table(base), !TruthTable::NONE);
    attempt.network.output = attempt.network.xor(base, correction);
    attempt.network.tidied()
}

struct Attempt<'a> {
    network: Network,
    /// In the order in which this attempt splits on them.
    variables: Vec<Signal>,
    /// What can be used without a new gate.
    known: Vec<Signal>,
    rng: &'a mut fastrand::Rng,
}

impl Attempt<'_> {
    /// A signal that equals `wanted` on the blocks in `care`.
    fn solve(&mut self, wanted: TruthTable, care: TruthTable) -> Signal {
        if let Some(signal) =
            self.literals().find(|&s| ((self.network.table(s) ^ wanted) & care).is_none())
        {
            return signal;
        }
        let signal = (self.one_and(wanted, care))
            .or_else(|| self.one_xor(wanted, care))
            .or_else(|| self.peel(wanted, care))
            .unwrap_or_else(|| self.split(wanted, care));
        self.known.push(signal);
        signal
    }

    fn literals(&self) -> impl Iterator<Item = Signal> {
        self.known.iter().flat_map(|&signal| [signal, !signal])
    }

    /// The signals that are true on all of `blocks`.
    fn covers(&self, blocks: TruthTable) -> Vec<Signal> {
        self.literals().filter(|&signal| (blocks & !self.network.table(signal)).is_none()).collect()
    }

    /// `wanted`, or its opposite, as one AND.
    fn one_and(&mut self, wanted: TruthTable, care: TruthTable) -> Option<Signal> {
        for (invert, target) in [(false, wanted), (true, !wanted)] {
            let covers = self.covers(target & care);
            for (i, &a) in covers.iter().enumerate() {
                let excess = self.network.table(a) & care & !target;
                if let Some(&b) =
                    covers[..i].iter().find(|&&b| (excess & self.network.table(b)).is_none())
                {
                    return Some(self.network.and(a, b).inverted_if(invert));
                }
            }
        }
        None
    }

    /// `wanted`, or its opposite, as one XOR.
    fn one_xor(&mut self, wanted: TruthTable, care: TruthTable) -> Option<Signal> {
        let tables: Vec<TruthTable> =
            self.known.iter().map(|&s| self.network.table(s) & care).collect();
        let digests: Vec<u64> = tables.iter().map(|table| table.digest()).collect();
        for (invert, target) in [(false, wanted & care), (true, !wanted & care)] {
            let digest = target.digest();
            for i in 0..tables.len() {
                let fits = |&j: &usize| {
                    digests[i] ^ digests[j] == digest && tables[i] ^ tables[j] == target
                };
                if let Some(j) = (0..i).find(fits) {
                    return Some(
                        self.network.xor(self.known[i], self.known[j]).inverted_if(invert),
                    );
                }
            }
        }
        None
    }

    /// Where a known signal settles a good share of the blocks, ANDs it with the rest.
    fn peel(&mut self, wanted: TruthTable, care: TruthTable) -> Option<Signal> {
        let mut options: Vec<(Signal, bool, TruthTable)> = Vec::new();
        for (invert, target) in [(false, wanted), (true, !wanted)] {
            for cover in self.covers(target & care) {
                if (self.network.table(cover) & care).count() * 4 <= care.count() * 3 {
                    options.push((cover, invert, target));
                }
            }
        }
        let (cover, invert, target) = self.rng.choice(options)?;
        let rest = self.solve(target, care & self.network.table(cover));
        Some(self.network.and(cover, rest).inverted_if(invert))
    }

    /// Davio's expansion: solves the blocks where x is false, then corrects those where it is true.
    fn split(&mut self, wanted: TruthTable, care: TruthTable) -> Signal {
        let divides = |x: &Signal| {
            let table = self.network.table(*x);
            !(care & table).is_none() && !(care & !table).is_none()
        };
        let x =
            self.variables.iter().copied().find(divides).expect("the variables decide the rule");
        let x = x.inverted_if(self.rng.bool());
        let base = self.solve(wanted, care & !self.network.table(x));
        let correction =
            self.solve(wanted ^ self.network.table(base), care & self.network.table(x));
        let correction = self.network.and(x, correction);
        self.known.push(correction);
        self.network.xor(base, correction)
    }
}
