//! Finds a file's format from its content, and hands it to that format's reader.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::draft::{Draft, Loaded};
use super::fault::{Fault, Outcome};
use super::limits::MAX_LINE;
use super::text::{Encoding, Line, Text, after, decode, trim};
use super::{
    apgcode, grid, life, macrocell, mcell, notes, npy, plaintext, png, rle, rows, rule_file,
    snapshot,
};

const FORMATS: &str = "grid text, RLE, plaintext, Life 1.05 and 1.06, Macrocell, MCell, apgcodes, \
                       PNG, npy and snapshots";

/// Files that people may try, by their first bytes.
const FOREIGN: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a zip archive (or an npz); unpack it first"),
    (b"\x1f\x8b", "gzipped twice; unpack it first"),
    (b"GIF87a", "a GIF picture; save it as PNG"),
    (b"GIF89a", "a GIF picture; save it as PNG"),
    (b"\xff\xd8\xff", "a JPEG picture; save it as PNG"),
    (b"{\\rtf", "rich text; save it as plain text"),
];

/// How far past the pattern a gzip is read to reach its checksum.
const MAX_TAIL: u64 = 16 << 20;

/// More text than this above a pattern is some other document, which happens to quote one.
const MAX_TITLE_LINES: usize = 3;

/// The first bytes of `input`, and a reader that gives them again.
fn sample(input: &mut dyn Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    input.take(32).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}

/// The members of a gzip file, one after another. Zeros may follow them, as on a tape.
struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let length @ 1.. = member.read(buffer)? {
                return Ok(length);
            }
            let mut skipped = 0;
            while skipped < MAX_TAIL && member.get_mut().fill_buf()?.first() == Some(&0) {
                member.get_mut().consume(1);
                skipped += 1;
            }
            let goes_on = !member.get_mut().fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| goes_on).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

pub fn read(input: &mut dyn Read, mut draft: Draft) -> Outcome<Loaded> {
    let (start, mut input) = sample(input)?;
    let format = if start.starts_with(b"\x1f\x8b") {
        let mut unpacked = Gunzip(Some(GzDecoder::new(BufReader::new(input))));
        let format = read_unpacked(&mut unpacked, &mut draft)?;
        io::copy(&mut unpacked.take(MAX_TAIL), &mut io::sink())?;
        format
    } else {
        read_unpacked(&mut input, &mut draft)?
    };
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
    } else if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
        Err(Fault::new(format!("this file is {what}")))
    } else if let Some(encoding) = Encoding::of(&start) {
        let mut text = Text::new(&mut input, encoding)?;
        if rule_file::starts(&mut text)? {
            return rule_file::read(&mut text, draft).map(|()| "rule");
        }
        read_text(&mut text, draft).map_err(|fault| fault.at(text.place()))
    } else {
        Err(Fault::new(format!("this file is damaged or of an unknown kind; agar reads {FORMATS}")))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Grid text that starts with its size.
    Sized,
    /// Grid text or plaintext: rows of cells with nothing to announce them.
    Rows,
    Rle,
    /// RLE that has no header.
    Runs,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
}

