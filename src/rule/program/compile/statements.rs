//! Runs a function for all cells at once. Where they part ways, each way is run, and the variables
//! are chosen between when the ways meet again. Loops and calls are spelt out.

use naga::{
    BinaryOperator as Binary, Block, Expression, Function, Handle, Span, Statement, SwitchCase,
    SwitchValue,
};

use super::context::{Context, Symbols};
use super::expressions::{Path, Scope};
use super::number::Number;
use super::operations::{Symbol, not};
use crate::rule::program::mistake::Flaw;
use crate::rule::program::scalar::Scalar;
use crate::rule::program::value::{Value, is_pointer};

const MOST_ROUNDS: usize = 1024;

/// Of blocks and calls within each other. The reference recurses as deeply.
const MOST_DEPTH: usize = 128;

/// A function that is being run, with the ways that have left the present block.
struct Call<'f> {
    scope: Scope<'f>,
    is_next: bool,
    breaks: Vec<Path>,
    continues: Vec<Path>,
    returns: Vec<(Number, Option<Symbols>)>,
}

impl Call<'_> {
    fn exits(&self) -> usize {
        self.breaks.len() + self.continues.len() + self.returns.len()
    }
}

/// The way that goes on after a statement, unless all have left.
type Onward = Result<Option<Path>, Flaw>;

impl Context<'_, '_> {
    /// What `function` returns, if anything, under the conditions of its `callers`.
    pub fn run(
        &mut self,
        function: Handle<Function>,
        arguments: Vec<Symbols>,
        callers: Vec<Number>,
    ) -> Result<Option<Symbols>, Flaw> {
        let parsed = &self.source.parsed;
        let (is_next, span) = (function == parsed.next, parsed.module.functions.get_span(function));
        let function = &parsed.module.functions[function];
        let (expressions, values) = (&function.expressions, vec![None; function.expressions.len()]);
        self.algebra.work += values.len();
        let scope = Scope { expressions, values, arguments, callers };
        let (breaks, continues, returns) = Default::default();
        let mut call = Call { scope, is_next, breaks, continues, returns };

        let mut path = Path { when: Number::of(1), locals: Vec::new() };
        for (_, local) in function.local_variables.iter() {
            let first = match local.init {
                Some(init) => self.value(&mut call.scope, &path, init)?,
                None => Value::zero(&parsed.module, local.ty, &Symbol::of),
            };
            self.algebra.work += first.parts().len();
            path.locals.push(first);
        }
        self.block(&mut call, &function.body, path)?;

        let mut result: Option<Symbols> = None;
        for (when, value) in call.returns.into_iter().rev() {
            result = match (value, result) {
                (Some(value), Some(later)) => {
                    Some(self.select(&when, &value, &later).map_err(|it| Flaw::within(span, it))?)
                }
                (value, _) => value,
            };
        }
        Ok(result)
    }

    fn block(&mut self, call: &mut Call, block: &Block, path: Path) -> Onward {
        let mut onward = Some(path).filter(|path| path.when.known() != Some(0));
        self.depth += 1;
        for (statement, &span) in block.span_iter() {
            let Some(path) = onward.take() else { break };
            if self.depth > MOST_DEPTH {
                let cause =
                    format!("blocks, `else if`s and calls may be at most {MOST_DEPTH} deep");
                return Err(Flaw::within(span, cause));
            }
            self.algebra.work += 1 + path.locals.len();
            self.algebra.check_size().map_err(|cause| Flaw::within(span, cause))?;
            onward = self.statement(call, statement, span, path)?;
        }
        self.depth -= 1;
        Ok(onward)
    }

