//! What pressing, dragging and releasing on the board does; the selection, and the pattern in hand.

mod building;
mod stroke;
mod target;
mod tool;

use std::time::Duration;

use stroke::Stroke;
pub use target::Target;
pub use tool::{Tool, ToolOptions};

use super::gesture;
use crate::editor::clipboard::copy_unless_large;
use crate::error::{Error, Result};
use crate::live::{Answer, Command, Remote};
use crate::rule::{CellKind, Lattice, Rule};
use crate::space::{Axis, Offset, Pattern, Point, Rect, Soup, World};
use crate::universe::edit::brush::Brush;
use crate::universe::edit::symmetry::Motion;
use crate::universe::edit::{Blend, Edit, Stamp};
use crate::universe::explorer::Explorer;

/// A selection that occupies up to this many cells shows them while it is dragged.
const MOST_TO_PREVIEW: u128 = 1 << 24;
/// An endless board sets no limit of its own to a random fill.
const MOST_TO_FILL: u128 = 1 << 28;

pub enum Drag {
    Stroke(Stroke),
    Line(Brush),
    Select,
    /// The selection's cells: asked for, and once they have arrived.
    Carry(Answer<Option<Pattern>>, Option<Pattern>),
}

/// A drag, with the cells at which it began and now is.
pub struct Gesture {
    pub drag: Drag,
    pub from: Point,
    pub to: Point,
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub options: ToolOptions,
    pub selection: Option<Rect>,
    /// A pattern that follows the pointer until it is placed.
    pub held: Option<Pattern>,
    /// How far the arrows have moved that from the pointer.
    pub held_offset: Offset,
    pub gesture: Option<Gesture>,
    /// While a nudge of the selection is under way, those that wait for it to say where it ended.
    waiting_nudge: Option<Offset>,
}

/// `pattern` where it lies when it is in hand, and the pointer is on `cell`.
pub fn centred_on(pattern: &Pattern, cell: Point) -> Pattern {
    pattern.shifted(pattern.extent().map_or(Offset::ZERO, |extent: Rect| cell - extent.middle()))
}

