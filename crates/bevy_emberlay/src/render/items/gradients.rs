//! Gradients. Bevy keeps those that it extracts private, so the ones that we paint are resolved again from their components.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{
    math::Affine2,
    prelude::*,
    render::Extract,
    ui::CalculatedClip,
    ui_render::{NodeType, TransparentUi, shader_flags, stack_z_offsets},
};
use emberlay::{Paint, Painter};

use super::{
    ItemPainter, box_bounds,
    boxes::{BoxShape, set_parameters},
    quad::Quad,
};
use crate::{
    mask::Cover,
    tree::{NodeBox, NodeBoxItem, Tree},
};

/// Below this chroma or saturation a colour has no hue of its own, and takes its neighbour's.
const GREY: f32 = 1e-4;

#[derive(Clone, Copy)]
enum Form {
    Linear,
    Radial,
    Conic,
}

#[derive(Clone, Copy)]
enum Space {
    Srgb,
    LinearRgb,
    Oklab,
    Oklch,
    Hsl,
    Hsv,
}

/// `gradient.wgsl`, after the numbers of the forms and the spaces that it tests for.
pub(super) fn shader_source() -> String {
    let numbers = [
        ("RADIAL", Form::Radial as u8),
        ("CONIC", Form::Conic as u8),
        ("LINEAR_RGB", Space::LinearRgb as u8),
        ("OKLAB", Space::Oklab as u8),
        ("OKLCH", Space::Oklch as u8),
        ("HSL", Space::Hsl as u8),
        ("HSV", Space::Hsv as u8),
    ];
    numbers.map(|(name, number)| format!("const {name} = {number}.0;\n")).concat() + include_str!("gradient.wgsl")
}

pub(in crate::render) struct ResolvedGradient {
    pub(super) transform: Affine2,
    pub(super) clip: Option<Rect>,
    pub(super) shape: BoxShape,
    /// That of its entry in Bevy's phase.
    sort_key: f32,
    /// Its place in [`Gradients`].
    index: usize,
    parameters: Vec<[f32; 4]>,
}

/// In the order in which Bevy draws them.
#[derive(Resource, Default)]
pub(in crate::render) struct Gradients(Vec<ResolvedGradient>);

impl Gradients {
    /// A node's gradients have one sort key, and follow each other in the phase as they do here.
    pub(super) fn find(&self, entry: &TransparentUi, previous: Option<&ResolvedGradient>) -> Option<&ResolvedGradient> {
        let sort_key = entry.sort_key.0;
        let index = match previous.filter(|previous| previous.sort_key == sort_key) {
            Some(previous) => previous.index + 1,
            None => self.0.partition_point(|gradient| gradient.sort_key < sort_key),
        };
        self.0.get(index).filter(|gradient| gradient.sort_key == sort_key)
    }
}

type WithGradients =
    (NodeBox, Option<&'static CalculatedClip>, AnyOf<(&'static BackgroundGradient, &'static BorderGradient)>);

pub(in crate::render) fn extract_gradients(
    mut gradients: ResMut<Gradients>,
    nodes: Extract<Query<WithGradients>>,
    tree: Extract<Res<Tree>>,
) {
    gradients.0.clear();
    for (node, clip, (background, border)) in &nodes {
        let in_tree = tree.node(node.stack_index.0);
        let may_be_painted = in_tree.cover != Cover::NONE || !tree.backdrops.is_empty();
        if !in_tree.shown || !may_be_painted || !box_bounds(in_tree).overlaps(tree.room(in_tree.look, node.viewport()))
        {
            continue;
        }
        let ComputedNode { size, border_radius: radius, border: widths, .. } = *node.computed;
        let parts = [
            (background.map(|own| &own.0), NodeType::Rect, stack_z_offsets::GRADIENT),
            (border.map(|own| &own.0), NodeType::Border(shader_flags::BORDER_ALL), stack_z_offsets::BORDER_GRADIENT),
        ];
        for (layers, part, offset) in parts {
            // Bevy draws a single stop as a plain box.
            let layers = layers.into_iter().flatten().filter(|layer| !layer.is_empty() && layer.get_single().is_none());
            gradients.0.extend(layers.map(|layer| ResolvedGradient {
                transform: in_tree.transform,
                clip: clip.map(|clip| clip.clip),
                shape: BoxShape { size, radius, border: widths, part },
                sort_key: node.stack_index.0 as f32 + offset,
                index: 0,
                parameters: parameters(layer, &node),
            }));
        }
    }
    gradients.0.sort_by(|a, b| a.sort_key.total_cmp(&b.sort_key));
    gradients.0.iter_mut().enumerate().for_each(|(index, gradient)| gradient.index = index);
}

impl ItemPainter<'_> {
    pub(super) fn gradient(&mut self, gradient: &ResolvedGradient, quad: Quad, painter: &mut Painter) {
        let shape = gradient.shape.parameters(self.quality.anti_alias);
        let brightest = [self.quality.brightest(); 4];
        let parameters = shape.iter().chain([&brightest]).chain(&gradient.parameters);
        set_parameters(&mut self.materials.gradient, parameters.copied());
        self.triangles.push_quad(quad, Affine2::IDENTITY);
        self.triangles.draw(painter, Paint::new(&self.materials.gradient));
    }
}

#[derive(Clone, Copy)]
struct Stop {
    color: Color,
    /// In pixels or radians. `None` spreads the stop evenly between its neighbours.
    position: Option<f32>,
    hint: f32,
}

