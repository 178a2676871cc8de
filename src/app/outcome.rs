//! What a job gives the window when it has finished.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::chooser::Answer;
use super::clipboard::Pasted;
use super::dialogs::MarksPrompt;
use super::dilemma::Dilemma;
use super::files::document::Saved;
use super::files::opening::Opened;
use super::intent::Intent;
use super::questions::checks::{Found, Verdict};
use super::questions::findings::Dated;
use super::questions::tracer::Traced;
use crate::analysis::census::{Census, Sightings};
use crate::analysis::identify::Identity;
use crate::engine::Backend;
use crate::live::Rival;
use crate::rule::Rule;
use crate::space::{Edges, Rect, Size};

pub enum Outcome {
    Opened(Opened),
    /// The copy that a crashed window left has been opened.
    Restored(Opened),
    /// The copy of a tab that has unsaved drawing has been opened.
    Duplicated(Opened),
    /// A grid cannot be read until the user has answered this.
    InDoubt(Box<MarksPrompt>),
    Saved(Saved),
    /// A save waits for this answer, and so does what was to follow it.
    Undecided(Dilemma, Option<Box<Intent>>),
    /// Files other than the board's own were written; these lines tell of them.
    Written(Vec<String>),
    /// The copy of unsaved drawing is up to date, which took this long.
    KeptCopy(Duration),
    Chosen(Answer),
    /// Text for the clipboard.
    Copied(String),
    /// The same, and the cells to clear now that the clipboard is known to hold them.
    Cut((String, Rect)),
    CopiedView(egui::ColorImage),
    Pasted(Pasted),
    /// A rule for the board, from its file.
    Rule(Rule),
    /// The editor's text has been written to this file.
    SavedRule((PathBuf, String)),
    Engine(Backend),
    /// A file to compare with, and the warnings from reading it.
    Rival((Rival, Vec<String>)),
    /// An engine to compare with.
    RivalEngine(Backend),
    /// The pattern is to be framed.
    Found(Found),
    /// The pattern may have moved out of the view, and is then to be framed.
    FoundAgain(Found),
    /// The pattern is to be framed, if it has outgrown the view or is lost in it.
    FoundToKeepInView(Found),
    /// The selection is to shrink to the pattern.
    FoundInSelection(Found),
    /// The pattern is to be selected.
    FoundToSelect(Found),
    /// The places that change most, the liveliest first.
    Lively(Vec<Rect>),
    /// Bounds with room for the pattern.
    Proposed((Size, Edges)),
    Identified((Identity, Rule)),
    Counted(Dated<Arc<Census>>),
    FoundCopies(Dated<Sightings>),
    Verified(Verdict),
    Traced(Traced),
}
