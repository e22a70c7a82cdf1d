//! Clips and masks. `wgsl/coverage.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use emberlay::{
    Corners, Rect, Sides, Threshold,
    list::{Combine, DrawCommand, Finish, Link, LinkImage, LinkShape},
};
use glam::{Vec2, Vec2Swizzles, Vec4};

use super::{Encoder, corners, flag, views::Reader};
use crate::data::Address;

const ELLIPSE: u32 = 1 << 25;
const IMAGE: u32 = 1 << 26;
const SUBTRACTS: u32 = 1 << 27;
const FINISHES: u32 = 1 << 28;
const INVERTS: u32 = 1 << 29;
const ROUNDED: u32 = 1 << 30;
const SOFT: u32 = 1 << 31;
const SLICED: u32 = 1 << 30;
const BY_DISTANCE: u32 = 1 << 31;

/// A draw's clips and masks, as its record names them.
pub(super) struct Chain {
    pub address: Address,
    pub length: u32,
    pub clip: Rect,
    /// Whether fades lie before it.
    pub fades: bool,
}

/// An upright soft clip. Its ramps are linear in the position, so the rasteriser interpolates them, and its edges join the
/// draw's rectangle. That costs a pixel no reads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Fade {
    /// For the left, top, right and bottom ramps.
    slope: [f32; 4],
    bias: [f32; 4],
}

impl Fade {
    const NONE: Self = Self { slope: [0.0; 4], bias: [1.0; 4] };

    /// The fade and the box in target space, for a link that is a mask by itself.
    pub fn of(link: &Link) -> Option<(Self, Rect)> {
        let LinkShape::Box { radius: Corners::ZERO, softness, .. } = link.shape else { return None };
        let [scale_x, 0.0, 0.0, scale_y, x, y] = link.local_from_target.to_cols_array() else { return None };
        if (link.threshold, link.combine, link.finish) != (Threshold::NONE, Combine::Add, Finish::Keep) {
            return None;
        }
        let width = Vec4::new(softness.left, softness.top, softness.right, softness.bottom);
        let per_width =
            |values: Vec4, hard: f32| Vec4::select(width.cmpgt(Vec4::splat(1e-6)), values / width, Vec4::splat(hard));
        let slope = per_width(Vec4::new(scale_x, scale_y, -scale_x, -scale_y), 0.0);
        let bias = per_width(link.half_size.xyxy() + Vec4::new(x, y, -x, -y), 1.0);
        let rect = Rect::new(-link.half_size, link.half_size).transform(link.local_from_target.inverse());
        Some((Self { slope: slope.into(), bias: bias.into() }, rect))
    }
}

impl Encoder<'_> {
    pub(super) fn chain(&mut self, draw: &DrawCommand) -> Chain {
        let (mut fades, mut faded, mut clip) = ([Fade::NONE; 3], 0, draw.clip);
        let mut starts_mask = true;
        self.words.clear();
        for index in self.list.chain(draw).iter().map(|&index| index as usize) {
            let link = &self.list.links()[index];
            if starts_mask
                && faded < fades.len()
                && let Some((fade, rect)) = Fade::of(link)
            {
                (fades[faded], clip) = (fade, clip.intersect(rect));
                faded += 1;
                continue;
            }
            let entry = self.known.links[index].unwrap_or_else(|| self.link(link));
            self.known.links[index] = Some(entry);
            self.words.push(entry);
            starts_mask = link.finish != Finish::Continue;
        }
        if faded > 0 {
            self.data.push(&fades);
        }
        Chain { address: self.data.push(self.words), length: self.words.len() as u32, clip, fades: faded > 0 }
    }

    /// Writes a link, and returns its entry in a chain.
    fn link(&mut self, link: &Link) -> u32 {
        let joining = flag(link.combine == Combine::Subtract, SUBTRACTS)
            | flag(link.finish != Finish::Continue, FINISHES)
            | flag(link.finish == Finish::Invert, INVERTS);
        joining
            | match &link.shape {
                LinkShape::Box { radius, softness, .. } => {
                    let address = self.link_header(link);
                    self.data
                        .push(&[radius.to_array(), [softness.left, softness.top, softness.right, softness.bottom]]);
                    address | flag(*radius != Corners::ZERO, ROUNDED) | flag(*softness != Sides::ZERO, SOFT)
                }
                LinkShape::Ellipse { softness, .. } => {
                    let address = self.link_header(link);
                    self.data.push(&[*softness]);
                    address | ELLIPSE
                }
                LinkShape::Image(image) => self.image_link(link, image),
                _ => self.link_header(link),
            }
    }

    fn link_header(&mut self, link: &Link) -> Address {
        let [a, b, c, d, x, y] = link.local_from_target.to_cols_array();
        let [across, down] = [Vec2::X, Vec2::Y].map(|normal| link.pixel_width(normal).recip());
        let (half_size, threshold) = (link.half_size, link.threshold);
        self.data.push(&[
            [a, b, c, d],
            [x, y, half_size.x, half_size.y],
            [threshold.scale, threshold.bias, across, down],
        ])
    }

    fn image_link(&mut self, link: &Link, image: &LinkImage) -> u32 {
        let texture = &self.list.textures()[image.texture as usize];
        let view = self.view(texture, Reader::Shared);
        let levels = [0, 1].map(|offset| view.level(texture, image.levels.level + offset));
        let address = self.link_header(link);
        let [a, b, c, d, x, y] = image.uv_transform.to_cols_array().map(f32::to_bits);
        self.data.push(&[[a, b, c, d], [x, y, image.levels.next.to_bits(), view.flags], levels[0], levels[1]]);
        if let Some(slices) = image.slices {
            self.data.push(&[corners(slices.in_box), corners(slices.in_image)]);
        }
        address | IMAGE | flag(image.slices.is_some(), SLICED) | flag(image.radial, BY_DISTANCE)
    }
}
