//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells.

use std::collections::BTreeMap;

use super::{rule_field, sequel};
use crate::format::fault::Outcome;
use crate::format::reading::draft::Draft;
use crate::format::reading::text::{Line, Text};
use crate::rule::Rule;
use crate::space::{Cells, Point};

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
    draft.placed = false;
    let line = text.line()?;
    let (code, rule) = line.text.split_once('/').unwrap_or((&line.text, ""));
    rule_field::read(draft, &line, rule)?;
    let strips = match code.split_once('_') {
        Some((_, strips)) if code.starts_with(['x', 'X']) && !strips.is_empty() => strips,
        _ => return Err(line.fault(code, "this apgcode does not spell out any cells")),
    };
    if strips.contains('_') {
        draw_layers(&line, strips, draft)?;
    } else {
        each_cell(&line, strips, |cell| draft.buffer.stamp(cell, 0, 1))?;
    }
    draft.notes.name.get_or_insert(code.to_ascii_lowercase());
    sequel::read(text, draft, is_one).map(drop)
}

/// Visits the cells of one layer, whose `strips` are a part of `line`.
fn each_cell(line: &Line, strips: &str, mut visit: impl FnMut(Point) -> Outcome) -> Outcome {
    let (mut x, mut top) = (0, 0);
    let mut digits = strips.char_indices().map(|(at, c)| (&strips[at..], c.to_digit(36)));
    while let Some((rest, digit)) = digits.next() {
        match digit {
            Some(column @ 0..32) => {
                for row in (0..STRIP).filter(|row| column >> row & 1 == 1) {
                    visit(Point::new(x, top + row))?;
                }
                x += 1;
            }
            Some(32) => x += 2,
            Some(33) => x += 3,
            Some(34) => match digits.next() {
                Some((_, Some(blanks))) => x += 4 + i64::from(blanks),
                _ => return Err(line.expected(&rest[1..], "a digit or a letter after y")),
            },
            Some(_) => {
                x = 0;
                top += STRIP;
            }
            None => return Err(line.expected(rest, "a digit or a letter")),
        }
    }
    Ok(())
}

/// Under Generations a code has `layers`: the live cells, the dying ones, and then the bits of how
/// many more generations each of those will be dying for.
fn draw_layers(line: &Line, layers: &str, draft: &mut Draft) -> Outcome {
    /// Two, and the bits of a state.
    const MOST_LAYERS: usize = 10;
    let rule = draft.own_rule().or(draft.chosen);
    // Other rules say what their states are, or have more in a cell than a state.
    let fading =
        rule.filter(|rule| rule.legend().is_none() && rule.kind().beyond_a_byte().is_none());
    let Some(states) = fading.map(Rule::states).filter(|&states| states > 2) else {
        let cause = "an apgcode of several layers needs a Generations rule, as in \
                     xq1_03_3/g3b2s; give one with --rule";
        return Err(line.fault(layers, cause));
    };
    let mut cells: BTreeMap<(i64, i64), u16> = BTreeMap::new();
    for (layer, strips) in layers.split('_').enumerate() {
        if layer == MOST_LAYERS {
            return Err(line.fault(strips, format!("an apgcode has at most {MOST_LAYERS} layers")));
        }
        each_cell(line, strips, |Point { x, y }| {
            *cells.entry((y, x)).or_default() |= 1 << layer;
            Ok(())
        })?;
    }
    for ((y, x), bits) in cells {
        let state = match (bits & 3, bits >> 2) {
            (1, 0) => 1,
            (2, left) if left < states - 2 => states - 1 - left,
            _ => {
                let cause = format!("these layers give ({x}, {y}) none of the {states} states");
                return Err(line.fault(layers, cause));
            }
        };
        draft.buffer.run(Point::new(x, y), 1, state as u8)?;
    }
    Ok(())
}

/// What follows the prefix in the code of one plane of these cells, as they lie.
pub fn strips(cells: &Cells, plane: u32) -> String {
    let extent = cells.size().region();
    let bit = |x: u32, y: u32| (cells.row(plane, y)[x as usize / 64] >> (x % 64) & 1) as u32;
    let digit = |value: u32| char::from_digit(value, 36).expect("it is below 36");
    let strip = |top: u32| {
        let (mut text, mut blanks) = (String::new(), 0);
        for x in extent.x..extent.right() {
            let rows = top..extent.bottom().min(top + STRIP as u32);
            let column: u32 = rows.map(|y| bit(x, y) << (y - top)).sum();
            if column == 0 {
                blanks += 1;
                continue;
            }
            while blanks > 0 {
                let run = blanks.min(39);
                match run {
                    1..=3 => text.push(['0', 'w', 'x'][run as usize - 1]),
                    _ => text.extend(['y', digit(run - 4)]),
                }
                blanks -= run;
            }
            text.push(digit(column));
        }
        text
    };
    let strips: Vec<String> = (0..extent.bottom()).step_by(STRIP as usize).map(strip).collect();
    match strips.join("z").trim_end_matches('z') {
        "" => "0".into(),
        code => code.into(),
    }
}
