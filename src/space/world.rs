//! A rule on a topology.

use super::{
    Arena, Axis, CellMap, Cells, Pattern, PatternBuilder, Point, Rect, Topology, each_tile,
};
use crate::error::{Error, Result};
use crate::rule::Rule;

/// All that decides what becomes of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub rule: Rule,
    pub topology: Topology,
}

impl From<Arena> for World {
    fn from(arena: Arena) -> Self {
        Self { topology: arena.topology(), rule: arena.rule }
    }
}

impl World {
    pub fn plane(rule: Rule) -> Self {
        Self { rule, topology: Topology::Plane }
    }

    /// The whole board as an engine would hold it; `None` if it is endless.
    pub fn arena(&self) -> Option<Arena> {
        match self.topology {
            Topology::Plane | Topology::Tube { .. } => None,
            Topology::Bounded { size, edges } => {
                Some(Arena { size, rule: self.rule.clone(), edges })
            }
        }
    }

    /// The arena, if some cells of its rectangle cannot hold life.
    fn masked_arena(&self) -> Option<Arena> {
        self.arena().filter(|arena| arena.edges.is_masked())
    }

    /// Whether `point` is a cell that can hold life.
    pub fn contains(&self, point: Point) -> bool {
        let in_mask = |arena: Arena| arena.span(point.y as u32).contains(&(point.x as u32));
        self.topology.rect().contains(point) && self.masked_arena().is_none_or(in_mask)
    }

    /// Refuses bounds that the rule is not defined on.
    pub fn check(&self) -> Result<()> {
        if let Some(arena) = self.arena() {
            return arena.check();
        }
        let least = self.rule.least_side();
        if Axis::BOTH.into_iter().filter_map(|axis| self.topology.side(axis)).all(|s| s >= least) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "{} needs a board of at least {least} × {least} cells, but this one is {}",
            self.rule.family(),
            self.topology
        )))
    }

    /// Whether the first generation would have endlessly many cells. Such a board can be
    /// described and converted, but not stepped.
    pub fn overflows(&self) -> bool {
        self.topology.is_endless() && self.stepping_rule().fills_empty_space()
    }

    /// The rule that the stored cells follow. On an endless board whose empty space comes alive,
    /// those are the cells that differ from the background.
    pub fn stepping_rule(&self) -> Rule {
        let has_background = self.topology.is_endless() && self.rule.fills_empty_space();
        has_background
            .then(|| self.rule.against_background())
            .flatten()
            .unwrap_or_else(|| self.rule.clone())
    }

    /// Whether every board of the `old` world is one of this world too, cell for cell, in the same
    /// family and the same rectangle.
    pub fn keeps_cells_of(&self, old: &Self) -> bool {
        let same_shape = match (self.arena(), old.arena()) {
            (Some(new), Some(old)) => {
                let same_mask = (new.edges, new.rule.lattice()) == (old.edges, old.rule.lattice());
                new.size == old.size
                    && old.can_become(&new)
                    && (same_mask || !new.edges.is_masked())
            }
            _ => self.topology == old.topology,
        };
        same_shape && self.rule.is_same_family(&old.rule) && self.rule.kind() == old.rule.kind()
    }

    /// Kills what lies outside the dish in `cells`, which lie on the board from `corner` on.
    pub fn clip(&self, cells: &mut Cells, corner: Point) {
        if let Some(arena) = self.masked_arena() {
            arena.clip(cells, corner.x as u32, corner.y as u32);
        }
    }

    /// `pattern` as this world can hold it: in the rule's kind of cell, and without what lies off
    /// the board or outside the dish.
    pub fn adopt(&self, pattern: &Pattern) -> Result<Pattern> {
        let (from, to, board) = (pattern.kind(), self.rule.kind(), self.topology.rect());
        let is_own_soup =
            pattern.as_soup().is_some_and(|(_, its)| Some(its) == self.arena().as_ref());
        let is_inside = pattern.extent().is_none_or(|extent: Rect| board.holds(extent));
        if is_own_soup || from == to && is_inside && self.masked_arena().is_none() {
            return Ok(pattern.clone());
        }
        let keeps_states = to.beyond_a_byte().is_none() && from.marks().or(to.marks()).is_none();
        if keeps_states
            && self.masked_arena().is_none()
            && let Some(tree) = pattern.tree()?
        {
            let tree = if is_inside { tree } else { tree.within(board)? };
            return tree.with_states(to.states()).map(Pattern::from);
        }
        let mut adopted = PatternBuilder::new(to);
        each_tile(pattern, board, |corner, cells| {
            let mut cells = cells.converted(from, to)?;
            self.clip(&mut cells, corner);
            adopted.add(corner, cells)
        })?;
        adopted.finish().renumbered()
    }
}
