//! Where the objects that have been found will be, if they never meet.

use std::collections::BTreeMap;

use super::Sorter;
use crate::analysis::census::form::Form;
use crate::analysis::plane::Cell;
use crate::space::Offset;

/// The copies of one form.
struct Fleet {
    /// Of one period.
    phases: Vec<Vec<Cell>>,
    moves_by: Offset,
    places: Vec<Offset>,
}

/// Its times count from when the objects were found, and may be before that.
pub struct Future(Vec<Fleet>);

impl Fleet {
    fn phase(&self, time: i64) -> &[Cell] {
        &self.phases[time.rem_euclid(self.phases.len() as i64) as usize]
    }
}

impl Future {
    pub fn population(&self, time: i64) -> u64 {
        self.0.iter().map(|fleet| (fleet.places.len() * fleet.phase(time).len()) as u64).sum()
    }

    /// In reading order.
    pub fn cells(&self, time: i64) -> Vec<Cell> {
        let mut cells: Vec<Cell> = Vec::new();
        for fleet in &self.0 {
            let periods = time.div_euclid(fleet.phases.len() as i64);
            let moved = Offset::from_fn(|axis| fleet.moves_by[axis] * periods);
            for &place in &fleet.places {
                cells.extend(fleet.phase(time).iter().map(|cell| cell.shifted(place + moved)));
            }
        }
        cells.sort_unstable();
        cells
    }
}

impl Sorter {
    pub fn future(&mut self) -> Future {
        let mut places: BTreeMap<usize, Vec<Offset>> = BTreeMap::new();
        self.found.iter().for_each(|placed| places.entry(placed.form).or_default().push(placed.at));
        let fleet = |(form, places): (usize, Vec<Offset>)| {
            let mut phases = self.classifier.phases(form);
            phases.pop();
            Fleet { phases, moves_by: self.classifier.form(form).moves_by, places }
        };
        Future(places.into_iter().map(fleet).collect())
    }

    /// In how many generations something that moves last comes close to anything else, if it ever
    /// does. `others` lie where they are, beside the objects.
    pub fn last_encounter(&self, others: &[Form]) -> Option<u64> {
        let objects =
            self.found.iter().map(|placed| (self.classifier.form(placed.form), placed.at));
        let all = objects.chain(others.iter().map(|form| (form, Offset::ZERO)));
        let mut last: Option<f64> = None;
        for (ship, from) in all.clone().filter(|(form, _)| form.moves()) {
            // The sorter has seen to it that companions of one velocity never meet.
            for (other, at) in all.clone().filter(|(other, _)| other.velocity != ship.velocity) {
                if let Some(encounter) = ship.encounter(other, at - from) {
                    last = Some(last.map_or(encounter.until, |last| last.max(encounter.until)));
                }
            }
        }
        last.map(|time| time as u64 + 1)
    }
}
