//! Makes a network smaller, by a random walk that changes one gate at a time.
//!
//! A gate matters only for the blocks in which flipping it would flip the output. Any other gate
//! that agrees with it on those can take its place, and whatever fed only the old one goes too.
//! Most steps leave the size as it was, and lead to places where a step saves something.

use super::gate::{COLUMNS, Gates, Logic, Signal, Target};
use super::network::Network;
use super::truth::TruthTable;

/// How many gates a step makes on a guess. They let two gates be replaced by two others.
const GUESSES: usize = 12;

/// One step in this many may add a gate, which gets the walk out of dead ends.
const UPHILL: usize = 12;

/// The smallest network that is met within so many `steps`.
pub fn shrink(start: Network, target: Target, steps: usize, rng: &mut fastrand::Rng) -> Network {
    let mut best = start.clone();
    let mut current = start;
    for _ in 0..steps {
        if current.nodes() == current.leaves {
            break;
        }
        let node = rng.usize(current.leaves..current.nodes());
        let may_grow = current.nodes() <= best.nodes() + 1 && rng.usize(..UPHILL) == 0;
        if let Some(next) = Step::new(&current, node, target, may_grow, rng).take() {
            current = next;
        }
        if current.nodes() < best.nodes() {
            best = current.clone();
        }
    }
    best
}

/// Blocks that some inputs cannot tell apart, and those of them for which the gate must give 1.
#[derive(Clone, Copy)]
struct Class {
    blocks: TruthTable,
    ones: TruthTable,
}

impl Class {
    /// The classes that are left to tell apart once `input` is known as well.
    fn split(classes: &[Self], input: TruthTable) -> Vec<Self> {
        let halves = classes.iter().flat_map(|class| {
            [input, !input]
                .map(|side| Self { blocks: class.blocks & side, ones: class.ones & side })
        });
        halves.filter(|half| !half.ones.is_none() && half.ones != half.blocks).collect()
    }

    fn is_decided_by(&self, input: &TruthTable) -> bool {
        let differences = (*input & self.blocks) ^ self.ones;
        differences.is_none() || (differences ^ self.blocks).is_none()
    }
}

/// The search for another way to compute one node.
struct Step<'a> {
    /// With the guesses at its end.
    network: Network,
    node: usize,
    target: Target,
    /// The blocks for which the node matters.
    wanted: Class,
    /// The nodes that do not depend on it.
    usable: Vec<usize>,
    /// For each node, a bit for each gate that would go with the old one, unless this node is used.
    holds: Vec<u128>,
    /// The best inputs so far, how many gates they take, and how many others took as few.
    choice: Option<[usize; 3]>,
    cost: u32,
    ties: usize,
    rng: &'a mut fastrand::Rng,
}

impl<'a> Step<'a> {
    fn new(
        network: &Network,
        node: usize,
        target: Target,
        may_grow: bool,
        rng: &'a mut fastrand::Rng,
    ) -> Self {
        let (nodes, output) = (network.nodes(), network.output.gate);
        let (mut flipped, mut depends) = (network.tables.clone(), vec![false; nodes]);
        flipped[node] = !flipped[node];
        depends[node] = true;
        for later in node + 1..nodes {
            let logic = network.logic[later];
            if logic.inputs.iter().any(|&input| depends[input]) {
                depends[later] = true;
                flipped[later] = TruthTable::of_logic(logic, &flipped);
            }
        }
        let blocks = flipped[output] ^ network.tables[output];

        let mut is_needed_elsewhere = vec![false; nodes];
        is_needed_elsewhere[output] = true;
        for reader in (network.leaves..nodes).rev().filter(|&reader| reader != node) {
            if is_needed_elsewhere[reader] {
                for input in network.logic[reader].inputs {
                    is_needed_elsewhere[input] = true;
                }
            }
        }
        let mut step = Self {
            network: network.clone(),
            node,
            target,
            wanted: Class { blocks, ones: network.tables[node] & blocks },
            usable: (0..nodes).filter(|&other| !depends[other]).collect(),
            holds: vec![0; nodes],
            choice: None,
            cost: 0,
            ties: 0,
            rng,
        };
        for own in (network.leaves..node).filter(|&own| !is_needed_elsewhere[own]) {
            step.holds[own] = step.held_by(network.logic[own].inputs) | 1 << (own % 128);
        }
        step.cost = step.held_by(network.logic[node].inputs).count_ones() + 1 + u32::from(may_grow);
        step
    }

