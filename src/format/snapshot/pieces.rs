//! The cells of version 2: dense pieces at their true positions.
//!
//! The pieces depend only on the cells, never on how an engine or a pattern holds them, so one
//! board always gives the same bytes.

use super::sections::{self, Gatherer, SECTION_BYTES, Tag, Writer, damaged, field, needs_newer};
use super::sections::{put_varint, varint};
use crate::format::fault::Outcome;
use crate::format::reading::draft::Draft;
use crate::format::writing::bands::Part;
use crate::space::{Axis, CellMap, Cells, FAR, Offset, Point, Rect, Size, tiles};

pub const TAG: Tag = *b"CELL";

/// Each piece lies in one tile of this grid. It is part of the format, and cannot change.
const TILE: Size = Size::new(8192, 256);
/// The limit keeps the search for pieces that overlap short.
const MOST_IN_A_TILE: usize = 4096;

/// A piece is halved while it has more cells than this for each that is occupied,
const SPARSE: u128 = 256;
/// unless it has no more than this in all. So a tile never has too many.
const SMALL: u128 = 4096;

fn tile_of(cell: Point) -> Point {
    Point::from_fn(|axis| cell[axis].div_euclid(TILE.side(axis).into()))
}

/// `part` cut down to the bounding box of its cells, if it has any.
fn tight(part: Part) -> Outcome<Option<Part>> {
    let Some(region) = part.cells.bounding_box() else { return Ok(None) };
    let rect = Rect::from(region) + part.rect.corner().offset();
    let cells = if rect == part.rect { part.cells } else { part.cells.crop(region)? };
    Ok(Some(Part { rect, cells }))
}

pub fn write(file: &mut Writer, cells: &dyn CellMap) -> Outcome {
    let mut encoder = Encoder { file, bytes: Vec::new(), last: Point::ORIGIN };
    let rects = tiles(cells.occupied(Rect::EVERYWHERE)?, TILE);
    for tile in rects.chunk_by(|a, b| tile_of(a.corner()) == tile_of(b.corner())) {
        let mut parts = Vec::new();
        for &rect in tile {
            parts.extend(tight(Part::read(cells, rect)?)?);
        }
        encoder.add(&parts)?;
    }
    encoder.flush()
}

struct Encoder<'a, 'b> {
    file: &'a mut Writer<'b>,
    /// The open section, before packing.
    bytes: Vec<u8>,
    /// The top left of its last piece.
    last: Point,
}

impl Encoder<'_, '_> {
    /// Writes `parts`, which are [`tight`], as one piece, or else each half of them in turn.
    fn add(&mut self, parts: &[Part]) -> Outcome {
        let Some(hull) = Rect::hull(parts.iter().map(|part| part.rect)) else { return Ok(()) };
        if hull.area() > SMALL && !has_at_least(parts, hull.area().div_ceil(SPARSE)) {
            let axis = if hull.width() > hull.height() { Axis::X } else { Axis::Y };
            let (range, middle) = (hull.range(axis), hull.middle()[axis]);
            for half in [range.start..middle, middle..range.end] {
                self.add(&clipped(parts, hull.with_range(axis, half))?)?;
            }
            return Ok(());
        }
        if let [part] = parts {
            return self.piece(hull.corner(), &part.cells);
        }
        let mut cells = Cells::new(hull.size()?, parts[0].cells.planes())?;
        for part in parts {
            cells.paste(part.rect.corner() - hull.corner(), &part.cells);
        }
        self.piece(hull.corner(), &cells)
    }

