//! Reads and writes enums with flat variants, for derived code.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor},
    ser::{SerializeStruct, SerializeStructVariant},
};

use super::{
    Describe,
    derived::{ReadFields, StructVisitor, WriteFields},
};

pub trait ReadVariant: Describe + Sized {
    /// The names in the schema, as serde wants them.
    const NAMES: &'static [&'static str];

    fn read_variant<'de, A: VariantAccess<'de>>(index: usize, variant: A) -> Result<Self, A::Error>;
}

pub fn read_enum<'de, T: ReadVariant, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_enum(T::schema().name(), T::NAMES, EnumVisitor(PhantomData))
}

pub fn read_flat_variant<'de, T: ReadFields, A: VariantAccess<'de>>(variant: A) -> Result<T, A::Error> {
    variant.struct_variant(T::NAMES, StructVisitor(PhantomData))
}

pub fn write_flat_variant<S: Serializer>(
    serializer: S,
    enum_name: &'static str,
    index: u32,
    name: &'static str,
    inner: &impl WriteFields,
) -> Result<S::Ok, S::Error> {
    let written = inner.written();
    let count = written.as_ref().iter().filter(|written| **written).count();
    inner.write_fields(written, VariantFields(serializer.serialize_struct_variant(enum_name, index, name, count)?))
}

/// Takes a struct's fields as a variant's.
struct VariantFields<S>(S);

impl<S: SerializeStructVariant> SerializeStruct for VariantFields<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), S::Error> {
        self.0.serialize_field(name, value)
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.0.end()
    }
}

struct EnumVisitor<T>(PhantomData<T>);

impl<'de, T: ReadVariant> Visitor<'de> for EnumVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a {}", T::schema().name())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<T, A::Error> {
        let (index, variant) = access.variant_seed(VariantIndex { names: T::NAMES })?;
        T::read_variant(index, variant)
    }
}

/// Reads a variant's name, and gives its place among the known names.
struct VariantIndex {
    names: &'static [&'static str],
}

impl<'de> DeserializeSeed<'de> for VariantIndex {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for VariantIndex {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of a variant")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.names.iter().position(|known| *known == name).ok_or_else(|| E::unknown_variant(name, self.names))
    }
}
