//! Whether a board dies or repeats, under any rule, by looking at each generation.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use sha2::{Digest, Sha256};

use super::cycle::{Cycle, Tally};
use super::{Fate, Kind, USUAL_GENERATIONS, essence};
use crate::engine::{Backend, cpu};
use crate::error::Result;
use crate::progress::Progress;
use crate::rule::{CellKind, Moves};
use crate::space::{Axis, Board, CellMap, Cells, Point, Rect};
use crate::universe::Universe;

/// The cells that are read in all, unless the user gives a number of generations.
const USUAL_WORK: u128 = 1 << 30;

/// A look at a board costs as much as so many of its cells.
const LOOK: u128 = 1 << 14;

const LARGEST_BOX: u128 = 1 << 28;
const MOST_REMEMBERED: u64 = 1 << 22;

/// What matters of a board, cropped, and where its top left is.
type Essence = Option<(Cells, Point)>;

fn essence_within(universe: &Universe, rect: Option<Rect>) -> Result<Essence> {
    let Some(rect) = rect else { return Ok(None) };
    let mut cells = universe.read(rect)?;
    if let Some(marks) = universe.kind().marks() {
        cells = Cells::from_rows(cells.size(), cells.planes(), |y, states| {
            cells.unpack_wide_row(y, states);
            states.iter_mut().for_each(|state| *state = essence(marks, *state as u8).into());
        })?;
    }
    let Some(part) = cells.bounding_box() else { return Ok(None) };
    Ok(Some((cells.crop(part)?, rect.corner() + Rect::from(part).corner().offset())))
}

/// A digest that two boards share if their futures differ only by a displacement.
fn key(universe: &Universe, now: &Essence, age: u64) -> [u8; 32] {
    let (world, rule) = (universe.world(), universe.world().stepping_rule());
    let mut digest = Sha256::new_with_prefix((age % rule.period()).to_le_bytes());
    if let Some((cells, corner)) = now {
        for (axis, at) in Axis::BOTH.into_iter().zip([corner.x, corner.y]) {
            let place = match rule.moves() {
                _ if world.topology.side(axis).is_some() => at,
                Moves::Any => 0,
                Moves::EvenInAll => (corner.x ^ corner.y) & 1,
                Moves::Even | Moves::None => at & 1,
            };
            digest.update(place.to_le_bytes());
        }
        digest.update(cells.size().width.to_le_bytes());
        digest.update(bytemuck::cast_slice::<u64, u8>(cells.words()));
    }
    digest.finalize().into()
}

pub fn fate(board: &Board, within: Option<u64>, progress: &Progress) -> Result<Fate> {
    let (rule, lattice) = (board.header.world.stepping_rule(), board.header.world.rule.lattice());
    let last = within.unwrap_or(USUAL_GENERATIONS).min(MOST_REMEMBERED);
    let backend = Backend::cpu(cpu::Options { threads: Some(NonZeroUsize::MIN), sleep: true });
    let mut universe = Universe::for_run(&backend, board, last)?;
    let mut seen: HashMap<[u8; 32], (u64, Point)> = HashMap::new();
    let (mut age, mut work) = (0, 0);
    loop {
        let rect = universe.bounding_box()?;
        let area = rect.map_or(0, |rect| rect.area());
        work += area + LOOK;
        if area > LARGEST_BOX || within.is_none() && work > USUAL_WORK || age > last {
            return Ok(Fate::new(Kind::Unknown, age.min(last), lattice));
        }
        let now = essence_within(&universe, rect)?;
        if now.is_none() && !rule.fills_empty_space() {
            return Ok(Fate { lifespan: Some(age), ..Fate::new(Kind::Dies, age, lattice) });
        }
        let corner = now.as_ref().map_or(Point::ORIGIN, |(_, corner)| *corner);
        if let Some((first, from)) = seen.insert(key(&universe, &now, age), (age, corner)) {
            let cycle = cycle(&mut universe, age - first, progress)?;
            // Walls outlast the live cells.
            let is_dead = universe.kind().marks().is_some() && cycle.populations == [0, 0];
            let dead = Fate { lifespan: Some(first), ..Fate::new(Kind::Dies, age, lattice) };
            let (period, displacement) = (Some(age - first), Some(corner - from));
            let alive = Fate {
                kind: Kind::Repeats,
                period,
                displacement,
                cycle: Some(cycle),
                ..dead.clone()
            };
            return Ok(if is_dead { dead } else { alive });
        }
        universe.step(1, progress)?;
        age += 1;
    }
}

/// Goes once through the `period` of a board that is in its cycle.
fn cycle(universe: &mut Universe, period: u64, progress: &Progress) -> Result<Cycle> {
    let kind: CellKind = universe.kind();
    let mut tally = Tally::default();
    let mut before = essence_within(universe, universe.bounding_box()?)?;
    for _ in 0..period {
        universe.step(1, progress)?;
        let after = essence_within(universe, universe.bounding_box()?)?;
        let boxes =
            [&before, &after].into_iter().flatten().map(|(cells, at)| Rect::at(*at, cells.size()));
        let mut changed = 0;
        if let Some(both) = Rect::hull(boxes) {
            let [mut old, mut new] = [
                Cells::new(both.size()?, kind.planes())?,
                Cells::new(both.size()?, kind.planes())?,
            ];
            for (to, from) in [(&mut old, &before), (&mut new, &after)] {
                from.iter().for_each(|(cells, at)| to.paste(*at - both.corner(), cells));
            }
            old.words_mut().iter_mut().zip(new.words()).for_each(|(old, new)| *old ^= new);
            changed = old.population();
        }
        tally.add(universe.population()?, changed);
        before = after;
    }
    Ok(tally.cycle())
}
