//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells.

use super::draft::Draft;
use super::fault::Outcome;
use super::rule_field;
use super::text::Text;

const STRIP: i64 = 5;

/// Whether `line` is an apgcode, including those that only classify an object.
pub fn is_one(line: &str) -> bool {
    let Some((prefix, _)) = line.split_once('_') else { return false };
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
    let numbered = kind.len() < prefix.len();
    matches!((kind.as_str(), numbered), ("xs" | "xp" | "xq" | "yl", true) | ("ov" | "zz", false))
}

/// Reads a code, which may end in `/` and a rule as it does in Catagolue's addresses.
pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    let line = text.line()?;
    let (code, rule) = line.text.split_once('/').unwrap_or((&line.text, ""));
    rule_field::read(draft, &line, rule)?;
    let strips = match code.split_once('_') {
        Some((_, strips)) if code.starts_with(['x', 'X']) && !strips.is_empty() => strips,
        _ => return Err(line.fault(code, "this apgcode does not spell out any cells")),
    };
    let (mut x, mut top) = (0, 0);
    let mut digits = strips.char_indices().map(|(at, c)| (&strips[at..], c.to_digit(36)));
    while let Some((rest, digit)) = digits.next() {
        match digit {
            Some(column @ 0..32) => {
                for row in 0..STRIP {
                    draft.canvas.stamp(x, top + row, 0, u64::from(column >> row & 1))?;
                }
                x += 1;
            }
            Some(32) => x += 2,
            Some(33) => x += 3,
            Some(34) => match digits.next() {
                Some((_, Some(blanks))) => x += 4 + i64::from(blanks),
                _ => return Err(line.expected(&rest[1..], "a digit or a letter after y")),
            },
            Some(_) => (x, top) = (0, top + STRIP),
            None if rest.starts_with('_') => {
                return Err(line.fault(rest, "apgcodes of several states are not supported"));
            }
            None => return Err(line.expected(rest, "a digit or a letter")),
        }
    }
    draft.notes.name.get_or_insert(code.to_ascii_lowercase());
    match text.skip_space()? {
        Some(_) => Err(text.expected("nothing after the apgcode")),
        None => Ok(()),
    }
}
