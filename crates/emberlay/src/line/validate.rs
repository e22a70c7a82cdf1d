//! The checks of a line that span several fields, and of how many points it comes to.

use emberlay_base::describe::{Describe, FieldPath, InvalidValue, require};
use glam::Vec2;

use super::{Detail, LineDesc, LineError, PathKind, Resample, Topology, dashes::MAX_DASHES, desc::MAX_POINTS};

/// The greatest coordinate or length, in pixels. Its square still fits an `f32` with room to spare.
pub(super) const MAX_PIXELS: f32 = 1e9;

impl LineDesc {
    /// Finds the first thing that is wrong with the description.
    pub fn validate(&self) -> Result<(), LineError> {
        Ok(Describe::validate(self)?)
    }

    pub(super) fn check_together(&self) -> Result<(), InvalidValue> {
        let has_period = self.dashes.is_empty() || self.dashes.iter().sum::<f32>() >= f32::MIN_POSITIVE;
        require(has_period, "dashes", "must add up to more than 0")?;
        self.check_counts(&self.points)
    }

    /// Checks `points` for the place of the first strip.
    pub(super) fn validate_points(&self, points: &[Vec2]) -> Result<(), LineError> {
        if let Some(index) = points.iter().position(|&point| !is_usable(point)) {
            points[index].validate().map_err(|error| error.within(index).within("points"))?;
        }
        Ok(self.check_counts(points)?)
    }

    /// Checks how many points the strips have and come to, with `points` in the place of the first.
    fn check_counts(&self, points: &[Vec2]) -> Result<(), InvalidValue> {
        self.check_count(points.len()).map_err(|error| error.within("points"))?;
        for (index, strip) in self.strips.iter().enumerate() {
            self.check_count(strip.len()).map_err(|error| error.within(index).within("strips"))?;
        }
        let total = (points.len() + self.strips.iter().map(Vec::len).sum::<usize>()) as u64;
        let asked = self.points_made_of(total);
        if asked > total.max(MAX_POINTS as u64) {
            let field = if self.resample.is_some() { "resample" } else { "detail" };
            return Err(InvalidValue::at(
                field,
                format_args!("asks for {asked} points, but at most {MAX_POINTS} are allowed"),
            ));
        }
        Ok(())
    }

    fn check_count(&self, count: usize) -> Result<(), InvalidValue> {
        let needed = match (self.topology, self.path) {
            (Topology::Pairs, PathKind::Bezier) if !count.is_multiple_of(4) => "separate Bezier curves need 4 each",
            (Topology::Pairs, _) if !count.is_multiple_of(2) => "pairs need an even number",
            (Topology::Strip, PathKind::Bezier) if count > 0 && count % 3 != 1 => {
                "a Bezier chain needs 3n + 1: 4, 7, 10 ..."
            }
            _ => return Ok(()),
        };
        Err(InvalidValue::at(FieldPath::default(), format_args!("has {count} points, but {needed}")))
    }

    /// About how many points and dashes the line comes to, for a host that limits its lines together.
    #[doc(hidden)]
    pub fn piece_count(&self) -> u64 {
        let strips = || [&self.points].into_iter().chain(&self.strips);
        let length: f32 = strips().flat_map(|strip| strip.windows(2)).map(|ends| ends[0].distance(ends[1])).sum();
        let dashes = length * self.dashes.len() as f32 / self.dashes.iter().sum::<f32>() / 2.0;
        let points = self.points_made_of(strips().map(|strip| strip.len() as u64).sum());
        points.saturating_add(if dashes <= MAX_DASHES { dashes as u64 } else { 0 })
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
