//! Tones and colour filters.

use emberlay::{
    Color,
    look::{Fill, Filter, Map, Mix},
    particles::Gradient,
};
use glam::Vec4;

use super::{opaque, rounded};
use crate::source::Field;

/// What Sepia makes of white.
const SEPIA_WHITE: Color = Color::new(1.07, 0.74, 0.43, 1.0);
/// The greens of Retro, for each quarter of the luminance.
const RETRO_GREENS: [u32; 4] = [0x0f380f, 0x306230, 0x8bac0f, 0x9bbc0f];
/// UIEffect adds to saturation and value, and our filters multiply. The two agree for a pixel that has these.
const USUAL_SATURATION: f32 = 0.5;
const USUAL_VALUE: f32 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct Tone {
    pub filter: ToneFilter,
    pub intensity: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ToneFilter {
    Grayscale,
    Sepia,
    Negative,
    Retro,
    Posterize,
}

impl Tone {
    pub fn read(fields: &Field) -> Option<Self> {
        use ToneFilter::*;
        let filters = [None, Some(Grayscale), Some(Sepia), Some(Negative), Some(Retro), Some(Posterize)];
        let filter = fields.choice("m_ToneFilter", &filters)?;
        if filter == Posterize {
            fields.get("m_ToneFilter").approximated("the steps are in red, green and blue, and not in HSV");
        }
        Some(Self { filter, intensity: fields.fraction("m_ToneIntensity", 1.0) })
    }

    pub fn to_filter(self) -> Filter {
        let by_luminance = |gradient| Fill::new().gradient(gradient).by(Map::Luminance).amount(self.intensity).into();
        match self.filter {
            ToneFilter::Grayscale => Filter::Grayscale(self.intensity),
            // CSS's sepia is much paler.
            ToneFilter::Sepia => by_luminance(Gradient::new([(0.0, Color::BLACK), (1.0, SEPIA_WHITE)])),
            ToneFilter::Negative => Filter::Invert(self.intensity),
            ToneFilter::Retro => {
                let quarters = [0.25, 0.5, 0.75, 1.0].into_iter().zip(RETRO_GREENS.map(Color::hex));
                by_luminance(Gradient::new(quarters).stepped(true))
            }
            ToneFilter::Posterize => Filter::Posterize(rounded(48.0 - 44.0 * self.intensity)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColorFilter {
    Multiply,
    Additive,
    Subtractive,
    Replace,
    MultiplyLuminance,
    MultiplyAdditive,
    Hsv,
    Contrast,
}

impl ColorFilter {
    pub fn read(fields: &Field, key: &str, default: usize) -> Option<Self> {
        use ColorFilter::*;
        let all = [Multiply, Additive, Subtractive, Replace, MultiplyLuminance, MultiplyAdditive, Hsv, Contrast];
        let options: [_; 9] = std::array::from_fn(|number| number.checked_sub(1).map(|index| all[index]));
        if fields.get(key).exists() { fields.choice(key, &options) } else { options[default] }
    }

    /// `None` for those whose three numbers are no colour.
    pub fn mix(self) -> Option<Mix> {
        Some(match self {
            Self::Multiply => Mix::Multiply,
            Self::Additive => Mix::Add,
            Self::Subtractive => Mix::Subtract,
            Self::Replace => Mix::Replace,
            Self::MultiplyLuminance => Mix::Colorize,
            Self::MultiplyAdditive => Mix::Brighten,
            Self::Hsv | Self::Contrast => return None,
        })
    }

    /// Whether the colour's alpha fades the picture. In the others it weakens the colour.
    pub fn fades(self) -> bool {
        matches!(self, Self::Multiply | Self::Replace | Self::Hsv | Self::Contrast)
    }
}

/// A colour filter with its colour.
#[derive(Clone, Copy)]
pub(super) struct Coloring {
    pub filter: ColorFilter,
    /// Red, green, blue and alpha. For `Hsv` and `Contrast` the first three are offsets, and may be negative.
    pub numbers: Vec4,
    pub intensity: f32,
    /// Whether the result adds light.
    pub glows: bool,
}

impl Coloring {
    // Unity's numbers of the filters that are some field's default.
    pub const MULTIPLY: usize = 1;
    pub const REPLACE: usize = 4;
    pub const MULTIPLY_ADDITIVE: usize = 6;

    pub fn new(filter: ColorFilter, color: Color) -> Self {
        Self { filter, numbers: color.with_alpha(color.a.min(1.0)).to_array().into(), intensity: 1.0, glows: false }
    }

    /// The field `key`, with those that end in `Filter` and `Glow` beside it.
    pub fn read(fields: &Field, key: &str, default_filter: usize, default_color: Color) -> Option<Self> {
        let filter_key = format!("{key}Filter");
        let filter = ColorFilter::read(fields, &filter_key, default_filter)?;
        let mut coloring = Self::new(filter, fields.color(key, default_color));
        coloring.glows = fields.flag(&format!("{key}Glow"), false);
        if filter.mix().is_none() {
            let offset = |channel| fields.get(key).number(channel, 1.0).clamp(-1.0, 4.0);
            coloring.numbers = Vec4::new(offset("r"), offset("g"), offset("b"), coloring.numbers.w);
        }
        if filter == ColorFilter::Hsv {
            report_hsv(&fields.get(&filter_key));
        }
        Some(coloring)
    }

    /// As [`read`](Self::read), for a colour that lies on a part of the picture: that can only be mixed in.
    pub fn read_overlay(fields: &Field, key: &str, default_filter: usize, default_color: Color) -> Option<Self> {
        let filter_key = format!("{key}Filter");
        if ColorFilter::read(fields, &filter_key, default_filter)?.mix().is_none() {
            fields.get(&filter_key).dropped("only a whole graphic can change its HSV or its contrast");
            return None;
        }
        let coloring = Self::read(fields, key, default_filter, default_color)?;
        if coloring.glows {
            fields.get(&format!("{key}Glow")).approximated("the colour covers what is behind it, and adds no light");
        }
        Some(coloring)
    }

    pub fn color(self) -> Color {
        let [r, g, b, a] = self.numbers.max(Vec4::ZERO).into();
        Color::new(r, g, b, a)
    }

    pub fn mix(self) -> Mix {
        self.filter.mix().unwrap_or_default()
    }

    pub fn to_filters(self) -> Vec<Filter> {
        let Self { filter, numbers, intensity, glows } = self;
        let [first, second, third, alpha] = (numbers * Vec4::new(intensity, intensity, intensity, 1.0)).into();
        let fill = |color| Fill::new().color(color).mix(self.mix()).amount(intensity).into();
        let factor = |offset: f32, usual: f32| rounded((1.0 + offset / usual).max(0.0));
        let mut filters = match filter {
            ColorFilter::Multiply | ColorFilter::Replace => vec![fill(opaque(self.color()))],
            ColorFilter::Additive | ColorFilter::Subtractive | ColorFilter::MultiplyAdditive => {
                vec![fill(self.color())]
            }
            ColorFilter::MultiplyLuminance => vec![fill(opaque(self.color() * Color::new(alpha, alpha, alpha, 1.0)))],
            ColorFilter::Hsv => vec![
                Filter::HueRotate(rounded(360.0 * first)),
                Filter::Saturate(factor(second, USUAL_SATURATION)),
                Filter::Brightness(factor(third, USUAL_VALUE)),
            ],
            ColorFilter::Contrast => contrast(1.0 + first, 1.5 * second).into(),
        };
        if filter.fades() {
            filters.push(Fill::new().color(Color::WHITE.with_alpha(alpha)).mix(Mix::Mask).amount(intensity).into());
        }
        filters.extend(glows.then_some(Filter::Light(intensity)));
        filters
    }
}

pub(super) fn report_hsv(field: &Field) {
    field.approximated("the hue turns as in CSS, and saturation and value are multiplied, not added to");
}

/// A gain about mid grey, and a lift. Each filter clamps, so darkening comes before the gain and brightening after it.
fn contrast(gain: f32, lift: f32) -> [Filter; 3] {
    let after = 1.0 + 2.0 * lift.max(0.0);
    let slope = gain / after - 2.0 * lift.min(0.0);
    let before = if lift < 0.0 { gain / slope } else { 1.0 };
    [Filter::Brightness(rounded(before)), Filter::Contrast(rounded(slope)), Filter::Brightness(rounded(after))]
}
