//! What can be wrong with a line.

use emberlay_particles::{Effect, Emitter, InvalidEffect};
use glam::Vec2;

use super::{Detail, LineDesc, PathKind, Resample, TextureMode, Topology, desc::MAX_POINTS, tessellate::MOST_DASHES};
use crate::MissingResource;

/// The greatest coordinate or length, in pixels. Its square still fits an `f32` with room to spare.
pub(super) const MAX_PIXELS: f32 = 1e9;

/// What is wrong with a [`LineDesc`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// A point is NaN, infinite or absurdly far away.
    #[error("line: point {index} of strip {strip} is {point}, but must be finite and within a billion pixels")]
    #[non_exhaustive]
    Point {
        /// 0 for `points`, then 1 and up for `strips`.
        strip: usize,
        /// The point's place in the strip, from 0.
        index: usize,
        /// The point.
        point: Vec2,
    },
    /// A strip has a number of points that its path or topology cannot use.
    #[error("line: strip {strip} has {count} points, but {needed}")]
    #[non_exhaustive]
    PointCount {
        /// 0 for `points`, then 1 and up for `strips`.
        strip: usize,
        /// How many it has.
        count: usize,
        /// The rule, in words.
        needed: &'static str,
    },
    /// A number is out of its range.
    #[error("line: {field} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    Value {
        /// The field's name.
        field: &'static str,
        /// Its value.
        value: f32,
        /// The range, in words.
        allowed: &'static str,
    },
    /// `detail` and `resample` ask for too much.
    #[error("line: detail and resample ask for {0} points, but at most {MAX_POINTS} are allowed")]
    TooManyPoints(u64),
    /// Its taper, gradient or material holds something that it may not.
    #[error("line: a part of {field} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    Style {
        /// The field's name.
        field: &'static str,
        /// The part that is wrong, as text.
        value: String,
        /// What it may be, in words.
        allowed: String,
    },
    /// Its material names an image or shader that is not there.
    #[error("line: {0}")]
    Missing(#[from] MissingResource),
}

impl LineDesc {
    /// Finds the first thing that is wrong with it.
    pub fn validate(&self) -> Result<(), LineError> {
        self.validate_numbers()?;
        self.validate_style()?;
        self.validate_points(&self.points)
    }

    /// A taper, a gradient and a material are held to the rules that they have in an effect.
    fn validate_style(&self) -> Result<(), LineError> {
        let check = |field, emitter: Emitter| {
            let wrong = |error: InvalidEffect| LineError::Style { field, value: error.value, allowed: error.allowed };
            Effect::from(emitter).validate().map_err(wrong)
        };
        self.taper.iter().try_for_each(|taper| check("taper", Emitter::default().speed(taper.clone())))?;
        self.gradient.iter().try_for_each(|gradient| check("gradient", Emitter::default().color(gradient.clone())))?;
        check("material", Emitter::default().material(self.material.clone()))
    }

    fn validate_numbers(&self) -> Result<(), LineError> {
        let pixels = |field, value| require(field, value, 0.0..=MAX_PIXELS, "from 0 to a billion pixels");
        let count = |field, value: u32| require(field, value as f32, 1.0..=f32::MAX, "at least 1");
        pixels("width", self.width)?;
        require("miter_limit", self.miter_limit, 1.0..=f32::MAX, "at least 1")?;
        require("dash_offset", self.dash_offset, f32::MIN..=f32::MAX, "finite")?;
        for share in <[f32; 2]>::from(self.visible) {
            require("visible", share, 0.0..=1.0, "from 0 to 1")?;
        }
        for channel in self.color.to_array() {
            require("a channel of color", channel, 0.0..=f32::MAX, "finite and at least 0")?;
        }
        self.dashes.iter().try_for_each(|&dash| pixels("a length in dashes", dash))?;
        if !self.dashes.is_empty() {
            require("the sum of dashes", self.dashes.iter().sum(), f32::MIN_POSITIVE..=f32::MAX, "above 0")?;
        }
        if let PathKind::Cable(slack) = self.path {
            require("the cable's slack", slack, 0.0..=1000.0, "from 0 to 1000")?;
        }
        match self.detail {
            Detail::Tolerance(tolerance) => require("the tolerance", tolerance, 0.001..=f32::MAX, "at least 0.001")?,
            Detail::Segments(segments) => count("the number of segments", segments)?,
        }
        if let Some(Resample::PerLine(pieces) | Resample::PerSegment(pieces)) = self.resample {
            count("resample", pieces)?;
        }
        match self.texture_mode {
            TextureMode::TileEvery(length) => require("the tile length", length, 0.001..=f32::MAX, "at least 0.001"),
            TextureMode::Sliced(start, end) => [start, end].into_iter().try_for_each(|end| pixels("a slice", end)),
            TextureMode::Stretch | TextureMode::Tile => Ok(()),
        }
    }

