//! Several boards in one window. Each has its own thread, history, camera and forms; they share
//! the tools and the pattern in hand, which is how cells go from one to another.

use std::mem::swap;

use super::App;
use super::canvas::{Canvas, Framing};
use super::files::document::Document;
use super::files::recovery::Recovery;
use super::jobs::{JobKind, Jobs};
use super::live_board::LiveBoard;
use super::outcome::Outcome;
use super::panels::Panels;
use super::questions::findings::Findings;
use crate::editor::TabList;
use crate::error::{Error, Result};
use crate::live::Command;
use crate::space::{Board, Rect};

const MOST_TABS: usize = 12;

/// A tab that is not on show. It is paused, and what its jobs finish waits for it.
pub struct Parked {
    pub board: LiveBoard,
    document: Document,
    recovery: Recovery,
    canvas: Canvas,
    panels: Panels,
    findings: Findings,
    jobs: Jobs<Outcome>,
    selection: Option<Rect>,
}

/// Which tabs there are.
pub struct Arrangement {
    /// The id and the selection of each, in order.
    tabs: Vec<(u64, Option<Rect>)>,
    /// The id of the one on show.
    pub shown: u64,
}

impl Arrangement {
    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.tabs.iter().map(|&(id, _)| id)
    }

    pub fn sorted_ids(&self) -> Vec<u64> {
        let mut ids: Vec<u64> = self.ids().collect();
        ids.sort_unstable();
        ids
    }

    fn place_of(&self, board: &LiveBoard) -> Option<usize> {
        self.ids().position(|id: u64| id == board.id)
    }
}

#[derive(Default)]
pub struct Tabs {
    /// In order, without the one on show.
    parked: Vec<Parked>,
    /// The place of the one on show.
    pub shown: usize,
}

impl Tabs {
    pub fn count(&self) -> usize {
        self.parked.len() + 1
    }

    pub fn parked_boards(&self) -> impl Iterator<Item = &LiveBoard> {
        self.parked.iter().map(|tab: &Parked| &tab.board)
    }

    /// A name for each, given that of the one on show.
    pub fn names(&self, shown: String) -> Vec<String> {
        let mut names: Vec<String> =
            self.parked.iter().map(|tab| tab.document.title(&tab.board.status)).collect();
        names.insert(self.shown, shown);
        names
    }

    /// The place of a parked tab whose drawing is neither safe nor given up.
    pub fn unsaved(&self) -> Option<usize> {
        let is_unsaved = |tab: &Parked| {
            !tab.document.is_given_up && tab.document.has_unsaved_drawing(&tab.board.status)
        };
        self.parked
            .iter()
            .position(is_unsaved)
            .map(|index| index + usize::from(index >= self.shown))
    }

    /// Forgets the answers of an earlier attempt to quit, which was called off.
    pub fn ask_afresh(&mut self) {
        for tab in &mut self.parked {
            tab.document.is_given_up = false;
        }
    }

    /// Takes the latest status of each, which may be that of a last stroke.
    pub fn update(&mut self) {
        for tab in &mut self.parked {
            tab.board.update();
            // Undoing or redoing a script brings boards back in tabs that are not on show.
            let (board, navigator) = (tab.board.status.board, &mut tab.canvas.navigator);
            let timeline = &tab.board.status.timeline;
            if timeline.script_to_redo.or(timeline.script_to_undo).is_some()
                && tab.document.board() != board
                && tab.document.was_of(board)
                && let Some((camera, lens)) = tab.document.return_to(board, navigator.view())
            {
                navigator.frame(board, Framing::Camera(camera, lens));
            }
        }
    }

    pub fn close_all(&mut self, forgets_copies: bool) {
        for tab in self.parked.drain(..) {
            tab.close(forgets_copies);
        }
    }
}

impl Parked {
    pub fn close(mut self, forgets_copy: bool) {
        self.jobs.finish();
        if forgets_copy {
            self.recovery.clear();
        }
    }
}

