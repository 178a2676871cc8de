//! Where a board comes from.

use std::path::PathBuf;

use agar::B0;
use pyo3::prelude::*;

use crate::boards::{Array, Simulation};
use crate::calls::{InputError, Outcome, call};
use crate::pattern::Pattern;
use crate::rule::Rule;

#[pyclass(frozen, module = "agar._native")]
pub struct Setup(agar::Setup);

#[pymethods]
impl Setup {
    #[staticmethod]
    fn empty() -> Self {
        Self(agar::Setup::empty())
    }

    #[staticmethod]
    fn file(path: PathBuf) -> Self {
        Self(agar::Setup::file(path))
    }

    #[staticmethod]
    fn content(bytes: &[u8]) -> Self {
        Self(agar::Setup::bytes(bytes))
    }

    #[staticmethod]
    fn array(py: Python<'_>, width: u32, height: u32, states: Array<'_>) -> PyResult<Self> {
        crate::with_states!(states, |states| {
            call(py, || Ok(Self(agar::Setup::array(width, height, states)?)))
        })
    }

    #[staticmethod]
    fn soup(density: f64) -> Self {
        Self(agar::Setup::soup(density, 0))
    }

    #[staticmethod]
    fn scene(name: &str) -> Outcome<Self> {
        Ok(Self(agar::Setup::scene(name)?))
    }

    #[staticmethod]
    fn named(name: &str) -> Self {
        Self(agar::Setup::named(name))
    }

    #[staticmethod]
    fn placing(pattern: &Pattern) -> Outcome<Self> {
        Ok(Self(agar::Setup::placing(&pattern.0)?))
    }

    fn rule(&self, text: &str) -> Self {
        Self(self.0.clone().rule(text))
    }

    fn under(&self, rule: &Rule) -> Self {
        Self(self.0.clone().under(&rule.0))
    }

    fn set(&self, name: &str, value: &str) -> Self {
        Self(self.0.clone().set(name, value))
    }

    fn seed(&self, seed: u64) -> Self {
        Self(self.0.clone().seed(seed))
    }

    fn states(&self, states: &[u8]) -> Self {
        Self(self.0.clone().states(states))
    }

    fn edges(&self, name: &str) -> Outcome<Self> {
        Ok(Self(self.0.clone().edges(name.parse()?)))
    }

    fn size(&self, width: u32, height: u32) -> Self {
        Self(self.0.clone().size(width, height))
    }

    fn b0(&self, name: &str) -> PyResult<Self> {
        let reading = match name {
            "literal" => B0::Literal,
            "background" => B0::Background,
            _ => return Err(InputError::new_err("b0 is \"literal\" or \"background\"")),
        };
        Ok(Self(self.0.clone().b0(reading)))
    }

    fn memory(&self, bytes: u64) -> Self {
        Self(self.0.clone().memory(bytes))
    }

    fn start(&self, py: Python<'_>, engine: &str) -> PyResult<Simulation> {
        call(py, || Ok(Simulation::new(self.0.clone().engine(engine.parse()?).start()?)))
    }

    fn pattern(&self, py: Python<'_>) -> PyResult<(Pattern, Vec<String>)> {
        let (pattern, warnings) = call(py, || Ok(self.0.clone().pattern()?))?;
        Ok((Pattern(pattern), warnings))
    }
}
