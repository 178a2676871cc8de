//! The circuit of each stage. Life has one of its own, made for logic of three inputs.

use std::sync::{Arc, LazyLock};

use crate::rule::Transition;
use crate::rule::circuit::{Circuit, Gate, Signal};

pub fn circuit(transition: &Transition, states: u16) -> Arc<Circuit> {
    static LIFE: LazyLock<Arc<Circuit>> = LazyLock::new(|| Arc::new(life()));
    if states == 2 && *transition == Transition::life() {
        LIFE.clone()
    } else {
        Circuit::of(transition, states)
    }
}

#[derive(Default)]
struct Gates(Vec<(usize, Gate)>);

impl Gates {
    fn push(&mut self, gate: Gate) -> usize {
        self.0.push((self.0.len(), gate));
        self.0.len() - 1
    }

    /// The ones and the twos of a + b + c.
    fn add(&mut self, [a, b, c]: [usize; 3]) -> [usize; 2] {
        let (one_of_two, both) = (self.push(Gate::Xor(a, b)), self.push(Gate::And(a, b)));
        let carried = self.push(Gate::And(one_of_two, c));
        [self.push(Gate::Xor(one_of_two, c)), self.push(Gate::Or(both, carried))]
    }
}

/// As few gates as the search finds, but those after the adders fall into three groups of three
/// inputs, where the search's need more. NVIDIA's GPUs take one instruction for such a group.
///
/// The block's sum is `odd` + 2 × half, where half = `b` + `c` + 2 × `d`:
///
/// ```text
/// half    uneven    next
/// 0, 2    no        the centre, unless odd
/// 1       yes       odd
/// 3, 4    yes       dead; only here are both `uneven` and `d` set
/// ```
///
/// Half 0 needs no case of its own: if the sum is 0, the centre is dead.
fn life() -> Circuit {
    let mut g = Gates::default();
    let row = [-1, 0, 1].map(|dx| g.push(Gate::Alive(dx)));
    let centre = g.push(Gate::Delay(row[1]));
    let [[odd, b], [c, d]] = g.add(row).map(|newest| {
        let older = g.push(Gate::Delay(newest));
        let oldest = g.push(Gate::Delay(older));
        g.add([oldest, older, newest])
    });

    let (one, four) = (g.push(Gate::Xor(b, c)), g.push(Gate::And(b, d)));
    let uneven = g.push(Gate::Or(one, four));

    let either = g.push(Gate::Or(centre, uneven));
    let flip = g.push(Gate::AndNot(either, odd));

    let (alive, crowded) = (g.push(Gate::Xor(uneven, flip)), g.push(Gate::And(uneven, d)));
    let next = g.push(Gate::AndNot(alive, crowded));
    Circuit { gates: g.0, outputs: vec![Signal { gate: next, inverted: false }] }
}
