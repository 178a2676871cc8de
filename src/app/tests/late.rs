//! A job's answer is for the board that it was asked about.

use std::sync::mpsc;

use super::*;
use crate::app::chooser::{Answer, Purpose};
use crate::app::jobs::Work;
use crate::app::questions::checks;
use crate::progress::Progress;

impl Window {
    /// Starts `work`, and lets it answer only once a glider has taken the board's place.
    fn answer_late<T: 'static>(
        &mut self,
        kind: JobKind,
        work: impl Work<T>,
        outcome_of: fn(T) -> Outcome,
    ) {
        let ((release, released), (answered, has_answered)) =
            (mpsc::channel::<()>(), mpsc::channel());
        let held_back = move |_: &Progress| {
            let answer = work(&Progress::default());
            answered.send(answer.is_ok()).unwrap();
            released.recv().unwrap();
            answer
        };
        self.app().jobs.start(kind, held_back, outcome_of);
        assert!(has_answered.recv().unwrap());
        let before = self.app().board.status.board;
        self.app().carry_out(Intent::OpenText("bo$2bo$3o!".into()));
        self.until(|app| app.board.status.board > before && !app.jobs.is_running(JobKind::Open));
        release.send(()).unwrap();
        self.until(|app| app.jobs.have_all_ended());
    }
}

#[test]
fn answers_about_the_last_board_do_not_land_on_the_next() {
    let mut window = Window::new("blinker");
    let work = questions::findings::identify(&window.app().board, None, None);
    window.answer_late(JobKind::Identify, work, Outcome::Identified);
    assert!(window.app().findings.identity.is_none());

    let work = checks::verify(&window.app().board, 2);
    window.answer_late(JobKind::Verify, work, Outcome::Verified);
    assert!(window.app().panels.compare.verdict.is_none());

    let work = checks::find_pattern(&window.app().board);
    window.answer_late(JobKind::FindPattern, work, Outcome::FoundToSelect);
    assert_eq!(window.app().tools.selection, None);

    let rule = |_: &Progress| Ok("B2/S".parse().unwrap());
    window.answer_late(JobKind::ReadRule, rule, Outcome::Rule);
    let cut = |_: &Progress| Ok((String::new(), Rect::EVERYWHERE));
    window.answer_late(JobKind::Cut, cut, Outcome::Cut);
    assert_eq!(window.live_cells().len(), 5);
    assert_eq!(window.app().notices.texts(), Vec::<String>::new());
    window.has_rule("B3/S23");
}

#[test]
fn a_name_that_was_chosen_for_the_last_board_does_not_get_the_next() {
    let mut window = Window::new("blinker");
    let path = PathBuf::from(window.path("blinker.rle"));
    let chosen = Answer::Path(Purpose::Save, path.clone());
    window.answer_late(JobKind::FileDialog, move |_: &Progress| Ok(chosen), Outcome::Chosen);
    window.told("that file was not used");
    assert!(!path.exists());
}
