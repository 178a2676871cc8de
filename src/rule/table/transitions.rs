//! Reads a `@TABLE`: its settings, its variables and its transitions.

use std::collections::HashMap;

use super::lines::Lines;
use super::sections::{Fault, Section, expected, is_first_setting, number};
use crate::rule::MAX_STATES;

/// With each value of the bound variables and each rotation and reflection counted.
const MAX_TRANSITIONS: u64 = 1 << 20;

struct Neighbourhood {
    name: &'static str,
    /// The cell, and then its neighbours as a transition lists them.
    inputs: &'static [[i32; 2]],
    /// Each with its number of rotations, and its mirror if it has one. A mirror m takes neighbour
    /// n to m − n, going round.
    symmetries: &'static [(&'static str, usize, Option<usize>)],
}

#[rustfmt::skip]
const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "Moore",
        inputs: &[[0, 0], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]],
        symmetries: &[
            ("rotate4", 4, None), ("rotate8", 8, None), ("reflect_horizontal", 1, Some(0)),
            ("rotate4reflect", 4, Some(0)), ("rotate8reflect", 8, Some(7)),
        ],
    },
    Neighbourhood {
        name: "vonNeumann",
        inputs: &[[0, 0], [0, -1], [1, 0], [0, 1], [-1, 0]],
        symmetries: &[("rotate4", 4, None), ("reflect_horizontal", 1, Some(0)), ("rotate4reflect", 4, Some(3))],
    },
    Neighbourhood {
        name: "hexagonal",
        inputs: &[[0, 0], [0, -1], [1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1]],
        symmetries: &[("rotate2", 2, None), ("rotate3", 3, None), ("rotate6", 6, None), ("rotate6reflect", 6, Some(5))],
    },
    Neighbourhood {
        name: "oneDimensional",
        inputs: &[[0, 0], [-1, 0], [1, 0]],
        symmetries: &[("reflect", 1, Some(1))],
    },
];

impl Neighbourhood {
    /// The orders in which a transition's neighbours are also tried.
    fn orders(&self, line: usize, symmetry: &str) -> Result<Vec<Vec<usize>>, Fault> {
        let all = || [("none", 1, None), ("permute", 1, None)].iter().chain(self.symmetries);
        let Some(&(_, rotations, mirror)) =
            all().find(|(name, ..)| name.eq_ignore_ascii_case(symmetry))
        else {
            let names: Vec<&str> = all().map(|&(name, ..)| name).collect();
            return Err(expected(line, &format!("one of {}", names.join(", ")), symmetry));
        };
        let count = self.inputs.len() - 1;
        let turns = || (0..rotations).map(|turn| turn * count / rotations);
        let rotated = turns().map(|turn| (0..count).map(|n| (n + turn) % count).collect());
        let mirrored = mirror.into_iter().flat_map(|mirror| {
            turns().map(move |turn| {
                (0..count).map(|n| (2 * count + mirror - turn - n) % count).collect()
            })
        });
        Ok(rotated.chain(mirrored).collect())
    }
}

/// The value of a line such as `n_states: 4`, if it sets `key`.
fn setting<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = text.split_once([':', '='])?;
    found.trim().eq_ignore_ascii_case(key).then_some(value.trim())
}

/// The words of `text` between blanks and `marks`.
fn words<'a>(text: &'a str, marks: &str) -> Vec<&'a str> {
    text.split(|c: char| c.is_whitespace() || marks.contains(c)).filter(|w| !w.is_empty()).collect()
}

struct Reader<'a> {
    states: u16,
    /// Each variable's states, in the order of their first mention.
    variables: HashMap<&'a str, Vec<u8>>,
    lines: Lines,
}

impl<'a> Reader<'a> {
    /// The states that a variable or a number stands for.
    fn states_of(&self, line: usize, word: &str) -> Result<Vec<u8>, Fault> {
        if let Some(states) = self.variables.get(word) {
            return Ok(states.clone());
        }
        let what = "a variable that has been defined, or a state";
        Ok(vec![number(line, word, what, 0, u32::from(self.states) - 1)? as u8])
    }

    /// `text` is what follows `var`.
    fn define(&mut self, line: usize, text: &'a str) -> Result<(), Fault> {
        let [name, members @ ..] = &words(text, "={},")[..] else {
            return Err(expected(line, "a variable, as in var a = {0,1}", text));
        };
        let mut states: Vec<u8> = Vec::new();
        for member in members {
            for state in self.states_of(line, member)? {
                if !states.contains(&state) {
                    states.push(state);
                }
            }
        }
        if states.is_empty() {
            return Err(expected(line, "some states, as in var a = {0,1}", text.trim()));
        }
        self.variables.insert(name, states);
        Ok(())
    }

