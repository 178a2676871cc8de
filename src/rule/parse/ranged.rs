//! The spellings of Larger than Life.

use super::{Cursor, Fault};
use crate::rule::ranged::shape::{Cells, FORMS, Form, MAX_RANGE, Shape};
use crate::rule::ranged::{Conditions, Counts, Ranged};
use crate::rule::{Lattice, MAX_STATES, Rule};

/// Intervals of counts as they were written, each with the place of its last number.
type Listed = Vec<([i32; 2], usize)>;

/// What any of the notations says.
struct Spelt {
    shape: Shape,
    states: u16,
    birth: Listed,
    survival: Listed,
    /// Whether a live cell counts itself.
    has_middle: bool,
}

impl Spelt {
    fn square(range: u32, states: u16, birth: Listed, survival: Listed, has_middle: bool) -> Self {
        let shape = Shape { range, cells: Cells::Form(Form::Moore) };
        Self { shape, states, birth, survival, has_middle }
    }

    fn rule(self) -> Result<Rule, Fault> {
        let [_, most] = self.shape.limits();
        let written = most + i32::from(self.has_middle);
        if let Some(([_, last], at)) =
            self.birth.iter().chain(&self.survival).find(|([_, last], _)| *last > written)
        {
            let cause =
                format!("expected a count from 0 to {written} in this neighbourhood, found {last}");
            return Err((*at, cause));
        }
        let own = match self.shape.cells {
            Cells::Form(_) | Cells::Custom(..) => i32::from(self.has_middle),
            // The cell has a weight of its own.
            Cells::Weighted(..) => 0,
        };
        let counts = |listed: &Listed, own: i32| {
            listed.iter().map(|&(ends, _)| ends).collect::<Counts>().shifted(-own).within([0, most])
        };
        let conditions =
            Conditions { birth: counts(&self.birth, 0), survival: counts(&self.survival, own) };
        Ok(Rule::Ranged(Ranged::new(self.shape, self.states, conditions)))
    }
}

