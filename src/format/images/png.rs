//! PNG: a picture of the board when written, and a pixel a cell when read.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use png::chunk::ChunkType;
use png::{BitDepth, ColorType, DecodingError, EncodingError, Transformations};

use super::picture::Picture;
use super::pixels::{Colour, Contrast, Legend, StateRows};
use crate::format::fault::{Fault, Outcome};
use crate::format::options::Options;
use crate::format::reading::draft::Draft;
use crate::format::writing::extract::Extract;
use crate::space::Size;

pub const MAGIC: &[u8] = b"\x89PNG";

/// Holds the picture's [`Legend`]. The last capital tells an editor to drop the chunk when it changes
/// the picture. It comes straight after the palette.
const LEGEND: ChunkType = ChunkType(*b"agAR");
/// The same, for any other legend than a state a pixel, which is all that agar 0.1 knows.
const OTHER_LEGEND: ChunkType = ChunkType(*b"agLG");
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
    // On a large, busy picture the usual level takes ten times as long, for little gain.
    if picture.size.area() > 1 << 22 {
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    }
    let mut writer = encoder.write_header()?;
    match picture.legend() {
        Legend::States { last, scale: 1 } => writer.write_chunk(LEGEND, &[last])?,
        other => writer.write_chunk(OTHER_LEGEND, &other.to_bytes())?,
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

/// The legend, if that follows the header and the palette in `start`.
fn legend(start: &[u8]) -> Option<Legend> {
    let (length, rest) = start.get(HEADER_BYTES..)?.split_first_chunk()?;
    let after_palette = rest.strip_prefix(b"PLTE")?.get(u32::from_be_bytes(*length) as usize..)?;
    let (length, chunk) = after_palette.get(4..)?.split_first_chunk()?;
    let body = chunk.strip_prefix(&LEGEND.0).or(chunk.strip_prefix(&OTHER_LEGEND.0))?;
    Legend::from_bytes(body.get(..u32::from_be_bytes(*length) as usize)?)
}

pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let mut start = Vec::new();
    input.take(1024).read_to_end(&mut start)?;
    let mut decoder = png::Decoder::new(BufReader::new(Forwards(start.as_slice().chain(input))));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info()?;
    let size = Size::checked(info.width, info.height)?;
    let is_indexed = info.color_type == ColorType::Indexed && !info.interlaced;
    let legend = legend(&start).filter(|_| is_indexed);
    match StateRows::new(legend, size, draft) {
        Some(rows) => read_states(decoder.read_info()?, rows, draft),
        None => {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
            read_contrast(decoder.read_info()?, size)?.finish(legend, draft)
        }
    }
}

fn next_row<R: BufRead + Seek>(reader: &mut png::Reader<R>) -> Outcome<&[u8]> {
    Ok(reader.next_row()?.ok_or_else(|| Fault::new("the PNG is cut short"))?.data())
}

fn read_states<R: BufRead + Seek>(
    mut reader: png::Reader<R>,
    mut rows: StateRows,
    draft: &mut Draft,
) -> Outcome {
    let bits = reader.info().bit_depth as usize;
    for y in 0..reader.info().height {
        let row = next_row(&mut reader)?;
        rows.add(y, |x| row[x * bits / 8] << (x * bits % 8) >> (8 - bits), draft)?;
    }
    Ok(reader.finish()?)
}

fn read_contrast<R: BufRead + Seek>(mut reader: png::Reader<R>, size: Size) -> Outcome<Contrast> {
    let samples = reader.output_color_type().0.samples();
    let passes: &[_] = if reader.info().interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
    let mut contrast = Contrast::new(size)?;
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < size.width) {
        for y in (top..size.height).step_by(down as usize) {
            let pixels = next_row(&mut reader)?.chunks(samples).map(colour);
            contrast.add(y, (left as usize..).step_by(across as usize).zip(pixels));
        }
    }
    reader.finish()?;
    Ok(contrast)
}

fn colour(samples: &[u8]) -> Colour {
    match *samples {
        [grey] | [grey, 128..=255] => Some([grey; 3]),
        [red, green, blue] | [red, green, blue, 128..=255] => Some([red, green, blue]),
        _ => None,
    }
}
