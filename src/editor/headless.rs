//! The desk of a script that has no window.

use std::path::PathBuf;

use super::desk::{Desk, Renewal, TabList};
use crate::engine::Backend;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Board, Rect, World};
use crate::universe::explorer::Explorer;
use crate::view::camera::Camera;

/// Scripts fit and scroll a view, so there is one, of so many points.
const VIEW: [f64; 2] = [1024.0, 768.0];

/// Bytes for each board's history, which only has to take back an edit that fails.
const HISTORY: u64 = 64 << 20;

const UNTITLED: &str = "untitled";

struct HeadlessTab {
    explorer: Explorer,
    name: String,
    path: Option<PathBuf>,
    selection: Option<Rect>,
    camera: Camera,
}

pub struct Headless {
    backend: Backend,
    tabs: Vec<HeadlessTab>,
    shown: usize,
    clipboard: String,
}

impl HeadlessTab {
    fn new(backend: &Backend, board: Board) -> Result<Self> {
        let mut explorer = Explorer::new(backend.clone(), board, HISTORY)?;
        explorer.begin_script(0);
        let camera = Camera::default();
        Ok(Self { explorer, name: UNTITLED.into(), path: None, selection: None, camera })
    }
}

impl Headless {
    /// With one tab: the empty plane under Life.
    pub fn new(backend: Backend) -> Result<Self> {
        let tab = HeadlessTab::new(&backend, Board::empty(World::plane(Rule::life())))?;
        Ok(Self { backend, tabs: vec![tab], shown: 0, clipboard: String::new() })
    }

    fn tab(&mut self) -> &mut HeadlessTab {
        &mut self.tabs[self.shown]
    }
}

impl Desk for Headless {
    fn read<T>(&mut self, question: impl FnOnce(&Explorer) -> Result<T>) -> Result<T> {
        question(&self.tab().explorer)
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut Explorer) -> Result<T>) -> Result<T> {
        change(&mut self.tab().explorer)
    }

    fn note_board(&mut self, _: u64, renewal: Renewal) -> Result<()> {
        if let Renewal::Opened(path) = renewal {
            let name = path.as_ref().and_then(|path| path.file_name());
            self.tab().name = name.map_or(UNTITLED.into(), |name| name.to_string_lossy().into());
            self.tab().path = path;
        }
        Ok(())
    }

    fn selection(&mut self) -> Result<Option<Rect>> {
        Ok(self.tab().selection)
    }

    fn select(&mut self, rect: Option<Rect>) -> Result<()> {
        self.tab().selection = rect;
        Ok(())
    }

    fn clipboard(&mut self) -> Result<String> {
        Ok(self.clipboard.clone())
    }

    fn set_clipboard(&mut self, text: String) -> Result<()> {
        self.clipboard = text;
        Ok(())
    }

    fn view(&mut self) -> Result<(Camera, [f64; 2])> {
        Ok((self.tab().camera, VIEW))
    }

    fn set_view(&mut self, camera: Camera) -> Result<()> {
        self.tab().camera = camera;
        Ok(())
    }

    fn tabs(&mut self) -> Result<TabList> {
        let names = self.tabs.iter().map(|tab| tab.name.clone()).collect();
        Ok(TabList { names, shown: self.shown, path: self.tab().path.clone() })
    }

    fn add_tab(&mut self, board: Board) -> Result<()> {
        self.tabs.insert(self.shown + 1, HeadlessTab::new(&self.backend, board)?);
        self.shown += 1;
        Ok(())
    }

    fn close_tab(&mut self) -> Result<()> {
        self.tabs.remove(self.shown);
        self.shown = self.shown.saturating_sub(1);
        Ok(())
    }

    fn show_tab(&mut self, place: usize) -> Result<()> {
        self.shown = place;
        Ok(())
    }

    fn move_tab(&mut self, place: usize) -> Result<()> {
        let tab = self.tabs.remove(self.shown);
        self.tabs.insert(place, tab);
        self.show_tab(place)
    }

    fn name_tab(&mut self, name: String) -> Result<()> {
        self.tab().name = name;
        Ok(())
    }
}
