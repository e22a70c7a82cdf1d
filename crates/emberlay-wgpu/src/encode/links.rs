//! Clips and masks. `wgsl/coverage.wgsl` reads them.

use emberlay::{
    Corners, Rect, Sides, Threshold,
    list::{Combine, DrawCommand, Finish, Link, LinkImage, LinkShape, MIN_DIVISOR},
};
use glam::{Vec2, Vec2Swizzles, Vec4};

use super::{Encoder, edges, flag, views::Reader};
use crate::layout::{self, Address, BoxLink, EllipseLink, FADES_PER_DRAW, Fade, ImageLink, LinkHeader, NineSlice};

/// A draw's clips and masks, as its record names them.
pub(super) struct Chain {
    pub address: Address,
    pub length: u32,
    pub clip: Rect,
    /// Whether fades lie before the address.
    pub has_fades: bool,
}

/// A fade that leaves everything whole.
const NO_FADE: Fade = Fade { slope: Vec4::ZERO, bias: Vec4::ONE };

/// For a link that is an upright box and a mask by itself: its ramps, and its box in target space, which joins the
/// draw's rectangle.
pub(super) fn as_fade(link: &Link) -> Option<(Fade, Rect)> {
    let Link { local_from_target, half_size, ref shape, threshold, combine, finish } = *link;
    let LinkShape::Box { radius: Corners::ZERO, softness } = *shape else { return None };
    let [scale_x, 0.0, 0.0, scale_y, x, y] = local_from_target.to_cols_array() else { return None };
    if threshold != Threshold::NONE || combine != Combine::Add || finish != Finish::Keep {
        return None;
    }
    let width = sides(softness);
    let per_width =
        |values: Vec4, hard: Vec4| Vec4::select(width.cmpgt(Vec4::splat(MIN_DIVISOR)), values / width, hard);
    let slope = per_width(Vec4::new(scale_x, scale_y, -scale_x, -scale_y), NO_FADE.slope);
    let bias = per_width(half_size.xyxy() + Vec4::new(x, y, -x, -y), NO_FADE.bias);
    Some((Fade { slope, bias }, Rect::new(-half_size, half_size).transform(local_from_target.inverse())))
}

fn sides(sides: Sides) -> Vec4 {
    Vec4::new(sides.left, sides.top, sides.right, sides.bottom)
}

impl Encoder<'_> {
    pub(super) fn chain(&mut self, draw: &DrawCommand) -> Chain {
        let mut fades = [NO_FADE; FADES_PER_DRAW as usize];
        let mut fade_count = 0;
        let mut clip = draw.clip;
        let mut starts_mask = true;
        self.words.clear();
        for index in self.list.chain(draw).iter().map(|&index| index as usize) {
            let link = &self.list.links()[index];
            if starts_mask
                && fade_count < fades.len()
                && let Some((fade, rect)) = as_fade(link)
            {
                fades[fade_count] = fade;
                fade_count += 1;
                clip = clip.intersect(rect);
                continue;
            }
            let entry = self.written.links[index].unwrap_or_else(|| self.link(link));
            self.written.links[index] = Some(entry);
            self.words.push(entry);
            starts_mask = link.finish != Finish::Continue;
        }
        let has_fades = fade_count > 0;
        if has_fades {
            self.data.push(&fades);
        }
        Chain { address: self.data.push(self.words), length: self.words.len() as u32, clip, has_fades }
    }

    /// Writes a link, and returns its entry in a chain.
    fn link(&mut self, link: &Link) -> u32 {
        let Link { local_from_target, half_size, ref shape, threshold, combine, finish } = *link;
        let header = LinkHeader {
            local_from_target: local_from_target.matrix2,
            translation: local_from_target.translation,
            half_size,
            threshold_scale: threshold.scale,
            threshold_bias: threshold.bias,
            pixels_per_unit: Vec2::AXES.map(|normal| link.pixel_width(normal).recip()).into(),
        };
        let address_and_kind = match *shape {
            LinkShape::Box { radius, softness } => {
                self.push_link(header, BoxLink { radii: radius.to_array().into(), softness: sides(softness) })
                    | layout::LINK_BOX
                    | flag(radius != Corners::ZERO, layout::BOX_ROUNDED)
                    | flag(softness != Sides::ZERO, layout::BOX_SOFT)
            }
            LinkShape::Ellipse { softness } => self.push_link(header, EllipseLink { softness }) | layout::LINK_ELLIPSE,
            LinkShape::Image(ref image) => self.image_link(header, image),
        };
        let combine = match combine {
            Combine::Add => 0,
            Combine::Subtract => layout::SUBTRACTS,
        };
        let finish = match finish {
            Finish::Continue => 0,
            Finish::Keep => layout::FINISHES,
            Finish::Invert => layout::FINISHES | layout::INVERTS,
        };
        address_and_kind | combine | finish
    }

    fn push_link(&mut self, header: LinkHeader, shape: impl bytemuck::Pod) -> Address {
        let address = self.data.push(&[header]);
        self.data.push(&[shape]);
        address
    }

    fn image_link(&mut self, header: LinkHeader, image: &LinkImage) -> u32 {
        let LinkImage { texture, levels, slices, uv_transform, radial } = *image;
        let texture = &self.list.textures()[texture as usize];
        let view = self.view(texture, Reader::Shared);
        let stored = ImageLink {
            uv_transform: uv_transform.matrix2,
            uv_translation: uv_transform.translation,
            smaller_share: levels.next,
            view_flags: view.flags,
            larger: bytemuck::cast(view.level(texture, levels.level)),
        };
        let address = self.push_link(header, stored);
        self.data.push(&[view.level(texture, levels.level + 1)]);
        if let Some(slices) = slices {
            self.data.push(&[NineSlice { in_box: edges(slices.in_box), in_image: edges(slices.in_image) }]);
        }
        address | layout::LINK_IMAGE | flag(slices.is_some(), layout::IMAGE_SLICED) | flag(radial, layout::IMAGE_RADIAL)
    }
}
