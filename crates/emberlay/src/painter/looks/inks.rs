//! The overlays of filters: maps become fields, and gradients and bands become stops.

use std::{ops::Range, sync::LazyLock};

use glam::{Affine2, Mat2, Vec2, Vec3};
use smallvec::SmallVec;

use super::actions::{FilterFrame, Operation};
use crate::{
    AssetPath, Color, Image, Rect, Resources, Wrap, builtin,
    list::{Field, FieldShape, Ink, Kernel, Lookup, MIN_DIVISOR, PixelOp, Source, Stop},
    look::{
        Channel, Detail, EdgeShine, Fill, ImageMap, MAX_GAIN, MAX_LENGTH, Map, Mix, Noise, Shine, Transition,
        TransitionStyle, limited, signed,
    },
    painter::Painter,
    particles::Gradient,
};

/// How many of its largest clouds a built-in noise has along each side.
const NOISE_CLOUDS: f32 = 4.0;
/// Where a smooth rise has stops, as shares of it. Straight lines between them stay within 3% of the curve.
const RISE_STOPS: [f32; 4] = [0.0, 0.25, 0.75, 1.0];
/// The distance between the two stops of a step in a gradient.
const STEP_WIDTH: f32 = 1e-4;

/// How many widths of its band a melt or a burn may move the picture by.
const MELT_STRETCH: f32 = 1.5;
const BURN_STRETCH: f32 = 0.35;

/// The colour of a band that has no other, through which the picture still shows.
const GLAZE: Color = Color::new(1.0, 1.0, 1.0, 0.65);

/// From the side that touches the picture to the side that is gone.
static EMBERS: LazyLock<Gradient> = LazyLock::new(|| {
    Gradient::new([(0.0, Color::hex(0xd02800)), (0.45, Color::hex(0xff9a20)), (0.8, Color::hex(0xfff0b0))])
});
static FLAMES: LazyLock<Gradient> = LazyLock::new(|| {
    let colors = [(0.3, 0x180c08), (0.55, 0xc02000), (0.75, 0xff9a20), (0.9, 0xfff0b0)];
    Gradient::new(colors.map(|(at, color)| (at, Color::hex(color))))
});

/// A colour from code, with each channel in range.
pub(super) fn clean(color: Color) -> Color {
    let [r, g, b] = [color.r, color.g, color.b].map(|channel| limited(channel, 0.0, MAX_GAIN));
    Color::new(r, g, b, limited(color.a, 0.0, 1.0))
}

