//! A small pattern as a value.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Area, Census, Error, Fate, Integer, Rule, Stopper};
use crate::analysis::evolving::evolved;
use crate::big::Big;
use crate::editor::cells;
use crate::error::{self, Error::Usage};
use crate::rule::Lattice;
use crate::space::{self, Board, Header, Offset, Point, Rect, World};
use crate::universe::edit::symmetry::Orientation;

/// Cells on the endless plane under a rule. It never changes: each method gives a new one. Two are
/// equal if they have the same rule and the same cells in the same places.
///
/// ```
/// use agar::{Blend, Pattern, Stopper};
///
/// let cells = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
/// let (glider, stopper) = (Pattern::new(&"B3/S23".parse()?, cells)?, Stopper::default());
/// assert_eq!(glider.stepped(4_u64, &stopper)?, glider.shifted(1, 1)?);
///
/// let head_on = glider.blended(&glider.turned(2)?.shifted(12, 12)?, Blend::Or)?;
/// assert_eq!(head_on.population(), 10);
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    rule: Rule,
    /// The generation, as far as it matters to a rule that takes turns.
    phase: u64,
    /// In reading order, and none in state 0.
    cells: Arc<[(Point, u64)]>,
}

/// Which cells two patterns make together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Those of either. Where both have one, it has the second's state.
    Or,
    /// Those of the first, where the second has one too.
    And,
    /// Those that only one has.
    Xor,
    /// Those that only the first has.
    Without,
}

impl Pattern {
    /// From each cell's x, y and state. Of two for one place, the later counts.
    pub fn new(
        rule: &Rule,
        cells: impl IntoIterator<Item = (i64, i64, u32)>,
    ) -> Result<Self, Error> {
        let listed = cells.into_iter().map(|(x, y, state)| (Point::new(x, y), state.into()));
        Self::checked(rule, listed.collect()).map_err(Error)
    }

    fn checked(rule: &Rule, mut listed: Vec<(Point, u64)>) -> error::Result<Self> {
        if rule.0.kind().has_groups() {
            return Err(Usage(format!(
                "under {rule} cells are in groups, which only a board keeps"
            )));
        }
        cells::check(&World::plane(rule.0.clone()), &listed)?;
        listed.reverse();
        listed.sort_by_key(|&(point, _)| point);
        listed.dedup_by_key(|&mut (point, _)| point);
        listed.retain(|&(_, state)| state != 0);
        Ok(Self { rule: rule.clone(), phase: 0, cells: listed.into() })
    }

    /// The cells of `board`, where they are, without its bounds.
    pub(super) fn of(Board { header, pattern }: &Board) -> error::Result<Self> {
        let plane = World::plane(header.world.rule.clone());
        if let Some(change) = plane.change_of_meaning(&header.world) {
            return Err(Usage(change));
        }
        let pattern = Self::checked(&Rule(plane.rule), pattern.cells()?)?;
        Ok(pattern.at(&header.generation))
    }

    fn at(self, generation: &Big) -> Self {
        let period = self.header().world.stepping_rule().period();
        Self { phase: (generation % period).saturating_u64(), ..self }
    }

    fn header(&self) -> Header {
        Header { generation: self.phase.into(), ..Header::new(World::plane(self.rule.0.clone())) }
    }

    pub(super) fn board(&self) -> error::Result<Board> {
        let pattern = space::Pattern::from_cells(self.rule.0.kind(), self.cells.iter().copied())?;
        Ok(Board { header: self.header(), pattern })
    }

    /// Its rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Under a rule that takes turns, how many generations into a round of them it is. Else 0.
    pub fn phase(&self) -> u64 {
        self.phase
    }

    /// The same cells at another [`phase`](Self::phase).
    pub fn in_phase(&self, phase: u64) -> Self {
        self.clone().at(&phase.into())
    }

