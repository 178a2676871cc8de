//! RLE, Macrocell and MCell. The positions here are the ones that Golly gives the same files.

use super::*;

fn rule_of(field: &str) -> String {
    load(format!("x = 1, y = 1, rule = {field}\no!")).board.header.world.rule.to_string()
}

#[test]
fn rle_trusts_its_cells() {
    for file in [
        "x=3,y=3,rule=b3s23\nbo$2bo$3o!",
        "X = 30 , Y = 1\nbo$2bo$3o",
        "x = 4000000000, y = 4000000000\nbob$2bo$3o2$! text after the end: 9o$",
        "x = 3 y = 3\nrule = Life\nb o $ 2\nb o $\n#C within\n03o!",
        "Code: Select all\n#\n#O\nx = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3\n#C below\nbx$2by$zoo!",
    ] {
        assert_eq!((load(file).format, drawn(file)), ("rle", GLIDER.into()), "{file}");
    }
    assert_eq!(
        drawn("x = 0, y = 0\n1\n2o3\n3bo!"),
        format!("{}{}1", "1".repeat(12), ".".repeat(33))
    );
    assert_eq!(drawn("x = 0, y = 0\n!"), ".");
    assert!(load("x = 3, y = 9\nbo$2bo$3o").warnings[0].contains("may be cut short"));
}

#[test]
fn rle_has_256_states() {
    let board = load("x = 5, y = 1, rule = /2/256\nAXpA2y\nO!").board;
    assert_eq!([0, 1, 2, 3, 4].map(|x| dense(&board).get(x, 0)), [1, 24, 25, 255, 255]);
    assert_eq!(save_text(&board, Format::Rle), "x = 5, y = 1, rule = /2/256\nAXpA2yO!\n");
}

#[test]
fn rle_keeps_its_notes_position_and_generation() {
    let file = "#CXRLE Pos=-7,12 Gen=3480106827776\n#N Name\n#O Author\n#C one\n#C   two\n\
                x = 2, y = 3, rule = B36/S23\nbo2$o!\n";
    let board = load(file).board;
    assert_eq!(start(&board), [Some(-7), Some(12)]);
    assert_eq!(board.header.generation, 3_480_106_827_776);
    assert_eq!(save_text(&board, Format::Rle), file);

    let board = load("#c one\n#D two\n#r 23/36\n#R -1 4\nx = 2, y = 1\nbo!").board;
    assert_eq!(board.header.notes.comments, ["one", "two"]);
    assert_eq!(
        (start(&board), board.header.world.rule.to_string()),
        ([Some(0), Some(4)], "B36/S23".into())
    );
    assert_eq!(start(&load("#P 5 6\no!").board), [Some(5), Some(6)]);
    let board = load("#CXRLE Gen = 4  Pos = 5, 6\no!").board;
    assert_eq!((board.header.clock(), start(&board)), (4, [Some(5), Some(6)]));
}

#[test]
fn rules_have_many_spellings() {
    for life in ["B3/S23", "b3s23", "S23/B3", "23/3", "Life", "Conway's Life", "B3/S23:P0,0", ""] {
        assert_eq!(rule_of(life), "B3/S23");
    }
    for file in ["rule = /2/3\nx = 1, y = 1\no!", "x = 1, y = 1\nrule = /2/3\no!"] {
        assert_eq!(load(file).board.header.world.rule.states(), 3);
    }
    for star_wars in ["345/2/4", "B2/S345/C4", "g4b2s345"] {
        assert_eq!(rule_of(star_wars), "B2/S345/C4");
    }
}

#[test]
fn marks_are_kept_unless_another_rule_is_given() {
    let file = "x = 6, y = 1, rule = LifeHistory\nBACDEF!\n";
    let board = load(file).board;
    assert_eq!((drawing(&board), board.pattern.population().unwrap()), ("213456".into(), 3));
    assert_eq!(save_text(&board, Format::Rle), file);
    assert_eq!(
        (Format::default_for(&board.header.world.rule), save_text(&board, Format::Txt)),
        (Format::Txt, "XX.X\n".into())
    );
    for format in [Format::Rle, Format::Mc, Format::Agar] {
        let saved = save(&board, format, &Options::default());
        assert_eq!(load(&saved).board, board);
        assert_eq!(drawing(&load_as(&saved, "B3/S23").unwrap().board), "11.1");
    }
    let trails = load_as("x = 5, y = 1, rule = LifeSuper\nGHIJM!", "LifeHistory").unwrap().board;
    assert_eq!(drawing(&trails), "34121");
    assert_eq!(
        load("x = 3, y = 1, rule = LifeInvestigator\nACE!").board.pattern.population().unwrap(),
        1
    );
}

const TABLE: &str =
    "@RULE Seeds\n\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,2\n";

