//! Pictures of why a scene looks as it does: its clips, their coverage, and its overdraw.

use std::sync::Arc;

use eframe::egui::{self, Color32, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};
use egui_emberlay::{Preview, ToEmberlay};
use emberlay::{
    Blend, Color, DrawList, Geometry, Material, Paint, Rect, Sides, Sprite, Vertex, Viewport,
    list::{Draw, Primitives},
};
use emberlay_scene::{
    NodeId, NodeRef, Scene,
    desc::{Anchor, FillDesc, NodeDesc, SortDesc},
};
use glam::Vec2;

use super::{
    session::{Session, label},
    stage::Mapping,
};
use crate::view::{controls, look::Look, theme};

/// What each layer of overdraw adds. The channels fill one after another: red, then yellow, then white.
const HEAT: [u8; 3] = [36, 13, 5];
/// The most nodes whose coverage is shown at once.
const MOST_PROBES: usize = 200;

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
pub fn paint(overlay: Overlay, session: &mut Session, look: Look) {
    let Session { scene, list, selected, .. } = session;
    let covered: Vec<NodeId> = match (overlay, *selected) {
        (Overlay::Coverage, Some(id)) => vec![id],
        (Overlay::Coverage, None) => covering(scene).take(MOST_PROBES).map(NodeRef::id).collect(),
        _ => Vec::new(),
    };
    let color = theme::MASK.to_emberlay().with_alpha(if selected.is_some() { 0.6 } else { 0.4 });
    let probes: Vec<_> = covered.into_iter().filter_map(|id| scene.add(id, probe(color)).ok()).collect();
    match overlay {
        Overlay::Overdraw => scene.paint(list),
        _ => look.paint(scene, list),
    }
    for probe in probes {
        scene.remove(probe);
    }
}

fn probe(color: emberlay::Color) -> NodeDesc {
    let (mut node, mut fill, mut sort) = (NodeDesc::default(), FillDesc::default(), SortDesc::default());
    (fill.color, sort.queue) = (color, Some(i32::MAX));
    (node.anchor, node.size) = (Some(Anchor::Center), Vec2::splat(1e5).into());
    (node.fill, node.sort, node.hit) = (Some(fill.into()), Some(sort), Some(false));
    node
}

/// The nodes in view that clip or mask.
fn covering(scene: &Scene) -> impl Iterator<Item = NodeRef<'_>> {
    let output = Rect::from_size(scene.viewport().size.as_vec2());
    scene.nodes().filter(move |node| {
        (node.desc().clip.is_some() || node.desc().mask.is_some()) && node.is_shown() && node.bounds().overlaps(output)
    })
}

/// Every primitive of every layer, untextured and adding the same light.
pub fn overdraw<'a>(list: &DrawList, heat: &'a mut DrawList) -> Preview<'a> {
    let material = Material::default().with_blend(Blend::Additive);
    let paint = Paint::new(&material).tinted(Color::from_rgba8([HEAT[0], HEAT[1], HEAT[2], 255]));
    let mut painter = emberlay::Painter::new(heat, Viewport::new(list.size().x, list.size().y));
    for draw in list.draws() {
        painter.scoped(|painter| {
            painter.clip(draw.clip);
            painter.geometry(&Arc::new(blank(list, draw)), draw.transform, paint);
        });
    }
    painter.finish();
    Preview::new(heat).background(Color::BLACK)
}

fn blank(list: &DrawList, draw: &Draw) -> Geometry {
    const WHITE: [u8; 4] = [255; 4];
    let (source, mut blank) = (list.geometry(draw.geometry), Geometry::default());
    match &draw.primitives {
        Primitives::Sprites(range) => {
            let sprites = &source.sprites[range.start as usize..range.end as usize];
            blank.sprites.extend(sprites.iter().map(|&sprite| Sprite { color: WHITE, ..sprite }));
        }
        Primitives::Triangles(range) => {
            let corner = |&index: &u32| source.vertices.get(index as usize).map_or(glam::Vec3::NAN, |at| at.position);
            let corners = source.indices[range.start as usize..range.end as usize].iter().map(corner);
            blank.vertices.extend(corners.map(|position| Vertex::new(position, Vec2::ZERO, WHITE)));
            blank.indices.extend(0..blank.vertices.len() as u32);
        }
        _ => {}
    }
    blank.bounds = draw.bounds.transform(draw.transform.inverse());
    blank
}

