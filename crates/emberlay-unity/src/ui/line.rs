//! `UILineRenderer`, from Unity UI Extensions.

use emberlay::{
    line::{Cap, Detail, Join, LineDesc, PathKind, Topology, Units},
    particles::Color,
};
use glam::{Vec2, Vec3};

use super::Screen;
use crate::{
    effect::tidy,
    source::{Field, GameObject},
};

// The `BezierMode` of a line.
const BEZIER_QUICK: i64 = 1;
const BEZIER_BASIC: i64 = 2;
const BEZIER_IMPROVED: i64 = 3;
const CATENARY: i64 = 4;

impl Screen<'_> {
    /// `None` if it has too few points to show.
    pub(super) fn line(&self, object: &GameObject, fields: &Field, color: Color) -> Option<LineDesc> {
        let is_relative = fields.flag("relativeSize", false);
        let pivot = self.rects[object.id].pivot;
        let size = self.size(object.id);
        // Relative points start at the bottom left, and the others at the pivot.
        let from_top_left = |point: Field| {
            let point = point.as_vec3(Vec3::ZERO).truncate();
            let (point, height) = if is_relative { (point, 1.0) } else { (point + pivot * size, size.y) };
            Vec2::new(point.x, height - point.y).map(tidy)
        };
        let points = fields.get("m_points").or(fields.get("Points")).items();
        let mut line = LineDesc::new(points.map(from_top_left))
            .with_width(fields.get("lineThickness").or(fields.get("LineThickness")).as_number(2.0).max(0.0))
            .with_color(color)
            .with_join(fields.choice("LineJoins", &[Join::Bevel, Join::Miter]))
            .with_cap(if fields.flag("lineCaps", false) { Cap::Square } else { Cap::Butt });
        line.units = if is_relative { Units::Relative } else { Units::Pixels };
        line.topology = if fields.flag("lineList", false) { Topology::Pairs } else { Topology::Strip };
        match fields.integer("BezierMode", 0) {
            BEZIER_QUICK | BEZIER_BASIC | BEZIER_IMPROVED if line.points.len() > 3 => {
                line.points.truncate(line.points.len() - (line.points.len() - 1) % 3);
                line.path = PathKind::Bezier;
                line.topology = Topology::Strip;
                if fields.integer("BezierMode", 0) == BEZIER_BASIC {
                    line.detail = Detail::Segments(fields.count("bezierSegmentsPerCurve", 10).clamp(1, 1000));
                }
            }
            CATENARY if line.points.len() == 2 => {
                fields.get("BezierMode").approximated("the cable has a slack of a fifth");
                line.path = PathKind::Cable(0.2);
            }
            _ => {}
        }
        if line.topology == Topology::Pairs {
            line.points.truncate(line.points.len() / 2 * 2);
        }
        let sprite = self.sprite(object, fields).map(|sprite| crate::assets::Sprite::whole(sprite.cut_out()));
        if sprite.is_some() {
            fields.get("m_Sprite").approximated("the sprite is stretched over the whole line, not over each segment");
        }
        line.material = self.graphic_material(fields, sprite.as_ref());
        Some(line).filter(|line| line.points.len() > 1)
    }
}
