//! RLE, with Golly's extensions for the position, the generation and bounds.

use std::io::Write;
use std::path::Path;

use super::rule_field::Pending;
use super::{rule_field, rule_file, run_encoder, sequel};
use crate::format::fault::{Outcome, quoted};
use crate::format::reading::draft::{Draft, generation, position};
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::notes;
use crate::format::reading::runs::{Decoder, Dialect};
use crate::format::reading::text::{Line, Text, after, decode};
use crate::format::writing::extract::Extract;
use crate::rule::Rule;
use crate::space::{Axis, B0Reading, FAR, MAX_SIDE, Offset, Point, Topology};

/// What follows `key =` at the start of `text`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(after(text, key)?.trim_start().strip_prefix('=')?.trim_start())
}

/// The word at the start of `text`, and what follows the `=` after it.
fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let key = &text[..text.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?];
    Some((key, value_of(text, key).filter(|_| !key.is_empty())?))
}

fn starts_a_key(text: &str) -> bool {
    key_and_value(text).is_some()
}

/// Whether a header's unknown `key` may be a slip for `rule`.
fn may_be_a_lost_rule(key: &str, value: &str) -> bool {
    let value = value.trim_end_matches([',', ';', ' ']);
    let is_a_rule = |text: &str| Rule::spelt(Rule::split_suffix(text).0).is_ok();
    let is_a_number = value.parse::<f64>().is_ok();
    let has_a_rule = is_a_rule(value) || value.split([' ', ',']).take(8).any(is_a_rule);
    !is_a_number && (key.starts_with(['r', 'R']) || has_a_rule)
}

/// Whether `line` is a header, or one with a slip in it.
pub fn is_header(line: &str) -> bool {
    ["x", "y"].iter().any(|key| value_of(line, key).is_some())
        || after(line, "x ").is_some_and(|rest| rest.contains('='))
}

/// How many characters stand before a header that starts within `line`, as after `Code:`.
pub fn header_within(line: &str) -> Option<usize> {
    let is_one = |rest: &str| {
        let after_x = value_of(rest, "x")?.trim_start_matches(|c: char| c.is_ascii_digit());
        value_of(after_x.trim_start_matches([',', ' ']), "y").map(drop)
    };
    line.char_indices().position(|(at, _)| is_one(&line[at..]).is_some())
}

/// Where the cells start in a header's `line`, if its line break was lost on the way.
fn cells_within(line: &[u8]) -> Option<usize> {
    let is_symbol =
        |byte: &u8| matches!(byte, b'$' | b'.' | b'b' | b'0'..=b'9' | b'o'..=b'y' | b'A'..=b'X');
    let runs = line.split(|&byte| byte == b'!').next()?;
    if runs.len() == line.len() && !runs.contains(&b'$') {
        return None;
    }
    // A rule may have spaces, and words that are made of the same letters.
    let mut start = runs.iter().rposition(|byte| !is_symbol(byte) && *byte != b' ')? + 1;
    for (index, word) in runs[start..].split(|&byte| byte == b' ').enumerate() {
        let is_plain = word.iter().all(|byte| b"0123456789bo.".contains(byte))
            && !word.iter().all(u8::is_ascii_digit);
        let is_last = start + word.len() == runs.len();
        if index > 0 && (is_plain || is_last || word.contains(&b'$') || word.len() > 20) {
            return Some(start);
        }
        start += word.len() + 1;
    }
    None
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
    draft.b0 = B0Reading::Background;
    // Some programs put comments below the header.
    let mut lines = Vec::new();
    while text.skip_space()? == Some(b'#') || starts_header(text)? {
        let line = text.peek_line(MAX_LINE)?;
        if let Some(length) = cells_within(line).filter(|_| !line.starts_with(b"#")) {
            lines.push(text.part_of_line(length));
            break;
        }
        lines.push(text.comment()?);
    }
    let mut preamble = Preamble::default();
    for line in above.iter().chain(&lines) {
        if is_part_of_header(&line.text) {
            preamble.take_header(line, draft)?;
        } else {
            preamble.take_comment(line, draft)?;
        }
    }
    let pending = match preamble.rule {
        Some((line, field)) => rule_field::read_before_cells(text, draft, line, field)?,
        None => Pending::Nothing,
    };

    let dialect =
        if pending == Pending::Rule { Dialect::Rle } else { dialect(text.ahead(MAX_LINE)?, draft) };
    let mut decoder = Decoder::new(dialect, draft.topology);
    let closed = loop {
        match decoder.read(text, &mut draft.buffer)? {
            Some(b'#') => notes::take(&mut draft.notes, &text.comment()?),
            end => break end.is_some(),
        }
    };
    if closed {
        text.advance(1);
        read_sequel(text, draft)?;
    }
    if let Some((line, field)) = preamble.rule {
        rule_field::read_after_cells(text, draft, line, field, pending)?;
    }
    let [_, height] = preamble.size;
    if !closed && u128::from(decoder.rows()) < height {
        draft.warnings.push(format!(
            "the file may be cut short: it ends without a ! after {} of {height} rows",
            decoder.rows()
        ));
    }
    warn_of_scripts(draft);
    preamble.place(draft);
    Ok(())
}

