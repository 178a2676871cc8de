//! Lets the camera, whose places have 64 bits, go anywhere on the plane and to any distance.
//!
//! The window sees the board through a [`Lens`]. Before the camera comes to the end of its range,
//! it gets another lens, and the place and the scale at which the view is the same through that.

use crate::space::{Axis, BigPoint, BigRect, Lens};
use crate::view::camera::Camera;
use crate::view::place::Place;

/// Through any lens but the closest, a point on the screen is 2ⁿ of its cells for such an n.
const HALVINGS: std::ops::Range<f64> = 20.0..44.0;
/// The camera stays this near to a lens's origin.
const FURTHEST: u64 = 1 << 59;

#[derive(Default)]
pub struct Reach {
    pub lens: Lens,
    /// The way on from the camera's place that is too small to show through the lens. With it,
    /// zooming out and in again comes back to the same cell.
    rest: BigPoint,
}

/// The scale of the lens for a view in which a point is 2^`halvings` cells.
fn scale_for(halvings: f64) -> u32 {
    if halvings < HALVINGS.end {
        0
    } else {
        (halvings - HALVINGS.start - 4.0) as u32 / Lens::STEP * Lens::STEP
    }
}

impl Reach {
    pub fn through(lens: Lens) -> Self {
        Self { lens, rest: BigPoint::ORIGIN }
    }

    /// With the lens through which all of `rect` can be shown.
    pub fn showing(rect: &BigRect) -> Self {
        /// A view has about 2 to this power points a side.
        const VIEW: f64 = 9.0;
        let bits = Axis::BOTH.map(|axis: Axis| rect.side(axis).bits());
        Self::through(Lens::towards(&rect.middle(), scale_for(bits[0].max(bits[1]) as f64 - VIEW)))
    }

    /// The n for which a point on the screen is 2ⁿ of the board's cells.
    pub fn halvings(&self, camera: Camera) -> f64 {
        f64::from(self.lens.scale) - camera.scale.log2()
    }

    fn centre(&self, camera: Camera) -> BigPoint {
        &self.lens.cell(camera.centre.anchor()) + &self.rest
    }

    /// The camera that gives the same view through `other`.
    pub fn camera_through(&self, other: &Lens, camera: Camera) -> Camera {
        if *other == self.lens {
            return camera;
        }
        let centre =
            Place::corner_of(other.point(&self.centre(camera))).moved(camera.centre.fraction());
        Camera {
            centre,
            scale: camera.scale * (f64::from(other.scale) - f64::from(self.lens.scale)).exp2(),
        }
    }

    /// Changes the lens and the `camera` together.
    pub fn change_to(&mut self, lens: Lens, camera: &mut Camera) {
        let centre = self.centre(*camera);
        *camera = self.camera_through(&lens, *camera);
        let rest = &centre - &lens.cell(camera.centre.anchor());
        // A camera that has been brought in from beyond the lens's reach has lost its place.
        self.rest = if rest.bits() <= lens.scale { rest } else { BigPoint::ORIGIN };
        self.lens = lens;
    }

    /// Changes the lens, if the `camera` is near the end of its range.
    pub fn follow(&mut self, camera: &mut Camera) {
        let (halvings, anchor) = (-camera.scale.log2(), camera.centre.anchor());
        let is_in_range =
            halvings < HALVINGS.end && (self.lens.scale == 0 || halvings >= HALVINGS.start);
        if !is_in_range || anchor.x.unsigned_abs().max(anchor.y.unsigned_abs()) > FURTHEST {
            let lens = Lens::towards(&self.centre(*camera), scale_for(self.halvings(*camera)));
            self.change_to(lens, camera);
        }
    }
}
