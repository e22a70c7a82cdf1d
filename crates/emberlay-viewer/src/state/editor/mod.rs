//! A project with what the artist has selected in it, and the commands that act on that.

pub mod handles;
pub mod new_items;
pub mod preview;
pub mod stand;

use std::{collections::HashSet, sync::Arc};

use emberlay::{
    describe::{Describe, FieldPath},
    motion::Timeline,
    particles::{Emitter, Prop},
};
use emberlay_edit::{
    Description, DocumentId, Edit, EditError, Place, Project,
    keys::{self, Pose},
    walk,
};
use emberlay_scene::desc::NodeDesc;

use self::stand::Stand;

pub struct Editor {
    pub project: Project,
    /// A whole document, a node, an emitter or a prop: a row of the outline.
    selected: Place,
    /// What is selected in the timeline panel. It is in the same document.
    pub detail: Option<FieldPath>,
    /// Whether the outline has yet to show the selected row.
    pub must_reveal: bool,
    /// The timeline that plays by itself and takes keys.
    pub timeline: Option<FieldPath>,
    /// The playhead, in seconds.
    pub time: f32,
    /// Whether a change to a node gives the open timeline a track.
    pub is_recording: bool,
    /// Whether a change has become a key since the last frame.
    pub has_posed: bool,
    /// The node or emitter that is shown alone, and those that are not shown. Neither is saved.
    pub solo: Option<Place>,
    pub muted: HashSet<Place>,
    /// What an effect by itself is shown on.
    pub stand: Stand,
    pub refusal: Option<Refusal>,
    /// What the last edit has done that the artist did not ask for.
    pub news: Option<String>,
}

/// Why the last edit was not made.
pub struct Refusal {
    /// The field, if the edit came from one.
    pub place: Option<Place>,
    pub message: String,
}

impl Editor {
    pub fn new(project: Project) -> Self {
        let first_emitter = Place::new(DocumentId::MAIN, "emitters[0]");
        let mut editor = Self {
            project,
            selected: Place::default(),
            detail: None,
            must_reveal: false,
            timeline: None,
            time: 0.0,
            is_recording: false,
            has_posed: false,
            solo: None,
            muted: HashSet::new(),
            stand: Stand::default(),
            refusal: None,
            news: None,
        };
        editor.select(first_emitter);
        editor
    }

    pub fn main(&self) -> Arc<Description> {
        self.description(DocumentId::MAIN)
    }

    /// A document's description as it is now, which can be held while edits are made.
    pub fn description(&self, document: DocumentId) -> Arc<Description> {
        self.project.document(document).description().clone()
    }

    pub fn selected(&self) -> &Place {
        &self.selected
    }

    /// The selected node of the main file.
    pub fn selected_node(&self) -> Option<(&FieldPath, &NodeDesc)> {
        let Place { document, path } = &self.selected;
        self.project.description(*document).get(path).map(|node| (path, node))
    }

    /// Selects the nearest row of the outline at or around a place.
    pub fn select(&mut self, Place { document, path }: Place) {
        let description = self.project.description(document);
        let is_row = |path: &FieldPath| {
            description.get::<NodeDesc>(path).is_some()
                || description.get::<Emitter>(path).is_some()
                || description.get::<Prop>(path).is_some()
        };
        let selected = Place::new(document, walk::outward(&path).find(is_row).unwrap_or_default());
        self.must_reveal |= selected != self.selected;
        self.selected = selected;
        self.detail = None;
    }

    /// Selects a part of the main file's motion.
    pub fn select_detail(&mut self, path: FieldPath) {
        if self.selected.document != DocumentId::MAIN {
            self.select(Place::default());
        }
        self.detail = Some(path);
    }

    /// What Delete, Copy and Duplicate act on.
    pub fn target(&self) -> Place {
        Place::new(self.selected.document, self.detail.clone().unwrap_or(self.selected.path.clone()))
    }

    /// Makes an edit, and returns where its value is now.
    pub fn apply(&mut self, document: DocumentId, edit: Edit) -> Option<FieldPath> {
        let moves_rows = match &edit {
            Edit::Insert(path, _) | Edit::Remove(path) | Edit::Duplicate(path) | Edit::Move { from: path, .. } => {
                is_list_of_rows(path)
            }
            _ => false,
        };
        let before = moves_rows.then(|| self.main());
        let outcome = self.project.apply(document, edit);
        if let Some(before) = before {
            self.follow_rows(&before);
        }
        self.keep_places_true();
        self.accept(outcome)
    }

