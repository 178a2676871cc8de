//! What a board can be compared with, and how that second board is made.

use crate::analysis::patches;
use crate::analysis::trail::Trail;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::rule::entropy::Cell;
use crate::rule::{CellKind, Rule};
use crate::scene::framing;
use crate::space::{Board, CellMap, Header, Point, Rect};
use crate::universe::Universe;
use crate::universe::edit::Edit;

#[derive(Clone)]
pub enum Rival {
    /// The same board on this engine, whatever its size.
    Engine(Box<Backend>),
    /// The same board on the reference engine; on a large board, random patches of it.
    Reference,
    /// Random patches on the reference engine, whatever the size.
    Patches,
    /// The same board under another rule.
    Rule(Rule),
    /// The same board with this cell flipped.
    Flip(Point),
    /// Another board, stepped under the same rule or held still. On a bounded board it is
    /// centred, and on an endless one it lies at its own coordinates.
    File { board: Box<Board>, steps: bool },
}

impl Rival {
    /// Whether the two sides ought to agree.
    pub(super) fn is_verification(&self) -> bool {
        matches!(self, Self::Engine(_) | Self::Reference | Self::Patches)
    }

    pub(super) fn steps(&self) -> bool {
        !matches!(self, Self::File { steps: false, .. })
    }

    /// What to call `ours` and the other side.
    pub(super) fn names(&self, ours: &Universe) -> [String; 2] {
        match self {
            Self::Engine(backend) => engine_names(ours.backend(), backend),
            Self::Reference | Self::Patches => engine_names(ours.backend(), &Backend::reference()),
            Self::Rule(rule) => [ours.world().rule.to_string(), rule.to_string()],
            Self::Flip(Point { x, y }) => ["the board".into(), format!("({x}, {y}) flipped")],
            Self::File { .. } => ["the board".into(), "the file".into()],
        }
    }

    /// The board to step beside `ours`, with its trail if the two ought to agree; or `None` if
    /// only patches are to be checked.
    pub(super) fn board(&self, ours: &Universe) -> Result<Option<(Universe, Option<Trail>)>> {
        let world = ours.world();
        let on = |backend: Backend| -> Result<(Universe, Option<Trail>)> {
            let board = ours.board()?;
            Ok((Universe::new(backend, &board).map_err(of_second_side)?, Some(Trail::new(board))))
        };
        Ok(Some(match self {
            Self::Engine(backend) => on(Backend::clone(backend))?,
            Self::Reference if !patches::is_advisable(world, patches::area(world, ours)?) => {
                on(Backend::reference())?
            }
            Self::Reference | Self::Patches => {
                return patches::check_possible(world).map(|()| None);
            }
            Self::Rule(rule) => (under_rule(ours, rule)?, None),
            Self::Flip(cell) => (with_flip(ours, *cell)?, None),
            Self::File { board, .. } => (in_place_of(ours, board)?, None),
        }))
    }
}

/// A failure of the second side's device, in a form that is not taken for the board's own.
pub(super) fn of_second_side(error: Error) -> Error {
    match error {
        Error::Device(_) => {
            Error::Usage(format!("the comparison's second side failed: {}", error.without_advice()))
        }
        other => other,
    }
}

fn engine_names(ours: &Backend, theirs: &Backend) -> [String; 2] {
    let second = if ours.name() == theirs.name() { "the second " } else { "" };
    [ours.name().into(), format!("{second}{}", theirs.name())]
}

fn copy(ours: &Universe) -> Result<Universe> {
    Universe::new(ours.backend().clone(), &ours.board()?)
}

fn under_rule(ours: &Universe, rule: &Rule) -> Result<Universe> {
    if !rule.is_same_family(&ours.world().rule) {
        return Err(Error::Usage("both sides must be of one family of rules".into()));
    }
    if rule.lattice() != ours.world().rule.lattice() {
        return Err(Error::Usage("both sides must be hexagonal, or both square".into()));
    }
    let mut theirs = copy(ours)?;
    Edit::Rule(rule.clone()).apply(&mut theirs, 0)?;
    Ok(theirs)
}

/// The least change to a state. A cell that is flipped leaves its group.
fn flipped(kind: CellKind, state: u64) -> u64 {
    match kind {
        CellKind::States(_) | CellKind::Marked(_) => (state != 1).into(),
        CellKind::Grains => state ^ 1,
        CellKind::Entropy => Cell { group: 0, ..Cell::from(state ^ 1) }.into(),
    }
}

fn with_flip(ours: &Universe, place: Point) -> Result<Universe> {
    if !ours.world().contains(place) {
        return Err(Error::Usage(format!("the cell at {place} is not on the board")));
    }
    let mut theirs = copy(ours)?;
    let mut cell = theirs.read(Rect::cell(place))?;
    cell.set(0, 0, flipped(theirs.kind(), cell.get(0, 0)));
    theirs.write(place, &cell)?;
    Ok(theirs)
}

/// The cells of `file`, in our world and at our generation.
fn in_place_of(ours: &Universe, file: &Board) -> Result<Universe> {
    let world = ours.world().clone();
    let pattern = match world.topology.size() {
        Some(size) => framing::centred_on(file.clone(), size)?.pattern,
        None => file.pattern.shifted(world.topology.middle() - file.header.world.topology.middle()),
    };
    if pattern.extent().is_some_and(|extent: Rect| !world.topology.rect().holds(extent)) {
        return Err(Error::Usage(format!(
            "the file's pattern does not fit on a board that is {}",
            world.topology
        )));
    }
    let pattern = world.adopt(&pattern)?;
    let header = Header { generation: ours.generation(), ..Header::new(world) };
    Universe::new(ours.backend().clone(), &Board { header, pattern })
}
