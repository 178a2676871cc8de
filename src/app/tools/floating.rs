//! A selection's cells, lifted above the board. The board itself is not changed until they are put
//! down, so to drop them loses nothing.

use std::time::Duration;

use super::target::Target;
use crate::app::gesture;
use crate::editor::clipboard::copy_unless_large;
use crate::error::{Error, Result};
use crate::live::{Answer, Command};
use crate::rule::CellKind;
use crate::space::{Axis, Board, CellMap, Header, Offset, Pattern, PatternBuilder, Rect, Topology};
use crate::universe::edit::advance::{self, Part};
use crate::universe::edit::symmetry::Motion;
use crate::universe::edit::{Edit, Stamp};
use crate::universe::explorer::Explorer;

/// The window waits for the lifted cells for at most this long.
const PATIENCE: Duration = Duration::from_secs(5);
/// The window also waits while they are stepped, which limits their size.
pub const MOST_BYTES_TO_STEP: u64 = 1 << 22;

pub struct Floating {
    /// The number of the board, and where on it the cells still lie.
    pub board: u64,
    pub source: Rect,
    lifted: Pattern,
    /// As they are now, in the selection's `frame`, and at the generation of the `header`.
    pub cells: Pattern,
    pub frame: Rect,
    header: Header,
    /// The floating cells that lie on cells of the board, as far as that is known yet.
    pub overlap: Pattern,
    coming_overlap: Option<Answer<Pattern>>,
}

impl Floating {
    /// Pauses the board, which must stand still under them.
    pub fn lift(source: Rect, target: Target<'_>) -> Result<Self> {
        target.remote.send(Command::Run(false));
        let lift = move |explorer: &Explorer| {
            let too_many = || Error::Usage("At most 16384 × 16384 cells can be lifted.".into());
            let cells = copy_unless_large(&*explorer.cells_in_view()?, source)?;
            Ok((explorer.number, explorer.header(), cells.ok_or_else(too_many)?))
        };
        let busy = || Error::Usage("The board is busy, so nothing was lifted.".into());
        let (board, header, cells) =
            target.remote.ask(lift).within(PATIENCE).ok_or_else(busy)??;
        let overlap = Pattern::empty(CellKind::BINARY);
        Ok(Self {
            board,
            source,
            lifted: cells.clone(),
            cells,
            frame: source,
            header,
            overlap,
            coming_overlap: None,
        })
    }

    pub fn apply(&mut self, motion: Motion, target: Target<'_>) -> Result<()> {
        let topology = self.header.world.topology;
        let (cells, frame) =
            motion.apply(&self.cells, self.frame, self.header.world.rule.lattice())?;
        if !Rect::EVERYWHERE.holds(frame) {
            return Err(Error::Usage("The plane ends there.".into()));
        }
        // On a torus it comes back into sight once its middle has crossed the seam.
        let round = Offset::from_fn(|axis: Axis| {
            let middle = frame.middle()[axis];
            topology.circumference(axis).map_or(0, |side| middle.rem_euclid(side.into()) - middle)
        });
        self.take_up(cells.shifted(round), frame + round, target);
        Ok(())
    }

    /// A generation on, by themselves. The frame grows to hold them.
    pub fn step(&mut self, target: Target<'_>) -> Result<()> {
        if self.cells.bytes() > MOST_BYTES_TO_STEP {
            return Err(Error::Usage("The selection is too large to step by itself.".into()));
        }
        advance::check_divisible(self.cells.kind())?;
        let mut header = self.header.clone();
        let on_plane = header.world.clone().with_topology(Topology::Plane);
        let cells =
            if on_plane.overflows() || on_plane.b0_in_effect() != header.world.b0_in_effect() {
                Stamp::landing(self.cells.clone(), self.frame, &header.world)?;
                header.world.adopt(&self.cells)?
            } else {
                header.world = on_plane;
                self.cells.clone()
            };
        let cells = advance::stepped(&Board { header, pattern: cells })?;
        self.header.generation = &self.header.generation + 1;
        let frame = cells.extent().map_or(self.frame, |extent: Rect| extent.union(self.frame));
        self.take_up(cells, frame, target);
        Ok(())
    }

    fn take_up(&mut self, cells: Pattern, frame: Rect, target: Target<'_>) {
        (self.cells, self.frame) = (cells.clone(), frame);
        self.overlap = Pattern::empty(CellKind::BINARY);
        let source = self.source;
        let find = move |explorer: &Explorer| overlap(&cells, &*explorer.cells_in_view()?, source);
        self.coming_overlap =
            (self.cells.bytes() <= MOST_BYTES_TO_STEP).then(|| target.remote.ask(find));
    }

    /// Takes in the overlap if that has come, and says whether it is still on its way.
    pub fn awaits_overlap(&mut self) -> bool {
        if let Some(found) = self.coming_overlap.as_ref().and_then(Answer::peek) {
            self.coming_overlap = None;
            // A board that cannot be read has said so itself.
            self.overlap = found.unwrap_or_else(|_| Pattern::empty(CellKind::BINARY));
        }
        self.coming_overlap.is_some()
    }

    /// Returns where the selection then is.
    pub fn put_down(&self, target: Target<'_>) -> Result<Option<Rect>> {
        let (stamp, landed) = Stamp::landing(self.cells.clone(), self.frame, &target.status.world)
            .map_err(|_| {
                Error::Usage(
                    "Some of the selection is off the board. Move it back, or undo.".into(),
                )
            })?;
        if self.cells != self.lifted {
            let gesture = gesture::next();
            target.remote.send(Command::Edit(gesture, Edit::Clear(self.source)));
            target.remote.send(Command::Edit(gesture, Edit::Stamp(stamp)));
        }
        Ok(landed)
    }
}

/// Where both `cells` and the `board` have one, outside the `source`.
fn overlap(cells: &Pattern, board: &dyn CellMap, source: Rect) -> Result<Pattern> {
    let mut both = PatternBuilder::new(CellKind::BINARY);
    for rect in Part::Outside.rects(source) {
        crate::space::each_tile(cells, rect, |corner, above| {
            let (mut above, under) =
                (above.silhouette()?, board.read(Rect::at(corner, above.size()))?.silhouette()?);
            above
                .words_mut()
                .iter_mut()
                .zip(under.words())
                .for_each(|(word, under)| *word &= under);
            both.add(corner, above)
        })?;
    }
    Ok(both.finish())
}
