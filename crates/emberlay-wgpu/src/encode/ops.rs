//! The filters that read one pixel, in the forms that `wgsl/ops.wgsl` reads.

use emberlay::{
    Color, ColorSpace,
    list::{Field, FieldShape, Ink, LinkImage, Lookup, PixelOp, PixelOps, Recolor},
    look::{Channel, Mix},
};
use glam::{Affine2, Vec2, Vec4};

use super::{Encoder, views::wrap_flag};
use crate::layout::{Address, NONE, filters as layout};

pub(super) fn mixing(mix: Mix) -> u32 {
    match mix {
        Mix::Replace => layout::MIX_REPLACE,
        Mix::Multiply => layout::MIX_MULTIPLY,
        Mix::Add => layout::MIX_ADD,
        Mix::Subtract => layout::MIX_SUBTRACT,
        Mix::Brighten => layout::MIX_BRIGHTEN,
        Mix::Colorize => layout::MIX_COLORIZE,
        Mix::Mask => layout::MIX_MASK,
    }
}

fn straight(color: Color) -> Vec4 {
    color.to_array().into()
}

impl Encoder<'_> {
    pub(super) fn ops(&mut self, ops: &PixelOps) -> Address {
        let list = self.list;
        let mut stored = std::mem::take(&mut self.written.ops);
        stored.clear();
        stored.extend(list.ops(ops).iter().map(|op| self.op(op)));
        let Affine2 { matrix2: share_from_pixel, translation } = ops.share_from_pixel;
        let run = layout::Ops {
            share_from_pixel,
            translation,
            first: self.frame.data.push(&stored),
            count: stored.len() as u32,
        };
        self.written.ops = stored;
        self.frame.data.push(&[run])
    }

    fn op(&mut self, op: &PixelOp) -> layout::Op {
        let plain = |kind, data| layout::Op { kind, data, ..Default::default() };
        match *op {
            PixelOp::Matrix { matrix, offset } => {
                let [red, green, blue] = [0, 1, 2].map(|column| matrix.col(column).extend(0.0));
                let data = self.frame.data.push(&[layout::ColorMatrix { red, green, blue }]);
                layout::Op { number: offset, ..plain(layout::OP_MATRIX, data) }
            }
            PixelOp::Posterize(steps) => layout::Op { number: steps, ..plain(layout::OP_POSTERIZE, NONE) },
            PixelOp::Scale(factors) => plain(layout::OP_SCALE, self.frame.data.push(&[factors])),
            PixelOp::Recolor(Recolor { color, key, grey }) => {
                let data = self.frame.data.push(&[color.extend(0.0), grey.extend(0.0)]);
                layout::Op { number: key, ..plain(layout::OP_RECOLOR, data) }
            }
            PixelOp::Silhouette { color, scale, bias } => {
                let color = ColorSpace::Gamma.premultiply(color);
                let silhouette = layout::Silhouette { color, scale, bias, ..Default::default() };
                plain(layout::OP_SILHOUETTE, self.frame.data.push(&[silhouette]))
            }
            PixelOp::Overlay(ref ink, mix) => layout::Op { mixing: mixing(mix), ..self.ink(ink) },
        }
    }

    fn ink(&mut self, ink: &Ink) -> layout::Op {
        let (kind, data) = match ink {
            Ink::Ramp(field, stops) => {
                let field = self.field(field);
                let first = self.frame.data.push::<layout::Stop>(&[]);
                for stop in self.list.stops(stops) {
                    let color = straight(stop.color);
                    self.frame.data.push(&[layout::Stop { color, at: stop.at, keep: stop.keep, ..Default::default() }]);
                }
                let ramp = layout::Ramp { field, stops: first, stop_count: stops.len() as u32 };
                (layout::OP_RAMP, self.frame.data.push(&[ramp]))
            }
            Ink::Image(lookup, color) => {
                let ink =
                    layout::ImageInk { color: straight(*color), lookup: self.lookup(lookup), ..Default::default() };
                (layout::OP_IMAGE, self.frame.data.push(&[ink]))
            }
            Ink::Corners(colors) => (layout::OP_CORNERS, self.frame.data.push(&colors.map(straight))),
        };
        layout::Op { kind, data, ..Default::default() }
    }

    pub(super) fn field(&mut self, field: &Field) -> Address {
        let Field { shape, weight, plane, wrap, ends } = *field;
        let (shape, placing, lookup) = match shape {
            FieldShape::None => (layout::FIELD_FLAT, Affine2::IDENTITY, NONE),
            FieldShape::Radial(placing) => (layout::FIELD_RADIAL, placing, NONE),
            FieldShape::Conic(placing) => (layout::FIELD_CONIC, placing, NONE),
            FieldShape::Luminance => (layout::FIELD_LUMINANCE, Affine2::IDENTITY, NONE),
            FieldShape::Image(ref lookup, Channel::Red) => (layout::FIELD_RED, Affine2::IDENTITY, self.lookup(lookup)),
            FieldShape::Image(ref lookup, Channel::Alpha) => {
                (layout::FIELD_ALPHA, Affine2::IDENTITY, self.lookup(lookup))
            }
        };
        self.frame.data.push(&[layout::Field {
            plane,
            weight,
            placing: placing.matrix2,
            translation: placing.translation,
            shape,
            wrap: wrap_flag(wrap),
            ends,
            lookup,
            padding: 0,
        }])
    }

    /// An image over a box is stored as a mask's is.
    pub(super) fn lookup(&mut self, lookup: &Lookup) -> Address {
        let Lookup { texture, levels, uv_from_share } = *lookup;
        let image = LinkImage { texture, levels, slices: None, uv_transform: uv_from_share, radial: false };
        let stored = self.image_link(&image, Vec2::splat(0.5));
        self.frame.data.push(&[stored])
    }
}
