//! Every spelling of a rule, with errors that point at the character.

mod families;
mod lacking;
mod notations;
mod ranged;

use std::ops::Range;

use super::{
    CENTRE, MAX_PHASES, MAX_STATES, Neighbourhood, Phase, Rule, Schedule, Transition, isotropic,
    map, names,
};
use crate::error::{RuleError, printable};

/// A position in the text, and what is wrong there.
type Fault = (usize, String);

pub(super) const NO_SUCH_NAME: &str =
    "no Life-like rule has this name; expected a rule such as B3/S23";
const NOT_IN_A_SCHEDULE: &str = "only Life-like and Generations rules can be part of a schedule";

impl Rule {
    /// The rule that `text` spells, without looking for a table.
    pub fn spelt(text: &str) -> Result<Self, RuleError> {
        let refusal = |position, cause| RuleError { text: text.to_owned(), position, cause };
        if let Some(spelling) = names::spelling_of(text.trim()) {
            return Self::spelt(spelling).map_err(|error| refusal(0, error.cause));
        }
        let chars: Vec<char> = text.chars().collect();
        let mut cursor = Cursor::new(&chars, 0..chars.len());
        let rule = cursor.other_family().unwrap_or_else(|| schedule(&chars));
        rule.map_err(|(position, cause)| refusal(position, cause))
    }
}

fn schedule(chars: &[char]) -> Result<Rule, Fault> {
    let mut phases: Vec<Phase> = Vec::new();
    let mut states = 2;
    let mut start = 0;
    for part in chars.split(|&c| c == '|') {
        let end = start + part.len();
        let star = part.iter().position(|&c| c == '*').map_or(end, |at| start + at);
        let mut cursor = Cursor::new(chars, start..star);
        let first = cursor.at;
        if phases.len() == MAX_PHASES {
            return Err((first, format!("a schedule has at most {MAX_PHASES} rules")));
        }
        if cursor.clone().other_family().is_some() {
            return Err((first, NOT_IN_A_SCHEDULE.into()));
        }
        let (transition, its_states) = cursor.rule()?;
        if let Some(earlier) = phases.first() {
            if earlier.transition.neighbourhood().lattice() != transition.neighbourhood().lattice()
            {
                let cause = "the rules of a schedule must all be hexagonal (H) or all be square";
                return Err((first, cause.into()));
            }
            if its_states != states {
                let cause =
                    format!("this rule has {its_states} states, but the first has {states}");
                return Err((first, cause));
            }
        }
        states = its_states;
        let mut generations = 1;
        if star < end {
            let mut cursor = Cursor::new(chars, star + 1..end);
            generations = cursor.number("a number of generations", 1, u32::MAX)?;
            cursor.finish("a digit, or | and the next rule")?;
        }
        phases.push(Phase { transition, generations });
        start = end + 1;
    }
    Ok(Rule::Life(Schedule::new(phases, states).expect("each phase has been checked")))
}

