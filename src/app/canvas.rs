//! The board's part of the window: takes the pointer's input, and says what to draw.

use std::time::Instant;

use egui::{CursorIcon, Event, PointerButton, Pos2, Rect, Sense, Ui, Vec2};

use super::minimap::Minimap;
use super::navigation::Navigator;
use super::overlay;
use super::settings::Settings;
use super::tools::{Target, Tool, Tools};
use crate::error::Result;
use crate::live::{Command, Remote, Status};
use crate::rule::Lattice;
use crate::space::{Edges, Region, World};
use crate::view::camera::Camera;
use crate::view::draw::Layer;
use crate::view::picture::Look;

/// Samples pictured beyond each side of the view, so that a pan seldom outruns its picture.
const MARGIN: u32 = 32;

/// One side's rectangle on the screen, and how the board lies in it.
#[derive(Clone, Copy)]
pub struct Pane {
    pub rect: Rect,
    pub camera: Camera,
    pub lattice: Lattice,
}

impl Pane {
    pub fn size(&self) -> [f64; 2] {
        [self.rect.width(), self.rect.height()].map(|side| f64::from(side).max(1.0))
    }

    fn offset(&self, position: Pos2) -> [f64; 2] {
        let offset = position - self.rect.center();
        [offset.x, offset.y].map(f64::from)
    }

    pub fn cell_at(&self, position: Pos2) -> [i64; 2] {
        self.camera.cell_at(self.offset(position), self.lattice)
    }

    /// Where a place in board coordinates is on the screen.
    pub fn position(&self, place: [f64; 2]) -> Pos2 {
        let [x, y] = self.camera.to_offset(place, self.lattice);
        self.rect.center() + Vec2::new(x as f32, y as f32)
    }
}

#[derive(Default)]
pub struct Canvas {
    pub navigator: Navigator,
    /// The board's cell under the pointer.
    pub hovered: Option<[u32; 2]>,
    /// The cell that the board's thread has been asked about.
    inspected: Option<[u32; 2]>,
    /// Set to use the tool in the middle of the view, as the keyboard does.
    pub click_at_centre: bool,
    /// Whether the middle of the view stands in for the pointer, until that moves.
    by_keyboard: bool,
    /// The button that is down, in which pane, and where it last was if it pans.
    pressed: Option<(PointerButton, usize, Option<Pos2>)>,
    size: [f64; 2],
    look: Option<Look>,
    /// The generation on show, and since when.
    shown: Option<(u64, Instant)>,
    minimap: Minimap,
}

impl Canvas {
    pub fn centre_cell(&self, world: &World) -> [i64; 2] {
        self.navigator.camera.cell_at([0.0; 2], world.rule.lattice())
    }

    /// The part of the board that is in view.
    pub fn visible(&self, world: &World) -> Option<Region> {
        let [low, high] = self.navigator.camera.bounds(self.size, world.rule.lattice());
        Region::between(low.map(|at| at as u32), high.map(|at| at.ceil() as u32))?
            .intersection(world.size.region())
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        settings: &Settings,
        tools: &mut Tools,
        remote: &Remote,
    ) -> (Vec<Layer>, Result<()>) {
        let (rect, world) = (ui.max_rect(), &status.world);
        let response = ui.interact(rect, ui.scope_id().with("board"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "The board"));
        let target = Target { status, remote, tiled: settings.tiled && world.edges == Edges::Wrap };
        let rects = match status.pictures.len() {
            2 => {
                vec![rect.with_max_x(rect.center().x - 1.0), rect.with_min_x(rect.center().x + 1.0)]
            }
            _ => vec![rect],
        };
        let panes = |camera: Camera| -> Vec<Pane> {
            rects.iter().map(|&rect| Pane { rect, camera, lattice: world.rule.lattice() }).collect()
        };

        // Input applies to the board as it was last drawn.
        let drawn = panes(self.navigator.camera);
        self.size = drawn[0].size();
        let pointer = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|_| response.contains_pointer() || self.pressed.is_some());
        let side = self
            .pressed
            .map(|(_, side, _)| side)
            .or(pointer.map(|at| usize::from(at.x > rect.center().x)))
            .unwrap_or(0)
            .min(drawn.len() - 1);
        ui.input(|input| {
            self.navigator.read_input(input, pointer.map(|at| drawn[side].offset(at)), self.size)
        });
        let outcome = self.use_pointer(ui, &drawn, tools, target);
        if self.navigator.update(
            status,
            self.size,
            target.tiled,
            ui.input(|input| input.stable_dt).min(0.1).into(),
        ) {
            ui.ctx().request_repaint();
        }

