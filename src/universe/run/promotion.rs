//! Moves a pattern to a GPU once it has grown enough to repay starting one.

use std::time::{Duration, Instant};

use super::Run;
use crate::big::Big;
use crate::error::Result;
use crate::space::CellMap;
use crate::universe::log::Log;

/// The pattern is measured after at least this much stepping,
pub const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);
/// and this many times what measuring it last took.
const WORK_PER_COST: u32 = 100;

impl Run {
    /// Notes `time` spent stepping towards generation `end`, and takes the backend's
    /// [promotion](crate::engine::Backend::promotion) if that is due.
    pub(super) fn consider_promotion(&mut self, end: &Big, time: Duration) -> Result<()> {
        let (Some(promote), Some(until_review)) =
            (self.backend().promotion.clone(), self.until_review)
        else {
            return Ok(());
        };
        self.until_review = Some(until_review.saturating_sub(time));
        if time < until_review {
            return Ok(());
        }
        // A run with no end in sight is judged by what has been asked of it.
        let asked = end.saturating_sub(self.generation()).saturating_u64();
        let generations =
            Some(self.universe.generations_left(0)).filter(|&left| left < 1 << 63).unwrap_or(asked);
        let started = Instant::now();
        let each = self.universe.occupied_area()? * u128::from(self.header().world.rule.cost());
        self.until_review = Some(BETWEEN_REVIEWS.max(WORK_PER_COST * started.elapsed()));
        let Some(opened) = promote(each.saturating_mul(generations.into())) else { return Ok(()) };
        self.until_review = None;
        // Whatever goes wrong from here on, the engine that has the board can carry on.
        let Ok(backend) = opened else { return Ok(()) };
        if backend.device().is_none() {
            if let Some(notice) = backend.notice.take() {
                self.backend().notice.post(notice);
            }
        } else if let Ok(board) = self.universe.board()
            && self.universe.switch_to(backend).is_ok()
        {
            self.log = Some(Log::unlimited(board.clone()));
            self.origin = Some(board);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::Backend;
    use crate::gpu::{Gpu, testing::gpu};
    use crate::progress::Progress;
    use crate::universe::Universe;

    #[test]
    fn a_pattern_moves_to_the_gpu_once_the_work_is_worth_it_and_outlives_it() {
        let board = crate::library::find("r-pentomino").unwrap().board().unwrap();
        let (device, cpu) = (Gpu::open(&gpu().adapter).unwrap(), Backend::cpu(Default::default()));
        let fallback = Some(Box::new(cpu.clone()));
        let stronger = Backend { fallback, ..Backend::gpu(device.clone(), Default::default()) };
        for (generations, engine) in [(20_u64, "cpu"), (1 << 40, "gpu")] {
            let stronger = stronger.clone();
            let promote = move |left: u128| (left > 1 << 30).then(|| Ok(stronger.clone()));
            let backend = Backend { promotion: Some(Arc::new(promote)), ..cpu.clone() };
            let [mut ours, mut judge] =
                [&backend, &cpu].map(|backend| Run::new(backend, &board, generations).unwrap());
            ours.consider_promotion(&1.into(), BETWEEN_REVIEWS).unwrap();
            assert_eq!(ours.backend().name(), engine);
            ours.step(5, &Progress::default()).unwrap();
            if engine == "gpu" {
                device.device.destroy();
            }
            ours.step(5, &Progress::default()).unwrap();
            judge.step(10, &Progress::default()).unwrap();
            assert_eq!(ours.ask(Universe::board).unwrap(), judge.ask(Universe::board).unwrap());
        }
    }
}
