//! A rule's circuit as AVX2 or AVX-512 machine code, which is made at run time.

mod allocate;
mod assemble;

use std::io;

use dynasmrt::mmap::MutableBuffer;
use dynasmrt::{AssemblyOffset, ExecutableBuffer};

use crate::engine::cpu::vector::{Path, Vector, Vectorised};
use crate::rule::Transition;
use crate::rule::circuit::{Circuit, Effort};

/// The column, its rounds, the slots, the first byte to prefetch, and the way to the next.
type Function = unsafe extern "sysv64" fn(*mut u8, usize, *mut u8, *const u8, usize);

pub struct Compiled {
    code: ExecutableBuffer,
    vector_bytes: usize,
    /// The vectors of working space that [`step`](Self::step) needs.
    pub slots: usize,
    /// Logic instructions for two rows.
    pub operations: usize,
}

impl Compiled {
    /// `None` if the path has no assembler, or the system lets no program run code of its own making.
    pub fn new(transition: &Transition, path: Path, effort: Effort) -> Option<Self> {
        let target = path.assembler_target()?;
        let circuit = Circuit::of(transition, 2, target, effort);
        let (code, slots) = assemble::assemble(&circuit, target);
        let code = executable(&code)
            .inspect_err(|error| tracing::warn!(%error, "the system refused a compiled kernel"))
            .ok()?;
        let compiled = Self {
            code,
            vector_bytes: assemble::vector_bytes(target),
            slots,
            operations: circuit.operations(),
        };
        if !compiled.computes(transition, path) {
            tracing::error!(path = path.name(), "a compiled kernel is wrong, and will not be used");
            return None;
        }
        Some(compiled)
    }

    /// Whether the code gets every block right: in both rows of two rounds, and in every lane.
    pub fn computes(&self, transition: &Transition, path: Path) -> bool {
        path.run(Check { compiled: self, transition })
    }

    /// As `Kernel::step`, of a whole column. With each row it prefetches a byte, `stride` after the last.
    #[inline(always)]
    pub fn step<V: Vector>(
        &self,
        column: &mut [V],
        slots: &mut [V],
        first: *const u8,
        stride: usize,
    ) {
        assert!(
            size_of::<V>() == self.vector_bytes && slots.len() >= self.slots && column.len() >= 4
        );
        let rounds = column.len() / 2 - 1;
        // SAFETY: `assemble` wrote a function of this type, for a path that this processor has. It
        // touches 2 × `rounds` + 2 rows and `self.slots` slots, of vectors as wide as these.
        unsafe {
            let function =
                std::mem::transmute::<*const u8, Function>(self.code.ptr(AssemblyOffset(0)));
            function(column.as_mut_ptr().cast(), rounds, slots.as_mut_ptr().cast(), first, stride);
        }
    }
}

/// The memory is first writable and then executable, and never both.
fn executable(code: &[u8]) -> io::Result<ExecutableBuffer> {
    let mut buffer = MutableBuffer::new(code.len())?;
    buffer.set_len(code.len());
    buffer.copy_from_slice(code);
    buffer.make_exec()
}

struct Check<'a> {
    compiled: &'a Compiled,
    transition: &'a Transition,
}

impl Vectorised for Check<'_> {
    type Output = bool;

    /// A lane has room for 16 blocks, one in every four cells. Row y holds their row y mod 3, so
    /// any three rows in a run hold all 512 in 32 lanes.
    fn run<V: Vector>(self) -> bool {
        const ROWS: usize = 6;
        let mut slots = vec![V::zeroed(); self.compiled.slots];
        (0..32).all(|first: usize| {
            let mut before = [V::zeroed(); ROWS];
            for (y, row) in before.iter_mut().enumerate() {
                for (lane, word) in row.lanes_mut().iter_mut().enumerate() {
                    let blocks = (0..16).map(|place| (first + lane) % 32 * 16 + place);
                    *word =
                        blocks.fold(0, |word, block| word << 4 | block as u64 >> (y % 3 * 3) & 7);
                }
            }
            let mut after = before;
            self.compiled.step(&mut after, &mut slots, std::ptr::null(), 0);
            before.windows(3).zip(after).all(|(rows, next)| {
                (0..V::LANES).all(|lane| {
                    let rows = [0, 1, 2].map(|y| rows[y].lanes()[lane]);
                    is_right(self.transition, rows, next.lanes()[lane])
                })
            })
        })
    }
}

/// Whether `next` has the centre of each of the 16 blocks in `rows` right.
fn is_right(transition: &Transition, rows: [u64; 3], next: u64) -> bool {
    // A lane's leftmost cell is its lowest bit, and a block's is its highest.
    const MIRRORED: [u16; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
    (0..64).step_by(4).all(|left| {
        let [top, middle, bottom] = rows.map(|row| MIRRORED[(row >> left & 7) as usize]);
        transition.next(top << 6 | middle << 3 | bottom) == (next >> (left + 1) & 1 == 1)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rule::{Neighbourhood, Schedule, strategy};
    use crate::testing::seeded;

    fn paths() -> impl Iterator<Item = Path> {
        Path::available().filter(|path| path.assembler_target().is_some())
    }

    #[test]
    fn the_check_notices_any_one_wrong_block() {
        let life = Transition::life();
        for path in paths() {
            let compiled = Compiled::new(&life, path, Effort::Quick).unwrap();
            for wrong in 0..512 {
                let other = Transition::from_fn(Neighbourhood::Moore, |block| {
                    life.next(block) != (block == wrong)
                });
                assert!(!compiled.computes(&other, path), "{wrong}");
            }
        }
    }

    #[test]
    fn rules_without_gates_compile() {
        let cells = (0..9).map(|bit| 1 << bit).chain([0]);
        for (cell, is_inverted) in cells.flat_map(|cell: u16| [(cell, false), (cell, true)]) {
            let copy = Transition::from_fn(Neighbourhood::Moore, |block| {
                (block & cell != 0) != is_inverted
            });
            assert!(paths().all(|path| Compiled::new(&copy, path, Effort::Quick).is_some()));
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        /// Wrong code would only be replaced by the interpreter, so no other test would fail.
        #[test]
        fn every_rule_compiles(rule in strategy::plain()) {
            let transition = Schedule::of(&rule).transition_at(0);
            prop_assert!(paths().all(|path| Compiled::new(transition, path, Effort::Quick).is_some()));
        }
    }
}
