//! Grid text: perhaps a line with the rows and the columns, then every cell of the board.

use std::io::Write;

use super::draft::Draft;
use super::extract::Extract;
use super::fault::{Fault, Outcome, Place};
use super::limits::too_large;
use super::rows::{self, Width};
use super::text::Text;
use crate::space::{MAX_SIDE, Point, Size};

/// The rows and the columns, if `line` is a size such as `10 10`, `10x10` or `10,10`.
pub fn size_line(line: &str) -> Option<[&str; 2]> {
    let (rows, columns) = (line.split_once(['x', 'X', '×', ',', ';']))
        .or_else(|| line.split_once(char::is_whitespace))?;
    let sides = [rows.trim(), columns.trim()];
    sides.iter().all(|side| side.parse::<u128>().is_ok()).then_some(sides)
}

pub fn read_sized(text: &mut Text, draft: &mut Draft) -> Outcome {
    let line = text.line()?;
    let [rows, columns] =
        size_line(&line.text).ok_or_else(|| line.expected(&line.text, "rows and columns"))?;
    let size = Size::checked(line.parse::<u128>(columns, "")?, line.parse::<u128>(rows, "")?)
        .map_err(|error| Fault::from(error).at(line.place_of(rows)))?;
    read(text, draft, Some(size))
}

/// Reads the rows, which must make a rectangle, and one of the `stated` size.
pub fn read(text: &mut Text, draft: &mut Draft, stated: Option<Size>) -> Outcome {
    let mut found = Size::new(0, 0);
    // The first row that departs from the stated size. The complaint waits until the whole
    // shape is known, which tells whether the two numbers are swapped.
    let mut first_wrong: Option<(Place, String)> = None;
    while text.skip_space()?.is_some() {
        let start = text.place();
        let corner = Point::new(0, found.height.into());
        let width = rows::read(text, &mut draft.buffer, corner, Width::Limited)?.width as u32;
        let columns = stated.map_or(found.width, |size| size.width);
        let wrong_width = || format!("expected {columns} cells in this row, found {width}");
        if stated.is_some() && width != columns {
            first_wrong.get_or_insert((text.place(), wrong_width()));
        }
        if found.height > 0 && width != found.width {
            let (place, cause) = first_wrong.unwrap_or((text.place(), wrong_width()));
            return Err(Fault::new(cause).at(place));
        }
        found = Size::new(width, found.height + 1);
        if found.height > MAX_SIDE {
            return Err(too_large(width.into(), found.height.into()).at(start));
        }
    }
    if let Some(size) = stated.filter(|&size| size != found) {
        let rows = || format!("expected {} rows, found {}", size.height, found.height);
        let (place, mut cause) = first_wrong.unwrap_or((text.place(), rows()));
        if found == Size::new(size.height, size.width) {
            cause += "; the two numbers of the size look swapped: rows come first, then columns";
        }
        return Err(Fault::new(cause).at(place));
    }
    draft.set_size(Size::checked(found.width, found.height)?);
    Ok(())
}

pub fn write(out: &mut dyn Write, extract: &Extract, size_line: bool) -> Outcome {
    if size_line {
        writeln!(out, "{} {}", extract.rect.height(), extract.rect.width())?;
    }
    rows::write(out, extract, b'X')
}
