//! A lane of the timeline panel, and the moments that are dragged along it.

use egui::{Align2, Color32, CursorIcon, FontId, Id, Rect, Response, Sense, Ui, pos2, vec2};
use emberlay::describe::FieldPath;
use emberlay_edit::keys;

use crate::{
    state::{editor::Editor, playback::Playback, session::Session},
    ui::{controls, theme, transport::TimeAxis},
};

const HEIGHT: f32 = 22.0;
const GRAB_RADIUS: f32 = 8.0;
/// The steps that a dragged time may keep to, each a whole number of frames, and the least points between two.
const SNAPS: [f32; 5] = [0.05, 0.1, 0.25, 0.5, 1.0];
const SNAP_SPACING: f32 = 6.0;
const FRAMES_PER_SECOND: f32 = 60.0;

/// What the lanes show and change.
pub struct Sheet<'a> {
    pub axis: TimeAxis,
    pub editor: &'a mut Editor,
    pub playback: &'a mut Playback,
    pub session: &'a mut Session,
}

/// A key, a marker, a cue or a burst.
pub struct Moment {
    pub path: FieldPath,
    pub time: f32,
    pub color: Color32,
    pub caption: String,
}

pub struct Lane {
    pub name: Response,
    pub body: Response,
    axis: TimeAxis,
}

/// What the pointer does to a lane's moments.
pub enum Touch {
    /// Either button has gone down on one.
    Pressed(FieldPath),
    Dragged(FieldPath, f32),
    /// A press beside them.
    Missed,
    /// A double click beside them.
    Added(f32),
}

impl Lane {
    pub fn new(ui: &mut Ui, axis: TimeAxis, id: Id, label: &str, is_selected: bool) -> Self {
        let row = ui.allocate_space(vec2(ui.available_width(), HEIGHT)).1;
        let split = axis.across.min - GRAB_RADIUS;
        let name = controls::named(ui.interact(row.with_max_x(split), id.with("name"), Sense::click()), label);
        let body =
            controls::named(ui.interact(row.with_min_x(split), id, Sense::click_and_drag()), &format!("{label} lane"));
        let fill = if is_selected { theme::EMBER.gamma_multiply(0.13) } else { theme::CONTROL.gamma_multiply(0.5) };
        ui.painter().rect_filled(row, 3, fill);
        let color = if is_selected || name.hovered() { theme::BRIGHT } else { theme::TEXT };
        let start = name.rect.left_center() + vec2(6.0, 0.0);
        ui.painter_at(name.rect.shrink2(vec2(2.0, 0.0))).text(
            start,
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(12.5),
            color,
        );
        Self { name, body, axis }
    }

    /// The part of the lane between two times.
    pub fn span(&self, from: f32, to: f32) -> Rect {
        Rect::from_x_y_ranges(
            self.axis.x_of(from.into())..=self.axis.x_of(to.into()),
            self.body.rect.y_range().shrink(4.0),
        )
    }

    /// Shows the moments. A drag moves the one that is `selected`, which a press has made so.
    pub fn moments(&self, ui: &Ui, moments: &[Moment], selected: Option<&FieldPath>) -> Option<Touch> {
        let x_of = |moment: &Moment| self.axis.x_of(moment.time.into());
        let in_view = || moments.iter().filter(|moment| f64::from(moment.time) <= self.axis.seconds);
        let near = |x: f32| {
            let distance = |moment: &&Moment| (x_of(moment) - x).abs();
            in_view()
                .rev()
                .filter(|moment| distance(moment) < GRAB_RADIUS)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        for moment in in_view() {
            let at = pos2(x_of(moment), self.body.rect.center().y);
            ui.painter().text(
                at + vec2(9.0, 0.0),
                Align2::LEFT_CENTER,
                &moment.caption,
                FontId::proportional(11.0),
                moment.color,
            );
            controls::paint_diamond(ui.painter(), at, 7.0, theme::PANEL);
            controls::paint_diamond(
                ui.painter(),
                at,
                6.0,
                if selected == Some(&moment.path) { theme::EMBER } else { moment.color },
            );
        }
        if self.body.hover_pos().and_then(|pointer| near(pointer.x)).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }

        let holds_id = self.body.id.with("holds a moment");
        if let Some(press) = controls::new_press(&self.body) {
            ui.data_mut(|data| data.insert_temp(holds_id, near(press.x).is_some()));
            // A slow frame sees the press of a double click together with its release.
            if !self.body.double_clicked() {
                return Some(near(press.x).map_or(Touch::Missed, |moment| Touch::Pressed(moment.path.clone())));
            }
        }
        let time = snapped(ui, self.axis, self.body.interact_pointer_pos()?.x);
        match ui.data(|data| data.get_temp(holds_id)) {
            Some(true) if self.body.dragged_by(egui::PointerButton::Primary) => {
                let held = moments.iter().find(|moment| Some(&moment.path) == selected && moment.time != time)?;
                Some(Touch::Dragged(held.path.clone(), time))
            }
            Some(true) => None,
            _ => self.body.double_clicked().then_some(Touch::Added(time)),
        }
    }
}

impl Sheet<'_> {
    /// Stops the playhead at a time, and brings the scene there at once.
    pub fn go_to(&mut self, time: f32) {
        self.playback.playing = false;
        self.playback.seek(&mut self.session.scene, time.into());
        self.playback.advance(&mut self.session.scene, None, || true);
        self.editor.time = time;
    }
}

/// The round time nearest to a place across the panel. With Alt it is the nearest frame.
pub fn snapped(ui: &Ui, axis: TimeAxis, x: f32) -> f32 {
    let is_wide_enough = |step: &f32| axis.x_of((*step).into()) - axis.across.min >= SNAP_SPACING;
    let step = match ui.input(|input| input.modifiers.alt) {
        true => FRAMES_PER_SECOND.recip(),
        false => SNAPS.into_iter().find(is_wide_enough).unwrap_or(1.0),
    };
    keys::rounded((axis.time_at(x) as f32 / step).round() * step)
}
