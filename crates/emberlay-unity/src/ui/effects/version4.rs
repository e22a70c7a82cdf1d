//! The components of version 4, each of which sets a part of version 5's settings.

use emberlay::Color;
use glam::{Vec2, Vec4};

use super::{
    colors::{ColorFilter, Coloring, Tone, ToneFilter, report_hsv},
    gradation::{Gradation, GradationColors},
    opaque,
    settings::{BLUR_DEVIATIONS, Sampling, SamplingFilter, Settings, ShadowSettings, ShadowStyle, shadow_distance},
    target::Target,
    textures::{NOISE, RAMP, StandIn, TextureLayer},
    transition::{TransitionFilter, TransitionSettings},
    tween::Tween,
};
use crate::{
    assets::Assets,
    source::{self, Field},
};

const COLOR_MODES: [ColorFilter; 4] =
    [ColorFilter::Multiply, ColorFilter::Replace, ColorFilter::Additive, ColorFilter::Subtractive];
/// The deviations of the three blurs without `m_AdvancedBlur`, in taps.
const SIMPLE_BLUR_DEVIATIONS: [f32; 3] = [0.691, 1.081, 1.467];
const DISSOLVE_COLOR: Color = Color::new(0.0, 0.25, 1.0, 1.0);
/// The light of a shine at full brightness: as a factor with gloss, and as a colour without.
const GLOSSY_SHINE: f32 = 3.5;
const MATT_SHINE: f32 = 0.5;
/// Version 5 has a sample in a folder of this name, whose components have the same GUIDs and draw a little otherwise.
const PORT_FOLDER: &str = "v4 Compatible";

/// Each component, with the fields of which it has one. Other packages have scripts of the same names.
const KINDS: [(&str, &[&str]); 8] = [
    ("UIEffect", &["m_EffectMode", "m_ToneMode"]),
    ("UIShiny", &["m_EffectFactor", "m_Location"]),
    ("UIDissolve", &["m_EffectFactor", "m_Location"]),
    ("UITransitionEffect", &["m_EffectFactor"]),
    ("UIHsvModifier", &["m_Hue"]),
    ("UIGradient", &["m_Color1"]),
    ("UIShadow", &["m_Style"]),
    ("UIFlip", &["m_Horizontal"]),
];

/// Both versions have a `UIEffect`.
pub(super) fn is_ui_effect(fields: &Field) -> bool {
    fields.value.any(KINDS[0].1).exists()
}

/// Whether a `UISyncEffect` copies components of this kind: those that have a material.
pub(super) fn is_shared(kind: &str) -> bool {
    KINDS[..5].iter().any(|known| known.0 == kind)
}

pub(super) struct Component<'a> {
    kind: &'a str,
    fields: &'a Field<'a>,
    assets: &'a Assets<'a>,
    /// Of the graphic.
    color: Color,
    /// Whether it is version 5's port of the component.
    is_port: bool,
}

impl<'a> Component<'a> {
    /// `None` if it is no component of version 4.
    pub fn new(component: &'a source::Component<'a>, assets: &'a Assets<'a>, color: Color) -> Option<Self> {
        let source::Component { kind, fields, .. } = component;
        let (_, keys) = KINDS.iter().find(|known| known.0 == *kind)?;
        if !fields.value.any(keys).exists() {
            if *kind != "UIEffect" {
                fields.dropped("it lacks the fields of UIEffect's script of this name, and is not run");
            }
            return None;
        }
        let script = fields.reference("m_Script").and_then(|script| assets.project.find(script.guid?));
        let is_port = script.is_some_and(|script| script.path.to_string_lossy().contains(PORT_FOLDER));
        Some(Self { kind, fields, assets, color, is_port })
    }

    pub fn add_to(&self, settings: &mut Settings) {
        let fields = self.fields;
        match self.kind {
            "UIEffect" => self.ui_effect(settings),
            "UIShiny" => settings.transition = Some(self.shiny()),
            "UIDissolve" => settings.transition = Some(self.dissolve()),
            "UITransitionEffect" => settings.transition = self.transition(),
            "UIHsvModifier" => self.hsv(settings),
            "UIGradient" => settings.gradation = Some(self.gradient()),
            "UIShadow" => self.shadow(settings),
            _ => {
                settings.flip.across = fields.flag("m_Horizontal", false);
                settings.flip.down = fields.flag("m_Veritical", fields.flag("m_Vertical", false));
            }
        }
    }

    /// What its `m_Player` plays.
    pub fn tween(&self) -> Option<Tween> {
        let player = self.fields.get("m_Player");
        let runs_back =
            self.is_shown_at_one() || self.fields.flag("m_Reverse", self.fields.flag("m_ReverseAnimation", false));
        player.exists().then(|| Tween::of_player(&player, runs_back))
    }

