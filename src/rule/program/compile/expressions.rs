//! Works out a function's expressions, and reads and writes its variables.

use naga::{
    Arena, BinaryOperator as Binary, Expression, Handle, MathFunction as Math, RelationalFunction,
};

use super::context::{Context, Site, Symbols};
use super::number::Number;
use super::operations::{Outcome, Symbol};
use crate::rule::program::mistake::Flaw;
use crate::rule::program::scalar::{Operation, Scalar, Type};
use crate::rule::program::value::Value;

/// One way through a function, and the cells that take it.
#[derive(Clone)]
pub struct Path {
    pub when: Number,
    pub locals: Vec<Symbols>,
}

/// The expressions of one call, or those outside the functions.
pub struct Scope<'f> {
    pub expressions: &'f Arena<Expression>,
    pub values: Vec<Option<Symbols>>,
    pub arguments: Vec<Symbols>,
    /// The conditions under which its callers have made the call.
    pub callers: Vec<Number>,
}

impl Scope<'_> {
    pub fn site(&self, span: naga::Span, path: &Path) -> Site {
        Site { span, conditions: self.callers.iter().chain([&path.when]).cloned().collect() }
    }
}

impl Context<'_, '_> {
    /// The value that an expression has been given, or else its value now.
    pub fn value(
        &mut self,
        scope: &mut Scope,
        path: &Path,
        handle: Handle<Expression>,
    ) -> Result<Symbols, Flaw> {
        if let Some(value) = &scope.values[handle.index()] {
            return Ok(value.clone());
        }
        self.evaluate(scope, path, handle)
    }

    /// Works an expression out afresh, as each round of a loop must.
    pub fn evaluate(
        &mut self,
        scope: &mut Scope,
        path: &Path,
        handle: Handle<Expression>,
    ) -> Result<Symbols, Flaw> {
        let (expression, span) = (&scope.expressions[handle], scope.expressions.get_span(handle));
        let flaw = |cause: String| Flaw::within(span, cause);
        self.algebra.work += 8;
        self.algebra.check_size().map_err(flaw)?;
        let module = &self.source.parsed.module;
        let value = match *expression {
            Expression::Constant(named) => {
                self.globals[module.constants[named].init.index()].clone()
            }
            Expression::Override(named) => {
                let place = self.source.parameters.iter().position(|it| it.handle == named);
                match place {
                    Some(place) => Value::One(Symbol::of(self.values[place])),
                    None => self.globals
                        [module.overrides[named].init.expect("it was required").index()]
                    .clone(),
                }
            }
            Expression::FunctionArgument(place) => scope.arguments[place as usize].clone(),
            Expression::Load { pointer } => {
                let (local, indices) = self.place(scope, path, pointer)?;
                let mut value = path.locals[local].clone();
                for index in indices {
                    value = self.part(&scope.site(span, path), &value, &index).map_err(flaw)?;
                }
                value
            }
            _ => {
                let operands = operands_of(expression).into_iter();
                let operands = operands.map(|operand| self.value(scope, path, operand));
                let operands = operands.collect::<Result<Vec<Symbols>, Flaw>>()?;
                self.combine(expression, operands, || scope.site(span, path)).map_err(flaw)?
            }
        };
        scope.values[handle.index()] = Some(value.clone());
        Ok(value)
    }

    /// Works out all that is outside the functions, in order.
    pub fn evaluate_globals(&mut self) -> Result<(), Flaw> {
        let expressions = &self.source.parsed.module.global_expressions;
        let values = vec![None; expressions.len()];
        let mut scope = Scope { expressions, values, arguments: Vec::new(), callers: Vec::new() };
        let path = Path { when: Number::of(1), locals: Vec::new() };
        for (handle, _) in expressions.iter() {
            let value = self.evaluate(&mut scope, &path, handle)?;
            self.globals.push(value);
        }
        Ok(())
    }

