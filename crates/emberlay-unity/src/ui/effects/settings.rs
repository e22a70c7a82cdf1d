//! What a `UIEffect` of version 5, or one of its presets, holds.

use glam::Vec2;

use super::{
    colors::{Coloring, Tone},
    gradation::Gradation,
    target::Target,
    textures::TextureLayer,
    transition::TransitionSettings,
    tween::Driven,
};
use crate::{assets::Assets, source::Field};

const MAX_SHADOW_DISTANCE: f32 = 600.0;
const MAX_RINGS: u32 = 5;

/// The deviations of the three blurs, in taps.
pub(super) const BLUR_DEVIATIONS: [f32; 3] = [1.081, 1.567, 2.334];

// The bits of `m_Flip`.
const FLIP_ACROSS: i64 = 1;
const FLIP_DOWN: i64 = 2;
const FLIP_EFFECT: i64 = 4;
const FLIP_SHADOW: i64 = 8;

/// All that is done to one graphic. What is switched off is `None`.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub sampling: Option<Sampling>,
    pub gradation: Option<Gradation>,
    pub tone: Option<Tone>,
    pub transition: Option<TransitionSettings>,
    pub detail: Option<DetailSettings>,
    pub coloring: Option<Coloring>,
    pub edge: Option<Edge>,
    /// From back to front.
    pub shadows: Vec<ShadowSettings>,
    pub mirror: Option<Mirror>,
    pub target: Option<Target>,
    pub blend: BlendType,
    pub flip: Flip,
    /// Whether the graphic's own colour is that of `coloring`, and does not tint it, as in version 4.
    pub is_untinted: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Sampling {
    pub filter: SamplingFilter,
    pub intensity: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SamplingFilter {
    /// With its deviation in taps.
    Blur(f32),
    /// With the share of the texels that is left at an intensity of 0.
    Pixelation(f32),
    RgbShift,
    Edges {
        texels: f32,
        by_alpha: bool,
    },
}

#[derive(Clone)]
pub(super) struct DetailSettings {
    pub texture: TextureLayer,
    pub usage: DetailUsage,
    /// Degrees.
    pub rotation: f32,
    pub keep_aspect: bool,
}

#[derive(Clone)]
pub(super) enum DetailUsage {
    /// The alphas at which nothing and all is shown.
    Mask(Vec2),
    Color(Coloring),
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub width: f32,
    pub coloring: Option<Coloring>,
    pub shine: Option<EdgeArcs>,
}

/// Two opposite arcs of an edge. Each number is in half turns.
#[derive(Clone, Copy)]
pub(super) struct EdgeArcs {
    pub rate: f32,
    pub width: f32,
    pub speed: f32,
}

#[derive(Clone, Copy)]
pub(super) struct ShadowSettings {
    pub style: ShadowStyle,
    /// In canvas units, with y down.
    pub distance: Vec2,
    pub rings: u32,
    pub opacity: f32,
    /// Takes the place of the intensity of a blur.
    pub blur: f32,
    pub coloring: Option<Coloring>,
    /// Whether the copies lose the graphic's own colour, as in version 4.
    pub is_untinted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShadowStyle {
    Shadow,
    Shadow3,
    Outline,
    Outline8,
}

impl ShadowStyle {
    /// What the distance is multiplied by for each copy.
    pub fn directions(self) -> &'static [[f32; 2]] {
        const ALL: [[f32; 2]; 8] =
            [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0], [-1.0, 0.0], [0.0, -1.0]];
        match self {
            Self::Shadow => &ALL[2..3],
            Self::Shadow3 => &ALL[..3],
            Self::Outline => &ALL[2..6],
            Self::Outline8 => &ALL,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mirror {
    /// The share of the height over which it fades.
    pub length: f32,
    pub gap: f32,
    pub scale: f32,
    pub opacity: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum BlendType {
    #[default]
    Alpha,
    Multiply,
    Additive,
    SoftAdditive,
    MultiplyAdditive,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flip {
    pub across: bool,
    pub down: bool,
    /// Whether the maps and gradients are mirrored too.
    pub with_effect: bool,
    pub with_shadow: bool,
}

impl Flip {
    pub fn scale(self) -> Vec2 {
        [self.across, self.down].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }).into()
    }
}

impl Settings {
    pub fn read(fields: &Field, assets: &Assets) -> Self {
        let flip = fields.integer("m_Flip", 0);
        let is_set = |bit| flip & bit != 0;
        let mut settings = Self {
            sampling: sampling(fields),
            gradation: Gradation::read(fields),
            tone: Tone::read(fields),
            transition: TransitionSettings::read(fields, assets),
            detail: detail(fields, assets),
            coloring: Coloring::read(fields, "m_Color", 0, emberlay::Color::WHITE)
                .map(|coloring| Coloring { intensity: fields.fraction("m_ColorIntensity", 1.0), ..coloring }),
            edge: edge(fields),
            target: Target::read(fields),
            blend: blend(fields),
            flip: Flip {
                across: is_set(FLIP_ACROSS),
                down: is_set(FLIP_DOWN),
                with_effect: is_set(FLIP_EFFECT),
                with_shadow: is_set(FLIP_SHADOW),
            },
            ..Self::default()
        };
        settings.read_shadow(fields);
        // Unity ignores the target under these two.
        let filter = settings.sampling.map(|sampling| sampling.filter);
        settings.target.take_if(|_| matches!(filter, Some(SamplingFilter::RgbShift | SamplingFilter::Edges { .. })));
        settings
    }

    fn read_shadow(&mut self, fields: &Field) {
        use ShadowStyle::*;
        const MIRROR: i64 = 5;
        let distance = shadow_distance(fields, "m_ShadowDistance");
        let opacity = fields.fraction("m_ShadowFade", 0.9);
        if fields.integer("m_ShadowMode", 0) == MIRROR {
            fields.get("m_ShadowMode").approximated("the mirror image fades along a curve, and not evenly");
            let scale = fields.number("m_ShadowMirrorScale", 0.5).clamp(0.1, 2.0);
            self.mirror = Some(Mirror { length: distance.x.clamp(0.0, 1.0), gap: distance.y, scale, opacity });
            return;
        }
        let style = fields.choice("m_ShadowMode", &[None, Some(Shadow), Some(Shadow3), Some(Outline), Some(Outline8)]);
        self.shadows.extend(style.map(|style| ShadowSettings {
            style,
            distance,
            rings: fields.count("m_ShadowIteration", 1).clamp(1, MAX_RINGS),
            opacity,
            blur: fields.fraction("m_ShadowBlurIntensity", 1.0),
            coloring: Coloring::read(fields, "m_ShadowColor", Coloring::REPLACE, emberlay::Color::WHITE),
            is_untinted: false,
        }));
    }

    /// The settings after a tweener has put its rate, from 0 to 1, into those that it drives.
    pub fn at_rate(&self, rate: f32, driven: Driven) -> Self {
        let mut settings = self.clone();
        let set = |bit, amount: Option<&mut f32>, value| {
            amount.filter(|_| driven.has(bit)).into_iter().for_each(|amount| *amount = value);
        };
        set(Driven::TONE, settings.tone.as_mut().map(|tone| &mut tone.intensity), rate);
        set(Driven::COLOR, settings.coloring.as_mut().map(|coloring| &mut coloring.intensity), rate);
        set(Driven::SAMPLING, settings.sampling.as_mut().map(|sampling| &mut sampling.intensity), rate);
        set(Driven::TRANSITION, settings.transition.as_mut().map(|transition| &mut transition.rate), rate);
        if let Some(gradation) = &mut settings.gradation {
            set(Driven::GRADATION_OFFSET, Some(&mut gradation.offset), 2.0 * rate - 1.0);
            set(Driven::GRADATION_ROTATION, gradation.can_turn.then_some(&mut gradation.rotation), 360.0 * rate);
        }
        let arcs = settings.edge.as_mut().and_then(|edge| edge.shine.as_mut());
        set(Driven::EDGE_SHINE, arcs.map(|arcs| &mut arcs.rate), rate);
        settings
    }
}

/// With y down.
pub(super) fn shadow_distance(fields: &Field, key: &str) -> Vec2 {
    let saved = fields.vec2(key, Vec2::new(1.0, -1.0));
    Vec2::new(saved.x, 0.0 - saved.y).clamp(Vec2::splat(-MAX_SHADOW_DISTANCE), Vec2::splat(MAX_SHADOW_DISTANCE))
}

fn sampling(fields: &Field) -> Option<Sampling> {
    use SamplingFilter::*;
    let texels = fields.number("m_SamplingWidth", 1.0).clamp(0.5, 10.0);
    let [fast, medium, detailed] = BLUR_DEVIATIONS.map(|taps| Some(Blur(taps)));
    let [by_luminance, by_alpha] = [false, true].map(|by_alpha| Some(Edges { texels, by_alpha }));
    let filters = [None, fast, medium, detailed, Some(Pixelation(0.5)), Some(RgbShift), by_luminance, by_alpha];
    let filter = fields.choice("m_SamplingFilter", &filters)?;
    if matches!(filter, Edges { .. }) {
        fields.get("m_SamplingFilter").approximated("faint edges show too, and the intensity fades all edges alike");
    }
    Some(Sampling { filter, intensity: fields.fraction("m_SamplingIntensity", 0.5) })
}

fn detail(fields: &Field, assets: &Assets) -> Option<DetailSettings> {
    use super::colors::ColorFilter::*;
    const MASKING: i64 = 1;
    let usage = if fields.integer("m_DetailFilter", 0) == MASKING {
        DetailUsage::Mask(range(fields, "m_DetailThreshold"))
    } else {
        let filters =
            [None, None, Some(Multiply), Some(Additive), Some(Replace), Some(MultiplyAdditive), Some(Subtractive)];
        let filter = fields.choice("m_DetailFilter", &filters)?;
        let coloring = Coloring::new(filter, fields.color("m_DetailColor", emberlay::Color::WHITE));
        DetailUsage::Color(Coloring { intensity: fields.fraction("m_DetailIntensity", 1.0), ..coloring })
    };
    let rotation = fields.number("m_TransitionRotation", 0.0);
    if rotation % 360.0 != 0.0 && matches!(usage, DetailUsage::Color(_)) {
        fields.get("m_TransitionRotation").dropped("the detail texture is not turned");
    }
    let texture = TextureLayer::read(fields, "m_DetailTex", assets);
    Some(DetailSettings { texture, usage, rotation, keep_aspect: fields.flag("m_TransitionKeepAspectRatio", true) })
}

fn edge(fields: &Field) -> Option<Edge> {
    let is_shiny = fields.choice("m_EdgeMode", &[None, Some(false), Some(true)])?;
    let shine = is_shiny.then(|| {
        fields.get("m_EdgeMode").approximated("the arcs have soft ends");
        let speed = fields.number("m_EdgeShinyAutoPlaySpeed", 1.0);
        if speed < 0.0 {
            fields.get("m_EdgeShinyAutoPlaySpeed").approximated("the arcs run clockwise");
        }
        let [rate, width] = ["m_EdgeShinyRate", "m_EdgeShinyWidth"].map(|key| fields.fraction(key, 0.5));
        EdgeArcs { rate, width, speed: speed.abs() }
    });
    let coloring = Coloring::read_overlay(fields, "m_EdgeColor", Coloring::REPLACE, emberlay::Color::WHITE);
    Some(Edge { width: fields.fraction("m_EdgeWidth", 0.5), coloring, shine })
}

/// A `MinMax01`.
pub(super) fn range(fields: &Field, key: &str) -> Vec2 {
    let range = fields.get(key);
    let least = range.fraction("m_Min", 0.0);
    Vec2::new(least, range.fraction("m_Max", 1.0).max(least))
}

fn blend(fields: &Field) -> BlendType {
    use BlendType::*;
    /// From `m_BlendType` 1 on, each with Unity's numbers of its two factors.
    const TYPES: [(BlendType, [i64; 2]); 5] =
        [(Alpha, [1, 10]), (Multiply, [2, 10]), (Additive, [1, 1]), (SoftAdditive, [4, 1]), (MultiplyAdditive, [2, 1])];
    let number = fields.count("m_BlendType", 1) as usize;
    let factors = [fields.integer("m_SrcBlendMode", 1), fields.integer("m_DstBlendMode", 10)];
    let known = number.checked_sub(1).map_or(TYPES.iter().find(|known| known.1 == factors), |index| TYPES.get(index));
    match known {
        Some((MultiplyAdditive, _)) => fields.get("m_BlendType").approximated(
            "the graphic brightens what is behind it by its own colours, and its filters only shape that",
        ),
        None => fields.get("m_BlendType").approximated("these blend factors are unknown; it blends by its alpha"),
        Some(_) => {}
    }
    known.map_or(Alpha, |known| known.0)
}
