//! A board's past as a snapshot's records, and back. `docs/formats.md` describes them.

use std::fs::File;
use std::io::BufReader;
use std::ops::Not;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::big::Big;
use crate::error::{Error, Result, printable, shown};
use crate::format::{self, PastRecord};
use crate::rule::{CellKind, Rule, StateSet, Transition};
use crate::space::{B0Reading, Board, CellMap, FAR, Header, Lens, Pattern, Rect, Soup, World};
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::{Motion, Symmetry};
use crate::universe::edit::{Blend, Edit, Stamp};
use crate::universe::explorer::Past;

/// Left, top, right and bottom.
type Sides = [i64; 4];

/// The first record. Its board is the starting pattern.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredStart {
    /// A soup that fills the board, in place of stored cells.
    soup: Option<StoredSoup>,
    /// See [`is_against_background`].
    #[serde(default, skip_serializing_if = "Not::not")]
    background: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSoup {
    /// The bits of the float, which digits might not give back.
    density: u64,
    seed: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    states: Vec<u8>,
}

/// Each later record.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEntry {
    generation: Big,
    edit: StoredEdit,
    /// As in [`StoredStart`], for the world of a [`StoredEdit::World`].
    #[serde(default, skip_serializing_if = "Not::not")]
    background: bool,
}

/// An [`Edit`], without what the record's board holds. The names here, and those of the types in
/// the fields, are part of the snapshot format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum StoredEdit {
    Stamp { blend: Blend, wraps: bool },
    Clear(Sides),
    ClearOutside(Sides),
    Advance(Sides, Part),
    Notes,
    Soup(Sides, StoredSoup, Symmetry),
    Move(Sides, Motion),
    Rule,
    Topology,
    LiteralB0,
    BackgroundB0,
    World,
    Through(Lens, Box<StoredEdit>),
}

/// The records for [`Options::past`](format::Options::past).
pub fn past_records(past: &Past) -> Vec<PastRecord> {
    let Board { header, pattern } = &past.first;
    let arena = header.world.arena();
    let soup = pattern.as_soup().filter(|&(_, own)| Some(own) == arena.as_ref());
    let pattern =
        if soup.is_some() { Pattern::empty(header.world.rule.kind()) } else { pattern.clone() };
    let first = Board { header: Header { view: None, ..header.clone() }, pattern };
    let background = is_against_background(&header.world);
    let start = StoredStart { soup: soup.map(|(soup, _)| soup.into()), background };

    let mut records: Vec<PastRecord> = vec![record(&start, Some(first))];
    for (generation, edit) in &past.edits {
        let background = matches!(edit, Edit::World(world) if is_against_background(world));
        let (edit, board) = stored(edit);
        records
            .push(record(&StoredEntry { generation: generation.clone(), edit, background }, board));
    }
    records
}

/// Whether a bounded world keeps `B0` against the background. A snapshot's header says so only
/// under a rule with `B0`, but a later edit may bring such a rule.
fn is_against_background(world: &World) -> bool {
    world.b0() == B0Reading::Background && !world.topology.is_endless()
}

fn against_background(mut board: Board) -> Board {
    board.header.world = board.header.world.with_b0(B0Reading::Background);
    board
}

fn record(words: &impl Serialize, board: Option<Board>) -> PastRecord {
    PastRecord { json: serde_json::to_string(words).expect("a record is plain data"), board }
}

fn stored(edit: &Edit) -> (StoredEdit, Option<Board>) {
    let sides = |rect: &Rect| [rect.left, rect.top, rect.right, rect.bottom];
    let blank = || Board::empty(World::plane(Rule::life()));
    match edit {
        Edit::Stamp(Stamp { pattern, blend, wraps }) => {
            let header = Header::new(World::plane(any_rule_for(pattern)));
            let board = Board { header, pattern: pattern.clone() };
            (StoredEdit::Stamp { blend: *blend, wraps: *wraps }, Some(board))
        }
        Edit::Clear(rect) => (StoredEdit::Clear(sides(rect)), None),
        Edit::ClearOutside(rect) => (StoredEdit::ClearOutside(sides(rect)), None),
        Edit::Advance(rect, part) => (StoredEdit::Advance(sides(rect), *part), None),
        Edit::Notes(notes) => {
            let mut board = blank();
            board.header.notes = notes.clone();
            (StoredEdit::Notes, Some(board))
        }
        Edit::Soup(rect, soup, symmetry) => {
            (StoredEdit::Soup(sides(rect), (*soup).into(), *symmetry), None)
        }
        Edit::Move(rect, motion) => (StoredEdit::Move(sides(rect), *motion), None),
        Edit::Rule(rule) => (StoredEdit::Rule, Some(Board::empty(World::plane(rule.clone())))),
        Edit::Topology(topology) => {
            let mut board = blank();
            board.header.world.topology = *topology;
            (StoredEdit::Topology, Some(board))
        }
        Edit::B0(B0Reading::Literal) => (StoredEdit::LiteralB0, None),
        Edit::B0(B0Reading::Background) => (StoredEdit::BackgroundB0, None),
        Edit::World(world) => (StoredEdit::World, Some(Board::empty(world.clone()))),
        Edit::Through(lens, inner) => {
            let (inner, board) = stored(inner);
            (StoredEdit::Through(lens.clone(), Box::new(inner)), board)
        }
    }
}

