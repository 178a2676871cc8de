//! Reads a file's lines into a tree.

use super::tree::{Node, Tree};
use crate::format::fault::Outcome;
use crate::format::patterns::rule_field;
use crate::format::reading::buffer::CellBuffer;
use crate::format::reading::draft::{Draft, generation};
use crate::format::reading::limits::Gap;
use crate::format::reading::notes;
use crate::format::reading::text::{Line, Text};
use crate::space::B0Reading;
use crate::space::tree::MOST_LEVEL;

pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    draft.b0 = B0Reading::Background;
    let mut tree = Tree::new();
    let mut empty_nodes = Gap::default();
    while let Some(first) = text.skip_space()? {
        if first == b'#' {
            take_comment(&text.comment()?, draft)?;
        } else {
            let line = text.line()?;
            let node = match first {
                b'.' | b'*' | b'$' => picture(&line)?,
                _ => branch(&tree, &line, &draft.buffer)?,
            };
            let node = node.or_empty();
            if node.is_empty() {
                empty_nodes.widen(1, "nodes")?;
            } else {
                empty_nodes.close();
            }
            tree.push(node)?;
        }
    }
    tree.finish(draft)
}

fn take_comment(line: &Line, draft: &mut Draft) -> Outcome {
    if let Some(field) = line.tagged("#R") {
        rule_field::read(draft, line, field)?;
    } else if let Some(number) = line.tagged("#G") {
        draft.generation = generation(line, number)?;
    } else if line.tagged("#FRAMES").is_some() {
        return Err(line.fault(&line.text, "timelines are not supported; save one frame in Golly"));
    } else if !rule_field::take_literal_b0(draft, line) {
        notes::take(&mut draft.notes, line);
    }
    Ok(())
}

fn picture(line: &Line) -> Outcome<Node> {
    let (mut rows, mut x, mut y) = ([0; 8], 0, 0);
    for (at, byte) in line.text.bytes().enumerate() {
        match byte {
            b'$' => {
                x = 0;
                y += 1;
            }
            b'.' | b'*' if x < 8 && y < 8 => {
                rows[y] |= u8::from(byte == b'*') << x;
                x += 1;
            }
            b'.' | b'*' => return Err(line.fault(&line.text[at..], "a leaf is larger than 8 × 8")),
            _ => return Err(line.expected(&line.text[at..], "., * or $")),
        }
    }
    Ok(Node::Picture(rows))
}

fn branch(tree: &Tree, line: &Line, buffer: &CellBuffer) -> Outcome<Node> {
    let words: Vec<&str> = line.text.split_whitespace().take(6).collect();
    let Ok([level, parts @ ..]) = <[&str; 5]>::try_from(words) else {
        return Err(line.expected(&line.text, "a leaf, or a level and four children"));
    };
    let level = match line.parse::<u64>(level, "a node's level")? {
        0 => return Err(line.expected(level, "a level of 1 or more")),
        number if number > MOST_LEVEL.into() => {
            let cause = format!("the pattern is too large: a node is 2^{number} cells a side");
            return Err(line.fault(level, cause));
        }
        number => number as u32,
    };
    let (mut states, mut children) = ([0; 4], [0; 4]);
    for (index, part) in parts.into_iter().enumerate() {
        if level == 1 {
            let state = line.parse(part, "a state from 0 to 255")?;
            states[index] = buffer.admit(state).map_err(|f| f.at(line.place_of(part)))?;
            continue;
        }
        let number: u32 = line.parse(part, "a node's number")?;
        children[index] = match tree.get(number) {
            None => return Err(line.fault(part, format!("node {number} is not defined yet"))),
            Some(child) if number != 0 && child.level() != level - 1 => {
                let (found, wanted) = (child.level(), level - 1);
                let cause = format!("node {number} has level {found}, not {wanted}");
                return Err(line.fault(part, cause));
            }
            Some(Node::Empty { .. }) => 0,
            Some(_) => number,
        };
    }
    Ok(if level == 1 { Node::States(states) } else { Node::Branch { level, children } })
}
