//! Says what objects a group of cells is, by stepping it alone. It remembers its answers.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::names;
use super::object::Object;
use super::split::split;
use crate::analysis::plane::{CORE, Cell, PlainRule, Plane, QuickMap, Shape, Square};
use crate::analysis::plane::{Spot, bounds, normalise};
use crate::error::Result;
use crate::space::{Axis, Offset, Rect};
use crate::universe::edit::symmetry::Orientation;

/// Nearly every group is explained by watching it for this many generations.
pub const GLANCE: u32 = 4;

/// A group is not parted if it has more cells than this in all its phases together.
const MOST_CELLS_IN_PHASES: usize = 1 << 22;

/// What is remembered is forgotten once it has this many cells.
const MOST_REMEMBERED: usize = 1 << 21;

/// An object in one phase and orientation.
pub struct Form {
    /// Its number among the classifier's objects.
    pub object: usize,
    pub shape: Shape,
    pub bounds: Rect,
    pub period: u32,
    pub moves_by: Offset,
    /// For each axis, the ends of a box that moves evenly with it and holds all of its phases.
    pub sweep: [[f64; 2]; 2],
}

/// A form, by its number, and how far its top left is from the origin.
#[derive(Clone, Copy)]
pub struct Placed {
    pub form: usize,
    pub at: Offset,
}

pub struct Classifier {
    rule: PlainRule,
    symmetries: Vec<Orientation>,
    plane: Plane,
    trace: Vec<Square>,
    objects: Vec<Arc<Object>>,
    by_code: HashMap<String, usize>,
    forms: Vec<Form>,
    by_shape: QuickMap<Shape, usize>,
    /// What groups have been seen to be at a glance, as a range of `answers`.
    glances: QuickMap<Box<[Cell]>, Option<Range<usize>>>,
    answers: Vec<Placed>,
    remembered: usize,
}

/// Puts a small shape in the middle of a tile, so that no other is needed.
fn centring(bounds: Rect) -> Offset {
    Offset::from_fn(|axis| (i64::from(CORE) - bounds.side(axis) as i64) / 2)
}

fn load(plane: &mut Plane, shape: &Shape) {
    let by = centring(shape.bounds());
    plane.load(&shape.cells().iter().map(|cell| cell.shifted(by)).collect::<Vec<_>>());
}

/// The cells of `shape` now and for so many `generations`, each in reading order.
fn phases_on(plane: &mut Plane, shape: &Shape, generations: u32) -> Vec<Vec<Cell>> {
    load(plane, shape);
    let back = -centring(shape.bounds());
    let mut phases = vec![shape.cells().to_vec()];
    for _ in 0..generations {
        plane.advance(1);
        let mut cells: Vec<Cell> = plane.cells().iter().map(|cell| cell.shifted(back)).collect();
        cells.sort_unstable();
        phases.push(cells);
    }
    phases
}

impl Classifier {
    pub fn new(rule: PlainRule) -> Self {
        Self {
            rule,
            symmetries: rule.symmetries(),
            plane: Plane::new(rule),
            trace: Vec::new(),
            objects: Vec::new(),
            by_code: HashMap::new(),
            forms: Vec::new(),
            by_shape: QuickMap::default(),
            glances: QuickMap::default(),
            answers: Vec::new(),
            remembered: 0,
        }
    }

    pub fn form(&self, number: usize) -> &Form {
        &self.forms[number]
    }

    pub fn object(&self, number: usize) -> &Arc<Object> {
        &self.objects[number]
    }

    /// The number of the object that `shape` is, if it is just one and repeats at a glance.
    pub fn object_of(&mut self, shape: &Shape) -> Result<Option<usize>> {
        let mut parts = Vec::new();
        let is_one = self.add_parts(shape, Offset::ZERO, GLANCE, &mut parts)? && parts.len() == 1;
        Ok(is_one.then(|| self.forms[parts[0].form].object))
    }

    /// Keeps memory bounded. The numbers of forms may change, but those of objects never do.
    pub fn forget_if_full(&mut self) {
        if self.remembered > MOST_REMEMBERED {
            self.forms.clear();
            self.by_shape.clear();
            self.glances.clear();
            self.answers.clear();
            self.remembered = 0;
        }
    }

    /// Adds to `found` the objects that a group consists of, or says that it is not all objects.
    ///
    /// `group` is all cells that were occupied over `horizon` generations, with their states at
    /// the start. Left alone it must occupy just the same cells, or something else had a hand in it.
    pub fn explain(
        &mut self,
        group: &mut [Cell],
        horizon: u32,
        found: &mut Vec<Placed>,
    ) -> Result<bool> {
        let corner = normalise(group);
        let mut report = |parts: &[Placed]| {
            found.extend(parts.iter().map(|&part| Placed { at: part.at + corner, ..part }));
        };
        if horizon != GLANCE || group.len() > 256 {
            return Ok(self.examine(group, horizon)?.map(|parts| report(&parts)).is_some());
        }
        if let Some(known) = self.glances.get(&*group) {
            return Ok(known.clone().map(|range| report(&self.answers[range])).is_some());
        }
        let parts = self.examine(group, horizon)?;
        let first = self.answers.len();
        self.answers.extend(parts.iter().flatten());
        self.glances.insert((*group).into(), parts.as_ref().map(|_| first..self.answers.len()));
        self.remembered += group.len();
        Ok(parts.map(|parts| report(&parts)).is_some())
    }

