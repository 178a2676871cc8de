//! The bars and the side panel. Each reads a [`Context`], and adds intents to it. A panel keeps
//! what is being typed or chosen in its own form, and changes nothing else.

mod arrangements;
mod board;
mod bounds;
mod census;
mod colours;
mod compare;
mod context;
mod data;
mod edit;
mod entropy;
mod export;
mod life;
pub mod menu;
mod plot;
mod program;
mod ranged;
mod readings;
mod rule;
mod rule_text;
mod sandpile;
mod schedule;
mod states;
pub mod status_bar;
mod table;
pub mod transport;

pub use context::{Context, is_on};
use egui::{Button, Panel, Ui};

use super::action::Action;
use super::look::widgets::named;
use crate::live::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Rule,
    Board,
    Edit,
    Colour,
    Data,
    Census,
    Compare,
}

pub struct Panels {
    pub tab: Tab,
    pub rule: rule::RulePanel,
    pub board: board::BoardPanel,
    pub data: data::DataPanel,
    pub census: census::CensusPanel,
    pub export: export::ExportPanel,
    pub compare: compare::ComparePanel,
    pub frame_rate: readings::FrameRate,
}

impl Panels {
    pub fn new(status: &Status) -> Self {
        Self {
            tab: Tab::Rule,
            rule: rule::RulePanel::new(&status.world.rule),
            board: board::BoardPanel::new(status.world.topology),
            data: Default::default(),
            census: Default::default(),
            export: Default::default(),
            compare: Default::default(),
            frame_rate: Default::default(),
        }
    }

    /// Brings the forms up to date with the board, whether or not they are on show.
    pub fn follow(&mut self, status: &Status) {
        self.rule.follow(&status.world.rule);
        self.board.bounds.follow(status.world.topology);
    }

    /// `seed` is that of the new board's soup, if it is one.
    pub fn note_opened(&mut self, seed: Option<u64>) {
        self.board.last_seed = seed.or(self.board.last_seed);
        self.rule.forget_other_lattice();
        self.compare.verdict = None;
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        readings::ui(ui, cx.status, self.frame_rate);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 3.5;
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            for tab in [
                Tab::Rule,
                Tab::Board,
                Tab::Edit,
                Tab::Colour,
                Tab::Data,
                Tab::Census,
                Tab::Compare,
            ] {
                let response = ui.selectable_value(
                    &mut self.tab,
                    tab,
                    egui::RichText::new(format!("{tab:?}")).size(12.0),
                );
                named(response, &format!("{tab:?} tab"));
            }
        });
        ui.separator();

        let margin = egui::Margin { top: 8, ..Default::default() };
        Panel::bottom("pinned").frame(egui::Frame::NONE.inner_margin(margin)).show(ui, |ui| {
            let (export, verify) = (self.export.button_label(), Action::Verify.describe().label);
            let brief = export.replace("generations ", "");
            let buttons = [(Action::Export, &*brief, &*export), (Action::Verify, verify, verify)];
            ui.columns(2, |columns| {
                for (ui, (action, label, name)) in columns.iter_mut().zip(buttons) {
                    named(cx.control(ui, action, Button::new(label).truncate()), name);
                }
            });
        });
        egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| {
            match self.tab {
                Tab::Rule => self.rule.ui(ui, cx),
                Tab::Board => self.board.ui(ui, cx),
                Tab::Edit => edit::ui(ui, cx),
                Tab::Colour => colours::ui(ui, cx),
                Tab::Data => {
                    self.data.ui(ui, cx);
                    self.export.ui(ui, cx);
                }
                Tab::Census => self.census.ui(ui, cx),
                Tab::Compare => self.compare.ui(ui, cx),
            }
            ui.add_space(8.0);
        });
    }
}
