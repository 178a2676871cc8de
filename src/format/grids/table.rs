//! A grid whose cells are fields, as spreadsheets and NumPy write them.

use std::collections::VecDeque;

use crate::format::fault::{Fault, Outcome, Place};
use crate::format::patterns::sequel::GridEnd;
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::too_large;
use crate::format::reading::lines::{self, SEPARATORS};
use crate::format::reading::marks::{Alive, GridMarks, is_truth_value, name_of, number};
use crate::format::reading::text::{Text, decode, trim};
use crate::space::{MAX_SIDE, Point, Rect, Size};

/// NumPy spends 25 bytes on a cell.
const LONGEST_ROW: usize = 32 << 20;

/// The spellings whose meaning is remembered. A table seldom has more than two.
const MOST_SPELLINGS: usize = 32;

/// What parts the fields of these first `rows`, if they have fields. A space stands for any blanks.
pub fn separator(rows: &[String], alive: Option<&Alive>) -> Option<char> {
    let rows = || rows.iter().filter(|row| !trim(row).is_empty());
    let is_word = |field: &str| match number(field) {
        // `0110` and `1.1` are drawn with a character a cell.
        Some(value) if field.chars().all(lines::is_cell) => {
            field.contains('.') && field.find('.') == Some(1) && value.fract() == 0.0
        }
        Some(_) => true,
        None => is_truth_value(field) || alive.is_some_and(|alive| alive.has_field(field)),
    };
    let is_long_word = |field: &str| field.chars().nth(1).is_some() && is_word(field);
    let is_one_cell = |field: &str| field.chars().nth(1).is_none() || is_word(field);
    let [tab, others @ ..] = SEPARATORS;

    // Tabs also indent, and spaces also spread characters out.
    let has_tabs_inside = rows().any(|row| trim(row).contains(tab));
    // A field such as `NaN` is refused by name later on.
    let is_odd =
        |field: &str| has_tabs_inside && alive.is_none() && !field.chars().all(lines::is_cell);
    let has_only_cells =
        |row: &String| lines::fields(row, tab).all(|it| is_one_cell(it) || is_odd(it));
    if has_tabs_inside && rows().flat_map(|row| lines::fields(row, tab)).any(is_long_word)
        || rows().all(has_only_cells)
            && (has_tabs_inside || rows().any(|row| row.matches(tab).count() > 1))
    {
        return Some(tab);
    }
    if let Some(found) = others.into_iter().find(|&it| rows().any(|row| row.contains(it))) {
        return Some(found);
    }
    let words = || rows().flat_map(|row| row.split_whitespace());
    let has_columns = rows().any(|row| trim(row).contains(' '));
    let has_a_decimal_one = words().any(|word| word.starts_with("1.0"));
    let are_words = alive.is_some() && has_columns || words().all(is_one_cell);
    (are_words && words().any(is_long_word) && (has_columns || has_a_decimal_one)).then_some(' ')
}

/// Whether `fields` number the columns or the rows, from 0 or from 1, after any empty corner.
fn are_labels<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<&str> = fields.skip_while(|field| field.is_empty()).collect();
    let count_from = |first: usize| (first..).zip(&numbers).all(|(n, it)| it.parse() == Ok(n));
    numbers.len() > 2 && (count_from(0) || count_from(1))
}

/// Cuts lines into fields.
struct Splitter {
    separator: char,
    /// It is given one line at a time.
    reader: csv::Reader<VecDeque<u8>>,
    record: csv::ByteRecord,
}