/// The colour that does this share of what another does. What changes nothing is transparent, but for a mask opaque.
fn weakened(color: Color, mix: Mix, amount: f32) -> Color {
    let neutral = f32::from(mix == Mix::Mask);
    color.with_alpha(neutral + (color.a - neutral) * limited(amount, 0.0, 1.0))
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// The smooth rise from 0 to 1 over this length.
fn rise(at: f32, length: f32) -> f32 {
    let share = (at / length.max(MIN_DIVISOR)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn rise_stops(length: f32) -> impl Iterator<Item = f32> {
    RISE_STOPS.into_iter().flat_map(move |share| [share * length, 1.0 - share * length])
}

fn key_times(gradient: &Gradient) -> impl Iterator<Item = f32> {
    let times = gradient.colors.iter().map(|key| key.0).chain(gradient.alphas.iter().map(|key| key.0));
    let sides: &[f32] = if gradient.stepped { &[-STEP_WIDTH, 0.0] } else { &[0.0] };
    times.take(2 * crate::Curve::MAX_KEYS).flat_map(move |time| sides.iter().map(move |side| time + side))
}

/// A map's field, and about how much its value changes from one pixel to the next.
#[derive(Clone, Copy)]
struct MappedField {
    field: Field,
    per_pixel: f32,
}

impl Field {
    fn flat(plane: Vec3) -> Self {
        Self { shape: FieldShape::None, weight: 0.0, plane, wrap: Wrap::Clamp, ends: Vec2::Y }
    }

    fn of_shape(shape: FieldShape) -> Self {
        Self { shape, weight: 1.0, ..Self::flat(Vec3::ZERO) }
    }

    /// The field times a factor, plus an offset.
    fn scaled(self, factor: f32, offset: f32) -> Self {
        Self { weight: self.weight * factor, plane: self.plane * factor + Vec3::Z * offset, ..self }
    }
}

impl FilterFrame {
    /// From shares of the box to the node's units from its centre, in shares of half its diagonal.
    fn centered(&self) -> Affine2 {
        Affine2::from_scale(2.0 * self.size / self.size.length()) * Affine2::from_translation(Vec2::splat(-0.5))
    }

    /// Rises from 0 to 1 in a direction, between two corners.
    fn slope(&self, degrees: f32) -> MappedField {
        let way = Vec2::from_angle(finite(degrees).to_radians());
        let length = way.abs().dot(self.size);
        let slope = way * self.size / length;
        let per_pixel = (length * self.scale.min_element()).recip();
        MappedField { field: Field::flat(slope.extend(0.5 - slope.element_sum() / 2.0)), per_pixel }
    }

    fn conic(&self, degrees: f32) -> Field {
        Field::of_shape(FieldShape::Conic(Affine2::from_angle(-finite(degrees).to_radians()) * self.centered()))
    }
}

impl Painter<'_> {
    pub(super) fn fill_op(&mut self, fill: &Fill, frame: &FilterFrame, resources: &Resources) -> Option<PixelOp> {
        let Fill { color, ref gradient, ref by, tiling, offset, speed, wrap, corners, mix, amount } = *fill;
        let color = clean(color);
        let laid = |own: Color| weakened(clean(own) * color, mix, amount);
        let ink = match (gradient, corners) {
            (None, Some(corners)) => Ink::Corners(corners.map(laid)),
            (None, None) => Ink::Corners([laid(Color::WHITE); 4]),
            (Some(gradient), _) => {
                let wrap = wrap.unwrap_or(if tiling == 1.0 && speed == 0.0 { Wrap::Clamp } else { Wrap::Repeat });
                let moved = finite(offset + speed * self.viewport.time);
                // Both wraps repeat after 2, and small numbers keep their precision.
                let moved = if wrap == Wrap::Clamp { moved } else { moved % 2.0 };
                let field = self.map(by, frame, resources)?.field.scaled(signed(tiling, MAX_LENGTH), -moved);
                let times = key_times(gradient).chain([0.0]);
                let stops = self.push_stops(times, |at| Stop { at, color: laid(gradient.at(at)), keep: 1.0 });
                Ink::Ramp(Field { wrap, ..field }, stops)
            }
        };
        Some(PixelOp::Overlay(ink, mix))
    }

    pub(super) fn detail_op(&mut self, detail: &Detail, frame: &FilterFrame, resources: &Resources) -> Option<PixelOp> {
        let Detail { ref path, color, tiling, offset, scroll, wrap, mix, amount } = *detail;
        let lookup = self.tiled_image(path, Affine2::IDENTITY, [tiling, offset, scroll], wrap, frame, resources)?;
        let color = clean(color);
        let ink = if mix == Mix::Mask {
            let stop = |at: f32| Stop { at, color: weakened(color.with_alpha(color.a * at), mix, amount), keep: 1.0 };
            Ink::Ramp(Field::of_shape(FieldShape::Image(lookup, Channel::Alpha)), self.push_stops([0.0, 1.0], stop))
        } else {
            Ink::Image(lookup, weakened(color, mix, amount))
        };
        Some(PixelOp::Overlay(ink, mix))
    }

    /// There is none between sweeps, unless the band is a mask.
    pub(super) fn shine_op(&mut self, shine: &Shine, frame: &FilterFrame) -> Option<PixelOp> {
        let Shine { color, angle, width, softness, position, duration, pause, delay, mix } = *shine;
        let by_itself = || (self.viewport.time - delay).rem_euclid(duration + pause.max(0.0)) / duration;
        let position =
            Some(limited(position.unwrap_or_else(by_itself), 0.0, 1.0)).filter(|&at| at < 1.0 || mix == Mix::Mask)?;
        let MappedField { field, per_pixel } = frame.slope(angle);
        let band = Band::new(position, limited(width, 0.0, Shine::MAX_WIDTH), softness, per_pixel);
        let color = clean(color);
        let stop = |at: f32| Stop { at, color: color.with_alpha(color.a * band.within(at)), keep: 1.0 };
        let stops = self.push_stops(rise_stops(band.edge), stop);
        Some(PixelOp::Overlay(Ink::Ramp(band.depth_in(field), stops), mix))
    }

    /// Keeps arcs that have a bright head and a long tail.
    pub(super) fn arcs_op(&mut self, shine: &EdgeShine, frame: &FilterFrame) -> Option<PixelOp> {
        /// The share of an arc that is its tail.
        const TAIL: f32 = 0.75;
        let turns = Some(shine.position.unwrap_or(self.viewport.time / shine.duration)).filter(|at| at.is_finite())?;
        let count = shine.count.clamp(1, EdgeShine::MAX_COUNT) as f32;
        let field = Field { wrap: Wrap::Repeat, ..frame.conic(turns.fract() * 360.0 - 90.0).scaled(count, 0.0) };
        let length = limited(shine.length, 0.0, 1.0);
        let keep = |at: f32| rise(at, TAIL * length).min(rise(length - at, (1.0 - TAIL) * length));
        let times = RISE_STOPS.into_iter().flat_map(|share| [share * TAIL, 1.0 - share * (1.0 - TAIL)]);
        let stops = self.push_keeping(times.map(|share| share * length), keep);
        Some(PixelOp::Overlay(Ink::Ramp(field, stops), Mix::Replace))
    }

    /// Keeps what has more than this luminance, with a soft knee.
    pub(super) fn brighter_than(&mut self, threshold: f32) -> PixelOp {
        const KNEE: f32 = 0.1;
        let stops = self.push_keeping([threshold - KNEE, threshold + KNEE], |at| f32::from(at > threshold));
        PixelOp::Overlay(Ink::Ramp(Field::of_shape(FieldShape::Luminance), stops), Mix::Replace)
    }

    /// Keeps this much at the top of an area of the node, and nothing at its bottom.
    pub(super) fn fade_down(&mut self, area: Rect, opacity: f32, frame: &FilterFrame) -> PixelOp {
        let height = finite(area.size().y).max(MIN_DIVISOR);
        let plane = Vec3::new(0.0, frame.size.y, finite(frame.rect.min.y - area.min.y)) / height;
        let stops = self.push_keeping(RISE_STOPS, |at| opacity * (1.0 - at) * (1.0 - at));
        PixelOp::Overlay(Ink::Ramp(Field::flat(plane), stops), Mix::Replace)
    }

    /// Adds a transition's overlay, and gives the operation that comes before it, if its style has one.
    pub(super) fn push_transition_op(
        &mut self,
        transition: &Transition,
        frame: &FilterFrame,
        resources: &Resources,
    ) -> Option<Option<Operation>> {
        use TransitionStyle::{Band as OnlyBand, Burn, Cutoff, Dissolve, Fade, Melt, Shine, Tint};
        let Transition {
            amount,
            style,
            by: _,
            reverse,
            sweep,
            angle,
            width: _,
            softness,
            color,
            ref gradient,
            mix,
            speed,
        } = *transition;
        let played = if speed == 0.0 { amount } else { (amount + speed * self.viewport.time).rem_euclid(1.0) };
        let amount = limited(played, 0.0, 1.0);
        let across = frame.slope(angle);
        let map = transition.map().map_or(Some(across), |by| self.map(by, frame, resources))?;
        let sweep = limited(sweep, 0.0, 1.0);
        let mut field = map.field.scaled(1.0 - sweep, 0.0);
        field.plane += across.field.plane * sweep;
        let field = if reverse { field.scaled(-1.0, 1.0) } else { field };
        let per_pixel = map.per_pixel * (1.0 - sweep) + across.per_pixel * sweep;
        let band = match style {
            Fade => Band { edge: 1.0, ..Band::new(amount, 1.0, 0.0, 0.0) },
            Cutoff => Band { edge: 1.0, ..Band::new(amount, 0.0, 0.0, per_pixel / 2.0) },
            _ => Band::new(amount, transition.band_width(), softness, per_pixel),
        };
        let own_gradient = match style {
            Dissolve if color.is_none() => Some(&*EMBERS),
            Burn if color.is_none() => Some(&*FLAMES),
            _ => None,
        };
        let gradient = gradient.as_ref().or(own_gradient);
        let is_plain =
            matches!(style, Fade | Cutoff | OnlyBand) || (style == Melt && color.is_none() && gradient.is_none());
        let own_color = if gradient.is_none() { GLAZE } else { Color::WHITE };
        let tint = if is_plain { Color::TRANSPARENT } else { color.map_or(own_color, clean) };
        let stop = |at: f32| {
            let [entered, left] = [at, 1.0 - at].map(|depth| rise(depth, band.edge));
            let (alpha, keep) = match style {
                Fade | Cutoff => (0.0, 1.0 - at),
                Dissolve | Melt | Burn => (entered, left),
                Shine => (band.within(at), 1.0),
                Tint => (entered, 1.0),
                OnlyBand => (0.0, band.within(at)),
            };
            let color = gradient.map_or(tint, |gradient| clean(gradient.at(at)) * tint);
            Stop { at, color: color.with_alpha(color.a * alpha), keep }
        };
        let keys = gradient.into_iter().flat_map(key_times).filter(|time| (0.0..1.0).contains(time));
        let stops = self.push_stops(rise_stops(band.edge).chain(keys), stop);
        let field = band.depth_in(field);
        self.list.ops.push(PixelOp::Overlay(Ink::Ramp(field, stops), mix));
        // A slide that is much longer than the band is wide tears the picture into slivers.
        let most = if style == Melt { MELT_STRETCH } else { BURN_STRETCH } * band.width / per_pixel.max(MIN_DIVISOR);
        let slide = frame.vector(Vec2::Y * transition.slide(frame.rect)).clamp_length_max(most);
        Some((slide != Vec2::ZERO).then(|| Operation::Kernel(Kernel::Slide { field, slide }, slide.abs())))
    }

    fn push_stops(&mut self, times: impl IntoIterator<Item = f32>, stop: impl Fn(f32) -> Stop) -> Range<u32> {
        let mut times: SmallVec<[f32; 32]> = times.into_iter().filter(|time| time.is_finite()).collect();
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        let first = self.list.stops.len() as u32;
        self.list.stops.extend(times.into_iter().map(stop));
        first..self.list.stops.len() as u32
    }

    /// Stops that lay no colour.
    fn push_keeping(&mut self, times: impl IntoIterator<Item = f32>, keep: impl Fn(f32) -> f32) -> Range<u32> {
        self.push_stops(times, |at| Stop { at, color: Color::TRANSPARENT, keep: keep(at) })
    }

    fn map(&mut self, map: &Map, frame: &FilterFrame, resources: &Resources) -> Option<MappedField> {
        /// About how much luminance changes across an edge in a picture.
        const LUMINANCE_PER_PIXEL: f32 = 0.02;
        let per_side = (frame.size * frame.scale).min_element().recip();
        let of = |field, per_pixel| Some(MappedField { field, per_pixel });
        match *map {
            Map::Angle(degrees) => Some(frame.slope(degrees)),
            Map::Radial => of(Field::of_shape(FieldShape::Radial(frame.centered())), per_side),
            Map::Conic(degrees) => of(frame.conic(degrees), per_side / 2.0),
            Map::Luminance => of(Field::of_shape(FieldShape::Luminance), LUMINANCE_PER_PIXEL),
            Map::Noise(Noise { size, offset, scroll }) => {
                let lookup = self.noise("builtin:map-clouds", size, offset + scroll * self.viewport.time, frame)?;
                let cloud = (size * frame.scale).min_element().max(1.0);
                of(Field::of_shape(FieldShape::Image(lookup, Channel::Red)), cloud.recip())
            }
            Map::Image(ImageMap { ref path, channel, tiling, offset, scroll, wrap, rotation, keep_aspect }) => {
                let aspect = if keep_aspect { frame.size / frame.size.max_element() } else { Vec2::ONE };
                let turn = Vec2::from_angle(finite(rotation).to_radians());
                // The turned image is enlarged, so that it still covers the corners.
                let matrix =
                    Mat2::from_angle(-turn.to_angle()) * Mat2::from_diagonal(aspect / turn.abs().element_sum());
                let placing = Affine2::from_mat2_translation(matrix, 0.5 - matrix * Vec2::splat(0.5));
                let lookup = self.tiled_image(path, placing, [tiling, offset, scroll], wrap, frame, resources)?;
                let per_pixel = 2.0 * tiling.abs().max_element() * per_side;
                of(Field::of_shape(FieldShape::Image(lookup, channel)), per_pixel)
            }
        }
    }

    /// A built-in image's clouds at this size, moved by this much. Both are in the node's units.
    pub(super) fn noise(&mut self, name: &str, size: Vec2, offset: Vec2, frame: &FilterFrame) -> Option<Lookup> {
        let tile = size.map(|side| limited(side, 1.0, MAX_LENGTH)) * NOISE_CLOUDS;
        let placing = Affine2::from_scale_angle_translation(frame.size / tile, 0.0, (-offset / tile).fract());
        self.lookup(builtin::image(name)?.with_wrap(Wrap::Repeat), placing, frame)
    }

    fn tiled_image(
        &mut self,
        path: &AssetPath,
        placing: Affine2,
        [tiling, offset, scroll]: [Vec2; 3],
        wrap: Option<Wrap>,
        frame: &FilterFrame,
        resources: &Resources,
    ) -> Option<Lookup> {
        let moves = tiling != Vec2::ONE || offset != Vec2::ZERO || scroll != Vec2::ZERO;
        let wrap = wrap.unwrap_or(if moves { Wrap::Repeat } else { Wrap::Clamp });
        let image = resources.image(path).ok()?.with_wrap(wrap);
        let moved = offset + scroll * self.viewport.time;
        // Whole periods are taken off, since small numbers keep their precision.
        let moved = match wrap {
            Wrap::Clamp => moved,
            Wrap::Repeat => moved.fract(),
            Wrap::Mirror => moved % 2.0,
        };
        self.lookup(image, Affine2::from_scale_angle_translation(tiling, 0.0, moved) * placing, frame)
    }

    fn lookup(&mut self, image: Image, uv_from_share: Affine2, frame: &FilterFrame) -> Option<Lookup> {
        let texture = image.texture().clone().cut_out();
        if !matches!(texture.source, Source::Mips(_)) || !uv_from_share.is_finite() {
            return None;
        }
        let levels = texture.levels_for(uv_from_share.matrix2 * frame.share_from_pixel.matrix2);
        Some(Lookup { texture: self.push_texture(texture), levels, uv_from_share })
    }
}

/// A range of a map's values that moves from below 0 to above 1.
#[derive(Clone, Copy)]
struct Band {
    /// The value at the side that comes first.
    front: f32,
    width: f32,
    /// The share of the width over which each side fades.
    edge: f32,
}

impl Band {
    /// Its sides fade over a pixel at least, which makes them smooth.
    fn new(position: f32, width: f32, softness: f32, per_pixel: f32) -> Self {
        let per_pixel = limited(per_pixel, STEP_WIDTH, 0.25);
        let width = width.max(2.0 * per_pixel);
        let edge = (limited(softness, 0.0, 1.0) / 2.0).max(per_pixel / width);
        Self { front: position * (1.0 + width), width, edge }
    }

    /// A field that is 0 at the band's front and 1 at its back. What sticks out of the box goes with its first or last part.
    fn depth_in(self, field: Field) -> Field {
        Field { ends: (self.front - Vec2::Y) / self.width, ..field }
    }

    /// How much of a point at this depth is in the band.
    fn within(self, depth: f32) -> f32 {
        rise(depth.min(1.0 - depth), self.edge)
    }
}
