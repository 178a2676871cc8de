//! What is to be drawn in one rectangle of the target, and the numbers that tell the shader so.
//!
//! The shader has only `f32`, so all that it gets is measured from the middle of the view or from
//! the picture's first sample, and is small wherever it matters.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::camera::{self, Camera};
use super::look::block_numbers;
use super::picture::Picture;
use super::place::Place;
use super::theme::{Rgb, Theme, along, mix};
use super::tones::{Colouring, shows_densities, shows_legend};
use crate::rule::Lattice;
use crate::rule::icons::Icons;
use crate::space::{Axis, Size, World};

/// A board that is thinner than a sample is drawn this many pixels thick, or it would vanish.
const THINNEST: f64 = 3.0;
/// An endless board's overview is shown while a sample of it is at most this many pixels. Any
/// closer, a glider far out of view would be a blot that fills the screen.
const LARGEST_OVERVIEW_SAMPLE: f64 = 16.0;

#[derive(Clone)]
pub struct Layer {
    pub picture: Arc<Picture>,
    /// The picture before it, if no frame has shown that. Ages and trails take it in.
    pub skipped: Option<Arc<Picture>>,
    /// Shown where `picture` does not reach. Beyond both lies empty ground.
    pub overview: Option<Arc<Picture>>,
    pub world: World,
    pub camera: Camera,
    /// Left, top, width and height, in pixels.
    pub rectangle: [f32; 4],
    pub pixels_per_point: f32,
    pub theme: Theme,
    /// Only for a board that [can tile](super::look::can_tile).
    pub tiled: bool,
    pub grid: bool,
    pub icons: bool,
    /// From 0, where cells have their last colour, to 1.
    pub blend: f32,
    /// A map shows the highest tone under each pixel, so that it loses no speck however small it is.
    pub is_map: bool,
}

/// The twin of `View` in `shaders/view/draw.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct View {
    pub centre_pixel: [f32; 2],
    pub centre_sample: [f32; 2],
    pub centre_fraction: [f32; 2],
    pub samples_per_pixel: [f32; 2],
    pub board_start: [f32; 2],
    pub board_end: [f32; 2],
    pub period: [f32; 2],
    pub seam: [f32; 2],
    pub samples: [f32; 2],
    pub to_dish: [f32; 2],
    pub texel: [f32; 2],
    pub map_reach: [f32; 2],
    pub outside: [f32; 4],
    pub ground: [f32; 4],
    pub ink: [f32; 4],
    pub grid: [f32; 4],
    pub live: [f32; 4],
    pub accent: [f32; 4],
    pub among_ten: [f32; 2],
    pub tenth_line: f32,
    pub icon_side: f32,
    pub dish_radius: f32,
    pub scale: f32,
    pub blend: f32,
    pub is_lowest: u32,
}

/// The names of the shader's constants, and a value for each.
pub const SWITCHES: [&str; 13] = [
    "FAR",
    "MAP",
    "FILLS",
    "SMOOTH",
    "STATES",
    "ICONS",
    "DETAILED",
    "GROUPS",
    "HEX",
    "TRIANGLES",
    "DISH",
    "TILED",
    "SRGB",
];
pub type Variant = [bool; SWITCHES.len()];

fn with_alpha([r, g, b]: Rgb, alpha: f32) -> [f32; 4] {
    let [r, g, b] = [r, g, b].map(|channel: u8| f32::from(channel) / 255.0);
    [r, g, b, alpha]
}

impl Layer {
    /// One picture in the default theme and a `rectangle` of pixels, with nothing added.
    pub fn plain(picture: Arc<Picture>, camera: Camera, rectangle: [f32; 4]) -> Self {
        Self {
            world: World::new(picture.rule.clone(), picture.topology),
            picture,
            skipped: None,
            overview: None,
            camera,
            rectangle,
            pixels_per_point: 1.0,
            theme: Theme::default(),
            tiled: false,
            grid: false,
            icons: false,
            blend: 1.0,
            is_map: false,
        }
    }

    /// The camera, with pixels for its points.
    fn in_pixels(&self) -> Camera {
        Camera { scale: self.camera.scale * f64::from(self.pixels_per_point), ..self.camera }
    }

