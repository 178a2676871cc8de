//! What the editor needs round its boards.

use std::path::PathBuf;

use crate::error::Result;
use crate::space::{Board, Rect};
use crate::universe::explorer::Explorer;
use crate::view::camera::Camera;

/// Why a board has a new number.
pub enum Renewal {
    /// It is another board, from this file if from any.
    Opened(Option<PathBuf>),
    /// It is the same work, with a history that starts afresh.
    Continued,
}

#[derive(serde::Serialize)]
pub struct TabList {
    pub names: Vec<String>,
    /// The place of the one on show, and its file.
    pub shown: usize,
    pub path: Option<PathBuf>,
}

/// Tabs, each with a board, a selection and a view, and one clipboard. The methods are about the
/// tab on show. A place is that of a tab.
pub trait Desk {
    fn read<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&Explorer) -> Result<T> + Send + 'static,
    ) -> Result<T>;

    /// The explorer has [begun the script](Explorer::begin_script).
    fn change<T: Send + 'static>(
        &mut self,
        change: impl FnOnce(&mut Explorer) -> Result<T> + Send + 'static,
    ) -> Result<T>;

    /// The board now has this `number`.
    fn note_board(&mut self, number: u64, renewal: Renewal) -> Result<()>;

    fn selection(&mut self) -> Result<Option<Rect>>;

    fn select(&mut self, rect: Option<Rect>) -> Result<()>;

    fn clipboard(&mut self) -> Result<String>;

    fn set_clipboard(&mut self, text: String) -> Result<()>;

    /// The camera, and the view's size in points.
    fn view(&mut self) -> Result<(Camera, [f64; 2])>;

    fn set_view(&mut self, camera: Camera) -> Result<()>;

    fn tabs(&mut self) -> Result<TabList>;

    /// Shows `board` in a new tab after this one.
    fn add_tab(&mut self, board: Board) -> Result<()>;

    /// Shows the tab before this one, or else the one after. There is another.
    fn close_tab(&mut self) -> Result<()>;

    fn show_tab(&mut self, place: usize) -> Result<()>;

    fn move_tab(&mut self, place: usize) -> Result<()>;

    fn name_tab(&mut self, name: String) -> Result<()>;
}
