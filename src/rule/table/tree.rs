//! Reads a `@TREE`, which is a diagram already.

use super::sections::{Fault, Section, expected, number};
use crate::rule::MAX_STATES;
use crate::rule::diagram::{Diagram, MAX_ENTRIES};

/// A tree of 4 neighbours looks at the last five of these.
const INPUTS: [[i32; 2]; 9] =
    [[-1, -1], [1, -1], [-1, 1], [1, 1], [0, -1], [-1, 0], [1, 0], [0, 1], [0, 0]];

/// The diagram, and its number of states.
pub fn read(section: &Section) -> Result<(Diagram, u16), Fault> {
    let (mut states, mut neighbours, mut nodes) = (None, None, None);
    let (mut entries, mut levels): (Vec<u32>, Vec<u32>) = (Vec::new(), Vec::new());
    let mut last_line = section.line;
    for (line, text) in section.lines() {
        last_line = line;
        if let Some((key, value)) = text.split_once('=').filter(|_| levels.is_empty()) {
            match (key.trim(), value.trim()) {
                ("num_states", _) => {
                    states = Some(number(line, value, "a number of states", 2, MAX_STATES.into())?);
                }
                ("num_neighbors", "4") => neighbours = Some(4),
                ("num_neighbors", "8") => neighbours = Some(8),
                ("num_neighbors", other) => return Err(expected(line, "4 or 8 neighbours", other)),
                ("num_nodes", _) => {
                    nodes = Some(number(line, value, "a number of nodes", 1, u32::MAX)?)
                }
                (other, _) => {
                    return Err(expected(line, "num_states, num_neighbors or num_nodes", other));
                }
            }
            continue;
        }
        let (Some(states), Some(neighbours), Some(nodes)) = (states, neighbours, nodes) else {
            return Err((line, "num_states, num_neighbors and num_nodes must come first".into()));
        };
        if u64::from(nodes) * u64::from(states) > MAX_ENTRIES as u64 {
            return Err((line, format!("the tree is past the limit of {MAX_ENTRIES} entries")));
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        let level = number(line, words[0], "a level", 1, neighbours + 1)?;
        if words.len() != states as usize + 1 {
            return Err((line, format!("expected {states} entries, found {}", words.len() - 1)));
        }
        for word in &words[1..] {
            if level == 1 {
                entries.push(number(line, word, "a state", 0, states - 1)?);
                continue;
            }
            let child = word.parse().ok().filter(|&n: &usize| levels.get(n) == Some(&(level - 1)));
            let wrong = || expected(line, &format!("an earlier node of level {}", level - 1), word);
            entries.push(child.ok_or_else(wrong)? as u32 * states);
        }
        levels.push(level);
    }
    let (Some(states), Some(neighbours), Some(nodes)) = (states, neighbours, nodes) else {
        return Err((last_line, "the tree lacks num_states, num_neighbors or num_nodes".into()));
    };
    if levels.len() != nodes as usize {
        return Err((last_line, format!("expected {nodes} nodes, found {}", levels.len())));
    }
    if levels.last() != Some(&(neighbours + 1)) {
        return Err((last_line, format!("the last node must have level {}", neighbours + 1)));
    }
    let inputs = INPUTS[8 - neighbours as usize..].to_vec();
    Ok((Diagram { inputs, entries, roots: vec![(nodes - 1) * states] }, states as u16))
}