    /// A number from 0 to 1, in a field that once had another name.
    fn renamed(&self, key: &str, old_key: &str, default: f32) -> f32 {
        self.fields.get(key).or(self.fields.get(old_key)).as_number(default).clamp(0.0, 1.0)
    }

    fn is_shown_at_one(&self) -> bool {
        self.kind == "UITransitionEffect" && !self.is_port
    }

    fn ui_effect(&self, settings: &mut Settings) {
        const PIXEL: i64 = 4;
        let fields = self.fields;
        let key = if fields.get("m_EffectMode").exists() { "m_EffectMode" } else { "m_ToneMode" };
        let intensity = self.renamed("m_EffectFactor", "m_ToneLevel", 1.0);
        let deviations = if fields.flag("m_AdvancedBlur", false) { BLUR_DEVIATIONS } else { SIMPLE_BLUR_DEVIATIONS };
        let blur = fields.choice("m_BlurMode", &[None, Some(0), Some(1), Some(2)]).map(|index| Sampling {
            filter: SamplingFilter::Blur(deviations[index]),
            intensity: self.renamed("m_BlurFactor", "m_Blur", 1.0),
        });
        if fields.integer(key, 0) == PIXEL {
            blur.inspect(|_| fields.get("m_BlurMode").dropped("a pixelated graphic is not blurred"));
            settings.sampling = Some(Sampling { filter: SamplingFilter::Pixelation(1.0), intensity });
        } else {
            let tones = [None, Some(ToneFilter::Grayscale), Some(ToneFilter::Sepia), Some(ToneFilter::Negative)];
            settings.tone = fields.choice(key, &tones).map(|filter| Tone { filter, intensity });
            settings.sampling = blur;
        }
        let coloring = Coloring::new(fields.choice("m_ColorMode", &COLOR_MODES), opaque(self.color));
        settings.coloring = Some(Coloring { intensity: fields.fraction("m_ColorFactor", 1.0), ..coloring });
        settings.is_untinted = true;
    }

    /// A transition with the fields that all three components have.
    fn band(&self, filter: TransitionFilter, own_texture: &StandIn) -> TransitionSettings {
        let fields = self.fields;
        if fields.integer("m_EffectArea", 0) != 0 && !self.is_port {
            fields.get("m_EffectArea").approximated("the effect lies over the whole rectangle");
        }
        let factor = self.renamed("m_EffectFactor", "m_Location", 0.5);
        let texture = fields.get("m_TransitionTexture").or(fields.get("m_NoiseTexture"));
        TransitionSettings {
            filter,
            rate: if self.is_shown_at_one() { 1.0 - factor } else { factor },
            texture: Some(TextureLayer::read_or(&texture, own_texture, self.assets)),
            reverse: false,
            rotation: 0.0,
            keep_aspect: fields.flag("m_KeepAspectRatio", false),
            width: 0.0,
            softness: 0.0,
            coloring: None,
            speed: 0.0,
        }
    }

    fn shiny(&self) -> TransitionSettings {
        let fields = self.fields;
        let (filter, light) = match self.renamed("m_Gloss", "m_Highlight", 1.0) > 0.5 {
            true => (ColorFilter::MultiplyAdditive, GLOSSY_SHINE),
            false => (ColorFilter::Additive, MATT_SHINE),
        };
        let light = if self.is_port { 1.0 } else { light };
        let color = Color::new(light, light, light, self.renamed("m_Brightness", "m_Alpha", 1.0));
        TransitionSettings {
            // The port's band moves up its ramp, and the original's to the right.
            rotation: fields.number("m_Rotation", 135.0) + if self.is_port { 0.0 } else { 90.0 },
            keep_aspect: self.is_port,
            width: (2.0 * fields.fraction("m_Width", 0.25)).min(1.0),
            softness: fields.fraction("m_Softness", 1.0) / if self.is_port { 2.0 } else { 1.0 },
            coloring: Some(Coloring::new(filter, color)),
            ..self.band(TransitionFilter::Shiny, &RAMP)
        }
    }

    fn dissolving(&self, [width, softness, color]: [&str; 3], filter: ColorFilter) -> TransitionSettings {
        TransitionSettings {
            width: self.fields.fraction(width, 0.5) / if self.is_port { 2.0 } else { 4.0 },
            softness: super::rounded(self.fields.fraction(softness, 0.5) / if self.is_port { 3.0 } else { 1.0 }),
            coloring: Some(Coloring::new(filter, opaque(self.fields.color(color, DISSOLVE_COLOR)))),
            ..self.band(TransitionFilter::Dissolve, &NOISE)
        }
    }

