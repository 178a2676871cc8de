//! The suite that every engine must pass. It tells an engine and the reference the same random
//! things, and asks them the same questions. A new engine needs a line here for each family that
//! it steps; its own tests can drive [`Rivals`] over the sizes and settings that are hard for it.

pub mod cases;
mod patches;
mod plane;
mod proof;
mod questions;
mod rivals;
mod script;

use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

pub use cases::Case;
pub use patches::drawn;
pub use rivals::{Rivals, board, step};
pub use script::Script;

use crate::engine::{self, Backend};
use crate::gpu::testing;
use crate::rule::program::strategy::Uses;
use crate::rule::{Marks, Rule, RuleTable};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Edges, Size};
use crate::testing::seeded;

/// Panics unless `backends` do as the reference does in `count` of `cases`.
pub fn conforms(backends: &[Backend], cases: impl Strategy<Value = Case>, count: u32) {
    // A smaller case would follow another script, so shrinking would only take time.
    let config = ProptestConfig { max_shrink_iters: 0, ..seeded(count) };
    let outcome = TestRunner::new(config).run(&cases, |case| {
        case.run(Rivals::on(backends, &case.arena, case.seed));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn cpu(threads: usize, sleep: bool) -> Backend {
    Backend::cpu(engine::cpu::Options { threads: NonZeroUsize::new(threads), sleep })
}

/// An emulator of another processor has no driver, and sets `AGAR_TEST_NO_GPU`.
pub fn gpu(sleep: bool) -> Backend {
    if std::env::var_os("AGAR_TEST_NO_GPU").is_some() {
        println!("skipped: AGAR_TEST_NO_GPU puts the cpu engine in the gpu engine's place");
        return cpu(1, sleep);
    }
    Backend::gpu(testing::gpu(), engine::gpu::Options { sleep, ..Default::default() })
}

#[test]
fn cpu_life() {
    conforms(&[cpu(2, true), cpu(1, false)], cases::life(), 40);
}

#[test]
fn gpu_life() {
    conforms(&[gpu(true)], cases::life(), 4);
}

#[test]
fn cpu_and_gpu_sandpiles() {
    conforms(&[cpu(3, true), cpu(3, false)], cases::sandpiles(), 20);
    conforms(&[gpu(true), gpu(false)], cases::sandpiles(), 10);
}

#[test]
fn cpu_and_gpu_entropy() {
    conforms(&[cpu(3, true), cpu(1, false), gpu(true)], cases::entropy(), 64);
}

#[test]
fn cpu_and_gpu_tables() {
    conforms(&[cpu(2, true), cpu(1, false)], cases::tables(), 24);
    conforms(&[gpu(true)], cases::tables(), 8);
}

#[test]
fn cpu_and_gpu_tables_by_their_diagrams() {
    conforms(&[cpu(2, true), cpu(1, false)], cases::tables_by_diagram(), 24);
    conforms(&[gpu(true)], cases::tables_by_diagram(), 4);
}

#[test]
fn cpu_and_gpu_tables_that_are_too_intricate_for_one_diagram() {
    let rule = crate::rule::table::tests::busy();
    let table = RuleTable::of(&rule).unwrap().by_diagram();
    assert!(table.diagram().unwrap().roots.len() > 1);
    let cases = [(rule, vec![cpu(1, true)]), (Rule::Table(table), vec![cpu(1, true), gpu(true)])];
    for (rule, backends) in cases {
        let arena = Arena { size: Size::new(70, 30), rule, edges: Edges::Wrap };
        let mut rivals = Rivals::on(&backends, &arena, 1);
        rivals.write(3, 3, &random_cells(&Arena { size: Size::new(40, 9), ..arena }, 1));
        rivals.step(9);
        rivals.agree_on_cells();
    }
}

#[test]
fn cpu_and_gpu_larger_than_life() {
    conforms(&[cpu(2, true), cpu(1, false)], cases::larger_than_life(1..6), 40);
    conforms(&[gpu(true)], cases::larger_than_life(1..6), 6);
}

/// Past a range of 7 or 8, no rule has a circuit.
#[test]
fn cpu_and_gpu_wide_neighbourhoods() {
    conforms(&[cpu(2, true), cpu(1, false)], cases::larger_than_life(7..11), 10);
    conforms(&[gpu(true)], cases::larger_than_life(7..9), 3);
}

#[test]
fn cpu_and_gpu_programs() {
    for (chance, parity) in [(false, false), (false, true), (true, false), (true, true)] {
        let cases = || cases::programs(Uses { chance, parity });
        conforms(&[cpu(2, true), cpu(1, false)], cases(), 6);
        conforms(&[gpu(true)], cases(), 2);
    }
}

#[test]
fn cpu_and_gpu_programs_on_twisted_edges() {
    let cases = || cases::twisted(cases::programs(Uses { chance: true, parity: true }));
    conforms(&[cpu(2, true), gpu(true)], cases(), 4);
}

#[test]
fn cpu_and_gpu_marks() {
    for (marks, count) in Marks::ALL.into_iter().zip([24, 6, 6]) {
        conforms(&[cpu(2, true), cpu(1, false)], cases::marked(marks), count);
        conforms(&[gpu(true)], cases::marked(marks), count / 4);
    }
}

#[test]
fn cpu_and_gpu_twisted_edges() {
    let families = || {
        let marked = cases::marked(Marks::History);
        let others =
            prop_oneof![cases::sandpiles(), cases::tables(), cases::larger_than_life(1..5), marked];
        cases::twisted(prop_oneof![cases::life(), others])
    };
    conforms(&[cpu(2, true), cpu(1, false)], families(), 32);
    conforms(&[gpu(true)], families(), 4);
}
