//! From the pointer's events to panning and to the tools.

use egui::{Event, Modifiers, PointerButton, Pos2, Ui};

use super::navigation::Navigator;
use super::pane::Pane;
use crate::app::tools::{Target, Tool, Tools};
use crate::error::Result;
use crate::space::Point;

/// A button that is down.
#[derive(Clone, Copy)]
pub struct Press {
    button: PointerButton,
    /// The pane in which it went down.
    pub side: usize,
    /// Where the pointer last was, if it pans.
    pub pans_from: Option<Pos2>,
}

/// What a press on the board does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presses {
    #[default]
    UseTools,
    Pan,
    /// But the middle button still pans.
    GoToScript,
}

/// A press on a `cell`, or a release, that is for a script.
pub struct Click {
    pub cell: Option<Point>,
    pub button: PointerButton,
    pub modifiers: Modifiers,
}

#[derive(Default)]
pub struct Pointer {
    pub presses: Presses,
    pub clicks: Vec<Click>,
    pub press: Option<Press>,
    /// Set to use the tool in the middle of the view, as the keyboard does.
    pub clicks_at_centre: bool,
    /// Whether the middle of the view stands in for the pointer, until that moves.
    pub is_at_centre: bool,
}

/// Whether a press moves the view, where it would otherwise use the tool.
fn pans(button: PointerButton, modifiers: Modifiers, tools: &Tools) -> bool {
    let uses_tool = tools.held.is_some()
        || tools.tool.has_brush()
        || button == PointerButton::Primary && tools.tool != Tool::Pan;
    !uses_tool || button == PointerButton::Middle || modifiers.command || modifiers.alt
}

/// The pane at `position`, unless something covers it.
fn side_at(ui: &Ui, panes: &[Pane], position: Pos2) -> Option<usize> {
    let is_on_top = ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
        && !ui.ctx().any_popup_open();
    panes.iter().position(|pane: &Pane| pane.rect.contains(position)).filter(|_| is_on_top)
}

impl Pointer {
    /// Goes through every event, not just the pointer's last place, so that a quick stroke keeps
    /// its shape. Returns the last refusal, if there was one.
    pub fn read(
        &mut self,
        ui: &Ui,
        panes: &[Pane],
        navigator: &mut Navigator,
        tools: &mut Tools,
        target: Target<'_>,
    ) -> Result<()> {
        let (events, is_pinching) =
            ui.input(|input| (input.events.clone(), input.multi_touch().is_some()));
        if is_pinching {
            self.give_up(tools);
            return Ok(());
        }
        let mut outcome: Result<()> = Ok(());
        for event in events {
            // The events after a refusal still count: one of them may be the release.
            outcome = self.take(event, ui, panes, navigator, tools, target).and(outcome);
        }
        if let Some(wait) = tools.keep_pouring(target)? {
            ui.ctx().request_repaint_after(wait);
        }
        let centre = navigator.camera.centre.cell(panes[0].lattice);
        self.use_centre(centre, tools, target).and(outcome)
    }

    fn take(
        &mut self,
        event: Event,
        ui: &Ui,
        panes: &[Pane],
        navigator: &mut Navigator,
        tools: &mut Tools,
        target: Target<'_>,
    ) -> Result<()> {
        match (event, &mut self.press) {
            (Event::PointerButton { pos, button, pressed: true, modifiers }, None) => {
                let Some(side) = side_at(ui, panes, pos) else { return Ok(()) };
                let pans = match self.presses {
                    Presses::UseTools => pans(button, modifiers, tools),
                    Presses::Pan => true,
                    Presses::GoToScript => button == PointerButton::Middle,
                };
                let pans_from = pans.then_some(pos);
                self.press = Some(Press { button, side, pans_from });
                ui.memory_mut(|memory| memory.stop_text_input());
                if self.presses == Presses::GoToScript {
                    let cell = target.on_board(panes[side].cell_at(pos));
                    self.clicks.extend(cell.map(|_| Click { cell, button, modifiers }));
                } else if pans_from.is_none() {
                    let erases = button == PointerButton::Secondary;
                    tools.press(panes[side].cell_at(pos), erases, modifiers.shift, target)?;
                }
            }
            (Event::PointerMoved(pos), Some(Press { pans_from: Some(last), .. })) => {
                navigator.pan_by([last.x - pos.x, last.y - pos.y].map(f64::from));
                *last = pos;
            }
            (Event::PointerMoved(pos), Some(press)) => {
                tools.drag_to(panes[press.side.min(panes.len() - 1)].cell_at(pos), target)?;
            }
            (Event::PointerMoved(_), None) => self.is_at_centre = false,
            (Event::PointerButton { button, pressed: false, modifiers, .. }, Some(press))
                if button == press.button =>
            {
                self.press = None;
                if self.presses == Presses::GoToScript {
                    self.clicks.push(Click { cell: None, button, modifiers });
                }
                tools.release(target)?;
            }
            // No release follows either.
            (
                Event::WindowFocused(false) | Event::Touch { phase: egui::TouchPhase::Cancel, .. },
                Some(_),
            ) => self.give_up(tools),
            _ => {}
        }
        Ok(())
    }

    fn give_up(&mut self, tools: &mut Tools) {
        self.press = None;
        tools.gesture = None;
    }

    fn use_centre(&mut self, centre: Point, tools: &mut Tools, target: Target<'_>) -> Result<()> {
        if std::mem::take(&mut self.clicks_at_centre) {
            self.is_at_centre = true;
            let is_second_click = tools.gesture.is_some();
            if !is_second_click {
                tools.press(centre, false, false, target)?;
            }
            if is_second_click || !tools.tool.is_dragged_out() {
                tools.drag_to(centre, target)?;
                tools.release(target)?;
            }
        }
        if self.is_at_centre && self.press.is_none() {
            tools.drag_to(centre, target)?;
        }
        Ok(())
    }
}
