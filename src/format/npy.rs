//! NumPy's `.npy`: a header in Python's syntax, then the array's bytes.

use std::io::{self, Read, Write};

use super::canvas::check_room;
use super::draft::Draft;
use super::extract::Extract;
use super::fault::{Fault, Outcome, quoted};
use super::notes::Budget;
use crate::board::Size;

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
        let value = match self.big_endian {
            true => bytes.iter().fold(0, shift_in),
            false => bytes.iter().rfold(0, shift_in),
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
    let size = match sides.collect::<Vec<_>>()[..] {
        [Ok(height), Ok(width)] => Size::checked(width, height)?,
        _ => {
            let shape = quoted(&format!("({shape})"));
            return Err(Fault::new(format!("the array's shape is {shape}, not (height, width)")));
        }
    };
    check_room(size)?;
    draft.set_size(size);

    let [length, lines] = if by_column { [size.height, size.width] } else { size.sides() };
    let mut bytes = vec![0; length as usize * element.bytes];
    let mut states = vec![0; length as usize];
    for line in 0..i64::from(lines) {
        if element.bytes == 1 && element.kind == b'u' {
            fill(input, &mut states)?;
        } else {
            fill(input, &mut bytes)?;
            for ((at, state), bytes) in (0..).zip(&mut states).zip(bytes.chunks(element.bytes)) {
                let value = element.value(bytes);
                *state = u8::try_from(value).map_err(|_| {
                    let [y, x] = if by_column { [at, line] } else { [line, at] };
                    Fault::new(format!("element [{y}, {x}] is {value}, not a state from 0 to 255"))
                })?;
            }
        }
        match by_column {
            true => (0..).zip(&states).try_for_each(|(y, &s)| draft.canvas.run(line, y, 1, s))?,
            false => draft.canvas.row(line, &states)?,
        }
    }
    if input.read(&mut [0])? > 0 {
        draft.warnings.push("the file goes on after its first array; the rest is ignored".into());
    }
    Ok(())
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    // As NumPy pads it: the cells start at byte 128.
    const HEADER: usize = 118;
    let Size { width, height } = extract.region.size;
    let header =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0, HEADER as u8, 0])?;
    writeln!(out, "{header:0$}", HEADER - 1)?;
    extract.each_row(|states| Ok(out.write_all(states)?))
}
