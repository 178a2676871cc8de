//! When the next frame may be drawn.

use std::time::{Duration, Instant};

use winit::window::Window;

use crate::gpu::Gpu;

/// A software driver draws with the cores that would be stepping.
const SOFTWARE_FRAME: Duration = Duration::from_millis(22);
/// This only guards against a display that has no refresh to set the pace.
const SHORTEST_FRAME: Duration = Duration::from_millis(3);

/// The time from one of the window's frames to the next, at best.
pub fn frame_time(window: &Window, gpu: &Gpu) -> Duration {
    let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
    let refresh =
        Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
    if gpu.is_software() { refresh.max(SOFTWARE_FRAME) } else { refresh }
}

pub struct Pace {
    pub frame_time: Duration,
    /// When the last frame was meant to begin, so that a late timer does not delay all that follow.
    tick: Instant,
}

impl Pace {
    pub fn new(frame_time: Duration) -> Self {
        Self { frame_time, tick: Instant::now() }
    }

    /// A frame that runs ahead of the display waits in the device's queue, and the board's work
    /// waits behind it. So while the two `share_time`, the clock sets the pace and not the display.
    pub fn next(&self, share_time: bool) -> Instant {
        self.tick + if share_time { self.frame_time } else { SHORTEST_FRAME }
    }

    /// Notes that a frame which was due at `next` begins.
    pub fn begin(&mut self, next: Instant) {
        let is_on_time = next.elapsed() < self.frame_time / 4;
        self.tick = if is_on_time { next } else { Instant::now() };
    }
}
