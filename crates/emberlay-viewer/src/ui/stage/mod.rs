//! The scene's picture, to zoom and pan, with its overlays and what it costs.

pub mod gizmos;

use std::time::Duration;

use egui::{
    Align, Align2, FontId, Key, Layout, PointerButton, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, vec2,
};
use egui_emberlay::{Preview, ToEmberlay};
use emberlay::{Color, RenderStats};
use emberlay_headless::wording::count;
use glam::Vec2;

use self::gizmos::OutputMapping;
use super::{controls, display, export_dialog::ExportDialog, theme};
use crate::{
    state::{
        appearance::Appearance,
        nodes::ancestry,
        overlay::{self, Overlay},
        playback::Playback,
        screen::Screen,
        session::Session,
    },
    system::clock,
};

/// The height of the strips above and below the picture.
const TOP: f32 = 44.0;
const BOTTOM: f32 = 30.0;
/// The margin to the left and right of the picture.
const SIDE: f32 = 14.0;
/// How long the window may be held up to reach a moment. The rest of the way is gone in later frames.
const SEEK_BUDGET: Duration = Duration::from_millis(150);
const ZOOMS: std::ops::RangeInclusive<f32> = 0.05..=16.0;
/// The points that the wheel turns to zoom by a factor of e.
const WHEEL_PER_ZOOM: f32 = 250.0;
/// The share that each frame has in the time that is shown, which would else be too restless to read.
const COST_SMOOTHING: f32 = 0.1;

#[derive(Default)]
pub struct Stage {
    pub screen: Screen,
    overlay: Overlay,
    /// Points for each of the screen's pixels. `None` fits the screen in, at its own size at most.
    zoom: Option<f32>,
    /// From the middle of the stage to that of the screen.
    pan: egui::Vec2,
    heat: emberlay::DrawList,
    cost: Cost,
}

#[derive(Default)]
struct Cost {
    stats: RenderStats,
    overdraw: f32,
    /// For playing, painting and handing the frame to the GPU.
    milliseconds: f32,
}

/// The picture in one frame, for whatever handles the pointer on it.
pub struct Picture {
    pub response: Response,
    pub mapping: OutputMapping,
    pub area: Rect,
}

