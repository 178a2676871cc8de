//! Adders and Life's rule, over any word of cells.
//!
//! The `cpu` engine compiles these for its vectors. A [`Circuit`](super::Circuit) records them as
//! gates, for code that is made at run time.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A bit for each of some cells.
pub trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether [`ternary`](Self::ternary) is a single instruction.
    const TERNARY: bool = false;

    /// Bit 4a + 2b + c of `TABLE`, for each bit of the operands.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = a & !a;
        for case in (0..8).filter(|case| TABLE >> case & 1 == 1) {
            let a = if case & 4 == 0 { !a } else { a };
            let b = if case & 2 == 0 { !b } else { b };
            let c = if case & 1 == 0 { !c } else { c };
            result = result | a & b & c;
        }
        result
    }
}

/// Evaluates a formula of three words, in one instruction where there is one. The formula makes
/// its own table, when it is given the three columns of a truth table.
macro_rules! ternary {
    ($W:ty, |$a:ident, $b:ident, $c:ident| $formula:expr) => {
        if <$W>::TERNARY {
            <$W>::ternary::<
                {
                    let ($a, $b, $c) = (0b1111_0000, 0b1100_1100, 0b1010_1010);
                    ($formula) & 0xff
                },
            >($a, $b, $c)
        } else {
            $formula
        }
    };
}
pub(crate) use ternary;

/// The ones and the twos of a + b + c. Two sums with the same `a` and `b` have gates in common.
#[inline(always)]
pub fn add<W: Word>(a: W, b: W, c: W) -> [W; 2] {
    [ternary!(W, |a, b, c| a ^ b ^ c), ternary!(W, |a, b, c| a & b | (a ^ b) & c)]
}

/// The three bits of a sum of two two-bit numbers.
#[inline(always)]
pub fn add_pairs<W: Word>(a: [W; 2], b: [W; 2]) -> [W; 3] {
    let [twos, fours] = add(a[1], b[1], a[0] & b[0]);
    [a[0] ^ b[0], twos, fours]
}

/// Life, from the sum of two rows of the 3 × 3 block, that of the third, and the centre.
///
/// The block's sum is 3 or 4 when its half, rounded up, is 2. A 4 also needs a live centre.
#[inline(always)]
pub fn life<W: Word>([ones, twos, fours]: [W; 3], [one, two]: [W; 2], centre: W) -> W {
    let odd_or_alive = ternary!(W, |ones, one, centre| (ones ^ one) | centre);
    let rounded = ones | one;
    let half_is_odd = ternary!(W, |twos, two, rounded| twos ^ two ^ rounded);
    let else_it_is_two = ternary!(W, |twos, two, fours| (twos | two) ^ fours);
    ternary!(W, |half_is_odd, else_it_is_two, odd_or_alive| {
        !half_is_odd & else_it_is_two & odd_or_alive
    })
}
