//! Searches and sweeps, in parts that can be run anywhere.

use std::num::NonZeroUsize;
use std::ops::Range;

use clap::ValueEnum;

use super::{Error, Haul, Objects, Rule, Stopper};
use crate::analysis::plane::PlainRule;
use crate::analysis::search::{self, HaulFile, Search};
use crate::analysis::sweep;
use crate::engine::cpu::Threads;
use crate::error::{self, Error::Usage, printable};
use crate::progress::Progress;
use crate::rule::range::RuleRange;
use crate::scene::series::{Series, Symmetry};
use crate::space::Size;

/// The numbered soups of `agar search` and `agar sweep`, and how to run them.
///
/// ```
/// let (soups, life) = (agar::Soups::new("example"), "B3/S23".parse()?);
/// let mut haul = soups.search(&life, 0..30)?;
/// haul.add(soups.search(&life, 30..50)?)?;
/// assert_eq!(haul.objects(), soups.search(&life, 0..50)?.objects());
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Soups {
    /// Any text. With a number it makes a soup, the same as in apgsearch.
    pub root: String,
    /// As Catagolue names it. It starts as `C1`.
    pub symmetry: String,
    /// The width and height of the random cells, which start as 16 × 16.
    pub size: [u32; 2],
    /// It starts as 0.5.
    pub density: f64,
    /// `None` is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// It ends a search or a sweep early.
    pub stopper: Stopper,
}

/// What a sweep makes of a rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The rule that was tried.
    pub rule: Rule,
    /// `dies`, `freezes`, `chaotic` or `explodes`.
    pub behaviour: &'static str,
    /// The oscillators and spaceships that were met.
    pub objects: Vec<Objects>,
    /// Under a schedule, the greatest population of a round over its least, on average.
    pub swing: Option<f64>,
}

impl Soups {
    /// apgsearch's soups of this root.
    pub fn new(root: &str) -> Self {
        let Series { root, symmetry, size, density } = Series::new(root.into());
        let (symmetry, size, stopper) = (symmetry.name.into(), size.sides(), Stopper::default());
        Self { root, symmetry, size, density, threads: None, stopper }
    }

    fn series(&self, rule: &Rule) -> error::Result<Series> {
        let (root, density, [width, height]) = (self.root.clone(), self.density, self.size);
        let unknown = |_| Usage(format!("no symmetry is named \"{}\"", printable(&self.symmetry)));
        let symmetry = Symmetry::from_str(&self.symmetry, true).map_err(unknown)?;
        if !(0.0..=1.0).contains(&density) {
            return Err(Usage(format!("the density {density} is not from 0 to 1")));
        }
        let series = Series { root, symmetry, size: Size::checked(width, height)?, density };
        series.check(rule.0.lattice()).map(|()| series)
    }

    /// Runs the soups with these `numbers` until each has settled, and adds up what they leave.
    pub fn search(&self, rule: &Rule, numbers: Range<u64>) -> Result<Haul, Error> {
        let search = |progress: &Progress| {
            let soups = &search::Soups::Series(self.series(rule)?);
            let (subject, rule) = (soups.subject(&rule.0), PlainRule::of(&rule.0)?);
            let threads = &Threads::new(self.threads);
            let search = Search { soups, rule, threads, progress, keep: None };
            let haul = search.run(search::Haul::default(), numbers)?;
            progress.check().map(|()| Haul(HaulFile::new(subject, haul)))
        };
        self.stopper.watch(search).map_err(Error)
    }

    /// The rules that have all births and survivals of `least`, and none that `most` lacks: all of
    /// them, or a `count` that the root chooses. `isotropic` varies single arrangements too.
    pub fn rules_between(
        &self,
        [least, most]: [&Rule; 2],
        count: Option<u64>,
        isotropic: bool,
    ) -> Result<Vec<Rule>, Error> {
        let range = RuleRange::between(&least.0, &most.0, isotropic).map_err(Usage);
        let rules = range.and_then(|range| sweep::rules_of(&range, count, &self.root));
        Ok(rules.map_err(Error)?.into_iter().map(Rule).collect())
    }

    /// Tries each of the `rules` on so many `soups`.
    pub fn sweep(&self, rules: &[Rule], soups: u64) -> Result<Vec<Verdict>, Error> {
        let sweep = |progress: &Progress| {
            let Some(first) = rules.first() else { return Ok(Vec::new()) };
            if soups == 0 {
                return Err(Usage("a rule is tried on at least one soup".into()));
            }
            let (series, threads) = (self.series(first)?, Threads::new(self.threads));
            let rules = Vec::from_iter(rules.iter().map(|rule: &Rule| rule.0.clone()));
            let verdicts = sweep::judge_all(&rules, &series, soups, &threads, progress)?;
            progress.check().map(|()| verdicts.into_iter().map(Verdict::of).collect())
        };
        self.stopper.watch(sweep).map_err(Error)
    }
}

impl Verdict {
    fn of(sweep::Verdict { rule, behaviour, objects, swing }: sweep::Verdict) -> Self {
        let objects = objects.iter().map(|(object, count, soup)| Objects {
            soups: vec![*soup],
            ..Objects::of(object, *count)
        });
        Self { rule: Rule(rule), behaviour: behaviour.name(), objects: objects.collect(), swing }
    }
}
