//! NumPy's `.npy`: a header in Python's syntax, then the array's bytes.

use std::io::{self, Read, Write};

use crate::format::fault::{Fault, Outcome, quoted};
use crate::format::reading::draft::{Draft, highest_state};
use crate::format::reading::limits::Budget;
use crate::format::writing::extract::Extract;
use crate::rule::{CellKind, Lattice, Rule, entropy, sandpile};
use crate::space::{Cells, Pattern, PatternBuilder, Point, Rect, Region, Size, World};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// An element's type.
struct Element {
    /// `b`, `i` or `u`.
    kind: u8,
    bytes: usize,
    big_endian: bool,
}

impl Element {
    fn parse(descr: &str) -> Outcome<Self> {
        match descr.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            &[kind @ (b'b' | b'i' | b'u'), bytes @ (b'1' | b'2' | b'4' | b'8')] => {
                let (bytes, big_endian) = (usize::from(bytes - b'0'), descr.starts_with('>'));
                Ok(Self { kind, bytes, big_endian })
            }
            _ => Err(Fault::new(format!(
                "the array's type is {}, not bool or an integer; save it with .astype('uint8')",
                quoted(descr)
            ))),
        }
    }

    fn value(&self, bytes: &[u8]) -> i128 {
        let shift_in = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
        let value = if self.big_endian {
            bytes.iter().fold(0, shift_in)
        } else {
            bytes.iter().rfold(0, shift_in)
        };
        let unused = 64 - 8 * self.bytes;
        match self.kind {
            b'b' => i128::from(value != 0),
            b'i' => i128::from(((value << unused) as i64) >> unused),
            _ => i128::from(value),
        }
    }
}

fn fill(input: &mut dyn Read, buffer: &mut [u8]) -> Outcome {
    input.read_exact(buffer).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Fault::new("the array is cut short"),
        _ => error.into(),
    })
}

fn read_header(input: &mut dyn Read) -> Outcome<String> {
    let (mut start, mut length) = ([0; 8], [0; 4]);
    fill(input, &mut start)?;
    match start[6] {
        1 => fill(input, &mut length[..2])?,
        2 | 3 => fill(input, &mut length)?,
        version => return Err(Fault::new(format!("npy version {version} is not supported"))),
    }
    let length = u32::from_le_bytes(length) as usize;
    Budget::check_line(length)?;
    let mut header = vec![0; length];
    fill(input, &mut header)?;
    Ok(String::from_utf8_lossy(&header).replace('"', "'").split_whitespace().collect())
}

/// The text between `'key':open` and the next of `close`, in a header that has no blanks.
fn field<'a>(header: &'a str, key: &str, open: &str, close: &[char]) -> Outcome<&'a str> {
    (header.split_once(&format!("'{key}':{open}")).and_then(|(_, rest)| rest.split_once(close)))
        .map(|(value, _)| value)
        .ok_or_else(|| Fault::new(format!("the array's header has no plain value for '{key}'")))
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let input = &mut io::BufReader::new(input);
    let header = read_header(input)?;
    let element = Element::parse(field(&header, "descr", "'", &['\''])?)?;
    let by_column = match field(&header, "fortran_order", "", &[',', '}'])? {
        "True" => true,
        "False" => false,
        other => return Err(Fault::new(format!("'fortran_order' is {}", quoted(other)))),
    };
    let shape = field(&header, "shape", "(", &[')'])?;
    // Python 2 wrote long integers with an L.
    let sides = shape.split_terminator(',').map(|side| side.trim_end_matches('L').parse::<u128>());
    let (size, is_layered) = match sides.collect::<Vec<_>>()[..] {
        [Ok(height), Ok(width)] => (Size::checked(width, height)?, false),
        [Ok(3), Ok(height), Ok(width)] => (Size::checked(width, height)?, true),
        _ => {
            let shape = quoted(&format!("({shape})"));
            return Err(Fault::new(format!(
                "the array's shape is {shape}, not (height, width), or (3, height, width) for Entropy"
            )));
        }
    };
    draft.set_size(size);

    let mut array = Array { input, element, by_column, size };
    match draft.chosen.map(|rule| rule.kind()) {
        chosen if is_layered => {
            draft.pattern = Some(array.wide(&ENTROPY, CellKind::Entropy)?);
            if chosen.is_none() {
                assume(draft, Rule::Entropy(Default::default()));
            }
        }
        Some(CellKind::Grains) => draft.pattern = Some(array.wide(&SANDPILE, CellKind::Grains)?),
        // This is the type that sandpiles are saved in.
        None if (array.element.kind, array.element.bytes) == (b'u', 4) => {
            let mut pattern = array.wide(&SANDPILE, CellKind::Grains)?;
            if highest_state(&pattern)? > 1 {
                assume(draft, Rule::sandpile(Lattice::Square));
            } else {
                pattern = World::plane(Rule::life()).adopt(&pattern)?;
            }
            draft.pattern = Some(pattern);
        }
        None | Some(CellKind::States(_) | CellKind::Marked(_) | CellKind::Entropy) => {
            array.narrow(draft)?
        }
    }
    if input.read(&mut [0])? > 0 {
        draft.warnings.push("the file goes on after its first array; the rest is ignored".into());
    }
    Ok(())
}

fn assume(draft: &mut Draft, rule: Rule) {
    draft.warnings.push(format!("an array names no rule, so this one is loaded as {rule}"));
    draft.set_own_rule(rule);
}

/// One (height, width) slice of an array, and the part of a state that it holds.
struct Layer {
    first_plane: u32,
    most: u32,
    meaning: &'static str,
}

const SANDPILE: [Layer; 1] =
    [Layer { first_plane: 0, most: sandpile::MAX_GRAINS, meaning: "a number of grains" }];
