//! Keeps the results of slow work for the whole process.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

type Slot<V> = Arc<OnceLock<Arc<V>>>;

/// Its lock is held only to find a key's slot, so work on one key never holds up another.
pub struct Memo<K, V> {
    slots: Mutex<HashMap<K, Slot<V>>>,
    most_kept: usize,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// Past so many results, all are forgotten.
    pub fn keeping(most_kept: usize) -> Self {
        Self { slots: Mutex::default(), most_kept }
    }

    /// The result for `key`. It is made now, unless another thread is at it already.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = {
            let mut slots = self.slots.lock().expect("no holder panics");
            if slots.len() >= self.most_kept && !slots.contains_key(&key) {
                slots.clear();
            }
            slots.entry(key).or_default().clone()
        };
        slot.get_or_init(|| Arc::new(make())).clone()
    }

    /// The result for `key`, if it is there without waiting.
    pub fn peek(&self, key: &K) -> Option<Arc<V>> {
        self.slots.lock().expect("no holder panics").get(key)?.get().cloned()
    }
}
