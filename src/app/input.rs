//! From keys, the clipboard and dropped files to intents. The canvas takes the pointer itself.

use egui::{Event, Key, Modifiers, ViewportCommand};

use super::action::{Action, Menu};
use super::chooser::Purpose;
use super::intent::Intent;

/// Whether a widget or a menu has the keys that move about and press things.
pub fn is_in_widget(context: &egui::Context) -> bool {
    context.memory(|memory| memory.focused().is_some()) || context.any_popup_open()
}

#[derive(Default)]
pub struct Input {
    /// Whether the next text from the clipboard is to be opened, not pasted.
    opens_clipboard: bool,
}

impl Input {
    /// Asks for the clipboard's text, which arrives as an event.
    pub fn request_clipboard(&mut self, context: &egui::Context, to_open: bool) {
        self.opens_clipboard = to_open;
        context.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    pub fn read(&mut self, context: &egui::Context) -> Vec<Intent> {
        let is_typing = context.text_edit_focused();
        let (events, dropped) =
            context.input(|input| (input.events.clone(), input.raw.dropped_files.first().cloned()));
        let mut intents: Vec<Intent> = Vec::new();
        if let Some(file) = dropped {
            let purpose = if file.path().is_dir() { Purpose::Folder } else { Purpose::Open };
            intents.push(Intent::Use(purpose, file.path().into()));
        }
        for event in events {
            intents.extend(match event {
                Event::Copy if !is_typing => Some(Intent::Do(Action::Copy)),
                Event::Cut if !is_typing => Some(Intent::Do(Action::Cut)),
                Event::Paste(text) if std::mem::take(&mut self.opens_clipboard) => {
                    Some(Intent::OpenText(text))
                }
                Event::Paste(text) if !is_typing => Some(Intent::PasteText(text)),
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let digit =
                        key.name().parse().ok().filter(|_| !is_typing && !modifiers.command);
                    action_for(context, key, modifiers).map(Intent::Do).or(digit.map(Intent::Digit))
                }
                _ => None,
            });
        }
        intents
    }
}

/// The key's action, unless the key belongs to the widget that has the focus.
fn action_for(context: &egui::Context, key: Key, modifiers: Modifiers) -> Option<Action> {
    let action = Action::for_key(key, modifiers, context.os())?;
    let is_taken = match key {
        Key::Enter | Key::Space | Key::Escape | Key::Tab | Key::Home => is_in_widget(context),
        _ => {
            let edits_text = !modifiers.command
                || [Menu::Edit, Menu::Selection].contains(&action.describe().menu);
            context.text_edit_focused() && edits_text
        }
    };
    if key == Key::Tab && !is_taken {
        // It steps the board, and Shift+Tab is the way to the controls.
        context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    (!is_taken).then_some(action)
}
