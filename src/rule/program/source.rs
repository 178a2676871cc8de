//! A program's text, and all that it says before its parameters have values.

use naga::{Expression, Handle, Module};

use super::annotations::Annotations;
use super::limits::MAX_BYTES;
use super::mistake::Flaw;
use super::parameter::Parameter;
use super::parsing::{self, Parsed};
use super::scalar::Scalar;
use super::tokens::tokens;
use crate::rule::MAX_STATES;

/// In a rule's string, chance's seed is given as a parameter is.
pub const SEED: &str = "seed";

pub struct Source {
    pub text: String,
    pub parsed: Parsed,
    pub states: u16,
    /// How far `cell` may look. It is 1 in every program that agar has not written itself.
    pub reach: u32,
    pub parameters: Vec<Parameter>,
    pub annotations: Annotations,
}

impl Source {
    pub fn new(text: &str, reach: u32) -> Result<Self, Flaw> {
        if text.len() > MAX_BYTES {
            return Err(Flaw::new(MAX_BYTES, "the rule is past the limit of 64 KiB for WGSL"));
        }
        let tokens = tokens(text);
        let parsed = Parsed::new(text, &tokens)?;
        let at = tokens.iter().find(|token| token.text == "STATES").map_or(0, |token| token.at);
        let unfit = Flaw::new(at, format!("STATES must be from 2 to {MAX_STATES}"));
        let states = states(&parsed.module).ok_or(unfit)?;
        let mut parameters = parameters(&parsed.module).map_err(|flaw| parsed.placed(flaw))?;
        let annotations = Annotations::read(&tokens, states, &mut parameters)?;
        Ok(Self { text: text.into(), parsed, states, reach, parameters, annotations })
    }
}

/// The value of an expression outside the functions, if naga has worked it out.
fn constant(module: &Module, expression: Handle<Expression>) -> Option<Scalar> {
    match module.global_expressions[expression] {
        Expression::Literal(literal) => Scalar::of(literal),
        Expression::Constant(named) => constant(module, module.constants[named].init),
        Expression::ZeroValue(ty) => {
            let ty = super::scalar::Type::of(module.types[ty].inner.scalar_kind()?);
            Some(Scalar { ty, bits: 0 })
        }
        _ => None,
    }
}

fn states(module: &Module) -> Option<u16> {
    let (_, named) =
        module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(parsing::STATES))?;
    let states = u16::try_from(constant(module, named.init)?.bits).ok()?;
    (2..=MAX_STATES).contains(&states).then_some(states)
}

/// In the order of the text. An `override` that is worked out from others is not one.
fn parameters(module: &Module) -> Result<Vec<Parameter>, Flaw> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for (handle, declared) in module.overrides.iter() {
        let (name, span) =
            (declared.name.clone().unwrap_or_default(), module.overrides.get_span(handle));
        if name == SEED {
            return Err(Flaw::within(span, "`seed` is the seed of chance; choose another name"));
        }
        let cause = format!("give `{name}` a value to start with, as in `override p: f32 = 0.5;`");
        let default = constant(module, declared.init.ok_or(Flaw::within(span, cause))?);
        if let Some(default) = default.filter(|_| name != parsing::ZERO) {
            parameters.push(Parameter::new(name, default, handle));
        }
    }
    parameters.sort_by_key(|it| module.overrides.get_span(it.handle).to_range().map(|it| it.start));
    Ok(parameters)
}
