//! What the user wants done.

use std::path::PathBuf;

use super::action::{Action, Menu};
use super::chooser::Purpose;
use super::dilemma::Moment;
use super::gesture;
use super::jobs::JobId;
use super::options::settings::Setting;
use super::questions::findings::Subject;
use super::tools::ToolOptions;
use crate::engine::choice::EngineKind;
use crate::format::Alive;
use crate::live::Command;
use crate::rule::Rule;
use crate::scene::request::Request;
use crate::space::{BigPoint, Edges, Pattern};
use crate::universe::edit::Edit;

pub enum Intent {
    Do(Action),
    Send(Command),
    Set(Setting),
    SetTools(ToolOptions),
    /// A digit of the state to draw with.
    Digit(u8),
    SetSoupDensity(f64),
    /// Puts the board under this rule.
    Rule(Rule),
    /// The same as a part of a gesture, such as the drag of a slider, which is undone as one.
    RuleWithin(u64, Rule),
    /// Quits, although the rule's source has not been saved.
    DiscardRuleAndQuit,
    Open(Request),
    Engine(EngineKind),
    /// Opens an engine, and runs a copy of the board on it beside the board.
    CompareWith(EngineKind),
    /// Finds a size at which an endless board could have these edges.
    ProposeBounds(Edges),
    /// Loads text from the clipboard as the board.
    OpenText(String),
    /// Takes text from the clipboard as a pattern to place.
    PasteText(String),
    /// The same, for a grid whose live marks the user has chosen.
    PasteGrid(String, Alive),
    CopyText(String),
    /// Takes up a pattern to place, made for this rule.
    Hold(Pattern, Rule),
    /// Centres the view on a cell, from close by.
    Visit(BigPoint),
    /// Flies to the first example of something that has been found.
    Tour(Subject),
    /// Asks for a file's name, for one of several purposes.
    Choose(Purpose),
    Use(Purpose, PathBuf),
    Cancel(JobId),
    /// Exports, though that replaces files.
    ExportOverFiles,
    /// Shows the board in the tab with this place.
    ShowTab(usize),
    /// Opens the copy that a crashed window left.
    RestoreOrphan,
    DiscardOrphan,
    /// Carries on, though that discards unsaved drawing.
    Confirmed(Box<Intent>),
    /// Saves, and then carries on.
    SaveThen(Box<Intent>),
    /// Saves one moment of the board with this number, in a format that holds no more.
    SaveOne {
        path: PathBuf,
        board: u64,
        moment: Moment,
    },
    StopScript,
    /// Goes on with quitting, from the next tab that has unsaved drawing.
    QuitTab,
    /// Forgets what was to follow a save.
    CallOffSaving,
}

impl Intent {
    /// Whether it has nothing to do with the board's cells.
    pub fn only_looks(&self) -> bool {
        match self {
            Self::Do(Action::Follow) => false,
            Self::Do(action) => [Menu::View, Menu::Help].contains(&action.describe().menu),
            Self::Set(_) | Self::SetTools(_) | Self::Digit(_) | Self::SetSoupDensity(_) => true,
            Self::Visit(_) | Self::Cancel(_) | Self::CopyText(_) => true,
            _ => false,
        }
    }

    /// An edit that is a gesture of its own.
    pub fn edit(edit: Edit) -> Self {
        Self::Send(gesture::alone(edit))
    }
}
