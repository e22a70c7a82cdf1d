//! The faces around each point of a mesh, from which a renderer tells whether the point lies on the outline.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::welded::{Welded, next};

/// A point with more edges keeps only some, so that it costs a renderer no more than this.
const MAX_SPOKES: usize = 32;
/// Faces whose normals have a squared distance below this lie in one plane.
const COPLANAR: f32 = 1e-7;
/// The widest wedge that faces in one plane are merged into. Its area on screen must tell which side it shows.
const WIDEST_WEDGE: f32 = 140_f32.to_radians();

/// An edge, as the point at one end sees it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spoke {
    /// The other end.
    pub end: Vec3,
    /// The fan at that end. It is [reversed](Fan::REVERSED) if it turns against the fan that this spoke is in.
    pub fan: Fan,
}

/// A run of a mesh's spokes: those of one point, in order around it. Between neighbours lies a flat *wedge* of faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fan(pub u32);

impl Fan {
    /// The bits that hold the number of spokes.
    pub const COUNT: u32 = (1 << 6) - 1;
    /// A wedge also lies between the last spoke and the first.
    pub const CLOSED: u32 = 1 << 6;
    /// The spokes turn the other way than the corners of the face that names the fan.
    pub const REVERSED: u32 = 1 << 7;
    /// Where the index of the first spoke starts.
    pub const FIRST_SHIFT: u32 = 8;

    /// The fan's part of its mesh's spokes.
    #[inline]
    pub fn spokes(self, all: &[Spoke]) -> &[Spoke] {
        &all[(self.0 >> Self::FIRST_SHIFT) as usize..][..(self.0 & Self::COUNT) as usize]
    }

    /// Whether it has this flag.
    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    fn reversed_if(self, reverses: bool) -> Self {
        Self(self.0 ^ if reverses { Self::REVERSED } else { 0 })
    }
}

/// The fan of each corner, and the spokes of all.
pub fn find_fans(mesh: &Welded) -> (Vec<Fan>, Vec<Spoke>) {
    let mut fans = vec![Fan::default(); mesh.points.len()];
    let mut ends = Vec::new();
    let mut wedges = Vec::new();
    for corner in 0..fans.len() {
        if fans[corner] != Fan::default() {
            continue;
        }
        let is_closed = walk_around(mesh, corner, &mut wedges);
        let first = ends.len();
        add_spokes(mesh, &wedges, is_closed, &mut ends);
        let closed = if is_closed { Fan::CLOSED } else { 0 };
        let fan = Fan((first as u32) << Fan::FIRST_SHIFT | closed | (ends.len() - first) as u32);
        for wedge in &wedges {
            fans[wedge.corner] = fan.reversed_if(wedge.is_reversed);
        }
    }
    let spoke = |end: &Wedge| Spoke { end: mesh.place(end.corner), fan: fans[end.corner].reversed_if(end.is_reversed) };
    let spokes = ends.iter().map(spoke).collect();
    (fans, spokes)
}

/// One face at one of its corners, and the way in which a walk around that corner crosses it.
#[derive(Clone, Copy)]
struct Wedge {
    corner: usize,
    is_reversed: bool,
}

impl Wedge {
    fn turned_back(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }

    /// The same face, at the far end of the edge by which the walk enters.
    fn entry(self) -> Self {
        Self { corner: if self.is_reversed { next(next(self.corner)) } else { next(self.corner) }, ..self }
    }

    /// The same for the edge by which it leaves.
    fn exit(self) -> Self {
        self.turned_back().entry().turned_back()
    }

    /// The face that the walk comes to next.
    fn following(self, mesh: &Welded) -> Option<Self> {
        let twin = mesh.twins[if self.is_reversed { self.corner } else { self.exit().corner }]? as usize;
        let is_reversed = mesh.points[twin] != mesh.points[self.corner];
        Some(Self { corner: if is_reversed { next(twin) } else { twin }, is_reversed })
    }

    fn is_coplanar_with(self, other: Self, mesh: &Welded) -> bool {
        let winding = if self.is_reversed == other.is_reversed { 1.0 } else { -1.0 };
        mesh.normals[self.corner / 3].distance_squared(mesh.normals[other.corner / 3] * winding) < COPLANAR
    }

    fn angle(self, mesh: &Welded) -> f32 {
        let [entry, exit] = [self.entry(), self.exit()].map(|end| mesh.place(end.corner) - mesh.place(self.corner));
        entry.angle_between(exit)
    }
}

/// Lists the faces that are joined around a corner, in order, and says whether they close a ring.
fn walk_around(mesh: &Welded, corner: usize, wedges: &mut Vec<Wedge>) -> bool {
    let walk = |start: Wedge| {
        std::iter::successors(Some(start), move |wedge| wedge.following(mesh).filter(|it| it.corner != start.corner))
    };
    let backward = Wedge { corner, is_reversed: true };
    let farthest = walk(backward).last().unwrap_or(backward);
    wedges.clear();
    wedges.extend(walk(farthest.turned_back()));
    let is_closed = farthest.following(mesh).is_some();
    if is_closed {
        // The first spoke is always kept, so it had better be one that is needed.
        let crease = wedges.windows(2).position(|pair| !pair[0].is_coplanar_with(pair[1], mesh));
        wedges.rotate_left(crease.map_or(0, |before| before + 1));
    }
    is_closed
}

/// Adds the far ends of the edges that can be outline.
fn add_spokes(mesh: &Welded, wedges: &[Wedge], is_closed: bool, ends: &mut Vec<Wedge>) {
    let first = ends.len();
    let mut merged: Option<Wedge> = None;
    let mut merged_angle = 0.0;
    for &wedge in wedges {
        let angle = wedge.angle(mesh);
        merged_angle += angle;
        if merged.is_none_or(|start| !start.is_coplanar_with(wedge, mesh) || merged_angle > WIDEST_WEDGE) {
            ends.push(wedge.entry());
            merged = Some(wedge);
            merged_angle = angle;
        }
    }
    ends.extend(wedges.last().filter(|_| !is_closed).map(|last| last.exit()));
    let count = ends.len() - first;
    if count > MAX_SPOKES {
        for kept in 0..MAX_SPOKES {
            ends[first + kept] = ends[first + kept * (count - 1) / (MAX_SPOKES - 1)];
        }
        ends.truncate(first + MAX_SPOKES);
    }
}
