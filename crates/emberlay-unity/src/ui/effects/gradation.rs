//! Gradations as fills.

use std::f32::consts::SQRT_2;

use emberlay::{
    Color, Wrap,
    look::{Channel, Fill, Filter, Map, Mix},
    particles::Gradient,
};
use glam::Vec2;

use super::{
    area::Area,
    colors::{ColorFilter, Coloring},
    opaque, rounded,
    textures::TextureLayer,
};
use crate::source::Field;

/// Rises from 0 in its middle to 1 in its corners, so that it can be stretched into an ellipse.
const RADIAL_MAP: &str = "builtin:map-dots";

#[derive(Clone)]
pub(super) struct Gradation {
    pub colors: GradationColors,
    pub filter: ColorFilter,
    pub intensity: f32,
    pub is_radial: bool,
    /// Degrees clockwise from the right.
    pub rotation: f32,
    /// Whether `rotation` is the artist's, and not the mode's.
    pub can_turn: bool,
    pub keep_aspect: bool,
    pub offset: f32,
    pub scale: f32,
}

#[derive(Clone)]
pub(super) enum GradationColors {
    Two([Color; 2]),
    /// Clockwise from the top left.
    Corners([Color; 4]),
    Gradient(Gradient, Wrap),
}

/// What `m_GradationMode` chooses.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Two(Course),
    Gradient(Course),
    Corners,
}

#[derive(Clone, Copy, PartialEq)]
enum Course {
    /// In degrees.
    Fixed(f32),
    Turned,
    Radial,
}

const MODES: [Option<Mode>; 13] = {
    use Course::*;
    use Mode::*;
    [
        None,
        Some(Two(Fixed(0.0))),
        Some(Gradient(Fixed(0.0))),
        Some(Two(Fixed(90.0))),
        Some(Gradient(Fixed(-90.0))),
        Some(Two(Radial)),
        Some(Two(Radial)),
        Some(Two(Fixed(45.0))),
        Some(Two(Fixed(135.0))),
        Some(Two(Turned)),
        Some(Gradient(Turned)),
        Some(Corners),
        Some(Gradient(Radial)),
    ]
};

impl Gradation {
    pub fn read(fields: &Field) -> Option<Self> {
        let mode = fields.choice("m_GradationMode", &MODES)?;
        let filter = ColorFilter::read(fields, "m_GradationColorFilter", Coloring::MULTIPLY)?;
        filter.mix()?;
        let color = |number: u8| fields.color(&format!("m_GradationColor{number}"), Color::WHITE);
        let (colors, course) = match mode {
            Mode::Two(course) => (GradationColors::Two([1, 2].map(color)), course),
            Mode::Corners => (GradationColors::Corners([1, 2, 4, 3].map(color)), Course::Fixed(0.0)),
            Mode::Gradient(course) => {
                let gradient = fields.get("m_GradationGradient").as_gradient();
                let wrap =
                    fields.choice("m_GradationWrapMode", &[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::Mirror]);
                let gradient = if fields.flag("m_GradationReverse", false) { reversed(gradient) } else { gradient };
                (GradationColors::Gradient(gradient, wrap), course)
            }
        };
        Some(Self {
            colors,
            filter,
            intensity: fields.fraction("m_GradationIntensity", 1.0),
            is_radial: course == Course::Radial,
            rotation: match course {
                Course::Fixed(degrees) => degrees,
                Course::Turned => fields.number("m_GradationRotation", 0.0),
                Course::Radial => 0.0,
            },
            can_turn: course == Course::Turned,
            keep_aspect: fields.flag("m_TransitionKeepAspectRatio", true),
            offset: fields.number("m_GradationOffset", 0.0),
            scale: fields.number("m_GradationScale", 1.0).clamp(0.01, 10.0),
        })
    }

