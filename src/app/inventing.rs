//! Changing the board's rule: by a panel, in the editor, at random, or from its file.

use std::path::PathBuf;

use super::chooser::Purpose;
use super::files::rule_watch;
use super::intent::Intent;
use super::jobs::JobKind;
use super::outcome::Outcome;
use super::panels::Tab;
use super::{App, gesture};
use crate::archive;
use crate::error::{Error, Result, shown};
use crate::live::Command;
use crate::rule::find::places::EXTENSIONS;
use crate::rule::mutation::Variation;
use crate::rule::{Program, Rule};
use crate::scene::framing::roomy_size_for;
use crate::space::{Edges, Topology};
use crate::universe::edit::Edit;

impl App {
    /// Puts the board under `rule`, as a part of `gesture`. Chance brings bounds, if there are none.
    pub(super) fn change_rule(&mut self, gesture: u64, rule: Rule) {
        self.panels.rule.ask_for(&rule);
        let world = self.board.status.world.clone().with_rule(rule.clone());
        if !(rule.has_chance() && world.topology.is_endless()) {
            return self.board.send(Command::Edit(gesture, Edit::Rule(rule)));
        }
        let size = roomy_size_for(world.topology, world.topology.frame(self.board.status.extent));
        let bounds = Topology::bounded(size, world.topology.rim().unwrap_or(Edges::Wrap));
        self.notices
            .tell(format!("A rule with chance needs bounds, so the board is now {bounds}."));
        self.board.send(Command::Edit(gesture, Edit::World(world.with_topology(bounds))));
    }

    pub(super) fn vary_rule(&mut self, variation: Variation) -> Result<()> {
        let panel = &self.panels.rule;
        let varied = panel.rule().varied(variation, panel.phase(), &mut fastrand::Rng::new());
        let unfit = "Only Life-like, Generations and Larger than Life rules can be varied.";
        self.change_rule(gesture::next(), varied.ok_or(Error::Usage(unfit.into()))?);
        Ok(())
    }

    pub(super) fn new_rule(&mut self) {
        self.change_rule(gesture::next(), Rule::Program(Program::life()));
        self.editor.is_shown = true;
        self.show_tab(Tab::Rule);
    }

    /// A program that is read again keeps its seed, and its sliders where they are.
    pub(super) fn take_rule_from_file(&mut self, rule: Rule) {
        let rule = match (rule, Program::of(self.panels.rule.rule())) {
            (Rule::Program(new), Some(old))
                if new.name() == old.name() || new.text() == old.text() =>
            {
                Rule::Program(new.succeeding(old))
            }
            (rule, _) => rule,
        };
        self.notices.forget_errors();
        self.notices.tell(format!("The rule {rule} has been read."));
        self.change_rule(gesture::next(), rule);
    }

    /// To its own file, unless it has none or the user `asks` for another.
    pub(super) fn save_rule(&mut self, asks: bool) -> Result<()> {
        self.editor.text();
        match self.editor.file().filter(|_| !asks).map(PathBuf::from) {
            Some(path) => self.save_rule_to(path),
            None => {
                self.carry_out(Intent::Choose(Purpose::Rule));
                Ok(())
            }
        }
    }

    pub(super) fn save_rule_to(&mut self, path: PathBuf) -> Result<()> {
        let is_program = Program::of(&self.board.status.world.rule).is_some();
        let (tables, programs) = EXTENSIONS.split_at(3);
        let fitting = if is_program { programs } else { tables };
        if !archive::has_extension(&path, fitting) {
            return Err(Error::Usage(format!(
                "{} would not be read as this rule; end its name in .{}",
                shown(&path),
                fitting[0]
            )));
        }
        let work = rule_watch::save(path, self.editor.text().into());
        self.jobs.start(JobKind::Save, work, Outcome::SavedRule);
        Ok(())
    }

    /// A rule that is saved under another name takes that name, and follows that file.
    pub(super) fn note_rule_saved(&mut self, path: PathBuf, text: &str) {
        self.notices.tell(format!("Saved {}", shown(&path)));
        if self.editor.file() != Some(&path) {
            self.read_rule(path.clone());
        }
        self.editor.note_saved(path, text);
    }
}
