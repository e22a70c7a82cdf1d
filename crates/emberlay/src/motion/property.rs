//! The values in a description that keys can set.

use emberlay_base::{
    AssetKind,
    decimal::decimal,
    describe::loose::{FromLoose, Loose},
};
use glam::DVec4;
use serde::de::value::Error as Unreadable;

use super::{KeyValue, UnknownName, key::MAX_NUMBERS};
use crate::{
    AssetPath, Color,
    describe::{Allowed, Describe, FieldPath, InvalidValue, PathStep, Schema},
};

/// A value in a description that keys can set: a few numbers, a flag, a text, a file's path or a variant.
#[derive(Clone, Debug)]
pub struct Property {
    /// To the whole vector, if the path that was asked for goes on to one of its numbers.
    path: FieldPath,
    pub(super) route: Vec<Turn>,
    pub(super) kind: Kind,
    /// The one number of a vector that is meant.
    pub(super) component: Option<usize>,
    allowed: Allowed,
}

/// A [`PathStep`] that has been looked up. A map's entries change their numbers as others come.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Turn {
    Part(usize),
    Entry(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number,
    Integer,
    Vector(usize),
    /// So many integers.
    Integers(usize),
    Color,
    Flag,
    Text,
    Path(Option<AssetKind>),
    Variant,
}

impl Kind {
    /// How many numbers a value has. One with none is one of a few choices.
    pub fn count(self) -> usize {
        match self {
            Self::Number | Self::Integer => 1,
            Self::Vector(count) | Self::Integers(count) => count,
            Self::Color => 4,
            Self::Flag | Self::Text | Self::Path(_) | Self::Variant => 0,
        }
    }

    fn of(value: &dyn Describe, asset: Option<AssetKind>) -> Option<Self> {
        let schema = value.value_schema().when_present();
        let is_number = |value: &mut dyn Describe| value.set_to_number(0.0);
        let are_integers =
            matches!(schema, Schema::Vector { part, .. } | Schema::Array(part, _) if matches!(part(), Schema::Integer));
        let count = match schema {
            Schema::Flag => return Some(Self::Flag),
            Schema::Number => return Some(Self::Number),
            Schema::Integer => return Some(Self::Integer),
            Schema::Text => return Some(Self::Text),
            Schema::Path => return Some(Self::Path(asset)),
            Schema::Choice(_) => return Some(Self::Variant),
            Schema::Whole(_) => return is_number(value.clone_boxed().filled_in()).then_some(Self::Number),
            Schema::Vector { .. } if schema.name() == Color::schema().name() => return Some(Self::Color),
            Schema::Vector { parts, .. } => parts.len(),
            Schema::Array(_, length) => length,
            Schema::Pair(_) => 2,
            _ => return None,
        };
        let has_number = |index| value.clone_boxed().filled_in().part_mut(index).is_some_and(is_number);
        (count <= MAX_NUMBERS && (0..count).all(has_number)).then_some(if are_integers {
            Self::Integers(count)
        } else {
            Self::Vector(count)
        })
    }
}

impl Property {
    /// Looks a path up. One that ends at a variant with one value, such as `Blur(4)`, means that value.
    ///
    /// The error's own path is the part of `path` that is at fault.
    pub fn find(description: &dyn Describe, path: &FieldPath) -> Result<Self, InvalidValue> {
        let steps = path.steps();
        let (mut value, mut allowed, mut asset, mut route) = (description, Allowed::ANY, None, Vec::new());
        for depth in 0.. {
            let inner = value.present();
            let wraps_one = inner.is_some_and(|inner| is_variant(inner) && inner.parts().count() == 1);
            let kind = Kind::of(value, asset).filter(|_| !wraps_one);
            let whole = depth.min(steps.len());
            let component = match (kind, &steps[whole..]) {
                (Some(_), []) => Some(None),
                (Some(Kind::Vector(_) | Kind::Integers(_) | Kind::Color), [step]) => {
                    let mut vector = value.clone_boxed();
                    Some(Some(vector.filled_in().find_part(step).map_err(|error| error.within(path.clone()))?.0))
                }
                (None, []) if !wraps_one => return Err(has_no_keys(value).within(path.clone())),
                _ => None,
            };
            if let Some((kind, component)) = kind.zip(component) {
                let allowed = if kind == Kind::Color { Color::CHANNEL } else { allowed };
                return Ok(Self { path: path.prefix(whole), route, kind, component, allowed });
            }
            let holder = inner.ok_or_else(|| InvalidValue::at(path.prefix(whole), "is left out of the node"))?;
            route.extend(value.is_optional().then_some(Turn::Part(0)));
            let index = match steps.get(depth) {
                Some(step) => holder.find_part(step).map_err(|error| error.within(path.prefix(depth + 1)))?.0,
                None => 0,
            };
            if let Some(field) = holder.struct_schema().map(|schema| &schema.fields[index]) {
                allowed = field.allowed_within(allowed);
                asset = field.asset;
            }
            route.push(holder.key(index).map_or(Turn::Part(index), |key| Turn::Entry(key.into())));
            value = holder.part(index).expect("the part was found");
        }
        unreachable!("a description has a limited depth")
    }

