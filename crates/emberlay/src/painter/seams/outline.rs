//! What gives a fill its hard edges, and how much it hides.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::FillShape;
use crate::{
    DrawList, Rect, Sides, Threshold,
    list::{Combine, DrawCommand, Extras, Finish, Link, LinkShape, Probe, Source},
    painter::snapping::{axis_aligned, snapped},
};

/// The most boxes of one fill that are mended, innermost first.
pub const MAX_BOXES: usize = 6;
/// Places that are nearer than this, in pixels, differ only by rounding.
pub const SAME_PLACE: f32 = 0.02;
/// Signs from a box's middle to its corners, in the order of their radii.
pub const CORNER_SIGNS: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];

#[derive(Debug)]
pub struct Fill {
    /// In the queue.
    pub place: usize,
    pub draw: u32,
    pub boxes: Range<usize>,
    pub pieces: Range<usize>,
    /// Whether one of the fill's edges shares pixels with another edge.
    pub has_contacts: bool,
    /// Whether that other edge is the fill's own.
    pub is_doubled: bool,
    /// Whether one of the fill's boxes repeats another.
    pub has_repeats: bool,
}

/// A link that is a hard box, and a mask by itself.
#[derive(Clone, Debug)]
pub struct HardBox {
    pub link: u32,
    pub is_hole: bool,
    /// Whether an earlier one is the same, so that it would only anti-alias their edge again.
    pub is_repeat: bool,
    /// Where the box is, if it is upright.
    pub upright: Option<Rect>,
    pub corners: [Corner; 4],
}

/// In target space.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// Where the straight edges would meet.
    pub tip: Vec2,
    /// Of the arc.
    pub center: Vec2,
    /// Across the box and down it, from the tip inward; a pixel long.
    pub inward: [Vec2; 2],
}

impl Corner {
    pub fn is_same(&self, other: &Self) -> bool {
        self.tip.abs_diff_eq(other.tip, SAME_PLACE)
            && self.center.abs_diff_eq(other.center, SAME_PLACE)
            && self.diagonal().abs_diff_eq(other.diagonal(), SAME_PLACE)
    }

    pub fn is_round(&self) -> bool {
        self.tip != self.center
    }

    pub fn diagonal(&self) -> Vec2 {
        self.inward[0] + self.inward[1]
    }
}

impl Fill {
    pub fn new(list: &DrawList, place: usize, draw: u32, boxes: &mut Vec<HardBox>) -> Self {
        let first = boxes.len();
        let alone = masks(list, list.chain(&list.scratch.draws[draw as usize])).filter(|mask| mask.len() == 1);
        for mut hard in alone.filter_map(|mask| HardBox::new(&list.links[mask[0] as usize], mask[0])).take(MAX_BOXES) {
            hard.is_repeat = boxes[first..].iter().any(|earlier| earlier.is_same(&hard));
            boxes.push(hard);
        }
        let has_repeats = boxes[first..].iter().any(|hard| hard.is_repeat);
        Self {
            place,
            draw,
            boxes: first..boxes.len(),
            pieces: 0..0,
            has_contacts: false,
            is_doubled: false,
            has_repeats,
        }
    }
}

impl HardBox {
    fn new(link: &Link, index: u32) -> Option<Self> {
        let LinkShape::Box { radius, softness: Sides::ZERO } = link.shape else { return None };
        if (link.threshold, link.combine) != (Threshold::NONE, Combine::Add) {
            return None;
        }
        let transform: Affine2 = link.local_from_target.inverse();
        let axes = [transform.matrix2.x_axis, transform.matrix2.y_axis].map(Vec2::normalize_or_zero);
        let corners = std::array::from_fn(|index| {
            let signs = CORNER_SIGNS[index];
            Corner {
                tip: transform.transform_point2(link.half_size * signs),
                center: transform.transform_point2((link.half_size - radius.to_array()[index]) * signs),
                inward: [axes[0] * -signs.x, axes[1] * -signs.y],
            }
        });
        let upright = axis_aligned(transform).map(|_| snapped(Rect::from_points([corners[0].tip, corners[2].tip])));
        Some(Self { link: index, is_hole: link.finish == Finish::Invert, is_repeat: false, upright, corners })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.is_hole == other.is_hole && self.corners.iter().all(|corner| other.has(corner))
    }

    pub fn has(&self, corner: &Corner) -> bool {
        self.corners.iter().any(|own| own.is_same(corner))
    }
}

fn masks<'a>(list: &'a DrawList, chain: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    chain.split_inclusive(|&link| list.links[link as usize].finish != Finish::Continue)
}

/// What a fill is known to hide at a point, before its clips and masks.
fn least_alpha(list: &DrawList, draw: &DrawCommand, point: Vec2) -> f32 {
    let extras = list.extras(draw);
    // The probe works out a cutoff, a dissolve and filters.
    let is_unknown = |Extras { frame_blend: _, cutoff: _, dissolve: _, occluder, shader, ops: _ }: &Extras| {
        occluder.is_some() || shader.is_some()
    };
    if draw.additive || extras.is_some_and(is_unknown) {
        return 0.0;
    }
    draw.opacity
        * match draw.texture.map(|index| &list.textures[index as usize].source) {
            None if extras.is_none() => draw.tint.a.clamp(0.0, 1.0),
            None | Some(Source::Mips(_)) => Probe::new(list).hiding_alpha(draw, point),
            Some(&Source::Layer(index)) if extras.is_none() => {
                let backing = list.draws_of(&list.layers[index as usize]).first().filter(|first| first.is_fill);
                backing.map_or(0.0, |backing| least_alpha(list, backing, point))
            }
            Some(Source::Layer(_) | Source::Host(_) | Source::Model(_)) => 0.0,
        }
}

impl FillShape<'_> {
    /// How much the fill hides of an earlier fill at a point, leaving out its clip and the boxes that `counts` refuses.
    pub fn hiding(&self, earlier: FillShape, point: Vec2, counts: impl Fn(usize) -> bool) -> f32 {
        let list = self.list;
        let draw = self.draw;
        let probe = Probe::new(list);
        let mut alpha = least_alpha(list, draw, point);
        for mask in masks(list, list.chain(draw)) {
            if mask.iter().any(|&link| list.layer_of_link(link).is_some()) {
                // A drawn mask is too slow to look at. One over both fills is mostly 1 or 0 for both.
                alpha *= f32::from(list.chain(earlier.draw).contains(&mask[0]));
            } else if self.boxes.iter().position(|hard| hard.link == mask[0]).is_none_or(&counts) {
                alpha *= probe.chain_coverage(mask, point);
            }
        }
        alpha
    }

    /// How far, in pixels, an earlier fill's edge moves under the edge of one of its boxes, given what it hides there.
    ///
    /// Over all the ways in which an edge can cross a pixel, the cube comes close to the mean of the exact correction.
    pub fn shift_under(&self, own: &HardBox, hiding: f32) -> f32 {
        // Half of a border is left for its other edge.
        let others = self.boxes.iter().filter(|other| other.is_hole != own.is_hole);
        let gaps = others
            .flat_map(|other| other.corners.iter().flat_map(|far| own.corners.iter().map(|near| far.tip - near.tip)));
        let width = gaps.map(|gap| gap.length() / std::f32::consts::SQRT_2).fold(f32::INFINITY, f32::min);
        (width / 2.0).min(1.0) * hiding.powi(3)
    }
}
