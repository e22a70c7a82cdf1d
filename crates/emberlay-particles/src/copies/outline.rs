//! Anti-aliases the outline of a mesh, one face at a time and with no more triangles. Lengths are in pixels.
//!
//! An edge is *outline* where the faces that show one side end: at the border of a flat mesh, or the silhouette of a
//! solid. A point's fan tells whether two such edges meet there. If so the point moves half a pixel outward, and every
//! face around it does the same sum, so no crack opens. Each face then takes the two outline edges that cut it most as
//! its *ramps*, over which coverage goes from 0 at half a pixel outside to 1 at half a pixel inside.
//!
//! ```text
//!     +-------------------+   the moved points: coverage 0
//!     | \ . . . . . . . / |   the true outline: 0.5
//!     |   \           /   |   1
//!     |     \  face /     |
//! ```

use glam::{Vec2, Vec3};

use super::projection::Projection;
use crate::inputs::{Fan, InstancedMesh, Spoke};

/// The numbers with which the outline of a mesh is anti-aliased, for a renderer that does so itself.
#[derive(Debug)]
pub enum Feathering {}

impl Feathering {
    /// A face that is thinner than this many pixels is seen edge on.
    pub const EDGE_ON: f32 = 1e-3;
    /// The most pixels by which a point moves: enough for a right angle, and too few to make a spike of a sharp tip.
    /// Between edges shorter than a pixel it moves by this share of the longer, or tiny faces would pile up.
    pub const REACH: f32 = 0.75;
    /// A point this many pixels outside an edge is on it, but for rounding.
    pub const ON_OUTLINE: f32 = 0.01;
    /// An edge takes another's place only if it is this many times as good, so that renderers break ties alike.
    pub const CLEARLY_BETTER: f32 = 1.01;
    /// The texture is continued beyond a face by at most this share of it: what lies there may be another picture.
    pub const MAX_OVERHANG: f32 = 0.25;
    /// The distance of an edge that is absent.
    pub const FAR: f32 = 1e6;
}

/// The sign of the area between two edges, or 0 if that face is seen edge on.
#[inline]
pub fn winding(first: Vec2, second: Vec2) -> f32 {
    let area = first.perp_dot(second);
    if area.abs() > Feathering::EDGE_ON * first.abs().max(second.abs()).max_element() { area.signum() } else { 0.0 }
}

/// What a point's fan shows.
struct Surroundings {
    /// On the outline: the ways along the edges at which the faces start and end, each of length 1.
    outline: Option<[Vec2; 2]>,
    /// The length of the longer of those edges.
    edge_length: f32,
    /// The winding of those faces, in the fan's order.
    winding: f32,
    /// The squared distance to the nearest far edge of a wedge, and the spokes at that edge's ends.
    clearance: f32,
    nearest: [Spoke; 2],
}

impl Surroundings {
    /// `face_winding` is that of the face or the fan that names this one.
    #[inline]
    fn of(mesh: &InstancedMesh, projection: &Projection, at: Vec2, fan: Fan, face_winding: f32) -> Self {
        let winding = if fan.has(Fan::REVERSED) { -face_winding } else { face_winding };
        let mut found = Self {
            outline: None,
            edge_length: 0.0,
            winding,
            clearance: Feathering::FAR,
            nearest: bytemuck::Zeroable::zeroed(),
        };
        let spokes = fan.spokes(&mesh.spokes);
        let [first, .., last] = spokes else { return found };
        let way = |spoke: &Spoke| projection.project(spoke.end).truncate() - at;
        let mut from = way(first);
        let wraps = fan.has(Fan::CLOSED) && self::winding(way(last), from) == winding;
        let mut was_shown = wraps;
        let mut ends = [Vec2::ZERO; 2];
        let mut changes = 0;
        for (index, spoke) in spokes.iter().enumerate() {
            let next = spokes.get(index + 1);
            let to = way(next.unwrap_or(first));
            let is_shown = if next.is_some() { self::winding(from, to) == winding } else { wraps };
            if is_shown != was_shown {
                ends[usize::from(was_shown)] = from;
                changes += 1;
            }
            let clearance = from.perp_dot(to).powi(2) / from.distance_squared(to);
            if is_shown && clearance * Feathering::CLEARLY_BETTER < found.clearance {
                found.clearance = clearance;
                found.nearest = [*spoke, *next.unwrap_or(first)];
            }
            was_shown = is_shown;
            from = to;
        }
        // At a saddle, where more edges meet, no way is outward.
        if changes == 2 {
            found.outline = Some(ends.map(Vec2::normalize));
            found.edge_length = ends[0].length().max(ends[1].length());
        }
        found
    }