const ENTROPY: [Layer; 3] = [
    Layer { first_plane: 0, most: 1, meaning: "a state" },
    Layer { first_plane: entropy::LONE_PLANES, most: u32::MAX, meaning: "a group's number" },
    Layer { first_plane: 1, most: 255, meaning: "an entropy" },
];

struct Array<'a> {
    input: &'a mut dyn Read,
    element: Element,
    by_column: bool,
    size: Size,
}

impl Array<'_> {
    /// Reads a byte a cell into the buffer.
    fn narrow(&mut self, draft: &mut Draft) -> Outcome {
        let Self { input, element, by_column, size } = self;
        let [length, lines] = if *by_column { [size.height, size.width] } else { size.sides() };
        let mut bytes = vec![0; length as usize * element.bytes];
        let mut states = vec![0; length as usize];
        for line in 0..i64::from(lines) {
            if element.bytes == 1 && element.kind == b'u' {
                fill(input, &mut states)?;
            } else {
                fill(input, &mut bytes)?;
                for ((at, state), bytes) in (0..).zip(&mut states).zip(bytes.chunks(element.bytes))
                {
                    let value = element.value(bytes);
                    *state = u8::try_from(value).map_err(|_| {
                        let [y, x] = if *by_column { [at, line] } else { [line, at] };
                        let hint =
                            if value > 0 { "; for grains, give --rule Sandpile" } else { "" };
                        Fault::new(format!(
                            "element [{y}, {x}] is {value}, not a state from 0 to 255{hint}"
                        ))
                    })?;
                }
            }
            if *by_column {
                for (y, &state) in (0..).zip(&states) {
                    draft.buffer.run(Point::new(line, y), 1, state)?;
                }
            } else {
                draft.buffer.row(line, &states)?;
            }
        }
        Ok(())
    }

    /// Reads states that are put together from `layers`.
    fn wide(&mut self, layers: &[Layer], kind: CellKind) -> Outcome<Pattern> {
        // In any other layout no row is complete until the array nearly is.
        let is_by_row = layers.len() == 1 && !self.by_column;
        let rows = if is_by_row { ((1 << 20) / self.size.width).max(16) } else { self.size.height };
        let mut pattern = PatternBuilder::new(kind);
        for band in self.size.region().cut(rows) {
            pattern.add(Rect::from(band).corner(), self.band(layers, kind, band)?)?;
        }
        Ok(pattern.finish())
    }

    fn band(&mut self, layers: &[Layer], kind: CellKind, band: Region) -> Outcome<Cells> {
        let Self { input, element, by_column, .. } = self;
        let size = band.size;
        let mut cells = Cells::new(size, kind.planes())?;
        let part = |bytes: &[u8], layer: usize, x: u32, y: u32| {
            let (value, Layer { first_plane, most, meaning }) =
                (element.value(bytes), &layers[layer]);
            if (0..=i128::from(*most)).contains(&value) {
                return Ok((value as u64) << first_plane);
            }
            let layer = if layers.len() > 1 { format!("{layer}, ") } else { String::new() };
            Err(Fault::new(format!(
                "element [{layer}{y}, {x}] is {value}, not {meaning} from 0 to {most}"
            )))
        };
        if *by_column {
            let mut bytes = vec![0; layers.len() * element.bytes];
            for (x, y) in (0..size.width).flat_map(|x| (0..size.height).map(move |y| (x, y))) {
                fill(input, &mut bytes)?;
                let parts = bytes.chunks(element.bytes).enumerate();
                let state = parts.map(|(layer, bytes)| part(bytes, layer, x, y));
                cells.set(x, y, state.sum::<Outcome<u64>>()?);
            }
            return Ok(cells);
        }
        let mut bytes = vec![0; size.width as usize * element.bytes];
        let mut states = vec![0; size.width as usize];
        for (layer, y) in (0..layers.len()).flat_map(|l| (0..size.height).map(move |y| (l, y))) {
            fill(input, &mut bytes)?;
            cells.unpack_wide_row(y, &mut states);
            for ((x, state), bytes) in (0..).zip(&mut states).zip(bytes.chunks(element.bytes)) {
                *state |= part(bytes, layer, x, band.y + y)?;
            }
            cells.pack_wide_row(y, &states);
        }
        Ok(cells)
    }
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    // As NumPy pads it: the cells start at byte 128.
    const HEADER: usize = 118;
    let Size { width, height } = extract.rect.size()?;
    let (descr, depth, layers): (_, _, &[Layer]) = match extract.header.world.rule.kind() {
        CellKind::States(_) | CellKind::Marked(_) => ("|u1", "", &[]),
        CellKind::Grains => ("<u4", "", &SANDPILE),
        CellKind::Entropy => ("<u4", "3, ", &ENTROPY),
    };
    let header = format!(
        "{{'descr': '{descr}', 'fortran_order': False, 'shape': ({depth}{height}, {width}), }}"
    );
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0, HEADER as u8, 0])?;
    writeln!(out, "{header:0$}", HEADER - 1)?;
    if layers.is_empty() {
        return extract.each_row(|states| Ok(out.write_all(states)?));
    }
    let mut states = vec![0; width as usize];
    for layer in layers {
        let (mask, mut rows) = (u32::MAX >> layer.most.leading_zeros(), extract.rows()?);
        while let Some((band, y)) = rows.next()? {
            band.unpack_wide_row(y, &mut states);
            let parts = states.iter().map(|state| (state >> layer.first_plane) as u32 & mask);
            out.write_all(&parts.flat_map(u32::to_le_bytes).collect::<Vec<u8>>())?;
        }
    }
    Ok(())
}
