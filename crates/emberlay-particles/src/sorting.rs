//! Sorting where size counts for more than speed. Each use of the standard stable sort is 5 kB of code of its own.

use std::cmp::Ordering;

/// A stable sort for lists that are made once, such as while compiling.
pub fn sorted_by<T>(items: Vec<T>, compare: impl Fn(&T, &T) -> Ordering) -> impl Iterator<Item = T> {
    let order = stable_order(items.len(), &|first, second| compare(&items[first], &items[second]));
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(move |index| items[index].take())
}

fn stable_order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|&first, &second| compare(first, second).then(first.cmp(&second)));
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_keep_their_order() {
        let mut items: Vec<_> = (0..100).map(|index| (index * 7 % 5, 100 - index)).collect();
        let sorted: Vec<_> = sorted_by(items.clone(), |first, second| first.0.cmp(&second.0)).collect();
        items.sort_by_key(|item| item.0);
        assert_eq!(sorted, items);
    }
}
