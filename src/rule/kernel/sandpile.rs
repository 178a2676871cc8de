//! The circuit of a sandpile: what a cell keeps, plus the shares of its neighbours.

use crate::rule::circuit::arithmetic::Sum;
use crate::rule::circuit::{Bit, Circuit, Sketch, Target};
use crate::rule::{Lattice, Sandpile};

/// With larger shares a circuit fills a GPU's registers, and takes seconds to compile.
const MOST_SHARE_BITS: u32 = 8;

/// `None` for piles that are too high.
pub fn circuit(rule: Sandpile, target: Target) -> Option<Circuit> {
    if rule.share_bits() > MOST_SHARE_BITS {
        return None;
    }
    let sketch = Sketch::for_numbers(rule.planes, target);
    let next = sketch.blocks().map(|block| {
        let mut pile = Sum::new(block.constant(false), (1 << rule.planes) - 1);
        pile.add(&divided(&block.state(0), rule.lattice).kept, 1);
        for &[dx, dy] in rule.lattice.sides() {
            let share = divided(&block.state(dy), rule.lattice).share;
            pile.add(&share.iter().map(|bit| bit.shifted(dx)).collect::<Vec<_>>(), 1);
        }
        pile.total()
    });
    Some(Circuit::new(&sketch, next))
}

/// With k neighbours, a pile is k · `share` + `kept`.
struct Parts<'a> {
    share: Vec<Bit<'a>>,
    kept: Vec<Bit<'a>>,
}

fn divided<'a>(pile: &[Bit<'a>], lattice: Lattice) -> Parts<'a> {
    match lattice {
        Lattice::Square | Lattice::Triangle => {
            Parts { share: pile[2..].to_vec(), kept: pile[..2].to_vec() }
        }
        Lattice::Hex => divided_by_six(pile),
    }
}

/// Long division of the halved pile by three. Each digit moves the remainder on:
///
/// ```text
/// remainder       0  0  1  1  2  2
/// digit           0  1  0  1  0  1
/// share's bit     0  0  0  1  1  1
/// new remainder   0  1  2  0  1  2
/// ```
///
/// The two highest digits are the first remainder, as the planes leave room for no larger share.
fn divided_by_six<'a>(pile: &[Bit<'a>]) -> Parts<'a> {
    let &[is_odd, ref digits @ .., mut is_one, mut is_two] = pile else {
        unreachable!("a pile on hexagons has at least four planes")
    };
    let mut share = Vec::new();
    for &digit in digits.iter().rev() {
        let bit = is_two | is_one & digit;
        (is_one, is_two) = (bit ^ digit, is_one & !digit | is_two & digit);
        share.insert(0, bit);
    }
    Parts { share, kept: vec![is_odd, is_one, is_two] }
}
