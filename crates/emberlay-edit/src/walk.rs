//! Ways through a description of any type.

use std::any::Any;

use emberlay::describe::{Describe, Field, FieldPath, PathStep, Schema};

/// Visits each `T` in a value, also those within another.
pub fn each<'a, T: Any>(value: &'a dyn Describe, visit: &mut dyn FnMut(&'a T)) {
    value.downcast_ref().into_iter().for_each(&mut *visit);
    value.parts().for_each(|part| each(part, visit));
}

/// The same, to change.
pub(crate) fn each_mut<T: Any>(value: &mut dyn Describe, visit: &mut dyn FnMut(&mut T)) {
    value.downcast_mut().into_iter().for_each(&mut *visit);
    for index in 0.. {
        let Some(part) = value.part_mut(index) else { return };
        each_mut(part, visit);
    }
}

/// The step that leads to one of a value's parts.
pub fn step_to(holder: &dyn Describe, index: usize) -> PathStep {
    let name = match (holder.struct_schema(), holder.value_schema()) {
        (Some(record), _) => record.fields.get(index).map(|field| field.name),
        (None, Schema::Vector { parts, .. }) => parts.get(index).copied(),
        _ => None,
    };
    match (name.filter(|name| !name.is_empty()), holder.key(index)) {
        (Some(name), _) => PathStep::Field(name.into()),
        (None, Some(key)) => PathStep::Key(key.into()),
        (None, None) => PathStep::Index(index),
    }
}

/// A path and each shorter one, down to the empty path.
pub fn outward(path: &FieldPath) -> impl Iterator<Item = FieldPath> {
    (0..=path.steps().len()).rev().map(|steps| path.prefix(steps))
}

/// The innermost `T` that a path leads to or through, and the path to that.
pub fn nearest<'a, T: Any>(root: &'a dyn Describe, path: &FieldPath) -> Option<(FieldPath, &'a T)> {
    outward(path).find_map(|outer| root.at(&outer).ok()?.present()?.downcast_ref().map(|found| (outer, found)))
}

/// The list and the index, for the path to an entry.
pub fn split_entry(path: &FieldPath) -> Option<(FieldPath, usize)> {
    match path.split_last()? {
        (list, &PathStep::Index(index)) => Some((list, index)),
        _ => None,
    }
}

/// The innermost field that a path ends in or passes, and the name of the struct that has it.
pub fn field_at(root: &dyn Describe, path: &FieldPath) -> Option<(&'static str, &'static Field)> {
    outward(path).find_map(|path| {
        let (holder, step) = path.split_last()?;
        let holder = root.at(&holder).ok()?.present()?;
        let record = holder.struct_schema()?;
        Some((record.name, &record.fields[holder.find_part(step).ok()?.0]))
    })
}
