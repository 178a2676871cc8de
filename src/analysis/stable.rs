//! Finds the first generation of a board's cycle, without looking at every one.

use super::cycles::{self, is_same};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::scene::piles::topples_for_ever;
use crate::space::Board;
use crate::units;
use crate::universe::{Run, Universe};

/// Numbers with many divisors. A board with a short period looks the same after such a stride.
const ROUND: [u64; 12] = [1, 2, 6, 12, 60, 120, 360, 2520, 5040, 55_440, 720_720, 21_621_600];

fn rounded(most: u64) -> u64 {
    let most = most.max(1);
    most - most % ROUND.into_iter().rfind(|&round| round <= most).unwrap_or(1)
}

pub struct Stable {
    /// In whole rounds of the rule, unless it is 1.
    pub period: u64,
    pub doubt: Option<String>,
}

/// Leaves `run` at the first generation of its cycle, or the first that equals the next. Fails if
/// there is none `within` so many generations, or it is certain that there never is one.
///
/// The search takes ever longer strides, and on overshooting goes back. If it is cancelled, it
/// leaves `run` no further than the first board that equals the next. A longer cycle is sought from
/// the `beginning`, if there is one, so a search from there finds the same.
pub fn find(
    run: &mut Run,
    within: u64,
    beginning: Option<&Board>,
    progress: &Progress,
) -> Result<Stable> {
    // A pile that does not settle is found out in another way.
    let may_cycle = !run.header().world.rule.kind().topples();
    let start = || beginning.cloned().map_or_else(|| run.ask(Universe::board), Ok);
    let earliest = may_cycle.then(start).transpose()?;
    let mut search = Search { run, progress, earliest, restless: None };
    let outcome = search.run(within);
    if let (Err(Error::Cancelled), Some(restless)) = (&outcome, search.restless) {
        let board = run.ask(Universe::board)?;
        run.step(1, &Progress::default())?;
        let may_have_overshot = is_same(run, &board)?;
        run.restore(if may_have_overshot { &restless } else { &board })?;
    }
    outcome
}

struct Search<'a> {
    run: &'a mut Run,
    progress: &'a Progress,
    /// No cycle starts before it. `None` if none is sought.
    earliest: Option<Board>,
    /// The last board that was seen to change.
    restless: Option<Board>,
}

