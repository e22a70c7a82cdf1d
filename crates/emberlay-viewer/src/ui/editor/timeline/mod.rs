//! The timeline panel: the playhead, and beneath it a timeline's keys, a scene's states or an effect's emitters.

mod emitters;
mod lanes;
mod ruler;
mod states;
mod tracks;

use egui::{Align, Button, Key, Layout, RichText, ScrollArea, Ui, vec2};
use emberlay::{Play, describe::FieldPath, motion::Timeline};
use emberlay_edit::keys;
use emberlay_scene::Scene;

use self::lanes::Sheet;
use crate::{
    state::{editor::Editor, playback::Playback, session::Session},
    ui::{
        controls, theme,
        transport::{self, TimeAxis},
    },
};

/// The points that the controls above the ruler need.
const BAR_WIDTH: f32 = 640.0;
/// The width of the column of names, in points.
const NAMES: f32 = 170.0;
/// The wait before something that has ended plays again.
const PAUSE_SECONDS: f64 = 0.5;
/// The least and the most seconds in view.
const SECONDS_IN_VIEW: std::ops::RangeInclusive<f64> = 0.5..=120.0;
const FIRST_SECONDS_IN_VIEW: f64 = 2.0;

#[derive(Default)]
pub struct TimelinePanel {
    /// The seconds in view, if the artist has chosen them.
    zoomed: Option<f64>,
    /// The seconds in view in the last frame, which stay during a drag.
    shown: f64,
    /// The range to loop in, if the artist has chosen one.
    range: Option<std::ops::Range<f64>>,
    /// Whether the artist has switched looping on or off.
    loops: Option<bool>,
    /// The timeline that those choices are for.
    subject: Option<FieldPath>,
}

impl TimelinePanel {
    /// Gives the playback its loop, whether or not the panel is in view.
    pub fn follow(&mut self, editor: &mut Editor, playback: &mut Playback, session: &mut Session) {
        if self.subject != editor.timeline {
            *self = Self { subject: editor.timeline.clone(), ..Self::default() };
        }
        let lap = lap(editor, session);
        let range = self.range.clone().unwrap_or(0.0..lap.unwrap_or_else(|| playback.end(&session.scene)));
        playback.loop_range = self.loops.unwrap_or(lap.is_some()).then_some(range);
        // A key must go where the artist has seen the playhead, and not where that has run on to.
        if editor.timeline.is_some() && editor.has_posed && playback.playing {
            playback.playing = false;
            playback.seek(&mut session.scene, editor.time.into());
        }
        editor.has_posed = false;
        editor.time = playback.playhead(&session.scene) as f32;
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, playback: &mut Playback, session: &mut Session) {
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        controls::row(ui, "transport", BAR_WIDTH, |ui| self.bar(ui, editor, playback, &mut session.scene));
        if editor.main().as_scene().is_some() {
            ScrollArea::horizontal().id_salt("states").show(ui, |ui| ui.horizontal(|ui| states::tabs(ui, editor)));
        }
        if !ui.input(|input| input.pointer.any_down()) || self.shown == 0.0 {
            let needed = match editor.timeline {
                Some(_) => (lap(editor, session).unwrap_or_default() + PAUSE_SECONDS).ceil().max(FIRST_SECONDS_IN_VIEW),
                None => lap(editor, session).unwrap_or_else(|| playback.end(&session.scene)),
            };
            self.shown = self.zoomed.unwrap_or(needed);
        }
        let all = ui.available_rect_before_wrap();
        let axis = TimeAxis { across: egui::Rangef::new(all.left() + NAMES, all.right() - 16.0), seconds: self.shown };
        if let Some(range) = ruler::show(ui, axis, playback, &mut session.scene, editor.timeline.is_some()) {
            self.range = Some(range);
            self.loops = Some(true);
        }
        let top = ui.cursor().top();
        let zoom = ui.input(|input| input.zoom_delta());
        if zoom != 1.0 && ui.rect_contains_pointer(all) {
            self.zoomed = Some((self.shown / f64::from(zoom)).clamp(*SECONDS_IN_VIEW.start(), *SECONDS_IN_VIEW.end()));
        }

        let has_lanes = editor.timeline.is_some() || editor.effect_at_hand().is_some();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let mut sheet = Sheet { axis, editor, playback, session };
            match (sheet.editor.timeline.clone(), sheet.editor.effect_at_hand()) {
                (Some(timeline), _) => tracks::show(ui, &mut sheet, &timeline),
                (None, Some(effect)) => emitters::show(ui, &mut sheet, effect),
                (None, None) => states::overview(ui, &mut sheet),
            }
        });
        if has_lanes {
            let x = axis.x_of(playback.playhead(&session.scene));
            let color = if editor.is_recording { theme::ERROR } else { theme::BRIGHT.gamma_multiply(0.6) };
            ui.painter().vline(x, top - 8.0..=all.bottom(), (1.0, color));
        }
    }

    fn bar(&mut self, ui: &mut Ui, editor: &mut Editor, playback: &mut Playback, scene: &mut Scene) {
        transport::buttons(ui, playback, scene);
        let is_looping = playback.loop_range.is_some();
        let tip = "Play a range again and again (L). Drag its ends above the ruler.";
        if ui.add(Button::selectable(is_looping, "Loop")).on_hover_text(tip).clicked()
            | controls::pressed(ui.ctx(), Key::L)
        {
            self.loops = Some(!is_looping);
            self.range = None;
        }
        if editor.main().as_scene().is_some() {
            let record = Button::selectable(editor.is_recording, (RichText::new("⏺").color(theme::ERROR), "Record"));
            let tip = "Each change to a node becomes a key at the playhead (K)";
            if controls::named(ui.add(record), "Record").on_hover_text(tip).clicked()
                | controls::pressed(ui.ctx(), Key::K)
            {
                toggle_recording(editor);
                playback.playing &= !editor.is_recording;
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| transport::settings(ui, playback, scene));
    }
}

/// Recording needs a timeline, so it opens the first or adds one.
fn toggle_recording(editor: &mut Editor) {
    if editor.timeline.is_none() {
        let owner = states::owner(editor);
        let first = owner.clone().join("motion.timelines").join(0);
        match editor.main().get::<Timeline>(&first) {
            Some(_) => editor.timeline = Some(first),
            None => states::add_timeline(editor, &owner),
        }
    }
    editor.is_recording = !editor.is_recording && editor.timeline.is_some();
}

/// The seconds after which the open timeline, or an effect by itself that ends, should start again.
fn lap(editor: &Editor, session: &Session) -> Option<f64> {
    let main = editor.main();
    if let Some(timeline) = editor.timeline.as_ref().and_then(|path| main.get::<Timeline>(path)) {
        let borrowed = keys::motion_of(&main, &keys::owner_of(editor.timeline.as_ref()?))?.timelines.iter();
        let borrowed = borrowed.filter(|other| timeline.tracks_of.as_ref() == Some(&other.name));
        let length = f64::from(borrowed.chain([timeline]).map(keys::length).fold(0.0, f32::max));
        return Some(if timeline.play == Play::Loop && length > 0.0 { length } else { length + 2.0 * PAUSE_SECONDS });
    }
    main.as_effect()?;
    let seconds = session.scene.players(session.selected?).next()?.asset().duration()?;
    Some((f64::from(seconds) + PAUSE_SECONDS).min(*SECONDS_IN_VIEW.end()))
}
