//! An object in one phase and orientation, and where it will be.

use crate::analysis::plane::{Cell, Shape, bounds};
use crate::space::{Axis, Offset, Rect};

pub struct Form {
    /// Its number among the classifier's objects.
    pub object: usize,
    pub shape: Shape,
    pub bounds: Rect,
    /// The bounding box of all the phases of its first period.
    pub envelope: Rect,
    pub period: u32,
    pub moves_by: Offset,
    /// For each axis, its cells a generation.
    pub velocity: [f64; 2],
    /// For each axis, the ends of a box that moves evenly with it and holds all of its phases.
    sweep: [[f64; 2]; 2],
}

/// A form, by its number, and how far its top left is from the origin.
#[derive(Clone, Copy)]
pub struct Placed {
    pub form: usize,
    pub at: Offset,
}

/// The generations between which two objects may share a neighbour.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub from: f64,
    /// When the encounter ends, which is never if the two have the same velocity.
    pub until: f64,
}

/// How far something has moved, whose last phase is its first again.
pub fn travel(phases: &[Vec<Cell>]) -> Offset {
    phases[phases.len() - 1][0].point() - phases[0][0].point()
}

impl Form {
    /// The first of the `phases` is `shape`, and the last is that again.
    pub fn new(object: usize, shape: Shape, phases: &[Vec<Cell>]) -> Self {
        let (period, moves_by) = (phases.len() as u32 - 1, travel(phases));
        let boxes: Vec<Rect> = phases.iter().map(|cells| bounds(cells)).collect();
        let speed = |axis: Axis| moves_by[axis] as f64 / f64::from(period);
        let sweep = Axis::BOTH.map(|axis| {
            let [mut least, mut most] = [f64::MAX, f64::MIN];
            for (time, rect) in boxes.iter().enumerate() {
                let (range, moved) = (rect.range(axis), speed(axis) * time as f64);
                least = least.min(range.start as f64 - moved);
                most = most.max((range.end - 1) as f64 - moved);
            }
            [least, most]
        });
        let envelope = boxes.iter().copied().fold(boxes[0], Rect::union);
        let velocity = Axis::BOTH.map(speed);
        Self { object, shape, bounds: boxes[0], envelope, period, moves_by, velocity, sweep }
    }

    /// Something that is no object, and stays within `rect` as that moves evenly.
    pub fn of_box(rect: Rect, period: u32, moves_by: Offset) -> Self {
        let velocity = Axis::BOTH.map(|axis| moves_by[axis] as f64 / f64::from(period));
        let sweep =
            Axis::BOTH.map(|axis| [rect.range(axis).start as f64, rect.range(axis).end as f64]);
        let (object, shape) = Default::default();
        Self { object, shape, bounds: rect, envelope: rect, period, moves_by, velocity, sweep }
    }

    pub fn moves(&self) -> bool {
        self.moves_by != Offset::ZERO
    }

    /// How far it moves in so many of its `periods`.
    pub fn moved_in(&self, periods: u64) -> Offset {
        Offset::from_fn(|axis| self.moves_by[axis] * periods as i64)
    }

    /// When it comes close to an `other` that now lies so far `apart` from it, if it ever does.
    pub fn encounter(&self, other: &Self, apart: Offset) -> Option<Encounter> {
        let (mut from, mut until) = (0_f64, f64::INFINITY);
        for (index, axis) in Axis::BOTH.into_iter().enumerate() {
            let speed = self.velocity[index] - other.velocity[index];
            // They may share a neighbour while this one has gained between these distances.
            let least = apart[axis] as f64 + other.sweep[index][0] - self.sweep[index][1] - 2.01;
            let most = apart[axis] as f64 + other.sweep[index][1] - self.sweep[index][0] + 2.01;
            let times = [least / speed, most / speed];
            from = from.max(times[0].min(times[1]));
            until = until.min(times[0].max(times[1]));
        }
        (from <= until && from.is_finite()).then_some(Encounter { from, until })
    }
}
