//! Everything that has a name, a key or a place in a menu. Menus, keys, tooltips and the help
//! page all come from this one list.

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::universe::edit::Blend;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Selection,
    Tools,
    Run,
    Rule,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 8] = [
        Self::File,
        Self::Edit,
        Self::Selection,
        Self::Tools,
        Self::Run,
        Self::Rule,
        Self::View,
        Self::Help,
    ];
}

pub struct Description {
    pub menu: Menu,
    /// A line goes between groups in a menu.
    pub group: u8,
    pub label: &'static str,
    /// The first is the one shown. [`keys`](super::keys) has those that differ on some systems.
    pub shortcuts: &'static [KeyboardShortcut],
    pub tip: &'static str,
}

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const CMD: Modifiers = Modifiers::COMMAND;
pub const CMD_SHIFT: Modifiers = CMD.plus(SHIFT);

macro_rules! actions {
    ($($name:ident: $menu:ident $group:literal, $label:literal, [$($modifiers:ident $key:ident),*], $tip:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($name),* }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn describe(self) -> Description {
                match self {
                    $(Self::$name => Description {
                        menu: Menu::$menu,
                        group: $group,
                        label: $label,
                        shortcuts: const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },
                        tip: $tip,
                    }),*
                }
            }
        }
    };
}

