//! Moves the camera: by wheel, touchpad, pinch and keys, and smoothly.

use egui::{Event, MouseWheelUnit};

use super::flight::Flight;
use super::reach::Reach;
use crate::live::Status;
use crate::rule::Lattice;
use crate::space::{Axis, BigPoint, BigRect, Lens, Rect, Topology, World};
use crate::view::camera::{self, Camera, LARGEST_SCALE};
use crate::view::place::Place;

/// A small pattern is shown at this scale, so that it has space to move in.
const CLOSE_BY: f64 = 16.0;

pub enum Framing {
    /// All of a board that has bounds, and the middle of an endless one.
    Board,
    /// The middle of the board, filling the view.
    Filled,
    /// The middle of the board, near enough to tell its cells apart.
    CloseUp,
    Pattern(BigRect),
    /// The pattern, again and again as it grows, until the user moves the view.
    Growing,
    Camera(Camera, Lens),
}

pub struct Navigator {
    pub camera: Camera,
    pub reach: Reach,
    /// Whether the pattern is to stay fitted as it grows.
    keeps_fitting: bool,
    /// A framing that waits for the status of the board with this number.
    wanted: Option<(u64, Framing)>,
    /// Whether the whole board is to stay fitted as the view or the board changes shape.
    fitted: bool,
    /// The scale that a zoom is heading for, and the offset that it keeps still.
    zoom: Option<(f64, [f64; 2])>,
    /// Points still to pan by.
    pan: [f64; 2],
    flight: Option<Flight>,
}

impl Default for Navigator {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            reach: Reach::default(),
            keeps_fitting: false,
            wanted: None,
            fitted: true,
            zoom: None,
            pan: [0.0; 2],
            flight: None,
        }
    }
}

impl Navigator {
    pub fn frame(&mut self, board: u64, framing: Framing) {
        self.wanted = Some((board, framing));
        self.zoom = None;
        self.flight = None;
    }

    /// Takes this `camera`, at true places, once the `board` with this number is on show.
    pub fn set_camera(&mut self, board: u64, camera: Camera) {
        self.frame(board, Framing::Camera(camera, Lens::default()));
    }

    /// The camera that has been set, or else the present one.
    pub fn coming_camera(&self) -> Camera {
        match &self.wanted {
            Some((_, Framing::Camera(camera, _))) => *camera,
            _ => self.camera,
        }
    }

    pub fn view(&self) -> (Camera, Lens) {
        (self.camera, self.reach.lens.clone())
    }

    /// Frames `pattern`, or the board if there is none.
    pub fn fit_pattern(&mut self, board: u64, pattern: Option<BigRect>) {
        self.frame(board, pattern.map_or(Framing::Board, Framing::Pattern));
    }

    pub fn zoom_by(&mut self, factor: f64, offset: [f64; 2]) {
        self.zoom = Some((self.zoom.map_or(self.camera.scale, |(goal, _)| goal) * factor, offset));
    }

    pub fn pan_by(&mut self, points: [f64; 2]) {
        self.pan = [self.pan[0] + points[0], self.pan[1] + points[1]];
    }

    pub fn centre_on(&mut self, centre: Place) {
        self.camera.centre = centre;
        self.flight = None;
        self.keeps_fitting = false;
        self.fitted = false;
    }

    pub fn visit(&mut self, cell: &BigPoint, status: &Status) {
        let was_far = self.reach.lens.scale > 0;
        let can_go_far = status.backend.may_hash(&status.world);
        self.reach =
            Reach::through(if can_go_far { Lens::towards(cell, 0) } else { Lens::default() });
        self.centre_on(Place::centre_of(self.reach.lens.point(cell)));
        if was_far {
            self.camera.scale = CLOSE_BY;
        }
        self.zoom = Some((self.camera.scale.max(CLOSE_BY), [0.0; 2]));
    }

    /// Flies to `place`, and shows it with room round it in a view of `size`.
    pub fn fly_to(&mut self, place: Rect, lattice: Lattice, size: [f64; 2]) {
        self.reach.change_to(Lens::default(), &mut self.camera);
        self.keeps_fitting = false;
        let scale = (Camera::fitting(place, lattice, size).scale / 2.0).min(CLOSE_BY);
        let goal = Camera { centre: Place::middle_of(place), scale };
        self.flight = Some(Flight::new(self.camera, goal));
        self.zoom = None;
        self.fitted = false;
    }

    /// Frames `pattern` with room to grow, if it has left a view of `size` or is lost in it.
    pub fn keep_in_view(&mut self, pattern: Rect, world: &World, size: [f64; 2]) {
        let lattice = world.rule.lattice();
        let close = Camera::fitting(pattern, lattice, size);
        let scale = (0.7 * close.scale).min(CLOSE_BY).max(Camera::least_scale(world, size, false));
        let is_seen =
            self.camera.visible(size, lattice).holds(pattern) && close.scale >= self.camera.scale;
        if !is_seen || scale > 2.0 * self.camera.scale {
            self.centre_on(close.centre);
            self.zoom = Some((scale, [0.0; 2]));
        }
    }

    /// Stays with the cells, which keep their place about the middle.
    pub fn topology_changed(&mut self, old: Topology, new: Topology) {
        self.camera.centre = self.camera.centre + (new.middle() - old.middle());
    }

