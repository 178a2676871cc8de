//! The dense rectangle that an engine steps.

use std::ops::Range;

use super::{Cells, Edges, Region, Size, Soup, Topology, edges};
use crate::error::{Error, Result};
use crate::rule::{CellKind, Rule, sandpile};

/// What an engine must know to step its cells. A bounded board is one arena. An endless one has
/// its populated parts laid out in one, with room around each.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena {
    pub size: Size,
    pub rule: Rule,
    pub edges: Edges,
}

impl Arena {
    pub fn topology(&self) -> Topology {
        Topology::Bounded { size: self.size, edges: self.edges }
    }

    /// The memory that it takes as [`Cells`].
    pub fn bytes(&self) -> u64 {
        8 * u64::from(self.size.width.div_ceil(64) * self.rule.planes())
            * u64::from(self.size.height)
    }

    /// The cells of row `y` that can hold life: all of them, except in a dish.
    pub fn span(&self, y: u32) -> Range<u32> {
        match self.edges {
            Edges::Dish => edges::dish_span(self.size, self.rule.lattice(), y),
            Edges::Dead | Edges::Wrap | Edges::Twisted(_) => 0..self.size.width,
        }
    }

    /// The [`span`](Self::span) of each row, from the top.
    pub fn spans(&self) -> impl Iterator<Item = Range<u32>> {
        (0..self.size.height).map(|y| self.span(y))
    }

    /// Kills what lies outside the dish in `cells`, whose top left is at (`x`, `y`).
    pub fn clip(&self, cells: &mut Cells, x: u32, y: u32) {
        if !self.edges.is_masked() {
            return;
        }
        let size = cells.size();
        for row in 0..size.height {
            let span = self.span(y + row);
            let local = |column: u32| column.saturating_sub(x).min(size.width);
            cells.fill(0..local(span.start), row, 0);
            cells.fill(local(span.end)..size.width, row, 0);
        }
    }

    /// Whether an engine for these edges can go over to those of `new`, and to its rule's reach.
    /// One for twisted edges has a halo for both.
    pub fn can_become(&self, new: &Self) -> bool {
        match (self.edges.twist(), new.edges.twist()) {
            (Some(_), Some(_)) => self.rule.reach() == new.rule.reach(),
            (None, None) => Self::keeps_halo(&self.rule, &new.rule),
            (Some(_), None) | (None, Some(_)) => false,
        }
    }

    /// Whether the rows that a GPU's slabs share for the `old` rule serve the `new` one. They are
    /// its reach, and at least 16.
    pub fn keeps_halo(old: &Rule, new: &Rule) -> bool {
        new.reach() <= old.reach().max(16)
    }

    /// Refuses a size or edges that the rule is not defined on.
    pub fn check(&self) -> Result<()> {
        if let Some(twist) = self.edges.twist() {
            twist.check(self.size, &self.rule)?;
        }
        let (size, least) = (self.size, self.rule.least_side());
        if size.holds(Size::new(least, least)) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "{} needs a board of at least {least} × {least} cells, but this one is {size}",
            self.rule.family()
        )))
    }

    /// A region of `soup` as it lies in this arena.
    pub fn soup(&self, soup: Soup, region: Region) -> Result<Cells> {
        let mut cells = match self.rule.kind() {
            CellKind::Grains => {
                let most = 2 * sandpile::threshold(self.rule.lattice()) as u8;
                soup.shared_out(region, &Vec::from_iter(1..=most))?
            }
            CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy => {
                soup.read_mixed(region, self.rule.states())?
            }
        };
        self.clip(&mut cells, region.x, region.y);
        cells.with_planes(self.rule.planes())
    }
}
