//! The phases of a schedule, and a timeline of its round.

use egui::{Button, DragValue, Rect, Sense, Ui, Vec2};

use super::context::Context;
use super::rule_text::RuleText;
use crate::app::look::style;
use crate::app::look::widgets::{Icon, named, paint_icon};
use crate::error::RuleError;
use crate::rule::{Family, MAX_PHASES, Phase, Rule, Schedule};
use crate::scene::phase_name;

const UP: Icon = &[&[[0.0, -3.0], [4.0, 2.5], [-4.0, 2.5]]];
const DOWN: Icon = &[&[[-4.0, -2.5], [4.0, -2.5], [0.0, 3.0]]];

#[derive(Default)]
pub struct ScheduleEditor {
    texts: Vec<RuleText>,
    /// The phase that the birth and survival toggles show.
    pub chosen: usize,
}

impl ScheduleEditor {
    pub fn show(&mut self, rule: &Schedule) {
        self.texts = rule
            .phases()
            .iter()
            .map(|phase| RuleText::new(&Rule::plain(phase.transition, rule.states())))
            .collect();
        self.chosen = self.chosen.min(self.texts.len().saturating_sub(1));
    }

    /// Returns the rule, if it was changed.
    pub fn ui(&mut self, ui: &mut Ui, rule: &Schedule, cx: &Context<'_>) -> Option<Schedule> {
        style::heading(ui, "Schedule");
        let mut phases = rule.phases().to_vec();
        if phases.len() == 1 {
            style::hint(ui, "Rules can take turns, each for its own number of generations.");
        } else {
            timeline(ui, rule, cx);
            let running = rule.phase_at((&cx.status.generation % rule.period()).saturating_u64()).0;
            for index in 0..phases.len() {
                ui.push_id(index, |ui| self.row(ui, rule, index, index == running, &mut phases));
            }
        }
        if ui.add_enabled(phases.len() < MAX_PHASES, Button::new("Add a phase")).clicked() {
            const FIRST_LENGTH: u32 = 20;
            if let [only] = &mut phases[..] {
                only.generations = FIRST_LENGTH;
            }
            self.chosen = phases.len();
            phases.push(phases[phases.len() - 1]);
        }
        Schedule::new(phases, rule.states()).filter(|changed| changed != rule)
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        rule: &Schedule,
        index: usize,
        is_running: bool,
        phases: &mut Vec<Phase>,
    ) {
        let (number, last) = (index + 1, rule.phases().len() - 1);
        let parse = |text: &str| match text.parse()? {
            Rule::Life(typed)
                if typed.phases().len() == 1
                    && (typed.lattice(), typed.states()) == (rule.lattice(), rule.states()) =>
            {
                Ok(*typed.transition_at(0))
            }
            Rule::Life(_)
            | Rule::Sandpile(_)
            | Rule::Entropy(_)
            | Rule::Table(_)
            | Rule::Program(_)
            | Rule::Ranged(_)
            | Rule::Marked(_) => {
                let cause =
                    "a phase is one rule, with the lattice and the number of states of the others";
                Err(RuleError { text: text.into(), position: 0, cause: cause.into() })
            }
        };
        // An earlier row may have been removed in this very frame.
        if phases.len() <= last {
            return;
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            // The one that runs is lit, and the one that the toggles show is outlined.
            let name = phase_name(&rule.phases()[index].transition);
            let mut chooser =
                Button::new(name.map_or(number.to_string(), String::from)).selected(is_running);
            if self.chosen == index {
                chooser = chooser.stroke((1.0, ui.visuals().text_color()));
            }
            let chooser = ui.add_sized([if name.is_some() { 58.0 } else { 22.0 }, 22.0], chooser);
            let (text, entered) = self.texts[index].ui(ui, ui.available_width() - 122.0, parse);
            if named(chooser, &format!("Phase {number}")).clicked()
                | named(text, &format!("Rule of phase {number}")).gained_focus()
            {
                self.chosen = index;
            }
            if let Some(entered) = entered {
                phases[index].transition = entered;
            }
            let length = DragValue::new(&mut phases[index].generations)
                .range(1..=u32::MAX)
                .update_while_editing(false);
            named(ui.add_sized([42.0, 22.0], length), &format!("Length of phase {number}"))
                .on_hover_text("Generations");

            let mut small = |enabled: bool, text: &str, icon: Icon, name: String| {
                let response = named(
                    ui.add_enabled(enabled, Button::new(text).min_size(Vec2::new(21.0, 22.0))),
                    &name,
                );
                paint_icon(ui, &response, icon);
                response.on_hover_text(name).clicked()
            };
            let up = small(index > 0, "", UP, format!("Move phase {number} up"));
            let down = small(index < last, "", DOWN, format!("Move phase {number} down"));
            if up || down {
                self.chosen = if up { index - 1 } else { index + 1 };
                phases.swap(index, self.chosen);
            }
            if small(true, "×", &[], format!("Remove phase {number}")) {
                phases.remove(index);
            }
        });
        self.texts[index].show_error(ui);
    }
}

/// The phases side by side, each as wide as it is long, with the one now running lit.
fn timeline(ui: &mut Ui, rule: &Schedule, cx: &Context<'_>) {
    let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 16.0), Sense::hover());
    let in_round = (&cx.status.generation % rule.period()).saturating_u64();
    let (running, left) = rule.phase_at(in_round);
    let x = |generations: u64| {
        rect.left() + rect.width() * (generations as f64 / rule.period() as f64) as f32
    };
    let mut start = 0;
    for (index, phase) in rule.phases().iter().enumerate() {
        let end = start + u64::from(phase.generations);
        let part = Rect::from_x_y_ranges(
            x(start)..=(x(end) - 1.0).max(x(start) + 0.5),
            rect.shrink(3.0).y_range(),
        );
        let tint = style::colour(cx.settings.theme.phase(index, rule.phases().len()));
        ui.painter().rect_filled(
            part,
            3.0,
            tint.gamma_multiply(if index == running { 1.0 } else { 0.35 }),
        );
        start = end;
    }
    ui.painter().vline(x(in_round), rect.y_range(), (2.0, ui.visuals().text_color()));
    let name = phase_name(&rule.phases()[running].transition)
        .map_or(format!("Phase {}", running + 1), String::from);
    style::hint(ui, format!("{name} is running, with {left} to go"));
}
