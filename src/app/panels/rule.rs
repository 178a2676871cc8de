//! The rule: by family, by name, as text, as birth and survival toggles, and as a schedule.

use egui::{Button, ComboBox, RichText, TextEdit, Ui};

use super::entropy::EntropyPanel;
use super::sandpile::SandpilePanel;
use super::schedule::ScheduleEditor;
use super::{Context, choice, complaint, field, named};
use crate::app::action::Action;
use crate::app::{Intent, style};
use crate::error::RuleError;
use crate::rule::{Entropy, Lattice, MAX_STATES, Rule, catalogue};
use crate::universe::edit::Edit;

/// A rule's text, as it is being typed.
#[derive(Default)]
pub struct RuleText {
    pub text: String,
    error: Option<RuleError>,
}

impl RuleText {
    pub fn new(rule: &Rule) -> Self {
        Self { text: rule.to_string(), error: None }
    }

    /// The field alone. Returns its response, and the rule once it is entered and sound.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        width: f32,
        parse: impl Fn(&str) -> Result<Rule, RuleError>,
    ) -> (egui::Response, Option<Rule>) {
        let response = ui.add(
            TextEdit::singleline(&mut self.text)
                .font(egui::TextStyle::Monospace)
                .desired_width(width),
        );
        // An error shows once the text is entered, and from then on follows the typing.
        if response.lost_focus() || response.changed() && self.error.is_some() {
            self.error = parse(&self.text).err();
        }
        let rule = parse(&self.text).ok().filter(|_| response.lost_focus());
        (response, rule)
    }

    pub fn show_error(&self, ui: &mut Ui) {
        if let Some(error) = &self.error {
            complaint(ui, error.summary());
            ui.add(
                egui::Label::new(
                    RichText::new(error.pointer(28)).monospace().color(ui.visuals().error_fg_color),
                )
                .extend(),
            );
        }
    }
}

pub struct RulePanel {
    /// What the user last asked for, which the board may not have yet.
    rule: Rule,
    /// The board's rule, as last seen.
    seen: Rule,
    text: RuleText,
    schedule: ScheduleEditor,
    /// The rules that other families had when they were left.
    left: [Option<Rule>; 3],
    entropy: EntropyPanel,
    sandpile: SandpilePanel,
}

impl RulePanel {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            seen: rule.clone(),
            text: RuleText::new(rule),
            schedule: ScheduleEditor::new(rule),
            left: Default::default(),
            entropy: Default::default(),
            sandpile: Default::default(),
        }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn show(&mut self, rule: &Rule) {
        (self.rule, self.text) = (rule.clone(), RuleText::new(rule));
        self.schedule.show(rule);
    }

    pub fn follow(&mut self, rule: &Rule) {
        if self.seen != *rule {
            self.seen = rule.clone();
            self.show(rule);
        }
    }

    /// After a refusal, the board's rule is the one to show.
    pub fn revert(&mut self) {
        self.show(&self.seen.clone());
    }

    /// Choosing a named rule sets `density` to one that shows it well.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>, density: &mut f64) {
        let mut next = self.family(ui);
        if self.rule.is_life_family() {
            next = next.or(self.catalogue(ui, density));
        }
        let is_long = matches!(self.rule, Rule::Entropy(_));
        let mut text = |ui: &mut Ui| {
            let (response, entered) = self.text.ui(ui, f32::INFINITY, str::parse);
            next = next.take().or(entered);
            response
        };
        if is_long {
            named(text(ui), "Rule text")
        } else {
            field(ui, "Rule text", text)
        };
        self.text.show_error(ui);
        ui.horizontal(|ui| {
            cx.button(ui, Action::HexMode);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                cx.button(ui, Action::NewSoup)
            });
        });
        match self.rule {
            Rule::Life(_) => next = next.or(self.life(ui, cx)),
            Rule::Sandpile(_) => self.sandpile.ui(ui, cx, &self.rule),
            Rule::Entropy(mut entropy) => {
                self.entropy.ui(ui, cx, &mut entropy);
                next = next.or(Some(Rule::Entropy(entropy)).filter(|rule| *rule != self.rule));
            }
        }

        if let Some(rule) = next {
            if rule != self.rule {
                cx.intents.push(Intent::Edit(Edit::Rule(rule.clone())));
            }
            self.show(&rule);
        }
    }

    /// Another family goes on from its last rule on this lattice, or else from its usual one.
    fn family(&mut self, ui: &mut Ui) -> Option<Rule> {
        let lattice = self.rule.lattice();
        let usual = [
            if lattice == Lattice::Hex { Rule::hex_life() } else { Rule::life() },
            Rule::Entropy(Entropy { lattice, ..Entropy::default() }),
            Rule::Sandpile(lattice),
        ];
        let mut chosen = usual.iter().position(|rule| rule.is_same_family(&self.rule))?;
        self.left[chosen] = Some(self.rule.clone());
        let names = [(0, "Life-like"), (1, "Entropy of Life"), (2, "Sandpile")];
        choice(ui, &mut chosen, &names).then(|| {
            let left = self.left[chosen].take().filter(|rule| rule.lattice() == lattice);
            left.unwrap_or_else(|| usual[chosen].clone())
        })
    }

    fn catalogue(&self, ui: &mut Ui, density: &mut f64) -> Option<Rule> {
        let (entry, mut next) = (catalogue::entry_for(&self.rule), None);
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
                            (next, *density) = (Some(named.rule()), named.density);
                        }
                    }
                });
            shown.response
        });
        if let Some(entry) = entry {
            style::hint(ui, entry.description);
        }
        next
    }

    fn life(&mut self, ui: &mut Ui, cx: &Context<'_>) -> Option<Rule> {
        let mut next = self.toggles(ui);
        let mut states = self.rule.states();
        if field(ui, "States", |ui| ui.add(egui::DragValue::new(&mut states).range(2..=MAX_STATES).update_while_editing(false).speed(0.1)))
            .on_hover_text("Above 2, a cell that does not survive fades through the further states before it is dead")
            .changed()
        {
            next = Rule::schedule(self.rule.phases().to_vec(), states);
        }
        next.or(self.schedule.ui(ui, &self.rule, cx))
    }

    /// For the schedule's chosen phase. A count that only some arrangements obey is outlined.
    fn toggles(&self, ui: &mut Ui) -> Option<Rule> {
        let (index, mut phases) = (self.schedule.chosen, self.rule.phases().to_vec());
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
                    if named(ui.add_sized([23.0, 23.0], button), &format!("{label} with {count}"))
                        .clicked()
                    {
                        phases[index].transition =
                            transition.with_count(alive, count, now != Some(true));
                    }
                }
            });
        }
        Rule::schedule(phases, self.rule.states()).filter(|rule| *rule != self.rule)
    }
}
