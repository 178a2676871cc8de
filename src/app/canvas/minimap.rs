//! The whole board in a corner of the view; on an endless one, the pattern and the view together.

use egui::{Color32, Painter, Pos2, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::marks::MarksInView;
use super::pane::Pane;
use crate::app::look::style::{self, colour};
use crate::app::questions::findings::FoundPlaces;
use crate::live::Status;
use crate::space::{Rect, World};
use crate::view::camera::{self, Camera};
use crate::view::draw::Layer;
use crate::view::place::Place;
use crate::view::theme::{Theme, along};

const SIZE: Vec2 = Vec2::new(150.0, 130.0);

#[derive(Default)]
pub struct Minimap {
    /// The map's camera while it is being dragged on. Otherwise that of an endless board follows
    /// the view, and would run away from the pointer.
    held: Option<Camera>,
    marks: MarksInView,
}

/// The room that a bounded board takes on a map with `camera`.
fn size_of(world: &World, map: Pane) -> Vec2 {
    if let Some((_, radius)) = camera::dish(world) {
        // The dish has a rim of glass.
        return Vec2::splat(2.0 * (radius * map.camera.scale) as f32 + 8.0);
    }
    let corners = Place::corners(world.topology.rect()).map(|place: Place| map.position(place));
    egui::Rect::from_points(&corners).size().max(Vec2::splat(12.0))
}

/// The map's camera; `None` while `pane` shows all that there is.
fn camera_for(pane: &Pane, status: &Status) -> Option<Camera> {
    let world = &status.world;
    let size = [SIZE.x, SIZE.y].map(f64::from);
    if !world.topology.is_endless() {
        let is_close =
            pane.camera.scale >= 1.1 * Camera::fitting_board(world, None, pane.size()).scale;
        return is_close.then(|| Camera::fitting_board(world, None, size));
    }
    let extent = status.extent?;
    let view = pane.camera.visible(pane.size(), pane.lattice);
    let both: Rect = world.topology.frame(Some(extent.union(view)));
    (!view.holds(extent)).then(|| Camera::fitting(both, pane.lattice, size))
}

impl Minimap {
    /// Shown while there is more than fits in the view. Returns its layer, and the place clicked on.
    pub fn ui(
        &mut self,
        ui: &Ui,
        pane: Pane,
        status: &Status,
        marks: FoundPlaces<'_>,
        theme: &Theme,
    ) -> Option<(Layer, Option<Place>)> {
        let world = &status.world;
        let camera = self.held.take().or_else(|| camera_for(&pane, status))?;
        let overview = status.overview.as_ref()?;
        if pane.rect.size().min_elem() < 2.0 * SIZE.x {
            return None;
        }
        let inside = if world.topology.is_endless() {
            SIZE
        } else {
            size_of(world, Pane { camera, ..pane })
        };
        let size = inside + Vec2::splat(6.0);
        let area = egui::Area::new(ui.scope_id().with("minimap"))
            .fixed_pos(pane.rect.right_bottom() - size - Vec2::splat(12.0));
        let shown = area.show(ui.ctx(), |ui: &mut Ui| {
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map of the board")
            });
            let map = Pane { rect, camera, ..pane };
            let painter = ui.painter_at(rect);
            painter.rect_filled(rect, 4.0, colour(theme.outside));
            // The layer is drawn here among the controls: over what marks the board, and under its own frame.
            painter.add(egui::PaintCallback { rect, callback: std::sync::Arc::new(()) });
            if let Some(extent) = status.extent {
                mark_speck(&painter, &map, extent, colour(along(&theme.gradient, 0.3)));
            }
            self.marks.draw(&painter, &map, marks, true);
            let rim = Stroke::new(1.0, colour(along(&theme.gradient, 1.0)).gamma_multiply(0.8));
            painter.rect_stroke(rect, 4.0, rim, StrokeKind::Inside);
            mark_view(&painter, &map, &pane, world);
            (
                rect,
                response.interact_pointer_pos().map(|at: Pos2| Place::centre_of(map.cell_at(at))),
            )
        });
        let (rect, clicked) = shown.inner;
        self.held = clicked.map(|_| camera);
        let pixels_per_point = ui.pixels_per_point();
        let rect = rect.shrink(2.0) * pixels_per_point;
        let rectangle = [rect.left(), rect.top(), rect.width(), rect.height()];
        let plain = Layer::plain(overview.clone(), camera, rectangle);
        Some((
            Layer {
                world: world.clone(),
                pixels_per_point,
                theme: theme.clone(),
                is_map: true,
                ..plain
            },
            clicked,
        ))
    }
}

/// Gives a pattern a dot, if all of it is smaller than that.
fn mark_speck(painter: &Painter, map: &Pane, extent: Rect, tint: Color32) {
    const RADIUS: f32 = 1.5;
    if extent.width().max(extent.height()) as f64 * map.camera.scale < f64::from(2.0 * RADIUS) {
        painter.circle_filled(map.position(Place::middle_of(extent)), RADIUS, tint);
    }
}

/// Outlines what `pane` shows.
fn mark_view(painter: &Painter, map: &Pane, pane: &Pane, world: &World) {
    let centre = pane.camera.centre;
    // A view that is centred on the far edge of a torus has not gone round it.
    let last_cell = centre.moved([-0.01; 2]).anchor();
    let is_on_board = world.topology.rect().contains(last_cell);
    let centre = if is_on_board { centre } else { centre.wrapped(world.topology) };
    let size = pane.rect.size() * (map.camera.scale / pane.camera.scale) as f32;
    let view = egui::Rect::from_center_size(map.position(centre), size.max(Vec2::splat(5.0)));
    for (width, tint) in [(3.5, Color32::from_black_alpha(160)), (1.5, style::IN_HAND)] {
        painter.rect_stroke(view, 1.0, Stroke::new(width, tint), StrokeKind::Middle);
    }
}
