//! Has naga parse and check a program, together with what agar gives it.

use std::collections::HashSet;
use std::error::Error;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ArraySize, Function, Handle, Module, Span, TypeInner};

use super::limits::{self, MOST_NUMBERS};
use super::mistake::Flaw;
use super::scalar::INEXACT;
use super::tokens::{Token, TokenKind};

/// The functions that every program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Cell,
    Neighbours,
    Chance,
    RandomBits,
    Parity,
}

pub const GIVEN: [(&str, Given); 5] = [
    ("cell", Given::Cell),
    ("neighbours", Given::Neighbours),
    ("chance", Given::Chance),
    ("random_bits", Given::RandomBits),
    ("parity", Given::Parity),
];

/// Declares agar's own functions, whose bodies are never run. It goes after the user's text, so
/// that lines and columns there stay as they are.
const PRELUDE: &str = "
fn cell(dx: i32, dy: i32) -> u32 { return 0u; }
fn neighbours(state: u32) -> u32 { return 0u; }
fn chance(p: f32, draw: u32) -> bool { return false; }
fn random_bits(count: u32, draw: u32) -> u32 { return 0u; }
fn parity() -> vec3u { return vec3u(); }
const agar_states = u32(STATES);
override agar_zero = 0f;
";

/// The constant that has the number of states, whatever type the program gave that.
pub const STATES: &str = "agar_states";

/// An `override` that is not the user's.
pub const ZERO: &str = "agar_zero";

/// It goes before the argument of each [`INEXACT`] function. naga would work out a constant one
/// with the system's library, and so differently from machine to machine.
const NOT_CONSTANT: &str = "agar_zero + ";

/// naga recurses for each operator, bracket and `else if`.
const STACK_BYTES: usize = 256 << 20;

pub struct Parsed {
    pub module: Module,
    pub next: Handle<Function>,
    /// Where [`NOT_CONSTANT`] was put into the program.
    insertions: Vec<usize>,
}

impl Parsed {
    pub fn new(text: &str, tokens: &[Token]) -> Result<Self, Flaw> {
        let parse = || Self::on_a_deep_stack(text, tokens);
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().name("WGSL".into()).stack_size(STACK_BYTES);
            match thread.spawn_scoped(scope, parse) {
                Ok(running) => running.join().unwrap_or(Err(Flaw::new(0, "the parser failed"))),
                Err(error) => Err(Flaw::new(0, format!("the parser could not start: {error}"))),
            }
        })
    }

    fn on_a_deep_stack(text: &str, tokens: &[Token]) -> Result<Self, Flaw> {
        let is_code = |token: &&Token| token.kind != TokenKind::Comment;
        let code: Vec<Token> = tokens.iter().filter(is_code).copied().collect();
        limits::check(&code)?;
        check_declarations(tokens, &code)?;
        let insertions = inexact_arguments(&code)?;
        let mut own = text.to_owned();
        insertions.iter().rev().for_each(|&at| own.insert_str(at, NOT_CONSTANT));
        let placed = |flaw: Flaw| without(&insertions, flaw);

        let module = parse(&own, &code).map_err(placed)?;
        check_kinds(&module).map_err(placed)?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        if let Err(error) = validator.validate(&module) {
            let spans = error.spans().map(|&(span, _)| span);
            let narrowest = spans.filter_map(Span::to_range).min_by_key(|range| range.len());
            let at = narrowest.map_or(0, |range| range.start);
            return Err(placed(Flaw::new(at, innermost(error.as_inner()))));
        }
        let next = entry_point(&module).map_err(placed)?;
        Ok(Self { module, next, insertions })
    }

    /// A flaw at a span of the module, as one at a byte of the program.
    pub fn placed(&self, flaw: Flaw) -> Flaw {
        without(&self.insertions, flaw)
    }

    pub fn given(&self, function: Handle<Function>) -> Option<Given> {
        let name = self.module.functions[function].name.as_deref()?;
        GIVEN.into_iter().find(|&(known, _)| known == name).map(|(_, given)| given)
    }
}

fn without(insertions: &[usize], mut flaw: Flaw) -> Flaw {
    for &insertion in insertions {
        if flaw.at > insertion {
            flaw.at = flaw.at.saturating_sub(NOT_CONSTANT.len()).max(insertion);
        }
    }
    flaw
}

/// What naga would only report within the prelude.
fn check_declarations(tokens: &[Token], code: &[Token]) -> Result<(), Flaw> {
    if let Some(last) = tokens.last()
        && last.text.starts_with("/*")
        && last.text.matches("/*").count() > last.text.matches("*/").count()
    {
        return Err(Flaw::new(last.at, "this comment never ends"));
    }
    if !code.array_windows().any(|[word, name]| (word.text, name.text) == ("const", "STATES")) {
        let at = code.iter().find(|token| token.text == "STATES").map_or(0, |token| token.at);
        return Err(Flaw::new(at, "a rule needs its number of states, as in `const STATES = 3u;`"));
    }
    Ok(())
}

/// The place after the opening bracket of each call of an [`INEXACT`] function.
fn inexact_arguments(code: &[Token]) -> Result<Vec<usize>, Flaw> {
    let declared = code.array_windows().filter(|[word, _]| word.text == "fn");
    let own: HashSet<&str> = declared.map(|[_, name]| name.text).collect();
    let (mut places, mut is_in_a_constant) = (Vec::new(), false);
    for [token, after] in code.array_windows() {
        is_in_a_constant = token.text == "const" || is_in_a_constant && token.text != ";";
        if after.text != "(" || !INEXACT.contains(&token.text) || own.contains(token.text) {
            continue;
        }
        if is_in_a_constant {
            let cause = format!(
                "in a `const`, `{}` could differ from machine to machine; use `let` or `override`",
                token.text
            );
            return Err(Flaw::new(token.at, cause));
        }
        places.push(after.at + 1);
    }
    Ok(places)
}

