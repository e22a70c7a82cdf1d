//! Meshes that a sprite can stand in for.

use glam::{Vec2, Vec3};

use super::{draw::Cull, emitter::Emitter};
use crate::{
    Rect,
    inputs::Triangles,
    lanes::{Axes, Bits, F, Rgba, Simd, V3},
};

/// Corners that are off by less than this share of the mesh's radius, or of the texture, are off by rounding.
const ROUNDING: f32 = 1e-5;
/// A sprite's texture coordinates, clockwise from its top left.
const SPRITE_UVS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// A mesh that is one parallelogram in the plane z = 0, in one colour. The vectors are those of a
/// [`Sprite`](crate::Sprite), in the mesh's units.
#[derive(Clone, Copy, Debug)]
pub struct QuadMesh {
    center: Vec2,
    right: Vec2,
    up: Vec2,
    /// `None` for white.
    color: Option<[f32; 4]>,
    /// With culling: 1 if the quad shows while its z axis points into the screen, and -1 if it shows otherwise.
    shown_side: Option<f32>,
}

impl QuadMesh {
    /// `None` unless a sprite gives the picture that this emitter's mesh would, while it is parallel to the screen.
    #[inline(never)]
    pub fn new(mesh: &Triangles, emitter: &Emitter) -> Option<Self> {
        let (mut corners, winding) = outline(mesh)?;
        let material = &emitter.material;
        if material.texture.is_some() || material.dissolve.is_some() || material.shader.is_some() {
            // A sprite shows the whole of its frame, the right way round.
            let mut regions = emitter.sheet.iter().flat_map(|sheet| &sheet.sprites);
            let is_whole = regions.all(|region| region.within_cell() == Rect::UNIT);
            corners = in_sprite_order(corners, mesh).filter(|_| is_whole)?;
        }
        let color = mesh.colors[corners[0]];
        let [top_left, top_right, bottom_right, _] = corners.map(|corner| mesh.positions[corner].truncate());
        mesh.indices.iter().all(|&index| mesh.colors[index as usize] == color).then(|| Self {
            center: top_left.midpoint(bottom_right),
            right: (top_right - top_left) / 2.0,
            up: (top_right - bottom_right) / 2.0,
            color: (color != [255; 4]).then(|| color.map(|channel| f32::from(channel) / 255.0)),
            shown_side: match emitter.draw.cull {
                Cull::Nothing => None,
                Cull::Back => Some(winding),
                Cull::Front => Some(-winding),
            },
        })
    }

    /// Whether [`place`](Self::place) is all that it needs.
    pub fn is_plain(&self) -> bool {
        self.color.is_none() && self.shown_side.is_none()
    }

    /// The sprites' middles, and their `right` and `up`, for meshes with this origin and these x and y axes.
    #[inline(always)]
    pub fn place<S: Simd>(&self, origin: V3<S>, x: [F<S>; 2], y: [F<S>; 2]) -> (V3<S>, [F<S>; 2], [F<S>; 2]) {
        let [across, upward] = along(x, y, self.center);
        (V3::new(origin.x + across, origin.y + upward, origin.z), along(x, y, self.right), along(x, y, self.up))
    }

    /// The axes, or zero where the side that they turn to the eye is culled.
    #[inline(always)]
    pub fn culled<S: Simd>(&self, axes: Axes<S>) -> Axes<S> {
        let Some(side) = self.shown_side else { return axes };
        let area = axes.x.x * axes.y.y - axes.x.y * axes.y.x;
        let unmirrored = (area * axes.z.z).lt(0.0).select(-area, area);
        axes.stretched(V3::all((unmirrored * side).gt(0.0).select(1.0, 0.0)))
    }

    /// The particles' colours times the mesh's own.
    #[inline(always)]
    pub fn tinted<S: Simd>(&self, simd: S, color: Bits<S>) -> Bits<S> {
        match self.color {
            Some(own) => Rgba::unpack(color).times(Rgba::splat(simd, own)).pack_unclamped(),
            None => color,
        }
    }
}

#[inline(always)]
fn along<S: Simd>(x: [F<S>; 2], y: [F<S>; 2], vector: Vec2) -> [F<S>; 2] {
    [x[0] * vector.x + y[0] * vector.y, x[1] * vector.x + y[1] * vector.y]
}

/// The vertices around a mesh that is one parallelogram in the plane z = 0, and 1 if they run counter-clockwise or else -1.
fn outline(mesh: &Triangles) -> Option<([usize; 4], f32)> {
    let &[first, second] = mesh.indices.as_chunks::<3>().0 else { return None };
    let turned = |face: [u32; 3]| (0..3).map(move |turn| [0, 1, 2].map(|corner| face[(corner + turn) % 3] as usize));
    let is_same = |a: usize, b: usize| mesh.positions[a] == mesh.positions[b] && mesh.uvs[a] == mesh.uvs[b];
    let mut pairs = turned(first).flat_map(|first| turned(second).map(move |second| (first, second)));
    let ([a, b, c], [_, d, _]) = pairs.find(|&([a, _, c], [from, _, to])| is_same(c, from) && is_same(a, to))?;
    let corners = [a, b, c, d];
    let places @ [a, b, c, d] = corners.map(|corner| mesh.positions[corner]);
    let slack = ROUNDING * mesh.radius();
    let area = (b - a).cross(c - a).z;
    let is_flat = places.iter().all(|place| place.z.abs() <= slack);
    (is_flat && area.is_normal() && (a + c - b - d).abs_diff_eq(Vec3::ZERO, slack)).then(|| (corners, area.signum()))
}

/// The same vertices, if their texture coordinates can be put in the order of [`SPRITE_UVS`].
fn in_sprite_order(corners: [usize; 4], mesh: &Triangles) -> Option<[usize; 4]> {
    // Three steps one way round are one step the other way.
    let mut orders =
        (0..4).flat_map(|start| [1, 3].map(|step| [0, 1, 2, 3].map(|at| corners[(start + at * step) % 4])));
    orders.find(|order| order.iter().zip(SPRITE_UVS).all(|(&corner, uv)| mesh.uvs[corner].abs_diff_eq(uv, ROUNDING)))
}
