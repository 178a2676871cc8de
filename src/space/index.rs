//! Finds the few rectangles among many that reach into another.

use rstar::{AABB, RTree, RTreeObject};

use super::Rect;

struct Entry<T>(Rect, T);

fn envelope(rect: Rect) -> AABB<[i64; 2]> {
    AABB::from_corners([rect.left, rect.top], [rect.right - 1, rect.bottom - 1])
}

impl<T> RTreeObject for Entry<T> {
    type Envelope = AABB<[i64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        envelope(self.0)
    }
}

/// Values, each under a rectangle. They come out in no order.
pub struct RectIndex<T>(RTree<Entry<T>>);

impl<T> RectIndex<T> {
    pub fn iter(&self) -> impl Iterator<Item = (Rect, &T)> {
        self.0.iter().map(|Entry(rect, value)| (*rect, value))
    }

    /// The entries whose rectangles share a cell with `rect`.
    pub fn meeting(&self, rect: Rect) -> impl Iterator<Item = (Rect, &T)> {
        let found = self.0.locate_in_envelope_intersecting(envelope(rect));
        found.map(|Entry(rect, value)| (*rect, value))
    }

    /// The same, each with only the part of its rectangle that is in `rect`.
    pub fn parts_in(&self, rect: Rect) -> impl Iterator<Item = (Rect, &T)> {
        self.meeting(rect).filter_map(move |(own, value)| Some((own.intersection(rect)?, value)))
    }
}

impl<T> FromIterator<(Rect, T)> for RectIndex<T> {
    fn from_iter<I: IntoIterator<Item = (Rect, T)>>(entries: I) -> Self {
        Self(RTree::bulk_load(
            entries.into_iter().map(|(rect, value)| Entry(rect, value)).collect(),
        ))
    }
}