    fn examine(&mut self, group: &[Cell], horizon: u32) -> Result<Option<Vec<Placed>>> {
        let (shape, corner) = Shape::of(group.iter().filter(|c| c.state != 0).copied().collect());
        load(&mut self.plane, &shape);
        self.plane.begin_trace();
        let mut populations = vec![shape.cells().len()];
        for _ in 0..horizon {
            self.plane.advance(1);
            let population = self.plane.population() as usize;
            if population == 0 || population > group.len() {
                return Ok(None);
            }
            populations.push(population);
        }
        self.plane.end_trace(&mut self.trace);
        // The population of any mixture of objects repeats.
        let repeats_after = |&span: &usize| populations.starts_with(&populations[span..]);
        let spans: Vec<usize> = (1..=horizon as usize).filter(repeats_after).collect();
        if spans.is_empty() || !self.has_traced(group, centring(shape.bounds()) - corner) {
            return Ok(None);
        }
        let mut parts = Vec::new();
        if self.add_parts(&shape, corner, horizon, &mut parts)? {
            return Ok(Some(parts));
        }
        // It does not repeat as a whole, but it may be spaceships that pass close by something.
        let span = spans[spans.len() - 1];
        if span * group.len() > MOST_CELLS_IN_PHASES {
            return Ok(None);
        }
        let pieces = split(self.rule, &phases_on(&mut self.plane, &shape, span as u32), false);
        let is_all_objects =
            pieces.len() > 1 && self.add_pieces(pieces, corner, horizon, &mut parts)?;
        Ok(is_all_objects.then_some(parts))
    }

    /// Whether the last trace is `group`, moved.
    fn has_traced(&self, group: &[Cell], by: Offset) -> bool {
        let mut traced: Vec<Cell> = Vec::new();
        for (tile, square) in self.trace.iter().enumerate() {
            let cell = |x: i32, y: i32| self.plane.cell(Spot { tile, x, y }, 0);
            square.each_bit(|x, y| traced.push(cell(x, y)));
        }
        traced.sort_unstable();
        traced.iter().map(|cell| cell.point()).eq(group.iter().map(|cell| cell.point() + by))
    }

    /// The phases of `shape`, and the first again, if it repeats within `horizon` generations.
    pub fn cycle(&mut self, shape: &Shape, horizon: u32) -> Option<Vec<Vec<Cell>>> {
        load(&mut self.plane, shape);
        let mut cells = 0;
        for period in 1..=horizon {
            self.plane.advance(1);
            let population = self.plane.population() as usize;
            cells += population;
            if population == 0 || cells > MOST_CELLS_IN_PHASES {
                return None;
            }
            if population == shape.cells().len() && Shape::of(self.plane.cells()).0 == *shape {
                return Some(phases_on(&mut self.plane, shape, period));
            }
        }
        None
    }

    /// `shape` in every orientation that the rule allows.
    pub fn images<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = Shape> + 'a {
        self.symmetries.iter().map(|&way| shape.turned(way, self.rule.lattice()))
    }

    /// Adds the objects in `shape`, which lies `at` some place, or says that it does not repeat.
    fn add_parts(
        &mut self,
        shape: &Shape,
        at: Offset,
        horizon: u32,
        parts: &mut Vec<Placed>,
    ) -> Result<bool> {
        if let Some(&form) = self.by_shape.get(shape) {
            let is_in_time = self.forms[form].period <= horizon;
            parts.extend(is_in_time.then_some(Placed { form, at }));
            return Ok(is_in_time);
        }
        let Some(phases) = self.cycle(shape, horizon) else { return Ok(false) };
        let pieces = split(self.rule, &phases, true);
        if pieces.len() > 1 {
            return self.add_pieces(pieces, at, horizon, parts);
        }
        parts.push(Placed { form: self.add_form(shape, &phases)?, at });
        Ok(true)
    }

    fn add_pieces(
        &mut self,
        pieces: Vec<Vec<Cell>>,
        at: Offset,
        horizon: u32,
        parts: &mut Vec<Placed>,
    ) -> Result<bool> {
        for (piece, corner) in pieces.into_iter().map(Shape::of) {
            if !self.add_parts(&piece, at + corner, horizon, parts)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add_form(&mut self, shape: &Shape, phases: &[Vec<Cell>]) -> Result<usize> {
        let period = phases.len() as u32 - 1;
        let moves_by = phases[period as usize][0].point() - phases[0][0].point();
        let shapes: Vec<Shape> =
            phases[1..].iter().map(|cells| Shape::of(cells.clone()).0).collect();
        let images = shapes.iter().flat_map(|shape| self.images(shape));
        let mut object = Object::new(self.rule, images, period, moves_by)?;
        let number = *self.by_code.entry(object.apgcode.clone()).or_insert(self.objects.len());
        if number == self.objects.len() {
            // Another rule's object has Life's name for it only if it does just as it does in Life.
            let is_as_in_life =
                || phases_on(&mut Plane::new(PlainRule::life()), shape, period) == phases;
            let is_square = self.rule.lattice() == PlainRule::life().lattice();
            object.name = names::of(&object.apgcode).filter(|_| is_square && is_as_in_life());
            self.objects.push(Arc::new(object));
        }
        let sweep = Axis::BOTH.map(|axis| {
            let speed = moves_by[axis] as f64 / f64::from(period);
            (0..).zip(phases).fold(
                [f64::MAX, f64::MIN],
                |[least, most], (time, cells): (u32, _)| {
                    let (range, moved) = (bounds(cells).range(axis), speed * f64::from(time));
                    [
                        least.min(range.start as f64 - moved),
                        most.max((range.end - 1) as f64 - moved),
                    ]
                },
            )
        });
        let (shape, bounds) = (shape.clone(), shape.bounds());
        self.remembered += 2 * shape.cells().len();
        self.by_shape.insert(shape.clone(), self.forms.len());
        self.forms.push(Form { object: number, shape, bounds, period, moves_by, sweep });
        Ok(self.forms.len() - 1)
    }
}
