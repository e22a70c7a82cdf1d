//! Width, colour and texture coordinate along a line.

use emberlay_particles::{Curve, Gradient};

use crate::list::MIN_DIVISOR;

/// Keys are this many pixels wide, so that a step in a curve or gradient stays a step.
const STEP_WIDTH: f32 = 0.02;
/// How many straight pieces stand for the way from one key to the next.
const PIECES_BETWEEN_KEYS: u32 = 12;

/// The style at one distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub half_width: f32,
    pub color: [u8; 4],
    pub u: f32,
}

/// From distance to the texture's u.
#[derive(Clone, Copy, Debug)]
pub(super) enum TextureMapping {
    /// So much for each pixel.
    Even(f32),
    /// Straight between four distances, each with its u.
    Sliced { distances: [f32; 4], us: [f32; 4] },
}

impl TextureMapping {
    /// Two ends over the distances from `start` to `end`, given in pixels and as shares of the texture.
    pub fn sliced(start: f32, end: f32, pixels: [f32; 2], shares: [f32; 2]) -> Self {
        // Ends that do not fit shrink together, so that they meet and never cross.
        let fit = |[a, b]: [f32; 2], room: f32| [a, b].map(|end| if a + b > room { end * room / (a + b) } else { end });
        let pixels = fit(pixels, end - start);
        let shares = fit(shares, 1.0);
        Self::Sliced {
            distances: [start, start + pixels[0], end - pixels[1], end],
            us: [0.0, shares[0], 1.0 - shares[1], 1.0],
        }
    }

    /// The distances at which the mapping changes pace.
    pub fn bends(&self) -> &[f32] {
        match self {
            Self::Even(_) => &[],
            Self::Sliced { distances, .. } => &distances[1..3],
        }
    }

    #[inline]
    fn at(&self, distance: f32) -> f32 {
        match self {
            Self::Even(per_pixel) => distance * per_pixel,
            Self::Sliced { distances, us } => {
                let piece = usize::from(distance > distances[1]) + usize::from(distance > distances[2]);
                let share = (distance - distances[piece]) / (distances[piece + 1] - distances[piece]).max(MIN_DIVISOR);
                us[piece] + (us[piece + 1] - us[piece]) * share.clamp(0.0, 1.0)
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style<'a> {
    pub half_width: f32,
    pub taper: Option<&'a Curve>,
    pub gradient: Option<&'a Gradient>,
    /// One over the line's length.
    pub per_length: f32,
    pub mapping: TextureMapping,
    /// Whether one place along the line can be told from another.
    pub varies: bool,
    /// The distances, in order, between which the style changes evenly.
    pub stops: &'a [f32],
}

impl<'a> Style<'a> {
    #[inline(always)]
    pub fn sample(&self, distance: f32) -> Sample {
        let share = distance * self.per_length;
        Sample {
            half_width: self.taper.map_or(self.half_width, |taper| self.half_width * taper.at(share).max(0.0)),
            color: self.gradient.map_or([255; 4], |gradient| gradient.at(share).to_rgba8()),
            u: self.mapping.at(distance),
        }
    }

    /// The stops strictly between two distances.
    pub fn stops_between(&self, start: f32, end: f32) -> &'a [f32] {
        let later = &self.stops[self.stops.partition_point(|&stop| stop <= start)..];
        &later[..later.partition_point(|&stop| stop < end)]
    }

    /// Replaces `stops` by those that the taper and the gradient need on a line of this length.
    pub fn find_stops(&self, length: f32, stops: &mut Vec<f32>) {
        stops.clear();
        stops.extend(self.taper.iter().flat_map(|taper| &taper.keys).map(|key| key.time * length));
        if let Some(Gradient { colors, alphas, .. }) = self.gradient {
            stops.extend(colors.iter().map(|key| key.0).chain(alphas.iter().map(|key| key.0)).map(|t| t * length));
        }
        stops.sort_unstable_by(f32::total_cmp);
        stops.dedup();
        let keys = stops.len();
        for index in 0..keys {
            let key = stops[index];
            if index + 1 < keys {
                let step = (stops[index + 1] - key) / PIECES_BETWEEN_KEYS as f32;
                stops.extend((1..PIECES_BETWEEN_KEYS).map(|piece| key + step * piece as f32));
            }
            stops[index] = key - STEP_WIDTH / 2.0;
            stops.push(key + STEP_WIDTH / 2.0);
        }
        stops.sort_unstable_by(f32::total_cmp);
    }
}

/// A curve's greatest value at the places where a line samples it, and at least 0.
pub(super) fn greatest(curve: &Curve) -> f32 {
    let between = curve.keys.array_windows().flat_map(|[from, to]| {
        let step = (to.time - from.time) / PIECES_BETWEEN_KEYS as f32;
        (1..PIECES_BETWEEN_KEYS).map(move |piece| curve.at(from.time + step * piece as f32))
    });
    curve.keys.iter().map(|key| key.value).chain(between).fold(0.0, f32::max)
}
