//! What a line of text looks like: a row of cells, a size, a pair of coordinates, or words.

use super::marks::{ALIVE, Alive, DEAD, is_truth_value, number};
use super::text::{after, decode, trim};

/// What parts the fields of a table, in the order in which they are tried.
pub const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// The lines of `bytes`, without one that is cut short because `bytes` has reached its `limit`.
pub fn whole_lines(bytes: &[u8], limit: usize) -> impl Iterator<Item = String> + Clone {
    let whole = match bytes.iter().rposition(|&byte| byte == b'\n') {
        Some(end) if bytes.len() >= limit => &bytes[..end],
        _ => bytes,
    };
    whole.split(|&byte| byte == b'\n').map(decode)
}

pub fn is_cell(c: char) -> bool {
    DEAD.contains(c) || ALIVE.contains(c)
}

fn unquoted(field: &str) -> &str {
    trim(field).trim_matches('"')
}

/// A rough cut, for judging a line. The `csv` crate reads the real fields.
pub fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> + Clone {
    line.split(separator).map(unquoted)
}

fn separator_in(line: &str) -> Option<char> {
    SEPARATORS.into_iter().find(|&separator| trim(line).contains(separator))
}

/// How many cells `line` has if it is a row.
pub fn width(line: &str) -> usize {
    match separator_in(line) {
        Some(separator) => fields(line, separator).count(),
        None => line.chars().filter(|c| !c.is_whitespace()).count(),
    }
}

/// Whether `line` has only the usual marks, or else those that are `alive` and one more.
pub fn is_row(line: &str, alive: Option<&Alive>) -> bool {
    let separator = separator_in(line);
    let parts = || fields(line, separator.unwrap_or(' ')).filter(|field| !field.is_empty());
    let is_usual = |field: &str| {
        field.chars().all(is_cell) || number(field).is_some() || is_truth_value(field)
    };
    let (usual, all) = (parts().filter(|field| is_usual(field)).count(), parts().count());
    // A field such as `NaN` spoils a row, but does not make it a title.
    if line.chars().all(|c| is_cell(c) || c.is_whitespace())
        || (separator.is_some() || all > 1) && usual == all
        || separator.is_some() && 2 * usual > all
    {
        return true;
    }
    let Some(alive) = alive else { return false };
    let mut dead_fields = parts().filter(|field| !alive.has_field(field));
    let mut dead_characters =
        line.chars().filter(|&c| !c.is_whitespace() && !alive.has_character(c));
    all > 1 && dead_fields.next().is_none_or(|first| dead_fields.all(|it| it == first))
        || dead_characters.next().is_none_or(|first| dead_characters.all(|it| it == first))
}

/// Whether `line` starts with what a spreadsheet shows for a failed formula.
fn starts_with_an_error(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    line.split(SEPARATORS).next().is_some_and(|first: &str| ERRORS.contains(&unquoted(first)))
}

/// Whether `line` is a title or a comment, rather than a row with a slip in it.
pub fn is_prose(line: &str, alive: Option<&Alive>) -> bool {
    if starts_with_an_error(line) {
        return false;
    }
    let others = || line.chars().filter(|&c| !c.is_whitespace() && !is_cell(c));
    let cells = line.chars().filter(|&c| is_cell(c) && !matches!(c, '-' | '_')).count();
    let tagged = matches!(line.as_bytes(), [b'#', tag, ..] if b"CcDNnPRr".contains(tag));
    let signed = after(line, "#O ").is_some() && others().next().is_some();
    let has_words = others().any(char::is_alphabetic) && 3 * others().count() > cells;
    tagged || signed || line.starts_with('!') || has_words && !is_row(line, alive)
}

/// The same, where rows have begun. There a line of one or two odd letters is still a row.
pub fn is_remark(line: &str, alive: Option<&Alive>) -> bool {
    let mut letters: Vec<char> = line.chars().filter(|&c| c.is_alphabetic()).collect();
    letters.sort_unstable();
    letters.dedup();
    line.starts_with('!') || letters.len() > 2 && is_prose(line, alive)
}

