//! What a type is made of, as data.

use super::{Allowed, Describe, FieldPath, InvalidValue, PathStep};
use crate::AssetKind;

/// What the values of a type are made of. Inner schemas are functions, since a node can hold nodes.
#[derive(Clone, Copy, Debug)]
pub enum Schema {
    /// A `bool`.
    Flag,
    /// An `f32`, or an `f64` where that would lose digits.
    Number,
    /// A `u32`, an `i32` or a `u64`.
    Integer,
    /// A `String`.
    Text,
    /// An [`AssetPath`](crate::AssetPath). Its [`Field`] says what it names.
    Path,
    /// A few named numbers, such as a `Vec2` or a [`Color`](crate::Color).
    Vector {
        /// The type's name.
        name: &'static str,
        /// The names of its numbers.
        parts: &'static [&'static str],
        /// What each of them is.
        part: fn() -> Schema,
    },
    /// A value of this name with no parts and forms of its own, such as a [`Curve`](crate::Curve).
    Whole(&'static str),
    /// A value that may be left out.
    Optional(fn() -> Schema),
    /// Any number of values.
    List(fn() -> Schema),
    /// This many values.
    Array(fn() -> Schema, usize),
    /// Two values.
    Pair([fn() -> Schema; 2]),
    /// Values by name.
    Map(fn() -> Schema),
    /// Named fields.
    Struct(&'static StructSchema),
    /// One of several variants.
    Choice(&'static ChoiceSchema),
}

/// A struct, or one variant of an enum.
#[derive(Debug)]
pub struct StructSchema {
    /// The name in files.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// In the order of the value's parts.
    pub fields: &'static [Field],
    /// Makes a value with every field at its default. Its parts are the fields' defaults.
    pub default: fn() -> Box<dyn Describe>,
}

/// An enum. To choose a variant, [`assign`](super::Erased::assign) its default.
#[derive(Debug)]
pub struct ChoiceSchema {
    /// The type's name.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// In the order of [`Describe::variant`].
    pub variants: &'static [StructSchema],
}

/// One field of a struct or variant.
#[derive(Debug)]
pub struct Field {
    /// The name in files and paths. A tuple variant's fields have none.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// What it holds.
    pub schema: fn() -> Schema,
    /// The range and unit of the plain numbers in it.
    pub allowed: Allowed,
    /// Whether the range and unit are instead those of the field that holds its struct, as for a track's keys.
    pub inherits_range: bool,
    /// The most entries, for a list.
    pub max_length: Option<usize>,
    /// Whether files must state it.
    pub required: bool,
    /// Whether its value alone may stand for the whole struct in files.
    pub short: bool,
    /// The heading that an editor puts over this field and those after it.
    pub section: Option<&'static str>,
    /// Whether the other fields of this value of its struct leave it anything to do.
    pub is_used: fn(&dyn Describe) -> bool,
    /// What the paths in it name.
    pub asset: Option<AssetKind>,
    /// What a plain list means here, if the field is there to change along something.
    pub even_keys: Option<EvenKeys>,
}

impl Field {
    /// The range and unit, given those of the field that holds its struct.
    pub fn allowed_within(&self, outer: Allowed) -> Allowed {
        if self.inherits_range { outer } else { self.allowed }
    }
}

/// The values that a file may list without times, as in `size_over_life: [1, 0]`, to mean keys at even times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvenKeys {
    /// The list is a curve.
    Numbers,
    /// The list is a gradient.
    Colors,
}

impl Schema {
    /// The field that a path ends in, or the last one that it passes. A path cannot go into a choice without a value.
    pub fn field(self, path: &FieldPath) -> Result<&'static Field, InvalidValue> {
        let mut schema = self;
        let mut last_field = None;
        for (depth, step) in path.steps().iter().enumerate() {
            let holder = schema.when_present();
            let index = holder.index_of(step).ok_or_else(|| holder.unknown(step).within(path.prefix(depth + 1)))?;
            schema = match holder {
                Self::Struct(fields) => (last_field.insert(&fields.fields[index]).schema)(),
                Self::Pair(parts) => parts[index](),
                Self::Vector { part, .. } | Self::List(part) | Self::Array(part, _) | Self::Map(part) => part(),
                _ => unreachable!("only these have parts"),
            };
        }
        last_field.ok_or_else(|| InvalidValue::at(path.clone(), "is no field"))
    }

    /// The schema itself, or that of what an optional value holds.
    pub fn when_present(self) -> Self {
        match self {
            Self::Optional(inner) => inner().when_present(),
            _ => self,
        }
    }

    /// What messages call a value of it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flag => "bool",
            Self::Number => "f32",
            Self::Integer => "integer",
            Self::Text => "String",
            Self::Path => "AssetPath",
            Self::Optional(inner) => inner().name(),
            Self::List(_) | Self::Array(..) => "list",
            Self::Pair(_) => "pair",
            Self::Map(_) => "map",
            Self::Vector { name, .. } | Self::Whole(name) => name,
            Self::Struct(schema) => schema.name,
            Self::Choice(schema) => schema.name,
        }
    }

    /// The number of the part that a step leads to. For a map only a value can tell, so this gives 0.
    pub(super) fn index_of(self, step: &PathStep) -> Option<usize> {
        match (self, step) {
            (Self::Struct(schema), PathStep::Field(name)) => schema.fields.iter().position(|field| field.name == name),
            (Self::Struct(schema), &PathStep::Index(index)) => {
                schema.fields.get(index)?.name.is_empty().then_some(index)
            }
            (Self::Vector { parts, .. }, PathStep::Field(name)) => parts.iter().position(|part| part == name),
            (Self::List(_), &PathStep::Index(index)) => Some(index),
            (Self::Array(_, length), &PathStep::Index(index)) => (index < length).then_some(index),
            (Self::Pair(parts), &PathStep::Index(index)) => (index < parts.len()).then_some(index),
            (Self::Map(_), PathStep::Key(_) | PathStep::Field(_)) => Some(0),
            _ => None,
        }
    }

    /// The error for a step that leads nowhere.
    pub(super) fn unknown(self, step: &PathStep) -> InvalidValue {
        let nearest = match (self, step) {
            (Self::Struct(schema), PathStep::Field(name)) => {
                super::nearest_name(name, schema.fields.iter().map(|field| field.name))
            }
            (Self::Vector { parts, .. }, PathStep::Field(name)) => super::nearest_name(name, parts.iter().copied()),
            _ => None,
        };
        let hint = nearest.map(|name| format!(": did you mean `{name}`?")).unwrap_or_default();
        InvalidValue::at(FieldPath::default(), format_args!("is no part of the {}{hint}", self.name()))
    }
}
