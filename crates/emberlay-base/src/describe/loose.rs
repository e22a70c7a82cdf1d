//! Reads the short forms of values, whose meaning depends on their shape: `2`, `(1, 2)`, `[(0, 1), (1, 0)]`.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Deserializer, de, de::DeserializeSeed};

/// Any value in a file. Tuples and lists look the same here.
pub enum Loose {
    Flag(bool),
    Number(f32),
    Text(String),
    List(Vec<Loose>),
    Fields(BTreeMap<String, Loose>),
}

/// A type with several forms in files.
pub trait FromLoose: Sized {
    /// The forms, as an error names them.
    const EXPECTED: &str;

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E>;
}

/// The `deserialize` of a type with several forms.
pub fn read<'de, T: FromLoose, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::from_loose(&LooseReader { expected: T::EXPECTED }.deserialize(deserializer)?)
}

/// Implements `Deserialize` by [`FromLoose`].
#[doc(hidden)]
#[macro_export]
macro_rules! deserialize_loosely {
    ($($type:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::describe::loose::read(deserializer)
            }
        }
    )+};
}
pub use deserialize_loosely;

impl FromLoose for f32 {
    const EXPECTED: &str = "a number";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose {
            Loose::Number(number) => Ok(*number),
            _ => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

impl Loose {
    pub fn flag<E: de::Error>(&self) -> Result<bool, E> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            _ => Err(self.unexpected("true or false")),
        }
    }

    /// One number, or the entries of a list of numbers; none for anything else.
    pub fn numbers<E: de::Error>(&self) -> Result<Vec<f32>, E> {
        match self {
            Self::Number(number) => Ok(vec![*number]),
            _ => self.items().iter().map(f32::from_loose).collect(),
        }
    }

    /// The entries of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The fields with these names. Any other is an error.
    pub fn fields<E: de::Error, const N: usize>(
        &self,
        names: &'static [&'static str; N],
    ) -> Result<[Option<&Self>; N], E> {
        let Self::Fields(fields) = self else { return Err(self.unexpected("named fields")) };
        match fields.keys().find(|name| !names.contains(&name.as_str())) {
            Some(unknown) => Err(E::unknown_field(unknown, names)),
            None => Ok(names.map(|name| fields.get(name))),
        }
    }

    pub fn unexpected<E: de::Error>(&self, expected: &str) -> E {
        let found = match self {
            Self::Flag(flag) => de::Unexpected::Bool(*flag),
            Self::Number(number) => de::Unexpected::Float(f64::from(*number)),
            Self::Text(text) => de::Unexpected::Str(text),
            Self::List(items) => return E::invalid_length(items.len(), &expected),
            Self::Fields(_) => de::Unexpected::Other("named fields"),
        };
        E::invalid_type(found, &expected)
    }
}

/// The name of any field or variant.
#[derive(Deserialize)]
#[serde(field_identifier)]
pub(crate) enum Name {
    Any(String),
}

#[derive(Clone, Copy)]
pub(crate) struct LooseReader {
    pub expected: &'static str,
}

impl<'de> DeserializeSeed<'de> for LooseReader {
    type Value = Loose;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Loose, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for LooseReader {
    type Value = Loose;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.expected)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Loose, E> {
        Ok(Loose::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f32))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f32))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f32))
    }

    fn visit_str<E>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| seq.next_element_seed(self).transpose()).collect::<Result<_, _>>().map(Loose::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Loose, A::Error> {
        let mut fields = BTreeMap::new();
        while let Some(Name::Any(name)) = map.next_key()? {
            if fields.contains_key(&name) {
                return Err(de::Error::custom(format_args!("the field `{name}` is there twice")));
            }
            fields.insert(name, map.next_value_seed(self)?);
        }
        Ok(Loose::Fields(fields))
    }
}
