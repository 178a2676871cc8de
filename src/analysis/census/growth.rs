//! Guns, puffers and rakes: *engines* that come back, perhaps displaced, and have made something.

use std::collections::{BTreeMap, HashMap};

use md5::{Digest, Md5};

use super::form::Form;
use super::names;
use super::object::{Growth, Object, speed};
use super::sorter::{QUICK, Sorter};
use crate::analysis::plane::{Cell, PlainRule, Plane, Shape, bounds};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Offset, Rect};

/// Loose cells are sorted into squares of this side. Those in squares that touch are one cluster.
const NEAR: i32 = 48;

/// An engine's period is up to so many of its population's. A switch engine takes two, as it
/// comes back mirrored after one.
const MOST_ROUNDS: usize = 6;

/// An engine in its place.
pub struct Grower {
    pub object: Object,
    /// `None` if no part of it was seen to come back, as under a rule that draws a line.
    pub moves_by: Option<Offset>,
    /// Where it was found.
    pub bounds: Rect,
    /// Its population then, and at each generation since.
    counts: Vec<u64>,
}

impl Grower {
    /// Something that goes where the engine does, with room for all of its phases.
    pub fn form(&self) -> Option<Form> {
        Some(Form::of_box(self.bounds.grown(NEAR as u32), self.object.period, self.moves_by?))
    }
}

/// Some loose cells that lie together, and the cells of the objects around them.
pub struct Cluster {
    pub loose: Vec<Cell>,
    pub around: Vec<Cell>,
}

/// The clusters of a plane that has been sorted, unless there are more than `most`.
pub fn clusters(plane: &Plane, sorter: &Sorter, most: usize) -> Vec<Cluster> {
    let Some(mut cells) = sorter.loose_cells(plane, 1024 * most) else { return Vec::new() };
    cells.sort_unstable();
    let mut squares: BTreeMap<[i32; 2], Vec<Cell>> = BTreeMap::new();
    for cell in cells {
        squares.entry([cell.y.div_euclid(NEAR), cell.x.div_euclid(NEAR)]).or_default().push(cell);
    }
    let mut groups: Vec<Vec<Cell>> = Vec::new();
    while let Some((first, mut group)) = squares.pop_first() {
        let mut waiting = vec![first];
        while let Some([y, x]) = waiting.pop() {
            for beside in (0..9).map(|way| [y + way / 3 - 1, x + way % 3 - 1]) {
                if let Some(more) = squares.remove(&beside) {
                    group.extend(more);
                    waiting.push(beside);
                }
            }
        }
        groups.push(group);
    }
    let with_objects = |loose: Vec<Cell>| {
        let reach = bounds(&loose).grown(NEAR as u32);
        let near = sorter.found.iter().filter(|placed| {
            reach.intersection(sorter.classifier.form(placed.form).bounds + placed.at).is_some()
        });
        Cluster { around: near.flat_map(|&placed| sorter.cells_of(placed)).collect(), loose }
    };
    if groups.len() > most { Vec::new() } else { groups.into_iter().map(with_objects).collect() }
}

/// Runs cells alone, to see whether they are an engine.
pub struct TestBed {
    rule: PlainRule,
    plane: Plane,
    sorter: Sorter,
    /// As [`Plane::work`] counts it, since this was last set to 0.
    pub work: u64,
}

/// The loose cells at one time, and how many of each object there are beside them.
struct Sighting {
    loose: Option<(Shape, Offset)>,
    objects: HashMap<usize, u64>,
}

/// What an engine does between two times at which it is the same.
struct Round {
    period: usize,
    moves_by: Offset,
    made: Vec<(Object, u64)>,
}

impl TestBed {
    pub fn new(rule: PlainRule) -> Self {
        Self { rule, plane: Plane::new(rule), sorter: Sorter::new(rule), work: 0 }
    }

