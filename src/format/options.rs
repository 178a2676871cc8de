//! The choices that readers and writers leave open.

use super::reading::marks::Alive;
use crate::rule::Rule;
use crate::space::Board;

/// What the user has said about a file that is to be read.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// It replaces the file's rule, and any topology that is not supported.
    pub rule: Option<&'a Rule>,
    /// The file's, if it has one. Tables are looked for beside it.
    pub path: Option<&'a std::path::Path>,
    pub alive: Option<&'a Alive>,
    /// Whether the board is to get other bounds, so that the file's own need not hold its cells.
    pub is_reframed: bool,
}

/// One step of a board's past. A snapshot keeps it, and does not look inside.
#[derive(Clone, Debug)]
pub struct PastRecord {
    pub json: String,
    pub board: Option<Board>,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The file's. A table beside it may hide the name of a rule.
    pub path: Option<std::path::PathBuf>,
    /// What a grid or a picture shows, in place of the board or its bounding box.
    pub frame: Option<crate::space::Rect>,
    /// Whether grid text starts with its size.
    pub size_line: bool,
    /// Pixels a cell. With `None` a PNG of squares has 1, other pictures have a scale that fits,
    /// and a huge board is drawn as its density.
    pub scale: Option<u32>,
    /// By state, from dead, or by [shade](crate::space::shade). States past the end use the last one.
    pub colours: Vec<[u8; 3]>,
    /// Beyond the dish, or a hex board's rhombus.
    pub outside: [u8; 3],
    /// For a snapshot: how far the run that leaves it has come.
    pub bookmark: Option<String>,
    /// For a snapshot: how the board came to be.
    pub past: Vec<PastRecord>,
}

impl Default for Options {
    fn default() -> Self {
        let colours = vec![[16, 18, 24], [236, 240, 232], [70, 110, 170]];
        Self {
            path: None,
            frame: None,
            size_line: false,
            scale: None,
            colours,
            outside: [44, 46, 54],
            bookmark: None,
            past: Vec::new(),
        }
    }
}
