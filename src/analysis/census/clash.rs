//! Finds the objects that *clash*: each repeats when alone, but they meet within the period that
//! they have together.
//!
//! That period may be far longer than anything is watched for, so nothing is stepped here. The
//! objects' phases are laid over each other, around the cells that two of them have as a neighbour.
//! They meet where [`split`](super::split) would join them, which makes a census the same in every phase.

use std::collections::BTreeSet;

use super::classifier::{Classifier, GLANCE};
use super::form::{Encounter, Form, Placed};
use super::object::lcm;
use crate::analysis::plane::{Cell, PlainRule, QuickMap, block_bit};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Offset, Point, Rect, RectIndex};

/// No two objects have a longer period together. Three or more that share a neighbour and do are
/// taken to clash.
pub const LONGEST_TOGETHER: u64 = 1 << 22;

/// A coarse map of where some rectangles are, to rule most others out at once. It wraps round.
struct Sieve([u64; 64]);

impl Sieve {
    /// The rows that `rect` is in, and its bits of each.
    fn places(rect: Rect) -> (impl Iterator<Item = usize>, u64) {
        const LEVEL: u32 = 5;
        let [left, top, right, bottom] =
            [rect.left, rect.top, rect.right, rect.bottom].map(|side| side >> LEVEL);
        let columns = (u64::MAX >> (63 - (right - left).min(63))).rotate_left(left as u32 % 64);
        ((top..bottom.min(top + 63) + 1).map(|row| row as usize % 64), columns)
    }

    fn add(&mut self, rect: Rect) {
        let (rows, columns) = Self::places(rect);
        rows.for_each(|row| self.0[row] |= columns);
    }

    fn may_meet(&self, rect: Rect) -> bool {
        let (mut rows, columns) = Self::places(rect);
        rows.any(|row| self.0[row] & columns != 0)
    }
}

/// What one object has in the block round a cell.
#[derive(Clone, Copy, Default)]
struct View {
    /// With the dying cells.
    occupied: u16,
    live: u16,
}

/// Whether the first two of the objects that have these `views` of one cell meet there.
fn meet(rule: PlainRule, views: &[View]) -> bool {
    if views[0].occupied == 0 || views[1].occupied == 0 {
        return false;
    }
    let claims =
        |view: &View| view.occupied & block_bit(0, 0) != 0 || rule.transition.next(view.live);
    let all = views.iter().fold(0, |all, view| all | view.live);
    views.iter().any(claims) || rule.transition.next(all)
}

/// The cells that have one of `cells` in their block, some of them many times.
fn around(cells: &[Cell], by: Offset) -> impl Iterator<Item = Point> {
    let block = move |cell: &Cell| {
        let centre = cell.point() + by;
        (0..9).map(move |way| centre + Offset::new(way % 3 - 1, way / 3 - 1))
    };
    cells.iter().flat_map(block)
}

/// A form through time.
struct Course {
    phases: Vec<Vec<Cell>>,
    /// The cells that it ever has as a neighbour in its first period.
    neighbours: BTreeSet<Point>,
}

impl Course {
    fn new(phases: Vec<Vec<Cell>>) -> Self {
        let mut cells: Vec<Cell> = phases.concat();
        cells.sort_unstable();
        cells.dedup();
        Self { neighbours: around(&cells, Offset::ZERO).collect(), phases }
    }
}

/// An object in its place, through time.
#[derive(Clone, Copy)]
struct Party<'a> {
    form: &'a Form,
    course: &'a Course,
    at: Offset,
}

impl Party<'_> {
    fn period(&self) -> u64 {
        self.form.period.into()
    }

    /// Its cells at a generation, and how far they are to be moved.
    fn cells(&self, time: u64) -> (&[Cell], Offset) {
        let cells = &self.course.phases[(time % self.period()) as usize];
        (cells, self.at + self.form.moved_in(time / self.period()))
    }

    fn view(&self, rule: PlainRule, centre: Point, time: u64) -> View {
        let (cells, by) = self.cells(time);
        let (centre, mut view) = (centre - by, View::default());
        if !self.form.envelope.grown(1).contains(centre) {
            return view;
        }
        let mask = rule.transition.neighbourhood().mask() | block_bit(0, 0);
        let (x, y) = (centre.x as i32, centre.y as i32);
        for row in y - 1..=y + 1 {
            let first = cells.partition_point(|cell| (cell.y, cell.x) < (row, x - 1));
            for cell in cells[first..].iter().take_while(|cell| cell.y == row && cell.x <= x + 1) {
                let bit = block_bit(cell.x - x, row - y) & mask;
                view.occupied |= bit;
                view.live |= if cell.state == 1 { bit } else { 0 };
            }
        }
        view
    }
}

/// Whether the first two `parties`, which stay in their places, ever meet.
fn stationary_meet(rule: PlainRule, parties: &[Party]) -> bool {
    let reaches = |party: &Party, cell: Point| party.course.neighbours.contains(&(cell - party.at));
    let [mut small, mut large] = [&parties[0], &parties[1]];
    if small.course.neighbours.len() > large.course.neighbours.len() {
        (small, large) = (large, small);
    }
    let cells = small.course.neighbours.iter().map(|&cell| cell + small.at);
    cells.filter(|&cell| reaches(large, cell)).any(|centre| {
        let present = parties.iter().filter(|party| !party.form.moves() && reaches(party, centre));
        let cycle = |party: &Party| {
            (0..party.period()).map(|time| party.view(rule, centre, time)).collect()
        };
        let cycles: Vec<Vec<View>> = present.map(cycle).collect();
        let together = cycles.iter().fold(1, |all, cycle| lcm(all, cycle.len() as u64));
        let mut views = vec![View::default(); cycles.len()];
        together > LONGEST_TOGETHER
            || (0..together as usize).any(|time| {
                for (view, cycle) in views.iter_mut().zip(&cycles) {
                    *view = cycle[time % cycle.len()];
                }
                meet(rule, &views)
            })
    })
}

