use std::fmt::Write as _;

use fastrand::Rng;

use super::{Origin, RuleTable};
use crate::engine::next_state;
use crate::rule::find::built_in::TABLES;
use crate::rule::find::places::Nearby;
use crate::rule::{Family, Rule};
use crate::space::suffix;

/// Each neighbourhood with its number of neighbours and its symmetries.
const KINDS: [(&str, usize, &str); 4] = [
    ("Moore", 8, "none permute rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect"),
    ("vonNeumann", 4, "none permute rotate4 reflect_horizontal rotate4reflect"),
    ("hexagonal", 6, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
    ("oneDimensional", 2, "none permute reflect"),
];

/// A table whose transitions often match, with free and bound variables.
pub fn random_text(rng: &mut Rng, states: u16) -> String {
    let (name, neighbours, symmetries) = KINDS[rng.usize(..4)];
    let symmetry = rng.choice(symmetries.split(' ').collect::<Vec<_>>()).unwrap();
    let mut text = format!(
        "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}\n"
    );
    let list = |states: Vec<u16>| states.iter().map(u16::to_string).collect::<Vec<_>>().join(",");
    let half = list((0..states).filter(|&state| state == 1 || rng.bool()).collect());
    for n in 0..=neighbours {
        writeln!(text, "var a{n}={{{}}}\nvar h{n}={{{half}}}", list((0..states).collect()))
            .unwrap();
    }
    writeln!(text, "var bound={{{},0}}", rng.u16(1..states)).unwrap();
    for _ in 0..rng.u8(2..6) {
        let mut entries: Vec<String> = (0..=neighbours).map(|n| format!("a{n}")).collect();
        for _ in 0..3 {
            let n = rng.usize(..=neighbours);
            entries[n] = [format!("h{n}"), rng.u16(..states.min(4)).to_string(), "bound".into()]
                [rng.usize(..3)]
            .clone();
        }
        let copies = entries.iter().any(|entry| entry == "bound") && rng.bool();
        let output = if copies { "bound".into() } else { rng.u16(..states).to_string() };
        writeln!(text, "{},{output}", entries.join(",")).unwrap();
    }
    text
}

/// Sixty lines that each look at two neighbours. Its one diagram would have billions of entries.
pub fn busy() -> Rule {
    let all: Vec<String> = (0..30).map(|state| state.to_string()).collect();
    let mut text =
        "@RULE Busy\n@TABLE\nn_states:30\nneighborhood:Moore\nsymmetries:rotate4reflect\n"
            .to_string();
    text.extend((0..8).map(|n| format!("var a{n}={{{}}}\n", all.join(","))));
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let mut around: Vec<String> = (0..8).map(|n| format!("a{n}")).collect();
        let first = rng.usize(..8);
        for n in [first, (first + rng.usize(1..8)) % 8] {
            around[n] = rng.u8(1..30).to_string();
        }
        writeln!(text, "0,{},{}", around.join(","), rng.u8(1..30)).unwrap();
    }
    Rule::Table(read(&text).unwrap())
}

fn read(text: &str) -> Result<RuleTable, (usize, String)> {
    RuleTable::read(text, Origin::Carried)
}

const START: &str = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

#[test]
fn the_first_match_wins_and_no_match_keeps_the_cell() {
    let table = read(&format!(
        "{START}var a={{1,2}}\nvar b={{a}}\n0,a,0,a,0,a\n0,a,0,b,0,0\n110002 # short\n"
    ))
    .unwrap();
    let next = |c, n, e, s, w| next_state(&table, [9, n, 9, w, c, e, 9, s, 9]);
    assert_eq!([next(0, 2, 0, 2, 0), next(0, 0, 1, 0, 1), next(0, 1, 0, 2, 0)], [2, 1, 0]);
    assert_eq!([next(1, 0, 0, 0, 1), next(1, 0, 0, 1, 1), next(2, 2, 2, 2, 2)], [2, 1, 2]);
}

#[test]
fn wireworld_is_as_defined() {
    let table = read(TABLES[0].1).unwrap();
    for number in 0..1_u32 << 18 {
        let block: [u8; 9] = std::array::from_fn(|cell| (number >> (2 * cell) & 3) as u8);
        let heads = block.iter().filter(|&&state| state == 1).count();
        let expected =
            [0, 2, 3, if heads == 1 || heads == 2 { 1 } else { 3 }][usize::from(block[4])];
        assert_eq!(next_state(&table, block), expected);
    }
}

