//! Rules that are written in WGSL. `docs/wgsl.md` is the language, and
//! `docs/internals/kernels.md` has how a program becomes a circuit.

mod annotations;
mod compile;
mod limits;
mod mistake;
mod parameter;
pub mod parsing;
pub mod scalar;
mod source;
#[cfg(test)]
pub mod strategy;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod value;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use compile::Compiled;
pub use mistake::Mistake;
pub use parameter::Parameter;
use parsing::Parsed;
use scalar::Scalar;
use source::{SEED, Source};

use super::chance::{self, Draw};
use super::circuit::Circuit;
use super::{CellKind, Family, Lattice, Legend, Moves, Origin, Rule};
use crate::error::printable;

/// A program, with values for its parameters and a seed for its chance. It is cheap to clone.
#[derive(Clone)]
pub struct Program {
    name: Arc<str>,
    origin: Origin,
    source: Arc<Source>,
    /// One for each of the source's parameters.
    values: Arc<[Scalar]>,
    /// `None` until one is chosen. It then steps as with 0.
    seed: Option<u64>,
    compiled: Arc<Compiled>,
    /// What [`Family::against_background`] gives.
    background: Option<Arc<Program>>,
}

impl Program {
    /// Reads a program, and gives its parameters their defaults.
    pub fn read(name: &str, text: &str, origin: Origin) -> Result<Self, Mistake> {
        Self::reaching(name, text, origin, 1)
    }

    /// The same, but `cell` may look as far as `reach`.
    pub(super) fn reaching(
        name: &str,
        text: &str,
        origin: Origin,
        reach: u32,
    ) -> Result<Self, Mistake> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let source = Source::new(&text, reach).map_err(|flaw| flaw.in_text(&text))?;
        let values: Arc<[Scalar]> = source.parameters.iter().map(|it| it.default).collect();
        let compiled = compiled(&source, &values)?;
        let (name, source) = (name.into(), source.into());
        Ok(Self { name, origin, source, values, seed: None, compiled, background: None })
    }

    /// Conway's Life, as a new rule starts.
    pub fn life() -> Self {
        let text = include_str!("../../../assets/new-rule.wgsl");
        Self::read("Untitled", text, Origin::Carried).expect("a test reads it")
    }

    /// `None` for a rule of another family.
    pub fn of(rule: &Rule) -> Option<&Self> {
        match rule {
            Rule::Program(program) => Some(program),
            _ => None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its first comment, if that starts with `//!`.
    #[cfg(feature = "window")]
    pub fn summary(&self) -> &str {
        &self.source.annotations.summary
    }

    pub fn parsed(&self) -> &Parsed {
        &self.source.parsed
    }

    /// Each with its value.
    pub fn parameters(&self) -> impl Iterator<Item = (&Parameter, Scalar)> {
        self.source.parameters.iter().zip(self.values.iter().copied())
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Whether it has chance, and has not been given a seed.
    pub fn lacks_a_seed(&self) -> bool {
        self.compiled.has_chance && self.seed.is_none()
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self.clone() }
    }

    pub(super) fn with_background(self, background: Self) -> Self {
        Self { background: Some(background.into()), ..self }
    }

    /// With a value for each of its [`parameters`](Self::parameters).
    pub fn with_values(&self, values: Vec<Scalar>) -> Result<Self, Mistake> {
        if *values == *self.values {
            return Ok(self.clone());
        }
        Ok(Self {
            compiled: compiled(&self.source, &values)?,
            values: values.into(),
            ..self.clone()
        })
    }

    /// With some parameters, and perhaps the seed, as a user has written them: `growth=0.02`.
    pub fn with_settings<'a>(
        &self,
        settings: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let (mut values, mut seed) = (self.values.to_vec(), self.seed);
        for setting in settings {
            let shown = format!("{:.60}", printable(setting));
            let (name, value) = (setting.split_once('=').map(|(a, b)| (a.trim(), b.trim())))
                .ok_or(format!("expected a name, = and a value, found \"{shown}\""))?;
            match self.source.parameters.iter().position(|it| it.name == name) {
                Some(place) => values[place] = self.source.parameters[place].parse(value)?,
                None if name == SEED => {
                    let unfit = format!("the seed is a whole number from 0 up, in \"{shown}\"");
                    seed = Some(value.parse().map_err(|_| unfit)?);
                }
                None => return Err(self.lacks(name)),
            }
        }
        let changed = self.with_values(values);
        let changed = changed.map_err(|it| format!("with those values, {}, {it}", self.name))?;
        Ok(Self { seed, ..changed })
    }

    fn lacks(&self, name: &str) -> String {
        let names: Vec<&str> = self.source.parameters.iter().map(|it| it.name.as_str()).collect();
        let has = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("{} has no parameter \"{:.60}\"; it has {has}", self.name, printable(name))
    }

    /// With the seed of an `earlier` form of it, and those of its values whose defaults are as they were.
    #[cfg(feature = "window")]
    pub fn succeeding(self, earlier: &Self) -> Self {
        let value = |own: &Parameter| {
            let is_same = |it: &Parameter| (&it.name, it.default) == (&own.name, own.default);
            earlier.parameters().find(|(it, _)| is_same(it)).map_or(own.default, |(_, value)| value)
        };
        let kept = self.with_values(self.source.parameters.iter().map(value).collect());
        Self { seed: earlier.seed, ..kept.unwrap_or(self) }
    }

    /// One, or two that take turns from an even generation on.
    pub fn circuits(&self) -> impl Iterator<Item = &Arc<Circuit>> {
        self.compiled.stages.iter().map(|stage| &stage.circuit)
    }

    /// The draws of the circuit that makes generation `generation + 1`.
    pub fn draws(&self, generation: u64) -> Vec<Draw> {
        let stages = &self.compiled.stages;
        let asked = stages[(generation % stages.len() as u64) as usize].draws.iter();
        let draw = |asked: &compile::Asked| Draw {
            drawn: asked.drawn,
            keys: chance::keys(self.seed(), generation, asked.number),
            threshold: asked.threshold,
        };
        asked.map(draw).collect()
    }

    /// What tells it from every other. A seed is nothing to a rule without chance.
    fn identity(&self) -> (&str, &[Scalar], Option<u64>, &str) {
        (&self.name, &self.values, self.compiled.has_chance.then(|| self.seed()), self.text())
    }
}