    /// Sets a value as a field or a handle does. While a timeline is open, that of a node may become a key.
    pub fn change(&mut self, place: Place, value: Box<dyn Describe>) {
        let edit = self.pose(&place, &*value, self.is_recording).unwrap_or(Edit::Set(place.path.clone(), value));
        match self.apply(place.document, edit) {
            Some(changed) => self.has_posed |= changed != place.path,
            None => self.refusal.iter_mut().for_each(|refusal| refusal.place = Some(place.clone())),
        }
    }

    /// The edit that gives a part of a node this value at the playhead, if a timeline is open.
    pub fn pose(&self, place: &Place, value: &dyn Describe, adds_track: bool) -> Option<Edit> {
        let timeline = self.timeline.clone()?;
        let (node, _) = walk::nearest::<NodeDesc>(self.project.description(place.document).root(), &place.path)?;
        let (property, time) = (place.path.strip_prefix(&node)?, keys::rounded(self.time));
        Some(Edit::Pose(Pose { timeline, time, node, property, value: value.clone_boxed(), adds_track }))
    }

    /// Ends the step that edits are going into.
    pub fn commit(&mut self) {
        if let Err(error) = self.project.commit() {
            self.accept::<()>(Err(error));
        }
        self.keep_places_true();
    }

    pub fn undo(&mut self) {
        self.show_change(Project::undo);
    }

    pub fn redo(&mut self) {
        self.show_change(Project::redo);
    }

    fn show_change(&mut self, change: fn(&mut Project) -> Option<Place>) {
        let before = self.main();
        let Some(place) = change(&mut self.project) else { return };
        if is_list_of_rows(&place.path) || place.path.steps().is_empty() {
            self.follow_rows(&before);
        }
        // A key belongs to the scene, but whoever set it is at work on a node.
        if walk::nearest::<Timeline>(self.project.description(place.document).root(), &place.path).is_none() {
            self.select(place);
        }
        self.refusal = None;
        self.keep_places_true();
    }

    pub fn delete(&mut self) {
        self.take_out("Undo brings them back", |project, place| {
            project.apply(place.document, Edit::Remove(place.path.clone()))
        });
    }

    /// Returns the text for the clipboard.
    pub fn cut(&mut self) -> Option<String> {
        self.take_out("Pasting it into this file now brings them back", Project::cut)
    }

    fn take_out<T>(
        &mut self,
        remedy: &str,
        take: impl FnOnce(&mut Project, &Place) -> Result<T, EditError>,
    ) -> Option<T> {
        let (place, was_detail, before) = (self.target(), self.detail.is_some(), self.main());
        let (list, index) = walk::split_entry(&place.path)?;
        let outcome = take(&mut self.project, &place);
        let taken = self.accept(outcome)?;
        if was_detail {
            self.timeline.take_if(|open| open.strip_prefix(&list).is_some() && !is_before(open, &list, index));
        } else {
            self.follow_rows(&before);
            let left = self.project.description(place.document).root().at(&list).map_or(0, |list| list.parts().count());
            self.select(Place::new(place.document, list.join(index.min(left.saturating_sub(1)))));
            let own = before.root().at(&place.path).map_or(0, count_tracks_and_cues);
            if count_tracks_and_cues(self.main().root()) + own < count_tracks_and_cues(before.root()) {
                self.news = Some(format!("Its tracks and cues have gone with it. {remedy}."));
            }
        }
        self.detail = None;
        self.keep_places_true();
        Some(taken)
    }

    pub fn duplicate(&mut self) {
        let Place { document, path } = self.target();
        if walk::split_entry(&path).is_some() {
            self.apply_and_select(document, Edit::Duplicate(path));
        }
    }

    /// Moves the selected row up or down among its siblings.
    pub fn reorder(&mut self, is_up: bool) {
        let Place { document, path } = self.selected.clone();
        if let Some(edit) = reordering(self.project.description(document), &path, is_up) {
            self.apply_and_select(document, edit);
        }
    }