        let panes = panes(self.navigator.camera);
        let hovered = if self.by_keyboard {
            Some(self.centre_cell(world))
        } else {
            pointer.map(|at| panes[side].cell_at(at))
        };
        self.hovered = hovered.and_then(|cell| target.on_board(cell));
        let to_inspect = self.hovered.filter(|_| !world.rule.is_life_family());
        if std::mem::replace(&mut self.inspected, to_inspect) != to_inspect {
            remote.send(Command::Inspect(to_inspect));
        }
        if pointer.is_some() {
            ui.ctx().set_cursor_icon(match (self.pressed, tools.tool) {
                (Some((.., Some(_))), _) => CursorIcon::Grabbing,
                (_, Tool::Pan) if tools.held.is_none() => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
        }
        overlay::draw(ui, &panes, target, tools, hovered, settings);
        if settings.minimap
            && let Some(centre) =
                self.minimap.ui(ui, panes[panes.len() - 1], status, &settings.theme)
        {
            self.navigator.centre_on(centre);
            ui.ctx().request_repaint();
        }
        (self.layers(ui, &panes, settings, target), outcome)
    }

    /// Goes through every event, not just the pointer's last place, so that a quick stroke keeps its shape.
    fn use_pointer(
        &mut self,
        ui: &Ui,
        panes: &[Pane],
        tools: &mut Tools,
        target: Target<'_>,
    ) -> Result<()> {
        let (events, pinching) =
            ui.input(|input| (input.events.clone(), input.multi_touch().is_some()));
        if pinching {
            (self.pressed, tools.gesture) = (None, None);
            return Ok(());
        }
        for event in events {
            match (event, self.pressed) {
                (Event::PointerButton { pos, button, pressed: true, modifiers }, None) => {
                    let on_top =
                        ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id())
                            && !ui.ctx().any_popup_open();
                    let Some(side) =
                        panes.iter().position(|pane| pane.rect.contains(pos)).filter(|_| on_top)
                    else {
                        continue;
                    };
                    let draws = tools.held.is_some()
                        || tools.tool.has_brush()
                        || button == PointerButton::Primary && tools.tool != Tool::Pan;
                    let pans = !draws
                        || button == PointerButton::Middle
                        || modifiers.command
                        || modifiers.alt;
                    self.pressed = Some((button, side, pans.then_some(pos)));
                    ui.memory_mut(|memory| memory.stop_text_input());
                    if !pans {
                        tools.press(
                            panes[side].cell_at(pos),
                            button == PointerButton::Secondary,
                            modifiers.shift,
                            target,
                        )?;
                    }
                }
                (Event::PointerMoved(pos), Some((button, side, Some(last)))) => {
                    self.navigator.pan_by([last.x - pos.x, last.y - pos.y].map(f64::from));
                    self.pressed = Some((button, side, Some(pos)));
                }
                (Event::PointerMoved(pos), Some((_, side, None))) => {
                    tools.drag_to(panes[side.min(panes.len() - 1)].cell_at(pos), target)?
                }
                (Event::PointerMoved(_), None) => self.by_keyboard = false,
                (Event::PointerButton { button, pressed: false, .. }, Some((down, ..)))
                    if button == down =>
                {
                    self.pressed = None;
                    tools.release(target)?;
                }
                // No release follows either.
                (
                    Event::WindowFocused(false)
                    | Event::Touch { phase: egui::TouchPhase::Cancel, .. },
                    Some(_),
                ) => (self.pressed, tools.gesture) = (None, None),
                _ => {}
            }
        }

        if let Some(wait) = tools.keep_pouring(target)? {
            ui.ctx().request_repaint_after(wait);
        }

        let centre = self.centre_cell(&target.status.world);
        if std::mem::take(&mut self.click_at_centre) {
            self.by_keyboard = true;
            let is_second_click = tools.gesture.is_some();
            if !is_second_click {
                tools.press(centre, false, false, target)?;
            }
            if is_second_click || !matches!(tools.tool, Tool::Select | Tool::Line) {
                tools.drag_to(centre, target)?;
                tools.release(target)?;
            }
        }
        if self.by_keyboard && self.pressed.is_none() {
            tools.drag_to(centre, target)
        } else {
            Ok(())
        }
    }

    fn layers(
        &mut self,
        ui: &Ui,
        panes: &[Pane],
        settings: &Settings,
        target: Target<'_>,
    ) -> Vec<Layer> {
        let (status, camera, pixels_per_point) =
            (target.status, self.navigator.camera, ui.pixels_per_point());
        let most = ui.input(|input| input.max_texture_side) as u32;
        let samples = |margin: u32| {
            camera.samples(
                &status.world,
                self.size,
                pixels_per_point.into(),
                target.tiled,
                margin,
                most,
            )
        };
        let ((level, wanted), (_, needed)) = (samples(MARGIN), samples(0));
        let look =
            Look { level, samples: wanted, colouring: settings.colouring, trails: settings.trails };
        if self.look.replace(look) != Some(look) {
            target.remote.send(Command::Look(look));
        }

        let blend = self.blend(status, settings);
        if blend < 1.0 {
            ui.ctx().request_repaint();
        }
        let mut layers: Vec<Layer> = Vec::new();
        for (side, pane) in panes.iter().enumerate() {
            let picture = status.pictures.get(side);
            let covers = picture.is_some_and(|picture| {
                picture.look == look
                    || picture.look.level == level
                        && picture.look.samples.intersection(needed) == Some(needed)
            });
            let rect = pane.rect * pixels_per_point;
            layers.extend(status.overview.iter().filter(|_| !covers).chain(picture).map(
                |picture| Layer {
                    picture: picture.clone(),
                    world: status.world.clone(),
                    camera,
                    rectangle: [rect.left(), rect.top(), rect.width(), rect.height()],
                    pixels_per_point,
                    theme: settings.theme.clone(),
                    tiled: target.tiled,
                    grid: settings.grid,
                    blend,
                },
            ));
        }
        layers
    }

    /// How far cells have got from their last colour to their new one.
    fn blend(&mut self, status: &Status, settings: &Settings) -> f32 {
        const SLOW: f64 = 20.0;
        let Some(picture) = status.pictures.first().filter(|picture| picture.look.level == 0)
        else {
            return 1.0;
        };
        self.shown.take_if(|(generation, _)| *generation != picture.generation);
        let (_, since) = self.shown.get_or_insert((picture.generation, Instant::now()));
        let speed = if status.running { settings.speed } else { Some(8.0) };
        match speed.filter(|&speed| settings.smooth && speed <= SLOW) {
            Some(speed) => (since.elapsed().as_secs_f64() / (0.8 / speed).min(0.3)).min(1.0) as f32,
            None => 1.0,
        }
    }
}
