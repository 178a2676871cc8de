//! How a stamp's cells meet those of the board.

use crate::error::Result;
use crate::rule::{Rule, entropy, sandpile};
use crate::space::{Cells, Region, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// The stamp's dead cells leave the board as it is.
    Over,
    /// The stamp is a stencil, through which this state is painted.
    Paint(u8),
    /// The stamp is a stencil, through which each cell of a sandpile gets this many more grains.
    Pour(u32),
}

impl Blend {
    /// What becomes of the cells in `region` of the board. Under Entropy, those that are covered
    /// leave their groups.
    pub(super) fn apply(
        self,
        world: &World,
        old: &Cells,
        top: Cells,
        region: Region,
    ) -> Result<Cells> {
        let (top, paint) = match (self, &world.rule) {
            (Self::Pour(grains), Rule::Sandpile(_)) => return poured(old, &top, grains),
            (Self::Pour(_), _) => (top, Some(1)),
            (Self::Paint(state), rule) => (top, Some(u16::from(state).min(rule.states() - 1))),
            (Self::Over, rule) => {
                let top = world.adopt(top, region.x, region.y)?;
                let is_entropy = matches!(rule, Rule::Entropy(_));
                (if is_entropy { top.with_planes(entropy::LONE_PLANES)? } else { top }, None)
            }
        };
        let (mut new, stencil) = (old.clone(), top.silhouette()?);
        for (y, plane) in
            (0..region.size.height).flat_map(|y| (0..old.planes()).map(move |p| (y, p)))
        {
            for (index, (word, mask)) in
                new.row_mut(plane, y).iter_mut().zip(stencil.row(0, y)).enumerate()
            {
                let bits = match paint {
                    Some(state) => (u64::from(state) >> plane & 1) * mask,
                    None if plane < top.planes() => top.row(plane, y)[index],
                    None => 0,
                };
                *word = *word & !mask | bits;
            }
        }
        Ok(new)
    }
}

/// A pile stops growing at the most that a board may start with.
fn poured(old: &Cells, stencil: &Cells, grains: u32) -> Result<Cells> {
    Cells::from_rows(old.size(), old.planes(), |y, piles| {
        old.unpack_wide_row(y, piles);
        for (_, pile) in (0..).zip(piles).filter(|&(x, _)| stencil.get(x, y) != 0) {
            *pile += u64::from(sandpile::MAX_GRAINS).saturating_sub(*pile).min(grains.into());
        }
    })
}
