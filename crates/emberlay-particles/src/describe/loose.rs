//! Reads the short forms of values, whose meaning depends on their shape: `2`, `(1, 2)`, `[(0, 1), (1, 0)]`.

use std::{collections::BTreeMap, fmt};

use glam::Vec3;
use serde::{Deserialize, Deserializer, de};

/// Any value in a file. Tuples and lists look the same here.
pub(super) enum Loose {
    Flag(bool),
    Number(f32),
    Text(String),
    List(Vec<Loose>),
    Fields(BTreeMap<String, Loose>),
}

impl Loose {
    pub fn number<E: de::Error>(&self) -> Result<f32, E> {
        match self {
            Self::Number(number) => Ok(*number),
            _ => Err(self.unexpected("a number")),
        }
    }

    pub fn flag<E: de::Error>(&self) -> Result<bool, E> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            _ => Err(self.unexpected("true or false")),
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
            Self::List(_) => de::Unexpected::Other("a list of another shape"),
            Self::Fields(_) => de::Unexpected::Other("named fields"),
        };
        E::invalid_type(found, &expected)
    }
}

/// Reads a scale: one factor for all axes, those for x and y, or all three.
pub(super) fn scale<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    let loose = Loose::deserialize(deserializer)?;
    match (&loose, loose.items()) {
        (Loose::Number(factor), _) => Ok(Vec3::splat(*factor)),
        (_, [x, y]) => Ok(Vec3::new(x.number()?, y.number()?, 1.0)),
        (_, [x, y, z]) => Ok(Vec3::new(x.number()?, y.number()?, z.number()?)),
        _ => Err(loose.unexpected("one factor, (x, y) or (x, y, z)")),
    }
}

/// Reads a position, whose z may be left out.
pub(super) fn position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    let loose = Loose::deserialize(deserializer)?;
    match loose.items() {
        [x, y] => Ok(Vec3::new(x.number()?, y.number()?, 0.0)),
        [x, y, z] => Ok(Vec3::new(x.number()?, y.number()?, z.number()?)),
        _ => Err(loose.unexpected("(x, y) or (x, y, z)")),
    }
}

/// Implements `Deserialize` for types that have `fn from_loose(&Loose) -> Result<Self, E>`.
macro_rules! deserialize_loosely {
    ($($type:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_loose(&Loose::deserialize(deserializer)?)
            }
        }
    )+};
}
pub(super) use deserialize_loosely;

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Name {
    Any(String),
}

struct LooseVisitor;

impl<'de> de::Visitor<'de> for LooseVisitor {
    type Value = Loose;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number or colour, a pair of them, or a list of keys")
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

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Loose, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(Loose::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Loose, A::Error> {
        let mut fields = BTreeMap::new();
        while let Some((Name::Any(name), value)) = map.next_entry()? {
            if fields.contains_key(&name) {
                return Err(de::Error::custom(format_args!("the field `{name}` is there twice")));
            }
            fields.insert(name, value);
        }
        Ok(Loose::Fields(fields))
    }
}
