//! Names and comments, and the lines that carry them.

use std::io::Write;

use super::text::{Line, after};
use crate::error::printable;
use crate::format::fault::Outcome;
use crate::space::Notes;

/// Golly reads the tail of a line of more than 20,000 bytes as cells.
const LONGEST_WRITTEN: usize = 4000;

/// How a format starts the line of a name, an author and a comment.
pub struct Tags {
    name: &'static str,
    author: &'static str,
    comment: &'static str,
}

pub const HASH: Tags = Tags { name: "#N", author: "#O", comment: "#C" };
pub const BANG: Tags = Tags { name: "!Name:", author: "!Author:", comment: "!" };

/// Keeps a line that is no part of the pattern: a comment of any style, or a title.
pub fn take(notes: &mut Notes, line: &Line) {
    let text = line.text.as_str();
    let bare = !text.starts_with(['#', '!']);
    let name = line.tagged(HASH.name).or_else(|| after(text, BANG.name)).or(bare.then_some(text));
    let author = line.tagged(HASH.author).or_else(|| after(text, BANG.author));
    let comment = match (name.map(str::trim), author.map(str::trim)) {
        (Some(""), _) | (_, Some("")) => return,
        (Some(name), _) if notes.name.is_none() => return notes.name = Some(name.into()),
        (_, Some(author)) if notes.author.is_none() => return notes.author = Some(author.into()),
        (Some(second), _) | (_, Some(second)) => second,
        _ if line.tagged(HASH.comment).or(line.tagged("#D")).is_some() => &text[2..],
        _ => &text[1..],
    };
    // Any further spaces may be part of a diagram.
    notes.comments.push(comment.strip_prefix(' ').unwrap_or(comment).into());
}

/// Writes `notes` so that none of their text can be read as anything else.
pub fn write(out: &mut dyn Write, notes: &Notes, tags: &Tags) -> Outcome {
    let lines = (notes.name.iter().map(|name| (tags.name, name)))
        .chain(notes.author.iter().map(|author| (tags.author, author)))
        .chain(notes.comments.iter().map(|comment| (tags.comment, comment)));
    for (mut tag, text) in lines {
        let chars: Vec<char> = printable(text).trim_end().chars().collect();
        if chars.is_empty() {
            writeln!(out, "{tag}")?;
        }
        for piece in chars.chunks(LONGEST_WRITTEN) {
            writeln!(out, "{tag} {}", String::from_iter(piece))?;
            tag = tags.comment;
        }
    }
    Ok(())
}

/// Whether `line` gives a pattern's name, and so may be the first of a pattern.
pub fn is_name(line: &str) -> bool {
    after(line, "#N ").or(after(line, BANG.name)).is_some()
}
