//! The definition of a generation under a program: naga's IR is interpreted, a cell at a time.

use std::collections::HashMap;

use naga::{
    Arena as Expressions, BinaryOperator as Binary, Block, Expression, Function, Handle,
    MathFunction as Math, RelationalFunction as Relation, Statement, SwitchValue,
};

use super::{Definition, Step, row_with_rim};
use crate::rule::program::parsing::Given;
use crate::rule::program::scalar::{Operation, Scalar, Type};
use crate::rule::program::value;
use crate::rule::{Family, Moves, Program, chance};

type Value = value::Value<Scalar>;

pub struct Interpreted;

impl Definition for Interpreted {
    type State = u8;

    fn step(step: Step, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let Step { arena, generation, .. } = step;
        let program = Program::of(&arena.rule).expect("an engine keeps its family");
        let (reach, mut interpreter) = (i64::from(program.reach()), Interpreter::new(program));
        let rows: Vec<Vec<u8>> = (-reach..=reach)
            .map(|dy| row_with_rim(arena, board, i64::from(y) + dy, reach))
            .collect();
        // Without chance, a block that comes again in the row gives the same.
        let mut known: HashMap<(Vec<u8>, u32), u8> = HashMap::new();
        next[..arena.size.width as usize].fill(0);
        for x in arena.span(y) {
            let block: Vec<u8> =
                rows.iter().flat_map(|row| &row[x as usize..][..rows.len()]).copied().collect();
            let place = step.place([x, y]);
            let key =
                (block.clone(), if program.moves() == Moves::None { x } else { place[0] % 2 });
            next[x as usize] =
                *known.entry(key).or_insert_with(|| interpreter.next(block, place, generation));
        }
        1
    }
}

pub struct Interpreter<'a> {
    program: &'a Program,
    /// The values of the expressions outside the functions.
    globals: Vec<Value>,
    /// The cells within reach, in reading order.
    block: Vec<u8>,
    place: [u32; 2],
    generation: u64,
}

/// One call of a function.
struct Frame<'a> {
    expressions: &'a Expressions<Expression>,
    values: Vec<Option<Value>>,
    arguments: Vec<Value>,
    locals: Vec<Value>,
}

impl<'a> Frame<'a> {
    fn new(expressions: &'a Expressions<Expression>, arguments: Vec<Value>) -> Self {
        Self { expressions, values: vec![None; expressions.len()], arguments, locals: Vec::new() }
    }
}

