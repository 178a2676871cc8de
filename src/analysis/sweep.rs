//! Sorts rules by what they make of a few soups.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::Arc;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::census::Object;
use super::compare::difference;
use super::plane::PlainRule;
use super::runner::{Ending, Limits, Runner};
use super::search::soup_cells;
use crate::engine::cpu::Threads;
use crate::engine::{Backend, cpu};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::rule::range::RuleRange;
use crate::scene::series::Series;
use crate::space::{Board, CellMap, Edges, Rect, Size, Topology, World};
use crate::units;
use crate::universe::Universe;

const MOST_RULES: u64 = 1 << 20;

/// About how long a soup is followed.
const GENERATIONS: u64 = 1536;

/// A soup explodes if it comes to so many cells more than 8 times its first.
const EXPLOSION: u64 = 1500;

/// The side of the torus for a rule that cannot run on the plane.
const TORUS: u32 = 128;

/// From the quietest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Behaviour {
    Dies,
    Freezes,
    Chaotic,
    Explodes,
}

impl Behaviour {
    pub const ALL: [Self; 4] = [Self::Dies, Self::Freezes, Self::Chaotic, Self::Explodes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dies => "dies",
            Self::Freezes => "freezes",
            Self::Chaotic => "chaotic",
            Self::Explodes => "explodes",
        }
    }
}

pub struct Verdict {
    pub rule: Rule,
    pub behaviour: Behaviour,
    /// The oscillators and spaceships, each with its count and its first soup.
    pub objects: Vec<(Arc<Object>, u64, u64)>,
    /// Under a schedule, the greatest population of a soup's last round over its least, on average.
    pub swing: Option<f64>,
}

/// All of a range in order, or `count` different ones.
pub fn rules_of(range: &RuleRange, count: Option<u64>, root: &str) -> Result<Vec<Rule>> {
    let all = 1_u64.checked_shl(range.choices()).unwrap_or(u64::MAX);
    let count = count.unwrap_or(all).min(all);
    if count > MOST_RULES {
        return Err(Error::Usage(format!(
            "the range has 2^{} rules, and a sweep takes at most {}; give --count",
            range.choices(),
            units::count(MOST_RULES)
        )));
    }
    if count == all {
        return Ok((0..all).map(|number| range.rule(number)).collect());
    }
    let seed = u64::from_be_bytes(Sha256::digest(root).as_chunks().0[0]);
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(seed), HashSet::new());
    let drawn = std::iter::repeat_with(|| range.random(&mut rng));
    Ok(drawn.filter(|rule| seen.insert(rule.to_string())).take(count as usize).collect())
}

/// The verdict on each of `rules`, in order. To be cancelled is no error: some are then missing.
pub fn judge_all(
    rules: &[Rule],
    series: &Series,
    soups: u64,
    threads: &Threads,
    progress: &Progress,
) -> Result<Vec<Verdict>> {
    progress.begin(rules.len() as u64);
    let sort = |rule: &Rule| {
        progress.check()?;
        let whole = progress.clone();
        let own = Progress::cancelled_when(move || whole.check().is_err());
        judge(rule.clone(), series, soups, &own).inspect(|_| progress.add(1))
    };
    let outcomes: Vec<Result<Verdict>> =
        threads.run(|| rules.par_iter().with_max_len(4).map(sort).collect())?;
    outcomes.into_iter().filter(|outcome| !matches!(outcome, Err(Error::Cancelled))).collect()
}

/// Tries soups 0, 1, 2… of `series`, until so many are done or most have exploded.
fn judge(rule: Rule, series: &Series, soups: u64, progress: &Progress) -> Result<Verdict> {
    let mut runner = PlainRule::of(&rule).ok().map(Runner::new);
    let (mut outcomes, mut swings): (Vec<Behaviour>, Vec<f64>) = Default::default();
    let mut objects: BTreeMap<String, (Arc<Object>, u64, u64)> = BTreeMap::new();
    for soup in 0..soups {
        if let Some(runner) = &mut runner {
            outcomes.push(by_objects(runner, &rule, series, soup, progress)?);
            let all = runner.objects.drain(..).map(|it| runner.sorter.classifier.object(it));
            for object in all.filter(|object| object.period > 1 || object.speed.is_some()) {
                objects.entry(object.apgcode.clone()).or_insert((object.clone(), 0, soup)).1 += 1;
            }
        } else {
            let (outcome, swing) = by_cells(series.board(soup, rule.clone())?, progress)?;
            outcomes.push(outcome);
            swings.extend(swing);
        }
        if 2 * outcomes.iter().filter(|&&it| it == Behaviour::Explodes).count() as u64 >= soups {
            break;
        }
    }
    // The outcome that half of the soups reach, but a rule dies only if all of them do.
    outcomes.sort_unstable();
    let middle = outcomes[outcomes.len() - soups.div_ceil(2) as usize];
    let behaviour = middle.max(outcomes[outcomes.len() - 1].min(Behaviour::Freezes));
    let mut objects: Vec<(Arc<Object>, u64, u64)> = objects.into_values().collect();
    objects.sort_by_key(|&(_, count, _)| u64::MAX - count);
    let swing = (!swings.is_empty()).then(|| swings.iter().sum::<f64>() / swings.len() as f64);
    Ok(Verdict { rule, behaviour, objects, swing })
}

