//! The fate of a pattern on the plane, under a rule whose objects are known.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Fate, Kind, USUAL_GENERATIONS, cycle, essence};
use crate::analysis::census::growth::{Grower, regular_from};
use crate::analysis::census::sorter::{Future, QUICK, SLOW};
use crate::analysis::census::{Object, lcm};
use crate::analysis::plane::{Cell, LONGEST_STRIDE, PlainRule, Plane, Shape, cells_of};
use crate::analysis::runner::{BEAT, Ending, Limits, Runner, Settled};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Board, CellMap, Offset, Rect};
use crate::units;

/// Some seconds' worth.
const USUAL_WORK: u64 = 1 << 23;

const MOST_CELLS: u64 = 1 << 23;

/// A light plane's places have 32 bits. Neither a side nor a pattern's age is more than this.
const FURTHEST: u64 = 1 << 28;

/// The cells that the rule without its marks would have. `None` if some are walls or devices.
pub fn live_cells(board: &Board) -> Result<Option<Vec<Cell>>> {
    let (pattern, marks) = (&board.pattern, board.pattern.kind().marks());
    let Some(extent) = pattern.extent() else { return Ok(Some(Vec::new())) };
    if pattern.exact_population()? > MOST_CELLS || extent.width().max(extent.height()) > FURTHEST {
        return Err(Error::Usage(format!(
            "a fate is told of at most {} cells, at most {} apart",
            units::count(MOST_CELLS),
            units::count(FURTHEST)
        )));
    }
    let cells = cells_of(pattern, |state| marks.map_or(state, |marks| essence(marks, state)))?;
    Ok(Some(cells).filter(|cells| marks.is_none() || cells.iter().all(|cell| cell.state == 1)))
}

pub fn fate(
    runner: &mut Runner,
    rule: PlainRule,
    cells: &[Cell],
    within: Option<u64>,
    progress: &Progress,
) -> Result<Fate> {
    /// An ending is noticed some while after it has come, so a run goes on for twice as long and this more.
    const OVERTIME: u64 = 1 << 14;
    let last = within.unwrap_or(USUAL_GENERATIONS).min(FURTHEST);
    let limits = Limits {
        generations: 2 * last + OVERTIME,
        cells: 2 * MOST_CELLS,
        work: USUAL_WORK,
        at_least: within.map_or(0, |_| last),
    };
    let ending = runner.run(cells, limits, progress)?;
    let unknown = Fate::new(Kind::Unknown, runner.generation().min(last), rule.lattice());
    let mut inquiry = Inquiry { runner, rule, cells, progress, fate: unknown.clone() };
    match ending {
        Ending::Settled(settled) => inquiry.settled(settled)?,
        Ending::Cycles(multiple) => inquiry.cycling(multiple)?,
        Ending::Grows(settled, engines) => inquiry.growing(settled, engines)?,
        Ending::Explodes | Ending::Restless => {}
    }
    Ok(if inquiry.fate.lifespan > Some(last) { unknown } else { inquiry.fate })
}

/// Goes over a run again, to make its ending exact.
struct Inquiry<'a> {
    runner: &'a mut Runner,
    rule: PlainRule,
    cells: &'a [Cell],
    progress: &'a Progress,
    fate: Fate,
}

/// Each kind once, the commonest first.
fn counted(objects: impl Iterator<Item = Arc<Object>>) -> Vec<(Arc<Object>, u64)> {
    let mut kinds: BTreeMap<String, (Arc<Object>, u64)> = BTreeMap::new();
    objects.for_each(|object| kinds.entry(object.apgcode.clone()).or_insert((object, 0)).1 += 1);
    let mut kinds: Vec<(Arc<Object>, u64)> = kinds.into_values().collect();
    kinds.sort_by_key(|&(_, count)| u64::MAX - count);
    kinds
}

fn shape_of(plane: &Plane) -> (Shape, Offset) {
    Shape::of(plane.cells())
}

