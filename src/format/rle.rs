//! RLE, with Golly's extensions for the position, the generation and bounds.

use std::io::Write;

use super::draft::{Draft, generation, position};
use super::extract::Extract;
use super::fault::Outcome;
use super::limits::MAX_LINE;
use super::runs::{Decoder, Dialect};
use super::text::{Line, Text, after, decode};
use super::{notes, rule_field, rule_file, run_encoder};
use crate::space::{Axis, FAR, MAX_SIDE, Offset, Point, Topology};

/// What follows `key =` at the start of `text`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(after(text, key)?.trim_start().strip_prefix('=')?.trim_start())
}

/// Whether `line` is a header, or one with a slip in it.
pub fn is_header(line: &str) -> bool {
    ["x", "y"].iter().any(|key| value_of(line, key).is_some())
        || after(line, "x ").is_some_and(|rest| rest.contains('='))
}

/// The rule may have a line of its own. Alone, that could be the title of any format.
fn is_part_of_header(line: &str) -> bool {
    is_header(line) || value_of(line, "rule").is_some()
}

/// Whether `line` is RLE's cells, even with a slip in them, rather than a title.
pub fn is_body(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or_default();
    let symbols = || runs.bytes().filter(|byte| !b"0123456789 \t".contains(byte));
    let is_symbol = |byte: &u8| matches!(byte, b'$' | b'.' | b'b' | b'o'..=b'y' | b'A'..=b'X');
    let slips = symbols().filter(|byte| !is_symbol(byte)).count();
    let is_one_row = runs.contains(|c: char| c.is_ascii_digit() || c == '.')
        && !runs.contains(' ')
        && runs.len() < line.len();
    symbols().next().is_some()
        && !runs.starts_with('#')
        && (symbols().all(|byte| b"bo".contains(&byte))
            || runs.contains('$') && 4 * slips < runs.len() && !runs.contains(" $")
            || slips == 0 && (runs.contains('$') || is_one_row))
}

/// Reads from the header, or the first cells if there is none. `above` are the lines before that.
pub fn read(text: &mut Text, draft: &mut Draft, above: &[Line]) -> Outcome {
    // Some programs put comments below the header.
    let mut lines = Vec::new();
    while text.skip_space()? == Some(b'#') || starts_header(text)? {
        lines.push(text.comment()?);
    }
    let mut preamble = Preamble::default();
    for line in above.iter().chain(&lines) {
        if is_part_of_header(&line.text) {
            preamble.take_header(line)?;
        } else {
            preamble.take_comment(line, draft)?;
        }
    }
    let mut late_rule = None;
    if let Some((line, field)) = preamble.rule {
        late_rule =
            rule_field::read_before_cells(text, draft, line, field)?.then_some((line, field));
    }

    let dialect =
        if late_rule.is_some() { Dialect::Rle } else { dialect(text.ahead(MAX_LINE)?, draft) };
    let mut decoder = Decoder::new(dialect, draft.topology);
    let closed = loop {
        match decoder.read(text, &mut draft.buffer)? {
            Some(b'#') => notes::take(&mut draft.notes, &text.comment()?),
            end => break end.is_some(),
        }
    };
    if let Some((line, field)) = late_rule {
        rule_field::read_after_cells(text, draft, line, field)?;
    }
    let [_, height] = preamble.size;
    if !closed && u128::from(decoder.rows()) < height {
        draft.warnings.push(format!(
            "the file may be cut short: it ends without a ! after {} of {height} rows",
            decoder.rows()
        ));
    }
    preamble.place(draft);
    Ok(())
}

fn starts_header(text: &mut Text) -> Outcome<bool> {
    let ahead = text.ahead(64)?;
    let start = ahead[..ahead.len().min(64)].split(|&byte| byte == b'\n').next();
    Ok(is_part_of_header(&decode(start.unwrap_or_default())))
}

fn dialect(body: &[u8], draft: &Draft) -> Dialect {
    if draft.own_rule().is_some_and(|rule| rule.states() > 2) {
        return Dialect::Rle;
    }
    let letters = || {
        body.iter().take_while(|&&b| b != b'!').filter(|b| b.is_ascii_alphabetic() || **b == b'.')
    };
    let may_have_states =
        draft.own_rule().is_none() && draft.chosen.is_some_and(|r| r.states() > 2);
    let has_capitals = letters().all(|b| b"BObo".contains(b)) && letters().any(|&b| b == b'O');
    if has_capitals && !may_have_states { Dialect::Capitals } else { Dialect::TwoStates }
}

