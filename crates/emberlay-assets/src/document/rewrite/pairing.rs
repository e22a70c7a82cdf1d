//! Which entry of a list each entry of its edited version came from.

use std::collections::{HashMap, VecDeque};

use super::{Rewriter, form::Form};
use crate::document::outline::Item;

impl Rewriter<'_> {
    /// For each new entry, the index of the old one that it is, or is an edit of.
    pub(super) fn pair_entries(&self, old: &[Item], new: &[Item], form: Form) -> Vec<Option<usize>> {
        let mut sources = self.pair_equal_entries(old, new);
        let mut is_used = vec![false; old.len()];
        sources.iter().flatten().for_each(|&index| is_used[index] = true);
        let mut unused: Vec<_> = (0..old.len()).filter(|&index| !is_used[index]).collect();
        let unpaired: Vec<_> = (0..new.len()).filter(|&index| sources[index].is_none()).collect();
        if unused.len() == unpaired.len() {
            unpaired.into_iter().zip(unused).for_each(|(index, source)| sources[index] = Some(source));
            return sources;
        }
        // An entry that has moved to another list is the source of none here.
        unused.retain(|&index| form.struct_name().is_none() || !self.lasting.contains(self.old_value(&old[index])));
        for index in unpaired.into_iter().filter(|&index| self.moved_in(&new[index], form).is_none()) {
            let likest = (0..unused.len()).rev().max_by_key(|&place| self.likeness(&old[unused[place]], &new[index]));
            sources[index] = likest.map(|place| unused.remove(place));
        }
        sources
    }

    /// Of equal entries, those at the start and at the end keep their places.
    fn pair_equal_entries(&self, old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
        let are_equal = |(old, new): &(&Item, &Item)| self.old_value(old) == self.new_value(new);
        let start = old.iter().zip(new).take_while(are_equal).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(are_equal).count();
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        for (index, entry) in old.iter().enumerate().take(old.len() - end).skip(start) {
            waiting.entry(self.old_value(entry)).or_default().push_back(index);
        }
        let between =
            new[start..new.len() - end].iter().map(|entry| waiting.get_mut(self.new_value(entry))?.pop_front());
        (0..start).map(Some).chain(between).chain((old.len() - end..old.len()).map(Some)).collect()
    }

    /// How many parts two values share.
    fn likeness(&self, old: &Item, new: &Item) -> usize {
        let is_shared = |part: &&Item| {
            old.children.iter().any(|other| other.key() == part.key() && self.old_value(other) == self.new_value(part))
        };
        new.children.iter().filter(is_shared).count()
    }
}
