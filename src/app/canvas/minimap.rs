//! The whole board in a corner of the view; on an endless one, the pattern and the view together.

use std::sync::Arc;

use egui::{Color32, Mesh, Painter, Pos2, Sense, Stroke, StrokeKind, TextureHandle, TextureId};
use egui::{Shape, Ui, Vec2};

use super::pane::Pane;
use crate::app::style::{self, colour};
use crate::live::Status;
use crate::space::{Axis, Blocks, Offset, Rect, Size, World};
use crate::view::camera::{self, Camera};
use crate::view::picture::Picture;
use crate::view::place::Place;
use crate::view::theme::{Theme, along};

const SIZE: Vec2 = Vec2::new(150.0, 130.0);

#[derive(Default)]
pub struct Minimap {
    /// The overview as a texture, and what that was made from.
    texture: Option<(TextureHandle, Arc<Picture>, Theme)>,
    /// The map's camera while it is being dragged on. Otherwise that of an endless board follows
    /// the view, and would run away from the pointer.
    held: Option<Camera>,
}

/// The corners of as much of the board as `overview` shows, or points round its dish.
fn outline_of(world: &World, overview: &Picture) -> Vec<Place> {
    const RIM_POINTS: u8 = 48;
    let Some((centre, radius)) = camera::dish(world) else {
        let pictured = overview.look.blocks.cells().intersection(world.topology.rect());
        return pictured.into_iter().flat_map(Place::corners).collect();
    };
    let on_rim = |step: u8| {
        let (sin, cos) =
            (std::f64::consts::TAU * f64::from(step) / f64::from(RIM_POINTS)).sin_cos();
        centre.moved(world.rule.lattice().to_board([radius * cos, radius * sin]))
    };
    (0..RIM_POINTS).map(on_rim).collect()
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
    /// Shown while there is more than fits in the view. Returns the place clicked on.
    pub fn ui(&mut self, ui: &Ui, pane: Pane, status: &Status, theme: &Theme) -> Option<Place> {
        let world = &status.world;
        let camera = self.held.take().or_else(|| camera_for(&pane, status))?;
        let overview = status.overview.as_ref()?;
        if pane.rect.size().min_elem() < 2.0 * SIZE.x {
            return None;
        }
        let texture = self.texture(ui, overview, theme);
        let outline = outline_of(world, overview);
        let inside = if world.topology.is_endless() {
            SIZE
        } else {
            let corners: Vec<Pos2> =
                outline.iter().map(|&place| Pane { camera, ..pane }.position(place)).collect();
            egui::Rect::from_points(&corners).size().max(Vec2::splat(12.0))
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
            if world.topology.is_endless() {
                let ground = map.corners(world.topology.rect());
                painter.add(Shape::convex_polygon(ground, colour(theme.background), Stroke::NONE));
            }
            painter.add(mesh(&map, &outline, overview, texture));
            if world.topology.is_endless() {
                mark_specks(&painter, &map, overview, colour(along(&theme.gradient, 0.3)));
            }
            let rim = Stroke::new(1.0, colour(along(&theme.gradient, 1.0)).gamma_multiply(0.8));
            painter.rect_stroke(rect, 4.0, rim, StrokeKind::Inside);
            mark_view(&painter, &map, &pane, world);
            response.interact_pointer_pos().map(|at: Pos2| Place::centre_of(map.cell_at(at)))
        });
        self.held = shown.inner.map(|_| camera);
        shown.inner
    }

    fn texture(&mut self, ui: &Ui, overview: &Arc<Picture>, theme: &Theme) -> TextureId {
        self.texture
            .take_if(|(_, picture, made_in)| !Arc::ptr_eq(picture, overview) || made_in != theme);
        let (texture, ..) = self.texture.get_or_insert_with(|| {
            let palette = theme.palette(&overview.look, &overview.rule);
            let pixels: Vec<[u8; 4]> =
                overview.samples.iter().map(|sample| palette[usize::from(sample[0])]).collect();
            let sides = overview.look.blocks.size.sides().map(|side: u32| side as usize);
            let image = egui::ColorImage::from_rgba_unmultiplied(sides, pixels.as_flattened());
            let texture = ui.ctx().load_texture("minimap", image, egui::TextureOptions::LINEAR);
            (texture, overview.clone(), theme.clone())
        });
        texture.id()
    }
}

/// The overview, as far as `outline` reaches.
fn mesh(map: &Pane, outline: &[Place], overview: &Picture, texture: TextureId) -> Mesh {
    let pictured = overview.look.blocks.cells();
    let mut mesh = Mesh::with_texture(texture);
    for &place in outline {
        let [x, y] = Place::corner_of(pictured.corner()).way_to(place);
        let uv = Axis::BOTH.map(|axis: Axis| (axis.pick(x, y) / pictured.side(axis) as f64) as f32);
        let pos = map.position(place);
        mesh.vertices.push(egui::epaint::Vertex { pos, uv: uv.into(), color: Color32::WHITE });
    }
    for next in 2..outline.len() as u32 {
        mesh.add_triangle(0, next - 1, next);
    }
    mesh
}

/// Gives each populated block a dot, if they are few. A texture that is drawn small loses them.
fn mark_specks(painter: &Painter, map: &Pane, overview: &Picture, tint: Color32) {
    const MOST_SPECKS: usize = 1000;
    let blocks = overview.look.blocks;
    let populated = || (0..).zip(&overview.samples).filter(|(_, sample)| sample[0] != 0);
    if populated().count() > MOST_SPECKS {
        return;
    }
    let width = i64::from(blocks.size.width);
    for (index, _) in populated() {
        let first = blocks.first + Offset::new(index % width, index / width);
        let block = Blocks { first, size: Size::new(1, 1), ..blocks };
        painter.circle_filled(map.position(Place::middle_of(block.cells())), 1.0, tint);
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