    /// The engine that `cells` are, if their population grows regularly from now on. It is looked
    /// at after each of some `spans` of generations, of which a period may be a third.
    pub fn engine(
        &mut self,
        cells: &[Cell],
        spans: &[usize],
        most_work: u64,
        progress: &Progress,
    ) -> Result<Option<Grower>> {
        self.plane.load(cells);
        let mut counts = vec![self.plane.population()];
        let mut period = None;
        for &span in spans {
            while period.is_none() && counts.len() <= span {
                progress.check()?;
                self.plane.advance(1);
                counts.push(self.plane.population());
                if self.plane.is_asleep() || self.plane.work() > most_work {
                    self.work += self.plane.work();
                    return Ok(None);
                }
            }
            period = period.or((1..=span / 3).find(|&period| regular_from(&counts, period) == 0));
        }
        let code = period.and_then(|period| Some((period, apgcode(&counts, period)?)));
        let engine =
            code.map(|(period, code)| self.described(cells, counts, period, code, progress));
        self.work += self.plane.work();
        engine.transpose()
    }

    /// The engines on a sorted `plane`, whose population gains so many cells in so many generations.
    /// If those of its clusters do not add up to that, it is all one engine.
    pub fn engines(
        &mut self,
        plane: &Plane,
        sorter: &Sorter,
        (gain, period): (u64, usize),
        most_work: u64,
        progress: &Progress,
    ) -> Result<Vec<Grower>> {
        const MOST_CLUSTERS: usize = 32;
        let (mut engines, end): (Vec<Grower>, u64) =
            (Vec::new(), self.work.saturating_add(most_work));
        for Cluster { loose, around } in clusters(plane, sorter, MOST_CLUSTERS) {
            let spare = end.saturating_sub(self.work);
            engines.extend(self.engine(
                &[loose, around].concat(),
                &[3 * period],
                spare,
                progress,
            )?);
        }
        let gains = engines.iter().map(|it| it.counts[period].saturating_sub(it.counts[0]));
        if gains.sum::<u64>() == gain {
            return Ok(engines);
        }
        let whole =
            self.engine(&plane.cells(), &[3 * period], end.saturating_sub(self.work), progress)?;
        Ok(Vec::from_iter(whole))
    }

    fn described(
        &mut self,
        cells: &[Cell],
        counts: Vec<u64>,
        of_population: usize,
        apgcode: String,
        progress: &Progress,
    ) -> Result<Grower> {
        let mut first = self.sighting(progress)?;
        for _ in 0..of_population.min(64) {
            if first.loose.is_none() {
                self.plane.advance(1);
                first = self.sighting(progress)?;
            }
        }
        let (period, moves_by, emits) = match self.round(&first, of_population, progress)? {
            Some(Round { period, moves_by, made }) => (period as u32, Some(moves_by), made),
            None => (of_population as u32, None, Vec::new()),
        };

        let only_ships = emits.iter().all(|(object, _)| object.speed.is_some());
        let growth = match moves_by {
            None => Growth::Other,
            Some(Offset::ZERO) => Growth::Gun,
            Some(_) if only_ships => Growth::Rake,
            Some(_) => Growth::Puffer,
        };
        let object = Object {
            name: names::of(&apgcode).filter(|_| self.rule == PlainRule::life()).map(String::from),
            apgcode,
            period,
            speed: moves_by
                .filter(|&by| by != Offset::ZERO)
                .map(|by| speed(by, period, self.rule.lattice())),
            growth: Some(growth),
            emits,
            shape: Shape::of(cells.to_vec()).0,
        };
        Ok(Grower { object, moves_by, bounds: bounds(cells), counts })
    }

