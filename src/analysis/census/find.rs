//! Finds the copies of a pattern on a board.

use std::collections::{BTreeSet, HashSet};

use super::classifier::Classifier;
use super::count::Sightings;
use super::sorter::LONGEST_PERIOD;
use super::windows::{Scope, Window};
use crate::analysis::plane::{Cell, PlainRule, Shape};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Lattice;
use crate::space::{Cells, Offset, Pattern, Rect};

const LONGEST_SIDE: u64 = 512;

/// One phase and orientation of what is sought.
struct Template {
    shape: Shape,
    bounds: Rect,
    /// Its cells and the dead ones that touch them. Both come early, to rule most places out soon.
    probes: Vec<Cell>,
}

impl Template {
    fn new(shape: Shape, lattice: Lattice) -> Self {
        let mut known: HashSet<(i32, i32)> = shape.cells().iter().map(|c| (c.x, c.y)).collect();
        let (mut probes, mut dead) = (Vec::new(), Vec::new());
        for cell in shape.cells() {
            let around = lattice.neighbours().iter().map(|[dx, dy]| (cell.x + dx, cell.y + dy));
            dead.extend(around.filter(|&at| known.insert(at)).map(|(x, y)| Cell {
                x,
                y,
                state: 0,
            }));
            probes.push(*cell);
            probes.extend(dead.pop());
        }
        probes.extend(dead);
        Self { bounds: shape.bounds(), shape, probes }
    }

    /// A bit for each of the 64 places from (`x`, `y`) on where its top left could be.
    fn matches(&self, cells: &Cells, x: i32, y: i32) -> u64 {
        let mut places = u64::MAX;
        for probe in &self.probes {
            let (word, shift) = ((x + probe.x) as usize / 64, (x + probe.x) as u32 % 64);
            for plane in 0..cells.planes() {
                let row = cells.row(plane, (y + probe.y) as u32);
                let bits = row[word] >> shift | row[word + 1].unbounded_shl(64 - shift);
                places &= if probe.state >> plane & 1 == 1 { bits } else { !bits };
            }
            if places == 0 {
                break;
            }
        }
        places
    }

    fn find_in(&self, window: &Window, found: &mut Sightings) {
        let Rect { left, top, right, bottom } = window.core;
        for y in top - self.bounds.bottom + 1..bottom {
            for x in (left - self.bounds.right + 1..right).step_by(64) {
                let mut places = self.matches(&window.cells, x as i32, y as i32);
                while places != 0 {
                    let at = Offset::new(x + i64::from(places.trailing_zeros()), y);
                    let cells = self.shape.cells().iter().map(|cell| cell.shifted(at));
                    if window.owns(self.bounds + at, cells) {
                        found.count += 1;
                        found.places.push(window.place(self.bounds + at));
                    }
                    places &= places - 1;
                }
            }
        }
    }
}

/// The copies of `sought` that no other cell touches, in any orientation and, if it repeats, in
/// any phase. It need not be one object, nor settled.
pub fn find(
    sought: &Pattern,
    scope: Scope,
    most_places: usize,
    threads: &Threads,
    progress: &Progress,
) -> Result<Sightings> {
    let rule = PlainRule::of(&scope.world.rule)?;
    let side = |rect: Rect| rect.width().max(rect.height());
    if let Some(extent) = sought.extent().filter(|&extent| side(extent) > LONGEST_SIDE) {
        let cause =
            format!("the pattern is {extent}; select one of at most {LONGEST_SIDE} cells a side");
        return Err(Error::Usage(cause));
    }
    let shape = Shape::of_pattern(sought)?
        .ok_or_else(|| Error::Usage("there are no cells to look for".into()))?;
    let mut classifier = Classifier::new(rule);
    let phases = classifier.cycle(&shape, LONGEST_PERIOD).unwrap_or(vec![shape.cells().to_vec()]);
    let mut images: BTreeSet<Shape> = BTreeSet::new();
    for phase in phases {
        progress.check()?;
        images.extend(classifier.images(&Shape::of(phase).0));
    }
    let templates: Vec<Template> =
        images.into_iter().map(|image| Template::new(image, rule.lattice())).collect();
    // A probe reads two words, from as far as a template's side past the core.
    let margin = templates.iter().fold(0, |most, each| side(each.bounds).max(most)) as u32 + 192;
    let look = |(): &mut (), window: &Window| {
        let mut found = Sightings::default();
        for template in &templates {
            progress.check()?;
            template.find_in(window, &mut found);
        }
        found.sort();
        Ok(found)
    };
    let mut found = Sightings::default();
    let keep = |more: Sightings| found.add(more, most_places);
    scope.scan((&scope.cores()?, margin), (threads, progress), || (), look, keep)?;
    found.sort();
    Ok(found)
}
