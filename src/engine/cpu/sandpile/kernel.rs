//! Generations of one tile and its halo, as arithmetic on bit planes.
//!
//! With k neighbours, a pile is held as k · share + kept. The next pile is kept plus the k shares
//! around it, so the largest share never grows, and the planes that it needs at the start of a
//! pass serve to its end. Most of a sandpile's life is spent with shares of one bit.
//!
//! There are no closures here: they would be compiled without the vector instructions.

use std::ops::Range;

use super::tile;
use crate::engine::cpu::vector::{Vector, Vectorised};
use crate::rule::{Lattice, sandpile::PLANES};

/// The cells on each side of a tile, and so the most generations in a pass.
pub const HALO: u32 = 32;
/// The words in a column of a [`Sheet`].
pub const STRIDE: usize = (tile::HEIGHT + 2 * HALO) as usize;
const COLUMNS: usize = (tile::WIDTH + 2 * HALO) as usize / 64;
/// Room to read the neighbours of the outermost words. What is there never reaches the tile.
const MARGIN: usize = STRIDE + 8;

/// A plane of a tile and its halo, laid out like a [`tile::Plane`].
#[derive(Clone)]
#[repr(align(64))]
pub struct Sheet([u64; COLUMNS * STRIDE + 2 * MARGIN]);

impl Sheet {
    #[inline(always)]
    fn load<V: Vector>(&self, at: usize) -> V {
        let mut vector = V::zeroed();
        vector.lanes_mut().copy_from_slice(&self.0[at..at + V::LANES]);
        vector
    }

    #[inline(always)]
    fn store<V: Vector>(&mut self, at: usize, vector: V) {
        self.0[at..at + V::LANES].copy_from_slice(vector.lanes());
    }
}

impl Default for Sheet {
    fn default() -> Self {
        Self([0; _])
    }
}

impl AsRef<[u64]> for Sheet {
    fn as_ref(&self) -> &[u64] {
        &self.0[MARGIN..][..COLUMNS * STRIDE]
    }
}

impl AsMut<[u64]> for Sheet {
    fn as_mut(&mut self) -> &mut [u64] {
        &mut self.0[MARGIN..][..COLUMNS * STRIDE]
    }
}

/// The planes of a pile whose share has `bits`.
pub fn pile_planes(lattice: Lattice, bits: usize) -> usize {
    bits + lattice.sides().len() / 2
}

pub struct Task<'a> {
    pub lattice: Lattice,
    pub generations: usize,
    /// The columns of words in use, halo included, and the tile's rows, halo excluded.
    pub columns: usize,
    pub rows: usize,
    /// The piles before and after. In between, the lowest planes are what the cells keep.
    pub piles: &'a mut [Sheet],
    /// Two sets that take turns, each with a plane for every bit of the largest share.
    pub shares: [&'a mut [Sheet]; 2],
    /// The cells on the board and in the dish. The others give nothing, and end empty.
    pub inside: &'a Sheet,
}

impl Vectorised for Task<'_> {
    type Output = ();

    /// With a constant number of bits the planes stay in registers, and adders of zeroes vanish.
    #[inline(always)]
    fn run<V: Vector>(self) {
        match (self.lattice, self.shares[0].len()) {
            (Lattice::Square | Lattice::Triangle, 1) => step::<V, 4>(self, 1),
            (Lattice::Square | Lattice::Triangle, 2) => step::<V, 4>(self, 2),
            (Lattice::Square | Lattice::Triangle, bits) => step::<V, 4>(self, bits),
            (Lattice::Hex, 1) => step::<V, 6>(self, 1),
            (Lattice::Hex, 2) => step::<V, 6>(self, 2),
            (Lattice::Hex, bits) => step::<V, 6>(self, bits),
        }
    }
}

/// A vector of piles, a plane at a time. Six times a share of 30 bits would need one more.
type Piles<V> = [V; PLANES as usize + 1];

#[inline(always)]
fn step<V: Vector, const K: usize>(task: Task<'_>, bits: usize) {
    let Task { generations, rows, inside, shares: [shares, next], .. } = task;
    let (mut shares, mut next) = (&mut shares[..bits], &mut next[..bits]);
    let (sheets, columns) = (&mut task.piles[..bits + K / 2], task.columns.min(COLUMNS));
    let mut piles: Piles<V> = [V::zeroed(); _];

    for column in 0..columns {
        for vector in vectors::<V>(rows, generations) {
            let at = MARGIN + column * STRIDE + vector * V::LANES;
            for plane in 0..bits + K / 2 {
                piles[plane] = sheets[plane].load(at);
            }
            divide::<V, K>(&piles, sheets, shares, inside.load(at), at);
        }
    }
    for reach in (1..generations).rev() {
        for column in 0..columns {
            for vector in vectors::<V>(rows, reach) {
                let at = MARGIN + column * STRIDE + vector * V::LANES;
                collect::<V, K>(&mut piles, sheets, shares, at);
                divide::<V, K>(&piles, sheets, next, inside.load(at), at);
            }
        }
        std::mem::swap(&mut shares, &mut next);
    }
    for column in 0..columns {
        for vector in vectors::<V>(rows, 0) {
            let at = MARGIN + column * STRIDE + vector * V::LANES;
            collect::<V, K>(&mut piles, sheets, shares, at);
            for plane in 0..bits + K / 2 {
                sheets[plane].store(at, piles[plane] & inside.load(at));
            }
        }
    }
}

