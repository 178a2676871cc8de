//! An integer that depends on the cells, as a constant and a sum of small tables:
//!
//! ```text
//! neighbours(1) + 2 * cell(0, 0)   =   Σ [0, 1, 0][cell at each offset]  +  [0, 2, 4][own cell]
//! ```
//!
//! Adding such numbers takes no gates, and nor does anything that is done to a single table. Gates
//! come only when bits are wanted, and by then whole counts and whole tests are known.

use std::collections::BTreeMap;
use std::rc::Rc;

/// The range of a number that can be anything.
pub const ANY: [i64; 2] = [i32::MIN as i64, i32::MAX as i64];

/// What a table is looked up by. [`Algebra`](super::algebra::Algebra) knows what each stands for.
pub type Variable = usize;

/// Arithmetic is modulo 2³², so a large `u32` is negative here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Number {
    pub constant: i32,
    /// What is added for each value of a variable. A table starts with 0, and is not all 0.
    pub terms: BTreeMap<Variable, Rc<[i32]>>,
}

impl Number {
    pub fn of(constant: i32) -> Self {
        Self { constant, terms: BTreeMap::new() }
    }

    /// The number that is one of `values` for each value of `variable`.
    pub fn table(variable: Variable, values: &[i32]) -> Self {
        let added: Rc<[i32]> = values.iter().map(|value| value.wrapping_sub(values[0])).collect();
        let term = added.iter().any(|&amount| amount != 0).then_some((variable, added));
        Self { constant: values[0], terms: term.into_iter().collect() }
    }

    pub fn known(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The variable and the number's values, if it has exactly one table.
    pub fn as_table(&self) -> Option<(Variable, Vec<i32>)> {
        let (&variable, added) = self.terms.first_key_value().filter(|_| self.terms.len() == 1)?;
        Some((variable, added.iter().map(|amount| amount.wrapping_add(self.constant)).collect()))
    }

    /// The least and the greatest that it can be, as an `i32`.
    pub fn range(&self) -> [i64; 2] {
        let ends = |values: &[i32]| {
            [values.iter().min(), values.iter().max()].map(|end| i64::from(*end.unwrap_or(&0)))
        };
        if let Some((_, values)) = self.as_table() {
            return ends(&values);
        }
        let each = self.terms.values().map(|added| ends(added));
        let [least, most] = each.fold([i64::from(self.constant); 2], |sum, [least, most]| {
            [sum[0] + least, sum[1] + most]
        });
        let may_wrap = least < ANY[0] || most > ANY[1];
        if may_wrap { ANY } else { [least, most] }
    }

    /// This number and `factor` times `other`.
    pub fn plus(&self, other: &Self, factor: i32) -> Self {
        let add = |own: i32, theirs: i32| own.wrapping_add(theirs.wrapping_mul(factor));
        let mut terms = self.terms.clone();
        for (&variable, theirs) in &other.terms {
            let own = terms.remove(&variable).unwrap_or_else(|| vec![0; theirs.len()].into());
            let sum: Rc<[i32]> = own.iter().zip(theirs.iter()).map(|(&a, &b)| add(a, b)).collect();
            terms.extend(sum.iter().any(|&amount| amount != 0).then_some((variable, sum)));
        }
        Self { constant: add(self.constant, other.constant), terms }
    }

    /// How many entries its tables have.
    pub fn size(&self) -> usize {
        self.terms.values().map(|added| added.len()).sum()
    }
}

/// How many bits hold every number of `range`, with a sign if any is negative.
pub fn places([least, most]: [i64; 2]) -> usize {
    let digits = |value: i64| (i64::BITS - value.max(!value).leading_zeros()) as usize;
    (digits(least).max(digits(most)) + usize::from(least < 0)).clamp(1, 32)
}
