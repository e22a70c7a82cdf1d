//! The changes that can be made to a description.

use emberlay::{
    describe::{Describe, FieldPath, InvalidValue, PathStep},
    motion::PropertyKey,
    particles::Emitter,
};

use crate::{
    Description,
    keys::{self, Pose},
    names, references, starters, walk,
};

/// One change to a description. What refers to a thing by its name or index follows that thing, or goes with it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Replaces a value. One outside its field's range is refused.
    Set(FieldPath, Box<dyn Describe>),
    /// Gives a field its default.
    Reset(FieldPath),
    /// Switches a part on or off. A module of an emitter keeps its values while it is off, and any other part goes.
    Switch(FieldPath, bool),
    /// Adds an entry to a list or a map, at the path that the entry will have. `None` stands for a useful one.
    Insert(FieldPath, Option<Box<dyn Describe>>),
    /// Takes an entry out of a list or a map. A track goes with its last key.
    Remove(FieldPath),
    /// Adds a copy of a list's entry after it.
    Duplicate(FieldPath),
    /// Moves an entry to the place in front of another, of any list of its type. Both paths are those before the move.
    Move {
        /// The entry.
        from: FieldPath,
        /// An entry, or the index after a list's last.
        to: FieldPath,
    },
    /// Gives an entry of a map another key.
    RenameKey(FieldPath, String),
    /// Changes a node as it is at one moment of a timeline.
    Pose(Pose),
    /// Moves a track's key to another time, and past its neighbours if need be.
    MoveKey(FieldPath, f32),
}

/// Why an edit was not made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The value is out of range, or the path leads nowhere.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The edit makes no sense.
    #[error("{0}")]
    Refused(String),
    /// The file with the edit would not parse, or would be past a limit.
    #[error("{}", .0.message())]
    File(#[from] emberlay_assets::Error),
    /// The file with the edit would be read as something else.
    #[error("the file has no way to hold that value")]
    Unwritable,
}

impl Edit {
    /// A [`Set`](Self::Set).
    pub fn set(path: impl Into<FieldPath>, value: impl Describe) -> Self {
        Self::Set(path.into(), Box::new(value))
    }

    /// An [`Insert`](Self::Insert) of this value.
    pub fn insert(path: impl Into<FieldPath>, value: impl Describe) -> Self {
        Self::Insert(path.into(), Some(Box::new(value)))
    }

    /// What a menu calls the edit.
    pub(crate) fn label(&self) -> String {
        let (verb, path) = match self {
            Self::Set(path, _) => ("Set", path),
            Self::Reset(path) => ("Reset", path),
            Self::Switch(path, _) => ("Switch", path),
            Self::Insert(path, _) => ("Add to", path),
            Self::Remove(path) => ("Delete from", path),
            Self::Duplicate(path) => ("Duplicate in", path),
            Self::Move { from, .. } => ("Move in", from),
            Self::RenameKey(path, _) => ("Rename in", path),
            Self::Pose(pose) => ("Set", &pose.property),
            Self::MoveKey(path, _) => ("Move in", path),
        };
        let field = path.steps().iter().rev().find_map(|step| match step {
            PathStep::Field(name) if name.len() > 1 => Some(name.replace('_', " ")),
            _ => None,
        });
        format!("{verb} {}", field.unwrap_or_default())
    }

    pub(crate) fn moves_entries(&self) -> bool {
        matches!(self, Self::Insert(..) | Self::Remove(_) | Self::Duplicate(_) | Self::Move { .. })
    }

    /// Returns where the value is now. After an error the description may be changed in part.
    pub(crate) fn apply_to(self, description: &mut Description) -> Result<FieldPath, EditError> {
        match self {
            Self::Set(path, value) => set(description, path, &*value),
            Self::Reset(path) => reset(description, path),
            Self::Switch(path, is_on) => switch(description, path, is_on),
            Self::Insert(path, value) => insert(description, path, value),
            Self::Remove(path) => remove(description, path),
            Self::Duplicate(path) => {
                let (list, index) = entry_of(&path)?;
                let copy = description.root().at(&path)?.clone_boxed();
                insert(description, list.join(index + 1), Some(copy))
            }
            Self::Move { from, to } => move_entry(description, &from, &to),
            Self::RenameKey(path, key) => rename_key(description, &path, key),
            Self::Pose(pose) => keys::pose(description, pose),
            Self::MoveKey(path, time) => keys::move_key(description, &path, time),
        }
    }
}