    /// The inward normals of the outline's edges.
    #[inline]
    fn normals(&self, [start, end]: [Vec2; 2]) -> [Vec2; 2] {
        [start.perp() * self.winding, end.perp() * -self.winding]
    }

    /// The way to where lines half a pixel outside the two edges meet.
    #[inline]
    fn mitre(&self) -> Vec2 {
        let Some([first, second]) = self.outline.map(|ways| self.normals(ways)) else { return Vec2::ZERO };
        let inward = first + second;
        let mitre = -inward / inward.length_squared().max(Feathering::EDGE_ON);
        mitre.clamp_length_max(Feathering::REACH * self.edge_length.min(1.0))
    }
}

/// An outline edge, as one face sees it.
#[derive(Clone, Copy)]
struct Ramp {
    inward: Vec2,
    /// The coverage at each of the face's true corners, before it is clamped.
    values: Vec3,
}

impl Ramp {
    const NONE: Self = Self { inward: Vec2::ZERO, values: Vec3::splat(Feathering::FAR) };

    /// About the share of the face that it dims.
    #[inline]
    fn weight(&self) -> f32 {
        self.values.element_product().recip()
    }

    /// The same, for what another leaves bright.
    #[inline]
    fn weight_beside(&self, other: &Self) -> f32 {
        let gain = (other.values.min(Vec3::ONE) - self.values).max_element();
        (gain - Feathering::ON_OUTLINE).max(0.0) * self.weight()
    }
}

/// One face, with its corners moved and its ramps chosen.
pub struct Feathered {
    corners: [Vec2; 3],
    shifts: [Vec2; 3],
    ramps: [Ramp; 2],
    /// Below 1 where the mesh is thinner than a pixel, and its ramps would give it too much ink.
    strength: f32,
    /// The same for the ramps, which also counts how thin the mesh is at this face.
    ramp_strength: f32,
}

