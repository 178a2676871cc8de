//! Finds a file's format from its content, and hands it to that format's reader.

use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::fault::{Fault, Outcome};
use super::grids::{coordinates, grid, nested, npy};
use super::images::{gif, png};
use super::patterns::wrapping::{self, Opening};
use super::patterns::{apgcode, life, macrocell, mcell, plaintext, rle, rule_field, rule_file};
use super::reading::draft::{Draft, Loaded};
use super::reading::limits::MAX_LINE;
use super::reading::marks::Alive;
use super::reading::text::{Line, Text, after, trim};
use super::reading::{lines, notes};
use super::{snapshot, zipped};
use crate::archive::{self, Zip};
use crate::rule::find::{self, places::Nearby};

const FORMATS: &str = "grid text, RLE, plaintext, Life 1.05 and 1.06, Macrocell, MCell, apgcodes, \
                       PNG, GIF, npy, snapshots and zips";

/// Files that people may try, by their first bytes.
const FOREIGN: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a zip within another archive; unpack it first"),
    (b"\x1f\x8b", "gzipped twice; unpack it first"),
    (b"\xff\xd8\xff", "a JPEG picture; save it as PNG"),
    (b"{\\rtf", "rich text; save it as plain text"),
];

/// How far past the pattern a gzip is read to reach its checksum.
const MAX_TAIL: u64 = 16 << 20;

/// More text than this above a pattern is some other document, which happens to quote one.
const MAX_TITLE_LINES: usize = 3;

/// So many lines tell coordinates from a grid.
const ENOUGH: usize = 64;

/// The first bytes of `input`, and a reader that gives them again.
fn sample(input: &mut dyn Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    input.take(32).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}

pub fn read(input: &mut dyn Read, mut draft: Draft) -> Outcome<Loaded> {
    let (start, mut input) = sample(input)?;
    let leads_into_a_zip =
        draft.path.is_some_and(|path| !path.exists() && archive::split(path).is_some());
    if archive::is_zip(&start) || leads_into_a_zip {
        return read_zip(&Zip::read(input)?, draft);
    }
    draft.nearby = Nearby::folder_of(draft.path);
    read_file(&mut input, draft)
}

fn read_zip(zip: &Zip, mut draft: Draft) -> Outcome<Loaded> {
    let (member, warnings) = zipped::choose(zip, draft.path)?;
    let outer = draft.path.map(|path| archive::split(path).map_or(path, |(outer, _)| outer));
    let whole_path = outer.unwrap_or(Path::new("")).join(&member.path);
    let is_named = draft.path == Some(&whole_path);
    draft.nearby = Nearby::in_zip(zip, outer, &member.path);
    let mut draft: Draft = draft;
    draft.path = Some(&whole_path);
    draft.warnings = warnings;
    let loaded = zip.unpack(member, archive::MAX_BYTES, |content| read_file(content, draft));
    loaded.map_err(|fault| if is_named { fault } else { fault.within(&member.path) })
}

fn read_gzip(input: &mut dyn Read, draft: &mut Draft) -> Outcome<&'static str> {
    let mut unpacked = MultiGzDecoder::new(input);
    let read = || -> Outcome<&'static str> {
        let format = read_unpacked(&mut unpacked, draft)?;
        io::copy(&mut unpacked.take(MAX_TAIL), &mut io::sink())?;
        Ok(format)
    };
    read().map_err(|fault| match fault {
        Fault::Io(error) if error.raw_os_error().is_none() => Fault::Io(io::Error::other(format!(
            "the gzip is damaged, or other bytes follow it ({error}); gunzip may unpack it"
        ))),
        other => other,
    })
}

/// Reads anything but a zip.
fn read_file(input: &mut dyn Read, mut draft: Draft) -> Outcome<Loaded> {
    let (start, mut input) = sample(input)?;
    let format = if start.starts_with(b"\x1f\x8b") {
        read_gzip(&mut input, &mut draft)?
    } else {
        read_unpacked(&mut input, &mut draft)?
    };
    if draft.alive.is_some() && !matches!(format, "txt" | "cells") {
        draft
            .warnings
            .push(format!("--alive is for grids, and does nothing to this {format} file"));
    }
    draft.finish(format)
}

