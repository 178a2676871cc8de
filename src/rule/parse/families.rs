//! The spellings of Sandpile and Entropy.

use super::{Cursor, Fault, NOT_IN_A_SCHEDULE};
use crate::rule::entropy::Shares;
use crate::rule::{Entropy, Lattice, Rule};

/// Reads what lies between a family's name and a last `H`.
type Parameters = fn(&mut Cursor<'_>, Lattice) -> Result<Rule, Fault>;

/// The families whose rules start with their name, in lower case. Any other text is a schedule.
const NAMED: [(&str, Parameters); 2] = [
    ("sandpile", |cursor, lattice| cursor.sandpile(lattice)),
    ("entropy", |cursor, lattice| cursor.entropy(lattice)),
];

impl Cursor<'_> {
    fn eat_word(&mut self, word: &str) -> bool {
        let start = self.rest().iter().take(word.len()).map(char::to_ascii_lowercase);
        let found = start.eq(word.chars());
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// A rule of a family that is spelt by its name, if the text starts as one.
    pub(super) fn named_family(&mut self) -> Option<Result<Rule, Fault>> {
        let (_, parameters) = NAMED.iter().find(|(name, _)| self.eat_word(name))?;
        if let Some(at) = self.rest().iter().position(|c| matches!(c, '|' | '*')) {
            return Some(Err((self.at + at, NOT_IN_A_SCHEDULE.into())));
        }
        let is_hex = matches!(self.rest().last(), Some('h' | 'H'));
        self.end -= usize::from(is_hex);
        Some(parameters(self, if is_hex { Lattice::Hex } else { Lattice::Square }))
    }

    fn sandpile(&mut self, lattice: Lattice) -> Result<Rule, Fault> {
        self.finish("a last H or the end of the rule")?;
        Ok(Rule::sandpile(lattice))
    }

    /// Any of `/B28-39`, `/S17-39`, `/M3`, `/C0` and `/D0`, in any order.
    fn entropy(&mut self, lattice: Lattice) -> Result<Rule, Fault> {
        let (mut rule, mut seen) = (Entropy { lattice, ..Entropy::default() }, String::new());
        while self.separator() {
            let Some(letter) = self.peek().filter(|&letter| "bsmcd".contains(letter)) else {
                return Err(self.expected("B, S, M, C or D"));
            };
            if seen.contains(letter) {
                return Err((self.at, format!("{} is given twice", letter.to_ascii_uppercase())));
            }
            seen.push(letter);
            self.at += 1;
            match letter {
                'b' => rule.birth = self.shares()?,
                's' => rule.survival = self.shares()?,
                'm' => rule.marriage = self.number("an entropy to marry at", 0, 256)? as u16,
                'c' => rule.cooling = self.number("a number of generations", 0, u32::MAX)?,
                _ => rule.divorce = self.number("an entropy to divorce below", 0, 256)? as u16,
            }
        }
        self.finish("/ and B, S, M, C or D, or a last H")?;
        Ok(Rule::Entropy(rule))
    }

    fn shares(&mut self) -> Result<Shares, Fault> {
        let start = self.at;
        let low = self.number("a percentage", 0, 100)? as u8;
        if !self.eat('-') {
            return Err(self.expected("- and the range's upper end, as in 28-39"));
        }
        let high = self.number("a percentage", 0, Shares::MOST.into())? as u8;
        if low <= high {
            Ok(Shares { low, high })
        } else {
            Err((start, format!("the range {low}-{high} is reversed; write {high}-{low}")))
        }
    }
}