impl Stage {
    /// Moves the scene on by a frame, and shows it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        playback: &mut Playback,
        appearance: Appearance,
        export: &mut ExportDialog,
    ) -> Picture {
        let all = ui.available_rect_before_wrap();
        let area = Rect::from_min_max(all.min + vec2(SIDE, TOP), all.max - vec2(SIDE, BOTTOM));
        let room = area.size().to_emberlay().max(Vec2::ONE);
        let size = self.screen.size_and_ratio(&session.scene).map_or(room, |(size, _)| size);
        let zoom = self.zoom.unwrap_or((room / size).min_element().min(1.0));
        let rect = display::place(ui, &mut session.scene, size, zoom, area.translate(self.pan));
        let mapping = OutputMapping { origin: rect.min, pixels_per_point: ui.pixels_per_point() };
        let response =
            controls::named(ui.interact(area, ui.id().with("stage"), Sense::click_and_drag()), "Picture area");
        let picture = Picture { response, mapping, area };

        let ((), time) = clock::timed(|| {
            advance(ui, session, playback, export);
            self.paint(ui, session, appearance, &picture, rect);
        });
        self.cost.milliseconds += COST_SMOOTHING * (1000.0 * time.as_secs_f32() - self.cost.milliseconds);
        self.navigate(ui, session, &picture, zoom);
        let strip = |rect| UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
        let across = all.shrink2(vec2(SIDE, 0.0));
        ui.scope_builder(strip(across.with_max_y(area.top())), |ui| {
            self.overlay_controls(ui, session);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.zoom_control(ui, zoom));
        });
        ui.scope_builder(strip(across.with_min_y(area.bottom())), |ui| self.figures(ui, session, size));
        export.show(ui, all, &session.scene, appearance, self.screen, (size * ui.pixels_per_point()).round());
        picture
    }

    /// `rect` is the place of the whole screen.
    fn paint(&mut self, ui: &Ui, session: &mut Session, appearance: Appearance, picture: &Picture, rect: Rect) {
        let Picture { response, mapping, area } = picture;
        let output = emberlay::Rect::from_size(session.scene.viewport().size.as_vec2());
        let in_view = emberlay::Rect::new(mapping.to_output(area.min).floor(), mapping.to_output(area.max).ceil());
        let crop = output.intersect(in_view);
        if crop.size().min_element() < 1.0 {
            return;
        }
        session.crop = Some(crop).filter(|crop| *crop != output);
        overlay::paint(self.overlay, session, appearance, theme::MASK.to_emberlay());
        let preview = match self.overlay {
            Overlay::Overdraw => {
                overlay::overdraw(&session.list, &mut self.heat);
                Preview::new(&self.heat).background(Color::BLACK)
            }
            _ => display::preview(appearance, &session.scene, &session.list),
        };
        let shown = Rect::from_min_max(mapping.to_window(crop.min), mapping.to_window(crop.max));
        match preview.over(ui, &response.clone().with_new_rect(shown)) {
            Ok(stats) if matches!(self.overlay, Overlay::None | Overlay::Clips) => self.cost.stats = stats,
            Ok(_) => {}
            Err(error) => {
                _ = ui.painter().text(shown.center(), Align2::CENTER_CENTER, error, FontId::default(), theme::ERROR)
            }
        }
        if self.overlay != Overlay::Coverage {
            self.cost.overdraw = overlay::mean_overdraw(&session.list);
        }
        let painter = ui.painter().with_clip_rect(area.expand(1.0));
        painter.rect_stroke(rect, 0, Stroke::new(1.0, theme::CONTROL), StrokeKind::Outside);
        if self.overlay == Overlay::Clips {
            gizmos::outline_clips(&painter, *mapping, &session.scene);
        }
    }

    /// The wheel scrolls a list of the scene, and elsewhere zooms about the pointer. The other buttons drag the view.
    fn navigate(&mut self, ui: &Ui, session: &mut Session, Picture { response, mapping, area }: &Picture, zoom: f32) {
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            self.pan += response.drag_delta();
        }
        let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
        let (wheel, mut factor) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        if wheel != egui::Vec2::ZERO {
            let top = session.nodes_at(mapping.to_output(pointer), Session::HIT_COVERAGE).first().copied();
            let is_in_list = |&id: &_| {
                session.scene.node(id).into_iter().flat_map(ancestry).any(|node| node.desc().scroll.is_some())
            };
            match top.filter(is_in_list) {
                Some(id) => session.scroll_by(id, -wheel.to_emberlay() * mapping.pixels_per_point),
                None => factor *= (wheel.y / WHEEL_PER_ZOOM).exp(),
            }
            ui.ctx().request_repaint();
        }
        if factor != 1.0 {
            let new = *self.zoom.insert((zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end()));
            let from_middle = pointer - area.center();
            self.pan = from_middle + (self.pan - from_middle) * new / zoom;
            ui.ctx().request_repaint();
        }
    }

    fn zoom_control(&mut self, ui: &mut Ui, zoom: f32) {
        let button = controls::named(ui.button(format!("{:.0}%", 100.0 * zoom)), "Zoom");
        let button = button
            .on_hover_text("The wheel zooms, also with Ctrl over a list. The middle or right button pans. F fits.");
        let mut chosen = controls::pressed(ui.ctx(), Key::F).then_some(None);
        egui::Popup::menu(&button).show(|ui| {
            for (name, zoom) in
                [("Fit", None), ("50%", Some(0.5)), ("100%", Some(1.0)), ("200%", Some(2.0)), ("400%", Some(4.0))]
            {
                chosen = chosen.or(ui.button(name).clicked().then_some(zoom));
            }
        });
        if let Some(zoom) = chosen {
            self.zoom = zoom;
            self.pan = egui::Vec2::ZERO;
            ui.ctx().request_repaint();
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

    fn figures(&self, ui: &mut Ui, session: &Session, size: Vec2) {
        let scene = &session.scene;
        let small = |text: String| RichText::new(text).small().weak();
        let counts = [
            (scene.particle_count(), "particle"),
            (scene.emitter_count(), "emitter"),
            (self.cost.stats.draw_calls as usize, "draw call"),
            (self.cost.stats.passes as usize, "pass"),
        ];
        let counts = counts.map(|(number, noun)| count(number, noun)).join("  ·  ");
        let Cost { overdraw, milliseconds, .. } = self.cost;
        let figures =
            controls::one_line(ui, small(format!("{counts}  ·  overdraw {overdraw:.2}×  ·  {milliseconds:.1} ms")));
        figures.on_hover_text("The primitives on each pixel on average, and this machine's processor time for a frame");

        let scale = scene.scaling().factor(size, scene.design_size());
        let screen = format!("{:.0} × {:.0}  ·  {:?}: UI scale {scale:.2}", size.x, size.y, scene.scaling());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| controls::one_line(ui, small(screen)));
    }
}

fn advance(ui: &Ui, session: &mut Session, playback: &mut Playback, export: &mut ExportDialog) {
    // The list holds the effects' geometry, whose memory the next step reuses.
    session.list.clear();
    export.advance(ui.ctx(), playback, &mut session.scene);
    // egui may run a frame twice, and its time must pass once.
    let elapsed = (ui.ctx().current_pass_index() == 0).then(|| ui.input(|input| input.stable_dt));
    if !export.is_recording() && playback.advance(&mut session.scene, elapsed, clock::within(SEEK_BUDGET)) {
        ui.ctx().request_repaint();
    }
}
