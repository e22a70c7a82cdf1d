//! One way to describe things. From one declaration come the defaults, the builder, the file form, validation, and a
//! [`Schema`] by which a program can list, get and set fields that it was not written for.
//!
//! ```
//! use emberlay_base::describe::{Describe, Schema, Unit};
//!
//! /// A halo around a widget.
//! #[derive(Clone, Debug, PartialEq, Describe)]
//! pub struct Glow {
//!     /// How far the halo reaches.
//!     #[describe(default = 8.0, range = 0..=64, unit = Pixels)]
//!     pub radius: f32,
//! }
//!
//! let error = Glow::new().radius(99.0).validate().unwrap_err();
//! assert_eq!(error.to_string(), "radius is 99, but must be from 0 to 64 pixels");
//!
//! let radius = Glow::schema().field(&"radius".into())?;
//! assert_eq!((radius.doc, radius.allowed.unit), ("How far the halo reaches.", Some(Unit::Pixels)));
//!
//! let mut glow = Glow::new();
//! glow.set_at(&"radius".into(), 12.0_f32)?;
//! assert_eq!(glow.radius, 12.0);
//! # Ok::<(), emberlay_base::describe::InvalidValue>(())
//! ```
//!
//! | On a field | Says |
//! |---|---|
//! | `default = 8.0` | The default, where it is not the type's own. A field at its default is not written. |
//! | `range = 0..=64`, `range = 1..`, `positive` | What each number in it may be. Left out: within ±1e9. |
//! | `inherits_range` | That the range is that of the field which holds this struct. |
//! | `unit = Seconds` | Its [`Unit`]. |
//! | `max_length = 64` | The most entries of a list. |
//! | `asset = Image` | The [`AssetKind`] that its paths name. A path must say. |
//! | `even_keys = Numbers` | That a plain list of values in a file is keys at even times. See [`EvenKeys`]. |
//! | `read_as = Position` | A type with more [`forms`] that it is read through. |
//! | `required` | That files must state it. |
//! | `short` | That its value alone stands for the whole struct. |
//! | `section = "Emission"` | The heading that an editor puts over this field and those after it. |
//! | `used_if = Self::method` | When it has any effect. An editor hides it otherwise. |
//!
//! | On a type | Says |
//! |---|---|
//! | `name = "Vertex"` | Its name in files, where that is not its own less `Desc`. |
//! | `check = Self::method` | Checks the fields against each other, once each is valid. |
//! | `short_if = Self::method` | Whether the short form may be written. |
//! | `setter_prefix = "with_"` | How the builder's methods start. |
//! | `own_new` | That it has a `new` of its own. |
//!
//! An enum gets the schema and validation. Serde's derive gives it its file form, unless a variant says `flat`. Such a
//! variant holds one described struct, whose fields are the variant's own in files and paths: `Shadow(blur: 4)`.

mod access;
mod allowed;
mod containers;
#[doc(hidden)]
pub mod derived;
#[doc(hidden)]
mod flat;
pub mod forms;
mod invalid;
#[doc(hidden)]
pub mod loose;
mod numbers;
mod path;
mod schema;
#[cfg(test)]
mod tests;

use std::{any::Any, fmt::Debug};

pub use emberlay_derive::Describe;

pub(crate) use self::numbers::describe_vector;
pub use self::{
    allowed::{Allowed, Unit},
    invalid::{InvalidValue, nearest_name, require},
    path::{FieldPath, PathStep},
    schema::{ChoiceSchema, EvenKeys, Field, Schema, StructSchema},
};
use crate::{AssetKind, AssetPath};

/// A description, or anything that one can hold.
///
/// A value has numbered *parts*: a struct's or a variant's fields, a list's or a map's entries, a vector's numbers,
/// or what an `Option` holds. Paths go through an `Option` without naming it.
pub trait Describe: Erased + Any + Debug + Send + Sync {
    /// What values of this type are made of.
    fn schema() -> Schema
    where
        Self: Sized;

    /// Checks each plain number against `allowed`. A struct's fields have ranges of their own.
    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue>;

    /// One of the parts, from 0.
    fn part(&self, _index: usize) -> Option<&dyn Describe> {
        None
    }

    /// One of the parts, to change.
    fn part_mut(&mut self, _index: usize) -> Option<&mut dyn Describe> {
        None
    }

    /// The key of one of a map's entries.
    fn key(&self, _index: usize) -> Option<&str> {
        None
    }

    /// Adds a part at its default to a list or an empty `Option`. Returns whether it could.
    fn insert_part(&mut self, _index: usize) -> bool {
        false
    }

    /// Adds an entry at its default to a map that lacks the key. Returns whether it could.
    fn insert_key(&mut self, _key: &str) -> bool {
        false
    }

    /// Takes a part out of a list, a map or an `Option`. Returns whether it could.
    fn remove_part(&mut self, _index: usize) -> bool {
        false
    }

    /// Which of a [`ChoiceSchema`]'s variants an enum is.
    fn variant(&self) -> usize {
        0
    }

    /// The value as one number, if it is one now.
    fn to_number(&self) -> Option<f64> {
        None
    }

    /// Becomes this number, rounded down if it is an integer. Returns whether the type can hold a number.
    fn set_to_number(&mut self, _number: f64) -> bool {
        false
    }

    /// The value itself, or what is in a `Box`, so that paths need not know of boxes.
    #[doc(hidden)]
    fn unboxed(&self) -> &dyn Describe
    where
        Self: Sized,
    {
        self
    }