/// How a statement ends.
enum Flow {
    Onward,
    Break,
    Continue,
    Return(Option<Value>),
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut interpreter =
            Self { program, globals: Vec::new(), block: Vec::new(), place: [0; 2], generation: 0 };
        let mut frame = Frame::new(&program.parsed().module.global_expressions, Vec::new());
        for (handle, _) in frame.expressions.iter() {
            let value = interpreter.evaluate(&mut frame, handle);
            interpreter.globals.push(value);
        }
        interpreter
    }

    /// What becomes of the middle cell of `block`, which lies at `place` in `generation`.
    pub fn next(&mut self, block: Vec<u8>, place: [u32; 2], generation: u64) -> u8 {
        (self.block, self.place, self.generation) = (block, place, generation);
        let state = self.call(self.program.parsed().next, Vec::new()).expect("it gives a state");
        u8::try_from(state.scalar().bits).expect("a program that gives no state is refused")
    }

    fn call(&self, function: Handle<Function>, arguments: Vec<Value>) -> Option<Value> {
        let parsed = self.program.parsed();
        if let Some(given) = parsed.given(function) {
            return Some(self.given(given, &arguments));
        }
        let function = &parsed.module.functions[function];
        let mut frame = Frame::new(&function.expressions, arguments);
        for (_, local) in function.local_variables.iter() {
            let first = local.init.map(|init| self.value(&mut frame, init));
            frame
                .locals
                .push(first.unwrap_or_else(|| Value::zero(&parsed.module, local.ty, &|it| it)));
        }
        if let Flow::Return(value) = self.run(&mut frame, &function.body) { value } else { None }
    }

    fn given(&self, given: Given, arguments: &[Value]) -> Value {
        let (argument, reach) = (|at: usize| *arguments[at].scalar(), self.program.reach() as i32);
        let cell = |[dx, dy]: [i32; 2]| {
            u32::from(self.block[((reach + dy) * (2 * reach + 1) + reach + dx) as usize])
        };
        let digits = |count: u32| {
            let keys = chance::keys(self.program.seed(), self.generation, argument(1).bits);
            chance::digits(keys, self.place, count)
        };
        Value::One(match given {
            Given::Cell => Scalar::u32(cell([0, 1].map(|at| argument(at).bits as i32))),
            Given::Neighbours => {
                let around = self.program.lattice().neighbours().iter();
                Scalar::u32(around.filter(|&&at| cell(at) == argument(0).bits).count() as u32)
            }
            Given::Chance => {
                Scalar::bool(digits(chance::DIGITS) < chance::threshold(argument(0).as_f32()))
            }
            Given::RandomBits => Scalar::u32(digits(argument(0).bits)),
            Given::Parity => {
                let all = [self.place[0], self.place[1], self.generation as u32];
                return Value::List(all.map(|it| Value::One(Scalar::u32(it % 2))).into());
            }
        })
    }

    fn run(&self, frame: &mut Frame, block: &Block) -> Flow {
        let mut flows = block.iter().map(|statement| self.execute(frame, statement));
        flows.find(|flow| !matches!(flow, Flow::Onward)).unwrap_or(Flow::Onward)
    }

    fn execute(&self, frame: &mut Frame, statement: &Statement) -> Flow {
        match *statement {
            Statement::Emit(ref range) => range.clone().for_each(|it| _ = self.evaluate(frame, it)),
            Statement::Store { pointer, value } => {
                let value = self.value(frame, value);
                let steps = self.value(frame, pointer);
                *variable(frame, &steps) = value;
            }
            Statement::Call { function, ref arguments, result } => {
                let value = self
                    .call(function, arguments.iter().map(|&it| self.value(frame, it)).collect());
                result
                    .into_iter()
                    .zip([value])
                    .for_each(|(to, value)| frame.values[to.index()] = value);
            }
            Statement::Block(ref block) => return self.run(frame, block),
            Statement::If { condition, ref accept, ref reject } => {
                let holds = self.bits(frame, condition) == 1;
                return self.run(frame, if holds { accept } else { reject });
            }
            Statement::Switch { selector, ref cases } => {
                let bits = self.bits(frame, selector);
                let place =
                    |values: &[SwitchValue]| cases.iter().position(|it| values.contains(&it.value));
                let first = place(&[SwitchValue::U32(bits), SwitchValue::I32(bits as i32)]);
                let first = first.or(place(&[SwitchValue::Default])).expect("it has a default");
                let case = cases[first..]
                    .iter()
                    .find(|case| !case.fall_through)
                    .expect("the last has a body");
                match self.run(frame, &case.body) {
                    Flow::Onward | Flow::Break => {}
                    other => return other,
                }
            }
            Statement::Loop { ref body, ref continuing, break_if } => loop {
                match self.run(frame, body) {
                    Flow::Break => break,
                    Flow::Onward | Flow::Continue => _ = self.run(frame, continuing),
                    other => return other,
                }
                if break_if.is_some_and(|condition| self.bits(frame, condition) == 1) {
                    break;
                }
            },
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Return { value } => {
                return Flow::Return(value.map(|it| self.value(frame, it)));
            }
            _ => unreachable!("a program with another statement is refused"),
        }
        Flow::Onward
    }

    fn bits(&self, frame: &mut Frame, handle: Handle<Expression>) -> u32 {
        self.value(frame, handle).scalar().bits
    }

    fn value(&self, frame: &mut Frame, handle: Handle<Expression>) -> Value {
        frame.values[handle.index()].clone().unwrap_or_else(|| self.evaluate(frame, handle))
    }

    fn evaluate(&self, frame: &mut Frame, handle: Handle<Expression>) -> Value {
        let (module, expressions) = (&self.program.parsed().module, frame.expressions);
        let mut of = |operand: Handle<Expression>| self.value(frame, operand);
        // A pointer's value is a list: the number of its variable, and the indices within that.
        let mut part = |base: Handle<Expression>, index: Result<u32, Handle<Expression>>| {
            let (whole, index) = (of(base), index.unwrap_or_else(|it| of(it).scalar().bits));
            if !value::is_pointer(expressions, base) {
                return whole.parts()[index as usize].clone();
            }
            Value::List([whole.parts(), &[Value::One(Scalar::u32(index))]].concat().into())
        };
        let value = match expressions[handle] {
            Expression::AccessIndex { base, index } => part(base, Ok(index)),
            Expression::Access { base, index } => part(base, Err(index)),
            Expression::LocalVariable(local) => Value::One(Scalar::u32(local.index() as u32)),
            Expression::Load { pointer } => {
                let steps = of(pointer);
                variable(frame, &steps).clone()
            }
            Expression::Literal(literal) => {
                Value::One(Scalar::of(literal).expect("it has 32 bits"))
            }
            Expression::Constant(named) => {
                self.globals[module.constants[named].init.index()].clone()
            }
            Expression::Override(named) => {
                match self.program.parameters().find(|(it, _)| it.handle == named) {
                    Some((_, value)) => Value::One(value),
                    None => self.globals
                        [module.overrides[named].init.expect("it has a value").index()]
                    .clone(),
                }
            }
            Expression::FunctionArgument(place) => frame.arguments[place as usize].clone(),
            Expression::ZeroValue(ty) => Value::zero(module, ty, &|it| it),
            Expression::Compose { ty, ref components } => {
                Value::composed(module, ty, components.iter().map(|&it| of(it)).collect())
            }
            Expression::Splat { size, value } => Value::List(vec![of(value); size as usize].into()),
            Expression::Swizzle { size, vector, pattern } => Value::List(
                pattern[..size as usize]
                    .iter()
                    .map(|&at| of(vector).parts()[at as usize].clone())
                    .collect(),
            ),
            Expression::Select { condition, accept, reject } => {
                each(&[condition, reject, accept].map(of), |it| Some(it[1 + it[0].bits as usize]))
            }
            Expression::Relational { fun: Relation::All, argument } => {
                folded(Binary::And, &of(argument))
            }
            Expression::Relational { argument, .. } => folded(Binary::InclusiveOr, &of(argument)),
            Expression::Math { fun: Math::Dot, arg, arg1: Some(other), .. } => folded(
                Binary::Add,
                &apply(Operation::Binary(Binary::Multiply), &[arg, other].map(of)),
            ),
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands: Vec<Value> =
                    [Some(arg), arg1, arg2, arg3].into_iter().flatten().map(of).collect();
                apply(Operation::Math(fun), &operands)
            }
            Expression::Unary { op, expr } => apply(Operation::Unary(op), &[of(expr)]),
            Expression::Binary { op, left, right } => {
                apply(Operation::Binary(op), &[left, right].map(of))
            }
            Expression::As { expr, kind, convert: None } => {
                apply(Operation::Bitcast(Type::of(kind)), &[of(expr)])
            }
            Expression::As { expr, kind, .. } => {
                apply(Operation::Convert(Type::of(kind)), &[of(expr)])
            }
            _ => unreachable!("a program with another expression is refused"),
        };
        frame.values[handle.index()].insert(value).clone()
    }
}

/// The variable, or the part of one, that a pointer's `steps` lead to.
fn variable<'f>(frame: &'f mut Frame, steps: &Value) -> &'f mut Value {
    let mut steps = steps.parts().iter().map(|step| step.scalar().bits as usize);
    let local = &mut frame.locals[steps.next().expect("a pointer has a variable")];
    steps.fold(local, |whole, index| match whole {
        Value::List(parts) => &mut std::rc::Rc::make_mut(parts)[index],
        Value::One(_) => unreachable!("naga has checked the types"),
    })
}

fn each(operands: &[Value], work: impl Fn(&[Scalar]) -> Option<Scalar>) -> Value {
    Value::each(operands, |it| work(it).ok_or(()))
        .expect("a program with another function is refused")
}

fn apply(operation: Operation, operands: &[Value]) -> Value {
    each(operands, |scalars| operation.apply(scalars))
}

fn folded(operator: Binary, vector: &Value) -> Value {
    let parts = vector.parts().iter().cloned();
    parts.reduce(|a, b| apply(Operation::Binary(operator), &[a, b])).expect("a vector has parts")
}