fn read_text(text: &mut Text, draft: &mut Draft) -> Outcome<&'static str> {
    let mut above: Vec<Line> = Vec::new();
    let kind = loop {
        let head = text.ahead(MAX_LINE)?;
        if head.is_empty() {
            return Err(Fault::new(format!("found no pattern; agar reads {FORMATS}")));
        }
        let (kind, lines) = classify(head);
        for _ in 0..lines {
            above.extend(Some(text.comment()?).filter(|line| !line.text.is_empty()));
        }
        if let Some(kind) = kind {
            break kind;
        }
    };
    let is_plain = |line: &&Line| !line.text.starts_with(['#', '!']);
    let titles = above.iter().filter(is_plain).count();
    // With no header to confirm it, a title might be cells in some other notation.
    let confirmed = !matches!(kind, Kind::Rows | Kind::Runs | Kind::Apgcode);
    if titles > if confirmed { MAX_TITLE_LINES } else { 0 } {
        let (start, _) = text.place();
        draft
            .warnings
            .push(format!("the text above line {start} is taken as a title, not as cells"));
    }
    if kind == Kind::Rows && above.iter().any(life::is_directive) {
        return life::read_105(text, draft, &above).map(|()| "life105");
    }
    if !matches!(kind, Kind::Rle | Kind::Runs | Kind::Life105) {
        for line in &above {
            notes::take(&mut draft.notes, line);
        }
    }
    match kind {
        Kind::Sized => grid::read_sized(text, draft).map(|()| "txt"),
        Kind::Rows => {
            let commented = above.iter().any(|line| line.text.starts_with('!'));
            if commented || plaintext::has_its_symbols(text.ahead(MAX_LINE)?) {
                plaintext::read(text, draft).map(|()| "cells")
            } else {
                grid::read(text, draft, None).map(|()| "txt")
            }
        }
        Kind::Rle | Kind::Runs => rle::read(text, draft, &above).map(|()| "rle"),
        Kind::Life105 => {
            text.line()?;
            life::read_105(text, draft, &above).map(|()| "life105")
        }
        Kind::Life106 => life::read_106(text, draft).map(|()| "life106"),
        Kind::Macrocell => macrocell::read(text, draft).map(|()| "mc"),
        Kind::MCell => mcell::read(text, draft).map(|()| "mcl"),
        Kind::Apgcode => apgcode::read(text, draft).map(|()| "apgcode"),
    }
}

/// The kind of pattern in `head`, if one starts there, and the number of lines above it.
fn classify(head: &[u8]) -> (Option<Kind>, usize) {
    let whole_lines = match head.iter().rposition(|&byte| byte == b'\n') {
        Some(end) if head.len() >= MAX_LINE => &head[..end],
        _ => head,
    };
    let mut lines = whole_lines.split(|&byte| byte == b'\n').map(decode);
    // The first line that is a row unless something below it says otherwise.
    let mut first_row = None;
    let mut count = 0;
    while let Some(line) = lines.next() {
        let line = trim(&line);
        if !line.is_empty() {
            let below = || lines.clone().find(|line| !trim(line).is_empty());
            if let Some(kind) = announced_by(line, below) {
                return (Some(kind), count);
            }
            if !line.starts_with('!') && !is_prose(line) {
                first_row.get_or_insert(count);
                // A row of # or * alone may be a comment, or the frame around a title.
                if rows::is_row(line) && !line.starts_with(['#', '*']) {
                    break;
                }
            }
        }
        count += 1;
    }
    first_row.map_or((None, count), |row| (Some(Kind::Rows), row))
}

/// The kind of pattern that `line` is the start of. `below` gives the next line that is not blank.
fn announced_by(line: &str, below: impl FnOnce() -> Option<String>) -> Option<Kind> {
    if let Some(version) = after(line, "#Life").map(str::trim_start)
        && version.starts_with("1.0")
    {
        Some(if version.starts_with("1.06") { Kind::Life106 } else { Kind::Life105 })
    } else if after(line, "#MCell").is_some() {
        Some(Kind::MCell)
    } else if after(line, "[M2]").is_some() {
        Some(Kind::Macrocell)
    } else if let Some(sides) = grid::size_line(line) {
        // "1 0" is a row of two cells, and so is "1 1" unless one cell follows it.
        let is_row = sides.iter().all(|side| matches!(*side, "0" | "1"))
            && below().is_none_or(|row| trim(&row).len() > 1 && row.contains(['0', '1']));
        (!is_row).then_some(Kind::Sized)
    } else if apgcode::is_one(line) {
        Some(Kind::Apgcode)
    } else if rle::is_header(line) {
        Some(Kind::Rle)
    } else {
        (rle::is_body(line) && !rows::is_row(line)).then_some(Kind::Runs)
    }
}

/// Whether `line` is a title or a comment, rather than a row with a slip in it.
fn is_prose(line: &str) -> bool {
    let others = || line.chars().filter(|&c| !c.is_whitespace() && !rows::is_cell(c));
    let cells = line.chars().filter(|&c| rows::is_cell(c)).count();
    let tagged = matches!(line.as_bytes(), [b'#', tag, ..] if b"CcDNnPRr".contains(tag));
    let signed = after(line, "#O ").is_some() && others().next().is_some();
    tagged || signed || others().any(char::is_alphabetic) && 3 * others().count() > cells
}
