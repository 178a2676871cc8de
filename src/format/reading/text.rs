//! A stream of text in which every line ends with LF, whatever the file's line ends.
//!
//! It is UTF-8, or UTF-16 after a byte-order mark. A byte that is neither becomes U+FFFD.

use std::io::Read;
use std::str::FromStr;

use encoding_rs::{Decoder, UTF_8};

use super::limits::{Budget, MAX_LINE};
use crate::format::fault::{Fault, Outcome, Place, quoted};

const CHUNK: u64 = 1 << 16;

/// No board needs this much white space in a row, and a gzip can hold any amount.
const MAX_BLANKS: usize = 16 << 20;

/// What pasting from a web page leaves: a no-break space, a zero-width one, a byte-order mark.
const WIDE_BLANKS: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

pub const NOT_UNICODE: &str = "a character in an old encoding; save the file as UTF-8";

/// A piece of a [`Text`], which may have been cut within a character.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// White space within a line. DOS editors end a file with Ctrl-Z.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a)
}

/// `text` without the blanks around it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\x1a' | '\u{200b}' | '\u{feff}'))
}

/// What follows `prefix` in `text`, whatever their case.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A line without the blanks around it.
pub struct Line {
    pub text: String,
    place: Place,
}

impl Line {
    /// Where `part`, a slice of this line's text, starts in the file.
    pub fn place_of(&self, part: &str) -> Place {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        (self.place.0, self.place.1 + before.chars().count() as u64)
    }

    pub fn fault(&self, part: &str, cause: impl Into<String>) -> Fault {
        Fault::new(cause).at(self.place_of(part))
    }

    pub fn expected(&self, part: &str, what: &str) -> Fault {
        let found = if part.is_empty() { "nothing".into() } else { quoted(part) };
        self.fault(part, format!("expected {what}, found {found}"))
    }

    pub fn parse<T: FromStr>(&self, part: &str, what: &str) -> Outcome<T> {
        let part = part.trim();
        part.parse().map_err(|_| self.expected(part, what))
    }

    /// The rest of the line, if its first word is `tag` in any case.
    pub fn tagged(&self, tag: &str) -> Option<&str> {
        let rest = after(&self.text, tag)?;
        rest.chars().next().is_none_or(char::is_whitespace).then(|| rest.trim_start())
    }

    /// The same for a tag of a position or a rule, which old files follow with no blank, as in
    /// `#P-4 -4` or `#RB36/S23`.
    pub fn tagged_closely(&self, tag: &str) -> Option<&str> {
        let rest = after(&self.text, tag)?;
        match rest.as_bytes() {
            [b'0'..=b'9', ..]
            | [b'-' | b'+' | b'/' | b'B' | b'b' | b'S' | b's', b'0'..=b'9', ..] => Some(rest),
            _ => self.tagged(tag),
        }
    }
}

pub struct Text<'a> {
    input: &'a mut dyn Read,
    decoder: Decoder,
    ended: bool,
    buffer: Vec<u8>,
    /// The next byte in `buffer`.
    at: usize,
    /// Lines are counted only on demand: `place` is that of `buffer[counted]`.
    counted: usize,
    place: Place,
    /// CRs held back until it is known whether an LF follows.
    returns: usize,
    blanks: usize,
    budget: Budget,
}

