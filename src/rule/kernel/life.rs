//! The circuit of a Life-like, isotropic or Generations rule.

use super::Budget;
use crate::rule::circuit::{Bit, Block, Circuit, Formula, Sketch};
use crate::rule::{StateSet, Transition};

pub fn circuit(transition: &Transition, states: u16, budget: Budget) -> Circuit {
    let sketch = Sketch::new(states, 1, budget.target);
    let next = sketch.blocks().map(|block| {
        let is_alive = |at: [i32; 2]| block.is_in(at, StateSet::of(&[1]));
        aged(block, block.decide(transition, budget.effort, is_alive))
    });
    let mirrors = Formula::of(transition, budget.target, budget.effort).mirrors;
    Circuit { mirrors, ..Circuit::new(&sketch, next) }
}

/// The cell's next state, if `lives` says whether a dead cell is born and a live one survives.
/// With more than two states, every change is a step up by one, or back to 0 from the last state.
pub fn aged<'a>(block: Block<'a>, lives: Bit<'a>) -> Vec<Bit<'a>> {
    let (state, last) = (block.state(0), (block.states() - 1) as u8);
    if last == 1 {
        return vec![lives];
    }
    // With a power of two the counter wraps by itself.
    let wraps = block.own(|state| Some(state == last && !block.states().is_power_of_two()));
    let is_dying = state[1..].iter().fold(block.constant(false), |any, &bit| any | bit);
    let mut carry = (state[0] ^ lives) | is_dying;
    let mut next = Vec::new();
    for bit in state {
        next.push((bit ^ carry) & !wraps);
        carry = carry & bit;
    }
    next
}
