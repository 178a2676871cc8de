//! A circuit as AVX2, AVX-512 or NEON machine code, which is made at run time.

mod allocate;
mod executable;
mod neon;
mod x86;

use executable::Executable;

use super::layout::{COLUMN_ROWS, Column, Upcoming};
use crate::engine::cpu::vector::{Path, Vector, Vectorised};
use crate::rule::circuit::Circuit;

/// The columns, their rounds, the slots, the first byte to prefetch, and the way to the next.
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*mut u8, usize, *mut u8, *const u8, usize);

/// The same, called on Windows as it is elsewhere.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut u8, usize, *mut u8, *const u8, usize);

pub struct Compiled {
    code: Executable,
    vector_bytes: usize,
    planes: usize,
    reach: usize,
    /// The vectors of working space that [`step`](Self::step) needs.
    pub slots: usize,
}

impl Compiled {
    /// `None` if the path has no assembler, or the system lets no program run code of its own making.
    pub fn new(circuit: &Circuit, path: Path) -> Option<Self> {
        let target = path.assembler_target()?;
        let (code, slots) = if cfg!(target_arch = "aarch64") {
            neon::assemble(circuit)
        } else {
            x86::assemble(circuit, target)
        };
        let code = Executable::new(&code)
            .inspect_err(|error| tracing::warn!(%error, "the system refused a compiled kernel"))
            .ok()?;
        let vector_bytes = path.lanes() * size_of::<u64>();
        let compiled =
            Self { code, vector_bytes, planes: circuit.inputs(), reach: circuit.reach, slots };
        if !compiled.computes(circuit, path) {
            tracing::error!(path = path.name(), "a compiled kernel is wrong, and will not be used");
            return None;
        }
        Some(compiled)
    }

    /// Whether the code does as `circuit` does with some thousands of random cells, in every lane.
    pub fn computes(&self, circuit: &Circuit, path: Path) -> bool {
        path.run(Check { compiled: self, circuit })
    }

    /// As `ColumnKernel::step`.
    #[inline(always)]
    pub fn step<V: Vector>(
        &self,
        columns: &mut [Column<V>],
        rows: usize,
        slots: &mut [V],
        upcoming: Upcoming,
    ) {
        assert!(size_of::<V>() == self.vector_bytes && slots.len() >= self.slots);
        assert!(columns.len() == self.planes && (2..=COLUMN_ROWS - 2 * self.reach).contains(&rows));
        // SAFETY: `assemble` wrote a function of this type, for a path that this processor has. It
        // touches `rows` + 2 × `reach` rows of `planes` columns, and `slots` slots, of vectors as
        // wide as these.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.code.entry());
            let (columns, slots) = (columns.as_mut_ptr().cast(), slots.as_mut_ptr().cast());
            function(columns, rows / 2, slots, upcoming.next, upcoming.step);
        }
    }
}

struct Check<'a> {
    compiled: &'a Compiled,
    circuit: &'a Circuit,
}

impl Vectorised for Check<'_> {
    type Output = bool;

    fn run<V: Vector>(self) -> bool {
        let Self { compiled, circuit } = self;
        let (rows, mut rng) = (128 / V::LANES, fastrand::Rng::with_seed(0));
        let mut columns = vec![[V::zeroed(); COLUMN_ROWS]; circuit.inputs()];
        for column in &mut columns {
            bytemuck::cast_slice_mut(column).fill_with(|| rng.u64(..));
        }
        let lane_of = |columns: &[Column<V>], lane: usize, rows: usize| -> Vec<Vec<u64>> {
            columns
                .iter()
                .map(|it| it[..rows].iter().map(|row| row.lanes()[lane]).collect())
                .collect()
        };
        let before = columns.clone();
        compiled.step(
            &mut columns,
            rows,
            &mut vec![!V::zeroed(); compiled.slots],
            Upcoming::nothing(),
        );
        (0..V::LANES).all(|lane| {
            circuit.run(&lane_of(&before, lane, rows + 2 * circuit.reach))
                == lane_of(&columns[..circuit.planes()], lane, rows)
        })
    }
}
