//! The outline of a glyph: all that lies within a distance of its contours.
//!
//! A stroked path will not do. Where the stroke is wider than a dot or a tight curve, its two sides cancel and leave holes.

use emberlay::line::{Subdivision, flatten_cubic};
use glam::{UVec2, Vec2};
use swash::zeno::{Command, PathData, Placement, Point};

/// In texels. The limit bounds the work for a curve of a damaged font.
const SUBDIVISION: Subdivision = Subdivision::Within { distance: 0.03, max_segments: 256 };

/// The coverage of each texel, in rows from the top. The path has y up, and is moved right by `shift`.
pub(super) fn rasterize(path: impl PathData, width: f32, shift: f32) -> Option<(Placement, Vec<u8>)> {
    let pieces = flatten(path, shift);
    let ends = || pieces.iter().flatten().copied();
    let min = (ends().reduce(Vec2::min)? - width - 0.5).floor();
    let size = ((ends().reduce(Vec2::max)? + width + 0.5).ceil() - min).as_uvec2();
    if size.max_element() > emberlay::list::SHARED_SIDE {
        return None;
    }
    let mut texels = vec![0; size.element_product() as usize];
    for &piece in &pieces {
        cover(&mut texels, size, piece.map(|end| end - min), width);
    }
    Some((Placement { left: min.x as i32, top: -min.y as i32, width: size.x, height: size.y }, texels))
}

/// Raises the texels around one straight piece to their coverage by it.
fn cover(texels: &mut [u8], size: UVec2, [from, to]: [Vec2; 2], width: f32) {
    let first = (from.min(to) - width - 0.5).as_uvec2();
    let last = (from.max(to) + width + 0.5).ceil().as_uvec2().min(size);
    let along = to - from;
    let most = (2.0 * width).min(1.0);
    let per_length = along / along.length_squared().max(f32::MIN_POSITIVE);
    for y in first.y..last.y {
        let row = &mut texels[(y * size.x) as usize..][..last.x as usize];
        let mut x = first.x as usize;
        while x < row.len() {
            let point = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let inside = width - (point - along * point.dot(per_length).clamp(0.0, 1.0)).length();
            // The distance changes by at most 1 from texel to texel, so this many are on the same side of the edge.
            let end = (x + (inside.abs() + 0.5).max(1.0) as usize).min(row.len());
            if inside >= 0.5 {
                row[x..end].fill(u8::MAX);
            } else {
                row[x] = row[x].max(((inside + 0.5).clamp(0.0, most) * 255.0).round() as u8);
            }
            x = end;
        }
    }
}

/// The contours as straight pieces, with y down.
fn flatten(path: impl PathData, shift: f32) -> Vec<[Vec2; 2]> {
    let point = |point: Point| Vec2::new(point.x + shift, -point.y);
    let mut pieces = Vec::new();
    let mut start = Vec2::ZERO;
    let mut pen = Vec2::ZERO;
    for command in path.commands() {
        let straight = |to: Vec2| [pen, pen.lerp(to, 1.0 / 3.0), pen.lerp(to, 2.0 / 3.0), to];
        let curve = match command {
            Command::MoveTo(to) => {
                start = point(to);
                pen = start;
                continue;
            }
            Command::LineTo(to) => straight(point(to)),
            Command::Close => straight(start),
            Command::QuadTo(control, to) => {
                [pen, pen.lerp(point(control), 2.0 / 3.0), point(to).lerp(point(control), 2.0 / 3.0), point(to)]
            }
            Command::CurveTo(first, second, to) => [pen, point(first), point(second), point(to)],
        };
        let mut line_to = |next| pieces.push([std::mem::replace(&mut pen, next), next]);
        flatten_cubic(curve, SUBDIVISION, &mut line_to);
        line_to(curve[3]);
    }
    pieces
}
