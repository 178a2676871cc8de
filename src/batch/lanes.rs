//! A board in each lane of the `cpu` engine's kernels. The boards stay in the kernel's columns for
//! all of their generations, and so in the nearest cache.
//!
//! A board is cut into upright strips, and a lane holds one row of a strip between its halos:
//!
//! ```text
//! bit 0                                     63
//! ┌──────┬──────────────────────┬──────┬────┐
//! │ halo │        strip         │ halo │    │
//! └──────┴──────────────────────┴──────┴────┘
//! ```

use std::ops::Range;
use std::sync::Arc;

use super::member::{Course, Member};
use crate::engine::cpu::kernel::{
    Column, ColumnKernel, Extra, MOST_ROWS, Upcoming, columns_and_slots, scratch_for,
};
use crate::engine::cpu::vector::{Aligned, Path, Vector, Vectorised};
use crate::error::Result;
use crate::rule::circuit::Effort;
use crate::rule::kernel::{Turn, Turns};
use crate::space::{Arena, Dense};

/// So many cell updates repay a thorough search for a kernel.
const WORTH_SEARCHING: u64 = 1 << 35;

/// A wider board fills the vectors of an engine by itself, and can sleep there.
const WIDEST: u32 = 256;

pub struct LaneStepper<'a> {
    arena: &'a Arena,
    path: Path,
    turns: Turns,
    /// One for each turn.
    kernels: Vec<Arc<ColumnKernel>>,
    reach: usize,
    /// The board's columns in each strip.
    strips: Vec<Range<usize>>,
    halo: usize,
}

impl<'a> LaneStepper<'a> {
    /// For so many cell `updates` in all. `None` if the boards must go another way.
    pub fn new(arena: &'a Arena, updates: u64) -> Option<Self> {
        Self::on_path(arena, updates, Path::fastest())
    }

    pub(super) fn on_path(arena: &'a Arena, updates: u64, path: Path) -> Option<Self> {
        let Arena { size, rule, edges } = arena;
        let has_plain_edges = !edges.is_masked() && edges.twist().is_none();
        let is_small = size.width <= WIDEST && size.height as usize <= MOST_ROWS;
        if !has_plain_edges || !is_small || rule.kind().beyond_a_byte().is_some() {
            return None;
        }
        let turns = Turns::of(rule);
        let kernel_for = |turn: &Turn| match updates {
            WORTH_SEARCHING.. => ColumnKernel::of(turn, path, Effort::Thorough),
            _ => ColumnKernel::at_hand(turn, path),
        };
        let kernels: Vec<Arc<ColumnKernel>> =
            turns.distinct.iter().map(kernel_for).collect::<Option<_>>()?;
        let reach = kernels[0].reach;
        let reads_only_cells = |it: &Arc<ColumnKernel>| {
            it.extra == Extra::Nothing && it.drawn == 0 && it.reach == reach
        };

        let width = size.width as usize;
        let count = width.div_ceil(64 - 2 * reach.max(4));
        let strips = (0..count).map(|at| at * width / count..(at + 1) * width / count).collect();
        // A halo is copied from one strip, so it is no wider than any.
        let halo = ((64 - width.div_ceil(count)) / 2).min(width / count);
        let fits = halo >= reach && size.height as usize >= reach;
        (fits && kernels.iter().all(reads_only_cells)).then_some(Self {
            arena,
            path,
            turns,
            kernels,
            reach,
            strips,
            halo,
        })
    }

    pub fn lanes(&self) -> usize {
        self.path.lanes()
    }

    pub fn step<T: Dense>(&self, members: &mut [Member<T>], course: Course) -> Result<()> {
        self.path.run(Stepping { stepper: self, members, course })
    }

    fn planes(&self) -> usize {
        self.arena.rule.planes() as usize
    }

    fn rows(&self) -> usize {
        self.arena.size.height as usize
    }

    /// `columns` has each plane of the first strip, and then those of the next.
    #[inline(always)]
    fn load<V: Vector, T: Dense>(&self, columns: &mut [Column<V>], lane: usize, board: &[T]) {
        let width = self.arena.size.width as usize;
        for (strip, planes) in self.strips.iter().zip(columns.chunks_mut(self.planes())) {
            for (plane, column) in (0..).zip(planes) {
                for (row, states) in column.iter_mut().zip(board.chunks_exact(width)) {
                    row.lanes_mut()[lane] = T::pack(&states[strip.clone()], plane) << self.halo;
                }
            }
        }
    }

