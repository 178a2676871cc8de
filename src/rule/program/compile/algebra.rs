//! Turns [`Number`]s into gates, and gates into numbers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::number::{Number, Variable, places};
use crate::rule::StateSet;
use crate::rule::circuit::arithmetic::{Sum, looked_up};
use crate::rule::circuit::{Bit, Block, Signal};

/// The most values that a variable has.
pub const MOST_VALUES: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    /// The state at an offset.
    Cell([i32; 2]),
    /// The number in some bits, which is below a limit.
    Bits(Vec<Signal>, usize),
    /// How far a sum of several tables is above its least.
    Excess(Number),
}

pub struct Algebra<'a> {
    pub block: Block<'a>,
    meanings: Vec<Meaning>,
    variables: HashMap<Meaning, Variable>,
    /// The bits of each sum that has been added up.
    totals: HashMap<(Number, usize), Vec<Bit<'a>>>,
    /// About how many entries of tables have been worked out.
    pub work: usize,
}

impl<'a> Algebra<'a> {
    pub fn new(block: Block<'a>) -> Self {
        let (meanings, variables, totals) = Default::default();
        Self { block, meanings, variables, totals, work: 0 }
    }

    fn variable(&mut self, meaning: Meaning) -> Variable {
        *self.variables.entry(meaning).or_insert_with_key(|meaning| {
            self.meanings.push(meaning.clone());
            self.meanings.len() - 1
        })
    }

    pub fn cell(&mut self, offset: [i32; 2]) -> Number {
        let states: Vec<i32> = (0..self.block.states().into()).collect();
        Number::table(self.variable(Meaning::Cell(offset)), &states)
    }

    /// 1 where `bit` is set, and else 0.
    pub fn of_bit(&mut self, bit: Bit<'a>) -> Number {
        let (signal, inverted) = (bit.signal, i32::from(bit.signal.inverted));
        if signal.gate == 0 {
            return Number::of(inverted);
        }
        let variable = self.variable(Meaning::Bits(vec![Signal::of(signal.gate)], 2));
        Number::table(variable, &[inverted, 1 - inverted])
    }

    /// The number in `bits`, which is known to lie in `range`. They have a sign if that goes below 0.
    pub fn of_bits(&mut self, bits: &[Bit<'a>], range: [i64; 2]) -> Number {
        let bits = &bits[..places(range).min(bits.len())];
        let has_sign = range[0] < 0 || bits.len() == 32;
        let weight = |place: usize| {
            let size = 1_i32 << place;
            if has_sign && place + 1 == bits.len() { size.wrapping_neg() } else { size }
        };
        let gates: BTreeSet<usize> = bits.iter().map(|bit| bit.signal.gate).collect();
        if bits.len() > MOST_VALUES.ilog2() as usize || gates.range(1..).count() <= 1 {
            let mut number = Number::of(0);
            for (place, &bit) in bits.iter().enumerate() {
                number = number.plus(&self.of_bit(bit), weight(place));
            }
            return number;
        }
        let count = if has_sign { 1 << bits.len() } else { range[1] as usize + 1 };
        let count = count.min(1 << bits.len());
        let value =
            |index: usize| (0..bits.len()).map(|at| (index >> at & 1) as i32 * weight(at)).sum();
        let values: Vec<i32> = (0..count).map(value).collect();
        let signals = bits.iter().map(|bit| bit.signal).collect();
        Number::table(self.variable(Meaning::Bits(signals, count)), &values)
    }

    /// `a` and `factor` times `b`.
    pub fn add(&mut self, a: &Number, b: &Number, factor: i32) -> Number {
        self.work += a.size() + b.size();
        a.plus(b, factor)
    }

    /// `number` as one table, unless it is a constant or has too many values.
    pub fn as_table(&mut self, number: &Number) -> Option<(Variable, Vec<i32>)> {
        if number.terms.len() <= 1 {
            return number.as_table();
        }
        let [least, most] = number.range();
        if most - least >= MOST_VALUES as i64 {
            return None;
        }
        let excess = number.plus(&Number::of(least as i32), -1);
        Some((self.variable(Meaning::Excess(excess)), (least as i32..=most as i32).collect()))
    }

    /// `work` on the values of `operands`, if one variable decides them all.
    pub fn by_table(
        &mut self,
        operands: &[&Number],
        work: impl Fn(&[i32]) -> i32,
    ) -> Option<Number> {
        let (mut shared, mut tables) = (None, Vec::new());
        for operand in operands {
            if let Some(value) = operand.known() {
                tables.push(vec![value]);
                continue;
            }
            let (variable, values) = self.as_table(operand)?;
            if *shared.get_or_insert(variable) != variable {
                return None;
            }
            tables.push(values);
        }
        let count = tables.iter().map(Vec::len).max().unwrap_or(1);
        self.work += count;
        let mut row = vec![0; tables.len()];
        let value = |index: usize| {
            row.iter_mut().zip(&tables).for_each(|(to, table)| *to = table[index % table.len()]);
            work(&row)
        };
        Some(Number::table(shared.unwrap_or(0), &(0..count).map(value).collect::<Vec<i32>>()))
    }

    /// For a number that is 0 or 1.
    pub fn bit(&mut self, condition: &Number) -> Bit<'a> {
        self.bits(condition, 1)[0]
    }

