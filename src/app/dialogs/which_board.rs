//! Asking which board to save, in a format that holds only one.

use egui::Ui;

use super::prompt::answers;
use crate::app::chooser::Purpose;
use crate::app::dilemma::{Dilemma, Moment};
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::error::shown;
use crate::units;

pub fn ui(ui: &mut Ui, dilemma: &Dilemma) -> Option<Intent> {
    let Dilemma { path, board, generation, is_at_start, replaces, start_has_drawing } = dilemma;
    let name = shown(path.file_name().unwrap_or_default().as_ref());
    let present = format!("Generation {}", units::brief(generation));
    ui.heading("Which board do you want to save?");
    let fate = if *replaces { ", and what is in it now will be replaced" } else { "" };
    ui.label(format!("{name} can hold only one generation{fate}."));
    style::hint(
        ui,
        if *start_has_drawing {
            "A snapshot (.agar) keeps both the starting pattern and this generation."
        } else {
            "You drew after the first generation. Only a snapshot (.agar) keeps all of that."
        },
    );
    ui.add_space(4.0);
    let [snapshot, start, now, cancel] = if *is_at_start {
        let [snapshot, start, cancel] = answers(ui, ["Snapshot…", "Starting pattern", "Cancel"]);
        [snapshot, start, false, cancel]
    } else {
        answers(ui, ["Snapshot…", "Starting pattern", &present, "Cancel"])
    };
    if cancel {
        ui.close();
    }
    let save = |moment: Moment| Intent::SaveOne { path: path.clone(), board: *board, moment };
    if snapshot {
        Some(Intent::Choose(Purpose::Snapshot))
    } else if start {
        Some(save(Moment::Start))
    } else {
        now.then(|| save(Moment::Present))
    }
}
