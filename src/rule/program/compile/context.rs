//! What all the calls of one run through a program share, and the functions that agar gives it.

use naga::{BinaryOperator as Binary, Span};

use super::algebra::Algebra;
use super::draws::{Question, Questions};
use super::number::{Number, places};
use super::operations::{Outcome, Symbol};
use crate::rule::chance::{self, DIGITS};
use crate::rule::circuit::Bit;
use crate::rule::program::parsing::Given;
use crate::rule::program::scalar::{Scalar, Type};
use crate::rule::program::source::Source;
use crate::rule::program::value::Value;

pub type Symbols = Value<Symbol>;

/// Something that must never happen, whatever the cells are.
pub struct Hazard<'a> {
    pub happens: Bit<'a>,
    pub span: Span,
    /// The value at fault, with its 32 bits.
    pub value: (Type, Vec<Bit<'a>>),
    /// What is wrong, with `{}` for the value.
    pub cause: String,
}

/// Where in the program something is done, and for which cells.
#[derive(Clone)]
pub struct Site {
    pub span: Span,
    /// All of these are 1.
    pub conditions: Vec<Number>,
}

pub struct Context<'a, 'b> {
    pub source: &'b Source,
    /// One for each of the source's parameters.
    pub values: &'b [Scalar],
    pub algebra: Algebra<'a>,
    pub questions: &'b mut Questions,
    pub generation_is_odd: bool,
    pub hazards: Vec<Hazard<'a>>,
    /// The values of the expressions outside the functions.
    pub globals: Vec<Symbols>,
    pub has_chance: bool,
    pub asks_parity: bool,
    /// How many blocks and calls are open.
    pub depth: usize,
}

