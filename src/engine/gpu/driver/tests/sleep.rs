//! Boards that are mostly settled, against the reference.

use super::*;

/// Rules under which a patch of soup stays small for a while: it settles, blinks, flies, ages,
/// strobes, or lies on a background that is alive.
const CALM: &[&str] = &[
    "B3/S23",
    "B2/S34H",
    "B3/S23/C4",
    "B2/S",
    "B3/S23|B36/S23",
    "B3/S23*5|B3/S2*1|B3/S238*9",
    "B0123478/S34678",
    "B0123478/S01234678",
    "B017/S1",
    "B3/S23*6|B012345678/S",
];

/// The share of the board that the next pass steps.
fn awake_share(rivals: &mut Rivals<GpuDriver>) -> f64 {
    let engine = &mut rivals.engines[0];
    loop {
        match engine.next_job(u64::MAX).unwrap() {
            (BandedJob::Step(kernel, bands), band) => {
                let cells: u64 = bands.iter().map(|band| band.cells).sum();
                engine.unfinished = Some((BandedJob::Step(kernel, bands), band));
                return cells as f64 / engine.arena().size.area() as f64;
            }
            watch => {
                let mut recorder = Recorder::new(engine.store.gpu.commands("board passes"));
                engine.record(&mut recorder, watch, &mut Load::default());
                recorder.run(&engine.store).unwrap();
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn sleep_changes_no_result(
        size in (pick(&[513, 640, 768, 775]), pick(&[129, 160, 275])), rule in pick(CALM), edges in edges(),
        shape in shape(&[2, 3, 4, 8]), limits in limits(), seed: u64, events in 12..20_usize,
    ) {
        let arena = Arena { size: Size::new(size.0, size.1), rule: rule.parse().unwrap(), edges };
        let shape = Shape { rows: 256, dispatch_updates: shape.dispatch_updates.max(20_000), ..shape };
        let options = Options { shape: Some(shape), limits: Some(limits), ..Options::default() };
        let mut rivals = on_gpu(&arena, options, seed);
        let is_alike =
            |rule: &Rule| (rule.kind(), rule.lattice()) == (arena.rule.kind(), arena.rule.lattice());
        let rules: Vec<Rule> = CALM.iter().map(|rule| rule.parse().unwrap()).filter(is_alike).collect();
        // Sleep goes by whole passes, so most steps are made of those.
        let depth = u64::from(shape.depth);
        let strides = &[1, depth, depth, 2 * depth, 16 / depth * depth, 24, 24 + depth];
        Script { events, strides, rules: &rules, edges: &[edges], is_calm: true }.run(&mut rivals);
        rivals.step_in_slices(24);
        rivals.agree_on_cells();
    }
}

fn fine_options(depth: u32, reach: u32) -> Options {
    // Where there is room, a pass is made while each report is on its way.
    let lead = if reach >= 3 * depth { depth } else { 0 };
    let grain = Grain { rows: 8, lease: reach, lead, watch_updates: 0 };
    let shape = Shape { depth, grain, ..Shape::untuned(DeviceType::Cpu, Size::new(9, 9)) };
    Options { shape: Some(shape), ..Options::default() }
}

#[test]
fn blocks_and_blinkers_sleep_until_a_glider_comes() {
    // Under the second rule the empty board strobes, and under the third the kernels take turns.
    for rule in ["B3/S23", "B01245678/S0145678|B56/S5", "B3/S23*6|B3/S238*6"] {
        let arena =
            Arena { size: Size::new(520, 131), rule: rule.parse().unwrap(), edges: Edges::Wrap };
        let mut rivals = on_gpu(&arena, fine_options(4, 8), 1);
        for y in (8..120).step_by(12) {
            rivals.write(126, y, &drawn("oo oo"));
            rivals.write(10, y, &drawn("... ooo"));
        }
        rivals.step_in_slices(24);
        assert_eq!(awake_share(&mut rivals), 0.0, "{rule}");
        // It crosses the corner of the torus, and runs into a blinker.
        rivals.write(512, 125, &drawn(".o ..o ooo"));
        rivals.step_in_slices(24);
        assert!((0.001..0.3).contains(&awake_share(&mut rivals)), "{rule}");
        rivals.step_in_slices(101);
        rivals.agree_on_cells();
    }
}

#[test]
fn what_moves_at_the_speed_of_light_never_outruns_its_lease() {
    for (x, y, ship) in
        [(130, 60, "o..o .oo"), (130, 60, ".oo o..o"), (8, 60, "o .o .o o"), (500, 60, ".o o o .o")]
    {
        let arena =
            Arena { size: Size::new(515, 129), rule: "B2/S".parse().unwrap(), edges: Edges::Wrap };
        let mut rivals = on_gpu(&arena, fine_options(4, 12), 1);
        rivals.write(x, y, &drawn(ship));
        rivals.step_in_slices(140);
        assert_eq!(rivals.engines[0].population().unwrap(), 4);
        assert!(awake_share(&mut rivals) < 0.3);
        rivals.agree_on_cells();
    }
}

#[test]
fn an_edit_that_undoes_a_pass_is_not_taken_for_stillness() {
    let arena = Arena { size: Size::new(512, 128), rule: Rule::life(), edges: Edges::Dead };
    for (passes, reach) in (1..6).flat_map(|passes| [(passes, 8), (passes, 12)]) {
        let mut rivals = on_gpu(&arena, fine_options(4, reach), 1);
        rivals.write(200, 50, &drawn(".o ..o ooo"));
        rivals.step_in_slices(4 * passes - 4);
        let earlier = rivals.reference.read(Region::new(190, 40, 30, 30)).unwrap();
        rivals.step_in_slices(4);
        rivals.write(190, 40, &earlier);
        rivals.step_in_slices(16);
        rivals.agree_on_cells();
    }
}

#[test]
fn a_soup_that_dies_down_falls_asleep_and_with_sleep_off_does_not() {
    let arena =
        Arena { size: Size::new(512, 128), rule: "B/S012345".parse().unwrap(), edges: Edges::Dead };
    for (sleep, share) in [(true, 0.0), (false, 1.0)] {
        let mut rivals = on_gpu(&arena, Options { sleep, ..fine_options(4, 8) }, 1);
        rivals.step_in_slices(16);
        rivals.each(|engine| engine.fill_with_soup(Soup::new(0.5, 1)).unwrap());
        rivals.step_in_slices(40);
        assert_eq!(awake_share(&mut rivals), share);
        rivals.agree_on_cells();
    }
}

#[test]
fn an_edit_far_from_the_lease_wakes_at_once() {
    let arena = Arena { size: Size::new(512, 128), rule: Rule::life(), edges: Edges::Dead };
    for passes in 1..6 {
        let mut rivals = on_gpu(&arena, fine_options(4, 12), 1);
        rivals.write(50, 10, &drawn(".o ..o ooo"));
        rivals.step_in_slices(4 * passes);
        rivals.write(400, 100, &drawn(".o ..o ooo"));
        rivals.step_in_slices(16);
        rivals.agree_on_cells();
    }
}

#[test]
fn one_kernel_follows_what_another_has_moved() {
    let arena = Arena { size: Size::new(512, 256), rule: Rule::life(), edges: Edges::Dead };
    for reach in [8, 12] {
        let mut rivals = on_gpu(&arena, fine_options(4, reach), 1);
        rivals.write(50, 10, &drawn(".o ..o ooo"));
        for generations in [1, 1, 160, 1, 1, 8] {
            rivals.step_in_slices(generations);
            rivals.agree_on_cells();
        }
    }
}

#[test]
fn the_device_has_a_pass_to_make_while_a_report_is_on_its_way() {
    let arena = Arena { size: Size::new(512, 128), rule: Rule::life(), edges: Edges::Dead };
    let mut rivals = on_gpu(&arena, fine_options(4, 12), 1);
    rivals.write(50, 10, &drawn(".o ..o ooo"));
    let mut passes_ahead = 0;
    for _ in 0..10 {
        rivals.step_in_slices(4);
        passes_ahead += u32::from(rivals.engines[0].report.is_some());
    }
    assert_eq!(passes_ahead, 5);
    rivals.agree_on_cells();
}