    /// The lowest so many bits of `number`, in two's complement.
    pub fn bits(&mut self, number: &Number, count: usize) -> Vec<Bit<'a>> {
        let range = number.range();
        let own = places(range);
        let mut bits = match number.as_table() {
            Some((variable, values)) => {
                let set = |place: usize| {
                    let has_bit = |at: u8| values[usize::from(at)] >> place & 1 == 1;
                    StateSet::from_fn(values.len() as u16, has_bit)
                };
                (0..own.min(count)).map(|place| self.is_in(variable, set(place))).collect()
            }
            None => self.total(number, own),
        };
        let above = if range[0] < 0 { bits[bits.len() - 1] } else { self.block.constant(false) };
        bits.resize(count, above);
        bits
    }

    /// Whether `variable` has one of `values`.
    fn is_in(&mut self, variable: Variable, values: StateSet) -> Bit<'a> {
        let table = |count: usize| -> Vec<Option<bool>> {
            (0..count).map(|value| Some(values.contains(value as u8))).collect()
        };
        self.work += usize::from(values.count());
        match self.meanings[variable].clone() {
            Meaning::Cell(offset) => self.block.is_in(offset, values),
            Meaning::Bits(signals, count) => {
                let no = self.block.constant(false);
                let bits: Vec<Bit> =
                    signals.into_iter().map(|signal| Bit { signal, ..no }).collect();
                looked_up(&bits, &table(count))
            }
            Meaning::Excess(sum) => {
                let (range, at_least) = (sum.range(), values.contains(0));
                let table = table(range[1] as usize + 1);
                if table[1..].iter().all(|&entry| entry == Some(!at_least)) {
                    return self.is_above_least(&sum).inverted_if(at_least);
                }
                looked_up(&self.total(&sum, places(range)), &table)
            }
        }
    }

    /// As in `neighbours(2u) > 0u`, which needs no adders.
    fn is_above_least(&mut self, sum: &Number) -> Bit<'a> {
        let mut tests = Tests::default();
        for (&variable, added) in &sum.terms {
            let least = added.iter().min();
            let is_above = |at: u8| Some(&added[usize::from(at)]) != least;
            tests.add(self, variable, StateSet::from_fn(added.len() as u16, is_above), 1);
        }
        let cells = tests.cells_by_rows().map(|((states, _), at)| self.block.any_in(&at, states));
        let others = tests.others.iter().map(|&(bit, _)| bit);
        cells.chain(others).fold(self.block.constant(false), |any, bit| any | bit)
    }

    /// The lowest so many bits of a sum. Cells that are tested alike are counted together.
    fn total(&mut self, number: &Number, count: usize) -> Vec<Bit<'a>> {
        if let Some(bits) = self.totals.get(&(number.clone(), count)) {
            return bits.clone();
        }
        let mut sum = Sum::new(self.block.constant(false), (1 << count) - 1);
        sum.add_constant(number.constant.into());
        let mut tests = Tests::default();
        for (&variable, added) in &number.terms {
            let (constant, parts) = weighted_sets(added);
            sum.add_constant(constant);
            parts
                .into_iter()
                .for_each(|(values, weight)| tests.add(self, variable, values, weight));
        }
        for ((states, weight), offsets) in tests.cells_by_rows() {
            sum.add(&self.block.count(&offsets, states), weight);
        }
        tests.others.iter().for_each(|&(bit, weight)| sum.add(&[bit], weight));
        self.work += number.size();
        let bits = sum.total();
        self.totals.insert((number.clone(), count), bits.clone());
        bits
    }

    /// `yes` where `condition` is 1, and else `no`.
    pub fn choose(&mut self, condition: &Number, yes: &Number, no: &Number) -> Number {
        if yes == no || condition.known() == Some(1) {
            return yes.clone();
        }
        let pick = |values: &[i32]| if values[0] == 1 { values[1] } else { values[2] };
        if let Some(chosen) = self.by_table(&[condition, yes, no], pick) {
            return chosen;
        }
        // As after `if … { count += 1u; }`, where the sum should stay a sum.
        let difference = yes.plus(no, -1);
        let [least, most] = difference.range();
        if difference.terms.len() < no.terms.len() && least.abs().max(most.abs()) < 1 << 16 {
            let added = self.choose(condition, &difference, &Number::of(0));
            return self.add(no, &added, 1);
        }
        self.choose_bits(condition, yes, no)
    }

    /// The same, bit by bit, so that the result is no wider than the two.
    pub fn choose_bits(&mut self, condition: &Number, yes: &Number, no: &Number) -> Number {
        if condition.known() == Some(0) {
            return no.clone();
        }
        let range = hull(yes.range(), no.range());
        let (condition, count) = (self.bit(condition), places(range));
        let pairs = self.bits(yes, count).into_iter().zip(self.bits(no, count));
        let bits: Vec<Bit> = pairs.map(|(yes, no)| condition.choose(yes, no)).collect();
        self.of_bits(&bits, range)
    }
}

