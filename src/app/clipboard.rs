//! Between patterns and the clipboard's text.

use super::jobs::Work;
use crate::editor::clipboard::Copied;
pub use crate::editor::clipboard::NAME;
use crate::error::Error;
use crate::format::{self, Alive, Loaded, Reading};
use crate::live::Remote;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Pattern, Rect};
use crate::universe::explorer::Explorer;

pub struct Pasted {
    pub pattern: Pattern,
    /// The rule that the pattern is for.
    pub rule: Rule,
    pub warnings: Vec<String>,
}

pub fn paste(text: String, alive: Option<Alive>) -> impl Work<Pasted> {
    move |_: &Progress| {
        let reading = Reading { alive: alive.as_ref(), ..Reading::default() };
        let Loaded { board, warnings, .. } = format::read_with(text.as_bytes(), NAME, reading)?;
        if board.pattern.extent().is_none() {
            return Err(Error::Usage("the clipboard's pattern has no cells".into()));
        }
        Ok(Pasted { pattern: board.pattern, rule: board.header.world.rule, warnings })
    }
}

/// Makes RLE of the cells that are in `rect` now.
pub fn copy(remote: &Remote, rect: Rect) -> impl Work<String> + use<> {
    let copy = remote.ask(move |explorer: &Explorer| {
        Copied::of(&*explorer.cells_in_view()?, explorer.universe().world(), rect)
    });
    move |progress: &Progress| copy.wait_unless(progress)?.text(None, progress)
}
