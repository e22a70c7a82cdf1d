//! One declaration for each description: its fields with their defaults and allowed ranges.
//!
//! Serde's derive has no short forms, cannot leave out a default that is not the type's own, and takes too much stack
//! for deeply nested nodes.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

/// Reads a field's name, and gives its place among the known names.
pub(crate) struct FieldIndex(pub &'static [&'static str]);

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
        self.0.iter().position(|known| *known == name).ok_or_else(|| E::unknown_field(name, self.0))
    }
}

/// The last of its arguments: a stated value in place of a fallback.
macro_rules! last {
    ($fallback:expr) => {
        $fallback
    };
    ($fallback:expr, $stated:expr) => {
        $stated
    };
}

/// Declares a description. A field is `name: Type as Written = default => allowed range`, where the last three are
/// optional, and `Written` is a type with more forms that it is read through.
///
/// After the name in files come the options: a field that `requires` stating, a field whose value alone is `short`
/// for the whole (and is saved so `if` a method agrees), and a method that `checks` fields against each other.
macro_rules! description {
    (
        $(#[$doc:meta])*
        pub struct $name:ident as $file_name:literal
            $(, requires $required:ident)? $(, short $short:ident $(if $saves_short:ident)?)? $(, checks $checks:ident)?
        {
            $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $written:ty)? $(= $default:expr)? $(=> $allowed:expr)?,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        const _: () = {
            use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeStruct};
            use $crate::desc::{check::{self, Check}, macros::{FieldIndex, last}};

            const FIELDS: &[&str] = &[$(stringify!($field)),*];
            const REQUIRED: &[&str] = &[$(stringify!($required))?];

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: last!(Default::default() $(, $default)?),)* }
                }
            }

            impl Check for $name {
                fn check(&self, _: check::Allowed) -> check::Checked {
                    $(check_field(stringify!($field), &self.$field, last!(check::ANY $(, $allowed)?))?;)*
                    $(self.$checks()?;)?
                    Ok(())
                }
            }

            fn check_field(name: &str, value: &dyn Check, allowed: check::Allowed) -> check::Checked {
                value.check(allowed).map_err(|error| error.within(name))
            }

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    $(if *self == (Self { $short: self.$short.clone(), ..Self::default() }) && *self != Self::default()
                        $(&& self.$saves_short())?
                    {
                        return self.$short.serialize(serializer);
                    })?
                    let default = Self::default();
                    let written = [$(self.$field != default.$field || REQUIRED.contains(&stringify!($field))),*];
                    let count = written.iter().filter(|written| **written).count();
                    let mut fields = serializer.serialize_struct($file_name, count)?;
                    let mut written = written.into_iter();
                    $(if written.next() == Some(true) {
                        fields.serialize_field(stringify!($field), &self.$field)?;
                    })*
                    fields.end()
                }
            }

            struct Reader;

            impl<'de> de::Visitor<'de> for Reader {
                type Value = $name;

                fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                    formatter.write_str(concat!($file_name, "(..)" $(, " or its ", stringify!($short), " alone")?))
                }

                fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                    // A closure for each field keeps this frame small, as nodes nest deeply.
                    let readers: &[fn(&mut $name, &mut A) -> Result<(), A::Error>] = &[$(|value, map| {
                        value.$field = last!(map.next_value()? $(, map.next_value::<$written>()?.into())?);
                        Ok(())
                    }),*];
                    let (mut value, mut seen) = ($name::default(), [false; FIELDS.len()]);
                    while let Some(index) = map.next_key_seed(FieldIndex(FIELDS))? {
                        if std::mem::replace(&mut seen[index], true) {
                            return Err(de::Error::duplicate_field(FIELDS[index]));
                        }
                        readers[index](&mut value, &mut map)?;
                    }
                    if let Some((name, _)) = FIELDS.iter().zip(seen).find(|(name, seen)| !seen && REQUIRED.contains(name)) {
                        return Err(de::Error::missing_field(name));
                    }
                    Ok(value)
                }

                fn visit_unit<E: de::Error>(self) -> Result<$name, E> {
                    self.visit_map(de::value::MapDeserializer::new(std::iter::empty::<(&str, ())>()))
                }

                $(
                    fn visit_str<E: de::Error>(self, text: &str) -> Result<$name, E> {
                        self.visit_map(de::value::MapDeserializer::new(
                            [(stringify!($short), $crate::desc::macros::Short(de::value::StrDeserializer::new(text)))].into_iter(),
                        ))
                    }

                    fn visit_u64<E: de::Error>(self, number: u64) -> Result<$name, E> {
                        let number = $crate::desc::macros::Short(de::value::U64Deserializer::new(number));
                        self.visit_map(de::value::MapDeserializer::new([(stringify!($short), number)].into_iter()))
                    }

                    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<$name, A::Error> {
                        let seq = $crate::desc::macros::Short(de::value::SeqAccessDeserializer::new(seq));
                        self.visit_map(de::value::MapDeserializer::new([(stringify!($short), seq)].into_iter()))
                    }
                )?
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let short: &[&str] = &[$(stringify!($short))?];
                    if short.is_empty() {
                        deserializer.deserialize_struct($file_name, FIELDS, Reader)
                    } else {
                        deserializer.deserialize_any(Reader)
                    }
                }
            }
        };
    };
}
pub(crate) use {description, last};

/// The value of a short form, on its way into a field that may be optional.
pub(crate) struct Short<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Short<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_some(self.0)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de, D: Deserializer<'de>> de::IntoDeserializer<'de, D::Error> for Short<D> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
