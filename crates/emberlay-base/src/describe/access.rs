//! Getting and setting by path, and finding the files that a description names.

use std::any::Any;

use super::{Allowed, Describe, FieldPath, InvalidValue, PathStep, Schema};
use crate::{AssetKind, AssetPath, Color};

pub fn find<'a>(root: &'a dyn Describe, path: &FieldPath) -> Result<&'a dyn Describe, InvalidValue> {
    let mut value = root;
    for (depth, step) in path.steps().iter().enumerate() {
        value = present(value).map_err(|error| error.within(path.prefix(depth)))?;
        value = value.find_part(step).map_err(|error| error.within(path.prefix(depth + 1)))?.1;
    }
    Ok(value)
}

pub fn find_mut<'a>(root: &'a mut dyn Describe, path: &FieldPath) -> Result<&'a mut dyn Describe, InvalidValue> {
    find(root, path)?;
    path.steps().iter().try_fold(root, |value, step| {
        let holder = value.filled_in();
        let index = holder.find_part(step)?.0;
        Ok(holder.part_mut(index).expect("the part was found"))
    })
}

pub fn get<'a, T: Describe>(root: &'a dyn Describe, path: &FieldPath) -> Result<&'a T, InvalidValue> {
    let value = find(root, path)?;
    let typed = match value.downcast_ref() {
        Some(typed) => Ok(typed),
        None => present(value).and_then(|value| value.downcast_ref().ok_or_else(|| wrong_type(value, T::schema()))),
    };
    typed.map_err(|error| error.within(path.clone()))
}

pub fn set(root: &mut dyn Describe, path: &FieldPath, new: &dyn Describe) -> Result<(), InvalidValue> {
    set_below(root, path.steps(), new, Allowed::ANY)
}

/// `allowed` is that of the innermost field so far.
fn set_below(
    value: &mut dyn Describe,
    steps: &[PathStep],
    new: &dyn Describe,
    allowed: Allowed,
) -> Result<(), InvalidValue> {
    if steps.is_empty() && (&*value as &dyn Any).type_id() == (new as &dyn Any).type_id() {
        return new.check(allowed).map(|()| _ = value.assign(new));
    }
    if value.is_optional() {
        let was_filled_in = value.insert_part(0);
        let result = set_below(value.part_mut(0).expect("an optional value was filled in"), steps, new, allowed);
        if was_filled_in && result.is_err() {
            value.remove_part(0);
        }
        return result;
    }
    let [step, rest @ ..] = steps else { return Err(wrong_type(value, new.value_schema())) };
    let result = value.find_part(step).map(|(index, _)| index).and_then(|index| {
        let allowed = match value.struct_schema() {
            Some(schema) => schema.fields[index].allowed_within(allowed),
            None if value.downcast_ref::<Color>().is_some() => Color::CHANNEL,
            None => allowed,
        };
        set_below(value.part_mut(index).expect("the part was found"), rest, new, allowed)
    });
    result.map_err(|error| error.within(step.clone()))
}

pub fn reset(root: &mut dyn Describe, path: &FieldPath) -> Result<(), InvalidValue> {
    // Only a value can tell where a path through a variant leads.
    if find(root, path).is_err() {
        root.value_schema().field(path)?;
    }
    let mut value = root;
    for (depth, step) in path.steps().iter().enumerate() {
        if value.is_optional() {
            let Some(inner) = value.part_mut(0) else { return Ok(()) };
            value = inner;
        }
        let index = value.find_part(step).map_err(|error| error.within(path.prefix(depth + 1)))?.0;
        let holder = value.struct_schema();
        value = value.part_mut(index).expect("the part was found");
        if let Some(holder) = holder.filter(|_| depth + 1 == path.steps().len()) {
            value.assign((holder.default)().part(index).expect("a default has every field"));
            return Ok(());
        }
    }
    Err(InvalidValue::at(path.clone(), "is no field, so it has no default"))
}

fn present(value: &dyn Describe) -> Result<&dyn Describe, InvalidValue> {
    value.present().ok_or_else(|| InvalidValue::at("", "is left out"))
}

fn wrong_type(value: &dyn Describe, wanted: Schema) -> InvalidValue {
    InvalidValue::at("", format_args!("has the type {}, not {}", value.value_schema().name(), wanted.name()))
}

/// `kind` is that of the innermost field so far.
pub fn find_assets<'a>(value: &'a dyn Describe, kind: Option<AssetKind>, found: &mut Vec<(AssetKind, &'a AssetPath)>) {
    found.extend(kind.zip(value.downcast_ref()));
    let holder = value.struct_schema();
    for (index, part) in value.parts().enumerate() {
        find_assets(part, holder.map_or(kind, |holder| holder.fields[index].asset), found);
    }
}

pub fn rename_assets(value: &mut dyn Describe, rename: &mut dyn FnMut(&mut AssetPath)) {
    if let Some(path) = value.downcast_mut() {
        rename(path);
    }
    for index in 0.. {
        let Some(part) = value.part_mut(index) else { return };
        rename_assets(part, rename);
    }
}
