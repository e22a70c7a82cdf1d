//! What is drawn over the scene's picture: outlines, grips and the overlay's legend.

use egui::{Color32, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};
use egui_emberlay::ToEmberlay;
use emberlay::Rect;
use emberlay_scene::{NodeClip, NodeRef, Scene};
use glam::Vec2;

use crate::{
    state::{
        nodes::{covering, label},
        overlay::{HEAT, Overlay},
        session::Session,
    },
    ui::{controls, theme},
};

/// Where the output's pixels are in the window.
#[derive(Clone, Copy)]
pub struct OutputMapping {
    pub origin: Pos2,
    pub pixels_per_point: f32,
}

impl OutputMapping {
    pub fn to_window(self, pixel: Vec2) -> Pos2 {
        self.origin + vec2(pixel.x, pixel.y) / self.pixels_per_point
    }

    pub fn to_output(self, point: Pos2) -> Vec2 {
        (point - self.origin).to_emberlay() * self.pixels_per_point
    }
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

pub fn outline_clips(painter: &Painter, mapping: OutputMapping, scene: &Scene) {
    covering(scene).for_each(|node| outline_cover(painter, mapping, node, 1.0));
}

/// The selected node's box, and the clips and masks that cover it.
pub fn outline_selection(painter: &Painter, mapping: OutputMapping, session: &Session) {
    let Some(node) = session.selected.and_then(|id| session.scene.node(id)).filter(|node| node.is_shown()) else {
        return;
    };
    node.clip_chain().for_each(|cover| outline_cover(painter, mapping, cover, 0.6));
    let corners = corners(mapping, node, Rect::from_size(node.size()));
    painter.add(Shape::closed_line(corners.clone(), Stroke::new(3.0, Color32::from_black_alpha(120))));
    painter.add(Shape::closed_line(corners, Stroke::new(1.5, theme::EMBER)));
}

fn outline_cover(painter: &Painter, mapping: OutputMapping, node: NodeRef, opacity: f32) {
    let outline = |frame: NodeRef, rect, color: Color32| {
        painter.add(Shape::closed_line(corners(mapping, frame, rect), Stroke::new(1.0, color.gamma_multiply(opacity))));
    };
    if let Some(NodeClip { frame, clip }) = node.clip() {
        outline(frame, clip.shape().rect, theme::CLIP);
    }
    if let Some(mask) = &node.desc().mask {
        let frame = mask.node.as_deref().and_then(|name| node.linked(name)).unwrap_or(node);
        outline(frame, Rect::from_size(frame.size()), theme::MASK);
    }
}

fn corners(mapping: OutputMapping, node: NodeRef, rect: Rect) -> Vec<Pos2> {
    node.corners_of(rect).into_iter().flatten().map(|corner| mapping.to_window(corner)).collect()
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