    /// Makes an edit that adds or moves something, and selects that.
    pub fn apply_and_select(&mut self, document: DocumentId, edit: Edit) {
        if let Some(path) = self.apply(document, edit) {
            self.select_new(Place::new(document, path));
        }
    }

    fn select_new(&mut self, place: Place) {
        if self.project.description(place.document).get::<Timeline>(&place.path).is_some() {
            self.timeline = Some(place.path.clone());
        }
        if self.detail.is_some() && !is_list_of_rows(&place.path) {
            self.detail = Some(place.path);
        } else if self.timeline.as_ref() != Some(&place.path) {
            self.select(place);
        }
    }

    pub fn paste(&mut self, at: &Place, text: &str) {
        let before = self.main();
        let pasted = self.project.paste(at, text);
        self.follow_rows(&before);
        if let Some(place) = self.accept(pasted) {
            self.detail = None;
            self.select_new(place);
        }
    }

    pub fn toggle_solo(&mut self, place: Place) {
        self.solo = Some(place).filter(|place| self.solo.as_ref() != Some(place) && !place.path.steps().is_empty());
    }

    /// Rows are known by their indices. When they move, solo and mute end, and the open timeline is found again.
    fn follow_rows(&mut self, before: &Description) {
        self.solo = None;
        self.muted.clear();
        self.timeline = self.timeline.take().and_then(|open| {
            let (main, was_at) = (self.main(), keys::owner_of(&open));
            let name =
                |description: &Description, owner| description.get::<NodeDesc>(owner).map(|node| node.name.clone());
            let owners = keys::all_owners(&main);
            let namesakes = owners.iter().filter(|owner| name(&main, owner) == name(before, &was_at));
            let is_alike = |owner| keys::motion_of(&main, owner) == keys::motion_of(before, &was_at);
            let owner = namesakes.max_by_key(|&owner| (is_alike(owner), *owner == was_at))?;
            Some(owner.steps().iter().chain(open.strip_prefix(&was_at)?.steps()).cloned().collect())
        });
    }

    /// Lets go of the places that are no longer there.
    pub fn keep_places_true(&mut self) {
        let detail = self.detail.take();
        self.select(self.selected.clone());
        self.detail = detail.filter(|path| self.project.description(self.selected.document).root().at(path).is_ok());
        let main = self.project.description(DocumentId::MAIN);
        self.timeline.take_if(|path| main.get::<Timeline>(path).is_none());
        self.is_recording &= self.timeline.is_some();
    }

    /// Keeps an error to show, or clears the last one.
    pub fn accept<T>(&mut self, outcome: Result<T, EditError>) -> Option<T> {
        let message = |error: &EditError| match error {
            EditError::Invalid(fault) => format!("That {}.", fault.problem),
            other => format!("Not done: {other}."),
        };
        self.refusal = outcome.as_ref().err().map(|error| Refusal { place: None, message: message(error) });
        outcome.ok()
    }
}

/// The edit that moves an entry one place up or down its list, unless it is at the end.
pub fn reordering(description: &Description, path: &FieldPath, is_up: bool) -> Option<Edit> {
    let (list, index) = walk::split_entry(path)?;
    let before = if is_up {
        index.checked_sub(1)?
    } else {
        description.root().at(&list).ok()?.part(index + 1).map(|_| index + 2)?
    };
    Some(Edit::Move { from: path.clone(), to: list.join(before) })
}

fn count_tracks_and_cues(value: &dyn Describe) -> usize {
    let mut count = 0;
    walk::each::<Timeline>(value, &mut |timeline| count += timeline.tracks.len() + timeline.cues.len());
    count
}

/// Whether a path leads through an entry of a list that comes before an index.
fn is_before(path: &FieldPath, list: &FieldPath, index: usize) -> bool {
    walk::split_entry(&path.prefix(list.steps().len() + 1)).is_some_and(|(_, own)| own < index)
}

/// Whether an entry is one of those that the outline lists.
fn is_list_of_rows(entry: &FieldPath) -> bool {
    let list = walk::split_entry(entry).and_then(|(list, _)| list.steps().last().cloned());
    list.is_some_and(|step| {
        ["children", "drawn", "emitters", "props"].iter().any(|name| FieldPath::from(*name).steps() == [step.clone()])
    })
}
