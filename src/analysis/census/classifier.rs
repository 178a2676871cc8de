//! Says what objects a group of cells is, by stepping it alone. It remembers its answers.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::form::{Form, Placed, travel};
use super::names;
use super::object::Object;
use super::split::split;
use crate::analysis::plane::{CORE, Cell, PlainRule, Plane, QuickMap, Shape, Square};
use crate::analysis::plane::{Spot, add_trace, is_set, normalise};
use crate::error::Result;
use crate::space::{Offset, Rect};
use crate::universe::edit::symmetry::Orientation;

/// Nearly every group is explained by watching it for this many generations.
pub const GLANCE: u32 = 4;

/// A group that is watched for so long may be oscillators that do not repeat together in that time.
const LONG_WATCH: u32 = 128;

/// A group is not parted if it has more cells than this in all its phases together.
const MOST_CELLS_IN_PHASES: usize = 1 << 22;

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
    /// What is remembered is forgotten once it has this many cells.
    pub most_remembered: usize,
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
            most_remembered: 1 << 21,
        }
    }

    pub fn rule(&self) -> PlainRule {
        self.rule
    }

    /// The cells of a form at each generation of its period, and at the next.
    pub fn phases(&mut self, number: usize) -> Vec<Vec<Cell>> {
        let form = &self.forms[number];
        phases_on(&mut self.plane, &form.shape, form.period)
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
        if self.remembered > self.most_remembered {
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
        let middle = centring(shape.bounds());
        load(&mut self.plane, &shape);
        self.plane.begin_trace();
        let (mut populations, mut first_half) = (vec![shape.cells().len()], Vec::new());
        for generation in 0..horizon {
            if horizon >= LONG_WATCH && generation == horizon / 2 {
                self.plane.end_trace(&mut first_half);
                self.plane.begin_trace();
            }
            self.plane.advance(1);
            let population = self.plane.population() as usize;
            if population == 0 || population > group.len() {
                return Ok(None);
            }
            populations.push(population);
        }
        self.plane.end_trace(&mut self.trace);
        // A mixture of objects shows by its population, which repeats. If that takes too long, it
        // shows by its cells, which each come back.
        let comes_back = |cell: &Cell| is_set(&self.trace, self.plane.spot(cell.shifted(middle)));
        let repeats_after = |&span: &u32| populations.starts_with(&populations[span as usize..]);
        let span = if horizon >= LONG_WATCH && shape.cells().iter().all(comes_back) {
            Some(horizon)
        } else {
            (1..=horizon).rfind(repeats_after)
        };
        add_trace(&mut self.trace, &first_half);
        let Some(span) = span.filter(|_| self.has_traced(group, middle - corner)) else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        if self.add_parts(&shape, corner, horizon, &mut parts)? {
            return Ok(Some(parts));
        }
        if span as usize * group.len() > MOST_CELLS_IN_PHASES {
            return Ok(None);
        }
        let Some(pieces) = self.unmix(&shape, span.max(GLANCE), horizon) else { return Ok(None) };
        Ok(self.add_pieces(pieces, corner, horizon, &mut parts)?.then_some(parts))
    }

    /// Parts what does not repeat as a whole into pieces that keep apart for a `span`, and each
    /// repeat within `horizon`: spaceships that pass close by, or oscillators of unlike periods.
    fn unmix(&mut self, shape: &Shape, span: u32, horizon: u32) -> Option<Vec<Vec<Cell>>> {
        // At the start a spark would seem to belong to nothing, so the pieces are taken half way.
        let then = span as usize / 2;
        let pieces = split(self.rule, &phases_on(&mut self.plane, shape, span), false, then);
        if pieces.len() < 2 {
            return None;
        }
        let mut at_start: Vec<Vec<Cell>> = Vec::new();
        for (piece, corner) in pieces.into_iter().map(Shape::of) {
            let phases = self.cycle(&piece, horizon)?;
            let (period, moves_by) = (phases.len() - 1, travel(&phases));
            let periods = then.div_ceil(period);
            let back = corner - Offset::from_fn(|axis| moves_by[axis] * periods as i64);
            let cells = phases[periods * period - then].iter();
            at_start.push(cells.map(|cell| cell.shifted(back)).collect());
        }
        let mut all: Vec<Cell> = at_start.concat();
        all.sort_unstable();
        (all == shape.cells()).then_some(at_start)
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
        let pieces = split(self.rule, &phases, true, 0);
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
        let (period, moves_by) = (phases.len() as u32 - 1, travel(phases));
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
            object.name = names::of(&object.apgcode)
                .filter(|_| is_square && is_as_in_life())
                .map(String::from);
            self.objects.push(Arc::new(object));
        }
        self.remembered += 2 * shape.cells().len();
        self.by_shape.insert(shape.clone(), self.forms.len());
        self.forms.push(Form::new(number, shape.clone(), phases));
        Ok(self.forms.len() - 1)
    }
}