impl Inquiry<'_> {
    fn list_objects(&mut self) {
        let sorter = &self.runner.sorter;
        let forms = sorter.found.iter().map(|placed| sorter.classifier.form(placed.form));
        self.fate.objects =
            counted(forms.map(|form| sorter.classifier.object(form.object).clone()));
    }

    fn settled(&mut self, settled: Settled) -> Result<()> {
        self.list_objects();
        let sorter = &self.runner.sorter;
        let forms: Vec<_> = sorter.found.iter().map(|it| sorter.classifier.form(it.form)).collect();
        let period = forms.iter().fold(1, |all, form| lcm(all, form.period.into()));
        let fate = &mut self.fate;
        fate.period = Some(period).filter(|&period| !forms.is_empty() && period < 1 << 62);
        fate.kind = match forms.first() {
            None => Kind::Dies,
            Some(first) if forms.iter().all(|form| form.velocity == first.velocity) => {
                fate.displacement =
                    fate.period.map(|it| first.moved_in(it / u64::from(first.period)));
                Kind::Repeats
            }
            Some(_) => Kind::Settles,
        };
        let future = self.runner.sorter.future();
        if self.fate.kind == Kind::Repeats {
            self.go_through(period)?;
        }
        self.fate.lifespan = Some(self.first_as(&future, settled)?);
        Ok(())
    }

    fn go_through(&mut self, period: u64) -> Result<()> {
        let found = cycle::go_through(&mut self.runner.plane, self.rule, period, self.progress)?;
        (self.fate.cycle, self.fate.rules) =
            found.map_or((None, None), |(cycle, rules)| (Some(cycle), rules));
        Ok(())
    }

    /// The first generation from which the pattern is the objects of `future`, run backwards.
    fn first_as(
        &mut self,
        future: &Future,
        Settled { about, seen_at, .. }: Settled,
    ) -> Result<u64> {
        /// A passing spark may show in no beat's count, so each generation is counted if that is cheap.
        const LITTLE_WORK: u64 = 1 << 22;
        let is_cheap = seen_at * self.runner.plane.tiles() as u64 <= LITTLE_WORK;
        let first = if is_cheap { 0 } else { about.saturating_sub(BEAT) };
        let time = |generation: u64| generation as i64 - seen_at as i64;
        let counts = self.runner.populations(self.cells, first..=seen_at, self.progress)?;
        let differs = |&at: &u64| counts[(at - first) as usize] != future.population(time(at));
        let mut low = (first..=seen_at).rfind(differs).map_or(first, |last| last + 1);

        let is_as_objects = |plane: &Plane, generation: u64| {
            let mut cells = plane.cells();
            cells.sort_unstable();
            cells == future.cells(time(generation))
        };
        let (plane, mut high) = (&mut self.runner.plane, seen_at);
        plane.load(self.cells);
        plane.step_watched(low, self.progress)?;
        if is_as_objects(plane, low) {
            return Ok(low);
        }
        while high - low > 1 {
            let (squares, middle) = (plane.squares().to_vec(), low.midpoint(high));
            plane.step_watched(middle - low, self.progress)?;
            if is_as_objects(plane, middle) {
                high = middle;
                plane.restore(&squares);
            } else {
                low = middle;
            }
        }
        Ok(high)
    }

    /// For a pattern whose period divides `multiple`, and whose objects the runner has not found.
    fn cycling(&mut self, multiple: u64) -> Result<()> {
        let Runner { plane, sorter, .. } = &mut *self.runner;
        let (shape, from) = shape_of(plane);
        let (mut period, mut now) = (0, (shape.clone(), from));
        for divisor in (1..=multiple).filter(|&divisor| multiple.is_multiple_of(divisor)) {
            plane.step_watched(divisor - period, self.progress)?;
            (period, now) = (divisor, shape_of(plane));
            if now.0 == shape {
                break;
            }
        }
        sorter.begin(plane, Rect::EVERYWHERE, u32::MAX);
        let may_be_objects = period * plane.population() <= MOST_CELLS;
        if sorter.sort(plane, QUICK, self.progress)?
            || may_be_objects && sorter.sort(plane, SLOW, self.progress)?
        {
            self.list_objects();
        }
        self.go_through(period)?;
        let lifespan = Some(self.first_in_cycle(period)?);
        let (period, displacement) = (Some(period), Some(now.1 - from));
        self.fate =
            Fate { kind: Kind::Repeats, lifespan, period, displacement, ..self.fate.clone() };
        Ok(())
    }

    /// Steps two copies, a `period` apart, until they are alike.
    fn first_in_cycle(&mut self, period: u64) -> Result<u64> {
        let mut planes = [Plane::new(self.rule), Plane::new(self.rule)];
        let mut generation = 0;
        for stride in [LONGEST_STRIDE.into(), 1] {
            generation -= generation.min(LONGEST_STRIDE.into());
            for (plane, ahead) in planes.iter_mut().zip([0, period]) {
                plane.load(self.cells);
                plane.step_watched(generation + ahead, self.progress)?;
            }
            let [early, late] = &mut planes;
            while early.population() != late.population() || shape_of(early).0 != shape_of(late).0 {
                early.step_watched(stride, self.progress)?;
                late.step(stride);
                generation += stride;
            }
        }
        Ok(generation)
    }

    fn growing(
        &mut self,
        Settled { about, period, .. }: Settled,
        engines: Vec<Grower>,
    ) -> Result<()> {
        // A population may be regular at each beat for a while before it is so between them.
        let first = about.saturating_sub(BEAT);
        let counts = self.runner.populations(
            self.cells,
            first..=about + 4 * period + 1024,
            self.progress,
        )?;
        let fate = &mut self.fate;
        (fate.kind, fate.lifespan) =
            (Kind::Grows, Some(first + regular_from(&counts, period as usize) as u64));
        fate.period = engines.iter().map(|it| u64::from(it.object.period)).reduce(lcm);
        let moves = |engine: &Grower| {
            let (by, periods) = (engine.moves_by?, fate.period? / u64::from(engine.object.period));
            Some(Offset::from_fn(|axis| by[axis] * periods as i64))
        };
        let first = engines.first().and_then(moves);
        fate.displacement = first.filter(|_| engines.iter().all(|engine| moves(engine) == first));
        fate.objects = counted(engines.into_iter().map(|engine| Arc::new(engine.object)));
        Ok(())
    }
}
