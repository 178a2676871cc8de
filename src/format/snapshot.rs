//! agar's own format, which holds everything. `docs/formats.md` gives it byte for byte.
//!
//! Every snapshot ever written must keep opening: a change of layout needs a new [`VERSION`],
//! and a reader for each older one.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

use super::canvas::{FAR, too_far};
use super::draft::Draft;
use super::extract::Extract;
use super::fault::{Fault, Outcome, quoted};
use super::notes::{Budget, MAX_LINE};
use crate::error::RuleError;
use crate::space::{Cells, Edges, Size, memory};

const MAGIC: &[u8] = b"\x89AGAR\r\n\x1a";
const VERSION: u32 = 1;

type Tag = [u8; 4];
const HEAD: Tag = *b"HEAD";
const NAME: Tag = *b"NAME";
const AUTHOR: Tag = *b"AUTH";
const COMMENT: Tag = *b"NOTE";
const VIEW: Tag = *b"VIEW";
const BAND: Tag = *b"BAND";
const END: Tag = *b"DONE";

/// By their number in the file.
const EDGES: [Edges; 3] = [Edges::Dead, Edges::Wrap, Edges::Dish];

/// The most bytes that a band unpacks to. Packing can add a little.
const MAX_BAND: usize = 32 << 20;
const MAX_PACKED_BAND: usize = 33 << 20;

/// A file and the checksum of all its bytes so far, leaving out the checksums among them.
struct Summed<T> {
    file: T,
    sum: Hasher,
}

impl Summed<&mut dyn Write> {
    /// Writes `parts`, then the checksum.
    fn put(&mut self, parts: &[&[u8]]) -> Outcome {
        for part in parts {
            self.sum.update(part);
            self.file.write_all(part)?;
        }
        Ok(self.file.write_all(&self.sum.clone().finalize().to_le_bytes())?)
    }

    fn section(&mut self, tag: Tag, body: &[u8]) -> Outcome {
        self.put(&[&tag, &(body.len() as u32).to_le_bytes(), body])
    }
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    let (header, size) = (extract.header, extract.region.size);
    let (rule, edges) = (&header.world.rule, header.world.edges);
    let endless = header.endless.map(|axis| axis.is_some());
    let origin = [0, 1].map(|axis| if endless[axis] { extract.origin()[axis] } else { 0 });
    if origin.iter().any(|at| !(-FAR..=FAR).contains(at)) {
        return Err(too_far());
    }
    let mut file = Summed { file: out, sum: Hasher::new() };
    file.put(&[MAGIC, &VERSION.to_le_bytes()])?;
    let head: [&[u8]; _] = [
        &size.width.to_le_bytes(),
        &size.height.to_le_bytes(),
        &header.generation.to_le_bytes(),
        &origin[0].to_le_bytes(),
        &origin[1].to_le_bytes(),
        &endless.map(u8::from),
        &[EDGES.iter().take_while(|&&other| other != edges).count() as u8, rule.planes() as u8],
        &rule.to_string().into_bytes(),
    ];
    file.section(HEAD, &head.concat())?;

    let (notes, view) = (&header.notes, header.view.as_ref().map(ToString::to_string));
    let texts = (notes.name.iter().map(|name| (NAME, name)))
        .chain(notes.author.iter().map(|author| (AUTHOR, author)))
        .chain(notes.comments.iter().map(|comment| (COMMENT, comment)));
    let mut budget = Budget::default();
    for (tag, text) in texts {
        budget.spend(text)?;
        file.section(tag, text.as_bytes())?;
    }
    if let Some(view) = view {
        Budget::check_line(view.len())?;
        file.section(VIEW, view.as_bytes())?;
    }

    let (mut bytes, mut body) = (Vec::new(), Vec::new());
    for band in extract.region.bands_of(rule.planes()) {
        let cells = extract.cells.read(band)?.with_planes(rule.planes())?;
        bytes.clear();
        for y in 0..band.size.height {
            for plane in 0..cells.planes() {
                bytes.extend(cells.row(plane, y).iter().flat_map(|word| word.to_le_bytes()));
            }
        }
        body.resize(4 + lz4_flex::block::get_maximum_output_size(bytes.len()), 0);
        body[..4].copy_from_slice(&band.size.height.to_le_bytes());
        let packed = lz4_flex::compress_into(&bytes, &mut body[4..]).map_err(io::Error::other)?;
        file.section(BAND, &body[..4 + packed])?;
    }
    file.section(END, &[])
}

/// Whether a file that begins with `start` is a snapshot, however early it is cut short.
pub fn is_one(start: &[u8]) -> bool {
    !start.is_empty() && start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic)
}

fn damaged(cause: &str) -> Fault {
    Fault::new(format!("the snapshot is damaged: {cause}"))
}

