//! Moves a pattern to a GPU once it has grown enough to repay starting one.

use std::time::{Duration, Instant};

use super::Universe;
use crate::big::Big;
use crate::error::Result;
use crate::space::CellMap;
use crate::universe::spare::Spare;

/// The pattern is measured after at least this much stepping,
pub const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);
/// and this many times what measuring it last took.
const WORK_PER_COST: u32 = 100;

impl Universe {
    /// Notes `time` spent stepping towards generation `end`, and takes the backend's
    /// [promotion](crate::engine::Backend::promotion) if that is due.
    pub(super) fn consider_promotion(&mut self, end: &Big, time: Duration) -> Result<()> {
        let Some(promote) = self.backend.promotion.clone() else { return Ok(()) };
        self.until_review = self.until_review.saturating_sub(time);
        if !self.until_review.is_zero() {
            return Ok(());
        }
        // A run with no end in sight is judged by what has been asked of it.
        let asked = end.saturating_sub(self.generation()).saturating_u64();
        let generations =
            Some(self.generations_left(0)).filter(|&left| left < 1 << 63).unwrap_or(asked);
        let started = Instant::now();
        let each = self.occupied_area()? * u128::from(self.world().rule.cost());
        self.until_review = BETWEEN_REVIEWS.max(WORK_PER_COST * started.elapsed());
        let Some(opened) = promote(each.saturating_mul(generations.into())) else { return Ok(()) };
        self.backend.promotion = None;
        // Whatever goes wrong from here on, the engine that has the board can carry on.
        let Ok(backend) = opened else { return Ok(()) };
        if backend.device.is_none() {
            self.warning = self.warning.take().or(backend.notice.take());
        } else if let Ok(board) = self.board()
            && self.switch_to(backend).is_ok()
        {
            self.spare = self.backend.fallback.is_some().then(|| Spare::new(&board));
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
            let [mut ours, mut judge] = [&backend, &cpu]
                .map(|backend| Universe::for_run(backend, &board, generations).unwrap());
            ours.consider_promotion(&1.into(), BETWEEN_REVIEWS).unwrap();
            assert_eq!(ours.backend().name, engine);
            ours.step(5, &Progress::default()).unwrap();
            if engine == "gpu" {
                device.device.destroy();
            }
            ours.step(5, &Progress::default()).unwrap();
            judge.step(10, &Progress::default()).unwrap();
            assert_eq!(ours.board().unwrap(), judge.board().unwrap());
        }
    }
}
