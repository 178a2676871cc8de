//! Moves the camera: by wheel, touchpad, pinch and keys, and smoothly.

use egui::{Event, Key, MouseWheelUnit};

use crate::live::Status;
use crate::scene::scene::centring;
use crate::space::{Edges, Region, Size};
use crate::view::camera::{Camera, LARGEST_SCALE};

pub enum Framing {
    Board,
    /// The middle of the board, filling the view.
    Filled,
    Region(Region),
    Camera(Camera),
}

pub struct Navigator {
    pub camera: Camera,
    /// Whether the arrow keys pan; otherwise they belong to a widget.
    pub takes_arrows: bool,
    /// A framing that waits for the status of the board with this number.
    wanted: Option<(u64, Framing)>,
    /// Whether the whole board is to stay fitted as the view or the board changes shape.
    fitted: bool,
    /// The scale that a zoom is heading for, and the offset that it keeps still.
    zoom: Option<(f64, [f64; 2])>,
    /// Points still to pan by.
    pan: [f64; 2],
}

impl Default for Navigator {
    fn default() -> Self {
        Self {
            camera: Camera { centre: [0.0; 2], scale: 1.0 },
            takes_arrows: true,
            wanted: None,
            fitted: true,
            zoom: None,
            pan: [0.0; 2],
        }
    }
}

impl Navigator {
    pub fn frame(&mut self, board: u64, framing: Framing) {
        (self.wanted, self.zoom) = (Some((board, framing)), None);
    }

    pub fn zoom_by(&mut self, factor: f64, offset: [f64; 2]) {
        self.zoom = Some((self.zoom.map_or(self.camera.scale, |(goal, _)| goal) * factor, offset));
    }

    pub fn pan_by(&mut self, points: [f64; 2]) {
        self.pan = [self.pan[0] + points[0], self.pan[1] + points[1]];
    }

    pub fn centre_on(&mut self, centre: [f64; 2]) {
        (self.camera.centre, self.fitted) = (centre, false);
    }

    pub fn visit(&mut self, cell: [i64; 2]) {
        const CLOSE_BY: f64 = 16.0;
        self.centre_on(cell.map(|at| at as f64 + 0.5));
        self.zoom = Some((self.camera.scale.max(CLOSE_BY), [0.0; 2]));
    }

    pub fn board_resized(&mut self, old: Size, new: Size) {
        let shift = centring(old, new);
        self.camera.centre = [0, 1].map(|axis| self.camera.centre[axis] + shift[axis] as f64);
    }

    /// `pointer` is its offset from the middle of the view, if it is over the board.
    pub fn read_input(
        &mut self,
        input: &egui::InputState,
        pointer: Option<[f64; 2]>,
        size: [f64; 2],
    ) {
        for event in &input.events {
            match (event, pointer) {
                (
                    &Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. },
                    Some(offset),
                ) => match modifiers.command {
                    true => self.zoom_by((f64::from(delta.y) / 150.0).exp(), offset),
                    false => self.pan_by([-delta.x, -delta.y].map(f64::from)),
                },
                (&Event::MouseWheel { delta, .. }, Some(offset)) => {
                    self.zoom_by(1.3_f64.powf(delta.y.into()), offset);
                    self.pan_by([-40.0 * f64::from(delta.x), 0.0]);
                }
                (&Event::Zoom(factor), Some(offset)) => self.zoom_by(factor.into(), offset),
                (&Event::Key { key, pressed: true, modifiers, .. }, _) if self.takes_arrows => {
                    let stride = if modifiers.shift { 0.0 } else { size[0].min(size[1]) / 10.0 }
                        .max(self.camera.scale);
                    match key {
                        Key::ArrowLeft => self.pan_by([-stride, 0.0]),
                        Key::ArrowRight => self.pan_by([stride, 0.0]),
                        Key::ArrowUp => self.pan_by([0.0, -stride]),
                        Key::ArrowDown => self.pan_by([0.0, stride]),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        if let (Some(touch), Some(offset)) = (input.multi_touch(), pointer) {
            self.zoom_by(touch.zoom_delta.into(), offset);
            self.pan_by([-touch.translation_delta.x, -touch.translation_delta.y].map(f64::from));
        }
    }

    /// Moves the camera for a frame of `seconds`. Returns whether it has further to go.
    pub fn update(&mut self, status: &Status, size: [f64; 2], tiled: bool, seconds: f64) -> bool {
        let (world, lattice) = (&status.world, status.world.rule.lattice());
        let whole = Camera::fitting_board(world, size);
        let least = whole.scale / if tiled { 8.0 } else { 2.0 };
        if let Some((_, framing)) = self.wanted.take_if(|(board, _)| *board <= status.board) {
            self.fitted = false;
            match framing {
                Framing::Camera(camera) => self.camera = camera,
                Framing::Board => self.fitted = true,
                Framing::Filled => {
                    let [width, height] = lattice.to_plane(world.size.sides().map(f64::from));
                    let filling = (size[0] / width.max(1.0)).max(size[1] / height);
                    // A small board is better seen whole.
                    (self.camera, self.fitted) = (
                        Camera { scale: filling, ..whole },
                        filling > 1.0 || world.edges == Edges::Dish,
                    );
                }
                Framing::Region(region) => {
                    // A small pattern gets space to move in.
                    let close = Camera::fitting(region, lattice, size);
                    self.camera =
                        Camera { scale: (0.9 * close.scale).min(16_f64.max(whole.scale)), ..close };
                    self.fitted = self.camera.scale < whole.scale
                        || world.edges == Edges::Dish && self.camera.scale < 1.2 * whole.scale;
                }
            }
        }
        self.fitted &= self.zoom.is_none() && self.pan == [0.0; 2] && status.followed.is_none();
        if self.fitted {
            self.camera = whole;
        }

        let ease = 1.0 - (-seconds / 0.05).exp();
        self.camera.centre = self.camera.to_board(std::mem::take(&mut self.pan), lattice);
        if let Some((goal, offset)) = self.zoom.take() {
            let (goal, now) = (goal.clamp(least, LARGEST_SCALE), self.camera.scale);
            let arrived = (goal / now).ln().abs() < 0.01;
            self.camera = self.camera.zoomed(
                if arrived { goal } else { now * (goal / now).powf(ease) },
                offset,
                lattice,
            );
            self.zoom = (!arrived).then_some((goal, offset));
        }
        let mut chasing = false;
        if let Some(mut followed) = status.followed {
            if !tiled {
                followed =
                    [0, 1].map(|axis| followed[axis].rem_euclid(world.size.sides()[axis].into()));
            }
            let [dx, dy] = self.camera.to_offset(followed, lattice);
            chasing = dx.hypot(dy) > 0.5;
            // A slow pattern is trailed gently, and a fast one kept in view.
            let share = (ease / 4.0).max(1.0 - size[0].min(size[1]) / 16.0 / dx.hypot(dy));
            self.camera.centre = self.camera.to_board([dx * share, dy * share], lattice);
        }

        self.camera.scale = self.camera.scale.clamp(least, LARGEST_SCALE);
        if !tiled {
            self.camera.centre = [0, 1]
                .map(|axis| self.camera.centre[axis].clamp(0.0, world.size.sides()[axis].into()));
        }
        self.zoom.is_some() || chasing
    }
}
