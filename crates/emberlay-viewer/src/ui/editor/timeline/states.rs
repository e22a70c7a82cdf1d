//! A motion's timelines as tabs, its transitions, and the buttons that add to them.

use egui::{Button, ComboBox, RichText, Ui, vec2};
use emberlay::{
    describe::{Describe, FieldPath},
    motion::{Action, Cue, Motion, Timeline, Transition},
};
use emberlay_edit::{Description, DocumentId, Edit, Place, keys, names, walk};
use emberlay_scene::desc::NodeDesc;

use super::lanes::Sheet;
use crate::{
    state::editor::Editor,
    ui::{controls, motion, theme},
};

const MAIN: DocumentId = DocumentId::MAIN;
/// What new timelines are called, in turn.
const NAMES: [&str; 4] = ["open", "idle", "close", "state"];

/// The node or scene whose motion is shown: that of the open timeline, or the nearest around the selection.
pub fn owner(editor: &Editor) -> FieldPath {
    let main = editor.main();
    let selected = editor.selected_node().map(|(path, _)| path.clone()).unwrap_or_default();
    let nearest = keys::owners(&main, &selected).next();
    editor.timeline.as_ref().map(keys::owner_of).or(nearest).unwrap_or_default()
}

pub fn tabs(ui: &mut Ui, editor: &mut Editor) {
    let (main, owner) = (editor.main(), owner(editor));
    owner_choice(ui, editor, &main, &owner);
    let whole = ui.add(Button::selectable(editor.timeline.is_none(), "Whole scene"));
    if whole.on_hover_text("Play the scene as a game would, with its states and triggers").clicked() {
        editor.timeline = None;
        editor.keep_places_true();
    }
    let timelines = keys::motion_of(&main, &owner).map_or(&[][..], |motion| &motion.timelines);
    for (index, timeline) in timelines.iter().enumerate() {
        let path = owner.clone().join("motion.timelines").join(index);
        let is_open = editor.timeline.as_ref() == Some(&path);
        let name = if timeline.name.is_empty() { format!("timeline {}", index + 1) } else { timeline.name.clone() };
        let tab = controls::named(ui.add(Button::selectable(is_open, &name)), &format!("{name} tab"))
            .on_hover_text("Play it by itself, and edit its keys. Click again for its settings.");
        if tab.clicked() {
            editor.timeline = Some(path.clone());
            editor.detail = None;
            is_open.then(|| editor.select_detail(path));
        }
    }
    if ui.button("+ Timeline").clicked() {
        add_timeline(editor, &owner);
    }
    ui.separator();
    if editor.timeline.is_some() {
        if ui.button("+ Marker").on_hover_text("An event for the game, at the playhead").clicked() {
            add_marker(editor, editor.time);
        }
        let cued = cued_node(editor, &main);
        let button = ui
            .add_enabled(cued.is_some(), Button::new("+ Cue"))
            .on_disabled_hover_text("A cue needs a named node with an effect");
        if let Some(node) = cued.filter(|_| button.on_hover_text("Play an effect at the playhead").clicked()) {
            add_cue(editor, &main, node);
        }
    }
    if ui
        .add_enabled(!timelines.is_empty(), Button::new("+ Transition"))
        .on_hover_text("A way from one timeline to another")
        .clicked()
    {
        add_transition(editor, &main, &owner);
    }
}

/// Where nodes have motions of their own, the choice among those.
fn owner_choice(ui: &mut Ui, editor: &mut Editor, main: &Description, owner: &FieldPath) {
    let owners = keys::all_owners(main);
    let label = |owner: &FieldPath| main.get::<NodeDesc>(owner).map_or("The scene".into(), names::label);
    if owners.len() > 1 {
        ComboBox::from_id_salt("owner").selected_text(label(owner)).show_ui(ui, |ui| {
            for other in owners {
                if ui.selectable_label(other == *owner, label(&other)).clicked() {
                    editor.timeline = None;
                    editor.select(Place::new(MAIN, other));
                }
            }
        });
    }
}

pub fn add_timeline(editor: &mut Editor, owner: &FieldPath) {
    let main = editor.main();
    let timelines = keys::motion_of(&main, owner).map_or(&[][..], |motion| &motion.timelines);
    let is_free = |name: &&str| timelines.iter().all(|timeline| timeline.name != *name);
    let timeline = Timeline::named(NAMES.into_iter().find(is_free).unwrap_or("state"));
    editor.apply(MAIN, Edit::Switch(owner.clone().join("motion"), true));
    editor.timeline =
        editor.apply(MAIN, Edit::insert(owner.clone().join("motion.timelines").join(timelines.len()), timeline));
    editor.detail = None;
}

