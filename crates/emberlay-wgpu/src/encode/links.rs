//! Links, in the forms that `wgsl/coverage.wgsl` reads.

use emberlay::{
    Corners, Rect, Sides,
    list::{Combine, Finish, Link, LinkImage, LinkShape, MIN_DIVISOR},
};
use glam::{Affine2, Vec2, Vec2Swizzles, Vec4};

use super::{Encoder, views::Reader};
use crate::layout::{
    self, Address, BoxLink, EllipseLink, Fade, ImageLink, LinkHeader, NineSlice, PlainMask, RoundedBox, ViewLevel,
    WedgeLink, edges, flag, from_halves,
};

/// The box of a link that is neither turned nor sheared.
#[derive(Clone, Copy)]
pub(super) struct Upright {
    /// In target space.
    pub rect: Rect,
    /// The link's units in a pixel.
    scale: Vec2,
    translation: Vec2,
    half_size: Vec2,
}

impl Upright {
    pub fn of(link: &Link) -> Option<Self> {
        let [scale_x, 0.0, 0.0, scale_y, x, y] = link.local_from_target.to_cols_array() else { return None };
        let scale = Vec2::new(scale_x, scale_y);
        let translation = Vec2::new(x, y);
        let rect = Rect::from_center_size(-translation / scale, 2.0 * link.half_size / scale.abs());
        Some(Self { rect, scale, translation, half_size: link.half_size })
    }

    /// The ramps inside the box's sides.
    pub fn fade(self, softness: Sides) -> Fade {
        let steepness = steepness(softness);
        let inside = self.half_size.xyxy() + Vec4::from((self.translation, -self.translation));
        Fade {
            slope: steepness * Vec4::from((self.scale, -self.scale)),
            bias: Vec4::select(steepness.cmpgt(Vec4::ZERO), steepness * inside, Vec4::ONE),
        }
    }

    /// The box with these corners, if they are all the same quarter of a circle on the target.
    pub fn rounded(self, corners: Corners) -> Option<RoundedBox> {
        let radius = corners.top_left;
        let is_round = radius == 0.0 || self.scale.x.abs() == self.scale.y.abs();
        let rounded = RoundedBox { rect: edges(self.rect), radius: radius / self.scale.x.abs(), ..Default::default() };
        (is_round && corners.to_array() == [radius; 4]).then_some(rounded)
    }
}

/// See [`BoxLink::steepness`].
fn steepness(softness: Sides) -> Vec4 {
    let widths = Vec4::new(softness.left, softness.top, softness.right, softness.bottom);
    widths.map(|width| if width > MIN_DIVISOR { width.recip() } else { 0.0 })
}

impl Encoder<'_> {
    /// Writes the list's link of this index to the data texture, once, and gives its entry in a chain.
    #[inline(never)]
    pub(super) fn chain_entry(&mut self, index: u32) -> u32 {
        let stored =
            self.written.links[index as usize].unwrap_or_else(|| self.link(&self.list.links()[index as usize]));
        *self.written.links[index as usize].insert(stored)
    }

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
                self.push_link(header, BoxLink { radii: radius.to_array().into(), steepness: steepness(softness) })
                    | layout::LINK_BOX
                    | flag(radius != Corners::ZERO, layout::BOX_ROUNDED)
                    | flag(softness != Sides::ZERO, layout::BOX_SOFT)
            }
            LinkShape::Ellipse { softness } => self.push_link(header, EllipseLink { softness }) | layout::LINK_ELLIPSE,
            LinkShape::Wedge(ref wedge) => {
                let [first, second] = link.wedge_ramps(wedge).map(|ramp| ramp.extend(0.0));
                self.push_link(header, WedgeLink { first, second })
                    | layout::LINK_WEDGE
                    | flag(wedge.is_narrow(), layout::WEDGE_NARROW)
                    | flag(wedge.is_reflex, layout::WEDGE_REFLEX)
            }
            LinkShape::Image(ref image) => {
                let stored = self.image_link(image, half_size);
                let address = self.push_link(header, stored);
                let slices =
                    image.slices.map(|it| NineSlice { in_box: edges(it.in_box), in_image: edges(it.in_image) });
                self.frame.data.push(slices.as_slice());
                address
                    | layout::LINK_IMAGE
                    | flag(slices.is_some(), layout::IMAGE_SLICED)
                    | flag(image.radial, layout::IMAGE_RADIAL)
            }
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
        let address = self.frame.data.push(&[header]);
        self.frame.data.push(&[shape]);
        address
    }

    pub(super) fn image_link(&mut self, image: &LinkImage, half_size: Vec2) -> ImageLink {
        // The slices follow the link, and its entry says whether it is radial.
        let LinkImage { texture, levels, uv_transform, slices: _, radial: _ } = *image;
        let texture = &self.list.textures()[texture as usize];
        let view = self.view(texture, Reader::Shared);
        ImageLink {
            uv_transform: uv_transform.matrix2,
            uv_translation: uv_transform.translation,
            smaller_share: levels.next,
            view_flags: (view.flags & layout::SAMPLING_FLAGS) | flag(levels.next > 0.0, layout::TWO_LEVELS),
            larger: bytemuck::cast(view.level(texture, levels.level)),
            share_per_unit: (2.0 * half_size).recip(),
            smaller: view.level_address(texture, levels.level + 1),
            padding: 0,
        }
    }

    /// An image link as one tap of the atlas, if it is no more than that.
    pub(super) fn plain_mask(&mut self, link: &Link, image: &LinkImage) -> Option<PlainMask> {
        let stored = self.image_link(image, link.half_size);
        if image.slices.is_some() || image.radial || stored.view_flags != layout::IN_ATLAS {
            return None;
        }
        let level: ViewLevel = bytemuck::cast(stored.larger);
        let [origin, size] = [level.origin, level.size].map(|word| from_halves(word).as_vec2() / layout::PAGE_SIDE);
        let placing = |scale, offset| Affine2::from_scale_angle_translation(scale, 0.0, offset);
        let share_from_target = placing(stored.share_per_unit, Vec2::splat(0.5)) * link.local_from_target;
        let atlas_from_target = placing(size, origin) * image.uv_transform * share_from_target;
        Some(PlainMask {
            transform: atlas_from_target.matrix2,
            translation: atlas_from_target.translation,
            threshold_scale: link.threshold.scale,
            threshold_bias: link.threshold.bias,
            limits: edges(Rect::new(origin, origin + size).inset(0.5 / layout::PAGE_SIDE)),
            page: level.page_or_level,
            ..Default::default()
        })
    }
}
