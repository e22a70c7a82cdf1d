//! The lanes of an effect: when each emitter runs, and its bursts.

use egui::{Id, Ui};
use emberlay::{describe::FieldPath, particles::Burst};
use emberlay_edit::{DocumentId, Edit, Place, keys};

use super::lanes::{Lane, Moment, Sheet, Touch};
use crate::ui::theme;

/// The most loops of an emitter that are drawn.
const MAX_LOOPS: usize = 64;
/// A burst at the very end of a loop would never fire, so one stays this many seconds before.
const END_MARGIN: f32 = 0.01;
const NEW_BURST_COUNT: i32 = 20;

pub fn show(ui: &mut Ui, sheet: &mut Sheet, document: DocumentId) {
    let description = sheet.editor.description(document);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, emitter) in description.as_effect().into_iter().flat_map(|effect| &effect.emitters).enumerate() {
        let place = Place::new(document, FieldPath::from("emitters").join(index));
        let label = if emitter.name.is_empty() { format!("emitter {}", index + 1) } else { emitter.name.clone() };
        let lane =
            Lane::new(ui, sheet.axis, Id::new(&place), &format!("{label}: bursts"), place == *sheet.editor.selected());
        let start = if emitter.prewarm && emitter.looping { 0.0 } else { emitter.delay.limits().0 };
        let speed = emitter.simulation_speed.max(f32::EPSILON);
        for lap in 0..if emitter.looping { MAX_LOOPS } else { 1 } {
            let [from, to] = [lap, lap + 1].map(|laps| (start + laps as f32 * emitter.duration) / speed);
            let fill = if lap == 0 { theme::RAISED } else { theme::RAISED.gamma_multiply(0.4) };
            ui.painter().rect_filled(lane.span(from, to).shrink2(egui::vec2(1.0, 0.0)), 3, fill);
        }

        let bursts = place.path.clone().join("bursts");
        let moment = |(index, burst): (usize, &Burst)| Moment {
            path: bursts.clone().join(index),
            time: (start + burst.time) / speed,
            color: theme::BRIGHT,
            caption: burst.count.limits().1.to_string(),
        };
        let moments: Vec<_> = emitter.bursts.iter().enumerate().map(moment).collect();
        let in_loop = |time: f32| keys::rounded((time * speed - start).min(emitter.duration - END_MARGIN));
        let editor = &mut *sheet.editor;
        match lane.moments(ui, &moments, editor.detail.as_ref()) {
            Some(Touch::Pressed(burst)) => {
                editor.select(place);
                editor.detail = Some(burst);
            }
            Some(Touch::Dragged(burst, time)) => {
                _ = editor.apply(document, Edit::set(burst.join("time"), in_loop(time)))
            }
            Some(Touch::Added(time)) => {
                editor.select(place);
                let burst = Burst::at(in_loop(time), NEW_BURST_COUNT);
                editor.detail = editor.apply(document, Edit::insert(bursts.join(emitter.bursts.len()), burst));
            }
            Some(Touch::Missed) => editor.select(place),
            None if lane.name.clicked() => editor.select(place),
            None => {}
        }
        lane.body.on_hover_text_at_pointer("Double-click to add a burst");
    }
}
