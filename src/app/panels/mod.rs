//! The bars and the side panel. Each reads a [`Context`], and adds intents to it.

mod board;
mod colours;
mod compare;
mod data;
mod edit;
mod entropy;
mod export;
pub mod help;
mod library;
pub mod menu;
mod rule;
mod sandpile;
mod schedule;
pub mod status_bar;
pub mod transport;

use egui::{Button, Panel, Response, RichText, Ui};

use super::action::Action;
use super::jobs::Job;
use super::settings::Settings;
use super::tools::Tools;
use super::{Intent, style};
use crate::live::Status;
use crate::units;

pub struct Context<'a> {
    pub status: &'a Status,
    pub settings: &'a mut Settings,
    pub tools: &'a mut Tools,
    pub jobs: &'a [Job],
    /// For each of [`Action::ALL`]: whether it is on, if it is a switch.
    pub ticked: &'a [Option<bool>],
    pub intents: &'a mut Vec<Intent>,
}

impl Context<'_> {
    fn is_enabled(&self, action: Action) -> bool {
        use Action::*;
        let (timeline, selected) = (&self.status.timeline, self.tools.selection.is_some());
        match action {
            Identify => self.status.world.rule.is_life_family(),
            Undo => timeline.can_undo,
            Redo => timeline.can_redo,
            StepBack => self.status.generation > timeline.start,
            Cut | Copy | Clear | RandomFill => selected,
            Deselect | TurnRight | TurnLeft | FlipLeftRight | FlipTopBottom => {
                selected || self.tools.held.is_some()
            }
            _ => true,
        }
    }

    fn is_on(&self, action: Action) -> Option<bool> {
        self.ticked[action as usize]
    }

    /// Makes `widget` stand for `action`.
    fn control(&mut self, ui: &mut Ui, action: Action, widget: impl egui::Widget) -> Response {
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
    fn button(&mut self, ui: &mut Ui, action: Action) {
        let label = action.describe().label;
        match self.is_on(action) {
            Some(mut on) => self.control(ui, action, egui::Checkbox::new(&mut on, label)),
            None => self.control(ui, action, Button::new(label)),
        };
    }
}

/// A row with a label in a column of its own. The label also names the control for screen readers.
fn field(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    const LABEL_WIDTH: f32 = 82.0;
    let row = ui.horizontal(|ui| {
        let label = ui.label(label);
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width() - 66.0;
        control(ui).labelled_by(label.id)
    });
    row.inner
}

/// Names a control for screen readers, where its place or its picture says it to the eye.
fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// A row of buttons of which one is chosen. Returns whether that changed.
fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = ((ui.available_width() + 3.0) / options.len() as f32 - 3.0).floor();
        for &(option, label) in options {
            if ui.add_sized([width, 24.0], Button::new(label).selected(option == *value)).clicked()
            {
                *value = option;
            }
        }
    });
    *value != before
}

/// Convex polygons, in points from a button's centre. The fonts have no such symbols.
type Icon = &'static [&'static [[f32; 2]]];

fn paint_icon(ui: &Ui, button: &Response, icon: Icon) {
    let ink = ui.visuals().text_color().gamma_multiply(if button.enabled() { 1.0 } else { 0.4 });
    for polygon in icon {
        let points =
            polygon.iter().map(|&offset| button.rect.center() + egui::Vec2::from(offset)).collect();
        ui.painter().add(egui::Shape::convex_polygon(points, ink, egui::Stroke::NONE));
    }
}

fn complaint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).color(ui.visuals().error_fg_color));
}

fn density_slider(density: &mut f64) -> egui::Slider<'_> {
    let slider = egui::Slider::new(density, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
    slider
        .custom_formatter(|share, _| units::percent(share))
        .custom_parser(|text| Some(text.trim_end_matches('%').trim().parse::<f64>().ok()? / 100.0))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Rule,
    Board,
    Edit,
    Colour,
    Data,
    Compare,
}

pub struct Panels {
    pub tab: Tab,
    pub rule: rule::RulePanel,
    pub board: board::BoardPanel,
    pub data: data::DataPanel,
    pub export: export::ExportPanel,
    pub compare: compare::ComparePanel,
    pub library: library::LibraryPanel,
}

impl Panels {
    pub fn new(status: &Status) -> Self {
        Self {
            tab: Tab::Rule,
            rule: rule::RulePanel::new(&status.world.rule),
            board: board::BoardPanel::new(status.world.size),
            data: Default::default(),
            export: Default::default(),
            compare: Default::default(),
            library: Default::default(),
        }
    }

    /// Brings the forms up to date with the board, whether or not they are on show.
    pub fn follow(&mut self, status: &Status) {
        self.rule.follow(&status.world.rule);
        self.board.follow(status.world.size);
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>, frames_per_second: f64) {
        readings(ui, cx, frames_per_second);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for tab in [Tab::Rule, Tab::Board, Tab::Edit, Tab::Colour, Tab::Data, Tab::Compare] {
                let response = ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
                named(response, &format!("{tab:?} tab"));
            }
        });
        ui.separator();

        let margin = egui::Margin { top: 8, ..Default::default() };
        Panel::bottom("pinned").frame(egui::Frame::NONE.inner_margin(margin)).show(ui, |ui| {
            let wide = |label: String| {
                Button::new(label).min_size(egui::vec2(ui.available_width(), 26.0)).truncate()
            };
            let (export, verify) =
                (wide(self.export.button_label()), wide(Action::Verify.describe().label.into()));
            cx.control(ui, Action::Export, export);
            cx.control(ui, Action::Verify, verify);
        });
        egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| {
            match self.tab {
                Tab::Rule => self.rule.ui(ui, cx, &mut self.board.density),
                Tab::Board => self.board.ui(ui, cx),
                Tab::Edit => edit::ui(ui, cx),
                Tab::Colour => colours::ui(ui, cx),
                Tab::Data => {
                    self.data.ui(ui, cx);
                    self.export.ui(ui, cx);
                }
                Tab::Compare => self.compare.ui(ui, cx),
            }
            ui.add_space(8.0);
        });
    }
}

fn readings(ui: &mut Ui, cx: &Context<'_>, frames_per_second: f64) {
    let status = cx.status;
    let moving = status.generations_per_second > 0.0;
    let while_moving = |text: String| if moving { text } else { "–".into() };
    let rows = [
        [
            ("Generation", units::count(status.generation)),
            ("Population", status.population.map_or("…".into(), units::count)),
        ],
        [
            (
                "Cell updates/s",
                while_moving(units::metric(
                    status.generations_per_second * status.world.size.area() as f64,
                )),
            ),
            ("Frames/s", while_moving(format!("{frames_per_second:.0}"))),
        ],
    ];
    for row in rows {
        ui.columns(2, |columns| {
            for (ui, (label, value)) in columns.iter_mut().zip(row) {
                ui.spacing_mut().item_spacing.y = 0.0;
                style::hint(ui, label);
                ui.add(egui::Label::new(RichText::new(value).size(19.0)).truncate());
            }
        });
    }
}
