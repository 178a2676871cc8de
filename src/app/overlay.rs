//! What is drawn over the board: the brush, the selection, patterns in hand, and the minimap.

use std::sync::Arc;

use egui::{
    Align2, Color32, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, TextureHandle, Ui, Vec2,
};

use super::canvas::Pane;
use super::settings::Settings;
use super::style::{self, colour};
use super::tools::{Drag, Gesture, Target, Tools, held_corner};
use crate::board::{Cells, Region, Size};
use crate::rule::Lattice;
use crate::session::live::{Picture, Status};
use crate::units;
use crate::view::camera::Camera;
use crate::view::theme::{Theme, along};

/// A pattern in hand shows at most this many of its cells.
const MOST_CELLS: usize = 20_000;

fn corners(pane: &Pane, corner: [i64; 2], size: Size) -> Vec<Pos2> {
    let [width, height] = size.sides().map(f64::from);
    let around = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    around.map(|[dx, dy]| pane.position([corner[0] as f64 + dx, corner[1] as f64 + dy])).to_vec()
}

fn outline(painter: &Painter, pane: &Pane, corner: [i64; 2], size: Size, tint: Color32) {
    painter.add(Shape::convex_polygon(
        corners(pane, corner, size),
        tint.gamma_multiply(0.14),
        Stroke::new(1.5, tint),
    ));
}

fn centre_of(pane: &Pane, [x, y]: [i64; 2]) -> Pos2 {
    pane.position([x as f64 + 0.5, y as f64 + 0.5])
}

/// From a cell's centre to its corners, for cells `scale` points apart.
fn cell_shape(lattice: Lattice, scale: f32) -> Vec<Vec2> {
    let (sides, radius) = match lattice {
        Lattice::Square => (4, 0.5_f32.sqrt()),
        Lattice::Hex => (6, 1.0 / 3_f32.sqrt()),
    };
    (0..sides)
        .map(|corner| {
            Vec2::angled(std::f32::consts::TAU * (corner as f32 + 0.5) / sides as f32)
                * radius
                * scale
        })
        .collect()
}

/// Draws the live cells of a pattern whose top left is at `corner`.
pub fn pattern(painter: &Painter, pane: &Pane, cells: &Cells, corner: [i64; 2], tint: Color32) {
    let scale = pane.camera.scale as f32;
    let shape = cell_shape(pane.lattice, if scale > 5.0 { scale - 1.0 } else { scale.max(1.0) });
    let mut mesh = Mesh::default();
    for [x, y] in cells.positions().take(MOST_CELLS) {
        let centre = centre_of(pane, [corner[0] + i64::from(x), corner[1] + i64::from(y)]);
        let (first, tint) = (
            mesh.vertices.len() as u32,
            if cells.get(x, y) == 1 { tint } else { tint.gamma_multiply(0.45) },
        );
        shape.iter().for_each(|&offset| mesh.colored_vertex(centre + offset, tint));
        (2..shape.len() as u32)
            .for_each(|next| mesh.add_triangle(first, first + next - 1, first + next));
    }
    painter.add(mesh);
}

fn caption(painter: &Painter, at: Pos2, text: String) {
    let galley = painter.layout_no_wrap(text, egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = Align2::LEFT_TOP.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(Vec2::new(8.0, 4.0)), 5.0, Color32::from_black_alpha(190));
    painter.galley(rect.min, galley, Color32::WHITE);
}

