use std::num::NonZeroUsize;

use super::*;
use crate::scene::series::Series;

fn search(root: &str, earlier: Haul, numbers: Range<u64>, threads: usize) -> Haul {
    let soups = &Soups::Series(Series::new(root.into()));
    let (threads, progress) = (&Threads::new(NonZeroUsize::new(threads)), &Progress::default());
    Search { soups, rule: PlainRule::life(), threads, progress, keep: None }
        .run(earlier, numbers)
        .unwrap()
}

fn json(haul: &Haul) -> String {
    serde_json::to_string(haul).unwrap()
}

#[test]
fn the_first_soup_of_a_root_leaves_what_apgsearch_says() {
    let haul = search("one", Haul::default(), 0..1, 1);
    let counts: Vec<_> =
        haul.objects().iter().map(|it| (it.object.title(), it.seen.count)).collect();
    assert_eq!(counts, [("block", 4), ("blinker", 1), ("loaf", 1)]);
}

#[test]
fn neither_threads_nor_the_order_of_the_parts_make_a_difference() {
    let whole = search("threads", Haul::default(), 0..90, 1);
    assert_eq!((whole.soups(), whole.lifespans().len()), (90, haul::SAMPLES));
    assert_eq!(json(&whole), json(&search("threads", Haul::default(), 0..90, 3)));

    let mut parts = search("threads", Haul::default(), 70..90, 2);
    parts.add(search("threads", Haul::default(), 10..35, 2));
    assert_eq!((parts.gaps().pop(), parts.lacks(0..80)), (Some(35..70), vec![0..10, 35..70]));
    assert_eq!(parts.overlap(&whole), Some(10..35));
    let stored = serde_json::from_str(&json(&parts)).unwrap();
    assert_eq!(json(&search("threads", stored, 0..90, 3)), json(&whole));
}
