//! The comments in which a program says what WGSL has no words for.
//!
//! ```text
//! //! What the rule is about.
//! //@ lattice hexagonal
//! //@ state 1 young tree #2e8b57
//! //@ range growth 0 0.1
//! ```

use super::mistake::Flaw;
use super::parameter::Parameter;
use super::tokens::{Token, TokenKind};
use crate::error::printable;
use crate::rule::legend::Rgb;
use crate::rule::{Lattice, Legend};

pub struct Annotations {
    pub summary: String,
    pub lattice: Lattice,
    pub legend: Legend,
}

impl Annotations {
    /// Reads the annotations among `tokens`, and sets the ranges of `parameters` from them.
    pub fn read(tokens: &[Token], states: u16, parameters: &mut [Parameter]) -> Result<Self, Flaw> {
        let comments = || tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        let summary = comments().map_while(|comment| comment.text.strip_prefix("//!"));
        let summary: Vec<&str> = summary.map(str::trim).take_while(|it| !it.is_empty()).collect();
        let mut annotations = Self {
            summary: format!("{:.400}", printable(&summary.join(" "))),
            lattice: Lattice::Square,
            legend: Legend::blank(states),
        };
        for comment in comments() {
            let line = comment.text.strip_prefix("//").map(str::trim_start);
            let Some(line) = line.and_then(|line| line.strip_prefix('@')) else { continue };
            let words: Vec<&str> = line.split_whitespace().collect();
            // After a blank, it may as well be an attribute that has been commented out.
            let is_ours = matches!(words[..], ["lattice" | "state" | "range", ..]);
            if is_ours || comment.text.starts_with("//@") {
                annotations.take(&words, parameters).map_err(|it| Flaw::new(comment.at, it))?;
            }
        }
        Ok(annotations)
    }

    fn take(&mut self, words: &[&str], parameters: &mut [Parameter]) -> Result<(), String> {
        match *words {
            ["lattice", "square"] => self.lattice = Lattice::Square,
            ["lattice", "hexagonal" | "hex"] => self.lattice = Lattice::Hex,
            ["lattice", ..] => return Err("the lattice is `square` or `hexagonal`".into()),
            ["state", state, ref rest @ ..] => self.describe(state, rest)?,
            ["range", name, least, most] => {
                let parameter = parameters.iter_mut().find(|it| it.name == name);
                let parameter =
                    parameter.ok_or(format!("no `override` to set is named `{name}`"))?;
                parameter.range =
                    [parameter.parse(least)?.to_f64(), parameter.parse(most)?.to_f64()];
                if parameter.range[0] >= parameter.range[1] {
                    return Err("a range goes from a lower number to a higher one".into());
                }
            }
            _ => {
                return Err("expected `//@ lattice hexagonal`, `//@ state 1 tree #2e8b57` or \
                            `//@ range growth 0 0.1`"
                    .into());
            }
        }
        Ok(())
    }

    fn describe(&mut self, state: &str, words: &[&str]) -> Result<(), String> {
        let states = self.legend.names.len();
        let state = (state.parse().ok().filter(|&state: &usize| state < states))
            .ok_or(format!("expected a state from 0 to {}, found `{state}`", states - 1))?;
        let (colours, name): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.starts_with('#'));
        for word in colours {
            let unfit = format!("expected a colour such as #2e8b57, found `{word}`");
            self.legend.colours[state] = Some(colour(&word[1..]).ok_or(unfit)?);
        }
        if !name.is_empty() {
            self.legend.names[state] = Some(format!("{:.60}", printable(&name.join(" "))));
        }
        Ok(())
    }
}

/// Six hexadecimal digits, or three.
fn colour(text: &str) -> Option<Rgb> {
    let digit = |c: char| c.to_digit(16).map(|digit| digit as u8);
    match text.chars().map(digit).collect::<Option<Vec<u8>>>()?[..] {
        [r, g, b] => Some([r, g, b].map(|digit| 17 * digit)),
        [r, r2, g, g2, b, b2] => Some([16 * r + r2, 16 * g + g2, 16 * b + b2]),
        _ => None,
    }
}
