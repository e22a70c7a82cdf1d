//! Transitions. UIEffect's band and ours cover the same values of a map: from `r (1 + w) - w` to `r (1 + w)`.

use emberlay::{
    Color,
    look::{Filter, Mix, Noise, Transition, TransitionStyle},
    particles::Gradient,
};
use glam::Vec2;

use super::{area::Area, colors::Coloring, opaque, rounded, rounded_pair, settings::range, textures::TextureLayer};
use crate::{
    assets::Assets,
    source::{Field, Guid},
};

const DEFAULT_COLOR: Color = Color::new(0.0, 0.5, 1.0, 1.0);
/// The package's render texture of flames: streaks that rise, on a ramp.
const FLAMES: Guid = Guid::known("229852646954b4e569b280216b3d9f2e");
/// Our flames: the size of their clouds and how far they rise in a second, in shares of the box.
const FLAME_SIZE: Vec2 = Vec2::new(0.12, 0.4);
const FLAME_SPEED: f32 = 0.5;
/// The share of their order that comes from the ramp.
const FLAME_SWEEP: f32 = 0.7;
/// A burning pixel is gone when its colour has come this far.
const BURNT_THROUGH: f32 = 0.8;
/// The narrowest range of a pattern.
const MIN_RANGE: f32 = 1e-3;

#[derive(Clone)]
pub(super) struct TransitionSettings {
    pub filter: TransitionFilter,
    pub rate: f32,
    /// `None` for the package's flames.
    pub texture: Option<TextureLayer>,
    pub reverse: bool,
    /// Degrees.
    pub rotation: f32,
    pub keep_aspect: bool,
    pub width: f32,
    pub softness: f32,
    pub coloring: Option<Coloring>,
    /// Added to `rate` each second.
    pub speed: f32,
}

#[derive(Clone, PartialEq)]
pub(super) enum TransitionFilter {
    Fade,
    Cutoff,
    Dissolve,
    Shiny,
    Mask,
    Melt,
    Burn,
    Pattern(Pattern),
    Blaze(Gradient),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pattern {
    /// Where across the area the pattern starts to grow, and where it is full.
    range: Vec2,
    /// Whether it shrinks instead.
    reverse: bool,
    pub area: PatternArea,
}

/// Where a pattern shows, if the graphic has an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PatternArea {
    All,
    Inner,
    Edge,
}

impl TransitionFilter {
    fn read(fields: &Field) -> Option<Self> {
        let field = fields.get("m_TransitionFilter");
        Some(match fields.integer("m_TransitionFilter", 0) {
            0 => return None,
            1 => Self::Fade,
            2 => Self::Cutoff,
            3 => Self::Dissolve,
            4 => Self::Shiny,
            5 => Self::Mask,
            6 => {
                field.approximated("the picture slides less far, and then fades");
                Self::Melt
            }
            7 => {
                field.approximated("the picture rises less far, and does not char");
                Self::Burn
            }
            8 => Self::Pattern(Pattern {
                range: range(fields, "m_TransitionRange"),
                reverse: fields.flag("m_TransitionPatternReverse", false),
                area: match fields.integer("m_PatternArea", 1) {
                    1 => PatternArea::Inner,
                    2 => PatternArea::Edge,
                    _ => PatternArea::All,
                },
            }),
            9 => Self::Blaze(fields.get("m_TransitionGradient").as_gradient()),
            unknown => {
                field.dropped(format!("mode {unknown} is unknown"));
                return None;
            }
        })
    }
}

impl TransitionSettings {
    pub fn read(fields: &Field, assets: &Assets) -> Option<Self> {
        use TransitionFilter::*;
        let filter = TransitionFilter::read(fields)?;
        let has_flames = fields.reference("m_TransitionTex").is_some_and(|texture| texture.guid == Some(FLAMES));
        if has_flames {
            fields.get("m_TransitionTex").approximated("rising noise of our own stands in for this render texture");
        }
        let coloring =
            || Coloring::read_overlay(fields, "m_TransitionColor", Coloring::MULTIPLY_ADDITIVE, DEFAULT_COLOR);
        Some(Self {
            coloring: if matches!(filter, Fade | Cutoff | Blaze(_)) { None } else { coloring() },
            filter,
            rate: fields.fraction("m_TransitionRate", 0.5),
            texture: (!has_flames).then(|| TextureLayer::read(fields, "m_TransitionTex", assets)),
            reverse: fields.flag("m_TransitionReverse", false),
            rotation: fields.number("m_TransitionRotation", 0.0),
            keep_aspect: fields.flag("m_TransitionKeepAspectRatio", true),
            width: fields.fraction("m_TransitionWidth", 0.2),
            softness: fields.fraction("m_TransitionSoftness", 0.2),
            speed: fields.number("m_TransitionAutoPlaySpeed", 0.0),
        })
    }

    /// Whether it takes parts of the picture away.
    pub fn removes(&self) -> bool {
        !matches!(self.filter, TransitionFilter::Shiny | TransitionFilter::Pattern(_))
    }

