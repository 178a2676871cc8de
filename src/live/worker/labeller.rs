//! Keeps the numbers on groups up to date with the pictures. Those are text, so the host must find
//! them, and it does that more seldom than it takes pictures.

use std::sync::Arc;
use std::time::Instant;

use crate::error::Result;
use crate::live::clocks::Throttle;
use crate::live::comparison::Comparison;
use crate::universe::explorer::Explorer;
use crate::view::labels::{self, Label};
use crate::view::picture::Picture;

#[derive(Default)]
pub struct Labeller {
    pub latest: Arc<Vec<Vec<Label>>>,
    /// The serial of the picture that they were found for.
    labelled: u64,
    throttle: Throttle,
}

impl Labeller {
    pub fn is_stale(&self, picture: &Picture) -> bool {
        self.labelled != picture.serial && picture.rule.kind().has_groups()
    }

    pub fn is_affordable(&self, times: u32) -> bool {
        self.throttle.allows(times)
    }

    pub fn label(
        &mut self,
        picture: &Picture,
        explorer: &Explorer,
        comparison: Option<&Comparison>,
    ) -> Result<()> {
        let started = Instant::now();
        self.labelled = picture.serial;
        let mut found: Vec<Vec<Label>> = Vec::new();
        for board in
            [explorer.universe()].into_iter().chain(comparison.and_then(Comparison::other_board))
        {
            let world = board.world();
            if world.rule.kind().has_groups() && picture.look.suits(world.topology) {
                found.push(labels::find(board, world.topology, picture.look)?);
            }
        }
        self.latest = Arc::new(found);
        self.throttle.done(started);
        Ok(())
    }
}