/// Whether the first two `parties`, of which one is a spaceship, meet before generation `end`.
fn moving_meet(rule: PlainRule, parties: &[Party], encounter: Encounter, end: u64) -> bool {
    let end = if encounter.until.is_finite() {
        end.min(encounter.until as u64 + 1)
    } else {
        let fleet = parties.iter().filter(|party| party.form.velocity == parties[0].form.velocity);
        fleet.fold(1, |all, party| lcm(all, party.period())).min(LONGEST_TOGETHER)
    };
    let small =
        usize::from(parties[0].form.shape.cells().len() > parties[1].form.shape.cells().len());
    (encounter.from as u64..end).any(|time| {
        let (cells, by) = parties[small].cells(time);
        let is_shared = |&centre: &Point| parties[1 - small].view(rule, centre, time).occupied != 0;
        around(cells, by).filter(is_shared).any(|centre| {
            let views: Vec<View> =
                parties.iter().map(|party| party.view(rule, centre, time)).collect();
            meet(rule, &views)
        })
    })
}

/// The objects that have been found, and how long they are to keep apart.
struct Scene<'a> {
    classifier: &'a Classifier,
    found: &'a [Placed],
    /// A spaceship is followed for at least so many generations.
    least: u64,
}

impl Scene<'_> {
    fn form(&self, index: usize) -> &Form {
        self.classifier.form(self.found[index].form)
    }

    /// Objects are only found if they keep apart for a glance, which for most is all that it takes.
    fn outlasts_a_glance(&self, index: usize) -> bool {
        let form = self.form(index);
        !GLANCE.is_multiple_of(form.period) || form.moves() && self.least > GLANCE.into()
    }

    /// The generations for which two objects are to keep apart.
    fn together(&self, one: usize, other: usize) -> u64 {
        let (one, other) = (self.form(one), self.form(other));
        let period = lcm(one.period.into(), other.period.into());
        if one.velocity == other.velocity { period } else { period.max(self.least) }
    }

    /// For each object that outlasts a glance, the others that it may share a neighbour with.
    fn neighbours(&self) -> Vec<(usize, Vec<(usize, Encounter)>)> {
        let all = 0..self.found.len();
        let slow: Vec<usize> = all.clone().filter(|&index| self.outlasts_a_glance(index)).collect();
        if slow.is_empty() {
            return Vec::new();
        }
        let periods: BTreeSet<u32> =
            slow.iter().map(|&index| self.form(index).period).chain([GLANCE]).collect();
        // All that an object has as a neighbour, for as long as it has to keep apart from any other.
        let range = |index: usize| {
            let form = self.form(index);
            let here = form.envelope.grown(1) + self.found[index].at;
            if !form.moves() {
                return here;
            }
            let together = periods.iter().map(|&period| lcm(period.into(), form.period.into()));
            let longest = together.fold(self.least, u64::max);
            here.union(here + form.moved_in(longest / u64::from(form.period)))
        };
        let mut sieve = Sieve([0; 64]);
        slow.iter().for_each(|&index| sieve.add(range(index)));
        let ranges: RectIndex<usize> = slow.iter().map(|&index| range(index)).zip(0..).collect();
        let mut lists: Vec<_> = slow.into_iter().map(|index| (index, Vec::new())).collect();
        for other in all.filter(|&other| sieve.may_meet(range(other))) {
            for (_, &place) in ranges.meeting(range(other)) {
                let (one, list) = &mut lists[place];
                let apart = self.found[other].at - self.found[*one].at;
                let encounter = self.form(*one).encounter(self.form(other), apart);
                list.extend(encounter.filter(|_| other != *one).map(|it| (other, it)));
            }
        }
        lists.retain(|(_, list)| !list.is_empty());
        lists
    }
}

/// The places in `found` of the objects that clash. A spaceship is followed for at `least` so many
/// generations, which are no more than [`LONGEST_TOGETHER`].
pub fn clashes(
    classifier: &mut Classifier,
    found: &[Placed],
    least: u64,
    progress: &Progress,
) -> Result<BTreeSet<usize>> {
    let lists = Scene { classifier, found, least }.neighbours();
    let mut courses: QuickMap<usize, Course> = QuickMap::default();
    for (one, list) in &lists {
        for index in list.iter().map(|&(other, _)| other).chain([*one]) {
            let form = found[index].form;
            courses.entry(form).or_insert_with(|| Course::new(classifier.phases(form)));
        }
    }
    let (scene, rule) = (Scene { classifier, found, least }, classifier.rule());
    let party = |index: usize| {
        let Placed { form, at } = found[index];
        Party { form: classifier.form(form), course: &courses[&form], at }
    };
    let mut clashing = BTreeSet::new();
    for &(one, ref list) in &lists {
        let mut parties = vec![party(one)];
        parties.extend(list.iter().map(|&(other, _)| party(other)));
        for (place, &(other, encounter)) in (1..).zip(list) {
            let together = scene.together(one, other);
            let is_done = other < one && scene.outlasts_a_glance(other);
            if is_done || together <= GLANCE.into() {
                continue;
            }
            progress.check()?;
            // The rest stay in the list, as a cell may be born among three and not among two.
            parties.swap(1, place);
            let do_meet = if parties[0].form.moves() || parties[1].form.moves() {
                moving_meet(rule, &parties, encounter, together)
            } else {
                stationary_meet(rule, &parties)
            };
            parties.swap(1, place);
            if do_meet {
                clashing.extend([one, other]);
            }
        }
    }
    Ok(clashing)
}