pub fn hull(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// A table as a constant and sets of its places, each of which adds a weight. A set is one value
/// where there are few, as that is likely to be counted elsewhere too, and else one binary digit.
fn weighted_sets(added: &[i32]) -> (i64, Vec<(StateSet, i64)>) {
    let set = |has: &dyn Fn(i64) -> bool| {
        StateSet::from_fn(added.len() as u16, |at| has(added[usize::from(at)].into()))
    };
    let amounts: BTreeSet<i64> = added.iter().map(|&amount| amount.into()).collect();
    let least = *amounts.first().expect("a table has entries");
    let digits = amounts.iter().fold(0, |digits, amount| digits | (amount - least));
    if amounts.len() - 1 <= digits.count_ones() as usize {
        let others = amounts.into_iter().filter(|&amount| amount != 0);
        return (0, others.map(|amount| (set(&|it| it == amount), amount)).collect());
    }
    let weights = (0..32).map(|place| 1 << place).filter(|weight| digits & weight != 0);
    (least, weights.map(|weight| (set(&|it| (it - least) & weight != 0), weight)).collect())
}

/// Tests of variables, each with a weight.
#[derive(Default)]
struct Tests<'a> {
    /// The offsets of the cells that have the same test and weight.
    cells: BTreeMap<(StateSet, i64), Vec<[i32; 2]>>,
    others: Vec<(Bit<'a>, i64)>,
}

impl<'a> Tests<'a> {
    fn add(
        &mut self,
        algebra: &mut Algebra<'a>,
        variable: Variable,
        values: StateSet,
        weight: i64,
    ) {
        match algebra.meanings[variable] {
            Meaning::Cell(offset) => self.cells.entry((values, weight)).or_default().push(offset),
            _ => self.others.push((algebra.is_in(variable, values), weight)),
        }
    }

    fn cells_by_rows(&self) -> impl Iterator<Item = ((StateSet, i64), Vec<[i32; 2]>)> {
        self.cells.clone().into_iter().map(|(test, mut offsets)| {
            offsets.sort_unstable_by_key(|&[dx, dy]| (dy, dx));
            (test, offsets)
        })
    }
}
