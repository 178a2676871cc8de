use serde_json::json;

use super::*;
use crate::rule::Lattice;
use crate::space::Rect;
use crate::testing::seeded;

const WINDOW: [f64; 2] = [1280.0, 720.0];

fn any_lattice() -> impl Strategy<Value = Lattice> {
    prop::sample::select(&[Lattice::Square, Lattice::Hex][..])
}

fn length([dx, dy]: [f64; 2]) -> f64 {
    dx.hypot(dy)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_point_hits_the_cell_with_the_nearest_centre(camera in any_camera(), lattice in any_lattice(), offset in [-900.0..900.0, -900.0..900.0]) {
        let cell = camera.cell_at(offset, lattice);
        let distance = |dx: i64, dy: i64| {
            let [cx, cy] = camera.offset_of(Place::centre_of(cell + Offset::new(dx, dy)), lattice);
            (cx - offset[0]).hypot(cy - offset[1])
        };
        for (dx, dy) in (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))) {
            prop_assert!(distance(0, 0) <= distance(dx, dy) + 1e-6);
        }
    }

    #[test]
    fn zooming_keeps_what_is_under_the_cursor(camera in any_camera(), lattice in any_lattice(), offset in [-900.0..900.0, -900.0..900.0], scale in 0.001..128.0) {
        let after = camera.zoomed(scale, offset, lattice).place_at(offset, lattice);
        prop_assert!(length(camera.place_at(offset, lattice).way_to(after)) < 1e-6);
    }

    #[test]
    fn a_camera_is_saved_exactly(camera in any_camera()) {
        let saved: Camera = serde_json::from_str(&serde_json::to_string(&camera).unwrap()).unwrap();
        prop_assert!(length(saved.centre.way_to(camera.centre)) < 1e-12);
        prop_assert!((saved.scale / camera.scale - 1.0).abs() < 1e-12);
    }
}

#[test]
fn a_point_of_panning_counts_at_the_end_of_the_plane() {
    let corner = Point::new(FAR - 1, -FAR);
    let mut camera = Camera { centre: Place::centre_of(corner), scale: 128.0 };
    for _ in 0..128 {
        camera = camera.panned([1.0, 3.0], Lattice::Square);
    }
    assert_eq!(camera.centre, Place::centre_of(corner + Offset::new(1, 3)));
    assert_eq!(
        camera.offset_of(Place::corners(Rect::cell(corner))[2], Lattice::Square),
        [-64.0, -320.0]
    );
}

#[test]
fn a_view_of_version_1_means_what_it_did() {
    let old = json!({"centre": [511.25, -3.5], "scale": 6.0});
    let camera: Camera = serde_json::from_value(old).unwrap();
    assert_eq!(camera.centre.anchor(), Point::new(511, -4));
    let new = json!({"anchor": [511, -4], "centre": [0.25, 0.5], "scale": 6.0});
    assert_eq!(serde_json::to_value(camera).unwrap(), new);
}

#[test]
fn no_saved_view_puts_a_board_out_of_reach() {
    for topology in [Topology::Plane, tube(Axis::Y, 9), torus(50)] {
        for (anchor, centre, scale) in [(i64::MIN, -1e300, 1e-300), (i64::MAX, 1e300, 1e300)] {
            let saved =
                json!({"anchor": [anchor, anchor], "centre": [centre, -centre], "scale": scale});
            let (camera, world) =
                (serde_json::from_value::<Camera>(saved).unwrap(), life(true, topology));
            assert!(look(camera.blocks(&world, WINDOW, 2.0, false, 32, 2048)).suits(topology));
            let visible = camera.kept_in_reach(&world, WINDOW, false).visible(WINDOW, Lattice::Hex);
            assert!(visible.intersection(topology.rect()).is_some());
        }
    }
}

#[test]
fn the_whole_plane_fits_in_the_view_and_in_a_picture() {
    for hex in [false, true] {
        let world = life(hex, Topology::Plane);
        let camera =
            Camera { scale: 0.0, ..Camera::default() }.kept_in_reach(&world, WINDOW, false);
        let outline = Place::corners(Rect::EVERYWHERE)
            .map(|corner| camera.offset_of(corner, world.rule.lattice()));
        assert!(outline.iter().all(|[x, y]| x.abs() < 640.0 && (50.0..360.0).contains(&y.abs())));
        let blocks = camera.blocks(&world, WINDOW, 1.0, false, 32, 2048);
        assert!(blocks.cells().holds(Rect::EVERYWHERE));
    }
}

#[test]
fn an_endless_board_is_fitted_by_its_pattern() {
    let plane = life(false, Topology::Plane);
    let empty = Camera::fitting_board(&plane, None, WINDOW);
    assert_eq!(empty, Camera { centre: Place::centre_of(Point::ORIGIN), scale: 16.0 });

    let extent = Rect::at(Point::new(FAR - 5000, 7), Size::new(4001, 30));
    let camera = Camera::fitting_board(&plane, Some(extent), WINDOW);
    let visible = camera.visible(WINDOW, Lattice::Square);
    assert!(visible.holds(extent) && visible.width() < 5000);

    let tube = life(false, tube(Axis::X, 9000));
    let visible =
        Camera::fitting_board(&tube, Some(extent), WINDOW).visible(WINDOW, Lattice::Square);
    assert!(visible.holds(extent.with_range(Axis::Y, 0..9000)));
}

#[test]
fn a_place_is_brought_round_joined_edges_only() {
    let topology = Topology::Tube { along: Axis::X, across: 10, joined: true };
    let place = |x, y| Place::centre_of(Point::new(x, y));
    assert_eq!(place(-55, -3).wrapped(topology), place(-55, 7));
    assert_eq!(place(4, 1).nearest_copy(place(900, 38), topology), place(4, 41));
}

#[test]
fn a_long_thin_board_is_pictured_within_a_textures_limit() {
    let world = life(false, Topology::Bounded { size: Size::new(5000, 50), edges: Edges::Wrap });
    let camera = Camera { centre: Place::corner_of(Point::new(2500, 25)), scale: 1.0 };
    let blocks = camera.blocks(&world, VIEW, 1.0, false, 0, 2048);
    assert!(blocks.size.width <= 2048 && blocks.cells().contains(Point::new(2500, 25)));
}
