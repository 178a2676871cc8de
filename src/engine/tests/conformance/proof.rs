//! The suite can fail: it catches an engine that is wrong in any one way.

use std::time::Duration;

use super::{cases, conforms};
use crate::engine::{Backend, Engine, Groups, Tally, Unit};
use crate::error::Result;
use crate::space::{Arena, Cells, Region, Soup, Source};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    /// Without time, it counts a generation that it does not make.
    Hurries,
    LosesTheLastRowOfAPatch,
    KeepsItsRule,
    KeepsItsEdges,
    NarrowsGenerations,
    TakesAnotherSeed,
    Population,
    Density,
    Sample,
    BoundingBox,
    MissesCells,
    Overlaps,
    Tally,
    Unit,
}

/// The reference, but for one flaw.
struct Flawed {
    inner: Box<dyn Engine>,
    flaw: Option<Flaw>,
}

impl Flawed {
    fn has(&self, flaw: Flaw) -> bool {
        self.flaw == Some(flaw)
    }
}

impl Source for Flawed {
    fn read(&self, region: Region) -> Result<Cells> {
        self.inner.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        let whole = self.arena().size.region();
        self.inner.bounding_box_in(if self.has(Flaw::BoundingBox) { whole } else { region })
    }
}

impl Engine for Flawed {
    fn arena(&self) -> &Arena {
        self.inner.arena()
    }

    fn set_arena(&mut self, mut arena: Arena) {
        if self.has(Flaw::KeepsItsRule) {
            arena.rule = self.arena().rule.clone();
        }
        if self.has(Flaw::KeepsItsEdges) {
            arena.edges = self.arena().edges;
        }
        self.inner.set_arena(arena);
    }

    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        let most = if self.has(Flaw::NarrowsGenerations) { u32::MAX.into() } else { u64::MAX };
        self.inner.set_generation(generation & most);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let mut part = cells.size().region();
        if self.has(Flaw::LosesTheLastRowOfAPatch) && x > 0 && part.size.height > 1 {
            part.size.height -= 1;
        }
        self.inner.write(x, y, &cells.crop(part)?)
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        let seed = soup.seed ^ u64::from(self.has(Flaw::TakesAnotherSeed));
        self.inner.fill_with_soup(Soup { seed, ..soup })
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        let whole = self.arena().size.region();
        let rows = whole.cut(1).skip(self.has(Flaw::MissesCells).into());
        Ok(rows.chain(self.has(Flaw::Overlaps).then_some(Region::new(0, 0, 1, 1))).collect())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if self.has(Flaw::Hurries) && budget.is_zero() && limit > 0 {
            self.inner.set_generation(self.generation() + 1);
            return Ok(1);
        }
        self.inner.advance(limit, budget)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.inner.population()? | u64::from(self.has(Flaw::Population)))
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let x = if self.has(Flaw::Density) { 0 } else { blocks.x };
        self.inner.density(Region { x, ..blocks }, level)
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.inner.sample(blocks, if self.has(Flaw::Sample) { 0 } else { level })
    }

    fn groups(&self) -> Option<&dyn Groups> {
        Some(self)
    }
}

impl Groups for Flawed {
    fn tally(&self) -> Result<crate::gpu::Later<Tally>> {
        let tally = self.inner.groups().unwrap().tally()?.wait()?;
        Ok(crate::gpu::Later::known(Tally {
            largest: tally.largest.max(self.has(Flaw::Tally).into()),
            ..tally
        }))
    }

    fn unit(&self, x: u32, y: u32) -> Result<Unit> {
        self.inner.groups().unwrap().unit(if self.has(Flaw::Unit) { 0 } else { x }, y)
    }
}

/// What the suite says of an engine with `flaw`, if it fails it. Entropy has every question.
fn verdict(flaw: Option<Flaw>, count: u32) -> Option<String> {
    let make = move |arena| {
        let inner = Backend::reference().engine(arena)?;
        Ok(Box::new(Flawed { inner, flaw }) as Box<dyn Engine>)
    };
    let run = || {
        let backend = Backend::reference().making(make);
        conforms(&[backend], cases::entropy(), count);
    };
    std::panic::catch_unwind(run).err().map(|panic| *panic.downcast().unwrap())
}

#[test]
fn each_flaw_is_caught_by_the_question_that_shows_it() {
    assert_eq!(verdict(None, 4), None);
    // A flaw that changes the cells shows in whichever question comes first.
    for (flaw, words) in [
        (Flaw::Hurries, "assertion"),
        (Flaw::LosesTheLastRowOfAPatch, "assertion"),
        (Flaw::KeepsItsRule, "assertion"),
        (Flaw::KeepsItsEdges, "assertion"),
        (Flaw::NarrowsGenerations, "assertion"),
        (Flaw::TakesAnotherSeed, "assertion"),
        (Flaw::Population, "the population"),
        (Flaw::Density, "the density"),
        (Flaw::Sample, "samples"),
        (Flaw::BoundingBox, "a bounding box"),
        (Flaw::MissesCells, "cells lie outside"),
        (Flaw::Overlaps, "overlap"),
        (Flaw::Tally, "the tally"),
        (Flaw::Unit, "a unit"),
    ] {
        let verdict = verdict(Some(flaw), 64).unwrap_or_else(|| panic!("{flaw:?} passed"));
        assert!(verdict.contains(words), "{flaw:?}: {verdict}");
    }
}