fn parse(own: &str, code: &[Token]) -> Result<Module, Flaw> {
    let flaw_of = |error: &naga::front::wgsl::ParseError| {
        let ranges = error.labels().filter_map(|(span, label)| Some((span.to_range()?, label)));
        let (range, label) = ranges.into_iter().find(|(range, _)| range.start <= own.len())?;
        let message = error.message();
        let details =
            error.notes().chain([label]).find(|it| !it.is_empty() && !message.contains(it));
        let cause = details.map_or(message.into(), |details| format!("{message} ({details})"));
        Some(Flaw::new(range.start, cause))
    };
    naga::front::wgsl::parse_str(&format!("{own}{PRELUDE}")).map_err(|error| {
        // A brace that is missing is first missed in the prelude, so the program is parsed alone.
        let alone = || {
            let error = naga::front::wgsl::parse_str(own).err()?;
            flaw_of(&error).filter(|flaw| flaw.at >= own.trim_end().len())
        };
        let states = code.iter().find(|token| token.text == "STATES").map_or(0, |token| token.at);
        let at = if error.labels().len() == 0 { 0 } else { states };
        flaw_of(&error).or_else(alone).unwrap_or_else(|| Flaw::new(at, error.message()))
    })
}

/// The cause of a failed check, without the numbers that naga has for expressions.
fn innermost(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    const PLAINER: [(&str, &str); 2] = [
        ("Abstract types may only", "a float is mixed with whole numbers here"),
        ("The `return` expression None", "this function must end with a `return` and a value"),
    ];
    let text = error.to_string();
    if let Some((_, plain)) = PLAINER.iter().find(|(start, _)| text.starts_with(start)) {
        return (*plain).into();
    }
    let is_a_handle = |word: &&str| word.contains('[') && word.contains(']');
    text.split(' ').filter(|word| !is_a_handle(word)).collect::<Vec<&str>>().join(" ")
}

/// Refuses the declarations and the types that a rule cannot have.
fn check_kinds(module: &Module) -> Result<(), Flaw> {
    if let Some((handle, _)) = module.global_variables.iter().next() {
        let cause = "a rule keeps nothing but its cells; declare a `var` inside a function";
        return Err(Flaw::within(module.global_variables.get_span(handle), cause));
    }
    if let Some(entry) = module.entry_points.first() {
        let span = entry.function.body.span_iter().next().map(|(_, &span)| span);
        let cause = "a rule has no shader stages; it is one function, `fn next() -> u32`";
        return Err(Flaw::within(span.unwrap_or_default(), cause));
    }
    let mut sizes: Vec<usize> = Vec::new();
    for (handle, ty) in module.types.iter() {
        let refuse = |cause: String| Err(Flaw::within(first_use(module, handle), cause));
        let size = match ty.inner {
            TypeInner::Scalar(_) => 1,
            TypeInner::Vector { size, .. } => size as usize,
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                sizes[base.index()].saturating_mul(length.get() as usize)
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| sizes[member.ty.index()]).sum()
            }
            _ => {
                return refuse(
                    "a rule may have only numbers, booleans, vectors, structs and arrays of a \
                     constant length"
                        .into(),
                );
            }
        };
        if size > MOST_NUMBERS {
            return refuse(format!("an array may hold at most {MOST_NUMBERS} numbers"));
        }
        sizes.push(size);
    }
    Ok(())
}

/// naga keeps no place for a type that has no name, so this is a declaration that has the type.
fn first_use(module: &Module, ty: Handle<naga::Type>) -> Span {
    let mut spans = vec![module.types.get_span(ty)];
    let constants = module.constants.iter().filter(|(_, it)| it.ty == ty);
    spans.extend(constants.map(|(handle, _)| module.constants.get_span(handle)));
    for (handle, function) in module.functions.iter() {
        let locals = function.local_variables.iter().filter(|(_, it)| it.ty == ty);
        spans.extend(locals.map(|(local, _)| function.local_variables.get_span(local)));
        let made = function.expressions.iter().filter(
            |(_, it)| matches!(**it, naga::Expression::Compose { ty: its, .. } if its == ty),
        );
        spans.extend(made.map(|(made, _)| function.expressions.get_span(made)));
        let takes_it = function.arguments.iter().any(|argument| argument.ty == ty);
        spans.extend(takes_it.then(|| module.functions.get_span(handle)));
    }
    spans.into_iter().find(Span::is_defined).unwrap_or_default()
}

fn entry_point(module: &Module) -> Result<Handle<Function>, Flaw> {
    const CAUSE: &str = "a rule needs `fn next() -> u32`, which gives a cell's next state";
    let found = module.functions.iter().find(|(_, it)| it.name.as_deref() == Some("next"));
    let (handle, next) = found.ok_or(Flaw::new(0, CAUSE))?;
    let result = next.result.as_ref().map(|result| &module.types[result.ty].inner);
    if !next.arguments.is_empty() || result != Some(&TypeInner::Scalar(naga::Scalar::U32)) {
        return Err(Flaw::within(module.functions.get_span(handle), CAUSE));
    }
    Ok(handle)
}
