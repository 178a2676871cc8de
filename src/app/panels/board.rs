//! The board: its size and edges, new soups and scenes, files, and its history's memory.

use clap::ValueEnum;
use egui::{Button, ComboBox, DragValue, TextEdit, Ui};
use indicatif::HumanBytes;

use super::{Context, choice, density_slider, field, named};
use crate::app::action::Action;
use crate::app::settings::HISTORY_MEBIBYTES;
use crate::app::{Intent, style};
use crate::engine::choice::EngineKind;
use crate::error::{Error, Result};
use crate::scene::preset::Preset;
use crate::space::{Edges, MAX_SIDE, Size};
use crate::universe::edit::Edit;

pub struct BoardPanel {
    size: Size,
    /// The board's size, as last seen.
    seen: Size,
    pub density: f64,
    /// Empty for a random one.
    seed: String,
    pub last_seed: Option<u64>,
}

impl BoardPanel {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            seen: size,
            density: Preset::SOUP_DENSITY,
            seed: String::new(),
            last_seed: None,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn follow(&mut self, size: Size) {
        if std::mem::replace(&mut self.seen, size) != size {
            self.size = size;
        }
    }

    /// The seed typed in, if there is one.
    pub fn seed(&self) -> Result<Option<u64>> {
        let typed = Some(self.seed.trim()).filter(|text| !text.is_empty());
        typed.map(str::parse).transpose().map_err(|_| {
            Error::Usage("The seed must be a whole number, or empty for a random one.".into())
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let world = &cx.status.world;
        ui.horizontal(|ui| {
            ui.label("Size");
            for (side, name) in [(&mut self.size.width, "Width"), (&mut self.size.height, "Height")]
            {
                named(
                    ui.add_sized([66.0, 22.0], DragValue::new(side).range(1..=MAX_SIDE).speed(4.0)),
                    name,
                )
                .on_hover_text(name);
            }
            let resize = ui.add_enabled(self.size != world.size, Button::new("Resize"));
            if resize.on_hover_text("Keeps the cells about the centre").clicked() {
                cx.intents.push(Intent::Edit(Edit::Resize(self.size)));
            }
        });
        let sides = [
            (256, "256²"),
            (1024, "1024²"),
            (4096, "4096²"),
            (16_384, "16384²"),
            (65_536, "65536²"),
        ];
        choice(ui, &mut self.size, &sides.map(|(side, label)| (Size::new(side, side), label)));

        style::heading(ui, "Edges");
        let mut edges = world.edges;
        if choice(
            ui,
            &mut edges,
            &[(Edges::Dead, "Dead"), (Edges::Wrap, "Wrap"), (Edges::Dish, "Dish")],
        ) {
            cx.intents.push(Intent::Edit(Edit::Edges(edges)));
        }
        if world.edges == Edges::Wrap {
            cx.button(ui, Action::Tiled);
        }

        style::heading(ui, "Start afresh");
        field(ui, "Soup density", |ui| ui.add(density_slider(&mut self.density)));
        let last = self.last_seed.map_or("random".into(), |seed| format!("random (last: {seed})"));
        field(ui, "Seed", |ui| {
            ui.add(
                TextEdit::singleline(&mut self.seed).hint_text(last).desired_width(f32::INFINITY),
            )
        });
        ui.horizontal(|ui| [Action::NewSoup, Action::NewBoard].map(|action| cx.button(ui, action)));
        field(ui, "Scenes", |ui| {
            let list = ComboBox::from_id_salt("scenes").width(ui.available_width()).height(420.0);
            list.selected_text("Open a scene")
                .show_ui(ui, |ui| super::menu::scenes(ui, cx))
                .response
        });

        style::heading(ui, "File");
        ui.horizontal(|ui| {
            [Action::Open, Action::Save, Action::SaveAs].map(|action| cx.button(ui, action))
        });

        style::heading(ui, "Engine");
        let engines = [
            (EngineKind::Gpu, "GPU"),
            (EngineKind::Cpu, "CPU"),
            (EngineKind::Reference, "Reference"),
        ];
        let mut kind = EngineKind::from_str(cx.status.backend.name, true).unwrap_or_default();
        if choice(ui, &mut kind, &engines) {
            cx.intents.push(Intent::Engine(kind));
        }

        style::heading(ui, "Time");
        cx.button(ui, Action::PauseWhenSettled);
        field(ui, "History", |ui| {
            let budget = ui.add(
                DragValue::new(&mut cx.settings.history_mebibytes)
                    .range(HISTORY_MEBIBYTES)
                    .suffix(" MiB")
                    .update_while_editing(false),
            );
            style::hint(ui, format!("{} in use", HumanBytes(cx.status.timeline.bytes)));
            budget.on_hover_text(
                "Memory for checkpoints and undoing. With less, going back takes longer.",
            )
        });
    }
}