impl Search<'_> {
    fn run(&mut self, within: u64) -> Result<Stable> {
        let (first, round) =
            (self.run.generation(), self.run.header().world.stepping_rule().period());
        let mut longest = if round == 1 { u64::MAX } else { 1 };
        // A board that a long cycle would come back to, and the stride until it is renewed.
        let (mut anchor, mut stride): (Option<(Board, u64)>, u64) = (None, 1);
        loop {
            let board = self.run.ask(Universe::board)?;
            let (now, age) = (self.run.generation(), self.run.universe().since(&first));
            let since = |earlier: &Board| (&now - &earlier.header.generation).saturating_u64();
            let mut repeated: Option<Board> = None;
            let earlier = self.restless.iter().chain(anchor.iter().map(|(board, _)| board));
            for earlier in
                earlier.filter(|it| self.earliest.is_some() && since(it).is_multiple_of(round))
            {
                if repeated.is_none() && since(earlier) > 0 && is_same(self.run, earlier)? {
                    repeated = Some(earlier.clone());
                }
            }
            self.run.step(1, self.progress)?;

            if is_same(self.run, &board)? {
                let Some(earlier) = self.restless.as_ref().filter(|earlier| since(earlier) > 1)
                else {
                    return self.frozen(&board, round);
                };
                longest = since(earlier).div_ceil(8);
                self.run.restore(earlier)?;
                self.run.step(longest, self.progress)?;
                continue;
            }
            if let Some((repeated, mut earliest)) = repeated.zip(self.earliest.clone()) {
                let period = cycles::period(self.run, since(&repeated), self.progress)?;
                cycles::go_to_start(self.run, &mut earliest, repeated, period, self.progress)?;
                return Ok(Stable { period, doubt: None });
            }
            let at = units::count(&now);
            if topples_for_ever(&board)? {
                return Err(Error::Usage(format!(
                    "the pile can never settle: a torus loses no grains, and by generation {at} all of \
                     it is toppling. Use fewer grains, a larger board or dead edges"
                )));
            }
            if age >= within {
                return Err(Error::Usage(format!(
                    "the board is still changing at generation {at}"
                )));
            }
            if self.earliest.is_none() {
                stride = rounded(age / 8);
            } else if anchor.as_ref().is_none_or(|&(_, then)| age >= 2 * then) {
                // Equal strides from one board meet any period in the end, as their number grows.
                (anchor, stride) =
                    (Some((board.clone(), age)), rounded((age / 8).min(4 * age.isqrt())));
            }
            self.restless = Some(board);
            self.run.step(stride.min(longest).min(within - age) - 1, self.progress)?;
        }
    }

    /// For the first `board` that equals the next, under a rule with this `round`.
    fn frozen(&mut self, board: &Board, round: u64) -> Result<Stable> {
        self.run.restore(board)?;
        let doubt = match round {
            1 => topples_for_ever(board)?.then_some("every cell still topples"),
            _ => Some("the rule changes with the generation, so later ones may differ"),
        };
        Ok(Stable {
            period: 1,
            doubt: doubt.map(|doubt| format!("the board equals the next, but {doubt}")),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::Backend;
    use crate::space::{Arena, Edges, Size, Soup, strategy::edges};

    #[test]
    fn a_search_that_is_resumed_within_the_cycle_finds_its_start() {
        let arena =
            Arena { size: Size::new(64, 64), rule: "Life".parse().unwrap(), edges: Edges::Wrap };
        let (board, progress) = (Board::soup(arena, Soup::new(0.5, 1)), Progress::default());
        let mut run = Run::new(&Backend::cpu(Default::default()), &board, 9000).unwrap();
        run.step(2000, &progress).unwrap();
        let stable = find(&mut run, 7000, Some(&board), &progress).unwrap();
        assert_eq!((run.generation().saturating_u64(), stable.period), (1297, 2));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn the_search_finds_what_looking_at_every_generation_does(
            rule in prop::sample::select(&["Sandpile", "SandpileH", "B3/S23", "B3/S012345678", "B3/S23*3|B3/S238", "Entropy", "Entropy/C3"][..]),
            edges in edges(), width in 3..24_u32, height in 3..24_u32, density in 0.1..1.0, seed: u64,
        ) {
            const WITHIN: u64 = 400;
            let arena = Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges };
            let (board, progress) = (Board::soup(arena, Soup::new(density, seed)), Progress::default());
            let start = || Run::new(&Backend::reference(), &board, WITHIN + 1).unwrap();
            let (mut slow, mut fast) = (start(), start());
            let round = board.header.world.rule.period();
            let mut seen = std::collections::HashMap::new();
            let expected = (0..=WITHIN).find_map(|age| {
                let board = slow.ask(Universe::board).unwrap();
                let first = seen.insert((board.pattern.cells().unwrap(), age % round), age);
                slow.step(1, &progress).unwrap();
                let is_frozen = is_same(&mut slow, &board).unwrap();
                let cycle = first.filter(|_| !rule.starts_with("Sand")).map(|first| (first, age - first));
                cycle.or(is_frozen.then_some((age, 1))).map(|found| (found, board))
            });
            // A cycle is noticed some while after it has first come round.
            let within = if expected.is_some() { 40 * WITHIN } else { WITHIN };
            match (find(&mut fast, within, None, &progress), expected) {
                (Ok(stable), Some((found, board))) => {
                    prop_assert_eq!((fast.generation().saturating_u64(), stable.period), found);
                    prop_assert!(is_same(&mut fast, &board).unwrap());
                }
                (Err(_), Some((_, board))) => prop_assert!(topples_for_ever(&board).unwrap()),
                (found, None) => prop_assert!(found.is_err()),
            }
        }
    }
}
