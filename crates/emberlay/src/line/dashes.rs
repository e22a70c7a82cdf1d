//! Where a dash pattern draws along a line.

use emberlay_particles::stroke::Metric;

use super::LineDesc;

/// A line with more dashes than this is drawn solid, and as faint as they would make it.
pub(super) const MAX_DASHES: f32 = 131_072.0;

#[derive(Clone, Copy)]
pub(super) struct Dashes<'a> {
    lengths: &'a [f32],
    offset: f64,
    period: f64,
}

impl<'a> Dashes<'a> {
    pub fn new(desc: &'a LineDesc) -> Option<Self> {
        let dashes = Self { lengths: &desc.dashes, offset: desc.dash_offset.into(), period: 0.0 };
        let period = dashes.pairs().map(|[dash, gap]| f64::from(dash) + f64::from(gap)).sum();
        (period > 0.0).then_some(Self { period, ..dashes })
    }

    /// Each dash of a period with its gap. An odd list runs through twice, as in SVG.
    fn pairs(&self) -> impl Iterator<Item = [f32; 2]> {
        let count = self.lengths.len();
        (0..if count.is_multiple_of(2) { count / 2 } else { count })
            .map(move |pair| [0, 1].map(|half| self.lengths[(2 * pair + half) % count]))
    }

    pub fn are_too_fine(&self, length: f32, metric: &Metric) -> bool {
        let spacing = self.period as f32 / self.pairs().count() as f32;
        spacing * metric.greatest_scale < 1.0 || length / spacing > MAX_DASHES
    }

    pub fn drawn_share(&self) -> f32 {
        self.pairs().map(|[dash, _]| dash).sum::<f32>() / self.period as f32
    }

    pub fn least_gap(&self) -> f32 {
        self.pairs().map(|[_, gap]| gap).fold(f32::INFINITY, f32::min)
    }

    /// Calls `draw` with the part of each dash between two distances. A dash of no length is a dot.
    pub fn within(&self, start: f32, end: f32, mut draw: impl FnMut(f32, f32)) {
        let start = f64::from(start);
        let end = f64::from(end);
        let first = start - (start - self.offset % self.period).rem_euclid(self.period);
        for period in 0..=((end - first) / self.period) as u32 {
            let mut at = first + f64::from(period) * self.period;
            for [dash, gap] in self.pairs().map(|pair| pair.map(f64::from)) {
                let from = at.max(start);
                let to = (at + dash).min(end);
                if from < to || (dash == 0.0 && from == to) {
                    draw(from as f32, to as f32);
                }
                at += dash + gap;
            }
        }
    }
}