fn read_unpacked(input: &mut dyn Read, draft: &mut Draft) -> Outcome<&'static str> {
    let (start, mut input) = sample(input)?;
    if snapshot::is_one(&start) {
        snapshot::read(&mut input, draft).map(|()| "agar")
    } else if start.starts_with(npy::MAGIC) {
        npy::read(&mut input, draft).map(|()| "npy")
    } else if start.starts_with(png::MAGIC) {
        png::read(&mut input, draft).map(|()| "png")
    } else if gif::is_one(&start) {
        gif::read(&mut input, draft).map(|()| "gif")
    } else if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
        Err(Fault::new(format!("this file is {what}")))
    } else {
        read_any_text(&mut Text::new(&mut input), draft)
    }
}

fn read_any_text(text: &mut Text, draft: &mut Draft) -> Outcome<&'static str> {
    if text.ahead(32)?.iter().take(32).any(|&byte| byte == 0) {
        return Err(Fault::new(format!(
            "this file is damaged or of an unknown kind; agar reads {FORMATS}. Text must be UTF-8, \
             or UTF-16 with a byte-order mark"
        )));
    }
    if draft.path.is_some_and(find::is_wgsl) || rule_file::starts(text)? {
        return rule_file::read(text, draft).map(|()| "rule");
    }
    read_text(text, draft).map_err(|fault| fault.at(text.place()))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Grid text that starts with so many lines of its size.
    Sized(usize),
    /// Grid text or plaintext: rows of cells with nothing to announce them.
    Rows,
    Rle,
    /// RLE that has no header.
    Runs,
    Life105,
    Life106,
    /// Life 1.06 with no header. The cells come after this many lines that give their number.
    Coordinates(usize),
    /// A list of rows or of coordinates, in brackets.
    Nested,
    Macrocell,
    MCell,
    Apgcode,
}

/// What ends the lines above a pattern.
enum Start {
    Pattern(Kind),
    /// The same, after so many characters of something else.
    Within(Kind, usize),
    Wrapping(Opening),
}

/// Passes over all that is above the pattern, and gives the lines of it that are not blank.
fn find_pattern(text: &mut Text, draft: &mut Draft) -> Outcome<(Kind, Vec<Line>)> {
    const MOST_WRAPPINGS: usize = 3;
    let (mut above, mut wrappings) = (Vec::new(), 0);
    loop {
        let head = text.ahead(MAX_LINE)?;
        if head.is_empty() {
            return Err(Fault::new(format!(
                "found no pattern; agar reads {FORMATS}. A grid of other marks than . and X may \
                 need --alive"
            )));
        }
        let (start, lines) = classify(head, draft.alive, wrappings < MOST_WRAPPINGS);
        for _ in 0..lines {
            above.extend(Some(text.comment()?).filter(|line| !line.text.is_empty()));
        }
        match start {
            None => {}
            Some(Start::Pattern(kind)) => return Ok((kind, above)),
            Some(Start::Within(kind, column)) => {
                text.skip_characters(column)?;
                return Ok((kind, above));
            }
            Some(Start::Wrapping(opening)) => {
                text.skip_characters(opening.end)?;
                wrapping::close(text, draft, &opening)?;
                wrappings += 1;
            }
        }
    }
}

