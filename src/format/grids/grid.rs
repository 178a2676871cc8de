//! Grid text: perhaps a size, then every cell of the board.
//!
//! The first rows tell how the cells are laid out: as fields of a [`table`], as the ragged rows of
//! [`plaintext`], or as a rectangle of characters. The [`GridMarks`] of them all tell which are alive.

use std::io::Write;

use super::table;
use crate::format::fault::{Fault, Outcome, Place};
use crate::format::patterns::plaintext::{self, Blanks};
use crate::format::patterns::sequel::GridEnd;
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::{MAX_LINE, too_large};
use crate::format::reading::lines;
use crate::format::reading::marks::{Alive, GridMarks, is_dead};
use crate::format::reading::rows::{self, Width};
use crate::format::reading::text::{Text, trim};
use crate::format::writing::extract::Extract;
use crate::space::{MAX_SIDE, Point, Size};

/// Takes the size from the next `count` lines, as [`lines::size_lines`] has counted them.
pub fn read_size(text: &mut Text, count: usize) -> Outcome<Size> {
    let mut sides: Vec<u128> = Vec::new();
    text.skip_space()?;
    let place = text.place();
    for _ in 0..count {
        text.skip_space()?;
        let line = text.line()?;
        for side in lines::size_line(&line.text).map_or(vec![line.text.as_str()], Vec::from) {
            sides.push(line.parse(side, "a number of rows or columns")?);
        }
    }
    Size::checked(sides[sides.len() - 1], sides[0]).map_err(|error| Fault::from(error).at(place))
}

/// The rows that the layout is judged by, with the blank lines between them.
fn first_rows(text: &mut Text, alive: Option<&Alive>) -> Outcome<Vec<String>> {
    const MOST: usize = 4096;
    let all = lines::whole_lines(text.ahead(MAX_LINE)?, MAX_LINE);
    let rows = all.filter(|line| !trim(line).starts_with('!')).take(MOST).enumerate();
    let rows = rows.take_while(|(index, line)| *index == 0 || !lines::is_remark(trim(line), alive));
    Ok(rows.map(|(_, line)| line).collect())
}

/// Reads the rows, and names their format. `is_announced` says that a `!` comment stood above them.
pub fn read(
    text: &mut Text,
    draft: &mut Draft,
    stated: Option<Size>,
    is_announced: bool,
) -> Outcome<&'static str> {
    let alive = draft.alive;
    let first = first_rows(text, alive)?;
    let is_plaintext =
        stated.is_none() && (is_announced || plaintext::has_its_symbols(text.ahead(MAX_LINE)?));
    if let Some(separator) = table::separator(&first, alive) {
        // The `o` of a field such as `no` is not plaintext's.
        let mut fields = first.iter().flat_map(|row| lines::fields(row, separator));
        let is_plaintext = is_plaintext && (is_announced || fields.all(|field| field.len() < 2));
        let cells = table::read(text, draft, separator, &first, stated, is_plaintext)?;
        if is_plaintext {
            draft.placed = false;
            draft.shift = -cells.corner().offset();
            return Ok("cells");
        }
        check_size(cells.size()?, stated, None, text)?;
        draft.set_size(cells.size()?);
        draft.shift = draft.shift + -cells.corner().offset();
        return Ok("txt");
    }
    if is_announced && stated.is_none() && alive.is_none() && plaintext::has_counts(&first) {
        return plaintext::read_counted(text, draft).map(|()| "cells");
    }

    let rows = || first.iter().filter(|row| !trim(row).is_empty());
    let marks = || rows().flat_map(|row| trim(row).chars()).filter(|c| !c.is_whitespace());
    let top = rows().next().map_or("", String::as_str);
    let columns = stated.map_or(lines::width(top), |size| size.width as usize);
    let is_ragged = rows().any(|row| lines::width(row) != columns);
    let indent = |row: &str| row.chars().take_while(|c| c.is_whitespace()).count();
    let has_blanks = rows().any(|row| indent(row) != indent(top) || trim(row).contains(' '));
    // `1 1` is two numbers, and a size that the marks alone fill leaves no room for blanks.
    let blanks_may_be_dead = has_blanks
        && !marks().any(|mark| is_dead(mark, alive))
        && (is_ragged || stated.is_none() && marks().any(|mark| mark != '1'));
    // Rows that are ragged on purpose leave out the dead cells at their ends.
    let is_padded = rows().map(|row| trim(row)).any(|row| {
        row.ends_with(|mark| is_dead(mark, alive)) && row.contains(|mark| !is_dead(mark, alive))
    });
    let is_trimmed = is_ragged && !is_padded && stated.is_none() && !marks().any(|it| it == '0');

    let end = GridEnd::new(top, stated.map(|size| size.height), alive);
    if !(is_plaintext || is_trimmed || blanks_may_be_dead) {
        return read_rectangle(text, draft, stated, end).map(|()| "txt");
    }
    let blanks = if blanks_may_be_dead && alive.is_some() {
        Blanks::AreDead
    } else if is_padded && !is_ragged && !is_announced && are_frames(&first) {
        Blanks::PartPatterns
    } else {
        Blanks::AreIndentation
    };
    plaintext::read(text, draft, blanks, end)?;
    let Some(size) = stated else { return Ok("cells") };
    draft.placed = true;
    draft.set_size(size);
    Ok("txt")
}

