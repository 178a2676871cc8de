//! Fits a shape, which is made for Life, to a rule's kernel.

use super::runs::RunSums;
use super::shape::{Grain, Halo, MAX_DEPTH, Shape};
use crate::rule::circuit::{Circuit, Effort, Gate, Target};
use crate::rule::kernel::{Budget, Kernel, Turn};

/// The operations in a round of Life's circuit.
const LIFE_OPERATIONS: usize = 35;

/// What the GPU asks of a circuit. A larger one takes too long to compile, and gains little.
pub fn budget(effort: Effort) -> Budget {
    Budget { target: Target::TwoInputs, effort, most_operations: 1400, most_reach: MAX_DEPTH / 2 }
}

/// `shape` as it suits all of a rule's `turns`, on a board of so many `planes`.
pub fn fitted(shape: Shape, turns: &[Turn], planes: u32) -> Shape {
    let for_turn = |turn: &Turn| match &*Kernel::of(turn, budget(Effort::Quick)) {
        Kernel::Circuit(circuit) if !circuit.draws.is_empty() => for_chance(shape, circuit),
        Kernel::Circuit(circuit) => for_circuit(shape, circuit, planes),
        // A software driver ends an invocation's loops after 65,535 rounds, so tiles are low.
        Kernel::Diagram(diagram) => {
            let rows = 1 << (1024 / diagram.roots.len()).max(1).ilog2();
            let grain = Grain { rows: shape.grain.rows.min(rows), ..shape.grain };
            let cost = 256 * diagram.roots.len() as u64;
            slowed(Shape { rows: shape.rows.min(rows), grain, ..simplest(shape) }, cost, 1)
        }
        // For each row there are up to two loops over the planes.
        Kernel::Piles(_) => {
            let rows = shape.rows.min(256);
            slowed(Shape { rows, ..simplest(shape) }, 16 * u64::from(planes), 1)
        }
        Kernel::Runs(rule, turn) => {
            let sums = RunSums::new(rule, *turn);
            let (rows, workgroup) = (sums.tile_rows(), shape.workgroup.min(64));
            let grain = Grain { rows, ..shape.grain };
            slowed(
                Shape { rows, workgroup, invocations: 0, grain, ..simplest(shape) },
                sums.cost(),
                sums.reach(),
            )
        }
    };
    let shapes = turns.iter().map(for_turn);
    let simplicity = |it: &Shape| (it.halo == shape.halo, it.depth, it.words, it.rows);
    shapes.min_by_key(simplicity).expect("a rule has a turn")
}

/// One generation of one texel, with no help from other invocations.
fn simplest(shape: Shape) -> Shape {
    Shape { halo: Halo::Overlap, words: 4, depth: 1, unroll: 2, prefetch: false, ..shape }
}

/// The draws cost far more than the loads, and a pass of one generation needs none for a halo.
fn for_chance(shape: Shape, circuit: &Circuit) -> Shape {
    // Each draw of a row is a loop of up to 7 rounds, and a software driver allows 65,535 in all.
    let (draws, mut shape) = (circuit.draws.len(), simplest(shape));
    shape.rows = shape.rows.min(4096 / draws as u32);
    slowed(shape, (4 * draws + circuit.operations() / LIFE_OPERATIONS) as u64, 1)
}

/// What a stage of Life carries, in halves of a word for each word of cells.
const CARRIED: usize = 10;

/// A larger circuit gets fewer stages, which bounds the kernel's registers and its compile time.
fn for_circuit(mut shape: Shape, circuit: &Circuit, planes: u32) -> Shape {
    let (operations, carried) = (circuit.operations(), carried_halves(circuit));
    let fits_a_stack =
        planes <= 2 && circuit.reach == 1 && !circuit.reads_parities && carried <= 2 * CARRIED;
    match shape.halo {
        Halo::Stack if !fits_a_stack => {
            shape = Shape { halo: Halo::Overlap, depth: 4, unroll: 2, ..shape }
        }
        Halo::Shuffle { .. } if circuit.reach > 1 => shape.halo = Halo::Overlap,
        Halo::Stack | Halo::Shuffle { .. } | Halo::Overlap => {}
    }
    if shape.halo != Halo::Stack {
        shape = match shape.spills_cheaply {
            true => within_a_cache(shape, operations, carried),
            false => within_registers(shape, operations, carried),
        };
        // Only a pass of even length leaves a blinker as it was, and so lets it sleep.
        if shape.depth > 1 {
            shape.depth = (shape.depth.min(MAX_DEPTH / circuit.reach as u32) / 2 * 2).max(2);
        }
    }
    slowed(shape, (operations / (4 * LIFE_OPERATIONS)).max(1) as u64, circuit.reach as u32)
}

/// On a software driver a pass's texture accesses cost as much as a dozen generations of Life, so
/// it is made as deep as the processor's cache of instructions allows.
fn within_a_cache(mut shape: Shape, operations: usize, carried: usize) -> Shape {
    const LONG: usize = 3 * LIFE_OPERATIONS;
    /// In all the stages of one word.
    const MOST_OPERATIONS: usize = 4800;
    const MOST_CARRIED: usize = 512;
    let depth = (MOST_OPERATIONS / operations.max(1)).min(MOST_CARRIED / carried.max(1));
    shape.depth = shape.depth.min(depth.max(2) as u32);
    if operations > LONG {
        shape = Shape { words: 4, unroll: 2, ..shape };
    }
    shape
}

/// A real GPU has at most 256 registers for an invocation, and a shape's depth fills them with Life.
fn within_registers(mut shape: Shape, operations: usize, carried: usize) -> Shape {
    const LONG: usize = 192;
    let depth = shape.depth as usize;
    let fitting = (depth * CARRIED / carried.max(CARRIED)).min(depth * LONG / operations.max(LONG));
    shape.depth = shape.depth.min(fitting.max(2) as u32);
    if carried > 3 * CARRIED / 2 {
        shape = Shape { words: 4, prefetch: false, ..shape };
    }
    if carried > 5 * CARRIED / 2 {
        shape = simplest(shape);
    }
    shape
}

/// What a stage carries from round to round, in halves of a word for each word of cells.
fn carried_halves(circuit: &Circuit) -> usize {
    // A row of a plane is carried from when it is fed until its last use.
    let mut rounds = vec![[0; 2]; circuit.inputs()];
    for gate in &circuit.gates {
        if let Gate::Plane { row, plane } = *gate {
            let above = 2 * circuit.reach + 1 - row as usize;
            let kept = &mut rounds[usize::from(plane)][above % 2];
            *kept = (above / 2).max(*kept);
        }
    }
    // Most cells to the left and right are other words' own, which are carried anyway.
    let halves = |(_, source): (usize, usize)| match circuit.gates[source] {
        Gate::Shift { .. } => 1,
        _ => 2,
    };
    2 * rounds.as_flattened().iter().sum::<usize>() + circuit.delays().map(halves).sum::<usize>()
}

/// For a kernel that takes `cost` times as long as Life's, and reaches `reach` times as far.
fn slowed(shape: Shape, cost: u64, reach: u32) -> Shape {
    let lead = shape.grain.lead / reach;
    let grain = Grain {
        lead,
        lease: (shape.grain.lease / reach).max(shape.depth + 2 * lead),
        watch_updates: shape.grain.watch_updates / cost,
        ..shape.grain
    };
    Shape { dispatch_updates: (shape.dispatch_updates / cost).max(1), grain, ..shape }
}
