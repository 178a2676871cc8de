//! The marks that a grid is drawn with, and which of them are alive.

use std::str::FromStr;

use super::buffer::CellBuffer;
use super::text::NOT_UNICODE;
use crate::format::fault::{Fault, Outcome, Place, quoted};
use crate::space::Point;

/// The characters that usually stand for a dead cell, and for a live one.
pub const DEAD: &str = ".0-_·";
pub const ALIVE: &str = "XxOo*#1";

/// With more than this many, it is no grid.
const MOST_MARKS: usize = 16;

/// In [`GridMarks::states`], a byte that is no mark, or has not been met yet.
pub const UNKNOWN: u8 = 2;

/// The value of a field that is a number, with a decimal point or a decimal comma.
pub fn number(field: &str) -> Option<f64> {
    let is_numeric = field.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
    is_numeric.then(|| field.replace(',', ".").parse().ok())?
}

pub fn is_truth_value(field: &str) -> bool {
    ["true", "false"].iter().any(|word| field.eq_ignore_ascii_case(word))
}

/// One name for all spellings of a field: `1.0`, `1,00` and `1e+00` are `1`.
pub fn name_of(field: &str) -> String {
    match number(field) {
        // Adding 0 takes the sign off −0.
        Some(value) => (value + 0.0).to_string(),
        None if is_truth_value(field) => field.to_ascii_lowercase(),
        None => field.into(),
    }
}

/// The marks that the user says are alive: characters, or fields parted by commas.
#[derive(Clone, Debug, PartialEq)]
pub struct Alive(pub Vec<String>);

impl FromStr for Alive {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        let items: Vec<String> = items.map(String::from).collect();
        if items.is_empty() {
            return Err("expected marks such as X, or XO, or 1,2");
        }
        Ok(Self(items))
    }
}

impl Alive {
    pub fn has_character(&self, mark: char) -> bool {
        self.0.iter().any(|item| item.contains(mark))
    }

    /// `XO` names the fields `X` and `O`, but `10` names neither `1` nor `0`.
    pub fn has_field(&self, field: &str) -> bool {
        let name = name_of(field);
        let is_one_of = |item: &str| {
            number(item).is_none() && name.parse::<char>().is_ok_and(|mark| item.contains(mark))
        };
        self.0.iter().any(|item| name_of(item) == name || is_one_of(item))
    }
}

pub fn is_dead(mark: char, alive: Option<&Alive>) -> bool {
    alive.map_or(DEAD.contains(mark), |alive| !alive.has_character(mark))
}

struct Met {
    name: String,
    is_alive: bool,
    first: Place,
}

/// The marks of one grid. Cells are drawn as they come, by what their mark most likely means, and
/// [`GridMarks::settle`] judges the whole set at the end.
pub struct GridMarks<'a> {
    pub alive: Option<&'a Alive>,
    /// The state that each ASCII character stands for, or [`UNKNOWN`].
    pub states: [u8; 256],
    met: Vec<Met>,
    /// Where the marks `0` are, for as long as they may turn out to be the live ones.
    zeros: Option<CellBuffer>,
    /// Whether the format has its marks laid down, so that no other is taken.
    pub is_fixed: bool,
}

impl<'a> GridMarks<'a> {
    pub fn new(alive: Option<&'a Alive>) -> Self {
        let zeros = alive.is_none().then(|| CellBuffer::new(None));
        Self { alive, states: [UNKNOWN; 256], met: Vec::new(), zeros, is_fixed: false }
    }

    /// For Life 1.05.
    pub fn fixed() -> Self {
        let mut marks = Self { zeros: None, is_fixed: true, ..Self::new(None) };
        for byte in ".0".bytes().chain(ALIVE.bytes()) {
            marks.states[usize::from(byte)] = u8::from(ALIVE.contains(char::from(byte)));
        }
        marks
    }

    /// Takes note of a character, and says whether to draw it alive.
    pub fn meet_character(&mut self, mark: char, place: Place) -> Outcome<bool> {
        let is_alive = !is_dead(mark, self.alive);
        if mark.is_ascii() {
            self.states[mark as usize] = is_alive.into();
        }
        self.meet(mark.encode_utf8(&mut [0; 4]), is_alive, place)
    }

