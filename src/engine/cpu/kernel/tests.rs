use proptest::prelude::*;

use super::*;
use crate::rule::kernel::Turns;
use crate::rule::{Marks, Neighbourhood, Origin, Program, Rule, strategy};
use crate::testing::seeded;

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_has_an_assembler() {
    assert_eq!(paths().map(Path::name).collect::<Vec<_>>(), ["NEON"]);
}

fn paths() -> impl Iterator<Item = Path> {
    Path::available().filter(|path| path.assembler_target().is_some())
}

fn kernel(turn: &Turn, path: Path) -> Arc<Kernel> {
    Kernel::of(turn, budget(turn, path.assembler_target(), Effort::Quick))
}

fn compiled(turn: &Turn, path: Path) -> Option<Compiled> {
    let Kernel::Circuit(circuit) = &*kernel(turn, path) else { panic!("it has no circuit") };
    Compiled::new(circuit, path)
}

#[test]
fn the_check_notices_one_wrong_block() {
    let life = Transition::life();
    for path in paths() {
        let compiled = compiled(&Turn::Life(life, 2), path).unwrap();
        for wrong in (0..512).step_by(7) {
            let other = Transition::from_fn(Neighbourhood::Moore, |block| {
                life.next(block) != (block == wrong)
            });
            let Kernel::Circuit(other) = &*kernel(&Turn::Life(other, 2), path) else { panic!() };
            assert!(!compiled.computes(other, path), "{wrong}");
        }
    }
}

#[test]
fn rules_without_gates_compile() {
    let cells = (0..9).map(|bit| 1 << bit).chain([0]);
    for (cell, is_inverted) in cells.flat_map(|cell: u16| [(cell, false), (cell, true)]) {
        let copy =
            Transition::from_fn(Neighbourhood::Moore, |block| (block & cell != 0) != is_inverted);
        assert!(paths().all(|path| compiled(&Turn::Life(copy, 2), path).is_some()));
    }
}

/// On Arm, the later planes are too far from the first for one instruction to reach them.
#[test]
fn a_circuit_of_many_planes_compiles() {
    const TEXT: &str = "const STATES = 256u; fn next() -> u32 { \
        return (cell(1, -1) + random_bits(8u, 0u) + random_bits(8u, 1u)) % 256u; }";
    let rule = Rule::Program(Program::read("Many", TEXT, Origin::Carried).unwrap());
    let turn = &Turns::of(&rule).distinct[0];
    for path in paths() {
        let Kernel::Circuit(circuit) = &*kernel(turn, path) else { panic!() };
        assert!(circuit.inputs() > 16 && Compiled::new(circuit, path).is_some());
    }
}

fn rules() -> impl Strategy<Value = Rule> {
    prop_oneof![
        strategy::plain(),
        prop::sample::select(&Marks::ALL[..]).prop_flat_map(strategy::marked),
        (2..20_u16).prop_flat_map(strategy::table),
        (2..5_u16).prop_flat_map(|states| strategy::ranged(1..8_u32, states)),
    ]
}

proptest! {
    #![proptest_config(seeded(120))]

    /// Wrong code would only be replaced by the interpreter, so no other test would fail.
    #[test]
    fn every_circuit_compiles(rule in rules()) {
        let turn = &Turns::of(&rule).distinct[0];
        for path in paths().filter(|&path| matches!(*kernel(turn, path), Kernel::Circuit(_))) {
            prop_assert!(compiled(turn, path).is_some());
        }
    }
}