impl Tools {
    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.held = None;
        self.gesture = None;
    }

    pub fn let_go(&mut self) {
        if self.gesture.take().is_none() && self.held.take().is_none() {
            self.selection = None;
        }
    }

    pub fn selected(&self) -> Result<Rect> {
        self.selection.ok_or_else(|| Error::Usage("Select some cells first (F4).".into()))
    }

    /// Takes a pattern in hand, and gives what the user should know about it.
    pub fn hold(
        &mut self,
        pattern: Pattern,
        made_for: &Rule,
        world: &World,
    ) -> Result<Vec<String>> {
        let World { rule, topology, .. } = world;
        let extent =
            pattern.extent().ok_or_else(|| Error::Usage("The pattern has no cells.".into()))?;
        if Axis::BOTH.into_iter().any(|axis: Axis| extent.side(axis) > topology.rect().side(axis)) {
            let text =
                format!("The pattern is {extent}, and does not fit on this {topology} board.");
            return Err(Error::Usage(text));
        }
        self.held = Some(pattern);
        self.held_offset = Offset::ZERO;
        // Under another family, a pattern of Life's is only a shape.
        let is_shape = *made_for == Rule::life() && !rule.is_same_family(made_for);
        let warning = format!("This pattern is for {made_for}, but the board runs {rule}.");
        Ok(if made_for == rule || is_shape { Vec::new() } else { vec![warning] })
    }

    /// Turns or flips the pattern in hand, or else the selection.
    pub fn transform(&mut self, motion: Motion, lattice: Lattice, remote: &Remote) -> Result<()> {
        if let Some(held) = &mut self.held
            && let Some(extent) = held.extent()
        {
            *held = motion.apply(held, extent, lattice)?.0;
        } else {
            remote.send(gesture::alone(Edit::Move(self.selected()?, motion)));
        }
        Ok(())
    }

    pub fn random_fill(&self, world: &World) -> Result<Command> {
        let selection = self.selected()?;
        if world.topology.is_endless() && selection.area() > MOST_TO_FILL {
            return Err(Error::Usage(format!(
                "On an endless board a random fill is limited to 16384 × 16384 cells, but the \
                 selection is {selection}."
            )));
        }
        let soup = Soup::new(self.options.density, fastrand::u64(..))
            .mixing(self.options.mix_under(&world.rule));
        let symmetry = self.options.symmetry_on(world.rule.lattice());
        Ok(gesture::alone(Edit::Soup(selection, soup, symmetry)))
    }

    /// `erases` is the right button. `keeps` leaves a pattern in hand after placing it.
    pub fn press(
        &mut self,
        cell: Point,
        erases: bool,
        keeps: bool,
        target: Target<'_>,
    ) -> Result<()> {
        if let Some(held) = self.held.take() {
            if !erases {
                let pattern = centred_on(&held, cell + self.held_offset);
                let stamp = Stamp { pattern, blend: self.options.paste, wraps: target.tiled };
                target.remote.send(gesture::alone(Edit::Stamp(stamp)));
                self.held = keeps.then_some(held);
            }
            return Ok(());
        }
        let drag = match self.tool {
            Tool::Pan => return Ok(()),
            Tool::Pick => {
                self.pick(cell, target);
                return Ok(());
            }
            Tool::Select => self.select_or_carry(cell, target),
            Tool::Line => Drag::Line(self.brush(cell, erases, target)),
            Tool::Draw | Tool::Erase | Tool::Spray => {
                let mut stroke = Stroke::new(self.brush(cell, erases, target));
                stroke.paint(cell, cell, target)?;
                Drag::Stroke(stroke)
            }
        };
        self.gesture = Some(Gesture { drag, from: cell, to: cell });
        Ok(())
    }

    /// The brush for a stroke that starts on `cell`.
    fn brush(&self, cell: Point, erases: bool, target: Target<'_>) -> Brush {
        let rule = &target.status.world.rule;
        let diameter = self.options.diameter(self.tool);
        let state = self.options.state.min((rule.states() - 1) as u8);
        // As in Golly, a fine stroke that starts on a cell of its own state erases.
        let toggles = self.tool == Tool::Draw
            && diameter == 1
            && !target.status.running
            && target.state(cell) == Some(state);
        let blend = match rule.kind() {
            _ if erases || self.tool == Tool::Erase => Blend::Paint(0),
            CellKind::Grains => Blend::Pour(self.options.grains),
            CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy => {
                Blend::Paint(if toggles { 0 } else { state })
            }
        };
        let spray = (self.tool == Tool::Spray && !erases).then_some(self.options.density);
        Brush { diameter, blend, spray, lattice: rule.lattice(), wraps: target.tiled }
    }

    fn pick(&mut self, cell: Point, target: Target<'_>) {
        let state = target.state(cell).unwrap_or(self.options.state);
        self.tool = if state == 0 { Tool::Erase } else { Tool::Draw };
        self.options.state = state.max(1);
        match target.status.world.rule.kind() {
            CellKind::Grains => self.options.grains = self.options.state.into(),
            CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy => {}
        }
    }

    fn select_or_carry(&mut self, cell: Point, target: Target<'_>) -> Drag {
        let under = target.on_board(cell);
        self.selection.take_if(|selection| under.is_none_or(|under| !selection.contains(under)));
        let Some(selection) = self.selection else { return Drag::Select };
        let copy = move |explorer: &Explorer| {
            copy_unless_large(&*explorer.cells_in_view()?, selection, MOST_TO_PREVIEW)
        };
        Drag::Carry(target.remote.ask(copy), None)
    }

    /// A stroke that is refused ends there.
    pub fn drag_to(&mut self, cell: Point, target: Target<'_>) -> Result<()> {
        let Some(gesture) = self.gesture.as_mut().filter(|gesture| gesture.to != cell) else {
            return Ok(());
        };
        let last = std::mem::replace(&mut gesture.to, cell);
        match &mut gesture.drag {
            Drag::Stroke(stroke) => {
                stroke.extend(last, cell, target).inspect_err(|_| self.gesture = None)?;
            }
            Drag::Line(_) => {}
            Drag::Select => {
                let dragged = Rect::spanning(gesture.from, cell) - target.tile_of(gesture.from);
                self.selection = dragged.intersection(target.status.world.topology.rect());
            }
            Drag::Carry(answer, cells) => {
                if let Some(copy) = answer.peek() {
                    *cells = copy?;
                }
            }
        }
        Ok(())
    }

    /// As [`Stroke::keep_pouring`].
    pub fn keep_pouring(&mut self, target: Target<'_>) -> Result<Option<Duration>> {
        match &mut self.gesture {
            Some(Gesture { drag: Drag::Stroke(stroke), to, .. }) => {
                stroke.keep_pouring(*to, target)
            }
            _ => Ok(None),
        }
    }

    pub fn release(&mut self, target: Target<'_>) -> Result<()> {
        let Some(Gesture { drag, from, to }) = self.gesture.take() else { return Ok(()) };
        match (drag, self.selection) {
            (Drag::Line(brush), _) => Stroke::new(brush).paint(from, to, target)?,
            (Drag::Carry(..), Some(selection)) if from != to => {
                target.remote.send(gesture::alone(Edit::Move(selection, Motion::Shift(to - from))));
            }
            (Drag::Carry(..), _) => self.selection = None,
            (Drag::Stroke(_) | Drag::Select, _) => {}
        }
        Ok(())
    }
}
