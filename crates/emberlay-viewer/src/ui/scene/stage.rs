//! The scene's picture, and what the pointer does to it.

use egui::{
    Align, Align2, CursorIcon, FontId, Key, Layout, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder,
    vec2,
};
use egui_emberlay::{Preview, ToEmberlay};
use emberlay::{Color, RenderStats};
use emberlay_headless::wording::count;
use emberlay_scene::NodeId;
use glam::Vec2;

use super::gizmos::{self, OutputMapping};
use crate::{
    state::{
        appearance::Appearance,
        overlay::{self, Overlay},
        screen::Screen,
        session::Session,
    },
    ui::{controls, display, theme},
};

/// The height of the strips above and below the picture.
const TOP: f32 = 44.0;
const BOTTOM: f32 = 30.0;
/// The margin to the left and right of the picture.
const SIDE: f32 = 14.0;
/// How near to a selected effect's centre a drag takes hold of it, in points.
const GRIP_RADIUS: f32 = 14.0;
/// How much of a node must show at a point for the pointer to be on it.
const HIT_COVERAGE: f32 = 0.1;

#[derive(Default)]
pub struct Stage {
    pub screen: Screen,
    overlay: Overlay,
    drag: Option<Drag>,
    heat: emberlay::DrawList,
    cost: RenderStats,
}

#[derive(Clone, Copy)]
enum Drag {
    Scroll(NodeId),
    /// From the pointer to the node's centre, in output pixels.
    Move(NodeId, Vec2),
}

impl Stage {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, appearance: Appearance) {
        let all = ui.max_rect();
        let area = Rect::from_min_max(all.min + vec2(SIDE, TOP), all.max - vec2(SIDE, BOTTOM));
        let room = area.size().to_emberlay().max(Vec2::ONE);
        let size = self.screen.size_and_ratio(&session.scene).map_or(room, |(size, _)| size);
        let zoom = (room / size).min_element().min(1.0);
        let rect = display::place(ui, &mut session.scene, size, zoom, area);
        let mapping = OutputMapping { origin: rect.min, pixels_per_point: ui.pixels_per_point() };
        let response = ui.interact(rect, ui.id().with("stage"), Sense::click_and_drag());

        overlay::paint(self.overlay, session, appearance, theme::MASK.to_emberlay());
        let preview = match self.overlay {
            Overlay::Overdraw => {
                overlay::overdraw(&session.list, &mut self.heat);
                Preview::new(&self.heat).background(Color::BLACK)
            }
            _ => display::preview(appearance, &session.scene, &session.list),
        };
        match preview.over(ui, &response) {
            Ok(cost) if matches!(self.overlay, Overlay::None | Overlay::Clips) => self.cost = cost,
            Ok(_) => {}
            Err(error) => {
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, error, FontId::default(), theme::ERROR);
            }
        }
        ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, theme::CONTROL), StrokeKind::Outside);
        self.interact(ui, &response, mapping, session);

        let painter = ui.painter().with_clip_rect(area);
        if self.overlay == Overlay::Clips {
            gizmos::outline_clips(&painter, mapping, &session.scene);
        }
        if !session.is_bare_effect() {
            gizmos::outline_selection(&painter, mapping, session);
        }
        if let Some((_, center)) = handle(session).filter(|_| response.hovered() || !session.is_bare_effect()) {
            gizmos::handle(&painter, mapping.to_window(center));
        }
        let strip = |rect| UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
        let across = all.shrink2(vec2(SIDE, 0.0));
        ui.scope_builder(strip(across.with_max_y(area.top())), |ui| self.overlay_controls(ui, session));
        ui.scope_builder(strip(across.with_min_y(area.bottom())), |ui| self.figures(ui, session, size, zoom));
    }

    fn interact(&mut self, ui: &Ui, response: &Response, mapping: OutputMapping, session: &mut Session) {
        let under = |session: &Session, point| -> Vec<_> {
            session.scene.nodes_at(&session.list, mapping.to_output(point), HIT_COVERAGE).collect()
        };
        let grab = |session: &Session, point| {
            let (id, center) = handle(session)?;
            let holds = session.is_bare_effect() || mapping.to_window(center).distance(point) <= GRIP_RADIUS;
            holds.then(|| Drag::Move(id, center - mapping.to_output(point)))
        };
        if let Some(start) = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()) {
            self.drag = grab(session, start).or_else(|| under(session, start).first().copied().map(Drag::Scroll));
        }
        let pixels = |points: egui::Vec2| points.to_emberlay() * mapping.pixels_per_point;
        match (self.drag.filter(|_| response.dragged()), response.interact_pointer_pos()) {
            (Some(Drag::Scroll(id)), _) => session.scroll_by(id, -pixels(response.drag_delta())),
            (Some(Drag::Move(id, offset)), Some(pointer)) => {
                session.move_to(id, mapping.to_output(pointer) + offset);
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            (None, Some(pointer)) if response.clicked() && !session.is_bare_effect() => {
                // Another click goes on to the node beneath, and at last to none.
                let stack = under(session, pointer);
                let next = stack.iter().position(|&id| Some(id) == session.selected).map_or(0, |index| index + 1);
                session.select(stack.get(next).copied());
            }
            _ => {}
        }
        if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
            let wheel = ui.input(|input| input.smooth_scroll_delta());
            if wheel != egui::Vec2::ZERO
                && let Some(&id) = under(session, pointer).first()
            {
                session.scroll_by(id, -pixels(wheel));
                ui.ctx().request_repaint();
            }
            if grab(session, pointer).is_some() {
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
            }
        }
    }

    fn overlay_controls(&mut self, ui: &mut Ui, session: &Session) {
        let overlays = [
            (Overlay::None, "Picture", "The scene as it is (1)"),
            (Overlay::Clips, "Clips", "Outline every clip and mask (2)"),
            (Overlay::Coverage, "Coverage", "Tint what the clips and masks leave (3)"),
            (Overlay::Overdraw, "Overdraw", "How often each pixel is drawn (4)"),
        ];
        let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];
        let by_key = keys.iter().position(|&key| controls::pressed(ui.ctx(), key)).map(|index| overlays[index].0);
        self.overlay = controls::segments(ui, self.overlay, &overlays).or(by_key).unwrap_or(self.overlay);
        gizmos::legend(ui, self.overlay, session);
    }

    fn figures(&self, ui: &mut Ui, session: &Session, size: Vec2, zoom: f32) {
        let scene = &session.scene;
        let small = |text: String| RichText::new(text).small().weak();
        let counts = [
            (scene.particle_count(), "particle"),
            (scene.emitter_count(), "emitter"),
            (self.cost.draw_calls as usize, "draw call"),
            (self.cost.passes as usize, "pass"),
        ];
        let counts = counts.map(|(number, noun)| count(number, noun)).join("  ·  ");
        controls::one_line(ui, small(counts));

        let scale = scene.scaling().factor(size, scene.design_size());
        let shown = if zoom < 1.0 { format!("  ·  shown at {:.0}%", 100.0 * zoom) } else { String::new() };
        let screen = format!("{:.0} × {:.0}  ·  {:?}: UI scale {scale:.2}{shown}", size.x, size.y, scene.scaling());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| controls::one_line(ui, small(screen)));
    }
}

/// The selected node, if it has an effect, and its centre in the output.
fn handle(session: &Session) -> Option<(NodeId, Vec2)> {
    let node = session.scene.node(session.selected?).filter(|node| node.desc().effect.is_some() && node.is_shown())?;
    Some((node.id(), node.bounds().center()))
}