    #[doc(hidden)]
    fn unboxed_mut(&mut self) -> &mut dyn Describe
    where
        Self: Sized,
    {
        self
    }

    /// Finds the first field that holds something that it may not.
    fn validate(&self) -> Result<(), InvalidValue> {
        self.check(Allowed::ANY)
    }

    /// The value at a path. An optional field can be asked for as `Option<T>` or, if it is there, as `T`.
    fn get_at<T: Describe>(&self, path: &FieldPath) -> Result<&T, InvalidValue>
    where
        Self: Sized,
    {
        access::get(self, path)
    }

    /// Replaces the value at a path, and fills in the optional fields on the way. On an error nothing changes.
    ///
    /// The value is checked against its own field's range. Only [`validate`](Self::validate) checks the fields against
    /// each other.
    fn set_at(&mut self, path: &FieldPath, value: impl Describe) -> Result<(), InvalidValue>
    where
        Self: Sized,
    {
        access::set(self, path, &value)
    }

    /// Gives the field at a path its default. Within an optional field that is left out, nothing changes.
    fn reset_at(&mut self, path: &FieldPath) -> Result<(), InvalidValue>
    where
        Self: Sized,
    {
        access::reset(self, path)
    }

    /// Every file and built-in asset that the description names, as often as it does.
    fn named_assets(&self) -> Vec<(AssetKind, &AssetPath)>
    where
        Self: Sized,
    {
        let mut found = Vec::new();
        access::find_assets(self, None, &mut found);
        found
    }

    /// Lets `rename` change each of the [`named_assets`](Self::named_assets).
    fn rename_assets(&mut self, mut rename: impl FnMut(&mut AssetPath))
    where
        Self: Sized,
    {
        access::rename_assets(self, &mut rename);
    }
}

/// What can be done with a [`Describe`] of an unknown type. Every one has it.
pub trait Erased {
    /// The [`schema`](Describe::schema) of the value's type.
    fn value_schema(&self) -> Schema;

    /// A clone.
    fn clone_boxed(&self) -> Box<dyn Describe>;

    /// Whether the other has the same type and value.
    fn equals(&self, other: &dyn Describe) -> bool;

    /// Becomes a copy of the other, if that has the same type. Returns whether it has.
    fn assign(&mut self, other: &dyn Describe) -> bool;
}

impl<T: Describe + Clone + PartialEq> Erased for T {
    fn value_schema(&self) -> Schema {
        T::schema()
    }

    fn clone_boxed(&self) -> Box<dyn Describe> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Describe) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn assign(&mut self, other: &dyn Describe) -> bool {
        other.downcast_ref().map(|other| self.clone_from(other)).is_some()
    }
}

impl dyn Describe {
    /// The value, if it is a `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// The value, to change, if it is a `T`.
    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }

    /// The parts, in order.
    pub fn parts(&self) -> impl Iterator<Item = &dyn Describe> {
        (0..).map_while(|index| self.part(index))
    }

    /// Whether the value is an `Option`.
    pub fn is_optional(&self) -> bool {
        matches!(self.value_schema(), Schema::Optional(_))
    }

    /// The value itself, or what an optional one holds.
    pub fn present(&self) -> Option<&dyn Describe> {
        if self.is_optional() { self.part(0) } else { Some(self) }
    }

    /// The same to change, where an optional value that is left out first gets its default.
    pub fn filled_in(&mut self) -> &mut dyn Describe {
        if !self.is_optional() {
            return self;
        }
        self.insert_part(0);
        self.part_mut(0).expect("the optional value was filled in")
    }

    /// The value at a path, of whatever type. That of an optional field is the `Option`.
    pub fn at(&self, path: &FieldPath) -> Result<&dyn Describe, InvalidValue> {
        access::find(self, path)
    }

    /// The same, to change with no check.
    pub fn at_mut(&mut self, path: &FieldPath) -> Result<&mut dyn Describe, InvalidValue> {
        access::find_mut(self, path)
    }

    /// As [`set_at`](Describe::set_at), for a value of an unknown type.
    pub fn set(&mut self, path: &FieldPath, value: &dyn Describe) -> Result<(), InvalidValue> {
        access::set(self, path, value)
    }

    /// As [`reset_at`](Describe::reset_at).
    pub fn reset(&mut self, path: &FieldPath) -> Result<(), InvalidValue> {
        access::reset(self, path)
    }

    /// The part that a step leads to, after its number. The error suggests the nearest name.
    pub fn find_part(&self, step: &PathStep) -> Result<(usize, &dyn Describe), InvalidValue> {
        let schema = self.struct_schema().map_or(self.value_schema(), Schema::Struct);
        let index = match (schema, step) {
            (Schema::Map(_), PathStep::Key(wanted) | PathStep::Field(wanted)) => {
                (0..).map_while(|index| self.key(index)).position(|key| key == wanted)
            }
            _ => schema.index_of(step),
        };
        index.and_then(|index| Some((index, self.part(index)?))).ok_or_else(|| schema.unknown(step))
    }

    /// What the parts are, for a struct or an enum's present variant.
    pub fn struct_schema(&self) -> Option<&'static StructSchema> {
        match self.value_schema() {
            Schema::Struct(schema) => Some(schema),
            Schema::Choice(choice) => choice.variants.get(self.variant()),
            _ => None,
        }
    }
}
