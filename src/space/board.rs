//! A board at rest, as files, checkpoints and the clipboard hold it.

use super::{Arena, BigRect, CellMap, Pattern, Rect, Soup, Topology, World};
use crate::big::Big;
use crate::error::Result;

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
    pub generation: Big,
    pub notes: Notes,
    /// The window's camera and theme. Only the window looks inside.
    pub view: Option<serde_json::Value>,
}

impl Header {
    /// At generation 0.
    pub fn new(world: World) -> Self {
        Self { world, generation: Big::ZERO, notes: Notes::default(), view: None }
    }

    /// The whole of each bounded axis, and the cells' share of each endless one.
    pub fn frame(&self, cells: &dyn CellMap) -> Result<Rect> {
        let topology = self.world.topology;
        let part = if topology.is_endless() { cells.bounding_box()? } else { None };
        Ok(topology.frame(part))
    }

    /// The same, however far the cells reach.
    pub fn exact_frame(&self, cells: &dyn CellMap) -> Result<BigRect> {
        let tree = cells.tree()?.filter(|_| self.world.topology == Topology::Plane);
        let bounds = tree.and_then(|tree| tree.bounds().cloned());
        bounds.map_or_else(|| self.frame(cells).map(BigRect::from), Ok)
    }

    /// The generation as an arena's engine counts it: itself if that leaves room to step in 64
    /// bits, and else a small number at the same phase of the rule.
    pub fn clock(&self) -> u64 {
        let small = self.generation.to_u64().filter(|&generation: &u64| generation < 1 << 63);
        let phase = || &self.generation % self.world.stepping_rule().period();
        small.unwrap_or_else(|| phase().saturating_u64())
    }
}

/// Cheap to clone. The pattern is one that the world has [adopted](World::adopt).
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub header: Header,
    pub pattern: Pattern,
}

impl Board {
    pub fn empty(world: World) -> Self {
        Self { pattern: Pattern::empty(world.rule.kind()), header: Header::new(world) }
    }

    /// A soup that fills a bounded board.
    pub fn soup(arena: Arena, soup: Soup) -> Self {
        Self { header: Header::new(arena.clone().into()), pattern: Pattern::soup(soup, arena) }
    }

    /// As [`Header::frame`], but at once: a soup is taken to fill its rectangle.
    pub fn frame(&self) -> Rect {
        self.header.world.topology.frame(self.pattern.extent())
    }

    /// The same, however far the cells reach.
    pub fn exact_frame(&self) -> Result<BigRect> {
        match self.pattern.unshifted_tree() {
            Some(_) => self.header.exact_frame(&self.pattern),
            None => Ok(self.frame().into()),
        }
    }

    /// What `world` can hold of `pattern`, at generation 0.
    pub fn new(world: World, pattern: &Pattern) -> Result<Self> {
        Ok(Self { pattern: world.adopt(pattern)?, header: Header::new(world) })
    }
}
