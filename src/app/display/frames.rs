//! Times the real frame loop: first while panning at unlimited speed, then while the rule changes.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::shell::Display;
use crate::app::{App, Start, gesture};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::live::Command;
use crate::rule::{Lattice, Neighbourhood, Rule, Transition};
use crate::universe::edit::Edit;

/// Long enough for the deep kernel to compile.
const WARM_UP: Duration = Duration::from_secs(6);
const PANNING: Duration = Duration::from_secs(10);
const RULE_CHANGES: u32 = 8;
const BETWEEN_CHANGES: Duration = Duration::from_millis(500);

#[derive(Serialize)]
pub struct FrameTimes {
    pub frames: usize,
    pub median_frame_ms: f64,
    pub p95_frame_ms: f64,
    /// The longest frame while the rule was being changed.
    pub longest_rule_change_frame_ms: f64,
    pub cell_updates_per_second: f64,
    /// How much of the time the board's thread waited with nothing to do.
    pub idle_share: f64,
    /// The frames in a second that showed a picture for the first time.
    pub pictures_per_second: f64,
    /// The share of frames that did.
    pub new_picture_share: f64,
    /// What came back from the board's device, whatever it was for.
    pub readback_bytes_per_frame: f64,
    /// Buffers and textures made on the window's device, for boards and for checkpoints too.
    pub resources_made_per_frame: f64,
}

/// The time, the generation and the idle time, at a moment when the generation had just changed.
type Mark = (Instant, u64, Duration);

/// Running totals.
#[derive(Clone, Copy, Default)]
struct Totals {
    pictures: u64,
    bytes_read: u64,
    resources_made: u64,
}

pub fn measure(display: Display, start: Start) -> Result<FrameTimes> {
    let Some(size) = start.board.header.world.topology.size() else {
        return Err(Error::Usage("the benchmark of frames needs a board with bounds".into()));
    };
    let area = size.area() as f64;
    let (mut panning, mut changing): (Vec<f64>, Vec<f64>) = (Vec::new(), Vec::new());
    let (mut began, mut last_frame) = (None, Instant::now());
    let (mut marks, mut generation, mut changes) = (Vec::<Mark>::new(), 0, 0);
    let (mut totals, mut serial, mut pictures): (Vec<Totals>, Option<u64>, u64) =
        (Vec::new(), None, 0);
    display.run(start, &mut |app: &mut App, screen: &Gpu| {
        let frame =
            std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f64() * 1e3;
        let elapsed = began
            .get_or_insert_with(|| {
                app.preferences.settings.speed = None;
                app.board.send(Command::Run(true));
                app.canvas.navigator.zoom_by(2.0, [0.0; 2]);
                Instant::now()
            })
            .elapsed();
        let (sin, cos) = elapsed.as_secs_f64().sin_cos();
        app.canvas
            .navigator
            .pan_by([cos, sin].map(|direction| 0.15 * frame.min(100.0) * direction));
        app.context.request_repaint();

        let stepped =
            std::mem::replace(&mut generation, app.board.status.generation.saturating_u64())
                != generation;
        let Some(changing_for) = elapsed.checked_sub(WARM_UP + PANNING) else {
            if elapsed > WARM_UP {
                panning.push(frame);
                let status = &app.board.status;
                let shown = status.pictures.first().map(|picture| picture.serial);
                pictures += u64::from(std::mem::replace(&mut serial, shown) != shown);
                let bytes_read = status.backend.device().map_or(0, |gpu| gpu.bytes_read());
                totals.push(Totals {
                    pictures,
                    bytes_read,
                    resources_made: screen.resources_made(),
                });
                marks.extend(stepped.then(|| (Instant::now(), generation, app.board.status.idle)));
            }
            return true;
        };
        changing.push(frame);
        if changing_for >= BETWEEN_CHANGES * changes {
            // A new rule each time, so that no cache can have its kernel.
            let rule = &app.board.status.world.rule;
            let neighbourhood = match rule.lattice() {
                Lattice::Square | Lattice::Triangle => Neighbourhood::Moore,
                Lattice::Hex => Neighbourhood::Hex,
            };
            let transition =
                Transition::totalistic(neighbourhood, fastrand::u16(..) & !1, fastrand::u16(..));
            app.board.send(gesture::alone(Edit::Rule(Rule::plain(transition, rule.states()))));
            changes += 1;
        }
        changes <= RULE_CHANGES
    })?;

    let ([first, .., last], true) = (&marks[..], changes > RULE_CHANGES) else {
        return Err(Error::Usage(
            "the window closed, or the board hardly moved, before the benchmark ended".into(),
        ));
    };
    let seconds = (last.0 - first.0).as_secs_f64();
    let per_frame = |total: fn(&Totals) -> u64| {
        let frames = totals.len() - 1;
        total(&totals[frames]).saturating_sub(total(&totals[0])) as f64 / frames as f64
    };
    panning.sort_by(f64::total_cmp);
    Ok(FrameTimes {
        frames: panning.len(),
        median_frame_ms: panning[panning.len() / 2],
        p95_frame_ms: panning[panning.len() * 95 / 100],
        longest_rule_change_frame_ms: changing.into_iter().fold(0.0, f64::max),
        cell_updates_per_second: area * (last.1 - first.1) as f64 / seconds,
        idle_share: (last.2 - first.2).as_secs_f64() / seconds,
        pictures_per_second: pictures as f64 / PANNING.as_secs_f64(),
        new_picture_share: per_frame(|totals| totals.pictures),
        readback_bytes_per_frame: per_frame(|totals| totals.bytes_read),
        resources_made_per_frame: per_frame(|totals| totals.resources_made),
    })
}
