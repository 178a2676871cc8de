//! What pressing, dragging and releasing on the board does; the selection, and the pattern in hand.

mod building;
mod figure;
mod floating;
mod stroke;
mod target;
mod tool;

use std::time::{Duration, Instant};

pub use figure::Figure;
pub use floating::Floating;
use stroke::Stroke;
pub use target::Target;
pub use tool::{Tool, ToolOptions};

use super::gesture;
use crate::error::{Error, Result};
use crate::live::{Command, Recipe};
use crate::rule::{CellKind, Rule};
use crate::space::{Axis, Offset, Pattern, Point, Rect, Soup, World};
use crate::universe::edit::brush::Brush;
use crate::universe::edit::{Blend, Edit, MOST_CELLS_AT_ONCE, Stamp};

pub enum Drag {
    Stroke(Stroke),
    Figure(Figure, Brush),
    Select,
    /// The selection; and whether it has moved at all.
    Carry(bool),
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
    /// The selection's cells, once they have been moved, turned or stepped.
    pub floating: Option<Floating>,
    /// A pattern that follows the pointer until it is placed.
    pub held: Option<Pattern>,
    /// How far the arrows have moved that from the pointer.
    pub held_offset: Offset,
    pub gesture: Option<Gesture>,
    /// When a digit last chose the state to draw with.
    typed_at: Option<Instant>,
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

    /// Chooses the state to draw with. Digits that follow one another quickly make one number.
    pub fn type_digit(&mut self, digit: u8, rule: &Rule) -> Result<()> {
        const QUICKLY: Duration = Duration::from_millis(700);
        let goes_on =
            self.typed_at.replace(Instant::now()).is_some_and(|at| at.elapsed() < QUICKLY);
        let longer = 10 * u16::from(self.options.state) + u16::from(digit);
        let state = if goes_on && longer < rule.states() { longer as u8 } else { digit };
        if u16::from(state) >= rule.states() {
            return Err(Error::Usage(format!(
                "The highest state of this rule is {}.",
                rule.states() - 1
            )));
        }
        self.typed_at.take_if(|_| state == 0);
        self.draw_with(state, rule);
        Ok(())
    }

    fn draw_with(&mut self, state: u8, rule: &Rule) {
        if state == 0 {
            return self.tool = Tool::Erase;
        }
        if matches!(self.tool, Tool::Erase | Tool::Pick) {
            self.tool = Tool::Draw;
        }
        self.options.state = state;
        match rule.kind() {
            CellKind::Grains => self.options.grains = state.into(),
            CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy => {}
        }
    }

    pub fn random_fill(&self, world: &World) -> Result<Command> {
        let selection = self.selected()?;
        // An endless board sets no limit of its own to a random fill.
        if world.topology.is_endless() && selection.area() > MOST_CELLS_AT_ONCE {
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
        let is_on = |selection: Rect| {
            selection.contains(cell)
                || target.on_board(cell).is_some_and(|it| selection.contains(it))
        };
        let carries =
            self.tool == Tool::Select && self.held.is_none() && self.selection.is_some_and(is_on);
        if !carries {
            self.put_down(target)?;
        }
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
                self.draw_with(
                    target.state(cell).unwrap_or(self.options.state),
                    &target.status.world.rule,
                );
                return Ok(());
            }
            Tool::Fill => {
                let Some(from) = target.on_board(cell) else { return Ok(()) };
                let within =
                    self.selection.filter(|it| it.contains(from)).unwrap_or(Rect::EVERYWHERE);
                let flood =
                    Recipe::Flood { from, within, blend: self.brush(cell, erases, target).blend };
                target.remote.send(Command::Make(gesture::next(), flood));
                return Ok(());
            }
            Tool::Select if carries => Drag::Carry(false),
            Tool::Select => {
                self.selection = None;
                Drag::Select
            }
            Tool::Line => Drag::Figure(Figure::Line, self.brush(cell, erases, target)),
            Tool::Rectangle => Drag::Figure(Figure::Rectangle, self.brush(cell, erases, target)),
            Tool::Ellipse => Drag::Figure(Figure::Ellipse, self.brush(cell, erases, target)),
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
            Drag::Figure(..) => {}
            Drag::Select => {
                let dragged = Rect::spanning(gesture.from, cell) - target.tile_of(gesture.from);
                self.selection = dragged.intersection(target.status.world.topology.rect());
            }
            Drag::Carry(has_moved) => {
                *has_moved = true;
                self.nudge(cell - last, target).inspect_err(|_| self.gesture = None)?;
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
        match drag {
            Drag::Figure(Figure::Line, brush) => Stroke::new(brush).paint(from, to, target)?,
            Drag::Figure(figure, brush) => {
                let stamp =
                    figure::outline(brush, Rect::spanning(from, to), figure == Figure::Ellipse)?;
                target.remote.send(gesture::alone(Edit::Stamp(stamp)));
            }
            Drag::Carry(false) => {
                self.put_down(target)?;
                self.selection = None;
            }
            Drag::Carry(true) | Drag::Stroke(_) | Drag::Select => {}
        }
        Ok(())
    }
}