    fn transition(&mut self, line: usize, text: &str) -> Result<(), Fault> {
        let count = self.lines.inputs.len();
        let mut entries = words(text, ",");
        // With 10 states at most, the commas may be left out.
        let first = entries.first().copied().unwrap_or_default();
        let digits = first.bytes().take_while(u8::is_ascii_digit).count();
        if self.states <= 10 && digits > count && !self.variables.contains_key(first) {
            entries = (0..=count).map(|at| &first[at..=at]).collect();
        }
        // Golly takes whatever follows the output for a comment.
        let Some(entries) = entries.get(..=count) else {
            let (wanted, found) = (count + 1, entries.len());
            return Err((
                line,
                format!("expected a transition of {wanted} entries, found {found}"),
            ));
        };
        let choices: Vec<Vec<u8>> =
            entries.iter().map(|word| self.states_of(line, word)).collect::<Result<_, _>>()?;
        // A variable that appears twice is bound: it has the same value in both places.
        let places =
            |word: &str| -> Vec<usize> { (0..=count).filter(|&at| entries[at] == word).collect() };
        let mut bound: Vec<&str> =
            entries.iter().copied().filter(|word| places(word).len() > 1).collect();
        bound.sort_unstable();
        bound.dedup();
        if choices[count].len() > 1 && !bound.contains(&entries[count]) {
            let what = "as the output a state, or a variable that is among the inputs";
            return Err(expected(line, what, entries[count]));
        }
        self.lines.push(choices, bound.into_iter().map(places).collect());
        if self.lines.case_count() > MAX_TRANSITIONS {
            let limit = format!("the table is past the limit of {MAX_TRANSITIONS} transitions");
            return Err((line, limit + ", with its bound variables and symmetries spelt out"));
        }
        Ok(())
    }
}

/// The lines, and the number of states.
pub fn read(section: &Section) -> Result<(Lines, u16), Fault> {
    let (mut states, mut neighbourhood, mut symmetry) = (None, None, None);
    let mut lines = section.lines().peekable();
    while let Some(&(line, text)) = lines.peek() {
        if let Some(value) = setting(text, "n_states") {
            states = Some(number(line, value, "a number of states", 2, MAX_STATES.into())? as u16);
        } else if let Some(value) = setting(text, "neighborhood").or(setting(text, "neighbourhood"))
        {
            let found = NEIGHBOURHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(value));
            let what = "Moore, vonNeumann, hexagonal or oneDimensional";
            neighbourhood = Some(found.ok_or_else(|| expected(line, what, value))?);
        } else if let Some(value) = setting(text, "symmetries") {
            symmetry = Some((line, value));
        } else {
            break;
        }
        lines.next();
    }
    let (Some(states), Some(neighbourhood), Some((line, symmetry))) =
        (states, neighbourhood, symmetry)
    else {
        let line = lines.peek().map_or(section.line, |&(line, _)| line);
        return Err((line, "n_states, neighborhood and symmetries must all come first".into()));
    };
    // Golly lets a later line set the symmetries, for the transitions above it too.
    let later = section.lines().filter_map(|(line, it)| Some((line, setting(it, "symmetries")?)));
    let (line, symmetry) = later.last().unwrap_or((line, symmetry));
    let repeats_a_setting = |text: &str| {
        setting(text, "symmetries").is_some()
            || setting(text, "n_states") == Some(&states.to_string())
            || setting(text, "neighborhood") == Some(neighbourhood.name)
    };
    let (orders, permutes) =
        (neighbourhood.orders(line, symmetry)?, symmetry.eq_ignore_ascii_case("permute"));
    let table = Lines::new(neighbourhood.inputs, orders, permutes);
    let mut reader = Reader { states, variables: HashMap::new(), lines: table };
    for (line, text) in lines {
        match text.split_once(char::is_whitespace) {
            Some((first, rest)) if first.eq_ignore_ascii_case("var") => {
                reader.define(line, rest)?
            }
            _ if repeats_a_setting(text) => {}
            _ if is_first_setting(text) => {
                return Err(expected(
                    line,
                    "a variable or a transition, as settings come first",
                    text,
                ));
            }
            _ => reader.transition(line, text)?,
        }
    }
    Ok((reader.lines, states))
}
