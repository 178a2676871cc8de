//! A rule table: the list of those that can be found, and where this one comes from.

use std::path::Path;

use egui::{ComboBox, Ui};

use crate::app::look::style;
use crate::app::look::widgets::{complaint, field};
use crate::error::shown;
use crate::rule::table::places::Nearby;
use crate::rule::table::{Origin, find};
use crate::rule::{Family, Rule, RuleTable};

#[derive(Default)]
pub struct TablePanel {
    /// The folders are listed each time that the list opens.
    names: Option<Vec<String>>,
    error: Option<String>,
}

impl TablePanel {
    /// Returns the rule, if another was chosen. `pattern` is the board's file.
    pub fn ui(&mut self, ui: &mut Ui, table: &RuleTable, pattern: Option<&Path>) -> Option<Rule> {
        let (name, mut chosen) = (table.to_string(), None);
        field(ui, "Table", |ui: &mut Ui| {
            let list = ComboBox::from_id_salt("table").width(ui.available_width()).height(420.0);
            let shown = list.truncate().selected_text(&name).show_ui(ui, |ui| {
                let names = || find::names(&Nearby::of_path(pattern));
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
        let origin = match table.origin() {
            Origin::BuiltIn => "built in. Open or drop a .rule file to use your own".into(),
            Origin::Carried => "from the board's own file, or from a zip".into(),
            Origin::File { comes_with_golly: true, .. } => "from Golly's own rules".into(),
            Origin::File { path, .. } => {
                format!("from {}, which is read again when it changes", shown(path))
            }
        };
        style::hint(ui, format!("{} states, {origin}.", table.kind().states()));
        if let Some(chosen) = &chosen {
            self.error = chosen.as_ref().err().cloned();
        }
        if let Some(error) = &self.error {
            complaint(ui, error);
        }
        chosen?.ok().map(Rule::Table)
    }
}