/// What `gradient.wgsl` reads after the shape and the brightest channel.
fn parameters(gradient: &Gradient, node: &NodeBoxItem) -> Vec<[f32; 4]> {
    let (scale, size, screen) = (node.scale(), node.computed.size, node.viewport().size());
    let along = |stops: &[ColorStop], length: f32| {
        let position = |stop: &ColorStop| stop.point.resolve(scale, length, screen).ok();
        place(stops.iter().map(|stop| Stop { color: stop.color, position: position(stop), hint: stop.hint }), length)
    };
    let (form, space, origin, axis, stops) = match gradient {
        Gradient::Linear(LinearGradient { color_space, angle, stops }) => {
            let axis = vec2(ops::sin(*angle), -ops::cos(*angle));
            let quarter = ((angle - FRAC_PI_2).rem_euclid(TAU) / FRAC_PI_2) as usize;
            let corner = emberlay::Rect::from_center_size(Vec2::ZERO, size).corners()[quarter % 4];
            (Form::Linear, color_space, corner, axis, along(stops, size.dot(axis.abs())))
        }
        Gradient::Radial(RadialGradient { color_space, position, shape, stops }) => {
            let center = position.resolve(scale, size, screen);
            let radii = shape.resolve(center, scale, size, screen);
            let squeeze = if radii.y == 0.0 { 1.0 } else { radii.x / radii.y };
            (Form::Radial, color_space, center, vec2(1.0, squeeze), along(stops, radii.x))
        }
        Gradient::Conic(ConicGradient { color_space, start, position, stops }) => {
            let angle = |stop: &AngularColorStop| stop.angle.map(|angle| angle.clamp(0.0, TAU));
            let stops = stops.iter().map(|stop| Stop { color: stop.color, position: angle(stop), hint: stop.hint });
            (Form::Conic, color_space, position.resolve(scale, size, screen), vec2(*start, 0.0), place(stops, TAU))
        }
    };
    let mut parameters = vec![[0.0; 4], [origin.x, origin.y, axis.x, axis.y]];
    for (index, &[(start, from), (end, to)]) in stops.array_windows().enumerate() {
        // The last span gives the colour beyond the end, even if it has no length.
        if start != end || index + 2 == stops.len() {
            let (space, [first, last]) = span_colors([from.color, to.color], *space);
            parameters[0] = [form as u8 as f32, space as u8 as f32, parameters[0][2] + 1.0, 0.0];
            parameters.extend([[start, end, from.hint, 0.0], first, last]);
        }
    }
    parameters
}

/// Sorts the stops that have a position among themselves, and gives the others one.
fn place(stops: impl Iterator<Item = Stop>, length: f32) -> Vec<(f32, Stop)> {
    let stops: Vec<_> = stops.collect();
    let mut given: Vec<_> = stops.iter().filter_map(|&stop| Some((stop.position?, stop))).collect();
    given.sort_by(|a, b| a.0.total_cmp(&b.0));
    let first = given.first().map_or(0.0, |(position, _)| position.min(0.0));
    let last = given.last().map_or(length, |(position, _)| position.max(length));
    let mut given = given.into_iter();
    let mut placed: Vec<_> =
        stops.iter().map(|&stop| stop.position.and_then(|_| given.next()).unwrap_or((last, stop))).collect();
    let mut anchor = 0;
    for index in 0..placed.len() {
        if index == 0 && stops[0].position.is_none() {
            placed[0].0 = first;
        } else if stops[index].position.is_some() || index + 1 == placed.len() {
            let (start, end) = (placed[anchor].0, placed[index].0);
            for (step, (position, _)) in placed[anchor..index].iter_mut().enumerate() {
                *position = start.lerp(end, step as f32 / (index - anchor) as f32);
            }
            anchor = index;
        }
    }
    placed
}

/// A span's colours as numbers that mix in a straight line.
fn span_colors(colors: [Color; 2], space: InterpolationColorSpace) -> (Space, [[f32; 4]; 2]) {
    use InterpolationColorSpace as In;

    let colors = colors.map(|color| color.to_linear());
    let (own, [mut from, mut to]) = match space {
        In::Srgba => return (Space::Srgb, colors.map(|color| Srgba::from(color).to_f32_array())),
        In::LinearRgba => return (Space::LinearRgb, colors.map(LinearRgba::to_f32_array)),
        In::Oklaba => return (Space::Oklab, colors.map(|color| Oklaba::from(color).to_f32_array())),
        In::Oklcha | In::OklchaLong => (
            Space::Oklch,
            colors.map(Oklcha::from).map(|color| [color.hue, color.chroma, color.lightness, color.alpha]),
        ),
        In::Hsla | In::HslaLong => (Space::Hsl, colors.map(|color| Hsla::from(color).to_f32_array())),
        In::Hsva | In::HsvaLong => (Space::Hsv, colors.map(|color| Hsva::from(color).to_f32_array())),
    };
    let start = if from[1] < GREY { to[0] } else { from[0] } / 360.0;
    let turn = if to[1] < GREY { 0.0 } else { to[0] / 360.0 - start };
    // Between equal or opposite hues, Bevy goes one way round in HSL and may go the other in the rest.
    let short_in_hsl = (turn + 0.5).rem_euclid(1.0) - 0.5;
    from[0] = start;
    to[0] = start
        + match space {
            In::Hsla => short_in_hsl,
            In::HslaLong => short_in_hsl + if short_in_hsl > 0.0 { -1.0 } else { 1.0 },
            In::OklchaLong | In::HsvaLong if turn.abs() < 0.5 => turn + if turn >= 0.0 { -1.0 } else { 1.0 },
            In::Oklcha | In::Hsva if turn.abs() > 0.5 => turn - turn.signum(),
            _ => turn,
        };
    (own, [from, to])
}