impl Splitter {
    fn new(separator: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator as u8).has_headers(false).flexible(true);
        Self { separator, reader: builder.from_reader(VecDeque::new()), record: Default::default() }
    }

    fn split<'s>(&'s mut self, line: &[u8]) -> Outcome<impl Iterator<Item = &'s [u8]> + use<'s>> {
        self.reader.get_mut().extend(line.iter().chain(b"\n"));
        let is_read = self.reader.read_byte_record(&mut self.record).is_ok_and(|found| found);
        if !is_read || self.record.as_slice().contains(&b'\n') {
            return Err(Fault::new("a quotation mark in this row is not closed"));
        }
        let keeps_empty = self.separator != ' ';
        Ok(self.record.iter().filter(move |field| keeps_empty || !field.is_empty()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Empty,
    Zero,
    Dead,
    Alive,
}

/// What the rows so far have shown.
struct FieldGrid<'a> {
    marks: GridMarks<'a>,
    spellings: Vec<(Vec<u8>, Field)>,
    /// With every field, empty or not.
    size: Size,
    /// The fields that are not empty: their bounding box, and their number.
    filled: Option<Rect>,
    filled_count: u128,
    /// The first of the rows with the fewest fields.
    shortest: Option<(u32, Place)>,
}

impl FieldGrid<'_> {
    fn meaning(&mut self, field: &[u8], place: Place) -> Outcome<Field> {
        if let Some((_, meaning)) = self.spellings.iter().find(|(known, _)| known == field) {
            return Ok(*meaning);
        }
        let name = name_of(trim(&decode(field)).trim_matches('"'));
        let meaning = match name.as_str() {
            "" => Field::Empty,
            _ if self.marks.meet_field(&name, place)? => Field::Alive,
            "0" => Field::Zero,
            _ => Field::Dead,
        };
        if self.spellings.len() < MOST_SPELLINGS {
            self.spellings.push((field.into(), meaning));
        }
        Ok(meaning)
    }

    fn add_row<'f>(
        &mut self,
        fields: impl Iterator<Item = &'f [u8]>,
        place: Place,
        draft: &mut Draft,
    ) -> Outcome {
        let row: Vec<Field> = fields.map(|it| self.meaning(it, place)).collect::<Outcome<_>>()?;
        let y = i64::from(self.size.height);
        if row.len() > MAX_SIDE as usize || self.size.height == MAX_SIDE {
            return Err(too_large(row.len() as u64, y as u64 + 1).at(place));
        }
        for (x, chunk) in (0..).step_by(64).zip(row.chunks(64)) {
            let bits = |wanted: Field| {
                chunk.iter().rfold(0, |bits, &field| bits << 1 | u64::from(field == wanted))
            };
            draft.buffer.stamp(Point::new(x, y), 0, bits(Field::Alive))?;
            self.marks.note_zeros(Point::new(x, y), bits(Field::Zero))?;
        }
        let is_filled = |field: &Field| *field != Field::Empty;
        let ends = [row.iter().position(is_filled), row.iter().rposition(is_filled)];
        let ends = ends.into_iter().flatten().map(|x| Rect::cell(Point::new(x as i64, y)));
        self.filled = Rect::hull(ends.chain(self.filled));
        self.filled_count += row.iter().filter(|field| is_filled(field)).count() as u128;
        let width = row.len() as u32;
        if row.iter().any(is_filled) && self.shortest.is_none_or(|(fewest, _)| width < fewest) {
            self.shortest = Some((width, place));
        }
        self.size = Size::new(self.size.width.max(width), self.size.height + 1);
        Ok(())
    }

    /// The fields that are cells. If dead ones have a mark, empty ones around the grid are not.
    fn cells(&self, stated: Option<Size>) -> Outcome<Rect> {
        if let Some(filled) = self.filled.filter(|_| self.marks.has_a_dead_one()) {
            return Ok(filled);
        }
        let all = Rect::at(Point::ORIGIN, Size::checked(self.size.width, self.size.height)?);
        let stated = stated.map(|size| Rect::at(Point::ORIGIN, size));
        let suits = |stated: &Rect| {
            stated.bottom <= all.bottom && self.filled.is_none_or(|filled| stated.holds(filled))
        };
        Ok(stated.filter(suits).unwrap_or(all))
    }
}

/// Draws the rows, of which `first` are the first, and gives the rectangle that they fill.
/// Unless they `may_be_ragged`, a row that is short of fields is refused.
pub fn read(
    text: &mut Text,
    draft: &mut Draft,
    separator: char,
    first: &[String],
    stated: Option<Size>,
    may_be_ragged: bool,
) -> Outcome<Rect> {
    let rows = || first.iter().filter(|row| !trim(row).is_empty());
    let top = rows().next().map_or("", String::as_str);
    let mut skips_a_row = are_labels(lines::fields(top, separator));
    let below = rows().skip(skips_a_row.into());
    let skips_a_column = are_labels(below.filter_map(|row| lines::fields(row, separator).next()));
    for (is_skipped, which) in [(skips_a_row, "row"), (skips_a_column, "column")] {
        if is_skipped {
            draft.warnings.push(format!("the first {which} is taken as labels, not as cells"));
        }
    }

    let mut table = FieldGrid {
        marks: GridMarks::new(draft.alive),
        spellings: Vec::new(),
        size: Size::new(0, 0),
        filled: None,
        filled_count: 0,
        shortest: None,
    };
    let mut end = GridEnd::new(top, stated.map(|size| size.height), draft.alive);
    let (mut splitter, mut is_after_a_gap) = (Splitter::new(separator), false);
    while text.peek()?.is_some() {
        let line = text.peek_line(LONGEST_ROW)?;
        if line.len() == LONGEST_ROW {
            return Err(Fault::new("a row is longer than the limit of 32 MiB"));
        }
        if !line.contains(&(separator as u8)) || separator == ' ' {
            if trim(&decode(line)).is_empty() {
                is_after_a_gap = true;
                text.skip_line(LONGEST_ROW)?;
                continue;
            }
            end.check_for_a_number(text)?;
        }
        if end.is_here(text, draft, table.size.height, std::mem::take(&mut is_after_a_gap))? {
            break;
        }
        let place = text.place();
        let fields = splitter.split(text.peek_line(LONGEST_ROW)?)?;
        if !std::mem::take(&mut skips_a_row) {
            table.add_row(fields.skip(skips_a_column.into()), place, draft)?;
        }
        text.skip_line(LONGEST_ROW)?;
    }

    let cells = table.cells(stated)?;
    if table.filled_count < cells.area() {
        if table.marks.has_a_dead_one() && !may_be_ragged {
            if let Some((fields, place)) = table.shortest.filter(|it| i64::from(it.0) < cells.right)
            {
                let cause = format!("expected {} fields in this row, found {fields}", cells.right);
                return Err(Fault::new(cause).at(place));
            }
            draft.warnings.push("the empty fields within the grid are taken as dead".into());
        }
        if !table.marks.has_a_dead_one() || !may_be_ragged {
            table.marks.meet_field("", table.shortest.map_or((1, 1), |(_, place)| place))?;
        }
    }
    draft.warnings.extend(table.marks.settle(&mut draft.buffer)?);
    Ok(cells)
}
