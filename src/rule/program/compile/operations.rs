//! WGSL's operators and built-in functions, on scalars that depend on the cells.

use naga::{BinaryOperator as Binary, MathFunction as Math, UnaryOperator as Unary};

use super::algebra::{Algebra, MOST_VALUES, hull};
use super::number::{ANY, Number, places};
use crate::rule::circuit::Bit;
use crate::rule::circuit::arithmetic::Sum;
use crate::rule::program::scalar::{Operation, Scalar, Type};

/// A scalar of a program. A float is always one table, of its bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub ty: Type,
    pub number: Number,
}

impl Symbol {
    pub fn of(scalar: Scalar) -> Self {
        Self { ty: scalar.ty, number: Number::of(scalar.bits as i32) }
    }

    pub fn known(&self) -> Option<Scalar> {
        self.number.known().map(|bits| Scalar { ty: self.ty, bits: bits as u32 })
    }

    fn with(&self, number: Number) -> Self {
        Self { ty: self.ty, number }
    }
}

/// Why something cannot be compiled.
pub type Outcome<T> = Result<T, String>;

impl<'a> Algebra<'a> {
    pub fn apply(&mut self, operation: Operation, operands: &[Symbol]) -> Outcome<Symbol> {
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty).collect();
        let on_values = |values: &[i32]| {
            let scalar = |(&ty, &bits): (&Type, &i32)| Scalar { ty, bits: bits as u32 };
            operation.apply(&types.iter().zip(values).map(scalar).collect::<Vec<Scalar>>())
        };
        let lacking = || format!("agar cannot compile {}", name_of(operation));
        let ty = on_values(&[0; 4]).ok_or_else(lacking)?.ty;
        if ty == Type::F32 && operands.iter().any(|it| it.ty != ty && it.known().is_none()) {
            return Err(
                "a float may only be worked out from constants and `override`s; to let the \
                        cells choose one, use `select`, `if` or an array"
                    .into(),
            );
        }
        let has_floats = types.contains(&Type::F32);
        if !has_floats && let Some(number) = self.as_a_sum(operation, ty, operands) {
            return Ok(Symbol { ty, number });
        }
        let numbers: Vec<&Number> = operands.iter().map(|operand| &operand.number).collect();
        let bits_of = |values: &[i32]| on_values(values).map_or(0, |result| result.bits as i32);
        if let Some(number) = self.by_table(&numbers, bits_of) {
            return Ok(Symbol { ty, number });
        }
        if !has_floats && let Some(number) = self.by_gates(operation, operands)? {
            return Ok(Symbol { ty, number });
        }
        let varying = operands.iter().position(|it| it.known().is_none()).expect("no table did");
        let too_wide =
            format!("{} needs a number of at most {MOST_VALUES} values", name_of(operation));
        self.by_cases(&operands[varying], &too_wide, |algebra, value| {
            let mut operands = operands.to_vec();
            operands[varying] = Symbol::of(value);
            algebra.apply(operation, &operands)
        })
    }

    pub fn binary(&mut self, operator: Binary, a: &Symbol, b: &Symbol) -> Outcome<Symbol> {
        self.apply(Operation::Binary(operator), &[a.clone(), b.clone()])
    }

    /// The values that `symbol` can have, each with the condition that it does. `None` if too many.
    pub fn cases(&mut self, symbol: &Symbol) -> Option<Vec<(Number, Scalar)>> {
        if let Some(value) = symbol.known() {
            return Some(vec![(Number::of(1), value)]);
        }
        let (variable, values) = self.as_table(&symbol.number)?;
        self.work += values.len() * values.len();
        let case = |value: i32| {
            let is_it: Vec<i32> = values.iter().map(|&other| (other == value).into()).collect();
            (Number::table(variable, &is_it), Scalar { ty: symbol.ty, bits: value as u32 })
        };
        Some(distinct(values.iter().copied()).into_iter().map(case).collect())
    }

    /// What `work` makes of whichever value `symbol` has.
    pub fn by_cases(
        &mut self,
        symbol: &Symbol,
        too_wide: &str,
        mut work: impl FnMut(&mut Self, Scalar) -> Outcome<Symbol>,
    ) -> Outcome<Symbol> {
        let mut result: Option<Symbol> = None;
        for (condition, value) in self.cases(symbol).ok_or(too_wide)? {
            self.check_size()?;
            let found = work(self, value)?;
            result = Some(match result {
                Some(earlier) => self.select(&condition, &found, &earlier)?,
                None => found,
            });
        }
        Ok(result.expect("a table has entries"))
    }

    /// Refuses to go on with a program that has taken too much.
    pub fn check_size(&self) -> Outcome<()> {
        const MOST_WORK: usize = 1 << 22;
        const MOST_GATES: usize = 1 << 17;
        if self.work > MOST_WORK || self.block.sketch().gates() > MOST_GATES {
            return Err(
                "the rule is past the limit of size, once its loops and calls are spelt out".into(),
            );
        }
        Ok(())
    }

    /// `yes` where `condition` is 1, and else `no`.
    pub fn select(&mut self, condition: &Number, yes: &Symbol, no: &Symbol) -> Outcome<Symbol> {
        match condition.known() {
            Some(0) => return Ok(no.clone()),
            Some(_) => return Ok(yes.clone()),
            None if yes.ty != Type::F32 || yes == no => {
                return Ok(yes.with(self.choose(condition, &yes.number, &no.number)));
            }
            None => {}
        }
        // Floats are chosen by their places in a list.
        let values = |it: &Number| it.as_table().map_or(vec![it.constant], |(_, values)| values);
        let floats = distinct([&yes.number, &no.number].into_iter().flat_map(values));
        if floats.len() > MOST_VALUES {
            return Err(format!("the cells may choose among at most {MOST_VALUES} floats"));
        }
        let place = |bits: &[i32]| floats.iter().position(|&it| it == bits[0]).unwrap_or(0) as i32;
        let [first, second] = [yes, no].map(|it| self.by_table(&[&it.number], place));
        let (first, second) = first.zip(second).expect("a float is one table");
        let place = self.choose_bits(condition, &first, &second);
        let float = |place: &[i32]| floats.get(place[0] as usize).copied().unwrap_or(floats[0]);
        Ok(yes.with(self.by_table(&[&place], float).expect("there are few places")))
    }

    pub fn both(&mut self, a: &Number, b: &Number) -> Number {
        self.by_table(&[a, b], |values| values[0] & values[1]).unwrap_or_else(|| {
            let bit = self.bit(a) & self.bit(b);
            self.of_bit(bit)
        })
    }

    pub fn either(&mut self, a: &Number, b: &Number) -> Number {
        not(&self.both(&not(a), &not(b)))
    }

    /// The result, if it is a sum of the operands' tables.
    fn as_a_sum(&mut self, operation: Operation, ty: Type, operands: &[Symbol]) -> Option<Number> {
        let (a, b, zero) =
            (&operands[0].number, &operands[operands.len() - 1].number, Number::of(0));
        Some(match operation {
            Operation::Convert(_) | Operation::Bitcast(_)
                if matches!(ty, Type::I32 | Type::U32) =>
            {
                a.clone()
            }
            Operation::Unary(Unary::Negate) => self.add(&zero, a, -1),
            Operation::Unary(Unary::BitwiseNot) => self.add(&Number::of(-1), a, -1),
            Operation::Binary(Binary::Add) => self.add(a, b, 1),
            Operation::Binary(Binary::Subtract) => self.add(a, b, -1),
            Operation::Binary(Binary::Multiply) => match a.known() {
                Some(factor) => self.add(&zero, b, factor),
                None => self.add(&zero, a, b.known()?),
            },
            Operation::Binary(Binary::ShiftLeft) => self.add(&zero, a, 1 << (b.known()? & 31)),
            _ => return None,
        })
    }

    /// For integers and booleans. `None` for a function that is only done case by case.
    fn by_gates(&mut self, operation: Operation, operands: &[Symbol]) -> Outcome<Option<Number>> {
        let (a, b) = (&operands[0], &operands[operands.len() - 1]);
        let zero = a.with(Number::of(0));
        Ok(Some(match operation {
            Operation::Convert(_) => self.differs(a, &zero),
            Operation::Binary(operator) => self.by_operator(operator, a, b),
            Operation::Math(Math::Min) => {
                let is_less = self.is_less(b, a);
                self.choose_bits(&is_less, &b.number, &a.number)
            }
            Operation::Math(Math::Max) => {
                let is_less = self.is_less(a, b);
                self.choose_bits(&is_less, &b.number, &a.number)
            }
            Operation::Math(Math::Clamp) => {
                let raised = self.apply(Operation::Math(Math::Max), &operands[..2])?;
                self.apply(Operation::Math(Math::Min), &[raised, b.clone()])?.number
            }
            Operation::Math(Math::Abs) => {
                let is_negative = self.is_less(a, &zero);
                self.negated_if(&is_negative, &a.number)
            }
            Operation::Math(Math::Sign) => self.is_less(&zero, a).plus(&self.is_less(a, &zero), -1),
            Operation::Math(Math::CountOneBits) => {
                let bits = self.bits(&a.number, 32).into_iter();
                bits.fold(Number::of(0), |sum, bit| sum.plus(&self.of_bit(bit), 1))
            }
            _ => return Ok(None),
        }))
    }

    fn by_operator(&mut self, operator: Binary, a: &Symbol, b: &Symbol) -> Number {
        match operator {
            Binary::Equal => not(&self.differs(a, b)),
            Binary::NotEqual => self.differs(a, b),
            Binary::Less => self.is_less(a, b),
            Binary::Greater => self.is_less(b, a),
            Binary::LessEqual => not(&self.is_less(b, a)),
            Binary::GreaterEqual => not(&self.is_less(a, b)),
            Binary::And | Binary::LogicalAnd => self.bitwise(a, b, |a, b| a & b),
            Binary::InclusiveOr | Binary::LogicalOr => self.bitwise(a, b, |a, b| a | b),
            Binary::ExclusiveOr => self.bitwise(a, b, |a, b| a ^ b),
            Binary::Multiply => self.product(&a.number, &b.number),
            Binary::Divide => self.divided(a, b)[0].clone(),
            Binary::Modulo => self.divided(a, b)[1].clone(),
            Binary::ShiftLeft | Binary::ShiftRight => self.shifted(operator, a, &b.number),
            Binary::Add | Binary::Subtract => unreachable!("they give sums"),
        }
    }

    /// The bits of two numbers side by side, as many as either needs, and whether those have a sign.
    fn pairs(&mut self, a: &Symbol, b: &Symbol) -> (Vec<(Bit<'a>, Bit<'a>)>, bool) {
        let range = hull(a.number.range(), b.number.range());
        let count = places(range);
        (
            self.bits(&a.number, count).into_iter().zip(self.bits(&b.number, count)).collect(),
            range[0] < 0,
        )
    }

    fn differs(&mut self, a: &Symbol, b: &Symbol) -> Number {
        let (pairs, no) = (self.pairs(a, b).0, self.block.constant(false));
        self.of_bit(pairs.into_iter().fold(no, |any, (a, b)| any | (a ^ b)))
    }

    fn is_less(&mut self, a: &Symbol, b: &Symbol) -> Number {
        let (mut pairs, has_sign) = self.pairs(a, b);
        if let Some((a, b)) = pairs.last_mut().filter(|_| has_sign && a.ty == Type::I32) {
            std::mem::swap(a, b);
        }
        let no = self.block.constant(false);
        self.of_bit(pairs.into_iter().fold(no, |so_far, (a, b)| (a ^ b).choose(b, so_far)))
    }

    fn bitwise(&mut self, a: &Symbol, b: &Symbol, gate: fn(Bit<'a>, Bit<'a>) -> Bit<'a>) -> Number {
        let (pairs, has_sign) = self.pairs(a, b);
        let mut bits: Vec<Bit> = pairs.into_iter().map(|(a, b)| gate(a, b)).collect();
        if !has_sign {
            bits.push(self.block.constant(false));
        }
        self.of_signed(&bits)
    }

    /// The number in `bits`, of which the last is the sign.
    fn of_signed(&mut self, mut bits: &[Bit<'a>]) -> Number {
        while let [.., second, last] = bits
            && second.signal == last.signal
        {
            bits = &bits[..bits.len() - 1];
        }
        let half = 1_i64 << (bits.len() - 1);
        let is_never_negative = bits[bits.len() - 1].signal == self.block.constant(false).signal;
        self.of_bits(bits, [if is_never_negative { 0 } else { -half }, half - 1])
    }

    fn product(&mut self, a: &Number, b: &Number) -> Number {
        let corners = a.range().map(|a| b.range().map(|b| [a * b; 2]));
        let range = corners.as_flattened().iter().copied().reduce(hull).expect("there are four");
        let range = if hull(range, ANY) == ANY { range } else { ANY };
        let count = places(range);
        let (factor, mut sum) =
            (self.bits(a, count), Sum::new(self.block.constant(false), (1 << count) - 1));
        for (place, digit) in self.bits(b, count).into_iter().enumerate() {
            let row: Vec<Bit> = factor[..count - place].iter().map(|&bit| bit & digit).collect();
            sum.add(&row, 1 << place);
        }
        self.of_bits(&sum.total(), range)
    }

    fn negated_if(&mut self, condition: &Number, number: &Number) -> Number {
        if condition.known() == Some(0) {
            return number.clone();
        }
        let negated = self.add(&Number::of(0), number, -1);
        self.choose_bits(condition, &negated, number)
    }

    /// The quotient and the remainder. WGSL divides by 0 as it does by 1.
    fn divided(&mut self, a: &Symbol, b: &Symbol) -> [Number; 2] {
        let (zero, no) = (a.with(Number::of(0)), self.block.constant(false));
        let is_zero = not(&self.differs(b, &zero));
        let b = b.with(self.choose_bits(&is_zero, &Number::of(1), &b.number));
        let [(a_is_negative, dividend), (b_is_negative, divisor)] = [a, &b].map(|it| {
            let is_negative = self.is_less(it, &zero);
            let (size, range) = (self.negated_if(&is_negative, &it.number), it.number.range());
            let is_huge = it.ty == Type::U32 && range[0] < 0;
            let count = if is_huge { 32 } else { places([0, range[1].max(-range[0])]) };
            (is_negative, self.bits(&size, count))
        });

        // Long division, with a remainder that has one bit more than the divisor.
        let (mut quotient, mut rest) = (vec![no; dividend.len() + 1], vec![no; divisor.len()]);
        for (place, &digit) in dividend.iter().enumerate().rev() {
            rest.insert(0, digit);
            let (mut borrow, mut difference) = (no, Vec::new());
            for (&own, &theirs) in rest.iter().zip(divisor.iter().chain([&no])) {
                difference.push(own ^ theirs ^ borrow);
                borrow = (own ^ theirs).choose(theirs, borrow);
            }
            quotient[place] = !borrow;
            rest = (0..divisor.len()).map(|at| borrow.choose(rest[at], difference[at])).collect();
        }
        quotient.truncate(32);
        let quotient = self.of_signed(&quotient);
        let rest = match b.number.range() {
            [least, most] if least >= 0 => self.of_bits(&rest, [0, (most - 1).max(0)]),
            _ if rest.len() == 32 => self.of_bits(&rest, ANY),
            _ => self.of_bits(&rest, [0, (1 << rest.len()) - 1]),
        };
        let signs_differ = self.bit(&a_is_negative) ^ self.bit(&b_is_negative);
        let signs_differ = self.of_bit(signs_differ);
        [self.negated_if(&signs_differ, &quotient), self.negated_if(&a_is_negative, &rest)]
    }

    /// By each binary digit of the amount in turn.
    fn shifted(&mut self, operator: Binary, a: &Symbol, amount: &Number) -> Number {
        let (mut bits, no) = (self.bits(&a.number, 32), self.block.constant(false));
        let above = if a.ty == Type::I32 { bits[31] } else { no };
        for (place, digit) in self.bits(amount, 5).into_iter().enumerate() {
            let moved = |at: usize| match operator {
                Binary::ShiftLeft => at.checked_sub(1 << place).map_or(no, |from| bits[from]),
                _ => bits.get(at + (1 << place)).copied().unwrap_or(above),
            };
            bits = (0..32).map(|at| digit.choose(moved(at), bits[at])).collect();
        }
        self.of_signed(&bits)
    }
}

/// For a number that is 0 or 1.
pub fn not(condition: &Number) -> Number {
    Number::of(1).plus(condition, -1)
}

/// In the order in which they first come.
fn distinct(values: impl Iterator<Item = i32>) -> Vec<i32> {
    let mut seen = std::collections::HashSet::new();
    values.filter(|&value| seen.insert(value)).collect()
}

fn name_of(operation: Operation) -> String {
    match operation {
        Operation::Math(function) => {
            let name = format!("{function:?}");
            format!("`{}{}`", name[..1].to_lowercase(), &name[1..])
        }
        _ => "this operation".into(),
    }
}
