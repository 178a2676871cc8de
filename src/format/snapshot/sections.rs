//! What all versions share: checksummed sections, and those that hold text.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

use crate::error::RuleError;
use crate::format::fault::{Fault, Outcome, quoted};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::Budget;
use crate::rule::{CellKind, Rule};
use crate::space::{Cells, Edges, Header, PatternBuilder, Point, World, memory};

pub const MAGIC: &[u8] = b"\x89AGAR\r\n\x1a";

pub type Tag = [u8; 4];
pub const HEAD: Tag = *b"HEAD";
const NAME: Tag = *b"NAME";
const AUTHOR: Tag = *b"AUTH";
const COMMENT: Tag = *b"NOTE";
const VIEW: Tag = *b"VIEW";
pub const END: Tag = *b"DONE";
pub const COMMON: [Tag; 6] = [HEAD, NAME, AUTHOR, COMMENT, VIEW, END];

/// The most bytes that a section of cells unpacks to. Packing can add a little.
pub const MAX_UNPACKED: usize = 32 << 20;
pub const MAX_PACKED: usize = 33 << 20;

/// A section ends with the piece or node that brings it to this many bytes, before packing.
pub const SECTION_BYTES: usize = 1 << 17;

/// Whether a file that begins with `start` is a snapshot, however early it is cut short.
pub fn is_one(start: &[u8]) -> bool {
    !start.is_empty() && start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic)
}

pub fn damaged(cause: &str) -> Fault {
    Fault::new(format!("the snapshot is damaged: {cause}"))
}

pub fn needs_newer(cause: &str) -> Fault {
    Fault::new(format!("this snapshot needs a newer agar: {cause}"))
}

pub struct Writer<'a> {
    out: &'a mut dyn Write,
    /// Of all the bytes so far, leaving out the checksums among them.
    sum: Hasher,
}

impl<'a> Writer<'a> {
    pub fn start(out: &'a mut dyn Write, version: u32) -> Outcome<Self> {
        let mut file = Self { out, sum: Hasher::new() };
        file.put(&[MAGIC, &version.to_le_bytes()])?;
        Ok(file)
    }

    /// Writes `parts`, then the checksum.
    fn put(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        for part in parts {
            self.sum.update(part);
            self.out.write_all(part)?;
        }
        self.out.write_all(&self.sum.clone().finalize().to_le_bytes())
    }

    pub fn section(&mut self, tag: Tag, body: &[u8]) -> Outcome {
        Ok(self.plain_section(tag, body)?)
    }

    /// The same, with the output's own error.
    pub fn plain_section(&mut self, tag: Tag, body: &[u8]) -> io::Result<()> {
        self.put(&[&tag, &(body.len() as u32).to_le_bytes(), body])
    }

    /// Writes the length of `bytes` and an LZ4 block of them, and empties them.
    pub fn packed_section(&mut self, tag: Tag, bytes: &mut Vec<u8>) -> Outcome {
        let body = lz4_flex::compress_prepend_size(bytes);
        bytes.clear();
        self.section(tag, &body)
    }

    /// Writes the name, the author, the comments and the view.
    pub fn notes(&mut self, header: &Header) -> Outcome {
        let notes = &header.notes;
        let texts = (notes.name.iter().map(|name| (NAME, name)))
            .chain(notes.author.iter().map(|author| (AUTHOR, author)))
            .chain(notes.comments.iter().map(|comment| (COMMENT, comment)));
        let mut budget = Budget::default();
        for (tag, text) in texts {
            budget.spend(text)?;
            self.section(tag, text.as_bytes())?;
        }
        if let Some(view) = header.view.as_ref().map(ToString::to_string) {
            Budget::check_line(view.len())?;
            self.section(VIEW, view.as_bytes())?;
        }
        Ok(())
    }
}

pub struct Reader<'a> {
    input: &'a mut dyn Read,
    /// As the [`Writer`]'s.
    sum: Hasher,
}

impl<'a> Reader<'a> {
    /// Reads up to the first section, and gives the version.
    pub fn start(input: &'a mut dyn Read) -> Outcome<(Self, u32)> {
        let mut file = Self { input, sum: Hasher::new() };
        file.take::<{ MAGIC.len() }>()?;
        let version = u32::from_le_bytes(file.take()?);
        file.verify()?;
        Ok((file, version))
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Outcome {
        self.input.read_exact(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged("it is cut short"),
            _ => error.into(),
        })
    }

    fn take<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        self.sum.update(&bytes);
        Ok(bytes)
    }

    fn verify(&mut self) -> Outcome {
        let mut stored = [0; 4];
        self.fill(&mut stored)?;
        if u32::from_le_bytes(stored) != self.sum.clone().finalize() {
            return Err(damaged("a checksum does not match"));
        }
        Ok(())
    }

    /// The next section's tag, and the length of its body.
    pub fn open(&mut self) -> Outcome<(Tag, usize)> {
        Ok((self.take()?, u32::from_le_bytes(self.take()?) as usize))
    }

    /// Reads the open section into `body`, and checks it.
    pub fn body(&mut self, length: usize, limit: usize, body: &mut Vec<u8>) -> Outcome {
        if length > limit {
            return Err(damaged("a section is too long"));
        }
        resize(body, length)?;
        self.fill(body)?;
        self.sum.update(body);
        self.verify()
    }

    /// Checks the open section, and keeps nothing of it.
    pub fn skip(&mut self, mut length: usize) -> Outcome {
        let mut buffer = [0; 4096];
        while length > 0 {
            let part = &mut buffer[..length.min(4096)];
            self.fill(part)?;
            self.sum.update(part);
            length -= part.len();
        }
        self.verify()
    }

    pub fn finish(self) -> Outcome {
        if self.input.read(&mut [0])? > 0 {
            return Err(damaged("it goes on after its end"));
        }
        Ok(())
    }
}

