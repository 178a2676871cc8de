//! One generation of a column of rows.
//!
//! Every kernel works in place, and moves the column up by a row: row i becomes the next
//! generation of row i + 1. So the column loses two rows, and each lane its outermost cells.

#[cfg(target_arch = "x86_64")]
use super::compiled::Compiled;
use super::program::Program;
use super::tiles::BLOCK;
use crate::engine::cpu::vector::{Path, Vector, apart};
use crate::rule::circuit::logic::{self, add, add_pairs, ternary};
use crate::rule::circuit::{Effort, Formula, Target};
use crate::rule::{Neighbourhood, Transition};

/// Which cells are alive next, given which are alive now.
pub enum Kernel {
    Life,
    Totalistic(Neighbourhood, Counts),
    #[cfg(target_arch = "x86_64")]
    Compiled(Compiled),
    Program(Program),
}

impl Kernel {
    /// The kernel steps only the vectors of `path`.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(transition: &Transition, path: Path, effort: Effort) -> Self {
        if *transition == Transition::life() {
            return Self::Life;
        }
        // Counts need no search, and do better than a quick one.
        #[cfg(target_arch = "x86_64")]
        if (effort == Effort::Thorough || !transition.is_totalistic())
            && let Some(compiled) = Compiled::new(transition, path, effort)
        {
            return Self::Compiled(compiled);
        }
        if transition.is_totalistic() {
            Self::Totalistic(transition.neighbourhood(), Counts::new(transition))
        } else {
            Self::Program(Program::new(&Formula::of(transition, Target::TwoInputs, effort)))
        }
    }

    /// How its code came about.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Life | Self::Totalistic(..) => "built in",
            #[cfg(target_arch = "x86_64")]
            Self::Compiled(_) => "compiled",
            Self::Program(_) => "interpreted",
        }
    }

    /// Roughly the time taken, as a multiple of Life's.
    pub fn cost(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Totalistic(..) => 2,
            #[cfg(target_arch = "x86_64")]
            Self::Compiled(compiled) => 1 + compiled.operations / 48,
            Self::Program(program) => 1 + program.gates() / 8,
        }
    }

    /// The vectors of working space that [`step`](Self::step) needs.
    pub fn slots(&self) -> usize {
        match self {
            Self::Life | Self::Totalistic(..) => 0,
            #[cfg(target_arch = "x86_64")]
            Self::Compiled(compiled) => compiled.slots,
            Self::Program(program) => program.slots(),
        }
    }

    /// Makes an even number of `rows` from two more. What follows them in `column` is spoilt.
    #[inline(always)]
    pub fn step<V: Vector>(
        &self,
        column: &mut [V],
        rows: usize,
        slots: &mut [V],
        upcoming: Upcoming,
    ) {
        use Neighbourhood::{Hex, Moore, VonNeumann};
        let column = if let Self::Program(_) = self { column } else { &mut column[..rows + 2] };
        match *self {
            Self::Life => apart!(V, moore(column, &Life, upcoming.fetcher::<V>())),
            Self::Totalistic(Moore, counts) if counts.repeats_after_eight() => {
                apart!(V, moore(column, &Lookup::<false>(counts), upcoming.fetcher::<V>()));
            }
            Self::Totalistic(Moore, counts) => {
                apart!(V, moore(column, &Lookup::<true>(counts), upcoming.fetcher::<V>()))
            }
            Self::Totalistic(Hex, counts) => apart!(V, hex(column, counts, upcoming)),
            Self::Totalistic(VonNeumann, counts) => {
                apart!(V, von_neumann(column, counts, upcoming))
            }
            #[cfg(target_arch = "x86_64")]
            Self::Compiled(ref compiled) => {
                compiled.step(column, slots, upcoming.next, upcoming.step)
            }
            Self::Program(ref program) => apart!(V, program.step(column, rows, slots)),
        }
    }
}

/// One generation of Conway's Life, as [`Kernel::step`] makes it of a whole column. It is inlined,
/// so a short column can stay in the registers.
#[inline(always)]
pub fn step_life<V: Vector>(column: &mut [V]) {
    moore(column, &Life, || {});
}

/// Memory that will soon be wanted. A kernel fetches a piece with each row, which costs nothing
/// beside its logic, whereas a burst of fetches would wait for the memory.
#[derive(Clone, Copy)]
pub struct Upcoming {
    next: *const u8,
    step: usize,
}

impl Upcoming {
    /// A column as tall as a block fetches the first `length` words.
    pub fn new(words: &[u64], length: usize) -> Self {
        Self { next: words.as_ptr().cast(), step: (8 * length).div_ceil(BLOCK.height as usize) }
    }

    #[inline(always)]
    fn fetcher<V: Vector>(mut self) -> impl FnMut() {
        #[inline(always)]
        move || self.fetch::<V>()
    }

    #[inline(always)]
    fn fetch<V: Vector>(&mut self) {
        V::prefetch(self.next);
        self.next = self.next.wrapping_add(self.step);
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
pub struct Counts([u8; 9]);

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
struct Lookup<const EIGHTS: bool>(Counts);

impl<const EIGHTS: bool> BlockSum for Lookup<EIGHTS> {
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
        upcoming.fetch::<V>();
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
        upcoming.fetch::<V>();
        let (below, functions) = (column[i], functions_of(centre));
        let [ones, twos] = add(above, centre.west(), centre.east());
        let carry = ones & below;
        let few = counts.half(0, [ones ^ below, twos ^ carry], &functions);
        column[i - 2] = add_product(few, twos & carry, counts.term(4, &functions));
        above = centre;
        centre = below;
    }
}

/// The rest of a Generations rule, which moves `state`'s columns up by a row as a kernel does.
/// `alive` comes as the kernel left it, and leaves as the cells that are now in state 1.
#[inline(always)]
pub fn age<V: Vector, const PLANES: usize, const ROWS: usize>(
    state: &mut [[V; ROWS]],
    alive: &mut [V],
    states: u16,
) {
    let state = &mut state[..PLANES];
    let mut zeros = [V::zeroed(); PLANES];
    for (plane, mask) in zeros.iter_mut().enumerate() {
        *mask = if (states - 1) >> plane & 1 == 0 { !V::zeroed() } else { V::zeroed() };
    }
    for (i, alive) in alive.iter_mut().enumerate().take(ROWS - 1) {
        let mut row = [V::zeroed(); PLANES];
        for plane in 0..PLANES {
            row[plane] = state[plane][i + 1];
        }
        let (next, last) = (*alive, logic::in_last_state(&row, &zeros));
        *alive = next & !logic::dying(&row);
        logic::age(&mut row, next, last);
        for plane in 0..PLANES {
            state[plane][i] = row[plane];
        }
    }
}