    /// `pointer` is its offset from the middle of the view, if it is over the board.
    pub fn read_input(&mut self, input: &egui::InputState, pointer: Option<[f64; 2]>) {
        for event in &input.events {
            match (event, pointer) {
                (
                    &Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. },
                    Some(offset),
                ) => {
                    if modifiers.command {
                        self.zoom_by((f64::from(delta.y) / 150.0).exp(), offset);
                    } else {
                        self.pan_by([-delta.x, -delta.y].map(f64::from));
                    }
                }
                (&Event::MouseWheel { delta, .. }, Some(offset)) => {
                    self.zoom_by(1.3_f64.powf(delta.y.into()), offset);
                    self.pan_by([-40.0 * f64::from(delta.x), 0.0]);
                }
                (&Event::Zoom(factor), Some(offset)) => self.zoom_by(factor.into(), offset),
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
        let world = &status.world;
        let lattice = world.rule.lattice();
        if let Some((_, framing)) = self.wanted.take_if(|(board, _)| *board == status.board) {
            self.keeps_fitting = matches!(framing, Framing::Growing);
            self.take_up(framing, status, size);
        }
        self.keeps_fitting &=
            self.zoom.is_none() && self.pan == [0.0; 2] && status.followed.is_none();
        if let Some(bounds) =
            status.bounds.clone().filter(|_| self.keeps_fitting && self.wanted.is_none())
        {
            self.take_up(Framing::Pattern(bounds), status, size);
        }
        let can_go_far = status.backend.may_hash(world);
        if !can_go_far && !self.reach.lens.is_plain() {
            self.reach.change_to(Lens::default(), &mut self.camera);
        }
        // An endless board's fit would shift under the pen with every cell that is drawn.
        self.fitted &= !world.topology.is_endless();
        self.fitted &= self.zoom.is_none() && self.pan == [0.0; 2] && status.followed.is_none();
        if self.fitted {
            self.camera = Camera::fitting_board(world, None, size);
        }

        // Panning or zooming takes the camera out of its flight.
        let flight = self.flight.take().filter(|_| self.zoom.is_none() && self.pan == [0.0; 2]);
        if let Some(mut flight) = flight {
            self.camera = flight.advance(seconds, size[0].min(size[1]));
            self.flight = (!flight.has_landed()).then_some(flight);
        }
        let ease = 1.0 - (-seconds / 0.05).exp();
        self.camera = self.camera.panned(std::mem::take(&mut self.pan), lattice);
        if let Some((goal, offset)) = self.zoom.take() {
            let goal = goal.max(Camera::least_scale(world, size, tiled)).min(LARGEST_SCALE);
            let goal = goal.max(self.least_scale(status));
            let now = self.camera.scale;
            let has_arrived = (goal / now).ln().abs() < 0.01;
            let scale = if has_arrived { goal } else { now * (goal / now).powf(ease) };
            self.camera = self.camera.zoomed(scale, offset, lattice);
            self.zoom = (!has_arrived).then_some((goal, offset));
        }
        let mut is_chasing = false;
        if let Some(followed) = status.followed {
            let (camera, distance) = self.camera.trailing(followed, world, size, tiled, ease / 4.0);
            (self.camera, is_chasing) = (camera, distance > 0.5);
        }
        self.camera = self.camera.kept_in_reach(world, size, tiled);
        if can_go_far && self.flight.is_none() {
            let before = self.camera.scale;
            self.reach.follow(&mut self.camera);
            self.zoom = self.zoom.map(|(goal, offset)| (goal * self.camera.scale / before, offset));
        }
        self.zoom.is_some() || self.flight.is_some() || is_chasing
    }

    /// How far any lens lets the view zoom out: well past the pattern, however large that is.
    fn least_scale(&self, status: &Status) -> f64 {
        const HALVINGS: u64 = 128;
        let bits = |bounds: &BigRect| bounds.side(Axis::X).max(bounds.side(Axis::Y)).bits();
        let halvings = status.bounds.as_ref().map_or(0, bits).max(HALVINGS) as f64;
        (f64::from(self.reach.lens.scale) - halvings).exp2().min(self.camera.scale)
    }

    fn take_up(&mut self, framing: Framing, status: &Status, size: [f64; 2]) {
        let world: &World = &status.world;
        self.reach = match &framing {
            Framing::Pattern(bounds) if status.backend.may_hash(world) => Reach::showing(bounds),
            Framing::Camera(_, lens) => Reach::through(lens.clone()),
            _ => Reach::default(),
        };
        let lattice = world.rule.lattice();
        let whole = Camera::fitting_board(world, None, size);
        let is_dish = camera::dish(world).is_some();
        match (framing, world.topology.size()) {
            (Framing::Camera(camera, _), _) => {
                self.camera = camera;
                self.fitted = false;
            }
            (Framing::CloseUp, _) => {
                self.camera = Camera { scale: whole.scale.max(6.0), ..whole };
                self.fitted = false;
            }
            (Framing::Board | Framing::Growing, _) | (Framing::Filled, None) => {
                self.camera = whole;
                self.fitted = true;
            }
            (Framing::Filled, Some(board)) => {
                let [width, height] = lattice.to_plane(board.sides().map(f64::from));
                let scale = (size[0] / width.max(1.0)).max(size[1] / height);
                self.camera = Camera { scale, ..whole };
                // A small board is better seen whole.
                self.fitted = scale > 1.0 || is_dish;
            }
            (Framing::Pattern(bounds), _) => {
                let extent: Rect = self.reach.lens.rect(&bounds);
                let close = Camera::fitting(extent, lattice, size);
                let scale = (0.9 * close.scale).min(CLOSE_BY.max(whole.scale));
                self.camera = Camera { scale, ..close };
                self.fitted = scale < whole.scale || is_dish && scale < 1.2 * whole.scale;
            }
        }
    }
}