#[test]
fn a_table_travels_with_its_rle_and_its_snapshot() {
    let file = format!("x = 2, y = 1, rule = Seeds\nAB!\n\n{TABLE}");
    let Loaded { board, warnings, .. } = load(&file);
    assert_eq!((board.header.world.rule.family(), warnings.len()), ("Rule table", 0));
    assert_eq!(save_text(&board, Format::Rle), file);
    assert_eq!(load(snapshot(&board)).board, board);
    assert!(Format::Mc.check(&board.header).unwrap()[0].contains("only the name"));
    assert_eq!(load(TABLE).board.header.world, board.header.world);
    assert_refusals(&[(
        file.replace("0,1,0,2", "0,1,0,3"),
        "line 10, column 1: expected a variable",
    )]);
    assert_eq!(
        save_text(&load("x = 1, y = 1, rule = WireWorld\nC!").board, Format::Rle),
        "x = 1, y = 1, rule = WireWorld\nC!\n"
    );
}

#[test]
fn twisted_edges_are_kept() {
    for bounds in ["T30+7,20", "T30,20-2", "K40*,20", "K7,20*+1", "C40,20", "S30"] {
        let board = load(format!("x = 1, y = 1, rule = B3/S23:{bounds}\no!")).board;
        assert!(save_text(&board, Format::Rle).contains(&format!("B3/S23:{bounds}\n")));
        for format in [Format::Rle, Format::Mc, Format::Agar] {
            assert_eq!(load(save(&board, format, &Options::default())).board, board, "{bounds}");
        }
    }
}

#[test]
fn mcell_has_wireworld_and_larger_than_life() {
    let wires = "#MCell 4.20\n#GAME Rules table\n#RULE 1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n\
                 #RULE 0,3,1,1,3,3,3,3,3,3\n#L BAC";
    assert_eq!(
        (load(wires).board.header.world.rule.to_string(), drawn(wires)),
        ("WireWorld".into(), "213".into())
    );
    assert_refusals(&[(wires.replace("3,1,1", "3,1,3"), "game \"Rules table\" is not")]);
    let bugs = load("#MCell 4.20\n#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,B34..45,NM\n#L A");
    assert_eq!(bugs.board.header.world.rule.reach(), 5);
}

#[test]
fn bounds_place_the_pattern_as_golly_does() {
    assert_eq!(drawn("x = 2, y = 1, rule = B3/S23:P5,4\n2o!"), "...../...../.11../.....");
    assert_eq!(drawn("x = 3, y = 3, rule = B3/S23:t4\no!"), "..../.1../..../....");
    assert_eq!(drawn("x = 0, y = 0, rule = B3/S23:T3,2\no!"), "1../...");
    assert_eq!(drawn("#CXRLE Pos=1,-1\nx = 1, y = 1, rule = B3/S23:T3,2\no!"), "..1/...");

    let tube = load("x = 3, y = 1, rule = B3/S23:T0,3\n2o!").board;
    assert_eq!(drawing(&tube), "../11/..");
    assert_eq!((start(&tube), edges(&tube)), ([Some(-1), None], EdgeChoice::Wrap));

    let wrong = load("x = 1, y = 1, rule = B3/S23:T4,1\n3o!");
    assert_eq!((drawing(&wrong.board), wrong.warnings.len()), (".111".into(), 1));
    assert_refusals(&[
        ("x = 3, y = 1, rule = B3/S23:T2,2\n3o!", "does not fit its bounds"),
        ("#CXRLE Pos=1,0\nx = 2, y = 1, rule = B3/S23:T4,4\n2o!", "from (1, 0) to (2, 0)"),
    ]);
}

#[test]
fn what_is_not_supported_is_refused_by_name_unless_a_rule_is_given() {
    for (field, name) in [
        ("B3/S23:K40*,20*", "a * on only one side"),
        ("B3/S23:Q40,20", "of no known kind"),
        ("No-such-rule", "No-such-rule.rule"),
    ] {
        let file = format!("x = 1, y = 1, rule = {field}\no!");
        assert_refusals(&[(&file, name), (&file, "give --rule")]);
        let board = load_as(&file, "B2/S").unwrap().board;
        assert_eq!(
            (board.header.world.rule.to_string(), start(&board)),
            ("B2/S".into(), [Some(0); 2])
        );
    }
    let bounded = load_as("x = 1, y = 1, rule = WireWorld:T3,1\nC!", "/2/4").unwrap().board;
    assert_eq!((drawing(&bounded), edges(&bounded)), (".3.".into(), EdgeChoice::Wrap));
}

#[test]
fn states_need_a_rule_that_has_them() {
    let loaded = load("x = 2, y = 1\nAD!");
    assert!(loaded.needs_rule && !load("x = 1, y = 1\nA!").needs_rule);
    assert_eq!(loaded.board.header.world.rule.to_string(), "B3/S23/C5");
    assert_eq!(
        load_as("x = 2, y = 1\nAD!", "/2/4").unwrap_err().to_string(),
        "f, line 2, column 2: a cell has state 4, but the rule has only states 0 to 3"
    );
    assert_refusals(&[("x = 2, y = 1, rule = Life\n2B!", "a cell has state 2")]);
}

