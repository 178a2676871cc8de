//! A table or a rule in WGSL: the list of those that can be found, and where this one comes from.

use std::path::Path;

use egui::{ComboBox, Ui};

use crate::app::look::style;
use crate::app::look::widgets::{complaint, field};
use crate::error::shown;
use crate::rule::find::places::Nearby;
use crate::rule::{Origin, Program, Rule, find};

#[derive(Default)]
pub struct TablePanel {
    /// The folders are listed each time that the list opens.
    names: Option<Vec<String>>,
    error: Option<String>,
}

impl TablePanel {
    /// Returns the rule, if another was chosen. `pattern` is the board's file.
    pub fn ui(&mut self, ui: &mut Ui, rule: &Rule, pattern: Option<&Path>) -> Option<Rule> {
        let (program, mut chosen) = (Program::of(rule), None);
        let name = program.map_or_else(|| rule.to_string(), |program| program.name().into());
        field(ui, if program.is_some() { "Shelf" } else { "Table" }, |ui: &mut Ui| {
            let list = ComboBox::from_id_salt("table").width(ui.available_width()).height(420.0);
            let shown = list.truncate().selected_text(&name).show_ui(ui, |ui| {
                let is_alike = |file: &Path| find::is_wgsl(file) == program.is_some();
                let names = || find::names(&Nearby::of_path(pattern), is_alike);
                for each in self.names.get_or_insert_with(names) {
                    if ui.selectable_label(*each == name, format!("{each:.40}")).clicked() {
                        chosen = Some(find::listed(each, &Nearby::of_path(pattern)));
                    }
                }
            });
            if shown.inner.is_none() {
                self.names = None;
            }
            shown.response
        });
        let origin = match rule.source().expect("it is a table or a program").1 {
            Origin::BuiltIn => "built in. Open or drop a rule's file to use your own".into(),
            Origin::Notation => "which agar has written from the rule's text".into(),
            Origin::Carried => "from the editor, the board's own file or a zip".into(),
            Origin::File { comes_with_golly: true, .. } => "from Golly's own rules".into(),
            Origin::File { path, .. } => {
                format!("from {}, which is read again when it changes", shown(path))
            }
        };
        style::hint(ui, format!("{} states, {origin}.", rule.states()));
        if let Some(chosen) = &chosen {
            self.error = chosen.as_ref().err().cloned();
        }
        if let Some(error) = &self.error {
            complaint(ui, error);
        }
        chosen?.ok()
    }
}
