//! Keeps a playing scene in step with a project's edits.
//!
//! During a drag the scene is adjusted in place. When the step ends it is built again, as a game would load it, and
//! takes over what plays.

use std::{path::PathBuf, sync::Arc};

use emberlay::{
    Resources,
    describe::{Describe, FieldPath},
    motion::{Motion, Timeline},
    particles::Emitter,
};
use emberlay_assets::{Error, Loader, MemoryFiles, Note};
use emberlay_edit::{Description, DocumentId, Place, keys, walk};
use emberlay_scene::{
    NodeId, NodeRef, Scene,
    desc::{EffectDesc, NodeDesc, SceneDesc},
};

use super::{Editor, stand::Stand};
use crate::state::{nodes::ancestry, playback::Playback, problem::Problem, session::Session};

/// The name of the copy of the open timeline that plays.
const OPEN_TIMELINE: &str = "(open in the editor)";
/// That copy never ends, so that a key can be set at any time.
const ENDLESS_SECONDS: f32 = 1e5;

#[derive(Default)]
pub struct Preview {
    /// The last scene that loaded.
    pub session: Option<Session>,
    /// Why the project does not load as it is now.
    pub problem: Option<Problem>,
    /// The values in the project's files that were most likely meant otherwise.
    pub notes: Vec<Note>,
    /// The descriptions that were last tried, and the view of them.
    seen: Vec<Arc<Description>>,
    view: Option<View>,
    /// What the scene shows, unless an edit has failed half way.
    shown: Option<SceneDesc>,
    /// Whether the descriptions have been built whole.
    is_checked: bool,
    /// What has been loaded for them. `None` has all files read again.
    loader: Option<Loader>,
    /// The nodes that the scene has been told to leave out.
    muted: Vec<NodeId>,
}

#[derive(Clone, PartialEq)]
struct View {
    stand: Stand,
    timeline: Option<FieldPath>,
}

impl View {
    fn of(editor: &Editor) -> Self {
        Self { stand: editor.stand, timeline: editor.timeline.clone() }
    }
}

/// What has changed since the last frame.
struct Changes {
    effects: Vec<DocumentId>,
    /// Whether it is another scene, which starts from its beginning.
    is_other_view: bool,
}

impl Preview {
    /// Has the next frame read all files again.
    pub fn reload(&mut self) {
        self.loader = None;
        self.seen.clear();
        self.shown = None;
    }