    pub fn to_filters(&self, area: &Area) -> Vec<Filter> {
        let Self { rate, width, softness, .. } = *self;
        let plain = |style| self.on_map(self.texture.as_ref(), area).style(style).amount(rate).speed(self.speed);
        let band = |style| plain(style).width(width).softness(softness);
        let transitions = match &self.filter {
            TransitionFilter::Fade => vec![plain(TransitionStyle::Fade)],
            TransitionFilter::Cutoff => vec![plain(TransitionStyle::Cutoff)],
            TransitionFilter::Dissolve => vec![self.colored(band(TransitionStyle::Dissolve))],
            TransitionFilter::Shiny => vec![self.colored(band(TransitionStyle::Shine))],
            TransitionFilter::Mask => vec![self.colored(band(TransitionStyle::Shine)), band(TransitionStyle::Band)],
            TransitionFilter::Melt => {
                // UIEffect's picture slides by its depth squared over the width. Ours ends where that is half the height.
                let depth = (width / 2.0).sqrt().max(width).max(MIN_RANGE);
                let melt = plain(TransitionStyle::Melt).width(rounded(depth));
                vec![self.colored(melt.softness(rounded(softness * width / depth)))]
            }
            TransitionFilter::Burn => {
                // The front lies where the whole band's would, but only its soft edge shows.
                let depth = BURNT_THROUGH * width * softness / 2.0;
                let amount = (rate * (1.0 + width) / (1.0 + depth)).min(1.0);
                let burn = plain(TransitionStyle::Burn).amount(rounded(amount)).width(rounded(depth));
                vec![self.colored(burn.gradient(Gradient::fade([(0.0, 0.0), (BURNT_THROUGH, 1.0)])))]
            }
            TransitionFilter::Pattern(pattern) => vec![self.colored(self.pattern(*pattern, area))],
            TransitionFilter::Blaze(gradient) => blaze(plain(TransitionStyle::Tint), width, gradient).into(),
        };
        transitions.into_iter().map(Filter::from).collect()
    }

    fn on_map(&self, texture: Option<&TextureLayer>, area: &Area) -> Transition {
        let transition = Transition::new().reverse(self.reverse);
        match texture {
            Some(texture) => transition.by(area.image_map(texture, self.rotation, self.keep_aspect)),
            None => {
                let size =
                    rounded_pair(FLAME_SIZE * area.size).clamp(Vec2::ONE, Vec2::splat(emberlay::look::MAX_LENGTH));
                let noise = Noise::new().size(size).scroll(Vec2::new(0.0, rounded(-FLAME_SPEED * area.size.y)));
                transition.by(noise).sweep(FLAME_SWEEP).angle(self.rotation - 90.0)
            }
        }
    }

    fn colored(&self, transition: Transition) -> Transition {
        match self.coloring {
            Some(coloring) => transition.color(coloring.color()).mix(coloring.mix()),
            None => transition.color(Color::TRANSPARENT),
        }
    }

    /// UIEffect tints where the map and a ramp across the range add up to 1. That is a tint by a map and a sweep.
    fn pattern(&self, Pattern { range, reverse, .. }: Pattern, area: &Area) -> Transition {
        let texture = self.texture.clone().map(|texture| {
            let tiling = texture.tiling * (100.0 - 99.0 * self.width);
            // The tiles start at the bottom, and the rate moves them by two.
            let offset = texture.offset + Vec2::new(-2.0 * self.rate, texture.tiling.y - tiling.y);
            TextureLayer { tiling, offset, scroll: texture.scroll - Vec2::new(2.0 * self.speed, 0.0), ..texture }
        });
        let slope = area.slope(self.rotation, self.keep_aspect);
        let length = (range.y - range.x).max(MIN_RANGE);
        let [ramp_middle, ramp_rise] = [slope.middle - range.x, slope.rise].map(|value| value / length);
        let threshold = ramp_rise / 2.0 + if reverse { 1.0 - ramp_middle } else { ramp_middle };
        // The highest values of the map are tinted first, so it is reversed, and that turns the sweep round too.
        let angle = if reverse == self.reverse { slope.angle } else { slope.angle + 180.0 };
        let tint = self.on_map(texture.as_ref(), area).style(TransitionStyle::Tint).reverse(!self.reverse).width(0.0);
        let amount = (threshold / (1.0 + ramp_rise)).clamp(0.0, 1.0);
        tint.amount(rounded(amount)).sweep(rounded(ramp_rise / (1.0 + ramp_rise))).angle(angle)
    }
}

/// The gradient's first half multiplies the picture, and its second replaces it.
fn blaze(tint: Transition, width: f32, gradient: &Gradient) -> [Transition; 2] {
    let tint = tint.width(rounded(width / (2.0 - width))).softness(0.0);
    let colors =
        Gradient::new(gradient.colors.iter().map(|&(time, color)| (time, opaque(color)))).stepped(gradient.stepped);
    let charring = tint.clone().gradient(colors.clone()).mix(Mix::Multiply);
    let flames = tint.gradient(colors.alphas([(0.499, 0.0), (0.5, 1.0)]));
    if gradient.at(1.0).a >= 0.5 {
        return [charring, flames];
    }
    let fade_start = gradient.alphas.iter().rfind(|key| key.1 >= 0.5).map_or(0.0, |key| key.0);
    [charring, flames.style(TransitionStyle::Dissolve).softness(rounded(2.0 * (1.0 - fade_start)).clamp(0.0, 1.0))]
}