    fn pixels_per_sample(&self, picture: &Picture) -> f64 {
        self.in_pixels().scale * (1_u64 << picture.look.blocks.level) as f64
    }

    /// The pictures to draw, from the lowest up.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        let is_of_use = |overview: &&Arc<Picture>| {
            let is_a_blot = self.world.topology.is_endless()
                && overview.look.blocks.level > 0
                && self.pixels_per_sample(overview) > LARGEST_OVERVIEW_SAMPLE;
            !is_a_blot && !self.is_covered()
        };
        self.overview.iter().filter(is_of_use).chain([&self.picture])
    }

    /// Whether the picture fills the board's part of the view.
    fn is_covered(&self) -> bool {
        let [.., width, height] = self.rectangle.map(f64::from);
        let needed =
            self.in_pixels().blocks(&self.world, [width, height], 1.0, self.tiled, 0, u32::MAX);
        let pictured = self.picture.look.blocks;
        let board = block_numbers(self.world.topology.rect(), pictured.level);
        let reaches = |axis: Axis| {
            let (start, length) = (pictured.first[axis], u64::from(pictured.size.side(axis)));
            let mut skipped = needed.first[axis] - start;
            if self.tiled {
                skipped = skipped.rem_euclid(board.side(axis) as i64);
            }
            let end = skipped + i64::from(needed.size.side(axis));
            length == board.side(axis) || skipped >= 0 && end as u64 <= length
        };
        needed.level == pictured.level && Axis::BOTH.into_iter().all(reaches)
    }

    /// Whether no pixel is near an edge of the picture or of the board, which the shader then need not look for.
    fn is_filled_by(&self, picture: &Picture) -> bool {
        let ([.., width, height], blocks) = (self.rectangle.map(f64::from), picture.look.blocks);
        let seen = self.in_pixels().visible([width + 2.0, height + 2.0], self.world.rule.lattice());
        let needed = block_numbers(seen, blocks.level).grown(1);
        let board = block_numbers(self.world.topology.rect(), blocks.level);
        !self.tiled && blocks.numbers().holds(needed) && board.holds(needed)
    }

    /// Lines fade in as cells grow from 4 to 10 pixels.
    fn line_strength(&self) -> f32 {
        ((self.in_pixels().scale as f32 - 4.0) / 6.0).clamp(0.0, 1.0)
    }

    fn grid_strength(&self) -> f32 {
        if self.grid { self.line_strength() } else { 0.0 }
    }

    /// The icons of the size that suits the cells, if those are large enough for any.
    pub(super) fn icons_for<'a>(&self, picture: &'a Picture) -> Option<&'a Icons> {
        const SMALLEST_CELL: f64 = 7.0;
        let (Picture { look, rule, .. }, scale) = (picture, self.in_pixels().scale);
        let is_suited = look.blocks.level == 0 && rule.lattice() != Lattice::Triangle;
        let shows =
            self.icons && is_suited && scale >= SMALLEST_CELL && shows_legend(look.colouring, rule);
        let sizes = &rule.legend().filter(|_| shows)?.icons;
        sizes.iter().find(|icons: &&Icons| 1.25 * icons.side as f64 >= scale).or(sizes.last())
    }

    /// The usual colour of a live cell, and how far densities have gone from their share of that
    /// to the ramp. So the picture is as bright just past a pixel a cell as just before.
    fn live(&self, picture: &Picture) -> [f32; 4] {
        let strength = (-self.in_pixels().scale.log2() / 2.0).clamp(0.0, 1.0) as f32;
        match picture.look.colouring {
            Colouring::Heat => [1.0; 4],
            Colouring::Plain => with_alpha(self.theme.live(), strength),
            _ => with_alpha(along(&self.theme.gradient, 0.4), strength),
        }
    }

    pub(super) fn variant(&self, picture: &Picture, target_is_srgb: bool) -> Variant {
        let (far, kind) = (picture.look.blocks.level > 0, picture.rule.kind());
        // Densities can be mixed, and shades cannot.
        let has_states = far && shows_legend(picture.look.colouring, &picture.rule);
        let has_densities = far && shows_densities(picture.look.colouring, &picture.rule);
        let groups = !far && kind.has_groups() && self.line_strength() > 0.0;
        let detailed = !far && (self.blend < 1.0 || self.grid_strength() > 0.0 || groups);
        [
            far,
            self.is_map,
            self.is_filled_by(picture),
            has_densities,
            has_states,
            self.icons_for(picture).is_some(),
            detailed,
            groups,
            self.world.rule.lattice() == Lattice::Hex,
            self.world.rule.lattice() == Lattice::Triangle,
            camera::dish(&self.world).is_some(),
            self.tiled,
            target_is_srgb,
        ]
    }

    /// `texture` is the size of the one that holds the picture's tones.
    pub(super) fn view(&self, picture: &Picture, texture: Size, is_lowest: bool) -> View {
        let [left, top, width, height] = self.rectangle;
        let camera = self.in_pixels();
        let ink = [if self.theme.is_light() { 0 } else { 255 }; 3];
        let mut view = View {
            centre_pixel: [left + width / 2.0, top + height / 2.0],
            outside: with_alpha(self.theme.outside, 1.0),
            ground: with_alpha(self.theme.ground(&picture.rule), 1.0),
            ink: with_alpha(ink, self.line_strength()),
            grid: with_alpha(mix(self.theme.background, ink, 0.09), self.grid_strength()),
            live: self.live(picture),
            accent: with_alpha(self.theme.accent(), 1.0),
            tenth_line: 0.14,
            icon_side: self.icons_for(picture).map_or(0.0, |icons: &Icons| icons.side as f32),
            scale: camera.scale as f32,
            blend: self.blend,
            is_lowest: is_lowest.into(),
            texel: texture.sides().map(|side: u32| (side as f32).recip()),
            ..View::default()
        };
        if let Some((centre, radius)) = camera::dish(&self.world) {
            let offset = camera.offset_of(centre, self.world.rule.lattice());
            view.to_dish = offset.map(|pixels: f64| pixels as f32);
            view.dish_radius = (radius * camera.scale) as f32;
        }
        for axis in Axis::BOTH {
            self.lay_out(&mut view, picture, axis);
        }
        // What lies on an endless board is mostly specks, which get two pixels.
        let pixels: f32 = if self.world.topology.is_endless() { 1.0 } else { 0.25 };
        view.map_reach = view.samples_per_pixel.map(|samples: f32| pixels * samples);
        view
    }

    /// Fills in where the picture and the board's edges lie on one axis.
    fn lay_out(&self, view: &mut View, picture: &Picture, axis: Axis) {
        let index = axis.pick(0, 1);
        let (camera, topology, blocks) =
            (self.in_pixels(), self.world.topology, picture.look.blocks);
        let block = 1_i64 << blocks.level;
        let pictured = blocks.cells();
        let centre = if self.tiled {
            camera.centre.nearest_copy(Place::middle_of(pictured), topology)
        } else {
            camera.centre
        };
        view.among_ten[index] = centre.anchor()[axis].rem_euclid(10) as f32;
        let from_first = centre.anchor()[axis] - pictured.corner()[axis];
        let within = from_first.rem_euclid(block) as f64 + centre.fraction()[index];
        view.centre_sample[index] = from_first.div_euclid(block) as f32;
        view.centre_fraction[index] = (within / block as f64) as f32;
        view.samples_per_pixel[index] = self.pixels_per_sample(picture).recip() as f32;
        view.samples[index] = blocks.size.side(axis) as f32;
        view.board_start[index] = f32::MIN;
        view.board_end[index] = f32::MAX;

        let Some(side) = topology.side(axis).map(f64::from) else { return };
        if self.tiled {
            view.period[index] = (side / block as f64) as f32;
            view.seam[index] = (side / block as f64 - blocks.first[axis] as f64) as f32;
            return;
        }
        let middle = centre.way_to(Place::middle_of(topology.rect()))[index] * camera.scale;
        let mut thickness = side * camera.scale;
        if blocks.level > 0 && side <= block as f64 {
            thickness = thickness.max(THINNEST);
            view.centre_sample[index] = 0.0;
            view.centre_fraction[index] = 0.5;
            view.samples_per_pixel[index] = 0.0;
        }
        view.board_start[index] = (middle - thickness / 2.0) as f32;
        view.board_end[index] = (middle + thickness / 2.0) as f32;
    }
}
