//! The camera's way from one place to another: it rises, crosses over, and comes down.

use crate::view::camera::Camera;

const SECONDS: f64 = 0.6;

pub struct Flight {
    from: Camera,
    to: Camera,
    /// The share of its time that has passed.
    time: f64,
}

impl Flight {
    pub fn new(from: Camera, to: Camera) -> Self {
        Self { from, to, time: 0.0 }
    }

    pub fn has_landed(&self) -> bool {
        self.time >= 1.0
    }

    /// The camera after so many more `seconds`, for a view that is `side` points across.
    pub fn advance(&mut self, seconds: f64, side: f64) -> Camera {
        self.time += seconds / SECONDS;
        if self.has_landed() {
            return self.to;
        }
        let ease = |share: f64| share * share * (3.0 - 2.0 * share);
        let left = 1.0 - ease(ease(self.time));
        let back = self.to.centre.way_to(self.from.centre);
        // In cells a point. Half way, it is high enough to see both ends.
        let straight = left / self.from.scale + (1.0 - left) / self.to.scale;
        let needed = 4.0 * left * (1.0 - left) * back[0].hypot(back[1]) / side;
        let centre = self.to.centre.moved(back.map(|cells: f64| cells * left));
        Camera { centre, scale: 1.0 / straight.max(needed) }
    }
}
