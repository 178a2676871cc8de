use proptest::prelude::*;

use super::*;
use crate::engine::next_state;
use crate::rule::Origin;
use crate::rule::circuit::{Gate, Operation};
use crate::rule::{Marked, Marks, Rule, Schedule, strategy};
use crate::testing::seeded;

const TARGETS: [Target; 2] = [Target::TwoInputs, Target::ThreeInputs];

fn budget(target: Target, effort: Effort) -> Budget {
    Budget { target, effort, most_operations: usize::MAX, most_reach: 8 }
}

fn with_circuit<T>(rule: &Rule, target: Target, effort: Effort, ask: impl Fn(&Circuit) -> T) -> T {
    match &*Kernel::of(&Turns::of(rule).distinct[0], budget(target, effort)) {
        Kernel::Circuit(circuit) => ask(circuit),
        other => panic!("{rule} has {other:?}"),
    }
}

/// For two rows.
fn operations(rule: &Rule) -> [usize; 2] {
    TARGETS.map(|target| with_circuit(rule, target, Effort::Quick, Circuit::operations))
}

/// Holds `circuit` to `next` on so many strips of random cells. Each has only a few states, as
/// many blocks that matter do.
fn assert_computes(circuit: &Circuit, states: u16, strips: u32, next: impl Fn([u8; 9]) -> u8) {
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..strips {
        let few =
            [0, 1, 2, 3].map(|n| if n < 2 && rng.bool() { n } else { rng.u16(..states) as u8 });
        let empty = rng.u8(..4);
        let mut cell = || if rng.u8(..6) < empty { 0 } else { few[rng.usize(..4)] };
        let cells: [[u8; 64]; 6] = [(); 6].map(|()| [(); 64].map(|()| cell()));
        let word = |row: &[u8; 64], plane: usize| {
            (0..64).map(|x| u64::from(row[x] >> plane & 1) << x).sum()
        };
        let planes: Vec<Vec<u64>> = (0..circuit.planes())
            .map(|plane| cells.iter().map(|row| word(row, plane)).collect())
            .collect();
        let found = circuit.run(&planes);
        for (x, y) in (1..63).flat_map(|x| (0..4).map(move |y| (x, y))) {
            let block: [u8; 9] = std::array::from_fn(|at| cells[y + at / 3][x + at % 3 - 1]);
            let state = found.iter().rfold(0, |state, rows| state << 1 | (rows[y] >> x & 1) as u8);
            assert_eq!(state, next(block), "{block:?}");
            if circuit.mirrors {
                assert_eq!(state, next([2, 1, 0, 5, 4, 3, 8, 7, 6].map(|at| block[at])));
            }
        }
    }
}

fn assert_computes_life_family(rule: &Rule, circuit: &Circuit) {
    assert_computes(circuit, rule.states(), 40, |block| {
        let alive = block.iter().fold(0, |bits, &state| bits << 1 | u16::from(state == 1));
        match (block[4], Schedule::of(rule).transition_at(0).next(alive)) {
            (0 | 1, true) => 1,
            (0, false) => 0,
            (state, _) => ((u16::from(state) + 1) % rule.states()) as u8,
        }
    });
}

#[test]
fn two_rows_of_life_share_their_sums() {
    assert_eq!(operations(&Rule::life()), [35, 18]);
    for target in TARGETS {
        with_circuit(&Rule::life(), target, Effort::Quick, |circuit| {
            assert_eq!(circuit.delays().count(), 4);
            assert_computes_life_family(&Rule::life(), circuit);
        });
    }
}

#[test]
fn a_thorough_search_finds_a_smaller_circuit() {
    let rule: Rule = "B3/S2-i34q".parse().unwrap();
    for ((target, most), quick) in TARGETS.into_iter().zip([64, 36]).zip(operations(&rule)) {
        with_circuit(&rule, target, Effort::Thorough, |thorough| {
            assert_computes_life_family(&rule, thorough);
            assert!(thorough.operations() <= most.min(quick - 1), "{}", thorough.operations());
        });
    }
}

