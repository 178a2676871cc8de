//! What Life costs in each shape for a discrete GPU, from the counts of AMD's shader compiler.
//! `docs/performance.md` says how they are taken.

use serde::Serialize;
use wgpu::DeviceType;

use super::shape::{Halo, Shape};
use crate::rule::Transition;
use crate::rule::circuit::{Circuit, Effort, Target};

/// For RDNA 2 and a torus: each shape's registers, and the instructions in a turn of its loop.
const COUNTED: [(&str, u32, u32); 9] = [
    ("overlap 4×2×4", 112, 870),
    ("overlap 4×4×4", 168, 1586),
    ("overlap 4×6×4", 216, 2312),
    ("overlap 8×4×4", 256, 2739),
    ("shuffle/32 4×4×4", 136, 1483),
    ("shuffle/32 4×8×4", 216, 2842),
    ("shuffle/32 8×4×4", 248, 2609),
    ("stack 4×16×4", 72, 419),
    ("stack 4×16×8", 120, 753),
];

pub struct Counts {
    pub shape: Shape,
    pub registers: u32,
    instructions: u32,
}

/// The work of a pass, for each 32 useful cell updates.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    pub invocations: u32,
    /// The circuit's gates.
    pub operations: f64,
    pub instructions: f64,
    pub shuffles: f64,
    /// Asked of the textures, whether or not a cache has them.
    pub bytes: f64,
}

impl Counts {
    pub fn all() -> Vec<Self> {
        let counts = |shape: Shape| {
            let counted = COUNTED.iter().find(|(name, ..)| *name == shape.name());
            let &(_, registers, instructions) = counted.expect("every shape has been counted");
            Self { shape, registers, instructions }
        };
        Shape::candidates(DeviceType::DiscreteGpu).into_iter().map(counts).collect()
    }

    /// On a square board, as one dispatch of about `invocations`. Halos, ghosts, idle invocations and
    /// the rows that warm a tile up are all counted as cost.
    pub fn cost(&self, side: u32, invocations: u32) -> Cost {
        let (shape, texels) = (Shape { invocations, ..self.shape }, side / 128);
        let tile_rows = shape.tile_rows(texels, side, shape.depth);
        let tiles = (texels / shape.texels() + 2 * shape.ghosts()) * side.div_ceil(tile_rows);
        let (workgroups, rows, stages_in_a_turn) = match shape.halo {
            Halo::Stack => (tiles, shape.unroll, 1),
            Halo::Overlap | Halo::Shuffle { .. } => {
                let rows = (tile_rows + 2 * shape.depth).next_multiple_of(shape.unroll);
                (tiles.div_ceil(shape.workgroup_tiles()), rows, shape.depth)
            }
        };
        let invocations = workgroups * shape.workgroup;
        // How often one invocation steps one row, for each useful word.
        let steps = f64::from(invocations) * f64::from(rows) / f64::from(side / 32 * side);
        let halos = u32::from(shape.has_halo_word());
        let life = Circuit::of(&Transition::life(), 2, Target::TwoInputs, Effort::Quick);
        let loaded = steps * f64::from(16 * (shape.texels() + 2 * halos));
        Cost {
            invocations,
            operations: steps * f64::from(shape.words + halos) * life.operations() as f64 / 2.0,
            instructions: steps * f64::from(self.instructions)
                / f64::from(shape.unroll * stages_in_a_turn),
            shuffles: steps * f64::from(shape.ghosts()),
            // Only the board's own texels are stored, each once.
            bytes: (loaded + 4.0) / f64::from(shape.depth),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_wastes_least_on_a_small_board() {
        let cost = |counts: &Counts| counts.cost(4096, 1 << 14).instructions;
        let best = Counts::all().into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap();
        assert_eq!(best.shape.halo, Halo::Stack);
        // Nine tiles of 512 rows cover 4096, and five words of 17.5 gates make four.
        assert_eq!(best.cost(4096, 1 << 14).operations, 9.0 / 8.0 * 17.5 * 5.0 / 4.0);
    }
}
