//! The whole board in a corner of the view.

use std::sync::Arc;

use egui::{Color32, Mesh, Pos2, Rect, Sense, Stroke, TextureHandle, Ui, Vec2};

use super::canvas::Pane;
use super::style::{self, colour};
use crate::live::Status;
use crate::space::{Edges, World};
use crate::view::camera::{self, Camera};
use crate::view::picture::Picture;
use crate::view::theme::{Theme, along};

/// The board's corners, or points round its dish, in board coordinates.
fn outline_of(world: &World) -> Vec<[f64; 2]> {
    let [width, height] = world.size.sides().map(f64::from);
    if world.edges != Edges::Dish {
        return vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    }
    let (centre, radius) = camera::dish(world);
    let on_rim = |step: u8| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(step) / 48.0).sin_cos();
        let [dx, dy] = world.rule.lattice().to_board([radius * cos, radius * sin]);
        [centre[0] + dx, centre[1] + dy]
    };
    (0..48).map(on_rim).collect()
}

#[derive(Default)]
pub struct Minimap {
    /// The overview as a texture, and what that was made from.
    texture: Option<(TextureHandle, Arc<Picture>, Theme)>,
}

impl Minimap {
    const SIZE: Vec2 = Vec2::new(150.0, 130.0);

    /// Shown while the board does not fit in the view. Returns the place clicked on.
    pub fn ui(&mut self, ui: &Ui, pane: Pane, status: &Status, theme: &Theme) -> Option<[f64; 2]> {
        let (overview, world) = (status.overview.as_ref()?, &status.world);
        if pane.camera.scale < 1.1 * Camera::fitting_board(world, pane.size()).scale
            || pane.rect.size().min_elem() < 2.0 * Self::SIZE.x
        {
            return None;
        }
        self.texture
            .take_if(|(_, picture, made_in)| !Arc::ptr_eq(picture, overview) || made_in != theme);
        let (texture, ..) = self.texture.get_or_insert_with(|| {
            let palette = theme.palette(&overview.look, &overview.rule);
            let pixels: Vec<[u8; 4]> =
                overview.samples.iter().map(|sample| palette[usize::from(sample[0])]).collect();
            let image = egui::ColorImage::from_rgba_unmultiplied(
                overview.look.samples.size.sides().map(|side| side as usize),
                pixels.as_flattened(),
            );
            (
                ui.ctx().load_texture("minimap", image, egui::TextureOptions::LINEAR),
                overview.clone(),
                theme.clone(),
            )
        });

        let camera = Camera::fitting_board(world, [Self::SIZE.x, Self::SIZE.y].map(f64::from));
        let outline = outline_of(world);
        let points: Vec<Pos2> =
            outline.iter().map(|&place| Pane { camera, ..pane }.position(place)).collect();
        let size = Rect::from_points(&points).size().max(Vec2::splat(12.0)) + Vec2::splat(6.0);
        let area = egui::Area::new(ui.scope_id().with("minimap"))
            .fixed_pos(pane.rect.right_bottom() - size - Vec2::splat(12.0));
        let shown = area.show(ui.ctx(), |ui| {
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map of the board")
            });
            let (map, painter) = (Pane { rect, camera, ..pane }, ui.painter_at(rect));
            let rim = Stroke::new(1.0, colour(along(&theme.gradient, 1.0)).gamma_multiply(0.8));
            painter.rect(rect, 4.0, colour(theme.outside), rim, egui::StrokeKind::Inside);

            // The last row and column of samples may reach past the board.
            let pictured = overview
                .look
                .samples
                .size
                .sides()
                .map(|side| f64::from(side << overview.look.level));
            let mut mesh = Mesh::with_texture(texture.id());
            for &place in &outline {
                let uv = [0, 1].map(|axis| (place[axis] / pictured[axis]) as f32);
                mesh.vertices.push(egui::epaint::Vertex {
                    pos: map.position(place),
                    uv: uv.into(),
                    color: Color32::WHITE,
                });
            }
            (2..outline.len() as u32).for_each(|next| mesh.add_triangle(0, next - 1, next));
            painter.add(mesh);

            let here = [0, 1].map(|axis| match f64::from(world.size.sides()[axis]) {
                side if pane.camera.centre[axis] == side => side,
                side => pane.camera.centre[axis].rem_euclid(side),
            });
            let view = Rect::from_center_size(
                map.position(here),
                (pane.rect.size() * (camera.scale / pane.camera.scale) as f32)
                    .max(Vec2::splat(5.0)),
            );
            painter.rect_stroke(
                view,
                1.0,
                Stroke::new(3.5, Color32::from_black_alpha(160)),
                egui::StrokeKind::Middle,
            );
            painter.rect_stroke(
                view,
                1.0,
                Stroke::new(1.5, style::IN_HAND),
                egui::StrokeKind::Middle,
            );
            response.interact_pointer_pos().map(|at| map.cell_at(at).map(|at| at as f64 + 0.5))
        });
        shown.inner
    }
}
