//! The one way through a whole tree. It meets a shared node once, and does not recurse.

use std::hash::Hash;

use super::node::FastMap;
use crate::error::{Error, Result};
use crate::space::memory;

/// About what a key costs, with its value and the node that is made of it.
const BYTES: u64 = 160;

/// The value of `root`. A key that `split` gives four parts for gets its value from theirs, and
/// any other from itself alone. Values are kept in `known`, and made in the order of a search that
/// goes deep first.
pub fn fold<K: Clone + Eq + Hash, V: Clone>(
    root: K,
    known: &mut FastMap<K, V>,
    split: impl Fn(&K) -> Option<[K; 4]>,
    mut value: impl FnMut(&K, Option<[V; 4]>) -> Result<V>,
) -> Result<V> {
    // Each key, and whether its parts have been seen to.
    let mut pending = vec![(root, false)];
    let mut values: Vec<V> = Vec::new();
    while let Some((key, has_parts)) = pending.pop() {
        let mut parts = None;
        if has_parts {
            let mut last = values.drain(values.len() - 4..);
            parts = Some(std::array::from_fn(|_| last.next().expect("there are four")));
        } else if let Some(found) = known.get(&key) {
            values.push(found.clone());
            continue;
        } else if let Some(parts) = split(&key) {
            pending.push((key, true));
            pending.extend(parts.into_iter().rev().map(|part: K| (part, false)));
            continue;
        }
        let made = value(&key, parts)?;
        make_room(known)?;
        known.insert(key, made.clone());
        values.push(made);
    }
    Ok(values.pop().expect("the root has a value"))
}

/// Refuses one more entry, if memory is running out.
pub fn make_room<K: Eq + Hash, V>(map: &mut FastMap<K, V>) -> Result<()> {
    let (needed, what) = ((map.len() as u64 + 1) * BYTES, || String::from("the pattern's tree"));
    memory::claim(BYTES, needed, what)?;
    map.try_reserve(1).map_err(|_| Error::Allocation { what: what(), needed })
}
