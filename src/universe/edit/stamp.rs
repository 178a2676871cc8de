//! Stamps, and how their cells meet those of the board.

use crate::error::{Error, Result};
use crate::rule::{CellKind, entropy, sandpile};
use crate::space::{Axis, CellMap, Cells, Pattern, Rect, TILE, World, tiles};

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// Of any kind, and in the place where it is to go.
    pub pattern: Pattern,
    pub blend: Blend,
    /// Whether what reaches past a seam comes round on the other side.
    pub wraps: bool,
}

/// Snapshots hold the names of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Blend {
    /// The stamp's dead cells leave the board as it is.
    Over,
    /// All of the stamp's bounding box replaces what is under it.
    Copy,
    /// As `Over`, but a cell that both have dies.
    Xor,
    /// In the stamp's bounding box, the board keeps only the cells that the stamp has too.
    And,
    /// The stamp is a stencil, through which this state is painted.
    Paint(u8),
    /// The stamp is a stencil, through which each cell of a sandpile gets this many more grains.
    Pour(u32),
}

impl Blend {
    /// Whether the board can change where the stamp is empty.
    pub(super) fn kills_under_gaps(self) -> bool {
        matches!(self, Self::Copy | Self::And)
    }
}

impl Stamp {
    /// For cells that have been moved, with the `frame` that holds them. Also gives where that
    /// lands, unless it is across a seam. It refuses to lose any off the board.
    pub fn landing(pattern: Pattern, frame: Rect, world: &World) -> Result<(Self, Option<Rect>)> {
        let topology = world.topology;
        // A frame that is longer than the way round would land on itself.
        let fits_round = |axis: Axis| {
            topology.circumference(axis).is_none_or(|round| frame.side(axis) <= round.into())
        };
        let wraps = Axis::BOTH.into_iter().all(fits_round);
        let within = if wraps { Some(frame) } else { frame.intersection(topology.rect()) };
        let mut kept = 0;
        for tile in tiles(within.map_or(Ok(Vec::new()), |it| pattern.occupied(it))?, TILE) {
            for (part, shift) in topology.locate_rect(tile) {
                let mut cells = pattern.read(part)?;
                world.clip(&mut cells, (part + shift).corner());
                kept += cells.population();
            }
        }
        if kept < pattern.count()? {
            return Err(Error::Usage(
                "that would take cells off the board, so they were not put there".into(),
            ));
        }
        let mut parts = within.into_iter().flat_map(|it| topology.locate_rect(it));
        let landed = parts.next().filter(|_| parts.next().is_none());
        Ok((Self { pattern, blend: Blend::Over, wraps }, landed.map(|(part, shift)| part + shift)))
    }

    /// What becomes of the `old` cells of `kind` that `rect` of the pattern lands on. Under
    /// Entropy, those that are covered leave their groups.
    pub(super) fn onto(&self, old: &Cells, kind: CellKind, rect: Rect) -> Result<Cells> {
        let top = self.pattern.read(rect)?;
        let (top, paint) = match self.blend {
            Blend::Pour(grains) => match kind {
                CellKind::Grains => return poured(old, &top, grains),
                CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy => (top, Some(1)),
            },
            Blend::Paint(state) => (top, Some(u16::from(state).min(kind.states() - 1))),
            Blend::Over | Blend::Copy | Blend::Xor | Blend::And => {
                let top = top.converted(self.pattern.kind(), kind)?;
                (if kind.has_groups() { top.with_planes(entropy::LONE_PLANES)? } else { top }, None)
            }
        };
        let (mut new, stencil) = (old.clone(), top.silhouette()?);
        let under = old.silhouette()?;
        for (y, plane) in
            (0..old.size().height).flat_map(|y| (0..old.planes()).map(move |p| (y, p)))
        {
            for (index, (word, mask)) in
                new.row_mut(plane, y).iter_mut().zip(stencil.row(0, y)).enumerate()
            {
                let bits = match paint {
                    Some(state) => (u64::from(state) >> plane & 1) * mask,
                    None if plane < top.planes() => top.row(plane, y)[index],
                    None => 0,
                };
                *word = match self.blend {
                    Blend::Over | Blend::Paint(_) | Blend::Pour(_) => *word & !mask | bits,
                    Blend::Copy => bits,
                    Blend::Xor => *word & !mask | bits & !under.row(0, y)[index],
                    Blend::And => *word & mask,
                };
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
