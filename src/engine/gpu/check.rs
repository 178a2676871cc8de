//! Holds a family's kernels to the reference before their first use on an adapter and driver.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::driver::fit::budget;
use super::driver::tune::{self, Tuner};
use super::{Options, unchecked_engine};
use crate::engine::{Engine, reference};
use crate::error::{Error, Result, shown};
use crate::gpu::Gpu;
use crate::rule::Origin;
use crate::rule::circuit::Effort;
use crate::rule::kernel::{Kernel, Turns};
use crate::rule::{Lattice, Program, Rule, RuleTable};
use crate::space::{Arena, Edges, Size, Soup};

/// Several tiles of each family, and a last one that is not whole.
const SIZE: Size = Size::new(300, 100);

/// Whole passes of every depth, and then a pass of one generation.
const GENERATIONS: u64 = 17;

/// The rule that stands for each family.
pub fn rules() -> [Rule; 3] {
    // It cools and divorces within the check, so that every kernel has work.
    let entropy = "Entropy/C4/D2".parse().expect("it is a rule");
    [Rule::life(), Rule::sandpile(Lattice::Square), entropy]
}

/// It has chance, random bits and parities.
pub fn program_with_everything() -> Rule {
    const TEXT: &str = "const STATES = 3u; fn next() -> u32 { let p = parity(); \
        let sum = neighbours(1u) + p.x + p.y * p.z + random_bits(2u, 1u); \
        return select(cell(0, 0), sum % 3u, chance(0.3, 0u)); }";
    Rule::Program(Program::read("Check", TEXT, Origin::Carried).expect("it is a program"))
}

/// The rule that stands for `rule`, and what kind of kernel it has if that is not the usual one. A
/// user's own rule might leave a soup as it is, or take the reference an age.
fn stand_in(rule: &Rule) -> (Rule, &'static str) {
    const TABLE: &str = "@RULE Check\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
                         var a={0,1,2}\nvar b={a}\nvar c={a}\na,1,b,0,c,2\n2,a,b,2,0,a\n";
    let table = || RuleTable::read(TABLE, Origin::Carried).expect("it is a table");
    let spelt = |text: &str| text.parse().expect("it is a rule");
    let has_circuit = || {
        matches!(
            *Kernel::of(&Turns::of(rule).distinct[0], budget(Effort::Quick)),
            Kernel::Circuit(_)
        )
    };
    match rule {
        Rule::Table(_) if has_circuit() => (Rule::Table(table()), ""),
        Rule::Table(_) => (Rule::Table(table().by_diagram()), ", by a diagram"),
        Rule::Ranged(_) if has_circuit() => (spelt("R2,C3,S6-11,B7-9"), ""),
        Rule::Ranged(_) => (spelt("R9,C3,S100-190,B110-175"), ", by sums of runs"),
        Rule::Marked(_) => (rule.clone(), ""),
        Rule::Program(_) => (program_with_everything(), ""),
        Rule::Life(_) | Rule::Sandpile(_) | Rule::Entropy(_) => {
            let usual = rules().into_iter().find(|usual| usual.is_same_family(rule));
            (usual.expect("these families have one"), "")
        }
    }
}

fn stepped(mut engine: Box<dyn Engine>) -> Result<Box<dyn Engine>> {
    engine.fill_with_soup(Soup::new(0.5, 1))?;
    while engine.generation() < GENERATIONS {
        engine.advance(GENERATIONS - engine.generation(), Duration::MAX)?;
    }
    Ok(engine)
}

/// Steps a small soup on `gpu` and on the reference, and says how they differ, if they do.
/// No verdict is looked up or kept.
pub fn difference(gpu: &Gpu, rule: &Rule, edges: Edges) -> Result<Option<String>> {
    let arena = Arena { size: SIZE, rule: rule.clone(), edges };
    let options = Options { tuner: None, ..Options::default() };
    let ours = stepped(unchecked_engine(gpu.clone(), options, arena.clone())?)?;
    let judge = stepped(reference::engine(arena)?)?;
    let (found, expected) = (ours.read(SIZE.region())?, judge.read(SIZE.region())?);
    let cells = (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| (x, y)));
    let wrong = cells.filter(|&(x, y)| found.get(x, y) != expected.get(x, y)).count();
    if wrong > 0 {
        let area = SIZE.area();
        return Ok(Some(format!("{wrong} of {area} cells wrong after {GENERATIONS} generations")));
    }
    let (found, expected) = (ours.population()?, judge.population()?);
    Ok((found != expected).then(|| format!("a population of {found} for {expected}")))
}

/// Refuses an arena whose family's kernels are wrong on `gpu`. The `tuner` keeps verdicts from run
/// to run. A check that could not be made leaves none.
pub(super) fn require(gpu: &Gpu, tuner: Option<&Tuner>, arena: &Arena) -> Result<()> {
    /// Whether the kernels are right, by adapter and subject.
    static VERDICTS: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let (family, adapter) = (arena.rule.family(), &gpu.adapter);
    let refuse = |subject: &str| {
        gpu.note_bad_kernel();
        let file = tuner.and_then(|tuner| tuner.verdict_file(adapter, subject));
        let again = file.map(|file| format!(" (delete {} to check again)", shown(&file)));
        let again = again.unwrap_or_default();
        Err(Error::Device(format!(
            "{} gives wrong cells for {subject}{again}; use --engine cpu",
            gpu.name()
        )))
    };
    // The tuner tries more than this check does, and its verdict is on the whole family.
    if tuner.and_then(|tuner| tuner.verdict(adapter, family)) == Some(false) {
        return refuse(family);
    }

    let (rule, kind) = stand_in(&arena.rule);
    let subject = format!("{family} with {} edges{kind}", arena.edges);
    let key = tune::verdict_key(adapter, &subject);
    let mut verdicts = VERDICTS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = verdicts.get(&key).copied().or_else(|| tuner?.verdict(adapter, &subject));
    let is_right = if let Some(known) = known {
        known
    } else {
        let difference = difference(gpu, &rule, arena.edges)?;
        tracing::info!(subject, difference, "checked the kernels against the reference");
        if let Some(tuner) = tuner {
            tuner.keep_verdict(adapter, &subject, difference.is_none());
        }
        difference.is_none()
    };
    verdicts.insert(key, is_right);
    if is_right { Ok(()) } else { refuse(&subject) }
}
