//! How much a file may ask for, and the faults of one that asks for more.

use crate::format::fault::{Fault, Outcome};
use crate::space::{MAX_SIDE, memory};

pub const MAX_LINE: usize = 1 << 20;
const MAX_BYTES: usize = 16 << 20;
/// Even an empty comment takes memory.
const MAX_LINES: usize = 1 << 20;

/// How much of the limit on comments a file has used.
#[derive(Default)]
pub struct Budget {
    bytes: usize,
    lines: usize,
}

impl Budget {
    pub fn check_line(bytes: usize) -> Outcome {
        if bytes > MAX_LINE {
            return Err(Fault::new("a comment or header line is longer than the limit of 1 MiB"));
        }
        Ok(())
    }

    pub fn spend(&mut self, line: &str) -> Outcome {
        Self::check_line(line.len())?;
        self.bytes += line.len();
        self.lines += 1;
        if self.bytes > MAX_BYTES || self.lines > MAX_LINES {
            return Err(Fault::new(format!(
                "the comments are past the limit of 16 MiB and {MAX_LINES} lines in all"
            )));
        }
        Ok(())
    }
}

/// Counts the runs, rows or nodes since the last live cell. They take no memory, so on an endless
/// axis nothing else would stop a stream of them.
#[derive(Default)]
pub struct Gap(u64);

impl Gap {
    /// `what` names the things that are counted.
    #[inline]
    pub fn widen(&mut self, count: u64, what: &str) -> Outcome {
        self.0 += count;
        if self.0 > MAX_SIDE.into() {
            return Err(Fault::new(format!(
                "a gap is too large: more than {MAX_SIDE} {what} follow each other with no live cell"
            )));
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.0 = 0;
    }
}

/// The fault of a pattern that has grown to this size, where a side has a limit.
pub fn too_large(width: u64, height: u64) -> Fault {
    Fault::new(format!(
        "the pattern is too large: at least {width} × {height} cells, and a side can be at most \
         {MAX_SIDE}"
    ))
}

pub fn too_far() -> Fault {
    Fault::new("the pattern lies more than 10¹⁸ cells from the origin")
}

/// Refuses `what` before any time goes into it, if memory cannot hold its `bytes`.
pub fn check_room(bytes: u64, what: impl Fn() -> String) -> Outcome {
    // Pages that are never touched cost nothing, but they do meet a limit on the address space.
    std::hint::black_box(memory::zeroed::<u8>(bytes, what)?);
    Ok(())
}
