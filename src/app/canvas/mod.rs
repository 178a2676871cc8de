//! The board's part of the window: takes the pointer's input, and says what to draw.

mod arrows;
mod flight;
mod labels;
mod layers;
mod magnifier;
mod marks;
mod minimap;
mod navigation;
pub mod overlay;
mod pane;
mod pointer;
mod reach;

use egui::{CursorIcon, Pos2, Sense, Ui};
use layers::Layers;
use magnifier::Magnifier;
use marks::MarksInView;
use minimap::Minimap;
pub use navigation::Framing;
use navigation::Navigator;
pub use pane::Pane;
pub use pointer::{Click, Presses};
use pointer::{Pointer, Press};

use super::options::settings::Settings;
use super::questions::findings::FoundPlaces;
use super::tools::{Target, Tool, Tools};
use crate::error::Result;
use crate::live::{Command, Remote, Status};
use crate::space::{Lens, Point, Rect, World};
use crate::view::camera::Camera;
use crate::view::draw::Layer;
use crate::view::look::can_tile;

#[derive(Default)]
pub struct Canvas {
    pub navigator: Navigator,
    /// Whether the arrow keys are the board's; otherwise they belong to a widget.
    pub takes_arrows: bool,
    /// Whether a large card lies over the board. The minimap would be drawn on top of it.
    pub is_covered: bool,
    /// The board's cell under the pointer.
    pub hovered: Option<Point>,
    /// The cell that the board's thread has been asked about.
    inspected: Option<Point>,
    /// The lens that it has been told of.
    lens: Lens,
    /// A pane's size in points, as last drawn.
    pub size: [f64; 2],
    pointer: Pointer,
    layers: Layers,
    marks: MarksInView,
    minimap: Minimap,
    magnifier: Magnifier,
}

/// One pane in `rect`, or two during a comparison.
fn panes_in(rect: egui::Rect, camera: Camera, status: &Status) -> Vec<Pane> {
    let pane = |rect: egui::Rect| Pane { rect, camera, lattice: status.world.rule.lattice() };
    let middle = rect.center().x;
    if status.pictures.len() == 2 {
        vec![pane(rect.with_max_x(middle - 1.0)), pane(rect.with_min_x(middle + 1.0))]
    } else {
        vec![pane(rect)]
    }
}

impl Canvas {
    /// Uses the tool in the middle of the view, in the next frame.
    pub fn click_at_centre(&mut self) {
        self.pointer.clicks_at_centre = true;
    }

    pub fn set_presses(&mut self, presses: Presses) {
        self.pointer.presses = presses;
    }

    /// The clicks for a script since the last call.
    pub fn take_clicks(&mut self) -> Vec<Click> {
        std::mem::take(&mut self.pointer.clicks)
    }

    pub fn centre_cell(&self, world: &World) -> Point {
        self.navigator.camera.centre.cell(world.rule.lattice())
    }

    /// Flies to a close view of `place`.
    pub fn fly_to(&mut self, place: Rect, world: &World) {
        self.navigator.fly_to(place, world.rule.lattice(), self.size);
    }

    /// The part of the board that is in view.
    pub fn visible(&self, world: &World) -> Option<Rect> {
        let view = self.navigator.camera.visible(self.size, world.rule.lattice());
        view.intersection(world.topology.rect())
    }