    fn statement(
        &mut self,
        call: &mut Call,
        statement: &Statement,
        span: Span,
        mut path: Path,
    ) -> Onward {
        let scope = &mut call.scope;
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    if !is_pointer(scope.expressions, handle) {
                        self.evaluate(scope, &path, handle)?;
                    }
                }
            }
            Statement::Store { pointer, value } => {
                self.store(scope, &mut path, [pointer, value], span)?
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&it| self.value(scope, &path, it));
                let arguments = arguments.collect::<Result<Vec<Symbols>, Flaw>>()?;
                let site = scope.site(span, &path);
                let value = match self.source.parsed.given(function) {
                    Some(given) => Some(
                        self.call(given, &arguments, &site).map_err(|it| Flaw::within(span, it))?,
                    ),
                    None => self.run(function, arguments, site.conditions)?,
                };
                if let Some(result) = result {
                    let never = || Flaw::within(span, "this function never returns");
                    scope.values[result.index()] = Some(value.ok_or_else(never)?);
                }
            }
            Statement::Block(ref block) => return self.block(call, block, path),
            Statement::If { condition, ref accept, ref reject } => {
                return self.branch(call, condition, [accept, reject], span, path);
            }
            Statement::Switch { selector, ref cases } => {
                return self.switch(call, selector, cases, span, path);
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.repeat(call, [body, continuing], break_if, span, path);
            }
            Statement::Break => {
                call.breaks.push(path);
                return Ok(None);
            }
            Statement::Continue => {
                call.continues.push(path);
                return Ok(None);
            }
            Statement::Return { value } => {
                let value = value.map(|value| self.value(scope, &path, value)).transpose()?;
                if let Some(state) = value.as_ref().filter(|_| call.is_next) {
                    let last = i32::from(self.source.states) - 1;
                    let cause = || format!("this can return {{}}, but the states are 0 to {last}");
                    self.require(&scope.site(span, &path), state.scalar(), [0, last], cause)
                        .map_err(|cause| Flaw::within(span, cause))?;
                }
                call.returns.push((path.when, value));
                return Ok(None);
            }
            _ => {
                return Err(Flaw::within(
                    span,
                    "agar cannot compile this statement, which only a shader has",
                ));
            }
        }
        Ok(Some(path))
    }

    /// Those of the cells on `path` for which `condition` is 1.
    fn narrowed(&mut self, path: &Path, condition: &Number) -> Path {
        Path { when: self.algebra.both(&path.when, condition), locals: path.locals.clone() }
    }

    /// One way for two, of which `first` is the one where `is_first` is 1.
    fn joined(
        &mut self,
        is_first: &Number,
        first: Path,
        second: Path,
        span: Span,
    ) -> Result<Path, Flaw> {
        let pairs = first.locals.iter().zip(&second.locals);
        let locals = pairs.map(|(first, second)| self.select(is_first, first, second));
        let locals = locals.collect::<Result<_, _>>().map_err(|cause| Flaw::within(span, cause))?;
        Ok(Path { when: self.algebra.either(&first.when, &second.when), locals })
    }

    /// One way for all of `paths`. If no cell has left since a `start`, they are that way's cells.
    fn all_joined(&mut self, paths: Vec<Path>, start: Option<&Number>, span: Span) -> Onward {
        let mut onward: Option<Path> = None;
        for path in paths.into_iter().rev().filter(|path| path.when.known() != Some(0)) {
            onward = Some(match onward {
                Some(later) => self.joined(&path.when.clone(), path, later, span)?,
                None => path,
            });
        }
        Ok(onward.map(|path| Path { when: start.cloned().unwrap_or(path.when), ..path }))
    }

    fn branch(
        &mut self,
        call: &mut Call,
        condition: Handle<Expression>,
        [accept, reject]: [&Block; 2],
        span: Span,
        path: Path,
    ) -> Onward {
        let condition = self.value(&mut call.scope, &path, condition)?.scalar().number.clone();
        if let Some(known) = condition.known() {
            return self.block(call, if known == 1 { accept } else { reject }, path);
        }
        let (yes, no) = (self.narrowed(&path, &condition), self.narrowed(&path, &not(&condition)));
        let exits = call.exits();
        let onward = match (self.block(call, accept, yes)?, self.block(call, reject, no)?) {
            (Some(yes), Some(no)) => Some(self.joined(&condition, yes, no, span)?),
            (yes, no) => yes.or(no),
        };
        self.all_joined(Vec::from_iter(onward), (call.exits() == exits).then_some(&path.when), span)
    }

    fn switch(
        &mut self,
        call: &mut Call,
        selector: Handle<Expression>,
        cases: &[SwitchCase],
        span: Span,
        path: Path,
    ) -> Onward {
        let selector = self.value(&mut call.scope, &path, selector)?;
        let (mut matches, mut is_listed) = (Vec::new(), Number::of(0));
        for case in cases {
            let value = match case.value {
                SwitchValue::I32(value) => Scalar::i32(value),
                SwitchValue::U32(value) => Scalar::u32(value),
                SwitchValue::Default => {
                    matches.push(None);
                    continue;
                }
            };
            let is_it = self.algebra.binary(Binary::Equal, selector.scalar(), &Symbol::of(value));
            let is_it = is_it.map_err(|cause| Flaw::within(span, cause))?.number;
            is_listed = self.algebra.either(&is_listed, &is_it);
            matches.push(Some(is_it));
        }

        let outer_breaks = std::mem::take(&mut call.breaks);
        let (exits, mut chosen) = (call.exits(), Number::of(0));
        for (case, is_it) in cases.iter().zip(matches) {
            chosen = self.algebra.either(&chosen, &is_it.unwrap_or_else(|| not(&is_listed)));
            // naga gives several values of one case as empty cases that fall through.
            if !case.fall_through {
                let entry = self.narrowed(&path, &std::mem::take(&mut chosen));
                let onward = self.block(call, &case.body, entry)?;
                call.breaks.extend(onward);
            }
        }
        let ends = std::mem::take(&mut call.breaks);
        let start = (call.exits() == exits).then_some(&path.when);
        call.breaks = outer_breaks;
        self.all_joined(ends, start, span)
    }

    fn repeat(
        &mut self,
        call: &mut Call,
        [body, continuing]: [&Block; 2],
        break_if: Option<Handle<Expression>>,
        span: Span,
        path: Path,
    ) -> Onward {
        let outer = (std::mem::take(&mut call.breaks), std::mem::take(&mut call.continues));
        let (start, returns) = (path.when.clone(), call.returns.len());
        let (mut onward, mut rounds) = (Some(path), 0);
        while let Some(path) = onward {
            rounds += 1;
            if rounds > MOST_ROUNDS + 1 {
                let cause =
                    format!("a loop needs constant bounds, and at most {MOST_ROUNDS} rounds");
                return Err(Flaw::within(span, cause));
            }
            let (when, exits) = (path.when.clone(), call.exits());
            let end = self.block(call, body, path)?;
            let ends: Vec<Path> = call.continues.drain(..).chain(end).collect();
            onward = match self.all_joined(ends, (call.exits() == exits).then_some(&when), span)? {
                Some(path) => self.block(call, continuing, path)?,
                None => None,
            };
            if let Some((path, condition)) = onward.as_ref().zip(break_if) {
                let leaves = self.value(&mut call.scope, path, condition)?.scalar().number.clone();
                if leaves.known() != Some(0) {
                    call.breaks.push(self.narrowed(path, &leaves));
                    onward = Some(self.narrowed(path, &not(&leaves)));
                }
            }
        }
        let ends = std::mem::take(&mut call.breaks);
        (call.breaks, call.continues) = outer;
        self.all_joined(ends, (call.returns.len() == returns).then_some(&start), span)
    }
}
