//! Verifying against the reference engine, and running a second side beside the board.

use egui::{Button, DragValue, Ui};

use super::context::Context;
use crate::analysis::patches;
use crate::app::action::Action;
use crate::app::checks::Verdict;
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::style;
use crate::app::widgets::field;
use crate::error::{Error, Result};
use crate::live::{Command, Report, Rival};
use crate::space::{Point, World};
use crate::units;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Reference,
    Patches,
    Rule,
    Flip,
    File,
}

pub struct ComparePanel {
    side: Side,
    rule: String,
    pub hold_still: bool,
    /// How far Verify steps.
    pub generations: u64,
    /// What Verify last found.
    pub verdict: Option<Verdict>,
}

impl Default for ComparePanel {
    fn default() -> Self {
        Self {
            side: Side::Reference,
            rule: "B36/S23".into(),
            hold_still: false,
            generations: 100,
            verdict: None,
        }
    }
}

fn show_verdict(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    text: &str,
    differs_at: Option<Point>,
    is_fault: bool,
) {
    let tint = match differs_at {
        None => style::good(ui),
        Some(_) if is_fault => ui.visuals().error_fg_color,
        Some(_) => ui.visuals().text_color(),
    };
    ui.colored_label(tint, text);
    if let Some(cell) = differs_at
        && ui.button("Go to the first difference").clicked()
    {
        cx.intents.push(Intent::Visit(cell));
    }
}

impl ComparePanel {
    /// What starts the comparison that the form describes.
    pub fn start(&self, centre: Point) -> Result<Intent> {
        let rival = match self.side {
            Side::File => return Ok(Intent::Choose(Purpose::Rival)),
            Side::Reference => Rival::Reference,
            Side::Patches => Rival::Patches,
            Side::Rule => Rival::Rule(self.rule.parse().map_err(Error::Rule)?),
            Side::Flip => Rival::Flip(centre),
        };
        Ok(Intent::Send(Command::Compare(Some(rival))))
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let status = cx.status;
        match &status.comparison {
            None => self.form(ui, &status.world),
            Some(report) => Self::report(ui, cx, report),
        }
        let label = if status.comparison.is_some() { "Stop comparing" } else { "Start comparing" };
        cx.control(ui, Action::Compare, Button::new(label));

        style::heading(ui, "Verify");
        field(ui, "Verify for", |ui| {
            ui.add(DragValue::new(&mut self.generations).range(1..=u32::MAX).suffix(" generations"))
        });
        match &self.verdict {
            Some(verdict) => show_verdict(ui, cx, &verdict.text, verdict.differs_at, true),
            None => {
                style::hint(ui, "The button below checks copies of the board in the background.")
            }
        }
    }

    fn form(&mut self, ui: &mut Ui, world: &World) {
        ui.label("Beside the board, run");
        ui.radio_value(&mut self.side, Side::Reference, "the CPU reference engine")
            .on_hover_text("Above 4096 × 4096 cells, random patches are checked");
        if patches::check_possible(world).is_ok() {
            ui.radio_value(&mut self.side, Side::Patches, "the reference, on random patches only");
        }
        ui.radio_value(&mut self.side, Side::Flip, "a copy with the central cell flipped");
        let is_unfit = || self.rule.parse().is_ok_and(|rule| !world.rule.is_same_family(&rule));
        if ui.radio_value(&mut self.side, Side::Rule, "a copy under another rule").clicked()
            && is_unfit()
        {
            self.rule = world.rule.to_string();
        }
        if self.side == Side::Rule {
            field(ui, "Other rule", |ui| ui.text_edit_singleline(&mut self.rule));
        }
        ui.radio_value(&mut self.side, Side::File, "a file");
        if self.side == Side::File {
            ui.checkbox(&mut self.hold_still, "Hold the file's board still");
        }
    }

    fn report(ui: &mut Ui, cx: &mut Context<'_>, report: &Report) {
        egui::Grid::new("speeds").show(ui, |ui| {
            for (name, speed) in report.names.iter().zip(report.speeds) {
                ui.label(format!("{name:.22}"));
                style::hint(
                    ui,
                    if speed > 0.0 {
                        format!("{} cell updates/s", units::metric(speed))
                    } else {
                        "–".into()
                    },
                );
                ui.end_row();
            }
        });
        let [from, to] = report.checked.map(units::count);
        let text = match (report.first, report.latest) {
            (None, _) => format!("No difference in generations {from} to {to}."),
            (Some(first), latest) => format!(
                "First seen to differ at generation {}. Cells that differ at {to}: {}.",
                units::count(first.generation),
                units::count(latest.map_or(0, |latest| latest.cells)),
            ),
        };
        show_verdict(
            ui,
            cx,
            &text,
            report.latest.or(report.first).map(|found| found.cell),
            report.is_verification,
        );
        if let Some((coverage, _)) = &report.sampled {
            style::hint(ui, format!("Checked {coverage}."));
        }
        if !cx.status.running {
            style::hint(ui, "Run or step the board to carry on.");
        }
    }
}
