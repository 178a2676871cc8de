//! Packed cells and what surrounds them: size, edges, soups and regions.

mod cells;
mod edges;
mod geometry;
pub mod groups;
mod lineage;
pub mod memory;
pub mod shade;
mod soup;
mod source;
#[cfg(test)]
pub mod strategy;
#[cfg(test)]
mod tests;

pub use cells::Cells;
pub use edges::Edges;
pub use geometry::{MAX_SIDE, Region, Size, cut};
pub use lineage::Lineage;
pub use soup::Soup;
pub use source::{Placed, Source};

use crate::error::{Error, Result};
use crate::rule::{Rule, entropy, sandpile};

/// What an engine must know to step a board.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub size: Size,
    pub rule: Rule,
    pub edges: Edges,
}

impl World {
    /// The memory that the board takes as [`Cells`].
    pub fn bytes(&self) -> u64 {
        8 * u64::from(self.size.width.div_ceil(64) * self.rule.planes())
            * u64::from(self.size.height)
    }

    /// The cells of row `y` that can hold life: all of them, except in a dish.
    pub fn span(&self, y: u32) -> std::ops::Range<u32> {
        match self.edges {
            Edges::Dish => edges::dish_span(self.size, self.rule.lattice(), y),
            Edges::Dead | Edges::Wrap => 0..self.size.width,
        }
    }

    /// The [`span`](Self::span) of each row, from the top.
    pub fn spans(&self) -> impl Iterator<Item = std::ops::Range<u32>> {
        (0..self.size.height).map(|y| self.span(y))
    }

    /// Kills what lies outside the dish in `cells`, whose top left is at (`x`, `y`) on the board.
    /// Returns how many cells that was.
    pub fn clip(&self, cells: &mut Cells, x: u32, y: u32) -> u64 {
        if self.edges != Edges::Dish {
            return 0;
        }
        let (before, size) = (cells.population(), cells.size());
        for row in 0..size.height {
            let span = self.span(y + row);
            let local = |column: u32| column.saturating_sub(x).min(size.width);
            cells.fill(0..local(span.start), row, 0);
            cells.fill(local(span.end)..size.width, row, 0);
        }
        before - cells.population()
    }

    /// Refuses a board that its rule is not defined on.
    pub fn check(&self) -> Result<()> {
        let (size, least) = (self.size, Size::new(entropy::LEAST_SIDE, entropy::LEAST_SIDE));
        match matches!(self.rule, Rule::Entropy(_)) && !size.holds(least) {
            true => Err(Error::Usage(format!(
                "Entropy needs a board of at least {least} cells, but this one is {size}"
            ))),
            false => Ok(()),
        }
    }

    /// `cells` of any family, made fit to be written at (`x`, `y`): in the rule's planes, without
    /// states that the rule lacks, and clipped to the dish. Another family sees of an Entropy
    /// board what is alive, and of a sandpile which cells have grains.
    pub fn adopt(&self, cells: Cells, x: u32, y: u32) -> Result<Cells> {
        let mut cells = match cells.planes() {
            planes @ (entropy::PLANES | sandpile::PLANES) if planes == self.rule.planes() => cells,
            entropy::PLANES => cells.with_planes(1)?,
            sandpile::PLANES => cells.silhouette()?,
            _ => {
                let mut cells = cells;
                cells.limit_states(self.rule.states());
                cells
            }
        };
        self.clip(&mut cells, x, y);
        cells.with_planes(self.rule.planes())
    }

    /// How many of `cells`, which suit the rule, are populated. Under Entropy that is the live
    /// ones, as a dead cell keeps its entropy and its group.
    pub fn population(&self, cells: &Cells) -> u64 {
        if !matches!(self.rule, Rule::Entropy(_)) {
            return cells.population();
        }
        let alive = (0..cells.size().height).flat_map(|y| cells.row(0, y));
        alive.map(|word| u64::from(word.count_ones())).sum()
    }

    /// A region of `soup` as it lies on this board.
    pub fn soup(&self, soup: Soup, region: Region) -> Result<Cells> {
        let cells = match self.rule {
            Rule::Sandpile(lattice) => soup.grains(region, 2 * sandpile::threshold(lattice))?,
            Rule::Life(_) | Rule::Entropy(_) => soup.read(region)?,
        };
        self.adopt(cells, region.x, region.y)
    }
}

/// The words that came with a pattern. They are untrusted text: show them through
/// [`printable`](crate::error::printable).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    /// One line each.
    pub comments: Vec<String>,
}

/// Everything about a board but its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub world: World,
    pub generation: u64,
    /// For x and y: `None` where the board's size is its bounds. Where the pattern lies on an
    /// endless axis instead, the coordinate there of the board's first column or row.
    pub endless: [Option<i64>; 2],
    pub notes: Notes,
    /// The window's camera and theme. Only the window looks inside.
    pub view: Option<serde_json::Value>,
}

impl Header {
    /// A bounded board at generation 0.
    pub fn new(world: World) -> Self {
        Self { world, generation: 0, endless: [None; 2], notes: Notes::default(), view: None }
    }

    pub fn is_endless(&self) -> bool {
        self.endless != [None; 2]
    }

    /// Describes the same pattern on a board of another size, on which its cells lie `shift` further.
    pub fn reframe(&mut self, size: Size, shift: [i64; 2]) {
        self.world.size = size;
        self.endless = [0, 1].map(|axis| self.endless[axis].map(|first| first - shift[axis]));
    }

    /// The top left cell in Golly's coordinates, where a bounded axis is centred on 0.
    pub fn origin(&self) -> [i64; 2] {
        let sides = self.world.size.sides();
        [0, 1].map(|axis| self.endless[axis].unwrap_or(-i64::from(sides[axis] / 2)))
    }
}

/// A whole board in memory. The cells have the header's size and its rule's planes and states.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub header: Header,
    pub cells: Cells,
}
