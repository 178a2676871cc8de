//! The plot of population and density.

use egui::Ui;

use super::context::Context;
use super::plot::{Series, plot, plot_several};
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::choice;
use crate::live::Command;
use crate::units;

#[derive(Default)]
pub struct DataPanel {
    shows_density: bool,
    shows_states: bool,
    /// The board that has been told to count its states.
    counting: Option<u64>,
    /// Until the user chooses, the plot is logarithmic while the steps keep growing.
    is_logarithmic: Option<bool>,
}

impl DataPanel {
    /// Returns whether each state is to be plotted.
    fn choose_states(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        let rule = &cx.status.world.rule;
        let has_states = rule.has_several_states();
        if has_states {
            let tip = "From now on the cells of each state are counted, which takes longer";
            ui.checkbox(&mut self.shows_states, "Plot each state").on_hover_text(tip);
        }
        let wanted = (has_states && self.shows_states).then_some(cx.status.board);
        if std::mem::replace(&mut self.counting, wanted) != wanted {
            cx.intents.push(Intent::Send(Command::CountStates(wanted.is_some())));
        }
        if wanted.is_some() && cx.status.backend.is_hash() {
            style::hint(
                ui,
                "The hash engine does not count each state; choose another under Board.",
            );
        }
        wanted.is_some()
    }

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
        if self.choose_states(ui, cx) {
            let colours = cx.settings.theme.state_colours(&cx.status.world.rule);
            let lines = (1..=u8::MAX)
                .zip(&colours[1..])
                .map(|(state, &it)| (Series::State(state), style::colour(it)));
            plot_several(ui, cx, &lines.collect::<Vec<_>>(), 140.0);
        } else {
            plot(ui, cx, series, 140.0);
        }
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
