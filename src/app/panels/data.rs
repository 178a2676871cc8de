//! The plot of population and density.

use egui::Ui;

use super::context::Context;
use super::plot::{Series, plot};
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::style;
use crate::app::widgets::choice;

#[derive(Default)]
pub struct DataPanel {
    shows_density: bool,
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
        if ui
            .button("Export CSV…")
            .on_hover_text("Generation, population and density, for each point of the plot")
            .clicked()
        {
            cx.intents.push(Intent::Choose(Purpose::Counts));
        }
    }
}