#[test]
fn broken_rle_is_refused_at_its_place() {
    assert_refusals(&[
        ("x = 3, y = 3\nbo$2bk!", "line 2, column 6: expected a count, b, o, a state, $ or !"),
        ("bo$2bk$\n3o!", "line 1, column 6: expected a count"),
        ("x 3, y = 3, rule = B36/S23\nbo$2bo$3o!", "line 1, column 1: expected x ="),
        ("x = 3, y = three\no!", "line 1, column 12: expected a number of cells"),
        ("x = 3, y = 3, rule = B3/S29\no!", "line 1, column 27: cannot run the rule \"B3/S29\""),
        ("x = 3, y = 3, rule = Life:T3,x\no!", "column 30: expected the board's height"),
        ("x = 3, y = 3\no0bo!", "line 2, column 3: a run count is 0"),
        ("x = 3, y = 3\no3", "expected a cell or $ after the last count"),
        ("x = 1, y = 1, rule = /2/256\nyP!", "expected the second letter of a state"),
        ("#CXRLE Gen=ten\no!", "column 12: expected a generation number"),
        ("#CXRLE Pos=1e30,0\no!", "column 12: expected a whole coordinate"),
    ]);
}

#[test]
fn macrocell_has_its_centre_at_0_1() {
    let file = "#R B3/S23\n#G 5\n$$$$$$$*$\n4 0 1 0 0\n";
    let board = load(format!("[M2] (golly 3.3)\n{file}")).board;
    assert_eq!((start(&board), board.header.clock()), ([Some(0); 2], 5));
    assert!(save_text(&board, Format::Mc).ends_with(file));

    let states = load("[M2]\n#R 345/2/4\n1 0 3 1 0\n2 0 1 0 0\n").board;
    assert_eq!((drawing(&states), start(&states)), (".3/1.".into(), [Some(0), Some(-1)]));
    assert_eq!(drawn("[M2]\n$\n4 1 0 0 0\n*$\n4 0 0 0 3\n5 2 2 2 4\n"), "1");
    assert_eq!(drawn("[M2]\n"), ".");
}

#[test]
fn broken_macrocell_is_refused_at_its_place() {
    assert_refusals(&[
        ("[M2]\n*$\n4 0 2 0 0", "line 3, column 5: node 2 is not defined yet"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3, column 3: node 1 has level 3, not 4"),
        ("[M2]\n*$\n4 1 0 0", "line 3, column 1: expected a leaf, or a level and four children"),
        ("[M2]\n........*$", "line 2, column 9: a leaf is larger than 8 × 8"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", "cut short"),
        ("[M2]\n#R B3/S23\n1 0 0 2 0", "line 3, column 7: a cell has state 2"),
        ("[M2]\n#FRAMES 2 0 2^0\n", "timelines are not supported"),
    ]);
}

#[test]
fn mcell_centres_its_pattern_on_its_board() {
    let file = "#MCell 2.0\n#GAME Generations\n#RULE 345/2/40\n#BOARD 6x3\n#SPEED 10\n#WRAP 1\n\
                #D note\n#L AaB\n#L 2\n#L C$.A\n";
    let board = load(file).board;
    let header = &board.header;
    assert_eq!(drawing(&board), "....../.1q33./..1...");
    assert_eq!((edges(&board), header.world.rule.states()), (EdgeChoice::Wrap, 40));
    assert_eq!(header.notes.comments, ["note"]);
    assert_eq!(drawn("#MCell 2.0\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L AB.H"), "11.1");
    assert_refusals(&[("#MCell 4\n#GAME User DLL\n#RULE Rug\n#L A", "game \"User DLL\" is not")]);
}

#[test]
fn formats_say_what_they_cannot_hold() {
    let warnings = |board: Board, format: Format| {
        format.check(&board.header).map(|warnings| warnings.join("; "))
    };
    let (life, schedule, brain) = ("X", "x=1,y=1,rule=B2/S|B3/S\no!", "x=1,y=1,rule=/2/3\nB!");
    assert!(warnings(load(life).board, Format::Svg).unwrap().contains("it only shows them"));
    for format in Format::ALL.into_iter().filter(|&format| format != Format::Svg) {
        let (holds_states, golly) = (
            !matches!(format, Format::Txt | Format::Cells),
            matches!(format, Format::Rle | Format::Mc),
        );
        assert_eq!(warnings(load(brain).board, format).is_ok(), holds_states);
        let plain = load(if golly || format == Format::Cells { "o!" } else { life }).board;
        assert_eq!(warnings(plain, format).unwrap(), "");
        let (dish, turns) =
            (warnings(in_a_dish(load(life).board), format), warnings(load(schedule).board, format));
        assert_eq!(dish.unwrap().contains("dish"), format != Format::Agar);
        assert_eq!(turns.unwrap().contains("schedules"), golly);
    }
}

#[test]
fn a_tree_that_golly_would_refuse_is_warned_about() {
    for (rule, warnings) in [("B013/S23", 1), ("B013/S238", 0), ("B0/S6H", 0), ("B0/S8/C3", 1)] {
        let header = load_as("o!", rule).unwrap().board.header;
        assert_eq!(Format::Mc.check(&header).unwrap().len(), warnings, "{rule}");
    }
}
