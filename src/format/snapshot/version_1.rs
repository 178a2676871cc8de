//! Version 1, which is only read: a header of fixed fields, and every row of one rectangle.

use super::sections::{self, END, Gatherer, HEAD, MAX_PACKED, MAX_UNPACKED, Reader, Tag};
use super::sections::{damaged, field};
use crate::format::fault::Outcome;
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::{Budget, MAX_LINE};
use crate::space::{Axis, Cells, Edges, FAR, Point, Size, Topology};

const BAND: Tag = *b"BAND";

/// By their number in the file.
const EDGES: [Edges; 3] = [Edges::Dead, Edges::Wrap, Edges::Dish];

/// The rectangle whose rows the bands hold.
struct Bands {
    cells: Gatherer,
    corner: Point,
    size: Size,
    rows_read: u32,
    unpacked: Vec<u8>,
}

fn next(file: &mut Reader, body: &mut Vec<u8>) -> Outcome<Tag> {
    let (tag, length) = file.open()?;
    file.body(length, if tag == BAND { MAX_PACKED } else { MAX_LINE }, body)?;
    Ok(tag)
}

pub fn read(file: &mut Reader, draft: &mut Draft) -> Outcome {
    let mut body = Vec::new();
    if next(file, &mut body)? != HEAD {
        return Err(damaged("it does not start with its header"));
    }
    let mut bands = read_head(&body, draft)?;
    let mut budget = Budget::default();
    loop {
        match next(file, &mut body)? {
            BAND => bands.read(&body)?,
            END if bands.rows_read == bands.size.height && body.is_empty() => break,
            tag => sections::take_note(tag, &body, draft, &mut budget)?,
        }
    }
    bands.cells.finish(draft);
    Ok(())
}

fn read_head(mut body: &[u8], draft: &mut Draft) -> Outcome<Bands> {
    let body = &mut body;
    let size = Size::checked(u32::from_le_bytes(field(body)?), u32::from_le_bytes(field(body)?))?;
    draft.generation = u64::from_le_bytes(field(body)?).into();
    let corner = Point::new(i64::from_le_bytes(field(body)?), i64::from_le_bytes(field(body)?));
    let mut side = |axis: Axis| match (field(body)?, corner[axis]) {
        ([0], 0) => Ok(Some(size.side(axis))),
        ([1], at) if (-FAR..=FAR).contains(&at) => Ok(None),
        _ => Err(damaged("its position is not possible")),
    };
    let (width, height) = (side(Axis::X)?, side(Axis::Y)?);
    let [edges, planes] = field(body)?;
    let edges = *EDGES.get(usize::from(edges)).ok_or_else(|| damaged("its edges are unknown"))?;
    draft.set_board(Topology::from_sides(width, height, edges));
    let rule = sections::rule(sections::text(body)?)?;
    if rule.planes() != u32::from(planes) {
        return Err(damaged("its cells do not match its rule"));
    }
    Ok(Bands {
        cells: Gatherer::new(draft, rule),
        corner,
        size,
        rows_read: 0,
        unpacked: Vec::new(),
    })
}

impl Bands {
    fn read(&mut self, mut body: &[u8]) -> Outcome {
        let rows = u32::from_le_bytes(field(&mut body)?);
        let planes = self.cells.kind.planes();
        let row_bytes = self.size.width.div_ceil(64) as usize * 8;
        let length = u64::from(rows) * u64::from(planes) * row_bytes as u64;
        if !(1..=self.size.height - self.rows_read).contains(&rows) || length > MAX_UNPACKED as u64
        {
            return Err(damaged("a band has a wrong number of rows"));
        }
        sections::unpack(body, length as usize, &mut self.unpacked)?;
        // A pattern copies what it has to crop, so the band goes in small parts.
        let all_planes = row_bytes * planes as usize;
        for bytes in self.unpacked.chunks(all_planes * ((1 << 18) / all_planes).max(16)) {
            let size = Size::new(self.size.width, (bytes.len() / all_planes) as u32);
            let corner = Point::new(self.corner.x, self.corner.y + i64::from(self.rows_read));
            self.cells.add(corner, Cells::new(size, planes)?, bytes, row_bytes)?;
            self.rows_read += size.height;
        }
        Ok(())
    }
}
