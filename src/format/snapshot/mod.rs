//! agar's own format, which holds everything. `docs/formats.md` gives it byte for byte.
//!
//! Every snapshot ever written must keep opening. Version 2 grows by new sections and new words
//! in its header, which an older reader skips or refuses as coming from a newer agar.

mod bookmark;
mod head;
mod nodes;
mod past;
mod pieces;
mod sections;
mod version_1;

use std::io::{BufReader, Read, Write};

use super::fault::{Fault, Outcome};
use super::options::Options;
use super::reading::draft::Draft;
use super::reading::limits::{Budget, MAX_LINE};
use crate::rule::{Origin, Program, RuleTable};
use crate::space::{CellMap, Header, Topology};
pub use bookmark::{copy_with_bookmark, read_bookmark};
use head::Carried;
pub use past::read_past;
pub use sections::is_one;
use sections::{END, HEAD, MAX_PACKED, Reader, Tag, Writer, damaged, needs_newer};

const VERSION: u32 = 2;

/// The text of a rule table. It comes before the header, which names it.
const TABLE: Tag = *b"RULE";
/// The text of a rule in WGSL, also before the header, which has its parameters and its seed.
const PROGRAM: Tag = *b"WGSL";

pub fn write(
    out: &mut dyn Write,
    header: &Header,
    cells: &dyn CellMap,
    options: &Options,
) -> Outcome {
    let mut file = Writer::start(out, VERSION)?;
    if let Some(bookmark) = &options.bookmark {
        file.section(bookmark::TAG, bookmark.as_bytes())?;
    }
    if let Some(table) = RuleTable::of(&header.world.rule) {
        file.section(TABLE, table.text().as_bytes())?;
    }
    if let Some(program) =
        Program::of(&header.world.rule).filter(|it| *it.origin() != Origin::Notation)
    {
        file.section(PROGRAM, program.text().as_bytes())?;
    }
    file.section(HEAD, head::print(header).as_bytes())?;
    file.notes(header)?;
    let tree = cells.tree()?.filter(|_| header.world.topology == Topology::Plane);
    match tree.map(nodes::worth_writing).transpose()?.flatten() {
        Some(tree) => nodes::write(&mut file, &tree)?,
        None => pieces::write(&mut file, cells)?,
    }
    past::write(&mut file, &options.past)?;
    file.section(END, &[])
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let mut input = BufReader::new(input);
    let (mut file, version) = Reader::start(&mut input)?;
    match version {
        0 => return Err(damaged("its version is 0")),
        1 => version_1::read(&mut file, draft)?,
        VERSION => read_sections(&mut file, draft)?,
        _ => {
            return Err(Fault::new(format!(
                "this snapshot has version {version} and comes from a newer agar; this one reads \
                 up to version {VERSION}"
            )));
        }
    }
    file.finish()
}

/// Reads the next section that this version knows into `body`.
fn next_known(file: &mut Reader, body: &mut Vec<u8>) -> Outcome<Tag> {
    loop {
        let (tag, length) = file.open()?;
        if [pieces::TAG, nodes::TAG, TABLE, PROGRAM].contains(&tag) {
            return file.body(length, MAX_PACKED, body).map(|()| tag);
        }
        if sections::COMMON.contains(&tag) {
            return file.body(length, MAX_LINE, body).map(|()| tag);
        }
        // Only a sound checksum tells a new kind of section from a damaged tag.
        file.skip(length)?;
        if !tag[0].is_ascii_lowercase() {
            return Err(needs_newer(&format!("it has a section {}", tag.escape_ascii())));
        }
    }
}

fn read_sections(file: &mut Reader, draft: &mut Draft) -> Outcome {
    let mut body = Vec::new();
    let (mut first, mut carried) = (next_known(file, &mut body)?, Carried::Nothing);
    if first == TABLE {
        let unfit = |(line, cause)| needs_newer(&format!("line {line} of its rule table: {cause}"));
        carried = Carried::Table(
            RuleTable::read(sections::text(&body)?, Origin::Carried).map_err(unfit)?,
        );
        first = next_known(file, &mut body)?;
    } else if first == PROGRAM {
        carried = Carried::Program(sections::text(&body)?.into());
        first = next_known(file, &mut body)?;
    }
    if first != HEAD {
        return Err(damaged("it does not start with its header"));
    }
    let gatherer = head::read(&body, carried, draft)?;
    let mut nodes = nodes::Decoder::new(gatherer.world.clone());
    let mut pieces = pieces::Decoder::new(gatherer);
    let mut budget = Budget::default();
    loop {
        match next_known(file, &mut body)? {
            pieces::TAG => pieces.read(&body)?,
            nodes::TAG => nodes.read(&body)?,
            END if body.is_empty() => break,
            tag => sections::take_note(tag, &body, draft, &mut budget)?,
        }
    }
    pieces.finish(draft);
    nodes.finish(draft)
}
