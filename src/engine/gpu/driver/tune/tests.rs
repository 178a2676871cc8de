use std::fs;
use std::path::Path;

use wgpu::DeviceType;

use super::*;
use crate::engine::gpu::Options;
use crate::engine::gpu::driver::GpuDriver;
use crate::engine::gpu::driver::shape::Halo;
use crate::engine::{Backend, Engine};
use crate::gpu::testing::gpu;
use crate::rule::Rule;
use crate::space::{Arena, Edges, Soup, Source};

const BOARD: Size = Size::new(2048, 1024);

/// A shape that compiles in a moment, and that a cache may name.
fn quick(adapter: &wgpu::Adapter) -> Shape {
    let shapes = Lineup::full(adapter).variants();
    shapes.into_iter().min_by_key(|shape| (shape.halo != Halo::Overlap, shape.depth)).unwrap()
}

fn lineup(shapes: &[Shape]) -> Lineup {
    Lineup {
        kernels: shapes.iter().map(|&shape| vec![shape]).collect(),
        sides: [256, 512],
        rounds: 1,
    }
}

fn tuner(folder: &Path) -> Tuner {
    let lineup = |adapter: &wgpu::Adapter| lineup(&[quick(adapter)]);
    Tuner { lineup, ..Tuner::new(Some(folder.into()), Duration::ZERO) }
}

fn remembered(folder: &Path) -> Option<Shape> {
    tuner(folder).tuned(&gpu().adapter, BOARD)
}

#[test]
fn the_winner_is_kept_for_that_adapter_driver_and_version_alone() {
    let (folder, adapter) = (tempfile::tempdir().unwrap(), gpu().adapter);
    assert_eq!(remembered(folder.path()), None);
    tuner(folder.path()).ensure(&adapter).unwrap();
    assert_eq!(remembered(folder.path()), Some(quick(&adapter)));

    let (cache, info) = (tuner(folder.path()).cache, adapter.get_info());
    assert!(cache::key(&info).contains(env!("CARGO_PKG_VERSION")));
    let renamed = wgpu::AdapterInfo { name: "another".into(), ..info.clone() };
    let updated = wgpu::AdapterInfo { driver_info: "newer".into(), ..info.clone() };
    for key in [renamed, updated].iter().map(cache::key) {
        // Not even if the names of the files should clash.
        fs::copy(cache.path(&cache::key(&info)).unwrap(), cache.path(&key).unwrap()).unwrap();
        assert_eq!(cache.load(&key, &[quick(&adapter)]), None);
    }
}

#[test]
fn a_corrupt_cache_is_ignored_and_replaced() {
    let (folder, adapter) = (tempfile::tempdir().unwrap(), gpu().adapter);
    let (cache, key) = (tuner(folder.path()).cache, cache::key(&adapter.get_info()));
    cache.save(&key, [quick(&adapter); 2]).unwrap();
    let path = cache.path(&key).unwrap();
    let sound = fs::read_to_string(&path).unwrap();
    let unknown_shape = sound.replace("overlap 4", "overlap 999");
    let spoiled: [&[u8]; 5] =
        [b"", &[0xff; 99], b"[1]", &sound.as_bytes()[..sound.len() / 2], unknown_shape.as_bytes()];
    for bytes in spoiled {
        fs::write(&path, bytes).unwrap();
        assert_eq!(remembered(folder.path()), None);
    }
    tuner(folder.path()).ensure(&adapter).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), sound);
}

#[test]
fn a_cache_that_cannot_be_written_loses_only_the_memory() {
    let (folder, adapter) = (tempfile::tempdir().unwrap(), gpu().adapter);
    // Permissions do not bind root, but nobody can make a folder in a file, or a file of a folder.
    let (in_a_file, taken) = (folder.path().join("file/agar"), folder.path().join("taken"));
    fs::write(folder.path().join("file"), "").unwrap();
    fs::create_dir_all(tuner(&taken).cache.path(&cache::key(&adapter.get_info())).unwrap())
        .unwrap();
    let read_only = folder.path().join("read-only");
    fs::create_dir(&read_only).unwrap();
    let mut permissions = fs::metadata(&read_only).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&read_only, permissions).unwrap();
    for place in [&in_a_file, &taken, &read_only] {
        let tuner = tuner(place);
        tuner.ensure(&adapter).unwrap();
        assert_eq!(tuner.tuned(&adapter, BOARD), Some(quick(&adapter)));
    }
    assert_eq!([remembered(&in_a_file), remembered(&taken)], [None, None]);
}

