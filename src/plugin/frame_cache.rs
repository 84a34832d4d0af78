//! A cache that keeps everything the current frame uses, and a limited number of entries from earlier frames.

use std::hash::Hash;

use bevy::platform::collections::HashMap;

/// The most entries that are kept although the current frame did not use them. Without a limit they would pile up.
const MAX_UNUSED_ENTRIES: usize = 128;

/// A least-recently-used (LRU) cache that measures age in frames.
pub struct FrameCache<K, V> {
    entries: HashMap<K, CacheEntry<V>>,
    current_frame: u64,
}

struct CacheEntry<V> {
    value: V,
    last_used_frame: u64,
}

impl<K, V> Default for FrameCache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), current_frame: 0 }
    }
}

impl<K: Eq + Hash, V: Clone> FrameCache<K, V> {
    /// Returns a copy of the value, and marks it as used in this frame.
    pub fn get(&mut self, key: &K) -> Option<V> {
        let entry = self.entries.get_mut(key)?;
        entry.last_used_frame = self.current_frame;
        Some(entry.value.clone())
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.entries.insert(key, CacheEntry { value, last_used_frame: self.current_frame });
    }

    pub fn retain(&mut self, should_keep: impl Fn(&K) -> bool) {
        self.entries.retain(|key, _| should_keep(key));
    }

    /// Drops the oldest unused entries if there are too many, and starts the next frame.
    pub fn end_frame(&mut self) {
        let last_uses = self.entries.values().map(|entry| entry.last_used_frame);
        let mut earlier_uses: Vec<u64> = last_uses.filter(|frame| *frame < self.current_frame).collect();
        // A frame that used nothing does not count, because a canvas is drawn only when it changes.
        if earlier_uses.len() == self.entries.len() {
            return;
        }
        self.current_frame += 1;

        // The newest come first.
        earlier_uses.sort_unstable_by(|a, b| b.cmp(a));
        if let Some(&newest_dropped) = earlier_uses.get(MAX_UNUSED_ENTRIES) {
            self.entries.retain(|_, entry| entry.last_used_frame > newest_dropped);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// Uses the keys in one frame. Returns how many had to be made, and how many entries the cache has afterwards.
    fn run_frame(cache: &mut FrameCache<u32, ()>, keys: Range<u32>) -> (usize, usize) {
        let mut made = 0;
        for key in keys {
            if cache.get(&key).is_none() {
                cache.insert(key, ());
                made += 1;
            }
        }
        cache.end_frame();
        (made, cache.entries.len())
    }

    #[test]
    fn what_a_frame_uses_is_made_once_and_old_entries_do_not_pile_up() {
        let mut cache = FrameCache::default();
        assert_eq!(run_frame(&mut cache, 0..500), (500, 500));
        assert_eq!(run_frame(&mut cache, 0..0), (0, 500));
        assert_eq!(run_frame(&mut cache, 0..500), (0, 500));

        for key in 1000..1999 {
            run_frame(&mut cache, key..key + 1);
        }
        assert_eq!(run_frame(&mut cache, 1999..2000), (1, MAX_UNUSED_ENTRIES + 1));
    }
}