fn read_text(text: &mut Text, draft: &mut Draft) -> Outcome<&'static str> {
    let (kind, mut above) = find_pattern(text, draft)?;
    let is_announced = above.iter().any(|line| line.text.starts_with('!'));
    let is_grid = matches!(kind, Kind::Sized(_) | Kind::Rows | Kind::Coordinates(_) | Kind::Nested);
    let is_life_105 = kind == Kind::Rows && above.iter().any(life::is_directive);
    let rule_line = above.iter().rposition(|line| rule_in(line).is_some());
    let rule_line = rule_line.filter(|_| is_grid && !is_life_105).map(|at| above.remove(at));
    let is_plaintext = kind == Kind::Rows && is_announced && !is_life_105;
    let corner = if is_plaintext { plaintext::take_place(&mut above, draft)? } else { None };

    let is_plain = |line: &&Line| !line.text.starts_with(['#', '!']);
    let titles = above.iter().filter(is_plain).count();
    // With no header to confirm it, a title might be cells in some other notation.
    let confirmed = !matches!(kind, Kind::Rows | Kind::Runs | Kind::Apgcode);
    let has_a_bad_pair = matches!(kind, Kind::Coordinates(_))
        && above.iter().filter(is_plain).any(|line| line.text.contains(char::is_numeric));
    if has_a_bad_pair || titles > if confirmed { MAX_TITLE_LINES } else { 0 } {
        let (start, _) = text.place();
        draft
            .warnings
            .push(format!("the text above line {start} is taken as a title, not as cells"));
    }
    if is_life_105 {
        return life::read_105(text, draft, &above).map(|()| "life105");
    }
    if !matches!(kind, Kind::Rle | Kind::Runs | Kind::Life105) {
        for line in &above {
            notes::take(&mut draft.notes, line);
        }
    }
    let format = match kind {
        Kind::Sized(lines) => {
            let size = grid::read_size(text, lines)?;
            grid::read(text, draft, Some(size), is_announced)
        }
        Kind::Rows => grid::read(text, draft, None, is_announced),
        Kind::Rle | Kind::Runs => rle::read(text, draft, &above).map(|()| "rle"),
        Kind::Life105 => {
            text.line()?;
            life::read_105(text, draft, &above).map(|()| "life105")
        }
        Kind::Life106 => {
            text.line()?;
            life::read_106(text, draft, false).map(|_| "life106")
        }
        Kind::Coordinates(lines) => {
            coordinates::read(text, draft, lines, above.last()).map(|()| "life106")
        }
        Kind::Nested => read_nested(text, draft),
        Kind::Macrocell => macrocell::read(text, draft).map(|()| "mc"),
        Kind::MCell => mcell::read(text, draft).map(|()| "mcl"),
        Kind::Apgcode => apgcode::read(text, draft).map(|()| "apgcode"),
    }?;
    if let Some(corner) = corner {
        draft.shift = draft.shift + corner.offset();
        draft.placed = true;
    }
    if let Some((line, field)) = rule_line.as_ref().and_then(|line| Some((line, rule_in(line)?))) {
        let own_bounds = draft.topology;
        rule_field::read(draft, line, field)?;
        if draft.topology != own_bounds {
            draft.centre();
        }
    }
    Ok(format)
}

fn read_nested(text: &mut Text, draft: &mut Draft) -> Outcome<&'static str> {
    let table = nested::as_table(text, draft)?;
    let first: Vec<String> = lines::whole_lines(&table, usize::MAX).take(ENOUGH).collect();
    let first: Vec<&str> = first.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
    let are_coordinates = draft.alive.is_none() && lines::are_coordinates(&first);
    let mut table = &table[..];
    let mut table = Text::new(&mut table);
    let format = if are_coordinates {
        draft.warnings.push("each pair is taken as the x, y coordinates of a live cell".into());
        life::read_106(&mut table, draft, false).map(|_| "life106")
    } else {
        grid::read(&mut table, draft, None, false)
    };
    format.map_err(nested::in_the_list)
}

/// The rule in a line such as `!Rule: B36/S23` or `# rule = HighLife (B36/S23)`. With a space after
/// the `!` it is a comment, which is how agar writes one.
fn rule_in(line: &Line) -> Option<&str> {
    let text = line.text.as_str();
    let bare = text.strip_prefix('!').unwrap_or(text.trim_start_matches(['#', ' ']));
    let field = after(bare, "rule")?.trim_start().strip_prefix([':', '='])?;
    Some(field.split('(').next()?.trim().trim_end_matches([',', ';']))
}

