//! A rule on a topology.

use super::{
    Arena, Axis, B0Reading, CellMap, Cells, Offset, Pattern, PatternBuilder, Point, Rect, Topology,
    each_tile,
};
use crate::error::{Error, Result};
use crate::rule::{Lattice, Rule};

/// All that decides what becomes of a pattern.
#[derive(Clone, Debug)]
pub struct World {
    pub rule: Rule,
    pub topology: Topology,
    /// A board has a reading under any rule, so that it has one if its rule comes to have `B0`.
    b0: B0Reading,
}

/// A reading of `B0` that the rule makes no use of decides nothing, and no file keeps it.
impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, self.topology) == (&other.rule, other.topology)
            && (self.b0 == other.b0 || !self.has_background())
    }
}

impl From<Arena> for World {
    fn from(arena: Arena) -> Self {
        let topology = arena.topology();
        Self::new(arena.rule, topology)
    }
}

impl World {
    /// `B0` is literal within bounds. An endless board can only keep it against the background.
    pub fn new(rule: Rule, topology: Topology) -> Self {
        let b0 = if topology.is_endless() { B0Reading::Background } else { B0Reading::Literal };
        Self { rule, topology, b0 }
    }

    pub fn plane(rule: Rule) -> Self {
        Self::new(rule, Topology::Plane)
    }

    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The world keeps its reading of `B0`, unless that is literal and `topology` is endless.
    pub fn with_topology(self, topology: Topology) -> Self {
        let b0 = self.b0;
        Self { topology, ..self }.with_b0(b0)
    }

    /// An endless board stays against the background. [`asking_b0`](Self::asking_b0) says so.
    pub fn with_b0(self, b0: B0Reading) -> Self {
        Self { b0: if self.topology.is_endless() { B0Reading::Background } else { b0 }, ..self }
    }

    /// With the reading that a user asks for. Refused if the rule has `B0` and cannot be read so.
    pub fn asking_b0(self, b0: B0Reading) -> Result<Self> {
        let world = self.with_b0(b0);
        if world.b0_in_effect().is_none_or(|in_effect: B0Reading| in_effect == b0) {
            return Ok(world);
        }
        let rule = &world.rule;
        Err(Error::Usage(match b0 {
            B0Reading::Literal => {
                format!("read literally, {rule} would fill an endless board; give it bounds")
            }
            B0Reading::Background => {
                format!("{rule} has no background to keep cells against, so its B0 is literal")
            }
        }))
    }

    /// The reading that the board has, whether or not its rule has `B0`.
    pub fn b0(&self) -> B0Reading {
        self.b0
    }

    /// The reading that the cells follow; `None` if empty space stays empty.
    pub fn b0_in_effect(&self) -> Option<B0Reading> {
        let reading = || if self.has_background() { self.b0 } else { B0Reading::Literal };
        self.rule.fills_empty_space().then(reading)
    }

    /// Whether the rule has `B0`, and can be read in either way.
    pub fn has_background(&self) -> bool {
        self.rule.fills_empty_space() && self.rule.against_background().is_some()
    }

    /// Whether `B0` is read literally, where Golly would keep it against the background.
    pub fn is_literal_by_choice(&self) -> bool {
        self.b0 == B0Reading::Literal && self.has_background()
    }

    /// The warning for a board that had bounds in the `old` world, if losing them has changed what
    /// its cells mean.
    pub fn change_of_meaning(&self, old: &Self) -> Option<String> {
        (old.is_literal_by_choice() && self.topology.is_endless()).then(|| {
            format!(
                "B0 was literal within the bounds; on an endless board the cells are those that \
                 differ from the background, so {} gives them another future",
                self.rule
            )
        })
    }

    /// The arena that an engine steps; `None` if the board is endless.
    pub fn stepping_arena(&self) -> Option<Arena> {
        self.arena().map(|arena: Arena| Arena { rule: self.stepping_rule(), ..arena })
    }

    /// The whole board, under its rule as users know it; `None` if it is endless.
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

    /// How many cells can hold life, unless the board is endless.
    pub fn room(&self) -> Option<u64> {
        Some(self.arena()?.spans().map(|span| span.len() as u64).sum())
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

    /// Whether the board is endless under a rule that needs bounds. Such a board can be described
    /// and converted, but not stepped.
    pub fn overflows(&self) -> bool {
        self.topology.is_endless()
            && (self.rule.has_chance() || self.stepping_rule().fills_empty_space())
    }

    /// Why a board that [overflows](Self::overflows) cannot be stepped.
    pub fn need_for_bounds(&self) -> String {
        let rule = &self.rule;
        if rule.has_chance() {
            return format!("{rule} has chance, and so needs a board with bounds");
        }
        format!("under {rule} empty space comes alive (B0), which fills the endless plane")
    }

    /// The rule that the stored cells follow. Unless `B0` is literal, those are the cells that
    /// differ from the background.
    pub fn stepping_rule(&self) -> Rule {
        (self.b0 == B0Reading::Background && self.rule.fills_empty_space())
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
            _ => self.topology == old.topology && Arena::keeps_halo(&old.rule, &self.rule),
        };
        same_shape && self.rule.is_same_family(&old.rule) && self.rule.kind() == old.rule.kind()
    }

    /// For cells that are to be moved into this world: `shift`, or one beside it where it would
    /// change a parity that the rule goes by, as by turning triangles upside down, and there is room.
    pub fn upright(
        &self,
        shift: Offset,
        extent: impl FnOnce() -> Result<Option<Rect>>,
    ) -> Result<Offset> {
        let keeps_parity = |moved: &Offset| self.rule.moves().keeps_parity([moved.dx, moved.dy]);
        if keeps_parity(&shift) {
            return Ok(shift);
        }
        let (board, extent) = (self.topology.rect(), extent()?);
        let fits = |&moved: &Offset| extent.is_none_or(|extent: Rect| board.holds(extent + moved));
        let steps = Lattice::Square.sides().iter().chain(Lattice::Square.neighbours());
        let near = steps.map(|&[dx, dy]| shift + Offset::new(dx.into(), dy.into()));
        Ok(near.filter(keeps_parity).find(fits).unwrap_or(shift))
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
