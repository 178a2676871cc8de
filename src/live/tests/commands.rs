use super::*;

#[test]
fn going_back_ends_what_cannot_go_back_and_says_so() {
    let follow = Command::Follow(Some(rect(0, 0, 32, 32)));
    let commands = [
        Command::Compare(Some(Rival::Flip(Point::new(3, 3)))),
        follow,
        Command::Step,
        Command::Step,
        Command::StepBack,
    ];
    let live = start(Backend::reference(), pattern("glider", 32, Edges::Dead), commands);
    status_when(&live, |status| {
        status.generation == 1
            && status.timeline.reached == 2
            && status.comparison.is_none()
            && status.followed.is_none()
    });
    let said = format!("{:?}", live.take_events());
    assert!(
        said.contains("Following has ended") && said.contains("comparison has ended"),
        "{said}"
    );
}

#[test]
fn commands_keep_their_order_around_a_seek() {
    let commands = [Command::Step, Command::Step, Command::Step, Command::StepBack];
    let live = start(Backend::reference(), pattern("glider", 64, Edges::Dead), commands);
    assert_eq!(live.remote.ask(|explorer| Ok(explorer.generation())).wait().unwrap(), 2);
}

#[test]
fn a_seek_can_be_cancelled() {
    let live = start(
        Backend::reference(),
        pattern("glider", 64, Edges::Wrap),
        [Command::GoTo((1 << 60).into())],
    );
    assert_eq!(
        status_when(&live, |status| status.seek.is_some()).seek,
        Some([0, 1 << 60].map(Into::into))
    );
    // It holds up no save.
    assert_eq!(
        live.remote.ask(|explorer| Ok(explorer.target())).wait().unwrap(),
        Some((1 << 60).into())
    );
    live.remote.send(Command::Run(false));
    assert!(status_when(&live, |status| status.seek.is_none()).generation > 0);
}

#[test]
fn a_glider_is_followed_round_a_torus() {
    let commands = [Command::Follow(Some(rect(10, 10, 12, 12))), Command::GoTo(400.into())];
    let live = start(Backend::reference(), pattern("glider", 32, Edges::Wrap), commands);
    assert_eq!(
        status_when(&live, |status| status.generation == 400).followed.map(Place::middle_of),
        Some(Place::centre_of(Point::new(116, 116)))
    );
}

#[test]
fn opening_answers_with_the_new_boards_number_or_leaves_the_old_one() {
    let live = start(Backend::reference(), pattern("glider", 32, Edges::Dead), [Command::Step]);
    let before = board(&live);
    let too_narrow = soup("Entropy", Size::new(2, 45), 1);
    assert!(matches!(live.remote.open(too_narrow, None).wait(), Err(Error::Usage(_))));
    assert_eq!(board(&live), before);

    let block = on_plane("block", AWAY);
    assert_eq!(live.remote.open(block.clone(), None).wait().unwrap(), 1);
    let status = status_when(&live, |status| status.board == 1 && status.population.is_some());
    assert_eq!((status.population, status.extent), (Some(4.into()), block.pattern.extent()));
    let count =
        Count { generation: 0.into(), population: 4.into(), area: None, tally: None, states: None };
    assert!(status.counts.iter().eq([&count]));
}

#[test]
fn hex_mode_says_how_many_cells_fell_out_of_the_dish() {
    let arena = Arena { size: Size::new(40, 40), rule: Rule::life(), edges: Edges::Dish };
    let live = start(Backend::reference(), Board::soup(arena, Soup::new(0.5, 1)), []);
    let population = || board(&live).pattern.population().unwrap();
    let before = population();
    live.remote.send(Command::Edit(1, Edit::Rule(Rule::hex_life())));
    let spilt = before - population();
    let text = format!(
        "Hex mode changed the dish's shape, and {spilt} cells fell outside it. Undo brings them back."
    );
    assert_eq!(live.take_events(), [Event::Notice(text)]);
    live.remote.send(Command::Undo);
    assert_eq!(population(), before);
}