impl Cursor<'_> {
    /// A rule of this family, if the text looks like one.
    pub(super) fn larger_than_life(&mut self) -> Option<Result<Rule, Fault>> {
        let text: String = self.rest().iter().collect::<String>().to_ascii_lowercase();
        let is_numbered = |text: &str, letter: char| {
            text.strip_prefix(letter)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let after_states = text
            .strip_prefix('g')
            .map_or(&text[..], |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        let spelt = if is_numbered(&text, 'r') && text.contains(',') {
            self.lettered()
        } else if is_numbered(after_states, 'r') {
            self.catagolue()
        } else if text.split(',').filter(|part| part.trim().parse::<u64>().is_ok()).count() == 5 {
            self.five_numbers()
        } else if let Some((suffix, shape)) = few_neighbours(&text) {
            self.end -= suffix.len();
            self.single_digits(shape)
        } else {
            return None;
        };
        Some(spelt.and_then(|spelt| self.finish("the end of the rule").and_then(|()| spelt.rule())))
    }

    pub(super) fn require(&mut self, letter: char, what: &str) -> Result<(), Fault> {
        if self.eat(letter) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Takes a comma and the blanks around it, and then `letter`, if both are next.
    fn eat_part(&mut self, letter: char) -> bool {
        let mut ahead = self.clone();
        let found = ahead.comma() && ahead.eat(letter);
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn comma(&mut self) -> bool {
        self.skip_blanks();
        let found = self.eat(',');
        self.skip_blanks();
        found
    }

    fn range(&mut self) -> Result<u32, Fault> {
        self.number("a range", 1, MAX_RANGE)
    }

    fn count(&mut self) -> Result<i32, Fault> {
        Ok(self.number("a count", 0, 2_000_000_000)? as i32)
    }

    /// The rest of an interval that starts at `first`.
    fn interval(&mut self, first: i32) -> Result<([i32; 2], usize), Fault> {
        let (at, last) = (self.at, self.count()?);
        if last < first {
            return Err((at, format!("the counts from {first} to {last} are reversed")));
        }
        Ok(([first, last], at))
    }

    /// As in `2-3,5` or `34..58`. There may be none.
    fn list(&mut self) -> Result<Listed, Fault> {
        let mut listed = Listed::new();
        let mut next = self.clone();
        while next.peek().is_some_and(|c| c.is_ascii_digit()) {
            *self = next;
            let (at, first) = (self.at, self.count()?);
            if self.eat('.') {
                self.require('.', "two dots, as in 34..58")?;
            } else if !self.eat('-') {
                // A single count is both ends of its interval.
                self.at = at;
            }
            listed.push(self.interval(first)?);
            next = self.clone();
            if !next.comma() {
                break;
            }
        }
        Ok(listed)
    }

    /// `R5,C0,M1,S34..58,B34..45,NM` or `R5,C2,S33-57,B34-45`.
    fn lettered(&mut self) -> Result<Spelt, Fault> {
        self.at += 1;
        let (at_range, range) = (self.at, self.range()?);
        let part = |cursor: &mut Self, letter: char, what: &str| {
            if cursor.eat_part(letter) {
                return Ok(());
            }
            cursor.comma();
            Err(cursor.expected(what))
        };
        part(self, 'c', "a comma, C and the number of states")?;
        let states = self.number("a number of states", 0, MAX_STATES.into())?.max(2) as u16;
        let has_middle = self.eat_part('m') && self.number("a middle cell's count", 0, 1)? == 1;
        part(self, 's', "a comma, S and the counts for survival")?;
        let survival = self.list()?;
        part(self, 'b', "a comma, B and the counts for birth")?;
        let birth = self.list()?;
        let mut spelt = Spelt::square(range, states, birth, survival, has_middle);
        if self.eat_part('n') {
            spelt.shape.cells = self.neighbourhood(range, states)?;
        } else {
            self.comma();
        }
        if let Cells::Form(form) = spelt.shape.cells
            && range > form.max_range()
        {
            let cause = format!("this neighbourhood's range is at most {}", form.max_range());
            return Err((at_range, cause));
        }
        Ok(spelt)
    }

    /// All the hexadecimal digits that come next, which must be as many as one of `lengths`.
    fn digits(&mut self, lengths: &[usize]) -> Result<Vec<u8>, Fault> {
        let digits: Vec<u8> =
            self.rest().iter().map_while(|c| c.to_digit(16)).map(|digit| digit as u8).collect();
        if !lengths.contains(&digits.len()) {
            let lengths: Vec<String> = lengths.iter().map(usize::to_string).collect();
            let (lengths, found) = (lengths.join(" or "), digits.len());
            return Err((self.at, format!("expected {lengths} hexadecimal digits, found {found}")));
        }
        self.at += digits.len();
        Ok(digits)
    }

    fn grid(&mut self) -> Lattice {
        if self.eat('h') {
            Lattice::Hex
        } else if self.eat('l') {
            Lattice::Triangle
        } else {
            Lattice::Square
        }
    }

    /// What follows `N`.
    fn neighbourhood(&mut self, range: u32, states: u16) -> Result<Cells, Fault> {
        let area = (2 * range as usize + 1).pow(2);
        if self.eat('@') {
            let bits = |digit: u8| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8);
            let mut cells: Vec<i8> = self.digits(&[area / 4])?.into_iter().flat_map(bits).collect();
            cells.insert(area / 2, 0);
            return Ok(Cells::Custom(cells.into(), self.grid()));
        }
        if self.eat('w') {
            let digits = self.digits(&[area, 2 * area])?;
            // The highest bit is the sign.
            let weight = |digits: &[u8]| {
                let size =
                    digits[1..].iter().fold(digits[0] & 7, |high, low| high << 4 | low) as i8;
                if digits[0] < 8 { size } else { -size }
            };
            let weights = digits.chunks(digits.len() / area).map(weight).collect();
            let factors = self.comma().then(|| self.digits(&[states.into()])).transpose()?;
            return Ok(Cells::Weighted(weights, self.grid(), factors.map(Into::into)));
        }
        match FORMS.iter().find(|(_, letter, _)| self.eat(letter.to_ascii_lowercase())) {
            Some(&(form, ..)) => Ok(Cells::Form(form)),
            None => {
                let letters: String = FORMS.iter().map(|&(_, letter, _)| letter).collect();
                Err(self.expected(&format!("one of the neighbourhoods {letters}@W")))
            }
        }
    }

    /// Kellie Evans's `5,34,45,34,58`: the range, and the limits for birth and for survival.
    fn five_numbers(&mut self) -> Result<Spelt, Fault> {
        let range = self.range()?;
        let mut limits = || {
            self.comma();
            let first = self.count()?;
            self.comma();
            self.interval(first).map(|interval| vec![interval])
        };
        Ok(Spelt::square(range, 2, limits()?, limits()?, true))
    }

    /// `r5b34t45s34t58`, or `r2b0000c0s0001f0` with a bit for each count from 1 up and a last `z`
    /// for survival alone. `g` and a number of states may come first.
    fn catagolue(&mut self) -> Result<Spelt, Fault> {
        let states = if self.eat('g') { self.states()? } else { 2 };
        self.at += 1;
        let range = self.range()?;
        let has_limits = self.rest().iter().any(|c| matches!(c, 't' | 'T'));
        let mut part = |letter: char| -> Result<Listed, Fault> {
            self.require(letter, &format!("{letter} and its counts, as in r5b34t45s34t58"))?;
            if has_limits {
                let first = self.count()?;
                self.require('t', "t and the greatest count")?;
                return Ok(vec![self.interval(first)?]);
            }
            let (at, digits) = (self.at, self.digits(&[(range * (range + 1)) as usize])?);
            let bits =
                digits.into_iter().rev().flat_map(|digit| (0..4).map(move |bit| digit >> bit & 1));
            Ok((1..).zip(bits).filter(|&(_, bit)| bit == 1).map(|(n, _)| ([n, n], at)).collect())
        };
        let (birth, mut survival) = (part('b')?, part('s')?);
        if !has_limits && self.eat('z') {
            survival.push(([0, 0], self.at));
        }
        Ok(Spelt::square(range, states, birth, survival, has_limits))
    }

    /// LifeViewer's `B4/S34`, `b4s34`, `34/4` or `B4/S34/C3`, before a suffix that gives the `shape`.
    /// X, Y and Z are 10, 11 and 12.
    fn single_digits(&mut self, shape: Shape) -> Result<Spelt, Fault> {
        let counts = |cursor: &mut Self| {
            let mut listed = Listed::new();
            while let Some(count) = cursor.peek().and_then(|c| "0123456789xyz".find(c)) {
                listed.push(([count as i32; 2], cursor.at));
                cursor.at += 1;
            }
            listed
        };
        let (birth_is_first, is_lettered) =
            (self.peek() == Some('b'), self.eat('b') || self.eat('s'));
        let first = counts(self);
        let has_slash = self.separator();
        match (is_lettered, birth_is_first) {
            (true, true) => self.require('s', "a neighbour count or /S")?,
            (true, false) => self.require('b', "a neighbour count or /B")?,
            (false, _) if !has_slash => return Err(self.expected("a neighbour count or /")),
            (false, _) => {}
        }
        let second = counts(self);
        let has_states = self.separator() | (self.eat('c') || self.eat('g'));
        let states = if has_states { self.states()? } else { 2 };
        let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
        Ok(Spelt { shape, states, birth, survival, has_middle: false })
    }
}

/// LifeViewer's suffixes for some of the 12 triangles around one that points down, and their rows.
#[rustfmt::skip]
const TRIANGLES: [(&str, [&str; 3]); 6] = [
    ("le", ["..#..", ".#.#.", "....."]), ("lv", ["##.##", "#...#", ".###."]),
    ("li", ["#.#.#", ".#.#.", "..#.."]), ("lo", [".#.#.", "#...#", ".#.#."]),
    ("lb", [".###.", "##.##", ".#.#."]), ("lr", ["#...#", ".....", "..#.."]),
];

/// The suffix and its neighbourhood, if `text` is counts of one digit and then such a suffix.
fn few_neighbours(text: &str) -> Option<(&'static str, Shape)> {
    let is_counts = |text: &str| {
        text.contains(['/', 's'])
            && text.chars().all(|c| c.is_ascii_digit() || "bscgxyz/_ ".contains(c))
    };
    let forms = [("l", Form::Triangular), ("ht", Form::Tripod)];
    let forms = forms.map(|(suffix, form)| (suffix, Shape { range: 1, cells: Cells::Form(form) }));
    let some = TRIANGLES.map(|(suffix, rows)| {
        let cells =
            format!(".....{}.....", rows.concat()).bytes().map(|it| (it == b'#').into()).collect();
        (suffix, Shape { range: 2, cells: Cells::Custom(cells, Lattice::Triangle) })
    });
    forms
        .into_iter()
        .chain(some)
        .find(|(suffix, _)| text.strip_suffix(suffix).is_some_and(is_counts))
}