#[derive(Clone)]
struct Cursor<'a> {
    chars: &'a [char],
    at: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    fn new(chars: &'a [char], range: Range<usize>) -> Self {
        let mut cursor = Self { chars, at: range.start, end: range.end };
        while cursor.end > cursor.at && chars[cursor.end - 1].is_whitespace() {
            cursor.end -= 1;
        }
        cursor.skip_blanks();
        cursor
    }

    fn skip_blanks(&mut self) {
        while self.peek().is_some_and(char::is_whitespace) {
            self.at += 1;
        }
    }

    fn rest(&self) -> &'a [char] {
        &self.chars[self.at..self.end]
    }

    fn peek(&self) -> Option<char> {
        self.rest().first().map(char::to_ascii_lowercase)
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    /// Takes a slash or an underscore, with the blanks around it.
    fn separator(&mut self) -> bool {
        self.skip_blanks();
        let found = self.eat('/') || self.eat('_');
        self.skip_blanks();
        found
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.rest().first() {
            Some(c) => format!("'{}'", printable(&c.to_string())),
            None => "the end".into(),
        };
        (self.at, format!("expected {what}, found {found}"))
    }

    fn finish(&self, what_fits: &str) -> Result<(), Fault> {
        match self.peek() {
            None => Ok(()),
            Some(':') => Err((
                self.at,
                "bounds are not part of a rule; set the size and the edges instead".into(),
            )),
            Some(_) => Err(self.expected(what_fits)),
        }
    }

    fn number(&mut self, what: &str, least: u32, most: u32) -> Result<u32, Fault> {
        let what = format!("{what} from {least} to {most}");
        let digits: String = self.rest().iter().take_while(|c| c.is_ascii_digit()).collect();
        if digits.is_empty() {
            return Err(self.expected(&what));
        }
        let number = (digits.parse().ok())
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| (self.at, format!("expected {what}, found {digits:.20}")))?;
        self.at += digits.len();
        Ok(number)
    }

    fn states(&mut self) -> Result<u16, Fault> {
        Ok(self.number("a number of states", 2, MAX_STATES.into())? as u16)
    }

    /// One rule, without a length.
    fn rule(&mut self) -> Result<(Transition, u16), Fault> {
        let text: String = self.rest().iter().collect();
        if let Some(named) = names::spelling_of(&text) {
            let chars: Vec<char> = named.chars().collect();
            let unfit = |_| (self.at, format!("{text} is {named}, which cannot be part of a rule"));
            return Cursor::new(&chars, 0..chars.len()).rule().map_err(unfit);
        }
        if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
            self.at += 3;
            return self.map();
        }
        let start = self.at;
        match text.to_ascii_lowercase().as_bytes() {
            [b'w', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
                self.at += 1;
                self.wolfram()
            }
            _ if is_a_name(&text) => {
                self.conditions_and_states().map_err(|_| (start, NO_SUCH_NAME.into()))
            }
            _ => self.conditions_and_states(),
        }
    }

    fn wolfram(&mut self) -> Result<(Transition, u16), Fault> {
        let (at, number) = (self.at, self.number("Wolfram's number", 0, 255)?);
        if number % 2 == 1 && number < 128 {
            return Err((at, NOT_IN_A_SCHEDULE.into()));
        }
        // A background that is always full is kept as an empty one, under the rule for that.
        let number = if number % 2 == 1 { !(number as u8).reverse_bits() } else { number as u8 };
        Ok((Transition::wolfram(number), 2))
    }

    fn map(&mut self) -> Result<(Transition, u16), Fault> {
        let is_digit = |c: &&char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/');
        let run: String = self.rest().iter().take_while(is_digit).collect();
        // The slash before a number of states is a base-64 digit too, so the length decides.
        let tail = "/256".len();
        let table = Neighbourhood::ALL.into_iter().find_map(|neighbourhood| {
            let (digits, after) = run.split_at_checked(map::digits(neighbourhood))?;
            let ends = after.is_empty() || after.starts_with('/') && after.len() <= tail;
            map::decode(neighbourhood, digits).filter(|_| ends)
        });
        let Some(transition) = table else {
            let cause = format!(
                "MAP takes 86 base-64 digits (22 for hex, 6 for von Neumann), found {}",
                run.len()
            );
            return Err((self.at + run.len(), cause));
        };
        self.at += map::digits(transition.neighbourhood());
        while self.eat('=') {}
        let states = if self.eat('/') { self.states()? } else { 2 };
        self.finish("the end of the rule")?;
        Ok((map::as_listed(transition, states), states))
    }

    /// `B3/S23`, `S23/B3`, `b3s23`, `23/3`, `B2/S345/C4`, `345/2/4`, `g4b2s345`, `b2s345g4` or `B3`.
    fn conditions_and_states(&mut self) -> Result<(Transition, u16), Fault> {
        let neighbourhood = match self.rest().last().map(char::to_ascii_lowercase) {
            Some('h') => Neighbourhood::Hex,
            Some('v') => Neighbourhood::VonNeumann,
            _ => Neighbourhood::Moore,
        };
        self.end -= neighbourhood.suffix().len();

        let mut states = None;
        if self.eat('g') {
            states = Some(self.states()?);
            self.separator();
        }
        let (birth, survival);
        match self.peek() {
            Some(first @ ('b' | 's')) => {
                let (start, second) = (self.at, if first == 'b' { 's' } else { 'b' });
                self.at += 1;
                let one = self.conditions(neighbourhood)?;
                // A half that is empty may be left out, as in B234.
                let is_alone = self.peek().is_none() && self.at > start + 1;
                self.separator();
                if !is_alone && !self.eat(second) {
                    let second = second.to_ascii_uppercase();
                    return Err(self.expected(&format!("a neighbour count or /{second}")));
                }
                let other = self.conditions(neighbourhood)?;
                if first == 'b' {
                    birth = one;
                    survival = other;
                } else {
                    birth = other;
                    survival = one;
                }
            }
            Some('0'..='9' | '/') if states.is_none() => {
                survival = self.conditions(neighbourhood)?;
                if !self.separator() {
                    return Err(self.expected("a neighbour count or /"));
                }
                birth = self.conditions(neighbourhood)?;
            }
            _ => return Err(self.expected("B or S, as in B3/S23")),
        }
        if states.is_none() && (self.separator() || self.peek() == Some('g')) {
            let _ = self.eat('c') || self.eat('g');
            states = Some(self.states()?);
            self.finish("H, V or the end of the rule")?;
        }
        self.finish("a neighbour count, /C and a number of states, or a last H or V")?;
        let transition = Transition::from_fn(neighbourhood, |block| {
            let listed = if block & CENTRE == 0 { &birth } else { &survival };
            listed.contains(&(block & !CENTRE))
        });
        Ok((transition, states.unwrap_or(2)))
    }

    /// Counts with their letters, as the arrangements that they list.
    fn conditions(&mut self, neighbourhood: Neighbourhood) -> Result<Vec<u16>, Fault> {
        let mut listed: Vec<u16> = Vec::new();
        while let Some(count) = self.peek().and_then(|c| c.to_digit(10)) {
            if count > neighbourhood.size() {
                let what = format!("a neighbour count from 0 to {}", neighbourhood.size());
                return Err(self.expected(&what));
            }
            self.at += 1;
            let classes = isotropic::classes(neighbourhood, count);
            let except = !classes.is_empty() && self.eat('-');
            let mut named: Vec<u16> = Vec::new();
            while let Some(class) = classes.iter().find(|class| self.peek() == Some(class.letter)) {
                named.extend(&class.blocks);
                self.at += 1;
            }
            let stray_letter = self.peek().is_some_and(|c| "aceijknqrtwyzomp-".contains(c));
            if stray_letter || except && named.is_empty() {
                let letters: String = classes.iter().map(|class| class.letter).collect();
                let expected = if letters.is_empty() {
                    format!("no letter after {count} in this neighbourhood")
                } else {
                    format!("one of the letters {letters} after {count}")
                };
                return Err(self.expected(&expected));
            }
            listed.extend(neighbourhood.arrangements().filter(|block| {
                block.count_ones() == count && (named.is_empty() || named.contains(block) != except)
            }));
            listed.sort_unstable();
            listed.dedup();
        }
        Ok(listed)
    }
}

/// Whether the text reads as a word, not as a slip in B/S notation.
fn is_a_name(text: &str) -> bool {
    let letters = text.chars().take_while(|c| c.is_alphabetic() || *c == '-').count();
    let is_notation =
        text.starts_with(['b', 'B', 's', 'S', 'g', 'G']) || !text.contains(char::is_alphabetic);
    (letters >= 3 || !is_notation) && !text.contains(['/', ':'])
}
