//! Going to places: bookmarks, and wherever the board is liveliest.

use super::App;
use super::canvas::Framing;
use super::jobs::JobKind;
use super::outcome::Outcome;
use crate::analysis::lively;
use crate::error::{Error, Result};
use crate::live::Command;
use crate::progress::Progress;
use crate::space::Rect;
use crate::universe::explorer::Explorer;

impl App {
    /// Bookmarks the view, or forgets it if it is a bookmark.
    pub(super) fn toggle_bookmark(&mut self) {
        let (view, bookmarks) = (self.canvas.navigator.view(), &mut self.document.bookmarks);
        if let Some(place) = bookmarks.iter().position(|known| *known == view) {
            bookmarks.remove(place);
            return self.notices.tell("The bookmark is removed.");
        }
        bookmarks.push(view);
        self.notices.tell(format!(
            "This is bookmark {}. Shift+B goes round them, and a snapshot keeps them.",
            bookmarks.len()
        ));
    }

    pub(super) fn go_to_next_bookmark(&mut self) -> Result<()> {
        let (view, bookmarks) = (self.canvas.navigator.view(), &self.document.bookmarks);
        let next = bookmarks
            .iter()
            .position(|known| *known == view)
            .map_or(0, |place| (place + 1) % bookmarks.len());
        let none = || Error::Usage("There are no bookmarks. B makes one.".into());
        let (camera, lens) = bookmarks.get(next).cloned().ok_or_else(none)?;
        self.board.send(Command::Follow(None));
        self.canvas.navigator.frame(self.board.status.board, Framing::Camera(camera, lens));
        Ok(())
    }

    /// The board may be running, so it is searched afresh each time.
    pub(super) fn find_lively_places(&mut self) {
        let (backend, copy) =
            (self.board.status.backend.clone(), self.board.remote().ask(Explorer::board));
        let work = move |progress: &Progress| {
            lively::places(&backend, &copy.wait_unless(progress)?, progress)
        };
        self.jobs.start(JobKind::Lively, work, Outcome::Lively);
    }

    /// Flies to the first of `places` that has not been visited, or else goes round again.
    pub(super) fn visit_next_of(&mut self, places: &[Rect]) {
        let visited = &mut self.document.visited;
        let is_new = |place: &&Rect| {
            visited.iter().all(|old: &Rect| old.grown(1).intersection(**place).is_none())
        };
        let new = places.iter().find(is_new);
        if new.is_none() {
            visited.clear();
        }
        let Some(&place) = new.or(places.first()) else {
            return self
                .notices
                .tell("Nothing is going on: the board is the same 30 generations later.");
        };
        visited.push(place);
        self.board.send(Command::Follow(None));
        self.canvas.fly_to(place, &self.board.status.world);
    }
}
