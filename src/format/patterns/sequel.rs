//! What follows a pattern in its file: comments, or more patterns.

use crate::format::fault::{Fault, Outcome};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::marks::Alive;
use crate::format::reading::text::{Text, after, decode, trim};
use crate::format::reading::{lines, notes};

/// How far past a pattern agar looks.
const REACH: usize = 8 << 20;

/// Enough of a line to tell a row from words.
const GLANCE: usize = 120;

pub fn warn_of_others(draft: &mut Draft, count: usize, is_all: bool) {
    let at_least = if is_all { "" } else { "at least " };
    let patterns = if count == 1 { "pattern" } else { "patterns" };
    if count > 0 {
        draft.warnings.push(format!(
            "only the first pattern is loaded; the file has {at_least}{count} more {patterns}"
        ));
    }
}

/// Counts the patterns in the rest of the file, by the lines for which `starts_one` holds, and
/// keeps the comments that come before them. Says whether there was a pattern.
pub fn read(
    text: &mut Text,
    draft: &mut Draft,
    mut starts_one: impl FnMut(&str) -> bool,
) -> Outcome<bool> {
    let rest = text.ahead(REACH)?;
    let (mut others, mut own_lines, mut bytes) = (0, 0, 0);
    let mut before_a_name = None;
    // A rule table that follows is read by itself.
    let is_no_table = |line: &String| after(trim(line), "@RULE").is_none();
    for line in lines::whole_lines(rest, REACH).take_while(is_no_table) {
        bytes += line.len() + 1;
        others += usize::from(starts_one(trim(&line)));
        if others == 0 && bytes <= MAX_LINE {
            if notes::is_name(trim(&line)) {
                before_a_name.get_or_insert(own_lines);
            }
            own_lines += 1;
        }
    }
    warn_of_others(draft, others, rest.len() < REACH);
    for _ in 0..before_a_name.filter(|_| others > 0).unwrap_or(own_lines) {
        let line = text.comment()?;
        if line.text.starts_with(['#', '!']) {
            notes::take(&mut draft.notes, &line);
        } else if line.text.contains(char::is_alphanumeric) && !line.text.contains('\0') {
            draft.notes.comments.push(line.text);
        }
    }
    Ok(others > 0)
}

/// Finds where the rows of a grid end.
pub struct GridEnd<'a> {
    alive: Option<&'a Alive>,
    stated_rows: Option<u32>,
    /// The width of the first row, by [`lines::width`].
    width: usize,
    has_passed_a_gap: bool,
}

impl<'a> GridEnd<'a> {
    pub fn new(first_row: &str, stated_rows: Option<u32>, alive: Option<&'a Alive>) -> Self {
        Self { alive, stated_rows, width: lines::width(first_row), has_passed_a_gap: false }
    }

    /// Refuses a last line that is a number, such as a count of generations.
    pub fn check_for_a_number(&self, text: &mut Text) -> Outcome {
        let rest = text.ahead(GLANCE)?;
        let last = if rest.len() < GLANCE { decode(rest) } else { String::new() };
        let last = trim(&last);
        if lines::is_whole_number(last) && !last.starts_with('0') && last.len() != self.width {
            let cause = format!(
                "a number follows the grid, whose rows have {} cells; remove it, and give \
                 generations with --at",
                self.width
            );
            return Err(Fault::new(cause).at(text.place()));
        }
        Ok(())
    }

    /// Whether the line that comes next, below `rows` rows and perhaps a gap of blank lines, is
    /// no part of this grid. If so, the rest of the file has been dealt with.
    pub fn is_here(
        &mut self,
        text: &mut Text,
        draft: &mut Draft,
        rows: u32,
        is_after_a_gap: bool,
    ) -> Outcome<bool> {
        if rows == 0 {
            return Ok(false);
        }
        let mut line = decode(text.peek_line(GLANCE)?);
        if text.peek_line(GLANCE)?.len() == GLANCE {
            line.truncate(line.trim_end_matches(char::is_alphanumeric).len());
        }
        let is_remark = lines::is_remark(trim(&line), self.alive);
        let is_over = match self.stated_rows {
            _ if is_remark => true,
            Some(stated) => rows == stated && (is_after_a_gap || is_size(trim(&line))),
            None => is_after_a_gap && self.is_another_grid(text, draft, rows)?,
        };
        if is_over {
            self.read_rest(text, draft, !line.trim_start().starts_with(['#', '!']))?;
        }
        Ok(is_over)
    }

    /// Whether the rows after a gap have another width, or are as many as the `rows` before it.
    /// Only the first gap can tell, and none does between rows that are double-spaced.
    fn is_another_grid(&mut self, text: &mut Text, draft: &mut Draft, rows: u32) -> Outcome<bool> {
        if std::mem::replace(&mut self.has_passed_a_gap, true) || rows < 2 {
            return Ok(false);
        }
        let (line, _) = text.place();
        let rest = text.ahead(REACH)?;
        let all = lines::whole_lines(rest, REACH);
        let mut block = all.clone().take_while(|line| self.is_in_a_grid(trim(line))).peekable();
        let has_other_width = block.peek().is_some_and(|row| lines::width(row) != self.width);
        let height = block.count();
        let may_go_on = rest.len() >= REACH && height == all.count();
        if has_other_width || height == rows as usize || may_go_on && height < rows as usize {
            return Ok(true);
        }
        draft.warnings.push(format!("the grid is taken to go on after the gap above line {line}"));
        Ok(false)
    }

    fn is_in_a_grid(&self, line: &str) -> bool {
        !line.is_empty() && !lines::is_remark(line, self.alive) && !is_size(line)
    }

    fn read_rest(&self, text: &mut Text, draft: &mut Draft, may_be_cells: bool) -> Outcome {
        let (line, _) = text.place();
        let mut was_in_a_grid = false;
        let has_others = read(text, draft, |line| {
            let is_in_a_grid = self.is_in_a_grid(line);
            !std::mem::replace(&mut was_in_a_grid, is_in_a_grid) && is_in_a_grid
        })?;
        if !has_others && may_be_cells && self.stated_rows.is_none() {
            let warning =
                format!("the text from line {line} on is taken as a comment, not as cells");
            draft.warnings.push(warning);
        }
        Ok(())
    }
}

fn is_size(line: &str) -> bool {
    lines::size_line(line).is_some_and(|sides| sides != ["1"; 2])
}