    fn dissolve(&self) -> TransitionSettings {
        let is_saved = self.fields.get("m_ColorMode").exists();
        let filter = if is_saved { self.fields.choice("m_ColorMode", &COLOR_MODES) } else { ColorFilter::Additive };
        self.dissolving(["m_Width", "m_Softness", "m_Color"], filter)
    }

    fn transition(&self) -> Option<TransitionSettings> {
        let filter = if self.is_port { ColorFilter::MultiplyAdditive } else { ColorFilter::Additive };
        match self.fields.integer("m_EffectMode", 2) {
            1 => Some(self.band(TransitionFilter::Fade, &NOISE)),
            2 => Some(self.band(TransitionFilter::Cutoff, &NOISE)),
            3 => Some(self.dissolving(["m_DissolveWidth", "m_DissolveSoftness", "m_DissolveColor"], filter)),
            _ => None,
        }
    }

    fn hsv(&self, settings: &mut Settings) {
        let fields = self.fields;
        report_hsv(fields);
        let [hue, saturation, value] =
            ["m_Hue", "m_Saturation", "m_Value"].map(|key| fields.number(key, 0.0).clamp(-1.0, 1.0));
        let numbers = Vec4::new(hue, saturation, value, 1.0);
        settings.coloring = Some(Coloring { filter: ColorFilter::Hsv, numbers, intensity: 1.0, glows: false });
        let color = fields.color("m_TargetColor", Color::hex(0xff0000));
        settings.target = Some(Target { by_hue: true, color, range: fields.fraction("m_Range", 0.1), softness: 0.0 });
    }

    fn gradient(&self) -> Gradation {
        const HORIZONTAL: i64 = 0;
        const VERTICAL: i64 = 1;
        const DIAGONAL: i64 = 3;
        let fields = self.fields;
        if fields.integer("m_GradientStyle", 0) != 0 {
            fields.get("m_GradientStyle").approximated("the gradient lies over the whole rectangle");
        }
        let color = |number: u8| fields.color(&format!("m_Color{number}"), Color::WHITE);
        let turn = fields.number("m_Rotation", 0.0);
        let offset = fields.number("m_Offset1", 0.0);
        let (colors, rotation, offset) = match fields.integer("m_Direction", HORIZONTAL) {
            HORIZONTAL => (GradationColors::Two([1, 2].map(color)), 0.0, offset),
            VERTICAL => (GradationColors::Two([1, 2].map(color)), 90.0, offset),
            DIAGONAL => {
                for key in ["m_Offset1", "m_Offset2"] {
                    fields.dropped_if_set(key, "four colours are not moved");
                }
                (GradationColors::Corners([3, 4, 2, 1].map(color)), turn, 0.0)
            }
            _ => (GradationColors::Two([1, 2].map(color)), turn + 90.0, offset),
        };
        if !fields.flag("m_IgnoreAspectRatio", true) && rotation % 90.0 != 0.0 {
            fields.get("m_IgnoreAspectRatio").approximated("the gradient's angle is stretched with the rectangle");
        }
        // Version 5 shrinks what it turns, and moves by an offset as far as a gradient of that size needs to leave.
        let gain = Vec2::from_angle(rotation.to_radians()).abs().element_sum();
        Gradation {
            colors,
            filter: ColorFilter::Multiply,
            intensity: 1.0,
            is_radial: false,
            rotation,
            can_turn: false,
            keep_aspect: false,
            offset: -2.0 * offset / (1.0 + gain),
            scale: gain.recip(),
        }
    }

    /// A copy's colour takes the place of the graphic's, so it is mixed in as a `UIEffect` before it says.
    fn shadow(&self, settings: &mut Settings) {
        use ShadowStyle::*;
        let fields = self.fields;
        let styles = [None, Some(Shadow), Some(Outline), Some(Outline8), Some(Shadow3)];
        let Some(style) = fields.choice("m_Style", &styles) else { return };
        if !fields.flag("m_UseGraphicAlpha", true) && self.color.a < 1.0 {
            fields.get("m_UseGraphicAlpha").approximated("the shadow fades with its graphic");
        }
        let color = fields.color("m_EffectColor", Color::BLACK.with_alpha(0.5));
        let mixing = settings.coloring.filter(|_| settings.is_untinted);
        let shadow = ShadowSettings {
            style,
            distance: shadow_distance(fields, "m_EffectDistance"),
            rings: 1,
            opacity: color.a.min(1.0),
            blur: self.renamed("m_BlurFactor", "m_Blur", 1.0),
            coloring: Some(Coloring::new(mixing.map_or(ColorFilter::Multiply, |it| it.filter), opaque(color))),
            is_untinted: true,
        };
        settings.shadows.insert(0, shadow);
    }
}
