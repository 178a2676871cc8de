//! A board at rest, as files, checkpoints and the clipboard hold it.

use super::{Arena, CellMap, Pattern, Rect, Soup, World};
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
    pub generation: u64,
    pub notes: Notes,
    /// The window's camera and theme. Only the window looks inside.
    pub view: Option<serde_json::Value>,
}

impl Header {
    /// At generation 0.
    pub fn new(world: World) -> Self {
        Self { world, generation: 0, notes: Notes::default(), view: None }
    }

    /// The whole of each bounded axis, and the cells' share of each endless one.
    pub fn frame(&self, cells: &dyn CellMap) -> Result<Rect> {
        let topology = self.world.topology;
        let part = if topology.is_endless() { cells.bounding_box()? } else { None };
        Ok(topology.frame(part))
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

    /// What `world` can hold of `pattern`, at generation 0.
    pub fn new(world: World, pattern: &Pattern) -> Result<Self> {
        Ok(Self { pattern: world.adopt(pattern)?, header: Header::new(world) })
    }
}
