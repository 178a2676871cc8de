//! Between the screen and the board, in one rectangle.

use egui::{Pos2, Vec2};

use crate::rule::Lattice;
use crate::space::{Point, Rect};
use crate::view::camera::Camera;
use crate::view::place::Place;

/// One side's rectangle on the screen, and how the board lies in it.
#[derive(Clone, Copy)]
pub struct Pane {
    pub rect: egui::Rect,
    pub camera: Camera,
    pub lattice: Lattice,
}

impl Pane {
    pub fn size(&self) -> [f64; 2] {
        [self.rect.width(), self.rect.height()].map(|side: f32| f64::from(side).max(1.0))
    }

    /// How far `position` is from the middle.
    pub fn offset(&self, position: Pos2) -> [f64; 2] {
        let offset = position - self.rect.center();
        [offset.x, offset.y].map(f64::from)
    }

    pub fn cell_at(&self, position: Pos2) -> Point {
        self.camera.cell_at(self.offset(position), self.lattice)
    }

    /// Where `place` is on the screen. One that is too far off for an `f32` is brought nearer, in
    /// the same direction.
    pub fn position(&self, place: Place) -> Pos2 {
        const FURTHEST: f64 = 1e6;
        let [x, y] = self.camera.offset_of(place, self.lattice);
        let share = (FURTHEST / x.hypot(y)).min(1.0);
        self.rect.center() + Vec2::new((x * share) as f32, (y * share) as f32)
    }

    /// The cells in view, with enough to spare that a line round them is out of sight.
    pub fn surroundings(&self) -> Rect {
        self.camera.visible(self.size().map(|side: f64| side + 16.0), self.lattice)
    }

    /// The corners of as much of `rect` as can be seen; none if that is nothing.
    pub fn corners(&self, rect: Rect) -> Vec<Pos2> {
        let seen = rect.intersection(self.surroundings());
        seen.into_iter().flat_map(Place::corners).map(|place: Place| self.position(place)).collect()
    }
}
