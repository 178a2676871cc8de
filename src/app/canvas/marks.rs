//! Marks the places of what has been found, on the board and on the minimap.

use egui::{Color32, Mesh, Painter, Pos2, Stroke, Vec2};

use super::pane::Pane;
use crate::app::look::style;
use crate::app::questions::findings::FoundPlaces;
use crate::space::Rect;
use crate::view::camera::Camera;
use crate::view::place::Place;

/// With more marks than this in view, each is a dot.
const MOST_OUTLINED: usize = 1500;

/// Dots are no closer than this, in points.
const PITCH: f32 = 4.0;

/// No marked place is taller than this.
const TALLEST: i64 = 2048;

/// The marks that one pane shows. There may be a million to go through, so they are kept until
/// the view changes.
#[derive(Default)]
pub struct MarksInView {
    key: Option<(u64, Camera, egui::Rect)>,
    /// One more than are ever outlined, at most.
    places: Vec<Rect>,
    dots: Vec<Pos2>,
}

impl MarksInView {
    fn update(&mut self, pane: &Pane, marks: FoundPlaces<'_>) {
        let key = Some((marks.edition, pane.camera, pane.rect));
        if std::mem::replace(&mut self.key, key) == key {
            return;
        }
        self.places.clear();
        self.dots.clear();
        let view = pane.surroundings();
        let first = marks.all.partition_point(|place| place.top < view.top - TALLEST);
        let near = marks.all[first..].iter().take_while(|place| place.top < view.bottom);
        let [columns, rows] = pane.size().map(|side: f64| (side as f32 / PITCH) as usize + 1);
        let mut is_dotted = vec![false; columns * rows];
        for &place in near.filter(|place| place.intersection(view).is_some()) {
            if self.places.len() <= MOST_OUTLINED {
                self.places.push(place);
            }
            let at = pane.position(Place::middle_of(place));
            let square = (at - pane.rect.min) / PITCH;
            let index = square.y as usize * columns + square.x as usize;
            if pane.rect.contains(at) && !std::mem::replace(&mut is_dotted[index], true) {
                self.dots.push(at);
            }
        }
    }

    /// A `map` has only dots.
    pub fn draw(&mut self, painter: &Painter, pane: &Pane, marks: FoundPlaces<'_>, is_map: bool) {
        if !marks.all.is_empty() {
            self.update(pane, marks);
            if is_map || self.places.len() > MOST_OUTLINED {
                let mut mesh = Mesh::default();
                for &dot in &self.dots {
                    let square = egui::Rect::from_center_size(dot, Vec2::splat(2.5));
                    mesh.add_colored_rect(square, style::MARK);
                }
                painter.add(mesh);
            } else {
                for &place in &self.places {
                    frame(painter, pane, place, style::MARK);
                }
            }
        }
        if let Some(place) = marks.current.filter(|_| !is_map) {
            frame(painter, pane, place, style::IN_HAND);
        }
    }
}

/// A frame with some room round `place`, or a ring if it is a speck.
fn frame(painter: &Painter, pane: &Pane, place: Rect, tint: Color32) {
    let corners = Place::corners(place.grown(1)).map(|corner: Place| pane.position(corner));
    let span = egui::Rect::from_points(&corners);
    let stroke = Stroke::new(1.5, tint);
    if span.size().max_elem() < 10.0 {
        painter.circle_stroke(span.center(), 5.0, stroke);
    } else {
        painter.add(egui::Shape::closed_line(corners.into(), stroke));
    }
}