    #[inline(always)]
    fn store<V: Vector, T: Dense>(&self, columns: &[Column<V>], lane: usize, frame: &mut [T]) {
        let width = self.arena.size.width as usize;
        frame.fill(T::default());
        for (strip, planes) in self.strips.iter().zip(columns.chunks(self.planes())) {
            for (plane, column) in (0..).zip(planes) {
                for (row, states) in column.iter().zip(frame.chunks_exact_mut(width)) {
                    T::unpack(row.lanes()[lane] >> self.halo, plane, &mut states[strip.clone()]);
                }
            }
        }
    }

    /// Copies each strip's halos from the strips beside it, or clears them at a dead edge.
    #[inline(always)]
    fn renew_halos<V: Vector>(&self, columns: &mut [Column<V>]) {
        let (count, planes, wraps) = (self.strips.len(), self.planes(), self.arena.edges.wraps());
        let ones = |bits: usize| (1_u64 << bits) - 1;
        for own in 0..count {
            let (left, right) = ((own + count - 1) % count, (own + 1) % count);
            let (width, left_width) = (self.strips[own].len(), self.strips[left].len());
            let halo_if = |has_neighbour: bool| if has_neighbour { ones(self.halo) } else { 0 };
            let own_bits = ones(width) << self.halo;
            let left_bits = halo_if(wraps || own > 0);
            let right_bits = halo_if(wraps || own + 1 < count) << (self.halo + width);
            for plane in 0..planes {
                let [left, own, right] = [left, own, right].map(|strip| strip * planes + plane);
                #[expect(clippy::needless_range_loop, reason = "the three columns may be one")]
                for y in 0..self.rows() {
                    let (before, mut row, after) =
                        (columns[left][y], columns[own][y], columns[right][y]);
                    for (lane, word) in row.lanes_mut().iter_mut().enumerate() {
                        *word = *word & own_bits
                            | before.lanes()[lane] >> left_width & left_bits
                            | after.lanes()[lane] << width & right_bits;
                    }
                    columns[own][y] = row;
                }
            }
        }
    }

    /// Moves a column down by the reach, as the kernel moves it up, and puts the rows that lie
    /// beyond the board above and below it.
    #[inline(always)]
    fn add_rims<V: Vector>(&self, column: &mut Column<V>) {
        let (rows, reach, wraps) = (self.rows(), self.reach, self.arena.edges.wraps());
        column.copy_within(..rows, reach);
        for y in 0..reach {
            column[y] = if wraps { column[rows + y] } else { V::zeroed() };
            column[reach + rows + y] = if wraps { column[reach + y] } else { V::zeroed() };
        }
    }
}

struct Stepping<'a, 'b, T> {
    stepper: &'a LaneStepper<'a>,
    members: &'a mut [Member<'b, T>],
    course: Course<'a>,
}

impl<T: Dense> Vectorised for Stepping<'_, '_, T> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        const BETWEEN_LOOKS: u64 = 256;
        let Self { stepper, members, course } = self;
        let (planes, even_rows) = (stepper.planes(), stepper.rows().next_multiple_of(2));
        let mut scratch = Aligned::default();
        let slots = stepper.kernels.iter().fold(0, |most, kernel| kernel.slots.max(most));
        scratch_for(&mut scratch, V::LANES, stepper.strips.len() * planes, slots);
        let (columns, slots) = columns_and_slots::<V>(&mut scratch, stepper.strips.len() * planes);
        // Cells are born in a halo too, so a dead one must be cleared at each generation.
        let halos_last = if stepper.arena.edges.wraps() { stepper.halo / stepper.reach } else { 1 };

        for side_by_side in members.chunks_mut(V::LANES) {
            for (lane, member) in side_by_side.iter().enumerate() {
                member.check(stepper.arena)?;
                stepper.load(columns, lane, member.start);
            }
            let (mut generation, mut halos_left, mut turn, mut turn_left) = (0, 0, 0, 0);
            for (frame, stop) in course.stops().enumerate() {
                while generation < stop {
                    if generation % BETWEEN_LOOKS == 0 {
                        course.progress.check()?;
                    }
                    if turn_left == 0 {
                        (turn, turn_left) = stepper.turns.at(generation);
                    }
                    if halos_left == 0 {
                        stepper.renew_halos(columns);
                        halos_left = halos_last;
                    }
                    for strip in columns.chunks_mut(planes) {
                        for column in &mut *strip {
                            stepper.add_rims(column);
                        }
                        stepper.kernels[turn].step(strip, even_rows, slots, Upcoming::nothing());
                    }
                    generation += 1;
                    halos_left -= 1;
                    turn_left -= 1;
                }
                for (lane, member) in side_by_side.iter_mut().enumerate() {
                    stepper.store(columns, lane, member.frame(frame));
                }
            }
        }
        Ok(())
    }
}
