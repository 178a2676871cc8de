//! Random boards for property tests.

use proptest::prelude::*;

use super::{Arena, Cells, Edges, groups};
use crate::rule::{Rule, entropy::Cell, sandpile};

pub fn edges() -> impl Strategy<Value = Edges> {
    prop::sample::select(&Edges::ALL[..])
}

/// Cells for `arena`. In the Life family about 40% are alive, 40% dead, and the rest in any state.
pub fn random_cells(arena: &Arena, seed: u64) -> Cells {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (most_groups, grouped) = (rng.u32(1..40), rng.f32());
    let mut group = 0;
    let mut state = || match (&arena.rule, rng.u8(0..5)) {
        (Rule::Life(_) | Rule::Ranged(_) | Rule::Marked(_), 0 | 1) => 0,
        (Rule::Life(_) | Rule::Ranged(_) | Rule::Marked(_), 2 | 3) => 1,
        (
            Rule::Life(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Table(_) | Rule::Program(_),
            _,
        ) => rng.u16(0..arena.rule.states()).into(),
        (Rule::Sandpile(_), 0) if seed.is_multiple_of(2) => {
            (sandpile::MAX_GRAINS >> rng.u8(..32)).into()
        }
        (Rule::Sandpile(_), _) => rng.u64(..8),
        (Rule::Entropy(_), draw) => {
            if draw < 2 {
                group = if rng.f32() < grouped { rng.u32(1..=most_groups) } else { 0 };
            }
            let alive = if group == 0 { rng.u8(..5) < 2 } else { group % 3 == 0 };
            let entropy = if rng.u8(..50) == 0 { rng.u8(253..) } else { rng.u8(..4) };
            Cell { alive, entropy, group }.into()
        }
    };
    let mut cells =
        Cells::from_rows(arena.size, arena.rule.planes(), |_, row| row.fill_with(&mut state))
            .unwrap();
    arena.clip(&mut cells, 0, 0);
    if arena.rule.kind().has_groups() {
        groups::renumber(&mut cells).unwrap();
    }
    cells
}