    /// Every file that the last load has asked for.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.loader.as_ref().map(Loader::files_read).unwrap_or_default()
    }

    /// Whether the project has changed since it was last followed.
    pub fn is_behind(&self, editor: &Editor) -> bool {
        let now = editor.project.documents().map(|(_, document)| Arc::as_ptr(document.description()));
        !now.eq(self.seen.iter().map(Arc::as_ptr))
            || self.view != Some(View::of(editor))
            || !(self.is_checked || editor.project.has_open_step())
    }

    /// Shows the project as it is now. Returns whether the scene was built, and so may name other files.
    pub fn follow(&mut self, editor: &Editor, playback: &mut Playback, new_loader: impl FnOnce() -> Loader) -> bool {
        let is_dragging = editor.project.has_open_step();
        let Some(changes) = self.changes(editor).or_else(|| {
            (!self.is_checked && !is_dragging).then_some(Changes { effects: Vec::new(), is_other_view: false })
        }) else {
            self.show_editor_state(editor);
            return false;
        };
        self.loader.get_or_insert_with(new_loader);
        let desc = shown_description(editor);
        let old_effects = self.shown.as_ref().map(effects_in);
        let replays = !changes.effects.is_empty() || old_effects.is_none_or(|old| old != effects_in(&desc));
        let adjusted = is_dragging && !changes.is_other_view && self.adjust(editor, &changes.effects, &desc);
        let outcome = if adjusted { Ok(()) } else { self.build(editor, &desc, changes.is_other_view, playback) };
        self.is_checked = !adjusted;
        self.problem = outcome.as_ref().err().map(problem_of);
        self.shown = outcome.is_ok().then_some(desc);
        if !is_dragging {
            self.notes = lints(editor);
        }
        if let Some(session) = self.session.as_mut().filter(|_| replays && outcome.is_ok()) {
            let is_one_shot = editor.main().as_effect().is_some() && playback.loop_range.is_some();
            playback.show_edit(&mut session.scene, is_one_shot);
        }
        self.show_editor_state(editor);
        !adjusted
    }

    fn changes(&mut self, editor: &Editor) -> Option<Changes> {
        let view = View::of(editor);
        let documents = editor.project.documents().enumerate();
        let changed = documents.filter(|(index, (_, document))| {
            self.seen
                .get(*index)
                .is_none_or(|seen| !Arc::ptr_eq(seen, document.description()) && seen != document.description())
        });
        let changed: Vec<_> = changed.map(|(_, (id, _))| id).collect();
        self.seen = editor.project.documents().map(|(_, document)| document.description().clone()).collect();
        let old_view = self.view.replace(view.clone());
        (!changed.is_empty() || old_view.as_ref() != Some(&view)).then(|| Changes {
            effects: changed.into_iter().filter(|&id| editor.project.description(id).as_effect().is_some()).collect(),
            is_other_view: old_view
                .is_none_or(|old| old.timeline != view.timeline || old.stand.widget != view.stand.widget),
        })
    }

    fn adjust(&mut self, editor: &Editor, effects: &[DocumentId], desc: &SceneDesc) -> bool {
        let Some((session, shown)) = self.session.as_mut().zip(self.shown.as_ref()) else { return false };
        let scene = &mut session.scene;
        let has_effects = effects.is_empty()
            || (effects.iter().all(|&id| insert_effect(scene.loader_mut(), editor, id).is_ok())
                && scene.reload_effects().is_ok());
        has_effects && (shown == desc || scene.adjust(shown, desc))
    }

    fn build(
        &mut self,
        editor: &Editor,
        desc: &SceneDesc,
        starts_again: bool,
        playback: &mut Playback,
    ) -> Result<(), Error> {
        let mut loader = self.loader.clone().expect("a loader was made");
        let named = desc.named_assets().into_iter().filter_map(|(_, path)| editor.project.named(path));
        let mut named: Vec<_> = named.filter(|&id| editor.project.description(id).as_effect().is_some()).collect();
        named.dedup();
        named.into_iter().try_for_each(|id| insert_effect(&mut loader, editor, id))?;
        let mut new = Session::new(Scene::at_path(loader, editor.project.main().path(), desc.clone())?);
        self.loader = Some(new.scene.loader().clone());
        self.muted.clear();
        match self.session.as_mut().filter(|_| !starts_again) {
            Some(old) => {
                new.scene.take_over_from(&mut old.scene);
                new.restore_from(old);
                playback.follow_edit(&new.scene);
            }
            None => playback.begin(&mut new.scene, None),
        }
        self.session = Some(new);
        Ok(())
    }

    /// Carries the selection, and what is muted or shown alone, into the scene.
    fn show_editor_state(&mut self, editor: &Editor) {
        let Some(session) = &mut self.session else { return };
        let candidates = nodes_of(editor, &session.scene, editor.selected());
        if session.selected.is_none_or(|id| !candidates.contains(&id)) {
            let screen = emberlay::Rect::from_size(session.scene.viewport().size.as_vec2());
            let is_in_view =
                |&id: &NodeId| session.scene.node(id).is_some_and(|node| screen.contains(node.bounds().center()));
            session.selected = candidates.iter().copied().find(is_in_view).or(candidates.first().copied());
        }
        let scene = &mut session.scene;
        let muted = muted_nodes(editor, scene);
        self.muted.drain(..).for_each(|id| scene.set_muted(id, false));
        muted.iter().for_each(|&id| scene.set_muted(id, true));
        self.muted = muted;
        for (document, effect) in
            editor.project.documents().filter_map(|(id, document)| Some((id, document.description().as_effect()?)))
        {
            let solo = editor.solo.as_ref().filter(|solo| solo.document == document);
            let is_hidden = |&index: &usize| {
                let place = Place::new(document, FieldPath::from("emitters").join(index));
                solo.map_or(editor.muted.contains(&place), |solo| *solo != place)
            };
            let may_hide = solo.is_some() || !editor.muted.is_empty();
            let hidden: Vec<_> = (0..effect.emitters.len()).filter(|index| may_hide && is_hidden(index)).collect();
            if may_hide || session.has_hidden_emitters() {
                for id in nodes_of(editor, &session.scene, &Place::new(document, FieldPath::default())) {
                    session.hide_emitters(id, hidden.clone());
                }
            }
        }
    }
}

/// The nodes that a place stands for: the copies of a node, or all those that play an effect.
pub fn nodes_of(editor: &Editor, scene: &Scene, place: &Place) -> Vec<NodeId> {
    if editor.project.description(place.document).as_effect().is_some() {
        let plays_it = |node: &NodeRef| editor.project.effect_of(node.desc()) == Some(place.document);
        return scene.nodes().filter(plays_it).map(NodeRef::id).collect();
    }
    if place.path.steps().is_empty() { Vec::new() } else { scene.described_at(&place.path) }
}

fn muted_nodes(editor: &Editor, scene: &Scene) -> Vec<NodeId> {
    let is_node = |place: &&Place| editor.project.description(place.document).get::<NodeDesc>(&place.path).is_some();
    let Some(solo) = editor.solo.as_ref().filter(is_node) else {
        return editor.muted.iter().filter(is_node).flat_map(|place| scene.described_at(&place.path)).collect();
    };
    let shown = scene.described_at(&solo.path).into_iter().filter_map(|id| scene.node(id));
    let kept: Vec<_> = shown.clone().flat_map(ancestry).map(NodeRef::id).collect();
    let siblings = shown.flat_map(|node| ancestry(node).skip(1)).flat_map(NodeRef::children);
    siblings.filter(|node| !node.is_in_mask() && !kept.contains(&node.id())).map(NodeRef::id).collect()
}

