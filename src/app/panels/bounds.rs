//! The board's edges, and its size where it has one.

use egui::{Button, DragValue, Ui};

use super::context::Context;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{choice, named};
use crate::space::{Axis, B0Reading, EdgeChoice, Edges, MAX_SIDE, Size, Topology};
use crate::universe::edit::Edit;
use crate::view::look::can_tile;

/// What new boards with bounds get until the user has seen or chosen another size.
const USUAL_SIZE: Size = Size::new(1024, 1024);

pub struct BoundsForm {
    /// The board's topology, as last seen.
    seen: Topology,
    size: Size,
    /// The edges that an endless board is about to get, once the user has settled on `size`.
    proposed: Option<Edges>,
    /// Whether a new empty board has bounds. Choosing edges or a size sets it.
    pub bounds_new_boards: bool,
}

impl BoundsForm {
    pub fn new(topology: Topology) -> Self {
        let mut form = Self {
            seen: Topology::Plane,
            size: USUAL_SIZE,
            proposed: None,
            bounds_new_boards: false,
        };
        form.follow(topology);
        form
    }

    pub fn follow(&mut self, topology: Topology) {
        let before = std::mem::replace(&mut self.seen, topology);
        if before != topology {
            self.proposed = None;
        }
        for (axis, side) in [(Axis::X, &mut self.size.width), (Axis::Y, &mut self.size.height)] {
            if topology.side(axis) != before.side(axis) {
                *side = topology.side(axis).unwrap_or(*side);
            }
        }
    }

    pub fn propose(&mut self, size: Size, edges: Edges) {
        if self.seen.is_endless() {
            self.size = size;
            self.proposed = Some(edges);
        }
    }

    /// The size and the edges of a new board that has bounds.
    pub fn bounds(&self) -> (Size, Edges) {
        (self.size, self.proposed.or(self.seen.rim()).unwrap_or_default())
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let mut edges = self.proposed.map_or(self.seen.edges(), EdgeChoice::from);
        let options = [
            (EdgeChoice::Plane, "Plane"),
            (EdgeChoice::Dead, "Dead"),
            (EdgeChoice::Wrap, "Wrap"),
            (EdgeChoice::Dish, "Dish"),
        ];
        let row = ui.horizontal(|ui: &mut Ui| {
            ui.label("Edges");
            choice(ui, &mut edges, &options)
        });
        let twists = [
            (EdgeChoice::Klein, "Klein bottle"),
            (EdgeChoice::Cross, "Cross-surface"),
            (EdgeChoice::Sphere, "Sphere"),
        ];
        if row.inner | choice(ui, &mut edges, &twists) {
            self.choose(cx, edges.edges());
        }
        if let Some((twist, size)) = self.seen.twist().zip(self.seen.size()) {
            style::hint(ui, format!("The edges are joined as in Golly's :{}.", twist.suffix(size)));
        }
        match (self.proposed, self.seen) {
            (Some(edges), _) => self.proposal(ui, cx, edges),
            (None, Topology::Plane) => {
                style::hint(ui, "The plane is endless: nothing ever meets an edge.");
            }
            (None, Topology::Tube { along, .. }) => {
                self.resizer(ui, cx);
                let way = along.pick("from left to right", "from top to bottom");
                style::hint(ui, format!("A tube, which is endless {way}."));
                if ui.button("Give it ends…").clicked() {
                    cx.intents.push(Intent::ProposeBounds(self.bounds().1));
                }
            }
            (None, Topology::Bounded { .. }) => {
                self.resizer(ui, cx);
                self.usual_sizes(ui);
                let is_applied = self.seen.size() == Some(self.size);
                style::hint(
                    ui,
                    if is_applied {
                        String::new()
                    } else {
                        format!("The board stays {} until you resize it.", self.seen)
                    },
                );
            }
        }
        b0_choice(ui, cx);
        if can_tile(self.seen) {
            cx.button(ui, Action::Tiled);
        }
    }

