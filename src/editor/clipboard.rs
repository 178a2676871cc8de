//! From cells to the clipboard's text.

use crate::error::{Error, Result};
use crate::format;
use crate::progress::Progress;
use crate::rule::{CellKind, Rule, Transition};
use crate::space::{CellMap, Cells, Header, Pattern, PatternBuilder, Point, Rect, World};
use crate::universe::edit::MOST_CELLS_AT_ONCE;

pub const NAME: &str = "the clipboard";

/// A copy of what is in `rect`, unless that would mean reading more than
/// [`MOST_CELLS_AT_ONCE`].
pub fn copy_unless_large(map: &dyn CellMap, rect: Rect) -> Result<Option<Pattern>> {
    let occupied: u128 = map.occupied(rect)?.into_iter().map(Rect::area).sum();
    (occupied <= MOST_CELLS_AT_ONCE).then(|| Pattern::copy(map, rect)).transpose()
}

/// Cells on their way to the clipboard.
pub struct Copied {
    pattern: Pattern,
    rule: Rule,
}

impl Copied {
    /// Copies the cells in `rect` of a board in `world`.
    pub fn of(map: &dyn CellMap, world: &World, rect: Rect) -> Result<Self> {
        let too_many =
            format!("{rect} cells are too many for the clipboard; save the board instead");
        let pattern = copy_unless_large(map, rect)?.ok_or(Error::Usage(too_many))?;
        Ok(Self { pattern, rule: world.rule.clone() })
    }

    /// RLE of a `frame`, or else of the bounding box.
    pub fn text(self, frame: Option<Rect>, progress: &Progress) -> Result<String> {
        let Self { pattern, rule } = self;
        let (pattern, stand_in) = as_states(pattern, &rule)?;
        let stand_in_text = stand_in.for_golly().filter(|_| stand_in != rule);
        let header = Header::new(World::plane(stand_in));
        let rle = format::rle_of(NAME, &header, &progress.watch(&pattern), frame)?;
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