pub(crate) fn set(
    description: &mut Description,
    path: FieldPath,
    value: &dyn Describe,
) -> Result<FieldPath, EditError> {
    let old = description.root().at(&path).ok().map(|old| old.clone_boxed());
    let is_other_variant = |old: &dyn Describe| {
        old.present().zip(value.present()).is_some_and(|(old, new)| old.variant() != new.variant())
    };
    let mut value = value.clone_boxed();
    if old.as_deref().is_some_and(is_other_variant) {
        starters::fill(description, &path, &mut *value);
    }
    description.root_mut().set(&path, &*value)?;
    keys::check_key(description, &path)?;
    if let Some(old) = old.as_deref().and_then(|old| old.downcast_ref::<String>()) {
        references::follow_name(description, &path, old)?;
    }
    settle(description, &path);
    Ok(path)
}

/// Mends what a change at a path has left unfit.
fn settle(description: &mut Description, path: &FieldPath) {
    starters::fit_neighbours(description, path);
    references::drop_tracks_into(description, path);
}

fn reset(description: &mut Description, path: FieldPath) -> Result<FieldPath, EditError> {
    let old_name = description.get::<String>(&path).cloned();
    description.root_mut().reset(&path)?;
    if let Some(old) = old_name {
        references::follow_name(description, &path, &old)?;
    }
    if let Some((emitter, module)) = emitter_around(description, &path) {
        emitter.off.retain(|off| off.strip_prefix(&module).is_none());
    }
    settle(description, &path);
    Ok(path)
}

fn switch(description: &mut Description, path: FieldPath, is_on: bool) -> Result<FieldPath, EditError> {
    let is_there = description.root().at(&path)?.present().is_some();
    if let Some((emitter, module)) = emitter_around(description, &path).filter(|(_, module)| is_module(module)) {
        emitter.off.retain(|off| *off != module);
        emitter.off.extend((is_there && !is_on).then_some(module));
    } else if !is_on {
        description.root_mut().at_mut(&path)?.remove_part(0);
    }
    if is_on && !is_there {
        let mut value = description.root().at(&path)?.clone_boxed();
        starters::fill(description, &path, value.filled_in());
        description.root_mut().at_mut(&path)?.assign(&*value);
    }
    settle(description, &path);
    Ok(path)
}

/// Whether a path within an emitter leads to a part that can be listed as `off`.
fn is_module(path: &FieldPath) -> bool {
    use emberlay::describe::Schema;
    let is_whole_module =
        |schema: Schema| !matches!(schema.when_present(), Schema::Integer | Schema::Number | Schema::Path);
    let has_no_index = path.steps().iter().all(|step| matches!(step, PathStep::Field(_)));
    has_no_index && Emitter::schema().field(path).is_ok_and(|field| is_whole_module((field.schema)()))
}

/// The emitter that a path leads into, and the rest of the way.
fn emitter_around<'a>(description: &'a mut Description, path: &FieldPath) -> Option<(&'a mut Emitter, FieldPath)> {
    let (emitter, _) = walk::nearest::<Emitter>(description.root(), path)?;
    Some((description.get_mut(&emitter)?, path.strip_prefix(&emitter)?))
}

