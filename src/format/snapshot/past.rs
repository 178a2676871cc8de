//! The sections in which the window keeps a board's past. Only the window asks for them.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use flate2::bufread::MultiGzDecoder;

use super::sections::{self, END, Reader, Tag, Writer, damaged, is_one};
use crate::error::Result;
use crate::format::fault::Outcome;
use crate::format::options::{Options, PastRecord};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::space::memory;

/// A record's JSON.
const RECORD: Tag = *b"past";
/// The next bytes of the snapshot that belongs to the record before it.
const PART: Tag = *b"part";

/// Puts what is written into sections.
struct Parts<'a, 'b>(&'a mut Writer<'b>);

impl Write for Parts<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(MAX_LINE)];
        self.0.plain_section(PART, part).map(|()| part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn write(file: &mut Writer, records: &[PastRecord]) -> Outcome {
    for PastRecord { json, board } in records {
        file.section(RECORD, json.as_bytes())?;
        if let Some(board) = board {
            let mut parts = BufWriter::with_capacity(1 << 16, Parts(file));
            super::write(&mut parts, &board.header, &board.pattern, &Options::default())?;
            parts.flush()?;
        }
    }
    Ok(())
}

/// The past in a snapshot, which may be gzipped. Any other file has none. `name` is for messages.
pub fn read_past(mut input: impl BufRead, name: &str) -> Result<Vec<PastRecord>> {
    const GZIP: &[u8] = b"\x1f\x8b";
    let mut read = || -> Outcome<Vec<PastRecord>> {
        if input.fill_buf()?.starts_with(GZIP) {
            return read_unpacked(&mut BufReader::new(MultiGzDecoder::new(&mut input)));
        }
        read_unpacked(&mut input)
    };
    read().map_err(|fault| fault.reading(name))
}

fn read_unpacked(mut input: &mut dyn BufRead) -> Outcome<Vec<PastRecord>> {
    let mut records: Vec<PastRecord> = Vec::new();
    if !is_one(input.fill_buf()?) {
        return Ok(records);
    }
    let (mut file, _) = Reader::start(&mut input as &mut dyn Read)?;
    let (mut body, mut inner): (Vec<u8>, Vec<u8>) = Default::default();
    loop {
        let (tag, length) = file.open()?;
        if tag != PART && !inner.is_empty() {
            let owner = records.last_mut().ok_or_else(|| damaged("its past is out of order"))?;
            let mut draft = Draft::new(None);
            super::read(&mut &std::mem::take(&mut inner)[..], &mut draft)?;
            owner.board = Some(draft.finish("agar")?.board);
        }
        match tag {
            END => return Ok(records),
            RECORD => {
                file.body(length, MAX_LINE, &mut body)?;
                records.push(PastRecord { json: sections::text(&body)?.into(), board: None });
            }
            PART => {
                file.body(length, MAX_LINE, &mut body)?;
                // A list that grows may take twice what it holds.
                let total = 2 * (inner.len() + length) as u64;
                memory::claim(2 * length as u64, total, || "the board's past".into())?;
                inner.extend(&body);
            }
            _ => file.skip(length)?,
        }
    }
}
