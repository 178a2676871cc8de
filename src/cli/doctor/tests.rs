use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc;

use super::check::Question;
use super::findings::Findings;
use super::*;
use crate::engine::Backend;
use crate::engine::rigged::faulty;
use crate::gpu::Gpu;
use crate::gpu::testing::gpu;
use crate::gpu::translation::{self, assert_translates};
use crate::space::Size;

fn exam() -> Exam {
    let mut exam = Exam::new(gpu().adapter, Notebook::default());
    exam.deadline += Duration::from_secs(86_400);
    exam
}

fn all() -> Vec<Check> {
    checks::all(&gpu().adapter).unwrap()
}

fn first(text: &str) -> Check {
    select(all(), &[text.into()]).unwrap().remove(0)
}

fn causes(findings: &Findings) -> Vec<&str> {
    findings.checks.iter().map(|check| check.cause.as_deref().unwrap_or("")).collect()
}

fn report_of(findings: &Findings) -> String {
    report::text(&Machine::describe(&gpu().adapter, &[]), findings, 1.0)
}

#[test]
fn the_checks_pass_and_run_every_shader_which_every_back_end_takes() {
    // The engine's own tests step large boards and every shape, which is most of the time.
    let mut checks = all();
    checks.retain(|check| !check.name.starts_with("large") && !check.name.starts_with("shapes"));
    checks.push(first("shapes: stack"));
    let has_subgroups = gpu().adapter.features().contains(wgpu::Features::SUBGROUP);
    if has_subgroups {
        checks.push(first("shapes: shuffle"));
    }
    // The shared device has compiled some shaders for good.
    let gpu = Gpu::open(&gpu().adapter).unwrap();
    let sources = translation::record(|| {
        for check in checks {
            assert_eq!(check.run(&gpu).unwrap(), None, "{}", check.name);
        }
    });

    let mut unchecked = Vec::new();
    let mut paths = vec![PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders"))];
    while let Some(path) = paths.pop() {
        if let Ok(folder) = fs::read_dir(&path) {
            paths.extend(folder.map(|file| file.unwrap().path()));
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let is_run = sources.keys().any(|source| source.contains(text.lines().next().unwrap()));
        // The controls are the window's.
        let is_exempt = path.ends_with("view/controls.wgsl")
            || !has_subgroups && path.ends_with("step/shuffle.wgsl");
        if !is_run && !is_exempt {
            unchecked.push(path);
        }
    }
    assert!(unchecked.is_empty(), "no check runs {unchecked:?}");
    // The kernel for high piles, on each lattice.
    assert_eq!(sources.keys().filter(|source| source.contains("fn topple(")).count(), 2);
    for (source, label) in &sources {
        assert_translates(label, source, label.contains("shuffle") && label.contains("step"));
    }
}

#[test]
fn each_check_has_its_own_name_in_a_known_group() {
    let checks = all();
    let names: HashSet<&str> = checks.iter().map(|check| check.name.as_str()).collect();
    assert_eq!(names.len(), checks.len());
    let mut groups: Vec<&str> = checks.iter().map(|c| c.name.split(':').next().unwrap()).collect();
    groups.dedup();
    assert_eq!(groups, checks::GROUPS);
}

#[test]
fn one_wrong_cell_fails_a_check_and_the_report_names_it() {
    let mut exam = exam();
    let cells = first("slabs: B1357/S02468");
    let many = Check { question: Question::ManyCells(21), ..first("slabs: B1357/S02468") };
    for check in [cells, many, first("counts: B3/S23")] {
        assert!(!exam.check(&check.name, |gpu| check.run_on(faulty(3, [131, 50]), gpu)));
    }
    let findings = exam.notebook.take();
    for cause in causes(&findings) {
        assert!(cause.contains("at generation 3 in 1 cell, first at x = 131, y = 50"), "{cause}");
    }
    let report = report_of(&findings);
    assert!(report.contains("Failed: 3 of 3") && report.contains("x = 131"), "{report}");
    assert_eq!(report.contains("is a software driver"), gpu().is_software());
}

#[test]
fn after_an_error_a_panic_or_a_loss_the_next_check_has_a_new_device() {
    let (mut exam, sound) = (exam(), first("counts: B3/S23"));
    let mut devices: Vec<wgpu::Device> = Vec::new();
    type Job<'a> = &'a dyn Fn(&Gpu) -> Result<Option<String>>;
    let jobs: [Job<'_>; 4] = [
        &|gpu| {
            let make = |_| Err(Error::Device("no such kernel".into()));
            sound.run_on(Backend::reference().making(make), gpu)
        },
        &|_| panic!("out of order"),
        &|gpu| {
            gpu.device.destroy();
            sound.run(gpu)
        },
        &|gpu| sound.run(gpu),
    ];
    for job in jobs {
        exam.check("planted", |gpu| {
            assert!(!devices.contains(&gpu.device));
            devices.push(gpu.device.clone());
            job(gpu)
        });
    }
    let findings = exam.notebook.take();
    let [refused, panicked, lost, passed] = causes(&findings)[..] else { panic!("four ran") };
    assert_eq!((refused, passed), ("no such kernel", ""));
    assert!(panicked.contains(file!()) && panicked.ends_with("out of order"), "{panicked}");
    assert!(lost.contains("the device was lost"), "{lost}");
}

#[test]
fn what_is_refused_or_out_of_time_is_listed_and_is_no_failure() {
    let mut exam = exam();
    exam.time::<()>("huge", |_, _| Err(Error::Device("no room".into())));
    exam.deadline = Instant::now() + Duration::from_millis(200);
    exam.time::<()>("endless", |_, progress| {
        loop {
            progress.check()?;
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    assert!(!exam.check("late", |_| panic!("it must not start")));
    let findings = exam.notebook.take();
    let report = report_of(&findings);
    assert!(findings.is_ok(), "{report}");
    assert!(report.contains("- `huge`: no room\n- `endless`, `late`: time ran out"), "{report}");
}

#[test]
fn a_check_that_hangs_is_left_behind_and_fails() {
    let (notebook, (_release, stuck)) = (Notebook::default(), mpsc::channel::<()>());
    notebook.begin("planted");
    assert!(!exam::supervise(&notebook, Instant::now(), move || stuck.recv().unwrap_or(())));
    assert!(report_of(&notebook.take()).contains("`planted`: it did not end"));
}

#[test]
fn frames_are_timed_and_reported() {
    let mut exam = exam();
    for view in frames::VIEWS {
        let times = exam.time(view.0, |gpu, progress| {
            frames::measure(
                gpu,
                &Backend::gpu(gpu.clone(), Default::default()),
                view,
                Size::new(64, 36),
                256,
                progress,
            )
        });
        exam.notebook.open().frames.push(times.unwrap());
    }
    let findings = exam.notebook.take();
    assert!(findings.frames.iter().all(|times| times.picture_ms > 0.0 && times.draw_ms > 0.0));
    assert!(report_of(&findings).contains("| densities | gpu | 0.5 |"));
}
