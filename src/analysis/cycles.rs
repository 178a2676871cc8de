//! The period of a run that has been seen to repeat, and the first generation of its cycle.

use super::compare::difference;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Board, Rect};
use crate::universe::{Run, Universe};

pub fn is_same(run: &mut Run, board: &Board) -> Result<bool> {
    Ok(run.ask(|cells| difference([cells, &board.pattern], Rect::EVERYWHERE, 0))?.is_none())
}

/// The least period of `run`, in whole rounds of its rule, given a `multiple` of it.
pub fn period(run: &mut Run, multiple: u64, progress: &Progress) -> Result<u64> {
    let round = run.header().world.stepping_rule().period();
    let (board, rounds, mut stepped) = (run.ask(Universe::board)?, multiple / round, 0);
    let small = (1..=rounds.isqrt()).filter(|&divisor| rounds.is_multiple_of(divisor));
    for divisor in small.clone().chain(small.rev().map(|divisor| rounds / divisor)) {
        run.step(divisor * round - stepped, progress)?;
        stepped = divisor * round;
        if is_same(run, &board)? {
            break;
        }
    }
    Ok(stepped)
}

/// Leaves `run` at the first generation of its cycle, which lies from `earliest` to a board that is
/// `within` it. `earliest` moves on to later boards that are outside it.
pub fn go_to_start(
    run: &mut Run,
    earliest: &mut Board,
    mut within: Board,
    period: u64,
    progress: &Progress,
) -> Result<()> {
    let mut stride = 0;
    loop {
        run.restore(earliest)?;
        run.step(stride, progress)?;
        let board = run.ask(Universe::board)?;
        run.step(period, progress)?;
        if is_same(run, &board)? {
            within = board;
        } else {
            *earliest = board;
        }
        stride = (&within.header.generation - &earliest.header.generation).saturating_u64() / 2;
        if stride == 0 {
            return run.restore(&within);
        }
    }
}
