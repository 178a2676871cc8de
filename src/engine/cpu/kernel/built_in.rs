//! The kernels for two states that need no compiler: Life's, and one for any B/S rule.

use super::layout::Upcoming;
use crate::engine::cpu::vector::{Vector, apart};
use crate::rule::circuit::logic::{self, add, add_pairs, ternary};
use crate::rule::{Neighbourhood, Transition};

/// One generation of Conway's Life, of a whole column. It is inlined, so a short column can stay in
/// the registers.
#[inline(always)]
pub fn step_life<V: Vector>(column: &mut [V]) {
    moore(column, &Life, || {});
}

/// The same, while `upcoming` is fetched.
#[inline(always)]
pub fn life<V: Vector>(column: &mut [V], upcoming: Upcoming) {
    moore(column, &Life, fetcher::<V>(upcoming));
}

#[inline(always)]
fn fetcher<V: Vector>(mut upcoming: Upcoming) -> impl FnMut() {
    #[inline(always)]
    move || upcoming.fetch()
}

/// A rule that goes by the number of live neighbours alone.
pub struct Totalistic(Neighbourhood, Counts);

impl Totalistic {
    pub fn new(transition: &Transition) -> Self {
        Self(transition.neighbourhood(), Counts::new(transition))
    }

    /// One generation of a whole column.
    #[inline(always)]
    pub fn step<V: Vector>(&self, column: &mut [V], upcoming: Upcoming) {
        let Self(neighbourhood, counts) = *self;
        match neighbourhood {
            Neighbourhood::Moore if counts.repeats_after_eight() => {
                apart!(V, moore(column, &Polynomial::<false>(counts), fetcher::<V>(upcoming)));
            }
            Neighbourhood::Moore => {
                apart!(V, moore(column, &Polynomial::<true>(counts), fetcher::<V>(upcoming)));
            }
            Neighbourhood::Hex => apart!(V, hex(column, counts, upcoming)),
            Neighbourhood::VonNeumann => apart!(V, von_neumann(column, counts, upcoming)),
        }
    }
}

#[inline(always)]
fn row_sum<V: Vector>(row: V) -> [V; 2] {
    add(row.west(), row.east(), row)
}

/// A rule that goes by the sum of the whole 3 × 3 block, given as that of two rows and of one.
trait BlockSum {
    fn next<V: Vector>(&self, two_rows: [V; 3], third_row: [V; 2], centre: V) -> V;
}

/// Rows are made in twos, which share the sum of the two rows that both their blocks hold:
///
/// ```text
/// above   ┐
/// upper   │ ┐
/// lower   ┘ │
/// below     ┘
/// ```
#[inline(always)]
fn moore<V: Vector>(column: &mut [V], rule: &impl BlockSum, mut each_row: impl FnMut()) {
    let (pairs, _) = column.as_chunks_mut::<2>();
    let (mut above, mut upper) = (row_sum(pairs[0][0]), row_sum(pairs[0][1]));
    for i in 1..pairs.len() {
        each_row();
        let lower = row_sum(pairs[i][0]);
        let shared = add_pairs(upper, lower);
        pairs[i - 1][0] = rule.next(shared, above, pairs[i - 1][1]);
        each_row();
        let below = row_sum(pairs[i][1]);
        pairs[i - 1][1] = rule.next(shared, below, pairs[i][0]);
        above = lower;
        upper = below;
    }
}

struct Life;

impl BlockSum for Life {
    #[inline(always)]
    fn next<V: Vector>(&self, two_rows: [V; 3], third_row: [V; 2], centre: V) -> V {
        logic::life(two_rows, third_row, centre)
    }
}

/// Any B/S rule, as a polynomial over the bits of a sum, with XOR for plus. Each coefficient is
/// one of the four functions of the centre, so it costs a load and no logic: entry i is the
/// coefficient of the product of the bits set in i, as an index into [`functions_of`].
#[derive(Clone, Copy)]
struct Counts([u8; 9]);

#[inline(always)]
fn functions_of<V: Vector>(centre: V) -> [V; 4] {
    [V::zeroed(), !centre, centre, !V::zeroed()]
}

