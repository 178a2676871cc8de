//! `agar bench --tune`

use serde_json::{Value, json};

use super::{adapters, terminal};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::engine::gpu::tune::{Outcome, Row, TrialTable, Tuner};
use crate::error::{Error, Result, printable};
use crate::gpu::Gpu;
use crate::progress::Progress;

pub fn main(kind: EngineKind, setup: &EngineOptions, as_json: bool) -> Result<()> {
    if !matches!(kind, EngineKind::Auto | EngineKind::Gpu) {
        return Err(Error::Usage(
            "--tune times the gpu engine's kernels; leave out --engine".into(),
        ));
    }
    let Gpu { adapter, notice, .. } = Gpu::open_first(setup.adapter.as_deref())?;
    terminal::warnings(notice.take());
    terminal::message("compiling, checking and timing every shape; that takes up to a minute");
    let (table, saved) = Tuner::install().retune(&adapter, &Progress::default())?;
    let (info, winners) = (adapter.get_info(), table.winners());
    if winners.is_ok() {
        terminal::warnings(saved.err().map(|error| format!("the winners were not kept: {error}")));
    }
    if as_json {
        let mut object = table_object(&table);
        object["adapter"] = json!(info.name);
        terminal::json(object)?;
    } else {
        terminal::result(format_args!(
            "{} ({}, {})\n\n{}",
            info.name,
            info.backend,
            adapters::driver(&info),
            measured(&table, |_| true),
        ))?;
    }
    winners.map(drop)
}

pub fn fault(outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::Timed(_) => None,
        Outcome::Wrong => Some("differs from the reference".into()),
        Outcome::Refused(why) => Some(printable(why)),
    }
}

pub fn table_object(table: &TrialTable) -> Value {
    json!({
        "sides": table.sides,
        "shapes": table.rows.iter().map(row_object).collect::<Vec<Value>>(),
        "winners": table.winners().ok().map(|shapes| shapes.map(|shape| shape.to_string())),
    })
}

fn row_object(Row { shape, outcome }: &Row) -> Value {
    let rates = if let Outcome::Timed(rates) = outcome { Some(rates) } else { None };
    json!({ "shape": shape.to_string(), "cell_updates_per_second": rates, "fault": fault(outcome) })
}

/// A GPU has six rows for each kernel. This keeps those that are its best on either board.
pub fn measured_briefly(table: &TrialTable) -> String {
    let rate = |row: &Row, board: usize| match row.outcome {
        Outcome::Timed(rates) => rates[board],
        Outcome::Wrong | Outcome::Refused(_) => 0.0,
    };
    measured(table, |row: &Row| {
        let alike = || table.rows.iter().filter(|other| other.shape.name() == row.shape.name());
        (0..2).any(|board| alike().all(|other| rate(other, board) <= rate(row, board)))
    })
}

fn measured(table: &TrialTable, is_shown: impl Fn(&Row) -> bool) -> String {
    let ([medium, large], winners) = (table.sides, table.winners().ok());
    let mut lines = vec![
        "Measured: Life on a torus, dense, in G cell updates a second. The winners are in bold.\n"
            .into(),
        format!(
            "| Shape (words × generations × rows a turn) | Invocations | {medium}² | {large}² |"
        ),
        "| --- | ---: | ---: | ---: |".into(),
    ];
    for Row { shape, outcome } in table.rows.iter().filter(|row| is_shown(row)) {
        let [medium, large] = [0, 1].map(|board| match outcome {
            Outcome::Timed(rates) => {
                let bold =
                    if winners.is_some_and(|best| best[board] == *shape) { "**" } else { "" };
                format!("{bold}{:.1}{bold}", rates[board] / 1e9)
            }
            _ => fault(outcome).filter(|_| board == 0).unwrap_or_default(),
        });
        let invocations = shape.spread().map(|count| count.to_string()).unwrap_or_default();
        lines.push(format!("| {} | {invocations} | {medium} | {large} |", shape.name()));
    }
    lines.join("\n")
}
