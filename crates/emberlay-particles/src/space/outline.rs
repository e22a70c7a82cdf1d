//! The box and line of the node that plays an effect.

use std::f32::consts::FRAC_PI_2;

use emberlay_base::Rect;
use glam::Vec2;

/// A place on the node's box, border or line.
pub struct OutlinePoint {
    pub position: Vec2,
    pub outward: Vec2,
}

/// The node's box and line, in its own space.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub size: Vec2,
    /// Clockwise from the top left.
    pub radii: [f32; 4],
    /// Each point with the length of the line up to it.
    pub line: Vec<(Vec2, f32)>,
    pub line_bounds: Rect,
}

impl Outline {
    /// From the middle toward each corner, clockwise from the top left.
    const CORNERS: [Vec2; 4] = [Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE];

    pub fn set_box(&mut self, size: Vec2, radii: [f32; 4]) {
        self.size = if size.is_finite() { size.max(Vec2::ZERO) } else { self.size };
        self.radii = radii.map(|radius| radius.max(0.0).min(self.size.min_element() / 2.0));
    }

    /// A point that is not finite leaves a gap, which has no length.
    pub fn set_line(&mut self, points: impl Iterator<Item = Vec2>, closed: bool) {
        let mut strip_start = None;
        let mut last = Vec2::ZERO;
        let mut length = 0.0;
        self.line.clear();
        for point in points.chain([Vec2::NAN]) {
            let next = if point.is_finite() { Some(point) } else { strip_start.filter(|_| closed) };
            if let Some(next) = next {
                length += if strip_start.is_some() { last.distance(next) } else { 0.0 };
                self.line.push((next, length));
                last = next;
            }
            strip_start = point.is_finite().then(|| strip_start.unwrap_or(point));
        }
        self.line_bounds = Rect::from_points(self.line.iter().map(|&(point, _)| point));
    }

    /// No point of the box or line is farther from the origin along either axis.
    pub fn extent(&self) -> Vec2 {
        let line = if self.line.is_empty() { Vec2::ZERO } else { self.line_bounds.max.max(-self.line_bounds.min) };
        line.max(self.size / 2.0)
    }

    /// The first of these places, each in a square of side 1, that is within the rounded corners.
    pub fn inside(&self, places: impl Iterator<Item = Vec2>) -> OutlinePoint {
        let half = self.size / 2.0;
        let within = |point: &Vec2| {
            Self::CORNERS.iter().zip(self.radii).all(|(&corner, radius)| {
                let beyond = *point * corner - (half - radius);
                beyond.min_element() <= 0.0 || beyond.length_squared() <= radius * radius
            })
        };
        let position = places.map(|place| (place - 0.5) * self.size).find(within).unwrap_or_default();
        OutlinePoint { position, outward: position.normalize_or_zero() }
    }

    /// This share of the way round the border, clockwise from the left end of its top.
    pub fn on_border(&self, share: f32) -> OutlinePoint {
        let rounding: f32 = self.radii.iter().sum::<f32>() * (2.0 - FRAC_PI_2);
        let mut rest = share * (2.0 * self.size.element_sum() - rounding);
        let mut point = OutlinePoint { position: Vec2::ZERO, outward: Vec2::Y };
        for (side, outward) in [Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X].into_iter().enumerate() {
            let center = |corner: usize| Self::CORNERS[corner % 4] * (self.size / 2.0 - self.radii[corner % 4]);
            let along = -outward.perp();
            let radius = self.radii[(side + 1) % 4];
            let straight = (center(side + 1) - center(side)).dot(along);
            if rest <= straight {
                return OutlinePoint { position: center(side) + outward * self.radii[side] + along * rest, outward };
            }
            rest -= straight;
            let outward = Vec2::from_angle(-(rest / radius).min(FRAC_PI_2)).rotate(outward);
            point = OutlinePoint { position: center(side + 1) + outward * radius, outward };
            rest -= radius * FRAC_PI_2;
            if rest <= 0.0 {
                break;
            }
        }
        point
    }

    /// This share of the way along the line. Outward is to its left.
    pub fn on_line(&self, share: f32) -> OutlinePoint {
        let (last, length) = self.line.last().copied().unwrap_or_default();
        let next = self.line.partition_point(|point| point.1 <= share * length).min(self.line.len().saturating_sub(1));
        match self.line[..self.line.len().min(next + 1)] {
            [.., from, to] if to.1 > from.1 => OutlinePoint {
                position: from.0.lerp(to.0, (share * length - from.1) / (to.1 - from.1)),
                outward: (to.0 - from.0).perp().normalize_or(Vec2::Y),
            },
            _ => OutlinePoint { position: last, outward: Vec2::Y },
        }
    }
}