#[test]
fn a_reader_among_writers_sees_one_whole_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, shapes) =
        (&tuner(folder.path()).cache, &Shape::candidates(DeviceType::DiscreteGpu));
    cache.save("key", [shapes[0]; 2]).unwrap();
    std::thread::scope(|scope| {
        let write = |&shape| {
            scope.spawn(move || (0..10).for_each(|_| cache.save("key", [shape; 2]).unwrap()))
        };
        let writers: Vec<_> = shapes[..4].iter().map(write).collect();
        while writers.iter().any(|writer| !writer.is_finished()) {
            let [medium, large] = cache.load("key", shapes).unwrap();
            assert_eq!(medium, large);
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_shape_that_is_wrong_or_refused_never_wins() {
    let adapter = gpu().adapter;
    let sound = quick(&adapter);
    // The halo is used up after 16 generations, and no device has so large a workgroup.
    let (wrong, refused) =
        (Shape { depth: 24, unroll: 2, ..sound }, Shape { workgroup: 1 << 15, ..sound });
    let table = lineup(&[wrong, refused, sound]).run(&adapter, &|trial| trial()).unwrap();
    assert_eq!(table.rows[0].outcome, Outcome::Wrong);
    assert!(matches!(table.rows[1].outcome, Outcome::Refused(_)));
    assert_eq!(table.winners().unwrap(), [sound; 2]);
    assert!(TrialTable { rows: table.rows[..2].to_vec(), ..table }.winners().is_err());
}

#[test]
fn each_board_takes_the_fastest_shape_at_its_size() {
    let (folder, adapter) = (tempfile::tempdir().unwrap(), gpu().adapter);
    let shapes = Lineup::full(&adapter).variants();
    let rates = [[1.0, 9.0], [5.0, 2.0], [3.0, 3.0]].map(Outcome::Timed);
    let rows = shapes.iter().zip(rates).map(|(&shape, outcome)| Row { shape, outcome }).collect();
    tuner(folder.path())
        .adopt(&adapter, TrialTable { sides: [1, 2], rows }.winners().unwrap())
        .unwrap();
    let tuned =
        [64, 4096, 65_536].map(|side| tuner(folder.path()).tuned(&adapter, Size::new(side, side)));
    assert_eq!(tuned, [None, Some(shapes[1]), Some(shapes[0])]);
}

#[test]
fn a_running_board_takes_up_what_the_background_finds() {
    let folder = tempfile::tempdir().unwrap();
    let arena = Arena { size: BOARD, rule: Rule::life(), edges: Edges::Wrap };
    let mut judge = Backend::reference().engine(arena.clone()).unwrap();
    judge.fill_with_soup(Soup::new(0.5, 1)).unwrap();
    judge.advance(4, Duration::MAX).unwrap();
    for is_idle in [true, false] {
        let tuner: &Tuner = Box::leak(Box::new(tuner(folder.path())));
        if is_idle {
            tuner.stay_idle();
        }
        let options = Options { tuner: Some(tuner), ..Options::default() };
        let mut life = GpuDriver::new(gpu(), options, arena.clone()).unwrap();
        life.fill_with_soup(Soup::new(0.5, 1)).unwrap();
        life.advance(2, Duration::MAX).unwrap();
        while tuner.is_running() {
            std::thread::sleep(Duration::from_millis(10));
        }
        life.advance(2, Duration::MAX).unwrap();
        assert_eq!(life.programs.shape_for_life == quick(&gpu().adapter), !is_idle);
        assert_eq!(remembered(folder.path()).is_some(), !is_idle);
        assert!(life.read(BOARD.region()).unwrap() == judge.read(BOARD.region()).unwrap());
    }
}

#[test]
fn the_user_hears_of_a_wrong_kernel_and_with_no_right_one_the_device_has_failed() {
    fn wrong(adapter: &wgpu::Adapter) -> Shape {
        Shape { depth: 24, unroll: 2, ..quick(adapter) }
    }
    let (folder, adapter) = (tempfile::tempdir().unwrap(), gpu().adapter);
    let busy = Gpu::open(&adapter).unwrap();
    let one = |adapter: &wgpu::Adapter| lineup(&[wrong(adapter), quick(adapter)]);
    Tuner { lineup: one, ..tuner(folder.path()) }.tune_beside(busy.clone()).unwrap();
    assert!(busy.notice.take().unwrap().ends_with(&wrong(&adapter).name()));
    assert!(busy.check().is_ok() && tuner(folder.path()).speed(&adapter).unwrap() > 0.0);

    let all = |adapter: &wgpu::Adapter| lineup(&[wrong(adapter)]);
    Tuner { lineup: all, ..tuner(folder.path()) }.tune_beside(busy.clone()).unwrap();
    assert!(busy.is_untrusted() && busy.check().unwrap_err().to_string().contains("wrong cells"));
    let later =
        Options { tuner: Some(Box::leak(Box::new(tuner(folder.path())))), ..Options::default() };
    let arena = Arena { size: BOARD, rule: Rule::life(), edges: Edges::Wrap };
    let refusal = Backend::gpu(gpu(), later).engine(arena).err().unwrap();
    assert!(refusal.to_string().contains("gives wrong cells for Life ("), "{refusal}");
}
