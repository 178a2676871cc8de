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

#[derive(Clone, Debug)]
enum Event {
    Step(u64),
    /// A few dispatches, which may leave a pass or a watch half done.
    Interrupt(u32),
    Edit(u64),
    /// Writes back what a patch was before the last step, which no comparison of textures can see.
    Undo,
    SetGeneration(u64),
    SetRule(&'static str),
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => (1..30_u64).prop_map(Event::Step),
        2 => (1..6_u32).prop_map(Event::Interrupt),
        3 => any::<u64>().prop_map(Event::Edit),
        2 => Just(Event::Undo),
        1 => (0..99_u64).prop_map(Event::SetGeneration),
        1 => pick(CALM).prop_map(Event::SetRule),
    ]
}

/// The fast engine and its judge.
struct Pair {
    fast: Life,
    judge: Box<dyn Engine>,
}

impl Pair {
    fn new(world: &World, options: Options) -> Self {
        let fast = Life::new(gpu(), options, world.clone()).unwrap();
        Self { fast, judge: Backend::reference().engine(world.clone()).unwrap() }
    }

    fn both(&mut self, act: impl Fn(&mut dyn Engine)) {
        act(&mut self.fast);
        act(self.judge.as_mut());
    }

    /// Writes a patch of soup, most often across a border of tiles or at an edge of the board.
    fn sprinkle(&mut self, seed: u64) -> Region {
        let (world, mut rng) = (self.judge.world().clone(), fastrand::Rng::with_seed(seed));
        let [x, y] = world.size.sides().map(|side| {
            match rng.u8(..4) {
                0 => rng.u32(..side - 9),
                1 => (rng.u32(..side) / 128 * 128).saturating_sub(rng.u32(..24)),
                2 => side - 9 - rng.u32(..4),
                _ => rng.u32(..4),
            }
            .min(side - 9)
        });
        let patch = World { size: Size::new(9, 9), edges: Edges::Dead, ..world.clone() };
        let cells = world.adopt(random_cells(&patch, seed), x, y).unwrap();
        self.both(|engine| engine.write(x, y, &cells).unwrap());
        Region::new(x, y, 9, 9)
    }

    fn assert_same(&self) {
        let whole = self.judge.world().size.region();
        assert!(self.fast.read(whole).unwrap() == self.judge.read(whole).unwrap());
    }