    /// Each cell whose state is not 0, after its x and y, in reading order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (i64, i64, u32)> {
        self.cells.iter().map(|&(Point { x, y }, state)| (x, y, state as u32))
    }

    /// As a board counts it: a mere mark of LifeHistory is left out.
    pub fn population(&self) -> u64 {
        let kind = self.rule.0.kind();
        let counts = |state: u64| kind.populated(kind.planes(), |plane: u32| state >> plane & 1);
        self.cells.iter().map(|&(_, state)| counts(state)).sum()
    }

    /// The smallest area that holds every cell. It is an error if no [`Area`] is that large.
    pub fn bounding_box(&self) -> Result<Option<Area>, Error> {
        let hull = Rect::hull(self.cells.iter().map(|&(point, _)| Rect::cell(point)));
        hull.map(Area::of).transpose().map_err(Error)
    }

    /// With each cell at the `place` that it is given, if that is within 64 bits.
    fn moved(&self, place: impl Fn(Point) -> Option<Point>) -> Result<Self, Error> {
        let moved = |&(point, state): &(Point, u64)| {
            place(point).filter(|&to| Rect::EVERYWHERE.contains(to)).map(|to| (to, state))
        };
        let far = || Error(Usage("a pattern lies within 10¹⁸ cells of the origin".into()));
        let moved: Option<Vec<(Point, u64)>> = self.cells.iter().map(moved).collect();
        let mut cells = moved.ok_or_else(far)?;
        cells.sort_unstable();
        Ok(self.with(cells))
    }

    fn with(&self, cells: Vec<(Point, u64)>) -> Self {
        Self { rule: self.rule.clone(), phase: self.phase, cells: cells.into() }
    }

    /// Moved right by `dx` and down by `dy`.
    pub fn shifted(&self, dx: i64, dy: i64) -> Result<Self, Error> {
        let by = Offset::new(dx, dy);
        self.moved(|at| Some(Point::new(at.x.checked_add(by.dx)?, at.y.checked_add(by.dy)?)))
    }

    /// Turned clockwise about the cell at the origin, by 90° a turn, or by 60° on hexagons.
    pub fn turned(&self, turns: i64) -> Result<Self, Error> {
        let round = Orientation::all(self.rule.0.lattice()).count() as i64 / 2;
        self.oriented(Orientation { flipped: false, turns: turns.rem_euclid(round) as u32 })
    }

    /// With left and right exchanged, about the cell at the origin.
    pub fn flipped(&self) -> Result<Self, Error> {
        self.oriented(Orientation { flipped: true, turns: 0 })
    }

    fn oriented(&self, orientation: Orientation) -> Result<Self, Error> {
        let lattice = self.rule.0.lattice();
        if lattice == Lattice::Triangle && orientation.turns != 0 {
            return Err(Error(Usage(
                "a pattern on triangles can be flipped, but not turned".into(),
            )));
        }
        self.moved(|point: Point| Some(orientation.map(point, lattice)))
    }

    /// Together with `other`, which must have the same rule and phase.
    pub fn blended(&self, other: &Self, blend: Blend) -> Result<Self, Error> {
        let (rule, theirs) = (&self.rule, &other.rule);
        if rule != theirs {
            return Err(Error(Usage(format!(
                "one pattern is under {rule}, and one under {theirs}"
            ))));
        }
        if self.phase != other.phase {
            return Err(Error(Usage(format!("the patterns are at different phases of {rule}"))));
        }
        let (mut first, mut second) = (self.cells.iter().peekable(), other.cells.iter().peekable());
        let mut blended: Vec<(Point, u64)> = Vec::new();
        loop {
            let order = match (first.peek(), second.peek()) {
                (Some(one), Some(another)) => one.0.cmp(&another.0),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Ok(self.with(blended)),
            };
            let (own, theirs) =
                (first.next_if(|_| order.is_le()), second.next_if(|_| order.is_ge()));
            blended.extend(match blend {
                Blend::Or => theirs.or(own),
                Blend::And => theirs.and(own),
                Blend::Xor => theirs.xor(own),
                Blend::Without => own.filter(|_| theirs.is_none()),
            });
        }
    }

    /// So many generations on.
    pub fn stepped(
        &self,
        generations: impl Into<Integer>,
        stopper: &Stopper,
    ) -> Result<Self, Error> {
        let generations = generations.into().count().map_err(Error)?;
        let cells = evolved(&self.header(), &self.cells, &generations, &stopper.progress());
        Ok(self.with(cells.map_err(Error)?).at(&(generations + self.phase)))
    }

    /// As [`Simulation::fate`](crate::Simulation::fate).
    pub fn fate(&self, within: Option<u64>, stopper: &Stopper) -> Result<Fate, Error> {
        self.board().and_then(|board: Board| Fate::of(&board, within, stopper)).map_err(Error)
    }

    /// As [`Simulation::census`](crate::Simulation::census).
    pub fn census(&self, places: usize, stopper: &Stopper) -> Result<Census, Error> {
        let Board { header, pattern } = self.board().map_err(Error)?;
        stopper.watch(|it| Census::take(&pattern, &header.world, places, it)).map_err(Error)
    }
}