pub fn legend(ui: &mut Ui, overlay: Overlay, session: &Session) {
    let mut key = |color: Color32, name: &str| {
        let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_filled(rect, 3, color);
        controls::one_line(ui, RichText::new(name).small().weak());
    };
    match overlay {
        Overlay::None => {}
        Overlay::Clips => {
            [(theme::CLIP, "clip"), (theme::MASK, "mask")].into_iter().for_each(|(color, name)| key(color, name))
        }
        Overlay::Coverage => match session.selected.and_then(|id| session.scene.node(id)) {
            Some(node) => key(theme::MASK, &format!("where {} can show", label(node))),
            None => key(theme::MASK, "what each clip and mask leaves; select a node for its own"),
        },
        Overlay::Overdraw => {
            for times in [1, 3, 7, 20, 50] {
                let [r, g, b] = HEAT.map(|channel| channel.saturating_mul(times));
                key(Color32::from_rgb(r, g, b), &format!("{times}×"));
            }
        }
    }
}

pub fn outline_clips(painter: &Painter, mapping: Mapping, scene: &Scene) {
    covering(scene).for_each(|node| outline_cover(painter, mapping, node, 1.0));
}

/// The selected node's box, and the clips and masks that cover it.
pub fn outline_selection(painter: &Painter, mapping: Mapping, session: &Session) {
    let Some(node) = session.selected.and_then(|id| session.scene.node(id)).filter(|node| node.is_shown()) else {
        return;
    };
    node.clip_chain().for_each(|cover| outline_cover(painter, mapping, cover, 0.6));
    let corners = corners(mapping, node, Rect::from_size(node.size()));
    painter.add(Shape::closed_line(corners.clone(), Stroke::new(3.0, Color32::from_black_alpha(120))));
    painter.add(Shape::closed_line(corners, Stroke::new(1.5, theme::EMBER)));
}

fn outline_cover(painter: &Painter, mapping: Mapping, node: NodeRef, opacity: f32) {
    let outline = |frame: NodeRef, rect, color: Color32| {
        painter.add(Shape::closed_line(corners(mapping, frame, rect), Stroke::new(1.0, color.gamma_multiply(opacity))));
    };
    if let Some((frame, rect)) = clip_box(node) {
        outline(frame, rect, theme::CLIP);
    }
    if let Some(mask) = &node.desc().mask {
        let frame = mask.node.as_deref().and_then(|name| node.linked(name)).unwrap_or(node);
        outline(frame, Rect::from_size(frame.size()), theme::MASK);
    }
}

/// The box that a node clips to, in the coordinates of the node that it is taken from.
pub fn clip_box(node: NodeRef) -> Option<(NodeRef, Rect)> {
    let clip = node.desc().clip.as_ref()?;
    let frame = clip.node.as_deref().and_then(|name| node.linked(name)).unwrap_or(node);
    let padding = Sides::from(clip.padding);
    Some((frame, Rect::new(padding.top_left(), frame.size() - padding.bottom_right())))
}

fn corners(mapping: Mapping, node: NodeRef, Rect { min, max }: Rect) -> Vec<Pos2> {
    let transform = node.target_from_local();
    let around = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
    around.map(|corner| mapping.to_window(transform.transform_point2(corner))).into()
}

/// The grip by which an effect is dragged.
pub fn handle(painter: &Painter, center: Pos2) {
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(140)), Stroke::new(1.5, theme::BRIGHT)] {
        painter.circle_stroke(center, 6.0, stroke);
        for way in [egui::Vec2::X, egui::Vec2::Y, -egui::Vec2::X, -egui::Vec2::Y] {
            painter.line_segment([center + 6.0 * way, center + 12.0 * way], stroke);
        }
    }
}
