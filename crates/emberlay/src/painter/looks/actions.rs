//! Turns filters into actions, whose lengths are in a layer's pixels and whose numbers are all in range.

use std::ops::Range;

use glam::{Affine2, Mat3, Vec2, Vec3, Vec4};

use super::inks::clean;
use crate::{
    Color, CustomShading, Rect, Resources, Wrap,
    list::{Join, Kernel, LUMA, PixelOp},
    look::{
        Bloom, Custom, EdgeShine, Edges, Filter, Glow, Haze, MAX_GAIN, MAX_LENGTH, MAX_WIDTH, Mix, Outline, Reflection,
        Shadow, effective, limited, signed,
    },
    painter::{Painter, snapping::axis_aligned},
};

// The numbers of these matrices are those of CSS Filter Effects 1, by columns.
const GRAY: Mat3 = Mat3::from_cols(Vec3::splat(LUMA.x), Vec3::splat(LUMA.y), Vec3::splat(LUMA.z));
const SEPIA: Mat3 = Mat3::from_cols_array(&[0.393, 0.349, 0.272, 0.769, 0.686, 0.534, 0.189, 0.168, 0.131]);
const HUE_SINE: Mat3 = Mat3::from_cols_array(&[-0.213, 0.143, -0.787, -0.715, 0.140, 0.715, 0.928, -0.283, 0.072]);

/// A length at its limit grows with the node up to this scale, and no further.
const MAX_SCALE: f32 = 4.0;

/// One change to a picture: the operation's result is changed by `ops`, and then joined with the picture as it was.
#[derive(Clone, Debug)]
pub(super) struct Action {
    /// Change what the operation reads.
    pub ops_before: Range<u32>,
    /// Without one, only `ops` act.
    pub operation: Option<Operation>,
    pub ops: Range<u32>,
    pub join: Option<Join>,
    /// Whether `ops` change by themselves, so that the operation's own result is worth keeping.
    pub has_moving_ops: bool,
}

/// What reads a pixel's neighbours.
#[derive(Clone, Debug)]
pub(super) enum Operation {
    Blur {
        deviation: Vec2,
        offset: Vec2,
    },
    Spread {
        radius: Vec2,
        inward: bool,
    },
    /// A part of the picture, moved and scaled.
    Mirror {
        part: Rect,
        transform: Affine2,
    },
    /// A kernel that reads this far.
    Kernel(Kernel, Vec2),
}

/// A node's box in a layer.
pub(super) struct FilterFrame {
    /// In the node's units.
    pub rect: Rect,
    /// The box's size, and never 0.
    pub size: Vec2,
    pub pixel_from_node: Affine2,
    pub share_from_pixel: Affine2,
    /// How many pixels a length of 1 in any direction reaches, across and down.
    pub scale: Vec2,
}

impl FilterFrame {
    pub fn new(rect: Rect, pixel_from_node: Affine2) -> Self {
        let size = rect.size().max(Vec2::ONE);
        let rows = pixel_from_node.matrix2.transpose();
        Self {
            rect,
            size,
            pixel_from_node,
            share_from_pixel: (pixel_from_node * Affine2::from_scale_angle_translation(size, 0.0, rect.min)).inverse(),
            scale: Vec2::new(rows.x_axis.length(), rows.y_axis.length()),
        }
    }

    /// A length of the node's in pixels, across and down. However large the scale, it stays within reason.
    fn length(&self, length: f32, most: f32) -> Vec2 {
        (self.scale * limited(length, 0.0, most)).min(Vec2::splat(MAX_SCALE * most))
    }

    pub fn vector(&self, vector: Vec2) -> Vec2 {
        let scaled = self.pixel_from_node.matrix2 * vector.map(|side| signed(side, MAX_LENGTH));
        scaled.map(|side| signed(side, MAX_SCALE * MAX_LENGTH))
    }

    fn blur(&self, deviation: f32, offset: Vec2) -> Operation {
        Operation::Blur { deviation: self.length(deviation, MAX_LENGTH), offset: self.vector(offset) }
    }
}

pub(super) fn reads_neighbours(filter: &Filter, node: Rect) -> bool {
    matches!(filter, Filter::Shadow(_) | Filter::Glow(_) | Filter::Bloom(_) | Filter::Edges(_) | Filter::Custom(_))
        || filter.reach(node) != Vec2::ZERO
}

/// What an action needs besides the operations that its filter has just added.
#[derive(Default)]
struct Plan {
    operation: Option<Operation>,
    join: Option<Join>,
    /// How many of the operations come before the operation.
    ops_before: u32,
}

impl Plan {
    fn of(operation: Operation) -> Self {
        Self { operation: Some(operation), ..Self::default() }
    }

