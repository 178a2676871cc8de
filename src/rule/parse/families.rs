//! The spellings of Sandpile, Entropy and rules with marks.

use super::{Cursor, Fault, NOT_IN_A_SCHEDULE, lacking};
use crate::rule::entropy::Shares;
use crate::rule::{Entropy, Lattice, Marked, Marks, Rule, Transition, map, names};

/// Reads what lies between a family's name and a last `H`.
type Parameters = fn(&mut Cursor<'_>, Lattice) -> Result<Rule, Fault>;

/// The families whose rules start with their name, in lower case. Any other text is a schedule.
const NAMED: [(&str, Parameters); 2] = [
    ("sandpile", |cursor, lattice| cursor.sandpile(lattice)),
    ("entropy", |cursor, lattice| cursor.entropy(lattice)),
];

impl Cursor<'_> {
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let start = self.rest().iter().take(word.len()).map(char::to_ascii_lowercase);
        let found = start.eq(word.chars());
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// A rule of any family but Life's, if the text looks like one.
    pub(super) fn other_family(&mut self) -> Option<Result<Rule, Fault>> {
        self.marked().or_else(|| self.unmarked_family())
    }

    fn unmarked_family(&mut self) -> Option<Result<Rule, Fault>> {
        let text: String = self.rest().iter().collect();
        if let Some(named) = names::spelling_of(&text) {
            let chars: Vec<char> = named.chars().collect();
            return Cursor::new(&chars, 0..chars.len()).larger_than_life();
        }
        if let Some(family) = lacking::family_of(&text) {
            return Some(Err((self.at, format!("{family} not supported"))));
        }
        self.named_family().or_else(|| self.notation()).or_else(|| self.larger_than_life())
    }

    /// A rule of two states, which is Life if it is left out, and then the name of some marks.
    fn marked(&mut self) -> Option<Result<Rule, Fault>> {
        let text = self.rest().iter().collect::<String>().to_ascii_lowercase();
        let marks =
            Marks::ALL.into_iter().find(|marks| text.ends_with(&marks.name().to_lowercase()))?;
        if let Some(at) = self.rest().iter().position(|c| matches!(c, '|' | '*')) {
            return Some(Err((self.at + at, NOT_IN_A_SCHEDULE.into())));
        }
        let mut plain = Cursor::new(self.chars, self.at..self.end - marks.name().len());
        if plain.peek().is_none() {
            return Some(Ok(Rule::Marked(Marked { transition: Transition::life(), marks })));
        }
        let unfit =
            (plain.end, format!("only Life-like rules of two states have a {} form", marks.name()));
        if plain.clone().unmarked_family().is_some() {
            return Some(Err(unfit));
        }
        Some(plain.rule().and_then(|(transition, states)| {
            // Golly mirrors a hex table of two states, but not one with marks.
            let transition =
                if text.starts_with("map") { map::as_listed(transition, 2) } else { transition };
            if states == 2 { Ok(Rule::Marked(Marked { transition, marks })) } else { Err(unfit) }
        }))
    }

    /// A rule of a family that is spelt by its name, if the text starts as one.
    fn named_family(&mut self) -> Option<Result<Rule, Fault>> {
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
