//! What a panel may read, and where it puts what the user asks for.

use egui::{Button, Response, Ui};

use crate::analysis::plane::PlainRule;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::jobs::Job;
use crate::app::options::settings::{Setting, Settings};
use crate::app::questions::findings::Findings;
use crate::app::tools::{Tool, ToolOptions, Tools};
use crate::live::Status;
use crate::rule::Lattice;

/// Whether `action` is switched on; `None` if it is not a switch.
pub fn is_on(
    action: Action,
    context: &egui::Context,
    status: &Status,
    settings: &Settings,
    tools: &Tools,
    findings: &Findings,
) -> Option<bool> {
    Some(match action {
        Action::PauseWhenSettled => settings.pause_when_settled,
        Action::Accelerate => settings.leap.is_some_and(|leap| leap.grows),
        Action::HexMode => status.world.rule.lattice() == Lattice::Hex,
        Action::Marks => status.world.rule.kind().marks().is_some(),
        Action::Compare => status.comparison.is_some(),
        Action::Follow => status.followed.is_some(),
        Action::MarkAll => findings.marks_all,
        Action::Grid => settings.grid,
        Action::Icons => settings.icons,
        Action::Legend => settings.legend,
        Action::AutoFit => settings.fit_while_running,
        Action::Minimap => settings.minimap,
        Action::Tiled => settings.tiled,
        Action::Panel => settings.panel,
        Action::Light => context.theme() == egui::Theme::Light,
        Action::FullScreen => context.input(|input| input.viewport().fullscreen == Some(true)),
        _ if action.paste_mode().is_some() => action.paste_mode() == Some(tools.options.paste),
        _ => return Tool::of(action).map(|tool: Tool| tool == tools.tool),
    })
}

pub struct Context<'a> {
    pub status: &'a Status,
    /// The board's own file, beside which tables are looked for.
    pub path: Option<&'a std::path::Path>,
    pub settings: &'a Settings,
    pub tools: &'a Tools,
    pub findings: &'a Findings,
    pub jobs: &'a [Job],
    pub intents: &'a mut Vec<Intent>,
}

impl Context<'_> {
    fn is_enabled(&self, action: Action) -> bool {
        use Action::*;
        let (timeline, selected) = (&self.status.timeline, self.tools.selection.is_some());
        match action {
            Identify => self.status.world.rule.kind().beyond_a_byte().is_none(),
            Census => PlainRule::of(&self.status.world.rule).is_ok(),
            Find => selected && self.is_enabled(Census),
            NextExample | PreviousExample | MarkAll => self.findings.tour.is_some(),
            Marks => self.status.world.rule.with_marks(None).is_some(),
            RandomRule | Mutate | Mutants => self.status.world.rule.can_vary(),
            SaveRule | SaveRuleAs => self.status.world.rule.source().is_some(),
            Undo => timeline.can_undo || self.tools.floating.is_some(),
            Invert | Restate | TileSelection | MakeTorus => selected,
            Redo => timeline.can_redo,
            StepBack => self.status.generation > timeline.start,
            BackToRun => self.status.run_from.is_some(),
            Cut | Copy | Clear | ClearOutside | Shrink | StepOutside | RandomFill => selected,
            Deselect | StepInside | TurnRight | TurnLeft | FlipLeftRight | FlipTopBottom => {
                selected || self.tools.held.is_some()
            }
            _ => true,
        }
    }

    pub fn is_on(&self, ui: &Ui, action: Action) -> Option<bool> {
        is_on(action, ui.ctx(), self.status, self.settings, self.tools, self.findings)
    }

    /// Asks for a setting to be changed, unless it is `now` already.
    pub fn set<T: PartialEq>(&mut self, setting: fn(T) -> Setting, now: &T, wanted: T) {
        if wanted != *now {
            self.intents.push(Intent::Set(setting(wanted)));
        }
    }

    /// As [`set`](Self::set), for the tools' options.
    pub fn set_tools(&mut self, wanted: ToolOptions) {
        if wanted != self.tools.options {
            self.intents.push(Intent::SetTools(wanted));
        }
    }

    /// Makes `widget` stand for `action`.
    pub fn control(&mut self, ui: &mut Ui, action: Action, widget: impl egui::Widget) -> Response {
        let tooltip = action.tooltip(ui.ctx());
        let response = ui
            .add_enabled(self.is_enabled(action), widget)
            .on_hover_text(&tooltip)
            .on_disabled_hover_text(tooltip);
        if response.clicked() {
            self.intents.push(Intent::Do(action));
        }
        response
    }

    /// A button for `action`, or a checkbox if it is a switch.
    pub fn button(&mut self, ui: &mut Ui, action: Action) {
        let label = action.describe().label;
        match self.is_on(ui, action) {
            Some(mut on) => self.control(ui, action, egui::Checkbox::new(&mut on, label)),
            None => self.control(ui, action, Button::new(label)),
        };
    }
}
