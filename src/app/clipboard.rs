//! Between patterns and the clipboard's text.

use super::jobs::Work;
use super::tools::copy_unless_large;
use crate::error::{Error, Result};
use crate::format::{self, Alive, Format, Loaded, Reading};
use crate::live::Remote;
use crate::progress::Progress;
use crate::rule::{CellKind, Rule, Transition};
use crate::space::{CellMap, Cells, Header, Pattern, PatternBuilder, Point, Rect, World};
use crate::universe::explorer::Explorer;

/// A pattern that occupies more cells than this makes an RLE that no clipboard is meant for.
const MOST_TO_COPY: u128 = 1 << 28;
pub const NAME: &str = "the clipboard";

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
        let copy = copy_unless_large(&*explorer.cells_in_view()?, rect, MOST_TO_COPY)?;
        Ok((copy, explorer.universe().world().rule.clone()))
    });
    move |progress: &Progress| {
        let (pattern, rule) = copy.wait_unless(progress)?;
        let too_many =
            format!("{rect} cells are too many for the clipboard; save the board instead");
        let (pattern, stand_in) = as_states(pattern.ok_or(Error::Usage(too_many))?, &rule)?;
        let stand_in_text = stand_in.for_golly().filter(|_| stand_in != rule);
        let header = Header::new(World::plane(stand_in));
        let mut rle: Vec<u8> = Vec::new();
        let cells = progress.watch(&pattern);
        format::write(&mut rle, NAME, Format::Rle, &header, &cells, &Default::default())?;
        // A pasted pattern goes wherever it is put, so its position is only noise.
        let text: String = String::from_utf8_lossy(&rle)
            .split_inclusive('\n')
            .filter(|line: &&str| !line.starts_with("#CXRLE"))
            .collect();
        Ok(match stand_in_text {
            Some(stand_in) => text.replacen(&stand_in, &rule.to_string(), 1),
            None => text,
        })
    }
}

/// What RLE can hold of `pattern`, and a rule to write that under: the live cells of an Entropy
/// board, and a sandpile's grains as states.
fn as_states(pattern: Pattern, rule: &Rule) -> Result<(Pattern, Rule)> {
    let is_count = match pattern.kind() {
        CellKind::States(_) | CellKind::Marked(_) => return Ok((pattern, rule.clone())),
        CellKind::Grains => true,
        CellKind::Entropy => false,
    };
    let stand_in = Rule::plain(Transition::life(), rule.states());
    let mut states = PatternBuilder::new(stand_in.kind());
    pattern.each_piece(|corner: Point, cells: &Cells| {
        if is_count && cells.clone().limit_states(rule.states()) > 0 {
            return Err(Error::Usage("the clipboard holds at most 255 grains a cell".into()));
        }
        states.add(corner, cells.clone().with_planes(stand_in.planes())?)
    })?;
    Ok((states.finish(), stand_in))
}
