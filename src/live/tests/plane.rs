//! Tests that the window's commands work on the endless plane, at any distance from its origin.

use super::*;
use crate::universe::edit::symmetry::Motion;

fn opened(origin: Origin) -> Live {
    let live = start(cpu(), Board::empty(World::plane(Rule::life())), []);
    live.remote.open(Request::new(origin).board().unwrap().0, None).wait().unwrap();
    live
}

#[track_caller]
fn counted_at(live: &Live, generation: u64) -> Status {
    live.remote.send(Command::GoTo(generation.into()));
    status_when(live, |status| {
        status.generation == generation
            && status.counts.iter().any(|count| count.generation == generation)
    })
}

fn cells(pattern: &Pattern) -> Vec<Point> {
    pattern.cells().unwrap().into_iter().map(|(cell, _)| cell).collect()
}

/// The library's glider goes down and to the right, a cell every four generations.
fn gliders(corners: &[Point], generations: i64) -> Vec<Point> {
    let flown = Offset::new(generations / 4, generations / 4);
    let one = |&corner: &Point| cells(&on_plane("glider", corner + flown).pattern);
    let mut all: Vec<Point> = corners.iter().flat_map(one).collect();
    all.sort();
    all
}

#[test]
fn the_gosper_gun_meets_no_wall() {
    let live = opened(Origin::Pattern("gosper-glider-gun".into()));
    assert_eq!(counted_at(&live, 20_000).population, Some(3384.into()));
}

#[test]
fn the_acorn_keeps_its_gliders() {
    let live = opened(Origin::Pattern("acorn".into()));
    assert_eq!(counted_at(&live, 5206).population, Some(633.into()));
}

#[test]
#[cfg(target_os = "linux")]
fn gollys_breeder_meets_no_wall() {
    let golly =
        std::env::var_os("GOLLY_DIR").map_or("/usr/share/golly".into(), std::path::PathBuf::from);
    let path = golly.join("Patterns/Life/Breeders/breeder.lif");
    assert!(path.exists(), "this test needs Golly (on Debian: apt install golly)");
    assert_eq!(counted_at(&opened(Origin::File(path)), 20_000).population, Some(541_885.into()));
}

#[test]
fn drawing_undoing_and_going_back_work_at_any_distance() {
    let (home, other) = (Point::new(-3, 2), Point::new(-FAR + 500, FAR / 3));
    let live = start(cpu(), on_plane("glider", home), []);
    let after = |commands: Vec<Command>| {
        for command in commands {
            live.remote.send(command);
            board(&live);
        }
        cells(&board(&live).pattern)
    };
    let drawn = after(vec![Command::Edit(1, paste("glider", AWAY)), Command::GoTo(4000.into())]);
    assert_eq!(drawn, gliders(&[home, AWAY], 4000));
    let late = paste("glider", other + Offset::new(1000, 1000));
    let all = gliders(&[home, AWAY, other], 6000);
    assert_eq!(after(vec![Command::Edit(2, late), Command::GoTo(6000.into())]), all);
    assert_eq!(after(vec![Command::GoTo(40.into())]), gliders(&[home, AWAY], 40));
    assert_eq!(after(vec![Command::GoTo(6000.into())]), all);
    assert_eq!(after(vec![Command::Undo, Command::Undo]), drawn);
    assert_eq!(after(vec![Command::Redo, Command::Redo]), all);
    assert_eq!(after(Vec::from_iter((0..4).map(|_| Command::Undo))), gliders(&[home], 0));
    assert_eq!(live.take_events(), []);

    let selection = Rect::at(home, Size::new(3, 3));
    let carry = Edit::Move(selection, Motion::Shift(AWAY - home));
    assert_eq!(after(vec![Command::Edit(3, carry)]), gliders(&[AWAY], 0));
}

#[test]
fn a_distant_glider_is_followed_pictured_and_inspected() {
    let there = AWAY + Offset::new(500, 500);
    let cell = gliders(&[there], 0)[0];
    let commands = [
        Command::Edit(1, paste("block", Point::new(-FAR / 2, 0))),
        Command::Follow(Some(Rect::cell(AWAY).grown(5))),
        Command::Look(look_at(Rect::cell(there).grown(5))),
        Command::Inspect(Some(cell)),
    ];
    let live = start(cpu(), on_plane("glider", AWAY), commands);
    let status = counted_at(&live, 2000);
    assert_eq!(
        status.followed.map(Place::middle_of),
        Some(Place::centre_of(there + Offset::new(1, 1)))
    );
    assert_eq!(status.inspection, Some(Inspection { cell, state: 1, group: None }));
    assert_eq!(status.pictures[0].state(cell), Some(1));

    let extent = Rect { left: -FAR / 2, top: there.y, right: there.x + 3, bottom: 2 };
    assert_eq!(status.extent, Some(extent));
    let overview = status.overview.unwrap();
    for object in [cell, Point::new(-FAR / 2, 0)] {
        assert!(samples(&overview)[overview.look.blocks.index_of(object)][0] > 200);
    }
}

#[test]
fn a_board_that_cannot_go_on_pauses_whole_and_says_why() {
    let corner = Point::new(FAR - 100, 0);
    let live = start(cpu(), on_plane("glider", corner), [Command::Run(true)]);
    let event = until(|| live.take_events().pop());
    assert!(
        matches!(&event, Event::Failed(text) if text.contains("which is the limit")),
        "{event:?}"
    );
    let stuck = board(&live).header.generation;
    let status = status_when(&live, |status| {
        status.counts.last().is_some_and(|count| stuck == count.generation)
    });
    assert!(!status.running && stuck > 300);
    assert_eq!((status.population, status.extent.unwrap().right), (Some(5.into()), FAR + 1));
    live.remote.send(Command::GoTo(300.into()));
    assert_eq!(cells(&board(&live).pattern), gliders(&[corner], 300));
}

#[test]
fn following_ends_when_new_bounds_move_the_pattern() {
    let torus = Topology::Bounded { size: Size::new(16, 16), edges: Edges::Wrap };
    let commands =
        [Command::Follow(Some(Rect::cell(AWAY).grown(5))), Command::Edit(1, Edit::Topology(torus))];
    let live = start(cpu(), on_plane("glider", AWAY), commands);
    let status = status_when(&live, |status| status.world.topology == torus);
    assert_eq!((status.followed, status.extent, status.population), (None, None, Some(5.into())));
    let told = Event::Notice("Following has ended, as the board has other bounds.".into());
    assert_eq!(live.take_events(), [told]);
}