    fn held_by(&self, inputs: [usize; 3]) -> u128 {
        inputs.iter().fold(0, |held, &input| held | self.holds[input])
    }

    /// The node's inputs, and theirs.
    fn near(&self) -> Vec<usize> {
        let operands = |node: usize| self.network.logic[node].operands();
        let mut near: Vec<usize> =
            operands(self.node).flat_map(|input| operands(input).chain([input])).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    fn pick(&mut self, near: &[usize]) -> usize {
        let among = if self.rng.usize(..4) == 0 { &self.usable } else { near };
        among[self.rng.usize(..among.len())]
    }

    /// Adds a random gate over nodes that are mostly `near`.
    fn guess(&mut self, near: &[usize]) {
        let [a, b, c] = [(); 3].map(|()| Signal::of(self.pick(near)));
        let c = if self.target == Target::ThreeInputs { c } else { Signal::FALSE };
        let new = self.network.nodes();
        if self.network.logic(self.rng.u8(..), [a, b, c]).gate == new {
            self.holds.push(self.held_by(self.network.logic[new].inputs) | 1 << (new % 128));
            self.usable.push(new);
        }
    }

    /// Offers each usable node as the last input after `a` and `b`. Node 0 stands for no input.
    fn complete(&mut self, a: usize, b: usize) {
        let mut classes = vec![self.wanted];
        for input in [a, b].into_iter().filter(|&input| input != 0) {
            classes = Class::split(&classes, self.network.tables[input]);
        }
        let (held, old) = (self.held_by([a, b, 0]), self.network.logic[self.node].inputs);
        for &c in &self.usable {
            if !classes.iter().all(|class| class.is_decided_by(&self.network.tables[c])) {
                continue;
            }
            // A single input needs no gate.
            let cost = (held | self.holds[c]).count_ones() + u32::from(a != 0 || b != 0);
            if cost > self.cost || old.iter().all(|&input| [a, b, c, 0].contains(&input)) {
                continue;
            }
            self.ties = if cost < self.cost { 1 } else { self.ties + 1 };
            self.cost = cost;
            if self.rng.usize(..self.ties) == 0 {
                self.choice = Some([a, b, c]);
            }
        }
    }

    /// A table that serves with `inputs`. It is random where the blocks leave it open.
    fn table_for(&mut self, inputs: [usize; 3]) -> u8 {
        let mut table = self.rng.u8(..);
        for case in 0..8 {
            let mut blocks = self.wanted.blocks;
            for (input, column) in inputs.into_iter().zip(COLUMNS) {
                blocks = blocks & self.network.tables[input].inverted_if(column >> case & 1 == 0);
            }
            if !blocks.is_none() {
                let is_one = !(blocks & self.wanted.ones).is_none();
                table = table & !(1 << case) | u8::from(is_one) << case;
            }
        }
        table
    }

    /// The network with the node computed in another way, if there is one.
    fn take(mut self) -> Option<Network> {
        let near = self.near();
        for _ in 0..GUESSES {
            self.guess(&near);
        }
        self.complete(0, 0);
        let [a, b, c] = self.network.logic[self.node].inputs;
        match self.target {
            Target::TwoInputs => {
                let others = [(); 3].map(|()| self.pick(&near));
                for input in [a, b].into_iter().chain(others) {
                    self.complete(input, 0);
                }
            }
            Target::ThreeInputs => {
                for (first, second) in [(a, b), (a, c), (b, c)] {
                    self.complete(first, second);
                }
                for kept in [a, b, c, a, b, c] {
                    let other = self.pick(&near);
                    self.complete(kept, other);
                }
                for _ in 0..4 {
                    let [first, second] = [(); 2].map(|()| self.pick(&near));
                    self.complete(first, second);
                }
            }
        }
        let inputs = self.choice?;
        self.network.logic[self.node] = Logic { table: self.table_for(inputs), inputs };
        Some(self.network.tidied())
    }
}
