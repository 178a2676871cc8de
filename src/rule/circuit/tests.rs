use super::arithmetic::{Sum, is_at_least, looked_up};
use super::*;

/// What a circuit of `next` makes of each of 256 states.
fn on_every_state(target: Target, next: impl for<'a> Fn(Block<'a>) -> Vec<Bit<'a>>) -> Vec<u8> {
    let sketch = Sketch::new(256, 1, target);
    let circuit = Circuit::new(&sketch, sketch.blocks().map(next));
    let row = |y: u64, plane: u64| (0..64).map(|x| ((64 * y + x) >> plane & 1) << x).sum();
    let planes: Vec<Vec<u64>> =
        (0..8).map(|plane| [0, 0, 1, 2, 3, 0].map(|y| row(y, plane)).to_vec()).collect();
    let next = circuit.run(&planes);
    let state =
        |n: usize| (0..8).map(|p| ((next[p][n / 64] >> (n % 64) & 1) << p) as u8).sum::<u8>();
    (0..256).map(state).collect()
}

#[test]
fn sums_comparisons_and_tables_give_their_values() {
    let mut rng = fastrand::Rng::with_seed(1);
    for target in [Target::TwoInputs, Target::ThreeInputs].repeat(10) {
        let (weights, constant) = ([rng.i64(-9..9), rng.i64(-9..9)], rng.i64(-300..300));
        let sums = on_every_state(target, |block| {
            let (mut sum, state) = (Sum::new(block.constant(false), 255), block.state(0));
            sum.add(&state[..4], weights[0]);
            sum.add(&state[4..], weights[1]);
            sum.add_constant(constant);
            sum.total()
        });
        let table: Vec<Option<bool>> =
            (0..rng.usize(1..=256)).map(|_| rng.bool().then(|| rng.bool())).collect();
        let answers = on_every_state(target, |block| {
            let mut planes = vec![block.constant(false); 8];
            planes[0] = is_at_least(&block.state(0), constant);
            planes[1] = looked_up(&block.state(0), &table);
            planes
        });
        for n in 0..256 {
            let (sum, answers) = (sums[n as usize], answers[n as usize]);
            assert_eq!(sum, (n % 16 * weights[0] + n / 16 * weights[1] + constant) as u8);
            assert_eq!(answers & 1 == 1, n >= constant);
            let entry = table.get(n as usize).copied().flatten();
            assert!(entry.is_none_or(|entry| entry == (answers & 2 != 0)));
        }
    }
}

#[test]
fn work_on_one_key_holds_up_no_other() {
    let memo: Memo<u8, u8> = Memo::keeping(8);
    let first = memo.get(1, || {
        assert_eq!(memo.peek(&1), None);
        std::thread::scope(|scope| *scope.spawn(|| memo.get(2, || 20)).join().unwrap() + 1)
    });
    assert_eq!((*first, *memo.get(1, || 0), *memo.get(2, || 0)), (21, 21, 20));
}
