//! The states that a user asks a soup to mix.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::rule::{Rule, StateSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    /// Every state but 0.
    All,
    Listed(StateSet),
}

impl Mix {
    /// Refused if `rule` lacks any of them.
    pub fn under(self, rule: &Rule) -> Result<StateSet> {
        if let Some(held) = rule.kind().beyond_a_byte() {
            return Err(Error::Usage(format!(
                "the cells of {rule} hold {held}, and not states to mix"
            )));
        }
        let last = rule.states() - 1;
        match self {
            Self::All => Ok(StateSet::from_fn(rule.states(), |state| state > 0)),
            Self::Listed(states) => match states.iter().find(|&state| u16::from(state) > last) {
                None => Ok(states),
                Some(state) => Err(Error::Usage(format!(
                    "{rule} has the states 0 to {last}, and no state {state} to mix"
                ))),
            },
        }
    }
}

/// `all`, or a list such as `1,2` or `0-13`.
impl FromStr for Mix {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected all, or states from 0 to 255 such as 1,2 or 0-13";
        if text.trim().eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        let mut states = StateSet::default();
        for part in text.split(',') {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let [first, last] =
                [first, last].map(|end| end.trim().parse::<u8>().map_err(|_| EXPECTED));
            let range = Some(first?..=last?).filter(|range| !range.is_empty());
            states = states | range.ok_or(EXPECTED)?.collect();
        }
        Ok(Self::Listed(states))
    }
}