/// What starts in `head`, if anything does, and the number of lines above it.
fn classify(head: &[u8], alive: Option<&Alive>, may_be_wrapped: bool) -> (Option<Start>, usize) {
    let all: Vec<String> = lines::whole_lines(head, MAX_LINE).collect();
    let numbered = all.iter().map(|line| trim(line)).enumerate();
    let (numbers, filled): (Vec<usize>, Vec<&str>) =
        numbered.filter(|(_, line)| !line.is_empty()).unzip();
    // The first line that is a row unless something below it says otherwise.
    let mut first_row = None;
    for (index, (&number, &line)) in numbers.iter().zip(&filled).enumerate() {
        let is_comment = line.starts_with(['#', '!']);
        if may_be_wrapped
            && !is_comment
            && let Some(it) = wrapping::opening_in(&all[number])
        {
            return (Some(Start::Wrapping(it)), number);
        }
        if let Some(column) = nested::start_in(&all[number..]) {
            return (Some(Start::Within(Kind::Nested, column)), number);
        }
        if let Some(kind) = announced_by(&filled[index..], alive) {
            return (Some(Start::Pattern(kind)), number);
        }
        if !is_comment && let Some(column) = rle::header_within(&all[number]) {
            return (Some(Start::Within(Kind::Rle, column)), number);
        }
        if lines::is_prose(line, alive) {
            // A spreadsheet may have empty rows above its title.
            first_row = first_row.filter(|&row: &usize| !lines::is_empty_row(trim(&all[row])));
        } else {
            first_row.get_or_insert(number);
            // A row of #, * or - alone may be a comment, or the frame around a title.
            let may_be_frame =
                line.starts_with(['#', '*']) || line.chars().all(|c| "-_ ".contains(c));
            if lines::is_row(line, alive) && !may_be_frame && !lines::is_empty_row(line) {
                break;
            }
        }
    }
    let Some(row) = first_row else { return (None, all.len()) };
    // Where tabs part the fields, an empty row looks blank.
    let tabs = "\t".repeat(all[row].matches('\t').count());
    let empty_rows = all[..row].iter().rev().take_while(|line| tabs.len() > 1 && **line == tabs);
    (Some(Start::Pattern(Kind::Rows)), row - empty_rows.count())
}

/// The kind of pattern that the first of `lines` is the start of. None of them is blank.
fn announced_by(lines: &[&str], alive: Option<&Alive>) -> Option<Kind> {
    let line = lines[0];
    let data = || -> Vec<&str> {
        lines
            .iter()
            .take(ENOUGH)
            .copied()
            .filter(|line| !line.starts_with('#') && !lines::is_empty_row(line))
            .collect()
    };
    if let Some(version) = after(line, "#Life").map(str::trim_start)
        && version.starts_with("1.0")
    {
        let lists_cells = version.starts_with("1.06") || life::lists_cells(&lines[1..]);
        Some(if lists_cells { Kind::Life106 } else { Kind::Life105 })
    } else if after(line, "#MCell").is_some() {
        Some(Kind::MCell)
    } else if after(line, "[M2]").is_some() {
        Some(Kind::Macrocell)
    } else if alive.is_none() && lines::pair(line).is_some() && lines::are_coordinates(&data()) {
        Some(Kind::Coordinates(0))
    } else if alive.is_none()
        && line.starts_with(|c: char| c.is_ascii_digit())
        && let count @ 1.. = coordinates::counting_lines(&data())
    {
        Some(Kind::Coordinates(count))
    } else if let count @ 1.. = lines::size_lines(lines) {
        Some(Kind::Sized(count))
    } else if apgcode::is_one(line) {
        Some(Kind::Apgcode)
    } else if rle::is_header(line) {
        Some(Kind::Rle)
    } else {
        (rle::is_body(line) && !lines::is_row(line, alive)).then_some(Kind::Runs)
    }
}
