use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::rule::{Rule, Schedule, strategy};
use crate::testing::seeded;

fn circuit(rule: &Rule) -> Circuit {
    Circuit::search(Schedule::of(rule).transition_at(0), rule.states(), usize::MAX)
}

/// Feeds the circuit three rows of three states, and gives the centre's next state.
fn evaluate(circuit: &Circuit, rows: [[u8; 3]; 3]) -> u8 {
    let mut values: HashMap<usize, bool> = HashMap::new();
    for row in rows {
        let before = values.clone();
        for &(index, gate) in &circuit.gates {
            let value = match gate {
                Gate::Zero => false,
                Gate::Alive(dx) => row[(1 + dx) as usize] == 1,
                Gate::Plane(plane) => row[1] >> plane & 1 == 1,
                Gate::Delay(a) => before.get(&a).copied().unwrap_or(true),
                Gate::And(a, b) => values[&a] & values[&b],
                Gate::AndNot(a, b) => values[&a] & !values[&b],
                Gate::Or(a, b) => values[&a] | values[&b],
                Gate::Xor(a, b) => values[&a] ^ values[&b],
            };
            values.insert(index, value);
        }
    }
    let bit = |signal: &Signal| u8::from(values[&signal.gate] != signal.inverted);
    circuit.outputs.iter().enumerate().map(|(plane, signal)| bit(signal) << plane).sum()
}

#[test]
fn life_takes_few_operations() {
    let life = circuit(&Rule::life());
    assert!(life.operations() <= 23, "{}", life.operations());
    assert_eq!(life.delays(), 5);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn circuits_compute_their_rule(rule in strategy::plain()) {
        let circuit = circuit(&rule);
        for block in 0..512_u16 {
            let mut rows = [2, 1, 0].map(|row| [2, 1, 0].map(|column| (block >> (3 * row + column) & 1) as u8));
            let expected = match (Schedule::of(&rule).transition_at(0).next(block), rows[1][1]) {
                (true, _) => 1,
                (false, 0) => 0,
                (false, _) => 2 % rule.states(),
            };
            prop_assert_eq!(u16::from(evaluate(&circuit, rows)), expected);
            let dying = 2 + block % 254;
            if dying < rule.states() {
                rows[1][1] = dying as u8;
                prop_assert_eq!(u16::from(evaluate(&circuit, rows)), (dying + 1) % rule.states());
            }
        }
    }
}
