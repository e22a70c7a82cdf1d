//! Pictures of why a scene looks as it does: its clips, their coverage, and its overdraw.

use std::sync::Arc;

use emberlay::{
    Blend, Color, DrawList, Geometry, Material, Paint, Sprite, Vertex, Viewport,
    list::{DrawCommand, Kernel, LayerContent, Primitives},
};
use emberlay_scene::{
    NodeId, NodeRef,
    desc::{Anchor, FillDesc, NodeDesc, SortDesc},
};
use glam::Vec2;

use super::{
    appearance::{Appearance, painter},
    nodes::covering,
    session::Session,
};

/// What each layer of overdraw adds. The channels fill one after another: red, then yellow, then white.
pub const HEAT: [u8; 3] = [36, 13, 5];
/// The most nodes whose coverage is shown at once.
const MAX_PROBES: usize = 200;
/// The side of a probe, in its node's units: larger than any screen.
const PROBE_SIZE: f32 = 1e5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Overlay {
    #[default]
    None,
    Clips,
    Coverage,
    Overdraw,
}

/// Paints the scene into the session's list.
///
/// Coverage is shown by the scene itself: for one painting, a node gets a boundless child that is sorted to the front.
pub fn paint(overlay: Overlay, session: &mut Session, appearance: Appearance, coverage_color: Color) {
    let Session { scene, list, crop, selected, .. } = session;
    let covered: Vec<NodeId> = match (overlay, *selected) {
        (Overlay::Coverage, Some(id)) => vec![id],
        (Overlay::Coverage, None) => covering(scene).take(MAX_PROBES).map(NodeRef::id).collect(),
        _ => Vec::new(),
    };
    // Several probes may overlap, so each is fainter.
    let color = coverage_color.with_alpha(if selected.is_some() { 0.6 } else { 0.4 });
    let probes: Vec<_> = covered.into_iter().filter_map(|id| scene.add(id, probe(color)).ok()).collect();
    match overlay {
        Overlay::Overdraw => scene.paint_with(&mut painter(scene, list, *crop)),
        _ => appearance.paint(scene, list, *crop),
    }
    for probe in probes {
        scene.remove(probe);
    }
}

fn probe(color: Color) -> NodeDesc {
    let mut fill = FillDesc::default();
    fill.color = color;
    let mut sort = SortDesc::default();
    sort.queue = Some(i32::MAX);
    let mut node = NodeDesc::default();
    node.anchor = Some(Anchor::Center);
    node.size = Vec2::splat(PROBE_SIZE).into();
    node.fill = Some(fill.into());
    node.sort = Some(sort);
    node.hit = Some(false);
    node
}

/// Paints into `heat` every primitive of every layer, untextured and adding the same light.
pub fn overdraw(list: &DrawList, heat: &mut DrawList) {
    let material = Material::default().with_blend(Blend::Additive);
    let paint = Paint::new(&material).tinted(Color::from_rgba8([HEAT[0], HEAT[1], HEAT[2], 255]));
    let mut painter = emberlay::Painter::new(heat, Viewport::new(list.size().x, list.size().y));
    for draw in draws_in_place(list) {
        painter.scoped(|painter| {
            painter.clip(draw.clip);
            painter.geometry(&Arc::new(blank(list, draw)), draw.transform, paint);
        });
    }
    painter.finish();
}

/// About how many primitives lie on each pixel, on average.
pub fn mean_overdraw(list: &DrawList) -> f32 {
    let area_of = |draw: &DrawCommand| {
        let (source, room) = (list.geometry(draw.geometry), draw.bounds.size().max(Vec2::ZERO).element_product());
        let scale = draw.transform.matrix2.determinant().abs();
        // A primitive counts whole if its centre is within the draw's clips.
        let seen = |center: Vec2, area: f32| match area * scale {
            area if area >= room => room,
            area if draw.bounds.contains(draw.transform.transform_point2(center)) => area,
            _ => 0.0,
        };
        match &draw.primitives {
            Primitives::Sprites(range) => {
                let sprites = source.sprites[range.start as usize..range.end as usize].iter();
                sprites.map(|sprite| seen(sprite.center, 4.0 * sprite.right.perp_dot(sprite.up).abs())).sum::<f32>()
            }
            Primitives::Triangles(_) | Primitives::Strips(_) | Primitives::Copies(..) => {
                let corners =
                    draw.triangles(source).map(|triangle| triangle.vertices.map(|corner| corner.position.truncate()));
                corners.map(|[a, b, c]| seen((a + b + c) / 3.0, (b - a).perp_dot(c - a).abs() / 2.0)).sum()
            }
        }
    };
    draws_in_place(list).fold(0.0, |sum, draw| sum + area_of(draw)) / list.size().as_vec2().element_product().max(1.0)
}

/// The draws whose pixels are the output's. Those under a tilt have others, so the tilted picture stands for them.
fn draws_in_place(list: &DrawList) -> impl Iterator<Item = &DrawCommand> {
    let mut is_projected = vec![false; list.layers().len()];
    for (index, layer) in list.layers().iter().enumerate().rev() {
        let projects = match layer.content {
            LayerContent::Step(step) => matches!(list.steps()[step as usize].kernel, Kernel::Project(_)),
            _ => false,
        };
        if projects || is_projected[index] {
            list.reads_of(index).for_each(|read| is_projected[read] = true);
        }
    }
    let in_place = list.layers().iter().zip(is_projected).filter(|(_, is_projected)| !is_projected);
    in_place.flat_map(|(layer, _)| list.draws_of(layer))
}

fn blank(list: &DrawList, draw: &DrawCommand) -> Geometry {
    const WHITE: [u8; 4] = [255; 4];
    let source = list.geometry(draw.geometry);
    let mut blank = Geometry::default();
    match &draw.primitives {
        Primitives::Sprites(range) => {
            let sprites = &source.sprites[range.start as usize..range.end as usize];
            blank.sprites.extend(sprites.iter().map(|&sprite| Sprite { color: WHITE, ..sprite }));
        }
        Primitives::Triangles(_) | Primitives::Strips(_) | Primitives::Copies(..) => {
            let corners = draw.triangles(source).flat_map(|triangle| triangle.vertices);
            blank.vertices.extend(corners.map(|corner| Vertex::new(corner.position, Vec2::ZERO, WHITE)));
            blank.indices.extend(0..blank.vertices.len() as u32);
        }
    }
    blank.bounds = draw.bounds.transform(draw.transform.inverse());
    blank
}
