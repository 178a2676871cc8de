//! Pairs of coordinates that no `#Life` line announces, perhaps below their number and a size.

use crate::format::fault::{Fault, Outcome};
use crate::format::patterns::life;
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::lines;
use crate::format::reading::text::{Line, Text, trim};
use crate::space::Size;

/// The fields of `line`, if they are all whole numbers.
fn numbers(line: &str) -> Option<Vec<u64>> {
    let fields = line.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
    fields.map(|field| field.parse().ok()).collect()
}

/// How many of `lines` give the number of the pairs below them, with or without a size before it:
/// `12 9 3`, `12 9` and then `3`, or `3`. None of them is blank.
pub fn counting_lines(lines: &[&str]) -> usize {
    let widths: Vec<usize> =
        lines.iter().take(2).map_while(|line| Some(numbers(line)?.len())).collect();
    let count = match widths[..] {
        [2, 1] => 2,
        [1 | 3, ..] => 1,
        _ => return 0,
    };
    // A grid has only 0 and 1 below its size.
    let is_past_one = |line: &&str| lines::pair(line).is_some_and(|it| !lines::is_two_cells(&it));
    let pairs = &lines[count..];
    let are_pairs = pairs.iter().all(|line| lines::pair(line).is_some());
    if are_pairs && pairs.iter().any(is_past_one) { count } else { 0 }
}

/// Whether the first pair is past all the others, as the size of their board would be.
fn starts_with_a_size(text: &mut Text) -> Outcome<bool> {
    let lines = lines::whole_lines(text.ahead(MAX_LINE)?, MAX_LINE);
    let filled = lines.filter(|line| !lines::is_empty_row(trim(line)) && !line.starts_with('#'));
    let pairs: Option<Vec<Vec<u64>>> = filled.map(|line| numbers(trim(&line))).collect();
    let Some([first, cells @ ..]) = pairs.as_deref() else { return Ok(false) };
    let &[a, b] = &first[..] else { return Ok(false) };
    // Cells that are counted from 1 reach as far as the size.
    let is_from_one = cells.iter().flatten().all(|&value| value > 0);
    let reaches_it = is_from_one && cells.contains(first);
    let holds = |sides: [u64; 2]| {
        let is_within = |(&value, side): (&u64, u64)| value < side || reaches_it && value == side;
        cells.iter().all(|cell| cell.iter().zip(sides).all(is_within))
    };
    Ok(holds([a, b]) || holds([b, a]))
}

/// Reads from the first of the [`counting_lines`], or from the first pair if there are none.
/// A `heading` may say that y comes first.
pub fn read(
    text: &mut Text,
    draft: &mut Draft,
    counting_lines: usize,
    heading: Option<&Line>,
) -> Outcome {
    let mut words = heading.iter().flat_map(|line| line.text.split(|c: char| !c.is_alphabetic()));
    let first = words.find(|word| !word.is_empty()).unwrap_or_default().to_ascii_lowercase();
    let is_by_rows = ["y", "row"].contains(&first.as_str());
    let names_an_axis = is_by_rows || ["x", "col", "column"].contains(&first.as_str());
    text.skip_space()?;
    let place = text.place();
    if counting_lines == 0 && !names_an_axis && starts_with_a_size(text)? {
        let line = text.line()?;
        return Err(Fault::new(format!(
            "the first pair, \"{:.40}\", may be the board's size or a live cell; for a size, add \
             the number of cells to that line, and for a cell, put a line \"x y\" above it",
            line.text
        ))
        .at(place));
    }
    let mut stated: Vec<u64> = Vec::new();
    for _ in 0..counting_lines {
        text.skip_space()?;
        stated.extend(numbers(&text.line()?.text).unwrap_or_default());
    }
    let order = if is_by_rows { "y, x" } else { "x, y" };
    draft.warnings.push(format!("each line is taken as the {order} coordinates of a live cell"));
    let found = life::read_106(text, draft, is_by_rows)?;
    if let Some(&count) = stated.last().filter(|&&count| count != found) {
        let cause = format!("expected {count} pairs of coordinates below this line, found {found}");
        return Err(Fault::new(cause).at(place));
    }
    if let [a, b, _] = stated[..] {
        let [width, height] = if is_by_rows { [b, a] } else { [a, b] };
        let size = Size::checked(width, height).map_err(|error| Fault::from(error).at(place))?;
        draft.set_size(size);
    }
    Ok(())
}
