//! Plaintext (`.cells`): `!` comments, then ragged rows on the endless plane.

use std::io::Write;

use super::draft::Draft;
use super::extract::Extract;
use super::fault::{Fault, Outcome};
use super::limits::too_large;
use super::notes;
use super::rows::{self, Width};
use super::text::Text;
use crate::space::{MAX_SIDE, Notes, Point};

/// Whether rows with no size and no comment above them are plaintext rather than grid text.
pub fn has_its_symbols(rows: &[u8]) -> bool {
    let cells = || rows.iter().take_while(|&&c| c != b'!').filter(|&&c| rows::is_cell(c.into()));
    cells().any(|&c| c != b'.') && cells().all(|c| b".Oo*".contains(c))
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    draft.placed = false;
    let (mut y, mut first_indent) = (0, None);
    let (mut has_dead_cells, mut first_telling_blank) = (false, None);
    loop {
        let indent = text.skip_blanks()?;
        match text.peek()? {
            None => break,
            Some(b'!') => notes::take(&mut draft.notes, &text.comment()?),
            Some(b'\n') => {
                text.advance(1);
                y += 1;
            }
            Some(_) => {
                let start = text.place();
                let row = rows::read(text, &mut draft.buffer, Point::new(0, y), Width::Limited)?;
                if y >= MAX_SIDE.into() {
                    return Err(too_large(row.width, y as u64 + 1).at(start));
                }
                has_dead_cells |= row.has_dead_cells;
                if row.has_gaps || indent != *first_indent.get_or_insert(indent) {
                    first_telling_blank.get_or_insert(start);
                }
            }
        }
    }
    match first_telling_blank.filter(|_| !has_dead_cells) {
        Some(place) => Err(Fault::new(
            "cannot tell whether the blanks in these rows are dead cells; write those as .",
        )
        .at(place)),
        None => Ok(()),
    }
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    // Readers know plaintext by its first line, so there is one even for a pattern with no name.
    let notes = &extract.header.notes;
    let named = Notes { name: Some(notes.name.clone().unwrap_or_default()), ..notes.clone() };
    notes::write(out, &named, &notes::BANG)?;
    rows::write(out, extract, b'O')
}