/// Whether `line` is a table's row with nothing in it.
pub fn is_empty_row(line: &str) -> bool {
    line.chars().all(|c| SEPARATORS.contains(&c))
}

pub fn is_whole_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_binary(number: &str) -> bool {
    number.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

/// The rows and the columns, if `line` is a size such as `10 10`, `10x10` or `10,10`.
pub fn size_line(line: &str) -> Option<[&str; 2]> {
    // A spreadsheet pads each line to its widest.
    let unpadded = line.trim_end_matches([',', ';', '"']).trim_start_matches('"');
    let (rows, columns) = (unpadded.split_once(['x', 'X', '×', ',', ';']))
        .or_else(|| unpadded.split_once(char::is_whitespace))?;
    let sides = [unquoted(rows), unquoted(columns)];
    let is_row = sides.iter().all(|side| is_binary(side))
        && (sides.iter().any(|side| side.starts_with('0'))
            || sides == ["1"; 2] && unpadded != line);
    (!is_row && sides.iter().all(|side| side.parse::<u128>().is_ok())).then_some(sides)
}

/// How many of `lines`, which are not blank, give the size of the grid below them: one with both
/// sides, one for a square, or one for each side.
pub fn size_lines(lines: &[&str]) -> usize {
    let is_first_row = |line: &str| is_row(line, None) && size_line(line).is_none();
    // `10` may be a row of two cells, but not above a row of ten.
    let is_side = |side: &str, row: &str| {
        is_whole_number(side) && (!is_binary(side) || side != "1" && side.parse() == Ok(width(row)))
    };
    match *lines {
        [first, ref below @ ..] if size_line(first).is_some() => {
            // "1 1" is a row of two cells, unless one cell follows it.
            let is_row = size_line(first) == Some(["1"; 2])
                && below.first().is_none_or(|row| {
                    row.len() > 1 && row.contains(['0', '1']) || row.contains([',', ';'])
                });
            usize::from(!is_row)
        }
        [rows, columns, row, ..]
            if is_whole_number(rows) && is_side(columns, row) && is_first_row(row) =>
        {
            2
        }
        [side, row, ..] if is_side(side, row) && is_first_row(row) => 1,
        _ => 0,
    }
}

/// The two whole numbers of a line such as `3 -5`, `3.0,-5.0` or `(3, -5)`.
pub fn pair(line: &str) -> Option<[&str; 2]> {
    let bare = line.trim_matches(|c: char| "()[],;".contains(c) || c.is_whitespace());
    let is_inside = !line.starts_with([',', ';']);
    let (x, y) = bare.split_once([',', ';']).or_else(|| bare.split_once(char::is_whitespace))?;
    let numbers = [unquoted(x), unquoted(y)];
    let is_coordinate = |field: &&str| {
        let digits = field.strip_prefix('-').unwrap_or(field);
        let is_padded = digits.starts_with('0') && digits.len() > 1 && !digits.starts_with("0.");
        !is_padded && !field.contains(',') && number(field).is_some_and(|it| it.fract() == 0.0)
    };
    (is_inside && numbers.iter().all(is_coordinate)).then_some(numbers)
}

/// Whether a [`pair`] could be a row of a grid.
pub fn is_two_cells(pair: &[&str; 2]) -> bool {
    pair.iter().all(|field| matches!(number(field), Some(0.0 | 1.0)))
}

/// Whether `lines` are pairs of numbers that cannot be a grid of two columns, with its size or not.
pub fn are_coordinates(lines: &[&str]) -> bool {
    let pairs: Option<Vec<[&str; 2]>> = lines.iter().map(|line| pair(line)).collect();
    match pairs.as_deref() {
        Some([first, rest @ ..]) if !rest.is_empty() => {
            !(rest.iter().all(is_two_cells) && (is_two_cells(first) || first[1] == "2"))
        }
        _ => false,
    }
}