    /// The share of the board that the next pass steps.
    fn awake_share(&mut self) -> f64 {
        loop {
            match self.fast.next_job(u64::MAX).unwrap() {
                (Job::Step(kernel, bands), band) => {
                    let cells: u64 = bands.iter().map(|band| band.cells).sum();
                    self.fast.unfinished = Some((Job::Step(kernel, bands), band));
                    return cells as f64 / self.judge.world().size.area() as f64;
                }
                watch => {
                    let mut recorder = Recorder::new(&self.fast.store);
                    self.fast.record(&mut recorder, watch, &mut Load::default());
                    recorder.run(&self.fast.store).unwrap();
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn sleep_changes_no_result(
        size in (pick(&[513, 640, 768, 775]), pick(&[129, 160, 275])), rule in pick(CALM), edges in edges(),
        shape in shape(&[2, 3, 4, 8]), limits in limits(), seed: u64, events in prop::collection::vec(event(), 12..20),
    ) {
        let world = World { size: Size::new(size.0, size.1), rule: rule.parse().unwrap(), edges };
        let shape = Shape { rows: 256, dispatch_updates: shape.dispatch_updates.max(20_000), ..shape };
        let mut pair = Pair::new(&world, Options { shape: Some(shape), limits: Some(limits), ..Options::default() });
        let mut patch = pair.sprinkle(seed);
        let mut earlier = pair.judge.read(patch).unwrap();
        for event in events {
            match event {
                Event::Step(generations) => {
                    pair.both(|engine| step(engine, generations / shape.depth as u64 * shape.depth as u64));
                    earlier = pair.judge.read(patch).unwrap();
                    pair.both(|engine| step(engine, if generations % 3 == 0 { 1 } else { shape.depth.into() }));
                    pair.assert_same();
                }
                Event::Interrupt(dispatches) => for _ in 0..dispatches {
                    let done = pair.fast.advance(64, Duration::ZERO).unwrap();
                    step(pair.judge.as_mut(), done);
                },
                Event::Edit(seed) => {
                    patch = pair.sprinkle(seed);
                    earlier = pair.judge.read(patch).unwrap();
                }
                Event::Undo => pair.both(|engine| engine.write(patch.x, patch.y, &earlier).unwrap()),
                Event::SetGeneration(generation) => pair.both(|engine| engine.set_generation(generation)),
                Event::SetRule(rule) => {
                    let rule: Rule = rule.parse().unwrap();
                    if (rule.states(), rule.lattice()) == (world.rule.states(), world.rule.lattice()) {
                        pair.both(|engine| engine.set_world(World { rule: rule.clone(), ..world.clone() }));
                    }
                }
            }
        }
        pair.both(|engine| step(engine, 24));
        pair.assert_same();
    }
}

fn fine_options(depth: u32, reach: u32) -> Options {
    let grain = Grain { rows: 8, reach, watch_updates: 0 };
    let shape = Shape { depth, grain, ..Shape::untuned(DeviceType::Cpu, Size::new(9, 9)) };
    Options { shape: Some(shape), ..Options::default() }
}

fn draw(pair: &mut Pair, [x, y]: [u32; 2], rows: &str) {
    let mut cells = Cells::new(Size::new(4, 4), 1).unwrap();
    for (y, row) in (0..).zip(rows.split(' ')) {
        row.match_indices('o').for_each(|(x, _)| cells.set(x as u32, y, 1));
    }
    pair.both(|engine| engine.write(x, y, &cells).unwrap());
}

#[test]
fn blocks_and_blinkers_sleep_until_a_glider_comes() {
    // Under the second rule the empty board strobes, and under the third the kernels take turns.
    for rule in ["B3/S23", "B01245678/S0145678|B56/S5", "B3/S23*6|B3/S238*6"] {
        let world =
            World { size: Size::new(520, 131), rule: rule.parse().unwrap(), edges: Edges::Wrap };
        let mut pair = Pair::new(&world, fine_options(4, 8));
        for y in (8..120).step_by(12) {
            draw(&mut pair, [126, y], "oo oo");
            draw(&mut pair, [10, y], "... ooo");
        }
        pair.both(|engine| step(engine, 24));
        assert_eq!(pair.awake_share(), 0.0, "{rule}");
        // It crosses the corner of the torus, and runs into a blinker.
        draw(&mut pair, [512, 125], ".o ..o ooo");
        pair.both(|engine| step(engine, 24));
        assert!((0.001..0.3).contains(&pair.awake_share()), "{rule}");
        pair.both(|engine| step(engine, 101));
        pair.assert_same();
    }
}

#[test]
fn what_moves_at_the_speed_of_light_never_outruns_its_lease() {
    for (x, y, ship) in
        [(130, 60, "o..o .oo"), (130, 60, ".oo o..o"), (8, 60, "o .o .o o"), (500, 60, ".o o o .o")]
    {
        let world =
            World { size: Size::new(515, 129), rule: "B2/S".parse().unwrap(), edges: Edges::Wrap };
        let mut pair = Pair::new(&world, fine_options(4, 12));
        draw(&mut pair, [x, y], ship);
        pair.both(|engine| step(engine, 140));
        assert_eq!(pair.fast.population().unwrap(), 4);
        assert!(pair.awake_share() < 0.3);
        pair.assert_same();
    }
}

#[test]
fn an_edit_that_undoes_a_pass_is_not_taken_for_stillness() {
    let world = World { size: Size::new(512, 128), rule: Rule::life(), edges: Edges::Dead };
    for passes in 1..6 {
        let mut pair = Pair::new(&world, fine_options(4, 8));
        draw(&mut pair, [200, 50], ".o ..o ooo");
        pair.both(|engine| step(engine, 4 * passes - 4));
        let earlier = pair.judge.read(Region::new(190, 40, 30, 30)).unwrap();
        pair.both(|engine| {
            step(engine, 4);
            engine.write(190, 40, &earlier).unwrap();
            step(engine, 16);
        });
        pair.assert_same();
    }
}

#[test]
fn a_soup_that_dies_down_falls_asleep_and_with_sleep_off_does_not() {
    let world =
        World { size: Size::new(512, 128), rule: "B/S012345".parse().unwrap(), edges: Edges::Dead };
    for (sleep, share) in [(true, 0.0), (false, 1.0)] {
        let mut pair = Pair::new(&world, Options { sleep, ..fine_options(4, 8) });
        pair.both(|engine| {
            step(engine, 16);
            engine.fill_with_soup(Soup { density: 0.5, seed: 1 }).unwrap();
            step(engine, 40);
        });
        assert_eq!(pair.awake_share(), share);
        pair.assert_same();
    }
}

#[test]
fn an_edit_far_from_the_lease_wakes_at_once() {
    let world = World { size: Size::new(512, 128), rule: Rule::life(), edges: Edges::Dead };
    for passes in 1..6 {
        let mut pair = Pair::new(&world, fine_options(4, 12));
        draw(&mut pair, [50, 10], ".o ..o ooo");
        pair.both(|engine| step(engine, 4 * passes));
        draw(&mut pair, [400, 100], ".o ..o ooo");
        pair.both(|engine| step(engine, 16));
        pair.assert_same();
    }
}

#[test]
fn one_kernel_follows_what_another_has_moved() {
    let world = World { size: Size::new(512, 256), rule: Rule::life(), edges: Edges::Dead };
    let mut pair = Pair::new(&world, fine_options(4, 8));
    draw(&mut pair, [50, 10], ".o ..o ooo");
    for generations in [1, 1, 160, 1, 1, 8] {
        pair.both(|engine| step(engine, generations));
        pair.assert_same();
    }
}