pub fn draw(
    ui: &Ui,
    panes: &[Pane],
    target: Target<'_>,
    tools: &mut Tools,
    hovered: Option<[i64; 2]>,
    settings: &Settings,
) {
    let (ink, diameter) = (
        if settings.theme.is_light() { Color32::BLACK } else { Color32::WHITE },
        *tools.diameter_mut(),
    );
    let in_hand = |painter: &Painter,
                   pane: &Pane,
                   cells: Option<&Arc<Cells>>,
                   corner: [i64; 2],
                   size: Size| {
        outline(painter, pane, corner, size, style::IN_HAND);
        cells.into_iter().for_each(|cells| pattern(painter, pane, cells, corner, style::IN_HAND));
    };
    for (side, pane) in panes.iter().enumerate() {
        let (painter, scale) = (ui.painter_at(pane.rect), pane.camera.scale as f32);
        let tile = target.tile_of(
            tools.gesture.as_ref().map_or(pane.cell_at(pane.rect.center()), |gesture| gesture.from),
        );
        let placed =
            |region: Region| [0, 1].map(|axis| i64::from(region.corner()[axis]) + tile[axis]);
        if let Some(region) = tools.selection {
            outline(&painter, pane, placed(region), region.size, style::SELECTION);
        }
        match (&tools.gesture, &tools.held, hovered) {
            (&Some(Gesture { drag: Drag::Line(brush), from, to }), ..) => {
                let stroke =
                    Stroke::new((brush.diameter as f32 * scale).max(1.5), ink.gamma_multiply(0.4));
                painter.line_segment([centre_of(pane, from), centre_of(pane, to)], stroke);
            }
            (Some(Gesture { drag: Drag::Carry(_, cells), from, to }), ..) => {
                if let Some(region) = tools.selection {
                    in_hand(
                        &painter,
                        pane,
                        cells.as_ref(),
                        [0, 1].map(|axis| placed(region)[axis] + to[axis] - from[axis]),
                        region.size,
                    );
                }
            }
            (_, Some(cells), _) => {
                let cell = hovered.unwrap_or(pane.cell_at(pane.rect.center()));
                in_hand(&painter, pane, Some(cells), held_corner(cells.size(), cell), cells.size());
            }
            (.., Some(cell)) => {
                let (centre, stroke) =
                    (centre_of(pane, cell), Stroke::new(1.0, ink.gamma_multiply(0.7)));
                if tools.tool.has_brush() && diameter > 1 {
                    painter.circle_stroke(centre, diameter as f32 * scale / 2.0, stroke);
                } else {
                    painter.add(Shape::closed_line(
                        cell_shape(pane.lattice, scale.max(3.0))
                            .into_iter()
                            .map(|offset| centre + offset)
                            .collect(),
                        stroke,
                    ));
                }
            }
            _ => {}
        }

        let Some(report) = &target.status.comparison else { continue };
        for patch in report.sampled.iter().flat_map(|(_, patches)| patches) {
            let centre = centre_of(pane, placed(*patch).map(|at| at + 32));
            painter.circle_stroke(
                centre,
                (50.0 * scale).max(6.0),
                Stroke::new(1.5, style::IN_HAND),
            );
        }
        let speed = Some(report.speeds[side]).filter(|&speed| speed > 0.0);
        let speed = speed
            .map(|speed| format!("   {} cell updates/s", units::metric(speed)))
            .unwrap_or_default();
        caption(
            &painter,
            pane.rect.left_top() + Vec2::new(18.0, 14.0),
            format!("{:.40}{speed}", report.names[side]),
        );
    }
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
        if pane.camera.scale < 1.3 * Camera::fitting_board(world, pane.size()).scale
            || pane.rect.size().min_elem() < 2.0 * Self::SIZE.x
        {
            return None;
        }
        self.texture
            .take_if(|(_, picture, made_in)| !Arc::ptr_eq(picture, overview) || made_in != theme);
        let (texture, ..) = self.texture.get_or_insert_with(|| {
            let palette = theme.palette(&overview.look, 1);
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

        let camera = Camera::fitting(
            world.size.region(),
            pane.lattice,
            [Self::SIZE.x, Self::SIZE.y].map(f64::from),
        );
        let size = Rect::from_points(&corners(&Pane { camera, ..pane }, [0, 0], world.size))
            .size()
            .max(Vec2::splat(12.0))
            + Vec2::splat(6.0);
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
            let [u, v] = [0, 1].map(|axis| {
                world.size.sides()[axis] as f32
                    / (overview.look.samples.size.sides()[axis] << overview.look.level) as f32
            });
            let mut mesh = Mesh::with_texture(texture.id());
            for (pos, uv) in corners(&map, [0, 0], world.size).into_iter().zip([
                [0.0, 0.0],
                [u, 0.0],
                [u, v],
                [0.0, v],
            ]) {
                mesh.vertices.push(egui::epaint::Vertex {
                    pos,
                    uv: uv.into(),
                    color: Color32::WHITE,
                });
            }
            mesh.indices = vec![0, 1, 2, 0, 2, 3];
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
