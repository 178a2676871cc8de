//! The section in which a run notes how far it has come.

use std::io::{BufRead, Read, Write};

use super::sections::{END, MAX_PACKED, Reader, Tag, Writer, is_one};
use crate::error::Result;
use crate::format::fault::Outcome;
use crate::format::reading::limits::MAX_LINE;

/// A bookmark's section comes first. It is no part of the board, whose reader skips it.
pub const TAG: Tag = *b"mark";

/// What a run noted in the snapshot that it left; `None` for any other file. `name` is for messages.
pub fn read_bookmark(mut input: impl BufRead, name: &str) -> Result<Option<Vec<u8>>> {
    let mut read = || -> Outcome<Option<Vec<u8>>> {
        if !is_one(input.fill_buf()?) {
            return Ok(None);
        }
        let (mut file, _) = Reader::start(&mut input)?;
        let (TAG, length) = file.open()? else { return Ok(None) };
        let mut body = Vec::new();
        file.body(length, MAX_LINE, &mut body)?;
        Ok(Some(body))
    };
    read().map_err(|fault| fault.reading(name))
}

/// Copies a run's snapshot with another `bookmark`. Its cells are not unpacked.
pub fn copy_with_bookmark(
    input: &mut dyn Read,
    out: &mut dyn Write,
    name: &str,
    bookmark: &str,
) -> Result<()> {
    let mut copy = || -> Outcome {
        let (mut old, version) = Reader::start(input)?;
        let (mut new, mut body) = (Writer::start(out, version)?, Vec::new());
        loop {
            let (tag, length) = old.open()?;
            old.body(length, MAX_PACKED, &mut body)?;
            new.section(tag, if tag == TAG { bookmark.as_bytes() } else { &body })?;
            if tag == END {
                return old.finish();
            }
        }
    };
    copy().map_err(|fault| fault.writing(name))
}
