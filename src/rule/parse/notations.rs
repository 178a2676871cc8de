//! The spellings of Margolus rules, Wolfram's odd rules, and cyclic automata.

use super::{Cursor, Fault};
use crate::rule::notations::{self, MOST_CYCLIC_RANGE};
use crate::rule::ranged::shape::{Cells, Form, MAX_RANGE, Shape};
use crate::rule::ranged::{Conditions, Counts};
use crate::rule::{Ranged, Rule};

impl Cursor<'_> {
    /// A rule in one of these notations, if the text looks like one.
    pub(super) fn notation(&mut self) -> Option<Result<Rule, Fault>> {
        let text = self.rest().iter().collect::<String>().to_ascii_lowercase();
        let after_digits = |prefix: char| {
            let digits = text.strip_prefix(prefix)?;
            let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            (rest.len() < digits.len()).then_some(rest)
        };
        let wolframs = text.strip_prefix('w').filter(|_| after_digits('w') == Some(""));
        let number: Option<u8> = wolframs.and_then(|digits| digits.parse().ok());
        if let Some(number) = number.filter(|number| number % 2 == 1 && *number < 128) {
            Some(notations::flashing_wolfram(number).map_err(|cause| (self.at, cause)))
        } else if text.starts_with("ms,")
            || after_digits('m').is_some_and(|it| it.starts_with([',', ';']))
        {
            Some(self.margolus())
        } else if after_digits('r').is_some_and(|rest| rest.starts_with("/t")) {
            Some(self.cyclic())
        } else {
            None
        }
    }

    /// LifeViewer's `M0,8,4,…,15`, or MCell's `MS,D0;8;4;…;15`. `/C3` may follow.
    fn margolus(&mut self) -> Result<Rule, Fault> {
        let start = self.at;
        self.at += 1;
        if self.eat('s') {
            self.comma();
            self.require('d', "D and the 16 blocks")?;
        }
        let mut blocks = [0; 16];
        for (place, block) in blocks.iter_mut().enumerate() {
            if place > 0 && !self.comma() && !self.eat(';') {
                return Err(self.expected(&format!("a comma and {} more blocks", 16 - place)));
            }
            *block = self.number("a block", 0, 15)? as u8;
        }
        let states = if self.eat_word("/c") { self.states()? } else { 2 };
        self.finish("the end of the rule, after 16 blocks")?;
        notations::margolus(blocks, states).map_err(|cause| (start, cause))
    }

    /// MCell's `R2/T5/C8/NM`. With `/GH` only state 0 waits for its neighbours.
    fn cyclic(&mut self) -> Result<Rule, Fault> {
        self.at += 1;
        let (at_range, range) = (self.at, self.number("a range", 1, MAX_RANGE)?);
        self.eat_word("/t");
        let threshold = self.number("a threshold", 1, (2 * range + 1).pow(2) - 1)?;
        if !self.eat_word("/c") {
            return Err(self.expected("/C and the number of states"));
        }
        let states = self.states()?;
        let is_square = self.eat_word("/nm") || !self.eat_word("/nn");
        let is_excitable = self.eat_word("/gh");
        self.finish("/NM or /NN, /GH, or the end of the rule")?;

        let form = if is_square { Form::Moore } else { Form::VonNeumann };
        let shape = Shape { range, cells: Cells::Form(form) };
        let (limits @ [_, most], least) = (shape.limits(), threshold as i32);
        let between = |ends: [i32; 2]| Counts::from_iter([ends]).within(limits);
        // Those two kinds only count the cells in state 1.
        let survival = match (is_excitable, states) {
            (true, _) => Counts::default(),
            (false, 2) => between([most - least + 1, most]),
            (false, _) if range > MOST_CYCLIC_RANGE => {
                let cause = format!("a cyclic automaton's range is at most {MOST_CYCLIC_RANGE}");
                return Err((at_range, cause));
            }
            (false, _) => {
                let rule = notations::cyclic(range, threshold, states, is_square);
                return rule.map_err(|cause| (at_range, cause));
            }
        };
        let birth = between([least, most.max(least)]);
        Ok(Rule::Ranged(Ranged::new(shape, states, Conditions { birth, survival })))
    }
}
