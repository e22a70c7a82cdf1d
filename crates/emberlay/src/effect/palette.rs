//! What recolouring has to know of an effect's own colours.

use emberlay_particles::{DrawMode, Effect, PartSource};
use glam::{UVec2, Vec3, Vec4};

use super::surface::Surfaces;
use crate::{
    Color, Material,
    list::{LUMA, MIN_DIVISOR, Recolor, Source},
};

/// An effect whose mean saturation is below the first counts as grey, and above the second as coloured.
const GREY_BELOW: f32 = 0.15;
const COLORED_ABOVE: f32 = 0.4;
/// A texture is read at this many points across and down.
const TEXTURE_SAMPLES: u32 = 12;
/// Gradients and random colours are read at this many points.
const COLOR_SAMPLES: u32 = 8;

/// A summary of the colours in an effect's description and textures.
#[derive(Debug)]
pub(super) struct Palette {
    /// The mean luminance of its pure hues.
    key: f32,
    /// 1 if the effect has no hue to replace, so that its greys must take the colour. 0 if they stay as they are.
    greyness: f32,
}

impl Palette {
    pub fn of(effect: &Effect, surfaces: &Surfaces) -> Self {
        let mut sums = Sums::default();
        let mut add = |source, color_at: &dyn Fn(f32, f32) -> Color| {
            surfaces.get(source).into_iter().for_each(|surface| sums.add_part(&surface.material, color_at));
        };
        for (index, emitter) in effect.emitters.iter().enumerate() {
            let particle = |time, mix| {
                let over_life = emitter.color_over_life.as_ref().map_or(Color::WHITE, |color| color.at(time, mix));
                let by_speed = emitter.color_by_speed.as_ref().map_or(Color::WHITE, |by| by.color.at(time, mix));
                emitter.color.at(time, mix) * over_life * by_speed
            };
            if emitter.draw.mode != DrawMode::Hidden {
                add(PartSource::Particles(index), &particle);
            }
            if let Some(trail) = &emitter.trail {
                add(PartSource::Trails(index), &|time, mix| {
                    let inherited = if trail.inherit_color { particle(time, mix) } else { Color::WHITE };
                    inherited * trail.color.at(time, mix) * trail.color_over_life.at(time, mix)
                });
            }
        }
        for (index, prop) in effect.props.iter().enumerate() {
            add(PartSource::Prop(index), &|_, _| prop.color);
        }
        sums.palette()
    }

    /// What gives the effect this colour. Its alpha is not used.
    pub fn recolor(&self, color: Color) -> Recolor {
        let color = Vec3::new(color.r, color.g, color.b).max(Vec3::ZERO);
        Recolor { color, key: self.key, grey: Vec3::ONE.lerp(color, self.greyness) }
    }
}

/// Sums over premultiplied colours, so that faint and dark ones count for little.
#[derive(Default)]
struct Sums {
    brightness: f32,
    chroma: f32,
    /// The luminance above each colour's grey.
    hue_luminance: f32,
}

impl Sums {
    /// Each part counts the same, however much of its texture is empty.
    fn add_part(&mut self, material: &Material, color_at: &dyn Fn(f32, f32) -> Color) {
        let texels = texels(material);
        let coverage = texels.iter().map(|texel| texel.max_element()).sum::<f32>().max(MIN_DIVISOR);
        let shares = || (0..COLOR_SAMPLES).map(|index| (index as f32 + 0.5) / COLOR_SAMPLES as f32);
        for color in shares().flat_map(|time| shares().map(move |mix| color_at(time, mix) * material.tint)) {
            let rgb = Vec3::new(color.r, color.g, color.b);
            let rgb = rgb / rgb.max_element().max(1.0) * color.a.min(1.0) / coverage;
            texels.iter().for_each(|texel| self.add(texel.truncate() * rgb));
        }
    }

    fn add(&mut self, rgb: Vec3) {
        let grey = rgb.min_element();
        self.brightness += rgb.max_element();
        self.chroma += rgb.max_element() - grey;
        self.hue_luminance += (rgb - grey).dot(LUMA);
    }

    fn palette(&self) -> Palette {
        let saturation = self.chroma / self.brightness.max(MIN_DIVISOR);
        Palette {
            // A shader or a host's texture may still bring hues. Their mean luminance is a half.
            key: if self.chroma > MIN_DIVISOR { self.hue_luminance / self.chroma } else { 0.5 },
            greyness: ((COLORED_ABOVE - saturation) / (COLORED_ABOVE - GREY_BELOW)).clamp(0.0, 1.0),
        }
    }
}

/// Premultiplied texels from all over a material's image, or white if there are none to read.
fn texels(material: &Material) -> Vec<Vec4> {
    let Some(texture) = material.image.as_ref().map(|image| image.texture()) else { return vec![Vec4::ONE] };
    let Source::Mips(mips) = &texture.source else { return vec![Vec4::ONE] };
    let texel = |index| {
        let cell = UVec2::new(index % TEXTURE_SAMPLES, index / TEXTURE_SAMPLES);
        let at = texture.region.origin + (2 * cell + 1) * texture.region.size / (2 * TEXTURE_SAMPLES);
        let bytes = mips.levels()[0].texels.get((at.y * texture.size.x + at.x) as usize)?;
        Some(Vec4::from(bytes.map(f32::from)) / 255.0)
    };
    (0..TEXTURE_SAMPLES * TEXTURE_SAMPLES).filter_map(texel).collect()
}
