//! PNG: a picture of the board when written, and a pixel a cell when read.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use png::chunk::ChunkType;
use png::{BitDepth, ColorType, DecodingError, EncodingError, Transformations};

use super::draft::Draft;
use super::extract::Extract;
use super::fault::{Fault, Outcome};
use super::options::Options;
use super::picture::Picture;
use crate::rule::CellKind;
use crate::space::{Cells, Pattern, Point, Size};

pub const MAGIC: &[u8] = b"\x89PNG";

/// Says that palette indices are states, up to the one that it holds. The last capital tells an
/// editor to drop the chunk when it changes the picture. It comes straight after the palette.
const STATES: ChunkType = ChunkType(*b"agAR");
const HEADER_BYTES: usize = 33;

/// The first column and row of each pass of an interlaced picture, and their steps.
const ADAM7: [[u32; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

impl From<EncodingError> for Fault {
    fn from(error: EncodingError) -> Self {
        match error {
            EncodingError::IoError(error) => error.into(),
            other => io::Error::other(other).into(),
        }
    }
}

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::new("the PNG is cut short")
            }
            DecodingError::IoError(error) => error.into(),
            other => Self::new(format!("the PNG is damaged: {other}")),
        }
    }
}

pub fn write(out: &mut dyn Write, extract: &Extract, options: &Options) -> Outcome {
    let mut picture = Picture::new(&extract.header.world, extract.rect, options, true)?;
    let depth = match picture.palette.len() {
        ..=2 => BitDepth::One,
        3..=4 => BitDepth::Two,
        5..=16 => BitDepth::Four,
        _ => BitDepth::Eight,
    };
    let mut encoder = png::Encoder::new(out, picture.size.width, picture.size.height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette(picture.palette.as_flattened());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    if let Some(last) = picture.exact_states() {
        writer.write_chunk(STATES, &[last])?;
    }
    let bits = depth as usize;
    let pack =
        |pixels: &[u8]| (1..).zip(pixels).map(|(n, index)| index << (8 - n * bits)).sum::<u8>();
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    picture.draw(extract.cells, &mut |row| {
        Ok(stream.write_all(&row.chunks(8 / bits).map(pack).collect::<Vec<u8>>())?)
    })?;
    stream.finish()?;
    Ok(writer.finish()?)
}

/// The decoder asks for `Seek`, but only ever reads forwards.
struct Forwards<R>(R);

impl<R: Read> Read for Forwards<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Forwards<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

/// The byte in the [`STATES`] chunk, if that follows the header and the palette in `start`.
fn last_state(start: &[u8]) -> Option<u8> {
    let (length, rest) = start.get(HEADER_BYTES..)?.split_first_chunk()?;
    let after_palette = rest.strip_prefix(b"PLTE")?.get(u32::from_be_bytes(*length) as usize..)?;
    after_palette.get(8..)?.strip_prefix(&STATES.0)?.first().copied()
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let mut start = Vec::new();
    input.take(1024).read_to_end(&mut start)?;
    let mut decoder = png::Decoder::new(BufReader::new(Forwards(start.as_slice().chain(input))));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info()?;
    let size = Size::checked(info.width, info.height)?;
    draft.set_size(size);
    let indexed = info.color_type == ColorType::Indexed && !info.interlaced;
    match last_state(&start).filter(|_| indexed) {
        Some(last) => read_states(decoder.read_info()?, last, draft),
        None => {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
            let cells = read_contrast(decoder.read_info()?, size)?;
            draft.pattern = Some(Pattern::dense(CellKind::BINARY, Point::ORIGIN, cells)?);
            Ok(())
        }
    }
}

fn next_row<R: BufRead + Seek>(reader: &mut png::Reader<R>) -> Outcome<&[u8]> {
    Ok(reader.next_row()?.ok_or_else(|| Fault::new("the PNG is cut short"))?.data())
}

fn read_states<R: BufRead + Seek>(
    mut reader: png::Reader<R>,
    last: u8,
    draft: &mut Draft,
) -> Outcome {
    let (bits, (width, height)) = (reader.info().bit_depth as usize, reader.info().size());
    let mut states = vec![0; width as usize];
    for y in 0..height {
        let row = next_row(&mut reader)?;
        for (x, state) in states.iter_mut().enumerate() {
            let index = row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
            *state = if index <= last { index } else { 0 };
        }
        draft.buffer.row(y.into(), &states)?;
    }
    Ok(reader.finish()?)
}

/// Makes the rarer of dark and light alive; in a picture of two colours that are both dark or
/// both light, the rarer colour.
fn read_contrast<R: BufRead + Seek>(mut reader: png::Reader<R>, size: Size) -> Outcome<Cells> {
    let samples = reader.output_color_type().0.samples();
    let passes: &[_] = if reader.info().interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
    let (mut dark, mut unlike_first) = (Cells::new(size, 1)?, Cells::new(size, 1)?);
    let mut colours = Vec::new();
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < size.width) {
        for y in (top..size.height).step_by(down as usize) {
            let (dark, unlike_first) = (dark.row_mut(0, y), unlike_first.row_mut(0, y));
            let pixels = next_row(&mut reader)?.chunks(samples).map(colour);
            for (x, pixel) in (left as usize..).step_by(across as usize).zip(pixels) {
                if colours.len() < 3 && !colours.contains(&pixel) {
                    colours.push(pixel);
                }
                dark[x / 64] |= u64::from(pixel.is_some_and(is_dark)) << (x % 64);
                unlike_first[x / 64] |= u64::from(pixel != colours[0]) << (x % 64);
            }
        }
    }
    reader.finish()?;
    let mut cells = if (1..size.area()).contains(&dark.population()) {
        dark
    } else if colours.len() < 3 {
        unlike_first
    } else {
        return Err(Fault::new("the picture is all dark or all light; raise its contrast"));
    };
    if cells.population() * 2 > size.area() {
        for y in 0..size.height {
            let row = cells.row_mut(0, y);
            for (done, word) in (0..).step_by(64).zip(row) {
                *word ^= !u64::MAX.unbounded_shl(size.width - done);
            }
        }
    }
    Ok(cells)
}

/// Red, green and blue, or `None` for a pixel that is more transparent than not.
fn colour(samples: &[u8]) -> Option<[u8; 3]> {
    match *samples {
        [grey] | [grey, 128..=255] => Some([grey; 3]),
        [red, green, blue] | [red, green, blue, 128..=255] => Some([red, green, blue]),
        _ => None,
    }
}

fn is_dark(colour: [u8; 3]) -> bool {
    let [red, green, blue] = colour.map(u32::from);
    299 * red + 587 * green + 114 * blue < 128_000
}