fn compiled(source: &Source, values: &[Scalar]) -> Result<Arc<Compiled>, Mistake> {
    let compiled = compile::compile(source, values).map(Arc::new);
    compiled.map_err(|flaw| source.parsed.placed(flaw).in_text(&source.text))
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}\n{:.4000}", self.text())
    }
}

impl Family for Program {
    fn family(&self) -> &'static str {
        "WGSL"
    }

    fn kind(&self) -> CellKind {
        CellKind::States(self.source.states)
    }

    fn lattice(&self) -> Lattice {
        self.source.annotations.lattice
    }

    /// Chance comes round again only when an engine's count of generations does.
    fn period(&self) -> u64 {
        if self.compiled.has_chance { 1 << 63 } else { self.compiled.stages.len() as u64 }
    }

    fn reach(&self) -> u32 {
        self.source.reach
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        false
    }

    fn moves(&self) -> Moves {
        if self.compiled.has_chance {
            Moves::None
        } else if self.circuits().any(|circuit| circuit.reads_parities) {
            Moves::Even
        } else {
            Moves::Any
        }
    }

    fn fills_empty_space(&self) -> bool {
        self.compiled.fills_empty_space
    }

    fn against_background(&self) -> Option<Rule> {
        self.background.as_deref().cloned().map(Rule::Program)
    }

    fn legend(&self) -> Option<&Legend> {
        let legend = &self.source.annotations.legend;
        (*legend != Legend::blank(2)).then_some(legend)
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        let circuit = &self.compiled.stages[0].circuit;
        (1 + circuit.operations() / 48 + 4 * circuit.draws.len()) as u32
    }

    fn for_golly(&self) -> Option<String> {
        const GOLLYS: [&str; 3] = ["JvN29", "Nobili32", "Hutton32"];
        (self.origin == Origin::BuiltIn && GOLLYS.contains(&self.name())).then(|| self.to_string())
    }
}

/// Its name, then each parameter that is not at its default, and then any chance's seed.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        for (parameter, value) in self.parameters().filter(|(it, value)| it.default != *value) {
            write!(f, "/{}={value}", parameter.name)?;
        }
        if self.compiled.has_chance {
            write!(f, "/{SEED}={}", self.seed())?;
        }
        Ok(())
    }
}
