//! The lanes of the open timeline: its markers and cues, and each track's keys.

use std::collections::HashSet;

use egui::{Id, Popup, Ui};
use emberlay::{
    Ease,
    describe::{Describe, FieldPath},
    motion::{Cue, PropertyKey, PropertyTrack, Timeline},
};
use emberlay_edit::{DocumentId, Edit, Place, keys, walk};

use super::lanes::{Lane, Moment, Sheet, Touch};
use crate::{
    state::editor::preview::posed_node,
    ui::{editor::widgets::ease, theme},
};

const MAIN: DocumentId = DocumentId::MAIN;

pub fn show(ui: &mut Ui, sheet: &mut Sheet, path: &FieldPath) {
    let main = sheet.editor.main();
    let Some(timeline) = main.get::<Timeline>(path) else { return };
    ui.spacing_mut().item_spacing.y = 2.0;
    events(ui, sheet, path, timeline);
    let of_selected = keys::tracks_on(&main, path, &sheet.editor.selected().path);
    for (index, own) in timeline.tracks.iter().enumerate() {
        track(ui, sheet, path, index, own, of_selected.contains(&index));
    }
    if let Some(other) = &timeline.tracks_of {
        ui.weak(format!("It also plays the tracks of {other:?}."));
    } else if timeline.tracks.is_empty() {
        ui.weak("Switch Record on, move the playhead and change a node. Or click a diamond in the inspector.");
    }
}

/// A lane for the markers, and one for the cues of each node, since cues often come at one moment.
fn events(ui: &mut Ui, sheet: &mut Sheet, path: &FieldPath, timeline: &Timeline) {
    let marker = |(index, (time, name)): (usize, &(f32, String))| Moment {
        path: path.clone().join("markers").join(index),
        time: *time,
        color: theme::GOOD,
        caption: name.clone(),
    };
    let markers: Vec<_> = timeline.markers.iter().enumerate().map(marker).collect();
    if let Some(time) = event_lane(ui, sheet, "Markers", &markers, 0.into(), timeline) {
        super::states::add_marker(sheet.editor, time);
    }
    let mut nodes = HashSet::new();
    for node in timeline.cues.iter().map(|cue| &cue.node).filter(|node| nodes.insert(*node)) {
        let cue = |(index, cue): (usize, &Cue)| Moment {
            path: path.clone().join("cues").join(index),
            time: cue.time,
            color: theme::CLIP,
            caption: (&cue.action as &dyn Describe).struct_schema().map_or("", |variant| variant.name).into(),
        };
        let cues: Vec<_> = timeline.cues.iter().enumerate().filter(|(_, cue)| cue.node == *node).map(cue).collect();
        if let Some(time) = event_lane(ui, sheet, &format!("{node}: cues"), &cues, "time".into(), timeline) {
            super::states::add_event(sheet.editor, "cues", time, |time| Box::new(Cue::new().time(time).node(node)));
        }
    }
}

/// `time_field` leads from an event to its time. Returns the time at which the artist wants another event.
fn event_lane(
    ui: &mut Ui,
    sheet: &mut Sheet,
    name: &str,
    events: &[Moment],
    time_field: FieldPath,
    timeline: &Timeline,
) -> Option<f32> {
    let lane = Lane::new(ui, sheet.axis, Id::new(("events", name)), name, false);
    let touch = lane.moments(ui, events, sheet.editor.detail.as_ref());
    Popup::context_menu(&lane.body).show(|ui| delete_button(ui, sheet));
    match touch? {
        Touch::Pressed(event) => sheet.editor.select_detail(event),
        Touch::Dragged(event, time) => {
            sheet.editor.apply(MAIN, Edit::set(event.join(time_field), time.min(timeline.duration.unwrap_or(time))));
        }
        Touch::Missed => sheet.editor.detail = None,
        Touch::Added(time) => return Some(time),
    }
    None
}