    fn combine(
        &mut self,
        expression: &Expression,
        operands: Vec<Symbols>,
        site: impl FnOnce() -> Site,
    ) -> Outcome<Symbols> {
        let module = &self.source.parsed.module;
        let operation = match *expression {
            Expression::Literal(literal) => {
                let scalar = Scalar::of(literal).ok_or("a rule has only numbers of 32 bits")?;
                return Ok(Value::One(Symbol::of(scalar)));
            }
            Expression::ZeroValue(ty) => return Ok(Value::zero(module, ty, &Symbol::of)),
            Expression::Compose { ty, .. } => return Ok(Value::composed(module, ty, operands)),
            Expression::Splat { size, .. } => {
                return Ok(Value::List(vec![operands[0].clone(); size as usize].into()));
            }
            Expression::Swizzle { size, pattern, .. } => {
                let parts = pattern.map(|at| operands[0].parts().get(at as usize));
                return Ok(Value::List(
                    parts[..size as usize].iter().flatten().copied().cloned().collect(),
                ));
            }
            Expression::AccessIndex { index, .. } => {
                return self.part(&site(), &operands[0], &Symbol::of(Scalar::u32(index)));
            }
            Expression::Access { .. } => {
                return self.part(&site(), &operands[0], operands[1].scalar());
            }
            Expression::Select { .. } => {
                return Value::each(&operands, |it| {
                    self.algebra.select(&it[0].number, &it[1], &it[2])
                });
            }
            Expression::Relational { fun: RelationalFunction::All, .. } => {
                return self.folded(Binary::And, &operands[0]);
            }
            Expression::Relational { fun: RelationalFunction::Any, .. } => {
                return self.folded(Binary::InclusiveOr, &operands[0]);
            }
            Expression::Math { fun: Math::Dot, .. } => {
                let multiply = Operation::Binary(Binary::Multiply);
                let products = Value::each(&operands, |it| self.algebra.apply(multiply, it))?;
                return self.folded(Binary::Add, &products);
            }
            Expression::Unary { op, .. } => Operation::Unary(op),
            Expression::Binary { op, .. } => Operation::Binary(op),
            Expression::Math { fun, .. } => Operation::Math(fun),
            Expression::As { kind, convert: Some(_), .. } => Operation::Convert(Type::of(kind)),
            Expression::As { kind, convert: None, .. } => Operation::Bitcast(Type::of(kind)),
            _ => return Err("agar cannot compile this expression, which only a shader has".into()),
        };
        Value::each(&operands, |scalars| self.algebra.apply(operation, scalars))
    }

    fn folded(&mut self, operator: Binary, vector: &Symbols) -> Outcome<Symbols> {
        let (first, rest) = vector.parts().split_first().expect("a vector has parts");
        let step =
            |so_far: Symbol, part: &Symbols| self.algebra.binary(operator, &so_far, part.scalar());
        rest.iter().try_fold(first.scalar().clone(), step).map(Value::One)
    }

    fn part(&mut self, site: &Site, whole: &Symbols, index: &Symbol) -> Outcome<Symbols> {
        self.require_index(site, index, whole.parts().len())?;
        self.pick(&index.number, whole.parts())
    }

    fn require_index(&mut self, site: &Site, index: &Symbol, length: usize) -> Outcome<()> {
        let last = length as i32 - 1;
        let cause = || format!("the index here can be {{}}, but it must be from 0 to {last}");
        self.require(site, index, [0, last], cause)
    }

    /// The variable that a pointer leads to, and the indices of the part within it.
    fn place(
        &mut self,
        scope: &mut Scope,
        path: &Path,
        pointer: Handle<Expression>,
    ) -> Result<(usize, Vec<Symbol>), Flaw> {
        let (base, index) = match scope.expressions[pointer] {
            Expression::LocalVariable(local) => return Ok((local.index(), Vec::new())),
            Expression::AccessIndex { base, index } => (base, Symbol::of(Scalar::u32(index))),
            Expression::Access { base, index } => {
                (base, self.value(scope, path, index)?.scalar().clone())
            }
            _ => unreachable!("there are no other variables, and no pointers as arguments"),
        };
        let (local, mut indices) = self.place(scope, path, base)?;
        indices.push(index);
        Ok((local, indices))
    }

    pub fn store(
        &mut self,
        scope: &mut Scope,
        path: &mut Path,
        [pointer, value]: [Handle<Expression>; 2],
        span: naga::Span,
    ) -> Result<(), Flaw> {
        let (local, indices) = self.place(scope, path, pointer)?;
        let value = self.value(scope, path, value)?;
        let changed = self.replaced(&scope.site(span, path), &path.locals[local], &indices, &value);
        path.locals[local] = changed.map_err(|cause| Flaw::within(span, cause))?;
        Ok(())
    }

    /// `whole`, with `value` for the part that `indices` lead to.
    fn replaced(
        &mut self,
        site: &Site,
        whole: &Symbols,
        indices: &[Symbol],
        value: &Symbols,
    ) -> Outcome<Symbols> {
        let Some((index, rest)) = indices.split_first() else { return Ok(value.clone()) };
        let mut parts = whole.parts().to_vec();
        self.require_index(site, index, parts.len())?;
        self.algebra.work += parts.len();
        for (place, part) in (0..).zip(&mut parts) {
            if index.known().is_some_and(|known| known.bits != place) {
                continue;
            }
            let place = Symbol::of(Scalar { ty: index.ty, bits: place });
            let is_it = self.algebra.binary(Binary::Equal, index, &place)?.number;
            let changed = self.replaced(site, part, rest, value)?;
            *part = self.select(&is_it, &changed, part)?;
        }
        Ok(Value::List(parts.into()))
    }
}

fn operands_of(expression: &Expression) -> Vec<Handle<Expression>> {
    match *expression {
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::Access { base, index } => vec![base, index],
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Unary { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. } => vec![only],
        _ => Vec::new(),
    }
}
