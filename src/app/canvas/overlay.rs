//! What is drawn over the board: the brush, the selection, and patterns in hand.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Shape, Stroke, Ui, Vec2};

use super::labels;
use super::pane::Pane;
use crate::app::look::style;
use crate::app::questions::inspector;
use crate::app::tools::{Drag, Figure, Floating, Gesture, Target, Tool, Tools, centred_on};
use crate::live::Report;
use crate::rule::{Lattice, Rule};
use crate::space::{Cells, Offset, Pattern, Point, Rect, shade};
use crate::view::camera::Camera;
use crate::view::place::Place;
use crate::view::theme::{Theme, along};

/// A pattern in hand shows at most this many of its cells.
const MOST_CELLS: usize = 20_000;

fn outline(painter: &Painter, pane: &Pane, rect: Rect, tint: Color32) {
    /// A rectangle that is smaller than this, in points, gets a ring round it.
    const SPECK: f32 = 3.0;
    let corners = pane.corners(rect);
    let stroke = Stroke::new(1.5, tint);
    let span = egui::Rect::from_points(&corners);
    if corners.is_empty() {
        return;
    }
    if span.size().max_elem() < SPECK {
        painter.circle_stroke(span.center(), 2.0 * SPECK, stroke);
    } else if span.size().min_elem() < 1.0 {
        painter.line_segment([corners[0], corners[2]], stroke);
    } else {
        painter.add(Shape::convex_polygon(corners, tint.gamma_multiply(0.14), stroke));
    }
}

fn centre_of(pane: &Pane, cell: Point) -> Pos2 {
    pane.position(Place::centre_of(cell))
}

/// From a cell's centre to its corners, for cells `scale` points apart.
fn cell_shape(lattice: Lattice, scale: f32) -> Vec<Vec2> {
    let (sides, radius) = match lattice {
        Lattice::Square => (4, 0.5_f32.sqrt()),
        // This much of a triangle is covered whichever way it points.
        Lattice::Triangle => (4, 0.6),
        Lattice::Hex => (6, 1.0 / 3_f32.sqrt()),
    };
    let angle = |corner: u8| std::f32::consts::TAU * (f32::from(corner) + 0.5) / f32::from(sides);
    (0..sides).map(|corner: u8| Vec2::angled(angle(corner)) * radius * scale).collect()
}

/// Draws the cells of `pattern` where they lie, each in the `tint` of its state.
fn pattern(painter: &Painter, pane: &Pane, pattern: &Pattern, tint: impl Fn(u64) -> Color32) {
    let scale = pane.camera.scale as f32;
    let shape = cell_shape(pane.lattice, if scale > 5.0 { scale - 1.0 } else { scale.max(1.0) });
    let view = pane.surroundings();
    let mut mesh = Mesh::default();
    let drawn = pattern.each_piece(|corner: Point, cells: &Cells| {
        let is_seen = Rect::at(corner, cells.size()).intersection(view).is_some();
        let room = if is_seen { MOST_CELLS - mesh.vertices.len() / shape.len() } else { 0 };
        for [x, y] in cells.positions().take(room) {
            let centre = centre_of(pane, corner + Offset::new(x.into(), y.into()));
            let tint = tint(cells.get(x, y));
            let first = mesh.vertices.len() as u32;
            for &offset in &shape {
                mesh.colored_vertex(centre + offset, tint);
            }
            for next in first + 2..first + shape.len() as u32 {
                mesh.add_triangle(first, next - 1, next);
            }
        }
        Ok(())
    });
    drawn.expect("only a soup is made as it is read, and none is ever in hand");
    painter.add(mesh);
}

/// Fills the square `rect` with a picture of `cells`.
pub fn thumbnail(ui: &Ui, rect: egui::Rect, cells: &Pattern, lattice: Lattice, theme: &Theme) {
    let extent = cells.extent().unwrap_or(Rect::cell(Point::ORIGIN));
    let fitted = Camera::fitting(extent, lattice, [f64::from(rect.width()) - 8.0; 2]);
    let pane = Pane { rect, camera: Camera { scale: fitted.scale.min(10.0), ..fitted }, lattice };
    ui.painter().rect_filled(rect, 5.0, style::colour(theme.background));
    let tint = style::colour(along(&theme.gradient, 0.3));
    pattern(
        ui.painter(),
        &pane,
        cells,
        |state| if state == 1 { tint } else { tint.gamma_multiply(0.45) },
    );
}

/// Draws cells that are not on the board, as they will look under its `rule`.
fn in_own_colours(painter: &Painter, pane: &Pane, cells: &Pattern, rule: &Rule, theme: &Theme) {
    let colours = theme.export_options(rule, None).colours;
    pattern(painter, pane, cells, |state: u64| {
        style::colour(colours[usize::from(shade::of(rule, state, 0)).min(colours.len() - 1)])
    });
}