impl Feathered {
    /// `None` for a sliver that moving its corners turns over. Its neighbours cover it then.
    #[inline]
    pub fn new(
        mesh: &InstancedMesh,
        projection: &Projection,
        corners: [Vec2; 3],
        fans: [Fan; 3],
        winding: f32,
    ) -> Option<Self> {
        let mut face =
            Self { corners, shifts: [Vec2::ZERO; 3], ramps: [Ramp::NONE; 2], strength: 1.0, ramp_strength: 1.0 };
        if mesh.spokes.is_empty() {
            return Some(face);
        }
        // On the rim of a sphere the faces are thinner than a ramp, so it also lies over those behind them.
        let mut cramped: Option<Surroundings> = None;
        let mut spans_mesh = true;
        for (index, (at, fan)) in corners.into_iter().zip(fans).enumerate() {
            let around = Surroundings::of(mesh, projection, at, fan, winding);
            face.shifts[index] = around.mitre();
            face.consider(at, &around);
            spans_mesh &= around.outline.is_some();
            let least = cramped.as_ref().map_or(0.5 * 0.5, |it| it.clearance);
            if around.outline.is_none() && around.clearance * Feathering::CLEARLY_BETTER < least {
                cramped = Some(around);
            }
        }
        if let Some(Surroundings { nearest, winding, .. }) = cramped {
            for spoke in nearest {
                let at = projection.project(spoke.end).truncate();
                face.consider(at, &Surroundings::of(mesh, projection, at, spoke.fan, winding));
            }
        }
        let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a);
        let growth = area([0, 1, 2].map(|corner| face.position(corner))) / area(corners);
        let [width, length] = extent(mesh, projection);
        face.strength = thin_strength(width / (1.0 + width)) * length.min(1.0);
        face.ramp_strength = if spans_mesh { face.strength.min(thin_strength(1.0 / growth)) } else { face.strength };
        (growth > 0.0).then_some(face)
    }

    /// Takes the outline edges at a point as ramps, if they matter more than those so far.
    #[inline]
    fn consider(&mut self, at: Vec2, around: &Surroundings) {
        let Some(ways @ [start, end]) = around.outline else { return };
        let is_concave = start.perp_dot(end) * around.winding < 0.0;
        for (way, inward) in ways.into_iter().zip(around.normals(ways)) {
            let along = |direction: Vec2| Vec3::from(self.corners.map(|corner| direction.dot(corner - at)));
            let depths = along(inward);
            // Beyond a concave corner an edge's line runs through the mesh, and must not dim the faces there.
            let least = if is_concave { along(-way).max(Vec3::ZERO) } else { Vec3::ZERO };
            if !depths.cmpge(least - Feathering::ON_OUTLINE).all() {
                continue;
            }
            let mut ramp = Ramp { inward, values: depths + 0.5 };
            let [first, second] = &mut self.ramps;
            if ramp.weight() > first.weight() * Feathering::CLEARLY_BETTER {
                std::mem::swap(&mut ramp, first);
            }
            if ramp.weight_beside(first) > second.weight_beside(first) * Feathering::CLEARLY_BETTER {
                *second = ramp;
            }
        }
    }

    /// Where a corner is drawn.
    #[inline]
    pub fn position(&self, corner: usize) -> Vec2 {
        self.corners[corner] + self.shifts[corner]
    }

    /// A corner's [`Vertex::edge`](crate::Vertex::edge).
    #[inline]
    pub fn edge(&self, corner: usize) -> Vec2 {
        Vec2::from(self.ramps.map(|Ramp { inward, values }| match inward {
            Vec2::ZERO => self.strength,
            _ => (values[corner] + inward.dot(self.shifts[corner])) * self.ramp_strength,
        }))
    }

    /// Texture coordinates for the moved corners that keep the texture where it is.
    #[inline]
    pub fn uvs(&self, uvs: [Vec2; 3]) -> [Vec2; 3] {
        let [a, b, c] = self.corners;
        std::array::from_fn(|corner| {
            let shift = self.shifts[corner];
            if shift == Vec2::ZERO {
                return uvs[corner];
            }
            let shares = Vec2::new(shift.perp_dot(c - a), (b - a).perp_dot(shift)) / (b - a).perp_dot(c - a);
            // A sliver's texture is stretched instead.
            let shares = shares / (shares.abs().max_element() / Feathering::MAX_OVERHANG).max(1.0).powi(2);
            uvs[corner] + (uvs[1] - uvs[0]) * shares.x + (uvs[2] - uvs[0]) * shares.y
        })
    }
}

/// The factor that gives a band its true ink, from the share of its widened area that it truly covers. Below a width of
/// a pixel its two ramps meet in a tent, whose area is (1 + width)² / 4.
#[inline]
fn thin_strength(share: f32) -> f32 {
    let share = share.min(0.5);
    4.0 * share * (1.0 - share)
}

/// The least and the greatest width on screen of the ellipsoid in the mesh's box.
#[inline]
fn extent(mesh: &InstancedMesh, projection: &Projection) -> [f32; 2] {
    let middle = projection.project(mesh.center);
    let [x, y, z] =
        Vec3::AXES.map(|axis| (projection.project(mesh.center + axis * mesh.half_size) - middle).truncate() * 2.0);
    let squares = x.length_squared() + y.length_squared() + z.length_squared();
    let area = Vec3::new(x.perp_dot(y), y.perp_dot(z), z.perp_dot(x)).length();
    let length = ((squares + 2.0 * area).sqrt() + (squares - 2.0 * area).max(0.0).sqrt()) / 2.0;
    [area / length.max(Feathering::EDGE_ON), length]
}