    /// Returns what to draw under the controls, and whether the tool could do what was asked.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        settings: &Settings,
        tools: &mut Tools,
        marks: FoundPlaces<'_>,
        remote: &Remote,
    ) -> (Vec<Layer>, Result<()>) {
        let rect = ui.max_rect();
        let response = ui.interact(rect, ui.scope_id().with("board"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "The board"));
        let tiled = settings.tiled && can_tile(status.world.topology);
        let target = Target { status, remote, tiled };

        // Input applies to the board as it was last drawn.
        let drawn = panes_in(rect, self.navigator.camera, status);
        self.size = drawn[0].size();
        let position = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|_| response.contains_pointer() || self.pointer.press.is_some());
        let side = match self.pointer.press {
            Some(press) => press.side,
            None => usize::from(position.is_some_and(|at: Pos2| at.x > rect.center().x)),
        };
        let side = side.min(drawn.len() - 1);
        let offset = position.map(|at: Pos2| drawn[side].offset(at));
        ui.input(|input| self.navigator.read_input(input, offset));
        let mut tool_use: Result<()> = Ok(());
        if self.takes_arrows {
            let tools = Some(&mut *tools).filter(|_| self.pointer.presses == Presses::UseTools);
            tool_use = arrows::read(ui, &mut self.navigator, self.size, tools, target);
        }
        let tool_use =
            self.pointer.read(ui, &drawn, &mut self.navigator, tools, target).and(tool_use);
        if tools.floating.as_mut().is_some_and(|floating| floating.awaits_overlap()) {
            ui.ctx().request_repaint();
        }
        let seconds = ui.input(|input| input.stable_dt).min(0.1);
        if self.navigator.update(status, self.size, tiled, seconds.into()) {
            ui.ctx().request_repaint();
        }

        if self.lens != self.navigator.reach.lens {
            self.lens = self.navigator.reach.lens.clone();
            remote.send(Command::Lens(self.lens.clone()));
            // Their places mean others now.
            tools.selection = None;
            tools.gesture = None;
        }

        let panes = panes_in(rect, self.navigator.camera, status);
        let hovered = if self.pointer.is_at_centre {
            Some(self.centre_cell(&status.world))
        } else {
            position.map(|at: Pos2| panes[side].cell_at(at))
        };
        self.hover(hovered, target);
        if position.is_some() {
            ui.ctx().set_cursor_icon(self.cursor(tools));
        }
        self.marks.draw(&ui.painter_at(panes[0].rect), &panes[0], marks, false);
        overlay::draw(ui, &panes, target, tools, hovered, &settings.theme);
        let mut layers = self.layers.of(ui, &panes, settings, target);
        let is_magnified = Magnifier::is_held(ui) && status.lens == self.lens && side == 0;
        match layers.first().zip(position).filter(|_| is_magnified) {
            Some((board, at)) => layers.extend(self.magnifier.ui(ui, &panes[0], at, board, target)),
            None => self.magnifier.put_away(target),
        }
        if status.lens != self.lens {
            // Until there are new pictures, the last ones serve if they are of about the same place.
            layers.retain(|_| status.lens.scale.abs_diff(self.lens.scale) <= Lens::STEP);
            for layer in &mut layers {
                layer.camera = self.navigator.reach.camera_through(&status.lens, layer.camera);
            }
        } else if settings.minimap
            && !is_magnified
            && !self.is_covered
            && let Some((layer, clicked)) =
                self.minimap.ui(ui, panes[panes.len() - 1], status, marks, &settings.theme)
        {
            layers.push(layer);
            if let Some(centre) = clicked {
                self.navigator.centre_on(centre);
                ui.ctx().request_repaint();
            }
        }
        (layers, tool_use)
    }

    /// The board's thread is asked about the cell only if the picture cannot tell. From afar,
    /// a cell with no more than a state is not worth asking about.
    fn hover(&mut self, cell: Option<Point>, target: Target<'_>) {
        self.hovered = cell.and_then(|cell: Point| target.on_board(cell));
        let holds_more = target.status.world.rule.kind().beyond_a_byte().is_some();
        let close_up = target.status.pictures.first().filter(|it| it.look.blocks.level == 0);
        let is_unknown =
            |&cell: &Point| holds_more || close_up.is_some_and(|it| it.state(cell).is_none());
        let to_inspect = self.hovered.filter(is_unknown);
        if std::mem::replace(&mut self.inspected, to_inspect) != to_inspect {
            target.remote.send(Command::Inspect(to_inspect));
        }
    }

    fn cursor(&self, tools: &Tools) -> CursorIcon {
        match (self.pointer.press, tools.tool) {
            (Some(Press { pans_from: Some(_), .. }), _) => CursorIcon::Grabbing,
            (_, Tool::Pan) if tools.held.is_none() => CursorIcon::Grab,
            _ => CursorIcon::Crosshair,
        }
    }
}
