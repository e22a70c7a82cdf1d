//! The filters of one drawing of a graphic, in UIEffect's order.

use emberlay::{
    Color, Wrap,
    look::{Detail, EdgeShine, Edges, Fill, Filter, MAX_LENGTH, MAX_WIDTH, Mix, Outline, Reflection},
    particles::Gradient,
};

use super::{
    area::Area,
    colors::Coloring,
    rounded,
    settings::{BLUR_DEVIATIONS, DetailSettings, DetailUsage, Edge, Mirror, Sampling, SamplingFilter, Settings},
};

/// The share of the texels that the strongest pixelation leaves.
const COARSEST: f32 = 0.05;
/// How far the strongest RGB shift moves red, and the widest edge reaches, in texels.
const FARTHEST_TEXELS: f32 = 20.0;
/// What a Sobel filter finds at a hard edge from black to white.
const HARD_EDGE: f32 = 4.0;
/// An arc with soft ends looks as long as a hard one when it is this many times as long.
const SOFT_ARC: f32 = 1.6;

impl Settings {
    /// All but the edge and the shadows. A shadow has a colour filter of its own, and so may a blur's intensity.
    pub fn filters(&self, sampling: Option<Sampling>, coloring: Option<Coloring>, area: &Area) -> Vec<Filter> {
        let mut filters = Vec::from_iter(sampling.map(|sampling| sampling.to_filter(area)));
        filters.extend(self.gradation.iter().flat_map(|gradation| gradation.to_filters(area)));
        filters.extend(self.tone.map(|tone| tone.to_filter()));
        filters.extend(self.transition.iter().flat_map(|transition| transition.to_filters(area)));
        filters.extend(self.detail.as_ref().map(|detail| detail.to_filter(area)));
        filters.extend(coloring.into_iter().flat_map(Coloring::to_filters));
        filters
    }
}

impl Sampling {
    /// The filter that finds edges. It acts on each copy of a graphic by itself, before all others.
    pub fn edge_finder(self, area: &Area) -> Option<Filter> {
        let SamplingFilter::Edges { texels, by_alpha } = self.filter else { return None };
        Some(Edges::new().width(rounded(texels * area.texel).min(MAX_WIDTH)).by_alpha(by_alpha).into())
    }

    fn to_filter(self, area: &Area) -> Filter {
        let length = |texels: f32| rounded(texels * area.texel).min(MAX_LENGTH);
        match self.filter {
            SamplingFilter::Blur(taps) => {
                let taps = if area.is_text_mesh_pro { taps.min(BLUR_DEVIATIONS[0]) } else { taps };
                Filter::Blur(length(taps * 2.0 * self.intensity))
            }
            SamplingFilter::Pixelation(finest) => {
                Filter::Pixelate(length((finest + (COARSEST - finest) * self.intensity).recip()))
            }
            SamplingFilter::RgbShift => Filter::RgbShift(0.0 - length(FARTHEST_TEXELS * self.intensity)),
            SamplingFilter::Edges { .. } => {
                // UIEffect shows what is found from 0.5 on, and fully from 1.
                let opacity = rounded(2.0 * HARD_EDGE * self.intensity - 1.0).clamp(0.0, 1.0);
                Fill::new().color(Color::WHITE.with_alpha(opacity)).mix(Mix::Mask).into()
            }
        }
    }
}

impl DetailSettings {
    fn to_filter(&self, area: &Area) -> Filter {
        let Self { ref texture, rotation, keep_aspect, .. } = *self;
        match self.usage {
            DetailUsage::Mask(threshold) => {
                let fill = Fill::new()
                    .gradient(Gradient::fade([(threshold.x, 0.0), (threshold.y.max(threshold.x + 1e-3), 1.0)]));
                fill.by(area.image_map(texture, rotation, keep_aspect)).wrap(Wrap::Clamp).mix(Mix::Mask).into()
            }
            DetailUsage::Color(coloring) => {
                let [tiling, offset] =
                    area.tiling_and_offset(texture, area.coordinates(0.0, keep_aspect), area.shares());
                let detail = Detail::new().path(texture.path.clone()).wrap(texture.wrap).color(coloring.color());
                let detail = detail.tiling(tiling).offset(offset).scroll(texture.scroll);
                detail.mix(coloring.mix()).amount(coloring.intensity).into()
            }
        }
    }
}

impl Edge {
    fn reach(self, area: &Area) -> f32 {
        rounded((1.0 + (FARTHEST_TEXELS - 1.0) * self.width) * area.texel).min(MAX_WIDTH)
    }

    /// Keeps only the edge.
    pub fn to_mask(self, area: &Area) -> Filter {
        Outline::new().width(self.reach(area)).inside(true).mix(Mix::Mask).into()
    }

    pub fn to_filter(self, area: &Area) -> Option<Filter> {
        let coloring = self.coloring?;
        let Some(arcs) = self.shine else {
            let outline = Outline::new().width(self.reach(area)).inside(true);
            return Some(outline.color(coloring.color()).mix(coloring.mix()).into());
        };
        let length = (SOFT_ARC * arcs.width).min(1.0);
        let shine = EdgeShine::new().width(self.reach(area)).length(rounded(length));
        let shine = shine.color(coloring.color()).mix(coloring.mix());
        // UIEffect's arc ends at its rate, counted from the right. Ours starts at its position, counted from the top.
        let start = arcs.rate - arcs.width / 2.0 - 0.6 * length;
        Some(match arcs.speed {
            0.0 => shine.position(rounded(0.25 + start / 2.0)).into(),
            speed => shine.duration(rounded(2.0 / speed.clamp(1e-3, 1e3))).into(),
        })
    }
}

impl Mirror {
    pub fn to_filter(self) -> Filter {
        Reflection::new().length(self.length).gap(self.gap).scale(self.scale).opacity(self.opacity).into()
    }
}
