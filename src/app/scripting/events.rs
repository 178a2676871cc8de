//! Keys and clicks in Golly's words, such as `key x shift` and `click 10 -5 left none`.

use egui::{Event, Key, Modifiers, PointerButton};

use crate::app::App;
use crate::app::action::Action;
use crate::app::canvas::Click;
use crate::app::intent::Intent;

/// The keys that Golly does not call by egui's name in lower case.
const NAMES: [(Key, &str); 3] =
    [(Key::Enter, "return"), (Key::Backspace, "delete"), (Key::Delete, "delete")];

/// A script that takes no events is not kept waiting by old ones for ever.
const MOST_WAITING: usize = 256;

fn held(modifiers: Modifiers) -> String {
    let Modifiers { alt, mac_cmd, ctrl, shift, .. } = modifiers;
    let names = [(alt, "alt"), (mac_cmd, "cmd"), (ctrl, "ctrl"), (shift, "shift")];
    let held: String =
        names.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).collect();
    if held.is_empty() { "none".into() } else { held }
}

fn name_of(key: Key) -> String {
    match (NAMES.iter().find(|(named, _)| *named == key), key.symbol_or_name()) {
        (Some((_, name)), _) => (*name).into(),
        (None, symbol) if symbol.is_ascii() => symbol.to_lowercase(),
        (None, _) if key == Key::Minus => "-".into(),
        (None, _) => key.name().to_lowercase(),
    }
}

/// A digit or a mark is taken from the text that its key types, which heeds Shift and the layout.
fn is_mark(text: &str) -> bool {
    matches!(text.as_bytes(), [byte] if byte.is_ascii_graphic() && !byte.is_ascii_alphabetic())
}

fn words_for(event: &Event) -> Option<String> {
    match event {
        Event::Text(text) if is_mark(text) => Some(format!("key {text} none")),
        Event::Key { key, pressed: false, .. } => Some(format!("kup {}", name_of(*key))),
        Event::Key { key, modifiers, .. } if !is_mark(&name_of(*key)) || modifiers.command => {
            Some(format!("key {} {}", name_of(*key), held(*modifiers)))
        }
        _ => None,
    }
}

impl App {
    /// Gives a script the input that is for it. Returns whether the keys are still the window's.
    pub(in crate::app) fn give_script_input(&mut self) -> bool {
        let clicks = self.canvas.take_clicks();
        let Some(script) = &mut self.scripts.running else { return true };
        let events = self.context.input(|input| input.events.clone());
        for event in &events {
            if let Event::Paste(text) = event
                && let Some(reply) = script.awaits_clipboard.take()
            {
                // It may have been stopped meanwhile.
                let _ = reply.send(text.clone());
                return false;
            }
        }
        if self.dialogs.is_open() {
            return false;
        }
        if self.context.input(|input| input.key_pressed(Key::Escape)) {
            self.stop_script();
            return false;
        }
        let Some(waiting) = &mut script.events else { return true };
        let middle = self.board.status.world.topology.middle();
        waiting.extend(clicks.into_iter().map(|Click { cell, button, modifiers }| {
            let button = match button {
                PointerButton::Secondary => "right",
                PointerButton::Middle => "middle",
                _ => "left",
            };
            match cell.map(|cell| cell - middle) {
                Some(at) => format!("click {} {} {button} {}", at.dx, at.dy, held(modifiers)),
                None => format!("mup {button}"),
            }
        }));
        if !self.context.text_edit_focused() {
            waiting.extend(events.iter().filter_map(words_for));
        }
        waiting.truncate(MOST_WAITING);
        false
    }

    /// Does what the window does for a key, unless that would change the board. It has already
    /// taken the wheel and the arrows.
    pub(super) fn do_event(&mut self, event: &str) {
        let ["key", name, held] = event.split(' ').collect::<Vec<&str>>()[..] else { return };
        let command = held.contains("cmd") || held.contains("ctrl");
        let (alt, shift) = (held.contains("alt"), held.contains("shift"));
        let system = self.context.os();
        let mac_cmd = command && system.is_mac();
        let modifiers = Modifiers { alt, shift, command, ctrl: command && !mac_cmd, mac_cmd };
        let key = Key::ALL.iter().copied().find(|&key: &Key| name_of(key) == name);
        let action = key.and_then(|key: Key| Action::for_key(key, modifiers, system));
        if let Some(intent) = action.map(Intent::Do).filter(|it| !self.scripts.forbids(it)) {
            self.carry_out(intent);
        }
    }
}