    /// The same for a field, by its [name](name_of).
    pub fn meet_field(&mut self, name: &str, place: Place) -> Outcome<bool> {
        let is_alive = match self.alive {
            Some(alive) => !name.is_empty() && alive.has_field(name),
            None => {
                !matches!(name, "" | "false") && !name.parse().is_ok_and(|c: char| is_dead(c, None))
            }
        };
        self.meet(name, is_alive, place)
    }

    fn meet(&mut self, name: &str, is_alive: bool, first: Place) -> Outcome<bool> {
        // All such characters look alike by now.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::new(format!("this cell is {NOT_UNICODE}")).at(first));
        }
        if is_alive {
            self.zeros = None;
        }
        if !self.met.iter().any(|met| met.name == name) {
            if self.met.len() < MOST_MARKS {
                self.met.push(Met { name: name.into(), is_alive, first });
            } else if self.alive.is_none() {
                return Err(self.doubt(first, &format!("{} and more", self.listed())));
            }
        }
        Ok(is_alive)
    }

    pub fn wants_zeros(&self) -> bool {
        self.zeros.is_some()
    }

    /// Takes note of the marks `0` among 64 cells, of which the first is `at`.
    pub fn note_zeros(&mut self, at: Point, bits: u64) -> Outcome {
        self.zeros.as_mut().map_or(Ok(()), |zeros| zeros.stamp(at, 0, bits))
    }

    /// Whether dead cells are written out, rather than left blank.
    pub fn has_a_dead_one(&self) -> bool {
        self.met.iter().any(|met| !met.is_alive && !met.name.is_empty())
    }

    pub fn has_a_digit(&self) -> bool {
        self.met.iter().any(|met| number(&met.name).is_some())
    }

    fn names(&self, is_alive: bool) -> Vec<&str> {
        let chosen = self.met.iter().filter(|met| met.is_alive == is_alive);
        let mut names: Vec<&str> = chosen.map(|met| met.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    /// Refuses marks that leave the live cells in doubt, and mends `buffer` if `0` is alive after
    /// all. Gives a warning if the reading is only likely.
    pub fn settle(&mut self, buffer: &mut CellBuffer) -> Outcome<Option<String>> {
        let (dead, live) = (self.names(false), self.names(true));
        if self.alive.is_some() {
            let warning = format!("--alive names none of the grid's marks, {}", self.listed());
            return Ok((live.is_empty() && self.met.len() < MOST_MARKS).then_some(warning));
        }
        let is_usual =
            |name: &&str| *name == "true" || name.parse().is_ok_and(|c: char| ALIVE.contains(c));
        let are_usual = live.iter().all(is_usual);
        match (&dead[..], &live[..]) {
            ([".", "0"], []) => {
                *buffer = self.zeros.take().expect("no live mark has been met");
                Ok(None)
            }
            ([".", "0"], ["1"]) | ([] | [_], []) => Ok(None),
            ([] | [""], [_]) if are_usual => Ok(None),
            ([""], [big, small]) if are_usual && big.eq_ignore_ascii_case(small) => Ok(None),
            ([one] | ["", one], [_, ..]) if are_usual && !one.is_empty() => Ok(None),
            ([_] | ["", _], [other]) => Ok(Some(format!("{} is taken as alive", quoted(other)))),
            _ => {
                let odd = self.met.iter().find(|met| met.is_alive && !is_usual(&&*met.name));
                let place = odd.or(self.met.last()).map_or((1, 1), |met| met.first);
                Err(self.doubt(place, &self.listed()))
            }
        }
    }

    fn listed(&self) -> String {
        let shown = |met: &Met| match met.name.as_str() {
            "" => "empty fields".into(),
            name => quoted(name),
        };
        let mut names: Vec<String> = self.met.iter().map(shown).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    fn doubt(&self, place: Place, listed: &str) -> Fault {
        self.question(place, format!("cannot tell which cells are alive: the marks are {listed}"))
    }

    /// The fault of rows that have blanks in them, and no mark for dead cells.
    pub fn blanks_may_be_dead(&self, place: Place) -> Fault {
        self.question(place, "cannot tell whether the blanks in these rows are dead cells".into())
    }

    fn question(&self, place: Place, cause: String) -> Fault {
        let names = self.met.iter().map(|met| met.name.clone()).filter(|name| !name.is_empty());
        Fault::Marks(place, cause, names.collect())
    }
}
