//! The plot of population and density, and Identify.

use egui::Ui;

use super::context::Context;
use super::plot::{Series, plot};
use crate::analysis::identify::Identity;
use crate::app::action::Action;
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::style;
use crate::app::widgets::choice;

#[derive(Default)]
pub struct DataPanel {
    shows_density: bool,
    pub identity: Option<Identity>,
}

impl DataPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let has_area = !cx.status.world.topology.is_endless();
        if has_area {
            choice(
                ui,
                &mut self.shows_density,
                &[(false, "Plot population"), (true, "Plot density")],
            );
        } else {
            style::hint(ui, "Population");
        }
        let series =
            if has_area && self.shows_density { Series::Density } else { Series::Population };
        plot(ui, cx, series, 140.0);
        ui.horizontal(|ui| {
            if ui
                .button("Export CSV…")
                .on_hover_text("Generation, population and density, for each point of the plot")
                .clicked()
            {
                cx.intents.push(Intent::Choose(Purpose::Counts));
            }
            cx.button(ui, Action::Identify);
        });
        let Some(identity) = &self.identity else { return };
        ui.colored_label(style::good(ui), identity.to_string());
        if let Identity::Repeats { apgcode: Some(code), .. } = identity {
            let label = egui::Button::new(egui::RichText::new(code).monospace()).truncate();
            if ui.add(label).on_hover_text("Its apgcode; click to copy").clicked() {
                cx.intents.push(Intent::CopyText(code.clone()));
            }
        }
    }
}
