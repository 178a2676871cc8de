//! The board on show, as a file.

use std::path::{Path, PathBuf};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::archive;
use crate::big::Big;
use crate::error::printable;
use crate::export::same_file;
use crate::format::Format;
use crate::live::Status;
use crate::space::Lens;
use crate::view::camera::Camera;

/// A save that has succeeded.
pub struct Saved {
    pub path: PathBuf,
    /// A picture does not give the board back.
    pub is_picture: bool,
    /// The explorer's number for the board.
    pub board: u64,
    pub generation: Big,
    /// The timeline's name for the drawing, if the file holds all of it, and not only what came of it.
    pub drawing: Option<u64>,
    pub warnings: Vec<String>,
    /// What the user wanted done once the board was safe.
    pub next: Option<Box<Intent>>,
}

/// What the window knows of the file that a save is about to write.
#[derive(Clone)]
pub enum Occupant {
    /// An earlier save of this board, which holds no drawing that is not elsewhere too.
    Aftermath,
    /// The drawing of this board, as it was saved at this generation.
    Design(Big),
    /// If there is such a file, it may be anyone's design.
    Unknown,
}

#[derive(Default)]
pub struct Document {
    /// Views to come back to.
    pub bookmarks: Vec<(Camera, Lens)>,
    /// The lively places that have been flown to.
    pub visited: Vec<crate::space::Rect>,
    /// Where it was loaded from or last saved.
    path: Option<PathBuf>,
    /// What a script has called it.
    pub given_name: Option<String>,
    /// Whether the user has chosen `path` to save to. Save never replaces a file that was only opened,
    /// unless that is a snapshot, since other formats would lose what agar does not keep.
    may_replace: bool,
    /// The timeline's name for the drawing that is safe on disk; `None` if none of it is.
    saved_drawing: Option<u64>,
    /// The file that it is safe in, which need not be the one that was saved last.
    design_file: Option<PathBuf>,
    /// The generation that was last saved to `path`.
    saved_generation: Option<Big>,
    /// Whether the user, in quitting, has said that its drawing may go.
    pub is_given_up: bool,
    /// The explorer's number for this board.
    board: u64,
    /// What to do once the next save has succeeded.
    pub after_saving: Option<Box<Intent>>,
    /// The documents of the boards that undoing or redoing may bring back, each with its last view.
    former: Vec<(Document, (Camera, Lens))>,
}

impl Document {
    pub fn opened(path: Option<PathBuf>, board: u64) -> Self {
        let outside_zips = path.as_deref().filter(|path| archive::split(path).is_none());
        let may_replace = outside_zips.and_then(Format::of_path) == Some(Format::Agar);
        let design_file = path.clone();
        Self { path, may_replace, saved_drawing: Some(0), design_file, board, ..Self::default() }
    }

    /// For the same work as the `board` with another number, none of whose drawing is saved.
    pub fn continued(&self, board: u64) -> Self {
        let (path, given_name) = (self.path.clone(), self.given_name.clone());
        Self { path, given_name, board, ..Self::default() }
    }

    /// The explorer's number for its board.
    pub fn board(&self) -> u64 {
        self.board
    }

    /// From now on Save asks where to write, as the file holds more than the board has of it.
    pub fn spare_file(&mut self) {
        self.may_replace = false;
    }

    pub fn saved_drawing(&self) -> Option<u64> {
        self.saved_drawing
    }

    pub fn occupant_of(&self, path: &Path) -> Occupant {
        let is_own = self.path().is_some_and(|own: &Path| same_file(own, path));
        match self.saved_generation.clone().filter(|_| is_own) {
            Some(generation) if self.is_design_file(path) => Occupant::Design(generation),
            Some(_) => Occupant::Aftermath,
            None => Occupant::Unknown,
        }
    }

    fn is_design_file(&self, path: &Path) -> bool {
        self.design_file.as_deref().is_some_and(|design: &Path| same_file(design, path))
    }

    /// Becomes `next`, and keeps what it was, with the `camera` that showed that.
    pub fn give_way_to(&mut self, next: Self, camera: (Camera, Lens)) {
        const MOST_FORMER: usize = 40;
        let mut former = std::mem::take(&mut self.former);
        former.drain(..former.len().saturating_sub(MOST_FORMER));
        former.push((std::mem::replace(self, next), camera));
        self.former = former;
    }

    /// Drops what it was last, to which nothing leads back.
    pub fn forget_latest_former(&mut self) {
        self.former.pop();
    }

    /// Whether it has been that of the `board` with this number.
    pub fn was_of(&self, board: u64) -> bool {
        self.former.iter().any(|(document, _)| document.board == board)
    }

    /// Becomes that of an earlier `board` again, and returns how that was last seen.
    pub fn return_to(&mut self, board: u64, camera: (Camera, Lens)) -> Option<(Camera, Lens)> {
        let found = self.former.iter().rposition(|(document, _)| document.board == board);
        let (document, seen) = found.map(|index| self.former.remove(index)).unzip();
        self.give_way_to(document.unwrap_or_else(|| Self::opened(None, board)), camera);
        seen
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Where Save writes without asking.
    pub fn path_to_replace(&self) -> Option<PathBuf> {
        self.path.clone().filter(|_| self.may_replace)
    }

    pub fn name(&self, status: &Status) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name = self.given_name.as_deref().or(file.as_deref());
        let name = name.or(status.notes.name.as_deref()).unwrap_or("Untitled");
        printable(&name.chars().take(80).collect::<String>())
    }

    /// Its name, marked if there is unsaved drawing.
    pub fn title(&self, status: &Status) -> String {
        format!("{}{}", if self.has_unsaved_drawing(status) { "*" } else { "" }, self.name(status))
    }

    pub fn has_unsaved_drawing(&self, status: &Status) -> bool {
        // The status of the board before this one may still be on show.
        status.board == self.board && self.saved_drawing != Some(status.timeline.drawing)
    }

    pub fn would_lose_drawing(&self, intent: &Intent, status: &Status) -> bool {
        let discards = matches!(
            intent,
            Intent::Open(_)
                | Intent::OpenText(_)
                | Intent::QuitTab
                | Intent::Do(Action::NewBoard | Action::CloseTab | Action::Quit)
        );
        discards && self.has_unsaved_drawing(status)
    }

    /// From now on the board counts as unsaved, though nothing has been drawn on it.
    pub fn forget_saving(&mut self) {
        self.saved_drawing = None;
    }

    /// Returns whether that file now stands for the board on show.
    pub fn note_saved(&mut self, saved: &Saved) -> bool {
        let mut former = self.former.iter_mut().map(|(document, _)| document);
        if let Some(earlier) = former.rfind(|document| document.board == saved.board) {
            earlier.note_saved(saved);
        }
        let is_own = !saved.is_picture && saved.board == self.board;
        if is_own && saved.drawing.is_some() {
            self.saved_drawing = saved.drawing;
            self.design_file = Some(saved.path.clone());
        } else if self.is_design_file(&saved.path) {
            self.saved_drawing = None;
            self.design_file = None;
        }
        if is_own {
            self.path = Some(saved.path.clone());
            self.given_name = None;
            self.may_replace = true;
            self.saved_generation = Some(saved.generation.clone());
            self.after_saving = None;
        }
        is_own
    }
}
