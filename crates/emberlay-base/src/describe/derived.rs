//! What derived code calls.

use std::{fmt, marker::PhantomData};

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor, value};
pub use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, VariantAccess},
    ser::SerializeStruct,
};

pub use super::flat::{ReadVariant, read_enum, read_flat_variant, write_flat_variant};

pub use super::{Allowed, ChoiceSchema, Describe, EvenKeys, Field, InvalidValue, Schema, StructSchema, Unit};
pub use crate::AssetKind;

/// Checks each field of a struct, or of an enum's present variant.
pub fn check_fields(value: &dyn Describe, outer: Allowed) -> Result<(), InvalidValue> {
    let fields = value.struct_schema().map_or(&[][..], |schema| schema.fields);
    fields.iter().zip(value.parts()).try_for_each(|(field, part)| {
        let checked = match field.max_length.filter(|&most| part.part(most).is_some()) {
            Some(most) => {
                Err(InvalidValue::new(format!("{} long", part.parts().count()), format!("at most {most} long")))
            }
            None => part.check(field.allowed_within(outer)),
        };
        checked.map_err(|error| error.within(field.name))
    })
}

/// A struct, whose fields a flat variant takes for its own.
pub trait HasFields {
    const FIELDS: &'static [Field];
}

/// A struct that is written without the fields that are at their defaults.
pub trait WriteFields {
    /// For each field, whether it is written.
    type Written: AsRef<[bool]>;

    fn written(&self) -> Self::Written;

    fn write_fields<W: SerializeStruct>(&self, written: Self::Written, fields: W) -> Result<W::Ok, W::Error>;
}

/// A struct that is read one field at a time, over its defaults.
pub trait ReadFields: Describe + Default {
    /// The names in the schema, as serde wants them.
    const NAMES: &'static [&'static str];

    fn read_field<'de, A: MapAccess<'de>>(&mut self, index: usize, map: &mut A) -> Result<(), A::Error>;
}

/// Out of line, so that the stack holds one field at a time as nodes nest deeply.
#[inline(never)]
pub fn read_into<'de, Written, T, A>(field: &mut T, map: &mut A) -> Result<(), A::Error>
where
    Written: DeserializeOwned + Into<T>,
    A: MapAccess<'de>,
{
    map.next_value().map(|written: Written| *field = written.into())
}

pub fn read_struct<'de, T: ReadFields, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_struct(T::schema().name(), T::NAMES, StructVisitor(PhantomData))
}

/// Reads a struct, or the value of its field `name` alone.
pub fn read_struct_or_short<'de, T: ReadFields, Short: DeserializeOwned, D: Deserializer<'de>>(
    deserializer: D,
    name: &'static str,
    from_short: fn(Short) -> T,
) -> Result<T, D::Error> {
    deserializer.deserialize_any(ShortVisitor { name, from_short })
}

fn read_fields<'de, T: ReadFields, A: MapAccess<'de>>(mut map: A) -> Result<T, A::Error> {
    const { assert!(T::NAMES.len() <= u128::BITS as usize, "each field has a bit") };
    let mut value = T::default();
    let mut seen = 0_u128;
    while let Some(index) = map.next_key_seed(FieldIndex { names: T::NAMES })? {
        if seen & 1 << index != 0 {
            return Err(de::Error::duplicate_field(T::NAMES[index]));
        }
        seen |= 1 << index;
        value.read_field(index, &mut map)?;
    }
    first_missing(&value, seen).map_or(Ok(value), |name| Err(de::Error::missing_field(name)))
}

fn first_missing(value: &dyn Describe, seen: u128) -> Option<&'static str> {
    let mut fields = value.struct_schema()?.fields.iter().enumerate();
    fields.find(|(index, field)| field.required && seen & 1 << index == 0).map(|(_, field)| field.name)
}

pub(super) struct StructVisitor<T>(pub PhantomData<T>);

impl<'de, T: ReadFields> Visitor<'de> for StructVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}(..)", T::schema().name())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        read_fields(map)
    }
}

struct ShortVisitor<Short, T> {
    name: &'static str,
    from_short: fn(Short) -> T,
}

impl<'de, Short: DeserializeOwned, T: ReadFields> Visitor<'de> for ShortVisitor<Short, T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}(..) or its {} alone", T::schema().name(), self.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        read_fields(map)
    }

    /// Where any form may stand, `()` arrives as a unit.
    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        let value = T::default();
        first_missing(&value, 0).map_or(Ok(value), |name| Err(E::missing_field(name)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Short::deserialize(text.into_deserializer()).map(self.from_short)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        Short::deserialize(number.into_deserializer()).map(self.from_short)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        Short::deserialize(number.into_deserializer()).map(self.from_short)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        Short::deserialize(number.into_deserializer()).map(self.from_short)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<T, A::Error> {
        Short::deserialize(value::SeqAccessDeserializer::new(seq)).map(self.from_short)
    }
}

/// Reads a field's name, and gives its place among the known names.
struct FieldIndex {
    names: &'static [&'static str],
}

impl<'de> DeserializeSeed<'de> for FieldIndex {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldIndex {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.names.iter().position(|known| *known == name).ok_or_else(|| E::unknown_field(name, self.names))
    }
}
