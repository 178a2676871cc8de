//! The tags and fences that forums and chats put around a pattern.

use super::{rle, sequel};
use crate::format::fault::Outcome;
use crate::format::reading::draft::Draft;
use crate::format::reading::text::Text;

/// How an opening starts, what ends the opening, and the closing.
const WRAPPINGS: [(&str, &str, &str); 5] = [
    ("[code", "]", "[/code]"),
    ("<code", ">", "</code>"),
    ("<pre", ">", "</pre>"),
    ("```", "", "```"),
    ("`", "", "`"),
];

/// Nothing longer is posted anywhere.
const LONGEST: usize = 8 << 20;

pub struct Opening {
    /// Where in its line the content starts, in characters.
    pub end: usize,
    closing: &'static str,
}

/// The opening in `line`, if it has one.
pub fn opening_in(line: &str) -> Option<Opening> {
    let lower = line.to_ascii_lowercase();
    WRAPPINGS.into_iter().find_map(|(start, end, closing)| {
        // Within a sentence, a backtick more likely quotes a word.
        let at = lower.find(start).filter(|&at| start != "`" || lower[..at].trim().is_empty())?;
        // After a pattern, it is a closing whose opening was not copied.
        if rle::is_header(line.trim_start()) || rle::is_body(&line[..at]) {
            return None;
        }
        let rest = &lower[at + start.len()..];
        let mut content = &rest[rest.find(end)? + end.len()..];
        // A fence may name a language.
        if start == "```" && content.trim_end().chars().all(|c| c.is_ascii_alphanumeric()) {
            content = "";
        }
        Some(Opening { end: lower[..lower.len() - content.len()].chars().count(), closing })
    })
}

/// Makes `text`, which is just past `opening`, end at the closing.
pub fn close(text: &mut Text, draft: &mut Draft, opening: &Opening) -> Outcome {
    let closing = opening.closing.as_bytes();
    let rest = text.ahead(LONGEST)?;
    let places = rest.windows(closing.len()).enumerate();
    let mut closings = places.filter(|(_, it)| it.eq_ignore_ascii_case(closing)).map(|(at, _)| at);
    if let Some(end) = closings.next() {
        // A fence opens as it closes.
        let others = closings.count() / if closing.starts_with(b"`") { 2 } else { 1 };
        sequel::warn_of_others(draft, others, rest.len() < LONGEST);
        text.end_after(end);
    }
    Ok(())
}
