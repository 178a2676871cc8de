//! A pattern as a value.

use agar::{Area, Blend, Integer};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::calls::{InputError, Outcome, call, stopper};
use crate::results;
use crate::rule::Rule;

#[pyclass(frozen, eq, hash, module = "agar._native")]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub agar::Pattern);

#[pymethods]
impl Pattern {
    /// `cells` has the x, y and state of one after another.
    #[new]
    fn new(
        py: Python<'_>,
        rule: &Rule,
        cells: PyReadonlyArray1<'_, i64>,
        phase: u64,
    ) -> PyResult<Self> {
        let cell = |&[x, y, state]: &[i64; 3]| {
            let no_state = |_| InputError::new_err(format!("no rule has a state {state}"));
            u32::try_from(state).map(|state: u32| (x, y, state)).map_err(no_state)
        };
        let cells: Vec<_> =
            cells.as_slice()?.as_chunks().0.iter().map(cell).collect::<PyResult<_>>()?;
        call(py, || Ok(Self(agar::Pattern::new(&rule.0, cells)?.in_phase(phase))))
    }

    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.0.cells().flat_map(|(x, y, state)| [x, y, state.into()]))
    }

    fn rule(&self) -> Rule {
        Rule(self.0.rule().clone())
    }

    fn phase(&self) -> u64 {
        self.0.phase()
    }

    fn population(&self) -> u64 {
        self.0.population()
    }

    fn is_empty(&self) -> bool {
        self.0.cells().len() == 0
    }

    fn bounding_box(&self) -> Outcome<Option<(i64, i64, u32, u32)>> {
        Ok(self.0.bounding_box()?.map(|Area { x, y, width, height }| (x, y, width, height)))
    }

    fn shifted(&self, dx: i64, dy: i64) -> Outcome<Self> {
        Ok(Self(self.0.shifted(dx, dy)?))
    }

    fn turned(&self, turns: i64) -> Outcome<Self> {
        Ok(Self(self.0.turned(turns)?))
    }

    fn flipped(&self) -> Outcome<Self> {
        Ok(Self(self.0.flipped()?))
    }

    fn union(&self, other: &Self) -> Outcome<Self> {
        Ok(Self(self.0.blended(&other.0, Blend::Or)?))
    }

    fn intersection(&self, other: &Self) -> Outcome<Self> {
        Ok(Self(self.0.blended(&other.0, Blend::And)?))
    }

    fn symmetric_difference(&self, other: &Self) -> Outcome<Self> {
        Ok(Self(self.0.blended(&other.0, Blend::Xor)?))
    }

    fn difference(&self, other: &Self) -> Outcome<Self> {
        Ok(Self(self.0.blended(&other.0, Blend::Without)?))
    }

    fn stepped(&self, py: Python<'_>, generations: &str) -> PyResult<Self> {
        call(py, || Ok(Self(self.0.stepped(generations.parse::<Integer>()?, &stopper())?)))
    }

    fn census(&self, py: Python<'_>, places: usize) -> PyResult<String> {
        call(py, || Ok(results::census(&self.0.census(places, &stopper())?)))
    }

    fn fate(&self, py: Python<'_>, within: Option<u64>) -> PyResult<String> {
        call(py, || Ok(results::fate(&self.0.fate(within, &stopper())?)))
    }
}
