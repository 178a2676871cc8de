//! What pressing, dragging and releasing on the board does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::action::Action;
use crate::error::Result;
use crate::live::{Answer, Command, Remote, Status};
use crate::rule::{Lattice, Rule};
use crate::space::{Cells, Region, Size};
use crate::universe::edit::brush::Brush;
use crate::universe::edit::symmetry::{Motion, Symmetry};
use crate::universe::edit::{Blend, Edit, Stamp};

/// A selection up to this size shows its cells while it is dragged.
const MOST_TO_PREVIEW: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Draw,
    Erase,
    Line,
    Spray,
    Pick,
    Select,
    Pan,
}

impl Tool {
    pub const ALL: [Self; 7] =
        [Self::Pan, Self::Draw, Self::Erase, Self::Line, Self::Spray, Self::Pick, Self::Select];

    pub fn action(self) -> Action {
        match self {
            Self::Draw => Action::Draw,
            Self::Erase => Action::Erase,
            Self::Line => Action::Line,
            Self::Spray => Action::Spray,
            Self::Pick => Action::Pick,
            Self::Select => Action::Select,
            Self::Pan => Action::Pan,
        }
    }

    pub fn of(action: Action) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.action() == action)
    }

    pub fn has_brush(self) -> bool {
        matches!(self, Self::Draw | Self::Erase | Self::Line | Self::Spray)
    }
}

pub enum Drag {
    Stroke {
        brush: Brush,
        gesture: u64,
    },
    Line(Brush),
    Select,
    /// The selection's cells, once they have arrived.
    Carry(Option<Answer<Cells>>, Option<Arc<Cells>>),
}

/// A drag, with the cells at which it began and now is.
pub struct Gesture {
    pub drag: Drag,
    pub from: [i64; 2],
    pub to: [i64; 2],
}

/// What a tool works on.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub status: &'a Status,
    pub remote: &'a Remote,
    pub tiled: bool,
}

impl Target<'_> {
    /// How far the copy of a tiled torus that holds `cell` lies from the board itself.
    pub fn tile_of(&self, cell: [i64; 2]) -> [i64; 2] {
        let sides = self.status.world.size.sides().map(i64::from);
        [0, 1].map(
            |axis| if self.tiled { cell[axis].div_euclid(sides[axis]) * sides[axis] } else { 0 },
        )
    }

    pub fn on_board(&self, cell: [i64; 2]) -> Option<[u32; 2]> {
        let tile = self.tile_of(cell);
        self.status.world.size.cell([cell[0] - tile[0], cell[1] - tile[1]])
    }

    /// The cell's state, if it is on the board and pictured from close by.
    pub fn state(&self, cell: [i64; 2]) -> Option<u8> {
        self.status.pictures.first()?.state(self.on_board(cell)?)
    }
}

pub struct Tools {
    pub tool: Tool,
    pub diameter: u32,
    pub spray_diameter: u32,
    pub state: u8,
    /// What a dab of the brush pours on each cell of a sandpile.
    pub grains: u32,
    /// For the spray and for random fills.
    pub density: f64,
    pub symmetry: Symmetry,
    pub selection: Option<Region>,
    /// A pattern that follows the pointer until it is placed.
    pub held: Option<Arc<Cells>>,
    pub gesture: Option<Gesture>,
    gestures: u64,
    last_dab: Instant,
    rng: fastrand::Rng,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Draw,
            diameter: 1,
            spray_diameter: 9,
            state: 1,
            grains: 100,
            density: 0.35,
            symmetry: Symmetry::C1,
            selection: None,
            held: None,
            gesture: None,
            gestures: 0,
            last_dab: Instant::now(),
            rng: fastrand::Rng::new(),
        }
    }
}

/// Where the top left of a pattern in hand lies when the pointer is on `cell`.
pub fn held_corner(size: Size, cell: [i64; 2]) -> [i64; 2] {
    [0, 1].map(|axis| cell[axis] - i64::from(size.sides()[axis] / 2))
}

impl Tools {
    pub fn choose(&mut self, tool: Tool) {
        (self.tool, self.held, self.gesture) = (tool, None, None);
    }

    pub fn let_go(&mut self) {
        if self.gesture.take().is_none() && self.held.take().is_none() {
            self.selection = None;
        }
    }