    /// The path to the value. For one number of a vector, it is the path to the vector.
    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    /// The name of the field at some depth of the path. It is empty where the path has none.
    pub fn field(&self, depth: usize) -> &str {
        match self.path.steps().get(depth) {
            Some(PathStep::Field(name)) => name,
            _ => "",
        }
    }

    /// Whether the value is one or a few numbers.
    pub fn is_numeric(&self) -> bool {
        self.kind.count() > 0
    }

    /// Whether two properties are the same value of one description, or numbers of the same vector.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.route == other.route
    }

    /// The value in a description like the one that the property was found in.
    pub fn get<'a>(&self, description: &'a dyn Describe) -> Option<&'a dyn Describe> {
        self.route.iter().try_fold(description, |value, turn| value.part(turn.index_in(value)?))
    }

    /// The same, to change.
    pub fn get_mut<'a>(&self, description: &'a mut dyn Describe) -> Option<&'a mut dyn Describe> {
        self.route.iter().try_fold(description, |value, turn| value.part_mut(turn.index_in(value)?))
    }

    /// What `old`, the property's value, becomes by a key.
    pub fn with_key(&self, old: &dyn Describe, key: &KeyValue) -> Result<Box<dyn Describe>, InvalidValue> {
        let mut new = old.clone_boxed();
        if self.is_numeric() {
            self.write_numbers(&mut *new, self.checked_numbers(key)?);
            return Ok(new);
        }
        let inner = new.filled_in();
        match (self.kind, key, inner.value_schema()) {
            (Kind::Flag, KeyValue::Flag(flag), _) => inner.assign(flag),
            (Kind::Text, KeyValue::Text(text), _) => inner.assign(text),
            (Kind::Path(_), KeyValue::Text(text), _) => inner.assign(&AssetPath::from(text.as_str())),
            (Kind::Variant, KeyValue::Text(name), Schema::Choice(choice)) => {
                let names = choice.variants.iter().map(|variant| variant.name);
                let variant = choice.variants.iter().find(|variant| variant.name == name);
                inner.assign(&*(variant.ok_or_else(|| UnknownName::new("variant", name, names).at(""))?.default)())
            }
            _ => return Err(self.wrong_type()),
        };
        new.check(self.allowed).map(|()| new)
    }

    /// The key that gives the property this value. There is none for what is left out, or for an automatic length.
    pub fn key_of(&self, value: &dyn Describe) -> Option<KeyValue> {
        let inner = value.present()?;
        let numbers = self.read_numbers(value).to_array();
        let numbers: Vec<_> = (0..MAX_NUMBERS).filter(|&index| self.has(index)).map(|index| numbers[index]).collect();
        match (self.kind, &numbers[..]) {
            (Kind::Flag, _) => inner.downcast_ref::<bool>().map(|&flag| flag.into()),
            (Kind::Text, _) => inner.downcast_ref::<String>().map(|text| text.as_str().into()),
            (Kind::Path(_), _) => inner.downcast_ref::<AssetPath>().map(|path| path.as_str().into()),
            (Kind::Variant, _) => inner.struct_schema().map(|variant| variant.name.into()),
            _ if numbers.iter().any(|number| number.is_nan()) => None,
            (_, &[number]) => Some(number.into()),
            (Kind::Color, _) => {
                inner.downcast_ref::<Color>().map(|&color| color.to_hex().map_or(color.into(), KeyValue::Text))
            }
            _ => Some(KeyValue::Numbers(numbers.iter().map(|&number| number as f32).collect())),
        }
    }

    /// A key's numbers, each in its place in the vector. The others are NaN.
    pub(super) fn checked_numbers(&self, key: &KeyValue) -> Result<DVec4, InvalidValue> {
        let numbers = match (self.kind, self.component) {
            (Kind::Color, None) => self.color(key)?,
            _ => self.numbers(key)?,
        };
        let mut given = numbers.to_array().into_iter().enumerate().filter(|&(index, _)| self.has(index));
        given.try_for_each(|(_, number)| number.check(self.allowed)).map(|()| numbers)
    }

    /// The same with no check of their range, as for a slope.
    pub(super) fn numbers(&self, key: &KeyValue) -> Result<DVec4, InvalidValue> {
        match key {
            KeyValue::Number(number) => Ok(self.placed(|_| shortest(*number))),
            KeyValue::Numbers(numbers) if self.component.is_none() && numbers.len() == self.kind.count() => {
                Ok(self.placed(|index| decimal(numbers[index])))
            }
            _ => Err(self.wrong_type()),
        }
    }

    fn color(&self, key: &KeyValue) -> Result<DVec4, InvalidValue> {
        let loose = match key {
            KeyValue::Text(text) => Loose::Text(text.clone()),
            KeyValue::Numbers(numbers) => Loose::List(numbers.iter().copied().map(Loose::Number).collect()),
            KeyValue::Number(_) | KeyValue::Flag(_) => return Err(self.wrong_type()),
        };
        let color = Color::from_loose::<Unreadable>(&loose);
        let color = color.map_err(|error| InvalidValue::at("", format_args!("is no colour: {error}")))?;
        Ok(self.placed(|index| color.to_array()[index].into()))
    }

    fn has(&self, index: usize) -> bool {
        self.component.map_or(index < self.kind.count(), |component| component == index)
    }

    fn placed(&self, number: impl Fn(usize) -> f64) -> DVec4 {
        DVec4::from_array(std::array::from_fn(|index| if self.has(index) { number(index) } else { f64::NAN }))
    }

    /// The numbers of the property's value. Those that it lacks, as an automatic length does, are NaN.
    pub(super) fn read_numbers(&self, value: &dyn Describe) -> DVec4 {
        let number = |index| match self.kind {
            Kind::Number | Kind::Integer => value.present().filter(|_| index == 0)?.to_number(),
            _ => value.present()?.part(index)?.to_number(),
        };
        DVec4::from_array(std::array::from_fn(|index| number(index).map_or(f64::NAN, shortest)))
    }

    /// Sets those of the value's numbers that are not NaN. An ease that overshoots is held to the field's range.
    pub(super) fn write_numbers(&self, value: &mut dyn Describe, numbers: DVec4) {
        let value = value.filled_in();
        for index in (0..self.kind.count()).filter(|&index| !numbers[index].is_nan()) {
            let number = numbers[index].clamp(self.allowed.min.into(), self.allowed.max.into());
            match self.kind {
                Kind::Number | Kind::Integer => value.set_to_number(number),
                _ => value.part_mut(index).is_some_and(|part| part.set_to_number(number)),
            };
        }
    }

    fn wrong_type(&self) -> InvalidValue {
        let wanted = match self.kind {
            _ if self.component.is_some() => "one number".into(),
            Kind::Number | Kind::Integer => "a number".into(),
            Kind::Vector(count) | Kind::Integers(count) => format!("{count} numbers in round brackets, or one for all"),
            Kind::Color => Color::EXPECTED.into(),
            Kind::Flag => "true or false".into(),
            Kind::Text => "a text in quotes".into(),
            Kind::Path(_) => "a file's path in quotes".into(),
            Kind::Variant => "a variant's name in quotes".into(),
        };
        InvalidValue::at("", format_args!("has the wrong type: `{}` takes {wanted}", self.path))
    }
}

impl Turn {
    fn index_in(&self, holder: &dyn Describe) -> Option<usize> {
        match self {
            Self::Part(index) => Some(*index),
            Self::Entry(wanted) => (0..).map_while(|index| holder.key(index)).position(|key| key == wanted),
        }
    }
}

/// The short decimal number that an `f32` stands for, or else the number itself.
fn shortest(number: f64) -> f64 {
    if f64::from(number as f32) == number { decimal(number as f32) } else { number }
}

fn has_no_keys(value: &dyn Describe) -> InvalidValue {
    let schema = value.value_schema().when_present();
    let hint = match schema {
        Schema::Struct(fields) => {
            let names: Vec<_> = fields.fields.iter().map(|field| field.name).collect();
            format!(": go on to one of {}", names.join(", "))
        }
        Schema::List(_) => ": go on to an entry, such as [0]".into(),
        _ => String::new(),
    };
    InvalidValue::at("", format_args!("is a whole {}, which keys cannot set{hint}", schema.name()))
}

fn is_variant(value: &dyn Describe) -> bool {
    matches!(value.value_schema(), Schema::Choice(_))
}