/// Gives `buffer` this `length` and any content. A length that is a lie touches no memory.
fn resize(buffer: &mut Vec<u8>, length: usize) -> Outcome {
    if length <= buffer.capacity() {
        buffer.resize(length, 0);
    } else {
        *buffer = Vec::new();
        *buffer = memory::zeroed(length as u64, || "a section of the snapshot".into())?;
    }
    Ok(())
}

/// Unpacks an LZ4 block into `bytes`, which must come to `length`.
pub fn unpack(block: &[u8], length: usize, bytes: &mut Vec<u8>) -> Outcome {
    if length <= MAX_UNPACKED {
        resize(bytes, length)?;
        if lz4_flex::decompress_into(block, bytes).ok() == Some(length) {
            return Ok(());
        }
    }
    Err(damaged("its cells do not unpack"))
}

/// Takes a field off the front of `body`.
pub fn field<const N: usize>(body: &mut &[u8]) -> Outcome<[u8; N]> {
    let (field, rest) =
        body.split_first_chunk().ok_or_else(|| damaged("a section is too short"))?;
    *body = rest;
    Ok(*field)
}

/// Seven bits a byte, from the lowest. The top bit says that more follow.
pub fn put_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number of any length off the front of `bytes`. One past 64 bits gives the highest.
pub fn varint(bytes: &mut &[u8]) -> Outcome<u64> {
    let (mut number, mut unit) = (0_u64, 1_u64);
    loop {
        let [byte] = field(bytes)?;
        number = number.saturating_add(unit.saturating_mul((byte & 0x7f).into()));
        unit = unit.saturating_mul(0x80);
        if byte < 0x80 {
            return Ok(number);
        }
    }
}

pub fn text(body: &[u8]) -> Outcome<&str> {
    str::from_utf8(body).map_err(|_| damaged("its text is not UTF-8"))
}

pub fn rule(text: &str) -> Outcome<Rule> {
    Rule::spelt(text).map_err(|RuleError { cause, .. }| {
        let rule = quoted(text);
        Fault::new(format!("cannot run the rule {rule}, which may need a newer agar: {cause}"))
    })
}

/// Takes the name, the author, a comment or the view. Any other section is refused.
pub fn take_note(tag: Tag, body: &[u8], draft: &mut Draft, budget: &mut Budget) -> Outcome {
    let mut note = || text(body).and_then(|text| budget.spend(text).map(|()| text.to_owned()));
    match tag {
        NAME => draft.notes.name = Some(note()?),
        AUTHOR => draft.notes.author = Some(note()?),
        COMMENT => draft.notes.comments.push(note()?),
        VIEW if draft.view.is_none() => {
            let view = serde_json::from_slice(body);
            draft.view = Some(view.map_err(|_| damaged("its view is not JSON"))?);
        }
        _ => return Err(damaged("a section is unknown or out of place")),
    }
    Ok(())
}

/// Gathers a snapshot's cells.
pub struct Gatherer {
    /// The file's own, whatever rule they are to be loaded under.
    pub world: World,
    pub kind: CellKind,
    pattern: PatternBuilder,
    outside_the_dish: u64,
}

impl Gatherer {
    /// Gives `draft` the file's `rule`. Its topology must be known.
    pub fn new(draft: &mut Draft, rule: Rule) -> Self {
        let kind = rule.kind();
        let world = World::new(rule.clone(), draft.topology);
        draft.set_own_rule(rule);
        Self { world, kind, pattern: PatternBuilder::new(kind), outside_the_dish: 0 }
    }

    /// Fills `cells` from their rows of `row_bytes` each, and adds them at `corner`.
    pub fn add(
        &mut self,
        corner: Point,
        mut cells: Cells,
        bytes: &[u8],
        row_bytes: usize,
    ) -> Outcome {
        let past_the_row = u64::MAX.unbounded_shl((cells.size().width - 1) % 64 + 1);
        let stride = cells.stride();
        for (row, bytes) in cells.words_mut().chunks_mut(stride).zip(bytes.chunks(row_bytes)) {
            let (words, rest) = bytes.as_chunks();
            for (word, bytes) in row.iter_mut().zip(words) {
                *word = u64::from_le_bytes(*bytes);
            }
            let last = &mut row[stride - 1];
            *last |= rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            if *last & past_the_row != 0 {
                return Err(damaged("it has cells past the board's edge"));
            }
        }
        // Clipping now spares a board in a dish the copy that adopting it would make.
        if self.world.topology.rim().is_some_and(Edges::is_masked) {
            let before = cells.population_of(self.kind);
            self.world.clip(&mut cells, corner);
            self.outside_the_dish += before - cells.population_of(self.kind);
        }
        Ok(self.pattern.add(corner, cells)?)
    }

    pub fn finish(self, draft: &mut Draft) {
        draft.pattern = Some(self.pattern.finish());
        draft.outside_the_dish = self.outside_the_dish;
    }
}
