//! The ruler, with the playhead on it and the loop's range above it.

use std::ops::Range;

use egui::{CursorIcon, Rect, Sense, Ui, pos2, vec2};
use emberlay_scene::Scene;

use super::lanes::snapped;
use crate::{
    state::playback::Playback,
    ui::{
        controls, theme,
        transport::{self, TimeAxis},
    },
};

/// The heights of the band for the loop and of the ruler, in points.
const BAND: f32 = 9.0;
const RULER: f32 = 30.0;
const SHORTEST_LOOP: f64 = 0.05;

/// Returns the loop's range while one of its ends is dragged. With `snaps`, the playhead keeps to round times.
pub fn show(
    ui: &mut Ui,
    axis: TimeAxis,
    playback: &mut Playback,
    scene: &mut Scene,
    snaps: bool,
) -> Option<Range<f64>> {
    let all = ui.allocate_space(vec2(ui.available_width(), BAND + RULER)).1;
    let rect = Rect::from_x_y_ranges(axis.across.expand(10.0), all.top() + BAND..=all.bottom());
    let response = controls::named(ui.interact(rect, ui.id().with("ruler"), Sense::click_and_drag()), "Ruler");
    let pointer = response.interact_pointer_pos();
    playback.is_scrubbing = pointer.is_some();
    if let Some(time) =
        pointer.map(|pointer| if snaps { snapped(ui, axis, pointer.x).into() } else { axis.time_at(pointer.x) })
    {
        playback.playing &= !snaps;
        playback.seek(scene, time);
    }
    transport::paint_ruler(ui.painter(), axis, &response, playback, scene);

    let Range { start, end } = playback.loop_range.clone()?;
    let y = all.top() + BAND / 2.0;
    ui.painter().hline(axis.x_of(start)..=axis.x_of(end), y, (3.0, theme::CLIP.gamma_multiply(0.5)));
    let [new_start, new_end] = [("Loop start", start), ("Loop end", end)].map(|(name, time)| {
        let grip = Rect::from_center_size(pos2(axis.x_of(time), y), vec2(7.0, BAND));
        let response =
            controls::named(ui.interact(grip.expand(3.0), ui.id().with(name), Sense::click_and_drag()), name);
        ui.painter().rect_filled(grip, 2, if response.hovered() { theme::BRIGHT } else { theme::CLIP });
        let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(name);
        response.interact_pointer_pos().map(|pointer| f64::from(snapped(ui, axis, pointer.x)))
    });
    (new_start.map(|time| time.min(end - SHORTEST_LOOP).max(0.0)..end))
        .or(new_end.map(|time| start..time.max(start + SHORTEST_LOOP)))
}
