//! The plot of population and density.

use egui::Ui;

use super::context::Context;
use super::plot::{Series, plot};
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::choice;
use crate::units;

#[derive(Default)]
pub struct DataPanel {
    shows_density: bool,
    /// Until the user chooses, the plot is logarithmic while the steps keep growing.
    is_logarithmic: Option<bool>,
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
        }
        let mut series = Series::Density;
        if !has_area || !self.shows_density {
            let grows = cx.settings.leap.is_some_and(|leap| leap.grows);
            let mut is_logarithmic = self.is_logarithmic.unwrap_or(grows);
            ui.horizontal(|ui| {
                style::hint(ui, "Population");
                if ui.checkbox(&mut is_logarithmic, "Logarithmic").changed() {
                    self.is_logarithmic = Some(is_logarithmic);
                }
            });
            series =
                if is_logarithmic { Series::PopulationInLogarithms } else { Series::Population };
        }
        plot(ui, cx, series, 140.0);
        let missing = cx.status.counts.missing();
        if missing > 0 && !cx.status.running {
            style::hint(ui, format!("Generations not counted: {}", units::brief(missing)));
        }
        if ui
            .button("Export CSV…")
            .on_hover_text(
                "Generation, population and density, for each generation that was counted",
            )
            .clicked()
        {
            cx.intents.push(Intent::Choose(Purpose::Counts));
        }
    }
}