/// Keeps the comments after the `!`, and counts the patterns there.
fn read_sequel(text: &mut Text, draft: &mut Draft) -> Outcome {
    let mut is_in_one = false;
    let starts_one = |line: &str| {
        if line.starts_with('#') {
            return false;
        }
        let has_cells = line.contains(['$', '!']) && is_body(line);
        let starts = header_within(line).is_some() || has_cells && !is_in_one;
        is_in_one = (is_in_one || starts) && !line.contains('!');
        starts
    };
    sequel::read(text, draft, starts_one).map(drop)
}

/// LifeViewer runs commands between `[[` and `]]` in comments, and some of them change cells.
fn warn_of_scripts(draft: &mut Draft) {
    let mut is_in_a_script = false;
    for word in draft.notes.comments.iter().flat_map(|comment| comment.split_whitespace()) {
        match word {
            "[[" | "]]" => is_in_a_script = word == "[[",
            "PASTE" | "RANDOMIZE" | "KILLGLIDERS" if is_in_a_script => {
                return draft.warnings.push(format!(
                    "LifeViewer's command {word} is not run, so the cells differ from what it shows"
                ));
            }
            _ => {}
        }
    }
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
        let corner = line.tagged_closely("#P").or(line.tagged_closely("#R"));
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
                } else if let Some(number) = value("Gen").filter(|it| it.starts_with('-')) {
                    line.parse::<i128>(number, "a generation number")?;
                    draft.warnings.push(format!("generation {number} is negative, and becomes 0"));
                } else if let Some(number) = value("Gen") {
                    draft.generation = generation(line, number)?;
                }
            }
        } else if let Some(corner) = corner.filter(|part| is_pair(part)) {
            self.position = Some(position(line, corner)?);
        } else if let Some(field) = line.tagged_closely("#r") {
            self.rule = Some((line, field));
        } else if !rule_field::take_literal_b0(draft, line) {
            notes::take(&mut draft.notes, line);
        }
        Ok(())
    }

    fn take_header(&mut self, line: &'a Line, draft: &mut Draft) -> Outcome {
        let is_gap = |c: char| c == ',' || c == ';' || c.is_whitespace();
        let mut rest = line.text.as_str();
        let has_a_rule = rest.char_indices().any(|(at, _)| value_of(&rest[at..], "rule").is_some());
        while !rest.is_empty() {
            if let Some(field) = value_of(rest, "rule") {
                // The field has commas of its own, so it reaches to the next key.
                let mut commas = field.match_indices(',').map(|(at, _)| at);
                let end = commas.find(|&at| starts_a_key(field[at + 1..].trim_start()));
                let (field, tail) = field.split_at(end.unwrap_or(field.len()));
                self.rule = Some((line, field.trim_end_matches([',', ';'])));
                rest = tail.trim_start_matches(is_gap);
                continue;
            }
            let not_a_key = || line.expected(rest, "x =, y = or rule =");
            let (key, value) = key_and_value(rest).ok_or_else(not_a_key)?;
            let axis = ["x", "y"].iter().position(|axis| key.eq_ignore_ascii_case(axis));
            let mut gaps =
                value.match_indices(is_gap).map(|(at, gap)| (at, &value[at + gap.len()..]));
            let end = gaps.find(|(_, next)| axis.is_some() || starts_a_key(next));
            let (value, tail) = value.split_at(end.map_or(value.len(), |(at, _)| at));
            if let Some(axis) = axis {
                let side: i128 = line.parse(value, "a number of cells")?;
                self.size[axis] = side.max(0).unsigned_abs();
            } else if may_be_a_lost_rule(key, value) && !has_a_rule {
                return Err(not_a_key());
            } else if value.contains(char::is_alphabetic) && !value.starts_with('#') {
                // Numbers are a view's place, speed or colour. Words may be about the board.
                let pair = quoted(&format!("{key} = {}", value.trim_end_matches(is_gap)));
                draft.warnings.push(format!("the header's {pair} is passed over"));
            }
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
            draft.keep_blocks_whole();
            if !draft.fits() {
                draft.centre();
                let warning = "the header's x and y are wrong; the cells are centred";
                draft.warnings.extend(draft.fits().then(|| warning.into()));
            }
        }
    }
}

/// Whether `text` is two numbers. `#R` gives a position in some files and a rule in others.
fn is_pair(text: &str) -> bool {
    text.contains([' ', '\t', ',']) && text.bytes().all(|byte| b"0123456789+-, \t".contains(&byte))
}

pub fn write(out: &mut dyn Write, extract: &Extract, path: Option<&Path>) -> Outcome {
    let (header, rect) = (extract.header, extract.rect);
    let Point { x, y } = extract.golly_corner();
    if header.generation != 0 {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
    } else if [x, y] != [0, 0] || header.world.topology != Topology::Plane {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    rule_field::write_literal_b0(out, header)?;
    notes::write(out, &header.notes, &notes::HASH)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {}",
        rect.width(),
        rect.height(),
        rule_field::print(header, path)
    )?;
    run_encoder::write(out, extract)?;
    rule_file::write_carried(out, header, path)
}
