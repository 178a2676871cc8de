//! The stages after the checks: tuning, frames and the suite.

use super::exam::Exam;
use super::frames::{self, BOARD_SIDE, SCREEN, VIEWS};
use crate::cli::suite::{self, CASES, GUN};
use crate::cli::timing::Bench;
use crate::cli::tune::fault;
use crate::engine::Backend;
use crate::engine::gpu::Options;
use crate::engine::gpu::tune::{Row, Tuner};
use crate::error::Error;
use crate::gpu::Gpu;
use crate::progress::Progress;

/// Tuning checks each shape before it times it, so it counts as a check too.
pub fn tune(exam: &mut Exam) {
    const NAME: &str = "tuning: every shape is exact";
    let tuned = exam.time(NAME, |gpu, progress| {
        match Tuner::install().retune(&gpu.adapter, progress) {
            // The tuner has a device of its own, whose faults the exam cannot see.
            Err(Error::Device(cause)) => Ok(Err(cause)),
            outcome => outcome.map(Ok),
        }
    });
    match tuned {
        None => {}
        Some(Err(cause)) => exam.notebook.record(NAME, Some(cause)),
        Some(Ok((table, saved))) => {
            let faulty = |row: &Row| Some(format!("{}: {}", row.shape, fault(&row.outcome)?));
            exam.notebook.record(NAME, table.rows.iter().find_map(faulty));
            let unsaved = saved.err().map(|error| format!("the winners were not kept: {error}"));
            let mut findings = exam.notebook.open();
            findings.warnings.extend(unsaved);
            findings.tuning = Some(table);
        }
    }
}

pub fn frames(exam: &mut Exam) {
    let engines: [fn(&Gpu) -> Backend; 2] =
        [|gpu| Backend::gpu(gpu.clone(), Options::default()), |_| Backend::cpu(Default::default())];
    for engine in engines {
        for view in VIEWS {
            let times = exam.time(&format!("frames: {}", view.0), |gpu, progress| {
                frames::measure(gpu, &engine(gpu), view, SCREEN, BOARD_SIDE, progress)
            });
            exam.notebook.open().frames.extend(times);
        }
    }
}

fn bench(gpu: &Gpu, sleep: bool, progress: &Progress) -> Bench {
    let backend = Backend::gpu(gpu.clone(), Options { sleep, ..Options::default() });
    // Tuning has had its time.
    Bench { backend, sleeps: sleep, may_tune: false, progress: progress.clone() }
}

pub fn suite(exam: &mut Exam) {
    for &case in CASES {
        let timing = exam.time(&format!("suite: {}", case.0), |gpu, progress| {
            suite::long_enough(&bench(gpu, false, progress), &suite::soup(case)?)
        });
        exam.notebook.open().suite.extend(timing.map(|timing| (case, timing)));
    }
    let timing = exam.time(&format!("suite: {}", GUN.0), |gpu, progress| {
        suite::time_gun(&bench(gpu, true, progress))
    });
    exam.notebook.open().suite.extend(timing.map(|timing| (GUN, timing)));
}