fn table(states: u16, neighbourhood: &str, symmetries: &str, lines: &str) -> Rule {
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let any: String =
        ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
    let text = format!(
        "@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{any}{lines}"
    );
    Rule::Table(RuleTable::read(&text, Origin::Carried).unwrap())
}

/// WireWorld, with a line for each place that a second head can have.
#[test]
fn a_count_is_found_however_a_table_spells_it() {
    let calm: String = ('i'..='o').map(|name| format!("var {name}={{0,2,3}}\n")).collect();
    let lines = "1,a,b,c,d,e,f,g,h,2\n2,a,b,c,d,e,f,g,h,3\n3,1,a,i,j,k,l,m,n,1\n\
                 3,1,i,1,j,k,l,m,n,1\n3,1,i,j,1,k,l,m,n,1\n3,1,i,j,k,1,l,m,n,1\n";
    let spelt_out = table(4, "Moore", "rotate8", &(calm + lines));
    let counted = operations(&"WireWorld".parse().unwrap());
    assert!(counted[0] <= 56 && counted[1] <= 32, "{counted:?}");
    assert!(
        operations(&spelt_out).iter().zip(counted).all(|(&found, counted)| found <= counted + 6)
    );
}

#[test]
fn the_common_kinds_of_rule_have_small_circuits() {
    let cycle: String = (0..14).map(|n| format!("{n},{0},a,b,c,{0}\n", (n + 1) % 14)).collect();
    for (rule, most) in [
        (table(14, "vonNeumann", "rotate4", &cycle), [260, 160]),
        ("LifeHistory".parse().unwrap(), [90, 46]),
        ("LifeSuper".parse().unwrap(), [800, 460]),
        ("R5,C2,S33-57,B34-45".parse().unwrap(), [400, 160]),
    ] {
        let found = operations(&rule);
        assert!(found[0] <= most[0] && found[1] <= most[1], "{rule}: {found:?}");
    }
}

fn assert_has_two_inputs(circuit: &Circuit) {
    let is_ternary =
        |gate: &Gate| matches!(gate, Gate::Logic(it) if it.operation() == Operation::Ternary);
    assert!(!circuit.gates.iter().any(is_ternary));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_life_family_has_its_circuit(rule in strategy::plain()) {
        for target in TARGETS {
            with_circuit(&rule, target, Effort::Quick, |it| assert_computes_life_family(&rule, it));
        }
        with_circuit(&rule, Target::TwoInputs, Effort::Quick, assert_has_two_inputs);
    }

    #[test]
    fn marks_have_their_circuit(rule in prop::sample::select(&Marks::ALL[..]).prop_flat_map(strategy::marked)) {
        for target in TARGETS {
            with_circuit(&rule, target, Effort::Quick, |circuit| {
                assert_computes(circuit, rule.states(), 400, |block| Marked::of(&rule).next(block));
            });
        }
    }

    /// Only the smallest would be used, so each way is tried here.
    #[test]
    fn every_circuit_of_a_table_does_as_its_lines_do(rule in (2..9_u16).prop_flat_map(strategy::table)) {
        let (table, states) = (RuleTable::of(&rule).unwrap(), rule.states());
        let Definition::Lines(lines) = table.definition() else { unreachable!() };
        let conditions = table.whole_diagram().and_then(|it| Conditions::of(&it, states));
        for budget in TARGETS.map(|target| budget(target, Effort::Quick)) {
            let others = conditions.iter().flat_map(|it| it.circuits(budget));
            for circuit in others.chain(lines::circuit(lines, states, budget)) {
                assert_computes(&circuit, states, 30, |block| next_state(table, block));
                if budget.target == Target::TwoInputs {
                    assert_has_two_inputs(&circuit);
                }
            }
        }
    }
}
