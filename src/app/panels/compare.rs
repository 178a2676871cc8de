//! Running a second side beside the board, and verifying against the reference engine.

use clap::ValueEnum;
use std::path::Path;

use egui::{Button, DragValue, Ui};

use super::context::Context;
use crate::analysis::patches;
use crate::app::action::Action;
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::jobs::{Job, JobKind};
use crate::app::look::style;
use crate::app::look::widgets::{choice, field};
use crate::app::questions::checks::Verdict;
use crate::app::questions::tracer::Tracer;
use crate::engine::choice::EngineKind;
use crate::error::{Error, Result};
use crate::live::{Command, Report, Rival, Status};
use crate::rule::Rule;
use crate::space::{BigPoint, Point};
use crate::units;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Engine,
    Patches,
    Rule,
    Flip,
    File,
}

const ENGINES: [(EngineKind, &str); 4] = [
    (EngineKind::Gpu, "GPU"),
    (EngineKind::Cpu, "CPU"),
    (EngineKind::Hash, "Hash"),
    (EngineKind::Reference, "Reference"),
];

fn engine_of(status: &Status) -> EngineKind {
    EngineKind::from_str(status.backend.name(), true).unwrap_or_default()
}

pub struct ComparePanel {
    side: Side,
    /// The second side's engine, once the user has chosen one.
    engine: Option<EngineKind>,
    rule: String,
    pub hold_still: bool,
    /// How far Verify steps.
    pub generations: u64,
    /// What Verify last found.
    pub verdict: Option<Verdict>,
    pub tracer: Tracer,
}

impl Default for ComparePanel {
    fn default() -> Self {
        Self {
            side: Side::Engine,
            engine: None,
            rule: "B36/S23".into(),
            hold_still: false,
            generations: 100,
            verdict: None,
            tracer: Tracer::default(),
        }
    }
}

fn show_verdict(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    text: &str,
    differs_at: Option<&BigPoint>,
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
        cx.intents.push(Intent::Visit(cell.clone()));
    }
}

impl ComparePanel {
    /// Unless the user has chosen, the fast engine that the board is not on.
    fn second_engine(&self, status: &Status) -> EngineKind {
        self.engine.unwrap_or(match engine_of(status) {
            EngineKind::Cpu => EngineKind::Gpu,
            EngineKind::Auto | EngineKind::Gpu | EngineKind::Hash | EngineKind::Reference => {
                EngineKind::Cpu
            }
        })
    }

    /// What starts the comparison that the form describes.
    pub fn start(&self, status: &Status, centre: Point, pattern: Option<&Path>) -> Result<Intent> {
        let rival = match self.side {
            Side::File => return Ok(Intent::Choose(Purpose::Rival)),
            Side::Engine => match self.second_engine(status) {
                EngineKind::Reference => Rival::Reference,
                kind => return Ok(Intent::CompareWith(kind)),
            },
            Side::Patches => Rival::Patches,
            Side::Rule => Rival::Rule(Rule::typed(&self.rule, pattern).map_err(Error::Rule)?),
            Side::Flip => Rival::Flip(centre),
        };
        Ok(Intent::Send(Command::Compare(Some(rival))))
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let status = cx.status;
        match &status.comparison {
            None => self.form(ui, cx),
            Some(report) => self.report(ui, cx, report),
        }
        let label = if status.comparison.is_some() { "Stop comparing" } else { "Start comparing" };
        cx.control(ui, Action::Compare, Button::new(label));

        style::heading(ui, "Verify");
        field(ui, "Verify for", |ui| {
            ui.add(DragValue::new(&mut self.generations).range(1..=u32::MAX).suffix(" generations"))
        });
        match &self.verdict {
            Some(verdict) => show_verdict(ui, cx, &verdict.text, verdict.differs_at.as_ref(), true),
            None => {
                style::hint(ui, "The button below checks copies of the board in the background.")
            }
        }
    }

    fn engines(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (mut left, mut right) = (engine_of(cx.status), self.second_engine(cx.status));
        style::hint(ui, "The board, on the left");
        if choice(ui, &mut left, &ENGINES) {
            cx.intents.push(Intent::Engine(left));
        }
        style::hint(ui, "The copy, on the right");
        if choice(ui, &mut right, &ENGINES) {
            self.engine = Some(right);
        }
        if right == EngineKind::Reference && patches::check_possible(&cx.status.world).is_ok() {
            style::hint(ui, "Above 4096 × 4096 cells, the reference checks random patches.");
        }
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let world = &cx.status.world;
        ui.label("Beside the board, run");
        ui.radio_value(&mut self.side, Side::Engine, "a copy on another engine");
        if self.side == Side::Engine {
            ui.indent("engines", |ui| self.engines(ui, cx));
        }
        if patches::check_possible(world).is_ok() {
            ui.radio_value(&mut self.side, Side::Patches, "the reference, on random patches only");
        }
        ui.radio_value(&mut self.side, Side::Flip, "a copy with the central cell flipped");
        let is_unfit =
            || Rule::typed(&self.rule, cx.path).is_ok_and(|rule| !world.rule.is_same_family(&rule));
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

    fn report(&self, ui: &mut Ui, cx: &mut Context<'_>, report: &Report) {
        egui::Grid::new("speeds").show(ui, |ui| {
            for (name, speed) in report.names.iter().zip(report.speeds) {
                ui.label(format!("{name:.22}"));
                style::hint(ui, speed.map_or("–".into(), |speed| speed.to_string()));
                ui.end_row();
            }
        });
        if let Some(ratio) = report.ratio().filter(|_| report.is_verification) {
            ui.label(ratio);
        }
        let [from, to] = report.checked.each_ref().map(units::count);
        let now =
            units::count(report.latest.as_ref().map_or(0.into(), |latest| latest.cells.clone()));
        match (&self.tracer.finding, &report.first) {
            (Some(finding), _) => {
                let found = &finding.difference;
                let text = finding.describe(report.names.each_ref().map(String::as_str));
                show_verdict(ui, cx, &text, Some(&found.cell), true);
                let back = format!("Go back to generation {}", units::count(&found.generation));
                if found.generation < cx.status.generation && ui.button(back).clicked() {
                    cx.intents.push(Intent::Send(Command::GoTo(found.generation.clone())));
                }
                style::hint(ui, format!("Cells that differ at {to}: {now}."));
            }
            (None, Some(first)) => {
                let seen = units::count(&first.generation);
                let text = format!(
                    "First seen to differ at generation {seen}. Cells that differ at {to}: {now}."
                );
                let cell = &report.latest.as_ref().unwrap_or(first).cell;
                show_verdict(ui, cx, &text, Some(cell), report.is_verification);
                if cx.jobs.iter().any(|job: &Job| job.kind == JobKind::Trace) {
                    style::hint(ui, "Finding where it began, and which side is wrong…");
                }
            }
            (None, None) => {
                let text = format!("No difference in generations {from} to {to}.");
                show_verdict(ui, cx, &text, None, false);
            }
        }
        if let Some((coverage, _)) = &report.sampled {
            style::hint(ui, format!("Checked {coverage}."));
        }
        if !cx.status.running {
            style::hint(ui, "Run or step the board to carry on.");
        }
    }
}