impl Counts {
    fn new(transition: &Transition) -> Self {
        let counts_centre = transition.neighbourhood() == Neighbourhood::Moore;
        let next = |alive: bool, count: u32| transition.for_count(alive, count) == Some(true);
        let mut terms = std::array::from_fn(|sum| match (sum as u32, counts_centre) {
            // Modulo 8, the sums 8 and 9 pass for a dead cell's 0 and a live one's 1.
            (8, _) => [false, true].map(|alive| next(alive, 8) != next(alive, 0)),
            (sum, true) => [next(false, sum), next(true, (sum + 7) % 8)],
            (sum, false) => [next(false, sum), next(true, sum)],
        })
        .map(|[dead, alive]| u8::from(dead) | u8::from(alive) << 1);
        for bit in [1, 2, 4] {
            (0..8).filter(|i| i & bit != 0).for_each(|i| terms[i] ^= terms[i ^ bit]);
        }
        Self(terms)
    }

    fn repeats_after_eight(self) -> bool {
        self.0[8] == 0
    }

    #[inline(always)]
    fn term<V: Vector>(self, index: usize, functions: &[V; 4]) -> V {
        functions[usize::from(self.0[index] % 4)]
    }

    /// The four terms from `first` on, over two bits.
    #[inline(always)]
    fn half<V: Vector>(self, first: usize, [ones, twos]: [V; 2], f: &[V; 4]) -> V {
        let low = add_product(self.term(first, f), ones, self.term(first + 1, f));
        let high = add_product(self.term(first + 2, f), ones, self.term(first + 3, f));
        add_product(low, twos, high)
    }

    #[inline(always)]
    fn next<V: Vector>(self, [ones, twos, fours]: [V; 3], f: &[V; 4]) -> V {
        add_product(self.half(0, [ones, twos], f), fours, self.half(4, [ones, twos], f))
    }
}

#[inline(always)]
fn add_product<V: Vector>(a: V, b: V, c: V) -> V {
    ternary!(V, |a, b, c| a ^ b & c)
}

/// `EIGHTS` says whether 8 neighbours do anything that none do not.
struct Polynomial<const EIGHTS: bool>(Counts);

impl<const EIGHTS: bool> BlockSum for Polynomial<EIGHTS> {
    #[inline(always)]
    fn next<V: Vector>(&self, [ones, twos, fours]: [V; 3], third_row: [V; 2], centre: V) -> V {
        let functions = functions_of(centre);
        let [ones, twos, carry] = add_pairs([ones, twos], third_row);
        let next = self.0.next([ones, twos, fours ^ carry], &functions);
        if !EIGHTS {
            return next;
        }
        let eights = fours & carry;
        let surrounded = ternary!(V, |ones, centre, eights| !(ones ^ centre) & eights);
        add_product(next, surrounded, self.0.term(8, &functions))
    }
}

/// Two sums of three:   a b .
///                      a * a
///                      . b b
#[inline(always)]
fn hex<V: Vector>(column: &mut [V], counts: Counts, mut upcoming: Upcoming) {
    let (mut above, mut centre) = (column[0], column[1]);
    for i in 2..column.len() {
        upcoming.fetch();
        let below = column[i];
        let sum = add_pairs(
            add(above.west(), centre.west(), centre.east()),
            add(above, below, below.east()),
        );
        column[i - 2] = counts.next(sum, &functions_of(centre));
        above = centre;
        centre = below;
    }
}

#[inline(always)]
fn von_neumann<V: Vector>(column: &mut [V], counts: Counts, mut upcoming: Upcoming) {
    let (mut above, mut centre) = (column[0], column[1]);
    for i in 2..column.len() {
        upcoming.fetch();
        let (below, functions) = (column[i], functions_of(centre));
        let [ones, twos] = add(above, centre.west(), centre.east());
        let carry = ones & below;
        let few = counts.half(0, [ones ^ below, twos ^ carry], &functions);
        column[i - 2] = add_product(few, twos & carry, counts.term(4, &functions));
        above = centre;
        centre = below;
    }
}
