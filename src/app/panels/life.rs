//! A rule of the Life family: by name, as birth and survival toggles, and as a schedule.

use egui::{Button, ComboBox, DragValue, Ui};

use super::arrangements;
use super::context::Context;
use super::schedule::ScheduleEditor;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{field, named};
use crate::rule::{Lattice, MAX_STATES, Rule, Schedule, catalogue};

#[derive(Default)]
pub struct LifePanel {
    schedule: ScheduleEditor,
    /// Whether the count whose arrangements are on show is for survival, and that count.
    opened: Option<(bool, u32)>,
}

impl LifePanel {
    /// Life, or its like on hexagons.
    pub fn usual_rule(lattice: Lattice, states: u16) -> Rule {
        let life = match lattice {
            Lattice::Square | Lattice::Triangle => Rule::life(),
            Lattice::Hex => Rule::hex_life(),
        };
        Rule::plain(*Schedule::of(&life).transition_at(0), states)
    }

    pub fn show(&mut self, rule: &Schedule) {
        self.schedule.show(rule);
    }

    pub fn phase(&self) -> usize {
        self.schedule.chosen
    }

    /// Choosing a named rule also sets the soup's density to one that shows it well.
    pub fn catalogue(ui: &mut Ui, cx: &mut Context<'_>, rule: &Rule) -> Option<Rule> {
        let (entry, mut next) = (catalogue::entry_for(rule), None);
        field(ui, "Named rule", |ui| {
            let list = ComboBox::from_id_salt("named").width(ui.available_width()).height(420.0);
            let shown =
                list.selected_text(entry.map_or("Unnamed", |entry| entry.name)).show_ui(ui, |ui| {
                    for named in catalogue::RULES {
                        let chosen = entry.is_some_and(|entry| entry.name == named.name);
                        if ui
                            .selectable_label(chosen, named.name)
                            .on_hover_text(named.description)
                            .clicked()
                        {
                            next = Some(named.rule());
                            cx.intents.push(Intent::SetSoupDensity(named.density));
                        }
                    }
                });
            shown.response
        });
        next
    }

    /// Returns the rule, if it was changed.
    pub fn ui(&mut self, ui: &mut Ui, cx: &Context<'_>, rule: &Schedule) -> Option<Schedule> {
        let mut next = self.toggles(ui, rule, self.schedule.chosen);
        let mut states = rule.states();
        let drag = DragValue::new(&mut states).range(2..=MAX_STATES).update_while_editing(false);
        let tip = "Above 2, a cell that does not survive fades through the further states before it is dead";
        if field(ui, "States", |ui| ui.add(drag.speed(0.1))).on_hover_text(tip).changed() {
            next = Schedule::new(rule.phases().to_vec(), states);
        }
        next.or(self.schedule.ui(ui, rule, cx))
    }

    /// For the schedule's phase `index`. A count that only some arrangements obey is outlined.
    ///
    /// A click on a count shows its arrangements, and switches it unless that would lose some
    /// that have not been seen.
    pub fn toggles(&mut self, ui: &mut Ui, rule: &Schedule, index: usize) -> Option<Schedule> {
        let mut phases = rule.phases().to_vec();
        style::heading(
            ui,
            &if phases.len() > 1 {
                format!("Live neighbours, in phase {}", index + 1)
            } else {
                "Live neighbours".into()
            },
        );
        let transition = phases[index].transition;
        for (alive, label) in [(false, "Birth"), (true, "Survival")] {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().button_padding.x = 2.0;
                let width = ui.label(label).rect.width();
                ui.add_space(58.0 - width);
                for count in 0..=transition.neighbourhood().size() {
                    let now = transition.for_count(alive, count);
                    let mut button = Button::new(count.to_string()).selected(now == Some(true));
                    if now.is_none() {
                        button = button.stroke((1.0, style::good(ui)));
                    }
                    let button =
                        named(ui.add_sized([23.0, 23.0], button), &format!("{label} with {count}"))
                            .on_hover_text(
                                "A right click shows its arrangements, and leaves it as it is",
                            );
                    if button.clicked() && (now.is_some() || self.opened == Some((alive, count))) {
                        phases[index].transition =
                            transition.with_count(alive, count, now != Some(true));
                    }
                    if button.clicked() || button.secondary_clicked() {
                        self.opened = Some((alive, count));
                    }
                }
            });
        }
        if let Some((alive, count)) =
            self.opened.filter(|&(_, it)| it <= transition.neighbourhood().size())
        {
            phases[index].transition = arrangements::ui(ui, phases[index].transition, alive, count);
        }
        Schedule::new(phases, rule.states()).filter(|changed: &Schedule| changed != rule)
    }
}
