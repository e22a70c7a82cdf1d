//! Reads values with their types, and knows where they are, so that any of them can be reported.

use std::rc::Rc;

use emberlay::particles::Color;
use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Reference, Value};
use crate::{Level, report::Report};

/// Stands for infinity, in seconds or units.
const FOREVER: f32 = 100_000.0;
/// Beyond any real setting, and within what effects and scenes allow.
const HUGE: f32 = 1e7;
/// A channel this near to a byte's value, about an eighth of a step, is that byte written with a few decimals.
const BYTE_TOLERANCE: f32 = 5e-4;
/// How much of a damaged value a note quotes.
const QUOTED_CHARS: usize = 24;

/// A value with its place. One that is absent reads as the default that the caller gives.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub value: &'a Value,
    place: Rc<str>,
    report: &'a Report,
}

impl<'a> Field<'a> {
    pub fn new(value: &'a Value, place: impl Into<Rc<str>>, report: &'a Report) -> Self {
        Self { value, place: place.into(), report }
    }

    pub fn get(&self, key: &str) -> Self {
        Self::new(self.value.get(key), format!("{}.{key}", self.place), self.report)
    }

    /// This field, or where it is absent another: for fields that Unity renamed.
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let Self { value, place, report } = self.clone();
        value.items().iter().enumerate().map(move |(index, item)| Self::new(item, format!("{place}[{index}]"), report))
    }

    /// Another value under this field's name.
    pub fn with_value(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// A value of another file, which reports to the same list.
    pub fn in_other_file<'b>(&self, value: &'b Value, place: impl Into<Rc<str>>) -> Field<'b>
    where
        'a: 'b,
    {
        Field::new(value, place, self.report)
    }

    pub fn exists(&self) -> bool {
        self.value.exists()
    }

    /// A module, if it is switched on.
    pub fn module(&self, name: &str) -> Option<Self> {
        Some(self.get(name)).filter(|module| module.flag("enabled", false))
    }

    pub fn approximated(&self, what: impl Into<String>) {
        self.report.add(Level::Approximated, &*self.place, what);
    }

    pub fn dropped(&self, what: impl Into<String>) {
        self.report.add(Level::Dropped, &*self.place, what);
    }

    pub fn missing(&self, what: impl Into<String>) {
        self.report.add(Level::Missing, &*self.place, what);
    }

    /// Reports the field `key` as dropped unless it is 0.
    pub fn dropped_if_set(&self, key: &str, what: &str) {
        if self.number(key, 0.0) != 0.0 {
            self.get(key).dropped(what);
        }
    }

    /// This field as a finite number.
    pub fn as_number(&self, default: f32) -> f32 {
        match self.value.live_number().map_or_else(|| self.value.text().parse::<f32>(), Ok) {
            // Adding zero turns -0 into 0.
            Ok(number) if number.is_finite() => number.clamp(-HUGE, HUGE) + 0.0,
            // Artists type Infinity for "never", as a lifetime, say.
            Ok(number) if number.is_infinite() => number.clamp(-FOREVER, FOREVER),
            _ if !self.exists() => default,
            _ => {
                let text: String = self.value.text().chars().take(QUOTED_CHARS).collect();
                self.approximated(format!("{text:?} is not a number; {default} is used"));
                default
            }
        }
    }

    pub fn number(&self, key: &str, default: f32) -> f32 {
        self.get(key).as_number(default)
    }

    /// A number, held from 0 to 1.
    pub fn fraction(&self, key: &str, default: f32) -> f32 {
        self.number(key, default).clamp(0.0, 1.0)
    }

    pub fn integer(&self, key: &str, default: i64) -> i64 {
        self.value.get(key).integer().unwrap_or_else(|| self.number(key, default as f32) as i64)
    }

    /// A whole number, held within `u32`.
    pub fn count(&self, key: &str, default: u32) -> u32 {
        self.integer(key, default.into()).clamp(0, u32::MAX.into()) as u32
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        self.integer(key, default.into()) != 0
    }

    /// The option that the number `key` picks. An unknown number gives the first, and a note.
    pub fn choice<T: Copy>(&self, key: &str, options: &[T]) -> T {
        let number = self.integer(key, 0);
        usize::try_from(number).ok().and_then(|index| options.get(index).copied()).unwrap_or_else(|| {
            self.get(key).approximated(format!("mode {number} is unknown; mode 0 is used"));
            options[0]
        })
    }

    pub fn text(&self, key: &str) -> &'a str {
        self.value.get(key).text()
    }

    pub fn reference(&self, key: &str) -> Option<Reference> {
        self.value.get(key).reference()
    }

    fn numbers<const N: usize>(&self, keys: [&str; N], defaults: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| self.number(keys[index], defaults[index]))
    }

    pub fn as_vec3(&self, default: Vec3) -> Vec3 {
        self.numbers(["x", "y", "z"], default.into()).into()
    }

    pub fn vec2(&self, key: &str, default: Vec2) -> Vec2 {
        self.vec3(key, default.extend(0.0)).truncate()
    }

    pub fn vec3(&self, key: &str, default: Vec3) -> Vec3 {
        self.get(key).as_vec3(default)
    }

    pub fn vec4(&self, key: &str, default: Vec4) -> Vec4 {
        self.get(key).numbers(["x", "y", "z", "w"], default.into()).into()
    }

    pub fn rotation(&self, key: &str) -> Quat {
        Quat::from_vec4(self.vec4(key, Vec4::W).normalize_or(Vec4::W))
    }

    /// The corner and the size of a rectangle.
    pub fn rect(&self, key: &str, default_size: Vec2) -> (Vec2, Vec2) {
        let defaults = [0.0, 0.0, default_size.x, default_size.y];
        let [x, y, width, height] = self.get(key).numbers(["x", "y", "width", "height"], defaults);
        (Vec2::new(x, y), Vec2::new(width, height))
    }

    /// This field as a colour: four numbers, or in old files four bytes packed into one.
    pub fn as_color(&self, default: Color) -> Color {
        // An override may set single channels of a packed one.
        let default =
            self.value.get("rgba").integer().map_or(default, |packed| Color::from_rgba8((packed as u32).to_le_bytes()));
        let [r, g, b, a] = self.numbers(["r", "g", "b", "a"], default.to_array()).map(|channel| channel.max(0.0));
        Self::snapped_to_bytes(Color::new(r, g, b, a))
    }

    /// What the colour picker wrote as bytes is written as hex again.
    pub fn snapped_to_bytes(color: Color) -> Color {
        let bytes = Color::from_rgba8(color.to_rgba8());
        if Vec4::from(bytes.to_array()).abs_diff_eq(color.to_array().into(), BYTE_TOLERANCE) { bytes } else { color }
    }

    pub fn color(&self, key: &str, default: Color) -> Color {
        self.get(key).as_color(default)
    }
}