    /// Checks the strips, with `points` in the place of the first.
    pub(super) fn validate_points(&self, points: &[Vec2]) -> Result<(), LineError> {
        let mut total = 0;
        for (strip, points) in [points].into_iter().chain(self.strips.iter().map(Vec::as_slice)).enumerate() {
            if let Some(index) = points.iter().position(|&point| !is_usable(point)) {
                return Err(LineError::Point { strip, index, point: points[index] });
            }
            let count = points.len();
            let (fits, needed) = match (self.topology, self.path) {
                (Topology::Pairs, PathKind::Bezier) => (count % 4 == 0, "separate Bezier curves need 4 each"),
                (Topology::Pairs, _) => (count % 2 == 0, "pairs need an even number"),
                (_, PathKind::Bezier) => (count == 0 || count % 3 == 1, "a Bezier chain needs 3n + 1: 4, 7, 10 ..."),
                _ => (true, ""),
            };
            if !fits {
                return Err(LineError::PointCount { strip, count, needed });
            }
            total += count as u64;
        }
        let asked = self.points_made_of(total);
        if asked > total.max(MAX_POINTS as u64) { Err(LineError::TooManyPoints(asked)) } else { Ok(()) }
    }

    /// About how many points and dashes it comes to, for a host that limits its lines together.
    #[doc(hidden)]
    pub fn piece_count(&self) -> u64 {
        let strips = || [&self.points].into_iter().chain(&self.strips);
        let length: f32 = strips().flat_map(|strip| strip.windows(2)).map(|ends| ends[0].distance(ends[1])).sum();
        let dashes = length * self.dashes.len() as f32 / self.dashes.iter().sum::<f32>() / 2.0;
        let points = self.points_made_of(strips().map(|strip| strip.len() as u64).sum());
        points.saturating_add(if dashes <= MOST_DASHES { dashes as u64 } else { 0 })
    }

    /// What `detail` and `resample` make of this many points.
    fn points_made_of(&self, total: u64) -> u64 {
        // Ends that follow nodes make a curve of a line with no points.
        let curves = if self.path == PathKind::Bezier { total / 3 } else { total }.max(1);
        let cut = match self.detail {
            Detail::Segments(segments) if self.path != PathKind::Straight => curves.saturating_mul(segments.into()),
            _ => total,
        };
        match self.resample {
            Some(Resample::PerLine(pieces)) => cut.saturating_add(pieces.into()),
            Some(Resample::PerSegment(pieces)) => cut.saturating_mul(pieces.into()),
            None => cut,
        }
    }
}

/// Whether a line can run through the point.
pub(super) fn is_usable(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_PIXELS)).all()
}

fn require(
    field: &'static str,
    value: f32,
    range: std::ops::RangeInclusive<f32>,
    allowed: &'static str,
) -> Result<(), LineError> {
    if range.contains(&value) { Ok(()) } else { Err(LineError::Value { field, value, allowed }) }
}