/// A stamp has no rule, but a snapshot needs one with its kind of cell.
fn any_rule_for(pattern: &Pattern) -> Rule {
    let named = |name: &str| Rule::spelt(name).expect("it is a family's name");
    match pattern.kind() {
        CellKind::States(states) => Rule::plain(Transition::life(), states),
        CellKind::Marked(marks) => Rule::life().with_marks(Some(marks)).expect("Life takes marks"),
        CellKind::Grains => named("Sandpile"),
        CellKind::Entropy => named("Entropy"),
    }
}

/// The past in the file at `path`, whose board has the `present` header; `None` if it keeps none.
pub fn read_past(path: &Path, present: &Header) -> Result<Option<Past>> {
    let name = shown(path);
    let file = File::open(path).map_err(|source| Error::Read { file: name.clone(), source })?;
    let mut records = format::read_past(BufReader::new(file), &name)?.into_iter();
    let Some(start) = records.next() else { return Ok(None) };
    let unusable = |cause: String| Error::Content {
        file: name.clone(),
        place: None,
        cause: format!("its past is damaged, or needs a newer agar: {}", printable(&cause)),
    };
    let first = restored_start(start).map_err(unusable)?;
    let edits = records.map(restored_entry).collect::<Result<Vec<(Big, Edit)>, String>>();
    let edits = edits.map_err(unusable)?;
    let start = &first.header.generation;
    let is_in_order = [start].into_iter().chain(edits.iter().map(|(at, _)| at)).is_sorted();
    if !is_in_order || *start > present.generation {
        return Err(unusable("its generations are out of order".into()));
    }
    Ok(Some(Past { first, edits }))
}

fn restored_start(PastRecord { json, board }: PastRecord) -> Result<Board, String> {
    let start: StoredStart = serde_json::from_str(&json).map_err(|error| error.to_string())?;
    let mut board = board.ok_or("it has no starting pattern")?;
    if let Some(soup) = start.soup {
        let arena = board.header.world.arena().ok_or("its soup has no bounds")?;
        board.pattern = Pattern::soup(soup.restored()?, arena);
    }
    Ok(if start.background { against_background(board) } else { board })
}

fn restored_entry(PastRecord { json, board }: PastRecord) -> Result<(Big, Edit), String> {
    let entry: StoredEntry = serde_json::from_str(&json).map_err(|error| error.to_string())?;
    let board = if entry.background { board.map(against_background) } else { board };
    Ok((entry.generation, restored(entry.edit, board)?))
}

fn restored(edit: StoredEdit, board: Option<Board>) -> Result<Edit, String> {
    let is_near = |numbers: &[i64]| numbers.iter().all(|it| it.unsigned_abs() <= 4 * FAR as u64);
    let rect = |sides: Sides| {
        let [left, top, right, bottom] = sides;
        let rect = Rect::from_ranges(left..right, top..bottom).filter(|_| is_near(&sides));
        rect.ok_or("an edit's rectangle is empty, or too far out")
    };
    let board = board.ok_or("an edit lacks its board");
    Ok(match edit {
        StoredEdit::Stamp { blend, wraps } => {
            Edit::Stamp(Stamp { pattern: board?.pattern, blend, wraps })
        }
        StoredEdit::Clear(sides) => Edit::Clear(rect(sides)?),
        StoredEdit::ClearOutside(sides) => Edit::ClearOutside(rect(sides)?),
        StoredEdit::Advance(sides, part) => Edit::Advance(rect(sides)?, part),
        StoredEdit::Notes => Edit::Notes(board?.header.notes),
        StoredEdit::Soup(sides, soup, symmetry) => {
            Edit::Soup(rect(sides)?, soup.restored()?, symmetry)
        }
        StoredEdit::Move(_, Motion::Shift(by)) if !is_near(&[by.dx, by.dy]) => {
            return Err("a move goes too far".into());
        }
        StoredEdit::Move(sides, motion) => Edit::Move(rect(sides)?, motion),
        StoredEdit::Rule => Edit::Rule(board?.header.world.rule),
        StoredEdit::Topology => Edit::Topology(board?.header.world.topology),
        StoredEdit::LiteralB0 => Edit::B0(B0Reading::Literal),
        StoredEdit::BackgroundB0 => Edit::B0(B0Reading::Background),
        StoredEdit::World => Edit::World(board?.header.world),
        StoredEdit::Through(lens, inner) => {
            Edit::Through(lens, Box::new(restored(*inner, board.ok())?))
        }
    })
}

impl From<Soup> for StoredSoup {
    fn from(soup: Soup) -> Self {
        Self {
            density: soup.density.to_bits(),
            seed: soup.seed,
            states: soup.states.iter().collect(),
        }
    }
}

