mod camera;
mod drawing;
mod far;
mod pictures;
mod shading;
mod statement;
mod statement_from_afar;
mod themes;

use proptest::prelude::*;

use super::camera::Camera;
use super::look::Look;
use super::picture::Picture;
use super::picture_maker::{PictureMaker, Subject};
use super::place::Place;
use super::shading::Shading;
use super::tones::Colouring;
use crate::gpu::Gpu;
use crate::gpu::testing::gpu;
use crate::rule::Rule;
use crate::space::{
    Axis, Blocks, Edges, FAR, MAX_SIDE, Offset, Pattern, Point, Size, Topology, World,
};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const SIDE: u32 = 64;
const VIEW: [f64; 2] = [SIDE as f64; 2];

fn life(hex: bool, topology: Topology) -> World {
    World::new(if hex { Rule::hex_life() } else { Rule::life() }, topology)
}

fn torus(side: u32) -> Topology {
    Topology::Bounded { size: Size::new(side, side), edges: Edges::Wrap }
}

fn tube(along: Axis, across: u32) -> Topology {
    Topology::Tube { along, across, joined: false }
}

/// Near the origin, near the far corner of the largest bounded board, or near an end of the plane.
fn any_camera() -> impl Strategy<Value = Camera> {
    let anchor = || prop::sample::select(&[0, 0, MAX_SIDE as i64 - 50, FAR - 200, 100 - FAR][..]);
    ([anchor(), anchor()], [-9.0..99.0, -9.0..99.0], 0.0..7.0).prop_map(|([x, y], way, zoom)| {
        Camera { centre: Place::corner_of(Point::new(x, y)).moved(way), scale: 2_f64.powf(zoom) }
    })
}

fn gliders(world: &World, corners: &[Point]) -> Pattern {
    let cells = GLIDER.map(|(dx, dy)| Offset::new(dx, dy));
    let all = corners.iter().flat_map(|&corner| cells.map(|cell| (corner + cell, 1)));
    Pattern::from_cells(world.rule.kind(), all).unwrap()
}

fn look(blocks: Blocks) -> Look {
    Look { blocks, colouring: Colouring::Age, trails: true, ramp: None }
}

fn picture(world: &World, cells: &Pattern, look: Look) -> Picture {
    assert!(look.suits(world.topology), "{look:?}");
    PictureMaker::default().take(&subject(world, cells, 0), look).unwrap()
}

fn subject<'a>(world: &'a World, cells: &'a Pattern, generation: u64) -> Subject<'a> {
    Subject { cells, world, generation, resident: None }
}

fn shaded(shading: &mut Shading, picture: &Picture) -> Vec<[u8; 4]> {
    let tones = shading.tones(picture).unwrap().unwrap();
    gpu().read_texels(&tones, picture.look.blocks.size).unwrap()
}

/// A picture's samples, shaded as the first of its series.
pub fn samples(picture: &Picture) -> Vec<[u8; 4]> {
    shaded(&mut Shading::new(&gpu()), picture)
}