    pub fn to_filters(&self, area: &Area) -> Vec<Filter> {
        let fill = match &self.colors {
            GradationColors::Two([from, to]) => {
                self.placed(area).gradient(Gradient::new([(0.0, *from), (1.0, *to)])).wrap(Wrap::Clamp)
            }
            GradationColors::Gradient(gradient, wrap) => self.placed(area).gradient(gradient.clone()).wrap(*wrap),
            GradationColors::Corners(corners) => Fill::new().corners(self.at_corners(*corners, area)),
        };
        let fill = fill.mix(self.filter.mix().unwrap_or_default()).amount(self.intensity);
        if !self.filter.fades() || self.is_opaque() {
            return vec![fill.into()];
        }
        let mut colors = fill.clone();
        colors.corners = fill.corners.map(|corners| corners.map(opaque));
        if let Some(gradient) = &mut colors.gradient {
            gradient.alphas.clear();
            gradient.colors.iter_mut().for_each(|key| key.1 = opaque(key.1));
        }
        vec![colors.into(), fill.mix(Mix::Mask).into()]
    }

    fn is_opaque(&self) -> bool {
        match &self.colors {
            GradationColors::Two(colors) => colors.iter().all(|color| color.a >= 1.0),
            GradationColors::Corners(colors) => colors.iter().all(|color| color.a >= 1.0),
            GradationColors::Gradient(gradient, _) => gradient.alphas.is_empty(),
        }
    }

    /// What the offset adds to the place in the colours. Two colours can be moved out of any box.
    fn shift(&self) -> f32 {
        match self.colors {
            GradationColors::Gradient(..) => -self.offset,
            _ if self.is_radial => self.offset,
            _ => self.offset * (1.0 + self.scale.recip()) / 2.0,
        }
    }

    /// A fill with its map, tiling and offset.
    fn placed(&self, area: &Area) -> Fill {
        let (map, tiling, start) = if !self.is_radial {
            let slope = area.slope(self.rotation, self.keep_aspect);
            let tiling = slope.rise / self.scale;
            (Map::Angle(slope.angle), tiling, 0.5 + (slope.middle - 0.5) / self.scale - tiling / 2.0)
        } else if area.is_round(self.keep_aspect) {
            (Map::Radial, area.size.length() / area.size.max_element() / self.scale, 0.0)
        } else {
            let [tiling, offset, scroll] = [Vec2::ONE, Vec2::ZERO, Vec2::ZERO];
            let texture = TextureLayer { path: RADIAL_MAP.into(), wrap: Wrap::Clamp, tiling, offset, scroll };
            (area.image_map(&texture, 0.0, self.keep_aspect).channel(Channel::Red).into(), SQRT_2 / self.scale, 0.0)
        };
        Fill::new().by(map).tiling(rounded(tiling)).offset(rounded(-start - self.shift()))
    }

    /// The colours that the graphic's own corners get.
    fn at_corners(&self, [top_left, top_right, bottom_right, bottom_left]: [Color; 4], area: &Area) -> [Color; 4] {
        /// A corner that is out of range by less than this shows no bend.
        const SLACK: f32 = 0.02;
        let coordinates = area.coordinates(self.rotation, self.keep_aspect);
        [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| {
            let unit = coordinates.transform_point2(Vec2::from(corner) * area.size);
            let place = 0.5 + (unit - 0.5) / self.scale + Vec2::new(self.shift(), -self.shift());
            if place.distance(place.saturate()) > SLACK {
                area.component.approximated("four colours that are moved or shrunk still blend from corner to corner");
            }
            let Vec2 { x, y } = place.saturate();
            let color = top_left.lerp(top_right, x).lerp(bottom_left.lerp(bottom_right, x), y);
            let [r, g, b, a] = color.to_array().map(rounded);
            Field::snapped_to_bytes(Color::new(r, g, b, a))
        })
    }
}

fn reversed(gradient: Gradient) -> Gradient {
    fn keys<T: Copy>(keys: &[(f32, T)], is_stepped: bool) -> Vec<(f32, T)> {
        // A stepped key holds from the key before it, so there its step now ends.
        let start = |index: usize| if index == 0 { 0.0 } else { keys[index - 1].0 };
        let time = |index: usize| if is_stepped { start(index) } else { keys[index].0 };
        (0..keys.len()).rev().map(|index| (rounded(1.0 - time(index)), keys[index].1)).collect()
    }
    let Gradient { colors, alphas, stepped, .. } = gradient;
    Gradient::new(keys(&colors, stepped)).alphas(keys(&alphas, stepped)).stepped(stepped)
}