fn by_objects(
    runner: &mut Runner,
    rule: &Rule,
    series: &Series,
    soup: u64,
    progress: &Progress,
) -> Result<Behaviour> {
    let cells = soup_cells(series, soup, rule.lattice())?;
    let size = cells.len() as u64;
    let limits = Limits {
        at_least: 0,
        generations: GENERATIONS,
        cells: EXPLOSION + 8 * size,
        work: 64 * (size + 128),
    };
    Ok(match runner.run(&cells, limits, progress)? {
        Ending::Settled(_) if runner.objects.is_empty() => Behaviour::Dies,
        Ending::Settled(_) | Ending::Cycles(_) => Behaviour::Freezes,
        Ending::Restless => Behaviour::Chaotic,
        Ending::Grows(..) | Ending::Explodes => Behaviour::Explodes,
    })
}

/// For schedules and `B0`. The board is looked at after whole rounds of the rule.
fn by_cells(soup: Board, progress: &Progress) -> Result<(Behaviour, Option<f64>)> {
    const MOST_LOOKS: u64 = 8;
    let (rule, size) = (soup.header.world.rule.clone(), soup.pattern.count()?);
    let board = match soup.header.world.stepping_rule().fills_empty_space() {
        true => Board::new(
            World::new(rule.clone(), Topology::bounded(Size::new(TORUS, TORUS), Edges::Wrap)),
            &soup.pattern,
        )?,
        false => soup,
    };
    let round = board.header.world.stepping_rule().period();
    let stride = (GENERATIONS / MOST_LOOKS)
        .next_multiple_of(12 * round)
        .min(round.max(GENERATIONS / round * round));
    let looks = (GENERATIONS / stride).max(2);
    let backend = Backend::cpu(cpu::Options { threads: Some(NonZeroUsize::MIN), sleep: true });
    let mut universe = Universe::for_run(&backend, &board, looks * stride)?;
    for _ in 0..looks {
        let before = universe.board()?;
        for _ in 0..stride / round {
            universe.step(round, progress)?;
            if universe.population()? > EXPLOSION + 8 * size {
                return Ok((Behaviour::Explodes, None));
            }
        }
        if difference([&universe, &before.pattern], Rect::EVERYWHERE, 0)?.is_none() {
            return Ok((
                if universe.population()? == 0 { Behaviour::Dies } else { Behaviour::Freezes },
                None,
            ));
        }
    }
    let mut populations: Vec<u64> = Vec::new();
    for _ in 0..round.min(GENERATIONS) {
        universe.step(1, progress)?;
        populations.push(universe.population()?);
    }
    let [least, most] =
        [populations.iter().min(), populations.iter().max()].map(|it| *it.unwrap_or(&0) as f64);
    Ok((Behaviour::Chaotic, (rule.period() > 1 && least > 0.0).then_some(most / least)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(rule: &str) -> Verdict {
        judge(rule.parse().unwrap(), &Series::new("sweep".into()), 8, &Progress::default()).unwrap()
    }

    #[test]
    fn known_rules_are_sorted_as_they_are_known() {
        for (rule, expected) in [
            ("B/S", Behaviour::Dies),
            ("B3/S23", Behaviour::Freezes),
            ("B5678/S45678", Behaviour::Freezes),
            ("B367/S23", Behaviour::Chaotic),
            ("B2/S", Behaviour::Explodes),
            ("B3/S012345678", Behaviour::Explodes),
            ("B/S|B3/S", Behaviour::Dies),
            ("B3/S23|B/S012345678*3|B5/S1234", Behaviour::Freezes),
            ("B2/S|B1/S1", Behaviour::Explodes),
        ] {
            assert_eq!(verdict(rule).behaviour, expected, "{rule}");
        }
    }

    #[test]
    fn it_meets_lifes_glider_and_the_swing_of_the_bacteria() {
        let life = verdict("B3/S23");
        let names: Vec<&str> = life.objects.iter().map(|(object, ..)| object.title()).collect();
        assert!(names.contains(&"glider") && !names.contains(&"block"), "{names:?}");
        let bacteria = verdict("B246/S03456H*40|B5/S0156H*18");
        assert!(bacteria.behaviour == Behaviour::Chaotic && bacteria.swing > Some(2.0));
    }
}
