//! Cuts a stretch of generations into passes, so that few different kernels serve any schedule.

use std::collections::HashSet;

use crate::rule::kernel::Turns;

/// The turns of the next pass: from 1 to `limit` of them, and at most `depth`.
///
/// A pass within one phase has `depth`, a quarter of it, or 1 generation. A pass across phases
/// always starts at one of a few fixed places in the schedule's round, so it comes up again.
pub fn next_pass(turns: &Turns, depth: u32, generation: u64, limit: u64) -> Vec<usize> {
    let depth = u64::from(depth);
    let ladder =
        |room: u64| [depth, depth / 4].into_iter().find(|n| (1..=room).contains(n)).unwrap_or(1);
    let period = turns.period();
    let length = if period == 1 {
        ladder(limit)
    } else {
        // A short round is repeated to fill a pass, and a long one is cut into equal parts.
        let part = if period <= depth {
            depth / period * period
        } else {
            period.div_ceil(period.div_ceil(depth))
        };
        let into = generation % period;
        let whole = if period <= depth { part } else { part.min(period - into) };
        let to_next_start = (part - into % part).min(period - into);
        if into.is_multiple_of(part) && whole <= limit {
            whole
        } else {
            ladder(limit.min(to_next_start).min(turns.at(generation).1.into()))
        }
    };
    (generation..generation + length).map(|g| turns.at(g).0).collect()
}

/// The different passes that stepping `generations` from `generation` takes. Of a very long run,
/// those at its start.
pub fn passes(
    turns: &Turns,
    depth: u32,
    mut generation: u64,
    generations: u64,
) -> HashSet<Vec<usize>> {
    const MOST_PASSES: usize = 100_000;
    let end = generation + generations;
    let next = || {
        let pass =
            (generation < end).then(|| next_pass(turns, depth, generation, end - generation))?;
        generation += pass.len() as u64;
        Some(pass)
    };
    std::iter::from_fn(next).take(MOST_PASSES).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rule::strategy;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn long_runs_use_few_kernels_and_deep_passes(
            rule in strategy::rule(), depth in 1..=16_u32, start in 0..1000_u64,
        ) {
            let turns = &Turns::of(&rule);
            let (mut generation, end) = (start, start + 3000);
            let (mut kernels, mut passes) = (HashSet::new(), 0);
            while generation < end {
                let pass = next_pass(turns, depth, generation, end - generation);
                prop_assert!((1..=depth as usize).contains(&pass.len()));
                generation += pass.len() as u64;
                passes += 1;
                kernels.insert(pass);
            }
            prop_assert_eq!(generation, end);
            prop_assert!(kernels.len() <= 5 * crate::rule::Schedule::of(&rule).phases().len());
            prop_assert!(passes <= 2 * 3000 / depth + 40);
        }
    }
}
