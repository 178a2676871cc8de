//! Reads a `@TABLE`: its settings, its variables and its transitions.

use std::collections::HashMap;

use super::matcher::{Matcher, Set};
use super::sections::{Fault, Section, expected, is_first_setting, number};
use crate::rule::MAX_STATES;
use crate::rule::diagram::Diagram;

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
    neighbourhood: &'static Neighbourhood,
    orders: Vec<Vec<usize>>,
    /// Each variable's states, in the order of their first mention.
    variables: HashMap<&'a str, Vec<u8>>,
    matcher: Matcher,
    transitions: u64,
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
        let count = self.neighbourhood.inputs.len();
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
        let bound: Vec<Vec<usize>> = bound.into_iter().map(places).collect();
        let cases: u64 = bound.iter().map(|places| choices[places[0]].len() as u64).product();
        self.transitions += cases * self.orders.len() as u64;
        let too_many = || {
            let limit = format!("the table is past the limit of {MAX_TRANSITIONS} transitions");
            (line, limit + ", with its bound variables and symmetries spelt out")
        };
        if self.transitions > MAX_TRANSITIONS {
            return Err(too_many());
        }
        let mut sets: Vec<Set> = choices.iter().map(|states| self.matcher.set(states)).collect();
        let mut output = choices[count][0];
        for mut case in 0..cases as usize {
            for places in &bound {
                let states = &choices[places[0]];
                let state = states[case % states.len()];
                case /= states.len();
                for &at in places {
                    sets[at] = self.matcher.set(&[state]);
                }
                if places.contains(&count) {
                    output = state;
                }
            }
            for order in &self.orders {
                let neighbours = order.iter().map(|n| sets[n + 1]).collect();
                self.matcher.add(sets[0], neighbours, output).ok_or_else(too_many)?;
            }
        }
        Ok(())
    }
}

/// The diagram, and its number of states.
pub fn read(section: &Section) -> Result<(Diagram, u16), Fault> {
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
    let mut reader = Reader {
        states,
        neighbourhood,
        orders: neighbourhood.orders(line, symmetry)?,
        variables: HashMap::new(),
        matcher: Matcher::new(states, symmetry.eq_ignore_ascii_case("permute")),
        transitions: 0,
    };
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
    let too_large = "the table is too intricate: its decision diagram is past the limit of 2²⁴ \
                     entries, or of 2²⁷ steps to make";
    let diagram = reader.matcher.diagram(neighbourhood.inputs);
    Ok((diagram.ok_or((section.line, too_large.into()))?, states))
}