    /// The shortest round of the engine that is on the plane, and was `first` seen there now.
    fn round(
        &mut self,
        first: &Sighting,
        of_population: usize,
        progress: &Progress,
    ) -> Result<Option<Round>> {
        let mut found: Option<(Round, Sighting)> = None;
        for rounds in (1..=MOST_ROUNDS).take_while(|_| first.loose.is_some()) {
            self.plane.step_watched(of_population as u64, progress)?;
            let later = self.sighting(progress)?;
            if let Some(round) = self.between(first, &later, rounds * of_population) {
                found = Some((round, later));
                break;
            }
        }
        let Some((whole, start)) = found else { return Ok(None) };
        // The population also has the periods of what is made. A part of its round is the engine's
        // own if the engine comes back in that, and has made its share.
        let mut stepped = 0;
        for period in (1..whole.period).filter(|&period| whole.period.is_multiple_of(period)) {
            self.plane.step_watched((period - stepped) as u64, progress)?;
            let (later, times) = (self.sighting(progress)?, (whole.period / period) as u64);
            let is_a_share = |part: &Round| {
                let all = part.made.iter().map(|(object, count)| (object, count * times));
                all.eq(whole.made.iter().map(|(object, count)| (object, *count)))
            };
            if let Some(part) = self.between(&start, &later, period).filter(is_a_share) {
                return Ok(Some(part));
            }
            stepped = period;
        }
        Ok(Some(whole))
    }

    /// The round from one sighting to another, so long after it, if the engine has come back.
    fn between(&self, earlier: &Sighting, later: &Sighting, period: usize) -> Option<Round> {
        let ((shape, from), (again, to)) = earlier.loose.as_ref().zip(later.loose.as_ref())?;
        (shape == again).then(|| Round {
            period,
            moves_by: *to - *from,
            made: self.made(earlier, later),
        })
    }

    fn sighting(&mut self, progress: &Progress) -> Result<Sighting> {
        self.sorter.begin(&self.plane, Rect::EVERYWHERE, u32::MAX);
        self.sorter.sort(&mut self.plane, QUICK, progress)?;
        self.work += std::mem::take(&mut self.sorter.work);
        let mut objects: HashMap<usize, u64> = HashMap::new();
        for placed in &self.sorter.found {
            *objects.entry(self.sorter.classifier.form(placed.form).object).or_default() += 1;
        }
        let loose = self.sorter.loose_cells(&self.plane, usize::MAX);
        Ok(Sighting { loose: loose.filter(|cells| !cells.is_empty()).map(Shape::of), objects })
    }

    /// The objects that there are more of, the commonest first.
    fn made(&self, earlier: &Sighting, later: &Sighting) -> Vec<(Object, u64)> {
        let more = later.objects.iter().filter_map(|(&number, &count)| {
            let more = count.saturating_sub(earlier.objects.get(&number).copied().unwrap_or(0));
            (more > 0).then(|| (Object::clone(self.sorter.classifier.object(number)), more))
        });
        let mut made: Vec<(Object, u64)> = more.collect();
        made.sort_by_cached_key(|(object, count)| (u64::MAX - count, object.apgcode.clone()));
        made
    }
}

/// The first of `counts` from which each `period` adds as much as the one before.
pub fn regular_from(counts: &[u64], period: usize) -> usize {
    let bends = |&at: &usize| counts[at] + counts[at + 2 * period] != 2 * counts[at + period];
    (0..counts.len().saturating_sub(2 * period)).rfind(bends).map_or(0, |last| last + 1)
}

/// Catagolue's code for a population that is regular with `period`, unless it does not grow.
///
/// It has that period, the least one of the gains over it, and the sum of the changes over the
/// latter. It ends with the MD5 of the sums of their squares and cubes, which wrap at 32 bits.
fn apgcode(counts: &[u64], period: usize) -> Option<String> {
    let change =
        |at: usize, over: usize| (counts[at + over] as i32).wrapping_sub(counts[at] as i32);
    let repeats =
        |&over: &usize| (0..period).all(|at| change(at, period) == change(at + over, period));
    let least = (1..=period).find(repeats)?;
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        (0..period).fold(0, |sum: i32, at| sum.wrapping_add(change(at, least).wrapping_pow(power)))
    });
    let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    (sum > 0).then(|| format!("yl{period}_{least}_{sum}_{digest:032x}"))
}
