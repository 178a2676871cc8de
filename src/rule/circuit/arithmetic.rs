//! Choices, sums and comparisons, as gates. A number is its bits, from the lowest.

use std::collections::VecDeque;

use super::builder::Wire;
use super::gate::{COLUMNS, Signal};
use super::logic::add;

/// A bit for each cell. Its operators record gates of two inputs.
pub type Bit<'a> = Wire<'a, false>;

impl<'a> Bit<'a> {
    /// Always `value`, in the same circuit as this bit.
    pub fn constant(self, value: bool) -> Self {
        Self { signal: Signal::FALSE.inverted_if(value), ..self }
    }

    /// What this bit is `by` columns to the right.
    pub fn shifted(self, by: i32) -> Self {
        Self { signal: self.builder.borrow_mut().shifted(self.signal, by as i8), ..self }
    }

    pub fn inverted_if(self, invert: bool) -> Self {
        if invert { !self } else { self }
    }

    /// `yes` where this bit is set, and else `no`.
    pub fn choose(self, yes: Self, no: Self) -> Self {
        const CHOICE: u8 = COLUMNS[0] & COLUMNS[1] | !COLUMNS[0] & COLUMNS[2];
        let [a, b, c] = [self, yes, no].map(|bit| bit.signal.gate);
        if a == 0 || b == 0 || c == 0 || a == b || a == c || b == c {
            return self.logic(CHOICE, yes.signal, no.signal);
        }
        no ^ self & (yes ^ no)
    }
}

/// What `table` gives for the number in `bits`. It has an entry for each number, which is `None`
/// if the answer does not matter. So are any entries that it lacks at its end.
pub fn looked_up<'a>(bits: &[Bit<'a>], table: &[Option<bool>]) -> Bit<'a> {
    if !table.contains(&Some(true)) || !table.contains(&Some(false)) {
        return bits[0].constant(table.contains(&Some(true)));
    }
    let (&highest, lower) = bits.split_last().expect("two numbers differ in some bit");
    let (low, high) = table.split_at(table.len().min(1 << lower.len()));
    let of_half = |half: &[Option<bool>]| match lower {
        [] => highest.constant(half[0] == Some(true)),
        _ => looked_up(lower, half),
    };
    if low.iter().zip(high).any(|pair| matches!(pair, (Some(a), Some(b)) if a != b)) {
        return highest.choose(of_half(high), of_half(low));
    }
    let entry = |at: usize| low[at].or(high.get(at).copied().flatten());
    of_half(&(0..low.len()).map(entry).collect::<Vec<_>>())
}

/// Whether the number in `bits` is `least` or more.
pub fn is_at_least<'a>(bits: &[Bit<'a>], least: i64) -> Bit<'a> {
    if least <= 0 || least >> bits.len() != 0 {
        return bits[0].constant(least <= 0);
    }
    let mut so_far = bits[0].constant(true);
    for (place, &bit) in bits.iter().enumerate() {
        so_far = if least >> place & 1 == 1 { bit & so_far } else { bit | so_far };
    }
    so_far
}

/// Bits with weights, which are added up modulo a power of two.
pub struct Sum<'a> {
    /// For each power of two, the bits that have that weight.
    columns: Vec<VecDeque<Bit<'a>>>,
    constant: i64,
    zero: Bit<'a>,
}

impl<'a> Sum<'a> {
    /// A sum that will come to at most `most`.
    pub fn new(zero: Bit<'a>, most: i64) -> Self {
        let places = most.max(1).ilog2() as usize + 1;
        Self { columns: vec![VecDeque::new(); places], constant: 0, zero }
    }

    pub fn places(&self) -> usize {
        self.columns.len()
    }

    pub fn add_constant(&mut self, amount: i64) {
        self.constant += amount;
    }

    /// Adds `weight` times a `number`. To subtract a bit is to add its opposite, less 1.
    pub fn add(&mut self, number: &[Bit<'a>], weight: i64) {
        for (place, &bit) in number.iter().enumerate() {
            let size = weight.abs() << place;
            let bit = bit.inverted_if(weight < 0);
            if weight < 0 {
                self.constant -= size;
            }
            if bit.signal.gate == 0 {
                self.constant += size * i64::from(bit.signal.inverted);
                continue;
            }
            for (power, column) in self.columns.iter_mut().enumerate() {
                column.extend((size >> power & 1 == 1).then_some(bit));
            }
        }
    }

    /// An adder takes three bits of a column, and leaves one there and one in the next.
    pub fn total(mut self) -> Vec<Bit<'a>> {
        let (mut total, mut carries) = (Vec::new(), Vec::new());
        for (power, column) in self.columns.iter_mut().enumerate() {
            if self.constant >> power & 1 == 1 {
                column.push_front(!self.zero);
            }
            column.extend(carries.drain(..));
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(self.zero));
                let [ones, twos] = add_three(a, b, c);
                column.push_back(ones);
                carries.push(twos);
            }
            total.push(column.pop_front().unwrap_or(self.zero));
        }
        total
    }
}

/// As [`add`], but with one gate for the twos if an operand is a constant.
pub fn add_three<'a>(a: Bit<'a>, b: Bit<'a>, c: Bit<'a>) -> [Bit<'a>; 2] {
    const MAJORITY: u8 = COLUMNS[0] & COLUMNS[1] | (COLUMNS[0] | COLUMNS[1]) & COLUMNS[2];
    if [a, b, c].iter().any(|bit| bit.signal.gate == 0) {
        return [a ^ b ^ c, a.logic(MAJORITY, b.signal, c.signal)];
    }
    add(a, b, c)
}
