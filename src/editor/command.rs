//! What a script can ask of the editor, as JSON, and the answer. Only agar's own Python package
//! speaks this, and only that of the same version.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::big::Big;
use crate::space::Rect;
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::Motion;

/// From x, y, width and height.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "[i64; 4]")]
pub struct Rectangle(pub Rect);

impl TryFrom<[i64; 4]> for Rectangle {
    type Error = &'static str;

    fn try_from([x, y, width, height]: [i64; 4]) -> Result<Self, Self::Error> {
        let rect = Rect::from_ranges(x..x.saturating_add(width), y..y.saturating_add(height));
        let rect = rect.filter(|&rect: &Rect| Rect::EVERYWHERE.holds(rect));
        rect.map(Self).ok_or("a rectangle holds a cell, and lies within 10¹⁸ cells of the origin")
    }
}

pub fn rectangle(rect: Rect) -> [i64; 4] {
    [rect.left, rect.top, rect.width() as i64, rect.height() as i64]
}

/// A number of any size comes as a string.
fn digits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Big, D::Error> {
    Big::from_digits(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectionEdit {
    Copy,
    Clear(Part),
    Advance(Part),
    Move(Motion),
    /// With a soup of this density.
    Fill(f64),
}

/// A *list* is 64-bit x, y and state for each cell, and an *array* a 32-bit state for each, row by
/// row. They are the bytes of a command or of its reply. So is a file that has no `path`.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    About,
    Population,
    /// Answers with the name of the one that has the board.
    Engine,
    /// Answers with a snapshot of an empty board under the rule.
    Rule,
    /// Takes the same, and keeps the bounds.
    PutUnder,
    Bounds {
        within: Option<Rectangle>,
    },
    /// Answers with a list of those that are not in state 0.
    Cells {
        within: Rectangle,
    },
    /// Answers a list with one of the same places, in the states that the board has there.
    States,
    /// Answers with an array.
    Read {
        within: Rectangle,
    },
    /// Takes an array.
    Write {
        within: Rectangle,
    },
    /// Takes a list.
    Set,
    /// Answers a list with what becomes of it under the board's rule.
    Evolve {
        #[serde(deserialize_with = "digits")]
        generations: Big,
    },
    Step {
        #[serde(deserialize_with = "digits")]
        generations: Big,
    },
    /// Goes back to the first generation.
    Reset,
    SetGeneration {
        #[serde(deserialize_with = "digits")]
        generation: Big,
    },
    SetRule {
        rule: String,
    },
    /// Rules are looked for in this folder too.
    LookIn {
        path: PathBuf,
    },
    /// Starts an empty board with the same rule and bounds.
    New,
    Open {
        path: Option<PathBuf>,
    },
    /// Answers with a list of a file's cells.
    Load {
        path: Option<PathBuf>,
    },
    /// Without a `format`, the path names it.
    Save {
        path: Option<PathBuf>,
        format: Option<String>,
    },
    /// Writes a list as RLE.
    Store {
        path: PathBuf,
    },
    Selection,
    Select {
        rect: Option<Rectangle>,
    },
    EditSelection {
        edit: SelectionEdit,
    },
    Clipboard,
    SetClipboard {
        text: String,
    },
    View,
    SetView {
        centre: [i64; 2],
        scale: f64,
    },
    Tabs,
    AddTab {
        is_copy: bool,
    },
    CloseTab,
    ShowTab {
        place: usize,
    },
    MoveTab {
        place: usize,
    },
    NameTab {
        name: String,
    },
}

#[derive(Debug, Default)]
pub struct Reply {
    pub value: Value,
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl From<Vec<u8>> for Reply {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }
}