actions! {
    NewBoard: File 0, "New empty board", [CMD N], "An endless board, or one with the bounds set under Board";
    NewSoup: File 0, "New soup", [CMD K], "A random board of the size and density set under Board";
    Open: File 1, "Open…", [CMD O], "A pattern or a snapshot in any format";
    OpenClipboard: File 1, "Open clipboard", [CMD_SHIFT O], "Load the pattern on the clipboard as the board";
    OpenFolder: File 1, "Open folder…", [], "Browse the patterns in a folder";
    NextFile: File 1, "Next file", [NONE PageDown], "Open the next pattern in the folder";
    PreviousFile: File 1, "Previous file", [NONE PageUp], "Open the pattern before this one in the folder";
    Gallery: File 1, "Gallery of scenes", [CMD_SHIFT L], "Show or hide the pictures of the built-in scenes";
    Library: File 1, "Pattern library…", [CMD L], "Browse and stamp classic patterns";
    Save: File 2, "Save", [CMD S], "Save the board, in the background";
    SaveAs: File 2, "Save as…", [CMD_SHIFT S], "The name's extension picks the format; agar holds everything";
    Export: File 2, "Export generations", [CMD E], "Write the generations set under Data to files; the board on show stays as it is";
    Share: File 2, "Save or record the view…", [CMD_SHIFT E], "A picture or an animation of the board as it looks, at any resolution";
    CopyView: File 2, "Copy the view", [SHIFT C], "Put a picture of the board as it looks on the clipboard";
    NewTab: File 3, "New tab", [CMD_SHIFT N], "An empty board beside this one, to copy between";
    DuplicateTab: File 3, "Duplicate tab", [CMD D], "A copy of this board in a tab of its own";
    NextTab: File 3, "Next tab", [CMD PageDown], "Show the board to the right";
    PreviousTab: File 3, "Previous tab", [CMD PageUp], "Show the board to the left";
    CloseTab: File 3, "Close tab", [CMD W], "Close this board, and show another";
    RunScript: File 4, "Run script…", [CMD_SHIFT R], "Run a Python script on the board, such as one of Golly's; Escape stops it";
    RunScriptAgain: File 4, "Run script again", [CMD_SHIFT A], "Run the last script once more";
    Quit: File 5, "Quit", [CMD Q], "Close the window";

    Undo: Edit 0, "Undo", [CMD Z], "Take back the last run, edit, reset or new board";
    Redo: Edit 0, "Redo", [CMD_SHIFT Z, CMD Y], "Make the undone run or edit again";
    Cut: Edit 1, "Cut", [CMD X], "Move the selection to the clipboard, as RLE";
    Copy: Edit 1, "Copy", [CMD C], "Copy the selection to the clipboard, as RLE";
    Paste: Edit 1, "Paste", [CMD V], "Take up the pattern on the clipboard; click to place it";
    PasteOr: Edit 2, "Paste as or", [], "A placed pattern adds its cells to the board's";
    PasteCopy: Edit 2, "Paste as copy", [], "A placed pattern replaces all that is in its bounding box";
    PasteXor: Edit 2, "Paste as xor", [], "A placed pattern adds its cells, and kills those that were there already";
    PasteAnd: Edit 2, "Paste as and", [], "Under a placed pattern, only the cells that it has too stay alive";
    NextPasteMode: Edit 2, "Next way to paste", [SHIFT V], "Go round Or, Copy, Xor and And";
    Notes: Edit 3, "About this pattern…", [CMD I], "Read and change its name, author and comments";

    SelectAll: Selection 0, "Select all", [CMD A], "Select the whole board, or all the cells of an endless one";
    Shrink: Selection 0, "Shrink selection", [NONE S], "Select no more than the bounding box of the selected cells";
    Deselect: Selection 0, "Deselect", [NONE Escape], "Drop the pattern in hand, or put the selection down";
    Clear: Selection 1, "Clear", [NONE Delete], "Kill the cells in the selection";
    ClearOutside: Selection 1, "Clear outside", [SHIFT Delete], "Kill all the cells but those in the selection";
    RandomFill: Selection 1, "Fill at random", [CMD Num5], "Fill the selection, with the density and symmetry set under Edit";
    Invert: Selection 1, "Invert", [], "Dead cells in the selection get the state that is drawn with, and the others die";
    Restate: Selection 1, "Change state", [], "All but the dead cells in the selection get the state that is drawn with";
    TileSelection: Selection 1, "Tile", [], "Repeat the selected cells over all of the selection";
    MakeTorus: Selection 1, "Make a torus of it", [], "The selection becomes the board, with its edges joined";
    TurnRight: Selection 2, "Turn right", [NONE R], "Turn the selection or the pattern in hand by 90°, or by 60° on hexagons";
    TurnLeft: Selection 2, "Turn left", [SHIFT R], "Turn the selection or the pattern in hand the other way";
    FlipLeftRight: Selection 2, "Flip left-right", [NONE X], "Mirror the selection or the pattern in hand";
    FlipTopBottom: Selection 2, "Flip top-bottom", [NONE Y], "Turn the selection or the pattern in hand upside down";
    StepInside: Selection 3, "Step the selection", [CMD Space, SHIFT S], "Step only the pattern in hand, or else only the selected cells";
    StepOutside: Selection 3, "Step outside it", [CMD_SHIFT Space, SHIFT O], "Step all the cells but those in the selection";

    Draw: Tools 0, "Draw", [NONE F2], "Drag to paint; drag with the right button to erase";
    Pick: Tools 0, "Pick", [NONE F3], "Click a cell to draw with its state";
    Select: Tools 0, "Select", [NONE F4], "Drag to select; drag a selection to move its cells";
    Pan: Tools 0, "Pan", [NONE F5], "Drag to move about; the middle button does so with any tool";
    Erase: Tools 0, "Erase", [NONE F6], "Drag to kill cells";
    Line: Tools 0, "Line", [NONE F7], "Drag out a straight line";
    Rectangle: Tools 0, "Rectangle", [SHIFT F7], "Drag out a rectangle, as thick as the brush";
    Ellipse: Tools 0, "Ellipse", [CMD F7], "Drag out an ellipse, as thick as the brush";
    Fill: Tools 0, "Fill", [SHIFT F8], "Click to paint all the like cells that are joined, within any selection";
    Spray: Tools 0, "Spray", [NONE F8], "Drag to seed scattered cells";
    UseTool: Tools 1, "Use tool at centre", [NONE Period], "Click in the middle of the view; a selection or a figure takes two clicks";
    Census: Tools 2, "Take census", [SHIFT I], "Count and name the objects on the board, or in the selection";
    Identify: Tools 2, "Identify", [NONE I], "Name what is selected or under the cursor, and list its parts";
    Find: Tools 2, "Find", [CMD F], "Mark every copy of the selection, in any orientation and phase";
    NextExample: Tools 3, "Next example", [NONE J], "Fly to the next of what was found, or chosen in the census";
    PreviousExample: Tools 3, "Previous example", [SHIFT J], "Fly back to the one before";
    MarkAll: Tools 3, "Mark all", [SHIFT M], "Mark every one of them, on the board and the minimap";

    RunOrPause: Run 0, "Run or pause", [NONE Enter], "Start or stop the board";
    Step: Run 0, "Step", [NONE Space], "One generation on";
    Stride: Run 0, "Step by the step size", [NONE Tab], "As many generations on as are set under Board";
    StepBack: Run 0, "Step back", [NONE Backspace, SHIFT Space], "One generation back";
    Reset: Run 0, "Reset", [CMD R], "Back to the first generation, under the present rule";
    BackToRun: Run 0, "Back to where I pressed Run", [NONE Home], "Return to the generation at which the board was last set running";
    GoToGeneration: Run 0, "Go to generation…", [CMD G], "Run ahead or go back to any generation";
    Faster: Run 1, "Faster", [NONE Plus, NONE Equals, SHIFT Plus, SHIFT Equals], "Double the speed; past unlimited, the step";
    Slower: Run 1, "Slower", [NONE Minus], "Halve the speed";
    Accelerate: Run 1, "Keep speeding up", [NONE A], "Double the step twice a second, for as long as the engine keeps up";
    PauseWhenSettled: Run 1, "Pause when settled", [], "Pause once the board has died, frozen or become periodic";
    HexMode: Run 2, "Hex mode", [NONE H], "Swap between squares and hexagons, and keep the cells";
    Marks: Run 2, "Keep history", [SHIFT H], "Mark where cells have been alive, as LifeHistory does, or strip all marks";
    Verify: Run 3, "Verify against CPU", [CMD T], "Step copies of the board on this engine and on the reference, and compare them";
    Compare: Run 3, "Compare side by side", [NONE C], "Run the second side set under Compare beside the board";

    NewRule: Rule 0, "New rule", [], "Write a rule of your own in WGSL, starting from Life";
    EditRule: Rule 0, "Edit source", [CMD U], "Show or hide the source of a table or a rule in WGSL; the board takes up each change";
    SaveRule: Rule 0, "Save the rule", [], "Write the rule's source to its file";
    SaveRuleAs: Rule 0, "Save the rule as…", [], "Write the rule's source to another file";
    RandomRule: Rule 1, "Random rule", [], "Another rule with the same neighbourhood and states; of a schedule, for the chosen phase";
    Mutate: Rule 1, "Mutate", [], "Change the rule a little; of a schedule, the chosen phase";
    Mutants: Rule 1, "Mutants…", [], "A wall of small boards under rules that are near this one; a click takes one";

    ZoomIn: View 0, "Zoom in", [NONE CloseBracket], "The wheel and a pinch zoom at the cursor";
    ZoomOut: View 0, "Zoom out", [NONE OpenBracket], "See twice as far";
    FitPattern: View 0, "Fit pattern", [NONE F], "Show all live cells";
    FitBoard: View 0, "Fit board", [SHIFT F], "Show the whole board, or all the cells of an endless one";
    AutoFit: View 0, "Fit while running", [SHIFT T], "Keep all live cells in view as the pattern grows";
    GoToCell: View 0, "Go to cell…", [NONE G], "Centre the view on a coordinate";
    Follow: View 0, "Follow", [NONE M], "Keep the selection's cells, or those in view, in the middle as they move";
    Liveliest: View 0, "Liveliest place", [NONE W], "Fly to where most is changing, and then to the next such place";
    Bookmark: View 0, "Bookmark the view", [NONE B], "Keep this view to come back to, or forget it again";
    NextBookmark: View 0, "Next bookmark", [SHIFT B], "Go round the bookmarks";
    Icons: View 1, "Icons", [], "From close by, draw a table's states with its icons";
    Grid: View 1, "Grid lines", [NONE L], "Show the borders of cells from close by, with a bolder line every ten";
    Legend: View 1, "Legend", [NONE K], "Show what the colours mean";
    Minimap: View 1, "Minimap", [NONE N], "Show the whole board in a corner; click it to go there";
    Tiled: View 1, "Tile the torus", [NONE T], "Repeat a wrapped board in all directions";
    Browse: View 2, "Folder panel", [CMD B], "Show or hide a folder of patterns; Golly's own, if it is installed";
    Panel: View 2, "Side panel", [NONE F9], "Show or hide the panel";
    Light: View 2, "Light window", [], "Swap between light and dark controls";
    FullScreen: View 2, "Full screen", [NONE F11], "Fill the screen";

    Commands: Help 0, "Find a command…", [CMD P], "Search all commands by name";
    Help: Help 0, "Keys and mouse", [NONE F1], "Show every command and its key";
}

/// Each with its action and its name.
pub const PASTE_MODES: [(Action, Blend, &str); 4] = [
    (Action::PasteOr, Blend::Over, "Or"),
    (Action::PasteCopy, Blend::Copy, "Copy"),
    (Action::PasteXor, Blend::Xor, "Xor"),
    (Action::PasteAnd, Blend::And, "And"),
];

impl Action {
    /// The way to paste that this chooses, if it does.
    pub fn paste_mode(self) -> Option<Blend> {
        PASTE_MODES.into_iter().find(|(action, ..)| *action == self).map(|(_, blend, _)| blend)
    }

    /// What it does, and its key.
    pub fn tooltip(self, context: &egui::Context) -> String {
        match self.shortcut_text(context) {
            key if key.is_empty() => self.describe().tip.into(),
            key => format!("{}  ({key})", self.describe().tip),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_label_serves_two_actions() {
        for &action in Action::ALL {
            let own = action.describe();
            assert_eq!(
                Action::ALL.iter().filter(|other| other.describe().label == own.label).count(),
                1
            );
        }
    }
}
