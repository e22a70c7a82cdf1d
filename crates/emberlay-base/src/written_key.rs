//! The file form of all keys.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, value::SeqAccessDeserializer},
    ser::SerializeStruct,
};

use crate::{
    Ease, TrackEase,
    describe::loose::{self, FromLoose, Loose, LooseReader, Name},
};

const FIELDS: [&str; 6] = ["time", "value", "in_slope", "out_slope", "in_weight", "out_weight"];

/// A key as files have it, with a value and slopes of any type. The fields are those of a [`Key`](crate::Key).
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct WrittenKey<Value, Slope> {
    pub time: f32,
    pub value: Value,
    pub ease: Option<Ease>,
    pub in_slope: Option<Slope>,
    pub out_slope: Option<Slope>,
    pub in_weight: Option<f32>,
    pub out_weight: Option<f32>,
}

/// Reads a key that has no ease.
impl<Value: FromLoose, Slope: FromLoose> FromLoose for WrittenKey<Value, Slope> {
    const EXPECTED: &str = "a key such as (0.5, 1), or (0.5, 1, 0) with a slope";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let [time, value, in_slope, out_slope, in_weight, out_weight] = match loose.items() {
            [time, value] => [Some(time), Some(value), None, None, None, None],
            [time, value, slope] => [Some(time), Some(value), Some(slope), Some(slope), None, None],
            [time, value, arriving, leaving] => [Some(time), Some(value), Some(arriving), Some(leaving), None, None],
            _ if matches!(loose, Loose::Fields(_)) => loose.fields(&FIELDS)?,
            _ => return Err(loose.unexpected(Self::EXPECTED)),
        };
        Ok(Self {
            time: f32::from_loose(time.ok_or_else(|| E::missing_field("time"))?)?,
            value: Value::from_loose(value.ok_or_else(|| E::missing_field("value"))?)?,
            ease: None,
            in_slope: in_slope.map(FromLoose::from_loose).transpose()?,
            out_slope: out_slope.map(FromLoose::from_loose).transpose()?,
            in_weight: in_weight.map(f32::from_loose).transpose()?,
            out_weight: out_weight.map(f32::from_loose).transpose()?,
        })
    }
}

impl<'de, Value: FromLoose, Slope: FromLoose> Deserialize<'de> for WrittenKey<Value, Slope> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyVisitor(PhantomData))
    }
}

/// A loose value has no variant's name, so the ease is read by its type.
struct KeyVisitor<Key>(PhantomData<Key>);

impl<'de, Value: FromLoose, Slope: FromLoose> de::Visitor<'de> for KeyVisitor<WrittenKey<Value, Slope>> {
    type Value = WrittenKey<Value, Slope>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key such as (0.5, 1), or (time: 0.5, value: 1, ease: BackOut)")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        loose::read(SeqAccessDeserializer::new(entries))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        const ALL_FIELDS: &[&str] = &[FIELDS[0], FIELDS[1], "ease", FIELDS[2], FIELDS[3], FIELDS[4], FIELDS[5]];
        let reader = LooseReader { expected: Self::Value::EXPECTED };
        let mut fields = BTreeMap::new();
        let mut ease = None;
        while let Some(Name::Any(name)) = map.next_key()? {
            let Some(&name) = ALL_FIELDS.iter().find(|field| **field == name) else {
                return Err(de::Error::unknown_field(&name, ALL_FIELDS));
            };
            let was_there = match name {
                "ease" => ease.replace(map.next_value::<TrackEase>()?.into()).is_some(),
                _ => fields.insert(name.into(), map.next_value_seed(reader)?).is_some(),
            };
            if was_there {
                return Err(de::Error::duplicate_field(name));
            }
        }
        Ok(WrittenKey { ease, ..WrittenKey::from_loose(&Loose::Fields(fields))? })
    }
}

impl<Value: Serialize, Slope: Serialize + PartialEq> Serialize for WrittenKey<Value, Slope> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { time, value, ease, in_slope, out_slope, in_weight, out_weight } = self;
        let fits_a_tuple = ease.is_none() && in_weight.or(*out_weight).is_none();
        match (in_slope, out_slope) {
            (None, None) if fits_a_tuple => (time, value).serialize(serializer),
            (Some(arriving), Some(leaving)) if fits_a_tuple && arriving == leaving => {
                (time, value, leaving).serialize(serializer)
            }
            (Some(arriving), Some(leaving)) if fits_a_tuple => (time, value, arriving, leaving).serialize(serializer),
            _ => self.serialize_named(serializer),
        }
    }
}

impl<Value: Serialize, Slope: Serialize> WrittenKey<Value, Slope> {
    /// Writes the fields that are given, by name.
    fn serialize_named<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let slopes = [("in_slope", &self.in_slope), ("out_slope", &self.out_slope)];
        let mut slopes = slopes.iter().filter_map(|(name, slope)| Some((*name, slope.as_ref()?)));
        let weights = [("in_weight", self.in_weight), ("out_weight", self.out_weight)];
        let mut weights = weights.iter().filter_map(|(name, weight)| Some((*name, (*weight)?)));
        let count = 2 + self.ease.iter().len() + slopes.clone().count() + weights.clone().count();
        let mut fields = serializer.serialize_struct("Key", count)?;
        fields.serialize_field("time", &self.time)?;
        fields.serialize_field("value", &self.value)?;
        self.ease.iter().try_for_each(|ease| fields.serialize_field("ease", ease))?;
        slopes.try_for_each(|(name, slope)| fields.serialize_field(name, slope))?;
        weights.try_for_each(|(name, weight)| fields.serialize_field(name, &weight))?;
        fields.end()
    }
}
