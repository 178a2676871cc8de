//! The rule: its family, its text, and that family's own controls.

use egui::Ui;

use super::context::Context;
use super::entropy::EntropyPanel;
use super::life::LifePanel;
use super::program::ProgramPanel;
use super::ranged;
use super::rule_text::RuleText;
use super::sandpile::SandpilePanel;
use super::table::TablePanel;
use crate::app::action::Action;
use crate::app::gesture;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{choice, field, named, slot};
use crate::rule::{Entropy, Lattice, Marks, Program, Rule, Schedule, catalogue, sandpile};
use crate::space::{Topology, suffix};
use crate::universe::edit::Edit;

pub struct RulePanel {
    /// What the user last asked for, which the board may not have yet.
    rule: Rule,
    /// The board's rule, as last seen.
    seen: Rule,
    /// The rules that were asked for and have not been seen yet, oldest first.
    on_their_way: Vec<Rule>,
    text: RuleText,
    /// The rule that hex mode goes back to.
    on_other_lattice: Option<Rule>,
    /// The rules that other families had when they were left.
    left: [Option<Rule>; 6],
    /// The gesture of the drag that is under way, once that has changed the rule.
    drag: Option<u64>,
    life: LifePanel,
    entropy: EntropyPanel,
    sandpile: SandpilePanel,
    table: TablePanel,
    program: ProgramPanel,
}

impl RulePanel {
    pub fn new(rule: &Rule) -> Self {
        let mut panel = Self {
            rule: rule.clone(),
            seen: rule.clone(),
            on_their_way: Vec::new(),
            text: RuleText::new(rule),
            on_other_lattice: None,
            left: Default::default(),
            life: Default::default(),
            entropy: Default::default(),
            sandpile: Default::default(),
            table: Default::default(),
            program: Default::default(),
            drag: None,
        };
        panel.show(rule);
        panel
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The phase of a schedule that is being worked on.
    pub fn phase(&self) -> usize {
        self.life.phase()
    }

    fn show(&mut self, rule: &Rule) {
        self.rule = rule.clone();
        self.text = RuleText::new(rule);
        match rule {
            Rule::Life(schedule) => self.life.show(schedule),
            Rule::Sandpile(_)
            | Rule::Entropy(_)
            | Rule::Table(_)
            | Rule::Program(_)
            | Rule::Ranged(_)
            | Rule::Marked(_) => {}
        }
    }

    pub fn ask_for(&mut self, rule: &Rule) {
        self.on_their_way.push(rule.clone());
        self.show(rule);
    }

    /// Shows the board's rule when that changes, unless a later one is on its way.
    pub fn follow(&mut self, rule: &Rule) {
        let has_changed = std::mem::replace(&mut self.seen, rule.clone()) != *rule;
        match self.on_their_way.iter().rposition(|asked: &Rule| asked == rule) {
            Some(arrived) => drop(self.on_their_way.drain(..=arrived)),
            None if has_changed => self.revert(),
            None => {}
        }
    }

    /// After a refusal, the board's rule is the one to show.
    pub fn revert(&mut self) {
        self.on_their_way.clear();
        self.show(&self.seen.clone());
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let mut next = self.family(ui);
        let path = cx.path;
        let mut with_bounds: Option<(Rule, Topology)> = None;
        let mut text = |ui: &mut Ui, next: &mut Option<Rule>| {
            let (response, entered) =
                self.text.ui(ui, f32::INFINITY, |text| suffix::typed(text, path));
            match entered {
                Some((rule, Some(bounds))) => with_bounds = Some((rule, bounds)),
                _ => *next = next.take().or(entered.map(|(rule, _)| rule)),
            }
            response
        };
        match self.rule {
            Rule::Life(_) | Rule::Ranged(_) => {
                next = next.or(LifePanel::catalogue(ui, cx, &self.rule));
                field(ui, "Rule text", |ui: &mut Ui| text(ui, &mut next))
            }
            Rule::Sandpile(_) | Rule::Table(_) | Rule::Marked(_) => {
                field(ui, "Rule text", |ui: &mut Ui| text(ui, &mut next))
            }
            // Its text is too long to share the line with a label.
            Rule::Entropy(_) | Rule::Program(_) => named(text(ui, &mut next), "Rule text"),
        };
        if let Some((rule, bounds)) = with_bounds {
            self.ask_for(&rule);
            let world = cx.status.world.clone().with_rule(rule).with_topology(bounds);
            cx.intents.push(Intent::edit(Edit::World(world)));
        }
        ui.horizontal(|ui| {
            cx.button(ui, Action::HexMode);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                cx.button(ui, Action::NewSoup)
            });
        });
        let has_source = self.rule.source().is_some();
        if has_source || self.rule.can_vary() {
            let actions: &[Action] = if has_source {
                &[Action::EditRule, Action::NewRule]
            } else {
                &[Action::RandomRule, Action::Mutate, Action::Mutants]
            };
            ui.horizontal(|ui| actions.iter().for_each(|&action| cx.button(ui, action)));
        }
        next = next.or(self.marks(ui));
        slot(ui, "about the rule", 46.0, |ui| {
            if !self.text.show_error(ui) {
                style::hint(ui, self.about());
            }
        });
        match self.rule {
            Rule::Life(ref schedule) => {
                next = next.or(self.life.ui(ui, cx, schedule).map(Rule::Life))
            }
            Rule::Marked(marked) => {
                let plain = Schedule::plain(marked.transition, 2);
                let changed = self.life.toggles(ui, &plain, 0).map(Rule::Life);
                next = next.or(changed.and_then(|rule| rule.with_marks(Some(marked.marks))));
            }
            Rule::Table(_) => next = next.or(self.table.ui(ui, &self.rule, path)),
            Rule::Program(ref program) => {
                next = next.or(self.table.ui(ui, &self.rule, path));
                next = next.or(self.program.ui(ui, program).map(Rule::Program));
            }
            Rule::Ranged(ref rule) => next = next.or(ranged::ui(ui, rule).map(Rule::Ranged)),
            Rule::Sandpile(_) => self.sandpile.ui(ui, cx, &self.rule),
            Rule::Entropy(mut entropy) => {
                self.entropy.ui(ui, cx, &mut entropy);
                next = next.or(Some(Rule::Entropy(entropy)).filter(|rule| *rule != self.rule));
            }
        }

