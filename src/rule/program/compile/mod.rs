//! From naga's IR to a circuit. The program is run once for all cells, on values that record
//! gates, and the gates are then searched for any cells that would make it go wrong.

mod algebra;
mod context;
mod draws;
mod expressions;
mod number;
mod operations;
mod statements;

use std::sync::Arc;

use algebra::Algebra;
use context::{Context, Hazard};
pub use draws::Asked;
use draws::Questions;

use super::mistake::Flaw;
use super::scalar::Scalar;
use super::source::Source;
use crate::rule::CellKind;
use crate::rule::circuit::{Bit, Circuit, Finding, Prover, Sketch, Target};

/// In the circuit, for two rows. A GPU's compiler takes about a minute over as many.
const MOST_OPERATIONS: usize = 10_000;

/// What makes one generation.
#[derive(Debug, PartialEq, Eq)]
pub struct Stage {
    /// A new probability changes the circuit only if it becomes 0, 1 or equal to another.
    pub circuit: Arc<Circuit>,
    /// One for each of the circuit's draws.
    pub draws: Vec<Asked>,
}

#[derive(Debug)]
pub struct Compiled {
    /// One, or two that take turns from an even generation on.
    pub stages: Vec<Stage>,
    pub has_chance: bool,
    pub fills_empty_space: bool,
}

/// One generation, as far as it has been drawn on a sketch.
struct Drafted<'a> {
    next: [Vec<Bit<'a>>; 2],
    questions: Questions,
    has_chance: bool,
    asks_parity: bool,
    fills_empty_space: bool,
}

/// `values` has one for each of the source's parameters.
pub fn compile(source: &Source, values: &[Scalar]) -> Result<Compiled, Flaw> {
    let sketches = [(); 2].map(|()| Sketch::new(source.states, source.reach, Target::TwoInputs));
    let mut drafts = vec![draft(source, values, &sketches[0], false)?];
    if drafts[0].asks_parity {
        drafts.push(draft(source, values, &sketches[1], true)?);
    }
    // A driver gives the same planes to both turns.
    let mut with_sketches = drafts.iter().zip(&sketches);
    let reads_parities = with_sketches.any(|(it, sketch)| sketch.needs_parities(&it.next.concat()));

    let mut stages: Vec<Stage> = Vec::new();
    for (draft, sketch) in drafts.iter().zip(&sketches) {
        sketch.set_reads_parities(reads_parities);
        let circuit = Circuit::new(sketch, draft.next.clone());
        if circuit.operations() > MOST_OPERATIONS {
            let cause = format!(
                "the rule takes {} gates a cell, and the limit is {}",
                circuit.operations().div_ceil(2),
                MOST_OPERATIONS / 2
            );
            return Err(Flaw::within(span_of_next(source), cause));
        }
        let (draws, places) = draft.questions.gathered(|plane| circuit.reads_drawn(sketch, plane));
        let drawn = draws.iter().map(|asked| asked.drawn).collect();
        stages.push(Stage { circuit: Arc::new(circuit.with_draws(sketch, drawn, &places)), draws });
    }
    stages.dedup();
    Ok(Compiled {
        stages,
        has_chance: drafts.iter().any(|draft| draft.has_chance),
        fills_empty_space: drafts.iter().any(|draft| draft.fills_empty_space),
    })
}

fn span_of_next(source: &Source) -> naga::Span {
    source.parsed.module.functions.get_span(source.parsed.next)
}

fn draft<'a>(
    source: &Source,
    values: &[Scalar],
    sketch: &'a Sketch,
    generation_is_odd: bool,
) -> Result<Drafted<'a>, Flaw> {
    let planes = CellKind::States(source.states).planes() as usize;
    let (mut questions, mut next) = (Questions::default(), [Vec::new(), Vec::new()]);
    let (mut hazards, mut has_chance, mut asks_parity) = (Vec::new(), false, false);
    for (state, block) in next.iter_mut().zip(sketch.blocks()) {
        let mut context = Context {
            source,
            values,
            algebra: Algebra::new(block),
            questions: &mut questions,
            generation_is_odd,
            hazards: Vec::new(),
            globals: Vec::new(),
            has_chance: false,
            asks_parity: false,
            depth: 0,
        };
        context.evaluate_globals()?;
        let result = context.run(source.parsed.next, Vec::new(), Vec::new())?;
        let result = result.ok_or(Flaw::within(span_of_next(source), "`next` never returns"))?;
        *state = context.algebra.bits(&result.scalar().number, planes);
        // The two blocks go the same ways, so either will do.
        (hazards, has_chance, asks_parity) =
            (context.hazards, context.has_chance, context.asks_parity);
    }

    let mut prover = Prover::new(sketch);
    hazards.iter().try_for_each(|hazard| rule_out(&mut prover, hazard))?;
    let is_alive = next[1].iter().fold(next[1][0], |any, &bit| any | bit);
    let fills_empty_space = prover.search_empty_space(is_alive) != Finding::Never;
    Ok(Drafted { next, questions, has_chance, asks_parity, fills_empty_space })
}

fn rule_out<'a>(prover: &mut Prover<'a>, hazard: &Hazard<'a>) -> Result<(), Flaw> {
    let (ty, bits) = &hazard.value;
    let cause = match prover.search(hazard.happens, bits) {
        Finding::Never => return Ok(()),
        Finding::Example(bits) => hazard.cause.replace("{}", &Scalar { ty: *ty, bits }.to_string()),
        Finding::TooHard => {
            "agar cannot tell whether this stays within its range; limit it with `min`".into()
        }
    };
    Err(Flaw::within(hazard.span, cause))
}
