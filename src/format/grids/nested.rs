//! A list of lists, as JSON, Python, NumPy and Mathematica print one: `[[0,1,0],[0,0,1]]`.

use crate::format::fault::{Fault, Outcome};
use crate::format::patterns::sequel;
use crate::format::reading::draft::Draft;
use crate::format::reading::text::{Text, after};

const MAX_BYTES: usize = 64 << 20;

fn is_opening(c: char) -> bool {
    matches!(c, '[' | '{' | '(')
}

/// If `lines` start with such a list, the number of characters before it, as in `grid = np.array(`.
pub fn start_in(lines: &[String]) -> Option<usize> {
    let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || "_.=( \t".contains(c);
    let before = lines.first()?.chars().take_while(|&c| is_in_a_name(c)).count();
    let text = lines.iter().take(64).flat_map(|line| line.chars().chain(['\n'])).skip(before);
    let mut signs = text.filter(|c| !c.is_whitespace());
    if !signs.next().is_some_and(|c| matches!(c, '[' | '{')) || !is_opening(signs.next()?) {
        return None;
    }
    // LifeViewer's scripts also start with two brackets, and then a word.
    let first: String = signs.take(8).take_while(|c| !",]})".contains(*c)).collect();
    let is_value = |word: &&str| after(&first, word).is_some();
    let is_word = ["true", "false", "null", "none", "nan", "inf"].iter().any(is_value);
    let is_cell = first.starts_with(|c: char| c.is_ascii_digit() || "-'\"[".contains(c));
    (is_cell || is_word).then_some(before)
}

/// Takes the list that starts here, and gives it as a table: a line for each inner list, with
/// commas between its fields.
pub fn as_table(text: &mut Text, draft: &mut Draft) -> Outcome<Vec<u8>> {
    let mut table = Vec::new();
    let (mut depth, mut is_after_a_gap) = (0, false);
    for _ in 0..MAX_BYTES {
        match (text.peek()?, depth) {
            (None, _) => return Err(text.expected("the end of the list")),
            (Some(b'[' | b'{' | b'('), 0 | 1) => depth += 1,
            (Some(b'[' | b'{' | b'('), _) => {
                return Err(text.expected("a cell, as a list of rows has two levels"));
            }
            (Some(b']' | b'}' | b')'), 2) => {
                table.push(b'\n');
                depth = 1;
            }
            (Some(b']' | b'}' | b')'), _) => {
                let is_another = |line: &str| start_in(&[line.into()]).is_some();
                text.skip_line(MAX_BYTES)?;
                sequel::read(text, draft, is_another)?;
                return Ok(table);
            }
            (Some(b',' | b' ' | b'\t' | b'\n'), _) => is_after_a_gap = true,
            (Some(b'"' | b'\''), 2) => {}
            (Some(byte), 2) => {
                if std::mem::take(&mut is_after_a_gap) && table.last().is_some_and(|&b| b != b'\n')
                {
                    table.push(b',');
                }
                table.push(byte);
            }
            (Some(_), _) => return Err(text.expected("a row in brackets")),
        }
        text.advance(1);
    }
    Err(Fault::new("the list is past the limit of 64 MiB; save it as npy or CSV"))
}

/// A fault in the table that [`as_table`] made, whose lines are not those of the file.
pub fn in_the_list(fault: Fault) -> Fault {
    match fault {
        Fault::Content(Some((row, _)), cause) => {
            Fault::new(format!("in row {row} of the list, {cause}"))
        }
        other => other,
    }
}