impl<'a> Context<'a, '_> {
    /// Notes that `value` must lie from `least` to `most` at `site`.
    pub fn require(
        &mut self,
        site: &Site,
        value: &Symbol,
        [least, most]: [i32; 2],
        cause: impl FnOnce() -> String,
    ) -> Outcome<()> {
        let range = value.number.range();
        if i64::from(least) <= range[0] && range[1] <= most.into() {
            return Ok(());
        }
        let above = Symbol {
            ty: Type::U32,
            number: self.algebra.add(&value.number, &Number::of(least), -1),
        };
        let limit = Symbol::of(Scalar::i32(most - least));
        let limit = Symbol { ty: Type::U32, ..limit };
        let is_outside = self.algebra.binary(Binary::Greater, &above, &limit)?.number;
        let bits = self.algebra.bits(&value.number, 32);
        self.forbid(site, &is_outside, (value.ty, bits), cause());
        Ok(())
    }

    fn forbid(
        &mut self,
        site: &Site,
        condition: &Number,
        value: (Type, Vec<Bit<'a>>),
        cause: String,
    ) {
        let mut happens = self.algebra.bit(condition);
        for condition in &site.conditions {
            happens = happens & self.algebra.bit(condition);
        }
        self.hazards.push(Hazard { happens, span: site.span, value, cause });
    }

    /// `yes` where `condition` is 1, and else `no`.
    pub fn select(&mut self, condition: &Number, yes: &Symbols, no: &Symbols) -> Outcome<Symbols> {
        self.algebra.work += 1;
        match (yes, no) {
            (Value::One(yes), Value::One(no)) => {
                self.algebra.check_size()?;
                self.algebra.select(condition, yes, no).map(Value::One)
            }
            (Value::List(a), Value::List(b)) if std::rc::Rc::ptr_eq(a, b) => Ok(yes.clone()),
            _ => {
                let pairs = yes.parts().iter().zip(no.parts());
                let parts = pairs.map(|(yes, no)| self.select(condition, yes, no));
                parts.collect::<Outcome<_>>().map(Value::List)
            }
        }
    }

    /// The one of `parts` that `index` names, wherever it names one.
    pub fn pick(&mut self, index: &Number, parts: &[Symbols]) -> Outcome<Symbols> {
        let place = |index: i32| (index as u32 as usize).min(parts.len() - 1);
        if let Some(index) = index.known() {
            return Ok(parts[place(index)].clone());
        }
        self.algebra.work += parts.len();
        if let Value::List(first) = &parts[0] {
            let column = |at: usize| -> Vec<Symbols> {
                parts.iter().map(|part| part.parts()[at].clone()).collect()
            };
            let picked = (0..first.len()).map(|at| self.pick(index, &column(at)));
            return picked.collect::<Outcome<_>>().map(Value::List);
        }
        let known: Option<Vec<i32>> = parts.iter().map(|it| it.scalar().number.known()).collect();
        let looked_up = known.and_then(|it| self.algebra.by_table(&[index], |at| it[place(at[0])]));
        if let Some(number) = looked_up {
            return Ok(Value::One(Symbol { ty: parts[0].scalar().ty, number }));
        }
        // Each binary digit of the index halves the parts that are left.
        let mut left = parts.to_vec();
        for digit in self.algebra.bits(index, places([0, parts.len() as i64 - 1])) {
            let is_set = self.algebra.of_bit(digit);
            let halved =
                left.chunks(2).map(|two| self.select(&is_set, &two[two.len() - 1], &two[0]));
            left = halved.collect::<Outcome<_>>()?;
        }
        Ok(left.swap_remove(0))
    }

    pub fn call(&mut self, given: Given, arguments: &[Symbols], site: &Site) -> Outcome<Symbols> {
        let argument = |at: usize| arguments[at].scalar();
        let whole = |number: Number| Value::One(Symbol { ty: Type::U32, number });
        match given {
            Given::Cell => self.cell([argument(0), argument(1)], site),
            Given::Neighbours => {
                let mut count = Number::of(0);
                for &offset in self.source.annotations.lattice.neighbours() {
                    let state = Symbol { ty: Type::U32, number: self.algebra.cell(offset) };
                    let is_it = self.algebra.binary(Binary::Equal, &state, argument(0))?;
                    count = count.plus(&is_it.number, 1);
                }
                Ok(whole(count))
            }
            Given::Chance => self.chance(argument(0), argument(1), site).map(Value::One),
            Given::RandomBits => self.random_bits(argument(0), argument(1), site).map(Value::One),
            Given::Parity => {
                self.asks_parity = true;
                let [x, y] = self.algebra.block.parities().map(|bit| self.algebra.of_bit(bit));
                let generation = Number::of(self.generation_is_odd.into());
                Ok(Value::List([x, y, generation].map(whole).into()))
            }
        }
    }

    fn cell(&mut self, offset: [&Symbol; 2], site: &Site) -> Outcome<Symbols> {
        let reach = self.source.reach as i32;
        for part in offset {
            let cause =
                || "`cell` reaches one cell, from -1 to 1, but an offset here can be {}".into();
            self.require(site, part, [-reach, reach], cause)?;
        }
        let [columns, rows] = offset.map(|part| {
            let [least, most] = part.number.range().map(|end| (end as i32).clamp(-reach, reach));
            (self.algebra.add(&part.number, &Number::of(least), -1), least..=most)
        });
        let mut picked = Vec::new();
        for dy in rows.1 {
            let state =
                |dx: i32| Value::One(Symbol { ty: Type::U32, number: self.algebra.cell([dx, dy]) });
            let row: Vec<Symbols> = columns.1.clone().map(state).collect();
            picked.push(self.pick(&columns.0, &row)?);
        }
        self.pick(&rows.0, &picked)
    }

    fn chance(&mut self, probability: &Symbol, draw: &Symbol, site: &Site) -> Outcome<Symbol> {
        self.has_chance = true;
        let mut happens = Number::of(0);
        for (is_it, p) in self.algebra.cases(probability).expect("a float is one table") {
            if p.as_f32().is_nan() {
                let bits = self.algebra.bits(&Number::of(p.bits as i32), 32);
                self.forbid(
                    site,
                    &is_it,
                    (Type::F32, bits),
                    "the probability here can be {}".into(),
                );
                continue;
            }
            let threshold = chance::threshold(p.as_f32());
            let is_below = self.algebra.by_cases(draw, TOO_MANY_DRAWS, |algebra, draw| {
                if threshold == 0 || threshold == 1 << DIGITS {
                    return Ok(Symbol::of(Scalar::bool(threshold != 0)));
                }
                let plane = self.questions.plane(draw.bits, Question::Below(threshold))?;
                Ok(Symbol { ty: Type::Bool, number: algebra.of_bit(algebra.block.drawn(plane)) })
            })?;
            let both = self.algebra.both(&is_it, &is_below.number);
            happens = self.algebra.either(&happens, &both);
        }
        Ok(Symbol { ty: Type::Bool, number: happens })
    }

    fn random_bits(&mut self, count: &Symbol, draw: &Symbol, site: &Site) -> Outcome<Symbol> {
        self.has_chance = true;
        self.require(site, count, [0, 32], || "there are at most 32 random bits, not {}".into())?;
        let too_wide = "the count of random bits must have few values";
        self.algebra.by_cases(count, too_wide, |algebra, count| {
            algebra.by_cases(draw, TOO_MANY_DRAWS, |algebra, draw| {
                let mut bits = vec![algebra.block.constant(false)];
                for digit in 0..count.bits.min(32) as u8 {
                    let plane = self.questions.plane(draw.bits, Question::Digit(digit))?;
                    bits.insert(0, algebra.block.drawn(plane));
                }
                let number = algebra.of_bits(&bits, [0, (1 << (bits.len() - 1)) - 1]);
                Ok(Symbol { ty: Type::U32, number })
            })
        })
    }
}

const TOO_MANY_DRAWS: &str = "a draw's number must have few values";