    /// `None` is the plane.
    fn choose(&mut self, cx: &mut Context<'_>, edges: Option<Edges>) {
        let Some(edges) = edges else {
            if self.proposed.take().is_none() || self.seen.edges() != EdgeChoice::Plane {
                self.change_to(cx, Topology::Plane);
            }
            return;
        };
        let [width, height] = Axis::BOTH.map(|axis: Axis| self.seen.side(axis));
        let in_place = Topology::from_sides(width, height, edges);
        if self.proposed.is_some() {
            self.proposed = Some(edges);
        } else if in_place.edges() == edges.into() {
            self.change_to(cx, in_place);
        } else {
            cx.intents.push(Intent::ProposeBounds(edges));
        }
    }

    fn change_to(&mut self, cx: &mut Context<'_>, topology: Topology) {
        self.bounds_new_boards = !topology.is_endless();
        cx.intents.push(Intent::edit(Edit::Topology(topology)));
    }

    fn proposal(&mut self, ui: &mut Ui, cx: &mut Context<'_>, edges: Edges) {
        let bounded = ui.horizontal(|ui: &mut Ui| {
            let [width, height] = self.sides(ui, [true; 2]);
            ui.button("Set bounds").clicked().then(|| Topology::from_sides(width, height, edges))
        });
        self.usual_sizes(ui);
        style::hint(ui, "The board stays endless until you set its bounds.");
        if let Some(topology) = bounded.inner {
            self.change_to(cx, topology);
        }
    }

    fn resizer(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.horizontal(|ui: &mut Ui| {
            let is_bounded = Axis::BOTH.map(|axis: Axis| self.seen.side(axis).is_some());
            let [width, height] = self.sides(ui, is_bounded);
            let wanted = Topology::from_sides(width, height, self.bounds().1);
            let resize = ui.add_enabled(wanted != self.seen, Button::new("Resize"));
            if resize.on_hover_text("Keeps the cells about the centre").clicked() {
                self.change_to(cx, wanted);
            }
        });
    }

    /// A field for each side that `is_bounded`, and what is in them.
    fn sides(&mut self, ui: &mut Ui, is_bounded: [bool; 2]) -> [Option<u32>; 2] {
        const FIELD: [f32; 2] = [66.0, 22.0];
        ui.label("Size");
        let mut field = |side: &mut u32, name: &str, is_bounded: bool| {
            if !is_bounded {
                ui.add_sized(FIELD, egui::Label::new("endless"));
                return None;
            }
            let drag = DragValue::new(side).range(1..=MAX_SIDE).speed(4.0);
            named(ui.add_sized(FIELD, drag), name).on_hover_text(name);
            Some(*side)
        };
        [
            field(&mut self.size.width, "Width", is_bounded[0]),
            field(&mut self.size.height, "Height", is_bounded[1]),
        ]
    }

    fn usual_sizes(&mut self, ui: &mut Ui) {
        let sides = [
            (256, "256²"),
            (1024, "1024²"),
            (4096, "4096²"),
            (16_384, "16384²"),
            (65_536, "65536²"),
        ];
        // Only the size that the board has is lit. A click fills in the fields.
        let mut lit = self.seen.size();
        if choice(ui, &mut lit, &sides.map(|(side, label)| (Some(Size::new(side, side)), label))) {
            self.size = lit.unwrap_or(self.size);
        }
    }
}

/// Offers both readings of `B0`, where the board can have either.
fn b0_choice(ui: &mut Ui, cx: &mut Context<'_>) {
    let world = &cx.status.world;
    if world.topology.is_endless() || !world.has_background() {
        return;
    }
    let mut reading = world.b0();
    let options = [(B0Reading::Background, "Background"), (B0Reading::Literal, "Literal")];
    let row = ui.horizontal(|ui: &mut Ui| {
        ui.label("B0");
        choice(ui, &mut reading, &options)
    });
    if row.inner {
        cx.intents.push(Intent::edit(Edit::B0(reading)));
    }
    let meaning = match reading {
        B0Reading::Background => {
            "The cells are those that differ from the background, as in Golly."
        }
        B0Reading::Literal => "The cells are the live ones, and empty space comes alive.",
    };
    style::hint(ui, meaning);
}