/// The place that a selection has left is veiled, and what it would land on is red.
fn floating(
    painter: &Painter,
    pane: &Pane,
    floating: &Floating,
    tile: Offset,
    rule: &Rule,
    theme: &Theme,
) {
    let veil = style::colour(theme.ground(rule)).gamma_multiply(0.88);
    painter.add(Shape::convex_polygon(pane.corners(floating.source + tile), veil, Stroke::NONE));
    outline(painter, pane, floating.frame + tile, style::IN_HAND);
    in_own_colours(painter, pane, &floating.cells.shifted(tile), rule, theme);
    pattern(painter, pane, &floating.overlap.shifted(tile), |_| Color32::from_rgb(255, 41, 92));
}

/// The points on the screen that a figure's line runs through.
fn figure(pane: &Pane, figure: Figure, from: Point, to: Point) -> Vec<Pos2> {
    let [a, b, c, d] = [from, Point::new(to.x, from.y), to, Point::new(from.x, to.y)]
        .map(|it| centre_of(pane, it));
    match figure {
        Figure::Line => vec![a, c],
        Figure::Rectangle => vec![a, b, c, d, a],
        Figure::Ellipse => {
            let at = |way: Vec2| a.lerp(c, 0.5) + ((b - a) * way.x + (d - a) * way.y) / 2.0;
            (0..=64_u8)
                .map(|step| at(Vec2::angled(std::f32::consts::TAU * f32::from(step) / 64.0)))
                .collect()
        }
    }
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
    tools: &Tools,
    hovered: Option<Point>,
    theme: &Theme,
) {
    let ink = if theme.is_light() { Color32::BLACK } else { Color32::WHITE };
    for (side, pane) in panes.iter().enumerate() {
        let painter = ui.painter_at(pane.rect);
        if let Some(found) = target.status.labels.get(side) {
            labels::number_groups(&painter, pane, found, theme, target);
        }
        let middle = pane.cell_at(pane.rect.center());
        let tile = target.tile_of(tools.gesture.as_ref().map_or(middle, |gesture| gesture.from));
        let rule = &target.status.world.rule;
        if let Some(lifted) = &tools.floating {
            floating(&painter, pane, lifted, tile, rule, theme);
        } else if let Some(selection) = tools.selection {
            outline(&painter, pane, selection + tile, style::SELECTION);
        }
        match (&tools.gesture, &tools.held, hovered) {
            (&Some(Gesture { drag: Drag::Figure(which, brush), from, to }), ..) => {
                let width = (brush.diameter as f32 * pane.camera.scale as f32).max(1.5);
                painter.line(
                    figure(pane, which, from, to),
                    Stroke::new(width, ink.gamma_multiply(0.4)),
                );
            }
            (_, Some(held), _) => {
                let placed = centred_on(held, hovered.unwrap_or(middle) + tools.held_offset);
                if let Some(extent) = placed.extent() {
                    outline(&painter, pane, extent, style::IN_HAND);
                }
                in_own_colours(&painter, pane, &placed, rule, theme);
            }
            (.., Some(cell)) => cursor(&painter, pane, tools, cell, ink),
            _ => {}
        }

        if let Some(cell) = hovered.filter(|_| side == 0 && tools.gesture.is_none())
            && let Some(text) =
                target.on_board(cell).and_then(|at| inspector::group(target.status, at))
        {
            let clearance = Vec2::splat(20.0 + pane.camera.scale as f32 / 2.0);
            caption(&painter, centre_of(pane, cell) + clearance, text);
        }
        if let Some(report) = &target.status.comparison {
            comparison(&painter, pane, report, side, tile);
        }
    }
    if let [left, right] = panes {
        // On an endless board nothing else shows where one side ends.
        let between = (left.rect.right() + right.rect.left()) / 2.0;
        ui.painter().vline(between, left.rect.y_range(), (2.0, Color32::from_gray(100)));
    }
}

/// The brush's rim, or the one cell that a click would hit.
fn cursor(painter: &Painter, pane: &Pane, tools: &Tools, cell: Point, ink: Color32) {
    let centre = centre_of(pane, cell);
    let scale = pane.camera.scale as f32;
    let stroke = Stroke::new(1.0, ink.gamma_multiply(0.7));
    let diameter = tools.options.diameter(tools.tool);
    if tools.tool.has_brush() && tools.tool != Tool::Fill && diameter > 1 {
        painter.circle_stroke(centre, diameter as f32 * scale / 2.0, stroke);
    } else {
        let shape = cell_shape(pane.lattice, scale.max(3.0));
        let corners = shape.into_iter().map(|offset: Vec2| centre + offset).collect();
        painter.add(Shape::closed_line(corners, stroke));
    }
}

/// Names one side of a comparison, and rings the patches that are being checked.
fn comparison(painter: &Painter, pane: &Pane, report: &Report, side: usize, tile: Offset) {
    let radius = (50.0 * pane.camera.scale as f32).max(6.0);
    for &patch in report.sampled.iter().flat_map(|(_, patches)| patches) {
        let centre = pane.position(Place::middle_of(patch + tile));
        painter.circle_stroke(centre, radius, Stroke::new(1.5, style::IN_HAND));
    }
    let mut text = format!("{:.40}", report.names[side]);
    if let Some(speed) = report.speeds[side] {
        text += &format!("   {speed}");
    }
    caption(painter, pane.rect.left_top() + Vec2::new(18.0, 14.0), text);
}
