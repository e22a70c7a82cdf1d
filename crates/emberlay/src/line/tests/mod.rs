mod paths;
mod strokes;
mod upkeep;

use glam::{Affine2, Vec2};

use super::{Line, LineDesc};
use crate::{DrawList, Painter, Resources, Viewport};

fn line(desc: LineDesc) -> Line {
    Line::new(desc, &Resources::default()).unwrap()
}

fn painted(line: &mut Line, transform: Affine2) -> DrawList {
    let mut list = DrawList::default();
    let mut painter = Painter::new(&mut list, Viewport::new(400, 400));
    painter.transform(transform);
    line.paint(&mut painter);
    painter.finish();
    list
}

fn drawn(desc: LineDesc) -> DrawList {
    painted(&mut line(desc), Affine2::IDENTITY)
}

fn corners(line: &Line) -> Vec<Vec2> {
    line.strips().flatten().collect()
}
