//! Refuses a program that naga would need much time, memory or stack for, before naga sees it.

use std::collections::{HashMap, HashSet};

use super::mistake::Flaw;
use super::tokens::{Token, TokenKind};

pub const MAX_BYTES: usize = 64 << 10;

/// In one array, with all that it holds.
pub const MOST_NUMBERS: usize = 4096;

/// Each is a level of recursion for whatever reads the expression.
const MOST_OPERATORS: usize = 500;

/// Brackets and braces within each other. naga gives up soon after, and does not say where.
const MOST_OPEN: usize = 60;

/// naga copies a constant array to every place that names it. This many tokens may result.
const MOST_COPIED: usize = 1 << 19;

/// `code` has no comments.
pub fn check(code: &[Token]) -> Result<(), Flaw> {
    check_operators(code)?;
    check_nesting(code)?;
    check_empty_constructors(code)?;
    check_copies(code)
}

fn check_operators(code: &[Token]) -> Result<(), Flaw> {
    let mut operators = 0;
    for [before, token] in code.array_windows() {
        let follows_a_value = before.kind != TokenKind::Sign || [")", "]"].contains(&before.text);
        if [";", "{", "}"].contains(&token.text) {
            operators = 0;
        } else if "+-*/%&|^<>=![.~".contains(token.text)
            && (follows_a_value || "+-*&!~".contains(before.text))
        {
            operators += 1;
        }
        if operators > MOST_OPERATORS {
            let cause = format!("a statement may have at most {MOST_OPERATORS} operators");
            return Err(Flaw::new(token.at, cause));
        }
    }
    Ok(())
}

fn check_nesting(code: &[Token]) -> Result<(), Flaw> {
    let mut open: usize = 0;
    for token in code {
        match token.text {
            "(" | "[" | "{" => open += 1,
            ")" | "]" | "}" => open = open.saturating_sub(1),
            _ => {}
        }
        if open > MOST_OPEN {
            return Err(Flaw::new(token.at, format!("brackets may be at most {MOST_OPEN} deep")));
        }
    }
    Ok(())
}

/// naga spells out every zero of such as `array<u32, 1000000000>()`.
fn check_empty_constructors(code: &[Token]) -> Result<(), Flaw> {
    let declared =
        code.array_windows().filter(|[word, _]| ["struct", "alias"].contains(&word.text));
    let types: HashSet<&str> = declared.map(|[_, name]| name.text).collect();
    for [.., before, last, open, close] in code.array_windows::<4>() {
        let is_vector = ["u32", "i32", "f32", "bool"].contains(&before.text);
        let is_large = types.contains(last.text) || last.text == ">" && !is_vector;
        if is_large && (open.text, close.text) == ("(", ")") {
            let cause = "list the values here; a `var` with a type and no value starts as zeros";
            return Err(Flaw::new(open.at, cause));
        }
    }
    Ok(())
}

fn check_copies(code: &[Token]) -> Result<(), Flaw> {
    let mut copies = Copies::default();
    for statement in code.split(|token| token.text == ";") {
        let keyword = statement.iter().rposition(|token| token.text == "const");
        if let Some([_, name, value @ ..]) = keyword.map(|at| &statement[at..]) {
            copies.values.entry(name.text).or_default().extend(value);
        }
    }
    let mut total: usize = 0;
    for token in code {
        total = total.saturating_add(copies.size(token.text));
        if total > MOST_COPIED {
            let cause = "the constant arrays are too large, counted wherever they are named";
            return Err(Flaw::new(token.at, cause));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Copies<'a> {
    /// The tokens of all the constants that have a name, in any scope.
    values: HashMap<&'a str, Vec<Token<'a>>>,
    sizes: HashMap<&'a str, usize>,
}

impl<'a> Copies<'a> {
    /// About how many tokens `name` stands for. Arithmetic on plain numbers leaves one.
    fn size(&mut self, name: &'a str) -> usize {
        let Some(value) = self.values.remove(name) else {
            return self.sizes.get(name).copied().unwrap_or(1);
        };
        let size = value.iter().fold(0, |sum: usize, it| sum.saturating_add(self.size(it.text)));
        let is_plain = size == value.len() && value.iter().all(|token| token.text != ",");
        *self.sizes.entry(name).or_insert(if is_plain { 1 } else { size })
    }
}
