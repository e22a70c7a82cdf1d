//! A number for each side or corner of a box.

use glam::Vec2;
use serde::{Serialize, Serializer};

use crate::describe::{describe_vector, forms::from_numbers, loose::deserialize_loosely};

/// A length for each side of a box. One number sets all four, and a [`Vec2`] sets left and right, then top and bottom.
///
/// In files it is one number, `(x, y)` or `(left, top, right, bottom)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Sides {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Sides {
    /// Zero on each side.
    pub const ZERO: Self = Self::axes(0.0, 0.0);

    /// A length for each side.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// `x` for the left and the right, and `y` for the top and the bottom.
    pub const fn axes(x: f32, y: f32) -> Self {
        Self::new(x, y, x, y)
    }

    /// From left and top, and right and bottom.
    #[inline]
    pub const fn from_corners(top_left: Vec2, bottom_right: Vec2) -> Self {
        Self::new(top_left.x, top_left.y, bottom_right.x, bottom_right.y)
    }

    /// Left and top.
    #[inline]
    pub const fn top_left(self) -> Vec2 {
        Vec2::new(self.left, self.top)
    }

    /// Right and bottom.
    #[inline]
    pub const fn bottom_right(self) -> Vec2 {
        Vec2::new(self.right, self.bottom)
    }

    /// Left, top, right and bottom.
    pub const fn to_array(self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }

    /// Changes each length.
    #[must_use]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self::new(change(self.left), change(self.top), change(self.right), change(self.bottom))
    }
}

impl From<f32> for Sides {
    fn from(all: f32) -> Self {
        Self::axes(all, all)
    }
}

impl From<Vec2> for Sides {
    fn from(axes: Vec2) -> Self {
        Self::axes(axes.x, axes.y)
    }
}

impl Serialize for Sides {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == self.left.into() {
            self.left.serialize(serializer)
        } else if *self == self.top_left().into() {
            [self.left, self.top].serialize(serializer)
        } else {
            self.to_array().serialize(serializer)
        }
    }
}

/// A radius for each corner of a box. One number sets all four.
///
/// In files it is one number, or four clockwise from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Corners {
    pub top_left: f32,
    pub top_right: f32,
    pub bottom_right: f32,
    pub bottom_left: f32,
}

impl Corners {
    /// Four sharp corners.
    pub const ZERO: Self = Self { top_left: 0.0, top_right: 0.0, bottom_right: 0.0, bottom_left: 0.0 };

    /// Clockwise from the top left.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.top_left, self.top_right, self.bottom_right, self.bottom_left]
    }

    /// Changes each radius.
    #[must_use]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        self.to_array().map(change).into()
    }
}

impl From<f32> for Corners {
    #[inline]
    fn from(all: f32) -> Self {
        [all; 4].into()
    }
}

impl From<[f32; 4]> for Corners {
    #[inline]
    fn from([top_left, top_right, bottom_right, bottom_left]: [f32; 4]) -> Self {
        Self { top_left, top_right, bottom_right, bottom_left }
    }
}

impl Serialize for Corners {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == self.top_left.into() {
            self.top_left.serialize(serializer)
        } else {
            self.to_array().serialize(serializer)
        }
    }
}

from_numbers! {
    Sides, "one number, (x, y) or (left, top, right, bottom)", {
        [all] => all.into(),
        [x, y] => Self::axes(x, y),
        [left, top, right, bottom] => Self::new(left, top, right, bottom),
    }
    Corners, "one radius, or four clockwise from the top left", {
        [all] => all.into(),
        [a, b, c, d] => [a, b, c, d].into(),
    }
}

deserialize_loosely!(Sides, Corners);
describe_vector!(Sides of f32: left, top, right, bottom);
describe_vector!(Corners of f32: top_left, top_right, bottom_right, bottom_left);