fn insert_effect(loader: &mut Loader, editor: &Editor, id: DocumentId) -> Result<(), Error> {
    let document = editor.project.document(id);
    let effect = document.description().as_effect().cloned().unwrap_or_default();
    loader.insert_effect(document.path(), effect, Resources::default())
}

fn effects_in(scene: &SceneDesc) -> Vec<EffectDesc> {
    fn collect(nodes: &[NodeDesc], found: &mut Vec<EffectDesc>) {
        for node in nodes {
            found.extend(node.effect.as_deref().cloned());
            collect(&node.children, found);
        }
    }
    let mut found = Vec::new();
    collect(&scene.children, &mut found);
    found
}

/// The main scene with the open timeline playing by itself, or the stand that the main effect plays on.
fn shown_description(editor: &Editor) -> SceneDesc {
    let main = editor.project.main();
    let mut scene = match &**main.description() {
        Description::Effect(effect) => {
            return editor.stand.scene(&main.path().file_name().unwrap_or_default().to_string_lossy(), effect);
        }
        Description::Scene(scene) => (**scene).clone(),
    };
    let Some((path, open)) =
        editor.timeline.as_ref().and_then(|path| Some((path, main.description().get::<Timeline>(path)?)))
    else {
        return scene;
    };
    let owner = keys::owner_of(path);
    // A dialog is often saved hidden.
    for node in walk::outward(&owner) {
        _ = scene.set_at(&node.join("hidden"), false);
    }
    let motion = (&mut scene as &mut dyn Describe).at_mut(&owner.join("motion")).ok();
    if let Some(motion) = motion.and_then(|motion| motion.filled_in().downcast_mut::<Motion>()) {
        let mut alone = Timeline::named(OPEN_TIMELINE)
            .tracks(open.tracks.clone())
            .cues(open.cues.clone())
            .duration(ENDLESS_SECONDS);
        alone.tracks_of.clone_from(&open.tracks_of);
        alone.layer =
            motion.timelines.iter().map(|timeline| timeline.layer.saturating_add(1)).max().unwrap_or_default();
        motion.timelines.iter_mut().for_each(|timeline| timeline.autoplay = false);
        motion.timelines.push(alone);
    }
    scene.start = 0.0;
    scene.duration = Some(ENDLESS_SECONDS);
    scene
}

/// What a loader notes about the effects' texts. Their other files are not needed for that.
fn lints(editor: &Editor) -> Vec<Note> {
    let document = editor.project.document(editor.effect_at_hand().unwrap_or(DocumentId::MAIN));
    let name = document.path().file_name().unwrap_or_default();
    let mut loader = Loader::new(MemoryFiles::new().with(name, document.text().as_bytes().to_vec()));
    match document.description().as_effect() {
        Some(_) => loader.effect_source(name).map_or((), drop),
        None => loader
            .document(name)
            .iter()
            .flat_map(|text| text.lints())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|note| loader.note(note)),
    }
    loader.notes().to_vec()
}

fn problem_of(error: &Error) -> Problem {
    let cause = error.root_cause();
    let mut problem = Problem::new(cause.message());
    problem.place = cause.path().file_name().map(|name| name.to_string_lossy().into());
    problem
}

/// How many particles of an emitter are alive on the selected node.
pub fn live_particles(editor: &Editor, session: &Session, emitter: &Place) -> Option<usize> {
    editor.project.description(emitter.document).get::<Emitter>(&emitter.path)?;
    let node = session
        .scene
        .node(session.selected?)
        .filter(|node| editor.project.effect_of(node.desc()) == Some(emitter.document))?;
    let player = session.scene.players(node.id()).next()?;
    let index = walk::split_entry(&emitter.path)?.1;
    (index < player.asset().effect().emitters.len()).then(|| player.simulation().particles(index).len())
}

/// A node of the main file without its children, with the values that the open timeline gives it now.
pub fn posed_node(editor: &Editor, session: Option<&Session>, path: &FieldPath) -> Option<NodeDesc> {
    let main = editor.main();
    let mut node = main.get::<NodeDesc>(path)?.clone();
    node.children.clear();
    let live = session.and_then(|session| {
        let copies = session.scene.described_at(path);
        session.scene.node(session.selected.filter(|id| copies.contains(id)).or(copies.first().copied())?)
    });
    let Some((timeline, live)) = editor.timeline.as_ref().zip(live) else { return Some(node) };
    let tracks = &main.get::<Timeline>(timeline)?.tracks;
    for index in keys::tracks_on(&main, timeline, path) {
        if let Some(property) = keys::property(&node, &tracks[index].property)
            && let Some((own, now)) = property.get_mut(&mut node).zip(property.get(live.desc()))
        {
            own.assign(now);
        }
    }
    Some(node)
}
