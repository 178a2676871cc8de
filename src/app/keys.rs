//! Which key does what, and what it is called, on each system.

use egui::os::OperatingSystem;
use egui::{Key, KeyboardShortcut, ModifierNames, Modifiers};

use super::action::{Action, CMD, CMD_SHIFT, NONE, SHIFT};

/// The actions whose keys on some system are not the usual ones.
type Exceptions = &'static [(Action, &'static [KeyboardShortcut])];

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

/// A Mac's "delete" is Backspace, its laptops have no Page keys, and the system takes Cmd+Space and F11.
const ON_A_MAC: Exceptions = &[
    (Action::Clear, &[key(NONE, Key::Backspace), key(NONE, Key::Delete)]),
    (Action::ClearOutside, &[key(SHIFT, Key::Backspace), key(SHIFT, Key::Delete)]),
    (Action::StepBack, &[key(SHIFT, Key::Space)]),
    (Action::StepInside, &[key(SHIFT, Key::S)]),
    (Action::StepOutside, &[key(SHIFT, Key::O)]),
    (Action::NextTab, &[key(Modifiers::CTRL, Key::Tab), key(CMD, Key::PageDown)]),
    (Action::PreviousTab, &[key(Modifiers::CTRL.plus(SHIFT), Key::Tab), key(CMD, Key::PageUp)]),
    (Action::FullScreen, &[key(Modifiers::CTRL.plus(Modifiers::MAC_CMD), Key::F)]),
];

const ON_WINDOWS: Exceptions = &[(Action::Redo, &[key(CMD, Key::Y), key(CMD_SHIFT, Key::Z)])];

fn exceptions(system: OperatingSystem) -> Exceptions {
    match system {
        OperatingSystem::Mac => ON_A_MAC,
        OperatingSystem::Windows => ON_WINDOWS,
        _ => &[],
    }
}

impl Action {
    /// The first is the one shown.
    fn shortcuts(self, system: OperatingSystem) -> &'static [KeyboardShortcut] {
        let exception = exceptions(system).iter().find(|(action, _)| *action == self);
        exception.map_or(self.describe().shortcuts, |(_, shortcuts)| shortcuts)
    }

    /// The action that a key stands for, with exactly these modifiers.
    pub fn for_key(key: Key, modifiers: Modifiers, system: OperatingSystem) -> Option<Self> {
        let fits = |shortcut: &KeyboardShortcut| {
            shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
        };
        // The exceptions come first, as egui takes Ctrl+Cmd+F for Cmd+F too.
        let exceptional = exceptions(system).iter().map(|(action, _)| action);
        let mut actions = exceptional.chain(Self::ALL).copied();
        if let Some(action) = actions.find(|action| action.shortcuts(system).iter().any(fits)) {
            return Some(action);
        }
        // On many layouts punctuation takes Shift or AltGr.
        let is_punctuation =
            matches!(key, Key::OpenBracket | Key::CloseBracket | Key::Period | Key::Minus);
        if is_punctuation && modifiers.any() && !modifiers.command {
            return Self::for_key(key, NONE, system);
        }
        None
    }

    /// Empty if it has no key.
    pub fn shortcut_text(self, context: &egui::Context) -> String {
        let system = context.os();
        let Some(shortcut) = self.shortcuts(system).first() else { return String::new() };
        let name = match shortcut.logical_key {
            Key::Backspace if system.is_mac() => "Delete",
            Key::Enter if system.is_mac() => "Return",
            bracket @ (Key::OpenBracket | Key::CloseBracket) => bracket.symbol_or_name(),
            other => other.name(),
        };
        match ModifierNames::NAMES.format(&shortcut.modifiers, system.is_mac()) {
            modifiers if modifiers.is_empty() => name.into(),
            modifiers => format!("{modifiers}+{name}"),
        }
    }
}

/// `text`, with Ctrl and Alt as the system's keyboards name the keys that do their work.
pub fn in_own_names(text: &str, system: OperatingSystem) -> String {
    if system.is_mac() { text.replace("Ctrl", "Cmd").replace("Alt", "Option") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use OperatingSystem::{Mac, Nix, Windows};

    use super::*;

    /// The modifiers as winit reports them when the user presses `shortcut`.
    fn held(shortcut: &KeyboardShortcut, system: OperatingSystem) -> Modifiers {
        let mut held = shortcut.modifiers;
        held.command |= held.mac_cmd;
        held.mac_cmd = held.command && system == Mac;
        held.ctrl |= held.command && system != Mac;
        held
    }

    #[test]
    fn no_key_serves_two_actions_on_any_system() {
        for system in [Nix, Windows, Mac] {
            for &action in Action::ALL {
                for shortcut in action.shortcuts(system) {
                    let found =
                        Action::for_key(shortcut.logical_key, held(shortcut, system), system);
                    assert_eq!(found, Some(action), "{system:?}");
                }
            }
        }
    }

    #[test]
    fn each_system_is_shown_its_own_keys() {
        use Action::*;
        let shown = |system| {
            let context = egui::Context::default();
            context.set_os(system);
            [Redo, Clear, StepBack, StepInside, FullScreen, RunOrPause, ZoomIn, Faster]
                .map(|action| action.shortcut_text(&context))
                .join(" ")
        };
        assert_eq!(shown(Nix), "Ctrl+Shift+Z Delete Backspace Ctrl+Space F11 Enter ] Plus");
        assert_eq!(shown(Windows), "Ctrl+Y Delete Backspace Ctrl+Space F11 Enter ] Plus");
        assert_eq!(shown(Mac), "Shift+Cmd+Z Delete Shift+Space Shift+S Ctrl+Cmd+F Return ] Plus");
    }
}
