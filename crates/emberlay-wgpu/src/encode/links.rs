//! Clips and masks. `wgsl/coverage.wgsl` reads them.

use emberlay::{
    Corners, Sides,
    list::{Combine, Finish, Link, LinkImage, LinkShape},
};
use glam::Vec2;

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

impl Encoder<'_> {
    pub(super) fn chain(&mut self, chain: &[u32]) -> Address {
        self.words.clear();
        for index in chain.iter().map(|&index| index as usize) {
            let entry = self.known.links[index].unwrap_or_else(|| self.link(&self.list.links()[index]));
            self.known.links[index] = Some(entry);
            self.words.push(entry);
        }
        self.data.push(self.words)
    }

    /// Writes a link, and returns its entry in a chain.
    fn link(&mut self, link: &Link) -> u32 {
        let joining = flag(link.combine == Combine::Subtract, SUBTRACTS)
            | flag(link.finish != Finish::Continue, FINISHES)
            | flag(link.finish == Finish::Invert, INVERTS);
        joining
            | match &link.shape {
                LinkShape::Box { radius, softness } => {
                    let address = self.link_header(link);
                    self.data
                        .push(&[radius.to_array(), [softness.left, softness.top, softness.right, softness.bottom]]);
                    address | flag(*radius != Corners::ZERO, ROUNDED) | flag(*softness != Sides::ZERO, SOFT)
                }
                LinkShape::Ellipse { softness } => {
                    let address = self.link_header(link);
                    self.data.push(&[*softness]);
                    address | ELLIPSE
                }
                LinkShape::Image(image) => self.image_link(link, image),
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