/// Whether blank lines cut `rows` into several blocks of one height.
fn are_frames(rows: &[String]) -> bool {
    let blocks = rows.split(|row| trim(row).is_empty()).filter(|block| !block.is_empty());
    matches!(blocks.take(2).collect::<Vec<_>>()[..], [a, b] if a.len() > 1 && a.len() == b.len())
}

/// Reads a character a cell. The rows must make a rectangle, and one of the `stated` size.
fn read_rectangle(
    text: &mut Text,
    draft: &mut Draft,
    stated: Option<Size>,
    mut end: GridEnd,
) -> Outcome {
    let mut marks = GridMarks::new(draft.alive);
    let (mut found, mut last_line) = (Size::new(0, 0), 0);
    // The first row that departs from the stated size. The complaint waits until the whole
    // shape is known, which tells whether the two numbers are swapped.
    let mut first_wrong: Option<(Place, String)> = None;
    while text.skip_space()?.is_some() {
        let start = text.place();
        end.check_for_a_number(text)?;
        if end.is_here(text, draft, found.height, start.0 > last_line + 1)? {
            break;
        }
        last_line = start.0;
        let corner = Point::new(0, found.height.into());
        let row = rows::read(text, &mut draft.buffer, &mut marks, corner, Width::Limited)?;
        let width = row.width as u32;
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
    check_size(found, stated, first_wrong, text)?;
    draft.warnings.extend(marks.settle(&mut draft.buffer)?);
    draft.set_size(Size::checked(found.width, found.height)?);
    Ok(())
}

fn check_size(
    found: Size,
    stated: Option<Size>,
    first_wrong: Option<(Place, String)>,
    text: &mut Text,
) -> Outcome {
    let Some(size) = stated.filter(|&size| size != found) else { return Ok(()) };
    let cause = if size.height == found.height {
        format!("expected {} columns, found {}", size.width, found.width)
    } else {
        format!("expected {} rows, found {}", size.height, found.height)
    };
    let (place, mut cause) = first_wrong.unwrap_or((text.place(), cause));
    if found == Size::new(size.height, size.width) {
        cause += "; the two numbers of the size look swapped: rows come first, then columns";
    }
    Err(Fault::new(cause).at(place))
}

pub fn write(out: &mut dyn Write, extract: &Extract, size_line: bool) -> Outcome {
    if size_line {
        writeln!(out, "{} {}", extract.rect.height(), extract.rect.width())?;
    }
    rows::write(out, extract, b'X')
}