fn track(ui: &mut Ui, sheet: &mut Sheet, timeline: &FieldPath, index: usize, track: &PropertyTrack, is_selected: bool) {
    let path = timeline.clone().join("tracks").join(index);
    let label =
        if track.node.is_empty() { track.property.to_string() } else { format!("{}: {}", track.node, track.property) };
    let lane =
        Lane::new(ui, sheet.axis, Id::new(&path), &label, is_selected || sheet.editor.detail.as_ref() == Some(&path));
    if !ui.is_rect_visible(lane.body.rect) {
        return;
    }
    for [from, to] in track.keys.array_windows().filter(|[from, to]| from.value != to.value) {
        let way = lane.span(track.delay + from.time, track.delay + to.time);
        ui.painter().rect_filled(way, 2, theme::RAISED.gamma_multiply(0.5));
        ease::paint(ui.painter(), way.shrink(2.0), from.ease.unwrap_or(track.ease));
    }
    let moment = |(index, key): (usize, &PropertyKey)| Moment {
        path: path.clone().join("keys").join(index),
        time: track.delay + key.time,
        color: theme::BRIGHT,
        caption: String::new(),
    };
    let moments: Vec<_> = track.keys.iter().enumerate().map(moment).collect();
    let touch = lane.moments(ui, &moments, sheet.editor.detail.as_ref());
    let is_name_clicked = lane.name.clicked() || lane.name.secondary_clicked();
    let node = (touch.is_some() || is_name_clicked)
        .then(|| keys::node_named(&sheet.editor.main(), timeline, &track.node))
        .flatten();
    let select = |sheet: &mut Sheet, detail| {
        sheet.editor.select(Place::new(MAIN, node.clone().unwrap_or_default()));
        sheet.editor.select_detail(detail);
    };
    match touch {
        Some(Touch::Pressed(key)) => {
            moments.iter().filter(|moment| moment.path == key).for_each(|moment| sheet.go_to(moment.time));
            select(sheet, key);
        }
        Some(Touch::Dragged(key, time)) => {
            sheet.editor.detail = sheet.editor.apply(MAIN, Edit::MoveKey(key, keys::rounded(time - track.delay)));
            sheet.playback.seek(&mut sheet.session.scene, time.into());
        }
        Some(Touch::Added(time)) => {
            add_key(sheet, &path, track, node.as_ref(), time).into_iter().for_each(|key| select(sheet, key))
        }
        Some(Touch::Missed) => select(sheet, path.clone()),
        None if is_name_clicked => select(sheet, path.clone()),
        None => {}
    }
    Popup::context_menu(&lane.name).show(|ui| delete_button(ui, sheet));
    Popup::context_menu(&lane.body).show(|ui| key_menu(ui, sheet, &path));
}

/// Adds a key that changes nothing: it has the value that the track has at that time.
fn add_key(
    sheet: &mut Sheet,
    path: &FieldPath,
    track: &PropertyTrack,
    node: Option<&FieldPath>,
    time: f32,
) -> Option<FieldPath> {
    sheet.go_to(time);
    let time = keys::rounded(time - track.delay);
    let index = track.keys.partition_point(|key| key.time <= time);
    let now = || {
        let node = posed_node(sheet.editor, Some(sheet.session), node?)?;
        let property = keys::property(&node, &track.property)?;
        property.key_of(property.get(&node)?)
    };
    let value = now().or_else(|| Some(track.keys.get(index.saturating_sub(1))?.value.clone()))?;
    sheet.editor.apply(MAIN, Edit::insert(path.clone().join("keys").join(index), PropertyKey::new(time, value)))
}

/// A right click on a key gives its ease. One beside the keys gives the track's.
fn key_menu(ui: &mut Ui, sheet: &mut Sheet, track: &FieldPath) {
    let main = sheet.editor.main();
    let is_own = |path: &FieldPath| walk::split_entry(path).is_some_and(|(list, _)| list == track.clone().join("keys"));
    let Some((path, old)) = sheet
        .editor
        .detail
        .clone()
        .filter(is_own)
        .and_then(|path| Some((path.clone(), main.get::<PropertyKey>(&path)?)))
    else {
        let own = main.get::<Ease>(&track.clone().join("ease")).copied();
        ui.weak("The track's ease");
        ease::menu(ui, own).and_then(|ease| sheet.editor.apply(MAIN, Edit::set(track.clone().join("ease"), ease)));
        return;
    };
    delete_button(ui, sheet);
    ui.separator();
    ui.weak("On the way to the next key");
    let mut key = old.clone();
    ease::optional_menu(ui, &mut key.ease);
    if key != *old {
        sheet.editor.apply(MAIN, Edit::set(path, key));
    }
}

fn delete_button(ui: &mut Ui, sheet: &mut Sheet) {
    if ui.add_enabled(sheet.editor.detail.is_some(), egui::Button::new("Delete")).clicked() {
        sheet.editor.delete();
    }
}
