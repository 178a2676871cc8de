//! Random boards for property tests.

use proptest::prelude::*;

use super::{Cells, Edges, World};

pub fn edges() -> impl Strategy<Value = Edges> {
    prop::sample::select(&Edges::ALL[..])
}

/// Cells for `world`: about 40% alive, 40% dead, and the rest in any state.
pub fn random_cells(world: &World, seed: u64) -> Cells {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cells = Cells::new(world.size, world.rule.planes()).unwrap();
    let mut row = vec![0; world.size.width as usize];
    for y in 0..world.size.height {
        row.fill_with(|| match rng.u8(0..5) {
            0 | 1 => 0,
            2 | 3 => 1,
            _ => rng.u16(0..world.rule.states()) as u8,
        });
        cells.pack_row(y, &row);
    }
    world.clip(&mut cells, 0, 0);
    cells
}