/// What the lines above the cells say about where they go, and their rule.
#[derive(Default)]
struct Preamble<'a> {
    /// The header's x and y, which are often wrong; 0 where it has none.
    size: [u128; 2],
    position: Option<Point>,
    /// The last one given, and its line.
    rule: Option<(&'a Line, &'a str)>,
}

impl<'a> Preamble<'a> {
    fn take_comment(&mut self, line: &'a Line, draft: &mut Draft) -> Outcome {
        let corner = line.tagged("#P").or(line.tagged("#R"));
        if let Some(pairs) = line.tagged("#CXRLE") {
            for (at, _) in pairs.match_indices(['P', 'p', 'G', 'g']) {
                let value = |key: &str| {
                    let rest = value_of(&pairs[at..], key)?;
                    let next_key =
                        rest.match_indices(char::is_whitespace).map(|(at, _)| at).find(|&at| {
                            rest[at..].chars().nth(1).is_some_and(|c| c.is_ascii_alphabetic())
                        });
                    Some(&rest[..next_key.unwrap_or(rest.len())])
                };
                if let Some(corner) = value("Pos") {
                    self.position = Some(position(line, corner)?);
                } else if let Some(number) = value("Gen") {
                    draft.generation = generation(line, number)?;
                }
            }
        } else if let Some(corner) = corner.filter(|part| is_pair(part)) {
            self.position = Some(position(line, corner)?);
        } else if let Some(field) = line.tagged("#r") {
            self.rule = Some((line, field));
        } else {
            notes::take(&mut draft.notes, line);
        }
        Ok(())
    }

    fn take_header(&mut self, line: &'a Line) -> Outcome {
        let mut rest = line.text.as_str();
        while !rest.is_empty() {
            if let Some(field) = value_of(rest, "rule") {
                // The field has commas of its own, so it reaches to the line's end.
                self.rule = Some((line, field.trim_end_matches([',', ';'])));
                break;
            }
            let (axis, value) = (["x", "y"].iter().enumerate())
                .find_map(|(axis, key)| Some((axis, value_of(rest, key)?)))
                .ok_or_else(|| line.expected(rest, "x =, y = or rule ="))?;
            let is_gap = |c: char| c == ',' || c == ';' || c.is_whitespace();
            let (number, tail) = value.split_at(value.find(is_gap).unwrap_or(value.len()));
            self.size[axis] = line.parse(number, "a number of cells")?;
            rest = tail.trim_start_matches(is_gap);
        }
        Ok(())
    }

    /// Puts the cells where Golly does.
    fn place(&self, draft: &mut Draft) {
        let bounds = Axis::BOTH.map(|axis| draft.topology.side(axis).map(u128::from));
        draft.placed = self.position.is_some() || bounds == self.size.map(Some);
        if let Some(position) = self.position {
            draft.shift = position.offset();
        } else if draft.topology != Topology::Plane {
            let side = |axis: Axis| {
                let bound = draft.topology.side(axis);
                if self.size.contains(&0) {
                    return bound.map_or(0, i64::from);
                }
                let longest = if bound.is_some() { MAX_SIDE.into() } else { 2 * FAR };
                axis.pick(self.size[0], self.size[1]).min(longest as u128) as i64
            };
            draft.shift = Offset::from_fn(|axis| -(side(axis) / 2));
            if !draft.fits() {
                draft.centre();
                draft.warnings.push("the header's x and y are wrong; the cells are centred".into());
            }
        }
    }
}

/// Whether `text` is two numbers. `#R` gives a position in some files and a rule in others.
fn is_pair(text: &str) -> bool {
    text.contains([' ', '\t', ',']) && text.bytes().all(|byte| b"0123456789+-, \t".contains(&byte))
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    let (header, rect) = (extract.header, extract.rect);
    let Point { x, y } = extract.golly_corner();
    if header.generation != 0 {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
    } else if [x, y] != [0, 0] || header.world.topology != Topology::Plane {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    notes::write(out, &header.notes, &notes::HASH)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {}",
        rect.width(),
        rect.height(),
        rule_field::print(header)
    )?;
    run_encoder::write(out, extract)?;
    rule_file::write_carried(out, header)
}
