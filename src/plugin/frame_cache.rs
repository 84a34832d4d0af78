//! A cache that keeps all that is in use, however much that is, and a bounded amount of what was used before.

use std::hash::Hash;

use bevy::platform::collections::HashMap;

const MOST_SPARE: usize = 128;

pub struct FrameCache<K, V> {
    /// Each with the frame that last used it.
    entries: HashMap<K, (V, u64)>,
    frame: u64,
}

impl<K, V> Default for FrameCache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), frame: 0 }
    }
}

impl<K: Eq + Hash, V: Clone> FrameCache<K, V> {
    pub fn get(&mut self, key: &K) -> Option<V> {
        let (value, used) = self.entries.get_mut(key)?;
        *used = self.frame;
        Some(value.clone())
    }

    pub fn insert(&mut self, key: K, value: V) -> V {
        self.entries.insert(key, (value.clone(), self.frame));
        value
    }

    pub fn retain(&mut self, keeps: impl Fn(&K) -> bool) {
        self.entries.retain(|key, _| keeps(key));
    }

    /// A frame that used nothing does not count: a canvas is drawn only when it changes.
    pub fn end_frame(&mut self) {
        let mut spare: Vec<u64> =
            self.entries.values().map(|(_, used)| *used).filter(|used| *used < self.frame).collect();
        if spare.len() < self.entries.len() {
            self.frame += 1;
            spare.sort_unstable_by(|a, b| b.cmp(a));
            if let Some(&newest_dropped) = spare.get(MOST_SPARE) {
                self.entries.retain(|_, (_, used)| *used > newest_dropped);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_frame_uses_is_made_once_and_old_entries_do_not_pile_up() {
        let mut cache = FrameCache::default();
        let mut frame = |keys: std::ops::Range<u32>| {
            let made = keys.filter(|key| cache.get(key).is_none() && cache.insert(*key, true)).count();
            cache.end_frame();
            (made, cache.entries.len())
        };
        assert_eq!([frame(0..500), frame(0..0), frame(0..500)], [(500, 500), (0, 500), (0, 500)]);
        let last = (1000..2000).map(|key| frame(key..key + 1)).last();
        assert_eq!(last, Some((1, MOST_SPARE + 1)));
    }
}