impl StoredSoup {
    fn restored(self) -> Result<Soup, String> {
        let density = f64::from_bits(self.density);
        if !(0.0..=1.0).contains(&density) {
            return Err("a soup's density is not from 0 to 1".into());
        }
        Ok(Soup::new(density, self.seed).mixing(StateSet::of(&self.states)))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::format::{Format, Options};
    use crate::rule::Marks;
    use crate::scene::read_file;
    use crate::space::{Arena, BigPoint, Edges, Notes, Offset, Point, Size, Topology};

    const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/version-2-past.agar");

    /// A soup, and an edit of every sort.
    fn sample() -> Past {
        let soup = Soup::new(0.1 + 0.2, u64::MAX);
        let arena = Arena { size: Size::new(30, 20), rule: Rule::life(), edges: Edges::Wrap };
        let rect = Rect::at(Point::new(2, 3), Size::new(6, 6));
        let stamp = |kind: CellKind, state: u64, blend: Blend| {
            let pattern = Pattern::from_cells(kind, [(Point::new(-1, 5), state)]).unwrap();
            Edit::Stamp(Stamp { pattern, blend, wraps: state == 1 })
        };
        let lens = Lens { origin: BigPoint::parse(["1e30", "-7"]).unwrap(), scale: 0 };
        let edits = [
            stamp(CellKind::BINARY, 1, Blend::Paint(1)),
            stamp(CellKind::States(200), 199, Blend::Copy),
            stamp(CellKind::Marked(Marks::History), 4, Blend::Xor),
            stamp(CellKind::Grains, 70_000, Blend::Pour(3)),
            stamp(CellKind::Entropy, 1, Blend::And),
            Edit::Clear(rect),
            Edit::ClearOutside(Rect::EVERYWHERE),
            Edit::Advance(rect, Part::Outside),
            Edit::Notes(Notes { name: Some("Mine".into()), ..Notes::default() }),
            Edit::Soup(rect, soup, Symmetry::D8),
            Edit::Move(rect, Motion::Shift(Offset::new(1, -2))),
            Edit::Move(rect, Motion::Clockwise),
            Edit::Rule("B36/S23".parse().unwrap()),
            Edit::Topology(Topology::bounded(Size::new(50, 50), Edges::Dish)),
            Edit::World(World::plane(Rule::life())),
            Edit::Through(lens, Box::new(stamp(CellKind::BINARY, 1, Blend::Over))),
        ];
        Past { first: Board::soup(arena, soup), edits: (0..).map(Big::from).zip(edits).collect() }
    }

    fn save(path: &Path, past: Vec<PastRecord>) -> Header {
        let mut board = Board::empty(World::plane(Rule::life()));
        board.header.generation = 20.into();
        let options = Options { past, ..Options::default() };
        crate::export::save(path, Format::Agar, &board.header, &board.pattern, &options).unwrap();
        assert_eq!(read_file(path, None).unwrap().board, board);
        board.header
    }

    #[test]
    fn every_sort_of_edit_comes_back_from_a_new_file_and_a_stored_one() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["new.agar", "new.agar.gz"] {
            let path = folder.path().join(name);
            let header = save(&path, past_records(&sample()));
            assert_eq!(read_past(&path, &header).unwrap(), Some(sample()));
        }
        let header = read_file(STORED.as_ref(), None).unwrap().board.header;
        assert_eq!(read_past(STORED.as_ref(), &header).unwrap(), Some(sample()));
    }

    #[test]
    fn a_past_keeps_each_reading_of_b0_even_under_a_rule_without_it() {
        use B0Reading::{Background, Literal};
        let torus = sample().first.header.world.with_b0(Background);
        let edits = [
            Edit::B0(Literal),
            Edit::World(torus.clone()),
            Edit::B0(Literal),
            Edit::B0(Background),
        ];
        let past =
            Past { first: Board::empty(torus), edits: (1..).map(Big::from).zip(edits).collect() };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("b0.agar");
        let header = save(&path, past_records(&past));
        let read = read_past(&path, &header).unwrap().unwrap();
        let readings = [0_u64, 1, 2, 3, 4].map(|generation| read.b0_at(&generation.into()));
        assert_eq!(readings, [Background, Literal, Background, Literal, Background]);
    }

    #[test]
    fn a_past_that_is_not_understood_is_refused_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("odd.agar");
        for json in [
            r#"{"generation":99,"edit":"Fold"}"#,
            r#"{"generation":99,"edit":"Rule"}"#,
            r#"{"generation":99,"edit":{"Clear":[5,0,5,1]}}"#,
            r#"{"generation":0,"edit":{"Clear":[0,0,1,1]}}"#,
        ] {
            let mut records = past_records(&sample());
            records.push(PastRecord { json: json.into(), board: None });
            let header = save(&path, records);
            assert!(read_past(&path, &header).unwrap_err().to_string().contains("its past is"));
        }
        fs::write(&path, "bo$2bo$3o!").unwrap();
        assert_eq!(read_past(&path, &sample().first.header).unwrap(), None);
    }
}