#[test]
fn a_bad_file_names_its_line() {
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n";
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let huge = format!(
        "{}var a={{{}}}\nvar b={{a}}\nvar c={{a}}\na,a,b,b,c,c",
        START.replace(":3", ":256"),
        all.join(",")
    );
    for (text, line, cause) in [
        ("@RULE ../T\n@TABLE".into(), 1, "a name of one word"),
        ("@RULE T\n@COLORS\n1 2 3 4".into(), 1, "no @TABLE"),
        (START.replace(":3", ":257"), 3, "from 2 to 256"),
        (START.replace("vonNeumann", "Margolus"), 4, "Moore, vonNeumann"),
        (START.replace("rotate4", "rotate8"), 5, "one of none, permute, rotate4,"),
        ("@RULE T\n@TABLE\n\n0,0,0,0,0,1".into(), 4, "must all come first"),
        (format!("{START}\r\n0,1,2,0,1"), 7, "6 entries, found 5"),
        (format!("{START}0,1,3,0,1,1"), 6, "from 0 to 2, found \"3\""),
        (format!("{START}0,1,x,0,1,1"), 6, "a variable that has been defined"),
        (format!("{START}var a={{}}"), 6, "some states"),
        (format!("{START}var a={{0,1}}\n0,0,0,0,0,a"), 7, "among the inputs"),
        (format!("{START}000001\nn_states:2"), 7, "settings come first"),
        (format!("{START}var a={{0-2}}"), 6, "found \"0-2\""),
        (huge, 9, "limit of 1048576 transitions"),
        (format!("{tree}1 0 2"), 6, "a state from 0 to 1"),
        (format!("{tree}1 0 1\n3 0 0"), 7, "an earlier node of level 2"),
        (format!("{tree}1 0 1\n2 0"), 7, "2 entries, found 1"),
        (format!("{tree}1 0 1\n2 0 0"), 7, "5 nodes, found 2"),
        (tree.replace("=5", "=99999999") + "1 0 1", 6, "past the limit"),
    ] {
        let fault = read(&text).unwrap_err();
        assert!(fault.0 == line && fault.1.contains(cause), "{text:.200}: {fault:?}");
    }
}

#[test]
fn a_table_is_found_beside_its_pattern_and_borrows_shared_colours() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &[u8]| std::fs::write(folder.path().join(name), text).unwrap();
    let utf16 = format!("\u{feff}{START}@NAMES\r1 one\r9 nine");
    write("Worms-1.rule", &utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    write("Worms-shared.rule", b"@RULE Worms-shared\n@COLORS\n0 0 0 200 100 0 fade\n7 1 1 1");
    write("WireWorld.rule", b"@RULE WireWorld\n@COLORS\n3 1 2 3");
    write("Broken.rule", b"@RULE Broken\n@TABLE\nn_states:1");
    let nearby = Nearby::folder_of(Some(&folder.path().join("a.rle")));
    let find = |name: &str| Rule::named(name, &nearby);

    let worms = find("worms-1").unwrap();
    let legend = worms.legend().unwrap();
    assert_eq!((worms.to_string(), &legend.names[1]), ("Worms-1".into(), &Some("one".into())));
    assert_eq!(legend.colours, [None, Some([0, 0, 0]), Some([200, 100, 0])]);
    let again = read(RuleTable::of(&worms).unwrap().text()).unwrap();
    assert_eq!((again.legend(), Some(&again)), (Some(legend), RuleTable::of(&worms)));
    assert_eq!(find("WireWorld").unwrap().legend().unwrap().colours[3], Some([1, 2, 3]));

    assert!(find("Broken").unwrap_err().cause.contains("Broken.rule, line 3: expected"));
    assert!(find("Absent").unwrap_err().cause.contains(folder.path().to_str().unwrap()));
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    assert!(Rule::typed("../Worms-1", Some(&inner.join("a.rle"))).is_err());
    assert!(folder.path().join("Worms-1").to_str().unwrap().parse::<Rule>().is_err());
}

#[test]
fn slips_that_golly_passes_over_change_nothing() {
    let clean = read(&format!("{START}var a={{1,2}}\n0,a,0,0,0,1\n110002")).unwrap();
    for slipped in [
        format!("{START}var a={{1,2]\n0,a,0,0,0,1;\n110002;"),
        format!("{}var a={{1.,2}}\n0,a,0,0,0,1//born\n1100029", START.replace(":3", ":3;")),
        format!(
            "{}var a={{1,2}}\n0,a,0,0,0,1\nn_states:3\nsymmetries:rotate4\n110002",
            START.replace("rotate4", "none")
        ),
    ] {
        let table = read(&slipped).unwrap();
        for number in 0..3_u32.pow(9) {
            let block = std::array::from_fn(|cell| (number / 3_u32.pow(cell as u32) % 3) as u8);
            assert_eq!(next_state(&table, block), next_state(&clean, block), "{slipped}");
        }
    }
}

