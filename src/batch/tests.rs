//! Each way of stepping a batch, beside the reference on one board at a time.

use super::*;
use crate::engine::cpu::vector::Path;
use crate::progress::Progress;
use crate::space::EdgeChoice;

const RULES: [&str; 14] = [
    "B3/S23",
    "B36/S125",
    "B03/S23",
    "B3/S2-i34q",
    "B2/S34H",
    "B2/S345/C5",
    "B3/S23*2|B2/S",
    "LifeHistory",
    "WireWorld",
    "R3,C2,S10-20,B12-16",
    "B4/S345L",
    "ForestFireModel/growth=0.3",
    "Sandpile",
    "Entropy",
];

fn random_boards(arena: &Arena, count: usize, rng: &mut fastrand::Rng) -> Vec<u32> {
    let states = u32::from(arena.rule.states()).min(12);
    (0..count as u64 * arena.size.area()).map(|_| rng.u32(..states)).collect()
}

/// Each generation of each board, from a reference engine of its own.
fn expected(arena: &Arena, boards: &[u32], generations: u64) -> Vec<u32> {
    let mut frames = Vec::new();
    for board in boards.chunks(arena.size.area() as usize) {
        let mut engine = Backend::reference().engine(arena.clone()).unwrap();
        let mut cells = Cells::from_dense(arena.size, board).unwrap();
        arena.clip(&mut cells, 0, 0);
        engine.write(0, 0, &cells.with_planes(arena.rule.planes()).unwrap()).unwrap();
        for _ in 0..=generations {
            let cells = engine.read(arena.size.region()).unwrap();
            let cells = cells.states_of(arena.rule.kind()).unwrap();
            cells.each_row(|_, row| frames.extend(row.iter().map(|&state| state as u32)));
            while engine.advance(1, std::time::Duration::MAX).unwrap() == 0 {}
        }
    }
    frames
}

fn check(backend: &Backend, arena: &Arena, count: usize, generations: u64) {
    let boards = random_boards(arena, count, &mut fastrand::Rng::with_seed(arena.size.area()));
    let history = expected(arena, &boards, generations);
    let area = arena.size.area() as usize;
    let each = history.chunks(history.len() / count);
    let last: Vec<u32> = each.flat_map(|frames| &frames[frames.len() - area..]).copied().collect();
    for (keeps_history, expected) in [(true, history), (false, last)] {
        let course = Course { generations, keeps_history, progress: &Progress::default() };
        let rules = std::slice::from_ref(&arena.rule);
        let batch = Batch { size: arena.size, edges: arena.edges, rules, backend, course };
        let mut frames = vec![99; expected.len()];
        batch.run(&boards, &mut frames).unwrap();
        assert!(frames == expected, "{arena:?} on {}, history {keeps_history}", backend.name());
    }
}

fn arenas(sizes: &[[u32; 2]]) -> impl Iterator<Item = Arena> {
    use EdgeChoice::*;
    let edges = [Dead, Wrap, Dish, Klein].map(|choice| choice.edges().unwrap());
    let worlds = RULES.into_iter().flat_map(move |rule| edges.map(|edges| (rule, edges)));
    let arenas = worlds.flat_map(move |(rule, edges)| {
        let rule: Rule = rule.parse().unwrap();
        sizes.iter().map(move |&[w, h]| Arena { size: Size::new(w, h), rule: rule.clone(), edges })
    });
    arenas.filter(|arena| arena.check().is_ok())
}

#[test]
fn on_the_processor_each_board_is_as_if_it_were_alone() {
    let backend = Backend::cpu(Default::default());
    for arena in arenas(&[[1, 1], [3, 2], [13, 9], [32, 8], [130, 8]]) {
        check(&backend, &arena, 9, 20);
    }
}

#[test]
fn on_a_gpu_each_board_is_as_if_it_were_alone() {
    let backend = Backend::gpu(crate::gpu::testing::gpu(), Default::default());
    let chosen = ["B03/S23", "B3/S23*2|B2/S", "B4/S345L", "Sandpile", "Entropy"];
    let chosen = chosen.map(|rule| rule.parse::<Rule>().unwrap());
    for arena in arenas(&[[13, 9], [16, 8]]).filter(|arena| chosen.contains(&arena.rule)) {
        check(&backend, &arena, 3, 11);
    }
}

#[test]
fn lanes_take_the_common_boards_on_every_path() {
    for (path, edges) in Path::available().flat_map(|it| [(it, Edges::Dead), (it, Edges::Wrap)]) {
        for (rule, width, height) in [("B3/S23", 256, 256), ("WireWorld", 64, 31), ("B2/S", 5, 1)] {
            let arena =
                Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges };
            let start = random_boards(&arena, 1, &mut fastrand::Rng::with_seed(2));
            let expected = expected(&arena, &start, 18);
            let bytes: Vec<u8> = start.iter().map(|&state| state as u8).collect();
            let mut frames = vec![0; expected.len()];
            let member = Member { number: 0, start: &bytes, frames: &mut frames };
            let course =
                Course { generations: 18, keeps_history: true, progress: &Progress::default() };
            LaneStepper::on_path(&arena, 0, path).unwrap().step(&mut [member], course).unwrap();
            assert!(frames.into_iter().map(u32::from).eq(expected), "{arena:?}, {}", path.name());
        }
    }
}