        match next {
            Some(rule) if rule == self.rule => self.show(&rule),
            Some(rule) => cx
                .intents
                .push(Intent::RuleWithin(*self.drag.get_or_insert_with(gesture::next), rule)),
            None => {}
        }
        self.drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
    }

    /// The rule in a sentence or two, if there are any for it.
    fn about(&self) -> String {
        match &self.rule {
            Rule::Sandpile(_) => {
                let grains = sandpile::threshold(self.rule.lattice());
                format!("A cell with {grains} grains or more topples: it gives one to each of its {grains} neighbours. Grains that fall over a dead edge are lost.")
            }
            Rule::Entropy(_) => "Each birth warms a cell. One that is warm enough marries its neighbours, and the group then lives and dies as one.".into(),
            Rule::Marked(marked) => match marked.marks {
                Marks::History => "Cells that have been alive leave a trace. Marks and walls can be drawn under Edit.",
                Marks::Super => "As History, with more colours of cell and trail, and with labels.",
                Marks::Investigator => "Killers, eggs and catalysts, drawn under Edit, act on the live cells beside them.",
            }
            .into(),
            Rule::Table(_) => "The first line of the table that matches a cell and its neighbours gives its next state.".into(),
            Rule::Program(program) => program.summary().into(),
            Rule::Life(_) | Rule::Ranged(_) => catalogue::entry_for(&self.rule).map_or("", |entry| entry.description).into(),
        }
    }

    /// Another family goes on from its last rule on this lattice, or else from its usual one.
    fn family(&mut self, ui: &mut Ui) -> Option<Rule> {
        let mut chosen: usize = match self.rule {
            Rule::Life(_) | Rule::Marked(_) => 0,
            Rule::Ranged(_) => 1,
            Rule::Table(_) => 2,
            Rule::Entropy(_) => 3,
            Rule::Sandpile(_) => 4,
            Rule::Program(_) => 5,
        };
        self.left[chosen] = Some(self.rule.clone());
        let has_changed =
            choice(
                ui,
                &mut chosen,
                &[(0, "Life-like"), (1, "Larger than Life"), (2, "Rule table")],
            ) | choice(ui, &mut chosen, &[(5, "WGSL"), (3, "Entropy of Life"), (4, "Sandpile")]);
        if !has_changed {
            return None;
        }
        let is_hex = self.rule.lattice() == Lattice::Hex;
        let lattice = if is_hex { Lattice::Hex } else { Lattice::Square };
        let left =
            self.left[chosen].take().filter(|rule| (rule.lattice() == Lattice::Hex) == is_hex);
        left.or_else(|| match chosen {
            0 => Some(LifePanel::usual_rule(lattice, 2)),
            1 => Some(ranged::usual_rule(lattice, 2)),
            2 => "WireWorld".parse().ok(),
            3 => Some(Rule::Entropy(Entropy { lattice, ..Entropy::default() })),
            4 => Some(Rule::sandpile(lattice)),
            _ => Some(Rule::Program(Program::life())),
        })
    }

    /// For a rule that can have marks: the same with others, if those were chosen.
    fn marks(&self, ui: &mut Ui) -> Option<Rule> {
        self.rule.with_marks(None)?;
        let mut marks = self.rule.kind().marks();
        let name = |marks: Option<Marks>| marks.map_or("None", Marks::name);
        field(ui, "Marks", |ui: &mut Ui| {
            let list = egui::ComboBox::from_id_salt("marks").width(ui.available_width());
            let shown = list.selected_text(name(marks)).show_ui(ui, |ui| {
                for each in [None].into_iter().chain(Marks::ALL.map(Some)) {
                    ui.selectable_value(&mut marks, each, name(each));
                }
            });
            shown.response.on_hover_text(
                "History shows where cells have been; Super and Investigator add more states",
            )
        });
        self.rule.with_marks(marks).filter(|rule| *rule != self.rule)
    }

    /// Goes over to the other lattice, and returns the rule for it: the one that was left there, or
    /// else the like of this one.
    pub fn swap_lattice(&mut self) -> Rule {
        let now = self.rule.clone();
        let lattice = match now.lattice() {
            Lattice::Square | Lattice::Triangle => Lattice::Hex,
            Lattice::Hex => Lattice::Square,
        };
        let left = self.on_other_lattice.replace(now.clone());
        let left =
            left.filter(|left: &Rule| left.lattice() == lattice && left.is_same_family(&now));
        let next = match now {
            // It has as many states as now, so that every cell is kept.
            Rule::Life(_) | Rule::Table(_) | Rule::Program(_) => {
                left.unwrap_or_else(|| LifePanel::usual_rule(lattice, now.states()))
            }
            Rule::Ranged(_) => left.unwrap_or_else(|| ranged::usual_rule(lattice, now.states())),
            Rule::Marked(marked) => {
                let usual = LifePanel::usual_rule(lattice, 2).with_marks(Some(marked.marks));
                left.or(usual).expect("it has two states")
            }
            Rule::Sandpile(_) => Rule::sandpile(lattice),
            Rule::Entropy(entropy) => Rule::Entropy(Entropy { lattice, ..entropy }),
        };
        self.ask_for(&next);
        next
    }

    pub fn forget_other_lattice(&mut self) {
        self.on_other_lattice = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_that_lags_does_not_take_back_a_later_choice() {
        let [first, second, other] =
            ["B36/S23", "B368/S23", "B2/S"].map(|text| text.parse().unwrap());
        let mut panel = RulePanel::new(&Rule::life());
        panel.ask_for(&first);
        panel.ask_for(&second);
        for seen in [&Rule::life(), &first, &second] {
            panel.follow(seen);
            assert_eq!(panel.rule(), &second);
        }
        for seen in [&first, &other] {
            panel.follow(seen);
            assert_eq!(panel.rule(), seen);
        }
    }
}
