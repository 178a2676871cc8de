//! The families that have a notation, and are stepped as programs that agar writes from it.

use super::origin::Origin;
use super::{Program, Rule};

/// The furthest that a circuit reaches on every engine.
pub const MOST_CYCLIC_RANGE: u32 = 7;

fn program(name: &str, text: &str, reach: u32) -> Result<Program, String> {
    Program::reaching(name, text, Origin::Notation, reach).map_err(|mistake| mistake.cause)
}

/// Norman Margolus's rules, in which `blocks` says what each block of 2 × 2 cells becomes. Any
/// states above 1 are walls.
pub fn margolus(blocks: [u8; 16], states: u16) -> Result<Rule, String> {
    let listed = |blocks: [u8; 16], end: &str| blocks.map(|it| format!("{it}{end}")).join(",");
    let walls = if states > 2 { format!("/C{states}") } else { String::new() };
    let name = format!("M{}{walls}", listed(blocks, ""));
    let with_turns = |turns: [[u8; 16]; 2]| {
        let [even, odd] = turns.map(|blocks| listed(blocks, "u"));
        let body = include_str!("../../assets/rules/notations/margolus.wgsl");
        let head = format!(
            "//! A Margolus rule: the blocks of even generations, and of odd ones.\n\
             const STATES = {states}u;\nconst BLOCKS = array(\n    array({even}),\n    array({odd}),\n);\n"
        );
        program(&name, &(head + body), 1)
    };
    let literal = with_turns([blocks; 2])?;
    if (blocks[0], blocks[15], states) != (15, 0, 2) {
        return Ok(Rule::Program(literal));
    }
    // The background is full in the odd generations.
    let from_full: [u8; 16] = std::array::from_fn(|block| blocks[15 - block]);
    Ok(Rule::Program(literal.with_background(with_turns([blocks.map(|it| 15 - it), from_full])?)))
}

/// One of Stephen Wolfram's rules whose background flashes: `number` is odd, and below 128.
pub fn flashing_wolfram(number: u8) -> Result<Rule, String> {
    let head = format!("//! Stephen Wolfram's rule {number}.\nconst NUMBER = {number}u;\n");
    let body = include_str!("../../assets/rules/notations/wolfram.wgsl");
    program(&format!("W{number}"), &(head + body), 1).map(Rule::Program)
}

/// David Griffeath's cyclic automata, within a square or else a diamond.
pub fn cyclic(range: u32, threshold: u32, states: u16, is_square: bool) -> Result<Rule, String> {
    let name = format!("R{range}/T{threshold}/C{states}/N{}", if is_square { 'M' } else { 'N' });
    let head = format!(
        "//! A cyclic automaton.\nconst STATES = {states}u;\nconst RANGE = {range};\n\
         const THRESHOLD = {threshold}u;\nconst IS_SQUARE = {is_square};\n"
    );
    let body = include_str!("../../assets/rules/notations/cyclic.wgsl");
    program(&name, &(head + body), range).map(Rule::Program)
}
