use std::{collections::VecDeque, sync::Arc};

/// The first things that were made for a scene's file, which all copies of the scene share.
#[derive(Clone)]
pub(super) struct FileCache<K, V> {
    entries: Arc<Vec<(K, V)>>,
    /// Whether the first copy has been built.
    is_finished: bool,
}

impl<K: Clone + PartialEq, V: Clone> FileCache<K, V> {
    /// A search compares them all.
    const KEPT: usize = 256;

    pub fn new() -> Self {
        Self { entries: Arc::default(), is_finished: false }
    }

    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// Whether a search may pay: not in the rest of a first copy that has filled the cache.
    pub fn is_worth_asking(&self) -> bool {
        self.is_finished || self.entries.len() < Self::KEPT
    }

    pub fn find(&self, key: &K) -> Option<V> {
        self.entries.iter().find(|entry| entry.0 == *key).map(|entry| entry.1.clone())
    }

    pub fn offer(&mut self, key: &K, made: &V) {
        if !self.is_finished && self.entries.len() < Self::KEPT {
            Arc::make_mut(&mut self.entries).push((key.clone(), made.clone()));
        }
    }
}

/// Those, and the last few things that were made, so that the copies of a repeat share them.
pub(super) struct RecentCache<K, V> {
    pub of_file: FileCache<K, V>,
    recent: VecDeque<(K, V)>,
}

impl<K: Clone + PartialEq, V: Clone> RecentCache<K, V> {
    const KEPT: usize = 64;

    pub fn new() -> Self {
        Self { of_file: FileCache::new(), recent: VecDeque::new() }
    }

    pub fn get(&mut self, key: &K, make: impl FnOnce() -> V) -> V {
        let recent = self.recent.iter().find(|entry| entry.0 == *key).map(|entry| entry.1.clone());
        if let Some(known) = recent.or_else(|| self.of_file.find(key)) {
            return known;
        }
        let made = make();
        self.of_file.offer(key, &made);
        self.recent.truncate(Self::KEPT - 1);
        self.recent.push_front((key.clone(), made.clone()));
        made
    }
}

/// A clone is for another copy of the scene, which has made nothing yet.
impl<K: Clone, V: Clone> Clone for RecentCache<K, V> {
    fn clone(&self) -> Self {
        Self { of_file: self.of_file.clone(), recent: VecDeque::new() }
    }
}
