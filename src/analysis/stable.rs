//! Finds the first generation that equals the next, without looking at every one.

use super::compare::difference;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::scene::piles::topples_for_ever;
use crate::space::{Board, Rect};
use crate::units;
use crate::universe::{Run, Universe};

/// Numbers with many divisors. A board with a short period looks the same after such a stride.
const ROUND: [u64; 12] = [1, 2, 6, 12, 60, 120, 360, 2520, 5040, 55_440, 720_720, 21_621_600];

fn stride_after(generations: u64) -> u64 {
    let most = (generations / 8).max(1);
    most - most % ROUND.into_iter().rfind(|&round| round <= most).unwrap_or(1)
}

fn is_same(run: &mut Run, board: &Board) -> Result<bool> {
    Ok(run.ask(|cells| difference([cells, &board.pattern], Rect::EVERYWHERE, 0))?.is_none())
}

/// Leaves `run` at the first generation that equals the next, and may give a warning about it.
/// Fails if there is none `within` so many generations, or it is certain that there never is one.
///
/// Under a rule that is the same at every generation, a stable board stays so. The search then
/// takes ever longer strides, and on overshooting goes back and takes shorter ones. If it is cancelled,
/// it leaves `run` no further than the answer, so a search from there finds the same.
pub fn find(run: &mut Run, within: u64, progress: &Progress) -> Result<Option<String>> {
    let mut restless: Option<Board> = None;
    let outcome = search(run, within, progress, &mut restless);
    if let (Err(Error::Cancelled), Some(restless)) = (&outcome, restless) {
        let board = run.ask(Universe::board)?;
        run.step(1, &Progress::default())?;
        let may_have_overshot = is_same(run, &board)?;
        run.restore(if may_have_overshot { &restless } else { &board })?;
    }
    outcome
}

/// Keeps in `restless` the last board that was seen to change.
fn search(
    run: &mut Run,
    within: u64,
    progress: &Progress,
    restless: &mut Option<Board>,
) -> Result<Option<String>> {
    let (first, period) = (run.generation(), run.header().world.stepping_rule().period());
    let mut longest = if period == 1 { u64::MAX } else { 1 };
    // One of the boards that a cycle would come back to.
    let mut anchor: Option<Board> = None;
    loop {
        let board = run.ask(Universe::board)?;
        let (now, age) = (run.generation(), run.universe().since(&first));
        let since = |earlier: &Board| (&now - &earlier.header.generation).saturating_u64();
        let in_phase = anchor.as_ref().filter(|anchor| since(anchor).is_multiple_of(period));
        let repeats = in_phase.map_or(Ok(false), |anchor| is_same(run, anchor))?;
        run.step(1, progress)?;

        if is_same(run, &board)? {
            let Some(earlier) = restless.as_ref().filter(|earlier| since(earlier) > 1) else {
                run.restore(&board)?;
                let doubt = match period {
                    1 => topples_for_ever(&board)?.then_some("every cell still topples"),
                    _ => Some("the rule changes with the generation, so later ones may differ"),
                };
                return Ok(doubt.map(|doubt| format!("the board equals the next, but {doubt}")));
            };
            longest = since(earlier).div_ceil(8);
            run.restore(earlier)?;
            run.step(longest, progress)?;
            continue;
        }
        let at = units::count(&now);
        let cause = match &anchor {
            _ if topples_for_ever(&board)? => format!(
                "the pile can never settle: a torus loses no grains, and by generation {at} all of \
                 it is toppling. Use fewer grains, a larger board or dead edges"
            ),
            Some(anchor) if repeats => format!(
                "the board is never stable: it keeps changing, and generation {at} repeats generation {}",
                units::count(&anchor.header.generation)
            ),
            _ if age >= within => format!("the board is still changing at generation {at}"),
            _ => {
                let stride = stride_after(age).min(longest).min(within - age);
                if period == 1 || age.is_power_of_two() {
                    anchor = Some(board.clone());
                }
                *restless = Some(board);
                run.step(stride - 1, progress)?;
                continue;
            }
        };
        return Err(Error::Usage(cause));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::Backend;
    use crate::space::{Arena, Size, Soup, strategy::edges};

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
            let expected = (0..=WITHIN).find_map(|_| {
                let board = slow.ask(Universe::board).unwrap();
                slow.step(1, &progress).unwrap();
                is_same(&mut slow, &board).unwrap().then_some(board)
            });
            match (find(&mut fast, WITHIN, &progress), expected) {
                (Ok(_), Some(board)) => {
                    prop_assert_eq!(&fast.generation(), &board.header.generation);
                    prop_assert!(is_same(&mut fast, &board).unwrap());
                }
                (Err(_), Some(board)) => prop_assert!(topples_for_ever(&board).unwrap()),
                (found, None) => prop_assert!(found.is_err()),
            }
        }
    }
}
