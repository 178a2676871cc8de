use proptest::prelude::*;

use super::gate::apply;
use super::*;
use crate::rule::{Rule, Schedule, strategy};
use crate::testing::seeded;

const TARGETS: [Target; 2] = [Target::TwoInputs, Target::ThreeInputs];

fn circuit(rule: &Rule, target: Target, effort: Effort) -> Circuit {
    Circuit::of(Schedule::of(rule).transition_at(0), rule.states(), target, effort)
}

/// Feeds the circuit four rows of three states, and gives the next states of the two middle cells.
fn evaluate(circuit: &Circuit, rows: [[u8; 3]; 4]) -> [u8; 2] {
    let mut values = vec![1_u64; circuit.gates.len()];
    for pair in rows.chunks(2) {
        let before = values.clone();
        for (index, &gate) in circuit.gates.iter().enumerate() {
            values[index] = match gate {
                Gate::Zero => 0,
                Gate::Alive { row, dx } => (pair[row as usize - 2][(1 + dx) as usize] == 1).into(),
                Gate::Plane { row, plane } => (pair[row as usize - 2][1] >> plane & 1).into(),
                Gate::Delay(source) => before[source],
                Gate::Logic(logic) => {
                    apply(logic.table, logic.inputs.map(|input| values[input])) & 1
                }
            };
        }
    }
    let state = |planes: &Vec<usize>| {
        planes.iter().rev().fold(0, |state, &bit| state << 1 | values[bit] as u8)
    };
    circuit.outputs.each_ref().map(state)
}

fn assert_computes(rule: &Rule, circuit: &Circuit) {
    let mut rng = fastrand::Rng::with_seed(0);
    for block in 0..512_u16 {
        let rows =
            [2, 1, 0].map(|row| [2, 1, 0].map(|column| (block >> (3 * row + column) & 1) as u8));
        let expected = match (Schedule::of(rule).transition_at(0).next(block), rows[1][1]) {
            (true, _) => 1,
            (false, 0) => 0,
            (false, _) => 2 % rule.states(),
        };
        let mut check = |[top, middle, bottom]: [[u8; 3]; 3], expected: u16| {
            let other = [(); 3].map(|()| rng.u8(..2));
            assert_eq!(u16::from(evaluate(circuit, [top, middle, bottom, other])[0]), expected);
            assert_eq!(u16::from(evaluate(circuit, [other, top, middle, bottom])[1]), expected);
        };
        check(rows, expected);
        if circuit.mirrors {
            check(rows.map(|[left, own, right]| [right, own, left]), expected);
        }
        let dying = 2 + block % 254;
        if dying < rule.states() {
            let middle = [rows[1][0], dying as u8, rows[1][2]];
            check([rows[0], middle, rows[2]], (dying + 1) % rule.states());
        }
    }
}

#[test]
fn two_rows_of_life_share_their_sums() {
    let life = TARGETS.map(|target| circuit(&Rule::life(), target, Effort::Quick));
    assert_eq!(life.each_ref().map(Circuit::operations), [35, 18]);
    for circuit in &life {
        assert_eq!(circuit.delays().count(), 5);
        assert_computes(&Rule::life(), circuit);
    }
}

#[test]
fn a_thorough_search_finds_a_smaller_circuit() {
    let rule: Rule = "B3/S2-i34q".parse().unwrap();
    for (target, most) in TARGETS.into_iter().zip([64, 36]) {
        let thorough = circuit(&rule, target, Effort::Thorough);
        assert_computes(&rule, &thorough);
        assert!(thorough.operations() <= most, "{}", thorough.operations());
        assert!(thorough.operations() < circuit(&rule, target, Effort::Quick).operations());
    }
}

#[test]
fn work_on_one_key_holds_up_no_other() {
    let memo: Memo<u8, u8> = Memo::default();
    let first = memo.get(1, || {
        assert_eq!(memo.peek(&1), None);
        std::thread::scope(|scope| *scope.spawn(|| memo.get(2, || 20)).join().unwrap() + 1)
    });
    assert_eq!((*first, *memo.get(1, || 0), *memo.get(2, || 0)), (21, 21, 20));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn circuits_compute_their_rule(rule in strategy::plain()) {
        for target in TARGETS {
            let circuit = circuit(&rule, target, Effort::Quick);
            assert_computes(&rule, &circuit);
            let is_ternary = |gate: &Gate| matches!(gate, Gate::Logic(logic) if logic.operation() == Operation::Ternary);
            prop_assert!(target == Target::ThreeInputs || !circuit.gates.iter().any(is_ternary));
        }
    }
}