    fn piece(&mut self, corner: Point, cells: &Cells) -> Outcome {
        let Size { width, height } = cells.size();
        let planes = cells.highest_used(1..cells.planes()).unwrap_or(0) + 1;
        let Offset { dx, dy } = corner - self.last;
        self.last = corner;
        for number in [zigzag(dx), zigzag(dy), width.into(), height.into(), planes.into()] {
            put_varint(&mut self.bytes, number);
        }
        for y in 0..height {
            for plane in 0..planes {
                let end = self.bytes.len() + width.div_ceil(8) as usize;
                self.bytes.extend(cells.row(plane, y).iter().flat_map(|word| word.to_le_bytes()));
                self.bytes.truncate(end);
            }
        }
        if self.bytes.len() >= SECTION_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Outcome {
        if self.bytes.is_empty() {
            return Ok(());
        }
        self.last = Point::ORIGIN;
        self.file.packed_section(TAG, &mut self.bytes)
    }
}

/// Whether `parts` have this many occupied `cells`. A dense part shows that in its first rows.
fn has_at_least(parts: &[Part], cells: u128) -> bool {
    let mut found = 0;
    parts.iter().any(|part| {
        (0..part.cells.size().height).any(|y| {
            found += u128::from(part.cells.occupied(y).map(u64::count_ones).sum::<u32>());
            found >= cells
        })
    })
}

/// What lies `within` of `parts`, each [`tight`].
fn clipped(parts: &[Part], within: Rect) -> Outcome<Vec<Part>> {
    let mut inside = Vec::new();
    for part in parts {
        if let Some(rect) = part.rect.intersection(within) {
            let cells = part.cells.crop(rect.region_from(part.rect.corner()))?;
            inside.extend(tight(Part { rect, cells })?);
        }
    }
    Ok(inside)
}

/// 0, −1, 1, −2… as 0, 1, 2, 3…
fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

/// The coordinate that the distance at the front of `bytes` leads to from `last`.
fn coordinate(bytes: &mut &[u8], last: i64) -> Outcome<i64> {
    let code = varint(bytes)?;
    let distance = (code >> 1) as i64 ^ -((code & 1) as i64);
    (last.checked_add(distance).filter(|at| (-FAR..=FAR).contains(at)))
        .ok_or_else(|| needs_newer("it has cells more than 10¹⁸ from the origin"))
}

pub struct Decoder {
    cells: Gatherer,
    unpacked: Vec<u8>,
    /// The pieces of the latest tile.
    in_tile: Vec<Rect>,
}

impl Decoder {
    pub fn new(cells: Gatherer) -> Self {
        Self { cells, unpacked: Vec::new(), in_tile: Vec::new() }
    }

    pub fn read(&mut self, mut body: &[u8]) -> Outcome {
        let length = u32::from_le_bytes(field(&mut body)?);
        let mut unpacked = std::mem::take(&mut self.unpacked);
        sections::unpack(body, length as usize, &mut unpacked)?;
        let mut rest = &unpacked[..];
        let mut corner = Point::ORIGIN;
        while !rest.is_empty() {
            corner = Point::new(coordinate(&mut rest, corner.x)?, coordinate(&mut rest, corner.y)?);
            self.piece(corner, &mut rest)?;
        }
        self.unpacked = unpacked;
        Ok(())
    }

    /// Takes a piece's size and cells off the front of `rest`.
    fn piece(&mut self, corner: Point, rest: &mut &[u8]) -> Outcome {
        let mut up_to = |most: u32| {
            (u32::try_from(varint(rest)?).ok().filter(|number| (1..=most).contains(number)))
                .ok_or_else(|| damaged("a piece has a size that is not possible"))
        };
        let size = Size::new(up_to(TILE.width)?, up_to(TILE.height)?);
        let planes = up_to(self.cells.kind.planes())?;
        self.place(Rect::at(corner, size))?;
        let row_bytes = size.width.div_ceil(8) as usize;
        let bytes = (rest.split_off(..row_bytes * (size.height * planes) as usize))
            .ok_or_else(|| damaged("a section is too short"))?;
        self.cells.add(corner, Cells::new(size, planes)?, bytes, row_bytes)
    }

    /// Refuses a piece that is off the board, out of order, or on top of another.
    fn place(&mut self, rect: Rect) -> Outcome {
        if !Rect::EVERYWHERE.holds(rect) {
            return Err(needs_newer("it has cells more than 10¹⁸ from the origin"));
        }
        if !self.cells.world.topology.rect().holds(rect) {
            return Err(damaged("it has cells past the board's edge"));
        }
        let tile = tile_of(rect.corner());
        let latest = self.in_tile.first().map_or(tile, |first| tile_of(first.corner()));
        if tile > latest {
            self.in_tile.clear();
        }
        if tile < latest
            || tile != tile_of(Point::new(rect.right - 1, rect.bottom - 1))
            || self.in_tile.len() == MOST_IN_A_TILE
            || self.in_tile.iter().any(|other| other.intersection(rect).is_some())
        {
            return Err(damaged("a piece is out of place"));
        }
        self.in_tile.push(rect);
        Ok(())
    }

    pub fn finish(self, draft: &mut Draft) {
        self.cells.finish(draft);
    }
}
