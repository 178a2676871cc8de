//! Plaintext (`.cells`): `!` comments, then ragged rows on the endless plane.

use std::io::Write;
use std::path::Path;

use super::rule_file;
use super::sequel::{self, GridEnd};
use crate::format::fault::Outcome;
use crate::format::reading::draft::{Draft, generation, position};
use crate::format::reading::limits::too_large;
use crate::format::reading::marks::GridMarks;
use crate::format::reading::rows::{self, Width};
use crate::format::reading::text::{Line, Text, after, decode, trim};
use crate::format::reading::{lines, notes};
use crate::format::writing::extract::Extract;
use crate::rule::Rule;
use crate::space::{MAX_SIDE, Notes, Point};

/// Lines above the rows, which other programs take for comments. The position is that of the first
/// row's first cell, so it is 0 on a bounded axis.
const GENERATION: &str = "!Generation:";
const POSITION: &str = "!Position:";

/// Takes the lines for the generation and the position out of those `above` the rows, and gives the
/// position. A line that has other words than numbers stays, as a comment.
pub fn take_place(above: &mut Vec<Line>, draft: &mut Draft) -> Outcome<Option<Point>> {
    let is_numbers = |text: &&str| {
        text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c: char| c.is_ascii_digit() || "+-, \t".contains(c))
    };
    let mut corner = None;
    for line in std::mem::take(above) {
        let numbers = |tag: &str| after(&line.text, tag).filter(is_numbers).map(str::trim);
        if let Some(number) = numbers(GENERATION).filter(|number| !number.contains(['-', ' '])) {
            draft.generation = generation(&line, number)?;
        } else if let Some(pair) = numbers(POSITION).filter(|pair| pair.matches(',').count() == 1) {
            corner = Some(position(&line, pair)?);
        } else {
            above.push(line);
        }
    }
    Ok(corner)
}

/// Whether rows with no size and no comment above them are plaintext rather than grid text.
pub fn has_its_symbols(rows: &[u8]) -> bool {
    let before_comments = rows.iter().take_while(|&&c| c != b'!');
    let cells = before_comments.filter(|&&c| c.is_ascii() && lines::is_cell(c.into()));
    cells.clone().any(|&c| c != b'.') && cells.clone().all(|c| b".Oo*".contains(c))
}

/// What spaces and blank lines mean. Unless it says otherwise, a blank line is an empty row.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    AreIndentation,
    AreDead,
    /// A blank line ends the pattern.
    PartPatterns,
}

/// Takes a `!` line, unless it names a second pattern, which ends this one.
fn take_comment(text: &mut Text, draft: &mut Draft) -> Outcome<bool> {
    if draft.notes.name.is_some() && notes::is_name(&decode(text.peek_line(16)?)) {
        sequel::read(text, draft, notes::is_name)?;
        return Ok(false);
    }
    notes::take(&mut draft.notes, &text.comment()?);
    Ok(true)
}

pub fn read(text: &mut Text, draft: &mut Draft, blanks: Blanks, mut end: GridEnd) -> Outcome {
    draft.placed = false;
    let mut marks = GridMarks::new(draft.alive);
    if blanks == Blanks::AreDead {
        marks.states[usize::from(b' ')] = 0;
    }
    let (mut y, mut rows, mut first_indent, mut first_telling_blank) = (0, 0, None, None);
    loop {
        let indent = text.skip_blanks()?;
        match text.peek()? {
            None => break,
            Some(b'!') => {
                if !take_comment(text, draft)? {
                    break;
                }
            }
            Some(b'\n') => {
                text.advance(1);
                y += 1;
            }
            Some(_) => {
                let start = text.place();
                if !marks.has_a_digit() {
                    end.check_for_a_number(text)?;
                }
                let is_after_a_gap = blanks == Blanks::PartPatterns && y > rows.into();
                if end.is_here(text, draft, rows, is_after_a_gap)? {
                    break;
                }
                let corner =
                    Point::new(if blanks == Blanks::AreDead { indent as i64 } else { 0 }, y);
                let row = rows::read(text, &mut draft.buffer, &mut marks, corner, Width::Limited)?;
                if y >= MAX_SIDE.into() {
                    return Err(too_large(row.width, y as u64 + 1).at(start));
                }
                rows += 1;
                if row.has_gaps || indent != *first_indent.get_or_insert(indent) {
                    first_telling_blank.get_or_insert(start);
                }
            }
        }
    }
    let warning = marks.settle(&mut draft.buffer);
    let blanks_are_in_doubt = !marks.has_a_dead_one() && blanks != Blanks::AreDead;
    if let Some(place) = first_telling_blank.filter(|_| blanks_are_in_doubt) {
        return Err(marks.blanks_may_be_dead(place));
    }
    draft.warnings.extend(warning?);
    Ok(())
}

/// Whether `rows` are in David Bell's dblife format, where `2.3O` stands for `..OOO`.
pub fn has_counts(rows: &[String]) -> bool {
    let runs = || rows.iter().flat_map(|row| trim(row).split_inclusive(['.', 'O']));
    let is_run = |run: &str| {
        let count = run.strip_suffix(['.', 'O']);
        count.is_some_and(|it| it.is_empty() || lines::is_whole_number(it) && !it.starts_with('0'))
    };
    runs().all(is_run) && runs().any(|run| run.len() > 1) && runs().any(|run| run.ends_with('O'))
}

pub fn read_counted(text: &mut Text, draft: &mut Draft) -> Outcome {
    draft.placed = false;
    let mut y = 0;
    while text.peek()?.is_some() {
        text.skip_blanks()?;
        if text.peek()? == Some(b'!') {
            if take_comment(text, draft)? {
                continue;
            }
            break;
        }
        let (line, mut x) = (text.line()?, 0);
        for run in line.text.split_inclusive(['.', 'O']) {
            let count = run.strip_suffix(['.', 'O']).ok_or_else(|| line.expected(run, ". or O"))?;
            let length: u32 = if count.is_empty() { 1 } else { line.parse(count, "a count")? };
            let start = Point::new(x, y);
            x += i64::from(length);
            if x > MAX_SIDE.into() || y >= MAX_SIDE.into() {
                return Err(too_large(x as u64, y as u64 + 1).at(line.place_of(run)));
            }
            draft.buffer.run(start, length.into(), run.ends_with('O').into())?;
        }
        y += 1;
    }
    Ok(())
}

pub fn write(out: &mut dyn Write, extract: &Extract, path: Option<&Path>) -> Outcome {
    // Readers know plaintext by its first line, so there is one even for a pattern with no name.
    let notes = &extract.header.notes;
    let named = Notes { name: Some(notes.name.clone().unwrap_or_default()), ..notes.clone() };
    notes::write(out, &named, &notes::BANG)?;
    let rule = &extract.header.world.rule;
    // The name of a table that is not well known would only keep the file from loading.
    if *rule != Rule::life() && !rule_file::must_be_carried(extract.header) {
        writeln!(out, "!Rule: {}", rule.unless_hidden(rule.to_string(), path))?;
    }
    if extract.header.generation != 0 {
        writeln!(out, "{GENERATION} {}", extract.header.generation)?;
    }
    let corner = extract.rect.corner();
    if corner != Point::ORIGIN {
        writeln!(out, "{POSITION} {},{}", corner.x, corner.y)?;
    }
    rows::write(out, extract, b'O')
}