impl App {
    /// Shows `tab`, and returns the one that was on show.
    fn exchange(&mut self, mut tab: Parked) -> Parked {
        self.board.send(Command::Run(false));
        self.keep_copy_now();
        swap(&mut self.board, &mut tab.board);
        swap(&mut self.document, &mut tab.document);
        swap(&mut self.recovery, &mut tab.recovery);
        swap(&mut self.canvas, &mut tab.canvas);
        swap(&mut self.panels, &mut tab.panels);
        swap(&mut self.findings, &mut tab.findings);
        swap(&mut self.jobs, &mut tab.jobs);
        swap(&mut self.tools.selection, &mut tab.selection);
        self.panels.tab = tab.panels.tab;
        self.tools.gesture = None;
        self.tools.floating = None;
        self.cards.story = None;
        self.preferences.announce_afresh();
        self.announce_screen();
        tab
    }

    /// Shows an empty board in a new tab, after the one on show.
    pub(super) fn add_tab(&mut self, empty: Board) -> Result<()> {
        if self.tabs.count() == MOST_TABS {
            return Err(Error::Usage(format!("A window has at most {MOST_TABS} tabs.")));
        }
        let board =
            self.board.another(&self.context, empty, self.preferences.settings.history_bytes())?;
        let mut canvas = Canvas::default();
        canvas.size = self.canvas.size;
        canvas.navigator.frame(0, Framing::Board);
        let tab = Parked {
            panels: Panels::new(&board.status),
            board,
            document: Document::opened(None, 0),
            recovery: self.recovery.another(),
            canvas,
            findings: Findings::default(),
            jobs: Jobs::new(&self.context),
            selection: None,
        };
        let left = self.exchange(tab);
        self.tabs.parked.insert(self.tabs.shown, left);
        self.tabs.shown += 1;
        Ok(())
    }

    pub(super) fn show_tab_at(&mut self, place: usize) {
        let shown = self.tabs.shown;
        if place == shown || place >= self.tabs.count() {
            return;
        }
        let tab = self.tabs.parked.remove(place - usize::from(place > shown));
        let left = self.exchange(tab);
        self.tabs.parked.insert(shown - usize::from(shown > place), left);
        self.tabs.shown = place;
    }

    /// Takes the one on show away, whatever is drawn on it.
    pub(super) fn take_tab(&mut self) -> Result<Parked> {
        if self.tabs.count() == 1 {
            return Err(Error::Usage("The last tab stays; Quit closes the window.".into()));
        }
        if self.jobs.is_running(JobKind::Save) {
            return Err(Error::Usage("This tab is still being saved.".into()));
        }
        self.tabs.shown = self.tabs.shown.saturating_sub(1);
        let tab = self.tabs.parked.remove(self.tabs.shown);
        Ok(self.exchange(tab))
    }

    /// The boards of all the tabs, in no order.
    pub(super) fn boards(&self) -> impl Iterator<Item = &LiveBoard> {
        self.tabs.parked.iter().map(|tab: &Parked| &tab.board).chain([&self.board])
    }

    pub(super) fn tab_list(&self) -> TabList {
        let mut names =
            Vec::from_iter(self.tabs.parked.iter().map(|it| it.document.name(&it.board.status)));
        names.insert(self.tabs.shown, self.document.name(&self.board.status));
        TabList { names, shown: self.tabs.shown, path: self.document.path().map(Into::into) }
    }

    pub(super) fn arrangement(&self) -> Arrangement {
        let mut tabs =
            Vec::from_iter(self.tabs.parked.iter().map(|it| (it.board.id, it.selection)));
        tabs.insert(self.tabs.shown, (self.board.id, self.tools.selection));
        Arrangement { tabs, shown: self.board.id }
    }

    /// Has the tabs as they are `wanted`, among them any `absent` ones. Returns those left over.
    pub(super) fn rearrange(&mut self, wanted: &Arrangement, absent: Vec<Parked>) -> Vec<Parked> {
        self.tabs.parked.extend(absent);
        let to_show = self.arrangement().ids().position(|id: u64| id == wanted.shown);
        self.show_tab_at(to_show.expect("a tab is either there or absent"));
        let parked = &mut self.tabs.parked;
        let left_over =
            parked.extract_if(.., |tab| wanted.place_of(&tab.board).is_none()).collect();
        parked.sort_by_key(|tab: &Parked| wanted.place_of(&tab.board));
        for tab in parked {
            tab.selection = wanted.place_of(&tab.board).and_then(|place| wanted.tabs[place].1);
        }
        self.tabs.shown = wanted.place_of(&self.board).expect("it is the one to show");
        self.tools.selection = wanted.tabs[self.tabs.shown].1;
        left_over
    }
}
