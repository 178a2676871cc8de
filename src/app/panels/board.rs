//! The board: its size and edges, new soups and scenes, files, and its history's memory.

use clap::ValueEnum;
use egui::{ComboBox, DragValue, TextEdit, Ui};
use indicatif::HumanBytes;

use super::bounds::BoundsForm;
use super::context::Context;
use super::states;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{choice, density_slider, field};
use crate::app::options::settings::{HISTORY_MEBIBYTES, Setting};
use crate::engine::choice::EngineKind;
use crate::error::{Error, Result};
use crate::rule::{Rule, StateSet};
use crate::scene::mix::Mix;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request, Seeding};
use crate::space::Topology;

pub struct BoardPanel {
    pub bounds: BoundsForm,
    pub density: f64,
    /// Empty for a random one.
    seed: String,
    pub last_seed: Option<u64>,
}

impl BoardPanel {
    pub fn new(topology: Topology) -> Self {
        Self {
            bounds: BoundsForm::new(topology),
            density: Preset::SOUP_DENSITY,
            seed: String::new(),
            last_seed: None,
        }
    }

    /// The topology of a new empty board.
    pub fn new_topology(&self) -> Topology {
        let (size, edges) = self.bounds.bounds();
        if self.bounds.bounds_new_boards { Topology::bounded(size, edges) } else { Topology::Plane }
    }

    /// The soup that the form describes, of the states in `mix` if the rule has several.
    pub fn soup(&self, rule: &Rule, mix: StateSet) -> Result<Request> {
        let (size, edges) = self.bounds.bounds();
        let random = Request::new(Origin::Preset(Preset::Soup));
        Ok(Request {
            states: Some(Mix::Listed(mix)).filter(|_| rule.has_several_states()),
            seeding: Seeding::Always,
            rule: Some(rule.clone()),
            edges: Some(edges.into()),
            size: Some(size),
            bounds: edges.twist().map(|_| Topology::bounded(size, edges)),
            density: Some(self.density),
            seed: self.seed()?.unwrap_or(random.seed),
            ..random
        })
    }

    /// The seed typed in, if there is one.
    fn seed(&self) -> Result<Option<u64>> {
        let typed = Some(self.seed.trim()).filter(|text| !text.is_empty());
        typed.map(str::parse).transpose().map_err(|_| {
            Error::Usage("The seed must be a whole number, or empty for a random one.".into())
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        self.bounds.ui(ui, cx);

        style::heading(ui, "Start afresh");
        field(ui, "Soup density", |ui| ui.add(density_slider(&mut self.density)));
        let mut options = cx.tools.options;
        states::mixer(ui, &cx.status.world.rule, &cx.settings.theme, &mut options.mix);
        cx.set_tools(options);
        let last = self.last_seed.map_or("random".into(), |seed| format!("random (last: {seed})"));
        field(ui, "Seed", |ui| {
            ui.add(
                TextEdit::singleline(&mut self.seed).hint_text(last).desired_width(f32::INFINITY),
            )
        });
        let (size, _) = self.bounds.bounds();
        ui.horizontal(|ui: &mut Ui| {
            cx.button(ui, Action::NewSoup);
            style::hint(ui, format!("on {size} cells"));
        });
        ui.horizontal(|ui: &mut Ui| {
            cx.button(ui, Action::NewBoard);
            let tip = format!("Makes it {size}; otherwise it is endless");
            ui.checkbox(&mut self.bounds.bounds_new_boards, "with bounds").on_hover_text(tip);
        });
        field(ui, "Scenes", |ui| {
            let list = ComboBox::from_id_salt("scenes").width(ui.available_width()).height(420.0);
            list.selected_text("Open a scene")
                .show_ui(ui, |ui| super::menu::scenes(ui, cx))
                .response
        });

        style::heading(ui, "Engine");
        let engines = [
            (EngineKind::Auto, "Auto"),
            (EngineKind::Gpu, "GPU"),
            (EngineKind::Cpu, "CPU"),
            (EngineKind::Hash, "Hash"),
            (EngineKind::Reference, "Reference"),
        ];
        let mut kind = EngineKind::from_str(cx.status.backend.name(), true).unwrap_or_default();
        if cx.status.backend.alternative.is_some() {
            kind = EngineKind::Auto;
        }
        if choice(ui, &mut kind, &engines[..3]) | choice(ui, &mut kind, &engines[3..]) {
            cx.intents.push(Intent::Engine(kind));
        }

        style::heading(ui, "Time");
        cx.button(ui, Action::PauseWhenSettled);
        let mut step_size = cx.settings.step_size;
        let drag = DragValue::new(&mut step_size).range(1..=u32::MAX).suffix(" generations");
        field(ui, "Step size", |ui| ui.add(drag)).on_hover_text("How far Tab steps");
        cx.set(Setting::StepSize, &{ cx.settings.step_size }, step_size);
        let mut history = cx.settings.history_mebibytes;
        field(ui, "History", |ui| {
            let budget = ui.add(
                DragValue::new(&mut history)
                    .range(HISTORY_MEBIBYTES)
                    .suffix(" MiB")
                    .update_while_editing(false),
            );
            style::hint(ui, format!("{} in use", HumanBytes(cx.status.timeline.bytes)));
            budget.on_hover_text(
                "Memory for checkpoints and undoing. With less, going back takes longer.",
            )
        });
        let now = cx.settings.history_mebibytes;
        cx.set(Setting::HistoryMebibytes, &now, history);
    }
}
