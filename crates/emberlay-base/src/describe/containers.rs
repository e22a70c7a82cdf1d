//! [`Describe`] for the standard library's containers.

use std::collections::BTreeMap;

use super::{Allowed, Describe, InvalidValue, PathStep, Schema};

impl<T: Describe + Clone + PartialEq + Default> Describe for Option<T> {
    fn schema() -> Schema {
        Schema::Optional(T::schema)
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.iter().try_for_each(|value| value.check(allowed))
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        self.as_slice().get(index).map(T::unboxed)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        self.as_mut_slice().get_mut(index).map(T::unboxed_mut)
    }

    fn insert_part(&mut self, index: usize) -> bool {
        (index == 0 && self.is_none()).then(|| *self = Some(T::default())).is_some()
    }

    fn remove_part(&mut self, index: usize) -> bool {
        self.take_if(|_| index == 0).is_some()
    }
}

/// Descriptions box only optional fields, whose [`part`](Describe::part) is what the box holds.
impl<T: Describe + Clone + PartialEq> Describe for Box<T> {
    fn schema() -> Schema {
        T::schema()
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        T::check(self, allowed)
    }

    fn unboxed(&self) -> &dyn Describe {
        &**self
    }

    fn unboxed_mut(&mut self) -> &mut dyn Describe {
        &mut **self
    }
}

impl<T: Describe + Clone + PartialEq + Default> Describe for Vec<T> {
    fn schema() -> Schema {
        Schema::List(T::schema)
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.iter().enumerate().try_for_each(|(index, item)| item.check(allowed).map_err(|error| error.within(index)))
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        self.get(index).map(T::unboxed)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        self.get_mut(index).map(T::unboxed_mut)
    }

    fn insert_part(&mut self, index: usize) -> bool {
        (index <= self.len()).then(|| self.insert(index, T::default())).is_some()
    }

    fn remove_part(&mut self, index: usize) -> bool {
        (index < self.len()).then(|| self.remove(index)).is_some()
    }
}

impl<T: Describe + Clone + PartialEq, const N: usize> Describe for [T; N] {
    fn schema() -> Schema {
        Schema::Array(T::schema, N)
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.iter().try_for_each(|item| item.check(allowed))
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        self.get(index).map(T::unboxed)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        self.get_mut(index).map(T::unboxed_mut)
    }
}

impl<A: Describe + Clone + PartialEq, B: Describe + Clone + PartialEq> Describe for (A, B) {
    fn schema() -> Schema {
        Schema::Pair([A::schema, B::schema])
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.0.check(allowed).and_then(|()| self.1.check(allowed))
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        [self.0.unboxed(), self.1.unboxed()].into_iter().nth(index)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        [self.0.unboxed_mut(), self.1.unboxed_mut()].into_iter().nth(index)
    }
}

impl<T: Describe + Clone + PartialEq + Default> Describe for BTreeMap<String, T> {
    fn schema() -> Schema {
        Schema::Map(T::schema)
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        let check =
            |(key, item): (&String, &T)| item.check(allowed).map_err(|error| error.within(PathStep::Key(key.clone())));
        self.iter().try_for_each(check)
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        self.values().nth(index).map(T::unboxed)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        self.values_mut().nth(index).map(T::unboxed_mut)
    }

    fn key(&self, index: usize) -> Option<&str> {
        self.keys().nth(index).map(String::as_str)
    }

    fn insert_key(&mut self, key: &str) -> bool {
        !self.contains_key(key) && self.insert(key.into(), T::default()).is_none()
    }

    fn remove_part(&mut self, index: usize) -> bool {
        self.key(index).map(String::from).and_then(|key| self.remove(&key)).is_some()
    }
}