fn insert(
    description: &mut Description,
    path: FieldPath,
    value: Option<Box<dyn Describe>>,
) -> Result<FieldPath, EditError> {
    let (holder, step) = path.split_last().ok_or_else(|| no_entry(&path))?;
    let limit = walk::field_at(description.root(), &holder).and_then(|(_, field)| field.max_length);
    let list = description.root_mut().at_mut(&holder)?.filled_in();
    if let Some(most) = limit.filter(|&most| list.part(most - 1).is_some()) {
        return Err(InvalidValue::at(holder, format_args!("may have at most {most} entries")).into());
    }
    match step {
        &PathStep::Index(index) if list.insert_part(index) => {}
        PathStep::Key(key) if list.insert_key(key) => {}
        PathStep::Key(key) => return Err(EditError::Refused(format!("the name {key:?} is taken"))),
        _ => return Err(no_entry(&path)),
    }
    let mut value = match value {
        Some(value) => value,
        None => starters::entry(description, &path)?,
    };
    names::make_unique(description, &path, &mut *value);
    if !description.root_mut().at_mut(&path)?.assign(&*value) {
        return Err(InvalidValue::at(holder, format_args!("cannot hold a {}", value.value_schema().name())).into());
    }
    if let &PathStep::Index(index) = step {
        references::follow_indices(description, &holder, &|old| Some(old + usize::from(old >= index)));
    }
    starters::fit_neighbours(description, &holder);
    Ok(path)
}

fn remove(description: &mut Description, path: FieldPath) -> Result<FieldPath, EditError> {
    let (holder, step) = path.split_last().ok_or_else(|| no_entry(&path))?;
    let list = description.root_mut().at_mut(&holder)?.filled_in();
    let is_last_key = list.downcast_ref::<Vec<PropertyKey>>().is_some_and(|keys| keys.len() == 1);
    if is_last_key && *step == PathStep::Index(0) {
        return remove(description, holder.prefix(holder.steps().len() - 1));
    }
    let (index, gone) = list.find_part(step).map(|(index, entry)| (index, entry.clone_boxed()))?;
    if !list.remove_part(index) {
        return Err(no_entry(&path));
    }
    if matches!(step, PathStep::Index(_)) {
        references::follow_indices(description, &holder, &|old| (old != index).then(|| old - usize::from(old > index)));
    }
    references::forget(description, &holder, &*gone);
    Ok(path)
}

fn move_entry(description: &mut Description, from: &FieldPath, to: &FieldPath) -> Result<FieldPath, EditError> {
    let ((source, old_index), _) = (entry_of(from)?, entry_of(to)?);
    if to != from && to.strip_prefix(from).is_some() {
        return Err(EditError::Refused("a node cannot be put inside itself".into()));
    }
    let value = description.root().at(from)?.clone_boxed();
    let out_of_reach = references::count_out_of_reach(description);
    description.root_mut().at_mut(&source)?.filled_in().remove_part(old_index);
    let depth = source.steps().len();
    let closed_up = |(place, step): (usize, &PathStep)| match *step {
        PathStep::Index(index) if place == depth && index > old_index && to.prefix(depth) == source => {
            PathStep::Index(index - 1)
        }
        ref other => other.clone(),
    };
    let to: FieldPath = to.steps().iter().enumerate().map(closed_up).collect();
    let (target, new_index) = entry_of(&to)?;
    let list = description.root_mut().at_mut(&target)?.filled_in();
    if !(list.insert_part(new_index) && list.part_mut(new_index).is_some_and(|entry| entry.assign(&*value))) {
        return Err(InvalidValue::at(target, format_args!("has no place for a {}", value.value_schema().name())).into());
    }
    if source == target {
        references::follow_indices(description, &source, &|old| {
            let closed = old - usize::from(old > old_index);
            Some(if old == old_index { new_index } else { closed + usize::from(closed >= new_index) })
        });
    } else if references::count_out_of_reach(description) > out_of_reach {
        return Err(EditError::Refused("a timeline drives that node, and reaches only those within its own".into()));
    }
    Ok(to)
}

fn rename_key(description: &mut Description, path: &FieldPath, key: String) -> Result<FieldPath, EditError> {
    let Some((map, PathStep::Key(old))) = path.split_last() else { return Err(no_entry(path)) };
    references::follow_key(description, &map, old, &key);
    let value = description.root().at(path)?.clone_boxed();
    let renamed = insert(description, map.join(PathStep::Key(key)), Some(value))?;
    remove(description, path.clone()).map(|_| renamed)
}

fn entry_of(path: &FieldPath) -> Result<(FieldPath, usize), EditError> {
    walk::split_entry(path).ok_or_else(|| no_entry(path))
}

fn no_entry(path: &FieldPath) -> EditError {
    InvalidValue::at(path.clone(), "is no entry of a list").into()
}