#[test]
fn a_users_table_wins_over_a_name_but_not_over_a_notation() {
    let folder = tempfile::tempdir().unwrap();
    let pattern = folder.path().join("a.rle");
    let is_table =
        |text: &str| RuleTable::of(&Rule::typed(text, Some(&pattern)).unwrap()).is_some();
    let names = ["Coral", "Life", "Dragon", "LifeHistory", "History", "Sandpile", "Critters"];
    let notations = ["W30", "b3s23", "R1,C2,S2,B3"];
    for name in names.iter().chain(&notations) {
        std::fs::write(folder.path().join(format!("{name}.rule")), START).unwrap();
    }
    std::fs::write(folder.path().join("Maze.rule"), "@RULE Maze\n@COLORS\n1 2 3 4").unwrap();
    assert!(names.into_iter().all(is_table));
    assert!(!notations.into_iter().chain(["Maze"]).any(is_table));
}

#[test]
fn a_path_is_taken_only_when_it_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let bare = "# no title\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    let tree = "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n";
    for (file, text, name) in
        [("a b.RULE", START, "T"), ("Old one.table", bare, "Old_one"), ("Oak.tree", tree, "Oak")]
    {
        let path = folder.path().join(file).to_str().unwrap().to_owned();
        std::fs::write(&path, text).unwrap();
        let rule: Rule = path.parse().unwrap();
        assert_eq!(rule.to_string(), name);
        assert_eq!(read(RuleTable::of(&rule).unwrap().text()).ok().as_ref(), RuleTable::of(&rule));
        assert!(Rule::named(&path, &Nearby::default()).is_err());
    }
    assert!(Rule::typed("oak", Some(&folder.path().join("a.rle"))).is_ok());
    assert!("Absent.rule".parse::<Rule>().unwrap_err().cause.contains("cannot read Absent.rule"));
}

/// `AGAR_FUZZ_SECONDS` makes it go on for that long.
#[test]
fn damaged_tables_and_rule_strings_are_read_or_refused() {
    const TREE: &str = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n@COLORS\n0 0 0 9 9 9\n@NAMES\n1 é";
    const STRINGS: [&str; 12] = [
        "R5,C0,M1,S34..58,B34..45,NM",
        "R2,C3,S0,4-7,B4,11,N@891891L",
        "R1,C3,S2,B3,NW123401329,01fH",
        "5,34,45,34,58",
        "g3r2b7t8s5t9",
        "r1b04s06z",
        "B4/S34XL",
        "B36/S23History",
        "W110",
        "K30*+1,20",
        "T30,20-2",
        "S30",
    ];
    let pieces: Vec<&str> =
        "0 1 9 255 4294967295 2000000000 , .. - + * @ { } = : # \n é İ var N W a1 Super"
            .split(' ')
            .collect();
    let seconds = std::env::var("AGAR_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (start, mut rng) = (std::time::Instant::now(), Rng::with_seed(seconds));
    let (mut rounds, mut sound) = (0, 0);
    while rounds < 300 || start.elapsed().as_secs() < seconds {
        rounds += 1;
        for text in [
            random_text(&mut rng, 3),
            TREE.into(),
            STRINGS[rng.usize(..12)].into(),
            STRINGS[rng.usize(..12)].into(),
        ] {
            let mut chars: Vec<char> = text.chars().collect();
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..=chars.len());
                let piece = if rng.bool() { pieces[rng.usize(..pieces.len())] } else { "" };
                chars.splice(at..(at + rng.usize(..3)).min(chars.len()), piece.chars());
            }
            let text: String = chars.into_iter().collect();
            if let Ok(table) = read(&text) {
                let states = table.kind().states();
                assert!(
                    u16::from(next_state(&table, [0; 9].map(|_| rng.u16(..states) as u8))) < states,
                    "{text}"
                );
                assert_eq!(read(table.text()), Ok(table), "{text}");
                sound += 1;
            }
            match Rule::spelt(&text) {
                Ok(rule) => assert_eq!(Rule::spelt(&rule.to_string()), Ok(rule), "{text}"),
                Err(error) => assert!(error.to_string().ends_with('^'), "{text}"),
            }
            if let Ok(Some(printed)) = suffix::parse(&text).map(suffix::print) {
                assert_eq!(suffix::parse(&printed), suffix::parse(&text));
            }
        }
    }
    println!("{} texts, of which {sound} were tables", 4 * rounds);
    assert!(sound > 20);
}

/// A table in which only the number of neighbours in state 1 matters.
pub fn counting_text(rng: &mut Rng, states: u16) -> String {
    let others: Vec<String> =
        (0..states).filter(|&state| state != 1).map(|state| state.to_string()).collect();
    let mut text = format!(
        "@RULE Counting\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:permute\n"
    );
    text.extend((0..8).map(|n| format!("var a{n}={{{}}}\n", others.join(","))));
    for own in 0..states.min(8) {
        let (usual, is_steady) = (rng.u16(..states), rng.bool());
        for count in 0..=8 {
            let around: Vec<String> =
                (0..8).map(|n| if n < count { "1".into() } else { format!("a{n}") }).collect();
            let next = if own + count == 0 {
                0
            } else if is_steady && own > 0 {
                usual
            } else {
                rng.u16(..states)
            };
            writeln!(text, "{own},{},{next}", around.join(",")).unwrap();
        }
    }
    text
}