impl<'a> Text<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            ended: false,
            buffer: Vec::new(),
            at: 0,
            counted: 0,
            place: (1, 1),
            returns: 0,
            blanks: 0,
            budget: Budget::default(),
        }
    }

    /// The next piece of the input, as UTF-8.
    fn next_chunk(&mut self) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::with_capacity(CHUNK as usize);
        self.input.take(CHUNK).read_to_end(&mut bytes)?;
        self.ended = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small");
        let mut text = String::with_capacity(room);
        // With that much room, it takes every byte.
        let _ = self.decoder.decode_to_string(&bytes, &mut text, self.ended);
        Ok(text.into_bytes())
    }

    #[cold]
    fn refill(&mut self) -> Outcome {
        self.place();
        self.buffer.drain(..self.at);
        self.at = 0;
        self.counted = 0;

        let chunk = self.next_chunk()?;
        let blank = chunk.iter().all(|byte| !byte.is_ascii_graphic());
        self.blanks = if blank { self.blanks + chunk.len() } else { 0 };
        if self.blanks > MAX_BLANKS {
            return Err(Fault::new("found more than 16 MiB of nothing but blanks"));
        }
        for (index, piece) in split_at_returns(&chunk).enumerate() {
            self.returns += usize::from(index > 0);
            // CR CR LF is one line end too: CRLF that went through a second conversion.
            let held = if piece.first().is_none_or(|&byte| byte == b'\n') { 2 } else { 0 };
            self.buffer.resize(self.buffer.len() + self.returns.saturating_sub(held), b'\n');
            self.returns = if piece.is_empty() { self.returns.min(held) } else { 0 };
            self.buffer.extend_from_slice(piece);
        }
        Ok(())
    }

    /// What comes next: at least `wanted` bytes, unless the file ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> Outcome<&[u8]> {
        while self.buffer.len() - self.at < wanted && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[inline]
    pub fn peek(&mut self) -> Outcome<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    /// Passes over bytes that `ahead` has shown.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub fn place(&mut self) -> Place {
        let mut passed = &self.buffer[self.counted..self.at];
        if let Some(last) = passed.iter().rposition(|&byte| byte == b'\n') {
            let lines = passed.iter().map(|&byte| u32::from(byte == b'\n')).sum::<u32>();
            self.place = (self.place.0 + u64::from(lines), 1);
            passed = &passed[last + 1..];
        }
        self.place.1 += passed.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        self.counted = self.at;
        self.place
    }

    /// Passes over blanks on this line, and says how many there were.
    pub fn skip_blanks(&mut self) -> Outcome<usize> {
        let mut count = 0;
        loop {
            self.at += match self.ahead(3)? {
                [byte, ..] if is_blank(*byte) => 1,
                next => match WIDE_BLANKS.iter().find(|wide| next.starts_with(wide.as_bytes())) {
                    Some(wide) => wide.len(),
                    None => return Ok(count),
                },
            };
            count += 1;
        }
    }

    /// Passes over blanks and line ends, and shows the byte after them.
    pub fn skip_space(&mut self) -> Outcome<Option<u8>> {
        loop {
            self.skip_blanks()?;
            match self.peek()? {
                Some(b'\n') => self.at += 1,
                next => return Ok(next),
            }
        }
    }

    /// The rest of this line, or its first `limit` bytes.
    pub fn peek_line(&mut self, limit: usize) -> Outcome<&[u8]> {
        let mut searched = 0;
        let length = loop {
            let ahead = self.ahead(searched + 1)?;
            let ahead = &ahead[..ahead.len().min(limit)];
            match ahead[searched..].iter().position(|&byte| byte == b'\n') {
                Some(more) => break searched + more,
                None if ahead.len() == searched || ahead.len() == limit => break ahead.len(),
                None => searched = ahead.len(),
            }
        };
        Ok(&self.buffer[self.at..][..length])
    }

    /// Passes over a line that is shorter than `limit`, and its end.
    pub fn skip_line(&mut self, limit: usize) -> Outcome {
        let length = self.peek_line(limit)?.len();
        self.at = self.buffer.len().min(self.at + length + 1);
        Ok(())
    }

    /// Passes over the first `count` characters of this line.
    pub fn skip_characters(&mut self, count: usize) -> Outcome {
        let line = self.peek_line(MAX_LINE)?;
        let length = decode(line).chars().take(count).map(char::len_utf8).sum::<usize>();
        self.at += length.min(line.len());
        Ok(())
    }

    /// Makes the text end after `bytes` that `ahead` has shown.
    pub fn end_after(&mut self, bytes: usize) {
        self.buffer.truncate(self.at + bytes);
        self.ended = true;
    }

    /// Takes the next `bytes` that `ahead` has shown, as if they were a line.
    pub fn part_of_line(&mut self, bytes: usize) -> Line {
        let place = self.place();
        let text = trim(&decode(&self.buffer[self.at..][..bytes])).to_owned();
        self.at += bytes;
        Line { text, place }
    }

    /// Takes the rest of this line, and its end.
    pub fn line(&mut self) -> Outcome<Line> {
        self.skip_blanks()?;
        let length = self.peek_line(MAX_LINE + 1)?.len();
        Budget::check_line(length).map_err(|fault| fault.at(self.place()))?;
        let line = self.part_of_line(length);
        self.at = self.buffer.len().min(self.at + 1);
        Ok(line)
    }

    /// Takes a line that counts towards the limit on comments.
    pub fn comment(&mut self) -> Outcome<Line> {
        let line = self.line()?;
        if !line.text.is_empty() {
            self.budget.spend(&line.text).map_err(|fault| fault.at(line.place))?;
        }
        Ok(line)
    }

    /// The fault of finding the next character in place of `what`.
    pub fn expected(&mut self, what: &str) -> Fault {
        let found = match self.ahead(4) {
            Err(fault) => return fault,
            Ok([]) => "the end of the file".into(),
            Ok([b'\n', ..]) => "the end of the line".into(),
            Ok(next) => match next.utf8_chunks().next().and_then(|c| c.valid().chars().next()) {
                Some(char::REPLACEMENT_CHARACTER) => NOT_UNICODE.into(),
                Some(c) if !c.is_control() => format!("'{c}'"),
                _ => format!("the byte {:#04x}", next[0]),
            },
        };
        Fault::new(format!("expected {what}, found {found}")).at(self.place())
    }
}

/// `chunk` cut at each CR. Most files have none, which `contains` finds far faster than `split`.
fn split_at_returns(chunk: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = if chunk.contains(&b'\r') { usize::MAX } else { 1 };
    chunk.splitn(pieces, |&byte| byte == b'\r')
}
