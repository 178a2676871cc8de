//! What is drawn over the board: the brush, the selection, and patterns in hand.

use std::sync::Arc;

use egui::{Align2, Color32, Mesh, Painter, Pos2, Shape, Stroke, Ui, Vec2};

use super::canvas::Pane;
use super::inspector;
use super::settings::Settings;
use super::style;
use super::tools::{Drag, Gesture, Target, Tools, held_corner};
use crate::rule::Lattice;
use crate::space::{Cells, Region, Size};
use crate::units;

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
    let furthest = painter.clip_rect().max - galley.size() - Vec2::splat(12.0);
    let rect = Align2::LEFT_TOP.anchor_size(at.min(furthest), galley.size());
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
        if let Some(picture) = target.status.pictures.get(side) {
            inspector::number_groups(&painter, pane, picture, &settings.theme, target.tiled);
        }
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

        if let Some(cell) = hovered.filter(|_| side == 0 && tools.gesture.is_none())
            && let Some(text) =
                target.on_board(cell).and_then(|at| inspector::group(target.status, at))
        {
            caption(&painter, centre_of(pane, cell) + Vec2::splat(20.0 + scale / 2.0), text);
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