/// The vectors of a column that are within `reach` of the tile's `rows`.
#[inline(always)]
fn vectors<V: Vector>(rows: usize, reach: usize) -> Range<usize> {
    let (first, end) = (HALO as usize - reach, HALO as usize + rows + reach);
    first / V::LANES..end.div_ceil(V::LANES).min(STRIDE / V::LANES)
}

/// Splits `piles` into what each cell keeps and its share.
#[inline(always)]
fn divide<V: Vector, const K: usize>(
    piles: &Piles<V>,
    kept: &mut [Sheet],
    shares: &mut [Sheet],
    inside: V,
    at: usize,
) {
    let bits = shares.len();
    kept[0].store(at, piles[0]);
    if K == 4 {
        kept[1].store(at, piles[1]);
        for bit in 0..bits {
            shares[bit].store(at, piles[bit + 2] & inside);
        }
        return;
    }
    // Long division of the halved pile by three. Each digit moves the remainder on:
    //
    //     remainder       0  0  1  1  2  2
    //     digit           0  1  0  1  0  1
    //     share's bit     0  0  0  1  1  1
    //     new remainder   0  1  2  0  1  2
    let (mut is_one, mut is_two) = (piles[bits + 1], piles[bits + 2]);
    for bit in (0..bits).rev() {
        let digit = piles[bit + 1];
        shares[bit].store(at, (is_two | is_one & digit) & inside);
        (is_one, is_two) = ((digit ^ is_two) & !is_one, is_one & !digit | is_two & digit);
    }
    kept[1].store(at, is_one);
    kept[2].store(at, is_two);
}

/// Sets `piles` to what each cell kept plus its neighbours' shares.
#[inline(always)]
fn collect<V: Vector, const K: usize>(
    piles: &mut Piles<V>,
    kept: &[Sheet],
    shares: &[Sheet],
    at: usize,
) {
    let (bits, nothing) = (shares.len(), [V::zeroed(); K]);
    let mut carries = nothing;
    // The first planes are written out, so that no compiler need be talked into unrolling them.
    macro_rules! add_plane {
        ($plane:expr) => {
            if $plane < bits + K / 2 {
                let own = if $plane < K / 2 { kept[$plane].load(at) } else { V::zeroed() };
                let given = if $plane < bits { around(&shares[$plane], at) } else { nothing };
                piles[$plane] = add(own, given, &mut carries);
            }
        };
    }
    add_plane!(0);
    add_plane!(1);
    add_plane!(2);
    add_plane!(3);
    add_plane!(4);
    for plane in 5..bits + K / 2 {
        add_plane!(plane);
    }
}

/// One plane of the K neighbours of each cell.
#[inline(always)]
fn around<V: Vector, const K: usize>(sheet: &Sheet, at: usize) -> [V; K] {
    let mut neighbours = [sheet.load(at - 1); K];
    neighbours[1] = sheet.load(at + 1);
    neighbours[2] = west(sheet, at);
    neighbours[3] = east(sheet, at);
    if K == 6 {
        neighbours[K - 2] = west(sheet, at - 1);
        neighbours[K - 1] = east(sheet, at + 1);
    }
    neighbours
}

/// The neighbours on the left. The loop, here and in [`east`], compiles to one shift.
#[inline(always)]
fn west<V: Vector>(sheet: &Sheet, at: usize) -> V {
    let mut left: V = sheet.load(at - STRIDE);
    for _ in 0..63 {
        left = left.east();
    }
    sheet.load::<V>(at).west() | left
}

#[inline(always)]
fn east<V: Vector>(sheet: &Sheet, at: usize) -> V {
    let mut right: V = sheet.load(at + STRIDE);
    for _ in 0..63 {
        right = right.west();
    }
    sheet.load::<V>(at).east() | right
}

/// One plane of a sum. K full adders take in the `given` bits and the `carries` from the plane
/// below, two at a time, and leave K carries for the plane above.
#[inline(always)]
fn add<V: Vector, const K: usize>(mut sum: V, given: [V; K], carries: &mut [V; K]) -> V {
    let below = *carries;
    for pair in 0..K / 2 {
        (sum, carries[pair]) = full_add(sum, given[2 * pair], given[2 * pair + 1]);
    }
    for pair in 0..K / 2 {
        (sum, carries[K / 2 + pair]) = full_add(sum, below[2 * pair], below[2 * pair + 1]);
    }
    sum
}

#[inline(always)]
fn full_add<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    let odd = b ^ c;
    (a ^ odd, a & odd | b & c)
}