impl Summed<&mut dyn Read> {
    fn fill(&mut self, buffer: &mut [u8]) -> Outcome {
        self.file.read_exact(buffer).map_err(|error| match error.kind() {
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
        match u32::from_le_bytes(stored) == self.sum.clone().finalize() {
            true => Ok(()),
            false => Err(damaged("a checksum does not match")),
        }
    }

    /// Reads the next section into `body`, and checks it.
    fn section(&mut self, body: &mut Vec<u8>) -> Outcome<Tag> {
        let (tag, length) = (self.take()?, u32::from_le_bytes(self.take()?) as usize);
        if length > if tag == BAND { MAX_PACKED_BAND } else { MAX_LINE } {
            return Err(damaged("a section is too long"));
        }
        body.resize(length, 0);
        self.fill(body)?;
        self.sum.update(body);
        self.verify().map(|()| tag)
    }
}

/// Takes a field off the front of `body`.
fn field<const N: usize>(body: &mut &[u8]) -> Outcome<[u8; N]> {
    let (field, rest) =
        body.split_first_chunk().ok_or_else(|| damaged("a section is too short"))?;
    *body = rest;
    Ok(*field)
}

fn text(body: &[u8]) -> Outcome<&str> {
    str::from_utf8(body).map_err(|_| damaged("its text is not UTF-8"))
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let mut input = io::BufReader::new(input);
    let mut file = Summed { file: &mut input as &mut dyn Read, sum: Hasher::new() };
    file.take::<{ MAGIC.len() }>()?;
    let version = u32::from_le_bytes(file.take()?);
    file.verify()?;
    match version {
        0 => return Err(damaged("its version is 0")),
        VERSION => {}
        _ => {
            return Err(Fault::new(format!(
                "this snapshot has version {version} and comes from a newer agar; this one reads \
                 up to version {VERSION}"
            )));
        }
    }
    let mut body = Vec::new();
    if file.section(&mut body)? != HEAD {
        return Err(damaged("it does not start with its header"));
    }
    let mut cells = read_head(&body, draft)?;
    let (mut budget, mut rows, mut unpacked) = (Budget::default(), 0, Vec::new());
    loop {
        let tag = file.section(&mut body)?;
        let mut note = || text(&body).and_then(|text| budget.spend(text).map(|()| text.to_owned()));
        match tag {
            NAME => draft.notes.name = Some(note()?),
            AUTHOR => draft.notes.author = Some(note()?),
            COMMENT => draft.notes.comments.push(note()?),
            VIEW if draft.view.is_none() => {
                let view = serde_json::from_slice(&body);
                draft.view = Some(view.map_err(|_| damaged("its view is not JSON"))?);
            }
            BAND => rows += read_band(&body, &mut cells, rows, &mut unpacked)?,
            END if rows == cells.size().height && body.is_empty() => break,
            _ => return Err(damaged("a section is unknown or out of place")),
        }
    }
    if file.file.read(&mut [0])? > 0 {
        return Err(damaged("it goes on after its end"));
    }
    draft.cells = Some(cells);
    Ok(())
}

/// Takes what the header says, and makes room for the cells.
fn read_head(mut body: &[u8], draft: &mut Draft) -> Outcome<Cells> {
    let body = &mut body;
    let size = Size::checked(u32::from_le_bytes(field(body)?), u32::from_le_bytes(field(body)?))?;
    draft.set_size(size);
    draft.generation = u64::from_le_bytes(field(body)?);
    let origin = [i64::from_le_bytes(field(body)?), i64::from_le_bytes(field(body)?)];
    for (axis, endless) in field::<2>(body)?.into_iter().enumerate() {
        match (endless, origin[axis]) {
            (0, 0) => {}
            (1, at) if (-FAR..=FAR).contains(&at) => {
                (draft.bounds[axis], draft.origin[axis]) = (None, at);
            }
            _ => return Err(damaged("its position is not possible")),
        }
    }
    let [edges, planes] = field(body)?;
    draft.edges = *EDGES.get(usize::from(edges)).ok_or_else(|| damaged("its edges are unknown"))?;
    let rule = text(body)?;
    match rule.parse() {
        Ok(rule) => draft.set_own_rule(rule),
        Err(RuleError { cause, .. }) => {
            return Err(Fault::new(format!(
                "cannot run the rule {}, which may need a newer agar: {cause}",
                quoted(rule)
            )));
        }
    }
    if draft.own_rule().is_some_and(|rule| rule.planes() != u32::from(planes)) {
        return Err(damaged("its cells do not match its rule"));
    }
    Ok(Cells::new(size, planes.into())?)
}

/// Unpacks a band into `cells` from row `top` on, and says how many rows it had.
fn read_band(mut body: &[u8], cells: &mut Cells, top: u32, bytes: &mut Vec<u8>) -> Outcome<u32> {
    let rows = u32::from_le_bytes(field(&mut body)?);
    let (size, planes, row_bytes) = (cells.size(), cells.planes(), cells.stride() * 8);
    let length = u64::from(rows) * u64::from(planes) * row_bytes as u64;
    if !(1..=size.height - top).contains(&rows) || length > MAX_BAND as u64 {
        return Err(damaged("a band has a wrong number of rows"));
    }
    if bytes.len() as u64 != length {
        *bytes = memory::zeroed(length, || "a band of the snapshot".into())?;
    }
    if lz4_flex::decompress_into(body, bytes).ok() != Some(bytes.len()) {
        return Err(damaged("a band does not unpack"));
    }
    let past_the_row = u64::MAX.unbounded_shl((size.width - 1) % 64 + 1);
    for (index, bytes) in (0..).zip(bytes.chunks(row_bytes)) {
        let row = cells.row_mut(index % planes, top + index / planes);
        for (word, bytes) in row.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        if row.last().is_some_and(|word| word & past_the_row != 0) {
            return Err(damaged("it has cells past the board's edge"));
        }
    }
    Ok(rows)
}
