//! Every command, found by a few of its words.

use egui::{Button, Key, Modifiers, Ui};

use super::prompt::search_field;
use crate::app::action::Action;
use crate::app::look::style;

#[derive(Default)]
pub struct CommandSearch {
    text: String,
    /// The place among the matches that Enter takes.
    chosen: usize,
}

/// The actions that have all the words of `text`: first in their name, and then in their
/// description.
fn matches(text: &str) -> Vec<Action> {
    let words = text.to_lowercase();
    let has_words =
        |text: &str| words.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found: Vec<Action> = Action::ALL.to_vec();
    found.retain(|action| {
        has_words(&format!("{} {}", action.describe().label, action.describe().tip))
    });
    found.sort_by_key(|action| !has_words(action.describe().label));
    found
}

impl CommandSearch {
    pub fn ui(&mut self, ui: &mut Ui) -> Option<Action> {
        ui.set_width(520.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let has_changed =
            search_field(ui, &mut self.text, "Type a command", f32::INFINITY).changed();
        let found = matches(&self.text);
        let moved = (self.chosen + usize::from(down)).saturating_sub(up.into());
        self.chosen = if has_changed { 0 } else { moved.min(found.len().saturating_sub(1)) };

        let mut taken = found.get(self.chosen).copied().filter(|_| enter);
        let height = (ui.ctx().content_rect().height() - 200.0).clamp(60.0, 340.0);
        let list = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        list.auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, &action) in found.iter().enumerate() {
                let button = Button::selectable(index == self.chosen, action.describe().label)
                    .shortcut_text(action.shortcut_text(ui.ctx()));
                let row = ui.add_sized([ui.available_width(), 22.0], button);
                if index == self.chosen && (up || down || has_changed) {
                    row.scroll_to_me(None);
                }
                taken = taken.or(row.clicked().then_some(action));
            }
        });
        style::hint(
            ui,
            found.get(self.chosen).map_or("No command matches.", |action| action.describe().tip),
        );
        taken
    }
}
