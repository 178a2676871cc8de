//! The parts of searches and sweeps.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::calls::{Outcome, call, stopper};
use crate::results;
use crate::rule::Rule;

#[pyclass(frozen, module = "agar._native")]
pub struct Soups(agar::Soups);

#[pymethods]
impl Soups {
    #[new]
    fn new(
        root: &str,
        symmetry: String,
        size: [u32; 2],
        density: f64,
        threads: Option<NonZeroUsize>,
    ) -> Self {
        let mut soups = agar::Soups::new(root);
        (soups.symmetry, soups.size, soups.density) = (symmetry, size, density);
        (soups.threads, soups.stopper) = (threads, stopper());
        Self(soups)
    }

    fn search(&self, py: Python<'_>, rule: &Rule, first: u64, end: u64) -> PyResult<Haul> {
        call(py, || Ok(Haul(self.0.search(&rule.0, first..end)?)))
    }

    fn rules_between(
        &self,
        py: Python<'_>,
        ends: [Rule; 2],
        count: Option<u64>,
        isotropic: bool,
    ) -> PyResult<Vec<String>> {
        let rules =
            call(py, || Ok(self.0.rules_between([&ends[0].0, &ends[1].0], count, isotropic)?))?;
        Ok(rules.iter().map(ToString::to_string).collect())
    }

    fn sweep(&self, py: Python<'_>, rules: Vec<String>, soups: u64) -> PyResult<String> {
        call(py, || {
            let rules: Vec<agar::Rule> =
                rules.iter().map(|it| it.parse()).collect::<Result<_, _>>()?;
            Ok(results::verdicts(&self.0.sweep(&rules, soups)?))
        })
    }
}

#[pyclass(frozen, module = "agar._native")]
pub struct Haul(agar::Haul);

#[pymethods]
impl Haul {
    #[new]
    fn new(bytes: &[u8]) -> Outcome<Self> {
        Ok(Self(agar::Haul::from_bytes(bytes)?))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        call(py, || Ok(Self(agar::Haul::open(path)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        call(py, || Ok(self.0.save(path)?))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn plus(&self, other: &Self) -> Outcome<Self> {
        let mut sum = self.0.clone();
        sum.add(other.0.clone())?;
        Ok(Self(sum))
    }

    fn lacks(&self, first: u64, end: u64) -> Vec<(u64, u64)> {
        self.0.lacks(first..end).into_iter().map(|part| (part.start, part.end)).collect()
    }

    fn findings(&self) -> String {
        results::haul(&self.0)
    }
}