pub fn add_marker(editor: &mut Editor, time: f32) {
    add_event(editor, "markers", time, |time| Box::new((time, "marker".to_owned())));
}

/// The selected node if it has an effect, and else the first that has.
fn cued_node(editor: &Editor, main: &Description) -> Option<FieldPath> {
    let can_be_cued = |node: &NodeDesc| node.effect.is_some() && !node.name.is_empty();
    let mut first = None;
    walk::each::<NodeDesc>(main.root(), &mut |node| first = first.or(can_be_cued(node).then_some(node)));
    let selected = editor.selected_node().map(|(_, node)| node).filter(|node| can_be_cued(node));
    keys::node_named(main, editor.timeline.as_ref()?, &selected.or(first)?.name)
}

/// An effect that is cued does not also start by itself.
fn add_cue(editor: &mut Editor, main: &Description, node: FieldPath) {
    let name = main.get::<NodeDesc>(&node).map(|node| node.name.replace("{n}", "*")).unwrap_or_default();
    editor.apply(MAIN, Edit::set(node.join("effect.autoplay"), false));
    add_event(editor, "cues", editor.time, |time| Box::new(Cue::new().time(time).node(name).action(Action::Play)));
}

pub fn add_event(
    editor: &mut Editor,
    field: &str,
    time: f32,
    event: impl FnOnce(f32) -> Box<dyn Describe>,
) -> Option<()> {
    let (main, path) = (editor.main(), editor.timeline.clone()?);
    let time = keys::rounded(time).min(main.get::<Timeline>(&path)?.duration.unwrap_or(f32::INFINITY));
    let list = path.join(field);
    let end = list.clone().join(main.root().at(&list).ok()?.parts().count());
    editor.apply(MAIN, Edit::Insert(end, Some(event(time)))).map(|added| editor.select_detail(added))
}

/// It leads to the open timeline, or else to the last, by a trigger of that name.
fn add_transition(editor: &mut Editor, main: &Description, owner: &FieldPath) -> Option<()> {
    let motion = keys::motion_of(main, owner)?;
    let to = editor.timeline.as_ref().and_then(|path| main.get::<Timeline>(path)).or(motion.timelines.last())?;
    let transition = Transition::new().to(&to.name).trigger(&to.name);
    let added = editor.apply(
        MAIN,
        Edit::insert(owner.clone().join("motion.transitions").join(motion.transitions.len()), transition),
    )?;
    editor.timeline = None;
    editor.select_detail(added);
    Some(())
}

/// The transitions, beside the buttons that do what a game would.
pub fn overview(ui: &mut Ui, sheet: &mut Sheet) {
    let (main, owner) = (sheet.editor.main(), owner(sheet.editor));
    ui.columns_const(|[left, right]| {
        match keys::motion_of(&main, &owner) {
            Some(motion) => transitions(left, sheet.editor, &owner, motion),
            None => _ = left.weak("To animate the scene, add a timeline or press Record."),
        }
        motion::controls(right, sheet.playback, &mut sheet.session.scene);
    });
}

fn transitions(ui: &mut Ui, editor: &mut Editor, owner: &FieldPath, motion: &Motion) {
    ui.label(RichText::new("Transitions").small().weak());
    for (index, way) in motion.transitions.iter().enumerate() {
        let path = owner.clone().join("motion.transitions").join(index);
        let tests = way.when.iter().map(|test| format!("{test:?}"));
        let causes: Vec<_> = way.trigger.iter().map(|trigger| format!("trigger {trigger:?}")).chain(tests).collect();
        let cause = if causes.is_empty() { "at its end".into() } else { causes.join(", ") };
        let label = format!("{} ⏵ {}", way.from.as_deref().unwrap_or("any"), way.to);
        let button = Button::selectable(editor.detail.as_ref() == Some(&path), label)
            .right_text(RichText::new(cause).color(theme::MUTED));
        if ui.add(button.truncate().min_size(vec2(ui.available_width(), 0.0))).clicked() {
            editor.select_detail(path);
        }
    }
    if ui.button("Flags and values…").clicked() {
        editor.select_detail(owner.clone().join("motion"));
    }
}