    fn joined(operation: Operation, join: Join) -> Self {
        Self { join: Some(join), ..Self::of(operation) }
    }
}

impl Painter<'_> {
    /// Adds the actions of a list of filters, and gives their range. A filter whose image or shader is missing has none.
    pub(super) fn compile_filters(
        &mut self,
        filters: &[Filter],
        frame: &FilterFrame,
        resources: &Resources,
    ) -> Range<usize> {
        let first = self.list.scratch.looks.actions.len();
        for filter in effective(filters) {
            let first_op = self.list.ops.len() as u32;
            let Some(Plan { operation, join, ops_before }) = self.compile_filter(filter, frame, resources) else {
                self.list.ops.truncate(first_op as usize);
                continue;
            };
            self.list.scratch.looks.actions.push(Action {
                ops_before: first_op..first_op + ops_before,
                operation,
                ops: first_op + ops_before..self.list.ops.len() as u32,
                join,
                has_moving_ops: matches!(filter, Filter::EdgeShine(_)),
            });
        }
        first..self.list.scratch.looks.actions.len()
    }

    fn compile_filter(&mut self, filter: &Filter, frame: &FilterFrame, resources: &Resources) -> Option<Plan> {
        let share = |amount: f32| limited(amount, 0.0, 1.0);
        let gain = |factor: f32| limited(factor, 0.0, MAX_GAIN);
        let towards = |matrix: Mat3, amount: f32| Mat3::IDENTITY + (matrix - Mat3::IDENTITY) * amount;
        let matrix = |matrix: Mat3| PixelOp::Matrix { matrix, offset: 0.0 };
        let line = |slope: f32, offset: f32| PixelOp::Matrix { matrix: Mat3::IDENTITY * slope, offset };
        let op = match *filter {
            Filter::Grayscale(amount) => matrix(towards(GRAY, share(amount))),
            Filter::Saturate(factor) => matrix(towards(GRAY, 1.0 - gain(factor))),
            Filter::Sepia(amount) => matrix(towards(SEPIA, share(amount))),
            Filter::HueRotate(angle) => {
                let (sin, cos) = angle.to_radians().sin_cos();
                matrix(towards(GRAY, 1.0 - cos) + HUE_SINE * sin)
            }
            Filter::Invert(amount) => line(1.0 - 2.0 * share(amount), share(amount)),
            Filter::Brightness(factor) => line(gain(factor), 0.0),
            Filter::Contrast(factor) => line(gain(factor), (1.0 - gain(factor)) / 2.0),
            Filter::Posterize(levels) => PixelOp::Posterize(levels.max(2.0).round() - 1.0),
            Filter::Light(amount) => PixelOp::Scale(Vec3::ONE.extend(1.0 - share(amount))),
            Filter::Fill(ref fill) => self.fill_op(fill, frame, resources)?,
            Filter::Detail(ref detail) => self.detail_op(detail, frame, resources)?,
            Filter::Shine(ref shine) => self.shine_op(shine, frame)?,
            Filter::Transition(ref transition) => {
                let slide = self.push_transition_op(transition, frame, resources)?;
                return Some(Plan { operation: slide, ..Plan::default() });
            }
            Filter::Blur(deviation) => return Some(Plan::of(frame.blur(deviation, Vec2::ZERO))),
            Filter::Shadow(Shadow { offset, blur, color, inside }) => {
                return Some(self.halo(frame.blur(blur, offset), color, 1.0, inside, Mix::Replace));
            }
            Filter::Outline(Outline { width, color, inside, mix }) => {
                let spread = Operation::Spread { radius: frame.length(width, MAX_WIDTH), inward: inside };
                return Some(self.halo(spread, color, 1.0, inside, mix));
            }
            Filter::Glow(ref glow) => return Some(self.glow(glow, frame)),
            Filter::Bloom(ref bloom) => return Some(self.bloom(bloom, frame)),
            Filter::EdgeShine(ref shine) => return self.edge_shine(shine, frame),
            Filter::Reflection(ref reflection) => return self.reflection(reflection, frame),
            Filter::Pixelate(size) => {
                let size = frame.length(size, MAX_LENGTH).max(Vec2::ONE);
                let origin = frame.pixel_from_node.transform_point2(frame.rect.min);
                return Some(Plan::of(Operation::Kernel(Kernel::Pixelate { origin, size }, size)));
            }
            Filter::RgbShift(distance) => {
                let offset = frame.vector(Vec2::X * signed(distance, MAX_LENGTH));
                return Some(Plan::of(Operation::Kernel(Kernel::Split(offset), offset.abs())));
            }
            Filter::Edges(Edges { width, by_alpha }) => {
                let kernel = Kernel::Edges { width: frame.length(width, MAX_WIDTH), by_alpha };
                return Some(Plan::of(Operation::Kernel(kernel, Vec2::ZERO)));
            }
            Filter::Haze(ref haze) => return self.haze(haze, frame),
            Filter::Custom(ref custom) => return self.custom_filter(custom, frame, resources),
        };
        self.list.ops.push(op);
        Some(Plan::default())
    }

    /// Colours the alpha of an operation's result. What is `inside` is laid on the picture where that alpha is missing.
    fn halo(&mut self, operation: Operation, color: Color, strength: f32, inside: bool, mix: Mix) -> Plan {
        let (scale, bias) = if inside { (-strength, strength) } else { (strength, 0.0) };
        self.list.ops.push(PixelOp::Silhouette { color: clean(color), scale, bias });
        Plan::joined(operation, if inside { Join::Onto(mix) } else { Join::Under })
    }

    fn glow(&mut self, glow: &Glow, frame: &FilterFrame) -> Plan {
        let Glow { blur, color, strength, inside, additive } = *glow;
        let mix = if additive { Mix::Add } else { Mix::Replace };
        let plan = self.halo(frame.blur(blur, Vec2::ZERO), color, limited(strength, 0.0, MAX_GAIN), inside, mix);
        self.list.ops.extend((additive && !inside).then_some(PixelOp::Scale(Vec3::ONE.extend(0.0))));
        plan
    }

    fn bloom(&mut self, bloom: &Bloom, frame: &FilterFrame) -> Plan {
        let Bloom { blur, strength, threshold } = *bloom;
        let bright = (threshold > 0.0).then(|| self.brighter_than(threshold.min(1.0)));
        let ops_before = u32::from(bright.is_some());
        self.list.ops.extend(bright);
        self.list.ops.push(PixelOp::Scale(Vec4::from((Vec3::splat(limited(strength, 0.0, MAX_GAIN)), 0.0))));
        Plan { ops_before, ..Plan::joined(frame.blur(blur, Vec2::ZERO), Join::Over) }
    }

    fn edge_shine(&mut self, shine: &EdgeShine, frame: &FilterFrame) -> Option<Plan> {
        let spread = Operation::Spread { radius: frame.length(shine.width, MAX_WIDTH), inward: true };
        let plan = self.halo(spread, shine.color, 1.0, true, shine.mix);
        let arcs = self.arcs_op(shine, frame)?;
        self.list.ops.push(arcs);
        Some(plan)
    }

    /// There is none behind a turned node, since a step's input only scales and moves.
    fn reflection(&mut self, reflection: &Reflection, frame: &FilterFrame) -> Option<Plan> {
        let FilterFrame { rect, pixel_from_node, .. } = *frame;
        let fade = self.fade_down(reflection.area(rect, rect), limited(reflection.opacity, 0.0, 1.0), frame);
        self.list.ops.push(fade);
        // What sticks out at the sides is mirrored too.
        let wide = rect.expand(Vec2::X * MAX_LENGTH);
        let part = reflection.source(rect, wide).transform(pixel_from_node);
        let transform = pixel_from_node * reflection.mirror(rect) * pixel_from_node.inverse();
        let transform = axis_aligned(transform).filter(|transform| transform.matrix2.x_axis.y == 0.0)?;
        Some(Plan::joined(Operation::Mirror { part, transform }, Join::Under))
    }

    fn haze(&mut self, haze: &Haze, frame: &FilterFrame) -> Option<Plan> {
        let Haze { amount, size, speed } = *haze;
        let noise = self.noise("builtin:noise", Vec2::splat(size), Vec2::NEG_Y * speed * self.viewport.time, frame)?;
        let amount = frame.length(amount, MAX_LENGTH);
        Some(Plan::of(Operation::Kernel(Kernel::Haze { noise, amount }, amount)))
    }

    fn custom_filter(&mut self, custom: &Custom, frame: &FilterFrame, resources: &Resources) -> Option<Plan> {
        let Custom { ref path, reach, ref parameters, ref textures, animated } = *custom;
        let images = textures.iter().map(|path| Some(resources.image(path).ok()?.with_wrap(Wrap::Repeat)));
        let shading = CustomShading {
            shader: resources.shader(path).ok()?,
            parameters: parameters.clone(),
            images: images.collect::<Option<_>>()?,
        };
        let shader = self.shader(&shading, &[], if animated { self.viewport.time } else { 0.0 });
        let kernel = Kernel::Custom { shader, size: frame.size };
        Some(Plan::of(Operation::Kernel(kernel, frame.length(reach, MAX_LENGTH))))
    }
}