    pub fn next_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
    }

    pub fn diameter_mut(&mut self) -> &mut u32 {
        if self.tool == Tool::Spray { &mut self.spray_diameter } else { &mut self.diameter }
    }

    /// The chosen symmetry, or none if the lattice lacks it.
    pub fn symmetry_on(&self, lattice: Lattice) -> Symmetry {
        if Symmetry::on(lattice).contains(&self.symmetry) { self.symmetry } else { Symmetry::C1 }
    }

    /// `erase` is the right button. `keep` leaves a pattern in hand after placing it.
    pub fn press(
        &mut self,
        cell: [i64; 2],
        erase: bool,
        keep: bool,
        target: Target<'_>,
    ) -> Result<()> {
        let gesture = self.next_gesture();
        if let Some(cells) = self.held.take() {
            if !erase {
                self.held = keep.then(|| cells.clone());
                let stamp = Stamp {
                    corner: held_corner(cells.size(), cell),
                    cells,
                    blend: Blend::Over,
                    wraps: target.tiled,
                };
                target.remote.send(Command::Edit(gesture, Edit::Stamp(stamp)));
            }
            return Ok(());
        }
        let diameter = *self.diameter_mut();
        let pours = matches!(target.status.world.rule, Rule::Sandpile(_));
        // As in Golly, a fine stroke that starts on a cell of its own state erases.
        let toggles = self.tool == Tool::Draw
            && diameter == 1
            && !pours
            && !target.status.running
            && target.state(cell) == Some(self.state);
        let erases = erase || toggles || self.tool == Tool::Erase;
        let brush = Brush {
            diameter,
            blend: match (erases, pours) {
                (true, _) => Blend::Paint(0),
                (false, true) => Blend::Pour(self.grains),
                (false, false) => Blend::Paint(self.state),
            },
            spray: (self.tool == Tool::Spray && !erases).then_some(self.density),
            lattice: target.status.world.rule.lattice(),
            wraps: target.tiled,
        };
        let under = target.on_board(cell).map(|[x, y]| Region::new(x, y, 1, 1));
        let drag = match (
            self.tool,
            self.selection.filter(|selection| {
                under.and_then(|under| under.intersection(*selection)).is_some()
            }),
        ) {
            (Tool::Pan, _) => return Ok(()),
            (Tool::Pick, _) => {
                self.state = target.state(cell).unwrap_or(self.state);
                self.tool = if self.state == 0 { Tool::Erase } else { Tool::Draw };
                self.state = self.state.max(1);
                self.grains = if pours { self.state.into() } else { self.grains };
                return Ok(());
            }
            (Tool::Select, Some(region)) => {
                let small = region.size.area() <= MOST_TO_PREVIEW;
                Drag::Carry(
                    small.then(|| {
                        target
                            .remote
                            .ask(move |explorer| crate::space::Source::read(explorer, region))
                    }),
                    None,
                )
            }
            (Tool::Select, None) => {
                self.selection = None;
                Drag::Select
            }
            (Tool::Line, _) => Drag::Line(brush),
            (Tool::Draw | Tool::Erase | Tool::Spray, _) => {
                self.paint(brush, gesture, [cell, cell], target)?;
                Drag::Stroke { brush, gesture }
            }
        };
        self.gesture = Some(Gesture { drag, from: cell, to: cell });
        Ok(())
    }

    pub fn drag_to(&mut self, cell: [i64; 2], target: Target<'_>) -> Result<()> {
        let Some(gesture) = self.gesture.as_mut().filter(|gesture| gesture.to != cell) else {
            return Ok(());
        };
        let last = std::mem::replace(&mut gesture.to, cell);
        match &mut gesture.drag {
            &mut Drag::Stroke { brush, gesture } => {
                // Successive dabs of a spray overlap, and would soon paint solid.
                let length = last[0].abs_diff(cell[0]).max(last[1].abs_diff(cell[1])) as f64;
                let spray = brush
                    .spray
                    .map(|share| share * length / (length + f64::from(brush.diameter - 1)));
                self.paint(Brush { spray, ..brush }, gesture, [last, cell], target)?;
            }
            Drag::Line(_) => {}
            Drag::Select => {
                let (from, tile) = (gesture.from, target.tile_of(gesture.from));
                let corner = [0, 1].map(|axis| from[axis].min(cell[axis]) - tile[axis]);
                let [width, height] = [0, 1].map(|axis| from[axis].abs_diff(cell[axis]) as u32 + 1);
                self.selection = Size::new(width, height)
                    .region()
                    .shifted_within(corner, target.status.world.size);
            }
            Drag::Carry(answer, cells) => {
                *cells = cells.take().or_else(|| answer.as_ref()?.peek()?.ok().map(Arc::new));
            }
        }
        Ok(())
    }

    /// A brush that is held still goes on pouring while the board runs. Says when to call again.
    pub fn keep_pouring(&mut self, target: Target<'_>) -> Result<Option<Duration>> {
        const BETWEEN_DABS: Duration = Duration::from_millis(60);
        let Some(Gesture { drag: Drag::Stroke { brush, gesture }, to, .. }) = self.gesture else {
            return Ok(None);
        };
        if !matches!(brush.blend, Blend::Pour(_)) || !target.status.running {
            return Ok(None);
        }
        if self.last_dab.elapsed() >= BETWEEN_DABS {
            self.paint(brush, gesture, [to, to], target)?;
        }
        Ok(Some(BETWEEN_DABS))
    }

    pub fn release(&mut self, target: Target<'_>) -> Result<()> {
        let Some(Gesture { drag, from, to }) = self.gesture.take() else { return Ok(()) };
        let gesture = self.next_gesture();
        match (drag, self.selection) {
            (Drag::Line(brush), _) => self.paint(brush, gesture, [from, to], target)?,
            (Drag::Carry(..), Some(region)) if from != to => {
                let shift = Motion::Shift([to[0] - from[0], to[1] - from[1]]);
                target.remote.send(Command::Edit(gesture, Edit::Move(region, shift)));
            }
            (Drag::Carry(..), _) => self.selection = None,
            (Drag::Stroke { .. } | Drag::Select, _) => {}
        }
        Ok(())
    }

    fn paint(
        &mut self,
        brush: Brush,
        gesture: u64,
        [from, to]: [[i64; 2]; 2],
        target: Target<'_>,
    ) -> Result<()> {
        self.last_dab = Instant::now();
        for stamp in brush.stroke(from, to, &mut self.rng)? {
            target.remote.send(Command::Edit(gesture, Edit::Stamp(stamp)));
        }
        Ok(())
    }
}
