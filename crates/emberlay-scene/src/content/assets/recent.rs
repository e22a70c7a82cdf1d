use std::collections::VecDeque;

/// The last few things that were made, so that the copies of a repeat share them.
pub(super) struct RecentCache<K, V>(VecDeque<(K, V)>);

impl<K: Clone + PartialEq, V: Clone> RecentCache<K, V> {
    const KEPT: usize = 64;

    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn get(&mut self, key: &K, make: impl FnOnce() -> V) -> V {
        if let Some((_, known)) = self.0.iter().find(|entry| entry.0 == *key) {
            return known.clone();
        }
        let made = make();
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front((key.clone(), made.clone()));
        made
    }
}
